"""The rule about an HTTP call to one of the application's own services."""

from collections.abc import Iterator

from kit.class_path.java_type import NULL
from kit.routes.walk import Role
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import state_before
from kit.semantics.flow.components import may_be_configured
from kit.semantics.flow.layout import layout_of
from kit.semantics.flow.names import Others, Presence
from kit.semantics.flow.state import State
from kit.semantics.http_services import LOCAL_ADDRESS, services_at
from kit.semantics.model import Semantics
from kit.semantics.results import reads_the_body
from kit.semantics.step_order import earlier_steps
from kit.semantics.whole_application import bound_file
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, nearest, quoted, rule

_PRESENT = (Presence.SET, Presence.PERHAPS)
_ANSWERED_BY_THE_SERVER = frozenset({"HEAD", "OPTIONS"})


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
    visit, address = producer.endpoint.visit, LOCAL_ADDRESS.fullmatch(producer.uri.path.value)
    if address is None or producer.partial or producer.resolved.profile or visit.disabled:
        return
    if producer.endpoint.role is not Role.PRODUCER or semantics.in_tests(visit.step.at):
        return
    if producer.value_of("proxyHost") or may_be_configured(semantics, producer.scheme, "proxyHost"):
        return
    services, path = services_at(semantics, address[1]), (address[2] or "").strip("/")
    state = state_before(visit, semantics)
    if not services or COMPUTED in path or _may_be_steered(state, "CamelHttpPath", "CamelHttpUri"):
        return

    at, matching = producer.uri.path, [each for each in services if each.serves(path)]
    if not matching and (meant := nearest(path, (each.path for each in services))):
        message = f"the application serves nothing at {quoted('/' + path)}"
        yield Finding(at, message, f"/{meant}", level=Level.WARNING, subject=path)

    sent = _methods(producer, state, semantics)
    if not (matching and sent and _ANSWERED_BY_THE_SERVER.isdisjoint(sent)):
        return
    if all(it.methods and it.methods.isdisjoint(sent) for it in matching):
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
