"""Widens a ranked chunk to the part of its section that explains it, with the nearest examples."""

import re
from collections.abc import Iterator, Sequence

from kit.knowledge_index.pages import Block, BlockKind, Page, Section
from kit.record import Record

_TAB_LABEL = re.compile(r"(Java|(Spring )?XML|YAML)( DSL)?:*$")
_ROUTE = re.compile(
    r"```java\n[\s\S]*?\b(from|rest|restConfiguration|onException|errorHandler|routeTemplate)\("
    r"|```xml\n[\s\S]*?<(route\w*|rest\w*|onException|from|to)\b"
    r"|```yaml\n[\s\S]*?^\s*- [a-z]\w*:$",
    re.MULTILINE,
)
_EXAMPLES = re.compile(r"(.* )?(Examples?|Samples?)$|Usage$|Using ", re.IGNORECASE)

Tabs = tuple[Block, ...]
"""One block, or one example in each of the DSLs that the page shows it in."""


class Excerpt(Record, frozen=True):
    parts: tuple[Tabs, ...]
    """The section's content, in order."""

    focus: int
    """The part that the query matched. An answer that can't hold all parts keeps those near it."""

    examples: tuple[Tabs, ...]
    """The routes that illustrate it, the most apt first. They may be in a later section."""


def is_route(block: Block) -> bool:
    return block.kind is BlockKind.CODE and _ROUTE.match(block.text) is not None


def excerpt_at(page: Page, section: int, block: int) -> Excerpt:
    """Returns the excerpt around a block, given by its section's number and its own."""
    blocks = page.sections[section].blocks
    if blocks[block].kind is BlockKind.OPTION:
        return Excerpt(((blocks[block],),), 0, tuple(_routes_with_option(page, blocks[block])))

    parts = _parts(blocks)
    focus = max(len(_parts(blocks[: block + 1])) - 1, 0)
    own = [*parts[focus:], *reversed(parts[:focus])]
    later = (part for each in _continuations(page, section) for part in _parts(each.blocks))
    examples = [part for part in (*own, *later) if any(map(is_route, part))]
    return Excerpt(tuple(parts), focus, tuple(examples[:3]))


def _parts(blocks: Sequence[Block]) -> list[Tabs]:
    parts: list[Tabs] = []
    for block in blocks:
        if block.kind is BlockKind.OPTION or _TAB_LABEL.match(block.text):
            continue
        if parts and _is_other_tab(block, parts[-1]):
            parts[-1] += (block,)
        else:
            parts.append((block,))
    return parts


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
        for part in _parts(section.blocks):
            if any(is_route(block) and setting.search(block.text) for block in part):
                yield part


def text_of(excerpt: Excerpt, language: str, shown: Tabs, size: int) -> tuple[str, bool]:
    """Returns the parts around the focus that fit, and whether that is all of them.

    It only refers to the `shown` example, and of other tabs it takes the one in the language.
    """
    texts = {
        at: next((it for it in part if it.text.startswith(f"```{language}\n")), part[0]).text
        for at, part in enumerate(excerpt.parts)
    }
    texts |= {at: "[See the example.]" for at in texts if excerpt.parts[at] == shown}
    # What follows the focus is nearer than what precedes it, and further routes come last.
    nearest = sorted(
        texts,
        key=lambda at: (
            shown not in ((), excerpt.parts[at]) and any(map(is_route, excerpt.parts[at])),
            at - excerpt.focus if at >= excerpt.focus else 2 * (excerpt.focus - at),
        ),
    )

    kept: list[int] = []
    for at in nearest:
        if len(texts[at]) <= size or not kept:
            kept.append(at)
            size -= len(texts[at]) + 4
        elif excerpt.parts[at][0].kind is BlockKind.PROSE:
            break

    pieces: list[str] = []
    for before, at in zip([None, *texts], texts, strict=False):
        if at in kept:
            pieces += ["[...]"] * (bool(pieces) and before not in kept) + [texts[at]]
    return "\n\n".join(pieces), len(kept) == len(texts)
