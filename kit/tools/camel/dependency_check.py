"""The tool that checks a POM against some routes."""

from typing import Literal

from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog, open_catalog
from kit.features.dependency_check import DependencyCheck, check_dependencies
from kit.project.binding import Binding, BindingRequest, BindingSource, Runtime, release_of
from kit.project.pom_text import PomText, read_pom_text
from kit.project.project import Project
from kit.record import Record
from kit.semantics.dependencies import dependency_line
from kit.tools.abridging import Abridged
from kit.tools.evidence import Quoted, Status
from kit.tools.registry import Server, tool
from kit.tools.results import from_attributes
from kit.tools.route_text import ROUTE_SUFFIXES, RouteText, routes_of
from kit.tools.verdicts import ShownFinding, verdict_fields
from kit.validation.report import Level


class ProjectInfo(Record, frozen=True):
    camel_version: str | None
    runtime_type: Runtime
    java_version: Quoted | None
    dependency_count: int


class VersionStatus(Record, frozen=True):
    """Compares the POM's Camel version with the version that it was checked against."""

    catalog_version: str
    project_version: str | None
    outdated: bool
    status: Literal["unknown", "outdated", "current", "newer"]
    message: str


class MissingDependency(Record, frozen=True):
    component: str
    artifact_id: str
    group_id: str
    title: Quoted
    snippet: str
    status: Status


class VersionConflict(Record, frozen=True):
    artifact_id: Quoted
    severity: Level
    issue: Quoted
    recommendation: str


class Recommendation(Record, frozen=True):
    priority: Literal["high", "medium"]
    category: Literal["dependency", "version"]
    action: Quoted
    detail: Quoted
    snippet: str | None = None


class DependencySummary(Record, frozen=True):
    outdated: bool
    missing_dependency_count: int
    version_conflict_count: int
    total_issue_count: int
    healthy: bool


class CheckedDependencies(Abridged, frozen=True, kw_only=True):
    sanitization_warnings: tuple[str, ...] = ()
    project_info: ProjectInfo
    version_status: VersionStatus
    missing_dependencies: tuple[MissingDependency, ...]
    version_conflicts: tuple[VersionConflict, ...]
    recommendations: tuple[Recommendation, ...]
    findings: tuple[ShownFinding, ...] = ()
    summary: DependencySummary


@tool("camel_dependency_check", server=Server.CAMEL, tags=("validation", "diagnosis"))
def dependency_check(
    project: Project,
    request: BindingRequest,
    pom_content: str,
    routes: RouteText = None,
    sanitize_pom: bool = True,
    path: str | None = None,
) -> CheckedDependencies:
    """Finds the artifacts that routes need and a POM lacks, and mixed Camel versions."""
    pom = read_pom_text(pom_content, project, path)
    own = pom.binding(project)
    if not routes and path and path.endswith(ROUTE_SUFFIXES) and not path.endswith("pom.xml"):
        routes, _ = routes_of(None, project, path)
    catalog = open_catalog(_binding(pom, own, request, project), project.repositories)

    checked = check_dependencies(pom, routes, catalog, project.repositories, own.camel_version)
    missing = [
        from_attributes(
            MissingDependency,
            each.entry,
            component=each.entry.name,
            snippet=dependency_line(each.entry, pom.build).removeprefix("add "),
            status=Status.INVALID if each.is_proven else Status.UNVERIFIED,
        )
        for each in checked.missing
    ]
    conflicts = [
        VersionConflict(
            each.artifact,
            Level.WARNING,
            f"{each.artifact} is {each.version}, but the build is on Camel {own.camel_version}",
            f"{each.artifact} {own.camel_version}",
        )
        for each in checked.strays
    ]
    recommendations = [
        Recommendation("high", "dependency", f"add {it.artifact_id}", each.description, it.snippet)
        for it, each in zip(missing, checked.missing, strict=True)
    ]
    recommendations += [
        Recommendation("medium", "version", f"use {it.recommendation}", it.issue)
        for it in conflicts
    ]

    version = _version_status(own, catalog)
    verdict = verdict_fields(checked.obstacles, budget=1_500)
    status, reason = _status(checked, verdict["status"])
    issues = len(missing) + len(conflicts) + len(checked.obstacles) + version.outdated
    is_guess = catalog.binding.problem or catalog.binding.source is BindingSource.DEFAULT
    is_healthy = not issues and status is Status.VERIFIED and not is_guess
    java = pom.build.java_version
    return CheckedDependencies(
        status=status,
        reason=reason,
        binding=catalog.binding,
        provenance=catalog.provenance,
        candidates=verdict["candidates"],
        sanitization_warnings=pom.secret_warnings() if sanitize_pom else (),
        project_info=ProjectInfo(
            own.camel_version, own.runtime, java and java[:20], len(pom.build.dependencies)
        ),
        version_status=version,
        missing_dependencies=tuple(missing),
        version_conflicts=tuple(conflicts),
        recommendations=tuple(recommendations),
        findings=verdict["findings"],
        summary=DependencySummary(
            version.outdated, len(missing), len(conflicts), issues, is_healthy
        ),
    )


def _binding(pom: PomText, own: Binding, request: BindingRequest, project: Project) -> Binding:
    """Takes the binding from the arguments, else the POM, else the project."""
    asked = replace(request, runtime=request.runtime or pom.declared_version.runtime)
    if request.camel_version or request.platform_bom:
        return project.bindings(asked)[0]
    if own.camel_version and request.runtime in (None, own.runtime):
        return own
    if own.camel_version:
        moved = project.bindings(replace(asked, camel_version=own.camel_version))[0]
        return replace(moved, source=BindingSource.BUILD)

    projects = project.bindings(asked)
    has_camel = pom.declared_version.gives_version or pom.declared_version.problem
    return own if has_camel or len(projects) > 1 else projects[0]


def _version_status(own: Binding, catalog: Catalog) -> VersionStatus:
    version = own.camel_version
    if version is None:
        return VersionStatus(catalog.version, None, False, "unknown", (own.problem or "")[:600])

    message = f"the POM is on Camel {version}, and was checked against {catalog.version}"
    if release_of(version) < catalog.release:
        return VersionStatus(catalog.version, version, True, "outdated", message)
    is_newer = release_of(version) > catalog.release
    return VersionStatus(
        catalog.version, version, False, "newer" if is_newer else "current", message
    )


def _status(checked: DependencyCheck, of_routes: Status) -> tuple[Status, str | None]:
    if checked.obstacles:
        return of_routes, None
    if checked.strays or (checked.missing and checked.classpath.complete):
        return Status.INVALID, None
    if checked.missing:
        reason = f"the dependency tree doesn't resolve completely: {checked.classpath.reason}"
        return Status.UNVERIFIED, reason[:1_000]
    return Status.VERIFIED, None
