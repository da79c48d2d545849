"""Finds the uses of a header, an exchange property or a variable that the message doesn't have.

Where the analysis knows all names of a message, that is a matter of looking. Where a sender or
code may have set any name, a use only counts if something shows that another name was meant.
"""

import re
from enum import Enum, auto

from msgspec.structs import replace

from kit.catalog_data.message_effects import EIP_PROPERTIES
from kit.record import Record
from kit.routes.effects import Part
from kit.routes.model import JAVA_CODE
from kit.semantics.flow.analysis import flow_at, flow_of
from kit.semantics.flow.assumed import is_closed
from kit.semantics.flow.component_headers import listed_name_for
from kit.semantics.flow.evidence import may_be_sent, probably_gone, set_in_vain
from kit.semantics.flow.layout import layout_of
from kit.semantics.flow.meant_names import in_other_part, meant_by
from kit.semantics.flow.mentions import (
    count_setters,
    key_of,
)
from kit.semantics.flow.names import ABSENT, Named, Others, Presence
from kit.semantics.flow.path_parameters import meant_parameter
from kit.semantics.flow.sql_parameters import is_field_of_body, is_in_body, is_list_of_rows
from kit.semantics.flow.state import State
from kit.semantics.flow.unseen_setters import (
    is_camels,
    is_likely_gone,
    is_set_anywhere,
    is_set_by_a_step,
    is_set_by_code,
    may_be_set_again,
    may_be_set_on_failure,
    may_be_set_outside_steps,
)
from kit.semantics.flow.uses import Use, uses_in, written_uses
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, bound_file, per_file
from kit.spellings import unseparated

_PLAIN_NAME = re.compile(r"(?:global:)?[\w.-]+")
_OF_AN_EIP = (*EIP_PROPERTIES["split"], *EIP_PROPERTIES["loop"], *EIP_PROPERTIES["aggregate"])
_ONLY_PROPERTIES = frozenset(name for names in EIP_PROPERTIES.values() for name in names)


class Reason(Enum):
    NEVER_SET = auto()
    REMOVED = auto()
    LOST = auto()
    LOST_CHANGE = auto()
    """The name is set, but has the value from before a `split` that changed it."""

    OTHER_PART = auto()
    """The name is set, but as another part of the message."""

    OTHER_NAME = auto()
    """A similar name is set."""

    FIELD = auto()
    """The body is an object that has such a field, but Camel only looks into a Map."""

    ROWS = auto()
    """The body is a List of unmarshalled rows, which the route has not split."""

    FORMER_NAME = auto()
    """The consumer sets the header, but under another name in the bound version."""


_REASONS = {Presence.REMOVED: Reason.REMOVED, Presence.LOST: Reason.LOST}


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
    taken_as_given, reported = set[tuple[int, Part, str]](), set[tuple[int, Part, str]]()
    for use in uses_in(file, semantics):
        state, name = flow.before(use.visit), use.name.value
        state = state.blurred() if use.is_in_open_code else state
        is_judged = not use.visit.template and _PLAIN_NAME.fullmatch(name)
        entry = state.names(use.part).get(name)
        if is_judged and entry.lost_change and not is_camels(name, semantics):
            found.append(Missing(use, Reason.LOST_CHANGE, entry, use.part))
        if is_judged and (first := _in_first_round(use, file, semantics)):
            found.append(first)
        elif is_judged and entry.presence is Presence.PERHAPS:
            found += filter(None, [_by_evidence(use, state, semantics)])
        if not is_judged or _may_have(use, state):
            continue

        key = (id(use.visit.route), *key_of(use.part, name))
        is_given = key in taken_as_given and not _is_certainly_absent(entry)
        if missing := _diagnosed(use, entry, state, semantics, is_given):
            if not (missing.fails or is_given) and _has_no_supplier(missing, state, semantics):
                missing = replace(missing, fails=True)
            # Once is enough for a name that a route only logs.
            if use.visit.step.name != "log" or key not in reported:
                found.append(missing)
            reported.add(key)
        elif entry.presence is Presence.UNKNOWN:
            # Nothing was amiss at this use, so the route expects the name from outside.
            taken_as_given.add(key)
    return found


def _has_no_supplier(missing: Missing, state: State, semantics: Semantics) -> bool:
    """Whether a step that needs the name fails, since only the application's code could give it."""
    use = missing.use
    if not (use.failure and state.are_names_certain) or ":" in use.name.value:
        return False
    if any(state.names(each).others is Others.CODE for each in use.named_parts):
        return False
    if use.part is Part.HEADER:
        if state.has_reply or not (
            state.has_no_caller and _is_plainly_meant(missing, state, semantics)
        ):
            return False
    elif is_camels(use.name.value, semantics):
        return False

    may_be_in_body = Part.BODY in use.also_in and not state.body.is_unseen
    if may_be_in_body and is_in_body(use, state, semantics) is not False:
        return False
    is_lost_here = missing.reason is Reason.LOST and not state.is_called
    if is_set_by_a_step(use, semantics) and not is_lost_here:
        return False  # That step may be in a route that gets here by a computed address.
    is_set = is_set_by_code(use, semantics) or may_be_set_on_failure(use, semantics)
    return not (is_set or may_be_set_outside_steps(use, semantics)) and is_closed(semantics)


def _is_plainly_meant(missing: Missing, state: State, semantics: Semantics) -> bool:
    """A caller that is yet to be written may send a header, unless the route has the value."""
    use, entry = missing.use, missing.entry
    if missing.reason is Reason.FIELD:
        # One such name may well be a header too, as a key often is.
        uses = written_uses(bound_file(use.visit.file, semantics), semantics)
        unset = (it for it in uses if it.visit is use.visit and not _may_have(it, state))
        fields = {
            it.name.value for it in unset if it.failure and is_field_of_body(it, state, semantics)
        }
        return len(fields) > 1
    if missing.reason in (Reason.OTHER_PART, Reason.OTHER_NAME):
        is_set = state.names(missing.part).get(entry.name).presence is Presence.SET
        return is_set and unseparated(entry.name) == unseparated(use.name.value)
    return missing.reason is Reason.ROWS


def _in_first_round(use: Use, file: BoundFile, semantics: Semantics) -> Missing | None:
    """A name that a loop's later steps set is no help to its first step, which fails without it."""
    loop, name = use.visit.parent, use.name.value
    if not use.failure or loop is None or loop.step.name != "loop" or is_camels(name, semantics):
        return None
    flow = flow_of(file, semantics)
    is_first = layout_of(file, semantics).steps(loop)[:1] == [use.visit]
    if (
        not is_first
        or flow.before(use.visit).names(use.part).get(name).presence is not Presence.PERHAPS
    ):
        return None
    state = flow.before(loop)
    if _may_have(use, state):
        return None
    missing = _diagnosed(use, state.names(use.part).get(name), state, semantics, is_given=False)
    # The loop's own expression may be code that sets the name.
    return missing and replace(missing, fails=False)


def _may_have(use: Use, state: State) -> bool:
    names = [use.name.value]
    for part in use.path.split(".")[1:]:
        names.append(f"{names[-1]}.{part}")
    entries = (state.names(part).get(name) for part in use.named_parts for name in names)
    return any(each.presence in (Presence.SET, Presence.PERHAPS) for each in entries)


def _is_certainly_absent(entry: Named) -> bool:
    return entry.presence in ABSENT and entry.is_certain


def _diagnosed(
    use: Use, entry: Named, state: State, semantics: Semantics, is_given: bool
) -> Missing | None:
    name, part = use.name.value, use.part
    in_body = is_in_body(use, state, semantics) if Part.BODY in use.also_in else False
    if in_body:
        return None
    if part is Part.HEADER and (listed := listed_name_for(use.path or name, state.headers)):
        is_set = count_setters(semantics, part, name) or is_set_by_code(use, semantics)
        return None if is_set else Missing(use, Reason.FORMER_NAME, listed, part)

    is_certain = (
        _is_certainly_absent(entry)
        and in_body is False
        and all(state.names(each).others is not Others.CODE for each in use.named_parts[1:])
        and not may_be_set_on_failure(use, semantics)
        and ":" not in name
    )
    fails = bool(use.failure) and is_certain and state.are_names_certain
    if entry.presence not in ABSENT or entry.value.cause is None:
        if is_camels(name, semantics):
            return _of_camel(use, entry, state, semantics)
        if is_certain:
            return replace(_explained(use, entry, state, semantics, is_certain), fails=fails)
        unset = _probably_unset(use, entry, state, semantics, is_given)
        return unset or _by_evidence(use, state, semantics)

    if entry.presence is Presence.REMOVED and may_be_set_again(use, entry, semantics):
        return None
    if entry.presence is Presence.NEVER_SET and use.is_implied:
        return None
    if in_body is None or not (
        is_certain or is_likely_gone(use, entry, state, semantics, is_given)
    ):
        return None
    return Missing(use, _REASONS.get(entry.presence, Reason.NEVER_SET), entry, part, fails)


def _by_evidence(use: Use, state: State, semantics: Semantics) -> Missing | None:
    if is_camels(use.name.value, semantics):
        return None
    if entry := probably_gone(use, state, semantics):
        return Missing(use, _REASONS[entry.presence], entry, use.part)
    if meant := set_in_vain(use, state, semantics):
        reason = Reason.OTHER_PART if meant.is_same_name else Reason.OTHER_NAME
        return Missing(use, reason, meant.entry, meant.part)
    return None


def _explained(
    use: Use, entry: Named, state: State, semantics: Semantics, is_certain: bool
) -> Missing:
    if meant := meant_by(use, state, semantics, is_certain):
        reason = Reason.OTHER_PART if meant.is_same_name else Reason.OTHER_NAME
        return Missing(use, reason, meant.entry, meant.part)
    if Part.BODY in use.also_in and is_field_of_body(use, state, semantics):
        return Missing(use, Reason.FIELD, Named(entry.name, Presence.SET, state.body), Part.BODY)
    if Part.BODY in use.also_in and is_list_of_rows(use, state, semantics):
        return Missing(use, Reason.ROWS, Named(entry.name, Presence.SET, state.body), Part.BODY)
    return Missing(use, Reason.NEVER_SET, entry, use.part)


def _of_camel(use: Use, entry: Named, state: State, semantics: Semantics) -> Missing | None:
    """Camel sets names of its own in many steps, so that only a few mistakes are plain."""
    name = use.name.value
    is_as_header = use.named_parts == [Part.HEADER] and name in _ONLY_PROPERTIES
    if is_as_header and not is_set_anywhere(use, semantics):
        # A sender that splits its messages may pass the number of each on as a header.
        known = state.properties.get(name)
        is_sent = state.has_sender and name in _OF_AN_EIP and known.presence is not Presence.SET
        fails = bool(use.failure) and state.headers.others is not Others.CODE and not is_sent
        return Missing(use, Reason.OTHER_PART, known, Part.PROPERTY, fails)

    other = in_other_part(use, state)
    if other and not is_set_anywhere(use, semantics):
        return Missing(use, Reason.OTHER_PART, other.entry, other.part)

    # Only an EIP sets these, and it would be on the way here.
    is_outside = name in _OF_AN_EIP and state.properties.others is not Others.CODE
    is_outside = is_outside and not state.is_called and not semantics.is_snippet
    return Missing(use, Reason.NEVER_SET, entry, use.part) if is_outside else None


def _probably_unset(
    use: Use, entry: Named, state: State, semantics: Semantics, is_given: bool
) -> Missing | None:
    """Judges a name that a sender or code may have set."""
    if not is_given and (meant := meant_parameter(use, state, semantics)):
        is_sure = state.names(use.part).others is Others.SENDER and meant.is_same_name
        is_sure = is_sure and state.are_names_certain and not is_set_anywhere(use, semantics)
        reason = Reason.OTHER_PART if meant.is_same_name else Reason.OTHER_NAME
        return Missing(use, reason, meant.entry, meant.part, is_sure and bool(use.failure))

    # A caller that kit can't see gives a body and headers. Only code gives more, and names it.
    has_no_giver = use.part is not Part.HEADER and state.names(use.part).others is Others.SENDER
    has_no_giver = has_no_giver and not semantics.is_snippet and ":" not in use.name.value
    is_unset = has_no_giver and not use.is_optional and not may_be_set_on_failure(use, semantics)
    if (is_given and not is_unset) or (
        is_set_by_a_step(use, semantics) and (state.is_called or not is_unset)
    ):
        return None

    missing = _explained(use, entry, state, semantics, is_certain=False)
    if (missing.reason is Reason.NEVER_SET and not is_unset) or is_set_by_code(use, semantics):
        return None
    if missing.reason is Reason.OTHER_PART and may_be_sent(use, state):
        setter = flow_at(use.visit, semantics).step_of(missing.entry.value.cause)
        if setter is None or any(it.name in ("method", JAVA_CODE) for it in setter.step.children):
            return None
    is_sure = has_no_giver and missing.reason is Reason.OTHER_PART and state.are_names_certain
    return replace(
        missing, fails=is_sure and bool(use.failure) and not is_set_by_a_step(use, semantics)
    )
