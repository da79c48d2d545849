"""Finds the parameter of a REST path that a step means, but reads under another name."""

from kit.catalog_data.message_effects import CALLING_CODE
from kit.routes.effects import Part
from kit.routes.model import REST_VERBS
from kit.routes.walk import Role, Visit
from kit.semantics.flow.analysis import flow_at
from kit.semantics.flow.meant_names import Meant, is_unused, words_in
from kit.semantics.flow.names import Named, Others, Presence
from kit.semantics.flow.state import State
from kit.semantics.flow.uses import Use, uses_in
from kit.semantics.model import Semantics
from kit.semantics.whole_application import bound_file


def meant_parameter(use: Use, state: State, semantics: Semantics) -> Meant | None:
    """Returns the parameter in a request's path that the use gets wrong.

    Other routes don't count here: every REST service has its own `id`, which its own steps read.
    """
    names = state.names(use.part)
    if names.is_blurred or state.has_reply or Part.BODY in use.also_in:
        return None
    in_path = [
        it for it in state.headers.present() if it.is_parameter and it.presence is Presence.SET
    ]
    if use.part is not Part.HEADER:
        same = (each for each in in_path if each.name == use.name.value)
        return next((Meant(each, Part.HEADER, is_same_name=True) for each in same), None)

    words = words_in(use.name.value)
    for entry in in_path if names.others is Others.SENDER and "-" not in use.name.value else ():
        other = words_in(entry.name)
        if (words < other or other < words) and _is_unused_here(entry, use, semantics):
            return Meant(entry, Part.HEADER, is_same_name=False)
    return None


def _is_unused_here(entry: Named, use: Use, semantics: Semantics) -> bool:
    """Whether the use's route or REST verb neither reads the header nor passes it on."""
    file, owner = bound_file(use.visit.file, semantics), _owner(use.visit)
    read = (it.name.value.lower() for it in uses_in(file, semantics) if _owner(it.visit) is owner)
    if entry.name.lower() in read:
        return False
    end = flow_at(owner, semantics).after(owner)
    sent = (it for it in file.endpoints if it.endpoint.role is not Role.CONSUMER)
    schemes = {each.scheme for each in sent if _owner(each.endpoint.visit) is owner}
    is_kept = end is not None and not end.headers.is_blurred and schemes <= {*CALLING_CODE, "log"}
    return is_kept or is_unused(Part.HEADER, entry, use, semantics)


def _owner(visit: Visit) -> Visit:
    while visit.parent and visit.step.name != "route" and visit.step.name not in REST_VERBS:
        visit = visit.parent
    return visit
