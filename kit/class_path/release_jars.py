"""Finds the classes of one release of a library, in jars that are fetched as they are needed."""

import re
from collections.abc import Iterable, Iterator

from kit.class_path.application_jars import jar_on_disk
from kit.class_path.hierarchy import Hierarchy, hierarchy_of
from kit.class_path.jar import Jar, open_jar
from kit.class_path.jar_set import JarSet
from kit.class_path.model import JavaClass
from kit.errors import UnavailableError
from kit.maven.coordinate import Coordinate, is_well_formed
from kit.maven.repositories import Repositories
from kit.workspace.workspace import Workspace

Artifact = tuple[str, str]
"""A group and an artifact."""


class ReleaseJars(JarSet):
    def __init__(
        self,
        package: str,
        version: str,
        artifacts: Iterable[Artifact],
        core: Iterable[Artifact],
        workspace: Workspace,
        repositories: Repositories,
    ) -> None:
        """Any class of `package` may be in the `core`. The other artifacts' names show theirs."""
        super().__init__(())
        self.version = version
        self.unavailable: dict[Artifact, str] = {}
        self._package = package
        self._core = list(core)
        self._artifacts = [it for it in artifacts if all(map(is_well_formed, it))]
        self._workspace = workspace
        self._repositories = repositories
        self._opened: dict[Artifact, Jar] = {}
        self._hierarchies: dict[str, Hierarchy] = {}
        for artifact in dict.fromkeys((*self._core, *self._artifacts)):
            self.open(artifact, downloads=False)

    def load(self, name: str) -> JavaClass | None:
        """Returns None for a class that isn't found, or that can't be read."""
        if not name.startswith(f"{self._package}."):
            return None
        likely = self._likely_for(name)
        while not self.has_class(name) and (artifact := next(likely, None)):
            self.open(artifact)
        try:
            return self.find_class(name)
        except UnavailableError:
            return None

    def hierarchy(self, name: str) -> Hierarchy:
        if name not in self._hierarchies:
            self._hierarchies[name] = hierarchy_of(name, self.load)
        return self._hierarchies[name]

    def artifact_of(self, name: str) -> Artifact | None:
        """Returns the artifact that has a class which is loaded."""
        file = self._class_file(name)
        return next((it for it, jar in self._opened.items() if file and jar.has(file)), None)

    def classes_named(self, simple_name: str) -> list[str]:
        """Returns the classes of that name in any package of the jars that are open."""
        files = (f"{folder}/{simple_name}.class" for folder in self._by_folder)
        names = (it[:-6].replace("/", ".") for it in files if self.jars_with(it))
        return [name for name in names if name.startswith(self._package)]

    def open(self, artifact: Artifact, downloads: bool = True) -> bool:
        """Adds an artifact's jar, and returns whether it is available."""
        if artifact not in self._opened and artifact not in self.unavailable:
            coordinate = Coordinate(*artifact, self.version)
            try:
                if path := jar_on_disk(self._workspace, self._repositories, coordinate):
                    self._opened[artifact] = open_jar(self._workspace, path)
                elif downloads:
                    self._opened[artifact] = Jar(self._repositories.fetch(coordinate))
            except UnavailableError as error:
                self.unavailable[artifact] = str(error)
            if artifact in self._opened:
                self._add(self._opened[artifact])
        return artifact in self._opened

    def _likely_for(self, name: str) -> Iterator[Artifact]:
        words = set(re.sub(r"\.[A-Z].*", "", name.removeprefix(self._package)).split("."))
        common = set(self._package.split(".")) | {"spring"} - words

        def likeness(artifact: Artifact) -> tuple[int, int]:
            parts = set(artifact[1].split("-")) - common
            return len(parts & words), -len(parts - words)

        alike = [each for each in (*self._artifacts, *self._core) if likeness(each)[0]]
        yield from sorted(alike, key=likeness, reverse=True)[:3]
        yield from self._core
