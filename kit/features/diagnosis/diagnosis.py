"""Finds the root cause in a log, checks it against the catalog, and locates it in the project."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import asdict, astuple, replace

from kit.catalog_data.catalog import Catalog
from kit.errors import UsageError
from kit.features.diagnosis.causes import Cause, CauseKind
from kit.features.diagnosis.classification import is_in_startup
from kit.features.diagnosis.clues import Clues, clues_in
from kit.features.diagnosis.confirmation import findings_about, refined
from kit.features.diagnosis.explanations import explained, kind_of
from kit.features.diagnosis.failures import first_failure
from kit.features.diagnosis.places import own_frames, places_in
from kit.features.diagnosis.remedies import Remedy, action_for, choices_for
from kit.features.diagnosis.traces import Chain, Thrown, log_lines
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

MAX_LOG_CHARACTERS = 8_000_000

_MAX_PLACES = 8
_MAX_TEXT = 500

_DUE_TO = " due to"
_COMPONENT = re.compile(r"camel\.component\.([\w-]+)\.|(?<![\w+-])([a-z][\w+-]*+)://")
_REFUSED_OPTION = re.compile(
    r"with name: (\S+) on bean: .*? with value: (.+?)(?: due to .*)?$", re.MULTILINE
)
_CLASS_NAME = re.compile(r"(?:[a-z]+\.){2,}[A-Z][A-Za-z$]+")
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
    remedy: Remedy | None = None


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

    failure = first_failure(log_lines(log))
    if failure is None:
        return None

    chain, cause = failure.chain, failure.cause
    clues = clues_in(chain, failure.history)
    clues = replace(clues, exact_place=failure.place or clues.exact_place)
    mask = _masker("\n".join(thrown.message for thrown in chain), catalog)
    if catalog is None:
        return _described(chain, cause, clues, (), [], mask)

    semantics, places = _located(clues, cause, chain, applications, catalog, repositories)
    confirmed = findings_about(clues, cause, places, semantics, catalog, repositories)
    cause = refined(cause, confirmed, catalog)
    locations = [
        Location(plain(shown_path(at.source.path, base)), *at.position())
        for at in places[:_MAX_PLACES]
    ]

    explaining = []
    if semantics:
        cause = _of_own_code(cause, chain, clues, semantics)
        explaining = explained(cause, chain, places, semantics, base)
    if explaining:
        first = explaining[0]
        is_vague = cause.is_guess or cause.kind is CauseKind.OTHER
        is_named = len(places) == 1 and (bool(confirmed) or places[0].value == cause.subject)
        if is_vague and kind_of(first) not in (CauseKind.OTHER, cause.kind):
            cause = Cause(kind_of(first), first.subject or cause.subject)
        elif kind_of(first) is cause.kind:
            cause = Cause(cause.kind, cause.subject or first.subject)

        # A finding says which line is meant where a failed start names only the route or a step.
        if not places or (is_in_startup(chain) and not is_named):
            locations = [Location(plain(it.file), it.line, it.column) for it in explaining]

    at = locations[0] if locations else Location("trace", 1, 1)
    placed = [replace(it, **asdict(at), fix=None, insertion=None) for it in confirmed]
    by_line = {(it.file, it.line): it for it in locations[:_MAX_PLACES]}
    found = _described(chain, cause, clues, tuple(by_line.values()), explaining or placed, mask)
    if semantics and found.remedy and not found.remedy.fix:
        choices = tuple(map(one_line, choices_for(cause, chain, clues, semantics)))
        return replace(found, remedy=replace(found.remedy, choices=choices))
    return found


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
        if places or len(applications) == 1:
            found.append((rank, semantics, places))
    if not found:
        return None, []

    best, semantics, _ = min(found, key=lambda each: each[0])
    return semantics, [at for rank, _, places in found if rank == best for at in places]


def _of_own_code(cause: Cause, chain: Chain, clues: Clues, semantics: Semantics) -> Cause:
    """Names an unknown failure that the project's own code or a throwException step raised."""
    root = chain[-1]
    thrower = [it for it in root.frames if not it.type.startswith(("java.", "jdk."))][:1]
    is_own = any(own_frames([replace(root, frames=thrower)], semantics.contents.sources))
    if cause.kind is CauseKind.OTHER and (is_own or clues.step == "throwException"):
        return Cause(CauseKind.UNCAUGHT_EXCEPTION, root.type or None, is_guess=True)
    return cause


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

    safe = [
        replace(
            each,
            message=shown(each.message),
            suggestion=optional(each.suggestion),
            subject=optional(each.subject),
            excerpt=None,
        )
        for each in findings[:_MAX_PLACES]
    ]

    remedy = None
    first = findings[0] if findings else None
    if action := action_for(cause, chain, first):
        remedy = Remedy(shown(action), *(astuple(locations[0]) if locations else ()))
        if first and locations:
            place = plain(first.file), first.line, first.column
            edits = {"fix": first.fix, "insertion": first.insertion}
            remedy = replace(Remedy(remedy.action, *place, first.rule, first.related), **edits)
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
        tuple(safe),
        remedy,
    )
