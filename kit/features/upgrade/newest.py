"""Finds the versions that `latest` and `lts` stand for."""

import re
from contextlib import suppress
from functools import lru_cache

from kit.errors import UnavailableError
from kit.knowledge_index.pages import line_of
from kit.knowledge_index.releases import releases_in
from kit.knowledge_index.sources.catalog import plain_catalog
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.binding import (
    DEFAULT_CAMEL_VERSION,
    DEFAULT_QUARKUS_PLATFORM,
    Runtime,
    platform_bom_of,
    release_of,
)

LATEST, LTS = "latest", "lts"


@lru_cache(maxsize=8)
def newest_version(name: str, runtime: Runtime, repositories: Repositories) -> str:
    """Returns the newest release, or that with long-term support. On Quarkus it is a platform."""
    if runtime is Runtime.QUARKUS:
        versions = _published(Runtime.QUARKUS, DEFAULT_QUARKUS_PLATFORM, repositories)
    else:
        versions = _published(Runtime.MAIN, DEFAULT_CAMEL_VERSION, repositories)
    if name == LATEST:
        return max(versions, key=release_of)

    # Only a catalog says which lines have long-term support, and the newest one knows the most.
    catalog = plain_catalog(DEFAULT_CAMEL_VERSION, repositories)
    with suppress(UnavailableError):
        catalog = plain_catalog(newest_version(LATEST, Runtime.MAIN, repositories), repositories)
    releases = releases_in(catalog, of_quarkus=runtime is Runtime.QUARKUS)
    lines = {line_of(each.version) for each in releases if each.kind == LTS}
    if supported := [each for each in versions if line_of(each) in lines]:
        return max(supported, key=release_of)
    raise UnavailableError("no repository lists a release with long-term support")


def _published(runtime: Runtime, default: str, repositories: Repositories) -> list[str]:
    listed = repositories.versions(Coordinate.parse(platform_bom_of(runtime, default)))
    if releases := [each for each in listed if re.fullmatch(r"[0-9]+(\.[0-9]+){2,}", each)]:
        return releases
    raise UnavailableError(
        "no repository can be asked for its newest release. Give an exact version, such as"
        f" {default}"
    )
