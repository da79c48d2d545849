"""Finds the syntax errors that are errors in every version of Java.

tree-sitter's grammar lags behind the language, so its complaint alone proves nothing.
"""

import re

from kit.routes.java_dsl.syntax import JavaFile
from kit.routes.model import ParseError, ParseErrorKind
from kit.sources.text import Text

_TOKEN = re.compile(
    rb'//[^\n]*+|/\*.*?\*/|"""(?:\\.|"(?!"")|[^"\\])*+"""|(?!""")"(?:\\.|[^"\\\n])*+"'
    rb"|'(?:\\.|[^'\\\n])*+'"
    rb'|(?P<unclosed>/\*|"""|")|(?P<opener>[(\[{])|(?P<closer>[)\]}])',
    re.DOTALL,
)
_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}
_UNCLOSED = {b"/*": "comment", b'"""': "text block", b'"': "string"}


def syntax_error(file: JavaFile) -> ParseError | None:
    if not file.root.has_error:
        return None

    found = _unbalanced(file.data) or _missing_semicolon(file)
    if found is None:
        return None

    offset, cause = found
    line = file.data.count(b"\n", 0, offset) + 1
    column = len(file.data[file.data.rfind(b"\n", 0, offset) + 1 : offset].decode()) + 1
    at = Text("", file.source, line, column, line)
    return ParseError(ParseErrorKind.UNREADABLE, at, f"this isn't valid Java: {cause}")


def _unbalanced(data: bytes) -> tuple[int, str] | None:
    opened: list[re.Match[bytes]] = []
    for token in _TOKEN.finditer(data):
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


def _missing_semicolon(file: JavaFile) -> tuple[int, str] | None:
    """After a call that ends its line inside a block. A snippet may leave out its last one."""
    pending = [file.root]
    while pending:
        node = pending.pop()
        if node.type == "block":
            for statement in node.named_children:
                ends_line = file.data[statement.end_byte : statement.end_byte + 1] == b"\n"
                is_call = statement.type == "expression_statement"
                if is_call and ends_line and file.word(statement).endswith(")"):
                    return statement.end_byte, "';' is missing"
        pending += [child for child in node.children if child.has_error and not child.is_error]
    return None
