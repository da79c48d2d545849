"""Which project a server answers for: `--project`, else the client's roots, else where it runs."""

import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from kit.catalog_data.catalog import open_catalog
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.project import Project

_WARMED_BINDINGS = 4


class Projects:
    def __init__(
        self, folder: Path | None, repositories: Repositories, flags: BindingRequest
    ) -> None:
        self.flags = flags
        self.follows_roots = folder is None
        self._repositories = repositories
        self._own = Project((folder or starting_folder()).resolve(), repositories)
        self._projects = [self._own]
        self._warmed: Project | None = None

    def use_roots(self, uris: Sequence[str]) -> None:
        """Uses the client's folders. The one in which the server started comes first."""
        folders = [folder for uri in uris if (folder := _local_folder(uri))]
        folders.sort(key=lambda folder: not self._own.root.is_relative_to(folder))

        known = {project.root: project for project in (self._own, *self._projects)}
        self._projects = [
            known.get(folder) or Project(folder, self._repositories) for folder in folders
        ] or [self._own]

    def project(self, path: object = None) -> Project:
        """Returns the first project, unless an absolute `path` is inside another root."""
        if isinstance(path, str):
            for project in self._projects:
                if Path(path).is_relative_to(project.root):
                    return project
        return self._projects[0]

    def warm(self) -> None:
        """Opens the project's catalogs in the background, so that the first call finds them."""
        if self._warmed is not self.project():
            self._warmed = self.project()
            threading.Thread(target=self._open_catalogs, daemon=True).start()

    def _open_catalogs(self) -> None:
        # Whatever fails here fails again in the first call, which can tell the client why.
        with suppress(Exception):
            for binding in self.project().bindings(self.flags, None)[:_WARMED_BINDINGS]:
                open_catalog(binding, self._repositories)


def starting_folder() -> Path:
    """Returns the default project. Claude Code names it in a variable, and starts anywhere."""
    named = os.environ.get("CLAUDE_PROJECT_DIR")
    return Path(named) if named and Path(named).is_dir() else Path.cwd()


def _local_folder(uri: str) -> Path | None:
    parts = urlsplit(uri)
    if parts.scheme != "file" or parts.netloc not in ("", "localhost"):
        return None
    folder = Path(url2pathname(parts.path))
    return folder.resolve() if folder.is_dir() else None
