"""A Gradle application: its model, and what it says about Camel."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from kit.maven.model import Model
from kit.maven.model_reader import ModelReader
from kit.maven.pom import Declaration
from kit.project.binding import CAMEL_GROUPS, DeclaredVersion
from kit.project.camel_version import declared_version_of
from kit.project.gradle.project import Project, read_project
from kit.project.gradle.request import Request, Role, Strength, model_of
from kit.project.gradle.resolution import Resolution
from kit.project.gradle.settings import Settings
from kit.project.gradle.values import UNKNOWN
from kit.project.inputs import Inputs
from kit.project.layout import root_of

_RUNNING = ("compile", "runtime", "unknown")
_CLASS_PATHS = (_RUNNING, (*_RUNNING, "provided"), (*_RUNNING, "provided", "test"))
_MAX_ALTERNATIVES = 8


class GradleBuild:
    def __init__(self, folders: list[Path], inputs: Inputs) -> None:
        """`folders` are the project's folder and those above it. Raises UnreadableError."""
        settings = Settings(folders, inputs)
        self._own = read_project(folders[0], settings)

        # The files of a subproject with no build.gradle belong to the application above it.
        below = [it for it in settings.projects.values() if folders[0] in it.parents]
        self._members = [
            read_project(folder, settings)
            for folder in below
            if root_of(folder, inputs.workspace).folder == str(folders[0])
            and _has_sources(folder, inputs)
        ]

    @property
    def unread(self) -> str | None:
        """Describes the part of the build that only Gradle can evaluate, if there is one."""
        if self._members:
            return "only Gradle can tell apart its subprojects that have no build.gradle"
        return self._own.scripts.settings.refusal or self._own.scripts.unread

    @property
    def model(self) -> Model:
        own = self._own
        requests = [
            each
            for each in own.requests
            if each.declaration.scope != "unknown" and UNKNOWN not in each.declaration.artifact
        ]
        model = model_of(Declaration("", own.folder.name, type=own.packaging), requests)
        return replace(model, java_version=own.java_version)

    def declared_version(self, reader: ModelReader) -> DeclaredVersion:
        projects = [self._own, *self._members]
        with_camel = [each for each in projects if _uses_camel(each.requests)] or projects
        stated = (_version_declared_by(project, reader) for project in with_camel)
        first, *others = _distinct(stated)
        if others and not first.problem:
            problem = "its subprojects that have no build.gradle have different versions"
            return DeclaredVersion(first.runtime, problem=others[0].problem or problem)
        return first


def _has_sources(folder: Path, inputs: Inputs) -> bool:
    inputs.watch(folder)
    return any(name == "src" or ".gradle" in name for name in inputs.workspace.names_in(folder))


def _distinct(versions: Iterable[DeclaredVersion]) -> list[DeclaredVersion]:
    """Returns the different versions that are declared, or else one empty declaration."""
    nothing = DeclaredVersion()
    return list(dict.fromkeys(it for it in versions if it != nothing)) or [nothing]


def _uses_camel(requests: list[Request]) -> bool:
    return any(
        each.role is Role.DEPENDENCY and each.declaration.group in CAMEL_GROUPS for each in requests
    )


def _version_declared_by(project: Project, reader: ModelReader) -> DeclaredVersion:
    """Returns the version on the first class path with Camel: runtime, compile or test."""
    paths = [
        [it for it in project.requests if it.declaration.scope in path] for path in _CLASS_PATHS
    ]
    requests = next(filter(_uses_camel, paths), paths[0])
    doubt = project.doubt
    locked = [each for each in project.locks if each.declaration.group in CAMEL_GROUPS]
    if doubt and locked:
        # Gradle fails unless it resolves the locked versions, whatever the unread code does.
        requests = [each for each in requests if each.strength <= Strength.FORCED]
        requests += [replace(each, role=Role.DEPENDENCY) for each in locked]
        doubt = None

    written = declared_version_of(model_of(Declaration("", ""), requests), reader)
    if written == DeclaredVersion():
        return written
    if doubt:
        return DeclaredVersion(written.runtime, problem=doubt)

    outcomes = [Resolution(each, reader).declared_version() for each in _alternatives(requests)]
    first, *others = _distinct(outcomes)
    if others or len(outcomes) > _MAX_ALTERNATIVES:
        first = DeclaredVersion(problem="it depends on a condition that only Gradle can work out")
    elif first == DeclaredVersion():
        first = DeclaredVersion(problem=written.problem)
    return replace(first, runtime=written.runtime)


def _alternatives(requests: list[Request]) -> list[list[Request]]:
    """Returns the requests with all conditional versions, with none, and with each alone."""

    def with_only(version: str) -> list[Request]:
        chosen = []
        for each in requests:
            if not each.is_conditional or each.declaration.version == version:
                chosen.append(each)
            elif each.role is Role.DEPENDENCY:
                chosen.append(replace(each, declaration=replace(each.declaration, version="")))
        return chosen

    conditional = [each.declaration for each in requests if each.is_conditional]
    if not conditional:
        return [requests]
    versions = dict.fromkeys(it.version for it in conditional if "camel" in it.group + it.artifact)
    return [requests, *map(with_only, ["", *versions][:_MAX_ALTERNATIVES])]
