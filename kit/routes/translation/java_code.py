"""Generated Java, which remembers the place in the original file that each word comes from."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from kit.record import Record
from kit.routes.translation.tokens import Token
from kit.sources.source import MAX_FILE_BYTES, UnreadableError

UNKNOWN = "$unknown"
"""The name that stands for a value or a receiver that can't be known."""

_KEYWORDS = """
    abstract assert boolean break byte case catch char class const continue default do double else
    enum extends final finally float for goto if implements import instanceof int interface long
    native new package private protected public return short static strictfp switch synchronized
    throw throws transient try void volatile while yield
"""
_RESERVED = frozenset(_KEYWORDS.split())


class Placed(Record, frozen=True, gc=False):
    """A word of Java, and the token that it stands for."""

    java: str
    token: Token

    def renamed(self, java: str) -> "Placed":
        return Placed(java, self.token)


Code: TypeAlias = str | Placed | Sequence["Code"]


def identifier(token: Token) -> Placed:
    """Returns a name that Java accepts, also for a name in backticks or quotes."""
    written = token.parts[0] if token.parts else token.text.strip("`")
    name = re.sub(r"[^\w$]|^(?=\d)|^$", "_", str(written))

    # A finding on `when` belongs under the word, and not under the backtick before it.
    place = token._replace(start=token.start + token.text.startswith("`"))
    return Placed(f"{name}_" if name in _RESERVED else name, place)


def string_literal(value: str, token: Token) -> Placed:
    literal = json.dumps(value, ensure_ascii=False)
    return Placed(literal.encode(errors="backslashreplace").decode(), token)


def separated(items: Iterable[Code], separator: str = ",") -> list[Code]:
    return [each for item in items for each in (separator, item)][1:]


def unknown(*parts: Code) -> list[Code]:
    """Returns an expression whose value can't be known. The reader still walks its parts."""
    return [f"{UNKNOWN}(", separated(parts), ")"]


class Translation:
    def __init__(self, code: Code, original: str, tokens: list[Token]) -> None:
        self.names = frozenset(token.text for token in tokens if token.kind == "name")
        """The names in the original code."""

        self._line_starts = [0, *(match.end() for match in re.finditer("\n", original))]
        self._offsets: list[int] = []
        self._tokens: list[Token] = []

        java, pending = bytearray(b" "), [code]
        while pending:
            piece = pending.pop()
            if not isinstance(piece, str | Placed):
                pending += reversed(piece)
                continue

            word = (piece if isinstance(piece, str) else piece.java).encode()
            if word and _is_in_word(java[-1]) and _is_in_word(word[0]):
                java += b" "
            if isinstance(piece, Placed):
                self._offsets.append(len(java))
                self._tokens.append(piece.token)
            java += word + b"\n" if word.endswith(b";") else word
            if len(java) > 2 * MAX_FILE_BYTES:
                raise UnreadableError("it is too large")
        self.java = bytes(java)

    def place(self, start: int, end: int) -> tuple[int, int, int]:
        """Returns the line, column and last line in the original for a range of Java's bytes."""
        if not self._tokens:
            return 1, 1, 1

        first = min(bisect_left(self._offsets, start), len(self._tokens) - 1)
        last = max(bisect_left(self._offsets, end) - 1, first)
        offset = self._tokens[first].start
        line = bisect_right(self._line_starts, offset)
        last_line = bisect_right(self._line_starts, self._tokens[last].end)
        return line, offset - self._line_starts[line - 1] + 1, max(line, last_line)

    def java_offset(self, line: int, column: int) -> int:
        """Returns the offset in the Java of the token at a place in the original."""
        wanted = self._line_starts[line - 1] + column - 1
        places = zip(self._offsets, self._tokens, strict=True)
        return next((offset for offset, token in places if token.start <= wanted < token.end), 0)


def _is_in_word(byte: int) -> bool:
    return byte > 127 or chr(byte).isalnum() or chr(byte) in "_$"
