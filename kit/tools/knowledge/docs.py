"""Searching and reading the documentation."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta

from kit.catalog_data.catalog import open_catalog
from kit.catalog_data.entries import Kind, Support
from kit.errors import UnavailableError
from kit.knowledge_index.newer_pages import lender_of
from kit.knowledge_index.pages import (
    Listing,
    PageKind,
    Passage,
    as_markdown,
    component_names,
    component_pages,
    line_of,
    page_at,
    sections_at,
    split_address,
    version_in,
)
from kit.knowledge_index.refreshing import Missing
from kit.near_names import near_names
from kit.project.binding import Binding, Runtime
from kit.project.project import Project
from kit.routes.model import Dsl
from kit.tools.evidence import Quoted, Result, Status
from kit.tools.examples import wanted_dsl
from kit.tools.knowledge._hits import (
    TITLE_BYTES,
    WHOLE_HIT_BYTES,
    Hits,
    Newer,
    NotInVersion,
    PageHit,
    lacking_in,
    newer_reason,
    source_fields,
)
from kit.tools.knowledge._results import (
    Found,
    VersionArgument,
    asked_binding,
    clamped,
    cut,
    unavailable_reason,
)
from kit.tools.paging import LIST_BYTES, Offset, size_of
from kit.tools.paging import page as fitting
from kit.tools.registry import Server, tool

if TYPE_CHECKING:
    from kit.knowledge_index.library import Library

_HIT_SIZES = (WHOLE_HIT_BYTES, 400, 400, 400, 400)
"""The bytes of each result, unless the caller asks for a number of them."""

_REASON_BYTES = 200
_READ_BYTES = 4_200
_OPENING_BYTES = 3_600
_OUTLINE_BYTES = 900


class Searched(Found, frozen=True, kw_only=True, rename=None):
    search_mode: Literal["bm25", "hybrid", "reranked"]
    results: tuple[PageHit, ...]
    more: Annotated[
        dict[str, int], Meta(description="The added argument that gives every result whole.")
    ] = {}


class ComponentInfo(Found, frozen=True, kw_only=True, rename=None):
    match: Literal["exact", "fuzzy", "none"]
    results: tuple[PageHit, ...]
    sections: tuple[Quoted, ...] = ()


class Read(Result, frozen=True, kw_only=True, rename=None):
    found: bool
    url: Quoted | None = None
    title: Quoted | None = None
    source: str | None = None
    source_version: str | None = None
    newer: Newer = False
    not_in_version: NotInVersion = ()
    content: Quoted | None = None
    total: int | None = None
    complete: bool | None = None
    next_offset: int | None = None
    sections: tuple[Quoted, ...] = ()
    missing: tuple[Missing, ...] = ()


@tool("camel_docs_search", server=Server.KNOWLEDGE, tags=("docs",))
def search(
    query: Annotated[str, Meta(description="A question, an option's name or an error message.")],
    binding: Binding,
    project: Project,
    version: VersionArgument = None,
    max_results: Annotated[
        int | None, Meta(description="Each is then whole. Default: one whole, the rest short.")
    ] = None,
    doc_type: PageKind | None = None,
    dsl: Dsl | None = None,
    path: str | None = None,
) -> Searched:
    """Searches Camel's component pages for the project's version, and the manual, upgrade guides,
    release notes and advisories. Gives the section of each page that answers, with its URL and
    its example in the project's DSL."""
    from kit.knowledge_index.library import opened

    find_dsl = partial(wanted_dsl, dsl, binding, project, path)
    sizes = _HIT_SIZES if max_results is None else (WHOLE_HIT_BYTES,) * clamped(max_results)
    binding, version = asked_binding(binding, version)
    with opened(version, project.repositories) as library:
        passages = library.search(query, len(sizes), doc_type)
        results = Hits(library, project.repositories, find_dsl, query)
        hits = tuple(map(results.of, passages, sizes))
        more = {"max_results": len(hits)} if max_results is None and len(hits) > 1 else {}
        if max_results is None:
            hits = fitting(hits, budget=LIST_BYTES - size_of(library.missing) - _REASON_BYTES).items

        status, reason = Status.VERIFIED, None
        if not _reference(library):
            status = Status.UNVERIFIED
            reason = f"no component pages of Camel {version} are indexed"
        elif not hits:
            status, reason = _absent(library, "no page matches")
        elif hits[0].newer:
            status, reason = Status.UNVERIFIED, newer_reason(version, hits[0].source_version)

        return Searched(
            status=status,
            reason=reason,
            binding=binding,
            provenance=library.provenance,
            found=bool(hits),
            total_hits=len(hits),
            search_mode=library.mode.value,
            results=hits,
            more=more,
            missing=library.missing,
        )


@tool("camel_docs_component_info", server=Server.KNOWLEDGE, tags=("docs",))
def component_info(
    component: Annotated[str, Meta(description="Such as kafka, camel-kafka or split.")],
    binding: Binding,
    project: Project,
    version: VersionArgument = None,
) -> ComponentInfo:
    """Gives the opening of the page of a component, EIP, language or data format, and the
    headings of its sections."""
    from kit.knowledge_index.library import opened

    binding, version = asked_binding(binding, version)
    with opened(version, project.repositories, needs_vectors=False) as library:
        pages = component_pages(library.pages, component)[:3]
        names = {name for page in library.pages for name in component_names(page)}
        candidates = () if pages else tuple(near_names(component[:100], names))

        status, reason = Status.VERIFIED, None
        if pages and (unsupported := _runtime_status(pages[0], binding, project)):
            status, reason = unsupported
        elif not pages and any(page.source.startswith("catalog") for page in _reference(library)):
            status, reason = Status.NOT_FOUND, f"Camel {version} has nothing by that name"
        elif not pages:
            status = Status.UNVERIFIED
            reason = f"no page has that name, but the catalog of Camel {version} isn't indexed"

        hits = Hits(library, project.repositories, lambda: Dsl.YAML)
        return ComponentInfo(
            status=status,
            reason=reason,
            binding=binding,
            provenance=library.provenance,
            candidates=candidates,
            found=bool(pages),
            total_hits=len(pages),
            match="exact" if pages else "fuzzy" if candidates else "none",
            results=tuple(
                hits.of(_opening(library, it), _OPENING_BYTES // len(pages)) for it in pages
            ),
            sections=_outline(library, pages[0]) if pages else (),
            missing=library.missing,
        )


@tool("camel_docs_read", server=Server.KNOWLEDGE, tags=("docs",))
def read(
    url: Annotated[str, Meta(description="A result's url or id. With no #anchor, the whole page.")],
    binding: Binding,
    project: Project,
    section: Annotated[str | None, Meta(description="A heading, in place of the anchor.")] = None,
    offset: Offset = 0,
    version: VersionArgument = None,
) -> Read:
    """Reads a section or a whole page of the documentation, as Markdown."""
    from kit.knowledge_index.library import opened

    path, anchor = split_address(url)
    # The address of another version's component page asks for that version.
    line = line_of(version_in(path)) if path.startswith("components/") else ""
    own = binding.camel_version or ""
    lender = lender_of(own) if line and own else None
    if line in (line_of(own), lender and line_of(lender.version)):
        line = ""
    binding, version = asked_binding(binding, version or line or None)

    with opened(version, project.repositories, needs_vectors=False) as library:
        listing = page_at(library.pages, path)
        if listing is None:
            status, reason = _absent(library, "no such page is indexed")
            return Read(
                status=status, reason=reason, binding=binding, found=False, missing=library.missing
            )

        page = library.content(listing)
        place = section or anchor
        sections = sections_at(page, place) if place else page.sections
        text = as_markdown(sections)
        content = cut(text[offset:], _READ_BYTES)
        end = offset + len(content)

        anchor = sections[0].anchor if place and sections else ""
        anchors = [each.anchor for each in page.sections]
        # An option's row has an anchor of its own, and is always the bound version's.
        source = source_fields(listing, [*anchors, anchor].index(anchor) if anchor else 0, anchor)

        status, doubt = _read_status(bool(sections), source, version)
        return Read(
            status=status,
            reason=doubt,
            binding=binding,
            provenance=library.provenance,
            found=bool(sections),
            **source,
            not_in_version=lacking_in(content, listing),
            title=cut(page.title, TITLE_BYTES),
            content=content,
            total=len(text),
            complete=content == text,
            next_offset=end if end < len(text) else None,
            sections=() if sections and content == text else _outline(library, listing),
        )


def _read_status(is_found: bool, source: dict[str, Any], version: str) -> tuple[Status, str | None]:
    if not is_found:
        return Status.NOT_FOUND, "the page has no such section"
    if source.get("newer"):
        return Status.UNVERIFIED, newer_reason(version, source["source_version"])
    return Status.VERIFIED, None


def _reference(library: Library) -> list[Listing]:
    return [page for page in library.pages if page.path.startswith("components/")]


def _absent(library: Library, what: str) -> tuple[Status, str]:
    if library.missing:
        return Status.UNVERIFIED, f"{what}, but {unavailable_reason(library.missing)}"
    return Status.NOT_FOUND, what


def _opening(library: Library, listing: Listing) -> Passage:
    sections = library.content(listing).sections
    syntax = (each for each in sections[1:] if "uri format" in " ".join(each.headings).lower())
    return Passage(listing, (), "", as_markdown([*sections[:1], *list(syntax)[:1]]))


def _outline(library: Library, listing: Listing) -> tuple[str, ...]:
    sections = library.content(listing).sections
    headings = (each.headings[-1] for each in sections if 0 < len(each.headings) <= 2)
    return tuple(cut("\n".join(dict.fromkeys(headings)), _OUTLINE_BYTES).splitlines())


def _runtime_status(page: Listing, binding: Binding, project: Project) -> tuple[Status, str] | None:
    """Checks that Quarkus has the component. On Spring Boot, a starter is never required."""
    if binding.runtime is not Runtime.QUARKUS or not page.path.endswith("-component.html"):
        return None

    try:
        catalog = open_catalog(binding, project.repositories)
        support = catalog.support(Kind.COMPONENT, component_names(page)[-1])
    except UnavailableError as error:
        return Status.UNVERIFIED, f"whether Quarkus has an extension for it is unknown: {error}"

    if support is Support.NO_EXTENSION:
        return Status.NOT_FOUND, "Camel has it, but this Quarkus platform has no extension for it"
    if support is not Support.PROVIDED:
        return Status.UNVERIFIED, "whether Quarkus has an extension for it is unknown"
    return None
