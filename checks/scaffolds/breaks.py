"""Breaks routes and their Java code in small ways. It knows nothing of kit's tests."""

import random
import re
from collections.abc import Iterator
from typing import NamedTuple

_STEPS = (
    "to|toD|bean|process|setBody|transform|setHeader|setProperty|setVariable|marshal|unmarshal"
    "|enrich|wireTap|convertBodyTo|removeHeaders?|sort|validate|toF|toV|pollEnrich|claimCheck"
    "|routingSlip|dynamicRouter|recipientList|stop|throwException"
)
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_OPPOSITES = {"==": "!=", "!=": "==", ">": "<", ">=": "<", "<": ">", "<=": ">"}


def _next_number(number: str) -> str:
    return str(int(number) + 1)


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
    "change a number": (r"""constant(?:\(|: "?|>)(\d+)\b""", _next_number),
    "send elsewhere": (
        r"""(?:to(?:\("|: "?| uri=")|uri: "?)(?:mock|file):([\w/]+)""",
        "{}2".format,
    ),
    "change a text after a function": (r"\$\{[^{}\n]*\}[,:]? ([a-z]{3,}) (?!')", "{}x".format),
    "change a limit": (r"(?:\} [<>=]=? |completionSize(?::|=) ?\"?)(\d+)\b", _next_number),
    "misspell a property of the body": (r"\$\{body\.([a-z]\w*)\}", "{}X".format),
}

_OTHER_OPERATORS = {"+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "&&": "||", "||": "&&"}
_OTHER_METHODS = {
    "isGreaterThan": "isLessThan",
    "isEqualTo": "isNotEqualTo",
    "isNull": "isNotNull",
    "startsWith": "endsWith",
    "toUpperCase": "toLowerCase",
    "min": "max",
}
_OTHER_METHODS |= {other: name for name, other in _OTHER_METHODS.items()}

# These patterns see Java code in which each character of a string or a comment is a `#`.
_IN_CODE = {
    "invert a comparison in code": (r" (==|!=|[<>]=?) ", _OPPOSITES.get),
    "change an operator in code": (r'(?<!") ([-+*/%]|&&|\|\|)=? (?!")', _OTHER_OPERATORS.get),
    "change a number in code": (r"(?<![\w.])(\d+)(?![\w.])", _next_number),
    "call another method in code": (rf"\.({'|'.join(_OTHER_METHODS)})\(", _OTHER_METHODS.get),
    "change a text in code": (
        r'(?:(?:[+?:]|return|->) |\.(?:append|prepend|equals|setBody|format|of)\()"(#+)"',
        "{}x".format,
    ),
    "misspell a name in code": (
        r'(?:@Header|\bheader|\.get(?:Header|Property|Variable))\("(#+)"',
        "{}X".format,
    ),
}
_NOT_CODE = re.compile(rf"(?s)\"\"\".*?\"\"\"|{_STRING}|'.'|//[^\n]*|/\*.*?\*/")


class Break(NamedTuple):
    kind: str
    file: str
    line: int
    text: str
    """The whole of the broken file."""


def breaks_of(files: dict[str, str], seed: str) -> list[Break]:
    """Returns every break of the files, in a random order that the seed decides."""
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
        code = _NOT_CODE.sub(lambda it: it[0][0] + "#" * (len(it[0]) - 2) + it[0][-1], text)
        for kind, (pattern, replace) in _IN_CODE.items():
            for start, end in (each.span(1) for each in re.finditer(pattern, code)):
                yield kind, start, end, replace(text[start:end])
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
