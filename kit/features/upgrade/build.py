"""What the target version asks of the build: its artifacts and its Java."""

import re
from collections.abc import Iterator

from kit.catalog_data.lookup import NOUNS
from kit.features.upgrade.artifacts import fate_of, is_camels, module_of, modules
from kit.features.upgrade.change import Change, ChangeKind
from kit.features.upgrade.containers import container_of
from kit.features.upgrade.java_versions import java_need
from kit.project.application import Build
from kit.semantics.dependencies import dependency_line, place_in_build
from kit.semantics.model import Semantics
from kit.semantics.usage import artifact_uses
from kit.sources.source import Source
from kit.sources.text import Text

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
    entries = modules(semantics.catalog.version, semantics.repositories).get(
        module_of(artifact), []
    )
    return bool(entries) and all(entry.deprecated for entry in entries)


def _moved(build: Build, before: Semantics, after: Semantics) -> Iterator[Change]:
    declared = {module_of(dependency.artifact) for dependency in build.dependencies}
    for use in before.once(artifact_uses):
        kind, name = use.entry.kind, use.entry.name
        if not (packaged := after.catalog.entry(kind, name)):
            continue
        if packaged.artifact_id == use.entry.artifact_id:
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
    """The top of the file, if it is a parent that says it."""
    for number, line in enumerate(source.lines, 1):
        if match := pattern.search(line):
            return Text(match[0], source, number, match.start() + 1, number)
    return Text("", source, 1, 1, 1)
