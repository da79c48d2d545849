"""TOML, edited one statement at a time.

On a whole file tomlkit moves tables that are out of order, and deletes the comments that follow
a table along with it. So it is given only the statement that changes.
"""

import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import Item

from kit.agent_setup.documents.document import (
    Document,
    KeyPath,
    append_paragraph,
    cut_lines,
    cut_paragraph,
    insert_lines,
    nested,
    newline_of,
    split_lines,
    value_at,
)
from kit.sources.source import UnreadableError

_STRING = r""" "(?:[^"\\]|\\.)*+" | '[^']*' """
_LONG_STRING = r""" "{3} (?:[^\\]|\\.)*? "{3,5} | '{3} .*? '{3,5} """
_KEY = re.compile(rf"""(?: [^"'=] | {_STRING} )*""", re.VERBOSE)
_TOKEN = re.compile(rf"{_LONG_STRING} | {_STRING} | \#[^\n]* | [][{{}}\n]", re.VERBOSE | re.DOTALL)


class _Statement(NamedTuple):
    """A table's header, or a key with its value."""

    table: KeyPath
    key: KeyPath
    start: int
    end: int

    @property
    def path(self) -> KeyPath:
        return self.table + self.key


def _starts_with(path: KeyPath, prefix: KeyPath) -> bool:
    return path[: len(prefix)] == prefix


def _only_path(toml: str) -> KeyPath:
    tree: Any = tomllib.loads(toml)
    path: KeyPath = ()
    while isinstance(tree, dict) and tree:
        [(key, tree)] = tree.items()
        path += (key,)
    return path


def _line_ends(toml: str) -> Iterator[int]:
    """Yields the line ends that are not inside a string, an array or an inline table."""
    depth = 0
    for token in _TOKEN.finditer(toml):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if token[0] == "\n" and depth == 0:
            yield token.end()
    yield len(toml)


def _inline(value: object) -> Item:
    if not isinstance(value, dict):
        return tomlkit.item(value)
    table = tomlkit.inline_table()
    table.update({key: _inline(member) for key, member in value.items()})
    return table


def _dotted(path: KeyPath) -> str:
    return ".".join(tomlkit.key(str(key)).as_string() for key in path)


def _assignment(path: KeyPath, value: object) -> str:
    line = f"{_dotted(path)} = {_inline(value).as_string()}"
    if isinstance(value, list) and len(line) > 100 and len(value) > 6:
        array = tomlkit.array()
        array.extend(value)
        return f"{_dotted(path)} = {array.multiline(True).as_string()}"
    return line


class TomlDocument(Document):
    def _parse(self, text: str) -> Any:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).rpartition(" (at ")
            numbers = [int(number) for number in re.findall("[0-9]+", place)]
            raise UnreadableError(cause, *(numbers or [len(split_lines(text))])) from error
        except (RecursionError, ValueError) as error:
            raise UnreadableError("it is nested too deeply, or a number is too long") from error

    def _set(self, path: KeyPath, value: object) -> None:
        if self.get(path) is not None and not _holder(list(self._statements()), path):
            self.delete(path)

        statements = list(self._statements())
        if holder := _holder(statements, path):
            self._set_within(holder, path, value)
        elif isinstance(value, dict):
            lines = [_assignment((key,), member) for key, member in value.items()]
            self._update(append_paragraph(self.text, "\n".join([f"[{_dotted(path)}]", *lines])))
        else:
            parent = path[:-1]
            beside = [
                statement
                for statement in statements
                if _starts_with(statement.path, parent) and _starts_with(parent, statement.table)
            ]
            if not beside:
                self._set(parent, {path[-1]: value})
                return
            line = _assignment(path[len(beside[-1].table) :], value)
            self._update(insert_lines(self.text, beside[-1].end, line))

    def delete(self, path: KeyPath) -> None:
        if self.get(path) is None:
            return

        statements = list(self._statements())
        holder = _holder(statements, path)
        if holder and holder.path != path:
            self._delete_within(holder, path)
            return

        text = self.text
        for statement in reversed(statements):
            if _starts_with(statement.path, path):
                cut = cut_lines if statement.key else cut_paragraph
                text = cut(text, statement.start, min(statement.end, len(text)))
        self._update(text)

    def _set_within(self, holder: _Statement, path: KeyPath, value: object) -> None:
        old = self.text[holder.start : holder.end]
        if holder.path == path and isinstance(value, list) and "#" not in old:
            ending = old[len(old.rstrip("\r\n")) :]
            indent = old[: len(old) - len(old.lstrip())]
            lines = _assignment(holder.key, value).replace("\n", newline_of(self.text))
            self._replace(holder, indent + lines + ending)
            return

        while self.get(path[:-1]) is None:
            path, value = path[:-1], nested(path[-1:], value)
        statement = tomlkit.parse(old)
        parent = value_at(statement, path[len(holder.table) : -1])
        if path[:-1] == holder.path and parent and self.get(path) is None:
            # tomlkit would move the space before the closing brace.
            members = parent.as_string().removesuffix("}").rstrip()
            added = f", {_dotted(path[-1:])} = {_inline(value).as_string()}"
            self._replace(holder, old.replace(members, members + added, 1))
        else:
            parent[path[-1]] = _inline(value)
            self._replace(holder, statement.as_string())

    def _delete_within(self, holder: _Statement, path: KeyPath) -> None:
        old = self.text[holder.start : holder.end]
        statement = tomlkit.parse(old)
        table = value_at(statement, path[len(holder.table) : -1])
        member = table[path[-1]]

        # tomlkit would leave the space after the comma.
        as_added = (
            f", {_dotted(path[-1:])} = {member.as_string()}" if isinstance(member, Item) else ""
        )
        if as_added and old.count(as_added) == 1:
            self._replace(holder, old.replace(as_added, ""))
        else:
            del table[path[-1]]
            self._replace(holder, statement.as_string())

    def _replace(self, statement: _Statement, text: str) -> None:
        self._update(self.text[: statement.start] + text + self.text[statement.end :])

    def _statements(self) -> Iterator[_Statement]:
        table: KeyPath = ()
        start = 0
        for end in _line_ends(self.text):
            text = self.text[start:end]
            if text.lstrip().startswith("["):
                table = _only_path(text)
                yield _Statement(table, (), start, end)
            elif text.strip()[:1] not in ("", "#") and (key := _KEY.match(text)):
                yield _Statement(table, _only_path(f"{key[0]} = 0"), start, end)
            start = end


def _holder(statements: list[_Statement], path: KeyPath) -> _Statement | None:
    """Returns the statement whose value is at the path, or contains the path."""
    return next((one for one in statements if one.key and _starts_with(path, one.path)), None)
