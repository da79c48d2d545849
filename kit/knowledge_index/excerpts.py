"""Fills an answer with the parts of a page that are most likely to answer, and finds examples."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from textwrap import shorten

import msgspec

from kit.knowledge_index.pages import Block, BlockKind, Page, Section, Span
from kit.knowledge_index.pieces import joined, pieces_of
from kit.record import Record

_TAB_LABEL = re.compile(r"(Java|(Spring )?XML|YAML)( DSL)?:*$")
_ROUTE = re.compile(
    r"```java\n[\s\S]*?\b(from|rest|restConfiguration|onException|errorHandler|routeTemplate)\("
    r"|```xml\n[\s\S]*?<(route\w*|rest\w*|onException|from|to)\b"
    r"|```yaml\n[\s\S]*?^\s*- [a-z]\w*:$",
    re.MULTILINE,
)
_FRAGMENT = re.compile(
    r'```java\n(?:\s*//.*\n)*\s*(\.\w+\(|simple\("|onCompletion\()'
    r"|```xml\n(?:<!--.*-->\s*)*<(set\w+|(un)?marshal|transform|filter|split|onCompletion)\b"
)
_EXAMPLES = re.compile(r"(.* )?(Examples?|Samples?)$|Usage$|Using ", re.IGNORECASE)

Tabs = tuple[Block, ...]
"""One block, or one example in each of the DSLs that the page shows it in."""


_Place = tuple[int, int]
"""The numbers of a section and of a piece in it."""

_MOST_EXAMPLES = 4
_EXAMPLE_CHANCE = 0.07
"""A chunk other than the best must be this likely to answer for its route to be the example."""

_CONTEXT_WORTH = 1e-4
"""What a byte next to the best chunk is worth, since it helps to understand that chunk."""

_MOST_SECTIONS = 3
_DESCRIPTION_SIZE = 220
_VALUES_SIZE = 150
_OVERHEAD = 8
"""The bytes that separate a part from the next, on average."""


class Excerpt(Record, frozen=True):
    text: str
    """The best chunk's section, and then parts of other sections under their headings."""

    is_whole: bool
    """Whether it has all of the best chunk's section."""

    options: tuple[str, ...] = ()
    other_sections: tuple[str, ...] = ()
    """The headings of sections that match, but for which there was no room."""


def is_route(block: Block) -> bool:
    return block.kind is BlockKind.CODE and _ROUTE.match(block.text) is not None


def _may_be_example(block: Block) -> bool:
    return is_route(block) or (block.kind is BlockKind.CODE and bool(_FRAGMENT.match(block.text)))


def likely_spans(spans: Sequence[Span]) -> list[Span]:
    """Returns the spans that an example may illustrate, the likeliest first."""
    others = (span for span in spans[1:] if span.chance >= _EXAMPLE_CHANCE)
    return [spans[0], *sorted(others, key=lambda span: -span.chance)]


def examples_at(page: Page, span: Span) -> list[Tabs]:
    """Returns the routes that illustrate the span, the most apt first."""
    routes = (part for part in _parts_near(page, span) if any(map(_may_be_example, part)))
    return list(islice(routes, _MOST_EXAMPLES))


def option_at(page: Page, span: Span) -> str | None:
    """Returns the option's name, if the span is its row."""
    row = _row_at(_parts(page.sections[span.section]), span)
    return row.text.split()[0] if row else None


def text_at(page: Page, span: Span) -> str:
    pieces = pieces_of(page.sections[span.section])[span.start : span.stop]
    return "\n".join(piece.text for piece in pieces)


def _parts_near(page: Page, span: Span) -> Iterator[Tabs]:
    parts = _parts(page.sections[span.section])
    if row := _row_at(parts, span):
        yield from _routes_with_option(page, row)
        return

    own = min(_covered(parts, span), default=0)
    yield from (part for at, part in parts.items() if at >= own)
    yield from (part for at, part in reversed(parts.items()) if at < own)
    for section in _continuations(page, span.section):
        yield from _parts(section).values()


def _parts(section: Section) -> dict[int, Tabs]:
    """Returns the section's parts, each under the number of its first piece."""
    parts: dict[int, Tabs] = {}
    last = 0
    for at, piece in enumerate(pieces_of(section)):
        if _TAB_LABEL.match(piece.text):
            continue
        if parts and _is_other_tab(piece, parts[last]):
            parts[last] += (piece,)
        else:
            parts[last := at] = (piece,)
    return parts


def _row_at(parts: dict[int, Tabs], span: Span) -> Block | None:
    return next((block for block in parts.get(span.start, ()) if block.is_row), None)


def _covered(parts: dict[int, Tabs], span: Span) -> list[int]:
    """Returns the numbers of the parts in a span. It may start at an example's second tab."""
    if _row_at(parts, span):
        return [span.start]
    within = [at for at in parts if span.start <= at < span.stop and not parts[at][0].is_row]
    before = [at for at in parts if at < span.start][-1:]
    is_cut = span.start not in parts and before and len(parts[before[0]]) > 1
    return before + within if is_cut else within


def _is_other_tab(block: Block, tabs: Tabs) -> bool:
    fences = [each.text.partition("\n")[0] for each in (*tabs, block)]
    return len(set(fences)) == len(fences) and set(fences) <= {"```java", "```xml", "```yaml"}


def _continuations(page: Page, section: int) -> Iterator[Section]:
    """Yields the sections whose examples also illustrate this one."""
    headings, later = page.sections[section].headings, page.sections[section + 1 :]
    if not headings:
        yield from (each for each in later if _EXAMPLES.match(each.headings[0]))
    elif later and (len(later[0].headings) > len(headings) or later[0].headings[-1] == "Example"):
        yield later[0]


def _routes_with_option(page: Page, row: Block) -> Iterator[Tabs]:
    setting = re.compile(rf"[?&;\s.]{re.escape(row.text.split()[0])}[=:(]")
    for section in page.sections:
        if setting.search(section.text):
            for part in _parts(section).values():
                if any(is_route(block) and setting.search(block.text) for block in part):
                    yield part


def excerpt_of(
    page: Page, spans: Sequence[Span], language: str, example: Tabs, size: int
) -> Excerpt:
    """Returns the first span, and as many of the others as fit in about `size` bytes.

    It only refers to the example, and of other tabs it takes the one in the language.
    """
    best, *others = spans
    parts = {section: _parts(page.sections[section]) for section in {it.section for it in spans}}
    rows = [it for it in others if _row_at(parts[it.section], it)]
    passages = [best, *(span for span in others if span not in rows)]

    texts = {
        (span.section, at): _text_of(tabs, language, example)
        for span in passages
        for at, tabs in parts[span.section].items()
        if not tabs[0].is_row or (span is best and at == best.start)
    }
    places = {
        span: [(span.section, at) for at in _covered(parts[span.section], span)]
        for span in passages
    }
    chosen = _Selection(page, texts, size)
    for place in places[best]:
        chosen.add(place)

    briefs = (_brief(parts[row.section][row.start][0].text) for row in rows)
    options = tuple(filter(chosen.reserve, briefs))

    worth = _worth(texts, places)
    if _row_at(parts[best.section], best) is None:
        for section, at in texts:
            # What follows a chunk is nearer than what precedes it.
            distance = max(at - best.stop + 1, 2 * (best.start - at))
            if section == best.section and distance > 0:
                worth[section, at] += _CONTEXT_WORTH / distance
    for place in sorted(worth, key=lambda place: -worth[place]):
        chosen.add(place)

    left = (_heading(page, it.section) for it in passages if it.section not in chosen.sections)
    return Excerpt(
        chosen.text(),
        is_whole=all(chosen.has(place) for place in texts if place[0] == best.section),
        options=options,
        other_sections=tuple(dict.fromkeys(left))[:_MOST_SECTIONS],
    )


def _worth(texts: dict[_Place, str], places: dict[Span, list[_Place]]) -> dict[_Place, float]:
    """Returns each part's chance of answering for each byte that its chunk takes."""
    worth: dict[_Place, float] = defaultdict(float)
    for span, covered in places.items():
        size = sum(_size_of(texts[place]) for place in covered)
        for place in covered:
            worth[place] += span.chance / size
    return worth


class _Selection:
    """The parts of a page that an answer holds so far."""

    def __init__(self, page: Page, texts: dict[_Place, str], size: int) -> None:
        self.sections: dict[int, set[int]] = {}
        """The numbers of the parts of each section, in the order in which those were added."""

        self._page = page
        self._texts = texts
        self._room = size

    def has(self, place: _Place) -> bool:
        return place[1] in self.sections.get(place[0], ())

    def reserve(self, text: str) -> bool:
        """Takes the room for a text if there is enough, and says whether there was."""
        fits = _size_of(text) <= self._room
        self._room -= _size_of(text) * fits
        return fits

    def add(self, place: _Place) -> None:
        """Adds the part if it fits. The first is always added, and may have to be cut."""
        section, at = place
        text = self._texts[place]
        heading = "" if section in self.sections else f"## {_heading(self._page, section)}"
        if not self.sections:
            self._room -= _size_of(text)
        elif self.has(place) or not self.reserve(heading + text):
            return
        self.sections.setdefault(section, set()).add(at)

    def text(self) -> str:
        paragraphs: list[str] = []
        for section, kept in self.sections.items():
            paragraphs += [f"## {_heading(self._page, section)}"] * bool(paragraphs)
            numbers = [at for each, at in self._texts if each == section]
            for at, following in zip_longest(numbers, numbers[1:]):
                if at in kept:
                    paragraphs.append(text := self._texts[section, at])
                    is_continued = at < max(kept) or text.endswith(":")
                    paragraphs += ["[...]"] * (is_continued and following not in (*kept, None))
        return joined(paragraphs)


def _heading(page: Page, section: int) -> str:
    return (page.title, *page.sections[section].headings)[-1]


def _text_of(tabs: Tabs, language: str, example: Tabs) -> str:
    if tabs == example:
        return "[See the example.]"
    return next((tab for tab in tabs if tab.text.startswith(f"```{language}\n")), tabs[0]).text


def _size_of(text: str) -> int:
    return len(msgspec.json.encode(text)) + _OVERHEAD


def _brief(row: str) -> str:
    """Shortens an option's description, but keeps its values, its default and its type."""
    label, _, rest = row.partition("\n")
    description, _, facts = rest.partition("\n")
    description, mark, values = description.partition(" Enum values: ")
    description = shorten(description, _DESCRIPTION_SIZE, placeholder=" ...")
    values = shorten(values, _VALUES_SIZE, placeholder=" ...")
    return f"{label}\n{description}{mark}{values}\n{facts}".rstrip()
