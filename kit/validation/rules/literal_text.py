"""Rules about Simple text that parses, but that gives something other than what it seems to say."""

import re
from collections.abc import Iterator

from kit.catalog_data import behaviours
from kit.routes.simple.model import Comparison, Simple
from kit.routes.walk import Expression
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import (
    SIMPLE_LANGUAGES,
    file_settings,
    is_predicate,
    outline,
    simple_of,
)
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_OPERAND = rf"\(*(?:\$_+|{_NUMBER})\)*"
_CALCULATION = re.compile(rf"\s*{_OPERAND}(?:(?: [-+/%] | ?\* ?){_OPERAND})+\s*")
_JOINING = re.compile(r"""(?:['"] ?(\+) ?\$_|\$_+ ?(\+) ?['"])""")
_TWO_TESTS = re.compile(
    r"(\$\{[\w.]+\}) ([=!]=) ('[A-Za-z][\w -]*') (&&|\|\|) \1 \2 ('[A-Za-z][\w -]*')"
)
_NUMERIC_TYPE = re.compile(r"(?i)(?:java\.\w+\.)?(?:int|integer|long|double|float|big\w+)")
_NUMERIC_EIPS = ("delay", "loop", "throttle")

_READ = r"(?:(?:headers?|exchangeProperty|variable|exception)\.\w+|body(?:\.\w+)*)"
_MISSPELT = re.compile(rf"(?<![\w${{/])(?:(?:#|\$ )?\{{{_READ}\}}|\$\({_READ}\)|\${_READ}\b)")

# Each slip in a date pattern, what the letters stand for, and what was meant.
_DATE_SLIPS = (
    (r"(?<!Y)(YY(?:YY)?)(?=\W?M)|(?<=[Md])\W?(YY(?:YY)?)", "the year of the week", "y"),
    (r"(?<=M)\W?(DD)(?!D)|(?<!D)(DD)\W?M", "the day of the year", "d"),
    (r"[yY]\W?(mm)\W?[dD]|[dD]\W?(mm)\W?[yY]", "the minute", "M"),
    (r"[Hh]\W?(MM)(?!M)", "the month", "m"),
    (r"mm\W?(SS)(?!S)", "the millisecond", "s"),
    (r"^[^a]*?(hh)[^a]*$", "the hour from 1 to 12", "H"),
)
_DATE = re.compile(r"\{date(?::[^:{}]+|-with-timezone:[^:{}]+:[^:{}]+):([^{}]{1,80})\}")


@also("misread-simple", only=SIMPLE_LANGUAGES)
def text_in_place_of_a_value(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    text, step = expression.text, expression.visit.step
    simple = simple_of(expression, semantics)
    if simple.errors or text.value.startswith(("resource:", "$init{")):
        return

    shape = outline(text.value, simple)
    if is_predicate(expression):
        yield from _in_predicate(text, shape, simple, semantics)
    elif found := _MISSPELT.search(shape):
        at = text.part(*found.span())
        meant = "${" + at.value.strip("#$ {}()") + "}"
        yield Finding(at, f"{quoted(at.value)} is plain text to Simple", meant, subject=at.value)
    elif step.value is not None and (finding := _in_value(expression, shape)):
        yield finding

    for function in simple.functions:
        is_named = function.name in ("header", "exchangeProperty", "variable")
        if is_named and (found := re.fullmatch(r"[\w.]+ ([-+*/%]) .+", function.argument)):
            at = text.part(function.argument_start).part(*found.span(1))
            message = f"between the braces, '{found[1]}' is taken for part of a name"
            yield Finding(at, message, "calculate in a bean")


def _in_value(expression: Expression, shape: str) -> Finding | None:
    text, visit = expression.text, expression.visit
    if re.fullmatch(_READ, shape) and shape != "body":
        message = f"without braces, {quoted(shape)} is plain text"
        return Finding(text, message, f"${{{shape}}}", subject=shape)
    if re.fullmatch(r"'[\w -]+'", shape):
        return Finding(text, "outside a predicate, the quotes are part of the text", shape[1:-1])
    if found := _JOINING.search(shape):
        message = "Simple joins text without an operator, so the '+' and the quotes stay in it"
        return Finding(text.part(*found.span(found.lastindex or 0)), message)
    if "$_" not in shape or len(shape) > 500 or not _CALCULATION.fullmatch(shape):
        return None

    result_type = visit.step.options.get("resultType")
    is_number = bool(result_type and _NUMERIC_TYPE.fullmatch(result_type.value))
    is_number |= visit.parent is not None and visit.parent.step.name in _NUMERIC_EIPS
    # A dash or a slash between two values is most often meant as text.
    operators = "[-+*/%]" if is_number or re.search("[0-9(]", shape) else "[+*]"
    if (operator := re.search(operators, shape)) is None:
        return None

    message = f"Simple doesn't calculate, so '{operator[0]}' is plain text"
    message += ", and the result is not a number" if is_number else ""
    level = Level.ERROR if is_number else None
    return Finding(text.part(*operator.span()), message, "calculate in a bean", level=level)


def _in_predicate(
    text: Text, shape: str, simple: Simple, semantics: Semantics
) -> Iterator[Finding]:
    for comparison in simple.comparisons:
        if comparison.literal and COMPUTED not in comparison.literal:
            end = comparison.literal_start + len(comparison.literal)
            if finding := _in_literal(comparison, text.part(comparison.literal_start, end)):
                yield finding

    unquoted = re.sub(r"""'[^']*'|"[^"]*\"""", lambda string: "_" * len(string[0]), shape)
    if (pair := _TWO_TESTS.fullmatch(text.value.strip())) and pair[3] != pair[5]:
        outcome = {("==", "&&"): "never", ("!=", "||"): "always"}.get((pair[2], pair[4]))
        if outcome:
            meant = "||" if pair[4] == "&&" else "&&"
            at = text.part(text.value.index(pair[0]) + pair.start(4)).part(0, 2)
            yield Finding(at, f"with '{pair[4]}', this predicate is {outcome} true", meant)

    first_or = unquoted.find(" || ")
    later_and = unquoted.find(" && ", first_or)
    if 0 <= first_or < later_and and semantics.release in behaviours.SIMPLE_COMPARED:
        message = "Simple reads from left to right, so this '&&' applies to both sides of '||'"
        advice = "put the conditions with '&&' first, or use two branches"
        yield Finding(text.part(later_and + 1, later_and + 3), message, advice)


def _in_literal(comparison: Comparison, literal: Text) -> Finding | None:
    operator, value = comparison.operator.removeprefix("!").removeprefix("not "), literal.value
    if operator == "in" and re.fullmatch(r"[\w.-]+(?:, [\w.-]+)+", value):
        message = "the spaces after the commas are part of the values, so those never match"
        return Finding(literal, message, value.replace(", ", ","))
    if operator == "regex" and re.fullmatch(r"\^[\w -]+|(?:\\\.)?[\w -]+\$", value):
        meant = f"{value}.*" if value[0] == "^" else f".*{value}"
        return Finding(literal, "'regex' must match the whole text, not just a part of it", meant)
    if operator in ("==", "=", "contains", "endsWith") and re.fullmatch(r"\*\.\w+", value):
        message = f"'{comparison.operator}' has no wildcards, so '*' is plain text"
        return Finding(literal, message, f"endsWith '{value[1:]}'")
    return None


@rule("misread-date-pattern", Level.WARNING, only=SIMPLE_LANGUAGES)
def misread_date_pattern(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """A date pattern has a letter in the wrong case, such as `mm` (the minute) for the month.

    `YYYY` is the year of the week, which differs around New Year. `DD` is the day of the year,
    and `hh` without `a` gives the same text in the morning and in the evening.

    ```yaml wrong
    - from: {uri: "timer:tick", steps: [log: "${date:now:YYYY-mm-DD}"]}
    ```
    ```yaml right
    - from: {uri: "timer:tick", steps: [log: "${date:now:yyyy-MM-dd}"]}
    ```
    """
    return _in_date_patterns(expression.text)


@also("misread-date-pattern")
def date_in_file_name(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    if not endpoint.endpoint.dynamic:
        for setting in file_settings(endpoint, ("fileName", "move", "moveFailed", "preMove")):
            yield from _in_date_patterns(setting.value)


def _in_date_patterns(text: Text) -> Iterator[Finding]:
    for function in _DATE.finditer(text.value) if "{date" in text.value else ():
        pattern = re.sub(r"'[^']*'", lambda string: "'" * len(string[0]), function[1])
        for slip, meaning, letter in _DATE_SLIPS:
            if found := re.search(slip, pattern):
                at = text.part(function.start(1)).part(*found.span(found.lastindex or 0))
                message = f"in a date pattern, '{at.value}' is {meaning}"
                yield Finding(at, message, letter * len(at.value), subject=at.value)
                break
