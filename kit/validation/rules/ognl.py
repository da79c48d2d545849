"""Rules about the paths in Simple, such as `${body.items[0].name}`, on values of a known type."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from kit.class_path.java_type import JSON_VALUE, NULL, STRING, JavaType
from kit.near_names import certain_name, extended_names, misspelt_name
from kit.routes.effects import Part
from kit.routes.simple.model import Function
from kit.routes.walk import Expression, Role, Visit
from kit.semantics.flow.analysis import flow_of
from kit.semantics.flow.assumed import noun_of, value_read
from kit.semantics.flow.names import Presence
from kit.semantics.flow.reads import part_of
from kit.semantics.flow.state import State
from kit.semantics.flow.values import Value, caused
from kit.semantics.java_types.ognl import BadAccess, Outcome, follow_path, member_names
from kit.semantics.java_types.type_system import Family, TypeSystem, described
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, simple_of
from kit.semantics.whole_application import BoundFile, per_file
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, nearest, quoted, rule

_PATH_START = re.compile(r"\??[.\[]")
_TYPE_TEST = re.compile(r" !?is |\.class\b|getClass")
_EXPECTS_NULL = re.compile(r"\bnull\b|\?:")
_EVALUATED_OPTIONS = {"sql": "query", "bean": "method", "file": "fileName"}
_OTHER_MESSAGES = ("batch", "useMessageBodyForSql", "prepareStatementStrategy")
_QUIET_LEVELS = ("DEBUG", "TRACE", "OFF")
_USUAL_BODIES = ("java.io.File", "java.io.InputStream", "java.time.LocalDate", "org.w3c.dom.Node")
_MAX_LISTED = 12
_FIRST_ITEM = "take an item first, as in [0], or split it"


class _Path(NamedTuple):
    value: Value
    noun: str
    text: Text


@rule("unknown-member", Level.ERROR)
def unknown_member(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A path in Simple reads a property, a method, a key or a position that the value can't have.

    `${body.total}` calls `getTotal()` or `total()`. It reads neither a field nor a key of a Map,
    which is `${body[total]}`. kit knows a value's type from the steps before, from the project's
    code and from the jars, and it also checks the paths on headers, properties and variables.

    ```yaml wrong
    - from:
        uri: direct:orders
        steps:
          - unmarshal: {json: {}}
          - log: Order ${body.id}
    ```
    ```yaml right
    - from:
        uri: direct:orders
        steps:
          - unmarshal: {json: {}}
          - log: Order ${body[id]}
    ```
    """
    return (each for rule_id, each in _findings(file, semantics) if rule_id == "unknown-member")


@rule("unknown-map-key", Level.WARNING)
def unknown_map_key(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A path in Simple reads a key that the Map doesn't have, so it always gives null.

    kit knows the keys of a row from the columns of its query, and those of a Map that code fills.

    ```yaml wrong
    - from:
        uri: direct:customer
        steps:
          - to: sql:select name, tier from customer?outputType=SelectOne
          - log: ${body[level]}
    ```
    ```yaml right
    - from:
        uri: direct:customer
        steps:
          - to: sql:select name, tier from customer?outputType=SelectOne
          - log: ${body[tier]}
    ```
    """
    return (each for rule_id, each in _findings(file, semantics) if rule_id == "unknown-map-key")


@also("empty-body")
def path_on_empty_body(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    return (each for rule_id, each in _findings(file, semantics) if rule_id == "empty-body")


@per_file
def _findings(file: BoundFile, semantics: Semantics) -> list[tuple[str, Finding]]:
    found = []
    for expression in (*file.expressions, *_in_options(file)):
        text, visit = expression.text.value, expression.visit
        tests_type = _TYPE_TEST.search(text) and (expression.predicate or "?" in text)
        if expression.language not in SIMPLE_LANGUAGES or visit.disabled or tests_type:
            continue
        for function in simple_of(expression, semantics).functions:
            if not _PATH_START.search(text, function.start, function.end):
                continue
            flow = flow_of(file, semantics)
            state = flow.before(visit)
            path = _path_of(function, expression, state, semantics)
            checked = path and _checked(path, visit, state, semantics)
            if (
                path
                and checked
                and not (checked[0] == "unknown-map-key" and _EXPECTS_NULL.search(text))
            ):
                related = flow.related(path.value.cause)
                found.append((checked[0], replace(checked[1], related=related)))
    return found


def _in_options(file: BoundFile) -> Iterator[Expression]:
    """Yields the options that a step evaluates as Simple on its message."""
    texts = [(it, it.step.options.get("method")) for it in file.named("bean", "method")]
    for each in file.of_component("sql", "bean", "file"):
        endpoint = each.endpoint
        is_plain = not (endpoint.dynamic or any(map(each.value_of, _OTHER_MESSAGES)))
        if endpoint.role is Role.PRODUCER and is_plain:
            option = _EVALUATED_OPTIONS.get(each.scheme, "")
            texts.append((endpoint.visit, each.value_of(option)))
    for visit, text in texts:
        if text and "${" in text.value and not visit.camel_context:
            yield Expression("simple", text, False, visit)


def _path_of(
    function: Function, expression: Expression, state: State, semantics: Semantics
) -> _Path | None:
    text, name, part = expression.text, function.name, part_of(function)
    start = function.argument_start
    if name == "body":
        value = value_read(state, Part.BODY, "", expression.visit, semantics)
        noun = noun_of(value, Part.BODY, "")
    elif name in ("bodyAs", "mandatoryBodyAs"):
        start = text.value.find(")", start) + 1
        written = text.value[function.argument_start : start - 1].strip("'\"")
        value, noun = Value((TypeSystem(semantics, text).named(written),)), "the converted body"
    elif name == "exception":
        value, noun = _caught(expression.visit, semantics), "the exception"
    elif part and function.key and name == part.value:
        key = re.compile(r"""['"]?\]?""").match(text.value, function.key_start + len(function.key))
        start = key.end() if key else start
        # Camel first takes the whole path for the name.
        whole = text.value[function.key_start : function.end - 1]
        names = state.names(part)
        if names.get(function.key).presence is not Presence.SET or whole.lower() in names.entries:
            return None
        value = value_read(state, part, function.key, expression.visit, semantics)
        noun = noun_of(value, part, function.key)
    else:
        return None

    path = text.part(start, function.end - 1)
    types = TypeSystem(semantics, text)
    if not value.types and (own := [it for it in value.likely if types.source_class(it.name)]):
        value = replace(value, types=tuple(own))
    return _Path(value, noun, path) if value.types and _PATH_START.match(path.value) else None


def _caught(visit: Visit, semantics: Semantics) -> Value:
    """Returns the exception in a handler, if that is one of the project's own."""
    handler = visit.parent
    while handler and handler.step.name not in ("onException", "doCatch"):
        handler = handler.parent
    if handler is None:
        return Value()

    types = TypeSystem(semantics, handler.step.at)
    names = (each.value for each in handler.step.children if each.name == "exception")
    caught = tuple(types.named(each.value) for each in names if each)
    return Value(caught, caused(handler, "the exception is caught here"))


def _checked(
    path: _Path, visit: Visit, state: State, semantics: Semantics
) -> tuple[str, Finding] | None:
    if path.value.types == (NULL,):
        message = "there is no body here: the consumer provides none, and no step has set one"
        is_empty = path.value is state.body and not path.text.value.startswith("?")
        return ("empty-body", Finding(path.text, message, subject="simple")) if is_empty else None
    if path.noun == "the exception" and re.match(r"\??\.(stacktrace|exchange)\b", path.text.value):
        return None

    types = TypeSystem(semantics, path.text)
    bad = follow_path(path.value.types, path.text.value, types)
    if not isinstance(bad, BadAccess):
        return None

    access = bad.access
    at = path.text.part(access.start, access.end)
    holder = path.noun if bad.is_first else f"the value before {quoted(access.name)}"
    is_likely = path.value.likely not in ((), (STRING,))
    if is_likely and not _is_slip(bad, types):
        return None
    opening = f"{holder} {'may be' if is_likely else 'is'} {described(bad.types)}"
    if bad.outcome is Outcome.GIVES_NULL:
        keys = [key for each in bad.types for key, _ in each.entries]
        message = f"{opening} with no key {quoted(access.name)}, so this is always null"
        return "unknown-map-key", Finding(at, message, nearest(access.name, keys), subject=at.value)

    level = visit.step.options.get("loggingLevel")
    is_quiet = level is not None and level.value.upper() in _QUIET_LEVELS
    is_certain = bad.outcome is Outcome.FAILS and state.is_certain(path.value) and not is_quiet
    # A caller that is yet to be written can only send an object of a class that has the member.
    if is_likely or (
        path.value.is_unseen and (access.is_index or _is_any_member(access.name, types))
    ):
        is_certain = False
    kind = "property" if access.arguments is None else "method"
    lacks = f"no {'index' if access.is_index else kind} {quoted(access.name)}"
    names = [] if access.is_index else member_names(bad.types, types)
    finding = Finding(
        at,
        f"{opening}, which has {lacks}",
        _advice(bad, names, types),
        certain_name(access.name, names) if types.source_class(bad.types[0].name) else None,
        None if is_certain else Level.WARNING,
        access.name,
    )
    return "unknown-member", finding


def _is_slip(bad: BadAccess, types: TypeSystem) -> bool:
    """Whether the member is hardly meant for a value of some other class."""
    name = bad.access.name
    if bad.access.is_index:
        return False
    names = member_names(bad.types, types)
    is_near = misspelt_name(name, names) or extended_names(name, names)
    return bool(is_near) or not _is_any_member(name, types)


def _is_any_member(name: str, types: TypeSystem) -> bool:
    stem = name[:1].upper() + name[1:]
    names = (name, f"get{stem}", f"is{stem}")
    usual = (JSON_VALUE, *map(JavaType, _USUAL_BODIES))
    is_usual = not isinstance(follow_path(usual, f".{names[0]}", types), BadAccess)
    return is_usual or any(map(types.semantics.facts_with_tests.names_in_code, names))


def _advice(bad: BadAccess, names: list[str], types: TypeSystem) -> str | None:
    name, first = bad.access.name, bad.types[0]
    short = re.sub(r"^get([A-Z])", lambda match: match[1].lower(), name)
    own = types.source_class(first.name)
    if own and any(each.name == short for each in own.fields) and short not in names:
        return f"add a getter for the field {quoted(short)}"

    match types.family(first.name) if first != JSON_VALUE else Family.MAP:
        case Family.MAP:
            return f"read the key with [{short}]"
        case Family.COLLECTION if not certain_name(name, names):
            is_text = first.argument(0) == STRING
            return "use a position, or give the rows keys" if is_text else _FIRST_ITEM
        case Family.TEXT | Family.BINARY if not certain_name(name, names):
            return "unmarshal it first"
    if bad.access.is_index:
        return f"read the property with .{name}" if name.isidentifier() else None
    listed = f"its properties are {', '.join(names)}" if own and names else None
    return nearest(short, names) or (listed if len(names) <= _MAX_LISTED else None)
