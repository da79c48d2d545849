"""The cache of per-file results on disk: one cache file for each folder of the user's files.

A cache file is replaced as a whole, so processes need no lock. If two write at once, the results
of one are lost, and are computed again when they are needed.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec import MsgspecError, msgpack

import kit
from kit.cache import cache_folder, checksummed, verified
from kit.files import write_atomically
from kit.record import Record

MAX_BYTES = 256 * 2**20

_BLOCK_BYTES = 4096
_GROWTH = "growth"
"""This file gets one byte for each block by which the cache grows, from every process."""

# Results for earlier catalogs or settings make room for newer ones.
_MAX_RESULTS_OF_FILE = 128


class StoredResult(Record, frozen=True, array_like=True, gc=False):
    size: int
    """The size of the file. Most results for an earlier content can be told by it."""

    calls: list[bytes]
    """The checkpoints that the result depends on, as `stored_results` encodes them."""

    encrypted: bytes


Folder = dict[bytes, dict[bytes, StoredResult]]
"""The results of a folder, by the name of the file and then by the name of the result."""


class ResultFiles:
    """Holds the results of one run. They only reach the disk when `save` is called."""

    def __init__(self, *, uses_disk: bool) -> None:
        self._home = cache_folder() / "results" if uses_disk else None
        self._folders: dict[bytes, Folder] = {}
        self._changed: set[bytes] = set()

    def of_file(self, path: Path | bytes) -> dict[bytes, StoredResult]:
        folder, name = os.path.split(os.fsencode(path))
        if folder not in self._folders:
            self._folders[folder] = _read(self._home / _name_of(folder)) if self._home else {}
        return self._folders[folder].setdefault(name, {})

    def add(self, path: bytes, name: bytes, result: StoredResult) -> None:
        results = self.of_file(path)
        for old in [key for key, it in results.items() if key == name or it.size != result.size]:
            del results[old]
        results[name] = result
        if len(results) > _MAX_RESULTS_OF_FILE:
            del results[next(iter(results))]
        self._changed.add(os.path.dirname(path))

    @property
    def uses_disk(self) -> bool:
        return self._home is not None

    def save(self) -> None:
        changed, self._changed = self._changed, set()
        with suppress(OSError):  # A cache that is read-only or full only costs time.
            if self._home and changed:
                grown = sum(_write(self._home, it, self._folders[it]) for it in changed)
                _keep_within_limit(self._home, grown)


def _name_of(folder: bytes) -> str:
    return blake2b(folder, digest_size=12).hexdigest()


def _read(file: Path) -> Folder:
    """Returns nothing if the file is missing or damaged, or if other code wrote it."""
    with suppress(OSError, MsgspecError):
        body = verified(file.read_bytes())
        if body and body.startswith(version := _installation()):
            return msgpack.decode(memoryview(body)[len(version) :], type=Folder)
    return {}


def _write(home: Path, folder: bytes, results: Folder) -> int:
    """Leaves out the files that are gone, and returns how many blocks the cache has gained."""
    file, names, before = home / _name_of(folder), set(), 0
    with suppress(OSError):
        names = set(os.listdir(folder))
        before = _blocks(file.stat().st_size)

    kept = {name: each for name, each in results.items() if each and name in names}
    data = checksummed(_installation() + msgpack.encode(kept))
    home.mkdir(mode=0o700, exist_ok=True)
    write_atomically(file, data, is_derived=True)
    return max(0, _blocks(len(data)) - before)


def _blocks(size: int) -> int:
    return size // _BLOCK_BYTES + 1


def _keep_within_limit(home: Path, grown: int) -> None:
    """Deletes the oldest files. They are only listed after growth by a tenth of the limit."""
    margin = MAX_BYTES // _BLOCK_BYTES // 10
    with open(home / _GROWTH, "ab") as growth:
        growth.write(bytes(grown))
        if growth.tell() <= margin:
            return
        growth.truncate(0)

    files = []
    for entry in os.scandir(home):
        with suppress(OSError):  # Another process may be deleting too.
            files.append((entry.stat().st_mtime_ns, _blocks(entry.stat().st_size), entry.path))

    room = 9 * margin
    for _, blocks, path in sorted(files, reverse=True):
        room -= blocks
        if room < 0:
            with suppress(OSError):
                os.unlink(path)


@cache
def _installation() -> bytes:
    """Returns a mark that changes with kit's code, and when any library is installed beside it."""
    libraries = Path(msgspec.__file__).parents[1].stat().st_mtime_ns
    modules = sorted(_modules_in(os.path.dirname(kit.__file__)))
    return crc32(ascii((kit.__version__, sys.version, libraries, modules)).encode()).to_bytes(4)


def _modules_in(folder: str) -> Iterator[tuple[str, int, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py"):
                yield entry.name, entry.stat().st_mtime_ns, entry.stat().st_size
            elif entry.name != "__pycache__" and entry.is_dir():
                yield from _modules_in(entry.path)
