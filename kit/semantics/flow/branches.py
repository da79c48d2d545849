"""The EIPs that decide which steps a message passes, and how often."""

import re

from msgspec.structs import replace

from kit.routes.effects import Part
from kit.routes.walk import Visit
from kit.semantics.flow.expressions import evaluated
from kit.semantics.flow.follower import Eip, Follower, inside, prepared
from kit.semantics.flow.layout import is_code
from kit.semantics.flow.names import Others
from kit.semantics.flow.sender_data import after_check
from kit.semantics.flow.state import State, joined
from kit.semantics.flow.streams import after_reading
from kit.semantics.flow.values import Value

_MAX_LOOP_DEPTH = 2
_TYPE_TEST = re.compile(r"(?is)body.*(?: !?is |null|class|type|instanceof|empty)")
_PROPERTY_NULL_TEST = re.compile(r"\$\{body(?:\.\w+)+\} [=!]= null")


def _choice(follower: Follower, visit: Visit, state: State) -> State | None:
    ends, rest = [], state
    for branch in follower.layout.children(visit):
        if branch.step.name == "when":
            follower.before[branch.order] = rest
            rest = _tested(follower, branch, after_reading(follower.layout, branch, rest))
            ends.append(follower.block(branch, after_check(follower.layout, branch, rest)))

    otherwise = follower.layout.child(visit, "otherwise")
    if otherwise:
        follower.before[otherwise.order] = rest
    return _rejoined(state, [*ends, follower.block(otherwise, rest) if otherwise else rest])


def _filter(follower: Follower, visit: Visit, state: State) -> State | None:
    tested = _tested(follower, visit, state)
    if status := follower.layout.option(visit, "statusPropertyName"):
        tested = tested.with_value(Part.PROPERTY, status, Value())
    end = follower.block(visit, after_check(follower.layout, visit, tested))
    return _rejoined(state, [end, tested])


def _tested(follower: Follower, visit: Visit, state: State) -> State:
    """Returns the state in a branch, which a test of the body's type may keep a message out of."""
    language = follower.layout.language(visit)
    _, state = evaluated(follower.layout, language, state)
    if (state.body.types or state.body.likely) and language and _may_test_type(language):
        state = state.with_body(replace(state.body, types=(), likely=()))
    return replace(state, is_conditional=True)


def _may_test_type(language: Visit) -> bool:
    step = language.step
    if is_code(language):
        parts = (each.value for each in step.children)
        return not step.children or any(not it or it.value == "${body}" for it in parts)
    if not step.value or step.value.value == "${body}":
        return True
    return bool(_TYPE_TEST.search(_PROPERTY_NULL_TEST.sub("", step.value.value)))


def _rejoined(before: State, ends: list[State | None]) -> State | None:
    """If a branch ends the message, the steps after the branches are conditional too."""
    end = joined(ends)
    return end and replace(end, is_conditional=before.is_conditional or not all(ends))


def _loop(follower: Follower, visit: Visit, state: State) -> State | None:
    """Follows the steps again until their start holds for every round."""
    language = follower.layout.language(visit)
    start = prepared(visit, inside(visit, evaluated(follower.layout, language, state)[1]))
    is_copied = follower.layout.option(visit, "copy") == "true"

    follower.loop_depth += 1
    for _ in range(3 if follower.loop_depth <= _MAX_LOOP_DEPTH else 0):
        end = follower.block(visit, start)
        widened = start if is_copied or end is None else start.joined(end)
        if widened == start:
            break
        start = widened
    else:
        start = start.blurred()
        end = follower.block(visit, start)
    follower.loop_depth -= 1

    if language and "doWhile" in visit.step.options:
        follower.before[language.order] = start
    count = language.step.value if language else None
    is_entered = count is not None and count.value.isdecimal() and count.value.strip("0")
    return end if is_entered else joined((start, end))


def _try(follower: Follower, visit: Visit, state: State) -> State | None:
    end = follower.block(visit, state)
    handlers = [it for it in follower.layout.children(visit) if it.step.name == "doCatch"]
    final = follower.layout.child(visit, "doFinally")
    if not handlers and not final:
        return end

    failed = _failed(follower, visit, min(it.order for it in (*handlers, final) if it), state)
    ends = [end]
    for handler in handlers:
        follower.before[handler.order] = failed
        ends.append(follower.block(handler, inside(handler, failed)))

    end = joined(ends)
    if final:
        # The steps in doFinally must suit a failed message too, but only the others go on.
        follower.loop_depth += 1
        left = end and (follower.block(final, end) if follower.loop_depth <= 1 else end.blurred())
        follower.block(final, joined((end, failed)))
        follower.loop_depth -= 1
        end = left
    return end and replace(end, is_conditional=state.is_conditional)


def _failed(follower: Follower, visit: Visit, stop: int, state: State) -> State:
    """Returns the message after any step of a block has failed, perhaps with its work half done."""
    orders = range(visit.order + 1, stop)
    states = (*map(follower.before.get, orders), *map(follower.after.get, orders))
    failed = joined((state, *{id(each): each for each in states}.values())) or state
    if any(order in orders for order, _ in follower.calls):
        failed = failed.each_names(lambda names: names.opened(Others.CODE))
    return replace(failed, body=Value(is_sent=failed.body.is_sent), is_conditional=True)


def _circuit_breaker(follower: Follower, visit: Visit, state: State) -> State | None:
    end = follower.block(visit, state)
    if fallback := follower.layout.child(visit, "onFallback"):
        failed = _failed(follower, visit, fallback.order, state)
        return _rejoined(state, [end, follower.block(fallback, failed)])
    return end


def _one_of(follower: Follower, visit: Visit, state: State) -> State | None:
    branch = replace(state, is_conditional=True)
    ends = [follower.step(each, branch) for each in follower.layout.steps(visit)]
    return _rejoined(state, ends) if ends else state


def _perhaps(follower: Follower, visit: Visit, state: State) -> State | None:
    _, state = evaluated(follower.layout, follower.layout.language(visit), state)
    return joined((state, follower.block(visit, state)))


def _ends(follower: Follower, visit: Visit, state: State) -> None:
    return None


BRANCHING: dict[str, Eip] = {
    **dict.fromkeys(("pipeline", "step", "transacted", "saga", "resequence"), Follower.block),
    **dict.fromkeys(("stop", "throwException", "rollback"), _ends),
    "choice": _choice,
    "circuitBreaker": _circuit_breaker,
    "doTry": _try,
    "filter": _filter,
    "idempotentConsumer": _perhaps,
    "loadBalance": _one_of,
    "loop": _loop,
}
