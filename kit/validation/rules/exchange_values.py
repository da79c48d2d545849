"""Headers, exchange properties and variables that are read, but never set as such."""

import re
from collections.abc import Iterator
from pathlib import Path

from kit.catalog_data.schemes import TIMERS
from kit.near_names import near_names
from kit.routes.walk import Expression
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.route_flow import Read, RouteFlow, Scope, may_be_intercepted
from kit.semantics.whole_application import WholeApplication, whole_application
from kit.sources.source import UnreadableError
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule

_NOUNS = {Scope.HEADER: "header", Scope.PROPERTY: "exchange property", Scope.VARIABLE: "variable"}
_IN_CODE = {
    Scope.HEADER: ("setHeader", "headers"),
    Scope.PROPERTY: ("setProperty", "exchangeProperties"),
    Scope.VARIABLE: ("setVariable", "variables"),
}


@rule("mixed-up-scope", Level.WARNING)
def mixed_up_scope(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A route sets a header, a property or a variable, and then reads it as one of the others.

    ```yaml wrong
    - from:
        uri: direct:price
        steps:
          - setProperty: {name: currency, constant: EUR}
          - log: In ${header.currency}
    ```
    ```yaml right
    - from:
        uri: direct:price
        steps:
          - setProperty: {name: currency, constant: EUR}
          - log: In ${exchangeProperty.currency}
    ```
    """
    for read in semantics.once(_unset_reads):
        if other := _scope_set_instead(read, semantics):
            name = read.name.value
            message = f"{quoted(name)} is read as {_a(read.scope)}, but set as {_a(other)}"
            yield Finding(read.name, message, f"use {other}.{name}", subject=name)


@rule("never-set", Level.WARNING)
def never_set(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A timer's route reads a header, a property or a variable that nothing can have set.

    It is only reported up to the first step that could set anything, such as a bean or a `to`.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: orderId, constant: "7"}
          - log: Order ${header.order}
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: orderId, constant: "7"}
          - log: Order ${header.orderId}
    ```
    """
    flow = semantics.once(RouteFlow)
    for read in semantics.once(_unset_reads):
        visit, name = read.visit, read.name.value
        if id(visit.step) not in semantics.once(_steps_near_timers) or name == "firedTime":
            continue
        if not _scope_set_instead(read, semantics) and not may_be_intercepted(semantics, visit):
            steps = (each.step for each in flow.earlier(visit, 200))
            known = [each.options["name"].value for each in steps if "name" in each.options]
            message = f"nothing has set the {_NOUNS[read.scope]} {quoted(name)} here"
            yield Finding(
                read.name, message, next(iter(near_names(name, known)), None), subject=name
            )


@rule("unset-path-parameter", Level.WARNING, only=["rest-openapi"])
def unset_path_parameter(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A timer's route calls an OpenAPI operation, and nothing gives a parameter of its path.

    Camel takes it from a header, a variable or an option of the endpoint. A route with another
    consumer isn't checked, since its messages may bring the header.

    ```yaml file=shop.yaml
    openapi: 3.0.3
    paths:
      /orders/{id}:
        get: {operationId: getOrder}
    ```
    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - to: rest-openapi:shop.yaml#getOrder
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: id, constant: "7"}
          - to: rest-openapi:shop.yaml#getOrder
    ```
    """
    visit, flow = endpoint.endpoint.visit, semantics.once(RouteFlow)
    named, _, operation = endpoint.uri.path.value.rpartition("#")
    if not named and (given := endpoint.value_of("specificationUri")):
        named = given.value if endpoint.uri.path.value != given.value else ""
    if given := endpoint.value_of("operationId") if not operation else None:
        operation = given.value

    document = semantics.resources.find(named or "openapi.json")
    is_closed = id(visit.step) in semantics.once(_steps_near_timers) and not endpoint.partial
    if document is None or not is_closed or may_be_intercepted(semantics, visit):
        return

    options = {each.name.value for each in (*endpoint.uri.query, *endpoint.endpoint.parameters)}
    for name in re.findall(r"\{([\w-]+)\}", _path_of(operation, document, semantics)):
        is_set = any(
            flow.last_write(scope, name, visit) or flow.sets_name_under(scope, COMPUTED)
            for scope in (Scope.HEADER, Scope.VARIABLE)
        )
        if not is_set and name not in options:
            message = f"nothing gives the path parameter {quoted(name)} of {quoted(operation)}"
            yield Finding(endpoint.uri.scheme, message, "set a header of that name", subject=name)


def _path_of(operation: str, document: Path, semantics: Semantics) -> str:
    """Empty if the document lacks the operation, or can't be read."""
    try:
        operations = semantics.resources.operations(document)
    except UnreadableError:
        return ""
    return next((each.path for each in operations if each.id == operation), "")


def _unset_reads(semantics: Semantics) -> list[Read]:
    """Of the user's own names that no step of any route sets in that scope."""
    flow = semantics.once(RouteFlow)

    def unset(expression: Expression) -> list[Read]:
        return [read for read in flow.reads(expression) if _is_unset(read, flow)]

    return [
        read
        for expression in semantics.once(whole_application).expressions
        if expression.visit.route and not expression.visit.template
        for read in unset(expression)
    ]


def _is_unset(read: Read, flow: RouteFlow) -> bool:
    name = read.name.value
    is_users = name.replace("-", "_").isidentifier() and not name.lower().startswith("camel")
    # `${header.a.b}` may be the header `a.b`.
    return is_users and not (
        flow.writes(read.scope, name) or flow.sets_name_under(read.scope, name)
    )


def _scope_set_instead(read: Read, semantics: Semantics) -> Scope | None:
    flow, name = semantics.once(RouteFlow), read.name.value
    for scope in _NOUNS:
        if write := flow.last_write(scope, name, read.visit):
            # A copy of a header that came with the message leaves that header in place.
            source = flow.expression(write.step)
            is_copy = source is None or any(each.scope is read.scope for each in flow.reads(source))
            return None if is_copy or _is_set_by_code(read, semantics) else scope
    return None


def _is_set_by_code(read: Read, semantics: Semantics) -> bool:
    """Whether Java code, a script, a REST path or one of Simple's setters may set the name."""
    name, facts = read.name.value, semantics.facts_for(read.name)
    setter, entries = _IN_CODE[read.scope]
    assignments = (f'= "{name}"', f"{entries}['{name}']", f"{entries}.{name} =")
    return (
        facts.calls(setter, name)
        or facts.calls("put", name)
        or facts.has_constant(name)
        or facts.has_text(*assignments, f"/{{{name}}}")
        or facts.uses_name(f"/{{{name}}}")
    )


def _steps_near_timers(semantics: Semantics) -> set[int]:
    """Those that a timer's message reaches with nothing in it but what the route has set."""
    flow = semantics.once(RouteFlow)
    near = set()
    for timer in semantics.once(whole_application).of_component(*TIMERS):
        start = timer.endpoint.visit
        is_consumer = flow.consumer(start) is timer and timer.scheme in TIMERS
        for visit in flow.visits_of(start.route) if is_consumer else ():
            is_transparent = flow.is_transparent(visit.step)
            if is_transparent or visit.step.name in ("to", "toD"):
                near.add(id(visit.step))
            if not is_transparent:
                break
    return near


def _a(scope: Scope) -> str:
    return f"{'an' if scope is Scope.PROPERTY else 'a'} {_NOUNS[scope]}"
