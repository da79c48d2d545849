"""What a Gradle script says about an artifact, and the notations in which it names one."""

import re
from enum import Enum, IntEnum, auto

from kit.maven.pom import Declaration
from kit.project.binding import is_exact_version, release_of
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
    """By `strictly` or `enforcedPlatform`, which hold for those who depend on the project too."""

    FORCED = auto()
    """By `force` or a lock file."""

    IMPORTED = auto()
    """By Spring's `mavenBom`. The last wins, but not over a dependency's own version."""

    MANAGED = auto()
    """The same, by Spring's `dependency`."""

    RULE = auto()
    """A resolution strategy's `useVersion`."""


class Request(Record, frozen=True):
    declaration: Declaration
    role: Role
    strength: Strength = Strength.ASKED
    is_conditional: bool = False
    is_inherited: bool = False


def precedence(version: str) -> tuple[bool, tuple[int, ...], bool, str]:
    """Gradle's order: a qualifier lowers a version. One that isn't exact may be the highest."""
    is_plain = version.replace(".", "").isdigit()
    return bool(version) and not is_exact_version(version), release_of(version), is_plain, version


def declarations_in(arguments: str, values: Values, scope: str, line: int) -> list[Declaration]:
    """What can't be worked out is left as UNKNOWN."""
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
