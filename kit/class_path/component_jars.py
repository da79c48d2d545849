"""Answers from a component's own jar what its catalog entry leaves out."""

import re
from collections.abc import Iterator
from contextlib import suppress

from kit.class_path.application_jars import jar_on_disk
from kit.class_path.endpoint_options import EndpointOptions, endpoint_options
from kit.class_path.hierarchy import Hierarchy
from kit.class_path.jar import Jar, open_jar
from kit.class_path.jar_set import JarSet
from kit.class_path.model import Access, JavaClass
from kit.errors import TemporaryError, UnavailableError
from kit.maven.coordinate import Coordinate, is_well_formed
from kit.maven.pom import parse_pom
from kit.maven.repositories import Repositories
from kit.project.binding import CAMEL
from kit.project.inputs import Inputs
from kit.record import Record
from kit.sources.source import UnreadableError
from kit.spellings import folded
from kit.workspace.workspace import Workspace, query

_API_PACKAGES = re.compile(r"org\.apache\.camel(\.spi|\.support\.(service|jsse))?")
_COMMON_WORDS = {"org", "apache", "camel", "component"}


class ComponentJar(Record, frozen=True):
    """Making one reads nothing. A download that may succeed later raises TemporaryError."""

    workspace: Workspace
    repositories: Repositories
    coordinate: Coordinate
    """Camel's own artifact, and not its starter or extension."""

    scheme: str
    java_type: str

    def takes(self, option: str) -> bool | None:
        """Whether an endpoint takes the option, leniency aside. None if it can't be told."""
        # The jars of superclasses are only downloaded if those at hand don't have the option.
        return _options(self.workspace, self, False).takes(option) or self.options.takes(option)

    @property
    def options(self) -> EndpointOptions:
        return _options(self.workspace, self, True)

    @property
    def component_properties(self) -> frozenset[str]:
        """The folded names of the component's own setters. It is empty without the jar."""
        return _component_properties(self.workspace, self)

    def enum_constants(self, java_type: str) -> tuple[str, ...] | None:
        """Returns None unless the type is an enum of this jar or of a Camel jar that it uses."""
        return _enum_constants(self.workspace, self, java_type)


@query
def _options(workspace: Workspace, component: ComponentJar, downloads: bool) -> EndpointOptions:
    try:
        loader = _Loader(component, downloads)
        return endpoint_options(component.scheme, component.java_type, loader)
    except TemporaryError:
        raise
    except UnavailableError as error:
        return EndpointOptions(frozenset(), frozenset(), {}, is_lenient=None, reason=str(error))


@query
def _component_properties(workspace: Workspace, component: ComponentJar) -> frozenset[str]:
    try:
        found = _Loader(component, downloads=True).hierarchy(component.java_type)
    except TemporaryError:
        raise
    except UnavailableError:
        return frozenset()
    return frozenset(map(folded, found.setters))


@query
def _enum_constants(
    workspace: Workspace, component: ComponentJar, java_type: str
) -> tuple[str, ...] | None:
    try:
        found = _Loader(component, downloads=True).load(java_type)
    except TemporaryError:
        raise
    except UnavailableError:
        return None
    return found.enum_constants if found and Access.ENUM in found.access else None


class _Loader(JarSet):
    """Starts with the component's jar, and adds another of Camel's when a class is missing."""

    def __init__(self, component: ComponentJar, downloads: bool) -> None:
        super().__init__(())
        self._component = component
        self._downloads = downloads
        self._known = {"camel-support", "camel-api"}
        self._opened: set[str] = set()
        self._open(component.coordinate, downloads=True)

    def hierarchy(self, name: str) -> Hierarchy:
        """Adds the jars of superclasses, but none for an interface."""
        seen = set()
        wanted: str | None = name
        while wanted and wanted not in seen and (found := self.load(wanted)):
            seen.add(wanted)
            wanted = found.superclass
        return super().hierarchy(name)

    def load(self, name: str) -> JavaClass | None:
        while not self.has_class(name) and (artifact := self._likely_artifact(name)):
            coordinate = Coordinate(CAMEL, artifact, self._component.coordinate.version)
            self._open(coordinate, self._downloads)
        return self.find_class(name)

    def _likely_artifact(self, name: str) -> str | None:
        """Returns the dependency whose name is most like the class's package, or the component."""
        package = re.sub(r"\.[A-Z].*", "", name)
        if not package.startswith(CAMEL):
            return None
        words = {"api"} if _API_PACKAGES.fullmatch(package) else set(package.split("."))
        own_words = set(self._component.coordinate.artifact.split("-"))

        def likeness(artifact: str) -> tuple[int, int]:
            parts = set(artifact.split("-")) - _COMMON_WORDS
            return len(parts & (words | own_words)), -len(parts - words)

        best = max(sorted(self._known - self._opened), key=likeness, default=None)
        return best if best and likeness(best)[0] else None

    def _open(self, coordinate: Coordinate, downloads: bool) -> None:
        workspace, repositories = self._component.workspace, self._component.repositories
        self._opened.add(coordinate.artifact)
        path = jar_on_disk(workspace, repositories, coordinate)
        if path:
            jar = open_jar(workspace, path)
        elif downloads:  # Until its next revision, the workspace says that this file is missing.
            jar = Jar(Inputs(repositories, workspace).fetch(coordinate))
        else:
            return
        self._add(jar)
        self._known.update(self._dependencies(coordinate))

    def _dependencies(self, coordinate: Coordinate) -> Iterator[str]:
        """A jar holds a copy of its POM, so this needs no download."""
        pom = self.resource(f"META-INF/maven/{coordinate.group}/{coordinate.artifact}/pom.xml")
        with suppress(UnreadableError):
            for each in parse_pom(pom).section.dependencies if pom else ():
                if each.group == CAMEL and each.scope != "test" and is_well_formed(each.artifact):
                    yield each.artifact
