"""A build's own plugins and constants: those in buildSrc and in the builds that it includes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from kit.project.gradle.files import script_in
from kit.project.gradle.script import statements
from kit.project.gradle.values import Values, Variables
from kit.project.gradle.variables import assign
from kit.project.inputs import Inputs
from kit.project.layout import GRADLE_SCRIPTS
from kit.project.platforms import CAMEL
from kit.sources.source import Source

_OWNER = r"\b(?:object|class|interface)\s+(\w+)"
_MAX_FOLDERS = 500


class BuildLogic:
    def __init__(self, builds: list[Path], inputs: Inputs) -> None:
        self.scripts: dict[str, Path] = {}
        """The convention plugins, by id."""

        self.code_with_camel: str | None = None
        """The name of a source file whose functions may add Camel to a project."""

        self._code: list[Source] = []
        for build in builds:
            for package, file in _source_files(build, inputs):
                if script := re.fullmatch(r"(.+)\.gradle(?:\.kts)?", file.name):
                    self.scripts[script[1]] = self.scripts[".".join((*package, script[1]))] = file
                elif file.suffix in (".kt", ".groovy", ".java") and (source := inputs.read(file)):
                    self._code.append(source)

    def read_constants(self, shared: Variables) -> None:
        lines = [(source, list(statements(source))) for source in self._code]
        # Twice, since one file's constants may be made of another's.
        for source, found in lines * 2:
            values = Values(shared, [{}])
            for line in found:
                assign(line, values)
                owners = [re.search(_OWNER, block) for block in line.blocks]
                names = [owner[1] for owner in owners if owner]
                if len(names) == len(owners):
                    for name, value in values.locals.get(line.blocks, {}).items():
                        if name in line.text:
                            shared[".".join((*names, name))] = value
                elif "camel" in line.text.lower() and _may_add_camel(line.text, values):
                    self.code_with_camel = source.path.name


def _may_add_camel(text: str, values: Values) -> bool:
    names = re.findall(r"[A-Za-z][\w.]*", text)
    is_look_up = re.search(r"\.find(?:Library|Bundle)\(", text)
    return bool(is_look_up) or CAMEL in text or any(CAMEL in values.of(name) for name in names)


def _source_files(build: Path, inputs: Inputs) -> Iterator[tuple[tuple[str, ...], Path]]:
    """Each with its package, from the build's root project and from those just below it."""
    projects = [build, *_listed(build, inputs)[0]]
    pending = [
        (folder, folder)
        for project in projects
        if _makes_plugins(project, inputs) or build.name in ("buildSrc", "build-logic")
        for folder in _listed(project / "src" / "main", inputs)[0]
    ]
    for count, (root, folder) in enumerate(pending):
        if count > _MAX_FOLDERS:
            return
        folders, files = _listed(folder, inputs)
        pending += [(root, each) for each in folders]
        yield from ((folder.relative_to(root).parts, file) for file in files)


def _makes_plugins(project: Path, inputs: Inputs) -> bool:
    script = script_in(project, GRADLE_SCRIPTS, inputs)
    return bool(script and re.search(rb"kotlin-dsl|gradle-plugin|gradleApi", script.data))


def _listed(folder: Path, inputs: Inputs) -> tuple[list[Path], list[Path]]:
    """Its folders and its files."""
    inputs.watch(folder)
    _, folders, files = next(os.walk(folder), ("", [], []))
    return [folder / it for it in sorted(folders)], [folder / it for it in sorted(files)]
