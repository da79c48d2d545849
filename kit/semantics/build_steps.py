"""What a build can add to an application besides its sources: generated files and profiles."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from kit.project.application import BuildTool
from kit.semantics.libraries import Chance, Supplier, Wanted, likeliest
from kit.semantics.model import Semantics
from kit.sources.source import UnreadableError
from kit.workspace.workspace import Workspace, query

if TYPE_CHECKING:
    from kit.sources.xml_tree import Element

# Maven goals that put files into the build's output which are not among its sources.
_COPYING_GOALS = r":(?:unpack[\w-]*|copy-resources|add-resource|wget|download[\w-]*|run)$"
# Plugins that neither generate nor copy anything that a route could name.
_HARMLESS_PLUGINS = (
    r"(?:maven-)?(?:compiler|surefire|failsafe|jar|source|javadoc|enforcer|checkstyle|pmd|clean"
    r"|gpg|deploy|install|release|site|shade|jacoco|spring-boot|quarkus|camel|jandex|spotless"
    r"|formatter|impsort|prettier|license|sonar|spotbugs|jib|docker|kubernetes|openshift|flatten"
    r"|versions|cyclonedx|dependency-check|sortpom|git-commit-id|camel-package|buildnumber|assembly"
    r"|owasp|pitest|coveralls|nexus-staging|central-publishing|fmt|native)(?:-maven)?(?:-plugin)?:"
    r"|maven-dependency-plugin:(?!unpack)"
)
_MAKING_ONLY_CLASSES = r"(?:avro|protobuf|kotlin)-maven-plugin:|build-helper-maven-plugin:"
_GRADLE_COPYING = r"\b(?:processResources|sourceSets|Copy|Sync|zipTree)\b"


def generating_step(semantics: Semantics, wanted: Wanted) -> Supplier | None:
    """Returns the part of the build that may generate or copy such a thing."""
    build = semantics.application.build
    if build is None or build.tool is not BuildTool.GRADLE:
        return likeliest(_maven_step(goal, wanted) for goal in goals(semantics))

    reason = "the build may supply it with its own tasks"
    with suppress(UnreadableError):
        script = semantics.application.workspace.read(build.file).text
        is_file = wanted in (Wanted.CLASS, Wanted.RESOURCE)
        if re.search(_GRADLE_COPYING, script):
            return Supplier(reason, _chance(wanted, is_copying=True))
        if not re.search("(?i:generat|codegen)" if is_file else "(?i:openapi)", script):
            return None
    return Supplier(reason, _chance(wanted, is_copying=False))


def _maven_step(goal: str, wanted: Wanted) -> Supplier | None:
    is_file = wanted in (Wanted.CLASS, Wanted.RESOURCE)
    makes_beans = wanted is Wanted.BEAN and re.search("openapi|swagger", goal)
    is_copying = bool(re.search(_COPYING_GOALS, goal))
    is_harmless = re.match(_HARMLESS_PLUGINS, goal) or (
        wanted is Wanted.RESOURCE and re.match(_MAKING_ONLY_CLASSES, goal)
    )
    if (is_file and not is_harmless) or makes_beans or is_copying:
        reason = f"the build may supply it with {goal.partition(':')[0]}"
        return Supplier(reason, _chance(wanted, is_copying))
    return None


def _chance(wanted: Wanted, is_copying: bool) -> Chance:
    """A copied file and a generated class often have nearly the name of one in the sources."""
    is_likely = wanted is Wanted.CLASS or (wanted is Wanted.RESOURCE and is_copying)
    return Chance.POSSIBLE if is_likely else Chance.UNSEEN


def goals(semantics: Semantics) -> tuple[str, ...]:
    return _goals_in(semantics.application.workspace, semantics.application.root)


@query
def _goals_in(workspace: Workspace, root: Path) -> tuple[str, ...]:
    """Returns `PLUGIN:GOAL` for each execution in the POMs in and above a folder."""
    paths = ("build/plugins/plugin", "profiles/profile/build/plugins/plugin")
    running, managed = [], []
    for pom in _poms(workspace, root):
        running += [plugin for path in paths for plugin in pom.find_all(path)]
        managed += pom.find_all("build/pluginManagement/plugins/plugin")

    names = {plugin.text_at("artifactId") for plugin in running}
    return tuple(
        f"{plugin.text_at('artifactId')}:{goal}"
        for plugin in (*running, *managed)
        if plugin.text_at("artifactId") in names
        for execution in plugin.find_all("executions/execution")
        for goal in [each.content for each in execution.find_all("goals/goal")] or [""]
    )


def profile_dependencies(semantics: Semantics) -> list[str]:
    """Returns the artifacts that only an inactive Maven profile adds to the main class path."""
    application = semantics.application
    if application.build is None or application.build.tool is BuildTool.GRADLE:
        return []
    active = {each.artifact for each in application.build.dependencies if each.scope != "test"}
    declared = _profile_dependencies_in(application.workspace, application.root)
    return [artifact for artifact in declared if artifact not in active]


@query
def _profile_dependencies_in(workspace: Workspace, root: Path) -> tuple[str, ...]:
    return tuple(
        dependency.text_at("artifactId") or ""
        for pom in _poms(workspace, root)
        for dependency in pom.find_all("profiles/profile/dependencies/dependency")
        if dependency.text_at("scope") != "test"
    )


def _poms(workspace: Workspace, root: Path) -> "Iterator[Element]":
    """Yields the POMs in and above a folder."""
    yield from filter(None, (_pom_in(workspace, folder) for folder in (root, *root.parents)))


@query
def _pom_in(workspace: Workspace, folder: Path) -> "Element | None":
    from kit.maven.pom import parse_xml

    with suppress(UnreadableError):
        if source := workspace.find(folder / "pom.xml"):
            return parse_xml(source.data, "project")
    return None
