"""Whether the build has what the routes need."""

from collections.abc import Callable, Iterator

from kit.catalog_data.entries import Entry, Kind
from kit.project.application import Build, BuildTool, Classpath
from kit.project.binding import Runtime
from kit.routes.model import Dsl
from kit.routes.walk import Visit
from kit.semantics.model import Semantics
from kit.semantics.route_loading import Loading, RouteLoading
from kit.semantics.usage import artifact_uses
from kit.semantics.whole_application import WholeApplication, whole_application
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, rule

_LOADERS = {Dsl.YAML: "yaml-dsl", Dsl.XML: "xml-io-dsl"}

# What will do in place of the artifact that is suggested.
_ALTERNATIVES = {
    "xml-io-dsl": ("xml-jaxb-dsl",),
    "resilience4j": ("microprofile-fault-tolerance",),
    "microprofile-fault-tolerance": ("resilience4j",),
    "platform-http": (
        "servlet", "jetty", "undertow", "netty-http", "coap", "knative", "platform-http-vertx",
    ),
}  # fmt: skip

# A build with none of these is a library, whose user may bring what it lacks.
_LAUNCHERS = frozenset({"camel-main", "camel-spring-boot", "camel-quarkus-core"})


@rule("missing-dependency", Level.ERROR)
def missing_dependency(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """The build lacks the artifact of a component, a language, a data format or a file's DSL.

    A `circuitBreaker` also needs an implementation, and the REST DSL an HTTP server.

    The suggestion is the line to add, for the application's runtime. It is an error if the whole
    dependency tree resolves, and unverified if not. In a library, or in a file that may never be
    loaded, it is a warning.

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
    if build and not semantics.contents.is_snippet:
        yield from (problem for _, problem in missing_artifacts(build, semantics))


def missing_artifacts(build: Build, semantics: Semantics) -> Iterator[tuple[Entry, Finding]]:
    """Each artifact that the build lacks, at the first place that needs it."""
    reported: set[str] = set()
    direct = {
        dependency.artifact for dependency in build.dependencies if dependency.scope != "test"
    }

    def is_lacking(entry: Entry) -> bool:
        return entry.artifact_id not in direct and not _is_supplied(entry, False, semantics)

    for what, at, entry, is_sure in _needs(semantics, is_lacking):
        if (
            entry.artifact_id in direct
            or entry.artifact_id in reported
            or not semantics.is_reported(at)
        ):
            continue
        if not _is_supplied(entry, semantics.in_tests(at), semantics):
            reported.add(entry.artifact_id)
            yield entry, _missing(what, at, entry, is_sure, build, semantics)


def _needs(
    semantics: Semantics, is_lacking: Callable[[Entry], bool]
) -> Iterator[tuple[str, Text, Entry, bool]]:
    """What is needed, where, its entry, and whether the file that needs it is sure to be run."""
    loading = semantics.once(RouteLoading)
    seen: set[tuple[str, str, bool, bool]] = set()
    source, in_tests, is_reported = None, False, False
    for use in artifact_uses(semantics, is_lacking):
        if use.at.source is not source:
            source = use.at.source
            in_tests, is_reported = semantics.in_tests(use.at), semantics.is_reported(use.at)
        identity = (use.entry.kind, use.entry.name, in_tests, is_reported)
        if identity in seen or use.entry.name in semantics.beans:
            continue
        if use.visit is None:
            # Spring Boot ignores the properties of a starter that isn't there.
            if semantics.runtime is not Runtime.SPRING_BOOT:
                yield use.entry.name, use.at, use.entry, False
        elif (loaded := loading.loading(use.visit.file)) is not Loading.NEVER:
            seen.add(identity)
            yield use.entry.name, use.at, use.entry, _is_sure(use.visit, loaded)

    for visit, name in _implemented_steps(semantics):
        if (loaded := loading.loading(visit.file)) is not Loading.NEVER:
            yield visit.step.name, visit.step.at, _module(name, semantics), _is_sure(visit, loaded)

    loaders = {dsl: _module(name, semantics) for dsl, name in _LOADERS.items()}
    used = {file.dsl for file in semantics.contents.files}
    lacking = {dsl for dsl in used & loaders.keys() if is_lacking(loaders[dsl])}
    for file in semantics.contents.files:
        if file.dsl in lacking and file.steps and loading.loading(file) is Loading.ALWAYS:
            yield f"a route file in {file.dsl.upper()}", file.steps[0].at, loaders[file.dsl], True


def _is_sure(visit: Visit, loaded: Loading) -> bool:
    return (loaded is Loading.ALWAYS or visit.file.dsl is Dsl.JAVA) and not visit.disabled


def _implemented_steps(semantics: Semantics) -> Iterator[tuple[Visit, str]]:
    """The steps that Camel's core leaves to another module, with the runtime's usual one."""
    whole = semantics.once(whole_application)
    on_quarkus = semantics.runtime is Runtime.QUARKUS
    for visit in whole.named("circuitBreaker"):
        yield visit, "microprofile-fault-tolerance" if on_quarkus else "resilience4j"

    # A server that is named is needed as a component. Quarkus's `rest` brings its own.
    is_named = any("component" in each.step.options for each in whole.named("restConfiguration"))
    if whole.named("rest") and not is_named and not on_quarkus:
        is_own = any(map(semantics.is_mentioned, ("RestConsumerFactory", "rest.component")))
        yield from ((visit, "platform-http") for visit in whole.named("rest") if not is_own)


def _module(name: str, semantics: Semantics) -> Entry:
    """One of Camel's that is no component, language or data format, as the runtime packs it."""
    on_main = "platform-http-main" if name == "platform-http" else name
    group, artifact = {
        Runtime.MAIN: ("org.apache.camel", f"camel-{on_main}"),
        Runtime.SPRING_BOOT: ("org.apache.camel.springboot", f"camel-{name}-starter"),
        Runtime.QUARKUS: ("org.apache.camel.quarkus", f"camel-quarkus-{name}"),
    }[semantics.runtime]
    return Entry(Kind.OTHER, name, group_id=group, artifact_id=artifact)


def _is_supplied(entry: Entry, in_tests: bool, semantics: Semantics) -> bool:
    """Camel's plain artifact will do on any runtime, and so will its twin for Jackson 3."""
    if entry.kind is Kind.OTHER:
        names = [f"camel-{name}" for name in (entry.name, *_ALTERNATIVES.get(entry.name, ()))]
    else:
        plain = semantics.catalog.in_camel(entry.kind, entry.name)
        names = [plain.artifact_id] if plain else []
    wanted = {entry.artifact_id, *names, *(name.replace("jackson", "jackson3") for name in names)}
    tree = semantics.classpath
    return any(each.artifact in wanted for each in (tree.artifacts if in_tests else tree.main))


def _missing(
    what: str, at: Text, entry: Entry, is_sure: bool, build: Build, semantics: Semantics
) -> Finding:
    tree = semantics.classpath
    message = f"{what} needs {entry.artifact_id}, which {build.file.name} doesn't bring"
    level = None
    if not _proves_absence(tree, entry, semantics):
        message, level = f"{message} as far as it resolves: {tree.reason}", Level.UNVERIFIED
    elif not is_sure or build.packaging not in ("jar", "quarkus") or not _is_launched(tree):
        level = Level.WARNING
    return Finding(at, message, dependency_line(entry, build), None, level, entry.artifact_id)


def _proves_absence(tree: Classpath, needed: Entry, semantics: Semantics) -> bool:
    """A POM that can't be had is no gap if its artifact can't bring the needed one."""
    if tree.complete or not tree.unresolved or "core" in needed.label.split(","):
        return tree.complete

    # Frameworks don't depend on Camel, and Camel's core components on no other component.
    components = semantics.catalog.summaries(Kind.COMPONENT)
    core = {entry.artifact_id for entry in components if "core" in entry.label.split(",")}
    return needed.kind is Kind.COMPONENT and all(
        each.artifact in core
        or f"{each.group}.".startswith(("io.quarkus.", "org.springframework."))
        for each in tree.unresolved
    )


def _is_launched(tree: Classpath) -> bool:
    return any(each.artifact in _LAUNCHERS for each in tree.main)


def dependency_line(entry: Entry, build: Build, new_version: str | None = None) -> str:
    """With a version only if the build gives its other Camel artifacts one, for lack of a BOM."""
    peers = (each for each in build.dependencies if each.group == entry.group_id)
    version = next((new_version or each.version for each in peers if each.version), None)
    if build.tool is BuildTool.GRADLE:
        coordinate = ":".join(filter(None, (entry.group_id, entry.artifact_id, version)))
        return f'add implementation("{coordinate}")'

    fields = {"groupId": entry.group_id, "artifactId": entry.artifact_id, "version": version}
    elements = "".join(f"<{name}>{value}</{name}>" for name, value in fields.items() if value)
    return f"add <dependency>{elements}</dependency>"
