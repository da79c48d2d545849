"""Finds what a step probably meant, when the message lacks the name that it uses."""

from collections.abc import Iterator

from kit.near_names import within_edits
from kit.record import Record
from kit.routes.definitions import HANDLERS
from kit.routes.effects import Part
from kit.routes.walk import Visit
from kit.semantics.flow.analysis import flow_at
from kit.semantics.flow.mentions import (
    is_read_by_a_step,
    key_of,
    may_be_read_by_code,
    names_spelt,
)
from kit.semantics.flow.names import Named, Presence
from kit.semantics.flow.state import NAMED_PARTS, State
from kit.semantics.flow.uses import Use, written_uses
from kit.semantics.model import Semantics
from kit.semantics.whole_application import bound_file
from kit.sources.text import COMPUTED
from kit.spellings import unseparated, words_of


class Meant(Record, frozen=True):
    entry: Named
    part: Part
    is_same_name: bool
    """It has the very name that is used, but in another part of the message."""


def meant_by(use: Use, state: State, semantics: Semantics, is_certain: bool) -> Meant | None:
    """`is_certain` says that nobody can have set the name, so that a weaker likeness will do."""
    if other := in_other_part(use, state):
        return other if is_certain or not _is_copied_from(other.entry, use, semantics) else None

    for part, entry in _similar(use, state, semantics, is_certain):
        if is_certain or not _is_copied_from(entry, use, semantics):
            return Meant(entry, part, is_same_name=False)
    return _set_elsewhere(use, state, semantics)


def unused_look_alike(use: Use, state: State, semantics: Semantics) -> Meant | None:
    """Returns a name that nothing reads, and that is spelt almost like the one that is used."""
    wanted = unseparated(use.name.value)
    for entry in state.names(use.part).present() if ":" not in use.name.value else ():
        spelling = unseparated(entry.name)
        if entry.is_from_component or entry.is_parameter or COMPUTED in entry.name:
            continue
        is_alike = spelling == wanted or _is_typo(wanted, spelling, is_certain=False)
        is_alike = is_alike or (
            use.part is not Part.HEADER and _is_part(use.name.value, entry.name)
        )
        is_spare = is_alike and is_unused(use.part, entry, use, semantics)
        if is_spare and not _is_copied_from(entry, use, semantics):
            return Meant(entry, use.part, is_same_name=False)
    return None


def _is_part(name: str, other: str) -> bool:
    words, others = words_in(name), words_in(other)
    return bool(words and others) and (words < others or others < words)


def in_other_part(use: Use, state: State) -> Meant | None:
    name = use.name.value
    for part in NAMED_PARTS:
        entry = state.names(part).get(name.removeprefix("global:"))
        # Camel keeps some values of its own both as a header and as a property.
        is_both = entry.is_from_component and (part is not Part.HEADER or "Time" in name)
        if entry.presence in (Presence.SET, Presence.PERHAPS) and not is_both:
            return Meant(entry, part, is_same_name=part is not use.part)
    return None


def _set_elsewhere(use: Use, state: State, semantics: Semantics) -> Meant | None:
    """Looks in the other routes, for a handler and for a message that has crossed a broker."""
    is_handler = use.visit.route is None or any(it in HANDLERS for it in _around(use.visit))
    for part, entry in names_spelt(semantics, unseparated(use.name.value)):
        is_same_name = key_of(use.part, entry.name) == key_of(use.part, use.name.value)
        is_near = is_handler or (
            part is use.part is Part.HEADER and not is_same_name and not state.is_called
        )
        if not is_near or (is_same_name and part in use.named_parts):
            continue
        setter = flow_at(use.visit, semantics).step_of(entry.value.cause)
        is_own = setter is not None and setter.route is use.visit.route and not is_handler
        is_spare = is_handler or is_unused(part, entry, use, semantics)
        if is_spare and not is_own and not _is_copied_from(entry, use, semantics):
            return Meant(entry, part, is_same_name)
    return None


def _around(visit: Visit) -> Iterator[str]:
    while visit.parent:
        visit = visit.parent
        yield visit.step.name


def _similar(
    use: Use, state: State, semantics: Semantics, is_certain: bool
) -> Iterator[tuple[Part, Named]]:
    """Yields the names that look like the one that is used, the likeliest first."""
    wanted, words = unseparated(use.name.value), words_in(use.name.value)
    entries = [(part, each) for part in NAMED_PARTS for each in state.names(part).present()]
    entries = [(part, each) for part, each in entries if not each.is_from_component]
    yield from ((part, each) for part, each in entries if unseparated(each.name) == wanted)

    # A name that differs more may well be another value, unless nothing else reads it.
    for part, entry in entries:
        other = words_in(entry.name)
        is_typo = words != other and _is_typo(wanted, unseparated(entry.name), is_certain)
        # A header that a route sets and never reads is most often meant for whoever gets it.
        is_loose = is_certain or part is not Part.HEADER or entry.is_parameter or use.failure
        is_part = is_loose and part in use.named_parts and _is_part(use.name.value, entry.name)
        if (is_typo or is_part) and (is_certain or is_unused(part, entry, use, semantics)):
            yield part, entry

    if use.part is Part.PROPERTY:
        # Nothing outside the exchange gets a property, so one that nothing reads was set for this.
        flow = flow_at(use.visit, semantics)
        for part, entry in entries:
            is_alike = part is Part.PROPERTY and not words.isdisjoint(words_in(entry.name))
            setter = flow.step_of(entry.value.cause) if is_alike else None
            is_own = setter and setter.route is use.visit.route
            if (
                is_own
                and not entry.name.startswith("Camel")
                and is_unused(part, entry, use, semantics)
            ):
                yield part, entry

    if Part.BODY in use.also_in:
        # A route that sets a header just before a statement, and never reads it, means it for that.
        flow = flow_at(use.visit, semantics)
        for part, entry in entries:
            setter = flow.step_of(entry.value.cause) if part is Part.HEADER else None
            is_near = setter and setter.parent is use.visit.parent and entry.name.isalnum()
            is_own = not entry.name.startswith("Camel") and entry.value.constant is None
            if not (is_near and is_own):
                continue
            if is_unused(part, entry, use, semantics) or _is_left_out(entry, use):
                yield part, entry

    if use.part is Part.HEADER and wanted.endswith("id") and "-" not in use.name.value:
        in_path = (it for _, it in entries if it.is_parameter and it.presence is Presence.SET)
        yield from ((use.part, it) for it in in_path if is_unused(use.part, it, use, semantics))


def _is_left_out(entry: Named, parameter: Use) -> bool:
    """Whether a header's name ends with that of a parameter, and the statement doesn't use it."""
    name, statement = parameter.name.value, parameter.name.whole
    is_ending = words_of(entry.name)[1:] == words_of(name) and name.lower() != "id"
    return is_ending and statement is not None and entry.name not in statement.value


def words_in(name: str) -> set[str]:
    return set(filter(str.isalpha, words_of(name)))


def _is_typo(wanted: str, spelling: str, is_certain: bool) -> bool:
    """Short names such as `code` and `mode` are often alike by chance."""
    length = min(len(wanted), len(spelling))
    if length < (4 if is_certain else 6) or abs(len(wanted) - len(spelling)) > 2:
        return False
    return bool(within_edits(wanted, [spelling], 1 if length < 11 else 2))


def is_unused(part: Part, entry: Named, use: Use, semantics: Semantics) -> bool:
    parts = (part, Part.HEADER) if part is Part.PROPERTY else (part,)
    if any(is_read_by_a_step(semantics, each, entry.name) for each in parts):
        return False
    return not may_be_read_by_code(entry.name, use.name, semantics)


def _is_copied_from(entry: Named, use: Use, semantics: Semantics) -> bool:
    """Whether the step that sets the entry reads the name, which then came with the message."""
    flow = flow_at(use.visit, semantics)
    setter = flow.step_of(entry.value.cause)
    if setter is None:
        return False
    key = key_of(use.part, use.name.value)
    return any(
        key_of(each.part, each.name.value) == key and _is_within(each, setter.order)
        for each in written_uses(bound_file(setter.file, semantics), semantics)
    )


def _is_within(use: Use, order: int) -> bool:
    visit = use.visit
    while visit.parent and visit.order > order:
        visit = visit.parent
    return visit.order == order
