"""The one route model: what every reader produces, whatever the DSL.

A file is a tree of steps in the shape of Camel's own model, which is also the shape of its XML:

    Step route {id}
      Step from {uri}, with `parameters` in YAML and the Endpoint DSL
      Step filter
        Step simple, whose `value` is the expression
        Step to {uri}

So a route's steps follow its `from` as siblings, and an expression is a child named for its
language, with no `expression` wrapper. Named expressions keep their wrapper: `aggregate` has a
child `correlationExpression`, which has a child `simple`. A Kamelet is a `routeTemplate` with
`templateParameter` children, and a Pipe is a `route`.
"""

import re
from enum import StrEnum

from kit.record import Record
from kit.sources.source import Source
from kit.sources.text import Text

REST_VERBS = ("get", "post", "put", "delete", "patch", "head")

SPRING_CONTEXTS = ("camelContext", "routeContext", "restContext")
"""The steps that Spring or Blueprint reads, with all that is in them."""

JAVA_CODE = "javaCode"
"""The step for an expression that code builds. Its children are the languages in that code."""

JAVA_PREDICATE = "javaPredicate"
"""The step within such code around a language that is used as a predicate, as in `not(...)`."""

STRATEGY_TYPE = "strategyType"
"""The option for the class whose method Java code adapts as a step's aggregation strategy."""

Place = tuple[str, int, int]
"""A path, a line and a column."""

_NO_FILE = Source.of("expression", "")


class Dsl(StrEnum):
    YAML = "yaml"
    XML = "xml"
    JAVA = "java"


class Parameter(Record, frozen=True, gc=False, array_like=True):
    name: Text
    value: Text


class Step(Record, frozen=True, gc=False, array_like=True):
    """An EIP, or any other element of Camel's model: a route, a language, a REST verb."""

    name: str
    """The name as the catalog's models spell it: `setBody`, `toD`, `simple`."""

    at: Text
    """The word that opens the step in the file."""

    options: dict[str, Text] = {}
    """The attributes, under the catalog's names."""

    children: "tuple[Step, ...]" = ()

    value: Text | None = None
    """The text content: of a language, or of a leaf such as `exception`."""

    parameters: tuple[Parameter, ...] = ()
    """Endpoint options that are written apart from the `uri`."""

    is_open: bool = False
    """Code may give the step more options or children, so the absence of one proves nothing."""


class Bean(Record, frozen=True):
    """A name that the file puts in Camel's registry."""

    name: Text
    type: str | None = None
    """The class, as fully qualified as the file allows."""


class Builder(Record, frozen=True):
    """A class or lambda whose code defines routes."""

    name: Text
    """It is empty for an anonymous class or a lambda."""

    places: frozenset[Place]
    """The calls that its `configure()` always makes, in its own file and in others."""

    annotations: frozenset[str]
    """Those of the class, or of the method that creates an anonymous builder."""

    is_abstract: bool
    idle_handlers: tuple[Text, ...]
    """The calls that define its handlers, if it is certain to define no route."""


def place_of(at: Text) -> Place:
    return str(at.source.path), at.line, at.column


class ParseErrorKind(StrEnum):
    """What a reader can find wrong. For the errors in a file's shape, the values are rule ids."""

    UNREADABLE = "unreadable-file"
    UNKNOWN_KEY = "unknown-key"
    UNKNOWN_LANGUAGE = "unknown-language"
    UNKNOWN_DATA_FORMAT = "unknown-data-format"
    MISPLACED_KEY = "misplaced-key"
    MISSING_KEY = "missing-key"
    WRONG_TYPE = "wrong-type"
    DUPLICATE_KEY = "duplicate-key"
    DEPRECATED_SYNTAX = "deprecated-syntax"
    IGNORED_CONTENT = "ignored-content"
    REFUSED_CALL = "refused-call"
    LATE_HANDLER = "late-handler"
    MISLEADING_INDENTATION = "misleading-indentation"

    # These are in the text of an expression.
    SYNTAX = "syntax"
    UNKNOWN_FUNCTION = "unknown-function"
    TOO_DEEP = "too-deep"


class ParseError(Record, frozen=True):
    kind: ParseErrorKind
    at: Text
    message: str
    suggestion: str | None = None
    replacement: str | None = None
    """The text to put in place of `at`. Validation decides whether that is a safe fix."""

    tolerated: bool = False
    """Camel loads the file all the same."""

    related: tuple[tuple[Text, str], ...] = ()
    """Other places that explain it, each with a few words on what is there."""

    is_step: bool = False
    """The unknown key stands where a step is expected."""

    def place_in(self, expression: Text) -> Text:
        """Returns the place in a file of an error that `expression_error` made."""
        return expression.part(self.at.offset, self.at.offset + len(self.at.value))


def error_at(token: re.Match[str], message: str) -> ParseError:
    """Returns an error at the first character of a token in an expression."""
    return expression_error(token.string, token.start(), 1, message)


def expression_error(
    text: str,
    start: int,
    length: int,
    message: str,
    suggestion: str | None = None,
    replacement: str | None = None,
    kind: ParseErrorKind = ParseErrorKind.SYNTAX,
) -> ParseError:
    """Returns an error in an expression. It has no file, so that parse results can be shared."""
    at = Text(text, _NO_FILE, 1, 1, 1).part(start, start + length)
    return ParseError(kind, at, message, suggestion, replacement)


class RouteFile(Record, frozen=True):
    source: Source
    dsl: Dsl
    steps: tuple[Step, ...] = ()
    """The top level: `route`, `routeTemplate`, `rest`, `onException` and their like.

    Each Spring or Blueprint context is a `camelContext` step around its content. Code that uses
    an endpoint outside any route (a template, `@Produce`, `@Consume`) is a top-level `to` or
    `from`, or an `endpoint` if it could be either.
    """

    beans: tuple[Bean, ...] = ()
    errors: tuple[ParseError, ...] = ()
    resource_kind: str | None = None
    """`Kamelet`, `Pipe` or `Integration`, for a Kubernetes resource."""

    unread: Text | None = None
    """The first code that looks like a route, but that the reader couldn't take as one."""

    call_errors: tuple[ParseError, ...] = ()
    """What is wrong with the calls that build the routes. Unlike `errors`, these hide no step."""

    builders: tuple[Builder, ...] = ()

    @property
    def is_compiled(self) -> bool:
        """The file declares classes, and a compiler checks the class names in its steps."""
        return self.dsl not in (Dsl.YAML, Dsl.XML)
