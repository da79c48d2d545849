"""Converts findings and coverage for a tool's result, and derives its status from them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from kit.catalog_data.catalog import Catalog
from kit.project.project import Project
from kit.record import Record
from kit.semantics.contents import Contents
from kit.tools.applications import only_application
from kit.tools.evidence import Quoted, Status
from kit.tools.paging import PagedResult, page
from kit.tools.results import from_attributes
from kit.validation.report import (
    Coverage,
    EndpointCoverage,
    Level,
    ReportedFinding,
    SkippedCheck,
    UnreadFile,
)
from kit.validation.snippets import CheckedSnippet, check_snippet

_MAX_CANDIDATES = 10
_COVERAGE_BYTES = 400
_ABSENT = frozenset(
    {"unknown-component", "unknown-language", "unknown-data-format", "unknown-kamelet"}
)


class ShownFinding(Record, frozen=True):
    rule: str
    level: Level
    file: Quoted
    line: int
    column: int
    message: Quoted
    suggestion: Quoted | None = None
    related: tuple[Quoted, ...] = ()
    """Other places that explain the finding, each as `file:line: what is there`."""


class ShownCoverage(Record, frozen=True):
    complete: bool
    endpoints: EndpointCoverage
    unread_files: tuple[UnreadFile, ...]
    skipped_checks: tuple[SkippedCheck, ...]
    total: int
    """The number of unread files and skipped checks, of which only the first may be listed."""


class Verdict(PagedResult, frozen=True, kw_only=True):
    valid: bool
    findings: tuple[ShownFinding, ...]
    """Errors come first. The paging fields count the findings."""

    coverage: ShownCoverage | None = None


def verdict_fields(
    findings: Sequence[ReportedFinding],
    limit: int | None = None,
    offset: int = 0,
    budget: int = 4_000,
    coverage: Coverage | None = None,
) -> dict[str, Any]:
    """Returns the fields of a `Verdict`."""
    levels = list(Level)
    ordered = sorted(findings, key=lambda finding: levels.index(finding.level))
    errors = [finding for finding in ordered if finding.level is Level.ERROR]
    absent = [finding for finding in errors if finding.rule in _ABSENT]
    unverified = [finding for finding in ordered if finding.level is Level.UNVERIFIED]

    reason = None
    if errors:
        status = Status.NOT_FOUND if absent else Status.INVALID
    elif gap := coverage and next(coverage.gaps(blocking=True), None):
        status, reason = Status.UNVERIFIED, str(gap)[:1_500]
    elif unverified:
        status = Status.UNVERIFIED
        more = f" (and {len(unverified) - 1} more)" if len(unverified) > 1 else ""
        reason = f"no errors, but {unverified[0].message}{more}"
    else:
        status = Status.VERIFIED

    candidates = dict.fromkeys(each.suggestion for each in absent if each.suggestion)
    shown = page([_shown(finding) for finding in ordered], limit, offset, budget=budget)
    return {
        "status": status,
        "reason": reason,
        "candidates": tuple(candidates)[:_MAX_CANDIDATES],
        "valid": status is Status.VERIFIED,
        "findings": shown.items,
        **shown.extent,
        "coverage": coverage and shown_coverage(coverage),
    }


def shown_coverage(coverage: Coverage) -> ShownCoverage:
    files = sorted(coverage.unread_files, key=lambda each: not each.blocking)
    checks = sorted(coverage.skipped_checks, key=lambda each: not each.blocking)
    return ShownCoverage(
        coverage.is_complete,
        coverage.endpoints,
        page(files, budget=_COVERAGE_BYTES).items,
        page(checks, budget=_COVERAGE_BYTES).items,
        len(files) + len(checks),
    )


def _shown(finding: ReportedFinding) -> ShownFinding:
    related = tuple(f"{each.file}:{each.line}: {each.message}" for each in finding.related)
    return from_attributes(ShownFinding, finding, related=related)


def checked_in_project(
    snippet: Contents, catalog: Catalog, project: Project, path: str | None
) -> CheckedSnippet:
    """Checks a snippet as if it were part of the application that `path` picks."""
    find_application = partial(only_application, catalog.binding, project, path)
    return check_snippet(snippet, catalog, project.repositories, find_application)
