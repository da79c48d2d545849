"""Compares the indentation of a chain with the way that Camel nests its steps."""

import re

from kit.routes.java_dsl.nesting import BRANCH_OWNERS, Definition
from kit.routes.model import ParseError, ParseErrorKind
from kit.sources.text import Text

_LINE_START = re.compile(r"([ \t]*)\.?[ \t]*")


class Indentation:
    """Watches one statement. A block counts only if the author indented its steps."""

    def __init__(self) -> None:
        self.error: ParseError | None = None
        """The first contradiction. Later ones usually follow from it."""

        self._step_indents: dict[Definition, str] = {}
        """The indentation of each block's first step or branch that starts a line."""

        self._unclosed: Definition | None = None
        """The block that `error` says has no `end()`."""

        self._last_step: Text | None = None
        self._last_end: Text | None = None
        self._closed: list[Definition] = []
        """The blocks that were closed since the last step."""

        self._stray: tuple[Text, Definition, Text] | None = None
        """A step that is indented as part of a closed block, that block, and the closing call."""

    def note_step(self, at: Text, block: Definition | None) -> None:
        """Takes a step, and the block that holds it unless another statement opened that."""
        if _starts_line(at):
            indent = _indent(at)
            if block:
                self._check_outdented(at, block)
                self._step_indents.setdefault(block, indent)

            if self._stray and not _is_deeper(indent, _indent(self._stray[1].step.at)):
                self._stray = None
            for closed in filter(self._is_indented, self._closed):
                if self._last_end and self._step_indents[closed] == indent:
                    self._stray = self._stray or (at, closed, self._last_end)
        self._last_step, self._last_end, self._closed = at, None, []

    def note_branch(self, at: Text, owner: Definition) -> None:
        if _starts_line(at):
            indent = _indent(at)
            if _is_deeper(_indent(owner.step.at), indent):
                outer = (each for each in owner.outwards() if each.name == owner.name)
                next(outer)  # This is the owner itself.
                aligned = (each for each in outer if self._step_indents.get(each) == indent)
                if meant := next(aligned, None):
                    message = f"{at.value}() is indented as a branch of {_named(meant)}"
                    advice = "close the inner block with end() first"
                    message += f", but Camel adds it to {_named(owner)}"
                    self._report(at, message, advice, owner)
            if owner.name == "choice":
                self._step_indents.setdefault(owner, indent)
        self._last_end, self._closed = None, []

    def note_end(self, at: Text, before: Definition, after: Definition) -> None:
        # A second end for a block shows that the author thought it was still open.
        if self._stray and _starts_line(at) and _indent(at) == _indent(self._stray[1].step.at):
            step, block, end = self._stray
            message = f"{step.value}() is indented as a step of {_named(block)}"
            cause = f"the {end.value}() at line {end.line} has closed that block"
            self._report(step, f"{message}, but {cause}", f"remove that {end.value}()", block)

        # An end that is aligned with the block shows that the author knew it was still open.
        is_aligned = _starts_line(at) and _indent(at) == _indent(before.step.at)
        if before is self._unclosed and before is not after and is_aligned:
            self.error = self._unclosed = None

        is_meant = _starts_line(at) and not _is_deeper(_indent(at), _indent(before.step.at))
        if before is not after and not is_meant:
            self._closed += filter(None, (before, before.branch))
        self._last_end = at

    def _check_outdented(self, at: Text, block: Definition) -> None:
        owner = block.parent if block.name in BRANCH_OWNERS and block.parent else block
        is_outdented = _indent(owner.step.at).startswith(_indent(at))

        # A saga takes in the rest of its route in any case.
        if not is_outdented or not self._is_indented(block) or block.name in ("route", "saga"):
            return

        message = f"{at.value}() is indented as if it came after {_named(owner)}"
        message += f", but Camel runs it inside {'that block' if owner is block else _named(block)}"
        advice = f"close the {owner.name} with end() before this step"
        if end := self._last_end:
            message += f": the {end.value}() at line {end.line} doesn't close the {owner.name}"
        elif not self.error:
            self._unclosed = owner
        last = [(self._last_step, "end() belongs after this step")] if self._last_step else []
        self._report(end or at, message, advice, owner, *(() if end else last))

    def _is_indented(self, block: Definition) -> bool:
        return _is_deeper(self._step_indents.get(block, ""), _indent(block.step.at))

    def _report(
        self, at: Text, message: str, advice: str, block: Definition, *places: tuple[Text, str]
    ) -> None:
        kind = ParseErrorKind.MISLEADING_INDENTATION
        related = ((block.step.at, f"the {block.name} starts here"), *places)
        error = ParseError(kind, at, message, advice, tolerated=True, related=related)
        self.error = self.error or error


def _named(block: Definition) -> str:
    return f"the {block.name} at line {block.step.at.line}"


def _line_start(at: Text) -> re.Match[str]:
    start = _LINE_START.match(at.source.lines[at.line - 1])
    assert start  # The pattern matches the empty text.
    return start


def _indent(at: Text) -> str:
    return _line_start(at)[1]


def _starts_line(at: Text) -> bool:
    return _line_start(at).end() == at.column - 1


def _is_deeper(indent: str, other: str) -> bool:
    """Tabs and spaces can't be compared, so neither of two such lines is deeper."""
    return indent != other and indent.startswith(other)
