"""What the steps that hold no other steps, and send nothing, do to a message."""

from collections.abc import Callable

from msgspec.structs import replace

from kit.catalog_data.message_effects import FILE_HEADERS, NAMING_A_FILE
from kit.class_path.java_type import BYTES, NULL, STRING
from kit.routes.effects import Part
from kit.routes.walk import Visit
from kit.semantics.flow import code, notes
from kit.semantics.flow.components import with_body_cause, with_pattern
from kit.semantics.flow.effects import after_effect, set_note
from kit.semantics.flow.expressions import after_text, evaluated
from kit.semantics.flow.layout import Layout
from kit.semantics.flow.names import Named, Others, Presence, Removal, gone
from kit.semantics.flow.sender_data import after_check, converted
from kit.semantics.flow.state import State
from kit.semantics.flow.values import Value, caused
from kit.semantics.java_types.syntaxes import syntax_of_format
from kit.sources.text import COMPUTED

Setter = Callable[[Layout, Visit, State], State]

PART_SET_BY = {"setHeader": Part.HEADER, "setProperty": Part.PROPERTY, "setVariable": Part.VARIABLE}
PART_CONVERTED_BY = {"convertHeaderTo": Part.HEADER, "convertVariableTo": Part.VARIABLE}
_LISTS = ("java.util.List", "java.util.ArrayList")
_REMOVED = {
    **dict.fromkeys(("removeHeader", "removeHeaders"), Part.HEADER),
    **dict.fromkeys(("removeProperty", "removeProperties"), Part.PROPERTY),
    "removeVariable": Part.VARIABLE,
}


def _set_body(layout: Layout, visit: Visit, state: State) -> State:
    value, state = evaluated(layout, layout.language(visit), state)
    return state.with_body(with_body_cause(value, visit))


def _set_name(layout: Layout, visit: Visit, state: State) -> State:
    part, name = PART_SET_BY[visit.step.name], layout.option(visit, "name") or COMPUTED
    value, state = evaluated(layout, layout.language(visit), state)
    return state.with_value(part, name, value.copied(visit, set_note(part, name)))


def _set_names(layout: Layout, visit: Visit, state: State) -> State:
    for child in layout.children(visit):
        if child.step.name in PART_SET_BY:
            state = _set_name(layout, child, state)
    return state


def _convert(layout: Layout, visit: Visit, state: State) -> State:
    part = PART_CONVERTED_BY.get(visit.step.name, Part.BODY)
    name = layout.option(visit, "name") or ""
    old = state.value(part, name)

    wanted = layout.option(visit, "type") or COMPUTED
    value = converted(part, name, wanted, state, layout.semantics)
    if NULL not in old.types and "mandatory" not in visit.step.options:
        value = replace(value, types=code.named_type(wanted, visit, layout.semantics))
    if value.type in (STRING, BYTES):
        value = replace(value, syntax=old.syntax, template=old.text)
    if part is Part.BODY:
        return state.with_body(with_body_cause(value, visit))

    is_set = state.names(part).get(name).presence is Presence.SET
    name = layout.option(visit, "toName") or name
    return state.with_value(part, name, value.copied(visit, set_note(part, name)), is_set)


def _remove_name(layout: Layout, visit: Visit, state: State) -> State:
    part, name = _REMOVED[visit.step.name], layout.option(visit, "name") or COMPUTED
    cause = gone(caused(visit, notes.REMOVED_BY_NAME), state.names(part).get(name))
    return state.with_names(part, state.names(part).without(name, cause))


def _remove_names(layout: Layout, visit: Visit, state: State) -> State:
    part, pattern = _REMOVED[visit.step.name], layout.option(visit, "pattern") or COMPUTED
    excluded = layout.option(visit, "excludePattern")
    kept = tuple(each.strip() for each in excluded.split(",")) if excluded else ()
    is_certain = COMPUTED not in pattern + (excluded or "")
    removal = Removal(
        pattern if COMPUTED not in pattern else "*",
        kept,
        caused(visit, f"{visit.step.name} removes it here"),
        is_certain,
    )
    return state.with_names(part, state.names(part).after(removal))


def _format(layout: Layout, visit: Visit, state: State) -> State:
    """A data format may set headers such as Content-Type, which no rule takes to be absent."""
    value = Value(code.formatted_types(visit, state, layout.semantics), is_sent=state.body.is_sent)
    if visit.step.name == "marshal" and visit.step.children:
        value = replace(value, syntax=syntax_of_format(visit.step.children[0].name))
    if any(each.name in NAMING_A_FILE for each in visit.step.children):
        cause = caused(visit, "the data format may set it here")
        named = (Named(it, Presence.PERHAPS, Value(cause=cause), True) for it in FILE_HEADERS)
        state = replace(state, headers=state.headers.opened(Others.SENDER).with_entries(named))
    if all(each.name == "custom" for each in visit.step.children):
        state = state.each_names(lambda names: names.opened(Others.CODE))
    return state.with_body(with_body_cause(value, visit))


def _run_code(layout: Layout, visit: Visit, state: State) -> State:
    return after_effect(state, code.code_effect(visit, state, layout.semantics))


def _log(layout: Layout, visit: Visit, state: State) -> State:
    return after_text(layout.option(visit, "message") or "", state)


def _evaluate(layout: Layout, visit: Visit, state: State) -> State:
    language = layout.language(visit)
    return evaluated(layout, language, state)[1] if language else state


def _validate(layout: Layout, visit: Visit, state: State) -> State:
    return after_check(layout, visit, _evaluate(layout, visit, state))


def _set_pattern(layout: Layout, visit: Visit, state: State) -> State:
    return with_pattern(state, layout.option(visit, "pattern") or "", visit)


def _sort(layout: Layout, visit: Visit, state: State) -> State:
    """Mirrors SortProcessor, which sorts a List in place and converts any other value."""
    value = evaluated(layout, layout.language(visit), state)[0]
    is_list = value.types and all(each.name in _LISTS for each in value.types)
    return state.with_body(value) if is_list else _replace_body(layout, visit, state)


def _replace_body(layout: Layout, visit: Visit, state: State) -> State:
    return replace(state, body=Value(is_sent=state.body.is_sent))


SETTERS: dict[str, Setter] = {
    **dict.fromkeys(("setBody", "transform"), _set_body),
    **dict.fromkeys(PART_SET_BY, _set_name),
    **dict.fromkeys(("setHeaders", "setVariables"), _set_names),
    **dict.fromkeys(("convertBodyTo", *PART_CONVERTED_BY), _convert),
    **dict.fromkeys(("removeHeader", "removeProperty", "removeVariable"), _remove_name),
    **dict.fromkeys(("removeHeaders", "removeProperties"), _remove_names),
    **dict.fromkeys(("marshal", "unmarshal"), _format),
    **dict.fromkeys(("process", "bean"), _run_code),
    **dict.fromkeys(("delay", "throttle", "sample", "threads", "script"), _evaluate),
    "sort": _sort,
    "tokenizer": _replace_body,
    "log": _log,
    "validate": _validate,
    "setExchangePattern": _set_pattern,
}
