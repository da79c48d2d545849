"""JSON, with comments and trailing commas, edited by splicing its text.

Python's own parser does the reading: it is given a copy in which comments and trailing commas
are blanked out, so every position in the copy is a position in the file.
"""

import json
import re
from typing import Any, NamedTuple

from kit.agent_setup.documents.document import Document, KeyPath, nested, newline_of
from kit.sources.source import UnreadableError

# A string or comment that is never closed runs to the end, so that no text is scanned twice.
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)|/\*.*", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{]\s*+,|(,)(?=\s*+[\]}}])", re.DOTALL)
_TOKEN = re.compile(r"[^\s,:]")
_SPACE = " \t\r\n"


class _Member(NamedTuple):
    """A member of an object or an item of an array."""

    key: str | int
    start: int
    value_start: int
    end: int


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Returns the text with spaces in place of what the pattern's group matches."""
    return pattern.sub(lambda hit: re.sub(r"[^\n]", " ", hit[0]) if hit[1] else hit[0], text)


def _matched(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    return found[0] if found else ""


def _ends_in_line_comment(text: str) -> bool:
    return any(hit.end() == len(text) and hit[0][:2] == "//" for hit in _COMMENT.finditer(text))


class JsonDocument(Document):
    @property
    def has_comments(self) -> bool:
        return self._uncommented != self.text

    @property
    def has_trailing_commas(self) -> bool:
        return self._strict != self._uncommented

    def is_blank(self, path: KeyPath) -> bool:
        member, _ = self._locate(path)
        inside = self.text[member.value_start + 1 : member.end - 1]
        return self.get(path) in ({}, []) and not inside.strip()

    def _parse(self, text: str) -> Any:
        self._uncommented = _blanked(_COMMENT, text)
        self._strict = _blanked(_TRAILING_COMMA, self._uncommented)
        if not self._strict.strip(_SPACE):
            return None

        try:
            tree = json.loads(self._strict)
        except json.JSONDecodeError as error:
            raise UnreadableError(error.msg, error.lineno, error.colno) from error
        except (RecursionError, ValueError) as error:
            raise UnreadableError("it is nested too deeply, or a number is too long") from error
        if not isinstance(tree, dict):
            raise UnreadableError("Expecting an object at the top")
        return tree

    def _set(self, path: KeyPath, value: object) -> None:
        if self.tree is None:
            self._splice(0, 0, "{}" + newline_of(self.text))

        found, missing = self._locate(path)
        if missing and self._strict[found.value_start] == "{":
            self._add(found, missing[0], nested(missing[1:], value))
        else:
            text = self._render(nested(missing, value), self._indent_before(found.start))
            self._splice(found.value_start, found.end, text)

    def append(self, path: KeyPath, value: object) -> None:
        """Adds an item to the list at the path, or creates the list."""
        if self.get(path) is None:
            self._set(path, [value])
        else:
            self._add(self._locate(path)[0], len(self.get(path)), value)

    def delete(self, path: KeyPath) -> None:
        if self.tree is None:
            return
        member, missing = self._locate(path)
        if missing:
            return
        if not path:
            after = self.text[member.end :].removeprefix("\r").removeprefix("\n")
            self._update(self.text[: member.start] + after)
            return

        parent, _ = self._locate(path[:-1])
        siblings = self._members(parent)
        index = siblings.index(member)
        comma = self._comma_after(member)
        start, end = member.start, member.end if comma is None else comma + 1

        if index + 1 < len(siblings) and not self.text[end : siblings[index + 1].start].strip():
            self._splice(start, siblings[index + 1].start, "")
            return

        start, end = self._with_own_space(parent, start, end)
        text = self.text[:start] + self.text[end:]
        if comma is None and index and (before := self._comma_after(siblings[index - 1])):
            text = text[:before] + text[before + 1 :]
        self._update(text)

    def _add(self, parent: _Member, key: str | int, value: object) -> None:
        siblings = self._members(parent)
        close = parent.end - 1
        at = len(self.text[:close].rstrip(_SPACE))
        is_blank = at == parent.value_start + 1
        if _ends_in_line_comment(self.text[:at]):
            at += len(_matched(r"^[ \t]*", self.text[at:close]))

        newline = newline_of(self.text)
        outer = self._indent_before(parent.start)
        has_lines = "\n" in self.text[parent.value_start : close]
        indent = self._indent_before(siblings[-1].start) if siblings else None
        if indent is None and (has_lines or (is_blank and outer is not None)):
            indent = (outer or "") + self._indent_unit()

        member = self._render(value, indent)
        if isinstance(key, str):
            member = f"{json.dumps(key)}:{'' if indent is None else ' '}{member}"
        if indent is not None:
            member = newline + indent + member
            if is_blank:
                # The blank line tells `delete` that the braces were on two lines already.
                member = newline + member if has_lines else member + newline + (outer or "")

        before = self.text[:at]
        if siblings and self._comma_after(siblings[-1]) is not None:
            member += ","
        elif siblings:
            before = f"{before[: siblings[-1].end]},{before[siblings[-1].end :]}"
        self._update(before + member + self.text[at:])

    def _with_own_space(self, parent: _Member, start: int, end: int) -> tuple[int, int]:
        """Returns the span of a member with the white space that `_add` puts around one."""
        before = self.text[:start].rstrip(_SPACE)
        space = _matched(r"\r?\n\s*", self.text[len(before) : start])
        after = self.text[end : parent.end - 1]

        if len(before) == parent.value_start + 1 and not after.strip():
            if space.count("\n") == 1 and (closing := re.match(r"\r?\n", after)):
                own = closing[0] + (self._indent_before(parent.start) or "")
                end += len(own) if after.startswith(own) else 0
        elif _ends_in_line_comment(before) and not re.match(r"[ \t]*\r?\n", after):
            return start, end  # Otherwise the comment would swallow what follows.
        return start - len(space), end

    def _locate(self, path: KeyPath) -> tuple[_Member, KeyPath]:
        """Returns the deepest member on the path that exists, and the rest of the path."""
        start = self._skip(0)
        found = _Member("", start, start, len(self._strict.rstrip(_SPACE)))
        for depth, key in enumerate(path):
            # Of two members with one name the last counts, as in the clients' parsers.
            members = {member.key: member for member in self._members(found)}
            if key not in members:
                return found, path[depth:]
            found = members[key]
        return found, ()

    def _members(self, parent: _Member) -> list[_Member]:
        opening = self._strict[parent.value_start]
        read = json.JSONDecoder().raw_decode
        members: list[_Member] = []
        start = self._skip(parent.value_start + 1)
        while opening in "[{" and start < parent.end - 1:
            key, key_end = read(self._strict, start) if opening == "{" else (len(members), start)
            value_start = self._skip(key_end)
            _, end = read(self._strict, value_start)
            members.append(_Member(key, start, value_start, end))
            start = self._skip(end)
        return members

    def _skip(self, position: int) -> int:
        found = _TOKEN.search(self._strict, position)
        return found.start() if found else len(self._strict)

    def _comma_after(self, member: _Member) -> int | None:
        position = self._uncommented.find(",", member.end, self._skip(member.end))
        return None if position < 0 else position

    def _indent_before(self, position: int) -> str | None:
        """Returns the indent, or None if other text comes first on the line."""
        before = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return None if before.strip() else before

    def _indent_unit(self) -> str:
        found = re.search(r'\n([ \t]+)"', self.text)
        return found[1] if found else "  "

    def _render(self, value: object, indent: str | None) -> str:
        if indent is None:
            return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
        text = json.dumps(value, indent=self._indent_unit(), ensure_ascii=False)
        return text.replace("\n", newline_of(self.text) + indent)

    def _splice(self, start: int, end: int, text: str) -> None:
        self._update(self.text[:start] + text + self.text[end:])
