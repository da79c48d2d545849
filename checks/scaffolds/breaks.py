"""Breaks a route file in small ways. It works on the text, and knows nothing of kit's tests."""

import random
import re
from collections.abc import Iterator
from typing import NamedTuple

_STEPS = (
    "to|toD|bean|process|setBody|transform|setHeader|setProperty|setVariable|marshal|unmarshal"
    "|enrich|wireTap|convertBodyTo|removeHeaders?|sort|validate"
)
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_OPPOSITES = {"==": "!=", "!=": "==", ">": "<", ">=": "<", "<": ">", "<=": ">"}

# Each kind has a pattern, and what replaces its first group.
_REPLACEMENTS = {
    "misspell a name that is set": (
        r"""(?:\.set(?:Header|Property|Variable)\("|set(?:Header|Property|Variable)"""
        r"""(?::\s+name: "?| name="))(\w+)""",
        lambda name: f"{name}X",
    ),
    "misspell a name that is read": (
        r"\$\{(?:headers?\.|exchangeProperty\.|variable\.|body\[)([A-Za-z]\w*)",
        lambda name: f"{name}X",
    ),
    "invert a comparison": (r"\} (==|!=|[<>]=?) ", _OPPOSITES.get),
    "change a text": (
        r"""(?:(?:constant|simple)(?:\("|: "?|>))(?![\w-]+:|true|false)([A-Za-z]\w*)""",
        lambda word: f"{word}x",
    ),
    "change a number": (r"""constant(?:\(|: "?|>)(\d+)\b""", lambda number: str(int(number) + 1)),
    "send elsewhere": (
        r"""(?:to(?:\("|: "?| uri=")|uri: "?)(?:mock|file):([\w/]+)""",
        "{}2".format,
    ),
}


class Break(NamedTuple):
    kind: str
    file: str
    line: int
    text: str
    """The whole of the broken file."""


def breaks_of(files: dict[str, str], seed: str) -> list[Break]:
    """Returns every break of the route files, in a random order that the seed decides."""
    found = [
        Break(kind, name, text.count("\n", 0, start) + 1, text[:start] + new + text[end:])
        for name, text in sorted(files.items())
        for kind, start, end, new in _edits(name, text)
    ]
    random.Random(seed).shuffle(found)
    return found


def _edits(name: str, text: str) -> Iterator[tuple[str, int, int, str]]:
    for kind, (pattern, replace) in _REPLACEMENTS.items():
        for match in re.finditer(pattern, text):
            yield kind, *match.span(1), replace(match[1])

    if name.endswith(".java"):
        spans = (_java_step(text, it) for it in re.finditer(rf"(?<=[)\s])\.({_STEPS})\(", text))
    elif name.endswith(".xml"):
        element = rf"(?s)<({_STEPS})\b(?:[^>]*/>|.*?</\1>)"
        spans = (each.span() for each in re.finditer(element, text))
    else:
        item = rf"(?m)^( +)- (?:{_STEPS}):.*\n(?:\1  .*\n)*"
        spans = (each.span() for each in re.finditer(item, text))
    for start, end in spans:
        yield "remove a step", start, end, ""


def _java_step(text: str, call: re.Match[str]) -> tuple[int, int]:
    """A call with no arguments, such as `.marshal()`, is completed by the next one."""
    end = _closing(text, call.end())
    if end == call.end() + 1 and (clause := re.compile(r"\s*\.\w+\(").match(text, end)):
        end = _closing(text, clause.end())
    return call.start(), end


def _closing(text: str, start: int) -> int:
    depth = 1
    for token in re.compile(rf"{_STRING}|'.'|[()]").finditer(text, start):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth == 0:
            return token.end()
    return len(text)
