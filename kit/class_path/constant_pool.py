"""The numbers, constants and type descriptors of a class file (JVM specification, chapter 4)."""

import re
import struct
from functools import lru_cache
from typing import Any, cast

UTF8, INTEGER, FLOAT, LONG, DOUBLE, CLASS, STRING, NAME_AND_TYPE = 1, 3, 4, 5, 6, 7, 8, 12

_LAYOUTS = {INTEGER: ">i", FLOAT: ">f", LONG: ">q", DOUBLE: ">d", 15: ">BH"}
_LAYOUTS |= dict.fromkeys((CLASS, STRING, 16, 19, 20), ">H")
_LAYOUTS |= dict.fromkeys((9, 10, 11, NAME_AND_TYPE, 17, 18), ">HH")

_PRIMITIVES = {"B": "byte", "C": "char", "D": "double", "F": "float", "I": "int", "J": "long"}
_PRIMITIVES |= {"S": "short", "Z": "boolean", "V": "void"}
_TYPE = r"\[{0,255}(?:[BCDFIJSZV]|L[^;]+;)"


class Cursor:
    """Reads bytes in order. Raises ValueError at their end."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    def take(self, size: int) -> bytes:
        start, self._at = self._at, self._at + size
        if self._at > len(self._data):
            raise ValueError("it ends too early")
        return self._data[start : self._at]

    def number(self, size: int = 2) -> int:
        return int.from_bytes(self.take(size))


class ConstantPool:
    """A reference to a missing constant, or to one of another kind, raises ValueError."""

    def __init__(self, cursor: Cursor) -> None:
        self._constants: dict[int, tuple[int, Any]] = {}
        index, count = 1, cursor.number()
        while index < count:
            tag = cursor.number(1)
            if tag == UTF8:
                self._constants[index] = tag, (_decoded(cursor.take(cursor.number())),)
            elif layout := _LAYOUTS.get(tag):
                values = struct.unpack(layout, cursor.take(struct.calcsize(layout)))
                self._constants[index] = tag, values
            else:
                raise ValueError(f"it has a constant of the unknown kind {tag}")
            index += 2 if tag in (LONG, DOUBLE) else 1

    def text(self, index: int) -> str:
        return str(self._get(index, UTF8)[0])

    def number(self, index: int) -> int | float:
        return cast("int | float", self._get(index, INTEGER, FLOAT, LONG, DOUBLE)[0])

    def string(self, index: int) -> str | None:
        """Returns None for a constant of another kind."""
        tag, values = self._constants.get(index, (0, ()))
        return self.text(values[0]) if tag == STRING else None

    def class_name(self, index: int) -> str:
        return _class_name(self.text(self._get(index, CLASS)[0]))

    def member(self, index: int, is_dynamic: bool = False) -> tuple[str, str, str]:
        """Returns the class, the name and the descriptor of a field or a method."""
        owner, member = self._get(index, 18) if is_dynamic else self._get(index, 9, 10, 11)
        name, descriptor = self._get(member, NAME_AND_TYPE)
        return "" if is_dynamic else self.class_name(owner), self.text(name), self.text(descriptor)

    def _get(self, index: int, *tags: int) -> Any:
        tag, values = self._constants.get(index, (0, ()))
        if tag not in tags:
            raise ValueError(f"its constant {index} is missing or of the wrong kind")
        return values


@lru_cache(maxsize=4096)
def type_name(descriptor: str) -> str:
    if not re.fullmatch(_TYPE, descriptor):
        raise ValueError("it has a malformed type descriptor")
    element = descriptor.lstrip("[")
    name = _PRIMITIVES.get(element) or element[1:-1].replace("/", ".")
    return name + "[]" * (len(descriptor) - len(element))


@lru_cache(maxsize=4096)
def signature(descriptor: str) -> tuple[tuple[str, ...], str]:
    """Returns a method's parameter types and its return type."""
    found = re.fullmatch(rf"\(((?:{_TYPE}){{0,255}})\)({_TYPE})", descriptor)
    if found is None:
        raise ValueError("it has a malformed method descriptor")
    return tuple(map(type_name, re.findall(_TYPE, found[1]))), type_name(found[2])


@lru_cache(maxsize=4096)
def _class_name(name: str) -> str:
    return type_name(name) if name.startswith("[") else name.replace("/", ".")


def _decoded(data: bytes) -> str:
    """Java writes NUL as two bytes, and a character beyond 16 bits as two surrogates."""
    if data.isascii():
        return data.decode()
    text = data.replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
