"""An application's class path, from the POMs and the jars that its build has already fetched."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kit.class_path.jar import DamagedJarError, Jar, open_jar
from kit.class_path.jar_set import JarSet
from kit.errors import UnavailableError, UsageError
from kit.maven.coordinate import Coordinate, is_well_formed
from kit.maven.pom import Declaration
from kit.maven.repositories import Repositories
from kit.project.application import Application, Build, BuildTool
from kit.project.binding import CAMEL
from kit.project.inputs import Inputs
from kit.project.libraries import (
    holds_only_data,
    is_independent,
    is_named_for_routes,
    may_declare_camel,
)
from kit.record import Record
from kit.workspace.workspace import Workspace, query

if TYPE_CHECKING:
    from kit.maven.dependency_tree import DependencyTree

_JAR_TYPES = ("jar", "test-jar", "bundle", "ejb", "ejb-client", "maven-plugin")
_CLASSIFIERS = {"test-jar": "tests", "ejb-client": "client"}


class ClassPath(JarSet):
    """The libraries of an application. Its own classes and those of its modules are not here."""

    def __init__(
        self,
        libraries: dict[Jar, Declaration],
        reason: str | None,
        lacks_unknown: bool = True,
        damage: str | None = None,
        lacks_camel_code: bool = True,
    ) -> None:
        super().__init__(libraries)
        self.libraries = libraries
        self.reason = reason
        """A clause that says why the class path is incomplete."""

        self.is_complete = reason is None
        """Whether the whole dependency tree is known and all its jars were read."""

        self.lacks_unknown = lacks_unknown and not self.is_complete
        """Whether more is missing than Camel's own jars and well-known libraries."""

        self.lacks_camel_code = lacks_camel_code and self.lacks_unknown
        """Whether one of those missing libraries may use Camel."""

        self._damage = damage

    def why_unreadable(self, name: str) -> str | None:
        """Says which jar or class file is damaged or too large, if that may hide the class."""
        try:
            return None if self.find_class(name) else self._damage
        except UnavailableError as error:
            return str(error)


class _Tree(Record, frozen=True):
    libraries: tuple[Declaration, ...] = ()
    unresolved: tuple[Declaration, ...] = ()
    problem: str | None = None
    may_have_more: bool = True
    """Whether the problem may hide an unknown library. A BOM, for one, adds no library."""

    well_known: tuple[Declaration, ...] = ()
    """Camel's artifacts, the widely used libraries, and all that those bring in."""

    without_camel: tuple[Declaration, ...] = ()
    """The other libraries that are known not to use Camel."""


def class_path(
    application: Application, repositories: Repositories, *, in_tests: bool = False
) -> ClassPath:
    """Never downloads. Returns the same object until the build or one of its jars changes."""
    workspace, build = application.workspace, application.build
    if build is None:
        return ClassPath({}, "it has no Maven or Gradle build")
    return _class_path(workspace, build.file, repositories, in_tests, build=build)


@query
def jar_on_disk(
    workspace: Workspace, repositories: Repositories, coordinate: Coordinate, classifier: str = ""
) -> Path | None:
    """Unlike `Repositories.fetch`, this doesn't read the whole jar to verify its checksum."""
    plain = f"{coordinate.artifact}-{coordinate.version}.jar"
    name = f"{plain.removesuffix('.jar')}-{classifier}.jar" if classifier else plain
    *files, gradle = repositories.deciding_files(coordinate)
    places = [file.with_name(name) for file in files if file.name == plain]
    if coordinate.is_snapshot:  # One that was just installed wins over one that kit downloaded.
        places.append(places.pop(0))
    for file in files:
        if file.name != plain:
            workspace.status(file)  # settings.xml says where the local repository is.

    # Gradle keeps each file in a folder that is named for its checksum.
    if workspace.status(gradle).kind:
        with suppress(OSError):
            places += sorted(folder / name for folder in gradle.iterdir())
    return next((place for place in places if workspace.status(place).kind), None)


@query
def _class_path(
    workspace: Workspace, file: Path, repositories: Repositories, in_tests: bool, *, build: Build
) -> ClassPath:
    tree = _tree(workspace, file, build.tool, repositories)
    problems: list[str] = []
    of_known: list[str] = []
    if tree.problem:
        (problems if tree.may_have_more else of_known).append(tree.problem)

    jars, well_known, damage = {}, set(tree.well_known), None
    lacks_camel_code, harmless = bool(problems), {*well_known, *tree.without_camel}
    for library in tree.libraries:
        if library.scope == "test" and not in_tests:
            continue
        found = of_known if library in well_known else problems
        count = len(found)
        try:
            if library.type in _JAR_TYPES:
                jars[open_jar(workspace, _locate(workspace, repositories, library))] = library
            if library in tree.unresolved:
                found.append(f"the POM of {library} is not on this machine or can't be read")
        except UnavailableError as error:
            found.append(str(error))
            damage = damage or (str(error) if isinstance(error, DamagedJarError) else None)
        lacks_camel_code |= len(found) > count and library not in harmless

    lacks_unknown = bool(problems)
    problems += of_known
    if len(problems) > 1:
        problems[0] += f" (the first of {len(problems)} problems)"
    return ClassPath(jars, next(iter(problems), None), lacks_unknown, damage, lacks_camel_code)


def _locate(workspace: Workspace, repositories: Repositories, library: Declaration) -> Path:
    classifier = library.classifier or _CLASSIFIERS.get(library.type, "")
    if library.scope == "system":
        raise UnavailableError(f"{library} has the scope system, which kit doesn't read")
    if classifier and not is_well_formed(classifier):
        raise UnavailableError(f"{library} has a classifier that only the build can work out")
    try:
        coordinate = Coordinate(library.group, library.artifact, library.version)
    except UsageError:
        raise UnavailableError(f"{str(library)[:200]!r} has no exact version") from None

    if path := jar_on_disk(workspace, repositories, coordinate, classifier):
        return path
    raise UnavailableError(f"the build has not yet downloaded {library} to this machine")


@query
def _tree(workspace: Workspace, file: Path, tool: BuildTool, repositories: Repositories) -> _Tree:
    make_offline = partial(Repositories, repositories.repos, offline=True)
    inputs = Inputs(workspace.get(("offline", repositories), make_offline), workspace)
    return inputs.remembered(f"libraries {file}", partial(_read_tree, tool, file), _Tree)


def _read_tree(tool: BuildTool, file: Path, inputs: Inputs) -> _Tree:
    # A run that finds the tree in the cache doesn't load the readers of builds.
    from kit.maven.dependency_tree import DependencyTree, Focus
    from kit.project.build_models import read_build

    try:
        reading = read_build(tool, file, inputs, lambda parent: False)
    except UnavailableError as error:
        return _Tree(problem=str(error))

    tree = DependencyTree(reading.model, reading.reader, Focus(), tool is BuildTool.GRADLE)
    tree.resolve()
    libraries = tuple(each for each in tree.artifacts if not reading.reader.module(each))
    keys = {each.key for each in tree.unresolved if not reading.reader.module(each)}
    unresolved = tuple(each for each in libraries if each.key in keys)

    # The rest of such a message advises allowing the network, which is not used here.
    gaps = (each.partition(". Tried ")[0] for each in tree.problems)
    has_gap = len(tree.problems) > len(keys)
    problem = reading.unread or (next(gaps) if has_gap else None)
    has_unknown_parent = any(map(may_declare_camel, tree.missing_parents))
    may_have_more = bool(reading.unread) or tree.is_truncated or has_unknown_parent

    # A library has the line of the direct dependency that brings it in.
    direct = reading.model.dependencies
    unknown = {it.line for it in direct if not _is_well_known(it) or reading.reader.module(it)}
    well_known = tuple(it for it in libraries if _is_well_known(it) or it.line not in unknown)
    others = set(libraries).difference(well_known)
    without_camel = tuple(it for it in libraries if it in others and not _may_use_camel(it, tree))
    return _Tree(libraries, unresolved, problem, may_have_more, well_known, without_camel)


def _may_use_camel(library: Declaration, tree: "DependencyTree") -> bool:
    """Whether Camel may be among what the library was compiled with, in any scope but `test`."""
    pending, seen = [library], {library.key}
    for each in pending:
        model = tree.model_of(each.key)
        if is_named_for_routes(each) or (model is None and not holds_only_data(each)):
            return True
        if model and model.gap and may_declare_camel(model.gap.parent):
            return True
        for used in model.dependencies if model else ():
            if used.scope != "test" and used.key not in seen and not is_independent(used):
                seen.add(used.key)
                pending.append(used)
    return False


def _is_well_known(library: Declaration) -> bool:
    return is_independent(library) or library.group.startswith(CAMEL)
