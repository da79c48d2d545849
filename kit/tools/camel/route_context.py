"""The tool that says what a route is made of."""

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind
from kit.project.project import Project
from kit.record import Record
from kit.tools.camel._route_text import (
    Format,
    RouteResult,
    RouteText,
    Used,
    about,
    read_route,
    used_entries,
)
from kit.tools.paging import page
from kit.tools.registry import Server, tool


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
