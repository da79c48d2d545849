"""Java's string literals, and the methods of String that kit imitates."""

import re
from collections.abc import Sequence
from itertools import takewhile

from kit.sources.text import COMPUTED, INJECTION

MAX_LENGTH = 2**20

_ESCAPE = re.compile(r"\\(?:u+([0-9a-fA-F]{4})|([0-3][0-7]{2}|[0-7]{1,2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "s": " ", "\n": ""}
_SPECIFIER = re.compile(r"%(?:(\d{1,4})\$)?([-#+ 0,(<]*+\d*+(?:\.\d+)?[tT]?)([a-zA-Z%])")


def string_value(literal: str) -> str:
    """Returns the value of a string, character or text block literal, given with its quotes."""
    content = _text_block(literal[3:-3]) if literal.startswith('"""') else literal[1:-1]
    if "\\" not in content:
        return content

    # Java writes a character beyond U+FFFF as two escapes.
    units = _ESCAPE.sub(_unescaped, content)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _text_block(content: str) -> str:
    lines = content.split("\n")[1:]

    # The closing quotes' line counts for the indentation even when it is blank.
    counted = [line for line in lines[:-1] if line.strip()] + lines[-1:]
    indent = min((len(line) - len(line.lstrip()) for line in counted), default=0)
    return "\n".join(line[indent:].rstrip() for line in lines)


def _unescaped(escape: re.Match[str]) -> str:
    hexadecimal, octal, letter = escape.groups()
    if letter:
        return _ESCAPED.get(letter, letter)
    return chr(int(hexadecimal, 16) if hexadecimal else int(octal, 8))


def formatted(template: str, arguments: Sequence[str]) -> str:
    """Imitates `String.format`. An argument that is padded or rounded counts as computed."""
    remaining = iter(arguments)

    def filled(specifier: re.Match[str]) -> str:
        index, style, conversion = specifier.groups()
        if conversion in "%n" and not style:
            return "%" if conversion == "%" else "\n"

        if index:
            value = arguments[int(index) - 1] if 0 < int(index) <= len(arguments) else COMPUTED
        else:
            value = COMPUTED if "<" in style else next(remaining, COMPUTED)
        return value if conversion in "sd" and not style else COMPUTED

    # A computed part may hold specifiers of its own, after which the order is unknown.
    known, computed, rest = template.partition(COMPUTED)
    start = _SPECIFIER.sub(filled, known)
    remaining = iter(())
    return start + computed + _SPECIFIER.sub(filled, rest)


def is_known(value: str) -> bool:
    return COMPUTED not in value and not INJECTION.search(value)


def string_method(name: str, value: str, arguments: list[str]) -> str:
    """Returns what a method of String or StringBuilder returns when it is called on `value`."""
    if name == "formatted":
        return formatted(value, arguments)
    if name in ("concat", "append") and len(arguments) == 1:
        return value + arguments[0]
    if name in ("trim", "strip"):
        return value.strip()
    if name in ("toString", "intern"):
        return value

    if not all(map(is_known, (value, *arguments))):
        return COMPUTED
    if name in ("toLowerCase", "toUpperCase") and not arguments:
        return value.lower() if name == "toLowerCase" else value.upper()
    if name == "replace" and len(arguments) == 2 and len(value) * len(arguments[1]) < MAX_LENGTH:
        return value.replace(arguments[0], arguments[1])
    return COMPUTED


def common_start(values: Sequence[str]) -> str:
    """Returns what is known of a value that is one of several."""
    if len(set(values)) == 1:
        return values[0]

    # A property's mark or a placeholder must not be cut in two.
    same = takewhile(lambda letters: len(set(letters)) == 1, zip(*values, strict=False))
    start = re.sub("\ufff9[^\ufffb]*$", "", "".join(letters[0] for letters in same))
    is_cut = start.count("{") != start.count("}")
    return (re.split(r"\$?\{", start)[0] if is_cut else start) + COMPUTED
