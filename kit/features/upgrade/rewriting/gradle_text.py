"""Finds where a Gradle build defines each artifact's version.

A version can pass through variables, maps and catalogs. So the build is read with a mark on every
text that looks like a version, and each dependency then shows the mark of its own.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from kit.features.upgrade.rewriting.declarations import BuildText, Declared
from kit.features.upgrade.rewriting.edits import matches_in
from kit.project.gradle.project import JAVA_VERSION, read_project
from kit.project.gradle.settings import Settings
from kit.project.inputs import Inputs
from kit.project.layout import folders_up
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text

_VERSION = r"(?<![\w.-])([0-9]+\.[0-9]+[\w.-]*)"
_MARKED = r".*\.kit([0-9]+)(?:!!)?"
_PLUGINS = {"org.springframework.boot": "spring-boot-gradle-plugin", "io.quarkus": "gradle-plugin"}
_PLUGIN_VERSION = (
    r"""(?:["']{id}["']\)?\s*(?:version|,\s*version(?:\.ref)?\s*=)|{id}:{artifact}:)"""
)
_VALUE = r"""[\s(]*["']?\$?\{?([\w.-]+)"""


class _MarkingInputs(Inputs):
    def __init__(self, inputs: Inputs) -> None:
        super().__init__(inputs.repositories, inputs.workspace)
        self.versions: list[Text] = []
        self.sources: dict[Path, Source] = {}

    def read(self, path: Path) -> Source | None:
        source = super().read(path)
        if source is None or path.suffix == ".lockfile":
            return None

        self.sources[path] = source
        lines = list(source.lines)
        for text in reversed(matches_in(source, _VERSION)):
            line, end = lines[text.line - 1], text.column - 1 + len(text.value)
            lines[text.line - 1] = f"{line[:end]}.kit{len(self.versions)}{line[end:]}"
            self.versions.append(text)
        return Source(path, "\n".join(lines).encode(errors="surrogateescape"))

    def definition_of(self, version: str) -> Text | None:
        mark = re.fullmatch(_MARKED, version)
        found = self.versions[int(mark[1])] if mark and int(mark[1]) < len(self.versions) else None
        return found if found and version.startswith(f"{found.value}.kit") else None


def gradle_text(file: Path, inputs: Inputs) -> BuildText:
    marking = _MarkingInputs(inputs)
    try:
        settings = Settings(list(folders_up(file.parent)), marking)
        requests = list(read_project(file.parent, settings).requests)
        lock_file = inputs.read(file.with_name("gradle.lockfile"))
    except UnreadableError:
        return BuildText()

    sources = list(marking.sources.values())
    declarations = list(_plugins(sources))
    for each in (request.declaration for request in requests):
        at = marking.definition_of(each.version)
        names = _places_of_name(each.group, each.artifact, sources) if "camel" in str(each) else []
        version = at.value if at else each.version
        declarations += [
            Declared(each.group, each.artifact, version, at, None, artifact, group)
            for group, artifact in names or [(None, None)]
        ]

    javas = (it for source in sources for it in matches_in(source, JAVA_VERSION))
    return BuildText(tuple(declarations), tuple(javas), lock_file)


def _places_of_name(
    group: str, artifact: str, sources: list[Source]
) -> list[tuple[Text | None, Text | None]]:
    """Returns the places of the group and of the artifact, in each line that has both."""
    found: list[tuple[Text | None, Text | None]] = []
    for source in (each for each in sources if artifact in each.text):
        groups, artifacts = (
            matches_in(source, rf"""(?<=["':])({re.escape(name)})(?=["':])""")
            for name in (group, artifact)
        )
        by_line = {each.line: each for each in groups}
        found += [(by_line[each.line], each) for each in artifacts if each.line in by_line]
    return found


def _plugins(sources: list[Source]) -> Iterator[Declared]:
    """Yields the plugins of the platforms, whichever script or catalog gives their versions."""
    for group, artifact in _PLUGINS.items():
        pattern = _PLUGIN_VERSION.format(id=re.escape(group), artifact=artifact) + _VALUE
        for written in (each for source in sources for each in matches_in(source, pattern)):
            name = re.escape(written.value.rpartition(".")[2])
            assignment = rf"""(?<![\w-]){name}["'\]]*\s*[=:,]\s*["']?{_VERSION}"""
            assigned = (each for source in sources for each in matches_in(source, assignment))
            if at := written if written.value[0].isdigit() else next(assigned, None):
                yield Declared(group, artifact, at.value, at)
