"""Parses a Simple expression: text with `${...}` functions in it."""

import re

from msgspec.structs import replace

from kit.routes.model import ParseError, ParseErrorKind, expression_error
from kit.routes.simple.dialect import Dialect
from kit.routes.simple.functions import read_function
from kit.routes.simple.model import Comparison, Function
from kit.sources.text import COMPUTED

MAX_NESTING = 30

OPENER = re.compile(r"\$(?:simple)?\{")
LITERAL = re.compile(r"[0-9][0-9.,]*|true|false|null")
SPACE = re.compile(r"[ \t\r\n]*")

_BRACE = re.compile(r"\\\}|\$(?:simple)?\{|\}")
_QUOTED_BRACE = re.compile(r"\$(?:simple)?\{|\}")
_OPENER_OR_OPERATOR = re.compile(r"\$(?:simple)?\{|(?<=. )\?:(?= .)|\??~>", re.DOTALL)
_QUOTE_OR_ESCAPE = re.compile(r"""['"\\]""")
_WORD = re.compile(r"[^ \t\r\n]{0,80}")


class StopError(Exception):
    """Parsing can't continue. If `error` is None, the cause is a computed part."""

    def __init__(self, position: int, error: ParseError | None) -> None:
        self.position = position
        self.error = error


class TemplateParser:
    """Each method reads a span of the one text, so that offsets need no mapping."""

    def __init__(self, text: str, dialect: Dialect, *, predicate: bool) -> None:
        self.text = text
        self.dialect = dialect
        self.functions: list[Function] = []
        self.comparisons: list[Comparison] = []
        self.errors: list[ParseError] = []
        self.depth = 0

        self._is_predicate = predicate
        self._has_predicate_bugs = predicate and dialect.is_compared
        """Camel's parser of predicates loses track of braces in quotes and of nested functions."""

    def stop(self, start: int, length: int, message: str, meant: str | None = None) -> StopError:
        if COMPUTED in self.word_at(start):
            return StopError(start, None)
        return StopError(start, expression_error(self.text, start, length, message, meant))

    def word_at(self, position: int) -> str:
        word = _WORD.match(self.text, position)
        return word[0] if word else ""

    def after_space(self, position: int, end: int) -> int:
        space = SPACE.match(self.text, position, end)
        return space.end() if space else position

    def expression(self, start: int, end: int) -> None:
        marks = _OPENER_OR_OPERATOR if self.dialect.has_conditionals else OPENER
        position = start
        while mark := marks.search(self.text, position, end):
            if mark[0].startswith("$"):
                position = self.function(mark.start(), end)
            elif mark.start() == start:
                raise self.stop(start, len(mark[0]), f"'{mark[0]}' has nothing on its left")
            else:
                position = self.operand(mark, end)

    def function(self, start: int, end: int, *, quoted: bool = False) -> int:
        """Reads the function that opens at `start`, and returns where it ends."""
        self.enter(start)
        content = position = self.text.index("{", start) + 1
        braces = _QUOTED_BRACE if quoted else _BRACE
        while brace := braces.search(self.text, position, end):
            if self._has_predicate_bugs and position > content and not quoted:
                self._check_after_nested(content, position, brace.start())

            if brace[0] == "}":
                self.depth -= 1
                self.content(content, brace.start(), (start, brace.end()))
                return brace.end()

            if brace[0] == "\\}":
                position = brace.end()
            else:
                position = self.function(brace.start(), end, quoted=quoted)

        if COMPUTED in self.text[start:end]:
            raise StopError(end, None)
        opener = self.text[start:content]
        raise self.stop(start, len(opener), f"'{opener}' is never closed by a '}}'")

    def _check_after_nested(self, content: int, start: int, end: int) -> None:
        operator = self.dialect.operator.match(self.text, self.after_space(start, end), end + 2)
        if operator and not _QUOTE_OR_ESCAPE.search(self.text, content, start):
            message = f"in a predicate, Camel can't read '{operator[0]}' inside a function"
            raise self.stop(operator.start(), len(operator[0]), message)

    def enter(self, position: int) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            message = f"it is nested deeper than the limit of {MAX_NESTING}"
            error = expression_error(self.text, position, 0, message, kind=ParseErrorKind.TOO_DEEP)
            raise StopError(position, error)

    def content(self, start: int, end: int, outer: tuple[int, int]) -> None:
        """Reads the content of a function's braces, after its nested functions have been read."""
        function, error = read_function(self.text, start, end, self.dialect)
        elvis = self.text.find(" ?: ", start, end)
        is_checked = (
            self.dialect.has_conditionals and self.dialect.is_compared and not self._is_predicate
        )
        if elvis >= 0 and is_checked and not _QUOTE_OR_ESCAPE.search(self.text, start, elvis):
            raise self.stop(elvis + 1, 2, "'?:' has to stand outside the braces of a function")
        if function:
            self.functions.append(replace(function, start=outer[0], end=outer[1], depth=self.depth))

        # Later releases take a whole predicate between the braces.
        is_later = self.dialect.has_free_predicates
        if error and not (is_later and re.search(r"^!|\s", self.text[start:end])):
            self.errors.append(error)

    def quoted(self, start: int, end: int, *, with_functions: bool = True) -> int:
        """Reads the text that a quote opens at `start`, and returns where it ends."""
        quote = self.text[start]
        close = self.text.find(quote, start + 1, end)
        if close < 0:
            if COMPUTED in self.text[start:end]:
                raise StopError(start, None)
            raise self.stop(start, 1, f"the quote {quote} is never closed")

        position = start
        while with_functions and (brace := _QUOTED_BRACE.search(self.text, position, close)):
            position = brace.end()
            if brace[0] != "}":
                position = self.function(brace.start(), end, quoted=True)
            elif self._has_predicate_bugs and COMPUTED not in self.text[start:position]:
                message = "Camel takes a '}' in a predicate's quoted text for the end of a function"
                raise self.stop(brace.start(), 1, message)
        return close + 1

    def operand(self, operator: re.Match[str], end: int) -> int:
        """Reads the value on the right of an operator, and returns where it ends."""
        start = self.operand_start(operator, end)
        if self.text[start] in "'\"":
            position = self.quoted(start, end)
        elif OPENER.match(self.text, start, end):
            position = self.function(start, end)
        elif literal := LITERAL.match(self.text, start, end):
            position = literal.end()
        else:
            raise self.bare_word(start, operator[0])
        return self.operand_end(start, position, end, operator[0])

    def operand_start(self, operator: re.Match[str], end: int) -> int:
        start = self.after_space(operator.end(), end)
        name = operator[0]
        if start == end:
            raise self.stop(operator.start(), len(name), f"'{name}' has nothing on its right")
        if start == operator.end():
            raise self.stop(operator.start(), len(name), f"'{name}' needs a space on each side")
        return start

    def operand_end(self, start: int, position: int, end: int, operator: str) -> int:
        if position == end or self.after_space(position, end) > position:
            return position
        if self.text[position] == COMPUTED:
            raise StopError(position, None)
        if self.text[start] not in "'\"$" and self.text[position] not in "&|":
            raise self.bare_word(start, operator)

        if self.text[position] == self.text[start]:
            message = "a quote can't be escaped by doubling it; use the other kind of quotes"
            raise self.stop(position - 1, 2, message)
        word = self.word_at(position)
        raise self.stop(position, len(word), f"a space or the end is expected before '{word}'")

    def bare_word(self, start: int, operator: str) -> StopError:
        word = self.word_at(start)
        if word[:1].isalnum() and operator not in ("&&", "||"):
            return self.stop(start, len(word), f"the text {word} needs quotes", f"'{word}'")

        message = f"'{operator}' has to be followed by a function or a value, not by '{word}'"
        return self.stop(start, len(word), message)
