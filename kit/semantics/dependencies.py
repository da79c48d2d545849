"""Compares the dependencies of the build with the artifacts that the routes need."""

from collections.abc import Callable, Iterator

from kit.catalog_data.entries import Entry, Kind
from kit.project.application import Build, BuildTool, Classpath, Dependency, Need, unmet_needs
from kit.project.binding import CAMEL, CAMEL_SPRING_BOOT, Runtime, release_of
from kit.project.classpath import classpath
from kit.record import Record
from kit.routes.model import Dsl
from kit.routes.walk import Visit
from kit.semantics.model import Semantics
from kit.semantics.route_loading import Loading, RouteLoading
from kit.semantics.usage import first_artifact_uses
from kit.semantics.whole_application import whole_application
from kit.sources.source import Source
from kit.sources.text import Text

_LOADERS = {Dsl.YAML: "yaml-dsl", Dsl.XML: "xml-io-dsl"}

# Artifacts that can replace the one that kit suggests.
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


class MissingArtifact(Record, frozen=True):
    entry: Entry
    at: Text
    is_proven: bool
    """Whether enough of the dependency tree is known to show that the artifact is absent."""

    is_fatal: bool
    """Whether the application is certain to run the code that needs the artifact."""

    description: str


def missing_artifacts(build: Build, semantics: Semantics) -> Iterator[MissingArtifact]:
    """Yields each artifact that the build lacks, at the first place that needs it."""
    direct = {each.artifact for each in build.dependencies if each.scope != "test"}
    uses = [
        (_need_of(entry, semantics.in_tests(at), semantics), what, at, entry, is_sure)
        for what, at, entry, is_sure in _needs(semantics, lambda it: it.artifact_id not in direct)
    ]
    needs = {need for need, *_ in uses if direct.isdisjoint(need.artifacts)}
    if not needs:
        return

    if semantics.is_snippet:
        tree = semantics.classpath
    else:
        tree = classpath(semantics.application, semantics.repositories, needs)
    unmet = unmet_needs(needs, tree.artifacts)

    reported: set[str] = set()
    for need, what, at, entry, is_sure in uses:
        if need in unmet and entry.artifact_id not in reported:
            reported.add(entry.artifact_id)
            is_proven = _proves_absence(tree, entry, semantics)
            is_fatal = is_sure and build.packaging in ("jar", "quarkus") and _is_launched(tree)

            lack = f"which is not a dependency in {build.file.name}"
            if not is_proven:
                lack += f" as far as kit can resolve it: {tree.reason}"
            description = f"{what} needs {entry.artifact_id}, {lack}"
            yield MissingArtifact(entry, at, is_proven, is_fatal, description)


def _needs(
    semantics: Semantics, is_lacking: Callable[[Entry], bool]
) -> Iterator[tuple[str, Text, Entry, bool]]:
    """Yields what is needed, where, its entry, and whether that file is certain to run."""
    loading = semantics.once(RouteLoading)
    seen: set[tuple[str, str, bool]] = set()
    for use in first_artifact_uses(semantics):
        identity = (use.entry.kind, use.entry.name, semantics.in_tests(use.at))
        if identity in seen or not is_lacking(use.entry) or use.entry.name in semantics.bean_types:
            continue
        if use.visit is None:
            # Spring Boot ignores the properties of a starter that isn't there.
            if semantics.runtime is not Runtime.SPRING_BOOT:
                yield use.entry.name, use.at, use.entry, False
        elif (loaded := _loading_of(use.visit, loading)) is not Loading.NEVER:
            seen.add(identity)
            yield use.entry.name, use.at, use.entry, _is_sure(use.visit, loaded)

    for visit, name in _implemented_steps(semantics):
        if (loaded := _loading_of(visit, loading)) is not Loading.NEVER:
            yield visit.step.name, visit.step.at, _module(name, semantics), _is_sure(visit, loaded)

    loaders = {dsl: _module(name, semantics) for dsl, name in _LOADERS.items()}
    used = {file.dsl for file in semantics.contents.files}
    lacking = {dsl for dsl in used & loaders.keys() if is_lacking(loaders[dsl])}
    for file in semantics.contents.files:
        if file.dsl in lacking and file.steps and loading.loading(file) is Loading.ALWAYS:
            yield f"a route file in {file.dsl.upper()}", file.steps[0].at, loaders[file.dsl], True


def _loading_of(visit: Visit, loading: RouteLoading) -> Loading:
    """A Java route counts whether or not the framework finds it, since code can add it."""
    return Loading.ALWAYS if visit.file.dsl is Dsl.JAVA else loading.loading(visit.file)


def _is_sure(visit: Visit, loaded: Loading) -> bool:
    return loaded is Loading.ALWAYS and not visit.disabled


def _implemented_steps(semantics: Semantics) -> Iterator[tuple[Visit, str]]:
    """Yields the steps that need a module outside Camel's core, with the runtime's usual module."""
    whole = semantics.once(whole_application)
    on_quarkus = semantics.runtime is Runtime.QUARKUS
    for visit in whole.named("circuitBreaker"):
        yield visit, "microprofile-fault-tolerance" if on_quarkus else "resilience4j"

    # A server that is named is needed as a component. Quarkus's `rest` brings its own.
    is_named = any("component" in each.step.options for each in whole.named("restConfiguration"))
    for visit in whole.named("rest") if not is_named and not on_quarkus else ():
        facts = semantics.facts_for(visit.step.at)
        if not (facts.uses_name("RestConsumerFactory") or facts.sets_option("rest.component")):
            yield visit, "platform-http"


def _module(name: str, semantics: Semantics) -> Entry:
    """Returns the runtime's artifact for a module that is no component, language or data format."""
    on_main = "platform-http-main" if name == "platform-http" else name
    group, artifact = {
        Runtime.MAIN: ("org.apache.camel", f"camel-{on_main}"),
        Runtime.SPRING_BOOT: ("org.apache.camel.springboot", f"camel-{name}-starter"),
        Runtime.QUARKUS: ("org.apache.camel.quarkus", f"camel-quarkus-{name}"),
    }[semantics.runtime]
    return Entry(Kind.OTHER, name, group_id=group, artifact_id=artifact)


def _need_of(entry: Entry, in_tests: bool, semantics: Semantics) -> Need:
    """Accepts Camel's plain artifact on any runtime, and also its variant for Jackson 3."""
    if entry.kind is Kind.OTHER:
        names = [f"camel-{name}" for name in (entry.name, *_ALTERNATIVES.get(entry.name, ()))]
    else:
        plain = semantics.catalog.in_camel(entry.kind, entry.name)
        names = [plain.artifact_id] if plain else []
    wanted = {entry.artifact_id, *names, *(name.replace("jackson", "jackson3") for name in names)}
    return Need(tuple(sorted(wanted)), in_tests)


def _proves_absence(tree: Classpath, needed: Entry, semantics: Semantics) -> bool:
    """An unavailable POM doesn't matter if its artifact can't depend on the needed one."""
    if tree.complete or not tree.unresolved or "core" in needed.label.split(","):
        return tree.complete

    # Camel's core components depend on no other component.
    components = semantics.catalog.summaries(Kind.COMPONENT)
    core = {entry.artifact_id for entry in components if "core" in entry.label.split(",")}
    return needed.kind is Kind.COMPONENT and all(each.artifact in core for each in tree.unresolved)


def _is_launched(tree: Classpath) -> bool:
    return any(each.artifact in _LAUNCHERS for each in tree.main)


def dependency_line(entry: Entry, build: Build, new_version: str | None = None) -> str:
    """Returns the line to add. It has a version only if the other Camel dependencies have one."""
    peers = (each for each in build.dependencies if each.group == entry.group_id)
    version = next((new_version or each.version for each in peers if each.version), None)
    if build.tool is BuildTool.GRADLE:
        coordinate = ":".join(filter(None, (entry.group_id, entry.artifact_id, version)))
        return f'add implementation("{coordinate}")'

    fields = {"groupId": entry.group_id, "artifactId": entry.artifact_id, "version": version}
    elements = "".join(f"<{name}>{value}</{name}>" for name, value in fields.items() if value)
    return f"add <dependency>{elements}</dependency>"


def stray_dependencies(build: Build, tree: Classpath, versions: list[str]) -> list[Dependency]:
    """Returns the Camel artifacts in the whole tree whose version is not one of `versions`."""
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
    """Returns the place of the artifact's name, within a few lines of its declaration's start."""
    return Text(dependency.artifact, build_file, dependency.line, 1, dependency.line + 3)
