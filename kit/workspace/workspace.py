"""The user's files, as one run or one server sees them."""

import os
import stat
import time
from collections.abc import Callable, Hashable
from enum import Enum, auto
from functools import partial, wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from kit.sources.source import Source, UnreadableError
from kit.workspace.queries import Queries

P = ParamSpec("P")
T = TypeVar("T")

_CLOCK_TICK_NANOSECONDS = 2 * 10**9
"""A file can change twice within one tick of its file system, and keep its size and its time."""


class EntryKind(Enum):
    FILE = auto()
    FOLDER = auto()


class Workspace(Queries):
    """Reads files below `root`. A path that leads elsewhere, even through a link, doesn't exist.

    Every read is an input of the query that makes it. Call `refresh` to see later changes.
    """

    def __init__(self, root: Path) -> None:
        super().__init__()
        self.root = root
        self._real_root = os.path.join(os.path.realpath(root), "")  # noqa: PTH118
        self._buffers: dict[Path, bytes] = {}

    def set_buffer(self, path: Path, text: str | None) -> None:
        """Overlays a file with an editor's unsaved text. None goes back to the file on disk."""
        if text is None:
            self._buffers.pop(path, None)
        else:
            self._buffers[path] = Source.of(path.name, text).data
        self.refresh()

    def contains(self, path: Path) -> bool:
        """Whether a path, with its links followed, is within the root. It need not exist."""
        return self.get(("contains", path), partial(self._contains, path), is_input=True)

    def kind(self, path: Path) -> EntryKind | None:
        """None if there is no regular file and no folder at the path."""
        return self.get(("kind", path), partial(self._kind, path), is_input=True)

    def is_file(self, path: Path) -> bool:
        return self.kind(path) is EntryKind.FILE

    def names_in(self, folder: Path) -> tuple[str, ...]:
        """The sorted names in a folder. There are none if it is missing or can't be read."""
        return self.get(("names", folder), partial(self._names_in, folder), is_input=True)

    def read(self, path: Path) -> Source:
        """Raises UnreadableError. The result is the same object until the content changes."""
        return self.get(("read", path), partial(self._read, path))

    def find(self, path: Path) -> Source | None:
        """Like `read`, but returns None if there is no such file."""
        return self.read(path) if self.is_file(path) else None

    def read_stored(self, path: Path) -> bytes:
        """Reads a file that kit wrote, which has no size limit. Raises UnreadableError."""
        self.get(("fingerprint", path), partial(self._fingerprint, path), is_input=True)
        if not self.is_file(path):
            raise UnreadableError("it is not a file in the repository")
        try:
            return path.read_bytes()
        except OSError as error:
            raise UnreadableError(error.strerror or str(error)) from error

    def real_path(self, path: Path) -> Path:
        """The absolute path with its links followed."""
        return self.get(("real", path), lambda: Path(os.path.realpath(path)), is_input=True)

    def _contains(self, path: Path) -> bool:
        try:
            return os.path.join(os.path.realpath(path), "").startswith(self._real_root)  # noqa: PTH118
        except (OSError, ValueError):
            return False

    def _kind(self, path: Path) -> EntryKind | None:
        if path in self._buffers:
            return EntryKind.FILE
        try:
            mode = path.stat().st_mode
        except (OSError, ValueError):
            return None
        if not self._contains(path):
            return None
        return {stat.S_IFREG: EntryKind.FILE, stat.S_IFDIR: EntryKind.FOLDER}.get(stat.S_IFMT(mode))

    def _names_in(self, folder: Path) -> tuple[str, ...]:
        names = {path.name for path in self._buffers if path.parent == folder}
        try:
            if self._contains(folder):
                names.update(os.listdir(folder))  # noqa: PTH208
        except (OSError, ValueError):
            pass
        return tuple(sorted(names))

    def _read(self, path: Path) -> Source:
        self.get(("fingerprint", path), partial(self._fingerprint, path), is_input=True)
        if path in self._buffers:
            return Source(path, self._buffers[path])
        if not self._contains(path):
            raise UnreadableError("it is outside the repository")
        return Source.read(path)

    def _fingerprint(self, path: Path) -> object:
        """Returns a value that differs whenever the content may differ."""
        if path in self._buffers:
            return self._buffers[path]
        try:
            status = path.stat()
        except (OSError, ValueError):
            return None
        if time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) < _CLOCK_TICK_NANOSECONDS:
            return object()
        return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size


def query(
    function: Callable[Concatenate[Workspace, P], T],
) -> Callable[Concatenate[Workspace, P], T]:
    """Memoises a pure function of a workspace, which must not call itself with the same arguments.

    The positional arguments are the key, so they must be small and hashable. Keyword arguments are
    compared with those of the last call, and a result for other values is replaced.
    """

    @wraps(function)
    def memoised(workspace: Workspace, /, *key: P.args, **given: P.kwargs) -> T:
        name: Hashable = (function, *key)
        return workspace.get(name, partial(function, workspace, *key, **given), given)

    return memoised
