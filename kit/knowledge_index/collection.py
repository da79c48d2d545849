"""Stores one source's pages in one file: a line that describes them, then a line of pages."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from kit.cache import cache_folder
from kit.catalog_data.entries import Provenance
from kit.files import write_atomically
from kit.knowledge_index.advisories.advisory import Advisory
from kit.knowledge_index.pages import Page, PageKind, kind_of, line_of, version_in
from kit.project.binding import checked_version, release_of
from kit.record import Record

_WHOLE_REFERENCE = 100
"""Camel has about 600 component pages. A folder with a handful doesn't replace the catalog."""


class Origin(StrEnum):
    """The kinds of source. If two have the same page, the one listed first is used."""

    CATALOG_DOCS = "catalog-docs"
    SITE_ADVISORIES = "site-advisories"
    SITE_RELEASES = "site-releases"
    FOLDER = "folder"
    ARCHIVE = "docs-archive"
    CATALOG_ADVISORIES = "catalog-advisories"
    CATALOG_OPTIONS = "catalog-options"


class Collection(Record, frozen=True):
    name: str
    """The name of its file. Fetching a source replaces the collection of the same name."""

    origin: Origin
    version: str = ""
    date: str = ""
    """The date up to which its advisories are complete."""

    advisories: tuple[Advisory, ...] = ()
    provenance: Provenance | None = None
    component_pages: dict[str, int] = {}
    """The number of component pages for each version that its paths name."""

    @property
    def label(self) -> str:
        return f"{self.origin} {self.version}".strip()

    @property
    def is_catalog(self) -> bool:
        return self.origin in (Origin.CATALOG_DOCS, Origin.CATALOG_OPTIONS)

    @property
    def file(self) -> Path:
        return collections_folder() / f"{self.name}.jsonl"

    def pages(self) -> list[Page]:
        return msgspec.json.decode(self.file.read_bytes().partition(b"\n")[2], type=list[Page])

    def reference_for(self, version: str) -> str | None:
        """Returns its version of the component reference for this Camel version, if any."""
        if self.is_catalog and self.version != version:
            return None

        names = [f"{line_of(version)}.x"]
        if line_of(self.version) == line_of(version):
            names += ["latest", "next"]
        return next((name for name in names if name in self.component_pages), None)

    def covers(self, version: str) -> bool:
        return self.component_pages.get(self.reference_for(version) or "", 0) >= _WHOLE_REFERENCE


def knowledge_folder() -> Path:
    return cache_folder() / "knowledge"


def collections_folder() -> Path:
    return knowledge_folder() / "collections"


def store(collection: Collection, pages: Sequence[Page]) -> Collection:
    """Writes the collection. An unchanged file is left alone, so that no index is rebuilt."""
    paths = (page.path for page in pages if kind_of(page.path) is PageKind.COMPONENT)
    collection = replace(collection, component_pages=dict(Counter(map(version_in, paths))))

    data = b"\n".join(map(msgspec.json.encode, (collection, pages)))
    if not collection.file.is_file() or collection.file.read_bytes() != data:
        write_atomically(collection.file, data)
    return collection


def stamps() -> tuple[tuple[Path, int, int], ...]:
    """Returns each collection's file, time and size, which change whenever it does."""
    found = ((file, file.stat()) for file in sorted(collections_folder().glob("*.jsonl")))
    return tuple((file, status.st_mtime_ns, status.st_size) for file, status in found)


def stored_collections() -> list[Collection]:
    """Returns the collections, ordered by origin, then newest version, then newest file."""
    latest_first = sorted(stamps(), key=lambda stamp: -stamp[1])
    found = [collection for stamp in latest_first if (collection := _described(*stamp))]
    found.sort(key=lambda each: release_of(each.version), reverse=True)
    return sorted(found, key=lambda each: list(Origin).index(each.origin))


def stored(name: str) -> Collection | None:
    return next((each for each in stored_collections() if each.name == name), None)


def release_meant(version: str, bound: str | None = None) -> str:
    """Validates a version. For a line such as 4.18, returns the bound release if it is in that
    line, or else an indexed release, or else the line's first release."""
    version = checked_version(version.strip().removesuffix(".x"))
    if version != line_of(version):
        return version

    known = (bound or "", *(each.version for each in stored_collections() if each.component_pages))
    fitting = (each for each in known if line_of(each) == version and len(release_of(each)) > 2)
    return next(fitting, f"{version}.0")


def pages_of_kind(kind: PageKind, origins: Iterable[Origin]) -> list[tuple[Page, Collection]]:
    """Returns each page of a kind once, from its best source."""
    wanted = set(origins)
    found: dict[str, tuple[Page, Collection]] = {}
    for collection in stored_collections():
        for page in collection.pages() if collection.origin in wanted else ():
            if kind_of(page.path) is kind:
                found.setdefault(page.path, (page, collection))
    return list(found.values())


@lru_cache(maxsize=256)
def _described(file: Path, written: int, size: int) -> Collection | None:
    """Reads a collection's description. A damaged file gives None, as if never fetched."""
    try:
        first, _, rest = file.read_bytes().partition(b"\n")
        msgspec.json.decode(rest, type=list[msgspec.Raw])
        return replace(msgspec.json.decode(first, type=Collection), name=file.stem)
    except (OSError, msgspec.DecodeError, UnicodeError):
        return None
