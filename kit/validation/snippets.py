"""Validates text that is in no file yet: a URI, a route or some properties."""

import re
from collections.abc import Callable
from pathlib import Path
from textwrap import indent

from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind
from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.application import PROPERTY_KINDS, Application, FileKind
from kit.record import Record
from kit.routes.definitions import HANDLERS
from kit.routes.model import Dsl, ParseError, ParseErrorKind, RouteFile, Step
from kit.routes.walk import Role
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.contents import Contents, parse_source
from kit.semantics.model import Semantics
from kit.semantics.whole_application import WholeApplication, whole_application
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text
from kit.validation.checking import check
from kit.validation.report import Coverage, Level, ReportedFinding
from kit.workspace.workspace import Workspace

_STEPS = {Role.CONSUMER: "from", Role.PRODUCER: "to", Role.EITHER: "endpoint"}

_SETTLED_BY_PROJECT = frozenset(
    {"unknown-component", "unknown-kamelet", "missing-option", "ignored-property"}
)

# What is put above a fragment, to make it a file that the reader takes.
_JAVA_CLASS = "import org.apache.camel.builder.RouteBuilder; class Snippet extends RouteBuilder {"
_XML_ROUTE = '<route><from uri="direct:kit-fragment"/>'
_YAML_ROUTE = "- from:\n    uri: direct:kit-fragment\n    steps:"
_YAML_INDENT = "    "


class CheckedSnippet(Record, frozen=True):
    findings: tuple[ReportedFinding, ...]
    coverage: Coverage
    semantics: Semantics
    whole: WholeApplication
    lines_added: int
    """The lines added above a fragment. They are in the model's positions, not the findings'."""

    @property
    def endpoints(self) -> list[BoundEndpoint]:
        """The caller's endpoints, without those of the project's templates or of the wrapping."""
        own = (it for it in self.whole.endpoints if self.semantics.is_reported(it.endpoint.uri))
        return [each for each in own if each.endpoint.uri.line > self.lines_added]


def uri_snippet(uri: str, role: Role) -> Contents:
    source = _source("uri", uri)
    text = Text(source.text, source, 1, 1, len(source.lines))
    file = RouteFile(source, Dsl.JAVA, (Step(_STEPS[role], text, {"uri": text}),))
    return Contents((source,), (file,))


def route_snippet(route: str, dsl: Dsl, catalog: Catalog, may_be_steps: bool = False) -> Contents:
    if dsl is Dsl.JAVA:
        route = as_java_file(route)
    elif may_be_steps and _starts_with_step(route, catalog):
        route = _as_route(route, dsl)
    source = _source("Route.java" if dsl is Dsl.JAVA else f"route.camel.{dsl}", route)

    contents = parse_source(source, FileKind(dsl), catalog)
    is_empty = not any(file.steps or file.beans for file in contents.files)
    if is_empty and not contents.unread and all(error.tolerated for error in contents.all_errors()):
        message = f"this holds no Camel route, read as {dsl.upper()}"
        error = ParseError(ParseErrorKind.UNREADABLE, Text("", source, 1, 1, 1), message)
        contents = replace(contents, errors=(error,))
    return contents


def as_java_file(code: str, separator: str = "\n") -> str:
    """Completes a fragment to a route builder's file. A space as the separator keeps its lines."""
    if re.search(r"^\s*import\s+org\.apache\.camel", code, re.MULTILINE):
        return code
    if re.search(r"(?<![.\w])class\s+\w+", code):
        return f"{_JAVA_CLASS}}}{separator}{code}"
    if re.search(r"\bvoid\s+configure\b", code):
        return f"{_JAVA_CLASS}{separator}{code}\n}}"
    return f"{_JAVA_CLASS} public void configure() {{{separator}{code}\n;}}}}"


def properties_snippet(properties: str, catalog: Catalog) -> Contents:
    is_yaml = re.search(r"^camel:\s*$", properties, re.MULTILINE)
    source = _source("application.yaml" if is_yaml else "application.properties", properties)
    kind = FileKind.APPLICATION_YAML if is_yaml else FileKind.PROPERTIES
    return parse_source(source, kind, catalog)


def check_snippet(
    snippet: Contents,
    catalog: Catalog,
    repositories: Repositories,
    find_application: Callable[[], Application | None],
) -> CheckedSnippet:
    """Checks a snippet. It reads only those parts of the project that could change the answer."""
    has_placeholders = any(b"{{" in source.data for source in snippet.sources)
    application = find_application() if has_placeholders else None

    with_properties = without_files(catalog)
    if application:
        files = tuple(file for file in application.files if file.kind in PROPERTY_KINDS)
        with_properties = replace(application, files=files)
    checked = _checked(snippet, with_properties, catalog, repositories)

    is_unsettled = any(finding.rule in _SETTLED_BY_PROJECT for finding in checked.findings)
    if is_unsettled and (application := application or find_application()):
        return _checked(snippet, application, catalog, repositories)
    return checked


def check_saved(
    file: Path, application: Application, catalog: Catalog, repositories: Repositories, base: Path
) -> CheckedSnippet | None:
    """Checks one file with all of its application. Returns None if that has no routes from it."""
    semantics = Semantics(replace(application, selected=(file,)), catalog, repositories)
    if not any(each.source.path == file and each.steps for each in semantics.contents.files):
        return None

    checked = check(semantics, base)
    findings = sorted(checked.findings, key=lambda it: (it.level is not Level.ERROR, it.line))
    whole = semantics.once(whole_application)
    return CheckedSnippet(tuple(findings), checked.coverage, semantics, whole, 0)


def without_files(catalog: Catalog) -> Application:
    """Returns an empty application, for a snippet that belongs to no project."""
    return Application(Path("snippet"), catalog.binding, Workspace(Path("snippet")))


def _checked(
    snippet: Contents, application: Application, catalog: Catalog, repositories: Repositories
) -> CheckedSnippet:
    semantics = Semantics(application, catalog, repositories, snippet)
    checked = check(semantics, application.root)

    lines, columns = _added_by_wrapping(snippet.sources[0].text)
    findings = [_moved_back(each, lines, columns) for each in checked.findings]
    findings.sort(key=lambda each: (each.level is not Level.ERROR, each.line, each.column))

    coverage = checked.coverage
    if snippet.sources[0].text.startswith((_YAML_ROUTE, _XML_ROUTE)) and coverage.endpoints.wholly:
        # The consumer that was put above the fragment is not the caller's.
        endpoints = replace(coverage.endpoints, wholly=coverage.endpoints.wholly - 1)
        coverage = replace(coverage, endpoints=endpoints)
    whole = semantics.once(whole_application)
    return CheckedSnippet(tuple(findings), coverage, semantics, whole, lines)


def _moved_back(finding: ReportedFinding, lines: int, columns: int) -> ReportedFinding:
    """Returns the finding at its place in the text that the caller gave."""
    related = tuple(
        replace(each, line=max(1, each.line - lines), column=max(1, each.column - columns))
        if each.file == finding.file
        else each
        for each in finding.related
    )
    return replace(
        finding,
        line=max(1, finding.line - lines),
        column=max(1, finding.column - columns),
        end_line=finding.end_line and max(1, finding.end_line - lines),
        end_column=finding.end_column and max(1, finding.end_column - columns),
        related=related,
    )


def _added_by_wrapping(text: str) -> tuple[int, int]:
    """Returns the number of lines and columns that wrapping a fragment added."""
    if text.startswith(_YAML_ROUTE):
        return _YAML_ROUTE.count("\n") + 1, len(_YAML_INDENT)
    return int(text.startswith((_JAVA_CLASS, _XML_ROUTE))), 0


def _starts_with_step(text: str, catalog: Catalog) -> bool:
    first = re.match(r"(?:\s*+#.*+)*+\s*(?:- +(\w+):|<(\w+))", text)
    name = (first[1] or first[2]) if first else ""
    model = catalog.entry(Kind.MODEL, name)
    is_top_level = name in (*HANDLERS, "route", "rest", "from")
    return model is not None and "disabled" in model.options and not is_top_level


def _as_route(steps: str, dsl: Dsl) -> str:
    if dsl is Dsl.XML:
        return f"{_XML_ROUTE}\n{steps}\n</route>"
    return f"{_YAML_ROUTE}\n{indent(steps, _YAML_INDENT)}"


def _source(name: str, text: str) -> Source:
    try:
        return Source.of(name, text)
    except UnreadableError as error:
        raise UsageError(f"the text can't be checked: {error.cause}") from error
