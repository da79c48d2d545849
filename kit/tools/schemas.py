"""Builds JSON Schemas from Python types, without $ref or unions, which some clients reject."""

from typing import Any

import msgspec.inspect as types

Schema = dict[str, Any]

_SCALARS: dict[type[types.Type], str] = {
    types.StrType: "string",
    types.BoolType: "boolean",
    types.IntType: "integer",
    types.FloatType: "number",
    types.DateType: "string",
    types.DateTimeType: "string",
}
_BOUNDS = {"ge": "minimum", "le": "maximum", "pattern": "pattern"}


def argument_schema(annotation: object) -> Schema:
    return _schema(types.type_info(annotation), (), is_input=True)


def result_schema(annotation: object) -> Schema:
    """Only `status` is required, since a call that fails has none of the tool's own fields."""
    return _schema(types.type_info(annotation), (), is_input=False) | {"required": ["status"]}


def _schema(kind: types.Type, enclosing: tuple[type, ...], is_input: bool) -> Schema:
    match kind:
        case types.Metadata():
            described = kind.extra_json_schema or {}
            return _schema(kind.type, enclosing, is_input) | described
        case types.UnionType():
            # None is never sent: it stands for a field or an argument that is left out.
            members = [
                _schema(member, enclosing, is_input)
                for member in kind.types
                if not isinstance(member, types.NoneType)
            ]
            if all(member.get("type") == members[0].get("type") for member in members):
                return members[0] if len(members) == 1 else {"type": members[0]["type"]}
            return {}
        case types.EnumType():
            return _choice([member.value for member in kind.cls])
        case types.LiteralType():
            return _choice(list(kind.values))
        case types.CollectionType():
            return {"type": "array", "items": _schema(kind.item_type, enclosing, is_input)}
        case types.TupleType():
            return {"type": "array", "items": {}}
        case types.DictType():
            values = _schema(kind.value_type, enclosing, is_input)
            return {"type": "object"} | ({"additionalProperties": values} if values else {})
        case types.StructType():
            return _object(kind, enclosing, is_input)
    return _scalar(kind)


def _object(kind: types.StructType, enclosing: tuple[type, ...], is_input: bool) -> Schema:
    if kind.cls in enclosing:
        return {"type": "object"}

    properties = {
        field.encode_name: _schema(field.type, (*enclosing, kind.cls), is_input)
        for field in kind.fields
    }
    required = [field.encode_name for field in kind.fields if field.required and is_input]
    schema: Schema = {"type": "object", "properties": properties}
    return schema | {"required": required} if required else schema


def _choice(values: list[Any]) -> Schema:
    return {"type": "string" if isinstance(values[0], str) else "integer", "enum": values}


def _scalar(kind: types.Type) -> Schema:
    if type(kind) not in _SCALARS:
        return {}

    bounds = {keyword: getattr(kind, name, None) for name, keyword in _BOUNDS.items()}
    return {"type": _SCALARS[type(kind)]} | {k: v for k, v in bounds.items() if v is not None}
