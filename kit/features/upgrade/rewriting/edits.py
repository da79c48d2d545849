"""An edit of a file, and the content that several edits give."""

import re
from collections.abc import Iterable

from kit.record import Record
from kit.sources.source import Source
from kit.sources.text import Text

Position = tuple[int, int]
"""A line and a column, from 1."""

_LINE_END = r"\r\n|\r|\n"


class Edit(Record, frozen=True):
    source: Source
    start: Position
    end: Position
    text: str
    """Each line feed in it is written as the file's own line ending."""

    later_text: str | None = None
    """What to insert instead if another edit has already inserted something at this place."""

    def overlaps(self, other: "Edit") -> bool:
        is_same_file = self.source.path == other.source.path
        return is_same_file and self != other and self.start < other.end and other.start < self.end


Edits = tuple[Edit, ...]
"""The edits that make one change together. It is empty if the change is left to a person."""


def span_of(at: Text) -> tuple[Position, Position] | None:
    """Returns where a text starts and ends, or None unless the file has it verbatim."""
    line, column = at.position()
    lines = at.source.lines
    if not at.value or line > len(lines) or not lines[line - 1].startswith(at.value, column - 1):
        return None
    return (line, column), (line, column + len(at.value))


def replaced(at: Text, text: str) -> Edits:
    span = span_of(at)
    return (Edit(at.source, *span, text),) if span else ()


def inserted(source: Source, at: Position, text: str, later_text: str | None = None) -> Edits:
    return (Edit(source, at, at, text, later_text),)


def added_lines(source: Source, before_line: int, text: str) -> Edits:
    return inserted(source, (before_line, 1), re.sub(_LINE_END, "\n", text))


def without_lines(source: Source, first: int, last: int) -> Edits:
    is_last = last >= len(source.lines)
    end = (last, len(source.lines[last - 1]) + 1) if is_last else (last + 1, 1)
    return (Edit(source, (first, 1), end, ""),)


def together(*parts: Edits) -> Edits:
    """Joins the parts of one change. If one of them can't be made, none is."""
    return tuple(edit for part in parts for edit in part) if all(parts) else ()


def matches_in(source: Source, pattern: str) -> list[Text]:
    """Returns the first group of each match within a line, except in a line that is a comment."""
    expression = re.compile(pattern)
    return [
        Text(match[1], source, number, match.start(1) + 1, number)
        for number, line in enumerate(source.lines, 1)
        if not re.match(r"\s*(#|//(?!DEPS)|/?\*|<!--)", line)
        for match in expression.finditer(line)
    ]


def can_be_edited(source: Source) -> bool:
    """Whether the file's text gives back its bytes, which isn't so for UTF-16."""
    return b"\0" not in source.data


def edited(source: Source, edits: Iterable[Edit]) -> bytes:
    """Returns the file's content after edits that don't overlap."""
    text = source.data.decode(source.encoding, "surrogateescape")
    line_ends = list(re.finditer(_LINE_END, text))
    starts = [int(text.startswith("\ufeff")), *(each.end() for each in line_ends)]

    pieces: list[str] = []
    done, last_insertion = 0, -1
    for edit in sorted(dict.fromkeys(edits), key=lambda each: (each.start, each.end)):
        start, end = (starts[line - 1] + column - 1 for line, column in (edit.start, edit.end))
        new = edit.later_text if edit.later_text and start == last_insertion else edit.text
        line_end = line_ends[min(edit.start[0], len(line_ends)) - 1][0] if line_ends else "\n"
        pieces += text[done:start], new.replace("\n", line_end)
        done, last_insertion = end, start if start == end else -1
    return "".join([*pieces, text[done:]]).encode(source.encoding, "surrogateescape")
