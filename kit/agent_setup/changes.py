"""Collects a run's changes in memory, and then writes all of them or none.

`.camel-kit/setup.json` records them, so that a later run can tell kit's work from the user's.
"""

import difflib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from kit.agent_setup.documents.document import Document, newline_of, split_lines
from kit.errors import UsageError
from kit.files import write_atomically
from kit.record import format_version, refuse_newer_format
from kit.secrets.masking import masked_lines
from kit.sources.source import UnreadableError

MAX_BYTES = 2**20

D = TypeVar("D", bound=Document)

_BOM = "\ufeff"

SETUP_FILE = ".camel-kit/setup.json"
_FORMAT_VERSION = 1


class Change(NamedTuple):
    """One file's content before and after the run. None means that there is no file."""

    name: str
    before: bytes | None
    after: bytes | None


class Changes:
    """A view of the project's files in which what is written can be read back at once."""

    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self.own_folders: set[str] = set()
        """The folders to remove if a deletion leaves them empty."""

        self._before: dict[str, bytes | None] = {}
        self._after: dict[str, bytes | None] = {}

    def real_name(self, name: str) -> str:
        """Returns the file's name with links resolved. Refuses one outside the project."""
        path = Path(os.path.realpath(self.root / name))
        if not path.is_relative_to(self.root):
            raise UsageError(
                f"{name} is a link to a place outside the project; kit leaves it alone"
            )
        relative = path.relative_to(self.root)
        if any(part.lower() == ".git" for part in relative.parts):
            raise UsageError(f"{name} is a link into .git; kit leaves it alone")
        return relative.as_posix()

    def data(self, name: str) -> bytes | None:
        name = self.real_name(name)
        if name not in self._after:
            self._before[name] = self._after[name] = self._on_disk(name)
        return self._after[name]

    def text(self, name: str) -> str:
        """Returns the text without a byte-order mark, or "". Invalid bytes are preserved."""
        data = self.data(name) or b""
        if b"\0" in data:
            raise UsageError(f"{name} isn't UTF-8 text (is it UTF-16?); save it as UTF-8")
        return data.decode("utf-8", "surrogateescape").removeprefix(_BOM)

    def document(self, name: str, kind: type[D]) -> D:
        try:
            return kind(self.text(name))
        except UnreadableError as error:
            raise UsageError(f"{name}:{error.line}:{error.column}: {error.cause}") from error

    def has_mark(self, name: str) -> bool:
        return (self.data(name) or b"").startswith(_BOM.encode())

    def write(self, name: str, text: str) -> None:
        """Replaces the file's text, and keeps its byte-order mark."""
        mark = _BOM if self.has_mark(name) else ""
        self.put(name, (mark + text).encode("utf-8", "surrogateescape"))

    def put(self, name: str, data: bytes | None) -> None:
        self.data(name)
        self._after[self.real_name(name)] = data

    def __iter__(self) -> Iterator[Change]:
        for name, after in sorted(self._after.items()):
            if after != self._before[name]:
                yield Change(name, self._before[name], after)

    def missing_folders(self, name: str) -> list[str]:
        """Returns the folders that writing the file will create, innermost first."""
        parents = Path(self.real_name(name)).parents[:-1]
        return [folder.as_posix() for folder in parents if not (self.root / folder).exists()]

    def diff(self) -> str:
        """Returns a diff without context lines, which could show other servers' secrets."""
        lines: list[str] = []
        for name, *contents in self:
            old, new = map(_masked_lines, contents)
            old_name = "/dev/null" if contents[0] is None else f"a/{name}"
            new_name = "/dev/null" if contents[1] is None else f"b/{name}"
            lines += difflib.unified_diff(old, new, old_name, new_name, n=0, lineterm="")
        return "\n".join(lines)

    def commit(self) -> None:
        changes = list(self)
        for name, before, _ in changes:
            if self._on_disk(name) != before:
                raise UsageError(f"{name} changed while kit was running; run the command again")
            if before is not None and not os.access(self.root / name, os.W_OK):
                raise UsageError(f"{name} is read-only; nothing was written")

        folders = {folder for change in changes for folder in (self.root / change.name).parents}
        new_folders = {folder for folder in folders if not folder.exists()}
        modes = {name: (self.root / name).stat().st_mode for name, old, _ in changes if old}
        done: list[Change] = []
        try:
            for change in changes:
                self._store(change.name, change.after)
                done.append(change)
        except BaseException as error:
            for name, before, _ in done:
                self._store(name, before)
                if name in modes:
                    (self.root / name).chmod(modes[name])
            _remove_empty(new_folders)
            if isinstance(error, OSError):
                cause = error.strerror or error
                message = f"can't write {changes[len(done)].name}: {cause}; nothing was changed"
                raise UsageError(message) from error
            raise

        _remove_empty(folders & {self.root / folder for folder in self.own_folders})

    def _on_disk(self, name: str) -> bytes | None:
        path = self.root / name
        if not os.path.lexists(path):
            return None
        if not path.is_file():
            raise UsageError(f"{name} isn't a regular file")
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{name} is larger than the limit of {MAX_BYTES >> 20} MiB")
        return path.read_bytes()

    def _store(self, name: str, data: bytes | None) -> None:
        if data is None:
            (self.root / name).unlink()
        else:
            write_atomically(self.root / name, data)


def _masked_lines(data: bytes | None) -> list[str]:
    lines = split_lines((data or b"").decode(errors="replace"))
    return masked_lines([line.rstrip("\r\n") for line in lines])


def _remove_empty(folders: set[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()


class OwnList(msgspec.Struct):
    """The allow-list of an entry that doesn't use the project's list."""

    written: list[str]
    chosen: list[str] | None = None
    """The tools that the user chose. None if the user only denied some tools."""


class SetupRecord(msgspec.Struct, rename="camel", omit_defaults=True):
    """The content of setup.json. A place is a file, a folder or `file#key`."""

    agents: set[str] = set()

    created: set[str] = set()
    """The places that kit created."""

    kept: set[str] = set()
    """The user's own rules among those that kit writes."""

    tools: dict[str, list[str]] = {}
    """The project's allow-list for each server, as last written."""

    own_lists: dict[str, OwnList] = {}


class Edit:
    """One run's changes with their setup record, and what the user is to be told about them."""

    def __init__(self, changes: Changes) -> None:
        self.changes = changes
        self.notes: list[str] = []
        self.has_record = changes.data(SETUP_FILE) is not None
        text = changes.text(SETUP_FILE) or "{}"
        try:
            refuse_newer_format(SETUP_FILE, format_version(text), newest=_FORMAT_VERSION)
            self.record = msgspec.json.decode(text, type=SetupRecord)
        except (ValueError, RecursionError) as error:
            message = f"{SETUP_FILE}: {error}; restore it from version control, or delete it"
            raise UsageError(message) from error

    def place(self, name: str, key: str | None = None) -> str:
        name = self.changes.real_name(name)
        return name if key is None else f"{name}#{key}"

    def write(self, name: str, text: str) -> None:
        self._note_creation(name)
        self.changes.write(name, text)

    def release(self, place: str) -> bool:
        """Forgets the place, and says whether kit created it. Without a record, it did."""
        was_created = place in self.record.created or not self.has_record
        self.record.created.discard(place)
        return was_created

    def write_remainder(self, name: str, text: str) -> None:
        """Writes what is left after a removal. Deletes an empty file that kit created."""
        if self.release(self.place(name)) and not text.strip():
            self.changes.put(name, None)
            folders = self.place(name).split("/")[:-1]
            for depth in range(len(folders)):
                folder = "/".join(folders[: depth + 1])
                if folder in self.record.created or not self.has_record:
                    self.changes.own_folders.add(folder)
        else:
            self.changes.write(name, text)

    def save_record(self) -> None:
        self._note_creation(SETUP_FILE)
        fields = {"version": _FORMAT_VERSION} | msgspec.to_builtins(self.record, order="sorted")
        text = msgspec.json.format(msgspec.json.encode(fields)).decode()
        newline = newline_of(self.changes.text(SETUP_FILE))
        self.changes.write(SETUP_FILE, f"{text}\n".replace("\n", newline))

    def _note_creation(self, name: str) -> None:
        if self.changes.data(name) is None:
            self.record.created |= {self.place(name), *self.changes.missing_folders(name)}
