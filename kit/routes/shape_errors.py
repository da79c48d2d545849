"""The wording of errors in a file's shape, so that a mistake reads the same in YAML and XML."""

import re
from enum import StrEnum
from functools import lru_cache

from kit.near_names import certain_name, near_names
from kit.plain_text import one_line
from kit.routes.model import ParseError, ParseErrorKind
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text

MAX_ERRORS = 20_000

_LONGEST_NAME = 60


class Family(StrEnum):
    """A set of alternative elements. A parent takes one of each family, but any number of steps."""

    NONE = ""
    STEP = "step"
    EXPRESSION = "expression"
    DATA_FORMAT = "data format"
    LOAD_BALANCER = "load balancer"
    ERROR_HANDLER = "error handler"
    RESEQUENCER = "resequencer configuration"


_LOST_THEIR_REF = """
    aggregateController aggregationRepository aggregationStrategy comparator executorService logger
    onPrepare sagaService timeoutCheckerExecutorService
"""

# What Camel 2 and 3 called an option.
FORMER_NAMES = {
    **{f"{name}Ref": name for name in _LOST_THEIR_REF.split()},
    "routePolicy": "routePolicyRef",
    "headerName": "name",
    "propertyName": "name",
    "strategyRef": "aggregationStrategy",
    "strategyMethodName": "aggregationStrategyMethodName",
    "strategyMethodAllowNull": "aggregationStrategyMethodAllowNull",
    "messageIdRepositoryRef": "idempotentRepository",
    "uri": "path",
}

_UNKNOWN_KINDS = {
    Family.EXPRESSION: ParseErrorKind.UNKNOWN_LANGUAGE,
    Family.DATA_FORMAT: ParseErrorKind.UNKNOWN_DATA_FORMAT,
}


def quoted(name: str) -> str:
    """Quotes a key. It hides a value that a missing space joined to it, which may be a secret."""
    whole = one_line(name)
    shown = re.sub(r"(?<=[:= ]).+", "", whole[:_LONGEST_NAME])
    return f"'{shown}'" if shown == whole else f"'{shown}...'"


def _shown(owner: str) -> str:
    return "bean" if owner == "beanFactory" else owner


@lru_cache(maxsize=1024)
def correction(name: str, known: tuple[str, ...]) -> tuple[str | None, bool]:
    """Returns the name that was probably meant, and whether a reader may go on as if it was."""
    if len(name) > _LONGEST_NAME:
        return None, False
    if (renamed := FORMER_NAMES.get(name)) and renamed in known:
        return renamed, True
    if sure := certain_name(name, known):
        return sure, True
    return next(iter(near_names(name, known, 1)), None), False


def unreadable(error: UnreadableError, source: Source, tolerated: bool = False) -> ParseError:
    at = Text("", source, error.line, error.column, error.line)
    return ParseError(ParseErrorKind.UNREADABLE, at, error.cause, tolerated=tolerated)


class ShapeErrors:
    """Collects the errors of one file. An `owner` is the name of the step that they are in."""

    def __init__(self, version: str) -> None:
        self.version = version
        self.found: list[ParseError] = []

    def in_order(self) -> tuple[ParseError, ...]:
        """Returns the errors by position, without the duplicates that YAML aliases cause."""
        distinct = {(it.at.line, it.at.column, it.message): it for it in self.found}
        return tuple(distinct[place] for place in sorted(distinct))

    def add(self, kind: ParseErrorKind, at: Text, message: str, tolerated: bool = False) -> None:
        self.report(ParseError(kind, at, message, tolerated=tolerated))

    def report(self, error: ParseError) -> None:
        self.found.append(error)
        if len(self.found) > MAX_ERRORS:
            first = self.found[0]
            cause = f"it has more than the limit of {MAX_ERRORS:,} mistakes, first: {first.message}"
            raise UnreadableError(cause, first.at.line, first.at.column)

    def unknown(
        self, at: Text, owner: str, family: Family, meant: str | None, replaceable: bool
    ) -> None:
        noun = "language" if family is Family.EXPRESSION else family
        if family in (Family.NONE, Family.RESEQUENCER):
            subject = f"{_shown(owner)} has no option" if owner else "there is no top-level element"
        elif meant or family is Family.STEP:
            subject = f"there is no {noun}"
        else:
            subject = f"{owner} has no option or {noun}"

        message = f"{subject} {quoted(at.value)} in Camel {self.version}"
        replacement = meant if replaceable else None
        kind = _UNKNOWN_KINDS.get(family, ParseErrorKind.UNKNOWN_KEY)
        self.report(
            ParseError(kind, at, message, meant, replacement, is_step=family is Family.STEP)
        )

    def misplaced(self, at: Text, owner: str, belongs: str, tolerated: bool = False) -> None:
        place = f"directly in {_shown(owner)}" if owner else "at the top level"
        message = f"{quoted(at.value)} can't be {place}: it belongs {belongs}"
        self.add(ParseErrorKind.MISPLACED_KEY, at, message, tolerated)

    def needless_wrapper(self, at: Text, owner: str) -> None:
        message = f"{quoted(at.value)} can't be in {owner}: write its content there directly"
        self.add(ParseErrorKind.MISPLACED_KEY, at, message)

    def missing(self, at: Text, owner: str, what: str) -> None:
        self.add(ParseErrorKind.MISSING_KEY, at, f"{_shown(owner)} needs {what}")

    def wrong_type(self, at: Text, subject: str, expected: str, found: str) -> None:
        self.add(ParseErrorKind.WRONG_TYPE, at, f"{subject} takes {expected}, not {found}")

    def repeated(self, at: Text, owner: str, adds_up: bool = False, refused: bool = False) -> None:
        message = f"{quoted(at.value)} is repeated in {_shown(owner)}"
        # The model refuses a second input of a route, and a second target of a REST verb.
        if refused or at.value == "to" or (owner, at.value) == ("route", "from"):
            self.add(ParseErrorKind.DUPLICATE_KEY, at, f"{message}, which takes only one")
        else:
            outcome = "Camel uses both" if adds_up else "Camel uses only the last"
            self.add(ParseErrorKind.DUPLICATE_KEY, at, f"{message}: {outcome}", tolerated=True)

    def second(self, at: Text, owner: str, family: Family, first: str, tolerated: bool) -> None:
        message = f"{owner} takes one {family}, but has both '{first}' and {quoted(at.value)}"
        self.add(ParseErrorKind.DUPLICATE_KEY, at, message, tolerated)

    def deprecated(self, at: Text, message: str, replacement: str) -> None:
        kind = ParseErrorKind.DEPRECATED_SYNTAX
        self.report(ParseError(kind, at, message, replacement, replacement, tolerated=True))
