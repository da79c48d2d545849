"""Gathers the statements that apply to one Gradle project, from all the files that have a say."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from kit.project.binding import CAMEL
from kit.project.gradle.files import local_file, properties_in
from kit.project.gradle.plugins import Plugin, plugin_applied_by
from kit.project.gradle.script import Line, statements, uncertain
from kit.project.gradle.settings import Settings
from kit.project.gradle.values import UNKNOWN, Values, Variables
from kit.project.gradle.variables import assign, rounds
from kit.sources.source import Source

_SOME_PROJECTS = r"configure\s*\(|\)|\.(?:each|forEach)|(?:sub|all)projects\.|gradle\."
_NO_TABLES = r"dependenc|imports|tasks?\b"
_MAX_SCRIPTS = 50


class Scripts:
    """One project's statements. Those from other files than its own have line number 1."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self.settings = settings
        self.unread: str | None = None
        """The first thing that may declare dependencies, and that only Gradle can work out."""

        self.doubt: str | None = None
        """The first such thing that may well change the version of Camel."""

        self.has_named_camel = False
        """Whether a statement so far, outside dependencies and tasks, names a group of Camel's."""

        self.plugins: list[Plugin] = []
        """The plugins that the statements so far have applied to this project."""

        self._folder = folder
        self._late: list[Iterator[Line]] = []
        self._applied: set[tuple[Path, bool]] = set()

        # Every project has the root's gradle.properties as its own, ahead of what it inherits.
        above = [each for each in folder.parents if each.is_relative_to(settings.top)]
        self._folders = list(dict.fromkeys([folder, *above, settings.top]))
        self._projects = [
            settings.properties | properties_in(each, settings.inputs) for each in self._folders
        ]
        self.values = Values(settings.shared, self._projects)
        """The values that are visible to the statement that `lines` yielded last."""

    def lines(self) -> Iterator[Line]:
        """Yields the statements in the order in which Gradle runs them."""
        settings = self.settings
        scripts = [(settings.script, [dict(settings.properties)], settings.top)]
        for index, folder in reversed(list(enumerate(self._folders))):
            scripts.append((settings.script_of(folder), self._projects[index:], folder))

        for script, projects, folder in scripts:
            is_own = projects[0] is self._projects[0]
            for line in self._run(script, projects, folder) if script else ():
                yield line if is_own else Line(line.text, line.blocks, 1)
        for late in self._late:
            yield from (Line(line.text, line.blocks, 1) for line in late)

    def give_up_on(self, line: Line, may_be_camel: bool = False) -> None:
        # Only its first word is quoted: the rest may hold a token.
        word = re.split(r"\W", line.text.lstrip("\"'"))[0][:40]
        self._give_up(f"only Gradle can work out its '{word}' statement", may_be_camel)

    def _give_up(self, reason: str, may_be_camel: bool) -> None:
        self.unread = self.unread or reason
        if may_be_camel:
            self.doubt = self.doubt or reason

    def _run(self, script: Source, projects: list[Variables], folder: Path) -> Iterator[Line]:
        """Yields a script's statements, as run by the project with `projects` and `folder`."""
        values = Values(self.settings.shared, projects)
        for is_late, group in groupby(statements(script), _runs_late):
            if is_late:
                later = Values(values.shared, projects)
                later.locals = dict(values.locals)
                self._late.append(self._run_lines(list(group), later, script, projects, folder))
            else:
                yield from self._run_lines(group, values, script, projects, folder)

    def _run_lines(
        self,
        lines: Iterable[Line],
        values: Values,
        script: Source,
        projects: list[Variables],
        folder: Path,
    ) -> Iterator[Line]:
        is_own = projects[0] is self._projects[0]
        for written in lines:
            if CAMEL in written.text and not any(re.match(_NO_TABLES, it) for it in written.blocks):
                self.has_named_camel = True
            outermost = written.blocks[0] if written.blocks else ""
            applies = self._applies(outermost, is_own, values)
            is_for_runner = not re.match(r"subprojects|project\s*\(", outermost)

            # A subproject inherits the variables of those above it, but not their dependencies.
            if is_for_runner and not is_own:
                values.projects = projects
                assign(written, values)
            if applies:
                values.projects = self._projects
                assign(written, values)
            if "buildscript" in written.blocks or not (applies or is_for_runner):
                continue

            for line in rounds(written, values):
                self.values = values
                if applies:
                    yield line

                place = self._folder if applies else folder
                for applied in self._applied_by(line, place, script.path.parent, applies):
                    for inner in self._run(applied, values.projects, place):
                        yield Line(inner.text, uncertain(line.blocks) + inner.blocks, line.number)

    def _applies(self, outermost: str, is_own: bool, values: Values) -> bool:
        """Returns whether a statement applies, or may apply, to this project."""
        if named := re.fullmatch(r"project\s*\((.*)\)(?: \w+ ->)?", outermost):
            return self.settings.folder_of(values.of(named[1])) == self._folder
        if outermost.startswith(("subprojects", "configure(subprojects")):
            return not is_own
        return is_own or bool(re.match(f"allprojects|{_SOME_PROJECTS}", outermost))

    def _applied_by(
        self, line: Line, folder: Path, beside: Path, applies: bool
    ) -> Iterator[Source]:
        """Yields the script of an `apply from`, or of one of the build's own convention plugins."""
        text = f"apply {line.text}" if line.blocks[-1:] == ("apply",) else line.text
        if applied := re.fullmatch(r"(?:[\w.]+\.)?apply\W+from\b\s*[:=]?\s*(.+)", text):
            top = self.settings.top
            named = (local_file(applied[1], self.values, it, top) for it in (folder, beside))
            files = list(filter(None, named))
            source = next(filter(None, map(self.settings.read, files)), None)
            if not source:
                # A local script that isn't there is an optional one, or Gradle would fail.
                self.give_up_on(line, may_be_camel=not files)
            sources = [source]
        elif plugin := plugin_applied_by(line, self.values):
            self.plugins += [plugin] if applies else []
            sources = list(map(self.settings.read, self._scripts_of(plugin, line)))
        else:
            return

        for source in filter(None, sources):
            if len(self._applied) > _MAX_SCRIPTS:
                self.give_up_on(line, may_be_camel=True)
            elif (source.path, applies) not in self._applied:
                self._applied.add((source.path, applies))
                yield source

    def _scripts_of(self, plugin: Plugin, line: Line) -> Iterator[Path]:
        """Yields a plugin's scripts. An unknown plugin is a doubt: it can change any project."""
        logic = self.settings.logic
        is_own_class = logic.has_class(plugin)
        if is_own_class:
            self.give_up_on(line)

        for each in logic.applied_by_classes if is_own_class else [plugin]:
            if each.id in logic.scripts:
                yield logic.scripts[each.id]
            elif not (each.is_harmless or logic.has_class(each)):
                name = "with a computed id" if UNKNOWN in each.id else repr(each.id[:100])
                reason = f"kit can't read the plugin {name}, which could set the version"
                self._give_up(reason, may_be_camel=True)


def _runs_late(line: Line) -> bool:
    """Returns whether a statement runs after all the scripts, with their final values."""
    return any(re.search("afterEvaluate|eachDependency", block) for block in line.blocks)
