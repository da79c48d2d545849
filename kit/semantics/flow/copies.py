"""The EIPs that work on copies of a message, and decide which of them goes on."""

from msgspec.structs import replace

from kit.routes.walk import Visit
from kit.semantics.flow import code, notes
from kit.semantics.flow.components import with_body_cause
from kit.semantics.flow.expressions import evaluated
from kit.semantics.flow.follower import Eip, Follower, dropping, inside, prepared
from kit.semantics.flow.names import Named, Others, Presence
from kit.semantics.flow.state import ANYTHING, State, joined
from kit.semantics.flow.values import Value
from kit.sources.text import COMPUTED


def has_strategy(visit: Visit) -> bool:
    return "aggregationStrategy" in visit.step.options


def merged(follower: Follower, visit: Visit, original: State, reply: State) -> State:
    """Returns what the step's aggregation strategy makes of the messages."""
    follower.replies[visit.order] = reply
    result = code.after_strategy(visit, original, reply, follower.semantics)
    if result is None:
        return original.joined(reply).blurred()
    if visit.step.name != "aggregate":
        result = original.taking(result)
    return dropping(result, reply, visit, "the aggregation strategy doesn't pass it on")


def gathered(follower: Follower, visit: Visit, state: State, ends: list[State | None]) -> State:
    """With no strategy, UseLatestAggregationStrategy keeps the last reply."""
    every = joined(ends)
    if every is None:
        return state.blurred()
    if has_strategy(visit):
        return merged(follower, visit, state, every)

    is_ordered = "streaming" not in visit.step.options and "timeout" not in visit.step.options
    last = state.taking((ends[-1] if is_ordered else None) or every)
    return dropping(last, every, visit, f"{visit.step.name} goes on with the last reply only")


def _split(follower: Follower, visit: Visit, state: State) -> State:
    whole, state = evaluated(follower.layout, follower.layout.language(visit), state)
    types = code.element_types(whole.types, visit, follower.semantics)
    element = Value(types, whole.cause, None, whole.is_sent, whole.is_inherited)
    part = inside(visit, state.with_body(with_body_cause(element, visit)))

    if not types or any(each.name.startswith("org.apache.camel.") for each in types):
        # An element that is a Message brings its own headers, as an entry of a ZIP file does.
        part = replace(part, headers=part.headers.opened(Others.SENDER))

    end = follower.block(visit, prepared(visit, part))
    if has_strategy(visit):
        return merged(follower, visit, state, end or ANYTHING)
    return dropping(state, end, visit, notes.AFTER_SPLIT)


def _multicast(follower: Follower, visit: Visit, state: State) -> State:
    copy = prepared(visit, inside(visit, state))
    note = "each branch of multicast gets its own copy of the message"
    ends: list[State | None] = []
    for branch in follower.layout.steps(visit):
        ends.append(follower.step(branch, copy))
        copy = dropping(copy, ends[-1], visit, note)
    return gathered(follower, visit, state, ends) if ends else state


def _aggregate(follower: Follower, visit: Visit, state: State) -> State:
    group = inside(visit, merged(follower, visit, state, state))
    if predicate := follower.layout.child(visit, "completionPredicate"):
        is_eager = "eagerCheckCompletion" in visit.step.options
        follower.before[predicate.order] = inside(visit, state) if is_eager else group

    end = follower.block(visit, group)
    return dropping(state, end, visit, "only the steps in aggregate get the aggregated message")


def _claim_check(follower: Follower, visit: Visit, state: State) -> State:
    """Mirrors ClaimCheckProcessor. A claim restores the body, and adds the headers it has."""
    operation = follower.layout.option(visit, "operation") or COMPUTED
    key = follower.layout.option(visit, "key") if operation not in ("Push", "Pop") else None
    if COMPUTED in operation or (key and (COMPUTED in key or "{" in key)):
        return state.blurred()
    if operation in ("Set", "Push"):
        return replace(state, claims=(*state.claims, (key, state.body, state.headers)))

    places = [index for index, claim in enumerate(state.claims) if claim[0] == key]
    if not places or has_strategy(visit) or "filter" in visit.step.options:
        return state.blurred()

    _, body, headers = state.claims[places[-1]]
    if operation != "Get":
        spent = places[-1:] if operation == "Pop" else places
        claims = tuple(each for index, each in enumerate(state.claims) if index not in spent)
        state = replace(state, claims=claims)

    # A header that was set since is kept, but may get its old value back.
    later = (it for it in state.headers.present() if headers.get(it.name) != it)
    restored = headers.opened(state.headers.others).with_entries(map(_perhaps, later))
    return replace(state, body=body.copied(visit, "claimCheck restores it here"), headers=restored)


def _perhaps(entry: Named) -> Named:
    return replace(entry, presence=Presence.PERHAPS)


COPYING: dict[str, Eip] = {
    "aggregate": _aggregate,
    "claimCheck": _claim_check,
    "multicast": _multicast,
    "split": _split,
}
