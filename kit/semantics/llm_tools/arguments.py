"""Reads a tool's arguments, from `parameter.*` or from its `argSchema`."""

import json
import re

from kit.semantics.llm_tools.configured import Configured, is_known
from kit.semantics.llm_tools.model import Argument, Schema
from kit.semantics.model import Semantics
from kit.sources.source import UnreadableError

PARAMETER = "parameter."

_JSON_TOKEN = r'"(?:[^"\\]|\\.)*+"|[{}\[\]]|[^\s,:{}\[\]"]+|"'
_CONSTRAINTS = ("enum", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")


def schema_of(endpoint: Configured, semantics: Semantics) -> Schema | None:
    given = endpoint.value("argSchema")
    if given is None or not given.value.strip():
        return None
    text = given.value.strip()
    if not is_known(given):
        return Schema(given)

    if re.fullmatch(r"[a-z]+:[^\n]*", text):
        # `missing-resource` reports a file that isn't there.
        path = semantics.resources.find(text.removeprefix("resource:"))
        if path is None:
            return Schema(given)
        try:
            text = semantics.resources.source(path).text
        except UnreadableError as error:
            return Schema(given, error=f"can't be read: {error.cause}")
        if "{{" in text:
            return Schema(given)

    if re.fullmatch(r"[\w./-]+\.json", text):
        return Schema(given, error="is taken for JSON unless it starts with classpath: or file:")
    try:
        document = parse_camel_json(text)
    except RecursionError:
        return Schema(given, error="is nested too deeply")
    except ValueError as error:
        return Schema(given, error=f"is not JSON: {error}")
    if not isinstance(document, dict):
        return Schema(given, error="is not a JSON object")
    return Schema(given, document)


def arguments_of(endpoint: Configured, schema: Schema | None) -> tuple[Argument, ...] | None:
    is_open = endpoint.value("parameters") or endpoint.value("camelToolParameter")
    if is_open or (schema and not schema.properties):
        return None

    arguments: dict[str, Argument] = {}
    for key, _ in endpoint.under(PARAMETER):
        name, _, detail = key.value.partition(".")
        first = arguments.setdefault(name, Argument(key.part(0, len(name))))
        if detail == "enum":
            arguments[name] = Argument(first.name, detail)

    if schema is None:
        return tuple(arguments.values())

    for name, rules in schema.properties.items():
        keywords = (each for each in _CONSTRAINTS if isinstance(rules, dict) and each in rules)
        start = schema.at.value.find(f'"{name}"') + 1
        at = schema.at.part(start, start + len(name)) if start else schema.at.becomes(name)
        arguments[name] = Argument(at, next(keywords, None))
    return tuple(arguments.values())


def parse_camel_json(text: str) -> object:
    """Reads JSON as Camel's Jsoner does: it ignores commas and colons, and keeps unknown escapes.

    Raises the error of `json.loads` for the original text.
    """
    try:
        return json.loads(text)
    except ValueError as error:
        try:
            return json.loads(_as_standard_json(text), strict=False)
        except ValueError:
            raise error from None


def _as_standard_json(text: str) -> str:
    written = []
    open_brackets, counts = [""], [0]
    for token in re.findall(_JSON_TOKEN, text, re.DOTALL):
        if token not in "}]":
            if counts[-1]:
                written.append(":" if open_brackets[-1] == "{" and counts[-1] % 2 else ",")
            counts[-1] += 1
        elif len(counts) > 1:
            del open_brackets[-1], counts[-1]

        if token in "{[":
            open_brackets.append(token)
            counts.append(0)
        written.append(re.sub(r'(\\["\\/bfnrtu])|\\', lambda found: found[1] or r"\\", token))
    return "".join(written)
