"""Rules about Simple expressions that Camel refuses, or reads differently than intended."""

import re
from collections.abc import Iterator

from kit.catalog_data import behaviours
from kit.catalog_data.entries import Kind
from kit.routes.model import ParseError, ParseErrorKind
from kit.routes.simple.dialect import SPACED_OPERATORS, dialect_of
from kit.routes.simple.model import Function, Simple
from kit.routes.simple.parser import parse_simple
from kit.routes.walk import Expression, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import (
    SIMPLE_LANGUAGES,
    file_settings,
    is_predicate,
    may_be_custom_function,
    simple_of,
)
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

_MOVE_OPTIONS = ("move", "moveExisting", "moveFailed", "preMove")
_FILE_NAMES = ("fileName", "tempFileName", "idempotentKey", *_MOVE_OPTIONS)

_READS = {"body", "exchangeProperty", "header", "variable"}
_VALUE = r"""(?:'[^']*'|"[^"]*"|\$\{[^{}]*\}|-?[0-9.]+|true|false|null)"""
_CONDITION = rf"\$\{{[^{{}}]*\}}(?: \S+ {_VALUE})?"
_TERNARY = re.compile(rf"{_CONDITION} (\?) {_VALUE} : {_VALUE}")
_ELVIS = re.compile(rf"\}} ?(\?:) ?{_VALUE}")
_COMPARISON = re.compile(
    rf"\$\{{[^{{}}]*\}} ?(?:([=!<>]=) ?{_VALUE}|([<>]) ?-?[0-9.]+)(?: &&| \|\||\Z)"
)
_FOREIGN_FILTER = re.compile(r"\[\?\(|\.[?!^$]\[")
_ENCLOSED = re.compile(r"""\([^()]*\)|\[[^\[\]]*\]|'[^']*'|"[^"]*"|\{.*\}""")


@rule("invalid-simple", Level.ERROR, only=SIMPLE_LANGUAGES)
def invalid_simple(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """A Simple expression or predicate can't be parsed by the bound version.

    A predicate is `left OPERATOR right`, with a space on each side of the operator and quotes
    around text, joined by `&&` or `||`. Log messages, the URI of `toD` and options such as
    `fileName` are Simple too.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - filter:
              simple: "${header.tier} = 'gold'"
              steps:
                - log: Gold
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - filter:
              simple: "${header.tier} == 'gold'"
              steps:
                - log: Gold
    ```
    """
    return _syntax_findings(simple_of(expression, semantics), expression.text)


@rule("unknown-simple-function", Level.ERROR, only=SIMPLE_LANGUAGES)
def unknown_simple_function(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """Simple has no such function in the bound version. Names are case-sensitive.

    From Camel 4.18 a library can add functions, so a call that resembles none of Camel's own
    functions is a warning, unless the whole class path is known and nothing on it adds one.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - log: "Order ${heder.id}"
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - log: "Order ${header.id}"
    ```
    """
    return _unknown_functions(simple_of(expression, semantics), expression.text, semantics)


@also("invalid-simple")
def invalid_file_name(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    for simple, text in _file_names(endpoint, semantics):
        yield from _syntax_findings(simple, text)


@also("unknown-simple-function")
def unknown_in_file_name(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    for simple, text in _file_names(endpoint, semantics):
        yield from _unknown_functions(simple, text, semantics)


def _file_names(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[tuple[Simple, Text]]:
    # A dynamic URI is checked as a whole.
    if not endpoint.endpoint.dynamic:
        for setting in file_settings(endpoint, _FILE_NAMES):
            if "${" in setting.value.value or "$simple{" in setting.value.value:
                yield parse_simple(setting.value.value, semantics.catalog), setting.value


@also("invalid-simple", only=["bean", "method"])
def invalid_argument(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    for simple, text in _bean_arguments(visit, semantics):
        yield from _syntax_findings(simple, text)


@also("unknown-simple-function", only=["bean", "method"])
def unknown_in_argument(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    for simple, text in _bean_arguments(visit, semantics):
        yield from _unknown_functions(simple, text, semantics)


def _bean_arguments(visit: Visit, semantics: Semantics) -> Iterator[tuple[Simple, Text]]:
    """Camel evaluates the arguments as Simple, unless Spring or Maven has filled them in."""
    method = visit.step.options.get("method")
    if method is None or "${" not in method.value or visit.camel_context or visit.disabled:
        return
    found = re.fullmatch(r"\w+\((.*)\)", method.value)
    if found and "{{" not in found[1] and not semantics.resources.is_filled_in(method):
        yield parse_simple(found[1], semantics.catalog), method.part(*found.span(1))


def _syntax_findings(simple: Simple, text: Text) -> Iterator[Finding]:
    for error in simple.errors:
        if error.kind is ParseErrorKind.SYNTAX:
            yield _finding(error, text)
        elif error.kind is ParseErrorKind.TOO_DEEP:
            message = f"the Simple text wasn't checked: {error.message}"
            yield Finding(text, message, level=Level.UNVERIFIED)


def _unknown_functions(simple: Simple, text: Text, semantics: Semantics) -> Iterator[Finding]:
    for error in (each for each in simple.errors if each.kind is ParseErrorKind.UNKNOWN_FUNCTION):
        name = error.at.value
        if semantics.release not in behaviours.SIMPLE_CUSTOM_FUNCTIONS:
            yield _finding(error, text)
        elif not _is_declared(name, text, semantics):
            is_call = text.value.startswith("(", error.at.offset + len(name))
            is_typo = error.replacement or semantics.catalog.entry(Kind.LANGUAGE, name)
            is_doubtful = is_call and not is_typo and may_be_custom_function(name, text, semantics)
            yield _finding(error, text, Level.WARNING if is_doubtful else None)


def _is_declared(name: str, at: Text, semantics: Semantics) -> bool:
    """Whether Java code or an `$init{` block, in any expression, declares the function."""
    facts = semantics.facts_for(at)
    if facts.uses_name("SimpleFunction"):
        return facts.has_string(name) or name in semantics.bean_types
    return facts.has_text(f"${name} ~:=")


def _finding(error: ParseError, text: Text, level: Level | None = None) -> Finding:
    at = error.place_in(text)
    replacement = None if level else error.replacement
    return Finding(at, error.message, error.suggestion, replacement, level, at.value)


@rule("misread-simple", Level.WARNING, only=SIMPLE_LANGUAGES)
def misread_simple(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """Simple accepts the expression, but reads an operator as plain text or as part of a name.

    Outside a predicate, `==` and `? :` are plain text. `${header.tier == 'gold'}` reads a header
    whose name is all the text after the dot. Unlike JSONPath and SpEL, Simple has no filters.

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
        if finding := _misread_function(function, expression.text, semantics):
            yield finding
    if not is_predicate(expression) and (finding := _operator_as_text(expression, semantics)):
        yield finding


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

    if function.key and text.value[start - 1].isalpha() and argument[0].isalpha():
        message = f"this reads the {function.name} {quoted(function.key)}: is a dot missing?"
        return Finding(text.part(function.start, function.end), message)
    return None


def _operator_as_text(expression: Expression, semantics: Semantics) -> Finding | None:
    text = expression.text
    has_conditionals = dialect_of(semantics.catalog).has_conditionals
    if found := _TERNARY.search(text.value):
        cause = "outside the braces" if has_conditionals else f"in {semantics.camel}"
        return Finding(text.part(*found.span(1)), f"{cause}, '?' and ':' are plain text")

    found = _ELVIS.search(text.value)
    if found and not (has_conditionals and found[0].startswith("} ?: ")):
        cause = "without a space on each side" if has_conditionals else f"in {semantics.camel}"
        return Finding(text.part(*found.span(1)), f"{cause}, '?:' is plain text")

    # In a log message a comparison is prose, and Java code can make a predicate of anything.
    visit = expression.visit
    if visit.step.value is None or visit.parent is None or visit.parent.model is None:
        return None

    found = _COMPARISON.match(text.value.rstrip())
    is_whole = found and found.end() == len(text.value.rstrip())
    if found and (
        is_whole or not parse_simple(text.value, semantics.catalog, predicate=True).errors
    ):
        group = found.lastindex or 0
        message = f"this is not a predicate, so '{found[group]}' is plain text"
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
