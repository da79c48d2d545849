"""A build's own plugins and constants: those in buildSrc and in the builds that it includes."""

import re
from collections.abc import Iterator
from pathlib import Path

from kit.project.binding import CAMEL
from kit.project.gradle.files import script_in
from kit.project.gradle.plugins import Plugin, plugin_applied_by
from kit.project.gradle.script import Line, statements
from kit.project.gradle.values import Values, Variables
from kit.project.gradle.variables import assign
from kit.project.inputs import Inputs
from kit.project.layout import GRADLE_SCRIPTS
from kit.sources.source import Source
from kit.workspace.workspace import EntryKind

_OWNER = r"\b(?:object|class|interface)\s+(\w+)"
_MAKES_PLUGINS = "kotlin-dsl|gradle-plugin|gradleApi"
_REGISTERED_ID = r"""\bid\s*(?:=|\.set\()\s*["']([\w.-]+)["']"""
_LOGIC_FOLDERS = {"buildSrc", "build-logic"}
_MAX_FOLDERS = 500


class BuildLogic:
    def __init__(self, builds: list[Path], inputs: Inputs) -> None:
        self.scripts: dict[str, Path] = {}
        """The convention plugins, by id."""

        self._plugin_classes: set[str] = set()
        """The ids and the class names of the plugins that are written as classes."""

        self.applied_by_classes: list[Plugin] = []
        """The plugins that any of those classes applies."""

        self.code_with_camel: str | None = None
        """The name of a source file whose functions may add Camel to a project."""

        self._code: list[Source] = []
        for project in (each for build in builds for each in (build, *_listed(build, inputs)[0])):
            script = script_in(project, GRADLE_SCRIPTS, inputs)
            text = script.text if script else ""
            folder_names = {project.name, project.parent.name}
            if re.search(_MAKES_PLUGINS, text) or folder_names & _LOGIC_FOLDERS:
                self._plugin_classes.update(re.findall(_REGISTERED_ID, text))
                self._read_sources(project, inputs)

    def _read_sources(self, project: Path, inputs: Inputs) -> None:
        for package, file in _source_files(project, inputs):
            if script := re.fullmatch(r"(.+)\.gradle(?:\.kts)?", file.name):
                name = script[1].removesuffix(".settings")
                self.scripts[name] = self.scripts[".".join((*package, name))] = file
            elif package == ("META-INF", "gradle-plugins"):
                self._plugin_classes.add(file.stem)
            elif file.suffix in (".kt", ".groovy", ".java") and (source := inputs.read(file)):
                self._code.append(source)
                self._plugin_classes.update(re.findall(_OWNER, source.text))

    def has_class(self, plugin: Plugin) -> bool:
        """Returns whether the plugin is one of the build's own classes, by id or class name."""
        return re.sub(r".*\.(?=[A-Z])", "", plugin.id) in self._plugin_classes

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

        values = Values(shared, [{}])
        for line in (line for _, found in lines for line in found):
            # Kotlin code often calls a bare `apply("id")` inside `with(pluginManager)`.
            text = re.sub(r"^(?=apply\((?!\w+ *[:=]))", "plugins.", line.text)
            if plugin := plugin_applied_by(Line(text, line.blocks, line.number), values):
                self.applied_by_classes.append(plugin)


def _may_add_camel(text: str, values: Values) -> bool:
    names = re.findall(r"[A-Za-z][\w.]*", text)
    is_look_up = re.search(r"\.find(?:Library|Bundle)\(", text)
    return bool(is_look_up) or CAMEL in text or any(CAMEL in values.of(name) for name in names)


def _source_files(project: Path, inputs: Inputs) -> Iterator[tuple[tuple[str, ...], Path]]:
    """Yields each of a project's main source files, with its package."""
    pending = [(folder, folder) for folder in _listed(project / "src" / "main", inputs)[0]]
    for count, (root, folder) in enumerate(pending):
        if count > _MAX_FOLDERS:
            return
        folders, files = _listed(folder, inputs)
        pending += [(root, each) for each in folders]
        yield from ((folder.relative_to(root).parts, file) for file in files)


def _listed(folder: Path, inputs: Inputs) -> tuple[list[Path], list[Path]]:
    """Returns its folders and its files. Raises UnreadableError for a link to the outside."""
    inputs.watch(folder)
    workspace = inputs.workspace
    if workspace.status(folder).kind is not EntryKind.FOLDER:
        return [], []

    paths = [folder / name for name in workspace.entries(folder)]
    folders = [path for path in paths if workspace.status(path).kind is EntryKind.FOLDER]
    return folders, [path for path in paths if path not in folders]
