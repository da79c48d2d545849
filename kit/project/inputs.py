"""What a build's readers read, and their answers kept on disk until any of that changes."""

import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar
from zlib import crc32

from msgspec import MsgspecError, Raw, msgpack

from kit import __version__
from kit.cache import cache_folder
from kit.errors import UnavailableError
from kit.files import write_atomically
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.sealed import seal, unseal
from kit.project.stamps import Stamp, are_current, stamp_of
from kit.record import Record
from kit.sources.source import Source

T = TypeVar("T")

_FORMAT = 1
_RETRY_SECONDS = 600


class _Entry(Record, frozen=True, array_like=True):
    key: str
    stamps: list[Stamp]
    expires: float
    value: Raw


class Inputs:
    """Every file and artifact goes through here, and so is noted."""

    def __init__(self, repositories: Repositories, outer: "Inputs | None" = None) -> None:
        self.repositories = repositories
        self.stamps: dict[str, Stamp] = {}
        self.expires = math.inf
        """When to ask the network again, after a failure or for a SNAPSHOT."""

        self._failures: dict[Coordinate, str] = outer._failures if outer else {}

    def watch(self, path: Path | str) -> None:
        """Notes a file, a folder's listing, or that there is no such thing."""
        name = str(path)
        if name not in self.stamps:
            self.stamps[name] = stamp_of(name)

    def read(self, path: Path) -> Source | None:
        """None if there is no such file. Raises UnreadableError."""
        self.watch(path)
        return Source.read(path) if os.path.isfile(path) else None  # noqa: PTH113 (never raises)

    def fetch(self, coordinate: Coordinate) -> Path:
        try:
            if coordinate in self._failures:
                raise UnavailableError(self._failures[coordinate])
            return self.repositories.fetch(coordinate)
        except UnavailableError as error:
            self._failures[coordinate] = str(error)
            raise
        finally:
            is_missing = coordinate in self._failures
            if is_missing or coordinate.is_snapshot:
                self.expires = min(self.expires, time.time() + _RETRY_SECONDS)
                for file in self.repositories.deciding_files(coordinate):
                    self.watch(file)

    def remembered(
        self,
        key: str,
        work_out: "Callable[[Inputs], T]",
        kind: type[T],
        is_final: Callable[[T], bool],
    ) -> T:
        """The answer from the cache, or else worked out from fresh inputs and stored.

        An answer that isn't final for want of a download is not stored: the next run tries again.
        """
        repositories = self.repositories
        home = os.path.expanduser("~")  # noqa: PTH111 (never raises)
        repos = crc32(os.fsencode(repositories.repos))  # An address may hold a password.
        key = ascii((_FORMAT, __version__, key, home, repos, repositories.told_offline))
        file = cache_folder() / "builds" / f"{crc32(key.encode()):08x}"

        with suppress(OSError, MsgspecError):
            if entry := _load(file, key):
                value = msgpack.decode(entry.value, type=kind)
                self._include(entry.stamps, entry.expires)
                return value

        inner = Inputs(repositories, self)
        value = work_out(inner)
        stamps = list(inner.stamps.values())
        self._include(stamps, inner.expires)

        if is_final(value) or inner.expires == math.inf or repositories.offline:
            # A full disk, or a path that isn't Unicode, only costs the next run its head start.
            with suppress(OSError, UnicodeError):
                encoded = Raw(msgpack.encode(value))
                data = msgpack.encode(_Entry(key, stamps, inner.expires, encoded))
                write_atomically(file, seal(data), is_derived=True)
        return value

    def _include(self, stamps: list[Stamp], expires: float) -> None:
        self.stamps.update((stamp.path, stamp) for stamp in stamps)
        self.expires = min(self.expires, expires)


def _load(file: Path, key: str) -> _Entry | None:
    body = unseal(file.read_bytes())
    if body is None:
        return None

    entry = msgpack.decode(body, type=_Entry)
    is_current = entry.key == key and time.time() < entry.expires and are_current(entry.stamps)
    return entry if is_current else None
