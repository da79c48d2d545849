"""Finds what Jayway's JsonPath, which Camel uses, refuses to compile.

Jayway is far more lenient than RFC 9535 and drops some of what it can't read, so only the start of
a path is followed: up to the first step that isn't plainly right or plainly wrong.
"""

import re

from kit.routes.model import ParseError, error_at, expression_error

_STEP = re.compile(r"\.\.?(?:[\w@$:-]++(?!\()|\*)|\[(?:\*|-?[0-9]++|'[\w .-]++')\]")
_FILTER = re.compile(r"""\[\?\((?:'[^'\\]*+'|"[^"\\]*+"|[^'"()\[\]/\\])*+""")
_SINGLE_EQUALS = re.compile(r"""'[^']*+'|"[^"]*+"|(?<![=!<>])(?P<equals>=)(?![=~])""")


def jsonpath_error(path: str) -> ParseError | None:
    """Returns the first error. Camel's short form (no `$`) and templates (`${`) are skipped."""
    if not path.startswith("$") or "${" in path or "$simple{" in path:
        return None
    if path.endswith("."):
        return expression_error(path, len(path) - 1, 1, "a path can't end in a dot")
    if path[1:2] not in ("", ".", "["):
        return expression_error(path, 1, 1, "'$' has to be followed by '.' or '['")

    position, last = 1, ""
    while step := _STEP.match(path, position):
        position, last = step.end(), step[0]

    rest = path[position:]
    if rest.startswith("..."):
        return expression_error(path, position, 1, "a name is missing between the dots")
    if rest.startswith(" ") and last.startswith(".") and not last.endswith("*"):
        return expression_error(
            path, position, 1, "a path can't hold a space: compare in a filter, as in [?(@.a > 1)]"
        )
    if rest.startswith("[") and "]" not in rest and len(rest) > 1:
        return expression_error(path, position, 1, "'[' is never closed")
    return _filter_error(path, position)


def _filter_error(path: str, start: int) -> ParseError | None:
    found = _FILTER.match(path, start)
    if found is None:
        return None

    if path[found.end() :] == "]":
        return expression_error(path, start + 2, 1, "'(' is never closed")
    for token in _SINGLE_EQUALS.finditer(path, start, found.end()):
        if token["equals"] and re.fullmatch(r"\[\?\(\s*@[\w.]+\s*", path[start : token.start()]):
            return error_at(token, "a filter compares with '==', not '='")
    return None
