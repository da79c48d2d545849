"""Simple that Camel refuses, at start or on every message."""

from collections.abc import Iterator

from kit.catalog_data.entries import Kind
from kit.routes.simple.model import Mistake, MistakeKind, Simple
from kit.routes.simple.parser import parse_simple
from kit.routes.walk import Expression
from kit.sources.text import Text
from kit.validation.analysis.simple_texts import SIMPLE_LANGUAGES, file_settings, simple_of
from kit.validation.context import Context
from kit.validation.finding import Level
from kit.validation.rule import Problem, also, rule
from kit.validation.subjects.bound_endpoint import BoundEndpoint

_FILE_NAMES = (
    "fileName",
    "idempotentKey",
    "move",
    "moveExisting",
    "moveFailed",
    "preMove",
    "tempFileName",
)


@rule("invalid-simple", Level.ERROR, only=SIMPLE_LANGUAGES, by_form=True)
def invalid_simple(expression: Expression, context: Context) -> Iterator[Problem]:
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
    return _syntax_problems(simple_of(expression, context), expression.text)


@rule("unknown-simple-function", Level.ERROR, only=SIMPLE_LANGUAGES, by_form=True)
def unknown_simple_function(expression: Expression, context: Context) -> Iterator[Problem]:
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
    return _unknown_functions(simple_of(expression, context), expression.text, context)


@also("invalid-simple", by_form=True)
def invalid_file_name(endpoint: BoundEndpoint, context: Context) -> Iterator[Problem]:
    for simple, text in _file_names(endpoint, context):
        yield from _syntax_problems(simple, text)


@also("unknown-simple-function", by_form=True)
def unknown_in_file_name(endpoint: BoundEndpoint, context: Context) -> Iterator[Problem]:
    for simple, text in _file_names(endpoint, context):
        yield from _unknown_functions(simple, text, context)


def _file_names(endpoint: BoundEndpoint, context: Context) -> Iterator[tuple[Simple, Text]]:
    # A dynamic URI is checked as a whole.
    if not endpoint.endpoint.dynamic:
        for setting in file_settings(endpoint, _FILE_NAMES):
            if "${" in setting.value.value or "$simple{" in setting.value.value:
                yield parse_simple(setting.value.value, context.catalog), setting.value


def _syntax_problems(simple: Simple, text: Text) -> Iterator[Problem]:
    for mistake in simple.mistakes:
        if mistake.kind is MistakeKind.SYNTAX:
            yield _problem(mistake, text)
        elif mistake.kind is MistakeKind.TOO_DEEP:
            message = f"the Simple text wasn't checked: {mistake.message}"
            yield Problem(text, message, level=Level.UNVERIFIED)


def _unknown_functions(simple: Simple, text: Text, context: Context) -> Iterator[Problem]:
    for mistake in simple.mistakes:
        if mistake.kind is not MistakeKind.UNKNOWN_FUNCTION:
            continue
        if context.release < (4, 18):
            yield _problem(mistake, text)
            continue

        name = text.value[mistake.start : mistake.end]
        if _is_declared(name, context):
            continue

        is_call = text.value.startswith("(", mistake.end)
        is_known_slip = mistake.replacement or context.catalog.entry(Kind.LANGUAGE, name)
        yield _problem(mistake, text, Level.WARNING if is_call and not is_known_slip else None)


def _is_declared(name: str, context: Context) -> bool:
    """In Java, or by an `$init{` block, whose functions outlive their own expression."""
    if context.is_mentioned("SimpleFunction"):
        return context.is_mentioned(f'"{name}"') or name in context.beans
    return context.is_mentioned(f"${name} ~:=")


def _problem(mistake: Mistake, text: Text, level: Level | None = None) -> Problem:
    at = text.part(mistake.start, mistake.end)
    replacement = None if level else mistake.replacement
    return Problem(at, mistake.message, mistake.suggestion, replacement, level, at.value)
