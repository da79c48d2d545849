"""Parses Java with tree-sitter, and finds syntax errors.

The parser runs within limits, because it ends the process when it runs out of memory. For text
that is far from valid Java, its time and memory grow with the square of the length.
"""

import re
from itertools import accumulate, islice
from time import thread_time

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from kit.sources.source import UnreadableError

JAVA = Language(tree_sitter_java.language())

MAX_TOKENS = 750_000
MAX_BRACKETS = 500
MAX_COMMAS = 100_000

# The time limit for each stretch of bytes. Valid Java needs about a hundredth of it.
_STRETCH_BYTES = 2**16
_STRETCH_SECONDS = 0.5

_TEXT_BLOCK = rb'"{3}(?:[^"\\]++|\\(?s:.)|"(?!""))*+(?:"{3})?'
_STRING = rb'"(?:\\.|[^"\n])*+"?'
_CHARACTER = rb"'(?:\\.|[^'\n]){1,6}'"
_COMMENT = rb"/\*(?s:.*?)(?:\*/|\Z)|//.*+"
_NOT_CODE = b"|".join((_TEXT_BLOCK, _STRING, _CHARACTER, _COMMENT))
_TOKEN = _NOT_CODE + rb"|\w++|\S"
_NOT_BRACKETS = bytes(set(range(256)).difference(b"()[]{}"))
_DEPTHS = bytes.maketrans(b"([{)]}", b"\x01\x01\x01\xff\xff\xff")

_DELIMITER = re.compile(
    rb'//[^\n]*+|/\*.*?\*/|"""(?:\\.|"(?!"")|[^"\\])*+"""|(?!""")"(?:\\.|[^"\\\n])*+"'
    rb"|'(?:\\.|[^'\\\n])*+'"
    rb'|(?P<unclosed>/\*|"""|")|(?P<opener>[(\[{])|(?P<closer>[)\]}])',
    re.DOTALL,
)
_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}
_UNCLOSED = {b"/*": "comment", b'"""': "text block", b'"': "string"}


def parse_java(data: bytes) -> Node:
    if len(data) > MAX_TOKENS and any(islice(re.finditer(_TOKEN, data), MAX_TOKENS, None)):
        raise UnreadableError(f"it has more than the limit of {MAX_TOKENS:,} words and signs")
    # Each argument of `to` is a step.
    if data.count(b",") > MAX_COMMAS and _only_code(data).count(b",") > MAX_COMMAS:
        raise UnreadableError(f"it has more than the limit of {MAX_COMMAS:,} commas")
    if sum(map(data.count, (b"(", b"[", b"{", b"<"))) > MAX_BRACKETS and _nests_too_deep(data):
        raise UnreadableError(f"its brackets nest deeper than the limit of {MAX_BRACKETS}")

    start, deadline = 0, thread_time() + _STRETCH_SECONDS

    def is_stuck(offset: int, _: bool) -> bool:
        nonlocal start, deadline
        if offset - start > _STRETCH_BYTES:
            start, deadline = offset, thread_time() + _STRETCH_SECONDS
        return thread_time() > deadline

    # Only a parser that is given its text in pieces reports its progress.
    def piece(offset: int, _: object) -> bytes:
        return data[offset : offset + _STRETCH_BYTES]

    try:
        return Parser(JAVA).parse(piece, progress_callback=is_stuck).root_node
    except ValueError as error:
        line = data.count(b"\n", 0, start) + 1
        raise UnreadableError("it is too far from being Java to be parsed", line) from error


def _only_code(data: bytes) -> bytes:
    return re.sub(_NOT_CODE, b"", data)


def _nests_too_deep(data: bytes) -> bool:
    code = _only_code(data)
    steps = memoryview(code.translate(_DEPTHS, _NOT_BRACKETS)).cast("b")
    if max(accumulate(steps), default=0) > MAX_BRACKETS:
        return True

    # Any `<` may open type arguments, up to the end of its statement.
    statements = re.sub(rb"<[<=]|->", b"", code).split(b";")
    return any(each.count(b"<") - each.count(b">") > MAX_BRACKETS for each in statements)


def check_syntax(root: Node, data: bytes) -> None:
    """Raises UnreadableError for a syntax error that is an error in every version of Java.

    tree-sitter's grammar lags behind the language, so its own errors alone prove nothing.
    """
    found = root.has_error and (_unbalanced(data) or _missing_semicolon(root, data))
    if not found:
        return

    offset, cause = found
    line = data.count(b"\n", 0, offset) + 1
    column = len(data[data.rfind(b"\n", 0, offset) + 1 : offset].decode()) + 1
    raise UnreadableError(f"this isn't valid Java: {cause}", line, column)


def _unbalanced(data: bytes) -> tuple[int, str] | None:
    opened: list[re.Match[bytes]] = []
    for token in _DELIMITER.finditer(data):
        if token.lastgroup == "unclosed":
            return token.start(), f"the {_UNCLOSED[token[0]]} is never closed"
        if token.lastgroup == "opener":
            opened.append(token)
        elif token.lastgroup == "closer":
            if not opened or (opened[-1][0] == b"{" and token[0] != b"}"):
                return token.start(), f"'{token[0].decode()}' closes nothing"
            if _CLOSERS[opened[-1][0]] != token[0]:
                break
            opened.pop()

    if opened:
        return opened[-1].start(), f"'{opened[-1][0].decode()}' is never closed"
    return None


def _missing_semicolon(root: Node, data: bytes) -> tuple[int, str] | None:
    """Finds a call that ends a line of a block without `;`. A snippet may omit its last one."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type == "block":
            for statement in node.named_children:
                ends_line = data[statement.end_byte : statement.end_byte + 1] == b"\n"
                is_call = statement.type == "expression_statement"
                if is_call and ends_line and data.endswith(b")", 0, statement.end_byte):
                    return statement.end_byte, "';' is missing"
        pending += [child for child in node.children if child.has_error and not child.is_error]
    return None
