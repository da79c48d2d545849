"""A value that fits a schema: the contract's own example, or else one made from the types."""

from typing import Any

from kit.routes.openapi.document import Json, as_list, as_map, followed

_MAX_DEPTH = 8
_MAX_VALUES = 200

_BY_FORMAT = {
    "date": "2024-01-01",
    "date-time": "2024-01-01T00:00:00Z",
    "email": "user@example.com",
    "uri": "https://example.com",
    "uuid": "00000000-0000-0000-0000-000000000001",
}


def given_example(document: Json, owner: Json) -> Any:
    """Of a media type or a parameter. None if it has none."""
    examples = (followed(document, each) for each in as_map(owner.get("examples")).values())
    return owner.get("example", next((it["value"] for it in examples if "value" in it), None))


def example_of(document: Json, owner: Json) -> Any:
    given = given_example(document, owner)
    return _Maker(document).value(owner.get("schema"), ()) if given is None else given


class _Maker:
    def __init__(self, document: Json) -> None:
        self.document = document
        self.left = _MAX_VALUES

    def value(self, written: object, within: tuple[object, ...]) -> Any:
        """None where the schema refers to itself, or is past the limits."""
        reference = as_map(written).get("$ref")
        self.left -= 1
        if self.left < 0 or len(within) > _MAX_DEPTH or (reference and reference in within):
            return None

        schema, within = followed(self.document, written), (*within, reference)
        stated = [schema[key] for key in ("example", "const", "default") if key in schema]
        if stated := stated + as_list(schema.get("examples")) + as_list(schema.get("enum")):
            return stated[0]

        choices = as_list(schema.get("oneOf")) or as_list(schema.get("anyOf"))
        parts = [self.value(part, within) for part in as_list(schema.get("allOf")) + choices[:1]]
        if parts and not isinstance(parts[0], dict):
            return parts[0]
        if parts or "properties" in schema:
            inherited = {name: it for part in parts for name, it in as_map(part).items()}
            return inherited | self._properties(schema, within)
        return self._of_type(schema, within)

    def _properties(self, schema: Json, within: tuple[object, ...]) -> Json:
        values = (
            (name, self.value(each, within))
            for name, each in as_map(schema.get("properties")).items()
            if not as_map(each).get("writeOnly")
        )
        return {name: value for name, value in values if value is not None}

    def _of_type(self, schema: Json, within: tuple[object, ...]) -> Any:
        types = as_list(schema.get("type")) or [schema.get("type")]
        if "array" in types:
            item = self.value(schema.get("items"), within)
            return [] if item is None else [item]
        if "string" in types:
            return _BY_FORMAT.get(str(schema.get("format")), "string")
        if "integer" in types or "number" in types:
            return schema.get("minimum", 1)
        return True if "boolean" in types else {}
