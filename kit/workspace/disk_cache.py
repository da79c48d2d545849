"""Keeps a result on disk, with fingerprints of what it was computed from, for later runs."""

import os
import time
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from msgspec import MsgspecError, msgpack

from kit.cache import cache_folder, checksummed, verified
from kit.files import write_atomically
from kit.record import Record
from kit.sources.source import MAX_FILE_BYTES
from kit.workspace.workspace import EntryKind, Workspace, query


class Fingerprint(Record, frozen=True, array_like=True):
    path: bytes
    checksum: int | None
    """Covers the content or the listing, and the target of a link. None if nothing is there."""

    signature: tuple[int, ...] | None
    """While the file has this signature, its content isn't read again."""


class Entry(Record, frozen=True, array_like=True):
    key: str
    value: bytes
    fingerprints: list[Fingerprint]
    entries: dict[str, int]
    """The other entries that the value was computed from, each with the checksum of its value."""

    expires: float


def fingerprint_of(workspace: Workspace, path: str) -> Fingerprint:
    signature = workspace.status(path).signature
    return Fingerprint(os.fsencode(path), _checksum(workspace, path), signature)


def is_current(workspace: Workspace, fingerprint: Fingerprint) -> bool:
    path = os.fsdecode(fingerprint.path)
    status = workspace.status(path)
    if status.signature and status.signature == fingerprint.signature:
        return True
    return (status.kind and _checksum(workspace, path)) == fingerprint.checksum


@query
def stored_entry(workspace: Workspace, key: str) -> Entry | None:
    """Returns None if the entry is missing, damaged or out of date."""
    file = _file_of(key)
    workspace.status(file)  # A server then notices when the entry is stored.
    try:
        entry = msgpack.decode(verified(file.read_bytes()) or b"", type=Entry)
    except (OSError, MsgspecError):
        return None

    if entry.key != key or entry.expires <= time.time():
        return None
    if not all(is_current(workspace, each) for each in entry.fingerprints):
        return None
    for other_key, checksum in entry.entries.items():
        other = stored_entry(workspace, other_key)
        if other is None or crc32(other.value) != checksum:
            return None

    workspace.expire_in(entry.expires - time.time())
    return entry


def store(entry: Entry) -> None:
    with suppress(OSError):  # A full disk only costs the next run its head start.
        write_atomically(_file_of(entry.key), checksummed(msgpack.encode(entry)), is_derived=True)


def _file_of(key: str) -> Path:
    return cache_folder() / "builds" / f"{crc32(key.encode()):08x}"


@query
def _checksum(workspace: Workspace, path: str) -> int | None:
    status = workspace.status(path)
    if status.kind is None:
        return None

    content = b""
    with suppress(OSError):
        if isinstance(status.version, bytes):
            content = status.version
        elif status.kind is EntryKind.FOLDER:
            content = os.fsencode("/".join(sorted(os.listdir(path))))
        elif status.kind is EntryKind.FILE:
            with open(path, "rb") as file:
                content = file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES) + 1)
    return crc32(content, crc32(os.fsencode(workspace.real_name(path))))
