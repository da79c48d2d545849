"""A server's long-lived view of its project."""

import os
from pathlib import Path

from msgspec.structs import replace

from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.application import Application, UnreadPath
from kit.project.binding import CAMEL, Binding, BindingRequest, BindingSource
from kit.project.discovery import find_applications
from kit.project.layout import BUILD_FILES, Claim, root_of, workspace_of
from kit.project.resolver import bound_application
from kit.project.walk import roots_at
from kit.workspace.workspace import EntryKind, Workspace

_LEAVES_THE_PROJECT = "it is a link that leaves the server's project"


class Project:
    """A folder in a repository, or one above several. It can be used from any thread.

    Its answers are remembered until `refresh` finds that a file has changed.
    """

    def __init__(self, root: Path, repositories: Repositories) -> None:
        self.root = root.resolve()
        self.repositories = repositories
        self._inside = Workspace(self.root)
        """It contains the project's own files, whereas the repository may hold more."""

    @property
    def workspace(self) -> Workspace:
        """Returns the workspace of the repository that holds the project's folder."""
        return workspace_of(self.root, self._inside)

    def refresh(self) -> None:
        """Makes later queries see changed files. Call it once at the start of each request."""
        self._inside.refresh()

    def resolve(self, path: str) -> Path:
        """Returns a path in the project with its links followed. The path need not exist."""
        try:
            resolved = Path(os.path.realpath(self.root / path))
        except (OSError, ValueError) as error:
            raise UsageError(f"{path[:200]!r} is not a valid path") from error
        if not resolved.is_relative_to(self.root):
            raise UsageError(f"{path[:200]!r} is outside the project")
        return resolved

    def applications(
        self, request: BindingRequest, path: str | None = None, *more: str
    ) -> list[Application]:
        """Returns the applications without files outside the project, as findings quote files."""
        starts = [self.resolve(each) for each in (path or ".", *more)]
        found = find_applications(starts, request, self.repositories, self._inside)
        if self.workspace.root.is_relative_to(self.root):
            return found

        key = (Project.applications, request, *starts)
        return list(self._inside.get(key, lambda: tuple(map(self._confined, found)), given=found))

    def bindings(self, request: BindingRequest, path: str | None = None) -> list[Binding]:
        """Returns the distinct bindings of the project, or of `path`. There is at least one."""
        return [each.binding for each in self._differently_bound(request, path)]

    def picking_paths(self, request: BindingRequest, path: str | None = None) -> dict[str, Binding]:
        """Returns each of `bindings`, keyed by a path that selects only that binding."""
        applications = self._differently_bound(request, path)
        return {self._path_that_picks(each): each.binding for each in applications}

    def _path_that_picks(self, application: Application) -> str:
        if not self.root.is_relative_to(application.root):
            return application.root.relative_to(self.root).as_posix()

        # The project's own folder would pick the applications below it too, but a file doesn't.
        names = [
            it for it in self._inside.names_in(self.root) if self._inside.is_file(self.root / it)
        ]
        preferred = [name for name in (*BUILD_FILES, "application.properties") if name in names]
        return next(iter(preferred + [name for name in names if ".camel." in name] + names), ".")

    def _differently_bound(self, request: BindingRequest, path: str | None) -> list[Application]:
        """Returns one application for each distinct binding, without its files."""
        start = self.resolve(path) if path else self.root
        key = (Project.bindings, request, start)
        return self._inside.get(key, lambda: _distinct(self._picked(request, start)))

    def _picked(self, request: BindingRequest, start: Path) -> list[Application]:
        # An agent may ask about a file that it is about to write.
        above = (start, *start.parents)
        folder = next(it for it in above if self._inside.status(it).kind is EntryKind.FOLDER)
        own = bound_application(root_of(folder, self._inside), request, self.repositories)
        if folder != start or (folder != self.root and _runs_camel(own)):
            return [own]

        _, *below = roots_at(str(folder), self._inside)
        found = [own] + [
            bound_application(root, request, self.repositories)
            for root in sorted(below, key=lambda root: Path(root.folder))
            if root.claim is not Claim.OWN_FILES
        ]

        # A parent POM or a module with no Camel in it doesn't make the project ambiguous.
        bound = [each for each in found if each.binding.source is not BindingSource.DEFAULT]
        return [each for each in bound if _runs_camel(each)] or bound or [own]

    def _confined(self, application: Application) -> Application:
        inside, linked = [], []
        for file in application.files:
            if self._inside.contains(file.path):
                inside.append(file)
            elif file.path.is_relative_to(self.root) and not file.in_tests:
                linked.append(UnreadPath(file.path, _LEAVES_THE_PROJECT))

        unread = (it for it in (*application.unread, *linked) if it.path.is_relative_to(self.root))
        return replace(application, files=tuple(inside), unread=tuple(unread))


def _runs_camel(application: Application) -> bool:
    build = application.build
    if build is None or not build.dependencies:
        names = application.workspace.names_in(application.root)
        has_routes = build is None and any(name == "src" or ".camel." in name for name in names)
        return has_routes or "application.properties" in names
    has_camel = any(dependency.group.startswith(CAMEL) for dependency in build.dependencies)
    return has_camel and build.packaging != "pom"


def _distinct(applications: list[Application]) -> list[Application]:
    """Keeps one application per binding, ignoring where each binding was found."""
    first: dict[Binding, Application] = {}
    for each in applications:
        first.setdefault(replace(each.binding, source=BindingSource.BUILD, problem=None), each)
    return list(first.values())
