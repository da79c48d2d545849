"""The site's docs archives, and its release notes and advisories, which no archive holds."""

import zlib
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from kit.errors import UnavailableError
from kit.knowledge_index.advisories.advisory import CVE_ID, advisory_in
from kit.knowledge_index.collection import Collection, Origin, store, stored
from kit.knowledge_index.pages import Page, version_in
from kit.knowledge_index.readers.formats import read_page
from kit.knowledge_index.sources.web import Connection, Service, connected
from kit.maven.repositories import Repositories

NONE_PUBLISHED = "none is published for this line"

_LARGEST_ARCHIVE = 128 * 2**20
_LARGEST_UNPACKED = 256 * 2**20

_THREADS = 4
_MOST_PATCHES = 40
_MOST_ADVISORIES = 2000


def collect_archive(line: str, name: str, repositories: Repositories) -> None:
    """Fetches a release line's docs archive, which has its component reference and the manual."""
    with connected(Service.ARCHIVES, repositories) as archives:
        data = archives.get(f"docs-{line}/camel-docs-{line}.zip", limit=_LARGEST_ARCHIVE)
    if data is None:
        raise UnavailableError(NONE_PUBLISHED)

    try:
        with ZipFile(BytesIO(data)) as archive:
            members = [
                member
                for member in archive.infolist()
                if member.filename.startswith(("components/", "manual/"))
                and member.filename.endswith(".md")
            ]
            if not members or sum(member.file_size for member in members) > _LARGEST_UNPACKED:
                raise BadZipFile(f"it has no pages, or over {_LARGEST_UNPACKED >> 20} MB of them")
            pages = [read_page(member.filename, archive.read(member)) for member in members]
    except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UnavailableError(f"the archive from {archives.shown} is damaged: {error}") from error

    store(Collection(name, Origin.ARCHIVE, line), pages)


def collect_advisories(name: str, repositories: Repositories) -> None:
    """Fetches all advisories each time, because ranges are corrected after publication."""
    with connected(Service.SITE, repositories) as site, ThreadPoolExecutor(_THREADS) as pool:
        index = read_page("security/index.html", site.get("security/") or b"")
        listed = [link for link in index.links if CVE_ID.fullmatch(link)]
        if not 0 < len(listed) <= _MOST_ADVISORIES:
            raise UnavailableError(f"{site.shown}/security/ is not the list of advisories")
        found = list(pool.map(lambda cve: _page(site, f"security/{cve}"), listed))

    # A listed advisory whose page is gone has no range, so it is unverified rather than absent.
    pages = [
        page or Page(f"security/{cve}.html", cve, ())
        for cve, page in zip(listed, found, strict=True)
    ]
    today = datetime.now(UTC).date().isoformat()
    advisories = tuple(filter(None, map(advisory_in, pages)))
    collection = Collection(name, Origin.SITE_ADVISORIES, date=today, advisories=advisories)
    store(collection, [page for page in pages if page.sections])


def collect_releases(line: str, name: str, repositories: Repositories) -> None:
    """Tries each patch number in turn, because the site has no reliable list of releases."""
    earlier = stored(name)
    pages = {version_in(page.path): page for page in (earlier.pages() if earlier else ())}

    with connected(Service.SITE, repositories) as site:
        absent = 0
        for patch in range(_MOST_PATCHES):
            version = f"{line}.{patch}"
            page = pages.get(version) or release_page(site, version)
            # A number is skipped when its vote fails.
            absent = 0 if page else absent + 1
            if page:
                pages[version] = page
            elif absent > 2:
                break

    if not pages:
        raise UnavailableError(f"{site.shown} has no release notes of Camel {line}")
    store(Collection(name, Origin.SITE_RELEASES, line), list(pages.values()))


def release_page(site: Connection, version: str) -> Page | None:
    return _page(site, f"releases/release-{version}/index")


def _page(site: Connection, stem: str) -> Page | None:
    """Fetches a page as Markdown, or as HTML from an older copy of the site."""
    for path in (f"{stem}.md", f"{stem}.html"):
        if (data := site.get(path)) is not None:
            return read_page(path, data)
    return None
