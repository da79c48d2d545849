"""Finds what `java.util.regex.Pattern` refuses. Python's `re` has another dialect."""

import re

from kit.routes.model import ParseError, error_at, expression_error

_ESCAPE = r"\\Q.*?(?:\\E|\Z)|\\[pPxNb]\{[^}]*+\}|\\c.|\\."
_TOKEN = re.compile(
    rf"(?P<escape>{_ESCAPE})|(?P<open>\((?:\?(?:<\w*>|<?[=!]|>|[a-zA-Z-]*+:|(?=[a-zA-Z-]*+\))))?)"
    r"|(?P<count>\{(?P<least>[0-9]{1,9})(?:,(?P<most>[0-9]{0,9}))?\}[?+]?)"
    r"|(?P<repeat>[*+?][?+]?)|.",
    re.DOTALL,
)
_IN_CLASS = re.compile(rf"{_ESCAPE}|\[\^?\]?|(?P<range>\w-\w)|.", re.DOTALL)
_NO_ESCAPES = "CEFIJKLMOTUYgijlmoqy"

# With the comments flag, blanks and `#` change what everything means. An empty quote vanishes.
_UNCHECKED = re.compile(r"\(\?[a-zA-Z-]*x|\\Q\\E|\\Q\Z|\{[0-9,]{10}")


def regex_error(pattern: str) -> ParseError | None:
    if _UNCHECKED.search(pattern):
        return None

    groups: list[re.Match[str]] = []
    can_repeat = False
    position = 0
    while token := _TOKEN.match(pattern, position):
        position = token.end()
        if error := _token_error(token, can_repeat):
            return error

        if token["open"]:
            groups.append(token)
        elif token[0] == ")":
            if not groups:
                return error_at(token, "')' closes nothing")
            groups.pop()
        elif token[0] == "[":
            end = _class_end(pattern, token.start())
            if isinstance(end, ParseError):
                return end
            position = end
        can_repeat = not (token["open"] or token["repeat"] or token["count"] or token[0] == "|")
    return error_at(groups[-1], "'(' is never closed") if groups else None


def _token_error(token: re.Match[str], can_repeat: bool) -> ParseError | None:
    if token["repeat"] and not can_repeat:
        return error_at(token, f"'{token[0][0]}' has nothing to repeat")
    if token["most"] and int(token["most"]) < int(token["least"]):
        return error_at(token, f"{token[0]} counts backwards")
    if token[0] == "{":
        return error_at(token, "'{' starts no count such as {2,4}, and needs a backslash")
    return _escape_error(token)


def _escape_error(token: re.Match[str]) -> ParseError | None:
    if token[0] == "\\":
        return error_at(token, "it ends in a lone backslash")
    if len(token[0]) == 2 and token[0][0] == "\\" and token[0][1] in _NO_ESCAPES:
        return error_at(token, f"Java has no escape {token[0]}")
    return None


def _class_end(pattern: str, start: int) -> int | ParseError:
    """Returns where a character class ends. Classes nest, and a leading `]` is literal."""
    depth = 0
    is_plain = True
    for token in _IN_CLASS.finditer(pattern, start):
        if error := _escape_error(token):
            return error

        # After an escape or a dash, the letter may belong to what came before.
        is_plain = is_plain and token[0][0] not in "\\-"
        if token["range"] and is_plain and token[0][0] > token[0][2]:
            return error_at(token, f"the range {token[0]} runs backwards")

        depth += (token[0][0] == "[") - (token[0] == "]")
        if depth == 0:
            return token.end()
    return expression_error(pattern, start, 1, "'[' is never closed")
