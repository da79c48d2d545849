"""Compares each application of a project with what it would be after an upgrade."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog, open_catalog
from kit.catalog_data.entries import Provenance
from kit.errors import UnavailableError
from kit.features.upgrade.artifacts import is_camels
from kit.features.upgrade.guides import guide_urls, indexed_guides
from kit.features.upgrade.impact import Impact, impacts
from kit.features.upgrade.java_versions import supported_javas
from kit.features.upgrade.recipes import Recipes, recipes_for
from kit.features.upgrade.target import current_catalog, extensions_doubt, target_binding
from kit.maven.repositories import Repositories
from kit.project.application import Application
from kit.project.binding import Binding, BindingSource, release_of
from kit.record import Record
from kit.routes.model import ParseErrorKind
from kit.semantics.contents import Input, load, parse
from kit.semantics.model import Semantics
from kit.semantics.recognition import is_citrus_test, may_be_camels
from kit.semantics.usage import reported_camel_files
from kit.semantics.whole_application import whole_application
from kit.validation.report import Level, Summary
from kit.validation.reporting.checking import shown_path


class UpgradedApplication(Record, frozen=True):
    path: str
    binding: Binding
    target: Binding | None = None
    provenance: tuple[Provenance, ...] = ()
    java_versions: tuple[int, ...] = ()
    """Those that the target runs on."""

    guides: tuple[str, ...] = ()
    recipes: Recipes | None = None
    unverified: str | None = None
    """Why the comparison is incomplete, or wasn't made."""


class UpgradeReport(Record, frozen=True):
    applications: tuple[UpgradedApplication, ...]
    findings: tuple[Impact, ...]
    summary: Summary


class _Outcome(Record, frozen=True):
    application: UpgradedApplication
    findings: Sequence[Impact] = ()
    files: int = 0
    endpoints: int = 0


def upgrade(
    applications: Sequence[Application], version: str, repositories: Repositories, base: Path
) -> UpgradeReport:
    """Leaves out applications with nothing of Camel's. Raises UsageError for a bad target."""
    outcomes = []
    for application in applications:
        inputs = load(application.files, application.workspace)
        if _has_camel(application, inputs):
            try:
                outcomes.append(_compared(application, inputs, version, repositories, base))
            except UnavailableError as error:
                path, binding = shown_path(application.root, base), application.binding
                outcomes.append(_Outcome(UpgradedApplication(path, binding, unverified=str(error))))

    findings = [finding for outcome in outcomes for finding in outcome.findings]
    findings.sort(key=lambda each: (each.file, each.line, each.column, each.rule, each.message))
    levels = [finding.level for finding in findings]
    summary = Summary(
        files=sum(outcome.files for outcome in outcomes),
        endpoints=sum(outcome.endpoints for outcome in outcomes),
        errors=levels.count(Level.ERROR),
        warnings=levels.count(Level.WARNING),
        unverified=levels.count(Level.UNVERIFIED),
    )
    return UpgradeReport(tuple(each.application for each in outcomes), tuple(findings), summary)


def _has_camel(application: Application, inputs: list[Input]) -> bool:
    dependencies = application.build.dependencies if application.build else ()
    return any(map(is_camels, dependencies)) or any(
        application.reports(file.path)
        and may_be_camels(read.source, read.kind)
        and not is_citrus_test(read.source, read.kind)
        for file, read in zip(application.files, inputs, strict=True)
    )


def _compared(
    application: Application,
    inputs: list[Input],
    version: str,
    repositories: Repositories,
    base: Path,
) -> _Outcome:
    def context_of(catalog: Catalog) -> Semantics:
        bound = replace(application, binding=catalog.binding)
        return Semantics(bound, parse(inputs, catalog), catalog, repositories)

    current = application.binding
    target = target_binding(current.runtime, version, application.root, repositories)
    after = context_of(open_catalog(target, repositories))

    before, doubt = None, extensions_doubt(after.catalog)
    try:
        before = context_of(current_catalog(current, repositories))
    except UnavailableError as error:
        doubt = (
            f"{str(error).rstrip('.')}. So this is all that {after.camel} finds wrong, whether or"
            " not it is new, and changed defaults and headers are not known."
        )

    old = None if current.source is BindingSource.DEFAULT else current.camel_version
    new = after.catalog.version
    is_forward = release_of(old or "0") < after.release
    found = impacts(before, after, indexed_guides(old or "4.0", new, repositories), base)
    compared = UpgradedApplication(
        shown_path(application.root, base),
        current,
        target,
        tuple(dict.fromkeys((*(before.provenance if before else ()), *after.provenance))),
        supported_javas(new, repositories),
        tuple(guide_urls(old, new)) if is_forward else (),
        recipes_for(old, target, repositories) if application.build and is_forward else None,
        doubt or _unread(after, base),
    )

    read = before or after
    endpoints = {
        id(bound.endpoint)
        for bound in read.once(whole_application).endpoints
        if read.is_reported(bound.endpoint.uri)
    }
    return _Outcome(compared, found, len(reported_camel_files(read)), len(endpoints))


def _unread(semantics: Semantics, base: Path) -> str | None:
    """Such a file is no fault of the upgrade's, but silence would say that it is unaffected."""
    files = {
        shown_path(error.at.source.path, base)
        for error in semantics.contents.all_errors()
        if error.kind is ParseErrorKind.UNREADABLE
        and not error.tolerated
        and semantics.is_reported(error.at)
    }
    if not files:
        return None
    more = f" and {len(files) - 1} more" if len(files) > 1 else ""
    return f"{min(files)}{more} can't be read, and so can't be compared. `kit validate` says why."
