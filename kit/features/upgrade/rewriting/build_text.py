"""What an application's build, or its JBang directives, declare and where."""

import re
from collections.abc import Iterator

from kit.features.upgrade.rewriting.declarations import BuildText, Declared
from kit.features.upgrade.rewriting.edits import matches_in
from kit.features.upgrade.rewriting.gradle_text import gradle_text
from kit.features.upgrade.rewriting.maven_text import maven_text
from kit.maven.repositories import Repositories
from kit.project.application import Application, BuildTool, FileKind
from kit.project.binding import CAMEL, CAMEL_SPRING_BOOT
from kit.project.inputs import Inputs
from kit.project.properties import read_properties
from kit.sources.source import Source, UnreadableError
from kit.spellings import folded

_COORDINATE = r"([\w.-]+):([\w.-]+)(?::(?:\$\{[^{}:]*:)?([0-9][\w.-]*))?"
_JBANG_KEYS = {
    "camel.jbang.camelversion": (CAMEL, "camel-bom"),
    "camel.jbang.camelspringbootversion": (CAMEL_SPRING_BOOT, "camel-spring-boot-bom"),
    "camel.jbang.springbootversion": ("org.springframework.boot", "spring-boot-dependencies"),
    "camel.jbang.quarkusversion": ("io.quarkus.platform", "quarkus-camel-bom"),
}


def build_text(application: Application, repositories: Repositories) -> BuildText:
    if build := application.build:
        read = maven_text if build.tool is BuildTool.MAVEN else gradle_text
        text = read(build.file, Inputs(repositories, application.workspace))
    else:
        text = BuildText()
    declarations = (*text.declarations, *_of_jbang(application))
    return BuildText(declarations, text.java_versions, text.lock_file)


def _of_jbang(application: Application) -> Iterator[Declared]:
    for file in application.files:
        is_settings = file.path == application.root / "application.properties"
        try:
            if is_settings:
                yield from _of_properties(application.workspace.read(file.path))
            elif file.kind is FileKind.JAVA and not application.build:
                yield from _of_directives(application.workspace.read(file.path))
        except UnreadableError:
            continue  # The comparison reports it.


def _of_properties(source: Source) -> Iterator[Declared]:
    for entry in read_properties(source, FileKind.PROPERTIES):
        if (name := _JBANG_KEYS.get(folded(entry.key.value))) and entry.value.value.strip():
            at = entry.value.part(0, len(entry.value.value.rstrip()))
            yield Declared(*name, at.value, at)


def _of_directives(source: Source) -> Iterator[Declared]:
    for line in matches_in(source, r"^//DEPS\s(.*)"):
        for match in re.finditer(_COORDINATE, line.value):
            group, artifact = line.part(*match.span(1)), line.part(*match.span(2))
            at = line.part(*match.span(3)) if match[3] else None
            yield Declared(match[1], match[2], match[3] or "", at, None, artifact, group)
