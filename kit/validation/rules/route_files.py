"""Route files that the runtime never sees."""

from collections.abc import Iterator

from kit.semantics.model import Semantics
from kit.semantics.route_loading import RouteLoading
from kit.semantics.whole_application import WholeApplication
from kit.validation.report import Level
from kit.validation.rule import Finding, rule


@rule("never-loaded", Level.WARNING)
def never_loaded(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A route file among a build's resources is outside `camel.main.routesIncludePattern`.

    Camel starts without its routes. By default it loads `camel/`, `camel-template/` and
    `camel-rest/`, and no folder below them.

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
            yield Finding(
                file.steps[0].at, message, "move it, or set camel.main.routesIncludePattern"
            )
