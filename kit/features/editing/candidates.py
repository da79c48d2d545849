"""What can be written at a place in a file. Completion lists it, and hover explains it."""

from collections.abc import Callable, Iterable
from enum import Enum, auto

from kit.catalog_data.entries import Entry, Option
from kit.record import Record
from kit.sources.text import Text


class CandidateKind(Enum):
    COMPONENT = auto()
    STEP = auto()
    OPTION = auto()
    VALUE = auto()
    GROUP = auto()
    ROUTE = auto()
    PROPERTY = auto()
    BEAN = auto()
    FUNCTION = auto()
    MESSAGE_PART = auto()


class Candidate(Record, frozen=True, gc=False):
    name: str
    kind: CandidateKind
    detail: str = ""
    """A few words beside the name, such as a type."""

    description: tuple[str, ...] = ()
    """Paragraphs of plain text."""

    prefix: str = ""
    suffix: str = ""
    closing: str = ""
    """The editor inserts the prefix, the name and the suffix before the cursor, and this after."""

    rank: int = 1
    """Candidates of a lower rank are listed first."""

    deprecated: bool = False
    is_offered: bool = True
    """False if it would be wrong here, such as an option that is already set."""

    declared_at: Text | None = None


class Slot(Record, frozen=True):
    """The word at the cursor, between two offsets, and the candidates for it."""

    start: int
    end: int
    candidates: Callable[[], Iterable[Candidate]]
    reads_routes: bool = False
    """The candidates depend on the file's own routes, so the file must be parsed for them."""

    repairs: tuple[str, ...] = ()
    """Ways to end the line at the cursor that may make a half-typed file parse."""


def entry_candidate(
    entry: Entry, kind: CandidateKind, suffix: str = "", is_offered: bool = True, name: str = ""
) -> Candidate:
    facts = []
    if entry.syntax:
        facts.append(f"Syntax: {entry.syntax}.")
    if entry.consumer_only or entry.producer_only:
        facts.append(f"It is only a {'consumer' if entry.consumer_only else 'producer'}.")
    if entry.artifact_id:
        facts.append(f"Dependency: {entry.group_id}:{entry.artifact_id}.")

    return Candidate(
        name or entry.name,
        kind,
        entry.title,
        _paragraphs(entry, facts),
        suffix=suffix,
        rank=1 + entry.deprecated,
        deprecated=entry.deprecated,
        is_offered=is_offered,
    )


def option_candidate(
    option: Option, suffix: str = "", is_offered: bool = True, name: str = ""
) -> Candidate:
    facts = ["It is required."] if option.required else []
    if option.default_value:
        facts.append(f"Default: {option.default_value}.")
    if option.enum:
        facts.append(f"Values: {', '.join(option.enum)}.")
    if option.secret:
        facts.append("Its value is a secret.")

    is_rare = option.deprecated or "advanced" in option.labels
    return Candidate(
        name or option.name,
        CandidateKind.OPTION,
        type_name(option),
        _paragraphs(option, facts),
        suffix=suffix,
        rank=0 if option.required else 1 + is_rare,
        deprecated=option.deprecated,
        is_offered=is_offered,
    )


def type_name(option: Option) -> str:
    if option.type in ("object", "array") or option.kind in ("header", "exchangeProperty"):
        return option.java_type.partition("<")[0].rpartition(".")[2]
    return option.type


def _paragraphs(subject: Entry | Option, facts: list[str]) -> tuple[str, ...]:
    if subject.deprecated:
        facts = [f"It is deprecated. {subject.deprecation_note}".strip(), *facts]
    return tuple(filter(None, (subject.description, " ".join(facts))))
