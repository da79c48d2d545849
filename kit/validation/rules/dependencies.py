"""Rules about the build: its artifacts, its Camel version, and which route files it loads."""

from collections.abc import Iterator

from kit.project.binding import BindingSource
from kit.project.classpath import classpath
from kit.project.config import stale_entries
from kit.semantics.dependencies import (
    Absence,
    dependency_line,
    missing_artifacts,
    place_in_build,
    stray_dependencies,
)
from kit.semantics.model import Semantics
from kit.semantics.route_loading import RouteLoading
from kit.semantics.step_content import is_switched_off
from kit.semantics.whole_application import WholeApplication
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, rule


@rule("missing-dependency", Level.ERROR)
def missing_dependency(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """The build lacks the artifact of a component, a language, a data format or a file's DSL.

    Some modules are needed without being named:

    - `bean`, `method` and OGNL in Simple, such as `${body.id}`, need camel-bean. Functions such as
      `${jq(...)}` need their language.
    - The REST DSL needs camel-rest, an HTTP server, a data format for its binding mode, and
      camel-openapi-java for `apiContextPath`.
    - `circuitBreaker`, `cron`, `platform-http` and `scheduler=quartz` need an implementation.
    - On Camel Main, `camel.server.enabled=true` and similar properties need their module.

    The suggestion is the dependency to add for the application's runtime. The finding is an error
    if no unavailable POM can bring the artifact. If one can, it is unverified, or a warning when
    nothing suggests that the POM does. It is also a warning in a library, or in a file that may
    never be loaded. `--fix` adds the dependency if the finding is an error and there is no
    choice of artifacts.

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
    ```yaml wrong file=src/main/resources/camel/orders.yaml
    - from: {uri: "kafka:orders", steps: [to: "log:out"]}
    ```
    """
    build = semantics.application.build
    if build is None or semantics.is_snippet:
        return

    for missing in missing_artifacts(build, semantics):
        level = None if missing.is_fatal and missing.is_proven else Level.WARNING
        if missing.absence is Absence.UNKNOWN or (level and _is_off(missing.at, whole, semantics)):
            level = Level.UNVERIFIED
        line, artifact = dependency_line(missing.entry, build), missing.entry.artifact_id
        yield Finding(
            missing.at,
            missing.description,
            line,
            level=level,
            subject=artifact,
            insertion=missing.addition,
        )


def _is_off(at: Text, whole: WholeApplication, semantics: Semantics) -> bool:
    """Whether the properties switch off every endpoint of the scheme that is written there."""
    endpoints = whole.of_component(at.value)
    return bool(endpoints) and all(
        is_switched_off(it.endpoint.visit, semantics) for it in endpoints
    )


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
    if build is None or binding.source is not BindingSource.BUILD:
        return

    versions = [semantics.catalog.version, binding.mapped_from or ""]
    tree = classpath(semantics.application, semantics.repositories, needs=())
    for dependency in stray_dependencies(build, tree, versions):
        at = place_in_build(dependency, semantics.resources.source(build.file))
        name, version = dependency.artifact, dependency.version
        message = f"{name} has version {version}, but the application uses {semantics.camel}"
        yield Finding(at, message, subject=name)


@rule("stale-config", Level.WARNING)
def stale_config(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """`.camel-kit/config.properties` names a different version or runtime than the build does.

    The build decides what runs, so kit uses the build's values.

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
    if config is None or not stale_entries([semantics.application]):
        return

    applications = semantics.repository_applications()
    sharing = [each for each in applications if each.config and each.config.file == config.file]
    for stale in stale_entries(sharing):
        key, value = stale.entry.key.value, stale.entry.value
        message = f"{key} is {value.value}, but the build has {stale.build_value}"
        yield Finding(value, message, stale.build_value, stale.build_value, subject=key)


@rule("never-loaded", Level.WARNING)
def never_loaded(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A route file in the build's resources does not match `camel.main.routesIncludePattern`.

    Camel starts without the file's routes. By default it loads `camel/`, `camel-template/` and
    `camel-rest/`, but not their subfolders.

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
    ```yaml wrong file=src/main/resources/routes/orders.yaml
    - from: {uri: "timer:tick", steps: [to: "log:out"]}
    ```
    """
    if semantics.application.build is None or semantics.is_snippet:
        return

    loading = semantics.once(RouteLoading)
    for file in semantics.contents.files:
        if file.steps and loading.is_never_loaded(file):
            message = f"Camel never loads this file: it only includes {loading.include_pattern}"
            advice = "move it, or set camel.main.routesIncludePattern"
            yield Finding(file.steps[0].at, message, advice)
