"""Rules about a file's structure. Readers find the errors, and these give them level and docs."""

from collections.abc import Iterator

from kit.routes.model import SPRING_CONTEXTS, ParseError, ParseErrorKind
from kit.semantics.model import Semantics
from kit.validation.report import Level
from kit.validation.rule import Finding, also, rule


def _finding(error: ParseError, is_skipped: bool = False) -> Finding:
    level = Level.WARNING if error.tolerated or is_skipped else None
    is_key = error.kind not in (ParseErrorKind.UNREADABLE, ParseErrorKind.WRONG_TYPE)
    subject = error.at.value if is_key and error.at.value.replace("-", "").isalnum() else None
    return Finding(error.at, error.message, error.suggestion, error.replacement, level, subject)


def _is_read_by_jaxb(error: ParseError, semantics: Semantics) -> bool:
    """Returns whether camel-xml-jaxb-dsl may load the file. It skips what it doesn't know."""
    build, source = semantics.application.build, error.at.source
    if build is None or source.path.suffix != ".xml":
        return False
    has_loader = any(each.artifact.startswith("camel-xml-jaxb-dsl") for each in build.dependencies)
    return has_loader and not any(map(semantics.facts_in(source).has_name, SPRING_CONTEXTS))


@rule("unreadable-file", Level.ERROR, only=[ParseErrorKind.UNREADABLE])
def unreadable_file(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """A Camel file cannot be parsed, or exceeds one of kit's limits.

    kit recognises a Camel file by its name or by its top-level entries.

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


@rule("unknown-key", Level.ERROR, only=[ParseErrorKind.UNKNOWN_KEY])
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
    yield _finding(error, _is_read_by_jaxb(error, semantics))


@also("unknown-language", only=[ParseErrorKind.UNKNOWN_LANGUAGE])
@also("unknown-data-format", only=[ParseErrorKind.UNKNOWN_DATA_FORMAT])
def unknown_name(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    yield _finding(error)


@rule("misplaced-key", Level.ERROR, only=[ParseErrorKind.MISPLACED_KEY])
def misplaced_key(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """A key or an element is valid, but not in this place. In YAML, check its indentation.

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
    yield _finding(error, _is_read_by_jaxb(error, semantics))


@rule("missing-key", Level.ERROR, only=[ParseErrorKind.MISSING_KEY])
def missing_key(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """A step lacks a required key, a required expression or its nested steps.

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


@rule("wrong-type", Level.ERROR, only=[ParseErrorKind.WRONG_TYPE])
def wrong_type(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """A key has the wrong kind of value, such as a map instead of a list.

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


@rule("duplicate-key", Level.ERROR, only=[ParseErrorKind.DUPLICATE_KEY])
def duplicate_key(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """A key or an option is given twice. If Camel just keeps the last value, this is a warning.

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


@rule("deprecated-syntax", Level.WARNING, only=[ParseErrorKind.DEPRECATED_SYNTAX])
def deprecated_syntax(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """The syntax still loads, but a later Camel version no longer accepts it.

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


@rule("ignored-content", Level.WARNING, only=[ParseErrorKind.IGNORED_CONTENT])
def ignored_content(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """Camel loads the file, but ignores this part of it.

    ```yaml wrong
    from:
      uri: timer:tick
      steps:
        - to: log:out
    ```
    """
    yield _finding(error)
