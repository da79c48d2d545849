"""Validates applications: reads each, checks it against its catalog, and sums up."""

import gc
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path

from msgspec.structs import replace

from kit.catalog_data.catalog import open_catalog
from kit.cores import results_of
from kit.errors import UnavailableError
from kit.maven.repositories import Repositories
from kit.project.application import Application
from kit.project.binding import BindingSource
from kit.record import Record
from kit.semantics.contents import Input, load, parse
from kit.semantics.model import Semantics
from kit.semantics.recognition import may_be_camels
from kit.semantics.whole_application import whole_application
from kit.validation.report import CheckedApplication, Level, Report, ReportedFinding, Summary
from kit.validation.reporting.baseline import nearest_baseline, without_known
from kit.validation.reporting.checking import check, shown_path
from kit.workspace.workspace import Workspace

_MANY_FILES = 200

_DEFAULT_BINDING = (
    "no build file, config or flag names a Camel version, so it was checked against the default, "
    "{camel}. Run `kit init --camel-version VERSION`, or pass --camel-version."
)


class Outcome(Record, frozen=True):
    application: CheckedApplication
    findings: tuple[ReportedFinding, ...] = ()
    files: int = 0
    endpoints: int = 0
    suppressed: int = 0


def validate(
    applications: Sequence[Application],
    repositories: Repositories,
    base: Path,
    find_baseline: Callable[[Workspace, Path], Path | None] = nearest_baseline,
) -> Report:
    """Applications with no Camel file among those asked for are left out of the report.

    `find_baseline` gives the baseline for an application's folder.
    """
    jobs = [partial(_validate_one, each, applications, repositories, base) for each in applications]
    is_large = sum(len(application.files) for application in applications) > _MANY_FILES

    outcomes = []
    for application, outcome in zip(applications, results_of(jobs, is_large), strict=True):
        if outcome:
            if baseline := find_baseline(application.workspace, application.root):
                new = without_known(outcome.findings, baseline, application.workspace, base)
                suppressed = outcome.suppressed + len(outcome.findings) - len(new)
                outcome = replace(outcome, findings=tuple(new), suppressed=suppressed)
            outcomes.append(outcome)
    return _report(outcomes)


def open_context(application: Application, repositories: Repositories) -> Semantics | None:
    """The application, read. None if it has nothing of Camel's. Raises UnavailableError."""
    inputs = load(application.files)
    if not any(_camel_files(application, inputs)):
        return None
    catalog = open_catalog(application.binding, repositories)
    return Semantics(application, parse(inputs, catalog), catalog, repositories)


def _camel_files(application: Application, inputs: list[Input]) -> Iterator[Path]:
    """Needs no catalog, so that none is fetched for an application with no Camel in it."""
    for file, read in zip(application.files, inputs, strict=True):
        if file.reported and may_be_camels(read.source, read.kind):
            yield file.path


def _validate_one(
    application: Application,
    neighbours: Sequence[Application],
    repositories: Repositories,
    base: Path,
) -> Outcome | None:
    if not gc.isenabled():
        gc.collect(0)  # The application before this one, whose memory is then used again.

    inputs = load(application.files)
    if not any(_camel_files(application, inputs)):
        return None

    try:
        catalog = open_catalog(application.binding, repositories)
        semantics = Semantics(
            application, parse(inputs, catalog), catalog, repositories, neighbours
        )
        outcome = _outcome(semantics, base)
    except UnavailableError as error:
        path = shown_path(application.root, base)
        checked = CheckedApplication(path, application.binding, unverified=str(error))
        return Outcome(checked, files=len(list(_camel_files(application, inputs))))
    return outcome if outcome.files else None


def _outcome(semantics: Semantics, base: Path) -> Outcome:
    binding = semantics.application.binding
    unverified = binding.problem
    if binding.source is BindingSource.DEFAULT and not unverified:
        unverified = _DEFAULT_BINDING.format(camel=semantics.camel)

    path = shown_path(semantics.application.root, base)
    endpoints = semantics.once(whole_application).endpoints
    if semantics.unreported:
        endpoints = [bound for bound in endpoints if semantics.is_reported(bound.endpoint.uri)]
    files = semantics.contents.camel_files() - semantics.unreported
    if files <= {test.path for test in semantics.contents.citrus_tests}:
        unverified = None  # They depend on Citrus's version, not on Camel's.

    findings, suppressed = check(semantics, base)
    if unverified:
        # What is a slip in the guessed version may be right in the real one.
        findings = [replace(finding, fix=None) for finding in findings]
    checked = CheckedApplication(path, binding, semantics.provenance, unverified)
    written = {id(bound.endpoint) for bound in endpoints}
    return Outcome(checked, tuple(findings), len(files), len(written), suppressed)


def _report(done: list[Outcome]) -> Report:
    # Applications that share a config each report what is wrong with it.
    findings = list(dict.fromkeys(finding for outcome in done for finding in outcome.findings))
    findings.sort(key=attrgetter("file", "line", "column", "rule", "message"))

    levels = [finding.level for finding in findings]
    summary = Summary(
        files=sum(outcome.files for outcome in done),
        endpoints=sum(outcome.endpoints for outcome in done),
        errors=levels.count(Level.ERROR),
        warnings=levels.count(Level.WARNING),
        unverified=levels.count(Level.UNVERIFIED),
        suppressed=sum(outcome.suppressed for outcome in done),
    )
    return Report(tuple(outcome.application for outcome in done), tuple(findings), summary)
