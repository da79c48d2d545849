"""Rules about headers, exchange properties and variables that are misspelt or never set."""

import re
from collections.abc import Iterator
from pathlib import Path

from kit.catalog_data.schemes import TIMERS
from kit.near_names import certain_name
from kit.routes.walk import Expression, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.route_flow import (
    Read,
    RouteFlow,
    Scope,
    file_flow,
    is_set_anywhere,
    may_be_intercepted,
)
from kit.semantics.whole_application import BoundFile, bound_file, per_file
from kit.sources.source import UnreadableError
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, nearest, quoted, rule
from kit.workspace.query_group import memoised

_NOUNS = {Scope.HEADER: "header", Scope.PROPERTY: "exchange property", Scope.VARIABLE: "variable"}
_IN_CODE = {
    Scope.HEADER: ("setHeader", "headers"),
    Scope.PROPERTY: ("setProperty", "exchangeProperties"),
    Scope.VARIABLE: ("setVariable", "variables"),
}

_IN_SIMPLE = re.compile(
    r"""(?:\$|simple)\{(?:in\.)?headers?(?:[.:]|\[['"]?|As\(['"]?)(Camel[\w.]*\w)"""
)
_HEADER_STEPS = ("setHeader", "removeHeader", "convertHeaderTo", "header")


@rule("mixed-up-scope", Level.WARNING)
def mixed_up_scope(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A route sets a header, a property or a variable, and then reads it as one of the other two.

    Reading a property as a header is not reported, because Camel falls back on the property.

    ```yaml wrong
    - from:
        uri: direct:price
        steps:
          - setVariable: {name: currency, constant: EUR}
          - log: In ${header.currency}
    ```
    ```yaml right
    - from:
        uri: direct:price
        steps:
          - setVariable: {name: currency, constant: EUR}
          - log: In ${variable.currency}
    ```
    """
    for read in _unset_reads(file, semantics):
        if other := _scope_set_instead(read, file_flow(file, semantics), semantics):
            name = read.name.value
            message = f"{quoted(name)} is read as {_a(read.scope)}, but set as {_a(other)}"
            yield Finding(read.name, message, f"use {other}.{name}", subject=name)


@rule("never-set", Level.WARNING)
def never_set(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A timer's route reads a header, a property or a variable that nothing can have set.

    kit checks the route up to the first step that could set anything, such as `bean` or `to`.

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
    flow = file_flow(file, semantics)
    for read in _unset_reads(file, semantics):
        visit, name = read.visit, read.name.value
        if id(visit.step) not in _steps_near_timers(file, semantics) or name == "firedTime":
            continue
        if not (_scope_set_instead(read, flow, semantics) or may_be_intercepted(semantics, visit)):
            steps = (each.step for each in flow.earlier(visit, 200))
            known = [each.options["name"].value for each in steps if "name" in each.options]
            message = f"nothing has set the {_NOUNS[read.scope]} {quoted(name)} here"
            yield Finding(read.name, message, nearest(name, known), subject=name)


@rule("unset-path-parameter", Level.WARNING, only=["rest-openapi"])
def unset_path_parameter(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A timer's route calls an OpenAPI operation, but nothing sets one of its path parameters.

    Camel takes the value from a header, a variable or an option of the endpoint. A route with
    another consumer is not checked, because its messages may already have the header.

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
    visit = endpoint.endpoint.visit
    file = bound_file(visit.file, semantics)
    flow = file_flow(file, semantics)
    named, _, operation = endpoint.uri.path.value.rpartition("#")
    if not named and (given := endpoint.value_of("specificationUri")):
        named = given.value if endpoint.uri.path.value != given.value else ""
    if given := endpoint.value_of("operationId") if not operation else None:
        operation = given.value

    document = semantics.resources.find(named or "openapi.json")
    is_closed = id(visit.step) in _steps_near_timers(file, semantics) and not endpoint.partial
    if document is None or not is_closed or may_be_intercepted(semantics, visit):
        return

    options = {each.name.value for each in (*endpoint.uri.query, *endpoint.endpoint.parameters)}
    for name in re.findall(r"\{([\w-]+)\}", _path_of(operation, document, semantics)):
        is_set = any(
            flow.last_write(scope, name, visit) or is_set_anywhere(semantics, scope, COMPUTED)
            for scope in (Scope.HEADER, Scope.VARIABLE)
        )
        if not is_set and name not in options:
            message = f"nothing sets the path parameter {quoted(name)} of {quoted(operation)}"
            yield Finding(endpoint.uri.scheme, message, "set a header of that name", subject=name)


def _path_of(operation: str, document: Path, semantics: Semantics) -> str:
    """Returns the operation's path, or "" if the document lacks it or cannot be read."""
    try:
        operations = semantics.resources.operations(document)
    except UnreadableError:
        return ""
    return next((each.path for each in operations if each.id == operation), "")


@per_file
def _unset_reads(file: BoundFile, semantics: Semantics) -> list[Read]:
    """Returns the reads of the user's own names that no step of any route sets in that scope."""
    flow = file_flow(file, semantics)
    return [
        read
        for expression in file.expressions
        if expression.visit.route and not expression.visit.template
        for read in flow.reads(expression)
        if read.is_custom and not _is_set(read, semantics)
    ]


def _is_set(read: Read, semantics: Semantics) -> bool:
    """Mirrors ExpressionBuilder.headerExpression, which falls back on an exchange property."""
    scopes = (read.scope, Scope.PROPERTY) if read.scope is Scope.HEADER else (read.scope,)
    return any(is_set_anywhere(semantics, scope, read.name.value) for scope in scopes)


def _scope_set_instead(read: Read, flow: RouteFlow, semantics: Semantics) -> Scope | None:
    name = read.name.value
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


@per_file
def _steps_near_timers(file: BoundFile, semantics: Semantics) -> set[int]:
    """Returns the steps at which a timer's message holds only what the route itself has set."""
    flow = file_flow(file, semantics)
    near = set()
    for timer in file.of_component(*TIMERS):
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


@rule("unknown-header", Level.WARNING, only=_HEADER_STEPS)
def unknown_header(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """The name of a `Camel*` header looks like a typo of a real header.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: CamelFilenme, constant: out.txt}
          - to: file:out
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: CamelFileName, constant: out.txt}
          - to: file:out
    ```
    """
    name = visit.step.options.get("name") or visit.step.value
    if name and name.value.startswith("Camel"):
        yield from _misspelt_header(name, semantics)


@also("unknown-header", only=["simple"])
def unknown_header_in_simple(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    for match in _IN_SIMPLE.finditer(expression.text.value):
        name = expression.text.part(*match.span(1))
        # What follows a dot may be part of the name, or a method.
        if name.value.lower() not in _header_names(semantics):
            yield from _misspelt_header(name.part(0, len(name.value.partition(".")[0])), semantics)


def _misspelt_header(name: Text, semantics: Semantics) -> Iterator[Finding]:
    # Reading a header that isn't set gives the exchange property of that name.
    is_property = name.value in semantics.catalog.exchange_property_names()
    if is_property or "." in name.value or name.value.lower() in _header_names(semantics):
        return

    if meant := certain_name(name.value, semantics.catalog.header_names()):
        message = f"no component of {semantics.camel} has the header {quoted(name.value)}"
        yield Finding(name, message, meant, subject=name.value)


@memoised
def _header_names(semantics: Semantics) -> frozenset[str]:
    """Returns the names in lower case, because Camel ignores the case of a header's name."""
    return frozenset(name.lower() for name in semantics.catalog.header_names())
