"""The tool that lists the components and EIPs of a route."""

from textwrap import shorten
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.project.project import Project
from kit.record import Record
from kit.routes.model import Dsl
from kit.semantics.usage import uses
from kit.tools.abridging import Abridged
from kit.tools.camel.route_steps import StepMessage, step_messages
from kit.tools.evidence import Quoted
from kit.tools.registry import Server, tool
from kit.tools.results import from_attributes
from kit.tools.route_text import RouteText, checked_routes
from kit.tools.verdicts import ShownCoverage, ShownFinding, verdict_fields
from kit.validation.report import Level
from kit.validation.snippets import CheckedSnippet

Format = Annotated[Literal["yaml", "xml", "java"] | None, Meta(description="Detected if left out")]


class RouteResult(Abridged, frozen=True, kw_only=True):
    format: Dsl
    complete: bool
    """False if a list was cut to fit. The counts are of the whole lists."""

    findings: tuple[ShownFinding, ...] = ()
    """The route's first errors."""

    coverage: ShownCoverage | None = None


class Used(Record, frozen=True):
    name: str
    title: Quoted
    description: Quoted
    label: str


def read_route(
    route: str | None, format: str | None, catalog: Catalog, project: Project, path: str | None
) -> tuple[CheckedSnippet, dict[str, Any]]:
    """Checks the routes and returns the fields of a `RouteResult`. `yaml` may mean any format."""
    dsl = Dsl(format) if format in ("xml", "java") else None
    checked, dsl = checked_routes(route, dsl, catalog, project, path)
    verdict = verdict_fields(checked.findings, budget=1_000, coverage=checked.coverage)

    fields = {name: verdict[name] for name in ("status", "reason", "candidates", "coverage")}
    errors = tuple(each for each in verdict["findings"] if each.level is Level.ERROR)
    return checked, {**fields, "format": dsl, "findings": errors}


def used_entries(checked: CheckedSnippet) -> dict[Kind, list[Entry]]:
    semantics = checked.semantics
    distinct = {
        (use.entry.kind, use.entry.name): use.entry
        for use in semantics.once(uses)
        if semantics.is_reported(use.at)
    }
    return {kind: [each for each in distinct.values() if each.kind is kind] for kind in Kind}


U = TypeVar("U", bound=Used)


def described(shape: type[U], entry: Entry, catalog: Catalog, **fields: object) -> U:
    description = (catalog.described(entry.kind, entry.name) or entry).description
    return from_attributes(shape, entry, description=brief(description), **fields)


def brief(prose: str) -> str:
    return prose if len(prose) <= 200 else shorten(prose, 200, placeholder=" ...")


class UsedComponent(Used, frozen=True):
    syntax: str
    producer_only: bool
    consumer_only: bool


class RouteSummary(Record, frozen=True):
    component_count: int
    eip_count: int


class RouteContext(RouteResult, frozen=True, kw_only=True):
    steps: tuple[StepMessage, ...]
    components: tuple[UsedComponent, ...]
    eips: tuple[Used, ...]
    data_formats: tuple[str, ...]
    languages: tuple[str, ...]
    summary: RouteSummary


@tool("camel_route_context", server=Server.CAMEL, tags=("route",))
def route_context(
    catalog: Catalog,
    project: Project,
    route: RouteText = None,
    format: Format = None,
    path: str | None = None,
    from_line: Annotated[int, Meta(description="Skip the steps before it")] = 1,
) -> RouteContext:
    """Gives the body's type, headers and variables at each step of routes, and what they use."""
    checked, fields = read_route(route, format, catalog, project, path)
    used = used_entries(checked)
    components = tuple(described(UsedComponent, each, catalog) for each in used[Kind.COMPONENT])
    eips = tuple(described(Used, each, catalog) for each in used[Kind.MODEL])
    return RouteContext(
        **fields,
        complete=True,
        steps=step_messages(checked, from_line),
        components=components,
        eips=eips,
        data_formats=tuple(each.name for each in used[Kind.DATA_FORMAT]),
        languages=tuple(each.name for each in used[Kind.LANGUAGE]),
        summary=RouteSummary(len(components), len(eips)),
    )
