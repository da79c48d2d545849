"""What the code of a bean, a processor or an aggregation strategy does to a message."""

from enum import StrEnum

from kit.class_path.java_type import ANY, JavaType
from kit.record import Record
from kit.sources.text import Text


class Part(StrEnum):
    BODY = "body"
    HEADER = "header"
    PROPERTY = "exchangeProperty"
    VARIABLE = "variable"


PART_OF_ACCESSOR = {"Body": Part.BODY, "Header": Part.HEADER}
PART_OF_ACCESSOR |= {"Property": Part.PROPERTY, "Variable": Part.VARIABLE}
"""By the noun in the name of a method or an EIP, such as `setHeader`."""

PART_OF_ANNOTATION = {"Header": Part.HEADER, "ExchangeProperty": Part.PROPERTY}
PART_OF_ANNOTATION |= {"Variable": Part.VARIABLE}
"""By the annotation on a parameter of a bean's method."""


class Write(Record, frozen=True):
    part: Part
    name: str
    """It is empty for the body. `COMPUTED` stands for a computed part, or for a pattern's `*`."""

    at: Text
    type: JavaType = ANY
    is_removal: bool = False
    is_certain: bool = True
    """Every run of the code that ends normally makes it."""

    kept: tuple[str, ...] | None = None
    """The patterns that a removal by pattern excludes, if all of its patterns are known."""


class Read(Record, frozen=True):
    """Code reads a part of the message as it came in, before any write of its own to that part."""

    part: Part
    name: str
    at: Text
    converted_to: JavaType | None = None
    """The type in `getBody(Order.class)`, or that of a bean's parameter."""

    is_mandatory: bool = False
    """Camel fails the message if it can't convert the value. Otherwise the code gets null."""

    cast_to: JavaType | None = None
    dereferenced_at: Text | None = None
    """The place where null throws, with no test before it: a call on the value, or unboxing."""

    is_certain: bool = True
    """Every run of the code gets as far as the read, its cast and its dereference."""

    is_optional: bool = False
    """The code tests the value, or has a default for it."""

    items_used_at: Text | None = None
    """The place where code takes an item of the value as the type argument that it declares."""

    is_changed: bool = False
    """The code may add to the collection that it has read, or remove from it."""

    printed_at: Text | None = None
    """The place where code makes text of the value with `toString()` or `+`, outside a log."""

    path: str = ""
    """What the code takes from the value before it casts or uses that, such as `[0][id]`."""

    calls: tuple[str, ...] = ()
    """The methods that every run calls on it. A dot follows each whose result can't be null."""


class Throw(Record, frozen=True):
    type: str
    at: Text
    is_certain: bool = False


class Effect(Record, frozen=True):
    writes: tuple[Write, ...] = ()
    """They are in running order."""

    reads: tuple[Read, ...] = ()
    throws: tuple[Throw, ...] = ()
    """Only those of the code's own `throw` statements, which it doesn't catch itself."""

    result: JavaType = ANY
    """The type of the value that the code returns."""

    is_open: bool = False
    """The exchange reaches code that kit can't follow, so `writes` is incomplete."""

    null_use: Text | None = None
    """The place where the code always fails, since it uses a parameter that Camel leaves null."""


class Aggregation(Record, frozen=True):
    """One call of an aggregation strategy."""

    keeps_old: bool
    """It returns the old exchange. Otherwise it returns the new one."""

    writes: tuple[Write, ...] = ()
    """What it does to the exchange that it returns."""

    dropped: tuple[Write, ...] = ()
    """What it does to the other exchange."""

    returned: Text | None = None
    """The place where it returns the exchange."""


class Strategy(Record, frozen=True):
    first: Aggregation | None = None
    """The call that has no old exchange. Like `later`, it is None if it is unknown."""

    later: Aggregation | None = None
    new_reads: tuple[Read, ...] = ()
    """What the later calls read from the new exchange."""

    old_reads: tuple[Read, ...] = ()
    first_reads: tuple[Read, ...] = ()
    null_use: Text | None = None
    """The place where the first call always fails, since it uses the old exchange."""

    returns_null_first: Text | None = None
    """The place where the first call always returns null."""
