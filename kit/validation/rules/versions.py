"""Whether the build and the config agree on one Camel version."""

from collections.abc import Iterator

from kit.project.application import Build, Classpath, Dependency
from kit.project.binding import BindingSource, release_of
from kit.project.config import stale_entries
from kit.project.platforms import CAMEL, CAMEL_SPRING_BOOT
from kit.semantics.model import Semantics
from kit.semantics.whole_application import WholeApplication
from kit.sources.source import Source
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, rule


@rule("mixed-camel-versions", Level.WARNING)
def mixed_camel_versions(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """The build has artifacts of more than one Camel version, which Camel doesn't support.

    ```xml wrong file=pom.xml
    <project>
      <groupId>org.example</groupId>
      <artifactId>orders</artifactId>
      <version>1</version>
      <dependencies>
        <dependency>
          <groupId>org.apache.camel</groupId>
          <artifactId>camel-main</artifactId>
          <version>4.22.3</version>
        </dependency>
        <dependency>
          <groupId>org.apache.camel</groupId>
          <artifactId>camel-kafka</artifactId>
          <version>4.18.1</version>
        </dependency>
      </dependencies>
    </project>
    ```
    ```properties file=src/main/resources/application.properties
    camel.main.name = orders
    ```
    """
    build, binding = semantics.application.build, semantics.application.binding
    if build is None or binding.source is not BindingSource.BUILD or semantics.unreported:
        return

    versions = [semantics.catalog.version, binding.mapped_from or ""]
    for dependency in stray_dependencies(build, semantics.classpath, versions):
        at = place_in_build(dependency, Source.read(build.file))
        message = (
            f"{dependency.artifact} is {dependency.version},"
            f" but the application is on {semantics.camel}"
        )
        yield Finding(at, message, subject=dependency.artifact)


def stray_dependencies(build: Build, tree: Classpath, versions: list[str]) -> list[Dependency]:
    """Camel's artifacts of another version than these, in the whole tree."""
    # A vendor ships some artifacts of its build under the community's version.
    releases = {(), *(release_of(version)[:3] for version in versions)}
    strays = {
        (each.artifact, each.version): each
        for each in (*tree.artifacts, *build.dependencies)
        if each.group in (CAMEL, CAMEL_SPRING_BOOT)
        and release_of(each.version or "")[:3] not in releases
    }

    # What a stray dependency brings in goes with it.
    direct = [each for each in strays.values() if each in build.dependencies]
    explained = {each.version for each in direct}
    return [*direct, *(each for each in strays.values() if each.version not in explained)]


def place_in_build(dependency: Dependency, build_file: Source) -> Text:
    """The artifact's name, which is within a few lines of where its declaration starts."""
    return Text(dependency.artifact, build_file, dependency.line, 1, dependency.line + 3)


@rule("stale-config", Level.WARNING)
def stale_config(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """`.camel-kit/config.properties` names another version or runtime than the build.

    The build is what runs, so kit goes by the build.

    ```xml file=pom.xml
    <project>
      <groupId>org.example</groupId>
      <artifactId>orders</artifactId>
      <version>1</version>
      <dependencies>
        <dependency>
          <groupId>org.apache.camel</groupId>
          <artifactId>camel-main</artifactId>
          <version>4.22.3</version>
        </dependency>
      </dependencies>
    </project>
    ```
    ```properties file=src/main/resources/application.properties
    camel.main.name = orders
    ```
    ```properties wrong file=.camel-kit/config.properties
    project.camelVersion = 4.18.1
    ```
    ```properties right file=.camel-kit/config.properties
    project.camelVersion = 4.22.3
    ```
    """
    config = semantics.application.config
    if config is None:
        return

    sharing = [
        each for each in semantics.neighbours if each.config and each.config.file == config.file
    ]
    for stale in stale_entries(sharing):
        key, value = stale.entry.key.value, stale.entry.value
        message = f"{key} is {value.value}, but the build has {stale.build_value}"
        yield Finding(value, message, stale.build_value, stale.build_value, subject=key)
