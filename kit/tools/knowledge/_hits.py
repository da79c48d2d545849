"""Turns ranked passages into results: the section that explains, its example, and its source."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog
from kit.errors import UnavailableError
from kit.knowledge_index.excerpts import Tabs, excerpt_of
from kit.knowledge_index.pages import Listing, Page, Passage, Span, url_of
from kit.knowledge_index.sources.catalog import plain_catalog
from kit.knowledge_index.words import is_mentioned
from kit.maven.repositories import Repositories
from kit.routes.model import Dsl
from kit.tools.evidence import Quoted
from kit.tools.examples import Example
from kit.tools.knowledge._results import Hit, cut
from kit.tools.paging import size_of

if TYPE_CHECKING:
    from kit.knowledge_index.library import Library

TITLE_BYTES = 120
WHOLE_HIT_BYTES = 3_700

_HEADINGS_BYTES = 150
"""The space that is kept for `other_sections` and the names of the fields."""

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
        self,
        library: Library,
        repositories: Repositories,
        find_dsl: Callable[[], Dsl],
        query: str = "",
    ) -> None:
        self._library = library
        self._repositories = repositories
        self._find_dsl = find_dsl
        self._query = query

    def of(self, passage: Passage, size: int = WHOLE_HIT_BYTES) -> PageHit:
        """Returns the result for a passage, in about `size` bytes."""
        page = passage.page
        section = passage.spans[0].section if passage.spans else 0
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

        room = max(size - size_of(hit), _LEAST_CONTENT)
        if not passage.spans:
            return _with_text(hit, page, passage.text, room)

        content = self._library.content(page)
        spans = passage.spans if size >= WHOLE_HIT_BYTES else passage.spans[:1]
        # The text has one source. An option's row is always the bound version's.
        spans = tuple(it for it in spans if _is_newer(page, it.section) <= hit.newer)
        room -= _HEADINGS_BYTES * (len(spans) > 1)

        example, shown = self._example(content, spans, room - _LEAST_WITH_EXAMPLE)
        room -= size_of(example) if example else 0
        excerpt = excerpt_of(content, spans, self._dsl, shown, room)
        hit = replace(
            hit,
            truncated=not excerpt.is_whole,
            example=example,
            options=excerpt.options,
            other_sections=tuple(cut(each, TITLE_BYTES) for each in excerpt.other_sections),
        )
        return _with_text(hit, page, excerpt.text, room)

    def _example(self, page: Page, spans: Sequence[Span], size: int) -> tuple[Example | None, Tabs]:
        from kit.tools.knowledge._examples import Examples

        with suppress(UnavailableError):  # Without a catalog, the code stays in the text.
            if size > 0:
                asked = (self._query, self._dsl, self._catalog, self._repositories)
                return Examples(page, spans, *asked).best(size)
        return None, ()

    @cached_property
    def _dsl(self) -> Dsl:
        return self._find_dsl()

    @cached_property
    def _catalog(self) -> Catalog:
        return plain_catalog(self._library.version, self._repositories)


def _with_text(hit: PageHit, page: Listing, text: str, size: int) -> PageHit:
    content = cut(text, size)
    return replace(
        hit,
        content=content,
        truncated=hit.truncated or content != text,
        not_in_version=lacking_in("\n".join((content, *hit.options)), page) if hit.newer else (),
    )


def _is_newer(page: Listing, section: int) -> bool:
    return page.loan is not None and (page.loan.sections is None or section < page.loan.sections)


def source_fields(page: Listing, section: int, anchor: str) -> dict[str, Any]:
    """Returns the fields that say where a section of the page comes from."""
    if (loan := page.loan) and _is_newer(page, section):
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
