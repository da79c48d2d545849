"""Reads the JSON Schemas that Citrus generates from its Java classes."""

from collections.abc import Iterator
from typing import Any

Schema = dict[str, Any]

_COMBINERS = ("allOf", "anyOf", "oneOf")
_FOR_EDITORS = ("title", "$comment", "$schema")


def _parts(schema: Schema) -> Iterator[Schema]:
    yield schema
    for combiner in _COMBINERS:
        for part in schema.get(combiner, ()):
            yield from _parts(part)


def flattened(schema: Schema) -> Schema:
    """One schema with the keywords and the properties of all its alternatives.

    Citrus writes a property that excludes others as `{}`, and its real schema in a `oneOf`.
    """
    whole: Schema = {}
    properties: Schema = {}
    for part in _parts(schema):
        whole = part | whole
        for name, inner in part.get("properties", {}).items():
            properties[name] = properties.get(name) or inner
    return whole | {"properties": properties, "required": schema.get("required", [])}


def properties_of(schema: Schema) -> dict[str, Schema]:
    """Returns the properties of an object, or those of a list's items."""
    whole = flattened(schema)
    return properties_of(whole["items"]) if "items" in whole else dict(whole["properties"])


def pruned(schema: Schema, depth: int) -> Schema:
    """Removes the hints for editors, and the properties of objects `depth` levels down."""
    if depth == 0 and "properties" in schema:
        return {key: schema[key] for key in ("type", "description") if key in schema}

    kept = {key: value for key, value in schema.items() if key not in _FOR_EDITORS}
    if "properties" in schema:
        inner = schema["properties"].items()
        kept["properties"] = {name: pruned(each, depth - 1) for name, each in inner}
    if "items" in schema:
        kept["items"] = pruned(schema["items"], depth)
    for combiner in filter(schema.__contains__, _COMBINERS):
        kept[combiner] = [pruned(part, depth) for part in schema[combiner]]
    return kept
