"""The one page model: what every source produces, whatever its format."""

import re
from collections.abc import Iterable
from enum import StrEnum
from urllib.parse import quote

from kit.project.binding import release_of
from kit.record import Record

PUBLIC_SITE = "https://camel.apache.org"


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


_KINDS = (
    (r"components/", PageKind.COMPONENT),
    (r"manual/camel-[0-9]+x?-(upgrade|migration)-guide", PageKind.UPGRADE_GUIDE),
    (r"camel-(quarkus|spring-boot)/", PageKind.RUNTIME_GUIDE),
    (r"releases/", PageKind.RELEASE_NOTES),
    (r"security/", PageKind.ADVISORY),
)


def kind_of(path: str) -> PageKind:
    return next((kind for pattern, kind in _KINDS if re.match(pattern, path)), PageKind.MANUAL)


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
