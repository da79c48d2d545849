"""What JSON and TOML files have in common: a tree of values that is edited in place."""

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
