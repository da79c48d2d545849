"""Compares each application of a project with what it would be after an upgrade."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from pathlib import Path

from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog, open_catalog
from kit.catalog_data.entries import Provenance
from kit.errors import UnavailableError
from kit.features.upgrade.artifacts import is_camels
from kit.features.upgrade.build import supported_javas
from kit.features.upgrade.changes import Origin, changes
from kit.features.upgrade.guides import guide_urls, indexed_guides
from kit.features.upgrade.impact import Impact, impacts
from kit.features.upgrade.newest import LATEST, LTS, newest_version
from kit.features.upgrade.recipes import Recipes, recipes_for
from kit.features.upgrade.rewriting.build_text import build_text
from kit.features.upgrade.rewriting.edits import Edits
from kit.features.upgrade.spring_boot_classes import declared_spring_boot
from kit.features.upgrade.target import current_catalog, extensions_doubt, target_binding
from kit.maven.repositories import Repositories
from kit.project.application import Application
from kit.project.binding import Binding, BindingSource, release_of, version_of_bom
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
    fixed: tuple[Impact, ...] = ()
    """What `--fix` mended, at its place before the change. `findings` then has what is left."""

    changed_files: tuple[str, ...] = ()


class Comparison:
    """One application in two versions. Raises UnavailableError if the target's catalog is."""

    def __init__(self, application: Application, version: str, repositories: Repositories) -> None:
        self.current = current = application.binding
        if version.lower() in (LATEST, LTS):
            version = _newest(version.lower(), current, repositories)
        self.target = target_binding(current.runtime, version, application.root, repositories)
        self._repositories = repositories
        self._new_catalog = open_catalog(self.target, repositories)
        self._old_catalog, self._doubt = None, extensions_doubt(self._new_catalog)
        try:
            self._old_catalog = current_catalog(current, repositories)
        except UnavailableError as error:
            self._doubt = (
                f"{str(error).rstrip('.')}. The report therefore lists every problem in Camel"
                f" {self._new_catalog.version}, new or not. Changed defaults and headers are not"
                " known."
            )

        old = None if current.source is BindingSource.DEFAULT else current.camel_version
        self._origin = Origin(old, declared_spring_boot(build_text(application, repositories)))

    def sides(self, application: Application) -> tuple[Semantics | None, Semantics]:
        """Returns the application, as its files are now, in the current and the target version."""

        def semantics_with(catalog: Catalog) -> Semantics:
            bound = replace(application, binding=catalog.binding)
            return Semantics(bound, catalog, self._repositories)

        before = semantics_with(self._old_catalog) if self._old_catalog else None
        return before, semantics_with(self._new_catalog)

    def outcome(self, application: Application, base: Path) -> "Outcome":
        (before, after), repositories = self.sides(application), self._repositories
        old, new = self._origin.camel, after.catalog.version
        is_forward = release_of(old or "0") < after.release
        guides = indexed_guides(old or "4.0", new, repositories)
        found = impacts(changes(self._origin, before, after), before, after, guides, base)
        has_recipes = application.build and is_forward
        compared = UpgradedApplication(
            shown_path(application.root, base),
            self.current,
            self.target,
            tuple(
                dict.fromkeys((*(provenance_of(before) if before else ()), *provenance_of(after)))
            ),
            supported_javas(new, repositories),
            tuple(guide_urls(old, new)) if is_forward else (),
            recipes_for(old, self.target, repositories) if has_recipes else None,
            self._doubt or _unread(after, base),
        )

        read = before or after
        coverage = Coverage(endpoint_coverage(read), tuple(unread_files(after, base)), ())
        if self._doubt:
            coverage = coverage.doubted(compared.path, self._doubt)
        return Outcome(compared, coverage, found, len(reported_camel_files(read)))


class Outcome(Record, frozen=True):
    application: UpgradedApplication
    coverage: Coverage
    findings: dict[Impact, Edits] = {}
    files: int = 0


def upgrade(
    applications: Sequence[Application], version: str, repositories: Repositories, base: Path
) -> UpgradeReport:
    """Compares the applications that use Camel. Raises UsageError for an invalid target."""
    outcomes = []
    for application in filter(has_camel, applications):
        try:
            outcomes.append(
                Comparison(application, version, repositories).outcome(application, base)
            )
        except UnavailableError as error:
            path, binding = shown_path(application.root, base), application.binding
            uncompared = UpgradedApplication(path, binding, unverified=str(error))
            outcomes.append(Outcome(uncompared, NOTHING_CHECKED.doubted(path, str(error))))
    return report_of(outcomes)


def _newest(name: str, current: Binding, repositories: Repositories) -> str:
    """Returns the current version if it is newer, since nobody means a downgrade by a name."""
    newest = newest_version(name, current.runtime, repositories)
    own = version_of_bom(current.platform_bom or "")
    is_newer = current.source is not BindingSource.DEFAULT and release_of(own) > release_of(newest)
    return own if is_newer else newest


def report_of(outcomes: Sequence[Outcome]) -> UpgradeReport:
    findings = in_order(finding for outcome in outcomes for finding in outcome.findings)
    coverage = merged_coverage(outcome.coverage for outcome in outcomes)
    summary = summary_of(findings, coverage, sum(outcome.files for outcome in outcomes))
    return UpgradeReport(tuple(each.application for each in outcomes), findings, summary, coverage)


def in_order(findings: Iterable[Impact]) -> tuple[Impact, ...]:
    """Sorts findings by place. One in a parent POM, which several modules have, is kept once."""
    return tuple(sorted(set(findings), key=attrgetter("file", "line", "column", "rule", "message")))


def has_camel(application: Application) -> bool:
    dependencies = application.build.dependencies if application.build else ()
    files = (file for file in camel_candidates(application) if application.reports(file.path))
    return any(map(is_camels, dependencies)) or any(
        not is_citrus_test(application.workspace.read(file.path), file.kind) for file in files
    )


def _unread(semantics: Semantics, base: Path) -> str | None:
    """Names the unreadable files, so that they do not seem to be unaffected by the upgrade."""
    files = [each.file for each in unread_files(semantics, base) if each.blocking]
    if not files:
        return None
    more = f" and {len(files) - 1} more" if len(files) > 1 else ""
    return f"{min(files)}{more} can't be read, and so can't be compared. `kit validate` says why."
