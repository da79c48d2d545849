"""Finds the security advisories that affect the Camel artifacts of an application."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog, open_catalog
from kit.catalog_data.entries import Kind, Provenance
from kit.errors import UnavailableError
from kit.knowledge_index.advisories.exposure import (
    Exposure,
    Verdict,
    artifact_name,
    artifacts_of,
    exposures,
)
from kit.knowledge_index.known_advisories import KnownAdvisories, known_advisories
from kit.knowledge_index.refreshing import Missing
from kit.knowledge_index.sources.catalog import plain_catalog
from kit.maven.repositories import Repositories
from kit.project.application import Application, Dependency
from kit.project.binding import (
    DEFAULT_CAMEL_VERSION,
    Binding,
    BindingRequest,
    BindingSource,
    Runtime,
    release_of,
)
from kit.project.classpath import classpath
from kit.project.discovery import find_applications
from kit.project.layout import existing, workspace_of
from kit.project.resolver import bound_application
from kit.project.walk import roots_at
from kit.record import Record
from kit.routes.recognition import camel_candidates
from kit.secrets.names import is_secret_name
from kit.semantics.model import Semantics
from kit.semantics.usage import Use, artifact_uses
from kit.semantics.whole_application import whole_application
from kit.sources.text import Text
from kit.validation.report import Level, shown_path

_LEVELS = {
    Verdict.AFFECTED: Level.ERROR,
    Verdict.POSSIBLE: Level.WARNING,
    Verdict.UNVERIFIED: Level.UNVERIFIED,
}

Places = dict[str, tuple[Path, int]]
"""The file and the line where each artifact is first used."""


class AuditFinding(Record, frozen=True):
    cve: str
    level: Level
    severity: str
    summary: str
    application: str
    components: tuple[str, ...]
    """The application's components that the advisory names. Empty if it affects all."""

    url: str
    fixed_in: str | None = None
    reason: str | None = None
    file: str | None = None
    line: int | None = None


class AuditedApplication(Record, frozen=True):
    path: str
    binding: Binding
    components: tuple[str, ...]
    unverified: str | None = None
    partial_tree: str | None = None
    """The reason why some transitive dependencies are unknown."""

    file: str | None = None
    """Its build file, else its config, else its first file."""


class _Survey(Record, frozen=True):
    application: AuditedApplication
    used: Places
    idle: Places
    """The core components that every build includes, and that no route uses."""


class AuditSummary(Record, frozen=True):
    advisories: int
    errors: int
    warnings: int
    unverified: int
    ignored: int


class Audit(Record, frozen=True):
    applications: tuple[AuditedApplication, ...]
    findings: tuple[AuditFinding, ...]
    summary: AuditSummary
    advisory_date: str
    advisory_sources: tuple[str, ...]
    missing: tuple[Missing, ...]
    provenance: tuple[Provenance, ...]


def applications_in(
    paths: Sequence[Path], request: BindingRequest, repositories: Repositories
) -> list[Application]:
    """Finds the applications, also those without sources, as their dependencies are shipped."""
    folders = [path.parent if path.is_file() else path for path in map(existing, paths)]
    found = {each.root: each for each in find_applications(folders, request, repositories)}

    known = next((each.workspace for each in found.values()), None)
    for folder in folders:
        for root in roots_at(str(folder), workspace_of(folder, known)):
            application = bound_application(root, request, repositories)
            if application.build and application.build.packaging != "pom":
                found.setdefault(application.root, application)
    return [found[root] for root in sorted(found)]


def audit(
    applications: Sequence[Application],
    repositories: Repositories,
    base: Path,
    ignored: Collection[str] = (),
    newer_catalog: str | None = None,
) -> Audit | None:
    """Returns None if no application uses Camel. Raises UnavailableError without advisories."""
    surveys = [found for each in applications if (found := _survey(each, repositories, base))]
    if not surveys:
        return None

    versions = [newer_catalog, *(each.application.binding.camel_version for each in surveys)]
    newest = max(filter(None, versions), key=release_of, default=None)
    known = known_advisories(repositories, newest)

    every = [each for survey in surveys for each in _findings(survey, known, base)]
    findings = tuple(each for each in every if each.cve not in ignored)
    levels = [each.level for each in findings]
    summary = AuditSummary(
        advisories=len(known.advisories),
        errors=levels.count(Level.ERROR),
        warnings=levels.count(Level.WARNING),
        unverified=levels.count(Level.UNVERIFIED),
        ignored=len(every) - len(findings),
    )
    audited = tuple(each.application for each in surveys)
    return Audit(
        audited, findings, summary, known.date, known.sources, known.missing, known.provenance
    )


def _findings(survey: _Survey, known: KnownAdvisories, base: Path) -> Iterator[AuditFinding]:
    audited, places = survey.application, survey.idle | survey.used
    binding = audited.binding
    # A version mapping only picks a catalog. The version that runs is the build's own.
    own = binding.mapped_from if binding.runtime is not Runtime.QUARKUS else None
    version = own if own and release_of(own) else binding.camel_version
    if not version or not release_of(version):
        return
    is_guess = binding.source is BindingSource.DEFAULT

    def finding(found: Exposure) -> AuditFinding:
        file, line = next((places[n] for n in found.components if n in places), (None, None))
        return AuditFinding(
            cve=found.advisory.cve,
            level=Level.UNVERIFIED if is_guess else _LEVELS[found.verdict],
            severity=found.advisory.severity,
            summary=found.advisory.summary,
            application=audited.path,
            components=found.components,
            url=found.advisory.url,
            fixed_in=found.fixed_in,
            reason=found.reason,
            file=shown_path(file, base) if file else None,
            line=line,
        )

    exposed = {e.advisory.cve: e for e in exposures(known.advisories, version, audited.components)}
    for found in exposures(known.advisories, version, survey.idle):
        if found.verdict is Verdict.AFFECTED:
            reason = "it is a core component on the class path, but kit found no route that uses it"
            idle = replace(found, verdict=Verdict.POSSIBLE, reason=reason)
            exposed.setdefault(found.advisory.cve, idle)
    yield from map(finding, exposed.values())


def _survey(application: Application, repositories: Repositories, base: Path) -> _Survey | None:
    """Lists what the application ships, which excludes what only its tests use."""
    binding = application.binding
    shipped = replace(application, files=tuple(f for f in application.files if not f.in_tests))
    tree = classpath(application, repositories)
    declared = application.build.dependencies if application.build else ()
    places = camel_artifacts(application, declared)
    brought = camel_artifacts(application, tree.artifacts)
    has_artifacts = bool(places or brought)
    if not has_artifacts and not any(camel_candidates(shipped)):
        return None

    problem = binding.problem
    if binding.source is BindingSource.DEFAULT:
        problem = "no build file, config or --camel-version names its Camel version"

    catalog = None
    try:
        catalog = open_catalog(binding, repositories)
    except UnavailableError as error:
        problem = problem or str(error)
        # Only the names of the schemes are needed, and any catalog will do to find those.
        with suppress(UnavailableError):
            catalog = plain_catalog(DEFAULT_CAMEL_VERSION, repositories)

    core: set[str] = set()
    if catalog:
        semantics = Semantics(shipped, catalog, repositories)
        if not has_artifacts and not semantics.contents.camel_files():
            return None
        places = with_bases(places, catalog) | used_by_routes(semantics)
        problem = problem or _unread(semantics, base)
        core = core_artifacts(catalog)

    idle = {name: brought[name] for name in brought.keys() & core - places.keys()}
    places = {name: place for name, place in brought.items() if name not in idle} | places
    components = {*places, "camel-quarkus"} if binding.runtime is Runtime.QUARKUS else set(places)
    path = shown_path(application.root, base)
    gap = tree.reason if application.build else None
    files = [each.file for each in (application.build, application.config) if each]
    file = shown_path((*files, *(each.path for each in shipped.files))[0], base)
    audited = AuditedApplication(path, binding, tuple(sorted(components)), problem, gap, file)
    return _Survey(audited, places, idle)


def _unread(semantics: Semantics, base: Path) -> str | None:
    """Names an unreadable file, which may hide a component if no build lists the components."""
    if semantics.application.build or not semantics.contents.unread:
        return None
    unread = semantics.contents.unread[0]
    return f"{shown_path(unread.path, base)} was not read, because {unread.reason}"


# These steps have no URI, but need the component that has their name.
_RUN_BY_COMPONENTS = ("rest", "bean")


def camel_artifacts(application: Application, dependencies: Sequence[Dependency]) -> Places:
    """Returns each Camel artifact with the line of the build that brings it in."""
    return {
        artifact_name(dependency.artifact): (application.build.file, dependency.line)
        for dependency in reversed(dependencies)
        if application.build
        and dependency.group.startswith("org.apache.camel")
        and dependency.scope not in ("test", "import")
    }


def core_artifacts(catalog: Catalog) -> set[str]:
    entries = (*catalog.summaries(Kind.COMPONENT), *catalog.summaries(Kind.LANGUAGE))
    return {artifact_name(each.artifact_id) for each in entries if "core" in each.label.split(",")}


def with_bases(dependencies: Places, catalog: Catalog) -> Places:
    places: Places = {}
    for summary in catalog.summaries(Kind.COMPONENT):
        place = dependencies.get(artifact_name(summary.artifact_id))
        if place and (entry := catalog.entry(Kind.COMPONENT, summary.name)):
            places |= dict.fromkeys(artifacts_of(entry), place)
    return places | dependencies


def used_by_routes(semantics: Semantics) -> Places:
    places: Places = {}
    for artifacts, at in _first_uses(semantics):
        for artifact in artifacts:
            places.setdefault(artifact, (at.source.path, at.line))
    return places


def _first_uses(semantics: Semantics) -> Iterator[tuple[set[str], Text]]:
    whole = semantics.once(whole_application)

    # The catalog may be another version's, and lack a component that the application has.
    for bound in whole.of_component(""):
        written = bound.endpoint.uri.value.partition(":")[0]
        is_from_secret = "{{" in written and is_secret_name(written)
        if bound.scheme.replace("-", "").isalnum() and not is_from_secret:
            yield {artifact_name(bound.scheme)}, bound.endpoint.uri

    first: dict[tuple[Kind, str], Use] = {}
    for use in artifact_uses(semantics):
        if use.visit:
            first.setdefault((use.entry.kind, use.entry.name), use)
    yield from ((artifacts_of(use.entry), use.at) for use in first.values())

    for name in _RUN_BY_COMPONENTS:
        if (visits := whole.named(name)) and (component := semantics.component(name)):
            yield artifacts_of(component), visits[0].step.at
