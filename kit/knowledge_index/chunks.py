"""Cuts a page into the passages that are ranked, and says what to embed for each."""

import re
from collections.abc import Iterator

from kit.knowledge_index.excerpts import is_route
from kit.knowledge_index.pages import (
    Block,
    BlockKind,
    Page,
    PageKind,
    Section,
    Span,
    kind_of,
)
from kit.knowledge_index.pieces import CODE_SIZE, PROSE_SIZE, pieces_of
from kit.knowledge_index.words import spelled_out
from kit.record import Record

_ADVISORY_FIELDS = (("Summary",), ("Severity",), ("Versions affected",), ("Versions fixed",))

# These generated sections are alike on hundreds of pages. They can be read, but aren't searched.
_BOILERPLATE = {
    PageKind.COMPONENT: re.compile("Configuring Options"),
    PageKind.RELEASE_NOTES: re.compile("Getting the Binaries|Apache Camel$|Git tag|Keys$"),
    PageKind.ADVISORY: re.compile("Credit$|References$"),
}
_FILLER = re.compile(
    r"Since Camel [0-9.]+$|(Both producer and consumer are|Only \w+ is) supported$"
    r"|The .{1,60} (supports|has) .{1,40}options?\b.{0,30}$|.{1,80} listed below.$"
    r"|With the following path and query parameters:$|Maven users will need to add"
    r"|When using \S+ with Spring Boot make sure to use the following Maven dependency"
)


class Chunk(Record, frozen=True):
    headings: tuple[str, ...]
    anchor: str
    kind: BlockKind
    text: str
    meaning: str
    """The text to embed. It is empty if the chunk is found only by its words."""

    span: Span
    is_row: bool = False
    has_route: bool = False


def chunks_of(page: Page) -> Iterator[Chunk]:
    boilerplate = _BOILERPLATE.get(kind_of(page.path))
    seen: set[str] = set()

    # Endpoint options come after their twins on the component, and are what most readers want.
    sections = list(enumerate(_sections(page)))
    sections.sort(key=lambda each: each[1].headings[:1] == ("Component Options",))
    for number, section in sections:
        if boilerplate and section.headings and boilerplate.match(section.headings[0]):
            continue

        pieces = pieces_of(section)
        for at, block in enumerate(pieces):
            if block.is_row:
                meaning = _row_meaning(block)
                identity = block.text if block.kind is BlockKind.ISSUE else meaning
                if identity not in seen:
                    seen.add(identity)
                    # Spring Boot's keys repeat the component's options under longer names.
                    kept = "" if block.text.startswith("camel.component.") else meaning
                    anchor = block.anchor or section.anchor
                    span = Span(number, at, at + 1)
                    yield Chunk(section.headings, anchor, block.kind, block.text, kept, span, True)

        for places in _passages(pieces):
            span = Span(number, places[0], places[-1] + 1)
            yield _passage_chunk(page, section, [pieces[at] for at in places], span)


def _sections(page: Page) -> tuple[Section, ...]:
    """Joins an advisory's one-line fields to its summary, since "HIGH" alone answers nothing."""
    fields = [each for each in page.sections if each.headings[-1:] in _ADVISORY_FIELDS]
    if kind_of(page.path) is not PageKind.ADVISORY or len(fields) < 2:
        return page.sections

    fields.sort(key=lambda each: _ADVISORY_FIELDS.index(each.headings[-1:]))
    first, *others = fields
    facts = (Block(f"{each.headings[-1]}: {each.text}") for each in others)
    joined = Section(first.headings, first.anchor, (*first.blocks, *facts))
    return joined, *(each for each in page.sections if each not in fields)


def _row_meaning(row: Block) -> str:
    """Returns a row's text to embed. It omits the title, so a shared option is embedded once."""
    if row.kind is BlockKind.ISSUE:
        return row.text.partition(": ")[2]

    label, _, rest = row.text.partition("\n")
    name = spelled_out(label.partition(" ")[0])
    description = rest.partition("\n")[0]
    return f"{name}: {description[:320]}"


def _passage_chunk(page: Page, section: Section, blocks: list[Block], span: Span) -> Chunk:
    prose = " ".join(block.text for block in blocks if block.kind is not BlockKind.CODE)
    words = re.sub(r"`|\| --- .*|\|", "", prose)
    context = ", ".join((page.title, *section.headings[-2:]))
    is_generated = section.headings[:1] == ("Spring Boot Auto-Configuration",)
    return Chunk(
        section.headings,
        section.anchor,
        BlockKind.PROSE if prose else BlockKind.CODE,
        "\n\n".join(block.text for block in blocks),
        f"{context}: {' '.join(words.split())}" if prose and not is_generated else "",
        span,
        has_route=any(map(is_route, blocks)),
    )


def _passages(pieces: list[Block]) -> Iterator[list[int]]:
    """Yields the numbers of each passage's pieces. An example stays with its prose."""
    passage: list[int] = []
    prose = size = 0
    for at, piece in enumerate(pieces):
        if piece.is_row or _FILLER.match(piece.text):
            continue

        more_prose = 0 if piece.kind is BlockKind.CODE else len(piece.text)
        is_full = more_prose and prose + more_prose > PROSE_SIZE and prose > PROSE_SIZE // 4
        if passage and (is_full or size + len(piece.text) > CODE_SIZE):
            yield passage
            passage, prose, size = [], 0, 0
        passage.append(at)
        prose += more_prose
        size += len(piece.text)

    if passage:
        yield passage
