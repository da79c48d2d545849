"""The type of a value, with its type arguments."""

import re
from collections.abc import Callable

from kit.record import Record

OBJECT = "java.lang.Object"

_BOXES = {"int": "java.lang.Integer", "char": "java.lang.Character"} | {
    name: f"java.lang.{name.title()}"
    for name in ("boolean", "byte", "short", "long", "float", "double")
}
_TOKEN = re.compile(r"@[\w.]+(?:\([^()]*\))?|[\w$.]+|\S")
_MAX_TOKENS = 100


class JavaType(Record, frozen=True):
    name: str
    """The full name: `java.util.Map`, `byte[]`, `a.Outer$Inner`. A primitive is given boxed."""

    arguments: "tuple[JavaType, ...]" = ()
    """The type arguments, if they are known. An unknown one among them is `ANY`."""

    is_exact: bool = False
    """The value is of this very class. Otherwise it may be of a subclass."""

    entries: "tuple[tuple[str, JavaType], ...]" = ()
    """The keys that a Map is known to have, each with the type of its value."""

    has_all_entries: bool = False

    @property
    def simple_name(self) -> str:
        return self.name.replace("$", ".").rpartition(".")[2]

    def argument(self, index: int) -> "JavaType":
        return self.arguments[index] if index < len(self.arguments) else ANY


ANY = JavaType(OBJECT)
NULL = JavaType("null", is_exact=True)
STRING = JavaType("java.lang.String", is_exact=True)
BYTES = JavaType("byte[]", is_exact=True)
JSON_VALUE = JavaType("JSON value")
"""A part of JSON that was parsed with no class: a Map, a List, text, a number or a boolean."""


def boxed(name: str) -> str:
    return _BOXES.get(name, name)


def is_primitive(name: str) -> bool:
    return name in _BOXES


def parse_type(written: str, qualified: Callable[[str], str] = str) -> JavaType:
    """Reads a type such as `Map<String, ? extends Order[]>`.

    `qualified` gives the full name of each class, or "" for one that is unknown.
    """
    tokens = [each for each in _TOKEN.findall(written) if each[0] != "@"][::-1]
    return _next_type(tokens, qualified) if len(tokens) < _MAX_TOKENS else ANY


def _next_type(tokens: list[str], qualified: Callable[[str], str]) -> JavaType:
    name = tokens.pop() if tokens else ""
    if name == "?":
        bound = tokens.pop() if tokens[-1:] in (["extends"], ["super"]) else ""
        limit = _next_type(tokens, qualified) if bound else ANY
        return limit if bound == "extends" else ANY

    arguments: list[JavaType] = []
    if tokens[-1:] == ["<"]:
        while tokens and tokens.pop() != ">":
            if tokens[-1:] != [">"]:
                arguments.append(_next_type(tokens, qualified))
    brackets = ""
    while tokens[-1:] in (["["], ["]"]):
        brackets += tokens.pop()

    if is_primitive(name):
        return JavaType(name + brackets if brackets else boxed(name), is_exact=True)
    full = qualified(name) if re.fullmatch(r"[\w$.]+", name) else ""
    if not full:
        return ANY
    return STRING if full + brackets == STRING.name else JavaType(full + brackets, tuple(arguments))
