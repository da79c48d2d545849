"""Finds the headers, exchange properties and variables that an expression reads."""

from collections.abc import Iterator

from kit.record import Record
from kit.routes.effects import Part
from kit.routes.simple.model import Function
from kit.routes.walk import Expression
from kit.semantics.flow.state import NAMED_PARTS
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, simple_of
from kit.sources.text import Text

PARTS: dict[str, Part] = {part.value: part for part in NAMED_PARTS}
"""By the name of the language, and of Simple's function, that reads them."""


class Read(Record, frozen=True):
    part: Part
    name: Text
    function: Function | None = None
    """It is None if the whole expression is the name."""


def reads(expression: Expression, semantics: Semantics) -> Iterator[Read]:
    if part := PARTS.get(expression.language):
        yield Read(part, expression.text)
    elif expression.language in SIMPLE_LANGUAGES:
        yield from reads_in_simple(expression.text, simple_of(expression, semantics).functions)


def reads_in_simple(text: Text, functions: tuple[Function, ...]) -> Iterator[Read]:
    for function in functions:
        if (part := part_of(function)) and function.key:
            start = function.key_start
            yield Read(part, text.part(start, start + len(function.key)), function)


def part_of(function: Function) -> Part | None:
    return PARTS.get(function.name.removesuffix("As"))
