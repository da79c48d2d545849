"""What Java code does through Camel's own classes: the Exchange, and the expression builders."""

import re
from collections.abc import Sequence

from kit.class_path.java_type import JavaType
from kit.features.scaffolds.samples.classes import converted
from kit.features.scaffolds.samples.java_frames import Handle, Held, value_of
from kit.features.scaffolds.samples.languages import PREDICATE, Languages, namespaces_in
from kit.features.scaffolds.samples.message import UNKNOWN, Message, Value, combined, either
from kit.features.scaffolds.samples.paths import json_path, xml_path
from kit.features.scaffolds.samples.run import Run
from kit.routes.effects import PART_OF_ACCESSOR, Part
from kit.routes.java_code.message_calls import MAP_VERBS
from kit.semantics.java_types.type_system import TypeSystem
from kit.sources.source import Source

_ACCESSOR = re.compile(r"(get|set|remove)(?:Mandatory)?(Body|Header|Property|Variable)")
_MAPS = {"getHeaders": Part.HEADER, "getProperties": Part.PROPERTY, "getVariables": Part.VARIABLE}
_BUILDERS = {"header": Part.HEADER, "exchangeProperty": Part.PROPERTY, "variable": Part.VARIABLE}


def handle_call(
    handle: Handle,
    name: str,
    arguments: Sequence[Held],
    wanted: JavaType | None,
    run: Run,
    types: TypeSystem,
) -> Held:
    """`wanted` is the class that the call gives as its last argument."""
    message, values = handle.message, list(map(value_of, arguments))
    if name in ("getIn", "getMessage", "getExchange"):
        return Handle(message)
    if name in _MAPS:
        return Handle(message, _MAPS[name])
    if handle.part and name == "containsKey" and values[0].constant:
        return message.get(handle.part, values[0].constant).compared("null").negated()

    if handle.part and name in MAP_VERBS:
        verb, part = MAP_VERBS[name], handle.part
    elif accessor := _ACCESSOR.fullmatch(name):
        verb, part = accessor[1], PART_OF_ACCESSOR[accessor[2]]
    else:
        if name == "getOut" or not re.match("get|is|has", name):
            message.loosen()
        return handle if name == "getOut" else UNKNOWN

    key = "" if part is Part.BODY else values.pop(0).constant if values else None
    if key is None:
        if verb != "get":
            message.loosen()
        return UNKNOWN
    if verb == "get":
        value = message.get(part, key)
        value = _with_default(value, values[0]) if len(values) > (wanted is not None) else value
        return converted(value, wanted, types) if wanted else value._replace(is_text=False)

    value = values[0] if verb == "set" and values else UNKNOWN
    if not run.is_sure:
        old = message.body if part is Part.BODY else UNKNOWN
        value = either(value, old).loosened()
    message.set(part, key, value)
    return UNKNOWN


def _with_default(value: Value, default: Value) -> Value:
    if value.sample is None or not value.sample.is_plain or not value.sample.name:
        return value
    # The default is a value that the code is sure to accept.
    if default.constant is not None:
        value.sample.prefer(default.constant)
    return value if value.compared("null").steer(False) is False else value.loosened()


def built_expression(
    name: str,
    values: Sequence[Value],
    wanted: JavaType | None,
    message: Message,
    languages: Languages,
    source: Source,
) -> Value | None:
    """Follows a call such as `header("id")`. Returns None for another method."""
    text = values[0].constant if values else None
    if name in ("and", "or") and values:
        return combined(list(values), deciding=name == "or")
    if name == "not" and values:
        return values[0].negated()
    if name == "constant" and values:
        return values[0] if text is None else languages.literal(text)

    if name in ("body", "bodyAs"):
        value = message.body
    elif text is None:
        return None
    elif name in _BUILDERS:
        value = message.get(_BUILDERS[name], text)
    elif name == "simple":
        value = (languages.predicate if PREDICATE.match(text) else languages.simple)(text, message)
    elif name in ("jsonpath", "jq"):
        value = json_path(message.body, text).loosened()
    elif name == "xpath":
        value = xml_path(message.body, text, namespaces_in(source)).loosened()
    else:
        return None
    return languages.converted(value, wanted.name) if wanted else value
