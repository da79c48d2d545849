"""Compares the dependencies of the build with the artifacts that the routes need."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, lru_cache

from kit.catalog_data.entries import Entry, Kind
from kit.catalog_data.requirements import (
    cannot_bring,
    is_foreign_to_data,
    is_special_purpose,
    may_well_bring,
    modules_in,
)
from kit.project.application import Build, BuildTool, Classpath, Dependency, Need, unmet_needs
from kit.project.binding import CAMEL, CAMEL_GROUPS, CAMEL_SPRING_BOOT, Runtime, release_of
from kit.project.classpath import classpath
from kit.project.libraries import holds_only_data, serves_another_purpose
from kit.record import Record
from kit.routes.model import Dsl
from kit.routes.walk import Visit
from kit.semantics.build_steps import profile_dependencies
from kit.semantics.libraries import dependent_modules
from kit.semantics.model import Semantics
from kit.semantics.route_loading import Loading, RouteLoading
from kit.semantics.step_needs import module_uses
from kit.semantics.usage import first_artifact_uses
from kit.semantics.whole_application import whole_application
from kit.sources.source import Source
from kit.sources.text import Text
from kit.workspace.query_group import memoised

_LOADERS = {Dsl.YAML: ("yaml-dsl",), Dsl.XML: ("xml-io-dsl", "xml-jaxb-dsl")}

# A build with none of these is a library, whose user may bring what it lacks.
_LAUNCHERS = frozenset({"main", "spring-boot"})


class Absence(Enum):
    """What the known part of the dependency tree shows about an artifact that it lacks."""

    PROVEN = auto()
    LIKELY = auto()
    """An unavailable POM could bring the artifact, but nothing suggests that it does."""

    UNKNOWN = auto()


class MissingArtifact(Record, frozen=True):
    entry: Entry
    at: Text
    absence: Absence
    is_fatal: bool
    """Whether the application is certain to run the code that needs the artifact."""

    description: str
    addition: Text | None = None
    """The lines that add it to the build file, if it is certain that this artifact is needed."""

    @property
    def is_proven(self) -> bool:
        return self.absence is Absence.PROVEN


class _Requirement(Record, frozen=True):
    user: str
    at: Text
    entry: Entry
    """Has the artifact to suggest."""

    modules: tuple[str, ...]
    """The modules of plain Camel that would do, on any runtime."""

    is_sure: bool
    is_choice: bool = False


def missing_artifacts(build: Build, semantics: Semantics) -> Iterator[MissingArtifact]:
    """Yields each artifact that the build lacks, at the first place that is sure to need it."""
    direct = {each.artifact for each in build.dependencies if each.scope != "test"}
    wanted = [(_need_of(it, semantics), it) for it in _requirements(direct, semantics)]
    needs = {need for need, _ in wanted if direct.isdisjoint(need.artifacts)}
    if not needs:
        return

    if semantics.is_snippet:
        tree = semantics.classpath
    else:
        tree = classpath(semantics.application, semantics.repositories, needs)
    unmet = set(unmet_needs(needs, tree.artifacts))

    for_tests = {it.artifact for it in build.dependencies if it.scope == "test"} - direct
    reported: set[str] = set()
    lacking = (it for it in wanted if it[0] in unmet)
    for need, each in sorted(lacking, key=lambda it: (it[0].in_tests, not it[1].is_sure)):
        artifact = each.entry.artifact_id
        if artifact in reported or need not in unmet:
            continue
        if semantics.facts_in(each.at.source).has_text("camel-k:"):
            continue  # Camel K works out the dependencies of such a file.
        is_only_for_tests = artifact in for_tests and not need.in_tests
        absence = _absence(each, need.in_tests, build, tree)
        is_cut_off = is_only_for_tests and need.artifacts == (artifact,)
        if is_cut_off and build.tool is BuildTool.MAVEN and is_launched(build, tree):
            absence = Absence.PROVEN  # A direct dependency's scope outranks that of any other path.
        if not absence:
            unmet.discard(need)
        else:
            reported.add(artifact)
            lack = "is only a test dependency" if is_only_for_tests else "is not a dependency"
            description = f"{each.user} needs {artifact}, which {lack} in {build.file.name}"
            if absence is Absence.LIKELY:
                suspect = _suspects(each, need.in_tests, build, tree)[0].artifact
                description += f", unless the unavailable POM of {suspect} brings it"
            elif absence is Absence.UNKNOWN:
                description += f" as far as kit can resolve it: {tree.reason}"
            is_fatal = each.is_sure and (need.in_tests or not is_used_by_sibling(semantics))
            is_fatal = is_fatal and is_launched(build, tree)
            if not set(need.artifacts).isdisjoint(profile_dependencies(semantics)):
                description += "; only a Maven profile that is not active adds it"
                is_fatal = False
            is_fixable = is_fatal and absence is Absence.PROVEN and not each.is_choice
            is_fixable = is_fixable and not is_only_for_tests
            addition = _addition(each, build, tree, semantics) if is_fixable else None
            yield MissingArtifact(each.entry, each.at, absence, is_fatal, description, addition)


def _addition(
    wanted: _Requirement, build: Build, tree: Classpath, semantics: Semantics
) -> Text | None:
    from kit.project.build_edits import added_dependency

    if semantics.is_snippet:
        return None
    scope = "test" if semantics.in_tests(wanted.at) else "compile"
    dependency = Dependency(wanted.entry.group_id, wanted.entry.artifact_id, scope=scope)
    return added_dependency(dependency, build, semantics.resources.source(build.file), tree)


def _requirements(direct: set[str], semantics: Semantics) -> Iterator[_Requirement]:
    loading = semantics.once(RouteLoading)
    for use in first_artifact_uses(semantics):
        entry = use.entry
        if entry.artifact_id in direct or entry.name in semantics.bean_types:
            continue
        plain = semantics.catalog.in_camel(entry.kind, entry.name)
        modules = (plain.artifact_id.removeprefix("camel-"),) if plain else ()
        if use.visit is None:
            # Spring Boot ignores the properties of a starter that isn't there.
            if semantics.runtime is not Runtime.SPRING_BOOT:
                yield _Requirement(entry.name, use.at, entry, modules, is_sure=False)
        elif (loaded := loading_of(use.visit, loading)) is not Loading.NEVER:
            yield _Requirement(entry.name, use.at, entry, modules, loaded is Loading.ALWAYS)

    for each in module_uses(semantics.once(whole_application), semantics):
        entry = _packaged(each.modules[0], semantics.runtime)
        if entry.artifact_id in direct:
            continue
        loaded = loading_of(each.visit, loading) if each.visit else Loading.ALWAYS
        if loaded is not Loading.NEVER:
            is_sure = loaded is Loading.ALWAYS
            yield _Requirement(
                each.user, each.at, entry, each.modules, is_sure and each.is_sure, each.is_choice
            )

    for dsl, loaders in _LOADERS.items():
        entry = _packaged(loaders[0], semantics.runtime)
        for file in semantics.contents.files if entry.artifact_id not in direct else ():
            if file.dsl is dsl and file.steps and loading.loading(file) is Loading.ALWAYS:
                user = f"a route file in {dsl.upper()}"
                yield _Requirement(user, file.steps[0].at, entry, loaders, is_sure=True)


def loading_of(visit: Visit, loading: RouteLoading) -> Loading:
    """A route in code counts whether or not the framework finds it, since code can add it."""
    loaded = Loading.ALWAYS if visit.file.dsl is Dsl.JAVA else loading.loading(visit.file)
    return Loading.PERHAPS if visit.disabled and loaded is Loading.ALWAYS else loaded


@cache
def _packaged(module: str, runtime: Runtime) -> Entry:
    """Returns the runtime's artifact for a module."""
    on_main = "platform-http-main" if module == "platform-http" else module
    group, artifact = {
        Runtime.MAIN: ("org.apache.camel", f"camel-{on_main}"),
        Runtime.SPRING_BOOT: ("org.apache.camel.springboot", f"camel-{module}-starter"),
        Runtime.QUARKUS: ("org.apache.camel.quarkus", f"camel-quarkus-{module}"),
    }[runtime]
    if module in ("spring", "attachments") and runtime is Runtime.SPRING_BOOT:
        group, artifact = CAMEL, f"camel-{module}"
    return Entry(Kind.OTHER, module, group_id=group, artifact_id=artifact)


def _need_of(requirement: _Requirement, semantics: Semantics) -> Need:
    """Accepts Camel's plain artifact on any runtime, and also its variant for Jackson 3."""
    in_tests = semantics.in_tests(requirement.at)
    return _need(requirement.entry.artifact_id, requirement.modules, in_tests)


@lru_cache(maxsize=1024)  # Many files need the same.
def _need(artifact: str, modules: tuple[str, ...], in_tests: bool) -> Need:
    names = [f"camel-{module}" for module in modules]
    names += [name.replace("jackson", "jackson3") for name in names]
    return Need(tuple(sorted({artifact, *names})), in_tests)


def _absence(wanted: _Requirement, in_tests: bool, build: Build, tree: Classpath) -> Absence | None:
    """Returns None if an artifact whose POM is unavailable is known to bring a wanted module."""
    if tree.complete:
        return Absence.PROVEN

    unresolved = [each for each in tree.unresolved if in_tests or each.scope != "test"]
    camels = [each.artifact for each in unresolved if each.group in CAMEL_GROUPS]
    modules = {*wanted.modules, *(it.replace("jackson", "jackson3") for it in wanted.modules)}
    if any(modules_in(artifact)[0] & modules for artifact in camels):
        return None
    if not tree.is_bounded:
        return Absence.UNKNOWN

    suspects = _suspects(wanted, in_tests, build, tree)
    if not suspects:
        return Absence.PROVEN
    others = [it for it in suspects if it.group not in CAMEL_GROUPS or it in tree.missing_parents]

    # A build that names its own runtime is not meant to get Camel from a parent or a library.
    is_self_reliant = _has_launcher(build.dependencies) and not any(
        "camel" in each.group + each.artifact for each in others
    )
    is_unusual = not any(may_well_bring(artifact, it) for artifact in camels for it in modules)
    return Absence.LIKELY if is_self_reliant and is_unusual and not in_tests else Absence.UNKNOWN


def _suspects(
    wanted: _Requirement, in_tests: bool, build: Build, tree: Classpath
) -> list[Dependency]:
    """Returns the unavailable POMs that could bring one of the wanted modules."""
    modules = wanted.modules
    is_for_build = _lists_its_components(build) and any(map(is_special_purpose, modules[:1]))

    def is_unrelated(each: Dependency) -> bool:
        return is_for_build and all(serves_another_purpose(each, it) for it in modules)

    def is_cleared(each: Dependency) -> bool:
        if each.group in CAMEL_GROUPS:
            is_excluded = modules and all(cannot_bring(each.artifact, it) for it in modules)
            return bool(is_excluded) or modules_in(each.artifact)[1]
        if is_unrelated(each):
            return True
        return bool(modules) and holds_only_data(each) and all(map(is_foreign_to_data, modules))

    unresolved = (each for each in tree.unresolved if in_tests or each.scope != "test")
    return [*tree.missing_parents, *(each for each in unresolved if not is_cleared(each))]


def _lists_its_components(build: Build) -> bool:
    """Whether the build names its runtime and several modules, and so doesn't inherit Camel."""
    camels = [it for it in build.dependencies if it.group in CAMEL_GROUPS and it.scope != "test"]
    return len(camels) >= 3 and _has_launcher(build.dependencies)


def is_launched(build: Build, tree: Classpath) -> bool:
    """Returns whether the build has a runtime that starts Camel on the build's own class path."""
    # Camel JBang's runtime downloads what is missing.
    downloads = any(each.artifact == "camel-kamelet-main" for each in tree.main)
    return build.packaging in ("jar", "quarkus") and _has_launcher(tree.main) and not downloads


def _has_launcher(artifacts: tuple[Dependency, ...]) -> bool:
    camels = (it for it in artifacts if it.group in CAMEL_GROUPS and it.scope != "test")
    return any(modules_in(each.artifact)[0] & _LAUNCHERS for each in camels)


@memoised
def is_used_by_sibling(semantics: Semantics) -> bool:
    """Returns whether another module depends on this one, and so may supply what it lacks."""
    return any(dependent_modules(semantics))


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
    brought = {(it.line, it.version): it for it in reversed(strays.values())}
    return [*direct, *(each for each in brought.values() if each.version not in explained)]


def place_in_build(dependency: Dependency, build_file: Source) -> Text:
    """Returns the place of the artifact's name, within a few lines of its declaration's start."""
    return Text(dependency.artifact, build_file, dependency.line, 1, dependency.line + 3)
