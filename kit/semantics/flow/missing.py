"""Finds the uses of a header, an exchange property or a variable that the message doesn't have.

Where the analysis knows all names of a message, that is a matter of looking. Where a sender or
code may have set any name, a use only counts if something shows that another name was meant.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto

from kit.near_names import within_edits
from kit.record import Record
from kit.routes.effects import Part
from kit.semantics.flow.analysis import flow_of
from kit.semantics.flow.component_headers import listed_name_for
from kit.semantics.flow.mentions import (
    count_setters,
    is_named_in_code,
    is_read_by_a_step,
    key_of,
    may_be_set_by_code,
)
from kit.semantics.flow.names import ABSENT, Named, Others, Presence
from kit.semantics.flow.state import NAMED_PARTS, State
from kit.semantics.flow.uses import Use, uses_in, written_uses
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, bound_file, per_file
from kit.sources.text import COMPUTED
from kit.spellings import unseparated, words_of
from kit.workspace.query_group import memoised

_PLAIN_NAME = re.compile(r"[\w.-]+")
_NOT_MAPS = ("null", "java.lang.String", "byte[]", "java.lang.Integer", "java.lang.Long")
_NOT_MAP_ENDINGS = ("InputStream", "List", "GenericFile")
_REDELIVERY_HOOKS = ("onRedelivery", "onExceptionOccurred")
_HTTP_HEADERS = frozenset({"location", "etag", "date", "server", "authorization", "host", "link"})


class Reason(Enum):
    NEVER_SET = auto()
    REMOVED = auto()
    LOST = auto()
    OTHER_PART = auto()
    """The name is set, but as another part of the message."""

    OTHER_NAME = auto()
    """A similar name is set."""

    FORMER_NAME = auto()
    """The consumer sets the header, but under another name in the bound version."""


class Missing(Record, frozen=True):
    use: Use
    reason: Reason
    entry: Named
    """What was removed or lost, or what the message has instead."""

    part: Part
    """The part that the entry is in."""

    fails: bool = False
    """Every message that gets to the step fails there."""


@per_file
def missing_in(file: BoundFile, semantics: Semantics) -> list[Missing]:
    flow, found = flow_of(file, semantics), []
    taken_as_given: set[tuple[int, Part, str]] = set()
    for use in uses_in(file, semantics):
        state, name = flow.before(use.visit), use.name.value
        is_judged = use.visit.route and not use.visit.template and _PLAIN_NAME.fullmatch(name)
        if not is_judged or _may_have(use, state):
            continue

        entry = state.names(use.part).get(name)
        key = (id(use.visit.route), *key_of(use.part, name))
        is_given = key in taken_as_given and not _is_certainly_absent(entry)
        if missing := _diagnosed(use, entry, state, semantics, is_given):
            found.append(missing)
        elif entry.presence is Presence.UNKNOWN:
            # Nothing was amiss at this use, so the route expects the name from outside.
            taken_as_given.add(key)
    return found


def _may_have(use: Use, state: State) -> bool:
    names = [use.name.value]
    for part in use.path.split(".")[1:]:
        names.append(f"{names[-1]}.{part}")
    parts = (part for part in (use.part, *use.also_in) if part is not Part.BODY)
    entries = (state.names(part).get(name) for part in parts for name in names)
    return any(each.presence in (Presence.SET, Presence.PERHAPS) for each in entries)


def _is_certainly_absent(entry: Named) -> bool:
    return entry.presence in ABSENT and entry.is_certain


def _diagnosed(
    use: Use, entry: Named, state: State, semantics: Semantics, is_given: bool
) -> Missing | None:
    name, part = use.name.value, use.part
    if Part.BODY in use.also_in and not _is_no_map(state):
        return None
    if part is Part.HEADER and (listed := listed_name_for(use.path or name, state.headers)):
        is_set = count_setters(semantics, part, name) or _is_set_by_code(use, semantics)
        return None if is_set else Missing(use, Reason.FORMER_NAME, listed, part)

    is_certain = _is_certainly_absent(entry) and not _may_be_redelivered(use, semantics)
    fails = bool(use.failure) and is_certain and state.are_names_certain
    for other in use.also_in:
        if other is not Part.BODY and state.names(other).others is Others.CODE:
            is_certain = fails = False

    if entry.presence in ABSENT and entry.value.cause:
        reasons = {Presence.REMOVED: Reason.REMOVED, Presence.LOST: Reason.LOST}
        missing = Missing(use, reasons.get(entry.presence, Reason.NEVER_SET), entry, part, fails)
        if entry.presence is Presence.REMOVED and _may_be_set_again(use, entry, semantics):
            return None
        is_likely = is_certain or _is_likely_gone(use, entry, state, semantics, is_given)
        return missing if is_likely else None

    instead = _set_instead(use, state, semantics, is_certain)
    if _is_camels(name, semantics) and not (instead and instead[0] is Reason.OTHER_PART):
        return None
    if is_certain:
        return Missing(use, *(instead or (Reason.NEVER_SET, entry, part)), fails)

    # A caller that kit can't see rarely gives anything but a body and headers.
    is_unlikely = part is not Part.HEADER and state.names(part).others is Others.SENDER
    is_unlikely &= not (use.is_optional or semantics.is_snippet)
    if instead and not is_given and not _is_set_anywhere(use, semantics):
        return Missing(use, *instead)
    may_be_given = _is_set_anywhere if state.is_called else _is_set_by_code
    if is_unlikely and not may_be_given(use, semantics):
        return Missing(use, *(instead or (Reason.NEVER_SET, entry, part)))
    return None


def _is_no_map(state: State) -> bool:
    names = [each.name for each in state.body.types]
    return bool(names) and all(it in _NOT_MAPS or it.endswith(_NOT_MAP_ENDINGS) for it in names)


def _may_be_redelivered(use: Use, semantics: Semantics) -> bool:
    """Whether a processor of the error handler may set the name before a step is tried again."""
    has_hooks = semantics.facts_for(use.name).uses_name(*_REDELIVERY_HOOKS)
    return has_hooks and _is_set_by_code(use, semantics)


def _may_be_set_again(use: Use, entry: Named, semantics: Semantics) -> bool:
    """Camel sets names of its own in many steps, and a reply brings the usual headers of HTTP."""
    name = use.name.value
    if _is_camels(name, semantics) and not entry.is_from_component:
        return entry.value.cause is None or entry.value.cause.earlier is None
    return not entry.is_certain and ("-" in name or name.lower() in _HTTP_HEADERS)


def _is_likely_gone(
    use: Use, entry: Named, state: State, semantics: Semantics, is_given: bool
) -> bool:
    """Judges a removed or lost name that a sender, a reply or code may also have set."""
    has_code = any(state.names(it).others is Others.CODE for it in _named_parts(use))
    if has_code and _is_set_by_code(use, semantics):
        return False
    if entry.presence is not Presence.LOST:
        return True
    is_set_once = count_setters(semantics, use.part, use.name.value) <= 1
    return not is_given and (is_set_once or not (has_code or state.is_called))


def _named_parts(use: Use) -> list[Part]:
    return [part for part in (use.part, *use.also_in) if part is not Part.BODY]


def _is_set_anywhere(use: Use, semantics: Semantics) -> bool:
    names = (use.name.value, use.path, COMPUTED)
    counts = (count_setters(semantics, it, name) for it in _named_parts(use) for name in names)
    return any(counts) or _is_set_by_code(use, semantics)


def _is_set_by_code(use: Use, semantics: Semantics) -> bool:
    # A read in code has the name as a string too.
    return may_be_set_by_code(use.part, use.name.value, use.name, semantics, use.is_in_code)


def _is_camels(name: str, semantics: Semantics) -> bool:
    return name.lower().startswith("camel") or name.lower() in listed_headers(semantics)


@memoised
def listed_headers(semantics: Semantics) -> frozenset[str]:
    """Returns the catalog's headers in lower case, without plain words such as `type` or `key`."""
    names = semantics.catalog.header_names()
    return frozenset(name.lower() for name in names if not (name.isalpha() and name.islower()))


def _set_instead(
    use: Use, state: State, semantics: Semantics, is_certain: bool
) -> tuple[Reason, Named, Part] | None:
    """Returns the name that was probably meant."""
    name = use.name.value
    for part in NAMED_PARTS:
        entry = state.names(part).get(name)
        is_both = entry.is_from_component and (part is not Part.HEADER or "Time" in name)
        if entry.presence in (Presence.SET, Presence.PERHAPS) and not is_both:
            is_copy = not is_certain and _is_copied_from(entry, use, semantics)
            return None if is_copy else (Reason.OTHER_PART, entry, part)

    for part, entry in _similar(use, state, semantics, is_certain):
        if is_certain or not _is_copied_from(entry, use, semantics):
            return Reason.OTHER_NAME, entry, part
    return None


def _similar(
    use: Use, state: State, semantics: Semantics, is_certain: bool
) -> Iterator[tuple[Part, Named]]:
    wanted = unseparated(use.name.value)
    entries = [(part, each) for part in NAMED_PARTS for each in state.names(part).present()]
    entries = [(part, each) for part, each in entries if not each.is_from_component]
    yield from ((part, each) for part, each in entries if unseparated(each.name) == wanted)

    # A name that differs more may well be another value, unless nothing else reads it.
    words = _words_in(use.name.value)
    for part, entry in entries:
        other, spelling = _words_in(entry.name), unseparated(entry.name)
        is_typo = words != other and _is_typo(wanted, spelling)
        is_loose = is_certain or part is not Part.HEADER or entry.is_parameter
        is_part = is_loose and part in _named_parts(use) and (words < other or other < words)
        if (is_typo or is_part) and (is_certain or _is_unused(part, entry, use, semantics)):
            yield part, entry


def _words_in(name: str) -> set[str]:
    return set(filter(str.isalpha, words_of(name)))


def _is_typo(wanted: str, spelling: str) -> bool:
    if min(len(wanted), len(spelling)) < 4 or abs(len(wanted) - len(spelling)) > 2:
        return False
    return bool(within_edits(wanted, [spelling], 1 if len(wanted) < 11 else 2))


def _is_unused(part: Part, entry: Named, use: Use, semantics: Semantics) -> bool:
    parts = (part, Part.HEADER) if part is Part.PROPERTY else (part,)
    if any(is_read_by_a_step(semantics, each, entry.name) for each in parts):
        return False
    is_set_in_code = entry.value.cause is not None and not isinstance(
        entry.value.cause.place, tuple
    )
    return is_set_in_code or not is_named_in_code(entry.name, use.name, semantics)


def _is_copied_from(entry: Named, use: Use, semantics: Semantics) -> bool:
    """Whether the step that sets the entry reads the name, which then came with the message."""
    flow = flow_of(bound_file(use.visit.file, semantics), semantics)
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
