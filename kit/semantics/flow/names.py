"""What is known about the headers, the exchange properties or the variables of a message."""

import re
from collections.abc import Iterable
from enum import IntEnum, StrEnum
from functools import reduce

from msgspec.structs import replace

from kit.record import Record
from kit.semantics.flow.values import UNKNOWN, Cause, Value
from kit.sources.text import COMPUTED

_MAX_ENTRIES = 400
_MAX_REMOVALS = 20
_MAX_HIDDEN = 40
_REGEX_SIGNS = frozenset("[](){}|^$+?\\")


class Presence(StrEnum):
    SET = "set"
    PERHAPS = "perhaps set"
    REMOVED = "removed"
    LOST = "lost"
    """It was set only on a copy of the message, as in a `split`, and that copy is gone."""

    NEVER_SET = "never set"
    UNKNOWN = "unknown"


ABSENT = (Presence.REMOVED, Presence.LOST, Presence.NEVER_SET)
_GONE = (Presence.REMOVED, Presence.LOST)


class Others(IntEnum):
    """Who may have set the names that are not listed."""

    NOBODY = 0
    SENDER = 1
    """The sender of the message or of a reply, or a caller that kit can't see."""

    CODE = 2
    """Code that kit can't follow."""


class Named(Record, frozen=True, gc=False):
    name: str
    presence: Presence
    value: Value = UNKNOWN
    """For a name that is removed or lost, the value only has the cause of that."""

    is_from_component: bool = False
    """A consumer, a producer or an EIP sets it, and not a step that names it."""

    is_certain: bool = True
    """It is false for a name that is absent, unless a sender or a reply has brought it."""

    is_parameter: bool = False
    """It is a parameter in the path of a REST service."""

    lost_change: Cause | None = None
    """The `split` in which a step has changed it, on a copy only."""

    used_at: Cause | None = None
    """The producer that has already obeyed this header."""


class Removal(Record, frozen=True, gc=False):
    """A `removeHeaders` or a `removeProperties`."""

    pattern: str
    kept: tuple[str, ...]
    cause: Cause
    is_certain: bool = True
    """It is made on every path, and no code has run since."""

    is_before_reply: bool = False
    """A reply has come since, which may have any header."""

    is_loss: bool = False
    """The name wasn't removed, but set only on a copy of the message."""

    set_since: frozenset[str] = frozenset()
    """The keys of the names to which a hidden removal no longer applies."""

    @property
    def holds_for_the_caller(self) -> bool:
        """It doesn't if the called route has set the name itself, or if only some paths have it."""
        return self.is_certain and not (self.is_loss or self.cause.earlier)

    def sparing(self, keys: set[str]) -> "Removal":
        if self.cause.earlier:  # It is of one name.
            keys = keys & {self.pattern, self.pattern.lower()}
        return self if keys <= self.set_since else replace(self, set_since=self.set_since | keys)

    def removes(self, name: str) -> bool:
        return matches(name, self.pattern) and not any(matches(name, it) for it in self.kept)


def matches(name: str, pattern: str) -> bool:
    """Mirrors PatternHelper.matchPattern: the name, a prefix with `*`, or a regular expression."""
    name, lower = name.lower(), pattern.lower()
    if name == lower or (lower.endswith("*") and name.startswith(lower[:-1])):
        return True
    if _REGEX_SIGNS.isdisjoint(pattern) and "." not in pattern:
        return False
    try:
        return re.fullmatch(pattern, name, re.IGNORECASE) is not None
    except (re.error, RecursionError, OverflowError):
        return False


class Names(Record, frozen=True, gc=False):
    entries: dict[str, Named] = {}
    """By name, which is in lower case if `ignores_case` is set."""

    others: Others = Others.NOBODY
    removals: tuple[Removal, ...] = ()
    ignores_case: bool = False
    is_blurred: bool = False
    """Code that kit can't follow may have changed or removed any name."""

    hidden: tuple[Removal, ...] = ()
    """What was gone before such code ran, or on one of the paths that have met since."""

    is_refilled: bool = False

    def get(self, name: str) -> Named:
        if found := self.entries.get(self._key(name)):
            return found
        for removal in reversed(self.removals):
            if removal.is_certain and removal.removes(name):
                value, is_certain = Value(cause=removal.cause), not removal.is_before_reply
                return Named(name, Presence.REMOVED, value, is_certain=is_certain)
        if self.others is Others.NOBODY:
            return Named(name, Presence.NEVER_SET)
        return Named(name, Presence.UNKNOWN)

    def probably_gone(self, name: str) -> Named | None:
        """Returns a hidden removal or loss. It `is_certain` unless some paths don't have it."""
        for each in reversed(self.hidden):
            if each.removes(name) and self._key(name) not in each.set_since:
                presence = Presence.LOST if each.is_loss else Presence.REMOVED
                return Named(name, presence, Value(cause=each.cause), is_certain=each.is_certain)
        return None

    def present(self) -> list[Named]:
        """Returns the names that are set or perhaps set."""
        return [each for each in self.entries.values() if each.presence not in ABSENT]

    def with_entries(self, entries: Iterable[Named]) -> "Names":
        """An entry that is only perhaps set doesn't hide an earlier value of its name."""
        changed, keys = dict(self.entries), set[str]()
        for entry in entries:
            key = self._key(entry.name)
            keys.add(key)
            old = changed.get(key)
            if entry.presence is Presence.PERHAPS:
                if old and old.presence not in ABSENT:
                    entry = replace(old, value=old.value.joined(entry.value))
                elif self.others and (entry.value.types or entry.value.constant):
                    entry = replace(entry, value=entry.value.joined(UNKNOWN))
            changed[key] = entry
        if len(changed) > _MAX_ENTRIES:
            return replace(self, entries={}).blurred()
        hidden = self.hidden and tuple(each.sparing(keys) for each in self.hidden)
        return replace(self, entries=changed, hidden=hidden)

    def with_value(self, name: str, value: Value, is_certain: bool = True) -> "Names":
        if COMPUTED in name or "{" in name:
            return self.refilled()
        presence = Presence.SET if is_certain else Presence.PERHAPS
        return self.with_entries([Named(name, presence, value)])

    def without(self, name: str, cause: Cause, is_certain: bool = True) -> "Names":
        if is_certain and COMPUTED not in name and "{" not in name:
            return self.with_entries([Named(name, Presence.REMOVED, Value(cause=cause))])
        pattern = re.split(f"[{COMPUTED}${{]", name)[0]
        return self.after(Removal(pattern if pattern == name else f"{pattern}*", (), cause, False))

    def after(self, removal: Removal) -> "Names":
        entries = dict(self.entries)
        for key, entry in self.entries.items():
            if entry.presence in ABSENT or not removal.removes(entry.name):
                continue
            if removal.is_certain:
                cause = gone(removal.cause, entry)
                entries[key] = replace(entry, presence=Presence.REMOVED, value=Value(cause=cause))
            else:
                entries[key] = replace(entry, presence=Presence.PERHAPS)

        removals = (*(each for each in self.removals if each != removal), removal)
        if len(removals) > _MAX_REMOVALS:
            return replace(self, removals=()).blurred()
        return replace(self, entries=entries, removals=removals)

    def opened(self, others: Others) -> "Names":
        """Returns the names after something has added names that kit doesn't know."""
        if others is Others.NOBODY:
            return self
        if others is Others.CODE:
            entries = {key: it for key, it in self.entries.items() if it.presence not in ABSENT}
            removals = tuple(map(_uncertain, self.removals))
            opened = replace(self, entries=entries, removals=removals, others=others)
            return replace(opened, hidden=self._gone())
        entries = {key: _reopened(each) for key, each in self.entries.items()}
        removals = tuple(replace(each, is_before_reply=True) for each in self.removals)
        return replace(self, entries=entries, removals=removals, others=max(self.others, others))

    def refilled(self) -> "Names":
        """Returns the names after some are set under computed names, which may restore any."""
        return replace(self.opened(Others.CODE), hidden=(), is_refilled=True)

    def blurred(self) -> "Names":
        """Returns the names after code that may have set, changed or removed any of them."""
        entries = {
            key: _blurred(entry)
            for key, entry in self.entries.items()
            if entry.presence not in ABSENT
        }
        blurred = replace(self, entries=entries, others=Others.CODE, removals=(), is_blurred=True)
        return replace(blurred, hidden=self._gone())

    def after_summary(self, change: "Names") -> "Names":
        """Applies a called route's removals and its unknown code, but none of its entries."""
        # A removal that is still certain came after all unknown code and all replies.
        last = [it for it in change.removals if it.is_certain and not it.is_before_reply]
        first = [it for it in change.removals if it not in last]
        hidden = [it for it in change.hidden if it.holds_for_the_caller]

        names = reduce(Names.after, first, self)
        names = reduce(Names.after, hidden, names.refilled() if change.is_refilled else names)
        names = names.blurred() if change.is_blurred else names.opened(change.others)
        return reduce(Names.after, last, names)

    def hiding(self, removals: tuple[Removal, ...]) -> "Names":
        return replace(self, hidden=_latest((*self.hidden, *removals))) if removals else self

    def _gone(self) -> tuple[Removal, ...]:
        """Returns all that is removed or lost, hidden or not."""
        named = (
            Removal(it.name, (), it.value.cause, is_loss=it.presence is Presence.LOST)
            for it in self.entries.values()
            if it.presence in _GONE and it.value.cause and not it.is_from_component
        )
        patterns = [
            replace(it, is_before_reply=False, set_since=frozenset(self.entries))
            for it in self.removals
            if it.is_certain
        ]
        added = (*patterns, *named)
        return _latest((*self.hidden, *added)) if added else self.hidden

    def joined(self, other: "Names") -> "Names":
        """Returns what is known where two paths meet."""
        if self == other:
            return self

        entries, removals = dict(self.entries), self.removals
        if removals != other.removals:
            removals = tuple(
                each if each in removals and each in other.removals else _uncertain(each)
                for each in (*removals, *other.removals)
            )

        own, given = self.entries, other.entries
        for key, entry in (given | own).items():
            if (ours := own.get(key)) is (theirs := given.get(key)):
                continue
            pair = (ours or self.get(entry.name), theirs or other.get(entry.name))
            if both := _joined(*pair):
                entries[key] = both
            else:
                entries.pop(key, None)

            # A summary must say that a name of the caller's is gone on one of the paths.
            for each in filter(None, (ours, theirs)):
                is_gone = each.presence is Presence.REMOVED and pair[0].presence != pair[1].presence
                if is_gone and each.value.cause and not each.is_from_component:
                    removals += (Removal(each.name, (), each.value.cause, is_certain=False),)

        names = replace(self, entries=entries, removals=tuple(dict.fromkeys(removals)))
        if self.is_blurred or other.is_blurred:
            names = replace(names, is_blurred=True)
        if other.is_refilled:
            names = replace(names, is_refilled=True)
        if self.others is not other.others:
            others = max(self.others, other.others)
            names = names.opened(others) if others is Others.CODE else replace(names, others=others)
        if names.others is not Others.NOBODY or self.removals or other.removals:
            names = replace(names, hidden=_on_either(self._gone(), other._gone()))
        return names.blurred() if len(names.removals) > _MAX_REMOVALS else names

    def _key(self, name: str) -> str:
        return name.lower() if self.ignores_case else name


def gone(cause: Cause, entry: Named) -> Cause:
    """Adds the place that had set a name to the cause of its loss."""
    setter = entry.value.cause
    return replace(cause, earlier=setter and Cause(setter.place, setter.note))


def _latest(removals: Iterable[Removal]) -> tuple[Removal, ...]:
    return tuple({(each.pattern, each.cause): each for each in removals}.values())[-_MAX_HIDDEN:]


def _on_either(first: tuple[Removal, ...], second: tuple[Removal, ...]) -> tuple[Removal, ...]:
    """Joins the hidden removals of two paths. One of a pattern spares what either has set since."""
    if first == second:
        return first
    found: dict[tuple[str, Cause], Removal] = {}
    shared = {(it.pattern, it.cause) for it in first} & {(it.pattern, it.cause) for it in second}
    for each in (*first, *second):
        key = (each.pattern, each.cause)
        earlier = found.get(key, each)
        is_certain = key in shared and each.is_certain and earlier.is_certain
        set_since = earlier.set_since | each.set_since
        found[key] = replace(each, is_certain=is_certain, set_since=set_since)
    return tuple(found.values())[-_MAX_HIDDEN:]


def _uncertain(removal: Removal) -> Removal:
    return replace(removal, is_certain=False)


def _reopened(entry: Named) -> Named:
    return replace(entry, is_certain=False) if entry.presence in ABSENT else entry


def _blurred(entry: Named) -> Named:
    value = entry.value
    is_vague = not value.types and value.constant is None and not value.is_incoming
    if entry.presence is Presence.PERHAPS and is_vague:
        return entry
    vague = Value(cause=value.cause, is_sent=value.is_sent)
    return replace(entry, presence=Presence.PERHAPS, value=vague)


def _joined(first: Named, second: Named) -> Named | None:
    """Returns None if the entry would say nothing."""
    present = [it for it in (first, second) if it.presence in (Presence.SET, Presence.PERHAPS)]
    is_open = Presence.UNKNOWN in (first.presence, second.presence)
    if len(present) == 2:
        presence = first.presence if first.presence is second.presence else Presence.PERHAPS
        value, used_at = first.value.joined(second.value), first.used_at and second.used_at
        return replace(first, presence=presence, value=value, used_at=used_at)
    if present:
        value = present[0].value.joined(UNKNOWN) if is_open else present[0].value
        return replace(present[0], presence=Presence.PERHAPS, value=value)

    lost = next((it for it in (first, second) if it.presence is Presence.LOST), None)
    if lost or (first.presence is second.presence and not is_open):
        is_certain = first.is_certain and second.is_certain and not is_open
        return replace(lost or first, is_certain=is_certain)
    return None
