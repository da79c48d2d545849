"""What kit notes about Java code besides its routes. Importing this loads no parser."""

from enum import StrEnum, auto

from kit.record import Record
from kit.sources.text import Text


class Use(StrEnum):
    IN_STRING = auto()
    """An expression such as `header("id")` is joined to a string."""

    AS_VALUE = auto()
    """An expression is given to code that keeps the object, and never evaluates it."""

    COMPUTED_ONCE = auto()
    """The time or a random value is computed for a step."""

    PLAIN_TEXT = auto()
    """A string with `${` is given to a method that takes it as it is."""

    TOKEN = auto()
    REGEX = auto()
    CONDITION = auto()
    """A predicate compares an expression with a literal."""


class ValueUse(Record, frozen=True):
    kind: Use
    at: Text
    taker: str = ""
    """The method that is given the value."""

    operand: str = ""
