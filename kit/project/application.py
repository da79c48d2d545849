"""An application: the files that are built and run together, and what they run on."""

import os
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from kit.maven.pom import Declaration
from kit.project.binding import Binding, BindingRequest, DeclaredVersion
from kit.record import Record
from kit.sources.text import Text
from kit.workspace.workspace import Workspace


class FileKind(StrEnum):
    """What a file's name says that it is. Whether it is Camel's is for its reader to say."""

    YAML = "yaml"
    XML = "xml"
    JAVA = "java"
    PROPERTIES = "properties"
    APPLICATION_YAML = "application-yaml"
    OTHER_JVM = "other-jvm"
    """Kotlin, Groovy or Scala source, which can hold routes but which kit can't read."""


PROPERTY_KINDS = (FileKind.PROPERTIES, FileKind.APPLICATION_YAML)


class ProjectFile(Record, frozen=True):
    path: Path
    kind: FileKind
    in_tests: bool = False


class UnreadPath(Record, frozen=True):
    """A file or folder among the main sources that could hold routes and was passed over."""

    path: Path
    reason: str
    """A clause such as "it is a link that leaves the repository"."""


class Property(Record, frozen=True):
    """One entry of a .properties file or an application.yaml, whose keys are joined by dots."""

    key: Text
    """The key, without Quarkus's `%profile.` prefix."""

    value: Text
    profiles: tuple[str, ...] = ()
    """The profiles that the file name, document or key names. Empty if it always applies."""

    has_separator: bool = True
    """False if only white space separates the key from the value, with no `=` or `:`."""


class Dependency(Record, frozen=True):
    group: str
    artifact: str
    version: str | None = None
    scope: str = "compile"
    line: int = 1


class BuildTool(StrEnum):
    MAVEN = "maven"
    GRADLE = "gradle"


class Build(Record, frozen=True):
    tool: BuildTool
    file: Path
    dependencies: tuple[Dependency, ...] = ()
    """The direct and inherited dependencies. Versions from BOMs are only in the Classpath."""

    java_version: str | None = None
    packaging: str = "jar"


class Need(Record, frozen=True, order=True):
    """Something that an application needs on its class path. Any one of the artifacts will do."""

    artifacts: tuple[str, ...]
    in_tests: bool = False


def unmet_needs(needs: Iterable[Need], artifacts: Sequence[Dependency | Declaration]) -> list[Need]:
    in_tests = {each.artifact for each in artifacts}
    in_main = {each.artifact for each in artifacts if each.scope != "test"}
    return [it for it in needs if (in_tests if it.in_tests else in_main).isdisjoint(it.artifacts)]


class BuildFacts(Record, frozen=True):
    """The part of a build that is cached between runs."""

    declared_version: DeclaredVersion
    dependencies: tuple[Dependency, ...] = ()
    java_version: str | None = None
    packaging: str = "jar"


class Classpath(Record, frozen=True):
    """The part of the dependency tree that concerns Camel."""

    artifacts: tuple[Dependency, ...]
    """Each has its resolved version and scope, and the line of the dependency that adds it."""

    complete: bool
    reason: str | None = None
    unresolved: tuple[Dependency, ...] = ()
    """The artifacts whose POMs are unavailable."""

    missing_parents: tuple[Dependency, ...] = ()
    """The unavailable parents that may declare some of Camel's artifacts."""

    is_bounded: bool = False
    """Whether only those POMs can add to the tree. An unavailable BOM adds no artifact."""

    managed: tuple[str, ...] = ()
    """The artifacts that are needed and missing, and whose versions the build manages."""

    @property
    def main(self) -> tuple[Dependency, ...]:
        """Returns the artifacts that are not only for tests."""
        return tuple(artifact for artifact in self.artifacts if artifact.scope != "test")


class Config(Record, frozen=True):
    """A `.camel-kit/config.properties`."""

    file: Path
    entries: dict[str, Property]


class Application(Record, frozen=True, dict=True):
    root: Path
    binding: Binding
    workspace: Workspace
    """Reads its files, and no file outside its repository."""

    files: tuple[ProjectFile, ...] = ()
    build: Build | None = None
    config: Config | None = None
    unread: tuple[UnreadPath, ...] = ()

    selected: tuple[Path, ...] = ()
    """The absolute paths that were named. They limit what is reported, not what is read."""

    request: BindingRequest = BindingRequest()
    """What the caller said about the binding, which also holds for the other modules."""

    def reports(self, path: Path) -> bool:
        """Returns whether a path is selected, or lies below a selected folder."""
        name = str(path)
        return name in self._selected_names or name.startswith(self._selected_folders)

    @cached_property
    def _selected_folders(self) -> tuple[str, ...]:
        return tuple(name.rstrip(os.sep) + os.sep for name in self._selected_names)

    @cached_property
    def _selected_names(self) -> frozenset[str]:
        return frozenset(map(str, self.selected))

    def configured(self, key: str) -> str | None:
        """Returns the config's value for a key, or None if it is missing or blank."""
        entry = self.config.entries.get(key) if self.config else None
        return (entry and entry.value.value.strip()) or None
