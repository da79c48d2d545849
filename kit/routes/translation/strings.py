"""Applies the methods that remove the indentation of a multi-line string."""

import re
from collections.abc import Callable


def _without_blank_ends(text: str) -> list[str]:
    lines = text.split("\n")
    return lines[not lines[0].strip() : len(lines) - (not lines[-1].strip())]


def _unindented(lines: list[str]) -> str:
    indents = (len(line) - len(line.lstrip()) for line in lines if line.strip())
    indent = min(indents, default=0)
    return "\n".join(line[indent:] for line in lines)


def _without_margin(lines: list[str], margin: str) -> str:
    return "\n".join(re.sub(rf"^\s*+{re.escape(margin)}", "", line) for line in lines)


TRIMMERS: dict[str, Callable[[str, str], str]] = {
    "trimIndent": lambda text, _: _unindented(_without_blank_ends(text)),
    "trimMargin": lambda text, margin: _without_margin(_without_blank_ends(text), margin),
    "stripIndent": lambda text, _: _unindented(text.split("\n")),
    "stripMargin": lambda text, margin: _without_margin(text.split("\n"), margin),
}
"""Kotlin's two methods and Groovy's two. Each takes the text and the margin's character."""
