"""Which project a server answers for: `--project`, else the client's roots, else where it runs."""

import os
import re
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
import mcp_types as types
from mcp import MCPError
from mcp.server import ServerRequestContext
from pydantic import ValidationError

from kit.catalog_data.catalog import open_catalog
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.project import Project

Context = ServerRequestContext[Any]

_ANSWER_SECONDS = 5
_WARMED_BINDINGS = 4


class Projects:
    def __init__(
        self, folder: Path | None, repositories: Repositories, flags: BindingRequest
    ) -> None:
        self.flags = flags
        self._follows_roots = self._needs_roots = folder is None
        self._lock = anyio.Lock()
        self._repositories = repositories
        self._own = Project((folder or starting_folder()).resolve(), repositories)
        self._projects = [self._own]
        self._warmed: Project | None = None

    def awaits_roots(self, context: Context) -> bool:
        capabilities = context.session.client_capabilities
        return self._needs_roots and capabilities is not None and capabilities.roots is not None

    def forget_roots(self) -> None:
        self._needs_roots = self._follows_roots

    async def ask_for_roots(
        self, context: Context, responses: types.InputResponses | None = None
    ) -> types.InputRequiredResult | None:
        """Gets the roots once, or returns the result that asks a stateless client for them."""
        if not self.awaits_roots(context):
            return None

        if context.session.can_send_request:
            await self._request_roots(context)
        elif responses is None:
            return types.InputRequiredResult(input_requests={"roots": types.ListRootsRequest()})
        else:
            self._use_roots(responses.get("roots"))
        return None

    async def _request_roots(self, context: Context) -> None:
        async with self._lock:
            if not self._needs_roots:
                return
            # A client that claims roots but gives none leaves the server where it started.
            answer = None
            with anyio.move_on_after(_ANSWER_SECONDS), suppress(MCPError, ValidationError):
                request = types.ListRootsRequest()
                answer = await context.session.send_request(request, types.ListRootsResult)
            self._use_roots(answer)

    def _use_roots(self, answer: object) -> None:
        """Uses the client's folders. The one in which the server started comes first."""
        self._needs_roots = False
        if not isinstance(answer, types.ListRootsResult):
            return

        folders = [folder for root in answer.roots if (folder := _local_folder(str(root.uri)))]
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
    # VS Code writes `file:///c%3A/`, in which Python's `url2pathname` sees no drive.
    parts = urlsplit(re.sub(r"(?i)^(file:///[a-z])%3A", r"\1:", uri))
    if parts.scheme != "file" or parts.netloc not in ("", "localhost"):
        return None
    folder = Path(url2pathname(parts.path))
    return folder.resolve() if folder.is_dir() else None
