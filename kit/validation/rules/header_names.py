"""Rules about a header that is meant for a component, which doesn't know it or doesn't obey it."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from kit.catalog_data import message_effects as tables
from kit.catalog_data.schemes import is_file_component
from kit.near_names import certain_name
from kit.routes.effects import Part
from kit.routes.walk import Expression, Role, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import FileFlow, flow_of
from kit.semantics.flow.component_headers import meant_header
from kit.semantics.flow.components import is_switched_on
from kit.semantics.flow.mentions import is_read_by_a_step, may_be_read_by_code
from kit.semantics.flow.names import Named, Presence
from kit.semantics.flow.places import StepPlace
from kit.semantics.flow.state import State
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule
from kit.workspace.query_group import memoised

_IN_SIMPLE = re.compile(
    r"""(?:\$|simple)\{(?:in\.)?headers?(?:[.:]|\[['"]?|As\(['"]?)(Camel[\w.]*\w)"""
)
_HEADER_STEPS = ("setHeader", "removeHeader", "convertHeaderTo", "header")
_RECIPIENTS = ("to", "cc", "bcc")


@rule("misnamed-header", Level.WARNING)
def misnamed_header(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A header has the name that it has in another Camel version, or a short form of its name.

    The producer then ignores the header, and an expression that reads it gets null.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: kafka.KEY, constant: "7"}
          - to: kafka:orders
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: CamelKafkaKey, constant: "7"}
          - to: kafka:orders
    ```
    """
    flow = flow_of(file, semantics)
    for producer, state, entries in _producers(file, flow):
        listed = producer.component.headers if producer.component else {}
        for entry in entries:
            meant = meant_header(entry.name, listed, producer.scheme)
            is_listed = entry.name.lower() in _header_names(semantics)
            if not meant or is_listed or "consumer" in listed[meant].labels:
                continue
            is_given = state.headers.get(meant).presence in (Presence.SET, Presence.PERHAPS)
            is_given = is_given and not state.headers.get(meant).is_from_component
            is_own = "." not in entry.name and _has_other_use(entry, producer, semantics)
            if not is_given and not is_own:
                message = f"{producer.scheme} ignores the header {quoted(entry.name)}; "
                message += f"in {semantics.camel} it is '{meant}'"
                yield _at_setter(entry, producer, message, meant, flow)


@rule("ignored-header", Level.WARNING)
def ignored_header(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A route sets a header for a producer, but an option makes the producer ignore it.

    Newer releases ignore some headers by default, since a sender could set them too. It is an
    error if a mail is left with no recipient. Also reported is a header that is removed before it
    gets to its producer, or that is set after it.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: Subject, constant: Report}
          - to: smtps://mail.example.org?to=desk@example.org
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: Subject, constant: Report}
          - to: smtps://mail.example.org?to=desk@example.org&useHeaderSubject=true
    ```
    """
    flow = flow_of(file, semantics)
    for producer, _, entries in _producers(file, flow):
        for entry in entries:
            if not (ignoring := _why_ignored(entry, producer, semantics)):
                continue
            condition, advice = ignoring
            message = f"{producer.scheme} ignores the header {quoted(entry.name)}{condition}"
            fails = entry.name.lower() in _RECIPIENTS and _lacks_recipients(producer, semantics)
            message += ", so the mail has no recipient" if fails else ""
            level = Level.ERROR if fails and not producer.endpoint.visit.disabled else None
            related = flow.related(entry.value.cause)
            yield Finding(
                producer.uri.scheme, message, advice, None, level, entry.name, related=related
            )


def _why_ignored(
    entry: Named, producer: BoundEndpoint, semantics: Semantics
) -> tuple[str, str] | None:
    """Returns the condition on which the producer ignores the header, and what to do about it."""
    name, listed = entry.name, producer.component.headers if producer.component else {}
    for option in tables.SWITCHED_HEADERS.keys() & producer.options.keys():
        for pattern in tables.SWITCHED_HEADERS[option]:
            is_meant = name.lower() == pattern.lower() or (
                name in listed and fnmatchcase(name, pattern)
            )
            if is_meant and not is_switched_on(producer, option, semantics):
                return f" in {semantics.camel} unless {option} is true", f"add {option}=true"

    if is_read_by_a_step(semantics, Part.HEADER, name) or entry.used_at:
        return None
    if name in listed and (obeyed := tables.CONSUMERS_HEADERS.get(name)):
        return ", which only its consumer sets", obeyed

    family = "file" if is_file_component(producer.component) else producer.scheme.removesuffix("s")
    for option, header in tables.OVERRULED_HEADERS.get(family, {}).items():
        given = producer.value_of(option) if name == header else None
        is_other = given and given.value not in ("false", entry.value.constant)
        # A file name in Simple may be made from the header.
        is_other = is_other and (option != "httpMethod" or entry.value.constant is not None)
        if given and is_other and "{" not in given.value and _is_set_for(entry, producer):
            return f", because the endpoint has {option}", "keep only one of the two"
    return None


def _is_set_for(entry: Named, producer: BoundEndpoint) -> bool:
    """Whether the header is set shortly before the producer, and so not for another one."""
    visit, cause = producer.endpoint.visit, entry.value.cause
    siblings = visit.parent.step.children if visit.parent else ()
    senders = [each for each in siblings if each.name in ("to", "toD") and each is not visit.step]
    if not (cause and isinstance(cause.place, StepPlace) and visit.parent):
        return False
    place, anchor = cause.place, visit.anchor
    has_rival = any(
        not it.options["uri"].value.startswith(("log:", "mock:"))
        for it in senders
        if "uri" in it.options
    )
    is_in_route = (place.path, place.anchor) == (str(visit.file.source.path), anchor.name)
    return is_in_route and anchor.order + place.offset > visit.parent.order and not has_rival


def _lacks_recipients(producer: BoundEndpoint, semantics: Semantics) -> bool:
    written = (
        each.name.value.lower() for each in (*producer.uri.query, *producer.endpoint.parameters)
    )
    is_configured = any(is_switched_on(producer, each, semantics) for each in _RECIPIENTS)
    return not is_configured and set(written).isdisjoint(_RECIPIENTS)


def _producers(
    file: BoundFile, flow: FileFlow
) -> Iterator[tuple[BoundEndpoint, State, list[Named]]]:
    """Yields each producer that has headers of its own, with those that steps have set for it."""
    for bound in file.endpoints:
        if bound.component and bound.component.headers and bound.endpoint.role is Role.PRODUCER:
            state = flow.before(bound.endpoint.visit)
            own = (it for it in state.headers.present() if not it.is_from_component)
            yield bound, state, [it for it in own if it.value.cause and not it.is_parameter]


def _has_other_use(entry: Named, producer: BoundEndpoint, semantics: Semantics) -> bool:
    """Whether a name such as `fileName` may be the application's own."""
    at = producer.endpoint.visit.step.at
    is_read = is_read_by_a_step(semantics, Part.HEADER, entry.name)
    is_option = producer.value_of(entry.name) is not None
    return (
        is_read
        or is_option
        or may_be_read_by_code(entry.name, at, semantics)
        or semantics.facts.has_constant(entry.name)
    )


def _at_setter(
    entry: Named, producer: BoundEndpoint, message: str, meant: str, flow: FileFlow
) -> Finding:
    at, setter = producer.uri.scheme, flow.step_of(entry.value.cause)
    name = setter.step.options.get("name") if setter else None
    if name is None or name.source != at.source:
        return Finding(
            at, message, meant, subject=entry.name, related=flow.related(entry.value.cause)
        )
    return Finding(
        name, message, meant, subject=entry.name, related=((at, "this is the producer"),)
    )


@rule("unknown-header", Level.WARNING, only=_HEADER_STEPS)
def unknown_header(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """The name of a `Camel*` header looks like a typo of a real header.

    ```yaml wrong
    - from:
        uri: direct:save
        steps:
          - setHeader: {name: CamelFilenme, constant: out.txt}
          - to: file:out
    ```
    ```yaml right
    - from:
        uri: direct:save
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
