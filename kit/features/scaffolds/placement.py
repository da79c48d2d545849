"""Where a route file and its test are in an application."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from kit.project.application import Application, FileKind
from kit.project.binding import Runtime
from kit.record import Record
from kit.sources.source import Source, UnreadableError

_RESOURCES = Path("src/main/resources")


class Placement(Record, frozen=True):
    location: str
    """The route file, as Camel is told to load it."""

    package: str = ""
    """Of the Spring Boot application, which a test only finds from within it."""


def placement(application: Application | None, route_file: Path, runtime: Runtime) -> Placement:
    """`route_file` is within the application, or relative to it."""
    if application and route_file.is_relative_to(application.root):
        route_file = route_file.relative_to(application.root)

    if route_file.is_relative_to(_RESOURCES):
        location = f"classpath:{route_file.relative_to(_RESOURCES).as_posix()}"
    else:
        location = f"file:{route_file.as_posix()}"

    is_boot = runtime is Runtime.SPRING_BOOT
    return Placement(location, _boot_package(application) if application and is_boot else "")


def usual_file(suffix: str) -> Path:
    return _RESOURCES / "camel" / f"route.camel.{suffix}"


def file_holding(application: Application, text: str, kind: FileKind) -> Path | None:
    """The application's file with this content, white space apart."""
    words = text.encode(errors="replace").split()
    for source in _main_sources(application, kind):
        is_near = len(text) // 2 < len(source.data) < 4 * len(text)
        if is_near and source.data.removeprefix(BOM_UTF8).split() == words:
            return source.path
    return None


def _boot_package(application: Application) -> str:
    classes = _main_sources(application, FileKind.JAVA)
    for source in sorted(classes, key=lambda each: len(each.path.parts)):
        if b"@SpringBootApplication" in source.data:
            package = re.search(r"^\s*package\s+([\w.]+)\s*;", source.text, re.MULTILINE)
            return package[1] if package else ""
    return ""


def _main_sources(application: Application, kind: FileKind) -> Iterator[Source]:
    for file in application.files:
        if file.kind is kind and not file.in_tests:
            with suppress(UnreadableError):
                yield application.workspace.read(file.path)
