"""Finds where the POMs of a repository define each artifact's version."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from kit.errors import UnavailableError
from kit.features.upgrade.rewriting.declarations import BuildText, Declared
from kit.features.upgrade.rewriting.edits import matches_in
from kit.maven.invocation import Invocation, parse_maven_config
from kit.maven.model import Interpolator
from kit.maven.pom import Pom, parse_pom, parse_xml
from kit.project.application import BuildTool
from kit.project.build_models import read_build
from kit.project.inputs import Inputs
from kit.project.layout import folders_up
from kit.project.libraries import is_unrelated
from kit.record import Record
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text
from kit.sources.xml_tree import Element

_DECLARING = ("parent", "dependency", "plugin", "path", "annotationProcessorPath", "artifactItem")
_JAVA_OPTIONS = ("release", "target", "source")
_MAX_NESTING = 50


class _File(Record, frozen=True):
    source: Source
    pom: Pom
    root: Element

    def text_of(self, element: Element) -> Text | None:
        """Returns an element's content, placed in this file."""
        if element.text is None:
            return None
        line, column = element.text.line, element.text.column
        written = self.source.lines[line - 1]
        # An entity earlier in the line, which the parser was given in another form, moves it.
        if not written.startswith(element.content, column - 1):
            tag = f"<{element.at.value}>{element.content}"
            column = written.find(tag) + len(element.at.value) + 3 if tag in written else column
        return Text(element.content, self.source, line, column, line)


def maven_text(file: Path, inputs: Inputs) -> BuildText:
    """Reads the POM, and those of its parents and BOMs that are in the repository."""
    try:
        reading = read_build(BuildTool.MAVEN, file, inputs, is_unrelated)
        own = _Chain(file, inputs)
        boms = filter(None, map(reading.reader.module, reading.model.imports))
        chains = [own, *(_Chain(path, inputs) for _, path in boms)]
    except (UnavailableError, UnreadableError):
        return BuildText()

    written = [each for chain in chains for each in chain.declarations()]
    names = {(each.group, each.artifact) for each in written}
    inherited = [
        Declared(each.group, each.artifact, each.version)
        for each in (*reading.model.parents, *reading.model.imports)
        if (each.group, each.artifact) not in names
    ]
    return BuildText((*written, *inherited), tuple(dict.fromkeys(own.java_versions())))


class _Chain:
    """A POM and its parents in the repository, the nearest first."""

    def __init__(self, file: Path, inputs: Inputs) -> None:
        folders = list(folders_up(file.parent))
        configs = (inputs.read(folder / ".mvn" / "maven.config") for folder in folders)
        self._config = next(filter(None, configs), None)
        self._invocation = parse_maven_config(self._config.text) if self._config else Invocation()

        self._files: list[_File] = []
        current = _read(file, inputs)
        while current and len(self._files) < _MAX_NESTING:
            self._files.append(current)
            current = _parent_of(current, folders, inputs)
        self._values = Interpolator([each.pom for each in self._files], self._invocation)

    def declarations(self) -> Iterator[Declared]:
        for file in self._files:
            profiles = file.root.find_all("profiles")
            optional = {id(each) for profile in profiles for each in profile.descendants()}
            for element in file.root.descendants():
                is_local_parent = element.at.value == "parent" and file is not self._files[-1]
                if element.at.value in _DECLARING and not is_local_parent:
                    yield from self._declared(element, file, id(element) in optional)

    def _declared(self, element: Element, file: _File, is_optional: bool) -> Iterator[Declared]:
        texts = {child.at.value: file.text_of(child) for child in element.children}
        group, artifact, version = map(texts.get, ("groupId", "artifactId", "version"))
        if group and artifact:
            definition = self._definition(version)
            yield Declared(
                self._values.text(group.value),
                self._values.text(artifact.value),
                self._values.text(version.value) if version else "",
                definition,
                None if definition is version else version,
                artifact,
                group,
                is_optional,
            )

    def java_versions(self) -> Iterator[Text]:
        names = ("java.version", *(f"maven.compiler.{name}" for name in _JAVA_OPTIONS))
        written = [self._property(name) for name in names]
        written += [
            file.text_of(option)
            for file in self._files
            for plugin in file.root.descendants()
            if plugin.text_at("artifactId") == "maven-compiler-plugin"
            for option in plugin.find_all("configuration/*")
            if option.at.value in _JAVA_OPTIONS
        ]
        return filter(None, map(self._definition, written))

    def _definition(self, text: Text | None) -> Text | None:
        """Follows references to properties, up to the text that has the value itself."""
        for _ in range(_MAX_NESTING):
            if text is None or "${" not in text.value:
                return text
            name = re.fullmatch(r"\$\{([^${}]+)\}", text.value)
            text = self._property(name[1]) if name else None
        return None

    def _property(self, name: str) -> Text | None:
        if self._config and name in dict(self._invocation.properties):
            pattern = rf"""(?<![\w.])(?:-D)?{re.escape(name)}=["']?([^\s"']+)"""
            return next(reversed(matches_in(self._config, pattern)), None)

        for file in self._files:
            sections = [file.pom.section, *(each.section for each in file.pom.profiles)]
            elements = [file.root, *file.root.find_all("profiles/profile")]
            by_section = dict(zip(map(id, sections), elements, strict=True))
            for section in self._invocation.sections(file.pom):
                if found := by_section[id(section)].find_all(f"properties/{name}"):
                    return file.text_of(found[-1])
        return None


def _read(path: Path, inputs: Inputs) -> _File | None:
    source = inputs.read(path)
    if source is None:
        return None
    return _File(source, parse_pom(source.data), parse_xml(source.data, "project"))


def _parent_of(file: _File, folders: list[Path], inputs: Inputs) -> _File | None:
    wanted = file.pom.parent
    if wanted is None:
        return None

    beside = Path(os.path.normpath(file.source.path.parent / file.pom.parent_path))
    for path in (beside if beside.suffix == ".xml" else beside / "pom.xml", *folders):
        with suppress(UnreadableError):
            found = _read(path / "pom.xml" if path in folders else path, inputs)
            is_named = found and (found.pom.group, found.pom.artifact) == wanted.key[:2]
            if (
                found
                and is_named
                and (found.pom.version == wanted.version or "$" in wanted.version)
            ):
                return found
    return None
