"""Writes the JUnit test of a route file, from the templates of its runtime."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from string import Template
from textwrap import indent

from kit.catalog_data import behaviours
from kit.catalog_data.schemes import CORE_IN_MEMORY, ROUTING_EIPS
from kit.errors import UsageError
from kit.features.scaffolds.isolation import Isolation, RouteCase
from kit.project.application import Application, FileKind
from kit.project.binding import Runtime
from kit.record import Record
from kit.sources.source import Source, UnreadableError

_RESOURCES = Path("src/main/resources")


class Placement(Record, frozen=True):
    location: str
    """The location from which Camel loads the route file."""

    package: str = ""
    """The package of the Spring Boot application. A test must be in it to find the class."""


def placement(application: Application | None, route_file: Path, runtime: Runtime) -> Placement:
    """Returns where Camel finds `route_file`, which is in the application or relative to it."""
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
    """Returns the application's file that has this content, ignoring white space."""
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


_TEMPLATES = Path(__file__).parents[2] / "templates" / "scaffolds"
_IMPORT = re.compile(r"^import .*\n+", re.MULTILINE)


class JUnitTest(Record, frozen=True):
    file: str
    """The path of the test within the application."""

    code: str
    notes: tuple[str, ...]


def junit_test(isolation: Isolation, place: Placement) -> JUnitTest:
    cases = list(isolation.cases())
    if not cases:
        raise UsageError("there is no route here that a test could send a message to")
    if any(visit.camel_context for visit in isolation.visits):
        raise UsageError("a <camelContext> is loaded by Spring or Blueprint, not as a route file")
    if re.search(r"[,*?$]|\{\{", place.location):
        raise UsageError("Camel would read the route file's name as a pattern or a placeholder")

    catalog = isolation.catalog
    runtime = catalog.binding.runtime
    stem = place.location.rpartition("/")[2].rpartition(":")[2].partition(".")[0]
    name = _identifier(stem, "Route") + "Test"
    reads_main_keys = catalog.release in behaviours.SPRING_BOOT_READS_MAIN_KEYS
    is_early_boot = runtime is Runtime.SPRING_BOOT and not reads_main_keys
    prefix = "camel.springboot" if is_early_boot else "camel.main"
    configuration = _template("within-application" if place.package else "alone")

    body = _template(runtime).substitute(
        name=name,
        prefix=prefix,
        location=_literal(place.location),
        configuration=configuration.template.strip(),
        tests="\n".join(_tests(cases)).rstrip(),
        isolation=_isolation(isolation).rstrip(),
    )
    package = f"package {place.package};\n\n" if place.package else ""
    file = Path("src/test/java", *place.package.split("."), f"{name}.java").as_posix()
    return JUnitTest(file, package + _with_imports_first(body), tuple(_notes(isolation)))


def _template(name: str) -> Template:
    return Template((_TEMPLATES / f"{name}.java.txt").read_text(encoding="utf-8"))


def _tests(cases: Iterable[RouteCase]) -> Iterator[str]:
    names: set[str] = set()
    for number, case in enumerate(cases, 1):
        name = "test" + _identifier(case.name, "Route")
        if name in names:
            name += f"_{number}"
        names.add(name)

        expectations = (
            f"mock({_literal(uri)}).expectedMinimumMessageCount(1);\n" for uri in case.expected
        )
        yield _template("case").substitute(
            name=name,
            expectations=indent("".join(expectations) + "\n" * bool(case.expected), " " * 8),
            entry=_literal(case.entry),
            body=_literal(case.body),
        )


def _isolation(isolation: Isolation) -> str:
    remote = [mock for mock in isolation.mocks if mock.endpoint.scheme not in CORE_IN_MEMORY]
    schemes = dict.fromkeys(mock.endpoint.scheme for mock in remote)
    mocks = {mock.address: mock.uri for mock in remote if ":" in mock.address}
    entries = (f"\n{' ' * 12}Map.entry({_literal(it)}, {_literal(mocks[it])})" for it in mocks)

    elsewhere = {it.address: it.uri for it in isolation.mocks if it.endpoint.scheme not in schemes}
    stand_ins = (
        _template("elsewhere").substitute(address=_literal(address), mock=_literal(uri))
        for address, uri in elsewhere.items()
    )
    polls = (
        _template("poll").substitute(definition=f"{name[0].upper()}{name[1:]}Definition")
        for name in isolation.polls
    )
    return _template("isolation").substitute(
        mocks=",".join(entries),
        schemes=", ".join(map(_literal, schemes)),
        elsewhere="".join(stand_ins),
        polls="".join(polls),
    )


def _notes(isolation: Isolation) -> Iterator[str]:
    for endpoint in isolation.unknown:
        line = endpoint.endpoint.uri.line
        yield f"The endpoint on line {line} is not mocked: its component is only known at run time."
    if isolation.runs_kamelets:
        yield "Kamelets are not mocked: the file has the kamelet EIP or calls its own template."
    for visit in isolation.visits:
        if visit.step.name in ROUTING_EIPS:
            where = f"{visit.step.name} on line {visit.step.at.line}"
            yield f"An endpoint of {where} is only mocked if the file names its component."


def _with_imports_first(code: str) -> str:
    """Moves the imports to the top, since each template brings its own."""
    imports = sorted({line.strip() for line in _IMPORT.findall(code)})
    prefixes = ("import static ", "import java", "import jakarta", "import io.", "import org.")
    groups = ("\n".join(line for line in imports if line.startswith(it)) for it in prefixes)
    return "\n\n".join([*filter(None, groups), _IMPORT.sub("", code)])


def _identifier(words: str, otherwise: str) -> str:
    name = "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", words))[:80]
    return name if name[:1].isalpha() else otherwise + name


def _literal(text: str) -> str:
    """Returns a Java string literal. Every JSON escape is also valid in Java."""
    return json.dumps(text)
