"""The versions of other platforms that a Camel release is built on."""

from kit.errors import UnavailableError
from kit.maven.coordinate import Coordinate
from kit.maven.pom import parse_pom
from kit.maven.repositories import Repositories
from kit.project.binding import CAMEL, is_exact_version


def spring_boot_version(camel_version: str, repositories: Repositories) -> str:
    """Returns the Spring Boot version that Camel's own build names. Raises UnavailableError."""
    parent = Coordinate(CAMEL, "camel-parent", camel_version).pom
    properties = parse_pom(repositories.fetch(parent).read_bytes()).section.properties
    version = properties.get("spring-boot-version", "")
    if not is_exact_version(version):
        raise UnavailableError(f"{parent} names no version of Spring Boot")
    return version
