"""A value that knows where it was written."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from kit.record import Record
from kit.sources.source import Source

COMPUTED = "\ufffc"
"""Stands in a value for a part that only the running application knows."""

_ENTITY = r"&(?:amp|lt|gt|quot|apos);"
_LONGEST_UNESCAPED = 10_000


class Text(Record, frozen=True, gc=False, array_like=True):
    """A value as Camel sees it (unquoted, unescaped, joined), and the place that it came from.

    `line` and `column` are where its literal starts, from 1 and in characters, and `last_line`
    where it ends. A part of a value is only looked for in the file when a finding needs it.
    """

    value: str
    source: Source
    line: int
    column: int
    last_line: int
    whole: "Text | None" = None
    offset: int = 0

    def part(self, start: int, end: int | None = None) -> "Text":
        """A slice that keeps its place: an option within a URI, a function within Simple."""
        return Text(
            self.value[start:end],
            self.source,
            self.line,
            self.column,
            self.last_line,
            self.whole or self,
            self.offset + start,
        )

    def becomes(self, value: str) -> "Text":
        """Another value at the same place, such as this one with its placeholders resolved."""
        if value == self.value:
            return self
        line, column = self.position() if self.whole else (self.line, self.column)
        return Text(value, self.source, line, column, self.last_line)

    def is_spelt_out(self) -> bool:
        """Whether the value starts at its line and column, letter for letter, or after a quote."""
        line = self.source.lines[self.line - 1]
        return any(line.startswith(self.value, at) for at in (self.column - 1, self.column))

    def position(self) -> tuple[int, int]:
        """The line and column of the first character, or the literal's if it isn't spelt out."""
        if not self.value:
            return self.line, self.column

        literal = _literal_of(self.whole or self)
        found = self._search(literal.written) if literal.start < 0 else literal.start + self.offset
        if found < 0:
            return self.line, self.column
        index = bisect_right(literal.line_starts, found) - 1
        return self.line + index, found - literal.line_starts[index] + 1

    def _search(self, written: str) -> int:
        """Quotes, escapes and folding shift offsets, but leave the order of occurrences alone."""
        whole = self.whole or self
        for needle in (self.value, *self.value.split(maxsplit=1)[:1]):
            start = self.offset + self.value.index(needle)
            found = self.column - 2
            for _ in range(whole.value.count(needle, 0, start) + 1):
                found = written.find(needle, found + 1)
                if found < 0:
                    break
            else:
                return found
        return -1


class _Literal(NamedTuple):
    written: str
    """The whole of the lines that it is on."""

    line_starts: list[int]
    start: int
    """Where the value stands letter for letter, or -1."""


@lru_cache(maxsize=2)
def _literal_of(whole: Text) -> _Literal:
    """Remembered, since one long value may have thousands of findings."""
    lines = whole.source.lines[whole.line - 1 : whole.last_line]
    written = "\n".join(lines)
    line_starts = list(accumulate((len(line) + 1 for line in lines[:-1]), initial=0))

    for start in (whole.column - 1, whole.column):
        if written.startswith(whole.value, start):
            return _Literal(written, line_starts, start)

    # The letters of `&amp;` must not pass for an option named `a`.
    if len(written) < _LONGEST_UNESCAPED and not re.search(_ENTITY, whole.value):
        written = re.sub(_ENTITY, lambda entity: "\0" * len(entity[0]), written)
    return _Literal(written, line_starts, -1)
