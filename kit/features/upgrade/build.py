"""Checks a build's artifacts, Java version and container against the target version."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache

from kit.catalog_data import behaviours
from kit.catalog_data.lookup import NOUNS
from kit.catalog_data.upgrades import RENAMED
from kit.features.upgrade.artifacts import fate_of, is_camels, module_of, modules
from kit.features.upgrade.change import Change
from kit.features.upgrade.rewriting.declarations import BuildText
from kit.features.upgrade.rewriting.edits import Edits, added_lines, matches_in, replaced, together
from kit.knowledge_index.pages import line_of
from kit.knowledge_index.releases import listed_releases
from kit.maven.repositories import Repositories
from kit.project.application import Build, Dependency
from kit.project.binding import CAMEL, CAMEL_SPRING_BOOT, Binding, Runtime, release_of
from kit.project.build_edits import added_dependency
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
_LOCKED_CAMEL = r"^org\.apache\.camel:camel-api:([^=]+)"


def build_changes(
    build: Build, text: BuildText, before: Semantics | None, after: Semantics
) -> Iterator[Change]:
    source = after.application.workspace.read(build.file)
    yield from _of_dependencies(build, text, source, before, after)
    if before:
        yield from _moved(build, source, before, after)

    need = java_need(build.java_version, after.catalog.binding, after.repositories)
    former = before and java_need(build.java_version, before.catalog.binding, before.repositories)
    if need.level and need.required and not (former and former.level is need.level):
        older = [it for it in text.java_versions if (java_number(it.value) or 0) < need.required]
        at = next(iter(older or text.java_versions), _first_line(source, _JAVA_SETTING))
        edits = together(*(replaced(each, str(need.required)) for each in older))
        yield Change(
            ChangeKind.JAVA_VERSION, at, need.message, "Java", None, need.level, edits=edits
        )

    locks = matches_in(text.lock_file, _LOCKED_CAMEL) if text.lock_file else []
    if locked := next((at for at in locks if at.value != after.catalog.version), None):
        message = f"Gradle has locked Camel to {locked.value}"
        advice = "run `gradle dependencies --write-locks` after the upgrade"
        yield Change(ChangeKind.LOCKED_VERSION, locked, message, "Camel", advice, Level.ERROR)

    if before is None and (container := container_of(build, source.text)):
        at = _first_line(source, re.compile(f"<packaging>|{container}|blueprint|osgi"))
        message = f"this is a build for {container}, and was checked as one for {after.runtime}"
        yield Change(ChangeKind.UNSUPPORTED_CONTAINER, at, message, container)


def _of_dependencies(
    build: Build, text: BuildText, source: Source, before: Semantics | None, after: Semantics
) -> Iterator[Change]:
    for dependency in filter(is_camels, build.dependencies):
        name, at = dependency.artifact, place_in_build(dependency, source)
        fate = fate_of(name, before.catalog if before else None, after.catalog, after.repositories)
        if fate.level and fate.message:
            kind = ChangeKind.REMOVED_ARTIFACT
            change = Change(
                kind, at, fate.message, module_of(name), fate.successor, fate.level, name
            )
            yield change.with_edits(_renamed(dependency, fate.replacement, build, text))
        elif before and _is_deprecated(name, after) and not _is_deprecated(name, before):
            message = f"{name} is deprecated in {after.camel}"
            yield Change(ChangeKind.DEPRECATED_ARTIFACT, at, message, module_of(name), owner=name)
        elif not fate.level and dependency.group == CAMEL and name.endswith("-starter"):
            message = f"{name} is in the group {CAMEL_SPRING_BOOT} in {after.camel}"
            change = Change(ChangeKind.MOVED_ARTIFACT, at, message, name, None, Level.ERROR, name)
            yield change.with_edits(_named(dependency, CAMEL_SPRING_BOOT, name, text))


def _renamed(dependency: Dependency, successor: str | None, build: Build, text: BuildText) -> Edits:
    group, _, artifact = (successor or "").partition(":")
    is_renamed = module_of(dependency.artifact) in RENAMED and dependency.group.startswith(CAMEL)
    is_declared = any(each.artifact == artifact for each in build.dependencies)
    return (
        _named(dependency, group, artifact, text)
        if artifact and is_renamed and not is_declared
        else ()
    )


def _named(dependency: Dependency, group: str, artifact: str, text: BuildText) -> Edits:
    """Gives a dependency another name, also where it is only managed."""
    name = dependency.group, dependency.artifact
    places = [
        (at, new)
        for each in text.declarations
        if (each.group, each.artifact) == name
        for at, old, new in (
            (each.group_at, each.group, group),
            (each.artifact_at, each.artifact, artifact),
        )
        if old != new
    ]
    return together(*(replaced(at, new) if at else () for at, new in places))


def _is_deprecated(artifact: str, semantics: Semantics) -> bool:
    known = modules(semantics.catalog.version, semantics.repositories)
    entries = known.get(module_of(artifact), [])
    return bool(entries) and all(entry.deprecated for entry in entries)


def _moved(build: Build, source: Source, before: Semantics, after: Semantics) -> Iterator[Change]:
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
            change = Change(ChangeKind.MOVED_ARTIFACT, use.at, message, name, line, owner=was)
            wanted = Dependency(packaged.group_id, packaged.artifact_id)
            added = added_dependency(wanted, build, source, after.classpath)
            yield change.with_edits(added_lines(source, added.line, added.value) if added else ())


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
    numbers = release_of((version or "").strip().replace("_", "."))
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
