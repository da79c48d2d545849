"""What parsing a Simple text gives. Offsets count characters from the start of that text."""

from kit.record import Record
from kit.routes.model import ParseError


class Function(Record, frozen=True):
    """One `${...}` that Camel knows. `start` and `end` enclose its braces."""

    name: str
    """The name without aliases: `header` for `${in.headers.id}`, `date` for `${date:now}`."""

    argument: str
    """What follows the name and its `.`, `:` or `(`, as written, nested functions included."""

    start: int
    end: int
    argument_start: int

    key: str | None = None
    """The header, variable or exchange property that it reads, which starts at `key_start`."""

    key_start: int = 0
    depth: int = 0
    """How many functions are around it."""


class Comparison(Record, frozen=True):
    """A binary operator of a predicate."""

    operator: str
    start: int
    literal: str | None = None
    """The right-hand side without its quotes, if that is plain quoted text."""

    literal_start: int = 0


class Simple(Record, frozen=True):
    functions: tuple[Function, ...] = ()
    """The functions in order of their start, up to the first syntax error."""

    comparisons: tuple[Comparison, ...] = ()
    errors: tuple[ParseError, ...] = ()
