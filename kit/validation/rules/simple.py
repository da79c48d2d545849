"""Simple that Camel refuses, at start or on every message."""

from collections.abc import Iterator

from kit.catalog_data import behaviours
from kit.catalog_data.entries import Kind
from kit.routes.model import ParseError, ParseErrorKind
from kit.routes.simple.model import Simple
from kit.routes.simple.parser import parse_simple
from kit.routes.walk import Expression
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, file_settings, simple_of
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, rule

_FILE_NAMES = (
    "fileName",
    "idempotentKey",
    "move",
    "moveExisting",
    "moveFailed",
    "preMove",
    "tempFileName",
)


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
    return _syntax_problems(simple_of(expression, semantics), expression.text)


@rule("unknown-simple-function", Level.ERROR, only=SIMPLE_LANGUAGES)
def unknown_simple_function(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """Simple has no such function in the bound version. Names are case-sensitive.

    From Camel 4.18 a library can add functions, so a call that looks like none of Camel's own is a
    warning.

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
        yield from _syntax_problems(simple, text)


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


def _syntax_problems(simple: Simple, text: Text) -> Iterator[Finding]:
    for error in simple.errors:
        if error.kind is ParseErrorKind.SYNTAX:
            yield _problem(error, text)
        elif error.kind is ParseErrorKind.TOO_DEEP:
            message = f"the Simple text wasn't checked: {error.message}"
            yield Finding(text, message, level=Level.UNVERIFIED)


def _unknown_functions(simple: Simple, text: Text, semantics: Semantics) -> Iterator[Finding]:
    for error in simple.errors:
        if error.kind is not ParseErrorKind.UNKNOWN_FUNCTION:
            continue
        if semantics.release not in behaviours.SIMPLE_CUSTOM_FUNCTIONS:
            yield _problem(error, text)
            continue

        name = error.at.value
        if _is_declared(name, text, semantics):
            continue

        is_call = text.value.startswith("(", error.at.offset + len(name))
        is_known_slip = error.replacement or semantics.catalog.entry(Kind.LANGUAGE, name)
        yield _problem(error, text, Level.WARNING if is_call and not is_known_slip else None)


def _is_declared(name: str, at: Text, semantics: Semantics) -> bool:
    """In Java, or by an `$init{` block, whose functions outlive their own expression."""
    facts = semantics.facts_for(at)
    if facts.uses_name("SimpleFunction"):
        return facts.has_string(name) or name in semantics.bean_types
    return facts.has_text(f"${name} ~:=")


def _problem(error: ParseError, text: Text, level: Level | None = None) -> Finding:
    at = error.place_in(text)
    replacement = None if level else error.replacement
    return Finding(at, error.message, error.suggestion, replacement, level, at.value)
