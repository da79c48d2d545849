"""Works out what calling a tool does, from its hints and from the steps that change data."""

import re

from kit.catalog_data.schemes import ALWAYS_SENDING, IN_MEMORY, is_file_component
from kit.routes.walk import Role, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.llm_tools.configured import Configured
from kit.semantics.llm_tools.model import Effect
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application

_WRITING_STATEMENT = r"(?i)\s*(insert|update|delete|merge|drop|truncate|alter)\s"
_WRITING_OPERATION = r"(?i)(insert|update|delete|remove|save|create|put|patch)"

# Bounds the work for each tool, however many routes it leads to.
_MAX_ROUTES = 32


def effect_of(endpoint: Configured, writer: BoundEndpoint | None) -> Effect:
    """As in MCP, a route that writes is destructive unless its hints say otherwise."""
    if endpoint.is_set_to("destructiveHint", "true"):
        return Effect.DESTRUCTIVE
    if endpoint.is_set_to("readOnlyHint", "true") and writer is None:
        return Effect.READ_ONLY

    if writer or endpoint.is_set_to("readOnlyHint", "false"):
        is_mild = endpoint.is_set_to("destructiveHint", "false")
        is_mild = is_mild or endpoint.is_set_to("readOnlyHint", "true")
        return Effect.WRITES if is_mild else Effect.DESTRUCTIVE
    return Effect.UNDECLARED


def visits_from(start: Visit, semantics: Semantics) -> list[Visit]:
    """Returns the steps of the route, and of the routes that it calls in memory."""
    whole = semantics.once(whole_application)
    routes, visits = [start], []
    for route in routes:
        for visit in whole.route_around(route):
            if visit.disabled:
                continue
            visits.append(visit)
            endpoint = whole.endpoint_of_step.get(id(visit.step))
            called = semantics.once(_in_memory_routes).get(_address(endpoint)) if endpoint else None
            is_new = called and all(called.route is not each.route for each in routes)
            if called and is_new and len(routes) < _MAX_ROUTES:
                routes.append(called)
    return visits


def writer_of(start: Visit, semantics: Semantics) -> BoundEndpoint | None:
    of_step = semantics.once(whole_application).endpoint_of_step
    endpoints = (of_step.get(id(visit.step)) for visit in visits_from(start, semantics))
    return next((each for each in endpoints if each and _writes(each)), None)


def _writes(endpoint: BoundEndpoint) -> bool:
    if endpoint.component is None or endpoint.endpoint.role is not Role.PRODUCER:
        return False
    if endpoint.component.name == "sql":
        query = endpoint.value_of("query")
        return bool(query and re.match(_WRITING_STATEMENT, query.value))
    if operation := endpoint.value_of("operation") or endpoint.value_of("httpMethod"):
        return bool(re.match(_WRITING_OPERATION, operation.value))
    return endpoint.component.name in ALWAYS_SENDING or is_file_component(endpoint.component)


def _address(endpoint: BoundEndpoint) -> tuple[str, str]:
    name = endpoint.value_of("name")
    return endpoint.scheme, name.value if name else ""


def _in_memory_routes(semantics: Semantics) -> dict[tuple[str, str], Visit]:
    return {
        _address(each): each.endpoint.visit
        for each in semantics.once(whole_application).of_component(*IN_MEMORY)
        if each.scheme in IN_MEMORY and each.endpoint.visit.step.name == "from"
    }
