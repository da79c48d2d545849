"""Finds a page of an index by its address or by a component's name, and the parts of it."""

import re
from urllib.parse import unquote

from kit.knowledge_index.index import Listing
from kit.knowledge_index.pages import Page, PageKind, Section, kind_of, name_of, version_in
from kit.knowledge_index.readers.formats import PAGE_SUFFIX
from kit.spellings import bare

# Of two pages by one name, such as `bean`, the component is meant.
_SUFFIXES = ("-component", "-eip", "-dataformat", "-language", "")


def split_address(address: str) -> tuple[str, str]:
    """Returns the site path and the anchor of a URL or path, for HTML or Markdown."""
    location, _, anchor = address.strip().partition("#")
    path = unquote(re.sub(r"^(\w+://[^/]*)?/*|\?.*", "", location))
    if path and "/" not in location and not PAGE_SUFFIX.search(path):
        path += ".html"
    elif not PAGE_SUFFIX.search(path):
        path = f"{path.rstrip('/')}/index.html".lstrip("/")
    return PAGE_SUFFIX.sub(".html", path), unquote(anchor)


def page_at(pages: list[Listing], path: str) -> Listing | None:
    """Finds a page by its path, by its bare name, or by a `latest` or `next` path."""
    if exact := next((page for page in pages if page.path == path), None):
        return exact

    is_unplaced = version_in(path) in ("latest", "next") or "/" not in path
    named = [page for page in pages if is_unplaced and name_of(page.path) == name_of(path)]
    named = [page for page in named if "/" not in path or page.kind is kind_of(path)]
    return named[0] if len(named) == 1 else None


def component_names(page: Listing) -> list[str]:
    name = name_of(page.path)
    stem = next(name.removesuffix(suffix) for suffix in _SUFFIXES if name.endswith(suffix))
    is_named = page.kind is PageKind.COMPONENT and name != "index"
    return [stem, *page.aliases.split()] if is_named else []


def component_pages(pages: list[Listing], component: str) -> list[Listing]:
    """Finds the pages for a scheme, an artifact or a title, ignoring case and hyphens."""
    name = re.sub(r"^camel-(quarkus-)?|-starter$|:.*", "", component.strip().lower())

    def is_meant(page: Listing) -> bool:
        names = component_names(page)
        return bool(names) and bare(name) in map(bare, (*names, name_of(page.path), page.title))

    def rank(page: Listing) -> tuple[bool, int]:
        suffix = next(at for at, end in enumerate(_SUFFIXES) if name_of(page.path).endswith(end))
        return bare(name) not in map(bare, component_names(page)), suffix

    return sorted(filter(is_meant, pages), key=rank)


def sections_at(page: Page, place: str) -> list[Section]:
    """Returns the section with this anchor or heading and its subsections, or an option's row."""
    for at, section in enumerate(page.sections):
        heading = section.headings[-1] if section.headings else ""
        if place == section.anchor or place.lower() == heading.lower():
            depth = len(section.headings)
            later = page.sections[at + 1 :]
            end = next((n for n, each in enumerate(later) if len(each.headings) <= depth), None)
            return [section, *later[:end]]

        for block in section.blocks:
            if block.anchor == place:
                return [Section(section.headings, place, (block,))]
    return []
