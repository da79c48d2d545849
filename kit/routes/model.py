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

from enum import StrEnum

from kit.record import Record
from kit.sources.source import Source
from kit.sources.text import Text

REST_VERBS = ("get", "post", "put", "delete", "patch", "head")

SPRING_CONTEXTS = ("camelContext", "routeContext", "restContext")
"""The steps that Spring or Blueprint reads, with all that is in them."""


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
    """As the catalog's models spell it: `setBody`, `toD`, `simple`."""

    at: Text
    """The word that opens the step in the file."""

    options: dict[str, Text] = {}
    """The attributes, under the catalog's names."""

    children: "tuple[Step, ...]" = ()

    value: Text | None = None
    """The text content: of a language, or of a leaf such as `exception`."""

    parameters: tuple[Parameter, ...] = ()
    """Endpoint options that are written apart from the `uri`."""


class Bean(Record, frozen=True):
    """A name that the file puts in Camel's registry."""

    name: Text
    type: str | None = None
    """The class, as fully qualified as the file allows."""


class ParseErrorKind(StrEnum):
    """What a reader can find wrong with a file's shape. The values are rule ids."""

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


class ParseError(Record, frozen=True):
    kind: ParseErrorKind
    at: Text
    message: str
    suggestion: str | None = None
    replacement: str | None = None
    """What `at` can be replaced with, where there is no doubt."""

    tolerated: bool = False
    """Camel loads the file all the same."""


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
    faults: tuple[ParseError, ...] = ()
    resource_kind: str | None = None
    """`Kamelet`, `Pipe` or `Integration`, for a Kubernetes resource."""
