"""Which issues a release resolved, and which releases resolved an issue."""

import re
from contextlib import suppress

import msgspec

from kit.catalog_data.catalog import Catalog
from kit.errors import UnavailableError
from kit.knowledge_index.advisories.advisory import Version
from kit.knowledge_index.collection import Origin, pages_of_kind
from kit.knowledge_index.pages import BlockKind, Page, PageKind, line_of, url_of, version_in
from kit.knowledge_index.refreshing import Missing, missing_of, refresh, releases_source
from kit.knowledge_index.sources import jira
from kit.knowledge_index.sources.catalog import plain_catalog
from kit.knowledge_index.sources.site import release_page
from kit.knowledge_index.sources.web import Service, connected
from kit.maven.repositories import Repositories
from kit.project.binding import DEFAULT_CAMEL_VERSION
from kit.record import Record


class Release(Record, frozen=True):
    version: str
    date: str | None = None
    eol: str | None = None
    kind: str | None = None
    jdk: str | None = None


def releases_in(catalog: Catalog, of_quarkus: bool = False) -> list[Release]:
    """Returns the releases of Camel or Camel Quarkus, or [] if the catalog lists none."""
    name = "camel-quarkus-releases" if of_quarkus else "camel-releases"
    data = catalog.document(f"releases/{name}.json")
    return msgspec.json.decode(data or b"[]", type=list[Release])


class ResolvedIssue(Record, frozen=True):
    key: str
    type: str
    title: str
    release: str


class ReleaseNotes(Record, frozen=True):
    version: str
    source: str
    url: str
    issues: tuple[ResolvedIssue, ...]


def stored_notes() -> list[ReleaseNotes]:
    """Returns Camel's notes, the latest first. Paths such as `q-3.15.0` are for subprojects."""
    pages = pages_of_kind(PageKind.RELEASE_NOTES, (Origin.SITE_RELEASES, Origin.FOLDER))
    notes = [
        _notes(page, collection.origin.value)
        for page, collection in pages
        if version_in(page.path)[:1].isdecimal()
    ]
    return sorted(notes, key=lambda each: Version.of(each.version), reverse=True)


def release_notes(
    version: str, repositories: Repositories
) -> tuple[list[ReleaseNotes], tuple[Missing, ...]]:
    """Returns the notes of one release, or of a line such as 4.8, and the missing sources."""
    if version == line_of(version):
        sources = [releases_source(version)]
        refresh(sources, repositories)
        found = [each for each in stored_notes() if line_of(each.version) == version]
        return found, missing_of(sources, repositories)

    if found := [each for each in stored_notes() if each.version == version]:
        return found, ()

    missing: list[Missing] = []
    for source, fetch in (("the site's release notes", _from_site), ("Jira", _from_jira)):
        try:
            return [fetch(version, repositories)], tuple(missing)
        except UnavailableError as error:
            missing.append(Missing(source, str(error)))
    return [], tuple(missing)


def listed_releases(version: str, repositories: Repositories) -> list[Release]:
    """Returns the dates and Java versions of a release or a line, the latest first."""
    for known in dict.fromkeys((DEFAULT_CAMEL_VERSION, version)):
        with suppress(UnavailableError, msgspec.DecodeError):
            releases = releases_in(plain_catalog(known, repositories))
            if found := [e for e in releases if version in (e.version, line_of(e.version))]:
                return sorted(found, key=lambda each: Version.of(each.version), reverse=True)
        if version == line_of(version):
            break
    return []


def _from_site(version: str, repositories: Repositories) -> ReleaseNotes:
    with connected(Service.SITE, repositories) as site:
        if (page := release_page(site, version)) is None:
            raise UnavailableError(f"{site.shown} has no page for {version}")
    return _notes(page, Origin.SITE_RELEASES.value)


def _from_jira(version: str, repositories: Repositories) -> ReleaseNotes:
    issues = tuple(
        ResolvedIssue(each.key, each.fields.type_name, each.fields.summary, version)
        for each in jira.issues_fixed_in(version, repositories)
    )
    if not issues:
        raise UnavailableError(f"it has no issue that was fixed in {version}")
    return ReleaseNotes(version, "jira", url_of(f"releases/release-{version}/index.html"), issues)


def _notes(page: Page, source: str) -> ReleaseNotes:
    version = version_in(page.path)
    issues = []
    for section in page.sections:
        kind = re.sub(r" \([0-9]+\)$", "", section.headings[-1]) if section.headings else ""
        for block in section.blocks:
            if block.kind is BlockKind.ISSUE:
                key, _, title = block.text.partition(": ")
                issues.append(ResolvedIssue(key, kind, title, version))
    return ReleaseNotes(version, source, url_of(page.path), tuple(issues))
