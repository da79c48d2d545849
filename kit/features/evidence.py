"""The record of what each application uses, and of the artifacts that prove it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from kit.catalog_data.entries import Entry, Kind, Provenance
from kit.errors import UnavailableError
from kit.maven.repositories import Repositories
from kit.plain_text import one_line
from kit.project.application import Application
from kit.project.binding import Binding, BindingSource
from kit.record import Record
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics, semantics_of
from kit.semantics.other_catalogs import provenance_of
from kit.semantics.templates import Templates
from kit.semantics.usage import reported_camel_files, uses
from kit.semantics.whole_application import whole_application
from kit.sources.text import COMPUTED, Text
from kit.validation.checking import unread_files
from kit.validation.redaction import Redaction
from kit.validation.report import Level, shown_path
from kit.validation.rule import Finding
from kit.validation.rule_runner import run_rules

Proof = Literal["VERIFIED", "NOT_FOUND", "UNVERIFIED"]

KAMELET = "kamelet"
_KINDS = (Kind.COMPONENT, Kind.MODEL, Kind.DATA_FORMAT, Kind.LANGUAGE, KAMELET)
_KINDS_BY_RULE = {
    "unknown-component": Kind.COMPONENT,
    "unknown-data-format": Kind.DATA_FORMAT,
    "unknown-language": Kind.LANGUAGE,
    "unknown-kamelet": KAMELET,
}


class Item(Record, frozen=True):
    kind: str
    name: str
    status: Proof
    at: Text
    entry: Entry | None = None
    reason: str | None = None
    candidate: str | None = None


def inventory(semantics: Semantics) -> list[list[Item]]:
    """Groups the uses by kind and name. It includes those whose findings are suppressed."""
    endpoints = semantics.once(whole_application).endpoints
    redaction = Redaction(semantics, [])
    items = [
        *(
            Item(it.entry.kind, it.entry.name, "VERIFIED", it.at, it.entry)
            for it in uses(semantics)
        ),
        *_absent(semantics, redaction),
        *filter(None, (_outside_catalog(endpoint, semantics) for endpoint in endpoints)),
    ]

    # A use appears once for each profile, so uses are told apart by their place.
    by_name: dict[tuple[int, str], dict[tuple[Path, int, int, int], Item]] = {}
    for item in items:
        if semantics.is_reported(item.at):
            place = _place(item.at)
            by_name.setdefault((_KINDS.index(item.kind), item.name), {}).setdefault(place, item)
    return [[places[place] for place in sorted(places)] for _, places in sorted(by_name.items())]


def _place(at: Text) -> tuple[Path, int, int, int]:
    return at.source.path, at.line, at.column, at.offset


def _absent(semantics: Semantics, redaction: Redaction) -> Iterator[Item]:
    languages = semantics.catalog.names(Kind.LANGUAGE)
    unknown_steps = {_place(error.at) for error in semantics.contents.all_errors() if error.is_step}
    for finding in run_rules(semantics):
        kind = _KINDS_BY_RULE.get(finding.rule)
        if finding.rule == "unknown-key" and _place(finding.at) in unknown_steps:
            kind = Kind.MODEL
        # An unknown key in a language's position may be a misspelt option of the step.
        is_option = kind is Kind.LANGUAGE and finding.suggestion not in (None, *languages)
        if kind and not is_option:
            yield _item(kind, finding, redaction)


def _item(kind: str, finding: Finding, redaction: Redaction) -> Item:
    at = finding.at
    status: Proof = "UNVERIFIED" if finding.level is Level.UNVERIFIED else "NOT_FOUND"
    name = redaction.sentence((finding.subject or at.value)[:80], at)
    # Only the first sentence is kept: the others name local folders, and the record is shared.
    reason = redaction.sentence(finding.message.partition(". ")[0], at)
    return Item(kind, name, status, at, None, reason, finding.suggestion)


def _outside_catalog(endpoint: BoundEndpoint, semantics: Semantics) -> Item | None:
    """Returns the item for an existing Kamelet, or for a custom or computed component."""
    scheme = endpoint.uri.scheme
    if endpoint.component is None or endpoint.component.is_custom:
        if COMPUTED in scheme.value:
            reason = "its scheme is only known at run time"
            return Item(Kind.COMPONENT, "(computed)", "UNVERIFIED", scheme, reason=reason)
        if semantics.declares(Kind.COMPONENT, scheme.value):
            reason = "the application's own"
            return Item(Kind.COMPONENT, scheme.value, "UNVERIFIED", scheme, reason=reason)
        return None

    name = endpoint.value_of("templateId") if endpoint.component.name == KAMELET else None
    if name is None or name.value in ("source", "sink"):
        return None
    if COMPUTED in name.value:
        reason = "its name is only known at run time"
        return Item(KAMELET, "(computed)", "UNVERIFIED", name, reason=reason)

    templates = semantics.once(Templates)
    if templates.parameters(name.value) is None:
        return None
    own = "the application's own" if name.value in templates.own else None
    return Item(KAMELET, name.value, "VERIFIED", name, reason=own)


_DEFAULT_BINDING = "no build file, config or flag names a Camel version"


class Row(Record, frozen=True):
    kind: str
    name: str
    status: Proof
    uses: int
    file: str
    line: int
    """The line of the first use, in `file`."""

    dependency: str | None = None
    deprecated: bool = False
    reason: str | None = None
    candidates: tuple[str, ...] = ()


class ApplicationEvidence(Record, frozen=True):
    path: str
    binding: Binding
    provenance: tuple[Provenance, ...]
    items: tuple[Row, ...]
    unverified: str | None = None
    unreadable: tuple[str, ...] = ()
    """The files whose content is missing from the record."""


class EvidenceSummary(Record, frozen=True):
    verified: int
    not_found: int
    unverified: int


class Evidence(Record, frozen=True):
    applications: tuple[ApplicationEvidence, ...]
    summary: EvidenceSummary


def evidence_of(
    applications: Sequence[Application], repositories: Repositories, base: Path
) -> Evidence:
    """Returns the record of each application that has Camel files."""
    records = []
    for application in applications:
        try:
            semantics = semantics_of(application, repositories)
            if semantics and reported_camel_files(semantics):
                records.append(_record(semantics, base))
        except UnavailableError as error:
            path = shown_path(application.root, base)
            records.append(ApplicationEvidence(path, application.binding, (), (), str(error)))

    statuses: list[str] = [row.status for record in records for row in record.items]
    counts = map(statuses.count, ("VERIFIED", "NOT_FOUND", "UNVERIFIED"))
    return Evidence(tuple(records), EvidenceSummary(*counts))


def _record(semantics: Semantics, base: Path) -> ApplicationEvidence:
    binding = semantics.application.binding
    is_guess = binding.source is BindingSource.DEFAULT
    unverified = binding.problem or (_DEFAULT_BINDING if is_guess else None)
    rows = tuple(_row(uses, base, is_proven=not unverified) for uses in inventory(semantics))
    return ApplicationEvidence(
        shown_path(semantics.application.root, base),
        binding,
        provenance_of(semantics),
        rows,
        unverified,
        tuple(each.file for each in unread_files(semantics, base) if each.blocking),
    )


def _row(uses: list[Item], base: Path, is_proven: bool) -> Row:
    first = uses[0]
    entry = first.entry
    is_packaged = entry and entry.artifact_id and entry.kind is not Kind.MODEL
    return Row(
        first.kind,
        first.name,
        first.status if is_proven else "UNVERIFIED",
        len(uses),
        shown_path(first.at.source.path, base),
        first.at.position()[0],
        f"{entry.group_id}:{entry.artifact_id}" if entry and is_packaged else None,
        bool(entry and entry.deprecated),
        first.reason,
        (first.candidate,) if first.candidate else (),
    )


def as_markdown(evidence: Evidence) -> str:
    summary = evidence.summary
    lines = [
        "# Camel evidence",
        "",
        f"{summary.verified} verified, {summary.not_found} not found,"
        f" {summary.unverified} unverified.",
    ]
    for application in evidence.applications:
        lines += _section(application)
    return "\n".join(lines) + "\n"


def _section(application: ApplicationEvidence) -> Iterator[str]:
    binding = application.binding
    version = binding.camel_version or "of an unknown version"
    mapped = f", mapped from {binding.mapped_from}" if binding.mapped_from else ""
    yield from ("", f"## Application {_text(application.path)}", "")
    yield _text(f"- Camel {version}{mapped} on {binding.runtime} (source: {binding.source})")
    if binding.platform_bom:
        yield f"- Platform: {_text(binding.platform_bom)}"
    for each in application.provenance:
        yield f"- Artifact: {_text(each.artifact)}, SHA-256 `{each.sha256}`"
    if application.unverified:
        yield f"- **UNVERIFIED**: {_text(application.unverified)}"
    for path in application.unreadable:
        yield f"- **Incomplete**: {_text(path)} can't be read"

    if application.items:
        yield ""
        yield "| Kind | Name | Status | Dependency | Uses | First use | Note |"
        yield "|---|---|---|---|---|---|---|"
    for row in application.items:
        notes = [row.reason, "deprecated" * row.deprecated, *(f"near: {n}" for n in row.candidates)]
        place, note = f"{row.file}:{row.line}", "; ".join(filter(None, notes))
        cells = (_text(row.name), row.status, _text(row.dependency or ""), str(row.uses))
        yield f"| {' | '.join((row.kind, *cells, _text(place), _text(note)))} |"


def _text(words: str) -> str:
    """Escapes a user's text, so that it is not read as markup and cannot end a table cell."""
    return re.sub(r"[\\`*_\[\]<>|&~$#!]", r"\\\g<0>", one_line(words))
