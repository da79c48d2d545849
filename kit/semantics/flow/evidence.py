"""Finds strong signs that a name is missing, where unknown code or another path may have set it."""

from msgspec.structs import replace

from kit.routes.effects import Part
from kit.semantics.flow import notes
from kit.semantics.flow.analysis import flow_at
from kit.semantics.flow.meant_names import Meant, unused_look_alike
from kit.semantics.flow.mentions import count_setters, is_only_set
from kit.semantics.flow.names import Named, Presence
from kit.semantics.flow.state import NAMED_PARTS, State
from kit.semantics.flow.unseen_setters import (
    is_likely_gone,
    is_set_anywhere,
    may_be_set_again,
    may_be_set_on_failure,
)
from kit.semantics.flow.uses import Use
from kit.semantics.model import Semantics

_PRESENT = (Presence.SET, Presence.PERHAPS)


def probably_gone(use: Use, state: State, semantics: Semantics) -> Named | None:
    """Returns a removal or a loss that is on one path only, or that unknown code could undo."""
    name, names = use.name.value, state.names(use.part)
    entry = names.probably_gone(name)
    cause = entry.value.cause if entry else None
    if entry is None or cause is None or use.is_implied or Part.BODY in use.also_in:
        return None

    is_by_accident = cause.note.endswith(notes.NEW_MESSAGE)
    if not (is_by_accident or cause.earlier or count_setters(semantics, use.part, name)):
        return None  # It may be the name of a library, whose code sets it again.
    if not (is_by_accident or entry.is_certain):
        # The step may be meant for the paths that keep the name.
        is_deliberate = cause.note == notes.REMOVED_BY_NAME or state.is_conditional
        has_other_paths = names.get(name).presence is Presence.PERHAPS or not cause.earlier
        if use.is_optional or (is_deliberate and has_other_paths):
            return None

    entry = replace(entry, is_certain=False)
    may_be_back = (
        may_be_set_on_failure(use, semantics)
        or (entry.presence is Presence.REMOVED and may_be_set_again(use, entry, semantics))
        or any(count_setters(semantics, each, name) for each in use.also_in)
    )
    is_gone = is_by_accident or is_likely_gone(use, entry, state, semantics, is_given=False)
    return entry if is_gone and not may_be_back else None


def set_in_vain(use: Use, state: State, semantics: Semantics) -> Meant | None:
    """Returns a name that nothing reads, and that was most likely set for this use."""
    meant = _as_other_part(use, state, semantics) or unused_look_alike(use, state, semantics)
    if meant is None or not _has(state, use):
        return meant

    # Some paths have the name, so the route that sets the other one must not be among them.
    setter = route = flow_at(use.visit, semantics).step_of(meant.entry.value.cause)
    while route and route.parent and route.step.name != "route":
        route = route.parent
    if setter is None or route is None:
        return None
    flow = flow_at(setter, semantics)
    end = flow.after(route)
    return meant if end and not _has(end, use) and not _has(flow.before(setter), use) else None


def may_be_sent(use: Use, state: State) -> bool:
    """Code often takes a header that the sender may have left out, to keep it as a property."""
    return use.part is Part.HEADER and use.is_in_code and use.is_optional and state.has_sender


def _as_other_part(use: Use, state: State, semantics: Semantics) -> Meant | None:
    name = use.name.value
    for part in () if may_be_sent(use, state) else NAMED_PARTS:
        if part not in use.named_parts and is_only_set(part, name, use.name, semantics):
            entry = state.names(part).get(name)
            is_on_the_way = entry.presence in _PRESENT and use.part is not Part.HEADER
            if is_on_the_way or not is_set_anywhere(use, semantics):
                return Meant(entry, part, is_same_name=True)
    return None


def _has(state: State, use: Use) -> bool:
    return any(state.names(it).get(use.name.value).presence in _PRESENT for it in use.named_parts)
