"""A tool's parameters, and the checking and coercion of a call's arguments."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from kit.errors import UsageError
from kit.near_names import near_names
from kit.plain_text import one_line
from kit.record import Record
from kit.tools.schemas import argument_schema

_SHOWN_ERRORS = 10
_SHOWN_CHARACTERS = 300


class Parameter(Record, frozen=True):
    name: str
    wire_name: str
    annotation: Any
    required: bool = False
    default: Any = None


def input_schema(parameters: Sequence[Parameter]) -> dict[str, Any]:
    properties = {}
    for parameter in parameters:
        schema = properties[parameter.wire_name] = argument_schema(parameter.annotation)
        # Empty, zero and false defaults are left out, to save space in the agent's context.
        if parameter.default:
            schema["default"] = msgspec.json.decode(msgspec.json.encode(parameter.default))

    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    if required := [parameter.wire_name for parameter in parameters if parameter.required]:
        schema["required"] = required
    return schema


def checked(
    tool_name: str, parameters: Sequence[Parameter], arguments: Mapping[str, object]
) -> dict[str, Any]:
    """Returns the arguments by their Python names. One UsageError lists all bad arguments."""
    known = {parameter.wire_name: parameter for parameter in parameters}
    given = {name: value for name, value in arguments.items() if not _is_absent(value)}

    values = {}
    errors = [
        f"'{name}' is required"
        for name, parameter in known.items()
        if parameter.required and name not in given
    ]
    for name, value in given.items():
        if len(errors) == _SHOWN_ERRORS:
            break
        if name not in known:
            errors.append(_unknown(name, known))
            continue
        try:
            values[known[name].name] = _value_of(known[name], value)
        except _ChoiceError as error:
            errors.append(str(error))
        except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
            errors.append(f"'{name}': {str(error).replace(' | null', '')[:_SHOWN_CHARACTERS]}")

    if errors:
        raise UsageError(f"{tool_name}: " + "; ".join(map(one_line, errors)))
    return values


def _value_of(parameter: Parameter, value: object) -> Any:
    try:
        return _converted(value, parameter.annotation)
    except msgspec.ValidationError:
        coerced = _coerced(parameter.wire_name, value, argument_schema(parameter.annotation))
        return _converted(coerced, parameter.annotation)


def _converted(value: object, annotation: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # Encoding refuses lone surrogates, which would break whatever is written from them.
    return msgspec.json.decode(msgspec.json.encode(value), type=annotation)


def _unknown(name: str, known: Mapping[str, Parameter]) -> str:
    name = name[:_SHOWN_CHARACTERS]
    if near := near_names(name, known, limit=1):
        return f"unknown argument '{name}' (did you mean '{near[0]}'?)"
    return f"unknown argument '{name}' (known: {', '.join(known) or 'none'})"


class _ChoiceError(ValueError):
    """A value is not one of the allowed choices. The message lists them."""


def _is_absent(value: object) -> bool:
    # The Java server's schemas require nearly everything, so clients send "" for "not set".
    return value is None or (isinstance(value, str) and not value.strip())


def _coerced(name: str, value: Any, schema: Mapping[str, Any]) -> Any:
    """Returns the value in the schema's type, or unchanged if its meaning is ambiguous.

    Models quote numbers and capitalise choices, and some clients send a list as its JSON text.
    """
    if choices := schema.get("enum"):
        return _choice(name, value, choices)

    kind = schema.get("type")
    if isinstance(value, str) and kind not in (None, "string"):
        value = _from_text(value, schema)

    if kind == "array" and isinstance(value, list):
        return [_coerced(name, item, schema["items"]) for item in value]
    if kind == "array" and isinstance(value, dict):
        return [_coerced(name, value, schema["items"])]
    if isinstance(value, dict) and (fields := schema.get("properties")):
        return {
            key: _coerced(f"{name}.{key}", item, fields.get(key, {}))
            for key, item in value.items()
            if not _is_absent(item)
        }
    return value


def _choice(name: str, value: object, choices: list[object]) -> object:
    for choice in choices:
        if _letters(choice) == _letters(value):
            return choice
    raise _ChoiceError(f"'{name}' must be one of {', '.join(map(str, choices))}")


def _letters(value: object) -> str:
    return "".join(filter(str.isalnum, str(value).lower()))


def _from_text(text: str, schema: Mapping[str, Any]) -> object:
    kind, required = schema["type"], schema.get("required", ())
    if kind not in ("array", "object") or text.lstrip().startswith(("[", "{")):
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(text.lower() if kind == "boolean" else text)
    elif kind == "array":
        return [text]
    elif len(required) == 1:
        return {required[0]: text}
    return text
