"""Reads the raw AsciiDoc of a catalog jar: the part of the language that Camel's pages use."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile

from kit.knowledge_index.pages import Page
from kit.knowledge_index.readers.outline import Outline

_ATTRIBUTE = re.compile(r":([\w-]+):\s*(.*)")
_HEADING = re.compile(r"(={1,6}) +(\S.*)")
_ANCHOR = re.compile(r"\[(?:\[|#)([\w.:-]+)[^\]]*\]\]?$")
_LISTING = re.compile(r"-{4,}$|\.{4,}$|```")
_LAYOUT = re.compile(r"//|(={4,}|\*{4,}|_{4,}|--|\+|'''|\[.*\])$|(image|ifn?def|endif|ifeval)::")
_ITEM = re.compile(r"(\*+|-|\.+|[0-9]+\.|<[0-9]+>) +")
_LINK = re.compile(r"(?:xref:|link:|(?=https?://))([^\s\[]{1,500})\[([^\]]{0,300})\]")
_INNER_LINK = re.compile(r"<<[^<>,]{1,200},([^<>]{1,200})>>")
_MARKUP = re.compile(r"(`[^`]+`)|(?<![\w*])[*_]{1,2}(?=\w)|(?<=[^\s*_/])[*_]{1,2}(?![\w*])")
_CELL_BORDER = re.compile(r"(?:(?<=\s)[0-9.+^<>]*[am]|^[0-9.+^<>]*[am]?)\||(?<!\\)\|", re.MULTILINE)


def read_asciidoc(path: str, text: str, include: Callable[[str, Outline], None]) -> Page:
    """Reads a page. `include` adds the partials, such as option tables, that the jar lacks."""
    return _Reader(path, include).read(iter(text.splitlines()))


class _Reader:
    def __init__(self, path: str, include: Callable[[str, Outline], None]) -> None:
        self._outline = Outline(path)
        self._include = include
        self._attributes: dict[str, str] = {}
        self._paragraph: list[str] = []
        self._previous = ""

    def read(self, lines: Iterator[str]) -> Page:
        for raw in lines:
            line = raw.strip()
            if not self._read_block(line, lines):
                self._read_prose(line)
            self._previous = line or self._previous

        self._close_paragraph()
        return self._outline.page()

    def _read_block(self, line: str, lines: Iterator[str]) -> bool:
        if _LISTING.match(line):
            self._close_paragraph()
            end = "```" if line.startswith("```") else line
            code = takewhile(lambda other: other.strip() != end, lines)
            language = re.match(r"\[source, ?(\w+)", self._previous)
            self._outline.code(
                "\n".join(other for other in code if not other.startswith("include::")),
                language[1] if language else "",
            )
        elif line.startswith("|==="):
            self._close_paragraph()
            self._read_table(list(takewhile(lambda other: not other.startswith("|==="), lines)))
        elif heading := _HEADING.match(line):
            self._close_paragraph()
            anchor = _ANCHOR.match(self._previous)
            title = self._inline(heading[2])
            self._outline.heading(len(heading[1]), title, anchor[1] if anchor else None)
        elif partial := re.match(r"include::(?:partial\$([\w-]+))?", line):
            self._close_paragraph()
            self._include(partial[1] or "", self._outline)
        else:
            return False
        return True

    def _read_prose(self, line: str) -> None:
        if attribute := _ATTRIBUTE.fullmatch(line):
            self._attributes[attribute[1]] = attribute[2]
        elif not line or _LAYOUT.match(line):
            self._close_paragraph()
        elif item := _ITEM.match(line):
            self._close_paragraph()
            self._paragraph.append(f"- {line[item.end() :]}")
        else:
            self._paragraph.append(re.sub(r"^\.(?=\w)|(?<=:):$", "", line))

    def _read_table(self, lines: list[str]) -> None:
        """Reads a table. Cells can span lines, so the first line or `cols` gives the width."""
        text = "\n".join(lines).strip()
        cells = [self._inline(cell.replace(r"\|", "|")) for cell in _CELL_BORDER.split(text)[1:]]

        width = len(_CELL_BORDER.findall(text.partition("\n")[0]))
        if width < 2 and (columns := re.search(r'cols="([^"]*)"', self._previous)):
            repeated = re.match(r"([0-9]+)\*", columns[1])
            width = int(repeated[1]) if repeated else columns[1].count(",") + 1

        width = max(width, 1)
        self._outline.table([cells[start : start + width] for start in range(0, len(cells), width)])

    def _close_paragraph(self) -> None:
        if self._paragraph:
            self._outline.prose(self._inline(" ".join(self._paragraph)))
            self._paragraph.clear()

    def _inline(self, text: str) -> str:
        def link_text(link: re.Match[str]) -> str:
            self._outline.link(link[1], link[2])
            return link[2].removesuffix("^") or link[1]

        text = re.sub(r"\{([\w-]+)\}", lambda name: self._attributes.get(name[1], name[0]), text)
        text = _INNER_LINK.sub(r"\1", text)
        return _MARKUP.sub(lambda mark: mark[1] or "", _LINK.sub(link_text, text))
