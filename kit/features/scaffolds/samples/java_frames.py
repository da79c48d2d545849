"""What Java code holds while it is followed: its variables, and its handles on the message."""

from typing import NamedTuple

from kit.features.scaffolds.samples.message import UNKNOWN, Message, Value
from kit.routes.effects import Part
from kit.routes.java_dsl.scopes import Scope


class Handle(NamedTuple):
    """An Exchange or a Message. With a part, it is the map of headers, properties or variables."""

    message: Message
    part: Part | None = None


class Table(NamedTuple):
    """A collection or a map that the code fills with constants."""

    keys: tuple[str, ...]
    is_fixed: bool = False


class Function(NamedTuple):
    """A lambda or a method reference, with the variables around it."""

    code: Scope
    around: "Frame | None"


Held = Value | Handle | Table | Function


class Frame:
    """One call of a method or a lambda."""

    def __init__(self, code: Scope, this: Value = UNKNOWN, around: "Frame | None" = None) -> None:
        self.code = code
        self.this: Value = around.this if around else this
        self.variables: dict[str, Held] = dict(around.variables) if around else {}
        self.results: list[Held] = []
        self.forks = 0
        """The number of branches around the current statement that may not be taken."""


def value_of(held: Held) -> Value:
    return held if isinstance(held, Value) else UNKNOWN
