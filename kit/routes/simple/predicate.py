"""Parses a Simple predicate, and the conditions that a function can hold from Camel 4.18."""

import re
from enum import Enum, auto

from kit.catalog_data import behaviours
from kit.near_names import near_names
from kit.routes.model import expression_error
from kit.routes.simple.model import Comparison
from kit.routes.simple.template import LITERAL, OPENER, StopError, TemplateParser
from kit.sources.text import COMPUTED

_BOOLEAN = re.compile("true|false")
_STEP = re.compile(r"(?<=\})(?:\+\+|--)(?= )")
_LOGICAL = re.compile(r"&&|\|\|")
_CONDITIONAL = re.compile(r"(?<= )(?:\?:|\?|:)(?= .)|\??~>", re.DOTALL)

# Camel lets any one character stand before a number, and not only a minus.
_SIGNED = re.compile(r"""(?:\\[ntr}]|&&|\|\||\??~>|[^\s'"$0-9]|\$(?!\{))[0-9][0-9.,]*""")
_QUOTED_ONLY = ("regex", "range", "is")
_RANGE = re.compile(rf"[0-9]+\.\.[0-9]+|.*{COMPUTED}.*")
_IIF_CONDITION = re.compile(r"""iif\(((?:\$\{[^{},'"]*\}|[^{},'"\\])+),""")
_TERNARY_MARK = re.compile(r"""\$\{|\}|'[^']*'?|"[^"]*"?|[?:]""")
_MEANT = {"=": "==", "===": "==", "eq": "==", "<>": "!=", "!==": "!=", "=>": ">=", "=<": "<="}
_MEANT |= {"and": "&&", "&": "&&", "or": "||", "|": "||", "equals": "==", "matches": "regex"}


class _Item(Enum):
    """A part of a predicate. A whole comparison counts as one condition."""

    CONDITION = auto()
    VALUE = auto()
    LOGICAL = auto()
    QUESTION = auto()
    COLON = auto()


class PredicateParser(TemplateParser):
    def predicate(self, start: int, end: int, *, has_left: bool = False) -> None:
        row: list[tuple[_Item, int]] = [(_Item.CONDITION, start)] if has_left else []
        position = self.after_space(start, end)
        while position < end:
            position = self.after_space(self._item(position, end, row), end)
        self._check_row(row)

    def _item(self, start: int, end: int, row: list[tuple[_Item, int]]) -> int:
        text = self.text
        if self.dialect.has_free_predicates and text.startswith("!$", start):
            return start + 1
        if OPENER.match(text, start, end):
            row.append((_Item.CONDITION, start))
            return self.function(start, end)
        if text[start] in "'\"":
            row.append((_Item.VALUE, start))
            return self.quoted(start, end)
        if boolean := _BOOLEAN.match(text, start, end):
            row.append((_Item.VALUE, start))
            return boolean.end()
        return self._operation(start, end, row)

    def _operation(self, start: int, end: int, row: list[tuple[_Item, int]]) -> int:
        comparison = self.dialect.operator.match(self.text, start, end)
        operator = comparison or _STEP.match(self.text, start, end)
        operator = operator or _LOGICAL.match(self.text, start, end)
        if operator is None and self.dialect.has_conditionals:
            operator = _CONDITIONAL.match(self.text, start, end)

        if operator is None:
            raise self._unexpected(start, end, is_first=not row)
        if not row:
            raise self.stop(start, len(operator[0]), f"'{operator[0]}' has nothing on its left")

        if comparison:
            row[-1] = (_Item.CONDITION, row[-1][1])
            return self._compared(comparison, end)

        kinds = {"&&": _Item.LOGICAL, "||": _Item.LOGICAL, "?": _Item.QUESTION, ":": _Item.COLON}
        if operator[0] not in kinds:
            row[-1] = (_Item.VALUE, row[-1][1])
            return operator.end() if operator[0] in ("++", "--") else self.operand(operator, end)

        right = self.after_space(operator.end(), end)
        if self.dialect.has_free_predicates and self.text.startswith("!$", right):
            return right
        is_function = OPENER.match(self.text, right, end)
        row += [
            (kinds[operator[0]], start),
            (_Item.CONDITION if is_function else _Item.VALUE, right),
        ]
        return self.operand(operator, end)

    def _compared(self, operator: re.Match[str], end: int) -> int:
        name = operator[0]
        start = self.operand_start(operator, end)
        is_quoted = self.text[start] in "'\""

        if is_quoted and name.endswith("regex"):
            position = self.quoted(start, end, with_functions=False)
            self.operand_end(start, position, end, name)
        elif name.endswith(_QUOTED_ONLY) and not (is_quoted or self.text[start] == "$"):
            if name.endswith("is") and self.text.startswith("null", start):
                raise self.stop(operator.start(), len(name), "'is' takes a class, not null", "==")
            word = self.word_at(start)
            raise self.stop(start, len(word), f"after '{name}', {word} needs quotes", f"'{word}'")
        elif not LITERAL.match(self.text, start) and (
            signed := _SIGNED.match(self.text, start, end)
        ):
            position = self.operand_end(start, signed.end(), end, name)
        else:
            position = self.operand(operator, end)

        literal = self.text[start + 1 : position - 1]
        is_plain = is_quoted and (name.endswith("regex") or not OPENER.search(literal))
        if is_plain and name.endswith("range") and not _RANGE.fullmatch(literal):
            message = "a range is two whole numbers, as in '1..10'"
            self.errors.append(expression_error(self.text, start, position - start, message))

        comparison = Comparison(name, operator.start(), literal if is_plain else None, start + 1)
        self.comparisons.append(comparison)
        return position

    def _unexpected(self, start: int, end: int, *, is_first: bool) -> StopError:
        word = self.word_at(start)
        if word.startswith(("(", ")")):
            return self.stop(start, 1, "a Simple predicate can't have parentheses")
        if is_first:
            message = f"a predicate starts with a function such as ${{body}}, not with '{word}'"
            return self.stop(
                start, len(word), message, f"${{{word}}}" if word[0].isalpha() else None
            )

        symbol = re.split(r"""(?<=.)(?:[$'"0-9]|(?<=[=<>~])\w)""", word)[0]
        if symbol in self.dialect.operators:
            is_last = self.after_space(start + len(symbol), end) == end
            cause = "has nothing on its right" if is_last else "needs a space on each side"
            return self.stop(start, len(symbol), f"'{symbol}' {cause}")

        near = near_names(symbol, self.dialect.operators) if len(symbol) > 2 else []
        suggestion = _MEANT.get(symbol.lower()) or next(iter(near), None)
        message = f"Simple has no operator '{symbol}' in {self.dialect.camel}"
        return self.stop(start, len(symbol), message, suggestion)

    def _check_row(self, row: list[tuple[_Item, int]]) -> None:
        kinds = [kind for kind, _ in row]
        has_strict_operators = self.dialect.release in behaviours.SIMPLE_STRICT_LOGICAL_OPERATORS
        for index, (kind, start) in enumerate(row):
            if kind is _Item.QUESTION and kinds[index + 2 : index + 3] != [_Item.COLON]:
                raise self.stop(start, 1, "'?' has to be followed by a value, ':' and a value")
            if kind is _Item.COLON and (index < 2 or kinds[index - 2] is not _Item.QUESTION):
                raise self.stop(start, 1, "':' has no '?' before it")

            is_strict = kind is _Item.LOGICAL and has_strict_operators
            operator = self.text[start : start + 2]
            if is_strict and kinds[index + 2 : index + 3] == [_Item.QUESTION]:
                raise self.stop(start, 2, f"'{operator}' can't be part of a ternary's condition")
            if is_strict and _Item.VALUE in (kinds[index - 1], kinds[index + 1]):
                message = f"'{operator}' joins whole conditions, and can't take a bare value"
                raise self.stop(start, 2, message)

    def content(self, start: int, end: int, outer: tuple[int, int]) -> None:
        marks = self._ternary_marks(start, end) if self.dialect.has_conditionals else None
        if marks is None:
            super().content(start, end, outer)
            condition = _IIF_CONDITION.match(self.text, start, end)
            if condition and "${" in condition[1] and "iif(" in self.dialect.forms:
                self._again(*self._trimmed(*condition.span(1)))
            return
        if COMPUTED in self.text[start:end] or self.dialect.has_free_predicates:
            return

        self.enter(start)
        question, colon = marks
        self._condition(*self._trimmed(start, question))
        self._branch(*self._trimmed(question + 1, colon))
        self._branch(*self._trimmed(colon + 1, end))
        self.depth -= 1

    def _ternary_marks(self, start: int, end: int) -> tuple[int, int] | None:
        """Camel takes any `?` with a later `:` for a ternary, if neither is quoted or nested."""
        if self.text.find("?", start, end) < 0:
            return None

        depth, question = 0, None
        for mark in _TERNARY_MARK.finditer(self.text, start, end):
            if mark[0] in ("${", "}"):
                depth = max(0, depth + (1 if mark[0] == "${" else -1))
            elif depth == 0 and mark[0] == "?" and question is None:
                question = mark.start()
            elif depth == 0 and mark[0] == ":" and question is not None:
                spans = ((start, question), (question + 1, mark.start()), (mark.end(), end))
                is_whole = all(self.text[low:high].strip() for low, high in spans)
                return (question, mark.start()) if is_whole else None
        return None

    def _trimmed(self, start: int, end: int) -> tuple[int, int]:
        return self.after_space(start, end), start + len(self.text[start:end].rstrip())

    def _condition(self, start: int, end: int) -> None:
        """Reads a ternary's condition. If no function has braces, the first needs none."""
        if "${" in self.text[start:end]:
            self._again(start, end)
            return

        operator = self.dialect.operator.search(self.text, start, end)
        left = self._trimmed(start, operator.start()) if operator else (start, start)
        if operator and (self.text[start].isalpha() and not LITERAL.fullmatch(self.text, *left)):
            self.content(*left, left)
            self.predicate(operator.start(), end, has_left=True)
        elif not (operator or self.text[start] in "'\"" or _BOOLEAN.match(self.text, start, end)):
            message = "Camel takes this '?' and ':' for a ternary, which needs a comparison"
            raise self.stop(start, end - start, message)

    def _branch(self, start: int, end: int) -> None:
        text = self.text[start:end]
        if text[0] in "'\"" and text[0] == text[-1]:
            return
        if LITERAL.fullmatch(text) and text != "null":
            raise self.stop(start, len(text), f"in a ternary, {text} needs quotes", f"'{text}'")
        if "${" not in text:
            self.content(start, end, (start, end))

    def _again(self, start: int, end: int) -> None:
        """Reads a span whose functions were read as nested ones, and keeps only what is new."""
        if self.depth > 3:
            return

        known = len(self.functions), len(self.errors)
        try:
            self.predicate(start, end)
        finally:
            del self.functions[known[0] :], self.errors[known[1] :]
