"""What the readers of a build use, and their answers, which are kept until any of that changes."""

import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar
from zlib import crc32

from msgspec import MsgspecError, msgpack

from kit import __version__
from kit.errors import TemporaryError, UnavailableError
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.paths import is_within
from kit.sources.source import Source
from kit.workspace.disk_cache import (
    Entry,
    Fingerprint,
    fingerprint_of,
    is_current,
    store,
    stored_entry,
)
from kit.workspace.workspace import EntryKind, Workspace, query

T = TypeVar("T")

_FORMAT = 5
_RETRY_SECONDS = 600
_SERVER_RETRY_SECONDS = 30


class Inputs:
    """Records every file and artifact that an answer depends on. Any thread may use it."""

    def __init__(self, repositories: Repositories, workspace: Workspace | None = None) -> None:
        """Without a workspace, only fetched artifacts can be read."""
        self.repositories = repositories
        self.workspace = workspace or Workspace(Path(os.devnull))
        self._fingerprints: dict[str, Fingerprint] = {}
        self._entries: dict[str, int] = {}
        self._fetched: set[Path] = set()
        self._expires = math.inf
        """When to ask the network again, after a failure or for a SNAPSHOT. 0 means at once."""

    @property
    def is_offline(self) -> bool:
        return self.repositories.told_offline

    def watch(self, path: Path | str) -> None:
        """Records a file, a folder's listing, or that there is no such thing."""
        name = str(path)
        if name not in self._fingerprints:
            self._fingerprints[name] = fingerprint_of(self.workspace, name)

    def read(self, path: Path) -> Source | None:
        """Returns None if the repository has no such file.

        Raises UnreadableError, also for a link that leaves the repository: without that file, the
        build could seem to have another version.
        """
        workspace = self.workspace
        is_fetched = path in self._fetched
        if not (is_fetched or is_within(path, workspace.root)):
            return None

        self.watch(path)
        if is_fetched:
            return Source.read(path)
        return workspace.read(path) if workspace.status(path).kind is EntryKind.FILE else None

    def fetch(self, coordinate: Coordinate) -> Path:
        """Raises UnavailableError."""
        outcome, deciding = _fetched(self.workspace, self.repositories, coordinate)
        if not isinstance(outcome, Path) or coordinate.is_snapshot:
            is_temporary = isinstance(outcome, TemporaryError)
            self._expires = min(self._expires, 0 if is_temporary else time.time() + _RETRY_SECONDS)
            for file in deciding:
                self.watch(file)

        if not isinstance(outcome, Path):
            raise type(outcome)(*outcome.args)
        self._fetched.add(outcome)
        return outcome

    def remembered(
        self,
        key: str,
        work_out: "Callable[[Inputs], T]",
        kind: type[T],
        is_final: Callable[[T], bool] = lambda answer: True,
    ) -> T:
        """Returns the answer from memory or from disk, or else works it out from fresh inputs.

        An answer that isn't final because a download is missing is not stored, so the next run
        tries again. An answer that met a TemporaryError is never stored.
        """
        workspace, repositories = self.workspace, self.repositories
        home = os.path.expanduser("~")
        repos = crc32(os.fsencode(repositories.repos))  # An address may hold a password.
        settings = (str(workspace.root), home, repos, repositories.told_offline)
        key = ascii((_FORMAT, __version__, key, *settings))

        def answer() -> tuple[T, Entry]:
            with suppress(MsgspecError):
                if entry := stored_entry(workspace, key):
                    return msgpack.decode(entry.value, type=kind), entry

            inner = Inputs(repositories, workspace)
            value = work_out(inner)
            entry = inner._entry(key, value)
            is_worth_keeping = is_final(value) or entry.expires == math.inf or repositories.offline
            if entry.value and entry.expires and is_worth_keeping:
                store(entry)
            return value, entry

        value, entry = workspace.get((key, repositories), answer)
        self._entries[key] = crc32(entry.value)
        self._expires = min(self._expires, entry.expires)
        return value

    def _entry(self, key: str, value: object) -> Entry:
        """Returns the cache entry, and makes the running query depend on what any thread read."""
        fingerprints = list(self._fingerprints.values())
        if not all(is_current(self.workspace, each) for each in fingerprints):
            self._expires = 0
        if self._expires != math.inf:
            self.workspace.expire_in(_SERVER_RETRY_SECONDS if self._expires else 0)

        encoded = b""
        with suppress(UnicodeError):  # A message may quote a path that isn't Unicode.
            encoded = msgpack.encode(value)
        return Entry(key, encoded, fingerprints, self._entries, self._expires)


@query
def _fetched(
    workspace: Workspace, repositories: Repositories, coordinate: Coordinate
) -> tuple[Path | UnavailableError, list[Path]]:
    """Fetches an artifact. A failure is remembered too, since modules share their parents.

    Unless it finds a release, it also returns the files that could change the outcome.
    """
    try:
        file = repositories.fetch(coordinate)
    except UnavailableError as error:
        workspace.expire_in(0 if isinstance(error, TemporaryError) else _SERVER_RETRY_SECONDS)
        deciding = repositories.deciding_files(coordinate)
        for each in deciding:
            workspace.status(each)
        return error, deciding

    workspace.status(file)
    if not coordinate.is_snapshot:
        return file, []
    workspace.expire_in(_SERVER_RETRY_SECONDS)
    return file, repositories.deciding_files(coordinate)
