"""Rules about the headers of one HTTP request that steer the next one."""

from collections.abc import Iterator

from kit.catalog_data.message_effects import ADDRESS_HEADERS
from kit.class_path.java_type import NULL
from kit.routes.walk import Role
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import FileFlow, flow_at
from kit.semantics.flow.components import is_switched_on
from kit.semantics.flow.names import Named, Others, Presence
from kit.semantics.flow.state import State
from kit.semantics.model import Semantics
from kit.semantics.whole_application import bound_file
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, rule

_CLIENTS = ("http", "https")
_AS_GET = "an earlier CamelHttpMethod makes this call a GET, which sends no body"
_REMOVAL = 'removeHeaders("CamelHttp*")'


@rule("missing-bridge-endpoint", Level.ERROR, only=_CLIENTS)
def missing_bridge_endpoint(producer: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A route passes an HTTP request on to `http` with the headers of the request still on it.

    The producer takes its address from the header `CamelHttpUri`, which the consumer has set to
    the path of the request. So the call never gets to the endpoint.

    ```yaml wrong
    - from:
        uri: platform-http:/tides
        steps:
          - to: https://tides.example.org/tables
    ```
    ```yaml right
    - from:
        uri: platform-http:/tides
        steps:
          - removeHeaders: {pattern: "CamelHttp*"}
          - to: https://tides.example.org/tables
    ```
    """
    flow, state = _flow_and_state(producer, semantics)
    uri = state.headers.get("CamelHttpUri")
    # Code that sets headers under computed names may have replaced it.
    is_kept = _is_requests(uri) and state.headers.others is not Others.CODE
    if is_kept and _obeys(producer, semantics) and not _is_bridge(producer, semantics):
        message = (
            f"the request's header CamelHttpUri replaces the address of {producer.scheme}, "
            "so every call fails"
        )
        advice = f"add {_REMOVAL} before this step, or bridgeEndpoint=true to pass the request on"
        level = None if state.are_names_certain else Level.WARNING
        related = flow.related(uri.value.cause)
        yield Finding(producer.uri.scheme, message, advice, None, level, uri.name, related=related)


@rule("leftover-http-header", Level.WARNING, only=(*_CLIENTS, "netty-http"))
def leftover_http_header(producer: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A header that belongs to an earlier request changes the address or the method of a call.

    `CamelHttpUri`, `CamelHttpPath` and `CamelHttpQuery` stay on the message after the call that
    they were set for. `bridgeEndpoint` doesn't stop a consumer's path and method from applying.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: CamelHttpPath, constant: /orders/7}
          - to: https://shop.example.org
          - to: https://audit.example.org/events
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: CamelHttpPath, constant: /orders/7}
          - to: https://shop.example.org
          - removeHeader: {name: CamelHttpPath}
          - to: https://audit.example.org/events
    ```
    """
    flow, state = _flow_and_state(producer, semantics)
    headers = [state.headers.get(name) for name in (*ADDRESS_HEADERS, "CamelHttpMethod")]
    if all(each.presence is not Presence.SET for each in headers) or not _obeys(
        producer, semantics
    ):
        return
    if producer.scheme not in _CLIENTS:
        headers = headers[1:]  # NettyHttpHelper.createURL ignores `CamelHttpUri`.
    elif _is_requests(headers[0]) and not _is_bridge(producer, semantics):
        return

    for header in (each for each in headers if each.presence is Presence.SET):
        if header.name == "CamelHttpMethod":
            effect = _AS_GET if _drops_the_body(header, producer, semantics) else None
        elif header.is_from_component:
            effect = _effect_of_request(header, producer)
        else:
            effect = _effect_of_own_header(header, producer, flow, semantics)
        if effect:
            related = flow.related(header.used_at or header.value.cause)
            advice = f"remove {header.name} before this step"
            yield Finding(producer.uri.scheme, effect, advice, subject=header.name, related=related)


def _effect_of_own_header(
    header: Named, producer: BoundEndpoint, flow: FileFlow, semantics: Semantics
) -> str | None:
    earlier = flow.step_of(header.used_at)
    uri = earlier.step.options.get("uri") if earlier else None
    is_dynamic = producer.endpoint.visit.step.name == "toD"
    if header.name == "CamelHttpQuery" and producer.unknown and not is_dynamic:
        return "CamelHttpQuery replaces the query in the endpoint's address"
    if header.name == "CamelHttpUri" and (header.value.constant or "").startswith("/"):
        is_bridge = _is_bridge(producer, semantics)
        return None if is_bridge else "CamelHttpUri replaces the whole address, but is only a path"
    if uri is None or is_dynamic:
        return None
    if header.name == "CamelHttpUri" and _is_bridge(producer, semantics):
        return None

    # An endpoint with no path or no query of its own may be meant to get the same one.
    is_same = uri.value.partition("?")[0] == producer.endpoint.uri.value.partition("?")[0]
    own = {"CamelHttpPath": _path_of(producer), "CamelHttpQuery": ""}
    if is_same or not own.get(header.name, True):
        return None
    return f"{header.name} is still set from an earlier call, and changes the address of this one"


def _effect_of_request(header: Named, producer: BoundEndpoint) -> str | None:
    step = producer.endpoint.visit.step
    # A proxy wants to pass the path on, and then has none in its endpoint.
    is_path = header.name == "CamelHttpPath" and step.name != "toD"
    if is_path and header.value.constant and _path_of(producer):
        path = f"/{_path_of(producer)}/{header.value.constant.lstrip('/')}"
        return f"the request's CamelHttpPath is added to the address, so the call goes to {path}"

    return None


def _drops_the_body(method: Named, producer: BoundEndpoint, semantics: Semantics) -> bool:
    """Whether a GET applies to a body that the route has made for this call."""
    is_left = method.is_from_component or method.used_at
    has_own = any(map(producer.value_of, ("httpMethod", "getWithBody")))
    if method.value.constant != "GET" or has_own or "${body" in producer.endpoint.uri.value:
        return False

    flow, state = _flow_and_state(producer, semantics)
    visit, body = producer.endpoint.visit, state.body
    setter = flow.step_of(body.cause)
    # A route that asks for a GET itself often sets a body only to get rid of the earlier one.
    builders = ("marshal", "setBody") if is_left else ("marshal",)
    is_built = setter and setter.route is visit.route and setter.step.name in builders
    if setter and not is_left:
        sent = (it.endpoint.visit.order for it in bound_file(visit.file, semantics).endpoints)
        is_built = is_built and not any(setter.order < each < visit.order for each in sent)
    return bool(is_built and body.types) and NULL not in body.types and body.constant != ""


def _flow_and_state(producer: BoundEndpoint, semantics: Semantics) -> tuple[FileFlow, State]:
    flow = flow_at(producer.endpoint.visit, semantics)
    return flow, flow.before(producer.endpoint.visit)


def _is_requests(header: Named) -> bool:
    return header.presence is Presence.SET and header.is_from_component


def _obeys(producer: BoundEndpoint, semantics: Semantics) -> bool:
    """Whether the producer is certain to look at the headers."""
    if producer.endpoint.role is not Role.PRODUCER or producer.partial:
        return False
    # A computed part at the end of the address may bring options.
    has_open_end = producer.uri.path.value.endswith(COMPUTED) and not producer.endpoint.dynamic
    can_skip = "skipControlHeaders" in producer.options
    is_skipping = can_skip and is_switched_on(producer, "skipControlHeaders", semantics)
    return not is_skipping and not has_open_end


def _is_bridge(producer: BoundEndpoint, semantics: Semantics) -> bool:
    return is_switched_on(producer, "bridgeEndpoint", semantics)


def _path_of(producer: BoundEndpoint) -> str:
    address = producer.uri.path.value.rpartition("//")[2]
    return "" if COMPUTED in address else address.partition("/")[2].strip("/")
