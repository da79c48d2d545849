"""Rules about how a tool declares its arguments."""

from collections.abc import Iterator
from typing import Any

from kit.semantics.llm_tools.arguments import PARAMETER
from kit.semantics.llm_tools.configured import is_known
from kit.semantics.llm_tools.model import Schema, Tool, Wiring
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, misspelt, quoted, rule

_OTHER_TYPES = ("integer", "int", "long", "number", "double", "float", "boolean", "bool")
_TYPES = ("string", *_OTHER_TYPES)
_BOOLEANS = ("true", "false")
_DETAILS = ("description", "required", "enum")


@rule("invalid-tool-schema", Level.ERROR)
def invalid_tool_schema(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """Camel refuses a tool's `argSchema`, or it is not valid JSON Schema 2020-12.

    Camel needs a JSON object with `properties`, and `required` may name only those properties.
    The tool must not also have `parameter.*` options. Other errors in the schema are warnings,
    unless the MCP server publishes the tool.

    ```yaml wrong
    - from:
        uri: ai-tool:get_order
        parameters:
          tags: orders
          description: Shows an order
          argSchema: '{"properties": {"id": {"type": "string"} }, "required": ["order"]}'
        steps: [setBody: {constant: done}]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order
        parameters:
          tags: orders
          description: Shows an order
          argSchema: '{"properties": {"id": {"type": "string"} }, "required": ["id"]}'
        steps: [setBody: {constant: done}]
    ```
    """
    for tool in wiring.tools:
        if (schema := tool.schema) is None:
            continue
        name = tool.name.value
        if tool.endpoint.under(PARAMETER):
            message = "a tool can't have both argSchema and parameter.*, so Camel fails to start"
            yield Finding(schema.at, message, subject=name)
        elif error := schema.error or _refused_by_camel(schema):
            yield Finding(schema.at, f"Camel fails to start: argSchema {error}", subject=name)
        elif schema.document and (error := _against_the_standard(schema.document)):
            message = f"argSchema is not valid JSON Schema 2020-12: {error}"
            yield Finding(schema.at, message, level=_unless_published(tool, wiring), subject=name)


def _unless_published(tool: Tool, wiring: Wiring) -> Level:
    """Only the MCP server enforces a schema, so only a published tool gets an error."""
    return Level.ERROR if wiring.is_published(tool) else Level.WARNING


def _refused_by_camel(schema: Schema) -> str | None:
    if schema.document is None:
        return None
    if schema.document.get("type") not in (None, "object"):
        return "must have the type 'object' at its root"
    if not schema.properties:
        return "must have at least one entry in 'properties' at its root"

    required = schema.document.get("required")
    if required is None:
        return None
    if not isinstance(required, list):
        return "must have an array as 'required'"
    undeclared = (str(name) for name in required if str(name) not in schema.properties)
    return next((f"requires {quoted(name)}, which it doesn't declare" for name in undeclared), None)


def _against_the_standard(document: dict[str, Any]) -> str | None:
    import jsonschema_rs

    try:
        # With no `$schema`, the dialect is 2020-12 and nothing is fetched.
        jsonschema_rs.meta.validate({key: document[key] for key in document if key != "$schema"})
    except jsonschema_rs.ValidationError as error:
        place = "/".join(map(str, error.instance_path))
        return f"{quoted(str(error.instance))} is not allowed at /{place}"
    except ValueError as error:
        return str(error)
    return None


@rule("misread-tool-parameter", Level.WARNING)
def misread_tool_parameter(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """Camel reads a tool's `parameter.*` option differently than intended.

    An unknown type becomes a string, an unknown key is ignored, and only `true` makes a parameter
    required. Two cases are errors. A parameter whose name starts with `camel` never reaches the
    route. In a published tool, no value can match an `enum` on a number or a boolean.

    ```yaml wrong
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order&parameter.id=intger
        steps: [setBody: {constant: done}]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order&parameter.id=integer
        steps: [setBody: {constant: done}]
    ```
    """
    for tool in wiring.tools:
        if tool.is_old:
            continue
        for argument in tool.arguments or ():
            name = argument.name
            if name.value.lower().startswith(("camel", "org.apache.camel.")):
                message = f"{quoted(name.value)} never arrives: Camel reserves the prefix 'camel'"
                yield Finding(name, message, level=Level.ERROR, subject=name.value)

        entries = tool.endpoint.under(PARAMETER)
        types = {key.value: setting.value.value.strip().lower() for key, setting in entries}
        for key, setting in entries:
            name_part, dot, _ = key.value.partition(".")
            detail = key.part(len(name_part) + 1)
            if not dot:
                yield from _unknown_type(key, setting.value)
            elif detail.value == "enum" and types.get(name_part) in _OTHER_TYPES:
                message = f"enum values are strings, so none fits the type {types[name_part]}"
                level = _unless_published(tool, wiring)
                yield Finding(detail, message, "make it a string, or use argSchema", None, level)
            else:
                yield from _ignored_detail(name_part, detail, setting.value)


def _unknown_type(name: Text, type_name: Text) -> Iterator[Finding]:
    lower = type_name.value.strip().lower()
    if lower in _TYPES or not lower or not is_known(type_name):
        return
    message = f"Camel has no parameter type {quoted(type_name.value)}, and treats it as a string"
    if lower in ("array", "object", "list", "map"):
        yield Finding(type_name, message, "declare it in argSchema", subject=name.value)
    else:
        yield misspelt(type_name, message, _TYPES)


def _ignored_detail(name: str, detail: Text, value: Text) -> Iterator[Finding]:
    if detail.value not in _DETAILS:
        message = f"Camel ignores {quoted(detail.value)}: a parameter has {', '.join(_DETAILS)}"
        if detail.value == "type":
            yield Finding(detail, message, f"write the type as {PARAMETER}{name}", subject=name)
        else:
            yield misspelt(detail, message, _DETAILS)
    elif detail.value == "required" and is_known(value) and value.value.lower() not in _BOOLEANS:
        message = f"{quoted(name)} stays optional, since {quoted(value.value)} is not 'true'"
        yield Finding(detail, message, subject=name)
