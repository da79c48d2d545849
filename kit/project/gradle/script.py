"""A Groovy or Kotlin script as statements, each with the blocks that it is in."""

import re
from collections.abc import Iterator

from kit.record import Record
from kit.sources.source import Source, UnreadableError

MAX_BYTES = 2**18
MAX_NESTING = 100
MAX_HEADER = 2000

# A double-quoted string may hold code in `${...}`, and that code may hold quotes.
STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:\$\{[^{}\n]*+\}|[^"\\\n]|\\.)*+\""""
_TOKEN = re.compile(
    rf"""(?P<comment>//[^\n]*|/\*(?s:.*?)(?:\*/|\Z))|(?s:\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z))"""
    rf"""|{STRING}|["'][^\n]*|[^\n;{{}}()\[\]"'/]+|(?s:.)"""
)
_CONTINUATION = re.compile(r"[ \t]*+(?:[?:{]|\.[A-Za-z])")
_PARAMETERS = r"(?:[\w.]+ )?(\w+|\(?\w+, *(?:\w+ )?\w+\)?) *->\s*"
_ALWAYS_RUN = re.compile(
    r"(?:(?:project\.)?(?:dependencies|dependencyManagement(?:\.\w+)?|ext|extra\.apply)"
    r"|constraints|imports"
    r"|allprojects|subprojects|project\s*\([^()]*\)|buildscript|plugins|apply|dependencySet\b.*"
    r"|configure<[\w.]*DependencyManagementExtension>|the<[\w.]*DependencyManagementExtension>.*"
    r"|(?:(?:configurations|all|configureEach|runtimeClasspath|resolutionStrategy|eachDependency)"
    r"\.?){1,5})(?: \w+ ->)?"
)


class Line(Record, frozen=True):
    """One statement. A statement that opens a block is listed too, without the block."""

    text: str
    blocks: tuple[str, ...]
    number: int


def statements(source: Source) -> Iterator[Line]:
    if len(source.data) > MAX_BYTES:
        raise UnreadableError(f"it is larger than the limit of {MAX_BYTES >> 10} KiB")

    script = "\n".join(source.lines) + "\n;"
    blocks: list[tuple[str, int]] = []
    pieces: list[str] = []
    depth, number, start = 0, 1, 1

    for token in _TOKEN.finditer(script):
        word = token[0]
        if word == "\n" and pieces and _goes_on(pieces, depth, script, token.end()):
            word = " "

        if word in "{};\n":
            text = _without_parameter("".join(pieces).strip(), blocks)
            if word == "{" and depth and text.endswith(","):
                text = text[:-1] + ")" * depth  # A closure as the last argument, in the brackets.
            if text:
                yield _line(text, tuple(header for header, _ in blocks), start)
            pieces = []
            depth = _after(word, text, depth, blocks, number)
        elif not token["comment"] and (pieces or word.strip()):
            start = start if pieces else number
            depth = max(0, depth + (word in "([") - (word in ")]"))
            if word.strip() or pieces[-1].strip()[-1:] not in ",+=":
                pieces.append(word)
        number += token[0].count("\n")


def _goes_on(pieces: list[str], depth: int, script: str, position: int) -> bool:
    """Returns whether a statement goes on after the end of its line."""
    if depth > 0 or pieces[-1].rstrip().endswith((",", "+", "=", "?", "?:", ".")):
        return True
    if pieces[0].lstrip().startswith(("if", "else")) and len(pieces) < 200:
        head, rest = _split_head("".join(pieces).strip())
        if head and not rest:
            return True
    return bool(_CONTINUATION.match(script, position))


def _without_parameter(text: str, blocks: list[tuple[str, int]]) -> str:
    """Moves a closure's `name ->` or `key, value ->` from its first statement to its header."""
    parameter = re.match(_PARAMETERS, text)
    if not parameter or not blocks or blocks[-1][0].startswith(("when", "switch")):
        return text
    header, depth = blocks[-1]
    blocks[-1] = f"{header} {parameter[1]} ->", depth
    return text[parameter.end() :]


def _line(text: str, blocks: tuple[str, ...], number: int) -> Line:
    """Builds a statement. A condition without braces counts as a block."""
    head, rest = _split_head(text)
    return Line(rest, (*blocks, head), number) if head and rest else Line(text, blocks, number)


def _split_head(text: str) -> tuple[str, str]:
    """Splits `if (a) b` into its condition, which may be empty, and its statement."""
    if not re.match(r"(?:else\s+)?if\s*\(", text):
        return ("else", text[4:].strip()) if re.match(r"else\b", text) else ("", text)

    depth = 0
    for token in re.finditer(rf"{STRING}|[()]", text):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth == 0:
            return text[: token.end()], text[token.end() :].strip()
    return "", text


def _after(end: str, text: str, depth: int, blocks: list[tuple[str, int]], line: int) -> int:
    """Enters or leaves a block, and returns the bracket depth to continue with."""
    if end == "{":
        # Each statement in a block is matched with its header, so a huge one would cost minutes.
        blocks.append((text if len(text) <= MAX_HEADER else "if", depth))
        if len(blocks) > MAX_NESTING:
            raise UnreadableError(f"it is nested deeper than {MAX_NESTING} levels", line)
    return blocks.pop()[1] if end == "}" and blocks else 0


def uncertain(blocks: tuple[str, ...]) -> tuple[str, ...]:
    """Returns the blocks that may not run, such as conditions, loops and functions."""
    return tuple(block for block in blocks if not _ALWAYS_RUN.fullmatch(block))


def literals(text: str) -> list[str]:
    return [found[1:-1] for found in re.findall(STRING, text)]


def split(text: str, separator: str) -> list[str]:
    """Splits the text at the separators that are outside strings and brackets."""
    parts, start, depth = [], 0, 0
    for token in re.finditer(rf"{STRING}|[()\[\]]|{re.escape(separator)}", text):
        depth += (token[0] in "([") - (token[0] in ")]")
        if token[0] == separator and depth == 0:
            parts.append(text[start : token.start()].strip())
            start = token.end()
    return [*parts, text[start:].strip()]


def call_of(text: str) -> tuple[str, str]:
    """Returns the name and the arguments of `name(arguments)` or Groovy's `name arguments`."""
    call = re.fullmatch(r"""(?s)["']?([\w.]++)["']?(?:\s*+\((.*)\)|\s++(.*))""", text)
    return (call[1], (call[2] or call[3] or "").strip()) if call else (text, "")
