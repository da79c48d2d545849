"""The ways in which a script names an artifact."""

import re

from kit.maven.pom import Declaration
from kit.project.gradle.script import split
from kit.project.gradle.values import UNKNOWN, Values, Variables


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
