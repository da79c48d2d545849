"""Finds what is wrong in every version of XPath.

Camel runs XPath 1.0 on the JDK, and 3.1 once Saxon is on the class path, which kit may not see.
So a parser of 1.0, such as lxml's, would refuse expressions that run.
"""

import re

from kit.routes.model import ParseError, error_at, expression_error

_TOKEN = re.compile(
    r"""'[^']*+'|"[^"]*+"|(?P<quote>['"])|(?P<foreign>==|&&|<>|///|\[\s*+\]|@\s*+(?![\w*]))"""
    r"|(?P<open>[(\[])|(?P<close>[)\]])"
)
_LAST = re.compile(r"(?:[=<>|,]|::|//|(?<=[\w\])])/)\s*+(?=[)\]]|\Z)")
_STRINGS = re.compile(r"""'[^']*+'|"[^"]*+\"""")
_FOREIGN = {
    "==": "XPath compares with '=', not '=='",
    "&&": "XPath has 'and', not '&&'",
    "<>": "XPath has '!=', not '<>'",
    "///": "a step is missing between the slashes",
    "@": "'@' has to be followed by an attribute's name",
}
_OPENERS = {")": "(", "]": "["}


def xpath_error(path: str) -> ParseError | None:
    # Comments and the braces of XPath 3 can hold anything.
    if "(:" in path or "{" in path:
        return None

    opened: list[re.Match[str]] = []
    for token in _TOKEN.finditer(path):
        if token["quote"]:
            return error_at(token, f"the quote {token[0]} is never closed")
        if token["open"]:
            opened.append(token)
        elif token["close"] and (not opened or opened.pop()[0] != _OPENERS[token[0]]):
            return error_at(token, f"'{token[0]}' closes nothing")
        elif token["foreign"] and (error := _foreign(token)):
            return error
    if opened:
        return error_at(opened[-1], f"'{opened[-1][0]}' is never closed")

    last = _LAST.search(_STRINGS.sub(lambda string: "'" * len(string[0]), path))
    if last is None:
        return None
    return expression_error(path, last.start(), 1, f"'{last[0].strip()}' has nothing on its right")


def _foreign(token: re.Match[str]) -> ParseError | None:
    if token[0][0] != "[":
        return error_at(token, _FOREIGN[token[0].strip()])

    # Anywhere but after a step, `[]` is an empty array of XPath 3.1.
    follows_step = re.search(r"[/@][\w.:-]+\Z", token.string[: token.start()][-200:])
    return error_at(token, "the predicate is empty") if follows_step else None
