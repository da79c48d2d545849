"""A value that knows where it was written."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from kit.record import Record
from kit.sources.source import Source

COMPUTED = "\ufffc"
"""Stands in a value for a part that only the running application knows."""

INJECTION = re.compile("\ufff9([^\ufff9-\ufffb]*)\ufffa([^\ufff9-\ufffb]*)\ufffb")
"""Stands in `Text.injected` for a property. The groups are its key and its default."""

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
    injected: str = ""
    """The value again, if some of its computed parts are properties that Java code is given."""

    def part(self, start: int, end: int | None = None) -> "Text":
        """Returns a slice that keeps its position, such as an option within a URI."""
        value, whole = self.value[start:end], self.whole or self
        return replace(self, value=value, whole=whole, offset=self.offset + start, injected="")

    def becomes(self, value: str) -> "Text":
        """Returns another value at the same position, such as one with placeholders resolved."""
        if value == self.value:
            return self
        line, column = self.position() if self.whole else (self.line, self.column)
        return Text(value, self.source, line, column, self.last_line)

    def with_injections(self, marked: str) -> "Text":
        """Returns another value at the same position, in which properties may be marked."""
        value = re.sub(f"{COMPUTED}{{2,}}", COMPUTED, INJECTION.sub(COMPUTED, marked))
        text = self.becomes(value)
        return replace(text, injected=marked if INJECTION.search(marked) else "")

    def is_spelt_out(self) -> bool:
        """Returns whether the value is written verbatim at its position, or after a quote there."""
        line = self.source.lines[self.line - 1]
        return any(line.startswith(self.value, at) for at in (self.column - 1, self.column))

    def position(self) -> tuple[int, int]:
        """Returns the line and column of the first character, or else those of the literal."""
        if not self.value:
            return self.line, self.column

        literal = _literal_of(self.whole or self)
        found = self._search(literal.written) if literal.start < 0 else literal.start + self.offset
        if found < 0:
            return self.line, self.column
        index = bisect_right(literal.line_starts, found) - 1
        return self.line + index, found - literal.line_starts[index] + 1

    def _search(self, written: str) -> int:
        """Counts occurrences, since quotes, escapes and folding change offsets but not order."""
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


def injection(key: str, default: str = "") -> str:
    """Returns the mark that `INJECTION` matches."""
    return f"\ufff9{key}\ufffa{default}\ufffb"


class _Literal(NamedTuple):
    written: str
    """The full text of the lines that the literal is on."""

    line_starts: list[int]
    start: int
    """The offset at which the value is written verbatim, or -1."""


@lru_cache(maxsize=2)
def _literal_of(whole: Text) -> _Literal:
    """Returns the literal of a value. It is cached, since one value may have many findings."""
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
