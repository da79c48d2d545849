"""What the message holds at a step, and the slots within Simple's `${...}` that depend on it."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kit.catalog_data.entries import Kind, Option
from kit.features.editing.candidates import Candidate, CandidateKind, Slot, type_name
from kit.features.editing.declarations import bean_names, property_keys
from kit.features.editing.session import Document
from kit.features.editing.spans import Span
from kit.features.editing.typed_value import TypedValue
from kit.routes.effects import Part
from kit.routes.simple.dialect import dialect_of
from kit.routes.walk import Role
from kit.semantics.bound_endpoint import is_for_other_side
from kit.semantics.flow.analysis import flow_of, state_at
from kit.semantics.flow.description import described
from kit.semantics.flow.names import Presence
from kit.semantics.flow.state import ANYTHING, NOUNS, State
from kit.semantics.flow.values import Value, shown_types
from kit.semantics.java_types.ognl import BadAccess, follow_path, member_names
from kit.semantics.java_types.type_system import TypeSystem
from kit.semantics.whole_application import BoundFile
from kit.sources.text import COMPUTED, Text

_PARTS = {"header": Part.HEADER, "exchangeProperty": Part.PROPERTY, "variable": Part.VARIABLE}
_NAMED = r"(?:in\.)?(header|exchangeProperty|variable)s?([.:]|\[['\"]?|As\()([\w.-]*)"
_PATH = r"(?:in\.)?(body|header|exchangeProperty|variable)s?((?<=body)|\.[\w-]+)(.*?)\??\.(\w*)"
_MAX_LISTED_NAMES = 12


def simple_slot(document: Document, value: TypedValue) -> Slot | None:
    opened = re.search(r"\$(?:simple)?\{([^{}]*)\Z", value.before)
    if opened is None:
        return None

    typed, at = opened[1], value.offset
    closing = "" if re.match(r"[^{}\s\"]*\}", value.after) else "}"
    if (named := re.fullmatch(_NAMED, typed)) and ("." not in named[3] or named[2] != "."):
        part, rest = _PARTS[named[1]], r"[\w-]*" if named[2] == "." else r"[\w.-]*"
        return value.slot(named[3], rest, lambda: message_names(document, at, part), True)
    if path := re.fullmatch(_PATH, typed):
        return value.slot(path[4], r"\w*", lambda: _members(document, at, path), True)
    if key := re.fullmatch(r"properties(?:Exist)?:!?([\w.-]*)", typed):
        return value.slot(key[1], r"[\w.-]*", lambda: property_keys(document, closing))
    if bean := re.fullmatch(r"(?:bean|ref):([\w$-]*)", typed):
        return value.slot(bean[1], r"[\w$-]*", lambda: bean_names(document), True)
    if file := re.fullmatch(r"file:([\w.]*)", typed):
        names = sorted(dialect_of(document.catalog).file_functions)
        functions = [Candidate(name, CandidateKind.FUNCTION, suffix=closing) for name in names]
        return value.slot(file[1], r"[\w.]*", lambda: functions)
    if re.fullmatch(r"[\w-]*", typed):
        is_body = re.match(r"body\b", typed + value.after) is not None
        return value.slot(typed, r"[\w-]*", lambda: _functions(document, at, is_body), is_body)
    return None


def message_names(
    document: Document, offset: int, part: Part, is_set: bool = False
) -> Iterator[Candidate]:
    """Yields the names that the message has here. A step may also set those that producers read."""
    file, documented = document.bound(), _documented_names(document, part)
    for each in _state(document, offset).names(part).present():
        verb = "is set" if each.presence is Presence.SET else "may be set"
        option = documented.get(each.name)
        causes = flow_of(file, document.semantics).related(each.value.cause) if file else ()
        yield Candidate(
            each.name,
            CandidateKind.MESSAGE_PART,
            shown_types(each.value) or (type_name(option) if option else NOUNS[part]),
            (f"The {NOUNS[part]} {verb} at this step.", *([option.description] if option else [])),
            rank=int(each.is_from_component),
            is_offered=COMPUTED not in each.name,
            declared_at=causes[0][0] if causes else None,
        )

    if is_set and part is Part.HEADER and file:
        yield from _headers_for_producers(document, file, document.position(offset))


def _headers_for_producers(
    document: Document, file: BoundFile, position: tuple[int, int]
) -> Iterator[Candidate]:
    """Yields the headers that the producers between the position and the next route read."""
    for bound in file.endpoints:
        step = bound.endpoint.visit.step
        if (step.at.line, step.at.column) < position or bound.component is None:
            continue
        if step.name == "from":
            return

        component = document.catalog.described(Kind.COMPONENT, bound.component.name)
        for option in component.headers.values() if component else ():
            yield Candidate(
                option.name,
                CandidateKind.MESSAGE_PART,
                f"{type_name(option)}, for {bound.scheme}",
                (option.description,),
                rank=2,
                is_offered=not is_for_other_side(option, Role.PRODUCER),
            )


def message_at_step(document: Document, span: Span) -> tuple[str, ...]:
    """Describes the message that the step at a place gets. It gives types and names, no values."""
    state = state_at(document.semantics, document.path, span.line, span.column)
    if state is None:
        return ()

    message = described(state)
    lists = {
        "headers": message.headers,
        "exchange properties": message.properties,
        "variables": message.variables,
    }
    lines = [f"body: {message.body}"]
    for label, names in lists.items():
        shown = names if len(names) <= _MAX_LISTED_NAMES else (*names[:_MAX_LISTED_NAMES], "...")
        lines += [f"{label}: {', '.join(shown)}"] if shown not in ((), ("...",)) else []
    return tuple(lines)


def _state(document: Document, offset: int) -> State:
    return state_at(document.semantics, document.path, *document.position(offset)) or ANYTHING


def _documented_names(document: Document, part: Part) -> dict[str, Option]:
    """Returns the headers of the file's components, or the exchange properties of its steps."""
    file, catalog = document.bound(), document.catalog
    if file is None or part is Part.VARIABLE:
        return {}
    if part is Part.HEADER:
        entries = (catalog.described(Kind.COMPONENT, name) for name in file.by_component)
        return {name: it for entry in entries if entry for name, it in entry.headers.items()}
    entries = (catalog.described(Kind.MODEL, name) for name in file.by_name)
    return {
        name: it for entry in entries if entry for name, it in entry.exchange_properties.items()
    }


def _members(document: Document, offset: int, path: re.Match[str]) -> Iterator[Candidate]:
    """Yields the properties of the value that a path such as `body.lines[0]` leads to."""
    part = _PARTS.get(path[1], Part.BODY)
    if part is not Part.BODY:
        # A name can have dots of its own, as `kafka.KEY` does.
        begun = f"{path[2][1:]}{path[3]}."
        names = (it for it in message_names(document, offset, part) if it.name.startswith(begun))
        yield from (replace(each, name=each.name.removeprefix(begun)) for each in names)

    start = _state(document, offset).value(part, path[2].removeprefix(".")).types
    types = TypeSystem(document.semantics, Text("", document.source, 1, 1, 1))
    reached = follow_path(start, path[3], types) if path[3] else start
    if isinstance(reached, BadAccess):
        return

    for name in member_names(reached, types):
        result = follow_path(reached, f".{name}", types)
        detail = "" if isinstance(result, BadAccess) else shown_types(Value(result))
        owner = (f"It is a property of {shown_types(Value(reached))}.",)
        yield Candidate(name, CandidateKind.MESSAGE_PART, detail, owner)


def _functions(document: Document, offset: int, needs_type: bool) -> Iterator[Candidate]:
    simple = document.catalog.described(Kind.LANGUAGE, "simple")
    titles = simple.functions.items() if simple else ()
    listed = {re.split("[(:.]", title)[0]: function for title, function in reversed(list(titles))}

    for form in sorted({*dialect_of(document.catalog).forms, *(f"{name}." for name in _PARTS)}):
        name = form.rstrip("(:.")
        function = listed.get(name)
        detail = function.name if function and function.name != name else ""
        if name == "body" and needs_type:
            detail = shown_types(_state(document, offset).body)
        yield Candidate(
            name,
            CandidateKind.FUNCTION,
            detail,
            (function.description,) if function else (),
            suffix=form[len(name) :],
            rank=0 if name in ("body", *_PARTS) else 1,
            deprecated=bool(function and function.deprecated),
        )
