"""Says in plain words why libyaml refused a file, and where the mistake is.

libyaml reports where it gave up, which can be lines after the mistake. No message repeats a
value from the file, since it may be a secret.
"""

import re

import yaml

from kit.sources.source import Source, StrayBytesError, UnreadableError

MAX_DEPTH = 200

_KEY = r"""\s*(?:- +)*(?:[\w.$-]+|"[^"]*"|'[^']*'):[ \t]+"""

_BAD_ESCAPE = "a backslash in double quotes starts an escape: double it, or use single quotes"

# Plain messages, keyed by the start of libyaml's message.
_PLAIN_WORDS = {
    "found undefined alias": "no anchor has this name: a value that starts with '*' needs quotes",
    "found unknown escape": _BAD_ESCAPE,
    "did not find expected hexdecimal": _BAD_ESCAPE,
    "found character that cannot": "a value that starts with this character needs quotes",
    "did not find expected alphabetic": "a value that starts with '*' or '&' needs quotes",
    "did not find expected comment or line": "a value that starts with '>' or '|' needs quotes",
    "block sequence entries are not": "a list item must start on a line of its own",
    "exceeded maximum nesting": f"it is nested deeper than the limit of {MAX_DEPTH} levels",
}


class UncheckableError(UnreadableError):
    """The file may be right: it is a template, or has YAML 1.2 that libyaml doesn't read."""


def explain(error: yaml.YAMLError, source: Source) -> UnreadableError:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return _bad_character(source)

    problem = error.problem or ""
    line, column = error.problem_mark.line, error.problem_mark.column
    opened = error.context_mark or error.problem_mark
    context = error.context or ""

    if found := _beyond_libyaml(source, error) or _template(source, line, column):
        return found
    if found := _tab(source, line, column):
        return found
    if "quoted scalar" in context and "escape" not in problem and "hexdecimal" not in problem:
        return UnreadableError("this quote is never closed", opened.line + 1, opened.column + 1)
    if "simple key" in context:
        cause = "this line needs a colon and a space after its key, or the indentation of a value"
        return UnreadableError(cause, opened.line + 1, opened.column + 1)
    if found := _unquoted_value(source, opened.line if "flow" in context else line, column):
        return found
    if "flow" in context and _line(source, line)[:column].endswith("$"):
        cause = "within { } or [ ], a value that holds '${' needs quotes"
        return UnreadableError(cause, line + 1, column)
    if "flow" in context and "expected ','" in problem:
        cause = "this bracket is never closed, or a comma is missing within it"
        return UnreadableError(cause, opened.line + 1, opened.column + 1)

    return _in_plain_words(source, problem, context, line, column)


def _in_plain_words(
    source: Source, problem: str, context: str, line: int, column: int
) -> UnreadableError:
    for start, cause in _PLAIN_WORDS.items():
        if problem.startswith(start):
            return UnreadableError(cause, line + 1, column + 1)
    if problem.startswith("mapping values"):
        return _stray_colon(source, line, column)
    if "block" in context or "document start" in problem:
        return _out_of_line(source, line, column)
    return UnreadableError(f"it is not valid YAML: {problem}", line + 1, column + 1)


def _line(source: Source, index: int) -> str:
    return source.lines[index] if 0 <= index < len(source.lines) else ""


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _bad_character(source: Source) -> UnreadableError:
    for number, text in enumerate(source.lines, 1):
        if found := re.search("[\udc80-\udcff]", text):
            cause = "this character is not in UTF-8: save the file as UTF-8"
            return StrayBytesError(cause, number, found.start() + 1)
        if found := re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]", text):
            cause = f"YAML doesn't allow the control character U+{ord(found[0]):04X}"
            return UnreadableError(cause, number, found.start() + 1)
    return UnreadableError("it is not text in UTF-8 or UTF-16")


def _beyond_libyaml(source: Source, error: yaml.MarkedYAMLError) -> UnreadableError | None:
    mark = error.problem_mark
    if mark and error.problem == "second occurrence":
        cause = "kit can't read a file that defines an anchor twice: give this one another name"
        return UncheckableError(cause, mark.line + 1, mark.column + 1)

    for number, text in enumerate(source.lines[: mark.line if mark else 0], 1):
        if found := re.search("[\x85\u2028\u2029]", text):
            cause = f"kit takes the character U+{ord(found[0]):04X} for a line break: escape it"
            return UncheckableError(cause, number, found.start() + 1)
    return None


def _template(source: Source, line: int, column: int) -> UnreadableError | None:
    if re.match(r"@[\w.-]+@", _line(source, line)[column:]):
        cause = "this is a placeholder for Maven to fill in: put it in quotes, so that it is YAML"
        return UncheckableError(cause, line + 1, column + 1)

    action = r"\{\{-?\s*(?:if|range|with|include|define|template|toYaml) "
    for number, text in enumerate(source.lines[: line + 1], 1):
        if found := re.search(action, text):
            cause = "it is a Helm template: check what `helm template` makes of it"
            return UncheckableError(cause, number, found.start() + 1)
    return None


def _tab(source: Source, line: int, column: int) -> UnreadableError | None:
    found = re.match(r"[ -]*[\t\xa0]", _line(source, line))
    if not found or column < found.end() - 1:
        return None
    character = "a tab" if found[0].endswith("\t") else "a no-break space"
    cause = f"this line is indented with {character}, and YAML allows only spaces"
    return UnreadableError(cause, line + 1, found.end())


def _unquoted_value(source: Source, line: int, column: int) -> UnreadableError | None:
    text = _line(source, line)
    key = re.match(_KEY, text) or re.match(r"\s*- +", text)
    if key and text.startswith("{{", key.end()):
        cause = "a value that starts with '{{' needs quotes, or YAML reads it as a map"
        return UnreadableError(cause, line + 1, key.end() + 1)
    if key and re.match(r"\[[^\]]*\]\s*[^\s#,\]}]", text[key.end() :]) and column > key.end():
        cause = "a value that starts with '[' needs quotes, or YAML reads it as a list"
        return UnreadableError(cause, line + 1, key.end() + 1)
    return None


def _stray_colon(source: Source, line: int, column: int) -> UnreadableError:
    text = _line(source, line)
    key = re.match(_KEY, text)
    if key and key.end() <= column:
        cause = "a value with a colon before a space, or at its end, needs quotes"
        return UnreadableError(cause, line + 1, column + 1)

    # The line was taken for more of the plain value above it.
    above = next((it for it in range(line - 1, -1, -1) if _line(source, it).strip()), line)
    if not re.match(_KEY, _line(source, above)):
        cause = "this line needs a colon and a space after its key"
        return UnreadableError(cause, above + 1, _indent(_line(source, above)) + 1)
    cause = "this line is indented deeper than the key above it, which already has a value"
    return UnreadableError(cause, line + 1, _indent(text) + 1)


def _out_of_line(source: Source, line: int, column: int) -> UnreadableError:
    text = _line(source, line)
    if column <= _indent(text):
        cause = "this line is not indented like the keys or items that it belongs with"
        return UnreadableError(cause, line + 1, column + 1)

    # A quote that lost its end takes in every line up to the next quote.
    for index in range(line, -1, -1):
        key = re.match(_KEY + "([\"'])", above := _line(source, index))
        if key and key[1] not in above[key.end() :] and index < line:
            return UnreadableError("this quote is never closed", index + 1, key.end())
        if key and index < line:
            break

    cause = "text follows the end of the value: quote the whole value, and escape quotes within it"
    return UnreadableError(cause, line + 1, column + 1)
