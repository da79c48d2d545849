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
from kit.semantics.contents import Contents, Input, load, parse
from kit.semantics.model import Semantics
from kit.semantics.whole_application import WholeApplication, whole_application
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text
from kit.validation.report import Level, ReportedFinding
from kit.validation.reporting.checking import check
from kit.workspace.workspace import Workspace

_STEPS = {Role.CONSUMER: "from", Role.PRODUCER: "to", Role.EITHER: "endpoint"}

_NAMING = frozenset({"unknown-component", "unknown-kamelet"})
_SETTLED_BY_PROJECT = _NAMING | {"missing-option", "ignored-property"}

# What is put above a fragment, to make it a file that the reader takes.
_JAVA_CLASS = "import org.apache.camel.builder.RouteBuilder; class Snippet extends RouteBuilder {"
_XML_ROUTE = '<route><from uri="direct:kit-fragment"/>'
_YAML_ROUTE = "- from:\n    uri: direct:kit-fragment\n    steps:"
_YAML_INDENT = "    "


class CheckedSnippet(Record, frozen=True):
    findings: tuple[ReportedFinding, ...]
    semantics: Semantics
    whole: WholeApplication
    lines_added: int
    """Above a fragment. The findings' lines are the caller's, and the model's are not."""

    @property
    def endpoints(self) -> list[BoundEndpoint]:
        """The caller's own, without those of the project's templates or of the wrapping."""
        uris = ((each, each.endpoint.uri) for each in self.whole.endpoints)
        return [
            each
            for each, uri in uris
            if self.semantics.is_reported(uri) and uri.line > self.lines_added
        ]


def uri_snippet(uri: str, role: Role) -> Contents:
    source = _source("uri", uri)
    text = Text(source.text, source, 1, 1, len(source.lines))
    file = RouteFile(source, Dsl.JAVA, (Step(_STEPS[role], text, {"uri": text}),))
    return Contents((source,), (file,), (), (), is_snippet=True)


def route_snippet(route: str, dsl: Dsl, catalog: Catalog, may_be_steps: bool = False) -> Contents:
    if dsl is Dsl.JAVA and not re.search(r"^\s*import\s+org\.apache\.camel", route, re.MULTILINE):
        route = _as_java_file(route)
    elif dsl is not Dsl.JAVA and may_be_steps and _starts_with_step(route, catalog):
        route = _as_route(route, dsl)
    source = _source("Route.java" if dsl is Dsl.JAVA else f"route.camel.{dsl}", route)

    contents = parse([Input(source, FileKind(dsl))], catalog)
    is_empty = not any(file.steps or file.beans for file in contents.files)
    if is_empty and all(error.tolerated for error in contents.all_errors()):
        message = f"this holds no Camel route, read as {dsl.upper()}"
        error = ParseError(ParseErrorKind.UNREADABLE, Text("", source, 1, 1, 1), message)
        contents = replace(contents, errors=(error,))
    return replace(contents, is_snippet=True)


def properties_snippet(properties: str, catalog: Catalog) -> Contents:
    is_yaml = re.search(r"^camel:\s*$", properties, re.MULTILINE)
    source = _source("application.yaml" if is_yaml else "application.properties", properties)
    kind = FileKind.APPLICATION_YAML if is_yaml else FileKind.PROPERTIES
    return replace(parse([Input(source, kind)], catalog), is_snippet=True)


def check_snippet(
    snippet: Contents,
    catalog: Catalog,
    repositories: Repositories,
    find_application: Callable[[], Application | None],
) -> CheckedSnippet:
    """Of the project, only what could change the answer is read."""
    has_placeholders = any(b"{{" in source.data for source in snippet.sources)
    application = find_application() if has_placeholders else None
    properties = [
        file for file in (application.files if application else ()) if file.kind in PROPERTY_KINDS
    ]
    checked = _checked(snippet, load(properties), application, catalog, repositories)

    unsettled = [finding for finding in checked.findings if finding.rule in _SETTLED_BY_PROJECT]
    if not unsettled or (application := application or find_application()) is None:
        return checked

    # A file can only declare a name that it holds.
    names = {(each.subject or "").lower().encode() for each in unsettled if each.rule in _NAMING}
    inputs = load(application.files)
    parsed = [
        each
        for each in inputs
        if each.kind in PROPERTY_KINDS or any(name in each.source.data.lower() for name in names)
    ]
    snippet = replace(snippet, sources=(*snippet.sources, *(each.source for each in inputs)))
    return _checked(snippet, parsed, application, catalog, repositories)


def _checked(
    snippet: Contents,
    inputs: list[Input],
    application: Application | None,
    catalog: Catalog,
    repositories: Repositories,
) -> CheckedSnippet:
    project = parse(inputs, catalog)
    declarations = (
        replace(file, steps=tuple(it for it in file.steps if it.name == "routeTemplate"), errors=())
        for file in project.files
    )
    together = replace(
        snippet,
        sources=tuple(dict.fromkeys((*snippet.sources, *project.sources))),
        files=(*declarations, *snippet.files),
        properties=(*project.properties, *snippet.properties),
    )
    application = application or Application(
        Path("snippet"), catalog.binding, Workspace(Path("snippet"))
    )
    semantics = Semantics(application, together, catalog, repositories)

    lines, columns = _added_by_wrapping(snippet.sources[0].text)
    findings = [
        replace(each, line=max(1, each.line - lines), column=max(1, each.column - columns))
        for each in check(semantics, application.root).findings
    ]
    findings.sort(key=lambda each: (each.level is not Level.ERROR, each.line, each.column))
    return CheckedSnippet(tuple(findings), semantics, semantics.once(whole_application), lines)


def _added_by_wrapping(text: str) -> tuple[int, int]:
    """Lines and columns."""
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


def _as_java_file(code: str) -> str:
    if re.search(r"\bclass\s+\w+", code):
        return f"{_JAVA_CLASS}}}\n{code}"
    if re.search(r"\bvoid\s+configure\b", code):
        return f"{_JAVA_CLASS}\n{code}\n}}"
    return f"{_JAVA_CLASS} public void configure() {{\n{code}\n;}}}}"


def _source(name: str, text: str) -> Source:
    try:
        return Source.of(name, text)
    except UnreadableError as error:
        raise UsageError(f"the text can't be checked: {error.cause}") from error
