"""Reads which files git tracks from its index.

git itself isn't run: it may be missing, and it runs commands that a repository's config names.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from kit.sources.source import UnreadableError
from kit.workspace.workspace import EntryKind, Workspace, query

_HEADER_BYTES = 12
_STATUS_BYTES = 40
_HASH_BYTES = (20, 32)  # SHA-1 or SHA-256; the index doesn't say which.
_EXTENDED_FLAG = 0x4000
_MAX_NAME_LENGTH = 0xFFF


def is_tracked(workspace: Workspace, path: str) -> bool:
    """Returns whether git tracks this file, or any file below this folder."""
    relative = path[len(str(workspace.root)) :].strip(os.sep).replace(os.sep, "/")
    return os.fsencode(relative) in _tracked(workspace)


@query
def _tracked(workspace: Workspace) -> frozenset[bytes]:
    paths: set[bytes] = set()
    for index in _index_files(workspace):
        if workspace.status(index).kind is EntryKind.FILE:
            with suppress(OSError):
                for name in _names(index.read_bytes()):
                    while name and name not in paths:
                        paths.add(name)
                        name = name.rpartition(b"/")[0]
    return frozenset(paths)


def _index_files(workspace: Workspace) -> list[Path]:
    """Returns the index files. In a submodule or a work tree, `.git` names git's folder."""
    folder = workspace.root / ".git"
    with suppress(UnreadableError):
        if pointer := workspace.find(folder):
            folder = workspace.root / pointer.text.removeprefix("gitdir:").strip()

    # A split index keeps most names in a shared file, which changes only when the index does.
    index = folder / "index"
    return [index, *folder.glob("sharedindex.*")] if workspace.status(index).kind else []


def _names(data: bytes) -> list[bytes]:
    for hash_bytes in _HASH_BYTES if data.startswith(b"DIRC") else ():
        with suppress(ValueError, IndexError):
            return list(_entries(data, hash_bytes))
    return []


def _entries(data: bytes, hash_bytes: int) -> Iterator[bytes]:
    """Follows gitformat-index(5). Raises ValueError or IndexError if the data doesn't fit."""
    is_compressed = int.from_bytes(data[4:8]) == 4
    start, name = _HEADER_BYTES, b""
    for _ in range(int.from_bytes(data[8:12])):
        at = start + _STATUS_BYTES + hash_bytes
        flags = int.from_bytes(data[at : at + 2])
        at += 4 if flags & _EXTENDED_FLAG else 2

        prefix = b""
        if is_compressed:
            dropped = data[at] & 0x7F
            while data[at] & 0x80 and dropped <= len(name):
                at += 1
                dropped = ((dropped + 1) << 7) | (data[at] & 0x7F)
            prefix, at = name[: len(name) - dropped], at + 1

        end = data.index(0, at)
        name = prefix + data[at:end]
        if min(len(name), _MAX_NAME_LENGTH) != flags & _MAX_NAME_LENGTH:
            raise ValueError("the name doesn't have the recorded length")
        yield name
        start = end + 1 if is_compressed else end + 8 - (end - start) % 8
