"""Applies what the project's code does to the state of a message."""

from msgspec.structs import replace

from kit.class_path.java_type import NULL
from kit.routes.effects import Effect, Part
from kit.semantics.flow import notes
from kit.semantics.flow.names import Removal
from kit.semantics.flow.state import NOUNS, State
from kit.semantics.flow.values import caused, shown_types, typed
from kit.sources.text import COMPUTED


def after_effect(state: State, effect: Effect | None) -> State:
    if effect is None:
        return state.blurred()
    if effect.is_open:
        # The code that kit can't follow may undo a removal.
        known = tuple(each for each in effect.writes if not each.is_removal)
        return after_effect(state, Effect(known)).blurred()

    body = state.body
    if not (body.types or body.is_incoming):
        reads = (it for it in effect.reads if it.part is Part.BODY and not it.path)
        taken = tuple(dict.fromkeys(filter(None, (it.converted_to or it.cast_to for it in reads))))
        state = state.with_body(replace(body, likely=taken)) if taken else state

    for write in effect.writes:
        part, name = write.part, write.name
        if write.is_removal and write.at.value == "getOut":
            cause = caused(write.at, f"getOut() {notes.NEW_MESSAGE}")
            removal = Removal("*", (), cause, write.is_certain)
            names = state.headers.after(removal)
            state = state.with_names(part, names.hiding(() if write.is_certain else (removal,)))
            continue
        if write.kept is not None:
            cause = caused(write.at, f"{write.at.value} removes it here")
            removal = Removal(name.replace(COMPUTED, "*"), write.kept, cause, write.is_certain)
            state = state.with_names(part, state.names(part).after(removal))
            continue
        if write.is_removal and part is not Part.BODY:
            cause = caused(write.at, notes.REMOVED_BY_NAME)
            state = state.with_names(part, state.names(part).without(name, cause, write.is_certain))
            continue

        value = typed(write.type)
        note = body_note(shown_types(value)) if part is Part.BODY else set_note(part, name)
        # Code mostly makes the new body out of the old one.
        is_sent = part is Part.BODY and state.body.is_sent and write.type != NULL
        value = replace(value, cause=caused(write.at, note), is_sent=is_sent)
        state = state.with_value(part, name, value, write.is_certain)
    return state


def body_note(types: str) -> str:
    return f"the body is {types} from here" if types else "the body is set here"


def set_note(part: Part, name: str) -> str:
    return f"the {NOUNS[part]} '{name}' is set here"
