"""Reads a .properties file as java.util.Properties does, and keeps each entry's place.

The javaproperties library gives no columns; the tests hold this scanner to its results.
"""

import re
from bisect import bisect_right
from itertools import accumulate

from kit.project.application import Property
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text

_BLANKS = " \t\f"
_KEY_AND_SEPARATOR = re.compile(r"((?:[^\\=: \t\f]++|\\.)*+)[ \t\f]*[=:]?[ \t\f]*")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


def scan_properties(source: Source) -> list[list[Property]]:
    """The entries of each document. Spring Boot starts another at a line of `#---`."""
    _choose_encoding(source)
    documents: list[list[Property]] = [[]]

    lines = enumerate(source.lines, 1)
    for number, line in lines:
        if line in ("#---", "!---"):
            documents.append([])
        piece = line.lstrip(_BLANKS)
        if not piece or piece[0] in "#!":
            continue

        pieces, columns = [piece], [len(line) - len(piece) + 1]
        while (len(piece) - len(piece.rstrip("\\"))) % 2:
            pieces[-1] = piece[:-1]
            _, line = next(lines, (0, ""))
            piece = line.lstrip(_BLANKS)
            pieces.append(piece)
            columns.append(len(line) - len(piece) + 1)

        if any(pieces):
            documents[-1].append(_entry(source, number, pieces, columns))
    return documents


def _choose_encoding(source: Source) -> None:
    """Mirrors Java's PropertyResourceBundle: UTF-8, or else ISO-8859-1."""
    if source.data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise UnreadableError("it is saved as UTF-16, which Java doesn't read; save it as UTF-8")
    try:
        source.data.decode()
    except UnicodeDecodeError:
        if not source.data.startswith(b"\xef\xbb\xbf"):
            source.encoding = "latin-1"


def _entry(source: Source, line: int, pieces: list[str], columns: list[int]) -> Property:
    """From the physical lines of one entry, and the column at which each starts."""
    joined = "".join(pieces)
    starts = list(accumulate(map(len, pieces[:-1]), initial=0))

    def text(start: int, end: int) -> Text:
        first = bisect_right(starts, start) - 1
        last = bisect_right(starts, max(start, end - 1)) - 1
        column = columns[first] + start - starts[first]
        value = _unescaped(joined[start:end], line + first, column)
        final = len(source.lines)  # A backslash may end the file.
        return Text(value, source, min(line + first, final), column, min(line + last, final))

    head = _KEY_AND_SEPARATOR.match(joined)
    assert head is not None
    key, value = text(0, head.end(1)), text(head.end(), len(joined))
    return Property(key, value, has_separator=not joined[head.end(1) : head.end()].isspace())


def _unescaped(written: str, line: int, column: int) -> str:
    if "\\" not in written:
        return written

    def character(escape: re.Match[str]) -> str:
        if escape[1] == "u":
            cause = "\\u is not followed by four hexadecimal digits; write a backslash as \\\\"
            raise UnreadableError(cause, line, column)
        if len(escape[1]) > 1:
            return chr(int(escape[1][1:], 16))
        return _ESCAPES.get(escape[1], escape[1])

    value = re.sub(r"\\(u[0-9A-Fa-f]{4}|.)", character, written)
    # Java writes a character beyond the basic plane as two escapes.
    return value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
