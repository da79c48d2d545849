"""The other applications of a repository, and those that a build depends on.

No answer depends on the paths that were named, and nothing is read until one is asked for.
"""

import os
from contextlib import suppress
from pathlib import Path

from kit.maven.repositories import Repositories
from kit.project.application import Application, BuildTool, Dependency
from kit.project.binding import BindingRequest
from kit.project.discovery import listed_application
from kit.project.inputs import Inputs
from kit.project.layout import Claim, Root, folders_up, root_of
from kit.project.resolver import bound_application
from kit.project.walk import listing_of, roots_at
from kit.record import Record
from kit.sources.source import UnreadableError
from kit.workspace.workspace import Workspace, query

_PASSED_ON = ("compile", "runtime")


class _Module(Record, frozen=True, array_like=True):
    folder: bytes
    group: str
    version: str


class ModuleSources(Record, frozen=True):
    """Finds the Java sources of the modules that a build depends on, once they are asked for."""

    folder: Path
    tool: BuildTool
    repositories: Repositories

    @staticmethod
    def of(application: Application, repositories: Repositories) -> "ModuleSources | None":
        build = application.build
        return ModuleSources(application.root, build.tool, repositories) if build else None

    def __repr__(self) -> str:
        """Leaves out the repositories, whose effect shows in the answers of `folders`."""
        return f"ModuleSources({self.folder}, {self.tool})"

    def folders(self, workspace: Workspace) -> list[Path]:
        return _source_folders(workspace, self)


@query
def _source_folders(workspace: Workspace, user: ModuleSources) -> list[Path]:
    find = _maven_modules if user.tool is BuildTool.MAVEN else _gradle_modules
    own = root_of(user.folder, workspace)
    roots = find(workspace, own, user.repositories, True) - {own}
    folders = sorted(root.folder for root in roots)
    return [Path(folder, "src", part, "java") for part in ("main", "test") for folder in folders]


def all_applications(application: Application, repositories: Repositories) -> list[Application]:
    """Returns every application with files in the same repository, sorted by folder."""
    return _applications(application.workspace, application.request, repositories)


def modules_using(application: Application, repositories: Repositories) -> list[Application]:
    """Returns the repository's applications that have this one on their class path."""
    users = _users(application.workspace, application.request, repositories)
    return users.get(application.root, [])


@query
def _applications(
    workspace: Workspace, request: BindingRequest, repositories: Repositories
) -> list[Application]:
    roots = roots_at(str(workspace.root), workspace, with_sources=True)
    return [
        listed_application(root, request, repositories)
        for root in sorted(roots, key=lambda root: root.folder)
        if root.workspace is workspace and (listing_of(root).files or listing_of(root).unread)
    ]


@query
def _users(
    workspace: Workspace, request: BindingRequest, repositories: Repositories
) -> dict[Path, list[Application]]:
    users: dict[Path, list[Application]] = {}
    for user in _applications(workspace, request, repositories):
        for module in modules_used_by(user, repositories):
            users.setdefault(module.root, []).append(user)
    return users


def modules_used_by(
    application: Application, repositories: Repositories, *, in_tests: bool = False
) -> list[Application]:
    """Returns the repository's applications on this one's class path, sorted by folder.

    With `in_tests`, it is the class path of the tests. Such a module may have no files.
    """
    build = application.build
    if build is None:
        return []

    find = _maven_modules if build.tool is BuildTool.MAVEN else _gradle_modules
    own = root_of(application.root, application.workspace)
    roots = find(application.workspace, own, repositories, in_tests) - {own}
    return [
        listed_application(root, application.request, repositories)
        for root in sorted(roots, key=lambda root: root.folder)
    ]


@query
def _maven_modules(
    workspace: Workspace, own: Root, repositories: Repositories, in_tests: bool
) -> frozenset[Root]:
    modules = _maven_index(workspace, repositories)
    found = [own]
    for root in found:
        build = bound_application(root, BindingRequest(), repositories).build
        for dependency in build.dependencies if build else ():
            is_direct = root is own and (in_tests or dependency.scope != "test")
            if not (is_direct or dependency.scope in _PASSED_ON):
                continue

            candidates = modules.get(dependency.artifact, [])
            folders = [os.fsdecode(it.folder) for it in candidates if _makes(it, dependency)]
            # Copies of a project, such as the steps of a tutorial, repeat its coordinates.
            nearest = max(
                folders, key=lambda it: len(os.path.commonpath([it, root.folder])), default=None
            )
            if nearest and (module := root_of(nearest, workspace)) not in found:
                found.append(module)
    return frozenset(found)


def _makes(module: _Module, dependency: Dependency) -> bool:
    """Returns whether the module builds the dependency. A property matches any value."""
    pairs = (module.group, dependency.group), (module.version, dependency.version)
    return all(not wanted or not own or "${" in own or own == wanted for own, wanted in pairs)


@query
def _maven_index(workspace: Workspace, repositories: Repositories) -> dict[str, list[_Module]]:
    """Returns the Maven modules of the repository, by artifact id."""
    roots = roots_at(str(workspace.root), workspace)
    folders = [it.folder for it in roots if it.claim is Claim.BUILD and it.workspace is workspace]

    def read(inputs: Inputs) -> dict[str, list[_Module]]:
        from kit.maven.pom import parse_pom

        modules: dict[str, list[_Module]] = {}
        for folder in folders:
            with suppress(UnreadableError):  # That module's own binding says so.
                if source := inputs.read(Path(folder, "pom.xml")):
                    pom = parse_pom(source.data)
                    module = _Module(os.fsencode(folder), pom.group, pom.version)
                    modules.setdefault(pom.artifact, []).append(module)
        return modules

    kind = dict[str, list[_Module]]
    return Inputs(repositories, workspace).remembered(f"modules {folders}", read, kind)


@query
def _gradle_modules(
    workspace: Workspace, own: Root, repositories: Repositories, in_tests: bool
) -> frozenset[Root]:
    def read(inputs: Inputs) -> list[tuple[bytes, str]]:
        from kit.project.gradle.project import read_project
        from kit.project.gradle.settings import Settings

        folders = list(folders_up(Path(own.folder)))
        with suppress(UnreadableError):  # The binding says so.
            siblings = read_project(folders[0], Settings(folders, inputs)).siblings
            return [(os.fsencode(folder), scope) for folder, scope, _ in siblings]
        return []

    inputs = Inputs(repositories, workspace)
    siblings = inputs.remembered(f"projects {own.folder}", read, list[tuple[bytes, str]])
    folders = (os.fsdecode(folder) for folder, scope in siblings if in_tests or scope != "test")
    return frozenset(root_of(folder, workspace) for folder in folders if workspace.names_in(folder))
