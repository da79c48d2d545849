"""Follows messages through the whole application, and answers what is known at a step.

Each called route is followed twice. The first pass goes from the called routes to their callers,
and gives each route's summary. The second goes the other way, and starts each route from what its
callers send. A route is followed again after an edit only if its file or those inputs changed.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from kit.routes.walk import Visit
from kit.semantics.flow.layout import layout_of
from kit.semantics.flow.names import Others
from kit.semantics.flow.places import CodePlace, text_at, visit_at
from kit.semantics.flow.routes import Followed, Start, follow, starts_in
from kit.semantics.flow.state import ANYTHING, FROM_UNSEEN_CALLER, INCOMING, State, joined
from kit.semantics.flow.values import Cause, Value
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, bound_file, files_with_steps, per_file
from kit.sources.text import COMPUTED, Text
from kit.workspace.queries import Memo
from kit.workspace.query_group import memoised


class FileFlow:
    """What is known about the message at each step of one file."""

    def __init__(self, followed: list[Followed], semantics: Semantics) -> None:
        self._semantics = semantics
        self._before: dict[int, State] = {}
        self._after: dict[int, State] = {}
        self._replies: dict[int, State] = {}
        for each in followed:
            self._replies |= each.replies
            self._before |= each.before
            self._after |= each.after

    def before(self, visit: Visit) -> State:
        """Returns the message that a step gets, or that an expression is evaluated on.

        Nothing is known at a step that no message reaches.
        """
        around: Visit | None = visit
        while around and around.order not in self._before:
            is_step = around.model is not None and "disabled" in around.model.options
            around = None if is_step and around.step.name not in _WITHIN else around.parent
        return self._before[around.order] if around else ANYTHING

    def is_reached(self, visit: Visit) -> bool:
        """Whether this is a step that a message may get to."""
        return visit.order in self._before

    def after(self, visit: Visit) -> State | None:
        """Returns the message that a step passes on, or None if it passes none on."""
        return self._after.get(visit.order)

    def reply(self, visit: Visit) -> State | None:
        """Returns the message that a step gives to its aggregation strategy as the new one."""
        return self._replies.get(visit.order)

    def related(self, cause: Cause | None) -> tuple[tuple[Text, str], ...]:
        """Returns a chain of causes as the related locations of a finding, the nearest first."""
        found = []
        while cause:
            found.append((text_at(self._semantics, cause.place), cause.note))
            cause = cause.earlier
        return tuple(found)

    def step_of(self, cause: Cause | None) -> Visit | None:
        """Returns the step that a cause names, or None if it names a place in code."""
        if cause is None or isinstance(cause.place, CodePlace):
            return None
        return visit_at(self._semantics, cause.place)


_WITHIN = ("setHeader", "setVariable")


@per_file
def flow_of(file: BoundFile, semantics: Semantics) -> FileFlow:
    return FileFlow(_followed_in(semantics, file.name) if file.visits else [], semantics)


def rest_reply(verb: Visit, file: BoundFile, semantics: Semantics) -> State | None:
    """Returns the message with which a REST verb replies, if RestBindingAdvice would bind it."""
    target = layout_of(file, semantics).child(verb, "to")
    end = flow_of(file, semantics).after(target) if target else None
    if end is None or end.headers.others is Others.CODE:
        return None
    code, kind = (end.headers.get(name) for name in ("CamelHttpResponseCode", "Content-Type"))
    is_success = (
        code not in end.headers.present()
        or code.is_from_component
        or (code.value.constant or "")[:1] == "2"
    )
    is_json = (
        kind not in end.headers.present()
        or kind.is_from_component
        or "json" in (kind.value.constant or "")
    )
    return end if is_success and is_json else None


def flow_at(visit: Visit, semantics: Semantics) -> FileFlow:
    return flow_of(bound_file(visit.file, semantics), semantics)


def state_before(visit: Visit, semantics: Semantics) -> State:
    return flow_at(visit, semantics).before(visit)


def state_at(semantics: Semantics, path: Path, line: int, column: int) -> State | None:
    """Returns what is known about the message at a position in a file, as an editor needs it.

    That is what the last step that starts at or before the position gets. On a later line than
    that step has, it is what the step passes on. None means that the position is in no route.
    """
    file = next((each for each in semantics.contents.files if each.source.path == path), None)
    if file is None:
        return None

    bound = bound_file(file, semantics)
    flow = flow_of(bound, semantics)
    started = [
        visit
        for visit in bound.visits
        if visit.step.at.source.path == path and _start_of(visit) <= (line, column)
    ]
    step = last = max(started, key=lambda visit: (_start_of(visit), visit.order), default=None)
    while step and not flow.is_reached(step):
        step = step.parent
    if step is None or last is None:
        return None

    texts = (last.step.at, last.step.value, *last.step.options.values())
    is_past = line > max(each.last_line for each in texts if each)
    is_block = bool(layout_of(bound, semantics).steps(step))
    return (flow.after(step) if is_past and not is_block else None) or flow.before(step)


def _start_of(visit: Visit) -> tuple[int, int]:
    return visit.step.at.line, visit.step.at.column


@memoised
def _followed_in(semantics: Semantics, path: str) -> list[Followed]:
    return _followed(semantics).get(path, [])


@memoised
def _followed(semantics: Semantics) -> dict[str, list[Followed]]:
    return _Analysis(semantics).run()


class _Analysis:
    def __init__(self, semantics: Semantics) -> None:
        self._semantics = semantics
        files = [starts_in(file, semantics) for file in files_with_steps(semantics)]
        self._starts = [start for file in files for start in file.starts]
        self._sent_otherwise = frozenset[str]().union(*(file.sent_otherwise for file in files))
        self._computed = tuple(
            each.partition(COMPUTED)[0] for each in self._sent_otherwise if COMPUTED in each
        )

        # A route of the main sources never leads to one of the tests.
        self._consumers: dict[bool, dict[str, list[Start]]] = {False: {}, True: {}}
        for start in self._starts:
            for address in start.consumes:
                for in_tests in {True, start.in_tests}:
                    self._consumers[in_tests].setdefault(address, []).append(start)
        self._callees: dict[Start, list[Start]] = {start: [] for start in self._starts}
        for start, callees in self._callees.items():
            consumers = self._consumers[start.in_tests]
            for address in start.sends_to:
                callees += consumers.get(address, ())

    def run(self) -> dict[str, list[Followed]]:
        order = self._callees_first()
        called = set[Start]().union(*self._callees.values())
        summaries: dict[Start, State | None] = {}
        known, sent = {}, dict[Start, list[State]]()
        for start in order:
            # A call that closes a cycle comes too late for the route that it leads to.
            for callee in self._callees[start]:
                if callee not in summaries:
                    sent[callee] = [ANYTHING]
            known[start] = self._summaries_for(start, summaries)
            if start in called:
                summaries[start] = self._follow(start, INCOMING, known[start]).end

        by_file: dict[str, list[Followed]] = {}
        for start in reversed(order):
            given = self._given(start, sent.get(start, [])) if start.consumes else None
            followed = self._follow(start, given, known[start])
            by_file.setdefault(start.layout.file.name, []).append(followed)
            for (_, address), state in followed.calls.items():
                for callee in self._consumers[start.in_tests].get(address, ()):
                    if callee.in_tests or not start.in_tests:
                        sent.setdefault(callee, []).append(state)
        return by_file

    def _given(self, start: Start, sent: list[State]) -> State:
        is_exposed = not self._sent_otherwise.isdisjoint(start.consumes)
        if self._computed and not is_exposed:
            is_exposed = any(each.startswith(self._computed) for each in start.consumes)
        key = (_entry, start.layout.file.name, start.visit.anchor.name)
        inputs = (tuple(sent), is_exposed)
        return self._semantics.queries.get(key, partial(_entry, *inputs), inputs)

    def _follow(
        self, start: Start, given: State | None, summaries: dict[str, State | None]
    ) -> Followed:
        memo, inputs = start.memos.get(given is INCOMING), (given, summaries)
        if memo is None or memo.given != inputs:
            memo = start.memos[given is INCOMING] = Memo(partial(follow, start, *inputs))
        memo.given = inputs  # Comparing is quicker next time if its parts are the same objects.
        followed: Followed = self._semantics.queries.value_of(memo)
        return followed

    def _summaries_for(
        self, start: Start, summaries: dict[Start, State | None]
    ) -> dict[str, State | None]:
        found: dict[str, State | None] = {}
        for address in start.sends_to:
            callees = self._consumers[start.in_tests].get(address, ())
            if len(callees) == 1:
                found[address] = summaries.get(callees[0], ANYTHING)
            elif callees:
                found[address] = joined(summaries.get(each, ANYTHING) for each in callees)
        return found

    def _callees_first(self) -> list[Start]:
        """Returns the routes in postorder. A chain can be longer than Python recurses."""
        order, seen = [], set[Start]()
        pending: list[tuple[Start | None, Iterator[Start]]] = [(None, iter(self._starts))]
        while pending:
            start, callees = pending[-1]
            for callee in callees:
                if callee not in seen:
                    seen.add(callee)
                    pending.append((callee, iter(self._callees[callee])))
                    break
            else:
                pending.pop()
                order += [start] if start else []
        return order


def _entry(sent: tuple[State, ...], is_exposed: bool) -> State:
    """Returns the state at the start of a called route.

    What the known callers send holds on their paths, whoever else calls the route. But if other
    code calls it too, a name that they don't set may be set by that code.
    """
    state = joined(sent)
    body = Value(is_sent=True, is_unseen=not is_exposed)
    state = state.inherited() if state else FROM_UNSEEN_CALLER.with_body(body)
    if not is_exposed:
        return state if sent else replace(state, has_no_caller=True)
    state = state.each_names(lambda names: names.opened(Others.SENDER))
    return replace(state, is_called=True, has_no_caller=False)
