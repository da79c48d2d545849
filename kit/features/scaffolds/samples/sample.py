"""A value that comes from outside. It gets its shape from what the routes read in it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import chain
from typing import Any
from zlib import crc32

from kit.features.scaffolds.samples.conditions import Condition, is_number
from kit.record import Record
from kit.secrets.masking import masked
from kit.secrets.names import is_secret_name

_MAX_ITEMS = 30
_MAX_DEPTH = 20

DATE, DATE_TIME = "2024-01-15", "2024-01-15T10:30:00"

# A number is also valid text, so only a name that clearly means text gets a word.
_BY_NAME = {
    "e?mail": "ann@example.com",
    "(?<![a-z])date|(?-i:Date)|birthday": DATE,
    "file.?name(only)?": "sample.txt",
    "currency": "EUR",
    "country": "DE",
    "name|customer|user|author|owner|guest|member": "Ann",
    "body|city|text|message|title|status|type|kind|region|note|description|category": "test",
    r"CamelTimerCounter|Camel\w+Count": "1",
    "CamelHttpResponseCode": "200",
}


class Kind(Enum):
    """The type that a plain value has in JSON or in Java."""

    TEXT = auto()
    INTEGER = auto()
    LONG = auto()
    DECIMAL = auto()
    BIG_DECIMAL = auto()
    BOOLEAN = auto()


class Format(Record, frozen=True):
    name: str
    """`json`, `xml`, `csv`, `separated`, `fixed`, `base64`, `zipFile` or `gzipDeflater`."""

    separator: str = ","
    has_header: bool = False


JSON, XML = Format("json"), Format("xml")


class Sample:
    """It is a plain value, an object, a list, or text in a format that has one of those."""

    def __init__(self, name: str, depth: int = 0) -> None:
        self.name = name
        """The name in the message, which for an XML attribute starts with `@`."""

        self.kind: Kind | None = None
        self.is_numeric = False
        """It is read as a number, even if its kind is text."""

        self.fields: dict[str, Sample] = {}
        self.items: list[Sample] = []
        self.pieces: dict[tuple[int, ...], Sample] = {}
        """The parts that code cuts out of a plain text, by their start and any end."""

        self.is_object = False
        self.ignores_case = False
        """It is a row of a database, whose columns can be read in any case."""

        self.is_iterated = False
        self.is_unwrapped = False
        """Bindy gives a single record on its own, so the list may turn out to be its one item."""

        self.format: Format | None = None
        self.content: Sample | None = None
        self.namespaces: dict[str, str] = {}
        self.width = 0
        self.is_left_aligned = False

        self.placeholder = ""
        """How a constant is written, if the test must look its value up in the properties."""

        self.java_class = ""
        """The project's class that it is read as. That class decides which fields it has."""

        self.keeps_text = True
        """The routes print it as the test writes it, which is not so for a date or a decimal."""

        self.changes: dict[str, Any] = {}
        """The `Value` that code has given to each field. The test doesn't send these."""

        self.is_made = False
        """The application makes it, so it only has what `changes` holds."""

        self.is_inspected = False
        """Something looks into it or computes with it, and doesn't only copy it."""

        self.is_key = False
        """It picks one of some routes or entries, whose names the follower may not know."""

        self.depth = depth
        self.allowed: list[str] = []
        """If this is not empty, no other value can be read."""

        self._preferred: list[str] = []
        self.conditions: list[Condition] = []

    @classmethod
    def constant(cls, value: str) -> "Sample":
        sample = cls("")
        sample.allowed = [value]
        return sample

    @classmethod
    def made(cls, java_class: str = "") -> "Sample":
        sample = cls("")
        sample.java_class, sample.is_made, sample.is_object = java_class, True, True
        return sample

    @property
    def is_untouched(self) -> bool:
        """Whether it can still be any text."""
        is_tested = any(each.operator != "null" or each.wanted for each in self.conditions)
        is_typed = self.is_numeric or self.allowed or self.kind not in (None, Kind.TEXT)
        return self.is_plain and not (is_tested or is_typed or self.width)

    @property
    def known_values(self) -> list[str]:
        """The values that the application names for it, such as an enum's constants."""
        return list(filter(self.can_be, dict.fromkeys((*self._preferred, *self.allowed))))

    @property
    def is_fixed(self) -> bool:
        """Whether it can get no more parts."""
        return self.is_made or bool(self.allowed) or self.depth > _MAX_DEPTH

    @property
    def is_plain(self) -> bool:
        return not (self.fields or self.items or self.is_object or self.content)

    def field(self, key: str) -> "Sample | None":
        """Returns None for a name that the sample's class lacks, such as a computed property."""
        if self.is_unwrapped:
            return self.only_item().field(key)
        named = (each for each in self.fields.values() if each.name == key)
        found = self.fields.get(key) or next(named, None)
        if self.ignores_case and not found:
            found = next((it for at, it in self.fields.items() if at.lower() == key.lower()), None)
        if found or self.java_class or self.items or self.content or self.is_fixed:
            return found
        return self.fields.setdefault(key, Sample(key, self.depth + 1))

    def item(self, index: int) -> "Sample | None":
        if self.fields or self.is_object or self.content or self.is_fixed or index > _MAX_ITEMS:
            return None
        while len(self.items) <= index:
            new = Sample(f"{self.name} {len(self.items)}", self.depth + 1)
            new.kind = (
                self.items[0].kind if self.items and self.items[0].kind is Kind.TEXT else None
            )
            self.items.append(self.items[0] if self.is_iterated else new)
        return self.items[index]

    def each(self) -> "Sample | None":
        """Returns the sample that stands for every item."""
        first = self.item(0)
        self.is_iterated = first is not None and len(set(self.items)) == 1
        return first

    def only_item(self) -> "Sample":
        self.is_iterated = False
        return self.items[0]

    def parsed(self, format: Format) -> "Sample | None":
        """Returns the content of the text, or None if something reads it in another format."""
        if self.format is None and self.is_plain and not self.is_fixed:
            self.format, self.content = format, Sample("", self.depth + 1)
            if format.name == "separated":
                self._pass_conditions_on(self.content, format.separator)
        is_same = self.format == format or (
            self.format and self.format.name == format.name == "csv"
        )
        return self.content if is_same else None

    def _pass_conditions_on(self, cells: "Sample", separator: str) -> None:
        """What a line must start with or contain goes into its first cell."""
        for each in self.conditions:
            text, is_cut, _ = each.operand.partition(separator or ",")
            is_part = each.wanted and each.operator in ("startsWith", "contains")
            if is_part and text and (first := cells.item(0)):
                first.require(Condition("==" if is_cut else each.operator, text))
                cells.item(1)

    def parts(self) -> Iterator["Sample"]:
        """Yields the sample and all that is in it."""
        yield self
        for each in dict.fromkeys((*self.fields.values(), *self.items, self.content)):
            if each is None:
                continue
            yield from each.parts()

    def prefer(self, *values: str, is_first: bool = False) -> None:
        shown = list(filter(self.may_show, values))
        self._preferred = shown + self._preferred if is_first else self._preferred + shown

    def require(self, condition: Condition) -> bool | None:
        """Makes the condition hold if it can. Returns the result of its test, or None."""
        self.is_inspected = True
        if not self.is_plain:
            return False if condition.operator == "null" else None

        if not self.may_show(condition.operand):
            return None
        if is_number(condition.operand) and condition.operator in (">", ">=", "<", "<=", "range"):
            self.is_numeric = True
        if condition.operator == "true" and self.is_untouched:
            self.prefer("true")
        if condition.operator == "==" and condition.operand in ("true", "false"):
            # Camel converts other values to a Boolean in ways that would surprise a reader.
            self.allowed = self.allowed or ["true", "false"]
        elif condition.operator in ("==", "in") and re.search("[A-Za-z]", condition.operand):
            self.kind = self.kind or Kind.TEXT
        for tried in (condition, condition._replace(wanted=not condition.wanted)):
            self.conditions.append(tried)
            if any(True for _ in self._values()):
                return tried.wanted
            self.conditions.pop()
        return None

    def insist_on(self, condition: Condition) -> None:
        """Notes that the message fails unless the condition holds."""
        if condition not in self.conditions:
            self.conditions.append(condition)

    def insist_on_value(self) -> None:
        self.insist_on(Condition("null", wanted=False))

    @property
    def has_value(self) -> bool:
        """Whether any plain value meets all that is required of it."""
        return any(True for _ in self._values())

    @property
    def value(self) -> str | None:
        """Returns the text of a plain value, or None if it must be absent."""
        return next(self._values(), self._usual())

    def _values(self) -> Iterator[str | None]:
        suggested = chain.from_iterable(each.suggestions() for each in self.conditions)
        for value in chain(
            self._pieced(),
            self._preferred,
            self.allowed,
            [self._usual()],
            self._padded(),
            suggested,
        ):
            if self.can_be(value) and all(each.holds_for(value) for each in self.conditions):
                yield value

    def _pieced(self) -> Iterator[str]:
        """Yields digits, with each piece that must have some value in its place."""
        text = usual = self._preferred[-1] if self._preferred else ""
        for (start, *end), piece in sorted(self.pieces.items(), key=lambda it: it[0]):
            if piece.known_values or any(it.operator != "null" for it in piece.conditions):
                value = piece.value or ""
                value = value[: end[0] - start] if end else value
                text = text[:start] + value + (text[start + len(value) :] if end else "")
        if text != usual:
            yield text

    def _padded(self) -> Iterator[str]:
        """Yields texts that have all the wanted parts, filled up with digits."""
        start, middle, end = (
            "".join(it.operand for it in self.conditions if it.wanted and it.operator == name)
            for name in ("startsWith", "contains", "endsWith")
        )
        if start or middle or end:
            yield from (start + middle + "1" * count + end for count in (2, *range(20)))

    def can_be(self, value: str | None) -> bool:
        if value is None:
            is_wanted = Condition("null") in self.conditions and not self.width
            return is_wanted and not self.allowed and self.kind in (None, Kind.TEXT)
        if self.allowed:
            return value in self.allowed
        if self.kind is Kind.BOOLEAN:
            return value in ("true", "false")
        if self.kind in (Kind.INTEGER, Kind.LONG):
            return is_number(value) and "." not in value
        return is_number(value) or not (
            self.is_numeric or self.kind in (Kind.DECIMAL, Kind.BIG_DECIMAL)
        )

    def _usual(self) -> str:
        if self.kind is Kind.BOOLEAN:
            return "true"
        for ending, value in _BY_NAME.items():
            if re.search(f"(?i)(?:{ending})$", self.name) and self.can_be(value):
                return value
        # Different numbers show it if a route mixes two values up.
        return str(crc32(self.name.encode()) % 8 + 2)

    def may_show(self, value: str) -> bool:
        return not value or (masked(value) == value and not is_secret_name(self.name))
