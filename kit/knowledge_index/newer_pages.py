"""Lends a newer version's explanations to a version that has only its catalog's options."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from kit.knowledge_index.collection import Collection, Origin, stored_collections
from kit.knowledge_index.pages import (
    EXCHANGE_PROPERTIES,
    BlockKind,
    Loan,
    Page,
    PageKind,
    kind_of,
    name_of,
)
from kit.project.binding import release_of

_ENTRY = re.compile(r"(.+?)2?-(component|dataformat|language)")


def lacks_pages(version: str) -> bool:
    """Says whether the version's options are indexed, and nothing that explains them."""
    origins = {each.origin for each in stored_collections() if each.covers(version)}
    return origins == {Origin.CATALOG_OPTIONS}


def lender_of(version: str) -> Collection | None:
    """Returns the pages of the nearest newer version that has any, if this version lacks them."""
    newer = [
        each
        for each in stored_collections()
        if each.origin is not Origin.CATALOG_OPTIONS
        and release_of(each.version) > release_of(version)
        and each.covers(each.version)
    ]
    nearest = min(newer, key=lambda each: release_of(each.version), default=None)
    return nearest if lacks_pages(version) else None


def with_newer(own: Sequence[Page], lender: Collection) -> Iterator[tuple[Page, Loan | None]]:
    """Yields each own page with the newer prose above its options, and the other newer pages.

    The pages of components and other entries that the version lacks are left out.
    """
    newer = {
        name_of(it.path): it for it in lender.pages() if kind_of(it.path) is PageKind.COMPONENT
    }
    absent: dict[str, tuple[str, ...] | None] = {}

    for page in own:
        name = name_of(page.path)
        # Jackson's pages have its major version in their names.
        lent = newer.pop(name, None) or newer.pop(name.replace("-data", "2-data"), None)
        if lent is None:
            yield page, None
            continue

        lacking = absent[_stem(name)] = tuple(sorted(_option_names(lent) - _option_names(page)))
        tables = [each for each in page.sections if each.headings]
        prose = [
            replace(each, blocks=tuple(it for it in each.blocks if it.kind is not BlockKind.OPTION))
            for each in lent.sections
            if each.headings not in {table.headings for table in tables}
        ]
        merged = replace(lent, path=page.path, aliases=page.aliases, sections=(*prose, *tables))
        yield merged, Loan(lent.path, lender.origin.value, lender.version, len(prose), lacking)

    for name, page in newer.items():
        if _ENTRY.fullmatch(name) or page.aliases:
            absent.setdefault(_stem(name), None)

    for name, page in newer.items():
        # A page such as `aws2-s3-streaming` continues that of its component.
        owners = [stem for stem in absent if f"{name}-".startswith(f"{stem}-")]
        options = absent[max(owners, key=len)] if owners else ()
        if options is not None and not (_ENTRY.fullmatch(name) or page.aliases):
            yield page, Loan(page.path, lender.origin.value, lender.version, None, options)


def _stem(name: str) -> str:
    return re.sub("-(component|dataformat|language|eip)$", "", name)


def _option_names(page: Page) -> set[str]:
    # Older catalogs don't list exchange properties, although Camel sets them.
    sections = (each for each in page.sections if each.headings != (EXCHANGE_PROPERTIES,))
    blocks = (block for section in sections for block in section.blocks)
    return {it.text.split()[0] for it in blocks if it.kind is BlockKind.OPTION and it.text}
