"""The user's files, as one run or one server sees them.

Paths are kept as strings here, because hashing or joining a `Path` costs more than a system call.
"""

import os
import stat
import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from enum import Enum, auto
from functools import partial, wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from kit.record import Record
from kit.sources.source import Source, UnreadableError
from kit.workspace.queries import Queries

P = ParamSpec("P")
T = TypeVar("T")

LEAVES_THE_REPOSITORY = "it is a link that leaves the repository"

_CLOCK_TICK_NANOSECONDS = 2 * 10**9
"""A file can change twice within one tick of its file system, and keep its size and its time."""

_MAX_RECURSION = 50


class EntryKind(Enum):
    FILE = auto()
    FOLDER = auto()
    OTHER = auto()
    """In a listing, this is also a link: `Workspace.kind` says what it leads to."""


class Status(Record, frozen=True, gc=False):
    """What is at a path. It differs from the last one whenever the content may differ."""

    kind: EntryKind | None = None
    link_target: str | None = None
    signature: tuple[int, ...] | None = None
    """The inode, the times and the size. None if they can't vouch for the content."""

    version: object = None
    """Stands in for a missing signature."""


_MISSING = Status()
_KINDS = {stat.S_IFREG: EntryKind.FILE, stat.S_IFDIR: EntryKind.FOLDER}


class Workspace:
    """Reads the files of one repository. A path that leads elsewhere doesn't exist for it.

    Every read is an input of the query that makes it. Call `refresh` to see later changes.
    """

    def __init__(self, root: Path, beside: "Workspace | None" = None) -> None:
        self.root = root
        self._real_root = _with_separator(os.path.realpath(root))
        self.queries: Queries = beside.queries if beside else Queries()
        self._buffers: dict[str, bytes] = beside._buffers if beside else {}
        self._unsaved: dict[str, frozenset[str]] = beside._unsaved if beside else {}
        """The names of the files that have a buffer, by folder."""

        self._others: dict[str, Workspace] = beside._others if beside else {}
        self._others.setdefault(str(root), self)

    def __repr__(self) -> str:
        return f"Workspace({self._real_root!r})"

    def at(self, root: str) -> "Workspace":
        """Returns the workspace of another repository. The two share buffers and revisions."""
        if root not in self._others:
            Workspace(Path(root), beside=self)
        return self._others[root]

    def refresh(self) -> None:
        """Starts a new revision, in which each file is checked once for changes."""
        self.queries.refresh()

    def get(self, key: Hashable, compute: Callable[[], T], given: object = None) -> T:
        """Returns a memoised result, as `Queries.get` describes."""
        return self.queries.get((self, key), compute, given)

    def expire_in(self, seconds: float) -> None:
        """Limits how long the running queries are remembered. With 0, it is for this revision."""
        self.queries.expire_in(seconds)

    def set_buffer(self, path: Path, text: str | bytes | None) -> None:
        """Overlays a file with unsaved text or bytes. None goes back to the file on disk."""
        folder, name = os.path.split(path)
        is_retyped = text is not None and str(path) in self._buffers
        others = self._unsaved.get(folder, frozenset()) - {name}
        if text is None:
            self._buffers.pop(str(path), None)
            self._unsaved[folder] = others
        else:
            data = text if isinstance(text, bytes) else Source.of(path.name, text).data
            self._buffers[str(path)] = data
            self._unsaved[folder] = others | {name}
        if is_retyped:
            self.queries.revise()
        else:
            self.refresh()

    def status(self, path: Path | str) -> Status:
        """Returns what is at a path. It works outside the repository, as it reveals no content."""
        name = str(path)
        if name in self._buffers:
            return self.queries.get(("buffer", name), partial(self._buffer_status, name))
        return self.queries.get(name, partial(self._status, name), is_input=True)

    def real_path(self, path: Path | str) -> Path:
        """Returns the absolute path with its links followed. The path need not exist."""
        return Path(self.real_name(path))

    def real_name(self, path: Path | str) -> str:
        name = str(path)
        if target := self.status(name).link_target:
            return target

        folder, last = os.path.split(name)
        if last in ("", ".", "..") or name.count(os.sep) > _MAX_RECURSION:
            return self.queries.get(("real", name), partial(_real_path, name), is_input=True)
        real = self.queries.get(("real folder", folder), partial(self.real_name, folder))
        return os.path.join(real, last)

    def contains(self, path: Path | str) -> bool:
        """Returns whether a path is in the repository after following links. It need not exist."""
        return _with_separator(self.real_name(path)).startswith(self._real_root)

    def kind(self, path: Path | str) -> EntryKind | None:
        """Follows links. Returns None if the repository has nothing at the path."""
        kind = self.status(path).kind
        return kind if kind and self.contains(path) else None

    def is_file(self, path: Path | str) -> bool:
        return self.kind(path) is EntryKind.FILE

    def entries(self, folder: Path | str) -> Mapping[str, EntryKind]:
        """Returns a folder's entries by name. Raises UnreadableError if it can't be listed."""
        name = str(folder)
        return self.queries.get((self, "entries", name), partial(self._entries, name))

    def names_in(self, folder: Path | str) -> tuple[str, ...]:
        """Returns the sorted names in a folder, or none if it is missing or can't be read."""
        with suppress(UnreadableError):
            return tuple(self.entries(folder))
        return ()

    def read(self, path: Path) -> Source:
        """Returns the same Source until the content changes. Raises UnreadableError."""
        return self.queries.get((self, "read", str(path)), partial(self._read, path))

    def find(self, path: Path) -> Source | None:
        """Works like `read`, but returns None if there is no such file."""
        return self.get(
            ("find", str(path)), lambda: self.read(path) if self.is_file(path) else None
        )

    def read_stored(self, path: Path) -> bytes:
        """Reads a file that kit wrote, which has no size limit. Raises UnreadableError."""
        if not self.is_file(path):
            raise UnreadableError("it is not a file in the repository")
        try:
            return path.read_bytes()
        except OSError as error:
            raise UnreadableError(error.strerror or str(error)) from error

    def _read(self, path: Path) -> Source:
        if isinstance(buffer := self.status(path).version, bytes):
            return Source(path, buffer)
        if "\0" in str(path):
            raise UnreadableError("it is not a valid path")
        if not self.contains(path):
            raise UnreadableError(LEAVES_THE_REPOSITORY)
        return Source.read(path)

    def _entries(self, folder: str) -> dict[str, EntryKind]:
        if not self.contains(folder):
            raise UnreadableError(LEAVES_THE_REPOSITORY)
        try:
            with os.scandir(folder) as listing:
                found = {entry.name: _kind_of(entry) for entry in listing}
        except (OSError, ValueError) as error:
            raise UnreadableError(getattr(error, "strerror", None) or str(error)) from error
        found |= dict.fromkeys(self._unsaved.get(folder, ()), EntryKind.FILE)
        return dict(sorted(found.items()))

    def _buffer_status(self, name: str) -> Status:
        self.expire_in(0)
        return self._status(name)

    def _status(self, name: str) -> Status:
        if (buffer := self._buffers.get(name)) is not None:
            return Status(EntryKind.FILE, version=buffer)

        target = None
        try:
            found = os.lstat(name)
            # A junction is a link on Windows, although its mode doesn't say so.
            if stat.S_ISLNK(found.st_mode) or (os.name == "nt" and _is_reparse_point(found)):
                target = os.path.realpath(name)
                found = os.stat(name)
        except (OSError, ValueError):
            return Status(link_target=target) if target else _MISSING

        kind = _KINDS.get(stat.S_IFMT(found.st_mode), EntryKind.OTHER)
        modified, changed = found.st_mtime_ns, found.st_ctime_ns
        # A file system that keeps fractions of a second has a tick of at most 16 ms.
        is_precise = modified % 10**9 and changed % 10**9
        tick = _CLOCK_TICK_NANOSECONDS // (20 if is_precise else 1)
        if time.time_ns() - max(modified, changed) < tick:
            return Status(kind, target, version=object())

        signature = (hash(found.st_ino), modified, changed, found.st_size)
        if unsaved := self._unsaved.get(name):
            return Status(kind, target, version=(signature, unsaved))
        return Status(kind, target, signature)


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


def _real_path(name: str) -> str:
    with suppress(OSError, ValueError):
        return os.path.realpath(name)
    return os.devnull


def _with_separator(name: str) -> str:
    return os.path.normcase(name).rstrip(os.sep) + os.sep


def _is_reparse_point(found: os.stat_result) -> bool:
    return bool(getattr(found, "st_reparse_tag", 0))


def _kind_of(entry: os.DirEntry[str]) -> EntryKind:
    if entry.is_file(follow_symlinks=False):
        return EntryKind.FILE
    is_junction = os.name == "nt" and _is_reparse_point(entry.stat(follow_symlinks=False))
    is_folder = entry.is_dir(follow_symlinks=False) and not is_junction
    return EntryKind.FOLDER if is_folder else EntryKind.OTHER
