"""Splits Kotlin or Groovy into tokens, and gives a parser a cursor over them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, NoReturn

from kit.sources.source import UnreadableError

MAX_TOKENS = 200_000
MAX_DEPTH = 80

_COMMON = (
    r"(?P<space>\s++|//.*+|\A#!.*+)|(?P<comment>/\*)|(?P<string>{quotes})"
    r"|(?P<number>\d\w*+(?:\.\d\w*+)?+(?:(?<=[eE])[-+]\d\w*+)?+)|(?P<name>{names})"
    r"|(?P<sign>{signs}|\.\.<?|\?[.:]|::|->|\+\+|--|&&|\|\||[=!]==?|[-+*/%<>]=|\S)"
)
_KOTLIN = _COMMON.format(
    quotes=r"""\${0,9}"(?:"")?|\'""", names=r"\w++|`[^`\n]++`", signs=r"!i[ns]\b"
)
_GROOVY = r"(?P<continuation>\\\n[ \t]*+)|" + _COMMON.format(
    quotes=r"""\"(?:"")?|'(?:'')?|\$/""",
    names=r"[\w$]++",
    signs=r"!in(?:stanceof)?\b|\.\.\.|\*\.(?!\d)|\.[&@]|<=>|==?~|<<=?|\*\*|[|&^?]=",
)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "s": " ", "\n": ""}
_ESCAPE = r"\\(?:u[0-9a-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}|[\s\S])"
_BEFORE_VALUES = ("return", "case", "assert", "in")


class Token(NamedTuple):
    kind: str
    """`name`, `number`, `string`, `sign` or `end`."""

    text: str
    """The token as it is written. For a string, it is only the opening quote."""

    start: int
    end: int
    starts_line: bool = False
    parts: "tuple[str | list[Token], ...]" = ()
    """A string's fixed texts, with the tokens of an interpolated expression between each two."""


def fail(text: str, offset: int, cause: str) -> NoReturn:
    raise UnreadableError(cause, text.count("\n", 0, offset) + 1)


class Scanner:
    def __init__(self, text: str, is_kotlin: bool) -> None:
        self._text = text
        self._is_kotlin = is_kotlin
        self._pattern = re.compile(_KOTLIN if is_kotlin else _GROOVY)
        self._offset = 0
        self._count = 0

    def tokens(self, depth: int = 0) -> list[Token]:
        """Returns the tokens of the file or, at a depth, those up to the `}` that closes a `${`."""
        if depth > MAX_DEPTH:
            fail(self._text, self._offset, f"it nests deeper than the limit of {MAX_DEPTH}")

        found: list[Token] = []
        braces, starts_line = 0, False
        while match := self._pattern.match(self._text, self._offset):
            kind, word, self._offset = match.lastgroup or "", match[0], match.end()
            if kind == "continuation":
                continue
            if kind in ("space", "comment"):
                if kind == "comment":
                    self._skip_comment()
                starts_line = starts_line or "\n" in self._text[match.start() : self._offset]
                continue

            self._spend()
            braces += (word == "{") - (word == "}")
            if depth and braces < 0:
                break
            if word == "/" and not self._is_kotlin and not (found and _ends_value(found[-1])):
                kind = "string"
            parts = self._string(word, depth) if kind == "string" else ()
            found.append(Token(kind, word, match.start(), self._offset, starts_line, parts))
            starts_line = False
        return [*found, Token("end", "", self._offset, self._offset, True)]

    def _spend(self) -> None:
        self._count += 1
        if self._count > MAX_TOKENS:
            raise UnreadableError(f"it has more than the limit of {MAX_TOKENS:,} words and signs")

    def _skip_comment(self) -> None:
        """Kotlin's comments nest, and Groovy's don't."""
        depth = 1
        delimiters = re.compile(r"/\*|\*/" if self._is_kotlin else r"\*/")
        for delimiter in delimiters.finditer(self._text, self._offset):
            depth += 1 if delimiter[0] == "/*" else -1
            if not depth:
                self._offset = delimiter.end()
                return
        fail(self._text, self._offset, "a comment is never closed")

    def _string(self, opening: str, depth: int) -> tuple[str | list[Token], ...]:
        start, special = self._offset, self._special_characters(opening)
        parts: list[str | list[Token]] = []
        fixed: list[str] = []
        while (match := special.search(self._text, self._offset)) and match.lastgroup != "broken":
            self._spend()
            fixed.append(self._text[self._offset : match.start()])
            self._offset = match.end()
            if match.lastgroup == "close":
                return (*parts, "".join(fixed))
            if match.lastgroup == "escape":
                fixed.append(_unescaped(match[0][1:]))
                continue

            names = match.lastgroup == "names"
            parts += ["".join(fixed), _path_tokens(match) if names else self.tokens(depth + 1)]
            fixed = []
        fail(self._text, start, "a string is never closed")

    def _special_characters(self, opening: str) -> re.Pattern[str]:
        """Returns the pattern of what isn't plain text in a string that opens in this way."""
        quote = opening.lstrip("$")
        close, escape = quote, _ESCAPE
        dollars, names = r"\$", r"[^\W\d]\w*+(?:\.[^\W\d]\w*+)*+"
        if self._is_kotlin:
            # In `$$"..."`, it takes two dollar signs to start an interpolation.
            dollars, names = r"\$" * max(1, opening.count("$")), r"[^\W\d]\w*+|`[^`\n]{1,200}`"
            if quote == '"""':
                close, escape = '"""(?!")', "(?!)"
        elif quote == "/":
            close, escape = (r"/\$", r"\$[$/]") if opening == "$/" else ("/", r"\\/")

        pattern = f"(?P<escape>{escape})|(?P<close>{close})"
        if quote[0] != "'":
            pattern += rf"|{dollars}(?:(?P<code>\{{)|(?P<names>{names}))"
        return re.compile(pattern + (r"|(?P<broken>\n)" if quote in "\"'" else ""))


def _ends_value(token: Token) -> bool:
    if token.kind == "sign":
        return token.text in (")", "]", "}", "++", "--")
    return token.text not in _BEFORE_VALUES


def _unescaped(escape: str) -> str:
    if escape[0] in "01234567":
        return chr(int(escape, 8))
    return chr(int(escape[1:], 16)) if len(escape) > 1 else _ESCAPES.get(escape, escape)


def _path_tokens(match: re.Match[str]) -> list[Token]:
    """Returns the tokens of `$name`, or of Groovy's `$name.property`."""
    words = re.compile(r"`.*`|\w+|\.").finditer(match.string, *match.span("names"))
    tokens = [Token("sign" if word[0] == "." else "name", word[0], *word.span()) for word in words]
    return [*tokens, Token("end", "", match.end(), match.end(), True)]


class Cursor:
    """A position in a list of tokens. It never goes back, so parsing takes linear time."""

    def __init__(self, text: str, is_kotlin: bool) -> None:
        self.text = text
        self.is_kotlin = is_kotlin
        self.tokens = Scanner(text, is_kotlin).tokens()
        self.index = 0
        self._depth = 0

        self.in_brackets = False
        """Whether a line break is plain white space here, and not the end of a statement."""

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[min(self.index + ahead, len(self.tokens) - 1)]

    def at(self, *words: str) -> bool:
        token = self.tokens[self.index]
        return token.text in words and token.kind != "string"

    def on_same_line(self) -> bool:
        return self.in_brackets or not self.peek().starts_line

    def next(self) -> Token:
        token = self.tokens[self.index]
        if token.kind == "end":
            self.reject()
        self.index += 1
        return token

    def take(self, *words: str) -> Token | None:
        return self.next() if self.at(*words) else None

    def expect(self, word: str) -> Token:
        return self.take(word) or self.reject()

    def name(self) -> Token:
        return self.next() if self.peek().kind == "name" else self.reject()

    def reject(self) -> NoReturn:
        token = self.peek()
        fail(self.text, token.start, "it has a syntax error, or syntax that kit doesn't know")

    @contextmanager
    def nested(self, in_brackets: bool | None = None) -> Iterator[None]:
        """Counts a level of nesting, within which line breaks may have another meaning."""
        before = self.in_brackets
        self.in_brackets = before if in_brackets is None else in_brackets
        self._depth += 1
        if self._depth > MAX_DEPTH:
            fail(self.text, self.peek().start, f"it nests deeper than the limit of {MAX_DEPTH}")
        yield
        self._depth -= 1
        self.in_brackets = before

    def until(self, closer: str) -> Iterator[None]:
        """Yields at each item of a list with commas, and then takes the closing bracket."""
        with self.nested(in_brackets=True):
            while not self.at(closer):
                yield
                if not self.take(","):
                    break
        self.expect(closer)

    def skip_brackets(self, opener: str, closer: str) -> None:
        """Skips a pair of brackets and all between them, if one opens here."""
        depth = int(bool(self.take(opener)))
        while depth:
            word = self.next().text
            depth += (word == opener) - (word == closer)

    def after_type_arguments(self, ahead: int) -> int:
        """Returns how far ahead the token after `<...>` is, or `ahead` if none start there."""
        depth = 0
        for distance in range(ahead, ahead + 100):
            token = self.peek(distance)
            depth += (token.text == "<") - (token.text == ">")
            if not depth:
                return distance + (distance > ahead)
            if token.kind != "name" and token.text not in ("->", *"<>,.?*[]()@"):
                break
        return ahead
