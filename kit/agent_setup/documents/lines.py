"""Adds lines to the end of a text, and takes them out again as if they had never been there."""

import re


def newline_of(text: str) -> str:
    """Returns the text's first line ending."""
    found = re.search(r"\r\n|\r|\n", text)
    return found[0] if found else "\n"


def split_lines(text: str) -> list[str]:
    """Returns the lines with their endings. `str.splitlines` also splits at form feeds."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def insert_lines(text: str, at: int, lines: str) -> str:
    """Inserts at the start of a line, or at the end. A missing final newline stays missing."""
    newline = newline_of(text)
    lines = lines.replace("\n", newline)
    if at and text[at - 1] not in "\r\n":
        return text + newline + lines
    return text[:at] + lines + newline + text[at:]


def append_paragraph(text: str, lines: str) -> str:
    """Adds the lines at the end, after a blank one."""
    return insert_lines(text, len(text), f"\n{lines}" if text else lines)


def cut_lines(text: str, start: int, end: int) -> str:
    """Undoes `insert_lines`. The span holds whole lines, with their ends."""
    if text[end - 1] not in "\r\n":
        return _without_line_end(text[:start])
    return text[:start] + text[end:]


def cut_paragraph(text: str, start: int, end: int) -> str:
    """Undoes `append_paragraph`."""
    before = _without_line_end(text[:start])
    return cut_lines(text, len(before) if before.endswith(("\r", "\n")) else start, end)


def _without_line_end(text: str) -> str:
    return text.removesuffix("\n").removesuffix("\r")
