"""Checks whether a POM declares the artifacts that some routes need."""

from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog
from kit.maven.repositories import Repositories
from kit.project.application import Classpath, Dependency
from kit.project.pom_text import PomText, classpath_of
from kit.record import Record
from kit.routes.reading import guess_dsl
from kit.semantics.contents import Contents
from kit.semantics.dependencies import MissingArtifact, missing_artifacts, stray_dependencies
from kit.semantics.model import Semantics
from kit.validation.report import Level, ReportedFinding
from kit.validation.snippets import check_snippet, route_snippet, without_files

# Findings of these rules mean that a part of the routes cannot be matched to an artifact.
_OBSTACLES = frozenset(
    {"unreadable-file", "unknown-component", "unknown-language", "unknown-data-format"}
)


class DependencyCheck(Record, frozen=True):
    missing: list[MissingArtifact]
    strays: list[Dependency]
    classpath: Classpath
    obstacles: list[ReportedFinding]


def check_dependencies(
    pom: PomText,
    routes: str | None,
    catalog: Catalog,
    repositories: Repositories,
    own_version: str | None,
) -> DependencyCheck:
    """Finds missing artifacts, and versions that conflict with the POM's `own_version`."""
    snippet = route_snippet(routes, guess_dsl(routes), catalog) if routes else Contents()
    application = replace(without_files(catalog), build=pom.build)
    classpath = classpath_of(pom, repositories)
    semantics = Semantics(application, catalog, repositories, snippet, classpath)

    checked = check_snippet(snippet, catalog, repositories, lambda: None) if routes else None
    findings = checked.findings if checked else ()
    return DependencyCheck(
        list(missing_artifacts(pom.build, semantics)),
        stray_dependencies(pom.build, semantics.classpath, [own_version]) if own_version else [],
        semantics.classpath,
        [each for each in findings if each.rule in _OBSTACLES and each.level is Level.ERROR],
    )
