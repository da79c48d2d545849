"""An artifact compiled into a SQLite file of named records, which is rebuilt if it is damaged.

SQLite doesn't notice a changed byte in a value, and a damaged index can hide a row. So a
checksummed manifest lists every record with its own checksum. Only the manifest says which records
exist, and kit rebuilds the file if a record doesn't match it.

Each read opens its own connection, which costs a tenth of a millisecond. In return nothing is
shared between threads or across a fork, and the file can be replaced or deleted at any time.
"""

import os
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import ClassVar, Self, TypeVar
from zlib import crc32

from msgspec import msgpack

from kit.cache import cache_folder, checksummed, immutable_address, locked, verified
from kit.catalog_data.derived import format_version
from kit.catalog_data.entries import Provenance
from kit.errors import TemporaryError, UnavailableError
from kit.files import replacing
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.inputs import Inputs
from kit.record import Record

T = TypeVar("T")

_MAX_OPEN = 32


class Artifact(Record, frozen=True):
    """An artifact's file, and the fingerprint that the file had when kit found it."""

    path: bytes
    fingerprint: tuple[int, ...]

    @property
    def file(self) -> Path:
        return Path(os.fsdecode(self.path))


class _Outcome(Record, frozen=True):
    path: bytes = b""
    problem: str = ""


def locate(coordinate: Coordinate, repositories: Repositories, *, optional: bool) -> Artifact:
    """Returns the artifact's file, or raises UnavailableError.

    When offline, kit remembers that an artifact is missing until a repository folder changes.
    When online, it remembers that only for an `optional` artifact and for some minutes, so that it
    doesn't ask a mirror on every run. A TemporaryError is never remembered.
    """

    def fetch(inputs: Inputs) -> _Outcome:
        try:
            file = inputs.fetch(coordinate)
        except TemporaryError:
            raise
        except UnavailableError as error:
            return _Outcome(problem=str(error))
        inputs.watch(file)
        return _Outcome(os.fsencode(file))

    outcome = Inputs(repositories).remembered(
        f"artifact {coordinate}", fetch, _Outcome, lambda outcome: optional or not outcome.problem
    )
    if outcome.problem:
        raise UnavailableError(outcome.problem)
    return Artifact(outcome.path, _fingerprint(coordinate, outcome.path))


def _fingerprint(coordinate: Coordinate, path: bytes) -> tuple[int, ...]:
    """Returns a value that changes when the file changes. It is empty if the file is gone."""
    try:
        status = Path(os.fsdecode(path)).stat()
    except OSError:
        return ()

    if coordinate.is_snapshot:
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns
    # Image layers and the archives of CI caches keep whole seconds only.
    return status.st_size, int(status.st_mtime)


class _Manifest(Record, frozen=True):
    artifact: Artifact
    provenance: Provenance
    checksums: dict[str, int]


class Store:
    """The records of one artifact. Raises UnavailableError if that is unavailable or damaged."""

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
        """Returns the artifact's file, and fetches it again if it is gone."""
        return locate(self._coordinate, self._repositories, optional=self._optional)

    def is_current(self) -> bool:
        """Whether the artifact is still the one that was compiled."""
        return self._is_unchanged(self._manifest.artifact)

    def read(self, key: str) -> bytes | None:
        """Returns the record, or None if the artifact has none of that name."""
        if key not in self._manifest.checksums:
            return None
        if (body := self._intact(key)) is not None:
            return body

        self._rebuild(lambda: None if self._intact(key) is None else self._manifest)
        if (body := self._intact(key)) is None:
            raise UnavailableError(f"{self._coordinate} changed while kit read it. Try again.")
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
        """Returns the file's manifest, if this code compiled the file from the current artifact."""
        body = verified(self._select(_manifest_key()) or b"")
        manifest = msgpack.decode(body, type=_Manifest) if body else None
        if manifest is None or manifest.provenance.artifact != str(self._coordinate):
            return None

        if self._coordinate.is_snapshot:
            return manifest if manifest.artifact == self.locate() else None
        return manifest if self._is_unchanged(manifest.artifact) else None

    def _is_unchanged(self, artifact: Artifact) -> bool:
        # The compiled file stays valid when a release's jar is deleted, as releases never change.
        now = _fingerprint(self._coordinate, artifact.path)
        return now == artifact.fingerprint or not (now or self._coordinate.is_snapshot)

    def _rebuild(self, repaired: Callable[[], _Manifest | None]) -> _Manifest:
        """Compiles the artifact, unless `repaired` finds that another process has just done so."""
        artifact = self.locate()
        with ExitStack() as stack:
            # If the cache is read-only or full, the records stay in memory.
            with suppress(OSError):
                stack.enter_context(locked(self._path))
            if manifest := repaired():
                return manifest

            from kit.catalog_data.compiling import compile_artifact

            provenance, records = compile_artifact(self._coordinate, artifact.file)
            checksums = {key: crc32(body) for key, body in records.items()}
            manifest = _Manifest(artifact, provenance, checksums)
            stored_manifest = checksummed(msgpack.encode(manifest))
            try:
                _save(self._path, records | {_manifest_key(): stored_manifest})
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


class Published:
    """The base class for an artifact that has its own version, such as the Kamelets."""

    artifact: ClassVar[str]
    """The artifact, written as `group:artifact`."""

    def __init__(self, version: str, repositories: Repositories, optional: bool = False) -> None:
        self.version = version
        group, artifact = self.artifact.split(":")
        self._store = Store(Coordinate(group, artifact, version), repositories, optional=optional)
        self.provenance = (self._store.provenance,)

    @classmethod
    def open(cls, version: str, repositories: Repositories, *, optional: bool = False) -> Self:
        """Returns an instance that the whole process shares. Raises UnavailableError."""
        key = (cls.artifact, version, repositories, cache_folder())
        published = _open.get(key)
        if not isinstance(published, cls) or not published._store.is_current():
            published = cls(version, repositories, optional)
            if len(_open) >= _MAX_OPEN:
                _open.clear()
            _open[key] = published
        return published


_open: dict[tuple[str, str, Repositories, Path], Published] = {}
