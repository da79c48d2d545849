"""Tells a build for Karaf or WildFly, which kit has no runtime for."""

from enum import StrEnum

from kit.project.application import Build
from kit.sources.source import without_xml_comments

_OSGI_MODULES = ("camel-blueprint", "camel-core-osgi", "camel-test-blueprint", "camel-osgi")


class Container(StrEnum):
    KARAF = "karaf"
    WILDFLY = "wildfly"


def container_of(build: Build, text: str) -> Container | None:
    """`text` is the build file's, for its BOMs and plugins. A WAR alone may run anywhere."""
    artifacts = {dependency.artifact for dependency in build.dependencies}
    if any("spring-boot" in each or "quarkus" in each for each in artifacts):
        return None

    text = without_xml_comments(text)
    if (
        build.packaging in ("bundle", "feature", "kar", "karaf-assembly")
        or not artifacts.isdisjoint(_OSGI_MODULES)
        or any(f">{group}" in text for group in ("org.apache.karaf", "org.apache.camel.karaf"))
    ):
        return Container.KARAF
    is_wildflys = any(f">{group}" in text for group in ("org.wildfly", "org.jboss.eap"))
    return Container.WILDFLY if is_wildflys else None
