"""Checks a build's artifacts, Java version and container against the target version."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache

from kit.catalog_data import behaviours
from kit.catalog_data.lookup import NOUNS
from kit.features.upgrade.artifacts import fate_of, is_camels, module_of, modules
from kit.features.upgrade.change import Change
from kit.knowledge_index.pages import line_of
from kit.knowledge_index.releases import listed_releases
from kit.maven.repositories import Repositories
from kit.project.application import Build
from kit.project.binding import Binding, Runtime, release_of
from kit.record import Record
from kit.semantics.dependencies import dependency_line, place_in_build
from kit.semantics.model import Semantics
from kit.semantics.usage import artifact_uses
from kit.sources.source import Source, without_xml_comments
from kit.sources.text import Text
from kit.validation.report import ChangeKind, Level

_JAVA_SETTING = re.compile(
    r"<(maven\.compiler\.(release|target|source)|java\.version|release|target)>(?=[0-9])"
    r"|(source|target)Compatibility|JavaLanguageVersion|jvmToolchain"
)


def build_changes(build: Build, before: Semantics | None, after: Semantics) -> Iterator[Change]:
    source = after.application.workspace.read(build.file)
    yield from _of_dependencies(build, source, before, after)
    if before:
        yield from _moved(build, before, after)

    need = java_need(build.java_version, after.catalog.binding, after.repositories)
    former = before and java_need(build.java_version, before.catalog.binding, before.repositories)
    if need.level and not (former and former.level is need.level):
        at = _first_line(source, _JAVA_SETTING)
        yield Change(ChangeKind.JAVA_VERSION, at, need.message, "Java", level=need.level)

    if before is None and (container := container_of(build, source.text)):
        at = _first_line(source, re.compile(f"<packaging>|{container}|blueprint|osgi"))
        message = f"this is a build for {container}, and was checked as one for {after.runtime}"
        yield Change(ChangeKind.UNSUPPORTED_CONTAINER, at, message, container)


def _of_dependencies(
    build: Build, source: Source, before: Semantics | None, after: Semantics
) -> Iterator[Change]:
    for dependency in filter(is_camels, build.dependencies):
        name, at = dependency.artifact, place_in_build(dependency, source)
        fate = fate_of(name, before.catalog if before else None, after.catalog, after.repositories)
        if fate.level and fate.message:
            kind = ChangeKind.REMOVED_ARTIFACT
            yield Change(kind, at, fate.message, module_of(name), fate.successor, fate.level, name)
        elif before and _is_deprecated(name, after) and not _is_deprecated(name, before):
            message = f"{name} is deprecated in {after.camel}"
            yield Change(ChangeKind.DEPRECATED_ARTIFACT, at, message, module_of(name), owner=name)


def _is_deprecated(artifact: str, semantics: Semantics) -> bool:
    known = modules(semantics.catalog.version, semantics.repositories)
    entries = known.get(module_of(artifact), [])
    return bool(entries) and all(entry.deprecated for entry in entries)


def _moved(build: Build, before: Semantics, after: Semantics) -> Iterator[Change]:
    declared = {module_of(dependency.artifact) for dependency in build.dependencies}
    for use in before.once(artifact_uses):
        kind, name = use.entry.kind, use.entry.name
        if not (packaged := after.catalog.entry(kind, name)):
            continue

        was, now = module_of(use.entry.artifact_id), module_of(packaged.artifact_id)
        if was != now and was in declared and now not in declared:
            declared.add(now)
            message = (
                f"the {NOUNS[kind]} '{name}' moves from {use.entry.artifact_id}"
                f" to {packaged.artifact_id} in {after.camel}"
            )
            line = dependency_line(packaged, build, after.catalog.version)
            yield Change(ChangeKind.MOVED_ARTIFACT, use.at, message, name, line, owner=was)


def _first_line(source: Source, pattern: re.Pattern[str]) -> Text:
    """Returns the first match, or the top of the file if the setting is inherited."""
    for number, line in enumerate(source.lines, 1):
        if match := pattern.search(line):
            return Text(match[0], source, number, match.start() + 1, number)
    return Text("", source, 1, 1, 1)


_OSGI_MODULES = ("camel-blueprint", "camel-core-osgi", "camel-test-blueprint", "camel-osgi")


class Container(StrEnum):
    KARAF = "karaf"
    WILDFLY = "wildfly"


def container_of(build: Build, text: str) -> Container | None:
    """Detects Karaf and WildFly. `text` is the build file, for its BOMs and plugins."""
    artifacts = {dependency.artifact for dependency in build.dependencies}
    if any("spring-boot" in each or "quarkus" in each for each in artifacts):
        return None

    text = without_xml_comments(text)
    if (
        build.packaging in ("bundle", "feature", "kar", "karaf-assembly")
        or not artifacts.isdisjoint(_OSGI_MODULES)
        or any(f">{group}" in text for group in ("org.apache.karaf", "org.apache.camel.karaf"))
    ):
        return Container.KARAF
    is_wildflys = any(f">{group}" in text for group in ("org.wildfly", "org.jboss.eap"))
    return Container.WILDFLY if is_wildflys else None


# With Spring Boot 4, Camel Spring Boot is meant for a later Java than the list of releases says.
# Its classes still load on 17.
_SPRING_BOOT_JAVA = 21


class JavaNeed(Record, frozen=True):
    required: int | None
    level: Level | None = None
    """None if the project's Java version is sufficient or unknown."""

    message: str = ""


def java_number(version: str | None) -> int | None:
    """Returns 8 for `1.8`, and 17 for `17.0.2`."""
    numbers = release_of((version or "").strip())
    return next(iter(numbers[1:] if numbers[:1] == (1,) else numbers), None)


def java_need(java_version: str | None, target: Binding, repositories: Repositories) -> JavaNeed:
    version, own = target.camel_version, java_number(java_version)
    supported = supported_javas(version, repositories) if version else ()
    if not (version and supported):
        return JavaNeed(None)

    if own and own < supported[0]:
        message = f"Camel {version} needs Java {supported[0]}, and the build is for Java {own}"
        return JavaNeed(supported[0], Level.ERROR, message)

    is_boot_4 = (
        target.runtime is Runtime.SPRING_BOOT and release_of(version) in behaviours.SPRING_BOOT_4
    )
    if is_boot_4 and own and own < _SPRING_BOOT_JAVA:
        message = f"Camel {version} on Spring Boot is meant for Java {_SPRING_BOOT_JAVA}, not {own}"
        return JavaNeed(supported[0], Level.WARNING, message)
    return JavaNeed(supported[0])


@lru_cache(maxsize=32)
def supported_javas(version: str, repositories: Repositories) -> tuple[int, ...]:
    """Returns a release's Java versions, or its line's, as a catalog omits its own release."""
    releases = listed_releases(version, repositories)
    releases = releases or listed_releases(line_of(version), repositories)
    listed = next((release.jdk for release in releases if release.jdk), "")
    return tuple(sorted(filter(None, map(java_number, listed.split(",")))))
