"""Reads Maven builds, Gradle builds and JBang's `//DEPS` lines. A cached run never loads this."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from kit.errors import UnavailableError
from kit.maven.invocation import Invocation, parse_maven_config
from kit.maven.model import Model
from kit.maven.model_reader import ModelReader, Models, ModuleIndex
from kit.maven.pom import Declaration
from kit.maven.repositories import Repositories
from kit.paths import path_in
from kit.project.application import (
    Build,
    BuildFacts,
    BuildTool,
    Classpath,
    Dependency,
    Need,
    unmet_needs,
)
from kit.project.binding import CAMEL_GROUPS, DeclaredVersion, is_exact_version
from kit.project.camel_tree import camel_tree, is_managed
from kit.project.camel_version import declared_version_of, unless_interrupted
from kit.project.inputs import Inputs
from kit.project.layout import folders_up
from kit.project.libraries import is_unrelated, may_declare_camel
from kit.record import Record
from kit.sources.source import Source, UnreadableError

# The modules of a build have much the same dependencies, so they share the models of releases.
_releases: WeakKeyDictionary[Repositories, Models] = WeakKeyDictionary()
_MAX_RELEASES = 5000


class BuildReading(Record, frozen=True):
    model: Model
    reader: ModelReader
    declared_version: Callable[[ModelReader], DeclaredVersion]
    unread: str | None = None
    """Names the part of a Gradle script that only Gradle can evaluate."""


def read_facts(tool: BuildTool, file: Path, inputs: Inputs) -> BuildFacts:
    try:
        reading = read_build(tool, file, inputs, is_unrelated)
        declared = reading.declared_version(reading.reader)

        if tool is BuildTool.MAVEN and declared.gives_version:
            elsewhere = read_build(tool, file, inputs, is_unrelated, on_other_machine=True)
            other = elsewhere.declared_version(elsewhere.reader)
            if other.gives_version and replace(other, runtime=declared.runtime) != declared:
                problem = "it depends on a profile that the JDK, the system or a file activates"
                declared = DeclaredVersion(declared.runtime, problem=problem)
            declared = unless_interrupted(declared, elsewhere.reader)
        declared = unless_interrupted(declared, reading.reader)
    except UnavailableError as error:
        return BuildFacts(DeclaredVersion(problem=str(error)).explained(file))

    model = reading.model
    dependencies = tuple(_dependency(it, model.managed.get(it.key)) for it in model.dependencies)
    declared = declared.explained(file)
    return BuildFacts(declared, dependencies, model.java_version, model.project.type)


def read_classpath(build: Build, inputs: Inputs, needs: list[Need] | None = None) -> Classpath:
    """Raises TemporaryError if the answer waits for a download that failed."""
    try:
        reading = read_build(build.tool, build.file, inputs, lambda parent: False)
    except UnavailableError as error:
        return Classpath((), complete=False, reason=str(error))

    tree = camel_tree(reading.model, reading.reader, build.tool is BuildTool.GRADLE, needs)
    is_answered = not tree.problems or (needs and not unmet_needs(needs, tree.artifacts))
    if reading.reader.interruption and not is_answered:
        raise reading.reader.interruption

    reason = reading.unread or next(iter(tree.problems), None)
    artifacts = dict.fromkeys(map(_dependency, tree.artifacts))
    keys = {each.key for each in tree.unresolved}
    missing = {name for need in unmet_needs(needs or (), tree.artifacts) for name in need.artifacts}
    return Classpath(
        tuple(artifacts),
        reason is None,
        reason,
        unresolved=tuple(_dependency(each) for each in tree.artifacts if each.key in keys),
        missing_parents=tuple(map(_dependency, filter(may_declare_camel, tree.missing_parents))),
        is_bounded=not reading.unread and not tree.is_truncated,
        managed=tuple(
            sorted(it for it in missing if is_managed(it, tree, reading.model, reading.reader))
        ),
    )


def _dependency(declared: Declaration, managed: Declaration | None = None) -> Dependency:
    managed = managed or declared
    version = declared.version or managed.version
    return Dependency(
        declared.group,
        declared.artifact,
        version if is_exact_version(version) else None,
        declared.scope or managed.scope or "compile",
        declared.line,
    )


def read_build(
    tool: BuildTool,
    file: Path,
    inputs: Inputs,
    leaves_out: Callable[[Declaration], bool],
    on_other_machine: bool = False,
) -> BuildReading:
    folders = list(folders_up(file.parent))
    releases = _releases.setdefault(inputs.repositories, {})
    if len(releases) > _MAX_RELEASES:
        releases.clear()

    try:
        if tool is BuildTool.GRADLE:
            from kit.project.gradle.build import GradleBuild

            build = GradleBuild(folders, inputs)
            reader = ModelReader(inputs, Invocation(), leaves_out, releases)
            return BuildReading(build.model, reader, build.declared_version, build.unread)

        configs = (inputs.read(path_in(folder, ".mvn/maven.config")) for folder in folders)
        config = next(filter(None, configs), None)
    except UnreadableError as error:
        raise UnavailableError(f"one of its files can't be read: {error.cause}") from error

    invocation = parse_maven_config(config.text) if config else Invocation()
    invocation = replace(invocation, on_other_machine=on_other_machine)
    index = partial(_module_index, inputs, invocation)
    reader = ModelReader(inputs, invocation, leaves_out, releases, index)
    model = reader.project(file, folders[::-1])
    return BuildReading(model, reader, partial(declared_version_of, model))


def _module_index(inputs: Inputs, invocation: Invocation, top: Path) -> ModuleIndex:
    """Returns the index that a build's modules share, so that each POM is read only once."""
    options = invocation.properties, sorted(invocation.profiles), invocation.on_other_machine
    return inputs.remembered(
        f"index {top} {options}",
        lambda fresh: ModelReader(fresh, invocation).index(top),
        ModuleIndex,
    )


def read_directives(sources: list[Source], inputs: Inputs) -> DeclaredVersion:
    """Returns the version in `//DEPS` lines. It applies to all files, as they run together."""
    found: dict[DeclaredVersion, Path] = {}
    for source in sources:
        stated = _jbang_version(_jbang_dependencies(source), inputs)
        if stated.problem:
            return stated.explained(source.path)
        if stated.gives_version:
            found.setdefault(stated, source.path)

    if len(set(map(_version, found))) > 1:
        (stated, first), *_, (_, last) = sorted(found.items(), key=lambda it: _version(it[0]))
        problem = f"the //DEPS of {last} give a different version"
        return DeclaredVersion(stated.runtime, problem=problem).explained(first)
    return next(iter(found), DeclaredVersion())


def _version(stated: DeclaredVersion) -> str:
    return stated.quarkus_bom or stated.camel_version or ""


def _jbang_dependencies(source: Source) -> list[Declaration]:
    found = []
    for line in source.lines:
        if not re.match(r"//DEPS\s", line):
            continue
        # `${name:4.18.1}` is a system property with a default.
        listed = re.sub(r"\$\{[^{}:]*:([^{}]*)\}", r"\1", re.split(r"\s//", line)[0])
        for word in re.split(r"[\s,;]+", listed)[1:]:
            coordinate, _, kind = word.partition("@")
            group, artifact, version, *_ = f"{coordinate}::".split(":")
            if artifact:
                found.append(Declaration(group, artifact, version, type=kind or "jar"))
    return found


def _jbang_version(declared: list[Declaration], inputs: Inputs) -> DeclaredVersion:
    """Returns an empty version if no line gives one, since `camel run` then uses its own."""
    boms = tuple(each for each in declared if each.type == "pom")
    telling = [each for each in declared if each.group in CAMEL_GROUPS]
    telling += [each for each in boms if "camel" in each.group + each.artifact]
    if not any(each.version for each in telling):
        return DeclaredVersion()

    model = Model(Declaration("", ""), tuple(it for it in declared if it not in boms), {}, boms)
    reader = ModelReader(inputs, Invocation(), is_unrelated)
    return unless_interrupted(declared_version_of(model, reader), reader)
