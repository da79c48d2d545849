"""Works out the binding that an application would have after the upgrade."""

from collections.abc import Callable
from pathlib import Path

from kit.catalog_data.catalog import Catalog, open_catalog
from kit.errors import UnavailableError, UsageError
from kit.knowledge_index.pages import line_of
from kit.knowledge_index.releases import Release, listed_releases, releases_in
from kit.knowledge_index.sources.catalog import plain_catalog
from kit.maven.repositories import Repositories
from kit.project.binding import (
    DEFAULT_CAMEL_VERSION,
    Binding,
    BindingRequest,
    BindingSource,
    Runtime,
    checked_version,
    release_of,
    version_of_bom,
)
from kit.project.resolver import application_at

Bind = Callable[[BindingRequest], Binding]

_PLATFORMS_TO_READ = 8


def target_binding(
    runtime: Runtime, version: str, root: Path, repositories: Repositories
) -> Binding:
    """Returns the target. On Quarkus, `version` is a platform's, or a Camel that one ships."""

    def bind(request: BindingRequest) -> Binding:
        return application_at(root, request, repositories).binding

    version = checked_version(version)
    if release_of(version) < (4,):
        if runtime is Runtime.QUARKUS and release_of(version) >= (3,):
            return bind(BindingRequest(runtime, version))
        raise UsageError(f"the target must be Camel 4 or later, and not {version}")

    if len(release_of(version)) < 3:
        known = listed_releases(line_of(f"{version}.0"), repositories)
        example = known[0].version if known else DEFAULT_CAMEL_VERSION
        raise UsageError(f"{version} is not an exact version, such as {example}")

    binding = bind(BindingRequest(runtime, version))
    if runtime is not Runtime.QUARKUS or binding.platform_bom:
        return binding
    return _platform_that_ships(version, bind, repositories)


def current_catalog(binding: Binding, repositories: Repositories) -> Catalog:
    """Returns the current catalog. Raises UnavailableError if there is none to compare with."""
    if binding.source is BindingSource.DEFAULT:
        raise UnavailableError("no build file, config or argument names the current Camel version")
    if () < release_of(binding.camel_version or "") < (4,):
        raise UnavailableError(f"kit doesn't read the catalog of Camel {binding.camel_version}")
    return open_catalog(binding, repositories)


def extensions_doubt(target: Catalog) -> str | None:
    """Says why the target's list of extensions is incomplete, which only matters on Quarkus."""
    return target.caveat if target.binding.runtime is Runtime.QUARKUS else None


def _platform_that_ships(version: str, bind: Bind, repositories: Repositories) -> Binding:
    """Reads the BOMs of the most likely platforms, since only a BOM gives its Camel version."""
    read = [bind(BindingRequest(Runtime.QUARKUS))]
    for platform in _released_around(version, repositories):
        read.append(bind(BindingRequest(Runtime.QUARKUS, platform)))
        if read[-1].camel_version == version:
            return read[-1]

    known = {
        version_of_bom(each.platform_bom): each.camel_version
        for each in read
        if each.platform_bom and each.camel_version
    }
    if not known:
        raise UnavailableError(
            f"no Quarkus platform can be read, to find one with Camel {version}: {read[-1].problem}"
        )

    def distance(platform: str) -> list[int]:
        pairs = zip(release_of(known[platform]), release_of(version), strict=False)
        return [abs(own - wanted) for own, wanted in pairs]

    nearest = ", ".join(f"{each} (Camel {known[each]})" for each in sorted(known, key=distance)[:3])
    raise UsageError(
        f"no Quarkus platform that could be read ships Camel {version}."
        f" Give a platform's version as the target. The nearest are: {nearest}"
    )


def _released_around(version: str, repositories: Repositories) -> list[str]:
    """Returns likely platform versions: those of the Camel Quarkus releases after this line."""
    of_line = listed_releases(line_of(version), repositories)
    start = (of_line[-1].date if of_line else None) or "9999"

    catalog = plain_catalog(DEFAULT_CAMEL_VERSION, repositories)
    lines: dict[str, list[Release]] = {}
    for release in sorted(releases_in(catalog, of_quarkus=True), key=lambda it: it.date or ""):
        lines.setdefault(line_of(release.version), []).append(release)

    later = [line for line in lines.values() if (line[0].date or "") >= start]
    earlier = [line for line in lines.values() if line not in later]
    likely = [release for line in later[:2] for release in line][::-1][:_PLATFORMS_TO_READ]
    return [release.version for release in (*likely, *(line[-1] for line in earlier[-1:]))]
