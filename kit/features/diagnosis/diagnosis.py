"""Finds the root cause in a log, checks it against the catalog, and locates it in the project."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog
from kit.errors import UsageError
from kit.features.diagnosis.causes import Cause, CauseKind, cause_of, is_in_startup
from kit.features.diagnosis.clues import Clues, clues_in
from kit.features.diagnosis.confirmation import findings_about, kind_of, refined, suspect
from kit.features.diagnosis.places import places_in
from kit.features.diagnosis.traces import Chain, Thrown, chains, log_lines
from kit.maven.repositories import Repositories
from kit.plain_text import one_line, plain
from kit.project.application import Application
from kit.record import Record
from kit.secrets.masking import masked, secrets_in, without
from kit.secrets.names import is_secret_name
from kit.secrets.shapes import is_no_web_address
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.validation.redaction import is_harmless_parameter
from kit.validation.report import ReportedFinding, shown_path

T = TypeVar("T")

MAX_LOG_CHARACTERS = 8_000_000

_MAX_CHAINS = 40
_MAX_BARE_LINES = 200
_MAX_DEPTH = 12
_MAX_PLACES = 8
_MAX_TEXT = 500

_SPRINGS_ANALYSIS = "APPLICATION FAILED TO START"
_DUE_TO = " due to"
_COMPONENT = re.compile(r"camel\.component\.([\w-]+)\.|(?<![\w+-])([a-z][\w+-]*+)://")
_REFUSED_OPTION = re.compile(
    r"with name: (\S+) on bean: .*? with value: (.+?)(?: due to .*)?$", re.MULTILINE
)
_CLASS_NAME = re.compile(r"(?:[a-z]+\.){2,}[A-Z][A-Za-z$]+")
_STARTING = re.compile(r"Failed to (create|start) route|, line \d+, column")
_EXCERPT = re.compile(r"\n\n|\n ?in .+, line \d|\n.*\n *[*^]$", re.MULTILINE)


class Location(Record, frozen=True):
    file: str
    line: int
    column: int


class Raised(Record, frozen=True):
    exception: str
    message: str


class Diagnosis(Record, frozen=True):
    """The result of a diagnosis. Secrets are masked in all of its texts."""

    cause: CauseKind
    exceptions: tuple[Raised, ...]
    """The chain of exceptions, outermost first. Empty if the log has only a message."""

    root: str | None
    """The class of the root cause, if the log gives it."""

    message: str
    subject: str | None = None
    route_id: str | None = None
    step: str | None = None
    endpoint: str | None = None
    key: str | None = None
    expression: str | None = None
    locations: tuple[Location, ...] = ()
    findings: tuple[ReportedFinding, ...] = ()


def diagnose(
    log: str,
    catalog: Catalog | None,
    applications: Sequence[Application],
    repositories: Repositories,
    base: Path,
) -> Diagnosis | None:
    """Returns None if the log holds no failure. Validating and locating need a catalog."""
    if len(log) > MAX_LOG_CHARACTERS:
        raise UsageError(f"the log is longer than the limit of {MAX_LOG_CHARACTERS:,} characters")

    failure = _failure(log_lines(log))
    if failure is None:
        return None

    chain, cause, above = failure
    messages = "\n".join(thrown.message for thrown in chain)
    clues = clues_in(chain, above)

    mask = _masker(messages, catalog)
    if catalog is None:
        return _described(chain, cause, clues, (), [], mask)

    semantics, places = _located(clues, cause, chain, applications, catalog, repositories)
    findings = findings_about(clues, cause, places, semantics, catalog, repositories)
    cause = refined(cause, findings, catalog)
    locations = [
        Location(plain(shown_path(at.source.path, base)), *at.position())
        for at in places[:_MAX_PLACES]
    ]

    is_open = not findings and is_in_startup(chain)
    if semantics and is_open and (found := suspect(cause, places[0], semantics, base)):
        cause, findings = Cause(kind_of(found), found.subject), [found]
        locations = [Location(plain(found.file), found.line, found.column)]
    return _described(chain, cause, clues, tuple(dict.fromkeys(locations)), findings, mask)


def _failure(lines: list[str]) -> tuple[Chain, Cause, str] | None:
    """Returns the log's most informative chain, its cause, and its message history."""
    found = [_both_ends(chain, _MAX_DEPTH) for chain in _both_ends(chains(lines), _MAX_CHAINS)]
    if _SPRINGS_ANALYSIS in lines:
        # Spring Boot prints this in place of the trace that stopped it.
        analysis = lines[lines.index(_SPRINGS_ANALYSIS) :][:_MAX_BARE_LINES]
        found = _bare_message(analysis) or found
    found = found or _bare_message(_both_ends(lines, _MAX_BARE_LINES))
    if not found:
        return None

    def weight(each: tuple[Chain, Cause]) -> tuple[bool, bool, bool]:
        chain, cause = each
        stops_camel = any("RouteException" in thrown.type for thrown in chain)
        is_whole = any(thrown.frames for thrown in chain)
        return stops_camel and is_whole, is_whole, cause.kind is not CauseKind.OTHER

    # On a tie the first chain wins, since later failures tend to follow from it.
    chain, cause = max(((chain, cause_of(chain)) for chain in found), key=weight)
    return chain, cause, _history_of(chain, lines)


def _bare_message(lines: list[str]) -> list[Chain]:
    """Returns the first known Camel message that was logged without an exception."""
    for at, line in enumerate(lines):
        if _STARTING.search(line) or cause_of([Thrown("", [line], [])]).kind is not CauseKind.OTHER:
            return [[Thrown("", lines[at : at + _MAX_DEPTH], [])]]
    return []


def _both_ends(items: list[T], most: int) -> list[T]:
    return items if len(items) <= most else [*items[: most // 2], *items[-most // 2 :]]


def _history_of(chain: Chain, lines: list[str]) -> str:
    header = f"{chain[0].type}: {chain[0].message_lines[0]}".rstrip(": ")
    end = next((at for at, line in enumerate(lines) if line.startswith(header)), 0)
    above = "\n".join(lines[max(0, end - 60) : end])
    _, title, history = above.rpartition("Message History")
    return history if title and "\tat " not in history else ""


def _located(
    clues: Clues,
    cause: Cause,
    chain: Chain,
    applications: Sequence[Application],
    catalog: Catalog,
    repositories: Repositories,
) -> tuple[Semantics | None, list[Text]]:
    found = []
    for application in applications:
        semantics = Semantics(application, catalog, repositories)
        rank, places = places_in(semantics, clues, cause, chain)
        if places:
            found.append((rank, semantics, places))
    if not found:
        return None, []

    best, semantics, _ = min(found, key=lambda each: each[0])
    return semantics, [at for rank, _, places in found if rank == best for at in places]


def _masker(messages: str, catalog: Catalog | None) -> Callable[[str], str]:
    """Returns a masker that also hides a secret where the trace repeats it without its name."""
    is_harmless = partial(is_harmless_parameter, catalog) if catalog else is_no_web_address

    # Each refused option is rewritten as a query, so that the masker can tell if it is a secret.
    component = _COMPONENT.search(messages)
    address = f"{component[1] or component[2]}:a?" if component else ""
    refused = [
        f"{address}{name}=RAW({value})"
        for name, value in _REFUSED_OPTION.findall(messages)
        # A data format's option isn't the component's, and the class that it names is no secret.
        if is_secret_name(name) or not _CLASS_NAME.fullmatch(value)
    ]

    secrets = secrets_in("\n".join((*messages.split(_DUE_TO), *refused)), is_harmless)
    return lambda text: _DUE_TO.join(
        masked(without(part, secrets), is_harmless) for part in text.split(_DUE_TO)
    )


def _described(
    chain: Chain,
    cause: Cause,
    clues: Clues,
    locations: tuple[Location, ...],
    findings: list[ReportedFinding],
    mask: Callable[[str], str],
) -> Diagnosis:
    def shown(text: str) -> str:
        line = one_line(mask(text))
        return line if len(line) <= _MAX_TEXT else f"{line[: _MAX_TEXT - 3]}..."

    def optional(text: str | None) -> str | None:
        return shown(text) if text else None

    def own_words(thrown: Thrown) -> str:
        """Returns the message without a parser's source excerpt, which may hold secrets."""
        return shown(_EXCERPT.split(thrown.message)[0])

    at = locations[0] if locations else Location("trace", 1, 1)
    placed = (
        replace(
            each,
            file=at.file,
            line=at.line,
            column=at.column,
            message=shown(each.message),
            suggestion=optional(each.suggestion),
            subject=optional(each.subject),
            fix=None,
            excerpt=None,
        )
        for each in findings[:_MAX_PLACES]
    )
    return Diagnosis(
        cause.kind,
        tuple(Raised(each.type[:200], own_words(each)) for each in chain if each.type),
        chain[-1].type[:200] or None,
        own_words(chain[-1]),
        optional(cause.subject),
        optional(clues.route_id),
        optional(clues.step),
        optional(clues.endpoint),
        optional(clues.key),
        optional(clues.expression),
        locations,
        tuple(placed),
    )
