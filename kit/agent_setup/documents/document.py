"""What all formats share: a tree of values that is edited in place, and edits of whole lines."""

import re
from abc import ABC, abstractmethod
from typing import Any

KeyPath = tuple[str | int, ...]


def value_at(tree: Any, path: KeyPath) -> Any:
    """Returns the value at the path, or None."""
    for key in path:
        if isinstance(tree, dict):
            tree = tree.get(key)
        elif isinstance(tree, list) and isinstance(key, int):
            tree = tree[key]
        else:
            return None
    return tree


def nested(path: KeyPath, value: object) -> Any:
    """Wraps the value in one table for each key of the path."""
    for key in reversed(path):
        value = {key: value}
    return value


class Document(ABC):
    """A parsed file. Creating one raises UnreadableError if the text doesn't parse."""

    def __init__(self, text: str) -> None:
        self._update(text)

    def get(self, path: KeyPath) -> Any:
        return value_at(self.tree, path)

    def set(self, path: KeyPath, value: object) -> None:
        """Replaces the value, or adds it after its siblings, with any table that is missing."""
        if self.get(path) != value:
            self._set(path, value)

    def is_blank(self, path: KeyPath) -> bool:
        """Says whether the path holds a table whose removal would lose nothing."""
        return bool(self.get(path) == {})

    @abstractmethod
    def delete(self, path: KeyPath) -> None:
        """Removes the key. If `set` added it, this restores the original text exactly."""

    @abstractmethod
    def _set(self, path: KeyPath, value: object) -> None: ...

    @abstractmethod
    def _parse(self, text: str) -> Any: ...

    def _update(self, text: str) -> None:
        self.tree = self._parse(text)
        self.text = text


def newline_of(text: str) -> str:
    """Returns the text's first line ending."""
    found = re.search(r"\r\n|\r|\n", text)
    return found[0] if found else "\n"


def split_lines(text: str) -> list[str]:
    """Returns the lines with their endings. `str.splitlines` also splits at form feeds."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def insert_lines(text: str, at: int, lines: str) -> str:
    """Inserts at the start of a line, or at the end. A missing final newline stays missing."""
    newline = newline_of(text)
    lines = lines.replace("\n", newline)
    if at and text[at - 1] not in "\r\n":
        return text + newline + lines
    return text[:at] + lines + newline + text[at:]


def append_paragraph(text: str, lines: str) -> str:
    """Adds the lines at the end, after a blank one."""
    return insert_lines(text, len(text), f"\n{lines}" if text else lines)


def cut_lines(text: str, start: int, end: int) -> str:
    """Undoes `insert_lines`. The span holds whole lines, with their ends."""
    if text[end - 1] not in "\r\n":
        return _without_line_end(text[:start])
    return text[:start] + text[end:]


def cut_paragraph(text: str, start: int, end: int) -> str:
    """Undoes `append_paragraph`."""
    before = _without_line_end(text[:start])
    return cut_lines(text, len(before) if before.endswith(("\r", "\n")) else start, end)


def _without_line_end(text: str) -> str:
    return text.removesuffix("\n").removesuffix("\r")
