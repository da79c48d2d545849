"""The EIPs that send a message to an endpoint, or take one from it."""

from msgspec.structs import replace

from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow import notes
from kit.semantics.flow.components import produced, with_pattern
from kit.semantics.flow.consumers import consumed
from kit.semantics.flow.copies import gathered, has_strategy, merged
from kit.semantics.flow.expressions import after_text, evaluated
from kit.semantics.flow.follower import Eip, Follower, dropping, prepared
from kit.semantics.flow.state import ANYTHING, State, joined
from kit.semantics.links import address_of

_WAITING = {"Always": "InOut", "Never": "InOnly"}


def _to(follower: Follower, visit: Visit, state: State) -> State | None:
    if visit.step.name != "to":
        state = after_text(follower.layout.option(visit, "uri") or "", state)
    endpoints = follower.layout.endpoints(visit)
    if not endpoints:
        return state.blurred()
    return joined(_send(follower, visit, each, state) for each in endpoints)


def _send(follower: Follower, visit: Visit, endpoint: BoundEndpoint, state: State) -> State | None:
    """Mirrors SendProcessor, which sets a step's own pattern only for the time of the call."""
    written = endpoint.value_of("exchangePattern")
    pattern = written.value if written else follower.layout.option(visit, "pattern")
    if visit.step.name == "enrich":
        pattern = "InOut"
    given = with_pattern(state, pattern, visit) if pattern else state

    if address := address_of(endpoint):
        end = _call(follower, visit, endpoint, address, given)
    else:
        end = produced(endpoint, visit, given, follower.semantics)
    if end is None or end.pattern is state.pattern:
        return end
    # Whether a pattern that the called route sets lasts beyond the call depends on the release.
    return replace(end, pattern=state.pattern if pattern else state.pattern.joined(end.pattern))


def _call(
    follower: Follower, visit: Visit, endpoint: BoundEndpoint, address: str, state: State
) -> State | None:
    follower.calls[visit.order, address] = state
    summary = follower.summaries.get(address, ANYTHING)
    end = summary and state.after_route(summary)
    if endpoint.component and endpoint.component.name == "direct":
        return end

    # A queue in memory gets a copy. SedaProducer takes the result only if it waits for it.
    wait = endpoint.value_of("waitForTaskToComplete")
    pattern = _WAITING.get(wait.value if wait else "") or state.pattern.constant
    if pattern == "InOnly":
        return dropping(state, end, visit, f"{endpoint.scheme} gets a copy, and gives no reply")
    end = end and state.taking(end)
    return end if pattern == "InOut" and end else joined((state, end))


def _wire_tap(follower: Follower, visit: Visit, state: State) -> State:
    end = _to(follower, visit, with_pattern(prepared(visit, state), "InOnly", visit))
    return dropping(state, end, visit, "wireTap sends a copy of the message")


def _enrich(follower: Follower, visit: Visit, state: State) -> State | None:
    _, state = evaluated(follower.layout, follower.layout.language(visit), state)
    reply = _to(follower, visit, state)
    if has_strategy(visit):
        return merged(follower, visit, state, reply or ANYTHING)
    reply = reply and state.taking(reply)
    if reply is None or reply.body is state.body:
        return reply
    return reply.with_body(reply.body.copied(visit, notes.ENRICHED))


def _poll(follower: Follower, visit: Visit, state: State) -> State:
    endpoints = follower.layout.endpoints(visit)
    polled = joined(consumed(each, visit, follower.semantics) for each in endpoints) or ANYTHING
    if has_strategy(visit):
        return merged(follower, visit, state, polled)
    if any(map(address_of, endpoints)) or polled.properties.is_blurred:
        return state.blurred()

    # Whether the earlier headers are kept depends on the release.
    headers = state.headers.joined(polled.headers)
    return replace(state, body=polled.body, headers=headers)


def _recipients(follower: Follower, visit: Visit, state: State) -> State | None:
    _, state = evaluated(follower.layout, follower.layout.language(visit), state)
    endpoints = follower.layout.endpoints(visit)
    if not endpoints:
        return state.blurred()
    if visit.step.name == "recipientList":
        ends = [_send(follower, visit, each, prepared(visit, state)) for each in endpoints]
        return gathered(follower, visit, state, ends)

    end: State | None = state
    for endpoint in endpoints:
        end = end and _send(follower, visit, endpoint, end)
    return end


SENDING: dict[str, Eip] = {
    **dict.fromkeys(("to", "toD"), _to),
    **dict.fromkeys(("poll", "pollEnrich"), _poll),
    **dict.fromkeys(("recipientList", "routingSlip"), _recipients),
    "enrich": _enrich,
    "wireTap": _wire_tap,
}
