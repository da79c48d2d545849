"""Gathers the statements that apply to one Gradle project, from all the files that have a say."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from kit.project.gradle.files import local_file, properties_in
from kit.project.gradle.script import Line, statements, uncertain
from kit.project.gradle.settings import Settings
from kit.project.gradle.values import Values, Variables
from kit.project.gradle.variables import assign, rounds
from kit.project.platforms import CAMEL
from kit.sources.source import Source

_PLUGIN = (
    r"""(?:id|apply\W+plugin\s*[:=]|plugin|(?:plugins|pluginManager)\.apply)[\s(]*"""
    r"""["']([\w.-]+)["'][\s).]*(?:version(.+))?|`([\w.-]+)`"""
)
_SOME_PROJECTS = r"configure\s*\(|\)|\.(?:each|forEach)|(?:sub|all)projects\.|gradle\."
_NO_TABLES = r"dependenc|imports|tasks?\b"
_MAX_SCRIPTS = 50


class Scripts:
    """A statement from another file than the project's own script is given the line number 1."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self.settings = settings
        self.unread: str | None = None
        """The first thing that may declare dependencies, and that only Gradle can work out."""

        self.doubt: str | None = None
        """The first such thing that may well change the version of Camel."""

        self.has_named_camel = False
        """Whether a statement so far, outside dependencies and tasks, names a group of Camel's."""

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
        """As the statement that `lines` gave last sees them."""

    def lines(self) -> Iterator[Line]:
        """In the order in which Gradle runs them."""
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

    def plugin_of(self, line: Line) -> tuple[str, str]:
        """The id and the version of the plugin that a statement applies. Empty if it is none."""
        if re.search(r"\bapply[\s(]+false", line.text):
            return "", ""
        if alias := re.match(r"alias[\s(]+([\w.]+)", line.text):
            name, _, version = self.values.of(alias[1]).partition(":")
            return name, version

        if plugin := re.match(_PLUGIN, line.text):
            return plugin[1] or plugin[3], self.values.of(plugin[2] or "")
        is_bare = line.blocks[-1:] == ("plugins",) and line.text in self.settings.logic.scripts
        return line.text if is_bare else "", ""

    def give_up_on(self, line: Line, may_be_camel: bool = False) -> None:
        # Only its first word is quoted: the rest may hold a token.
        word = re.split(r"\W", line.text.lstrip("\"'"))[0][:40]
        reason = f"only Gradle can work out its '{word}' statement"
        self.unread = self.unread or reason
        if may_be_camel:
            self.doubt = self.doubt or reason

    def _run(self, script: Source, projects: list[Variables], folder: Path) -> Iterator[Line]:
        """`projects` and `folder` are those of the project that runs the script."""
        values = Values(self.settings.shared, projects)
        for is_late, group in groupby(statements(script), _runs_late):
            if is_late:
                later = Values(values.shared, projects)
                later.locals = dict(values.locals)
                lines = self._run_lines(list(group), later, script, projects, folder)
                self._late.append(lines)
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
        """Also if it only may. Its block is then among the uncertain ones."""
        if named := re.fullmatch(r"project\s*\((.*)\)(?: \w+ ->)?", outermost):
            return self.settings.folder_of(values.of(named[1])) == self._folder
        if outermost.startswith(("subprojects", "configure(subprojects")):
            return not is_own
        return is_own or bool(re.match(f"allprojects|{_SOME_PROJECTS}", outermost))

    def _applied_by(
        self, line: Line, folder: Path, beside: Path, applies: bool
    ) -> Iterator[Source]:
        """The script of an `apply from`, or of one of the build's own convention plugins."""
        settings = self.settings
        plugin = self.plugin_of(line)[0]
        text = f"apply {line.text}" if line.blocks[-1:] == ("apply",) else line.text
        if applied := re.fullmatch(r"apply\W+from\b\s*[:=]?\s*(.+)", text):
            files = [
                local_file(applied[1], self.values, it, settings.top) for it in (folder, beside)
            ]
        elif plugin:
            files = [settings.logic.scripts.get(plugin)]
        else:
            return

        source = next(filter(None, map(settings.inputs.read, filter(None, files))), None)
        if (applied and not source) or len(self._applied) > _MAX_SCRIPTS:
            # A local script that isn't there is an optional one, or Gradle would fail.
            self.give_up_on(line, may_be_camel=bool(source) or not any(files))
        elif source and (source.path, applies) not in self._applied:
            self._applied.add((source.path, applies))
            yield source
        elif not source and plugin and not _is_public(plugin):
            self.give_up_on(line)


def _runs_late(line: Line) -> bool:
    """After all the scripts, and so with the values that they leave."""
    return any(re.search("afterEvaluate|eachDependency", block) for block in line.blocks)


def _is_public(plugin: str) -> bool:
    """A company's own plugin commonly adds dependencies. These add none that matter to Camel."""
    return re.fullmatch(r"[\w-]+", plugin) is not None or plugin.startswith(
        (
            *("org.springframework.", "io.spring.", "io.quarkus", "org.jetbrains.", "org.gradle."),
            *("com.google.", "com.github.", "com.gradleup.", "com.diffplug.", "io.freefair."),
            *("org.sonarqube", "org.graalvm.", "org.openapi.", "org.owasp.", "org.cyclonedx."),
        )
    )
