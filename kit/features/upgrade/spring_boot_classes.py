"""Gives the two releases of Spring Boot to compare, when an upgrade changes its major version."""

from kit.class_path.release_jars import ReleaseJars
from kit.errors import UnavailableError
from kit.features.upgrade.java_classes import Library
from kit.features.upgrade.platforms import SPRING_BOOT
from kit.features.upgrade.rewriting.declarations import BuildText
from kit.maven.coordinate import Coordinate
from kit.maven.pom import parse_pom
from kit.project.binding import Runtime, is_exact_version, release_of
from kit.project.platform_versions import spring_boot_version
from kit.semantics.model import Semantics
from kit.sources.source import UnreadableError

_CORE = ("spring-boot", "spring-boot-autoconfigure")


def declared_spring_boot(text: BuildText) -> str | None:
    versions = (each.version for each in text.declarations if each.group == SPRING_BOOT)
    return min(filter(is_exact_version, versions), key=release_of, default=None)


def spring_boot_library(current: str | None, after: Semantics) -> Library | None:
    """Returns None if there is nothing to compare. `platforms` reports an unknown target."""
    if current is None or after.runtime is not Runtime.SPRING_BOOT:
        return None
    try:
        target = spring_boot_version(after.catalog.version, after.repositories)
    except UnavailableError:
        return None
    if release_of(current)[0] >= release_of(target)[0]:
        return None

    # Its classes move to modules that the build may not have, so a person must add those.
    return Library(
        f"Spring Boot {target}",
        SPRING_BOOT,
        _jars(current, after),
        _jars(target, after),
        is_certain=False,
    )


def _jars(version: str, after: Semantics) -> ReleaseJars:
    bom = Coordinate(SPRING_BOOT, "spring-boot-dependencies", version).pom
    try:
        managed = parse_pom(after.repositories.fetch(bom).read_bytes()).section.managed
    except (UnavailableError, UnreadableError):
        managed = {}
    modules = [key[:2] for key in managed if key[0] == SPRING_BOOT and "starter" not in key[1]]
    core = [(SPRING_BOOT, name) for name in _CORE]
    workspace = after.application.workspace
    return ReleaseJars(SPRING_BOOT, version, modules, core, workspace, after.repositories)
