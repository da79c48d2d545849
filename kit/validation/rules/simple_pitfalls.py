"""Simple that Camel accepts, but reads in another way than it was meant."""

import re
from collections.abc import Iterator

from kit.catalog_data import behaviours
from kit.routes.simple.dialect import SPACED_OPERATORS, dialect_of
from kit.routes.simple.model import Function
from kit.routes.simple.parser import parse_simple
from kit.routes.walk import Expression
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, is_predicate, simple_of
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule

_READS = {"body", "exchangeProperty", "header", "variable"}
_VALUE = r"""(?:'[^']*'|"[^"]*"|\$\{[^{}]*\}|-?[0-9.]+|true|false|null)"""
_CONDITION = rf"\$\{{[^{{}}]*\}}(?: \S+ {_VALUE})?"
_TERNARY = re.compile(rf"{_CONDITION} (\?) {_VALUE} : {_VALUE}")
_ELVIS = re.compile(rf"\}} ?(\?:) ?{_VALUE}")
_COMPARISON = re.compile(
    rf"\$\{{[^{{}}]*\}} (?:([=!<>]=) {_VALUE}|([<>]) -?[0-9.]+)(?: &&| \|\||\Z)"
)
_FOREIGN_FILTER = re.compile(r"\[\?\(|\.[?!^$]\[")
_ENCLOSED = re.compile(r"""\([^()]*\)|\[[^\[\]]*\]|'[^']*'|"[^"]*"|\{.*\}""")


@rule("misread-simple", Level.WARNING, only=SIMPLE_LANGUAGES)
def misread_simple(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """Simple accepts the text, but takes an operator for plain text or for part of a name.

    Outside a predicate, `==` and `? :` are text. Between the braces, `${header.tier == 'gold'}`
    reads a header of that whole name. Simple has no filters as JSONPath and SpEL have.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - setBody:
              simple: "${header.total} > 100 ? 'large' : 'small'"
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setBody:
              simple: "${header.total > 100 ? 'large' : 'small'}"
    ```
    """
    simple = simple_of(expression, semantics)
    if simple.errors or not simple.functions:
        return

    for function in simple.functions:
        if problem := _misread_function(function, expression.text, semantics):
            yield problem
    if not is_predicate(expression) and (problem := _operator_as_text(expression, semantics)):
        yield problem


def _misread_function(function: Function, text: Text, semantics: Semantics) -> Finding | None:
    argument, start = function.argument, function.argument_start
    if function.name == "bean" and (pair := re.fullmatch(r"(?!type:)([\w-]+):(\w+)", argument)):
        message = f"Simple looks for a bean named {quoted(argument)}; a method follows a dot"
        return Finding(text.part(start, start + len(argument)), message, f"{pair[1]}.{pair[2]}")
    if function.name == "iif" and (found := re.search(r",\s*'?(resource:)", argument)):
        message = "a result that starts with 'resource:' is plain text, and isn't loaded"
        return Finding(text.part(start + found.start(1), start + found.end(1)), message)
    if function.name not in _READS or not argument:
        return None

    if found := _FOREIGN_FILTER.search(argument):
        message = "Simple has no filters; use the jsonpath language or a bean"
        return Finding(text.part(start + found.start(), start + found.end()), message)

    if " " in argument and semantics.release in behaviours.SIMPLE_COMPARED:
        bare = _ENCLOSED.sub(lambda enclosed: "_" * len(enclosed[0]), argument[:1000])
        if found := dialect_of(semantics.catalog).operator.search(bare) or re.search(r"\?:", bare):
            message = f"between the braces, '{found[0]}' is taken for part of a name"
            return Finding(text.part(start + found.start(), start + found.end()), message)

    is_run_on = function.key and text.value[start - 1].isalpha() and argument[0].isalpha()
    if is_run_on and function.key:
        message = f"this reads the {function.name} {quoted(function.key)}: a dot is missing or late"
        return Finding(text.part(function.start, function.end), message)
    return None


def _operator_as_text(expression: Expression, semantics: Semantics) -> Finding | None:
    text = expression.text
    has_conditionals = dialect_of(semantics.catalog).has_conditionals
    if "?" in text.value:
        if found := _TERNARY.search(text.value):
            cause = "outside the braces" if has_conditionals else f"in {semantics.camel}"
            message = f"{cause}, '?' and ':' are plain text"
            return Finding(text.part(*found.span(1)), message)

        found = _ELVIS.search(text.value)
        if found and not (has_conditionals and found[0].startswith("} ?: ")):
            cause = "without a space on each side" if has_conditionals else f"in {semantics.camel}"
            return Finding(text.part(*found.span(1)), f"{cause}, '?:' is plain text")

    # In a log message a comparison is prose, and Java code can make a predicate of anything.
    visit = expression.visit
    if visit.step.value is None or visit.parent is None or visit.parent.model is None:
        return None

    found = _COMPARISON.match(text.value.rstrip())
    if found and not parse_simple(text.value, semantics.catalog, predicate=True).errors:
        group = found.lastindex or 0
        message = f"this is no predicate, so '{found[group]}' is plain text"
        return Finding(text.part(*found.span(group)), message, "resultType: boolean")
    return None


@rule("deprecated-simple-operator", Level.WARNING, only=SIMPLE_LANGUAGES)
def deprecated_simple_operator(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """Operators of two words, such as `not contains`, are deprecated from Camel 4.18.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - validate:
              simple: "${body} not contains 'test'"
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - validate:
              simple: "${body} !contains 'test'"
    ```
    """
    if semantics.release not in behaviours.SIMPLE_SPACED_OPERATORS_DEPRECATED:
        return

    for comparison in simple_of(expression, semantics).comparisons:
        if current := SPACED_OPERATORS.get(comparison.operator):
            at = expression.text.part(comparison.start, comparison.start + len(comparison.operator))
            message = f"the operator {quoted(at.value)} is deprecated in {semantics.camel}"
            yield Finding(at, message, current, current, subject=at.value)
