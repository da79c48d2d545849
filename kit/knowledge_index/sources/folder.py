"""A copy of the site's pages in a folder, in HTML or Markdown."""

import os
import re
from collections.abc import Callable, Iterator
from hashlib import sha256
from pathlib import Path

from kit.errors import UsageError
from kit.knowledge_index.advisories.advisory import CVE_ID, advisory_in
from kit.knowledge_index.collection import Collection, Origin, store, stored
from kit.knowledge_index.pages import PAGE_SUFFIX, PUBLIC_SITE, Page, line_of
from kit.knowledge_index.readers.formats import read_page
from kit.plain_text import plain
from kit.sources.source import Source, UnreadableError

_CANONICAL = re.compile(
    rb"""<link rel=["']?canonical["']? href=["']?%s/([^"'\s>]*)""" % re.escape(PUBLIC_SITE).encode()
)
_SITE_PATH = re.compile(
    r"(?:^|.*/)((?:components|camel-quarkus|camel-spring-boot)/(?:[0-9.]+x|next|latest)/.+"
    r"|releases/[^/]*[0-9][^/]*/index\.\w+|manual/(?:faq/)?[^/]+)$"
)
_REFERENCE_FOLDERS = {
    "component": "",
    "eip": "eips/",
    "language": "languages/",
    "dataformat": "dataformats/",
}


def collect(folder: Path, version: str, warn: Callable[[str], None]) -> int:
    """Stores the folder's pages in place of those that it had before, and counts them."""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder")

    pages: dict[str, Page] = {}
    for file in _files(folder):
        try:
            data = Source.read(file).data
            if b"\0" in data[:1000]:
                raise UnreadableError("it is not text in UTF-8")
        except UnreadableError as error:
            warn(f"Skipped {file}: {error.cause}")
            continue

        page = read_page(_site_path(file, folder, data, version), data)
        if page.sections:
            pages.setdefault(page.path, page)

    if not pages:
        raise UsageError(f"{folder} has no pages in HTML or Markdown")

    advisories = tuple(filter(None, map(advisory_in, pages.values())))
    date = max((advisory.date for advisory in advisories), default="")
    collection = Collection(_name(folder), Origin.FOLDER, version, date, advisories)
    collection = store(collection, list(pages.values()))
    if collection.component_pages and not collection.reference_for(version):
        others = ", ".join(sorted(collection.component_pages))
        warn(f"The component pages in {folder} are of {others}, so Camel {version} won't show them")
    return len(pages)


def forget(folder: Path) -> None:
    if not (collection := stored(_name(folder))):
        raise UsageError(f"{folder} is not in the index")
    collection.file.unlink()


def _name(folder: Path) -> str:
    return f"folder@{sha256(os.fsencode(folder.resolve())).hexdigest()[:12]}"


def _files(folder: Path) -> Iterator[Path]:
    """Yields the page files. HTML comes before Markdown and wins, since it has real anchors."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        files = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (file for file in files if PAGE_SUFFIX.search(file.name) and file.is_file())


def _site_path(file: Path, folder: Path, data: bytes, version: str) -> str:
    """Returns the page's path on the site, whichever part of the site the folder copies."""
    relative = plain(file.relative_to(folder).as_posix())
    if known := _SITE_PATH.match(plain(f"{folder.resolve().as_posix()}/{relative}")):
        return known[1]
    if CVE_ID.fullmatch(file.stem):
        return f"security/{file.name}"

    # This isn't tried first, because an old version's page names the latest one as canonical.
    if canonical := _CANONICAL.search(data[:20_000]):
        path = plain(canonical[1].decode(errors="replace"))
        return path if PAGE_SUFFIX.search(path) else f"{path}index.html"

    inner = _REFERENCE_FOLDERS.get(file.stem.rpartition("-")[2])
    if inner is not None:
        return f"components/{line_of(version)}.x/{inner}{plain(file.name)}"
    return relative
