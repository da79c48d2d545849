"""Works out where a test belongs, and how it starts the application."""

import posixpath
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from kit.catalog_data import behaviours
from kit.errors import UsageError
from kit.features.scaffolds.isolation import Isolation
from kit.project.application import Application, FileKind
from kit.project.binding import Runtime
from kit.record import Record
from kit.sources.source import Source, UnreadableError

_RESOURCES = Path("src/main/resources")
_SCANNING = re.compile(r"camel\.main\.(basepackagescan|routesbuilderclasses)")
_MAX_BORROWED = 4
_ENDING_THE_RUN = re.compile(r"camel\.(main|springboot)\.durationmax.*")


class Launch(Record, frozen=True):
    location: str
    """Where the route file is, as Camel would load it."""

    package: str
    """On Spring Boot, a test must be in the package of the application's class to find it."""

    main_class: str | None
    """The application's own class that starts Camel Main or Spring Boot."""

    settings: dict[str, str]


def launch(isolation: Isolation, application: Application | None, route_file: Path) -> Launch:
    """`route_file` is in the application, or relative to it."""
    if application and route_file.is_relative_to(application.root):
        route_file = route_file.relative_to(application.root)
    if route_file.is_relative_to(_RESOURCES):
        location = f"classpath:{route_file.relative_to(_RESOURCES).as_posix()}"
    else:
        location = f"file:{route_file.as_posix()}"

    catalog, runtime = isolation.catalog, isolation.catalog.binding.runtime
    is_early = catalog.release not in behaviours.SPRING_BOOT_READS_MAIN_KEYS
    prefix = "camel.springboot" if runtime is Runtime.SPRING_BOOT and is_early else "camel.main"
    keys = isolation.semantics.properties.folded_names()
    settings: dict[str, str] = {}
    for key in filter(_ENDING_THE_RUN.fullmatch, sorted(keys)):
        unit = key.rpartition("max")[2].replace("idle", "idle-")
        settings |= {f"{prefix}.duration-max-{unit}": "0"} if unit != "action" else {}

    if isolation.is_alone:
        if re.search(r"[,*?$]|\{\{", location):
            raise UsageError("Camel would read the route file's name as a pattern or a placeholder")
        settings[f"{prefix}.routes-include-pattern"] = location
        settings[f"{prefix}.java-routes-exclude-pattern"] = "**"

    is_own = application and not (isolation.is_alone and runtime is Runtime.MAIN)
    main = _main_class(application, runtime) if application and is_own else None
    packages = [
        _package(it.file.source) for it in isolation.files if it.visits and it.file.is_compiled
    ]
    common = posixpath.commonpath([it.replace(".", "/") for it in packages] or [""]).replace(
        "/", "."
    )
    if runtime is Runtime.QUARKUS and {"rest", "platform-http"} & {*isolation.schemes}:
        settings["quarkus.http.test-port"] = "0"
    elif runtime is Runtime.MAIN and common and not (main or any(map(_SCANNING.fullmatch, keys))):
        settings["camel.main.base-package-scan"] = common
    if runtime is Runtime.QUARKUS:
        settings |= _only_in_production(isolation)
    if runtime is Runtime.MAIN and "camel.server.enabled" in keys:
        settings["camel.server.enabled"] = "false"

    package = _package(main) if main else common
    return Launch(location, package, main.path.stem if main else None, settings)


def _only_in_production(isolation: Isolation) -> dict[str, str]:
    """Quarkus runs a test in the profile `test`, where these placeholders have no value."""
    entries = isolation.semantics.properties.entries()
    defined = {it.key.value for it in entries if not it.profiles or "test" in it.profiles}
    missing = {it.key.value for it in entries if "prod" in it.profiles} - defined
    sources = [each.file.source.data for each in isolation.files]
    used = (
        key for key in sorted(missing) if any(f"{{{{{key}}}}}".encode() in it for it in sources)
    )
    return {key: f"${{%prod.{key}}}" for key in islice(used, _MAX_BORROWED)}


def usual_file(suffix: str) -> Path:
    return _RESOURCES / "camel" / f"route.camel.{suffix}"


def file_holding(application: Application, text: str, kind: FileKind) -> Path | None:
    """Returns the application's file that has this content, ignoring white space."""
    words = text.encode(errors="replace").split()
    for source in _main_sources(application, kind):
        is_near = len(text) // 2 < len(source.data) < 4 * len(text)
        if is_near and source.data.removeprefix(BOM_UTF8).split() == words:
            return source.path
    return None


def _main_class(application: Application, runtime: Runtime) -> Source | None:
    """A main method that exits, or that starts and stops Camel itself, is of no use to a test."""
    for each in sorted(
        _main_sources(application, FileKind.JAVA), key=lambda it: len(it.path.parts)
    ):
        if runtime is Runtime.SPRING_BOOT and re.search(
            rb"@[\w.]*SpringBootApplication\b", each.data
        ):
            return each
        is_main = b"org.apache.camel.main." in each.data and b"System.exit" not in each.data
        runs = re.search(rb"(?s)void\s+main\s*\(.*\.(run|start|main)\(", each.data)
        if runtime is Runtime.MAIN and is_main and runs and b".stop(" not in each.data:
            return each
    return None


def _package(source: Source) -> str:
    declared = re.search(r"^\s*package\s+([\w.]+)", source.text, re.MULTILINE)
    return declared[1] if declared else ""


def _main_sources(application: Application, kind: FileKind) -> Iterator[Source]:
    for file in application.files:
        if file.kind is kind and not file.in_tests:
            with suppress(UnreadableError):
                yield application.workspace.read(file.path)
