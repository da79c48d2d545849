"""What a consumer gives to a route, and what a producer does to the message."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from kit.catalog_data import message_effects as tables
from kit.catalog_data.schemes import CLOCKS, is_file_component
from kit.routes.effects import Part
from kit.routes.walk import Role, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow import code
from kit.semantics.flow.effects import after_effect, body_note, set_note
from kit.semantics.flow.layout import Layout
from kit.semantics.flow.names import Named, Others, Presence
from kit.semantics.flow.state import ANYTHING, State
from kit.semantics.flow.values import Cause, Value, caused, shown_types
from kit.semantics.model import Semantics
from kit.spellings import folded
from kit.workspace.query_group import memoised

_PATH_PARAMETER = re.compile(r"\{([\w.-]+)\}")
_UPDATE = re.compile(r"(?is)\s*(insert|update|delete|merge)\b(?!.*\b(returning|output)\b)")


def consumed(consumer: BoundEndpoint, visit: Visit, semantics: Semantics) -> State:
    """Returns the message that a consumer makes, in a `from`, a `poll` or a `pollEnrich`."""
    component = consumer.component
    if component is None or component.is_custom or component.name in tables.RUNNING_ANYTHING:
        return replace(ANYTHING, body=Value(is_sent=True), has_sender=True)

    name = component.name
    body = Value(code.consumed_types(consumer, semantics), is_sent=name not in CLOCKS)
    state = State(with_body_cause(body, visit), has_sender=name not in CLOCKS)
    if name in tables.HTTP_SERVERS:
        methods = consumer.value_of("httpMethodRestrict") or consumer.value_of("method")
        state = _request(
            state, visit, consumer.uri.path.value, methods.value if methods else "", semantics
        )
    elif name in tables.ONE_WAY_CONSUMERS:
        state = with_pattern(state, "InOnly", visit)
    if pattern := consumer.value_of("exchangePattern"):
        state = with_pattern(state, pattern.value, visit)

    is_closed = name in tables.OWN_HEADERS_ONLY
    headers = state.headers if is_closed else state.headers.opened(Others.SENDER)
    state = replace(state, headers=headers.with_entries(_listed(consumer, visit, Role.CONSUMER)))
    return _without_metadata(state, consumer, visit, semantics) if name == "timer" else state


def _without_metadata(
    state: State, timer: BoundEndpoint, visit: Visit, semantics: Semantics
) -> State:
    if is_switched_on(timer, "includeMetadata", semantics):
        cause = caused(visit, "timer sets it here")
        entries = [
            Named(it, Presence.PERHAPS, Value(cause=cause), True) for it in tables.TIMER_METADATA
        ]
    else:
        cause = caused(visit, "timer sets it only with includeMetadata=true")
        entries = [
            Named(it, Presence.NEVER_SET, Value(cause=cause)) for it in tables.TIMER_METADATA
        ]
    headers, properties = (
        state.headers.with_entries(entries),
        state.properties.with_entries(entries),
    )
    return replace(state, headers=headers, properties=properties)


def is_switched_on(endpoint: BoundEndpoint, option: str, semantics: Semantics) -> bool:
    """Whether an option that is off by default may be on. So is one that the version lacks."""
    if written := endpoint.value_of(option):
        return written.value.lower() != "false"
    described = endpoint.options.get(option)
    if described is None or described.default_value == "true" or endpoint.partial:
        return True
    return _may_be_configured(semantics, endpoint.scheme, option)


@memoised
def _may_be_configured(semantics: Semantics, scheme: str, option: str) -> bool:
    """Whether properties, a bean or code may set the option for the whole component."""
    facts, setter = semantics.facts, f"set{option[0].upper()}{option[1:]}"
    in_bean = scheme in semantics.bean_types and (facts.has_name(option) or facts.has_text(option))
    keys = (key for key in semantics.properties.folded_names() if "camel." in key)
    return (
        in_bean or facts.has_name(setter) or any(key.endswith(f".{folded(option)}") for key in keys)
    )


def requested(layout: Layout, verb: Visit) -> State:
    """Returns the message that a verb of the REST DSL gives to its `to`."""
    body = Value(code.rest_types(verb, layout.semantics), is_sent=True)
    paths = (layout.option(each, "path") or "" for each in (verb.parent, verb) if each)
    state = _request(
        State(with_body_cause(body, verb)), verb, "/".join(paths), verb.step.name, layout.semantics
    )

    for parameter in layout.children(verb):
        if parameter.step.name == "param" and (name := layout.option(parameter, "name")):
            value = Value(cause=caused(parameter, f"the parameter '{name}' is declared here"))
            state = state.with_value(Part.HEADER, name, replace(value, is_sent=True), False)
    return replace(state, headers=state.headers.opened(Others.SENDER))


def _request(state: State, visit: Visit, path: str, method: str, semantics: Semantics) -> State:
    own = Value(cause=caused(visit, "the request sets it here"), is_sent=True)
    entries = [Named(name, Presence.SET, own, True) for name in tables.REQUEST_HEADERS]
    if path and semantics.runtime != "spring-boot":
        value = replace(own, constant=f"/{path.replace('//', '/').strip('/')}")
        entries.append(Named("CamelHttpPath", Presence.SET, value, is_from_component=True))
    if method.isalpha():
        value = replace(own, constant=method.upper())
        entries.append(Named("CamelHttpMethod", Presence.SET, value, is_from_component=True))
    for name in _PATH_PARAMETER.findall(path):
        cause = caused(visit, f"the path parameter '{name}' is declared here")
        entries.append(
            Named(name, Presence.SET, Value(cause=cause, is_sent=True), is_parameter=True)
        )
    state = replace(state, headers=state.headers.with_entries(entries), has_sender=True)
    return with_pattern(state, "InOut", visit)


def with_pattern(state: State, pattern: str, visit: Visit) -> State:
    if pattern not in ("InOnly", "InOut"):
        return replace(state, pattern=Value())
    cause = caused(visit, f"the exchange is {pattern} from here")
    return replace(state, pattern=Value(cause=cause, constant=pattern))


def with_body_cause(body: Value, visit: Visit) -> Value:
    return body.copied(visit, body_note(shown_types(body)))


def produced(producer: BoundEndpoint, visit: Visit, state: State, semantics: Semantics) -> State:
    """Returns the message after a producer, except one that leads to another route."""
    component = producer.component
    if component is None or component.is_custom or component.name in tables.RUNNING_ANYTHING:
        return state.blurred()
    name = component.name
    if name in tables.CALLING_CODE:
        return after_effect(state, code.code_effect(visit, state, semantics, producer))

    if name in tables.HTTP_CLIENTS:
        state = _after_request(state, visit)
    is_one_way = name in tables.QUEUES and not waits_for_reply(producer, state)
    if not is_one_way and name not in tables.ADDING_NO_HEADERS:
        state = replace(state, headers=state.headers.opened(Others.SENDER), has_reply=True)
    state = replace(
        state, headers=state.headers.with_entries(_listed(producer, visit, Role.PRODUCER))
    )
    if is_one_way or _keeps_body(producer):
        return state

    result = Value(code.produced_types(producer, state, semantics))
    if (header := producer.value_of("outputHeader")) and name == "sql":
        result = result.copied(visit, set_note(Part.HEADER, header.value))
        return state.with_value(Part.HEADER, header.value, result)
    if target := producer.value_of("outputVariable") or producer.value_of("outputHeader"):
        return state.with_value(Part.VARIABLE, target.value, result).blurred()
    return state.with_body(with_body_cause(result, visit))


def _after_request(state: State, visit: Visit) -> State:
    """Notes the headers that have given a request its address, since they stay on the message."""
    entries = (state.headers.get(name) for name in tables.ADDRESS_HEADERS)
    used = [it for it in entries if it.presence is Presence.SET and not it.used_at]
    if visit.step.name != "to":
        # HttpSendDynamicPostProcessor removes the path and the query, but not in every case.
        unsure = (
            replace(each, presence=Presence.PERHAPS) for each in used if each.name != "CamelHttpUri"
        )
        changed = {each.name.lower(): each for each in unsure}
        return replace(
            state, headers=replace(state.headers, entries=state.headers.entries | changed)
        )
    marked = (replace(it, used_at=caused(visit, "it is used here", it.value.cause)) for it in used)
    return replace(state, headers=state.headers.with_entries(marked))


def waits_for_reply(producer: BoundEndpoint, state: State) -> bool:
    """Whether a queue's producer may wait for a reply, which then replaces the message."""
    switch = producer.value_of("disableReplyTo")
    is_disabled = switch is not None and switch.value.lower() == "true"
    return not is_disabled and state.pattern.constant != "InOnly"


def _keeps_body(producer: BoundEndpoint) -> bool:
    name = producer.component.name if producer.component else ""
    if is_file_component(producer.component) or name in tables.KEEPING_THE_BODY:
        return True
    if name != "sql":
        return False
    query, noop = producer.value_of("query"), producer.value_of("noop")
    is_update = query is not None and _UPDATE.match(query.value) is not None
    return is_update or (noop is not None and noop.value.lower() == "true")


def _listed(endpoint: BoundEndpoint, visit: Visit, role: Role) -> Iterable[Named]:
    """Returns the headers that the catalog lists for the component, as perhaps set."""
    if endpoint.component is None:
        return ()
    other = Role.PRODUCER if role is Role.CONSUMER else Role.CONSUMER
    names = tuple(
        name
        for name, header in endpoint.component.headers.items()
        if other not in header.labels or role in header.labels
        if role is Role.CONSUMER or name not in tables.ONLY_READ_BY_PRODUCERS
    )
    return _perhaps_set(names, caused(visit, f"{endpoint.scheme} may set it here"))


@lru_cache(maxsize=64)
def _perhaps_set(names: tuple[str, ...], cause: Cause) -> list[Named]:
    value = Value(cause=cause)
    return [Named(name, Presence.PERHAPS, value, is_from_component=True) for name in names]
