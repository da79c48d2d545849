"""The page model that every source produces, and how to find a page or a part of one."""

import re
from collections.abc import Iterable
from enum import StrEnum
from urllib.parse import quote, unquote

from kit.project.binding import release_of
from kit.record import Record
from kit.spellings import bare

PUBLIC_SITE = "https://camel.apache.org"
PAGE_SUFFIX = re.compile(r"\.(html?|md|markdown)$", re.IGNORECASE)
EXCHANGE_PROPERTIES = "Exchange properties"
"""The heading of an EIP's table of the properties that it sets."""

# If several pages share a name, such as `bean`, the earliest suffix wins.
_SUFFIXES = ("-component", "-eip", "-dataformat", "-language", "")


class PageKind(StrEnum):
    COMPONENT = "component"
    """Any page of the component reference, so also EIPs, languages and data formats."""

    MANUAL = "manual"
    UPGRADE_GUIDE = "upgrade-guide"
    RUNTIME_GUIDE = "runtime-guide"
    RELEASE_NOTES = "release-notes"
    ADVISORY = "advisory"


class BlockKind(StrEnum):
    PROSE = "prose"
    CODE = "code"
    TABLE = "table"
    OPTION = "option"
    """One row of a table of options or headers."""

    ISSUE = "issue"
    """One resolved issue of a release: its key, a colon and its title."""


class Block(Record, frozen=True, gc=False):
    text: str
    kind: BlockKind = BlockKind.PROSE
    anchor: str = ""

    @property
    def is_row(self) -> bool:
        return self.kind in (BlockKind.OPTION, BlockKind.ISSUE)


class Section(Record, frozen=True):
    headings: tuple[str, ...]
    """The headings from the outermost one down to its own. Empty for the preamble."""

    anchor: str
    blocks: tuple[Block, ...]

    @property
    def text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks)


class Page(Record, frozen=True):
    path: str
    """Its place on the site, such as `components/4.8.x/kafka-component.html`."""

    title: str
    sections: tuple[Section, ...]
    links: tuple[str, ...] = ()
    """The names of the pages that it links to."""

    describes: tuple[tuple[str, str], ...] = ()
    """Pairs of a page's name and a sentence about it, from lists of components and EIPs."""

    aliases: tuple[str, ...] = ()
    """The catalog's names for what it documents, such as `smtp` for the mail component."""


class Loan(Record, frozen=True):
    """The part of a page that is taken from a newer version's documentation."""

    path: str
    source: str
    version: str
    sections: int | None
    """How many of the first sections are the newer version's. None means all."""

    lacking: tuple[str, ...]
    """The newer page's options and headers that this version doesn't have."""


class Listing(Record, frozen=True):
    """A page of the index, without its content."""

    number: int
    path: str
    title: str
    version: str
    source: str
    aliases: str
    loan: Loan | None = None

    @property
    def kind(self) -> PageKind:
        return kind_of(self.path)


class Span(Record, frozen=True, gc=False):
    """Where a chunk is in its page: its section's number, and a range of that section's pieces."""

    section: int
    start: int
    stop: int
    chance: float = 1.0
    """How likely it is that this chunk, of all on its page, answers the query."""


class Passage(Record, frozen=True):
    page: Listing
    headings: tuple[str, ...]
    anchor: str
    text: str
    score: float = 0.0
    spans: tuple[Span, ...] = ()
    """On a page that `is_explained`, its own place, and then the others that may answer."""


_KINDS = (
    (r"components/", PageKind.COMPONENT),
    (r"manual/camel-[0-9]+x?-(upgrade|migration)-guide", PageKind.UPGRADE_GUIDE),
    (r"camel-(quarkus|spring-boot)/", PageKind.RUNTIME_GUIDE),
    (r"releases/", PageKind.RELEASE_NOTES),
    (r"security/", PageKind.ADVISORY),
)


def kind_of(path: str) -> PageKind:
    return next((kind for pattern, kind in _KINDS if re.match(pattern, path)), PageKind.MANUAL)


def is_explained(path: str) -> bool:
    """Says whether the page explains how to do things, rather than listing changes or faults."""
    return kind_of(path) in (PageKind.COMPONENT, PageKind.MANUAL, PageKind.RUNTIME_GUIDE)


def version_in(path: str) -> str:
    """Returns the version in a page's path: `4.8.x`, `4.4.2`, `next`, or "" for the manual."""
    found = re.match(
        r"(?:components|camel-[a-z-]+)/([0-9.]+x|next|latest)/|releases/release-([^/]+)/", path
    )
    return (found[1] or found[2]) if found else ""


def line_of(version: str) -> str:
    """Returns the release line, such as `4.8` for 4.8.1 and for 4.8.x."""
    return ".".join(map(str, release_of(version)[:2]))


def name_of(path: str) -> str:
    """Returns a page's name, such as `kafka-component`, from its path or a link to it."""
    return re.sub(r"(\.(html|md|adoc))?(#.*)?$", "", re.split("[/:]", path)[-1])


def without_major_version(name: str) -> str:
    """Turns `jackson2-dataformat` into `jackson-dataformat`: Jackson has a page for each one."""
    return re.sub("([Jj]ackson(?:Xml)?)[0-9](?=-dataformat$)", r"\1", name)


def url_of(path: str, anchor: str = "") -> str:
    """Returns the page's public address, even if the page came from a mirror."""
    published = re.sub(r"(^|/)index\.html$", r"\1", path)
    address = f"{PUBLIC_SITE}/{quote(published)}"
    return f"{address}#{quote(anchor)}" if anchor else address


def as_markdown(sections: Iterable[Section]) -> str:
    parts = []
    for section in sections:
        if section.headings:
            parts.append(f"{'#' * (len(section.headings) + 1)} {section.headings[-1]}")
        if section.blocks:
            parts.append(section.text)
    return "\n\n".join(parts)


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
    if lent := next((page for page in pages if page.loan and page.loan.path == path), None):
        return lent

    is_unplaced = version_in(path) in ("latest", "next") or "/" not in path
    named = [page for page in pages if is_unplaced and name_of(page.path) == name_of(path)]
    named = [page for page in named if "/" not in path or page.kind is kind_of(path)]
    return named[0] if len(named) == 1 else None


def component_names(page: Listing) -> list[str]:
    name = name_of(page.path)
    stem = next(name.removesuffix(suffix) for suffix in _SUFFIXES if name.endswith(suffix))
    is_named = page.kind is PageKind.COMPONENT and name != "index"
    if page.loan and page.loan.sections is None:
        return []  # A page that is wholly a newer version's proves nothing about this one.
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
