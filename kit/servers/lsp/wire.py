"""Converts between kit's places and the protocol's URIs, positions and edits."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from kit.features.editing.session import Session
from kit.features.editing.spans import Edit, Span
from kit.project.disk_names import as_listed
from kit.sources.source import UnreadableError

_BOM = "\ufeff"

# The codec of each position encoding, and the bytes in one of its units.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Wire:
    """kit counts characters from 1. The protocol counts code units from 0, usually UTF-16's."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.encoding = "utf-16"
        self.versions: dict[Path, int] = {}
        self._paths: dict[str, Path] = {}
        self._uris: dict[Path, str] = {}

    def open(self, uri: str) -> Path | None:
        """Returns None for a document that is not a file, such as an old revision of one."""
        name = to_fs_path(uri)
        if not name or "\0" in name:
            return None
        if os.path.splitdrive(name)[0].endswith(":"):
            # pygls gives a small drive letter, which some editors take for another file.
            name = name[0].upper() + name[1:]
        [path] = as_listed([Path(os.path.abspath(name))])  # noqa: PTH100 (links are kept)
        self._paths[uri], self._uris[path] = path, uri
        return path

    def close(self, uri: str) -> Path | None:
        if path := self._paths.pop(uri, None):
            self._uris.pop(path, None)
            self.versions.pop(path, None)
        return path

    def path(self, uri: str) -> Path | None:
        """Returns the path of an open document."""
        return self._paths.get(uri)

    def uri(self, path: Path) -> str:
        return self._uris.get(path) or path.as_uri()

    def place(self, path: Path, position: types.Position) -> tuple[int, int]:
        """Returns the line and the column of a position."""
        line, units = position.line + 1, position.character - self._lead(path, position.line + 1)
        text = self._line(path, line)
        if text.isascii():
            return line, min(max(units, 0), len(text)) + 1
        codec, width = _UNITS[self.encoding]
        before = text.encode(codec, "replace")[: max(units, 0) * width]
        return line, len(before.decode(codec, "ignore")) + 1

    def range(self, span: Span) -> types.Range:
        start = self._position(span.path, span.line, span.column)
        return types.Range(start, self._position(span.path, span.end_line, span.end_column))

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(span.path), self.range(span))

    def workspace_edit(self, edits: Iterable[Edit], is_versioned: bool) -> types.WorkspaceEdit:
        """With versions, the editor refuses edits to a file that has changed since."""
        by_file: dict[Path, list[types.TextEdit]] = {}
        for edit in edits:
            change = types.TextEdit(self.range(edit.span), edit.text)
            by_file.setdefault(edit.span.path, []).append(change)

        if not is_versioned:
            return types.WorkspaceEdit({self.uri(path): each for path, each in by_file.items()})
        identify = types.OptionalVersionedTextDocumentIdentifier
        changes = [
            types.TextDocumentEdit(identify(self.uri(path), self.versions.get(path)), each)
            for path, each in by_file.items()
        ]
        return types.WorkspaceEdit(document_changes=changes)

    def _position(self, path: Path, line: int, column: int) -> types.Position:
        units = self._units(self._line(path, line)[: column - 1]) if column > 1 else 0
        return types.Position(line - 1, self._lead(path, line) + units)

    def _units(self, text: str) -> int:
        codec, width = _UNITS[self.encoding]
        return len(text) if text.isascii() else len(text.encode(codec, "replace")) // width

    def _lead(self, path: Path, line: int) -> int:
        """Most editors leave a byte-order mark out of the text. One that sends it counts it."""
        has_mark = line == 1 and self.session.texts.get(path, "").startswith(_BOM)
        return self._units(_BOM) if has_mark else 0

    def _line(self, path: Path, line: int) -> str:
        with suppress(UnreadableError):
            return "".join(self.session.shown(path).lines[line - 1 : line])
        return ""
