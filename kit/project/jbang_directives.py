"""What the `//DEPS` lines of JBang sources say about Camel."""

import re
from pathlib import Path

from kit.maven.invocation import Invocation
from kit.maven.model import Model
from kit.maven.model_reader import ModelReader
from kit.maven.pom import Declaration
from kit.project.binding import CAMEL_GROUPS, DeclaredVersion
from kit.project.camel_version import declared_version_of, unless_interrupted
from kit.project.inputs import Inputs
from kit.project.libraries import is_unrelated
from kit.sources.source import Source


def read_directives(sources: list[Source], inputs: Inputs) -> DeclaredVersion:
    """One file's version holds for all, since `camel run` and `//SOURCES` load them together."""
    found: dict[DeclaredVersion, Path] = {}
    for source in sources:
        stated = _version_declared_by(_declarations(source), inputs)
        if stated.problem:
            return stated.explained(source.path)
        if stated.gives_version:
            found.setdefault(stated, source.path)

    if len(set(map(_version, found))) > 1:
        (stated, first), *_, (_, last) = sorted(found.items(), key=lambda it: _version(it[0]))
        problem = f"the //DEPS of {last} give another"
        return DeclaredVersion(stated.runtime, problem=problem).explained(first)
    return next(iter(found), DeclaredVersion())


def _version(stated: DeclaredVersion) -> str:
    return stated.quarkus_bom or stated.camel_version or ""


def _declarations(source: Source) -> list[Declaration]:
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


def _version_declared_by(declared: list[Declaration], inputs: Inputs) -> DeclaredVersion:
    """Empty where no line gives Camel a version: `camel run` then brings its own."""
    boms = tuple(each for each in declared if each.type == "pom")
    telling = [each for each in declared if each.group in CAMEL_GROUPS]
    telling += [each for each in boms if "camel" in each.group + each.artifact]
    if not any(each.version for each in telling):
        return DeclaredVersion()

    model = Model(Declaration("", ""), tuple(it for it in declared if it not in boms), {}, boms)
    reader = ModelReader(inputs, Invocation(), is_unrelated)
    return unless_interrupted(declared_version_of(model, reader), reader)
