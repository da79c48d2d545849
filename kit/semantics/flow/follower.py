"""Follows a message through the steps of one route, and notes its state at each of them.

None stands for the state on a path that no message gets to the end of, as after `stop`.
"""

from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from kit.catalog_data.message_effects import EIP_PROPERTIES
from kit.record import Record
from kit.routes.effects import Part
from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.effects import set_note
from kit.semantics.flow.layout import Layout
from kit.semantics.flow.names import Named, Presence
from kit.semantics.flow.setters import SETTERS
from kit.semantics.flow.state import State, joined
from kit.semantics.flow.streams import after_reading
from kit.semantics.flow.values import Value, caused
from kit.sources.text import COMPUTED

Summaries = Mapping[str, State | None]
"""The summary of the route behind each `direct:` or `seda:` address."""

Eip = Callable[["Follower", Visit, State], State | None]

_MAX_DEPTH = 30
_SENDING = frozenset({"to", "toD", "wireTap", "enrich", "recipientList", "routingSlip"})


class Interceptor(Record, frozen=True):
    """An `interceptFrom` or an `interceptSendToEndpoint`."""

    scheme: str
    """The scheme that its pattern asks for. It is empty if the pattern may match any endpoint."""

    summary: State


def intercepted(
    state: State, interceptors: Iterable[Interceptor], endpoints: list[BoundEndpoint]
) -> State:
    """Returns the state after those interceptors that may apply to one of the endpoints."""
    uris = " ".join(each.resolved.text.value.lower() for each in endpoints)
    schemes = " ".join(f"{each.scheme}:" for each in endpoints)
    is_any = not endpoints or any(mark in schemes for mark in (COMPUTED, "{", "ref:"))
    summary = joined(each.summary for each in interceptors if is_any or each.scheme in uris)
    return state.joined(state.after_route(summary)) if summary else state


class Follower:
    def __init__(
        self,
        layout: Layout,
        eips: Mapping[str, Eip],
        summaries: Summaries,
        between: State | None,
        on_sending: tuple[Interceptor, ...] = (),
    ) -> None:
        """`between` is the summary of what may happen between any two steps, if anything may."""
        self.layout = layout
        self.semantics = layout.semantics
        self.summaries = summaries
        self.loop_depth = 0

        self.before: dict[int, State] = {}
        self.after: dict[int, State] = {}
        self.replies: dict[int, State] = {}
        self.calls: dict[tuple[int, str], State] = {}
        """What each step sends to another route, by the step's order and the address."""

        self._eips = eips
        self._between = between
        self._on_sending = on_sending
        self._depth = 0

    def block(self, visit: Visit, state: State | None) -> State | None:
        """Follows the steps within a step in turn."""
        for step in self.layout.steps(visit):
            if state is None:
                break
            state = self.step(step, state)
        return state

    def step(self, visit: Visit, state: State) -> State | None:
        if self._between:
            state = state.joined(state.after_route(self._between))
        state = self._around_sending(visit, state)
        switch = (self.layout.option(visit, "disabled") or "false").lower()
        if switch == "true":
            self.after[visit.order] = state
            return state

        self._depth += 1
        end = self._with_variables(visit, state) if self._depth < _MAX_DEPTH else state.blurred()
        self._depth -= 1
        if switch != "false":
            end = joined((state, end))
        if end is not None:
            end = self.after[visit.order] = self._around_sending(visit, end)
        return end

    def _around_sending(self, visit: Visit, state: State) -> State:
        """An interceptor runs before the endpoint, and may also stand in for it."""
        if not self._on_sending or visit.step.name not in _SENDING:
            return state
        return intercepted(state, self._on_sending, self.layout.endpoints(visit))

    def _with_variables(self, visit: Visit, state: State) -> State | None:
        """`variableSend` and `variableReceive` put a variable in the place of the body."""
        sent = self.layout.option(visit, "variableSend")
        received = self.layout.option(visit, "variableReceive")
        given = state.with_body(state.value(Part.VARIABLE, sent)) if sent else state
        self.before[visit.order] = given
        given = after_reading(self.layout, visit, given)

        name = visit.step.name
        if name in SETTERS:
            end: State | None = SETTERS[name](self.layout, visit, given)
        elif name in self._eips:
            end = self._eips[name](self, visit, given)
        else:
            end = (self.block(visit, given.blurred()) or given).blurred()

        if end is None or not (sent or received):
            return end
        if not received:
            return end.with_body(state.body if name == "wireTap" else Value())
        result = end.body.copied(visit, set_note(Part.VARIABLE, received))
        end = replace(end, body=state.body, headers=state.headers)
        return end.with_value(Part.VARIABLE, received, result)


def inside(visit: Visit, state: State) -> State:
    """Adds the exchange properties that an EIP gives to the steps in it."""
    value = Value(cause=caused(visit, f"{visit.step.name} sets it here"))
    entries = (Named(it, Presence.SET, value, True) for it in EIP_PROPERTIES[visit.step.name])
    return replace(state, properties=state.properties.with_entries(entries))


def prepared(visit: Visit, state: State) -> State:
    return state.blurred() if "onPrepare" in visit.step.options else state


def dropping(state: State, copy: State | None, visit: Visit, note: str) -> State:
    """Returns the state with which the route goes on when a copy of the message has ended."""
    return state.losing(copy, caused(visit, note)) if copy else state
