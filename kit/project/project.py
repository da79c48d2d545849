"""A server's long-lived view of its project."""

import math
import os
import threading
import time
from pathlib import Path

from msgspec.structs import replace

from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.application import Application
from kit.project.binding import Binding, BindingRequest, BindingSource
from kit.project.bindings import Binder
from kit.project.discovery import find_applications
from kit.project.layout import BUILD_FILES, Claim, folders_up, root_of
from kit.project.layout_stamps import layout_stamps
from kit.project.platforms import CAMEL
from kit.project.stamps import Stamp, are_current, without_implied
from kit.project.walk import walk
from kit.record import Record

_RETRY_SECONDS = 30
_MAX_REMEMBERED = 256
_MAX_LISTINGS = 8


class _Known(Record, frozen=True):
    applications: list[Application]
    stamps: list[Stamp]
    expires: float

    @classmethod
    def of(cls, applications: list[Application], binder: Binder, *more: Stamp) -> "_Known":
        is_provisional = binder.inputs.expires != math.inf
        return cls(
            applications,
            [*without_implied(binder.inputs.stamps), *more],
            time.time() + _RETRY_SECONDS if is_provisional else math.inf,
        )

    def is_current(self) -> bool:
        return time.time() <= self.expires and are_current(self.stamps)


class Project:
    """Usable from any thread."""

    def __init__(self, root: Path, repositories: Repositories) -> None:
        self.root = root.resolve()
        self.repositories = repositories
        self._known: dict[tuple[BindingRequest, str | None], _Known] = {}
        """One application for each distinct binding, without its files."""

        self._listings: dict[tuple[BindingRequest, tuple[Path, ...]], _Known | None] = {}
        self._lock = threading.Lock()

    def resolve(self, path: str) -> Path:
        """A path of the project, with links followed. It need not exist."""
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
        """Files outside the project, or linked to from it, are left out: findings quote files."""
        starts = tuple(self.resolve(each) for each in (path or ".", *more))
        if (known := self._listings.get((request, starts))) and known.is_current():
            return list(known.applications)

        # Stamping costs as much as listing, so it only pays for a path that is asked for again.
        is_repeated = not more and (request, starts) in self._listings
        stamps = layout_stamps(starts[0]) if is_repeated else None
        found = list(map(self._confined, find_applications(starts, request, self.repositories)))

        known = None
        if stamps:
            binder = Binder(request, self.repositories)
            bound = [binder.application(each.root, each.files) for each in found]
            known = _Known.of(bound, binder, *stamps)
        with self._lock:
            self._listings.pop((request, starts), None)
            if len(self._listings) >= _MAX_LISTINGS:
                del self._listings[next(iter(self._listings))]
            self._listings[request, starts] = known
        return found

    def bindings(self, request: BindingRequest, path: str | None = None) -> list[Binding]:
        """The distinct bindings of the whole project, or of what `path` picks. Never empty."""
        return [each.binding for each in self._current(request, path).applications]

    def picking_paths(self, request: BindingRequest, path: str | None = None) -> dict[str, Binding]:
        """For each of `bindings`, a path that picks it alone."""
        applications = self._current(request, path).applications
        return {self._path_that_picks(each): each.binding for each in applications}

    def _path_that_picks(self, application: Application) -> str:
        if not self.root.is_relative_to(application.root):
            return application.root.relative_to(self.root).as_posix()

        # The project's own folder would pick the applications below it too, but a file doesn't.
        names = sorted(file.name for file in self.root.iterdir() if file.is_file())
        telling = [name for name in (*BUILD_FILES, "application.properties") if name in names]
        return next(iter(telling + [name for name in names if ".camel." in name] + names), ".")

    def _current(self, request: BindingRequest, path: str | None) -> _Known:
        known = self._known.get((request, path))
        if known is None or not known.is_current():
            known = self._work_out(request, path)
            with self._lock:
                if len(self._known) >= _MAX_REMEMBERED:
                    self._known.clear()
                self._known[request, path] = known
        return known

    def _work_out(self, request: BindingRequest, path: str | None) -> _Known:
        binder = Binder(request, self.repositories)
        # An agent may ask about a file that it is about to write.
        start = self.resolve(path or ".")
        folder = next(filter(os.path.isdir, (start, *start.parents)))

        for above in folders_up(folder):
            if above.is_relative_to(self.root):
                binder.inputs.watch(above)
            else:
                for name in (*BUILD_FILES, "application.properties"):
                    binder.inputs.watch(above / name)

        own = binder.application(Path(root_of(folder).folder))
        is_picked = folder != start or (folder != self.root and _runs_camel(own))
        found = [own] if is_picked else [own, *_applications_below(folder, binder)]

        # A parent POM or a module with no Camel in it doesn't make the project ambiguous.
        bound = [each for each in found if each.binding.source is not BindingSource.DEFAULT]
        chosen = [each for each in bound if _runs_camel(each)] or bound or [own]
        return _Known.of(_distinct(chosen), binder)

    def _confined(self, application: Application) -> Application:
        folders = {file.path.parent for file in application.files}
        inside = {folder for folder in folders if folder.resolve().is_relative_to(self.root)}
        files = tuple(
            file
            for file in application.files
            if file.path.parent in inside
            and (not file.path.is_symlink() or file.path.resolve().is_relative_to(self.root))
        )
        return replace(application, files=files)


def _applications_below(start: Path, binder: Binder) -> list[Application]:
    applications = []
    for folder in walk(start, with_sources=False):
        binder.inputs.watch(folder.path)
        if folder.root.folder == folder.path and folder.root.claim is not Claim.OWN_FILES:
            applications.append(binder.application(Path(folder.path)))
    return sorted(applications, key=lambda application: application.root)


def _runs_camel(application: Application) -> bool:
    build = application.build
    if build is None or not build.dependencies:
        return (application.root / "application.properties").is_file() or (
            build is None and any(application.root.glob("*.camel.*"))
        )
    has_camel = any(dependency.group.startswith(CAMEL) for dependency in build.dependencies)
    return has_camel and build.packaging != "pom"


def _distinct(applications: list[Application]) -> list[Application]:
    """Two bindings that differ only in where they were found give the same answers."""
    first: dict[Binding, Application] = {}
    for each in applications:
        first.setdefault(replace(each.binding, source=BindingSource.BUILD, problem=None), each)
    return list(first.values())
