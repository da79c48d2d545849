"""Compares each application of a project with what it would be after an upgrade."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog, open_catalog
from kit.catalog_data.entries import Provenance
from kit.errors import UnavailableError
from kit.features.upgrade.artifacts import is_camels
from kit.features.upgrade.build import supported_javas
from kit.features.upgrade.guides import guide_urls, indexed_guides
from kit.features.upgrade.impact import Impact, impacts
from kit.features.upgrade.recipes import Recipes, recipes_for
from kit.features.upgrade.target import current_catalog, extensions_doubt, target_binding
from kit.maven.repositories import Repositories
from kit.project.application import Application
from kit.project.binding import Binding, BindingSource, release_of
from kit.record import Record
from kit.routes.recognition import camel_candidates, is_citrus_test
from kit.semantics.model import Semantics
from kit.semantics.other_catalogs import provenance_of
from kit.semantics.usage import reported_camel_files
from kit.validation.checking import endpoint_coverage, merged_coverage, unread_files
from kit.validation.report import NOTHING_CHECKED, Coverage, Summary, shown_path, summary_of


class UpgradedApplication(Record, frozen=True):
    path: str
    binding: Binding
    target: Binding | None = None
    provenance: tuple[Provenance, ...] = ()
    java_versions: tuple[int, ...] = ()
    """The Java versions that the target version supports."""

    guides: tuple[str, ...] = ()
    recipes: Recipes | None = None
    unverified: str | None = None
    """Why the comparison is incomplete, or wasn't made."""


class UpgradeReport(Record, frozen=True):
    applications: tuple[UpgradedApplication, ...]
    findings: tuple[Impact, ...]
    summary: Summary
    coverage: Coverage


class _Outcome(Record, frozen=True):
    application: UpgradedApplication
    coverage: Coverage
    findings: Sequence[Impact] = ()
    files: int = 0


def upgrade(
    applications: Sequence[Application], version: str, repositories: Repositories, base: Path
) -> UpgradeReport:
    """Compares the applications that use Camel. Raises UsageError for an invalid target."""
    outcomes = []
    for application in applications:
        if _has_camel(application):
            try:
                outcomes.append(_compared(application, version, repositories, base))
            except UnavailableError as error:
                path, binding = shown_path(application.root, base), application.binding
                uncompared = UpgradedApplication(path, binding, unverified=str(error))
                outcomes.append(_Outcome(uncompared, NOTHING_CHECKED.doubted(path, str(error))))

    findings = [finding for outcome in outcomes for finding in outcome.findings]
    findings.sort(key=lambda each: (each.file, each.line, each.column, each.rule, each.message))
    coverage = merged_coverage(outcome.coverage for outcome in outcomes)
    summary = summary_of(findings, coverage, sum(outcome.files for outcome in outcomes))
    compared = tuple(each.application for each in outcomes)
    return UpgradeReport(compared, tuple(findings), summary, coverage)


def _has_camel(application: Application) -> bool:
    dependencies = application.build.dependencies if application.build else ()
    files = (file for file in camel_candidates(application) if application.reports(file.path))
    return any(map(is_camels, dependencies)) or any(
        not is_citrus_test(application.workspace.read(file.path), file.kind) for file in files
    )


def _compared(
    application: Application, version: str, repositories: Repositories, base: Path
) -> _Outcome:
    def semantics_with(catalog: Catalog) -> Semantics:
        return Semantics(replace(application, binding=catalog.binding), catalog, repositories)

    current = application.binding
    target = target_binding(current.runtime, version, application.root, repositories)
    after = semantics_with(open_catalog(target, repositories))

    before, doubt = None, extensions_doubt(after.catalog)
    try:
        before = semantics_with(current_catalog(current, repositories))
    except UnavailableError as error:
        doubt = (
            f"{str(error).rstrip('.')}. The report therefore lists every problem in {after.camel},"
            " new or not. Changed defaults and headers are not known."
        )

    old = None if current.source is BindingSource.DEFAULT else current.camel_version
    new = after.catalog.version
    is_forward = release_of(old or "0") < after.release
    found = impacts(before, after, indexed_guides(old or "4.0", new, repositories), base)
    compared = UpgradedApplication(
        shown_path(application.root, base),
        current,
        target,
        tuple(dict.fromkeys((*(provenance_of(before) if before else ()), *provenance_of(after)))),
        supported_javas(new, repositories),
        tuple(guide_urls(old, new)) if is_forward else (),
        recipes_for(old, target, repositories) if application.build and is_forward else None,
        doubt or _unread(after, base),
    )

    read = before or after
    coverage = Coverage(endpoint_coverage(read), tuple(unread_files(after, base)), ())
    if doubt:
        coverage = coverage.doubted(compared.path, doubt)
    return _Outcome(compared, coverage, found, len(reported_camel_files(read)))


def _unread(semantics: Semantics, base: Path) -> str | None:
    """Names the unreadable files, so that they do not seem to be unaffected by the upgrade."""
    files = [each.file for each in unread_files(semantics, base) if each.blocking]
    if not files:
        return None
    more = f" and {len(files) - 1} more" if len(files) > 1 else ""
    return f"{min(files)}{more} can't be read, and so can't be compared. `kit validate` says why."
