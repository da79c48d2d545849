"""An application's build and what it says about Camel, from the cache where nothing changed."""

from contextlib import suppress
from pathlib import Path
from zlib import crc32

from msgspec.structs import replace

from kit.maven.repositories import Repositories
from kit.project.application import Build, BuildFacts, BuildTool, FileKind
from kit.project.binding import (
    DeclaredVersion,
    Runtime,
    is_exact_version,
    platform_bom_of,
    runtime_named,
)
from kit.project.inputs import Inputs
from kit.project.layout import BUILD_FILES, Root
from kit.project.properties import read_properties
from kit.project.walk import listing_of
from kit.sources.source import UnreadableError
from kit.spellings import folded
from kit.workspace.workspace import Workspace, query


@query
def read_build(
    workspace: Workspace, root: Root, repositories: Repositories
) -> tuple[Build | None, DeclaredVersion]:
    inputs, folder = Inputs(repositories, workspace), Path(root.folder)
    name = next((name for name in BUILD_FILES if name in workspace.names_in(folder)), None)
    if name is None:
        stated = _jbang_version(folder, inputs)
        if stated.gives_version or stated.problem:
            return None, stated
        directed = _directives_version(root, inputs)
        return None, replace(directed, runtime=stated.runtime or directed.runtime)

    file = folder / name
    tool = BuildTool.MAVEN if name == "pom.xml" else BuildTool.GRADLE

    def read(fresh: Inputs) -> BuildFacts:
        from kit.project.build_models import read_facts

        return read_facts(tool, file, fresh)

    facts = inputs.remembered(
        f"build {file}", read, BuildFacts, lambda it: not it.declared_version.problem
    )
    build = Build(tool, file, facts.dependencies, facts.java_version, facts.packaging)
    if facts.declared_version == DeclaredVersion():
        return build, _jbang_version(folder, inputs)
    return build, facts.declared_version


def _directives_version(root: Root, inputs: Inputs) -> DeclaredVersion:
    """Reads the `//DEPS` lines of the Java sources."""
    sources = []
    for file in listing_of(root).files:
        if file.kind is FileKind.JAVA and not file.in_tests:
            with suppress(UnreadableError):  # The reader of Java reports it.
                if b"//DEPS" in (source := root.workspace.read(file.path)).data:
                    sources.append(source)
    if not sources:
        return DeclaredVersion()

    def read(fresh: Inputs) -> DeclaredVersion:
        from kit.project.build_models import read_directives

        return read_directives(sources, fresh)

    contents = [(str(each.path), crc32(each.data)) for each in sources]
    return inputs.remembered(
        f"directives {contents}", read, DeclaredVersion, lambda it: not it.problem
    )


def _jbang_version(root: Path, inputs: Inputs) -> DeclaredVersion:
    """Reads the `camel.jbang.*` properties, but never the project's untrusted `repos`."""
    file = root / "application.properties"
    try:
        source = inputs.workspace.find(file)
        if source is None or b"camel.jbang." not in source.data:
            return DeclaredVersion()
        entries = read_properties(source, FileKind.PROPERTIES)
    except UnreadableError as error:
        return DeclaredVersion(problem=f"{file}:{error.line} can't be read: {error.cause}")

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
        return DeclaredVersion(
            runtime, problem=f"{file} gives {written[:80]!r}, not an exact version"
        )
    if platform:
        return DeclaredVersion(runtime, quarkus_bom=platform_bom_of(Runtime.QUARKUS, platform))
    return DeclaredVersion(runtime, version)
