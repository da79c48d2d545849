"""The record of what each application uses, and of the artifacts that prove it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from kit.catalog_data.entries import Kind, Provenance
from kit.errors import UnavailableError
from kit.features.inventory import Item, Proof, inventory, own_files
from kit.maven.repositories import Repositories
from kit.plain_text import one_line
from kit.project.application import Application
from kit.project.binding import Binding, BindingSource
from kit.record import Record
from kit.semantics.model import Semantics
from kit.validation.reporting.checking import shown_path
from kit.validation.runner import open_context

_DEFAULT_BINDING = "no build file, config or flag names a Camel version"


class Row(Record, frozen=True):
    kind: str
    name: str
    status: Proof
    uses: int
    file: str
    line: int
    """With `file`, the first use."""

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
    """Applications with no Camel file are left out."""
    records = []
    for application in applications:
        try:
            semantics = open_context(application, repositories)
            if semantics and own_files(semantics):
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
        semantics.provenance,
        rows,
        unverified,
        unreadable_files(semantics, base),
    )


def unreadable_files(semantics: Semantics, base: Path) -> tuple[str, ...]:
    faults = semantics.contents.all_faults()
    paths = (
        shown_path(fault.at.source.path, base)
        for fault in faults
        if fault.kind == "unreadable-file" and semantics.is_reported(fault.at)
    )
    return tuple(dict.fromkeys(paths))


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
    mapped = f", standing for {binding.mapped_from}" if binding.mapped_from else ""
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
    """Keeps a user's words from being markup, or from ending their cell."""
    return re.sub(r"[\\`*_\[\]<>|&~$#!]", r"\\\g<0>", one_line(words))
