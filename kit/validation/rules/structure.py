"""The shape of a file. The readers find these errors; the rules give them their level and docs."""

from collections.abc import Iterator

from kit.routes.model import ParseError, ParseErrorKind
from kit.semantics.model import Semantics
from kit.validation.report import Level
from kit.validation.rule import Finding, also, rule


def _finding(error: ParseError) -> Finding:
    level = Level.WARNING if error.tolerated else None
    subject = error.at.value if error.at.value.replace("-", "").isalnum() else None
    is_key = error.kind not in (ParseErrorKind.UNREADABLE, ParseErrorKind.WRONG_TYPE)
    return Finding(
        error.at,
        error.message,
        error.suggestion,
        error.replacement,
        level,
        subject if is_key else None,
    )


@rule(ParseErrorKind.UNREADABLE.value, Level.ERROR, only=[ParseErrorKind.UNREADABLE])
def unreadable_file(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """A Camel file can't be parsed, or is past one of kit's limits.

    A file counts as Camel's if its name or its top-level entries say so.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - log: Received: ${body}
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - log: "Received: ${body}"
    ```
    """
    yield _finding(error)


@rule(ParseErrorKind.UNKNOWN_KEY.value, Level.ERROR, only=[ParseErrorKind.UNKNOWN_KEY])
def unknown_key(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """The DSL of the bound version has no such step, key, element or attribute.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - setBoby:
              constant: hello
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setBody:
              constant: hello
    ```
    """
    yield _finding(error)


@also(ParseErrorKind.UNKNOWN_LANGUAGE.value, only=[ParseErrorKind.UNKNOWN_LANGUAGE])
@also(ParseErrorKind.UNKNOWN_DATA_FORMAT.value, only=[ParseErrorKind.UNKNOWN_DATA_FORMAT])
def unknown_name(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    yield _finding(error)


@rule(ParseErrorKind.MISPLACED_KEY.value, Level.ERROR, only=[ParseErrorKind.MISPLACED_KEY])
def misplaced_key(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """A key or an element exists, but not here. In YAML it is often indented wrongly.

    ```yaml wrong
    - route:
        from:
          uri: timer:tick
        steps:
          - to: log:out
    ```
    ```yaml right
    - route:
        from:
          uri: timer:tick
          steps:
            - to: log:out
    ```
    """
    yield _finding(error)


@rule(ParseErrorKind.MISSING_KEY.value, Level.ERROR, only=[ParseErrorKind.MISSING_KEY])
def missing_key(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """A step lacks something that it can't be built without: a key, an expression or steps.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - setHeader:
              name: tenant
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setHeader:
              name: tenant
              constant: north
    ```
    """
    yield _finding(error)


@rule(ParseErrorKind.WRONG_TYPE.value, Level.ERROR, only=[ParseErrorKind.WRONG_TYPE])
def wrong_type(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """A key holds a map where a list is due, a list where text is due, or the like.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          to: log:out
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - to: log:out
    ```
    """
    yield _finding(error)


@rule(ParseErrorKind.DUPLICATE_KEY.value, Level.ERROR, only=[ParseErrorKind.DUPLICATE_KEY])
def duplicate_key(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """Something is given twice. Where Camel keeps the last and drops the first, it is a warning.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - log:
              message: first
              message: second
    ```
    """
    yield _finding(error)


@rule(
    ParseErrorKind.DEPRECATED_SYNTAX.value, Level.WARNING, only=[ParseErrorKind.DEPRECATED_SYNTAX]
)
def deprecated_syntax(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """A spelling still loads, but a later Camel drops it.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - log:
              message: hello
              logging-level: WARN
    ```
    """
    yield _finding(error)


@rule(ParseErrorKind.IGNORED_CONTENT.value, Level.WARNING, only=[ParseErrorKind.IGNORED_CONTENT])
def ignored_content(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """Camel loads the file, but makes nothing of this part of it.

    ```yaml wrong
    from:
      uri: timer:tick
      steps:
        - to: log:out
    ```
    """
    yield _finding(error)
