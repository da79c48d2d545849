"""What all the projects of a Gradle build share: its layout, properties, catalogs and plugins."""

import re
from pathlib import Path

from kit.project.gradle.build_logic import BuildLogic
from kit.project.gradle.files import local_file, properties_in, script_in
from kit.project.gradle.script import Line, call_of, statements
from kit.project.gradle.values import UNKNOWN, Values, Variables
from kit.project.gradle.variables import assign, rounds
from kit.project.gradle.version_catalog import DeclaredCatalogs
from kit.project.inputs import Inputs
from kit.project.layout import GRADLE_SCRIPTS, GRADLE_SETTINGS
from kit.sources.source import Source

_PROJECT = r"(?:find)?[pP]roject\s*\((.+)\)\??"
_MOVE = rf"{_PROJECT}\.projectDir\s*=(.+)"
_RENAME = rf"{_PROJECT}\.name\s*=(.+)"


class Settings:
    def __init__(self, folders: list[Path], inputs: Inputs) -> None:
        """`folders` are a project's and those above it."""
        self.inputs = inputs
        self.refusal: str | None = None
        """Says that the build names a place outside the repository, which kit doesn't read."""

        scripts = (script_in(folder, GRADLE_SETTINGS, inputs) for folder in folders)
        self.script = next(filter(None, scripts), None)
        self.top = self.script.path.parent if self.script else folders[0]
        self.properties = properties_in(self.top, inputs)
        self.shared: Variables = {"providers": self.properties}

        self.projects: dict[str, Path] = {}
        """The folders of the included projects, by paths such as `libs:routes`."""

        self._builds = [self.top / "buildSrc", self.top / "build-logic"]
        catalogs = DeclaredCatalogs(self.top, self.read)
        values = Values(self.shared, [dict(self.properties)])
        for written in statements(self.script) if self.script else ():
            assign(written, values)
            for line in rounds(written, values):
                catalogs.read(line, values)
                self._read_layout(line, values)

        self.shared |= catalogs.values()
        self.logic = BuildLogic(list(filter(self.reaches, dict.fromkeys(self._builds))), inputs)
        self.logic.read_constants(self.shared)

    def reaches(self, path: Path) -> bool:
        """Returns whether a path is in the repository, and sets `refusal` if it is not."""
        self.inputs.watch(path)
        if not (is_inside := self.inputs.workspace.contains(path)):
            self.refusal = self.refusal or "it uses a file or a folder outside the repository"
        return is_inside

    def read(self, path: Path) -> Source | None:
        return self.inputs.read(path) if self.reaches(path) else None

    def folder_of(self, path: str) -> Path:
        return self.projects.get(path.strip(":")) or self.top.joinpath(*path.split(":"))

    def folder_of_accessor(self, accessor: str) -> Path:
        """Returns the folder of the project that `projects.libs.sharedRoutes` stands for."""
        wanted = accessor.removeprefix("projects.").replace(".", ":")
        alike = (it for it in self.projects if re.sub("[-_]", "", it).lower() == wanted.lower())
        return self.folder_of(next(alike, re.sub("([A-Z])", r"-\1", wanted).lower()))

    def script_of(self, folder: Path) -> Source | None:
        names: tuple[str, ...] = GRADLE_SCRIPTS
        if self.script and b"buildFileName" in self.script.data:
            names = (f"{folder.name}.gradle", f"{folder.name}.gradle.kts", *names)
        return script_in(folder, names, self.inputs)

    def _read_layout(self, line: Line, values: Values) -> None:
        function, arguments = call_of(line.text)
        if function == "include":
            for path in "\n".join(values.of_arguments(arguments)).split("\n"):
                if UNKNOWN not in path and ".." not in path:
                    self.projects[path.strip(":")] = self.folder_of(path)
        elif function == "includeBuild":
            self._builds += filter(None, [local_file(arguments, values, self.top, self.top)])
        elif renamed := re.fullmatch(_RENAME, line.text):
            path = values.of(renamed[1]).strip(":")
            new_path = ":".join([*path.split(":")[:-1], values.of(renamed[2])])
            if path in self.projects:
                self.projects[new_path] = self.projects.pop(path)
        elif (moved := re.fullmatch(_MOVE, line.text)) and (
            folder := local_file(moved[2], values, self.top, self.top)
        ):
            self.projects[values.of(moved[1]).strip(":")] = folder
