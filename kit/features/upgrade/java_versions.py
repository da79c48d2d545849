"""The Java versions that a Camel release runs on."""

from functools import lru_cache

from kit.catalog_data import behaviours
from kit.knowledge_index.pages import line_of
from kit.knowledge_index.releases import listed_releases
from kit.maven.repositories import Repositories
from kit.project.binding import Binding, Runtime, release_of
from kit.record import Record
from kit.validation.report import Level

# With Spring Boot 4, Camel Spring Boot is meant for a later Java than the list of releases says.
# Its classes still load on 17.
_SPRING_BOOT_JAVA = 21


class JavaNeed(Record, frozen=True):
    required: int | None
    level: Level | None = None
    """None if the project's Java will do, or isn't known."""

    message: str = ""


def java_number(version: str | None) -> int | None:
    """8 for `1.8`, and 17 for `17.0.2`."""
    numbers = release_of((version or "").strip())
    return next(iter(numbers[1:] if numbers[:1] == (1,) else numbers), None)


def java_need(java_version: str | None, target: Binding, repositories: Repositories) -> JavaNeed:
    version, own = target.camel_version, java_number(java_version)
    supported = supported_javas(version, repositories) if version else ()
    if not (version and supported):
        return JavaNeed(None)

    if own and own < supported[0]:
        message = f"Camel {version} needs Java {supported[0]}, and the build is for Java {own}"
        return JavaNeed(supported[0], Level.ERROR, message)

    wants_later = (
        target.runtime is Runtime.SPRING_BOOT and release_of(version) in behaviours.SPRING_BOOT_4
    )
    if wants_later and own and own < _SPRING_BOOT_JAVA:
        message = f"Camel {version} on Spring Boot is meant for Java {_SPRING_BOOT_JAVA}, not {own}"
        return JavaNeed(supported[0], Level.WARNING, message)
    return JavaNeed(supported[0])


@lru_cache(maxsize=32)
def supported_javas(version: str, repositories: Repositories) -> tuple[int, ...]:
    """A catalog is built before its own release is listed, so the release's line stands in."""
    releases = listed_releases(version, repositories)
    releases = releases or listed_releases(line_of(version), repositories)
    listed = next((release.jdk for release in releases if release.jdk), "")
    return tuple(sorted(filter(None, map(java_number, listed.split(",")))))
