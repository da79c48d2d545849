"""Decides whether the body gives a value to a named parameter of SQL: see SqlHelper."""

from kit.semantics.flow import code
from kit.semantics.flow.analysis import flow_at
from kit.semantics.flow.state import State
from kit.semantics.flow.uses import Use
from kit.semantics.model import Semantics

_NOT_MAPS = ("null", "java.lang.String", "byte[]", "java.lang.Integer", "java.lang.Long")
_NOT_MAP_ENDINGS = ("InputStream", "List", "GenericFile")


def is_in_body(use: Use, state: State, semantics: Semantics) -> bool | None:
    """Whether the body is a Map that has the name. None means that kit can't tell."""
    verdicts: set[bool | None] = set()
    for each in state.body.types:
        if each.has_all_entries:
            verdicts.add(use.name.value.lower() in (key.lower() for key, _ in each.entries))
        elif each.name.endswith("Map"):
            verdicts.add(True)
        elif each.name in _NOT_MAPS or each.name.endswith(_NOT_MAP_ENDINGS):
            verdicts.add(False)
        else:
            verdicts.add(False if is_field_of_body(use, state, semantics) else None)

    if True in verdicts:
        return True
    facts = semantics.facts_for(use.name)
    may_convert = (
        facts.has_annotation("Converter")
        or facts.has_text("TypeConverter")
        or facts.uses_name("TypeConverter")
    )
    return False if verdicts == {False} and not may_convert else None


def is_field_of_body(use: Use, state: State, semantics: Semantics) -> bool:
    """Whether the body is an object of the application's own, with a getter for the name."""
    types = state.body.types
    is_own = bool(types) and not any(
        it.name.startswith("java.") or "." not in it.name or "Map" in it.name for it in types
    )
    return is_own and bool(code.ognl_types(types, f".{use.name.value}", use.visit, semantics))


def is_list_of_rows(use: Use, state: State, semantics: Semantics) -> bool:
    origin, types = flow_at(use.visit, semantics).step_of(state.body.cause), state.body.types
    is_list = bool(types) and all(each.name.endswith("List") for each in types)
    return is_list and origin is not None and origin.step.name == "unmarshal"
