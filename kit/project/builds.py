"""An application's build and what it says about Camel, from the cache where nothing changed."""

from contextlib import suppress
from pathlib import Path
from zlib import crc32

from msgspec.structs import replace

from kit.project.application import Build, BuildTool, FileKind, ProjectFile
from kit.project.binding import Runtime
from kit.project.binding_request import is_exact_version
from kit.project.inputs import Inputs
from kit.project.layout import BUILD_FILES, holds, is_in_tests
from kit.project.platforms import platform_bom_of, runtime_named
from kit.project.properties import read_properties
from kit.project.statement import BuildFacts, Statement
from kit.project.walk import walk
from kit.sources.source import UnreadableError
from kit.spellings import folded


def read_build(
    root: Path, files: tuple[ProjectFile, ...], inputs: Inputs
) -> tuple[Build | None, Statement]:
    """`files` are the application's, if they have been listed."""
    name = next((name for name in BUILD_FILES if holds(root, name)), None)
    if name is None:
        stated = _jbang_statement(root, inputs)
        if stated.gives_version or stated.problem:
            return None, stated
        directed = _directives_statement(root, files, inputs)
        return None, replace(directed, runtime=stated.runtime or directed.runtime)

    file = root / name
    tool = BuildTool.MAVEN if name == "pom.xml" else BuildTool.GRADLE

    def read(fresh: Inputs) -> BuildFacts:
        from kit.project.build_models import read_facts

        return read_facts(tool, file, fresh)

    facts = inputs.remembered(
        f"build {file}", read, BuildFacts, lambda it: not it.statement.problem
    )
    build = Build(tool, file, facts.dependencies, facts.java_version, facts.packaging)
    if facts.statement == Statement():
        return build, _jbang_statement(root, inputs)
    return build, facts.statement


def _directives_statement(root: Path, files: tuple[ProjectFile, ...], inputs: Inputs) -> Statement:
    """From the `//DEPS` lines of the Java sources."""
    java = [each.path for each in files if each.kind is FileKind.JAVA and not each.in_tests]
    for folder in () if files else walk(root, one_application=True):
        inputs.watch(folder.path)
        if not is_in_tests(folder.path, folder.root):
            java += sorted(
                Path(folder.path, it) for it, kind in folder.files if kind is FileKind.JAVA
            )

    sources = []
    for file in java:
        with suppress(UnreadableError):  # The reader of Java reports it.
            if (source := inputs.read(file)) and b"//DEPS" in source.data:
                sources.append(source)
    if not sources:
        return Statement()

    def read(fresh: Inputs) -> Statement:
        from kit.project.jbang_directives import read_directives

        return read_directives(sources, fresh)

    contents = [(str(each.path), crc32(each.data)) for each in sources]
    return inputs.remembered(f"directives {contents}", read, Statement, lambda it: not it.problem)


def _jbang_statement(root: Path, inputs: Inputs) -> Statement:
    """From the `camel.jbang.*` properties. Its `repos` are never used: they are the project's."""
    file = root / "application.properties"
    try:
        source = inputs.read(file)
        if source is None or b"camel.jbang." not in source.data:
            return Statement()
        entries = read_properties(source, FileKind.PROPERTIES)
    except UnreadableError as error:
        return Statement(problem=f"{file}:{error.line} can't be read: {error.cause}")

    options = {
        folded(entry.key.value): entry.value.value.strip()
        for entry in entries
        if not entry.profiles
    }
    runtime = runtime_named(options.get("camel.jbang.runtime", ""))
    platform = options.get("camel.jbang.quarkusversion") if runtime is Runtime.QUARKUS else None
    version = options.get("camel.jbang.camelversion") or None
    if runtime is Runtime.SPRING_BOOT:
        version = options.get("camel.jbang.camelspringbootversion") or version

    if (written := platform or version) and not is_exact_version(written):
        return Statement(runtime, problem=f"{file} gives {written[:80]!r}, not an exact version")
    if platform:
        return Statement(runtime, quarkus_bom=platform_bom_of(Runtime.QUARKUS, platform))
    return Statement(runtime, version)
