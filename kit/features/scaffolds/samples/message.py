"""What is known of the sample message on its way through the routes."""

import re
from collections.abc import Callable, Iterable
from copy import copy
from functools import cache
from typing import NamedTuple

from kit.features.scaffolds.samples.conditions import Condition
from kit.features.scaffolds.samples.sample import Format, Kind, Sample
from kit.features.scaffolds.samples.texts import text_of
from kit.routes.effects import Part

TextPart = str | Sample | Callable[[], str | None] | None
"""A sample's text is only final once all routes are followed. None stands for an unknown text."""

Steering = Callable[[bool], bool | None]
"""Tries to give a predicate the wanted result. Returns the result, or None if that is unknown."""


class Value(NamedTuple):
    sample: Sample | None = None
    """What it is made from. Reading the value shapes this sample."""

    parts: tuple[TextPart, ...] = (None,)
    """Its text."""

    steering: Steering | None = None
    is_parsed: bool = False
    """It is a part of unmarshalled data, and not text that could be unmarshalled."""

    is_length: bool = False
    """It is the length of the sample."""

    is_retyped: bool = False
    """It has another type than the sample, and so may have another text."""

    is_text: bool = False
    """It is known to be a String, so `+` joins it."""

    is_whole: bool = False
    """It is known to be an int or a long."""

    @property
    def is_exact(self) -> bool:
        return self.parts == (self.sample,) and self.sample is not None

    @property
    def constant(self) -> str | None:
        is_constant = self.sample and self.is_exact and not self.sample.name
        return (
            self.sample.allowed[0] if is_constant and self.sample and self.sample.allowed else None
        )

    def loosened(self) -> "Value":
        """Returns a value that comes from the same sample, but may have another text."""
        return self._replace(parts=(None,))

    def part(self, sample: Sample | None, is_parsed: bool = True) -> "Value":
        value = exactly(sample)._replace(is_parsed=is_parsed)
        value = value._replace(is_whole=bool(sample and sample.kind in (Kind.INTEGER, Kind.LONG)))
        return value if self.is_exact else value.loosened()

    def field(self, key: str) -> "Value":
        if self.sample and key in self.sample.changes:
            changed: Value = self.sample.changes[key]
            return changed if self.is_exact else changed.loosened()
        field = self.part(self.sample and self.sample.field(key))
        return field.loosened() if self.sample and ANY_KEY in self.sample.changes else field

    def put(self, key: str, value: "Value", is_sure: bool = True) -> None:
        """Notes that code has set a field, or with `ANY_KEY` an item or an unknown field."""
        if self.sample:
            is_sure = is_sure and self.is_exact and key != ANY_KEY
            self.sample.changes[key] = value if is_sure else value.loosened()

    def item(self, index: int) -> "Value":
        if self.sample and ANY_KEY in self.sample.changes:
            return self.field(ANY_KEY)
        return self.part(self.sample and self.sample.item(index))

    def each(self) -> "Value":
        if self.sample and ANY_KEY in self.sample.changes:
            return self.field(ANY_KEY)
        item = self.part(self.sample and self.sample.each())
        return item if self.sample and self.sample.is_iterated else item.loosened()

    def parsed(self, format: Format) -> "Value":
        content = self.part(self.sample and self.sample.parsed(format))
        return content._replace(is_parsed=content.sample is not None)

    def written(self, format: Format) -> "Value":
        """Returns unmarshalled data as text again."""
        text = Sample("")
        text.format, text.content, text.is_made = format, self.sample, True
        return Value(text) if self.sample and self.is_parsed else UNKNOWN

    def compared(self, operator: str, operand: str = "") -> "Value":
        if self.steering and operator == "==" and operand in ("true", "false"):
            return self if operand == "true" else self.negated()

        def steer(wanted: bool) -> bool | None:
            if self.sample is None or (self.is_length and not self.sample.is_plain):
                _count_items(self.sample, Condition(operator, operand, wanted))
                return None
            name = "length" * self.is_length + operator
            result = self.sample.require(Condition(name, operand, wanted))
            return result if self.is_exact else None

        return Value(steering=steer)

    def steer(self, wanted: bool) -> bool | None:
        steering = self.steering or self.compared("true").steering
        return steering(wanted) if steering else None

    def negated(self) -> "Value":
        return Value(steering=lambda wanted: _opposite(self.steer(not wanted)))

    def pattern(self) -> str:
        """Returns the text, with `*` for each unknown part."""
        parts = joined([self]).parts
        texts = ((isinstance(it, Sample) and it.placeholder) or _text(it) for it in parts)
        return re.sub(r"\*+", "*", "".join("*" if each is None else each for each in texts))

    def mapped(self, change: Callable[[str], str]) -> "Value":
        """Returns a text that is made from this one."""
        parts = joined([self]).parts

        def text() -> str | None:
            texts = list(map(_text, parts))
            has_property = any(isinstance(each, Sample) and each.placeholder for each in parts)
            return None if None in texts or has_property else change("".join(filter(None, texts)))

        return Value(self.sample, (text,), is_text=True)


def _text(part: TextPart) -> str | None:
    if isinstance(part, Sample):
        text = text_of(part) if part.keeps_text and not part.is_made else None
        is_decimal = (
            part.name and part.kind is not Kind.TEXT and re.fullmatch(r"-?\d+\.\d+", text or "")
        )
        return None if is_decimal else text
    return part() if callable(part) else part


UNKNOWN = Value()
ANY_KEY = "*"


def exactly(sample: Sample | None) -> Value:
    return Value(sample, (sample,))


def constant(text: str) -> Value:
    return exactly(Sample.constant(text))


def joined(values: Iterable[Value]) -> Value:
    """Returns the texts of the values, one after another."""
    shown = (UNKNOWN if each.is_length or each.is_retyped else each for each in values)
    parts = [part for each in shown for part in each.parts]
    return Value(parts=tuple(parts), is_text=True) if len(parts) < 100 else UNKNOWN


def calculated(left: Value, operation: Callable[[int, int], int], right: Value) -> Value:
    """Returns the result of arithmetic on two whole numbers."""

    def number(value: Value) -> int | None:
        text = _text(value.parts[0]) if len(value.parts) == 1 else None
        is_property = value.sample and value.sample.placeholder
        if text is None or is_property or not (value.is_length or text.isdecimal()):
            return None
        return len(text) if value.is_length else int(text)

    def result() -> str | None:
        one, other = number(left), number(right)
        is_plain = (
            one is not None
            and other
            and not any(
                it.is_length and it.sample and not it.sample.is_plain for it in (left, right)
            )
        )
        found = operation(one or 0, other or 0) if is_plain else None
        return str(found) if found is not None and abs(found) < 2**31 else None

    if not all(each.is_whole or each.is_length for each in (left, right)):
        return UNKNOWN
    return Value(parts=(cache(result),), is_whole=True)


def combined(predicates: list[Value], deciding: bool) -> Value:
    """Joins predicates by `or` if one true result decides, and else by `and`."""

    def steer(wanted: bool) -> bool | None:
        results = []
        for each in predicates:
            results.append(each.steer(wanted))
            if results[-1] is deciding:
                return deciding
        return None if None in results else not deciding

    return Value(steering=steer)


def _opposite(result: bool | None) -> bool | None:
    return None if result is None else not result


def _count_items(sample: Sample | None, condition: Condition) -> None:
    """Gives a list as many items as a test of its size wants."""
    if sample and not sample.fields and not sample.content and condition.operand.isdigit():
        counts = range(max(len(sample.items), 1), int(condition.operand[:2]) + 2)
        count = next((each for each in counts if condition.holds_for(str(each))), 0)
        if count:
            sample.item(count - 1)


_OF_EIPS = re.compile(
    "Camel(Redeliver|Split|Loop|Aggregat|Exception|Failure|Multicast|Correlation|ToEndpoint"
    "|Batch|Duplicate|Slip|Filter|Recipient|Intercept|MessageTimestamp|CircuitBreaker)"
)


class Message:
    def __init__(self, body: Value, sent_header: Callable[[str], Value]) -> None:
        self.body = body
        self.sent_header = sent_header
        """Gives a header that no step has set."""

        self.named: dict[tuple[Part, str], Value] = {}
        self.expects_reply = False
        self.has_senders_headers = True

        self.is_changed = False
        """An unknown step may have changed any header."""

    def get(self, part: Part, name: str) -> Value:
        if part is Part.BODY:
            return self.body
        if (known := self.named.get(_key(part, name))) is not None:
            return known
        if part is Part.HEADER and (Part.PROPERTY, name) in self.named:
            # Simple reads the property if there is no such header.
            return self.named[Part.PROPERTY, name].loosened()
        if (part is not Part.HEADER and not name.startswith("CamelTimer")) or _OF_EIPS.match(name):
            return UNKNOWN
        value = self.sent_header(name)
        return value.loosened() if self.is_changed else value

    def set(self, part: Part, name: str, value: Value) -> None:
        if part is Part.BODY:
            self.body = value
        else:
            self.named[_key(part, name)] = value

    def copy(self) -> "Message":
        other = copy(self)
        other.named = dict(self.named)
        return other

    def loosen(self) -> None:
        """Notes that any part may have changed."""
        self.body, self.is_changed = self.body.loosened(), True
        self.named = {key: value.loosened() for key, value in self.named.items()}

    def loosen_headers(self) -> None:
        self.is_changed = True
        self.named |= {
            key: it.loosened() for key, it in self.named.items() if key[0] is Part.HEADER
        }

    def become(self, other: "Message") -> None:
        vars(self).update(vars(other.copy()))

    def join(self, other: "Message") -> None:
        """Makes this the message that is either this one or the other."""
        self.body = either(self.body, other.body)
        self.is_changed |= other.is_changed
        for key in self.named | other.named:
            self.named[key] = either(self.named.get(key, UNKNOWN), other.named.get(key, UNKNOWN))


def either(one: Value, other: Value) -> Value:
    if one == other:
        return one
    return (one if one.sample and one.constant is None else other).loosened()


def _key(part: Part, name: str) -> tuple[Part, str]:
    return part, name.lower() if part is Part.HEADER else name
