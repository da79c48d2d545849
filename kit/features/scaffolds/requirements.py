"""What a generated test needs on its class path, and the services that could replace its mocks."""

import re
from collections.abc import Iterable

from msgspec import json

from kit.catalog_data import behaviours
from kit.catalog_data.catalog import Catalog
from kit.project.application import Build
from kit.project.binding import CAMEL, CAMEL_QUARKUS, Runtime, release_of, version_of_bom
from kit.record import Record

# The schemes that aren't named like the service that they talk to.
_SERVED_BY = {
    **dict.fromkeys(("activemq", "activemq6", "jms", "sjms", "sjms2"), "artemis"),
    **dict.fromkeys(("paho", "paho-mqtt5"), "mosquitto"),
    "amqp": "artemis-amqp",
    "aws2-cw": "aws-cloud-watch",
    "aws2-ddb": "aws-dynamodb",
    "cql": "cassandra",
}


class MavenDependency(Record, frozen=True):
    group_id: str
    artifact_id: str
    scope: str
    version: str | None = None
    """None where the runtime's BOM manages it."""


class InfraService(Record, frozen=True):
    service: str
    factory: str | None
    """This and `service` follow camel-test-infra's naming. The catalog gives the other fields."""

    artifact_id: str
    package: str
    implementation: str


class _Listed(Record, frozen=True):
    service: str
    implementation: str
    artifact_id: str
    alias: tuple[str, ...] = ()
    alias_implementation: tuple[str, ...] = ()


def junit_version(catalog: Catalog, build: Build | None) -> int:
    """Returns the major version of JUnit that the application's tests use."""
    binding = catalog.binding
    if binding.runtime is Runtime.QUARKUS and binding.platform_bom:
        platform = release_of(version_of_bom(binding.platform_bom))
        return 6 if platform in behaviours.QUARKUS_PLATFORMS_WITH_JUNIT_6 else 5

    # Camel Main has a test module for each JUnit version, and the two cannot be mixed.
    for each in build.dependencies if build and binding.runtime is Runtime.MAIN else ():
        if named := re.fullmatch(r"camel-test-(?:\w+-)?junit([56])", each.artifact):
            return int(named[1])
        if each.group == "org.junit.jupiter" and (each.version or "").startswith("5."):
            return 5
    return 6 if catalog.release in behaviours.SPRING_BOOT_4 else 5


def dependencies(runtime: Runtime, version: str, junit: int) -> tuple[MavenDependency, ...]:
    if runtime is Runtime.SPRING_BOOT:
        # camel-spring-boot-starter brings direct: and mock:.
        return (MavenDependency("org.springframework.boot", "spring-boot-starter-test", "test"),)
    if runtime is Runtime.QUARKUS:
        return (
            MavenDependency("io.quarkus", f"quarkus-junit{'' if junit > 5 else 5}", "test"),
            MavenDependency(CAMEL_QUARKUS, "camel-quarkus-direct", "test"),
            MavenDependency(CAMEL_QUARKUS, "camel-quarkus-mock", "test"),
        )

    # This brings the JUnit that the version was built with, and direct: and mock:.
    return (MavenDependency(CAMEL, f"camel-test-junit{junit}", "test", version),)


def infra_services(schemes: Iterable[str], catalog: Catalog) -> tuple[InfraService, ...]:
    """Returns the test services for the schemes. The catalogs of early versions list none."""
    listing = json.decode(catalog.document("test-infra/metadata.json") or b"[]", type=list[_Listed])
    by_name = {
        _folded(alias + variant): each
        for each in listing
        for alias in each.alias
        for variant in each.alias_implementation or ("",)
    }
    found = (by_name.get(_folded(_SERVED_BY.get(scheme, scheme))) for scheme in schemes)
    return tuple(map(_service, dict.fromkeys(filter(None, found))))


def _folded(name: str) -> str:
    return re.sub(r"^spring-|(?<=^aws)2|-", "", name)


def _service(listed: _Listed) -> InfraService:
    package, _, interface = listed.service.rpartition(".")
    service = re.sub("(?:LocalContainer)?InfraService$", "Service", interface)

    # The services of a cloud share one interface, and have their factories elsewhere.
    is_own = listed.implementation.startswith(f"{package}.")
    factory = f"{service}Factory" if is_own else None
    return InfraService(service, factory, listed.artifact_id, package, listed.implementation)
