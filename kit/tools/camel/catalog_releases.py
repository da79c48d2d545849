"""The tool that lists Camel's releases."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog, open_catalog
from kit.errors import UnavailableError, UsageError
from kit.knowledge_index.releases import Release, releases_in
from kit.project.binding import (
    DEFAULT_CAMEL_VERSION,
    Binding,
    BindingRequest,
    BindingSource,
    Runtime,
    release_of,
)
from kit.project.project import Project
from kit.record import Record
from kit.tools.evidence import Status
from kit.tools.paging import Limit, Listing, Offset, page, paging_of
from kit.tools.registry import Server, tool


class Version(Record, frozen=True, kw_only=True):
    camel_version: Annotated[
        str | None, Meta(description="Left out for Quarkus, where only a platform's BOM tells it.")
    ] = None
    runtime: Runtime
    runtime_version: Annotated[
        str | None, Meta(description="The version of Camel Spring Boot or Camel Quarkus.")
    ] = None
    jdk_version: str | None = None
    kind: str | None = None
    release_date: str | None = None
    eol_date: str | None = None


class Versions(Listing, frozen=True, kw_only=True):
    as_of: Annotated[str, Meta(description="The Camel release whose list this is.")]
    versions: tuple[Version, ...]


@tool("camel_version_list", server=Server.CAMEL, tags=("catalog",))
def version_list(
    project: Project,
    runtime: Runtime = Runtime.MAIN,
    lts: bool = False,
    from_version: str | None = None,
    limit: Limit | None = None,
    offset: Offset = 0,
) -> Versions:
    """Camel's releases from 4.0, newest first, 10 by default, with their JDKs and end of life."""
    on_quarkus = runtime is Runtime.QUARKUS
    # Camel Quarkus 3 is the line that is built on Camel 4.
    oldest = release_of(from_version or ("3" if on_quarkus else "4"))
    if not oldest:
        raise UsageError("'fromVersion' must be a version, such as 4.14")
    if on_quarkus and oldest in ((4,), (4, 0), (4, 0, 0)):
        oldest = (3,)
    elif on_quarkus and oldest >= (4,):
        raise UsageError("on quarkus, 'fromVersion' is a version of Camel Quarkus, such as 3.27")

    catalog = _newest_catalog(project)
    releases = releases_in(catalog, on_quarkus)
    if not releases:
        raise UnavailableError(f"camel-catalog {catalog.version} has no list of releases")

    if not on_quarkus:
        releases += _own_release(catalog, releases)
    # A milestone or a release candidate comes before the release of the same numbers.
    releases.sort(key=lambda it: (release_of(it.version), "-" not in it.version, it.version))
    found = [
        _version(release, runtime)
        for release in reversed(releases)
        if release_of(release.version) >= oldest and (release.kind == "lts" or not lts)
    ]
    shown = page(found, limit, offset, default_limit=10)
    return Versions(
        status=Status.VERIFIED,
        provenance=catalog.provenance,
        as_of=catalog.version,
        versions=shown.items,
        **paging_of(shown, offset),
    )


def _newest_catalog(project: Project) -> Catalog:
    """A catalog only knows the releases before it, so this opens the newest available."""
    bound = [binding.camel_version for binding in project.bindings(BindingRequest())]
    versions = sorted({DEFAULT_CAMEL_VERSION, *filter(None, bound)}, key=release_of, reverse=True)

    failures = []
    for version in versions:
        binding = Binding(runtime=Runtime.MAIN, camel_version=version, source=BindingSource.DEFAULT)
        try:
            return open_catalog(binding, project.repositories)
        except UnavailableError as error:
            failures.append(error)
    raise failures[0]


def _own_release(catalog: Catalog, listed: list[Release]) -> list[Release]:
    """Returns the catalog's own release, if it is unlisted, with the JDKs and end of its line."""
    is_apaches = catalog.version == ".".join(map(str, catalog.release))
    if not is_apaches or any(release.version == catalog.version for release in listed):
        return []

    line = (it for it in listed if "-" not in it.version)
    sibling = next((it for it in line if release_of(it.version)[:2] == catalog.release[:2]), None)
    return [replace(sibling or Release(""), version=catalog.version, date=None)]


def _version(release: Release, runtime: Runtime) -> Version:
    return Version(
        camel_version=None if runtime is Runtime.QUARKUS else release.version,
        runtime=runtime,
        runtime_version=None if runtime is Runtime.MAIN else release.version,
        jdk_version=release.jdk,
        kind=release.kind,
        release_date=release.date,
        eol_date=release.eol,
    )
