"""Collects the headings and blocks that a reader meets, and makes a page of them."""

import re
from collections import Counter
from collections.abc import Sequence

from kit.knowledge_index.pages import Block, BlockKind, Page, PageKind, Section, kind_of, name_of
from kit.plain_text import one_line, plain

# The site gives each row of these generated tables an anchor of its own.
_ROW_ANCHORS = {
    "Component Options": "_component_option_",
    "Path Parameters": "_endpoint_path_option_",
    "Query Parameters": "_endpoint_query_option_",
    "Message Headers": "_endpoint_header_",
}
_BREADCRUMB = 40
_LONGEST_HEADING = 160
_ISSUE_KEY = re.compile("CAMEL-[0-9]+")


class Outline:
    def __init__(self, path: str) -> None:
        self._path = path
        self._kind = kind_of(path)
        self._title = ""
        self._trail: list[tuple[int, str]] = []
        self._blocks: list[Block] = []
        self._sections: list[tuple[tuple[str, ...], str, list[Block]]] = [((), "", self._blocks)]
        self._anchors: Counter[str] = Counter()
        self._links: dict[str, None] = {}
        self._link_texts: dict[str, str] = {}
        self._describes: list[tuple[str, str]] = []

    def heading(self, level: int, text: str, anchor: str | None = None) -> None:
        """Opens a section. With no `anchor`, it gets the one that the site would give it."""
        text = one_line(text)[:_LONGEST_HEADING]
        if not text:
            return
        if not self._title and (level == 1 or len(self._sections) == 1):
            self._title = text
            # Breadcrumbs come before a title.
            self._blocks[:] = [block for block in self._blocks if len(block.text) > _BREADCRUMB]
            return

        while self._trail and self._trail[-1][0] >= level:
            self._trail.pop()
        self._trail.append((level, re.sub(r" \([0-9]+ (parameters|APIs)\)$", "", text)))

        anchor = self._site_anchor(text) if anchor is None else one_line(anchor)[:_LONGEST_HEADING]
        self._blocks = []
        self._sections.append((tuple(name for _, name in self._trail), anchor, self._blocks))

    def prose(self, text: str) -> None:
        text = one_line(text)
        if not text:
            return

        is_release = self._kind is PageKind.RELEASE_NOTES
        if is_release and self._blocks and _ISSUE_KEY.fullmatch(self._blocks[-1].text):
            self._blocks[-1] = Block(f"{self._blocks[-1].text}: {text}", BlockKind.ISSUE)
        else:
            self._blocks.append(Block(text))

    def code(self, text: str, language: str = "") -> None:
        if text.strip():
            code = text.lstrip("\n").rstrip()
            fenced = plain(f"```{language}\n{code}\n```")
            self._blocks.append(Block(fenced, BlockKind.CODE))

    def table(self, rows: Sequence[Sequence[str]]) -> None:
        cells = [[one_line(cell) for cell in row] for row in rows if any(row)]
        if not cells:
            return

        header = cells[0]
        if header[0] in ("Name", "Option") and {"Description", "Default"} <= set(header):
            for row in cells[1:]:
                named = dict(zip(header, row, strict=False))
                description, default = named.get("Description", ""), named.get("Default", "")
                type_name = named.get("Type") or named.get("Java Type", "")
                self.option(row[0], description, default, type_name)
            return

        for row in cells:
            linked = [name for cell in row[:2] if cell and (name := self._link_texts.get(cell))]
            if len(linked) == 1 and (sentence := max(row, key=len)).count(" ") >= 3:
                self._describes.append((linked[0], sentence))

        cells.insert(1, ["---"] * len(header))
        lines = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in cells)
        self._blocks.append(Block("\n".join(f"| {line} |" for line in lines), BlockKind.TABLE))

    def option(self, label: str, description: str, default: str, type_name: str) -> None:
        """Adds a row whose label starts with the option's name, as in `brokers (common)`."""
        label = label.replace("`", "")
        facts = (("Default", default.strip("`")), ("Type", type_name.strip("`")))
        details = " ".join(f"{name}: {value}." for name, value in facts if value)
        text = f"{one_line(label)}\n{one_line(description)}\n{one_line(details)}".rstrip()

        prefix = _ROW_ANCHORS.get(self._trail[-1][1]) if self._trail else None
        name = text.split(maxsplit=1)[0] if text else ""
        anchor = prefix + name if prefix and name.isalnum() and len(name) < _LONGEST_HEADING else ""
        self._blocks.append(Block(text, BlockKind.OPTION, anchor))

    def link(self, target: str, text: str) -> None:
        if "//" not in target and (name := name_of(target)):
            self._links[name] = None
            self._link_texts[one_line(text)] = name

    def page(self) -> Page:
        sections = tuple(
            Section(headings, anchor, tuple(blocks))
            for headings, anchor, blocks in self._sections
            if headings or blocks
        )
        title = self._title or name_of(self._path)
        return Page(self._path, title, sections, tuple(self._links), tuple(self._describes))

    def _site_anchor(self, heading: str) -> str:
        if self._kind in (PageKind.RELEASE_NOTES, PageKind.ADVISORY):
            return ""  # Hugo renders these, with ids that don't follow from the heading.

        # Asciidoctor's rule for section ids.
        words = re.sub(r"[^\w .-]", "", heading.lower())
        anchor = re.sub(r"[ ._-]+", "_", f"_{words}").rstrip("_")
        self._anchors[anchor] += 1
        return anchor if self._anchors[anchor] == 1 else f"{anchor}_{self._anchors[anchor]}"
