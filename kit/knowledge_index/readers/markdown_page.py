"""Reads a page of the site's Markdown rendering.

By lines rather than with a CommonMark parser: the site breaks a table's row over many lines
when it lists enum values, which CommonMark takes for the end of the table.
"""

import re
from collections.abc import Iterator
from html import unescape
from itertools import takewhile

from kit.knowledge_index.pages import Page
from kit.knowledge_index.readers.outline import Outline

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_HEADING = re.compile(r"(#{1,6}) +(.*)")
_FENCE = re.compile(r"(```++|~~~++) *+([\w-]*+)[^`]*$")
_ITEM = re.compile(r"([-*+]|[0-9]+\.) +")
_LINK = re.compile(r"(!?)\[((?:[^\[\]\\]|\\.){0,300})\]\(([^()\s]{0,500})[^()]{0,200}\)")
_MARKUP = re.compile(
    r"(`[^`]+`)|\\([!-/:-@\[-`{-~])|\*\*|(?<![\w\\])_(?=\w)|(?<=[^\W_])_(?!\w)|(&\w{2,8};)"
)
_QUOTE_MARKS = re.compile(r"^ {0,8}(> ?)+")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_BULLET = re.compile("^- +")


def read_markdown(path: str, text: str) -> Page:
    outline = Outline(path)
    text = _FRONT_MATTER.sub("", re.sub("\r\n?", "\n", text))
    lines = _with_whole_rows(text.split("\n"))
    paragraph: list[str] = []
    rows: list[list[str]] = []

    def close_block() -> None:
        outline.prose(_inline(" ".join(paragraph), outline))
        outline.table(rows)
        paragraph.clear()
        rows.clear()

    for raw in lines:
        line = _QUOTE_MARKS.sub("", raw).strip()
        if line.startswith("|"):
            if paragraph:
                close_block()
            if line.strip("|-: "):
                cells = _CELL_BORDER.split(line.removesuffix("|"))[1:]
                rows.append([_inline(cell, outline) for cell in cells])
        elif fence := _FENCE.match(line):
            close_block()
            outline.code(_fenced(raw, fence[1], lines), fence[2])
        elif heading := _HEADING.match(line):
            close_block()
            outline.heading(len(heading[1]), _inline(heading[2], outline))
        else:
            if rows or not line or _ITEM.match(line):
                close_block()
            if line:
                paragraph.append(line)

    close_block()
    return outline.page()


def _fenced(opening: str, fence: str, lines: Iterator[str]) -> str:
    """Returns the code up to the closing fence, without the margin of a list or quote."""
    margin = re.compile(rf"^[ >]{{0,{opening.index(fence)}}}")
    code = takewhile(lambda line: not line.lstrip(" >").startswith(fence), lines)
    return "\n".join(margin.sub("", line) for line in code)


def _with_whole_rows(lines: list[str]) -> Iterator[str]:
    """Joins the lines of a row that has fewer cells than its table's header."""
    width = at = 0
    while at < len(lines):
        end = at + 1
        if not lines[at].startswith("|"):
            width = 0
        elif not width:
            width = _borders(lines[at])
        else:
            end = _end_of_row(lines, at, width)

        yield " ".join((lines[at], *(_BULLET.sub("", line) for line in lines[at + 1 : end])))
        at = end


def _end_of_row(lines: list[str], start: int, width: int) -> int:
    """Returns where a row ends. If another row or a heading comes first, it has one line."""
    borders = 0
    for at in range(start, len(lines)):
        if at > start and lines[at].startswith(("|", "#")):
            break
        if (borders := borders + _borders(lines[at])) >= width:
            return at + 1
    return start + 1


def _borders(line: str) -> int:
    return len(_CELL_BORDER.findall(line))


def _inline(text: str, outline: Outline) -> str:
    def link_text(link: re.Match[str]) -> str:
        outline.link(link[3], link[2])
        return "" if link[1] else link[2]

    def unmarked(mark: re.Match[str]) -> str:
        return mark[1] or mark[2] or unescape(mark[3] or "")

    return _MARKUP.sub(unmarked, _LINK.sub(link_text, text))
