"""Turns ranked passages into results: the section that explains, its example, and its source."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog
from kit.errors import UnavailableError
from kit.knowledge_index.excerpts import Excerpt, Tabs, excerpt_at, text_of
from kit.knowledge_index.pages import Listing, Passage, url_of
from kit.knowledge_index.sources.catalog import plain_catalog
from kit.knowledge_index.words import is_mentioned
from kit.maven.repositories import Repositories
from kit.routes.model import Dsl
from kit.tools.evidence import Quoted
from kit.tools.examples import Example, example_among
from kit.tools.knowledge._results import Hit, cut
from kit.tools.paging import size_of

if TYPE_CHECKING:
    from kit.knowledge_index.library import Library

TITLE_BYTES = 120
WHOLE_HIT_BYTES = 3_300

_OPTION_BYTES = 220
_LEAST_CONTENT = 100
_LEAST_WITH_EXAMPLE = 500
"""An example is only shown if it leaves this much space for the text."""

Newer = Annotated[bool, Meta(description="The text is of source_version, not the bound version.")]
NotInVersion = Annotated[
    tuple[Quoted, ...], Meta(description="The options in the text that the bound version lacks.")
]


class PageHit(Hit, frozen=True, rename=None):
    example: Example | None = None
    options: Annotated[tuple[Quoted, ...], Meta(description="Its page's options that match.")] = ()
    other_sections: tuple[Quoted, ...] = ()
    newer: Newer = False
    not_in_version: NotInVersion = ()


class Hits:
    """Builds the results of one call."""

    def __init__(
        self, library: Library, repositories: Repositories, find_dsl: Callable[[], Dsl]
    ) -> None:
        self._library = library
        self._repositories = repositories
        self._find_dsl = find_dsl

    def of(self, passage: Passage, size: int = WHOLE_HIT_BYTES) -> PageHit:
        """Returns the result for a passage, in about `size` bytes."""
        page = passage.page
        section, block = passage.place or (0, 0)
        title = cut(page.title, TITLE_BYTES)
        headings = tuple(cut(heading, TITLE_BYTES) for heading in passage.headings)
        hit = PageHit(
            id=page.path,
            title=title,
            heading_path=headings,
            section_title=headings[-1] if headings else title,
            content="",
            doc_type=page.kind.value,
            score=passage.score or None,
            **source_fields(page, section, passage.anchor),
        )

        if size >= WHOLE_HIT_BYTES:
            options = tuple(cut(each, _OPTION_BYTES) for each in passage.options)
            sections = tuple(cut(each, TITLE_BYTES) for each in passage.other_sections)
            hit = replace(hit, options=options, other_sections=sections)

        text, is_whole, example = passage.text, True, None
        room = max(size - size_of(hit), _LEAST_CONTENT)
        if passage.place:
            excerpt = excerpt_at(self._library.content(page), section, block)
            example, shown = self._example(excerpt, room - _LEAST_WITH_EXAMPLE)
            room -= size_of(example) if example else 0
            text, is_whole = text_of(excerpt, self._dsl, shown, room - room // 20)

        content = cut(text, room)
        return replace(
            hit,
            content=content,
            truncated=content != text or not is_whole,
            example=example,
            not_in_version=lacking_in(content, page) if hit.newer else (),
        )

    def _example(self, excerpt: Excerpt, size: int) -> tuple[Example | None, Tabs]:
        with suppress(UnavailableError):  # Without a catalog, the code stays in the text.
            for tabs in excerpt.examples if size > 0 else ():
                example = example_among(tabs, self._dsl, self._catalog, self._repositories)
                if example and size_of(example) <= size:
                    return example, tabs
        return None, ()

    @cached_property
    def _dsl(self) -> Dsl:
        return self._find_dsl()

    @cached_property
    def _catalog(self) -> Catalog:
        return plain_catalog(self._library.version, self._repositories)


def source_fields(page: Listing, section: int, anchor: str) -> dict[str, Any]:
    """Returns the fields that say where a section of the page comes from."""
    if (loan := page.loan) and (loan.sections is None or section < loan.sections):
        url = url_of(loan.path, anchor)
        return {"url": url, "source": loan.source, "source_version": loan.version, "newer": True}
    return {"url": url_of(page.path, anchor), "source": page.source, "source_version": page.version}


def lacking_in(text: str, page: Listing) -> tuple[str, ...]:
    return (
        tuple(name for name in page.loan.lacking if is_mentioned(name, text)) if page.loan else ()
    )


def newer_reason(version: str, newer: str) -> str:
    return (
        f"only the options of Camel {version} are indexed, so this text is from Camel {newer},"
        " and may describe what the bound version lacks"
    )
