"""The tools that describe a POM, and what its migration needs."""

from contextlib import suppress

from kit.catalog_data.catalog import Catalog, open_catalog
from kit.errors import UnavailableError, UsageError
from kit.features.upgrade.artifacts import Fate, fate_of, is_camels
from kit.features.upgrade.build import container_of, java_need
from kit.features.upgrade.guides import guide_urls
from kit.features.upgrade.target import target_binding
from kit.project.binding import (
    CAMEL,
    DEFAULT_CAMEL_VERSION,
    DEFAULT_QUARKUS_PLATFORM,
    Binding,
    Runtime,
    checked_runtime,
    release_of,
)
from kit.project.pom_text import PomText, read_pom_text
from kit.project.project import Project
from kit.record import Record
from kit.tools.abridging import Abridged
from kit.tools.evidence import Quoted, Status
from kit.tools.registry import Server, tool
from kit.validation.report import Level


class Analysis(Abridged, frozen=True, kw_only=True):
    camel_version: str | None
    major_version: int | None
    runtime_type: str
    java_version: Quoted | None
    target_version: str | None = None
    camel_components: tuple[Quoted, ...]
    warnings: tuple[Quoted, ...]
    migration_guide_urls: tuple[str, ...]


class MappedDependency(Record, frozen=True):
    artifact_id: Quoted
    status: Status
    replacement: str | None


class Migration(Abridged, frozen=True, kw_only=True):
    source_runtime: str
    source_camel_version: str | None
    target_runtime: Runtime
    target_camel_version: str | None
    detected_dependencies: tuple[Quoted, ...]
    dependency_mapping: tuple[MappedDependency, ...]
    archetype_command: str
    migration_steps: tuple[Quoted, ...]
    migration_guide_urls: tuple[str, ...]
    warnings: tuple[Quoted, ...]


@tool("camel_migration_analyze", server=Server.CAMEL, tags=("migration",))
def migration_analyze(
    project: Project,
    pom_content: str,
    target_version: str | None = None,
    sanitize_pom: bool = True,
) -> Analysis:
    """Reads a POM's Camel version, runtime, Java and artifacts, and what an upgrade drops."""
    pom = read_pom_text(pom_content, project)
    own = pom.binding(project)
    version = own.camel_version
    warnings = list(pom.secret_warnings() if sanitize_pom else ())

    target = None
    try:
        target_bound = _target(own.runtime, target_version, project)
        target = open_catalog(target_bound, project.repositories)
        warnings += _warnings(pom, _fates(pom, own, target, project), target, project)
    except UnavailableError as error:
        warnings.append(f"the artifacts were not compared with the target version: {error}"[:800])

    is_behind = target and version and release_of(version) < target.release
    guides = guide_urls(version, target.version) if target and is_behind else []
    return Analysis(
        status=Status.VERIFIED,
        binding=own,
        provenance=target.provenance if target else (),
        camel_version=version,
        major_version=release_of(version)[0] if version else None,
        runtime_type=container_of(pom.build, pom.text) or own.runtime,
        java_version=pom.build.java_version and pom.build.java_version[:20],
        target_version=target.version if target else None,
        camel_components=tuple(_artifacts(pom)),
        warnings=tuple(warnings),
        migration_guide_urls=tuple(guides),
    )


@tool("camel_migration_wildfly_karaf", server=Server.CAMEL, tags=("migration",))
def migration_wildfly_karaf(
    project: Project,
    pom_content: str,
    target_runtime: str = "quarkus",
    target_version: str | None = None,
    sanitize_pom: bool = True,
) -> Migration:
    """Maps the artifacts of a Karaf or WildFly POM to quarkus or spring-boot."""
    runtime = checked_runtime(target_runtime)
    if runtime is Runtime.MAIN:
        raise UsageError("'targetRuntime' must be quarkus or spring-boot")

    pom = read_pom_text(pom_content, project)
    own, container = pom.binding(project), container_of(pom.build, pom.text)
    target_bound = _target(runtime, target_version, project)

    warnings = list(pom.secret_warnings() if sanitize_pom else ())
    if container is None:
        warnings.append("nothing in the POM is specific to Karaf or WildFly")
    try:
        target = open_catalog(target_bound, project.repositories)
        fates, caveat = _fates(pom, None, target, project), target.caveat
        warnings += _warnings(pom, fates, target, project)
    except UnavailableError as error:
        target, caveat = None, str(error)
        fates = dict.fromkeys(_artifacts(pom), Fate(Level.UNVERIFIED))

    statuses = {} if caveat else {None: Status.VERIFIED, Level.ERROR: Status.NOT_FOUND}
    mapping = [
        MappedDependency(name, statuses.get(fate.level, Status.UNVERIFIED), fate.replacement)
        for name, fate in fates.items()
    ]
    steps = [
        f"{it.artifact_id} becomes {it.replacement}"
        if it.replacement
        else f"{it.artifact_id} was removed, and kit knows no single artifact that replaces it"
        for it in mapping
        if it.replacement or it.status is Status.NOT_FOUND
    ]
    return Migration(
        status=Status.UNVERIFIED if caveat else Status.VERIFIED,
        reason=caveat and caveat[:1_000],
        binding=target_bound,
        provenance=target.provenance if target else (),
        source_runtime=container or own.runtime,
        source_camel_version=own.camel_version,
        target_runtime=runtime,
        target_camel_version=target_bound.camel_version,
        detected_dependencies=tuple(fates),
        dependency_mapping=tuple(mapping),
        archetype_command=_archetype_command(target_bound, mapping),
        migration_steps=tuple(steps),
        migration_guide_urls=tuple(
            guide_urls(own.camel_version, target_bound.camel_version or "4.0")
        ),
        warnings=tuple(warnings),
    )


def _target(runtime: Runtime, version: str | None, project: Project) -> Binding:
    newest = DEFAULT_QUARKUS_PLATFORM if runtime is Runtime.QUARKUS else DEFAULT_CAMEL_VERSION
    return target_binding(runtime, version or newest, project.root, project.repositories)


def _artifacts(pom: PomText) -> list[str]:
    return list(dict.fromkeys(it.artifact[:200] for it in pom.build.dependencies if is_camels(it)))


def _fates(pom: PomText, own: Binding | None, target: Catalog, project: Project) -> dict[str, Fate]:
    current = None
    with suppress(UnavailableError):
        current = open_catalog(own, project.repositories) if own else None
    return {name: fate_of(name, current, target, project.repositories) for name in _artifacts(pom)}


def _warnings(pom: PomText, fates: dict[str, Fate], target: Catalog, project: Project) -> list[str]:
    java = java_need(pom.build.java_version, target.binding, project.repositories)
    return list(filter(None, (java.message, *(fate.described for fate in fates.values()))))


def _archetype_command(target: Binding, mapping: list[MappedDependency]) -> str:
    if target.runtime is Runtime.SPRING_BOOT:
        return (
            f"mvn archetype:generate -DarchetypeGroupId={CAMEL}.archetypes"
            f" -DarchetypeArtifactId=camel-archetype-spring-boot"
            f" -DarchetypeVersion={target.camel_version}"
        )

    group, _, version = (target.platform_bom or "").split(":")
    names = dict.fromkeys(it.replacement.partition(":")[2] for it in mapping if it.replacement)
    extensions = ",".join(list(names)[:40]) or "camel-quarkus-core"
    return f"mvn {group}:quarkus-maven-plugin:{version}:create -Dextensions={extensions}"
