"""Tests a plain value against what a route compares it with, and suggests values that pass."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kit.semantics.conditions import ORDERINGS, TEXT_TESTS

_REGEX_PART = re.compile(r"(\[(?:\\.|[^\]\\])+\]|\\.|[^\\\[])(?:\{(\d+)(?:,\d*)?\}|([*+?]))?")
_REGEX_GROUP = re.compile(r"(?<!\\)\((?:\?:)?([^()|]*)(?:\|[^()]*)?\)")
_MAX_LENGTH = 200


class Condition(NamedTuple):
    operator: str
    """One of Simple's operators without its `!`, or `null`, `true`, or `length` before an order."""

    operand: str = ""
    wanted: bool = True

    def holds_for(self, value: str | None) -> bool:
        return _test(self.operator, value, self.operand) == self.wanted

    def suggestions(self) -> Iterator[str | None]:
        """Yields values on both sides of the condition."""
        operand = self.operand
        if self.operator == "null":
            yield None
        elif self.operator == "true":
            yield from ("true", "false")
        elif self.operator == "regex":
            yield text_matching(operand)
        elif self.operator in ("in", "range"):
            yield from (each.strip() for each in re.split(r",|\.\.", operand))
            if self.operator == "range" and (high := operand.partition("..")[2]).isdigit():
                yield str(int(high) + 1)
        elif self.operator.startswith("length") and operand.isdigit():
            yield from ("1" * min(int(operand) + step, _MAX_LENGTH) for step in (0, 1, -1))
        else:
            yield {"true": "false", "false": "true"}.get(operand) if not self.wanted else operand
            if is_number(operand):
                yield from (str(int(float(operand)) + step) for step in (1, -1, 0))
        yield from ("other", "0")


def is_number(text: str) -> bool:
    return re.fullmatch(r"-?(0|[1-9]\d{0,11})(\.\d+)?", text) is not None


def _test(name: str, value: str | None, operand: str) -> bool:
    if name == "null" or value is None:
        return name == "null" and value is None
    if name.startswith("length"):
        return _test(name.removeprefix("length"), str(len(value)), operand)

    are_numbers = is_number(value) and is_number(operand)
    if name in ORDERINGS:
        order = ORDERINGS[name]
        return bool(order(float(value), float(operand)) if are_numbers else order(value, operand))
    match name:
        case "true":
            return value.lower() not in ("false", "")
        case "==":
            return float(value) == float(operand) if are_numbers else value == operand
        case "=~":
            return value.lower() == operand.lower()
        case "~~":
            return operand.lower() in value.lower()
        case "contains" | "startsWith" | "endsWith":
            return TEXT_TESTS[name](value, operand)
        case "in":
            return value in operand.split(",")
        case "range":
            low, _, high = operand.partition("..")
            return _test(">=", value, low) and _test("<=", value, high)
    return _matches(operand, value)


def _matches(pattern: str, text: str) -> bool:
    """Only tries a pattern that can't take long: one that repeats no group."""
    if re.search(r"\)[*+{]|\[\[", pattern) or len(re.findall(r"[*+]", pattern)) > 4:
        return text == text_matching(pattern)
    try:
        return re.fullmatch(pattern, text[:40]) is not None
    except re.error:
        return False


def text_matching(pattern: str) -> str:
    """Takes the first alternative of each group, and a fitting character for each class."""
    pattern, count = re.sub(r"\(\?[a-z]+\)", "", pattern), 1
    while count:
        pattern, count = _REGEX_GROUP.subn(r"\1", pattern)

    text = ""
    for atom, times, repeat in _REGEX_PART.findall(pattern.partition("|")[0]):
        if atom not in "^$" and repeat not in ("*", "?"):
            fitting = (it for it in f"A1a {atom[-1]}{atom[1:2]}" if _matches(atom, it))
            text += next(fitting, "") * min(int(times or 1), _MAX_LENGTH)
    return text
