"""What is known about a message at one step of a route."""

from collections.abc import Callable, Iterable
from functools import reduce

from msgspec.structs import replace

from kit.record import Record
from kit.routes.effects import Part
from kit.semantics.flow import notes
from kit.semantics.flow.names import ABSENT, Named, Names, Others, Presence, gone
from kit.semantics.flow.values import UNKNOWN, Cause, Value

NAMED_PARTS = (Part.HEADER, Part.PROPERTY, Part.VARIABLE)
NOUNS = {Part.HEADER: "header", Part.PROPERTY: "exchange property", Part.VARIABLE: "variable"}

_NOT_GAINED = (Presence.REMOVED, Presence.NEVER_SET)
_COUNTERS = ("Integer", "Long", "Boolean", "Double", "BigDecimal")
_FIELDS = {Part.HEADER: "headers", Part.PROPERTY: "properties", Part.VARIABLE: "variables"}


class State(Record, frozen=True, gc=False):
    """The default is a new exchange, which has no header, exchange property or variable."""

    body: Value = UNKNOWN
    headers: Names = Names(ignores_case=True)
    properties: Names = Names()
    variables: Names = Names()
    pattern: Value = UNKNOWN
    """Its `constant` is `InOnly` or `InOut`, if the exchange pattern is known."""

    is_conditional: bool = False
    """Only some of the route's messages get here, because the step is in or after a branch."""

    is_called: bool = False
    """The message has come from another route."""

    has_sender: bool = False
    """Somebody outside the application has sent the message, and has chosen its headers."""

    has_reply: bool = False
    """A producer may have added the headers of a reply."""

    checked: frozenset[str] = frozenset()
    """The functions of Simple, as written, whose values a predicate has restricted."""

    claims: tuple[tuple[str | None, Value, Names], ...] = ()
    """The key, the body and the headers of each message that `claimCheck` holds."""

    has_no_caller: bool = False
    """Its first route is one that nothing in the application calls, such as a `direct:` route."""

    def names(self, part: Part) -> Names:
        if part is Part.HEADER:
            return self.headers
        return self.properties if part is Part.PROPERTY else self.variables

    def value(self, part: Part, name: str = "") -> Value:
        """Returns the body, or the value that a name has if it is set."""
        if part is Part.BODY:
            return self.body
        entry = self.names(part).get(name)
        return UNKNOWN if entry.presence in ABSENT else entry.value

    def is_certain(self, value: Value) -> bool:
        """Whether an error may rest on the value. Otherwise it only supports a warning.

        A branch of a called route may be meant for a caller that kit can't see, so what the
        known callers give doesn't prove what arrives there.
        """
        return not (value.is_inherited and self.is_conditional)

    @property
    def are_names_certain(self) -> bool:
        """Whether an error may rest on the names that are set or absent. See `is_certain`."""
        return not (self.is_called and self.is_conditional)

    def with_body(self, body: Value) -> "State":
        return replace(self, body=body)

    def with_names(self, part: Part, names: Names) -> "State":
        return replace(self, **{_FIELDS[part]: names})

    def with_value(self, part: Part, name: str, value: Value, is_certain: bool = True) -> "State":
        if part is Part.BODY:
            return self.with_body(value if is_certain else self.body.joined(value))
        if part is Part.VARIABLE and ":" in name:
            return self  # A prefix such as `global:` names a store outside the exchange.
        return self.with_names(part, self.names(part).with_value(name, value, is_certain))

    def each_names(self, change: Callable[[Names], Names]) -> "State":
        headers, properties, variables = (change(self.names(part)) for part in NAMED_PARTS)
        return replace(self, headers=headers, properties=properties, variables=variables)

    def blurred(self) -> "State":
        """Returns the state after code that may have done anything but change the pattern."""
        body = Value(is_sent=self.body.is_sent)
        return replace(self.each_names(Names.blurred), body=body, claims=())

    def joined(self, other: "State") -> "State":
        """Returns what is known where two paths meet."""
        if self is other:
            return self
        return State(
            self.body.joined(other.body),
            self.headers.joined(other.headers),
            self.properties.joined(other.properties),
            self.variables.joined(other.variables),
            self.pattern.joined(other.pattern),
            self.is_conditional or other.is_conditional,
            self.is_called or other.is_called,
            self.has_sender or other.has_sender,
            self.has_reply or other.has_reply,
            self.checked & other.checked,
            self.claims if self.claims == other.claims else (),
            self.has_no_caller and other.has_no_caller,
        )

    def losing(self, copy: "State", cause: Cause) -> "State":
        """Notes the names that were set only on a copy of the message, which is now dropped."""
        state = self
        for part in NAMED_PARTS:
            own, theirs = self.names(part), copy.names(part)
            if own is theirs:
                continue
            lost = [
                _lost(entry, cause, is_certain=own.others is Others.NOBODY)
                for key, entry in theirs.entries.items()
                if key not in own.entries and entry.presence not in _NOT_GAINED
                if not entry.is_from_component or entry.presence is Presence.SET
            ]
            if cause.note == notes.AFTER_SPLIT:
                lost += (
                    replace(entry, lost_change=gone(cause, other))
                    for key, entry in own.entries.items()
                    if (other := theirs.entries.get(key)) and _is_changed(entry, other)
                )
            state = state.with_names(part, own.with_entries(lost)) if lost else state
        return state

    def taking(self, copy: "State") -> "State":
        """Mirrors ExchangeHelper.copyResults, which adds a copy's properties and removes none."""
        for part in (Part.PROPERTY, Part.VARIABLE):
            own, theirs = self.names(part), copy.names(part)
            if own is not theirs and not theirs.is_blurred:
                changed = (
                    it for key, it in theirs.entries.items() if own.entries.get(key) is not it
                )
                kept = (it for it in changed if it.presence is not Presence.REMOVED)
                copy = copy.with_names(part, own.opened(theirs.others).with_entries(kept))
        return copy

    def after_route(self, summary: "State") -> "State":
        """Returns the state after a called route, whose `summary` is its end from `INCOMING`."""
        state = replace(
            self, body=self._given(summary.body), checked=self.checked | summary.checked
        )
        if summary.has_reply:
            state = replace(state, has_reply=True)
        if summary.claims or summary.headers.is_blurred:
            state = replace(state, claims=())
        if not summary.pattern.is_incoming:
            state = replace(state, pattern=summary.pattern)

        for part in NAMED_PARTS:
            names, change = self.names(part), summary.names(part)
            if change is INCOMING.names(part):
                continue
            names = names.after_summary(change)
            own = tuple(each for each in change.hidden if not each.holds_for_the_caller)
            entries = (self._passed_on(key, each, names) for key, each in change.entries.items())
            state = state.with_names(part, names.with_entries(filter(None, entries)).hiding(own))
        return state

    def _passed_on(self, key: str, entry: Named, own: Names) -> Named | None:
        if entry.presence is not Presence.LOST:
            value = self._given(entry.value)
            return entry if value is entry.value else replace(entry, value=value)
        if kept := own.entries.get(key):
            is_of_split = entry.value.cause and entry.value.cause.note == notes.AFTER_SPLIT
            is_start = is_of_split and _is_start_value(kept)
            return replace(kept, lost_change=entry.value.cause) if is_start else None
        return replace(entry, is_certain=own.others is Others.NOBODY)

    def inherited(self) -> "State":
        """Returns the state as a called route gets it."""
        body = replace(self.body, is_inherited=True)
        return replace(self, body=body, is_conditional=False, is_called=True)

    def _given(self, value: Value) -> Value:
        if value.is_incoming:
            return self.body
        return replace(value, is_sent=False) if value.is_sent and not self.body.is_sent else value


def _is_start_value(entry: Named) -> bool:
    """Whether the name has a fixed value, as a counter or a flag has before the work on it."""
    is_fixed = entry.value.constant is not None or entry.value.type.simple_name in _COUNTERS
    return is_fixed and entry.presence is Presence.SET and not entry.is_from_component


def _is_changed(entry: Named, on_copy: Named) -> bool:
    has_other_value = on_copy.value != entry.value and on_copy.presence is Presence.SET
    return has_other_value and _is_start_value(entry)


def _lost(entry: Named, cause: Cause, is_certain: bool) -> Named:
    if entry.presence is not Presence.LOST:
        entry = replace(entry, value=Value(cause=gone(cause, entry)))
    return replace(entry, presence=Presence.LOST, is_certain=is_certain)


INCOMING = State(Value(is_sent=True, is_incoming=True), pattern=Value(is_incoming=True))
"""The state from which a route is followed to get its summary, which holds for every caller."""

ANYTHING = State().blurred()
"""The state of a message about which nothing is known."""

FROM_UNSEEN_CALLER = State(Value(is_sent=True), has_sender=True).each_names(
    lambda names: names.opened(Others.SENDER)
)


def joined(states: Iterable[State | None]) -> State | None:
    """Joins the ends of several paths. None stands for a path on which no message goes on."""
    reached = [each for each in states if each is not None]
    return reduce(State.joined, reached) if reached else None
