"""The rule about an HTTP call to one of the application's own services."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kit.class_path.java_type import NULL
from kit.project.binding import Runtime
from kit.routes.model import REST_VERBS
from kit.routes.walk import Role
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import state_before
from kit.semantics.flow.components import may_be_configured
from kit.semantics.flow.layout import layout_of
from kit.semantics.flow.names import Others, Presence
from kit.semantics.flow.state import State
from kit.semantics.model import Semantics
from kit.semantics.results import reads_the_body
from kit.semantics.step_order import earlier_steps
from kit.semantics.whole_application import BoundFile, bound_file, files_with_steps, per_file
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, nearest, quoted, rule
from kit.workspace.query_group import memoised

_LOCAL = re.compile(r"(?:\w+:)?(?://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0):(\d+)(/[^?]*)?")
_OWN_PORT = ("netty-http", "jetty", "undertow")
_PORT_KEYS = {
    Runtime.MAIN: "camel.server.port",
    Runtime.SPRING_BOOT: "server.port",
    Runtime.QUARKUS: "quarkus.http.port",
}
_PREFIXES = ("context-path", "root-path", "camel.server.path", "servlet.path", "camel.rest.port")
_OTHER_HANDLERS = ("Mapping", "RouterFunction", "PlatformHttpRouter", "HttpServlet")
_PRESENT = (Presence.SET, Presence.PERHAPS)


class _Service(NamedTuple):
    port: str
    """It is empty for the port of the runtime's own server."""

    path: str
    methods: frozenset[str]
    """It is empty if the service takes any."""


@rule("unserved-request", Level.ERROR, only=["http"])
def unserved_request(producer: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A route calls one of the application's own HTTP services with a method that it refuses.

    Without `httpMethod` or `CamelHttpMethod`, Camel sends a GET if there is a query or no body,
    and otherwise a POST. A path that is nearly that of a service gets a warning.

    ```yaml wrong
    - from:
        uri: netty-http:http://localhost:8090/stock?httpMethodRestrict=GET
        steps: [setBody: {constant: "7"}]
    - from:
        uri: timer:tick
        steps:
          - setBody: {constant: chairs}
          - to: http://localhost:8090/stock
    ```
    ```yaml right
    - from:
        uri: netty-http:http://localhost:8090/stock?httpMethodRestrict=GET
        steps: [setBody: {constant: "7"}]
    - from:
        uri: timer:tick
        steps:
          - to: http://localhost:8090/stock?item=chairs
    ```
    """
    visit, address = producer.endpoint.visit, _LOCAL.fullmatch(producer.uri.path.value)
    if address is None or producer.partial or producer.resolved.profile or visit.disabled:
        return
    if producer.endpoint.role is not Role.PRODUCER or semantics.in_tests(visit.step.at):
        return
    services, path = _services_at(semantics, address[1]), (address[2] or "").strip("/")
    state = state_before(visit, semantics)
    if not services or COMPUTED in path or _may_be_steered(state, "CamelHttpPath", "CamelHttpUri"):
        return

    at, matching = producer.uri.path, [each for each in services if _matches(each.path, path)]
    if not matching and (meant := nearest(path, (each.path for each in services))):
        message = f"the application serves nothing at {quoted('/' + path)}"
        yield Finding(at, message, f"/{meant}", level=Level.WARNING, subject=path)

    sent = _methods(producer, state, semantics)
    if matching and sent and all(it.methods and it.methods.isdisjoint(sent) for it in matching):
        taken = sorted(frozenset[str]().union(*(each.methods for each in matching)))
        message = f"this call is a {' or a '.join(sent)}, but /{path} takes only {', '.join(taken)}"
        is_certain = state.are_names_certain and _throws(producer, semantics)
        level = None if is_certain else Level.WARNING
        yield Finding(at, message, f"httpMethod={taken[0]}", level=level, subject=path)


def _may_be_steered(state: State, *names: str) -> bool:
    return state.headers.others is Others.CODE or any(
        state.headers.get(name).presence in _PRESENT for name in names
    )


def _methods(producer: BoundEndpoint, state: State, semantics: Semantics) -> tuple[str, ...]:
    """Returns the methods that the call may have, as HttpMethodHelper.createMethod chooses."""
    option, header = producer.value_of("httpMethod"), state.headers.get("CamelHttpMethod")
    if option or _may_be_steered(state, "CamelHttpMethod"):
        is_set = header.presence is Presence.SET and state.headers.others is not Others.CODE
        name = option.value if option else (header.value.constant if is_set else None) or ""
        return (name.upper(),) if name.isalpha() else ()
    if state.has_sender and not state.has_no_caller and header.presence is Presence.UNKNOWN:
        return ()

    query = state.headers.get("CamelHttpQuery").presence
    if producer.unknown or query is Presence.SET or state.body.types == (NULL,):
        return ("GET",)
    has_body = bool(state.body.types) and NULL not in state.body.types
    if state.body.is_unseen:
        # A route that reads the body is meant for messages that have one.
        visit = producer.endpoint.visit
        layout = layout_of(bound_file(visit.file, semantics), semantics)
        setters = (it for it in earlier_steps(visit, layout) if it.step.name.startswith("set"))
        has_body = any(reads_the_body(each, layout) for each in setters)
    is_post = has_body and not _may_be_steered(state, "CamelHttpQuery", "CamelHttpRawQuery")
    return ("POST",) if is_post else ("GET", "POST")


def _throws(producer: BoundEndpoint, semantics: Semantics) -> bool:
    """Whether the refusal is a failure that the application doesn't expect."""
    is_lenient = any(
        producer.value_of(each) or may_be_configured(semantics, producer.scheme, each)
        for each in ("throwExceptionOnFailure", "okStatusCodeRange")
    )
    return not is_lenient and not semantics.facts.uses_name("HttpOperationFailed", "doCatch")


def _matches(template: str, path: str) -> bool:
    pattern = re.sub(r"\\\{[^/]*\\\}", "[^/]+", re.escape(template)).replace(r"\*", ".*")
    return re.fullmatch(pattern, path, re.IGNORECASE) is not None


@memoised
def _services_at(semantics: Semantics, port: str) -> list[_Service]:
    """Returns none unless kit knows all that the application serves there."""
    facts = semantics.facts
    if semantics.modules() or semantics.has_unread_routes() or facts.sets_option(*_PREFIXES):
        return []
    found = [it for file in files_with_steps(semantics) for it in _services_in(file, semantics)]
    if any(COMPUTED in each.port + each.path for each in found):
        return []

    setting = semantics.properties.effective(_PORT_KEYS[semantics.runtime], None)
    is_servers = setting is not None and semantics.properties.value_of(setting).text.value == port
    if is_servers and (facts.uses_name(*_OTHER_HANDLERS) or facts.has_annotation("Path")):
        return []
    return [each for each in found if each.port == port or (is_servers and not each.port)]


@per_file
def _services_in(file: BoundFile, semantics: Semantics) -> list[_Service]:
    unknown, found = [_Service(COMPUTED, "", frozenset())], []
    settings = (it.step.options for it in file.named("restConfiguration"))
    if file.named("openApi") or any(it.keys() & {"contextPath", "port"} for it in settings):
        return unknown

    for consumer in file.of_component("platform-http", "servlet", "rest", *_OWN_PORT):
        if consumer.endpoint.role is Role.PRODUCER:
            continue
        path, address = consumer.uri.path.value, _LOCAL.fullmatch(consumer.uri.path.value)
        is_known = address or consumer.scheme == "platform-http"
        if not is_known or consumer.partial or consumer.value_of("matchOnUriPrefix"):
            return unknown
        allowed = consumer.value_of("httpMethodRestrict")
        names = (
            allowed.value.upper().split(",") if allowed and COMPUTED not in allowed.value else []
        )
        port, path = (address[1], address[2] or "") if address else ("", path)
        found.append(_Service(port, path.strip("/"), frozenset(map(str.strip, names))))

    for verb in file.named(*REST_VERBS):
        layout = layout_of(file, semantics)
        parts = (layout.option(each, "path") or "" for each in (verb.parent, verb) if each)
        path = "/".join(filter(None, (each.strip("/") for each in parts)))
        found.append(_Service("", path, frozenset({verb.step.name.upper()})))
    return found
