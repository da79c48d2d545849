"""What a producer does to a message, and what it shares with a consumer."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from kit.catalog_data import message_effects as tables
from kit.catalog_data.schemes import is_file_component
from kit.routes.effects import Part
from kit.routes.walk import Role, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow import code
from kit.semantics.flow.effects import after_effect, body_note, set_note
from kit.semantics.flow.names import Named, Others, Presence
from kit.semantics.flow.state import State
from kit.semantics.flow.values import Cause, Value, caused, shown_types
from kit.semantics.model import Semantics
from kit.spellings import folded
from kit.workspace.query_group import memoised

_UPDATE = re.compile(r"(?is)\s*(insert|update|delete|merge)\b(?!.*\b(returning|output)\b)")


def is_switched_on(endpoint: BoundEndpoint, option: str, semantics: Semantics) -> bool:
    """Whether an option that is off by default may be on. So is one that the version lacks."""
    if written := endpoint.value_of(option):
        return written.value.lower() != "false"
    described = endpoint.options.get(option)
    if described is None or described.default_value == "true" or endpoint.partial:
        return True
    return may_be_configured(semantics, endpoint.scheme, option)


@memoised
def may_be_configured(semantics: Semantics, scheme: str, option: str) -> bool:
    """Whether properties, a bean or code may set the option for the whole component."""
    facts, setter = semantics.facts, f"set{option[0].upper()}{option[1:]}"
    in_bean = scheme in semantics.bean_types and (facts.has_name(option) or facts.has_text(option))
    keys = (key for key in semantics.properties.folded_names() if "camel." in key)
    return (
        in_bean or facts.has_name(setter) or any(key.endswith(f".{folded(option)}") for key in keys)
    )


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
        state, headers=state.headers.with_entries(listed(producer, visit, Role.PRODUCER))
    )
    if name in tables.HTTP_CLIENTS:
        status = Value(cause=caused(visit, "this call sets the status"))
        entry = Named("CamelHttpResponseCode", Presence.SET, status, is_from_component=True)
        state = replace(state, headers=state.headers.with_entries([entry]))
    if is_one_way or keeps_body(producer):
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
    entries = (state.headers.get(name) for name in (*tables.ADDRESS_HEADERS, "CamelHttpMethod"))
    used = [it for it in entries if it.presence is Presence.SET and not it.used_at]
    if visit.step.name != "to":
        # HttpSendDynamicPostProcessor removes the path and the query, but not in every case.
        unsure = (
            replace(each, presence=Presence.PERHAPS)
            for each in used
            if each.name in ("CamelHttpPath", "CamelHttpQuery")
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


def keeps_body(producer: BoundEndpoint) -> bool:
    name = producer.component.name if producer.component else ""
    if is_file_component(producer.component) or name in tables.KEEPING_THE_BODY:
        return True
    if name != "sql":
        return False
    query, noop = producer.value_of("query"), producer.value_of("noop")
    is_update = query is not None and _UPDATE.match(query.value) is not None
    return is_update or (noop is not None and noop.value.lower() == "true")


def listed(endpoint: BoundEndpoint, visit: Visit, role: Role) -> Iterable[Named]:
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
