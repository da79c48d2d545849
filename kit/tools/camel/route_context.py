"""The tool that lists the components and EIPs of a route, and the reading that others share."""

from textwrap import shorten
from typing import Annotated, Any, Literal

from msgspec import Meta

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.project.project import Project
from kit.record import Record
from kit.routes.model import Dsl
from kit.routes.reading import guess_dsl
from kit.semantics.usage import uses
from kit.tools.evidence import Quoted, Result
from kit.tools.paging import page
from kit.tools.registry import Server, tool
from kit.tools.verdicts import ShownFinding, checked_in_project, verdict_fields
from kit.validation.report import Level
from kit.validation.snippets import CheckedSnippet, route_snippet

RouteText = Annotated[str, Meta(description="Routes in YAML, XML or Java")]
Format = Annotated[Literal["yaml", "xml", "java"] | None, Meta(description="Detected if left out")]


class RouteResult(Result, frozen=True, kw_only=True):
    format: Dsl
    complete: bool
    """False if a list was cut to fit. The counts are of the whole lists."""

    findings: tuple[ShownFinding, ...] = ()
    """The route's first errors."""


class Used(Record, frozen=True):
    name: str
    title: Quoted
    description: Quoted
    label: str


def read_route(
    route: str, format: str | None, catalog: Catalog, project: Project, path: str | None
) -> tuple[CheckedSnippet, dict[str, Any]]:
    """Also returns the fields of a `RouteResult`. Some callers pass `yaml` for any format."""
    dsl = Dsl(format) if format in ("xml", "java") else guess_dsl(route)
    checked = checked_in_project(route_snippet(route, dsl, catalog), catalog, project, path)
    verdict = verdict_fields(checked.findings, budget=1_500, coverage=checked.coverage)

    fields = {name: verdict[name] for name in ("status", "reason", "candidates")}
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


def about(entry: Entry, catalog: Catalog) -> tuple[str, str, str, str]:
    description = (catalog.described(entry.kind, entry.name) or entry).description
    return entry.name, entry.title, brief(description), entry.label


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
    components: tuple[UsedComponent, ...]
    eips: tuple[Used, ...]
    data_formats: tuple[str, ...]
    languages: tuple[str, ...]
    summary: RouteSummary


@tool("camel_route_context", server=Server.CAMEL, tags=("route",))
def route_context(
    catalog: Catalog,
    project: Project,
    route: RouteText,
    format: Format = None,
    path: str | None = None,
) -> RouteContext:
    """Lists the components, EIPs, data formats and languages that routes use, from the catalog."""
    checked, fields = read_route(route, format, catalog, project, path)
    used = used_entries(checked)
    components = page(
        [
            UsedComponent(
                *about(each, catalog), each.syntax, each.producer_only, each.consumer_only
            )
            for each in used[Kind.COMPONENT]
        ],
        budget=6_000,
    )
    eips = page([Used(*about(each, catalog)) for each in used[Kind.MODEL]], budget=5_000)
    return RouteContext(
        **fields,
        complete=components.complete and eips.complete,
        components=components.items,
        eips=eips.items,
        data_formats=tuple(each.name for each in used[Kind.DATA_FORMAT]),
        languages=tuple(each.name for each in used[Kind.LANGUAGE]),
        summary=RouteSummary(components.total, eips.total),
    )
