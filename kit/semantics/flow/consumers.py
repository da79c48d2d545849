"""The message that a consumer, or a verb of the REST DSL, gives to a route."""

import re

from msgspec.structs import replace

from kit.catalog_data import message_effects as tables
from kit.catalog_data.schemes import CLOCKS
from kit.class_path.java_type import STRING
from kit.routes.walk import Role, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow import code
from kit.semantics.flow.components import is_switched_on, listed, with_body_cause, with_pattern
from kit.semantics.flow.layout import Layout
from kit.semantics.flow.names import Named, Others, Presence
from kit.semantics.flow.state import ANYTHING, State
from kit.semantics.flow.values import Value, caused
from kit.semantics.model import Semantics
from kit.sources.source import UnreadableError
from kit.workspace.query_group import memoised

_PATH_PARAMETER = re.compile(r"\{([\w.-]+)\}")


def consumed(consumer: BoundEndpoint, visit: Visit, semantics: Semantics) -> State:
    """Returns the message that a consumer makes, in a `from`, a `poll` or a `pollEnrich`."""
    component = consumer.component
    if component is None or component.is_custom or component.name in tables.RUNNING_ANYTHING:
        return replace(ANYTHING, body=Value(is_sent=True), has_sender=True)

    name = component.name
    body = Value(code.consumed_types(consumer, semantics), is_sent=name not in CLOCKS)
    state = State(with_body_cause(body, visit), has_sender=name not in CLOCKS)
    if name in tables.HTTP_SERVERS and not consumer.uri.path.value.startswith("proxy:"):
        methods = consumer.value_of("httpMethodRestrict") or consumer.value_of("method")
        path = re.sub(r"^(?:\w+:)?//[^/]*|^\w+:", "", consumer.uri.path.value)
        method = methods.value if methods else ""
        state = _request(state, visit, path, method, keeps_path=name == "platform-http")
    elif name in tables.ONE_WAY_CONSUMERS:
        state = with_pattern(state, "InOnly", visit)
    if pattern := consumer.value_of("exchangePattern"):
        state = with_pattern(state, pattern.value, visit)

    is_closed = name in tables.OWN_HEADERS_ONLY
    headers = state.headers if is_closed else state.headers.opened(Others.SENDER)
    state = replace(state, headers=headers.with_entries(listed(consumer, visit, Role.CONSUMER)))
    if name in tables.FILTERING_QUEUES and not is_switched_on(
        consumer, "headerFilterStrategy", semantics
    ):
        cause = caused(visit, f"{name} filters out the headers that start with Camel")
        names = (it for it in tables.FILE_HEADERS if it.startswith("Camel"))
        filtered = (Named(it, Presence.NEVER_SET, Value(cause=cause)) for it in names)
        state = replace(state, headers=state.headers.with_entries(filtered))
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


def requested(layout: Layout, verb: Visit) -> State:
    """Returns the message that a verb of the REST DSL gives to its `to`."""
    semantics = layout.semantics
    state = State(with_body_cause(Value(code.rest_types(verb, semantics), is_sent=True), verb))
    path = "/".join(layout.option(each, "path") or "" for each in (verb.parent, verb) if each)
    state = _request(state, verb, path, verb.step.name, _serves_with_platform_http(semantics))

    entries = []
    for parameter in layout.children(verb):
        if parameter.step.name == "param" and (name := layout.option(parameter, "name")):
            cause = caused(parameter, f"the parameter '{name}' is declared here")
            is_body = layout.option(parameter, "type") == "body"
            if not is_body and state.headers.get(name).presence is not Presence.SET:
                value = Value(cause=cause, is_sent=True)
                entries.append(Named(name, Presence.PERHAPS, value, is_parameter=True))
    return replace(state, headers=state.headers.opened(Others.SENDER).with_entries(entries))


def contracted(visit: Visit, semantics: Semantics) -> dict[str, State]:
    """Returns the message that a contract-first `openApi` gives to the route of each operation."""
    written = visit.step.options.get("specification")
    name = semantics.resolve(written, visit)[0].text.value if written else None
    document = semantics.resources.find(name, semantics.in_tests(visit.step.at)) if name else None
    try:
        operations = semantics.resources.operations(document) if document else ()
    except UnreadableError:
        return {}

    states = {}
    for operation in operations:
        state = _request(State(Value(is_sent=True)), visit, operation.path, operation.method, False)
        cause = caused(visit, "the contract declares it")
        declared = (
            Named(
                str(each.get("name")),
                Presence.PERHAPS,
                Value(cause=cause, is_sent=True),
                is_parameter=True,
            )
            for each in operation.parameters
            if each.get("in") in ("query", "header")
        )
        headers = state.headers.opened(Others.SENDER).with_entries(declared)
        states[f"direct:{operation.id}"] = replace(state, headers=headers)
    return states


@memoised
def _serves_with_platform_http(semantics: Semantics) -> bool:
    build = semantics.application.build
    artifacts = " ".join(each.artifact for each in build.dependencies) if build else ""
    has_other = any(
        it in artifacts or semantics.facts.has_text(it) for it in tables.OTHER_HTTP_SERVERS
    )
    return not has_other or semantics.facts.has_string("platform-http")


def _request(state: State, visit: Visit, path: str, method: str, keeps_path: bool) -> State:
    """With `keeps_path`, the server leaves the whole path of the request in `CamelHttpPath`."""
    own = Value(cause=caused(visit, "the request sets it here"), is_sent=True)
    values = dict.fromkeys(tables.REQUEST_HEADERS, own)
    parameters = _PATH_PARAMETER.findall(path)
    if path.strip("/") and (keeps_path or parameters):
        values["CamelHttpPath"] = replace(own, constant=re.sub("/+", "/", f"/{path}").rstrip("/"))
    if method.isalpha():
        values["CamelHttpMethod"] = replace(own, constant=method.upper())

    entries = [Named(name, Presence.SET, value, True) for name, value in values.items()]
    entries.append(Named("CamelHttpQuery", Presence.PERHAPS, own, is_from_component=True))
    for name in parameters:
        cause = caused(visit, f"the path parameter '{name}' is declared here")
        value = Value((STRING,), cause, is_sent=True)
        entries.append(Named(name, Presence.SET, value, is_parameter=True))
    state = replace(state, headers=state.headers.with_entries(entries), has_sender=True)
    return with_pattern(state, "InOut", visit)
