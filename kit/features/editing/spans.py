"""Places in files, and changes to them. Lines and columns start at 1, and count characters."""

import re
from collections.abc import Iterable
from pathlib import Path

from kit.record import Record
from kit.sources.text import Text


class Span(Record, frozen=True, order=True):
    path: Path
    line: int
    column: int
    end_line: int
    end_column: int
    """The position just after the last character."""

    def touches(self, line: int, column: int) -> bool:
        return (self.line, self.column) <= (line, column) <= (self.end_line, self.end_column)


class Edit(Record, frozen=True):
    span: Span
    text: str


def span_in_line(path: Path, line: int, column: int, length: int = 0) -> Span:
    return Span(path, line, column, line, column + length)


def spelt_out(text: Text) -> Span | None:
    """Returns where a value is written, or None unless it is written there verbatim."""
    line, column = text.position()
    written = "".join(text.source.lines[line - 1 : line])
    starts = (column, column + 1) if written[column - 1 : column] in ("'", '"') else (column,)
    for start in starts:
        if written.startswith(text.value, start - 1):
            return span_in_line(text.source.path, line, start, len(text.value))
    return None


def span_of(text: Text) -> Span:
    """Returns where a value is written, or else the word at its position."""
    if span := spelt_out(text):
        return span
    line, column = text.position()
    word = re.match(r"[\w.-]*", "".join(text.source.lines[line - 1 : line])[column - 1 :])
    return span_in_line(text.source.path, line, column, word.end() if word else 0)


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Applies edits that don't overlap to the text of one file."""
    starts = [int(text.startswith("\ufeff"))]
    starts += [line_end.end() for line_end in re.finditer("\r\n|\r|\n", text)]

    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        span = edit.span
        pieces += [text[done : starts[span.line - 1] + span.column - 1], edit.text]
        done = starts[span.end_line - 1] + span.end_column - 1
    return "".join([*pieces, text[done:]])
