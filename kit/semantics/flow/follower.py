"""Follows a message through the steps of one route, with each EIP's scoping.

None stands for the state on a path that no message gets to the end of, as after `stop`.
"""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from kit.catalog_data.message_effects import EIP_PROPERTIES
from kit.routes.effects import Part
from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow import code
from kit.semantics.flow.components import consumed, produced, with_body_cause, with_pattern
from kit.semantics.flow.effects import set_note
from kit.semantics.flow.expressions import after_text, evaluated
from kit.semantics.flow.layout import Layout, is_code
from kit.semantics.flow.names import Named, Others, Presence
from kit.semantics.flow.setters import SETTERS
from kit.semantics.flow.state import ANYTHING, State, joined
from kit.semantics.flow.values import Value, caused
from kit.semantics.links import address_of
from kit.sources.text import COMPUTED

Summaries = Mapping[str, State | None]

_MAX_DEPTH = 40
_MAX_LOOP_DEPTH = 2


class Follower:
    def __init__(self, layout: Layout, summaries: Summaries, is_open: bool = False) -> None:
        """With `is_open`, steps that kit can't see may stand between any two of the route's."""
        self.before: dict[int, State] = {}
        self.after: dict[int, State] = {}
        self.calls: dict[tuple[int, str], State] = {}
        """What each step sends to another route, by the step's order and the address."""

        self._layout = layout
        self._semantics = layout.semantics
        self._summaries = summaries
        self._is_open = is_open
        self._depth = self._loop_depth = 0

    def block(self, visit: Visit, state: State | None) -> State | None:
        return self.in_turn(self._layout.steps(visit), state)

    def in_turn(self, steps: list[Visit], state: State | None) -> State | None:
        for visit in steps:
            if state is None:
                break
            state = self.step(visit, state.blurred() if self._is_open else state)
        return state

    def step(self, visit: Visit, state: State) -> State | None:
        self.before[visit.order] = state
        switch = self._layout.option(visit, "disabled")
        if switch and switch.lower() == "true":
            return state

        self._depth += 1
        end = self._with_variables(visit, state) if self._depth < _MAX_DEPTH else state.blurred()
        self._depth -= 1
        if switch and switch.lower() != "false":
            end = joined((state, end))
        if end is not None:
            self.after[visit.order] = end
        return end

    def _with_variables(self, visit: Visit, state: State) -> State | None:
        """`variableSend` and `variableReceive` put a variable in the place of the body."""
        sent = self._layout.option(visit, "variableSend")
        received = self._layout.option(visit, "variableReceive")
        given = state.with_body(state.value(Part.VARIABLE, sent)) if sent else state
        self.before[visit.order] = given

        name = visit.step.name
        if name in SETTERS:
            end: State | None = SETTERS[name](self._layout, visit, given)
        else:
            end = _EIPS.get(name, Follower._unknown)(self, visit, given)

        if end is None or visit.step.name == "wireTap":
            return end and end.with_body(state.body)
        if not received:
            return end.with_body(Value()) if sent and end.body is given.body else end
        result = end.body.copied(visit, set_note(Part.VARIABLE, received))
        end = replace(end, body=state.body, headers=state.headers)
        return end.with_value(Part.VARIABLE, received, result)

    # Sending

    def _to(self, visit: Visit, state: State) -> State | None:
        state = after_text(self._layout.option(visit, "uri") or "", state)
        endpoints = self._layout.endpoints(visit)
        if not endpoints:
            return state.blurred()
        return joined(self._send(visit, each, state) for each in endpoints)

    def _send(self, visit: Visit, endpoint: BoundEndpoint, state: State) -> State | None:
        """Mirrors SendProcessor, which sets a step's own pattern only for the time of the call."""
        written = endpoint.value_of("exchangePattern")
        pattern = written.value if written else self._layout.option(visit, "pattern")
        if visit.step.name == "enrich":
            pattern = "InOut"
        given = with_pattern(state, pattern, visit) if pattern else state

        if address := address_of(endpoint):
            end = self._call(visit, endpoint, address, given)
        else:
            end = produced(endpoint, visit, given, self._semantics)
        return replace(end, pattern=state.pattern) if end and pattern else end

    def _call(
        self, visit: Visit, endpoint: BoundEndpoint, address: str, state: State
    ) -> State | None:
        self.calls[visit.order, address] = state
        summary = self._summaries.get(address, ANYTHING)
        end = summary and state.after_route(summary)
        if address.startswith("direct:"):
            return end

        # A queue in memory gets a copy. SedaProducer takes the result only if it waits for it.
        wait = endpoint.value_of("waitForTaskToComplete")
        waits = {"Always": "InOut", "Never": "InOnly"}.get(wait.value if wait else "")
        pattern = waits or state.pattern.constant
        if pattern == "InOnly":
            return self._dropping(state, end, visit, "this queue gets a copy of the message")
        return end if pattern == "InOut" and end else joined((state, end))

    def _wire_tap(self, visit: Visit, state: State) -> State:
        copy = with_pattern(self._prepared(visit, state), "InOnly", visit)
        end = self._to(visit, copy)
        return self._dropping(state, end, visit, "wireTap sends a copy of the message")

    def _enrich(self, visit: Visit, state: State) -> State | None:
        _, state = evaluated(self._layout, self._layout.language(visit), state)
        reply = self._to(visit, state)
        if reply and reply.body is not state.body and not self._has_strategy(visit):
            note = "enrich has no aggregation strategy, so the reply replaces the body"
            reply = reply.with_body(reply.body.copied(visit, note))
        return reply and self._merged(visit, state, reply, reply)

    def _poll(self, visit: Visit, state: State) -> State | None:
        polled = joined(
            consumed(it, visit, self._semantics) for it in self._layout.endpoints(visit)
        )
        polled = polled or ANYTHING
        headers = state.headers.blurred().with_entries(polled.headers.present())
        end = replace(state, body=polled.body, headers=headers)
        return self._merged(visit, state, polled, end)

    def _recipients(self, visit: Visit, state: State) -> State | None:
        _, state = evaluated(self._layout, self._layout.language(visit), state)
        endpoints = self._layout.endpoints(visit)
        if not endpoints:
            return state.blurred()
        if visit.step.name == "recipientList":
            copy = self._prepared(visit, state)
            return self._gathered(visit, state, [self._send(visit, it, copy) for it in endpoints])

        end: State | None = state
        for endpoint in endpoints:
            end = end and self._send(visit, endpoint, end)
        return end

    # Copies of the message

    def _split(self, visit: Visit, state: State) -> State:
        whole, state = evaluated(self._layout, self._layout.language(visit), state)
        types = code.element_types(whole.types, visit, self._semantics)
        element = Value(types, whole.cause, None, whole.is_sent, whole.is_inherited)
        part = self._inside(visit, state.with_body(with_body_cause(element, visit)))

        end = self.block(visit, self._prepared(visit, part))
        original = self._dropping(state, end, visit, "split goes on with the original message")
        return self._merged(visit, state, end or ANYTHING, original)

    def _multicast(self, visit: Visit, state: State) -> State | None:
        copy = self._prepared(visit, self._inside(visit, state))
        ends: list[State | None] = []
        for branch in self._layout.steps(visit):
            note = "each branch of multicast gets its own copy of the message"
            ends.append(self.step(branch, self._dropping(copy, joined(ends), visit, note)))
        return self._gathered(visit, state, ends) if ends else state

    def _gathered(self, visit: Visit, state: State, ends: list[State | None]) -> State | None:
        """With no strategy, UseLatestAggregationStrategy keeps the last reply."""
        every = joined(ends)
        if every is None:
            return state.blurred()
        is_ordered = "streaming" not in visit.step.options and "timeout" not in visit.step.options
        last = (ends[-1] if is_ordered else None) or every
        note = f"{visit.step.name} goes on with the last reply only"
        return self._merged(visit, state, every, self._dropping(last, every, visit, note))

    def _aggregate(self, visit: Visit, state: State) -> State:
        group = code.after_strategy(visit, state, state, self._semantics)
        end = self.block(visit, self._inside(visit, group or state.blurred()))
        # The strategy gets a copy of the message, but the copy shares its body.
        return self._dropping(state, end, visit, "only the steps in aggregate get the group")

    def _merged(self, visit: Visit, original: State, reply: State, default: State) -> State:
        if not self._has_strategy(visit):
            return default
        merged = code.after_strategy(visit, original, reply, self._semantics)
        return merged or original.joined(reply).blurred()

    def _has_strategy(self, visit: Visit) -> bool:
        is_unread = visit.step.is_open and visit.step.name in ("enrich", "pollEnrich")
        return is_unread or "aggregationStrategy" in visit.step.options

    def _prepared(self, visit: Visit, state: State) -> State:
        return state.blurred() if "onPrepare" in visit.step.options else state

    def _dropping(self, state: State, copy: State | None, visit: Visit, note: str) -> State:
        return state.losing(copy, caused(visit, note)) if copy else state

    def _inside(self, visit: Visit, state: State) -> State:
        value = Value(cause=caused(visit, f"{visit.step.name} sets it here"))
        entries = (Named(it, Presence.SET, value, True) for it in EIP_PROPERTIES[visit.step.name])
        return replace(state, properties=state.properties.with_entries(entries))

    # Branches

    def _choice(self, visit: Visit, state: State) -> State | None:
        ends, rest = [], state
        for branch in self._layout.children(visit):
            if branch.step.name == "when":
                self.before[branch.order] = rest
                rest = self._tested(branch, rest)
                ends.append(self.block(branch, rest))

        otherwise = self._layout.child(visit, "otherwise")
        end = joined((*ends, self.block(otherwise, rest) if otherwise else rest))
        return self._rejoined(state, end, is_complete=all(ends))

    def _filter(self, visit: Visit, state: State) -> State | None:
        tested = self._tested(visit, state)
        end = self.block(visit, tested)
        if status := self._layout.option(visit, "statusPropertyName"):
            tested = tested.with_value(Part.PROPERTY, status, Value())
        return self._rejoined(state, joined((end, tested)), is_complete=end is not None)

    def _tested(self, visit: Visit, state: State) -> State:
        """Returns the state in a branch. A test of the body may rule out some of its types."""
        language = self._layout.language(visit)
        _, state = evaluated(self._layout, language, state)
        text = language.step.value.value if language and language.step.value else COMPUTED
        is_type_test = (
            " is " in text or " !is " in text or "null" in text or "class" in text.lower()
        )
        if language is None or is_code(language) or (is_type_test and "body" in text):
            is_on_body = not language or not language.step.children or _names_body(language)
            if is_on_body and state.body.types:
                state = state.with_body(replace(state.body, types=()))
        return replace(state, is_conditional=True)

    def _rejoined(self, before: State, end: State | None, is_complete: bool) -> State | None:
        return end and replace(end, is_conditional=before.is_conditional or not is_complete)

    def _loop(self, visit: Visit, state: State) -> State | None:
        """Follows the steps again until their start holds for every round."""
        _, start = evaluated(self._layout, self._layout.language(visit), state)
        start = self._prepared(visit, self._inside(visit, start))
        is_copied = self._layout.option(visit, "copy") == "true"

        self._loop_depth += 1
        rounds = 2 if self._loop_depth <= _MAX_LOOP_DEPTH else 0
        for _ in range(rounds):
            end = self.block(visit, start)
            widened = start if is_copied else joined((start, end)) or start
            if widened == start:
                break
            start = widened
        else:
            start = start.blurred()
            end = self.block(visit, start)
        self._loop_depth -= 1

        if language := self._layout.language(visit):
            self.before[language.order] = start
        return joined((start, end))

    def _try(self, visit: Visit, state: State) -> State | None:
        end = self.block(visit, state)
        inner = [it for it in self._layout.children(visit) if it.step.name in _AFTER_TRY]
        last = inner[0].order if inner else visit.order
        failing = [self.before.get(order) for order in range(visit.order + 1, last)]

        # A step that fails may have done a part of its work.
        failed = joined((state, end, *failing)) or state
        failed = replace(failed, body=Value(is_sent=failed.body.is_sent), is_conditional=True)
        failed = failed.each_names(lambda names: names.opened(Others.CODE))
        ends = [end]
        for handler in (each for each in inner if each.step.name == "doCatch"):
            self.before[handler.order] = failed
            ends.append(self.block(handler, self._inside(handler, failed)))

        end = self._rejoined(state, joined(ends), is_complete=True)
        if final := self._layout.child(visit, "doFinally"):
            left = self.block(final, joined((end, failed)))
            return end and left and self._rejoined(state, left, is_complete=True)
        return end

    def _circuit_breaker(self, visit: Visit, state: State) -> State | None:
        end = self.block(visit, state)
        fallback = self._layout.child(visit, "onFallback")
        failed = replace(state.blurred(), is_conditional=True)
        end = joined((end, self.block(fallback, failed) if fallback else None))
        return self._rejoined(state, end, is_complete=True)

    def _one_of(self, visit: Visit, state: State) -> State | None:
        steps = self._layout.steps(visit)
        return joined(self.step(each, state) for each in steps) if steps else state

    def _perhaps(self, visit: Visit, state: State) -> State | None:
        _, state = evaluated(self._layout, self._layout.language(visit), state)
        return joined((state, self.block(visit, state)))

    def _ends(self, visit: Visit, state: State) -> None:
        return None

    def _unknown(self, visit: Visit, state: State) -> State:
        return (self.block(visit, state.blurred()) or state).blurred()


def _names_body(language: Visit) -> bool:
    return any(not it.value or "body" in it.value.value for it in language.step.children)


_AFTER_TRY = ("doCatch", "doFinally")

_EIPS: dict[str, Callable[[Follower, Visit, State], State | None]] = {
    **dict.fromkeys(("to", "toD"), Follower._to),
    **dict.fromkeys(("poll", "pollEnrich"), Follower._poll),
    **dict.fromkeys(("recipientList", "routingSlip"), Follower._recipients),
    **dict.fromkeys(("pipeline", "step", "transacted", "saga", "resequence"), Follower.block),
    **dict.fromkeys(("stop", "throwException", "rollback"), Follower._ends),
    "aggregate": Follower._aggregate,
    "choice": Follower._choice,
    "circuitBreaker": Follower._circuit_breaker,
    "doTry": Follower._try,
    "enrich": Follower._enrich,
    "filter": Follower._filter,
    "idempotentConsumer": Follower._perhaps,
    "loadBalance": Follower._one_of,
    "loop": Follower._loop,
    "multicast": Follower._multicast,
    "split": Follower._split,
    "wireTap": Follower._wire_tap,
}
