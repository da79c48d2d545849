"""Which sources a version has, when each is fetched again, and which are unavailable."""

import os
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from kit.cache import cache_folder, locked
from kit.errors import UnavailableError
from kit.files import write_atomically
from kit.knowledge_index.collection import Origin, knowledge_folder, stored, stored_collections
from kit.knowledge_index.newer_pages import lacks_pages
from kit.knowledge_index.pages import line_of
from kit.knowledge_index.sources import catalog, site
from kit.maven.repositories import Repositories
from kit.project.binding import DEFAULT_CAMEL_VERSION, release_of
from kit.record import Record

_DAY = 24 * 3600
_SECONDS_BEFORE_RETRY = 600


class Source(NamedTuple):
    name: str
    """The name of the collection that `fetch` stores."""

    label: str
    fetch: Callable[[str, Repositories], object]
    """Fetches and stores the collection with the given name. Raises UnavailableError."""

    lifetime: int | None = None
    """Seconds until it is fetched again. None for a released artifact, which never changes."""


class Missing(Record, frozen=True):
    source: str
    reason: str


class _Attempt(Record, frozen=True):
    at: float = 0
    problem: str | None = None
    offline: bool = False


def catalog_source(version: str) -> Source:
    fetch = partial(catalog.collect_pages, version)
    return Source(f"catalog@{version}", f"camel-catalog {version}", fetch)


def archive_source(version: str) -> Source:
    line = line_of(version)
    fetch = partial(site.collect_archive, line)
    return Source(f"archive@{line}", f"the docs archive of Camel {line}", fetch, 30 * _DAY)


def releases_source(version: str) -> Source:
    line = line_of(version)
    fetch = partial(site.collect_releases, line)
    return Source(f"releases@{line}", f"the site's release notes of Camel {line}", fetch, _DAY)


def advisory_sources(version: str | None) -> list[Source]:
    """Returns the newest known jars, since an old jar lacks later CVEs, and then the site."""

    def in_jar(release: str) -> Source:
        fetch = partial(catalog.collect_advisories, release)
        return Source(f"advisories@{release}", f"the advisories in camel-catalog {release}", fetch)

    jars = [in_jar(DEFAULT_CAMEL_VERSION)]
    if version and release_of(version) > release_of(DEFAULT_CAMEL_VERSION):
        jars.append(in_jar(version))
    return [*jars, Source("advisories", "the site's advisories", site.collect_advisories, _DAY)]


def sources_of(version: str) -> list[Source]:
    """Returns the version's sources. A complete folder replaces the jars and the archive."""
    *jars, advisories = advisory_sources(version)
    releases = releases_source(version)
    if any(each.origin is Origin.FOLDER and each.covers(version) for each in stored_collections()):
        return [releases, advisories]

    archives = [archive_source(version)]
    if _attempt(archives[0]).problem == site.NONE_PUBLISHED:
        archives.append(archive_source(DEFAULT_CAMEL_VERSION))  # For the manual.
    if lacks_pages(version) and release_of(version) < release_of(DEFAULT_CAMEL_VERSION):
        jars.append(catalog_source(DEFAULT_CAMEL_VERSION))  # For its pages.
    return [catalog_source(version), *jars, *archives, releases, advisories]


def is_due(source: Source, repositories: Repositories) -> bool:
    if source.lifetime and repositories.offline:
        return False

    attempt = _attempt(source)
    age = time.time() - attempt.at
    if attempt.problem == site.NONE_PUBLISHED:
        return age > _DAY
    if attempt.problem and source.lifetime:
        return age > _SECONDS_BEFORE_RETRY
    if stored(source.name):
        return source.lifetime is not None and age > source.lifetime
    # A jar may be installed at any time, and looking for it offline costs nothing.
    return not attempt.problem or attempt.offline or age > _SECONDS_BEFORE_RETRY


def refresh(sources: Iterable[Source], repositories: Repositories, force: bool = False) -> None:
    """Fetches the sources that are due. After a failure, the earlier copy is kept."""

    def is_wanted(source: Source) -> bool:
        is_forced = force and not (source.lifetime and repositories.offline)
        return is_forced or is_due(source, repositories)

    if not os.access(cache_folder(), os.W_OK):
        return  # A read-only cache still answers with what it has.

    for source in filter(is_wanted, sources):
        with locked(_attempt_file(source)):
            if is_wanted(source):  # Another process may have done it while this one waited.
                _fetch(source, repositories)


def missing_of(sources: Iterable[Source], repositories: Repositories) -> tuple[Missing, ...]:
    """Returns the sources that are absent or out of date."""
    missing = []
    for source in sources:
        attempt = _attempt(source)
        is_stored = stored(source.name) is not None
        is_fresh = not attempt.problem and time.time() - attempt.at <= (source.lifetime or 0)
        if is_stored and (source.lifetime is None or is_fresh):
            continue

        is_barred = source.lifetime and repositories.offline
        reason = "kit is offline" if is_barred else attempt.problem or "not fetched yet"
        missing.append(Missing(source.label, reason + "; an earlier copy is used" * is_stored))
    return tuple(missing)


def _fetch(source: Source, repositories: Repositories) -> None:
    problem = None
    try:
        source.fetch(source.name, repositories)
    except UnavailableError as error:
        problem = str(error)

    attempt = _Attempt(time.time(), problem, repositories.offline)
    write_atomically(_attempt_file(source), msgspec.json.encode(attempt))


def _attempt_file(source: Source) -> Path:
    return knowledge_folder() / "attempts" / f"{source.name}.json"


def _attempt(source: Source) -> _Attempt:
    try:
        return msgspec.json.decode(_attempt_file(source).read_bytes(), type=_Attempt)
    except (OSError, ValueError, msgspec.DecodeError):
        return _Attempt()
