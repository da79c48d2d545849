"""The versions of other platforms that a Camel release is built on."""

from kit.errors import UnavailableError
from kit.maven.coordinate import Coordinate
from kit.maven.pom import parse_pom
from kit.maven.repositories import Repositories
from kit.project.binding import CAMEL, CAMEL_SPRING_BOOT, is_exact_version


def spring_boot_version(camel_version: str, repositories: Repositories) -> str:
    """Returns the Spring Boot version that Camel's own build names. Raises UnavailableError."""
    try:
        return _property(CAMEL, "camel-parent", camel_version, "spring-boot-version", repositories)
    except UnavailableError:
        # Older releases name it only in the build of Camel Spring Boot.
        parent = CAMEL_SPRING_BOOT, "spring-boot", camel_version
        return _property(*parent, "spring-boot-version", repositories)


def spring_version(camel_version: str, repositories: Repositories) -> str:
    """Returns the version of the Spring Framework. Raises UnavailableError."""
    return _property(CAMEL, "camel-parent", camel_version, "spring-version", repositories)


def _property(
    group: str, artifact: str, version: str, name: str, repositories: Repositories
) -> str:
    pom = Coordinate(group, artifact, version).pom
    value = parse_pom(repositories.fetch(pom).read_bytes()).section.properties.get(name, "")
    if not is_exact_version(value):
        raise UnavailableError(f"{pom} has no property {name}")
    return value
