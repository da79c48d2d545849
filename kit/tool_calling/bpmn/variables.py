"""Process variables as the engine's REST API has them."""

from base64 import b64decode, b64encode
from typing import Any

import msgspec

from kit.record import Record

# A String's column holds 4,000 characters, but on Oracle 2,000.
_LONGEST_STRING_BYTES = 2_000
_JSON = "application/json"
_JAVA_TYPES: dict[type, str] = {
    str: "java.lang.String",
    dict: "java.util.HashMap",
    list: "java.util.ArrayList",
}


class Variable(Record, frozen=True):
    type: str | None
    value: Any
    value_info: dict[str, Any] = {}

    @property
    def needs_engine(self) -> bool:
        """Says whether only the engine can read it: a file or a serialized Java object."""
        is_json = self.value_info.get("serializationDataFormat") == _JSON
        return self.type == "File" or (self.type == "Object" and not is_json)


def encoded(value: object, has_spin: bool) -> Variable:
    """Converts a value. Long text, maps and lists become objects with Spin, or else text."""
    match value:
        case None:
            return Variable("Null", None)
        case bool():
            return Variable("Boolean", value)
        case int():
            return Variable("Integer", value)
        case bytes():
            return Variable("Bytes", b64encode(value).decode())
        case str() if len(value.encode()) <= _LONGEST_STRING_BYTES and "\0" not in value:
            return Variable("String", value)
        case str() if not has_spin:
            return encoded(value.encode(), has_spin)

    text = msgspec.json.encode(value).decode()
    if not has_spin:
        return encoded(text, has_spin)
    info = {"serializationDataFormat": _JSON, "objectTypeName": _JAVA_TYPES[type(value)]}
    return Variable("Object", text, info)


def decoded(variable: Variable) -> Any:
    """Returns the value, with bytes as text. Raises ValueError if it doesn't fit its type."""
    if not isinstance(variable.value, str):
        return variable.value
    if variable.type == "Bytes":
        return b64decode(variable.value).decode()
    if variable.type in ("Json", "Object"):
        return msgspec.json.decode(variable.value)
    return variable.value
