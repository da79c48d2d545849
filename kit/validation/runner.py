"""Validates applications: reads each, checks it against its catalog, and sums up."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path

from msgspec.structs import replace

from kit.cores import results_of
from kit.errors import KitError, UnavailableError, described
from kit.maven.repositories import Repositories
from kit.project.application import Application
from kit.project.binding import BindingSource
from kit.record import Record
from kit.routes.recognition import camel_candidates
from kit.semantics.model import Semantics, may_hide_routes, semantics_of
from kit.semantics.other_catalogs import provenance_of
from kit.validation.baseline import STALE_BASELINE, compared, nearest_baseline
from kit.validation.checking import Rules, check, merged_coverage
from kit.validation.report import (
    NOTHING_CHECKED,
    CheckedApplication,
    Coverage,
    Level,
    Report,
    ReportedFinding,
    shown_path,
    summary_of,
)
from kit.validation.rule import all_rules
from kit.validation.rule_runner import run_rules
from kit.validation.suppression import Suppression, configured_levels
from kit.workspace.stored_results import stored_results
from kit.workspace.workspace import Workspace

_FindBaseline = Callable[[Workspace, Path], Path | None]

_MANY_FILES = 200

_DEFAULT_BINDING = (
    "no build file, config or flag names a Camel version, so it was checked against the default, "
    "{camel}. Run `kit init --camel-version VERSION`, or pass --camel-version."
)


class _Outcome(Record, frozen=True):
    application: CheckedApplication
    coverage: Coverage
    findings: tuple[ReportedFinding, ...] = ()
    files: int = 0
    suppressed: int = 0


def validate(
    applications: Sequence[Application],
    repositories: Repositories,
    base: Path,
    find_baseline: _FindBaseline = nearest_baseline,
    rules: Rules = run_rules,
) -> Report:
    """Returns the report, without the applications that have no Camel file in the given paths.

    `find_baseline` returns the baseline for an application's folder.
    """
    settings = (repositories, base, find_baseline, rules)
    jobs = [partial(_validate_one, each, *settings) for each in applications]
    is_large = sum(len(application.files) for application in applications) > _MANY_FILES
    return _report([outcome for outcome in results_of(jobs, is_large) if outcome])


def _validate_one(
    application: Application,
    repositories: Repositories,
    base: Path,
    find_baseline: _FindBaseline,
    rules: Rules,
) -> _Outcome | None:
    try:
        semantics = semantics_of(application, repositories)
        baseline = find_baseline(application.workspace, application.root)
        return _checked(semantics, baseline, base, rules) if semantics else None
    except UnavailableError as error:
        return _unchecked(application, str(error), base)
    except Exception as error:
        # A failure in one application must not hide the findings of the others.
        if isinstance(error, KitError) or os.environ.get("KIT_DEBUG"):
            raise
        return _unchecked(application, described(error), base)
    finally:
        if results := stored_results(application.workspace):
            results.save()


def _unchecked(application: Application, reason: str, base: Path) -> _Outcome | None:
    unread = application.unread if may_hide_routes(application) else ()
    paths = [each.path for each in camel_candidates(application)] + [each.path for each in unread]
    files = list(filter(application.reports, paths))
    if not files:
        return None

    path = shown_path(application.root, base)
    checked = CheckedApplication(path, application.binding, unverified=reason)
    return _Outcome(checked, NOTHING_CHECKED.doubted(path, reason), files=len(files))


def _checked(
    semantics: Semantics, baseline: Path | None, base: Path, rules: Rules
) -> _Outcome | None:
    application = semantics.application
    levels = configured_levels(application.config)
    path, binding = shown_path(application.root, base), application.binding
    doubt = binding.problem
    if binding.source is BindingSource.DEFAULT and not doubt:
        doubt = _DEFAULT_BINDING.format(camel=semantics.camel)

    findings, suppressed, coverage = check(semantics, base, rules)
    if baseline:
        new, stale = compared(findings, baseline, application, base)
        suppressed += len(findings) - len(new)
        findings = new if doubt else [*new, *_stale_findings(stale, application, coverage, base)]
    findings = [_at_level(each, levels.get(each.rule)) for each in findings]

    files = set(filter(semantics.reports, semantics.contents.camel_files()))
    if not (files or findings or coverage.unread_files):
        return None
    if files and files <= {test.path for test in semantics.contents.citrus_tests}:
        doubt = None  # They depend on Citrus's version, not on Camel's.

    if doubt:
        # What is a typo in the guessed version may be right in the real one.
        findings = [replace(finding, fix=None) for finding in findings]
        coverage = coverage.doubted(path, doubt)
    checked = CheckedApplication(path, binding, provenance_of(semantics), doubt)
    return _Outcome(checked, coverage, tuple(findings), len(files), suppressed)


def _stale_findings(
    stale: list[tuple[Path, str]], application: Application, coverage: Coverage, base: Path
) -> Iterator[ReportedFinding]:
    """A check that failed, or a file that was not read, doesn't show that a finding is gone."""
    if any(each.blocking for each in coverage.skipped_checks):
        return
    suppression, unread = Suppression(application.config), {it.file for it in coverage.unread_files}
    advice = "run `kit validate --write-baseline` when no new finding is left"

    for path, message in stale:
        file = shown_path(path, base)
        is_wanted = application.reports(path) and not suppression.covers_file(STALE_BASELINE, path)
        if is_wanted and file not in unread:
            finding = ReportedFinding(STALE_BASELINE, Level.WARNING, file, 1, 1, message, advice)
            yield replace(finding, end_line=1, end_column=1)


def _at_level(finding: ReportedFinding, level: Level | None) -> ReportedFinding:
    """A finding that only says that its rule could not decide stays unverified."""
    if level is None:
        return finding
    usual = all_rules()[finding.rule].level
    is_undecided = finding.level is Level.UNVERIFIED and usual is not Level.UNVERIFIED
    return finding if is_undecided else replace(finding, level=level)


def _report(outcomes: list[_Outcome]) -> Report:
    # Applications that share a config each report what is wrong with it.
    findings = list(dict.fromkeys(each for outcome in outcomes for each in outcome.findings))
    findings.sort(key=attrgetter("file", "line", "column", "rule", "message"))

    coverage = merged_coverage(outcome.coverage for outcome in outcomes)
    files, suppressed = sum(it.files for it in outcomes), sum(it.suppressed for it in outcomes)
    summary = summary_of(findings, coverage, files, suppressed)
    applications = tuple(outcome.application for outcome in outcomes)
    return Report(applications, tuple(findings), summary, coverage)
