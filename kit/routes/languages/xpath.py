"""Finds what is wrong in every version of XPath, and what only later versions have.

Camel runs XPath 1.0 on the JDK, and 3.1 once Saxon is on the class path, which kit may not see.
So a parser of 1.0, such as lxml's, would refuse expressions that run.
"""

import re

from kit.routes.model import ParseError, error_at, expression_error

ELEMENT_PATH = re.compile(r"(?://?[\w:.-]+(?:\[[^\[\]]*\])*)+")
"""A path from the root that selects elements, and neither attributes nor text."""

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

_LATER_FUNCTIONS = """
    abs avg compare current-date current-dateTime current-group current-grouping-key current-time
    data day-from-date distinct-values empty encode-for-uri ends-with exists format-date
    format-dateTime format-time index-of lower-case matches max min month-from-date replace reverse
    round-half-to-even string-join subsequence tokenize upper-case year-from-date
"""
_LATER = re.compile(
    rf"(?<![\w:$.-])({'|'.join(_LATER_FUNCTIONS.split())})\s*\("
    r"|(?:^|[(\[,])\s*(if(?=\s*\()|(?:for|some|every)(?=\s+\$))"
    r"|[\w)\]'](?<!\bor)(?<!\band)\s+(eq|ne|lt|le|gt|ge)\s+(?=['0-9$])"
)
_RESULTS = {
    "String": "concat local-name name normalize-space string substring substring-after "
    "substring-before translate",
    "Double": "ceiling count floor number round string-length sum",
    "Boolean": "boolean contains not starts-with",
}
_MAX_NESTING = 10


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

    last = _LAST.search(without_strings(path))
    if last is None:
        return None
    return expression_error(path, last.start(), 1, f"'{last[0].strip()}' has nothing on its right")


def _foreign(token: re.Match[str]) -> ParseError | None:
    if token[0][0] != "[":
        return error_at(token, _FOREIGN[token[0].strip()])

    # Anywhere but after a step, `[]` is an empty array of XPath 3.1.
    follows_step = re.search(r"[/@][\w.:-]+\Z", token.string[: token.start()][-200:])
    return error_at(token, "the predicate is empty") if follows_step else None


def without_strings(path: str) -> str:
    """Blanks out the string literals with quotes, so that offsets stay the same."""
    return _STRINGS.sub(lambda string: "'" * len(string[0]), path)


def later_feature(path: str) -> re.Match[str] | None:
    """Returns the first function or operator that XPath 1.0 lacks, as the match's last group."""
    return _LATER.search(without_strings(path))


def scalar_type(path: str) -> str | None:
    """Returns `String`, `Double` or `Boolean` if the expression certainly gives no nodes."""
    outline = without_strings(path).strip()
    for _ in range(_MAX_NESTING):
        outline = re.sub(r"\([^()\[\]]*\)|\[[^()\[\]]*\]", "\0", outline)
    if re.search(r"[=<>]|[\w\0'] (?:and|or) ", outline):
        return "Boolean"
    if re.search(r"\+|[\w\0] (?:div|mod|-|\*) ", outline):
        return "Double"
    name = outline.removesuffix("\0") if outline.endswith("\0") else ""
    return next((kind for kind, names in _RESULTS.items() if name in names.split()), None)
