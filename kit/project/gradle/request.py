"""What a Gradle script requests for an artifact, and the POM-like model of those requests."""

import re
from enum import Enum, IntEnum, auto

from msgspec.structs import replace

from kit.maven.model import Model
from kit.maven.pom import Declaration, Key
from kit.project.binding import KNOWN_BOMS, is_exact_version, release_of
from kit.project.gradle.script import split
from kit.project.gradle.values import UNKNOWN, Values, Variables
from kit.record import Record

WHOLE_GROUP = "*"


class Role(Enum):
    DEPENDENCY = auto()
    PLATFORM = auto()
    CONSTRAINT = auto()
    """Gives a version to an artifact, should something else bring it in."""


class Strength(IntEnum):
    ASKED = auto()
    """The highest of these wins."""

    STRICT = auto()
    """Set by `strictly` or `enforcedPlatform`, which also apply to dependent projects."""

    FORCED = auto()
    """Set by `force` or a lock file."""

    IMPORTED = auto()
    """Set by Spring's `mavenBom`. The last wins, but not over a dependency's own version."""

    MANAGED = auto()
    """Set by Spring's `dependency`, with the same precedence rules as `IMPORTED`."""

    RULE = auto()
    """A resolution strategy's `useVersion`."""


_IMPOSING = (Strength.STRICT, Strength.FORCED, Strength.RULE)


class Request(Record, frozen=True):
    declaration: Declaration
    role: Role
    strength: Strength = Strength.ASKED
    is_conditional: bool = False
    is_inherited: bool = False


def precedence(version: str) -> tuple[bool, tuple[int, ...], bool, str]:
    """Returns Gradle's sort key: a qualifier lowers a version, and an inexact one is highest."""
    is_plain = version.replace(".", "").isdigit()
    return bool(version) and not is_exact_version(version), release_of(version), is_plain, version


def declarations_in(arguments: str, values: Values, scope: str, line: int) -> list[Declaration]:
    """Returns the artifacts that the arguments name. Parts that kit can't evaluate are UNKNOWN."""
    parts = [part for part in split(arguments, ",") if part]
    named = [re.fullmatch(r"(\w+)\s*[:=](.+)", part) for part in parts]
    fields: Variables = {field[1]: values.of(field[2]) for field in named if field}

    if fields:
        notations = [_of_map(fields)]
    else:
        given = [values.value(part) for part in parts]
        texts = [each if isinstance(each, str) else _of_map(each) for each in given]
        notations = "\n".join(texts).splitlines()
        # Kotlin also takes the group, the name and the version as three arguments.
        if len(notations) > 1 and ":" not in "".join(notations):
            notations = [":".join(notations)]

    found = []
    for notation in notations:
        group, artifact, version, *_ = f"{notation.partition('@')[0]}::".split(":")
        if not artifact and UNKNOWN in group:
            artifact = version = UNKNOWN
        found.append(Declaration(group, artifact, version, scope, line=line))
    return found


def _of_map(fields: Variables) -> str:
    parts = (fields.get(name, "") for name in ("group", "name", "version"))
    return ":".join(part if isinstance(part, str) else UNKNOWN for part in parts)


def model_of(project: Declaration, requests: list[Request]) -> Model:
    """Returns a model with one version for each artifact. As in a POM, the first import wins."""
    strongest_first = sorted(requests, key=lambda each: each.strength)[::-1]
    imposed = dict(filter(None, map(_imposed, reversed(strongest_first))))

    dependencies = []
    for each in _selected(requests, Role.DEPENDENCY):
        of_group = imposed.get((each.group, WHOLE_GROUP), each.version)
        version = imposed.get((each.group, each.artifact)) or of_group
        dependencies.append(replace(each, version=version))

    return Model(
        project,
        tuple(sorted(dependencies, key=lambda each: each.line)),
        {each.key: replace(each, scope="") for each in _selected(requests, Role.CONSTRAINT)},
        tuple(replace(each, scope="import") for each in _selected(strongest_first, Role.PLATFORM)),
    )


def _imposed(request: Request) -> tuple[tuple[str, str], str] | None:
    """Returns the version that a request forces on an artifact or a group, if it forces one."""
    named = request.declaration
    if request.strength not in _IMPOSING or request.is_conditional or named.scope == "test":
        return None
    if request.role is not Role.PLATFORM:
        return (named.group, named.artifact), named.version

    is_known = f"{named.group}:{named.artifact}" in KNOWN_BOMS
    return ((named.group, WHOLE_GROUP), named.version) if is_known else None


def _selected(requests: list[Request], role: Role) -> list[Declaration]:
    rivals: dict[Key, list[Request]] = {}
    for each in requests:
        if each.role is role:
            rivals.setdefault(each.declaration.key, []).append(each)

    chosen = []
    for every in rivals.values():
        running = [each for each in every if each.declaration.scope != "test"] or every
        best = max(running, key=lambda it: (it.strength, precedence(it.declaration.version)))
        versions = {each.declaration.version for each in running} - {""}
        is_in_doubt = len(versions) > 1 and any(each.is_conditional for each in running)
        version = UNKNOWN if is_in_doubt else best.declaration.version
        chosen.append(replace(best.declaration, version=version))
    return chosen
