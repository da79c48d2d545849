"""An artifact compiled into a SQLite file of named records, which mends itself.

SQLite doesn't notice a changed byte in a value, and a damaged index can hide a row. So a sealed
manifest lists every record with its checksum: it alone says what exists, and a record that
doesn't match it has the file rebuilt.

Each read opens its own connection, which costs a tenth of a millisecond. In return nothing is
shared between threads or across a fork, and the file can be replaced or deleted at any time.
"""

import sqlite3
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TypeVar
from zlib import crc32

from msgspec import msgpack

from kit.cache import cache_folder, immutable_address, locked
from kit.catalog_data.artifacts import Artifact, locate, stamp_of
from kit.catalog_data.code_version import format_version
from kit.catalog_data.entries import Provenance
from kit.errors import UnavailableError
from kit.files import replacing
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.sealed import seal, unseal
from kit.record import Record

T = TypeVar("T")


class _Manifest(Record, frozen=True):
    artifact: Artifact
    provenance: Provenance
    checksums: dict[str, int]


class Store:
    """Opening one raises UnavailableError if its artifact can't be had or read."""

    def __init__(
        self, coordinate: Coordinate, repositories: Repositories, *, optional: bool = False
    ) -> None:
        self._coordinate = coordinate
        self._repositories = repositories
        self._optional = optional
        self._path = cache_folder() / "catalogs" / f"{str(coordinate).replace(':', '_')}.sqlite"
        self._uri = immutable_address(self._path)
        self._unsaved: Mapping[str, bytes] = {}

        self._manifest = self._current_manifest() or self._rebuild(self._current_manifest)
        self.provenance = self._manifest.provenance

    def locate(self) -> Artifact:
        """The artifact itself, which is fetched again if it is gone."""
        return locate(self._coordinate, self._repositories, optional=self._optional)

    def is_current(self) -> bool:
        """Whether the artifact is still the one that was compiled."""
        return self._is_unchanged(self._manifest.artifact)

    def read(self, key: str) -> bytes | None:
        """The record, or None if the artifact has none of that name."""
        if key not in self._manifest.checksums:
            return None
        if (body := self._intact(key)) is not None:
            return body

        self._rebuild(lambda: None if self._intact(key) is None else self._manifest)
        if (body := self._intact(key)) is None:
            raise UnavailableError(
                f"{self._coordinate} changed while it was being read. Try again."
            )
        return body

    def decoded(self, key: str, shape: type[T]) -> T | None:
        body = self.read(key)
        return None if body is None else msgpack.decode(body, type=shape)

    def _intact(self, key: str) -> bytes | None:
        body = self._unsaved[key] if key in self._unsaved else self._select(key)
        return body if body is not None and crc32(body) == self._manifest.checksums[key] else None

    def _select(self, key: str) -> bytes | None:
        try:
            with closing(sqlite3.connect(self._uri, uri=True)) as connection:
                row = connection.execute("select body from records where key = ?", [key]).fetchone()
        except (sqlite3.Error, UnicodeError, MemoryError):  # Damage can garble a text or a length.
            return None
        return row[0] if row and isinstance(row[0], bytes) else None

    def _current_manifest(self) -> _Manifest | None:
        """The file's manifest, if this code compiled it from the artifact as it is now."""
        body = unseal(self._select(_manifest_key()) or b"")
        manifest = msgpack.decode(body, type=_Manifest) if body else None
        if manifest is None or manifest.provenance.artifact != str(self._coordinate):
            return None

        if self._coordinate.is_snapshot:
            return manifest if manifest.artifact == self.locate() else None
        return manifest if self._is_unchanged(manifest.artifact) else None

    def _is_unchanged(self, artifact: Artifact) -> bool:
        # A release that is gone from the local repository is still that release.
        stamp = stamp_of(self._coordinate, artifact.path)
        return stamp == artifact.stamp or not (stamp or self._coordinate.is_snapshot)

    def _rebuild(self, mended: Callable[[], _Manifest | None]) -> _Manifest:
        """Compiles the artifact, unless whoever held the lock before has `mended` the file."""
        artifact = self.locate()
        with ExitStack() as stack:
            # A cache that is read-only or full costs time, but never an answer.
            with suppress(OSError):
                stack.enter_context(locked(self._path))
            if manifest := mended():
                return manifest

            from kit.catalog_data.compiling import compile_artifact

            provenance, records = compile_artifact(self._coordinate, artifact.file)
            checksums = {key: crc32(body) for key, body in records.items()}
            manifest = _Manifest(artifact, provenance, checksums)
            try:
                _save(self._path, {**records, _manifest_key(): seal(msgpack.encode(manifest))})
            except (OSError, sqlite3.Error):
                self._unsaved = records
            return manifest


def _manifest_key() -> str:
    return f"manifest/{format_version()}"


def _save(path: Path, records: Mapping[str, bytes]) -> None:
    for abandoned in path.parent.glob(f".{path.name}.*.part"):
        with suppress(PermissionError):  # On Windows, a virus scanner may have it open.
            abandoned.unlink()

    with (
        replacing(path, is_derived=True) as temporary,
        closing(sqlite3.connect(temporary)) as connection,
    ):
        # The file is only put in place when it is whole, so it needs no journal.
        connection.executescript("pragma journal_mode = off; pragma synchronous = off")
        connection.execute("create table records (key text primary key, body blob)")
        connection.executemany("insert into records values (?, ?)", records.items())
        connection.commit()
