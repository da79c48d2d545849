"""One jar: an index of its files, which is cached on disk, and the files themselves.

The index has each file's place in the jar, so that reading one needs no look at the others.
"""

import io
import os
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from msgspec import MsgspecError, msgpack

from kit.cache import cache_folder, checksummed, verified
from kit.class_path.class_file import read_class
from kit.class_path.model import JavaClass
from kit.errors import UnavailableError
from kit.files import write_atomically
from kit.plain_text import one_line
from kit.record import Record
from kit.workspace.workspace import EntryKind, Workspace, query

MAX_DIRECTORY_BYTES = 16 * 2**20
"""A jar's list of files takes about 120 bytes for each file."""

MAX_FILE_BYTES = 8 * 2**20

_FORMAT = 1
_MANIFEST = "META-INF/MANIFEST.MF"
_VERSIONED = re.compile(r"META-INF/versions/\d+/(?!META-INF/)(.+)")


class DamagedJarError(UnavailableError):
    """A jar, or a file in it, is damaged or too large."""


class _Place(Record, frozen=True, array_like=True, gc=False):
    offset: int
    packed_size: int
    is_deflated: bool
    checksum: int


class _Index(Record, frozen=True, array_like=True):
    key: str
    folders: dict[str, bytes]
    """Each folder's places by file name. They stay encoded, as a run looks into few folders."""


class Jar:
    """Holds no open file. Raises DamagedJarError."""

    def __init__(self, path: Path, signature: tuple[int, ...] | None = None) -> None:
        """The index is cached for as long as the file keeps its `signature`."""
        self.path = path
        with self._blaming():
            self._folders = _cached_index(path, signature) if signature else _new_index(path)
        self.folders = self._folders.keys()
        """The folders that directly hold a file, such as `org/acme`. The top one is empty."""

        self._places: dict[str, dict[str, _Place]] = {}
        self._classes: dict[str, JavaClass] = {}

    def files_in(self, folder: str) -> dict[str, _Place]:
        if folder not in self._places:
            if folder not in self._folders:
                return {}
            self._places[folder] = msgpack.decode(self._folders[folder], type=dict[str, _Place])
        return self._places[folder]

    def has(self, name: str) -> bool:
        folder, _, file = name.rpartition("/")
        return file in self.files_in(folder)

    def read(self, name: str) -> bytes:
        """Reads a file that the jar `has`."""
        folder, _, file = name.rpartition("/")
        with self._blaming(name):
            return _unpacked(self.path, self.files_in(folder)[file])

    def read_class(self, name: str) -> JavaClass:
        """Reads a file that the jar `has`, such as `org/acme/Order.class`."""
        if name not in self._classes:
            with self._blaming(name):
                self._classes[name] = read_class(self.read(name))
        return self._classes[name]

    @contextmanager
    def _blaming(self, name: str = "") -> Iterator[None]:
        try:
            yield
        except (BadZipFile, NotImplementedError, OSError, OverflowError, ValueError) as error:
            what = f"{name} in {self.path}" if name else self.path
            cause = getattr(error, "strerror", None) or error
            raise DamagedJarError(one_line(f"{what} can't be read: {cause}")) from error


def open_jar(workspace: Workspace, path: Path) -> Jar:
    """Returns the same object until the file changes. Raises UnavailableError."""
    # A jar is in no repository, so the workspaces of all repositories share it.
    return _opened(workspace.at(os.devnull), path)


@query
def _opened(workspace: Workspace, path: Path) -> Jar:
    status = workspace.status(path)
    if status.kind is not EntryKind.FILE:
        raise UnavailableError(f"{path} is not a file")
    return Jar(path, status.signature)


def _cached_index(path: Path, signature: tuple[int, ...]) -> dict[str, bytes]:
    key = ascii((_FORMAT, str(path), signature))
    file = cache_folder() / "jars" / f"{zlib.crc32(os.fsencode(path)):08x}"
    with suppress(OSError, MsgspecError):
        index = msgpack.decode(verified(file.read_bytes()) or b"", type=_Index)
        if index.key == key:
            return index.folders

    index = _Index(key, _new_index(path))
    with suppress(OSError):  # A full disk only costs the next run its head start.
        write_atomically(file, checksummed(msgpack.encode(index)), is_derived=True)
    return index.folders


class _LimitedFile(io.FileIO):
    """zipfile reads the list of files in one call, however long the jar says that it is."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > MAX_DIRECTORY_BYTES:
            raise ValueError(f"its list of files is larger than {MAX_DIRECTORY_BYTES >> 20} MB")
        return super().read(size)


def _new_index(path: Path) -> dict[str, bytes]:
    with _LimitedFile(path) as file, ZipFile(file) as archive:
        places = {
            it.filename: _Place(
                it.header_offset, it.compress_size, it.compress_type == ZIP_DEFLATED, it.CRC
            )
            for it in archive.infolist()
            if not it.filename.endswith("/")
        }

    # Every version of a class has the same public members, so any one of them will do.
    versioned = {it[1]: places[it[0]] for it in map(_VERSIONED.fullmatch, places) if it}
    if versioned and _MANIFEST in places:
        manifest = _unpacked(path, places[_MANIFEST])
        if re.search(rb"(?im)^Multi-Release: *true", manifest):
            places = versioned | places

    folders: dict[str, dict[str, _Place]] = {}
    for name, place in places.items():
        folder, _, last = name.rpartition("/")
        folders.setdefault(folder, {})[last] = place
    return {folder: msgpack.encode(files) for folder, files in folders.items()}


def _unpacked(path: Path, place: _Place) -> bytes:
    """Never trusts the size that the jar declares."""
    data = b""
    with path.open("rb") as file, suppress(struct.error, zlib.error):
        file.seek(place.offset)
        name_size, extra_size = struct.unpack("<26xHH", file.read(30))
        file.seek(name_size + extra_size, os.SEEK_CUR)
        data = file.read(min(place.packed_size, MAX_FILE_BYTES + 1))
        if place.is_deflated and len(data) <= MAX_FILE_BYTES:
            data = zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, MAX_FILE_BYTES + 1)

    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"it unpacks to more than {MAX_FILE_BYTES >> 20} MB")
    if zlib.crc32(data) != place.checksum:
        raise ValueError("its content doesn't match its checksum")
    return data
