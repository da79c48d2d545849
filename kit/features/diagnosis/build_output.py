"""Recognises the failures of a Maven or Gradle build, which come with no useful stack trace."""

import re

from kit.features.diagnosis.causes import Cause, CauseKind
from kit.features.diagnosis.clues import FileLine
from kit.record import Record

_SOURCE = r"(?P<file>\S.*?\.(?:java|kt|groovy))"
_COMPILERS = (
    re.compile(rf"{_SOURCE}:\[(?P<line>\d{{1,9}}),\d+\] (?P<words>.+)"),  # Maven
    re.compile(rf"\s*{_SOURCE}:(?P<line>\d{{1,9}}): error: (?P<words>.+)"),  # javac and Gradle
    re.compile(rf"e: {_SOURCE}:(?P<line>\d{{1,9}}):\d+ (?P<words>.+)"),  # Kotlin
)
# Maven prints the compiler's warnings in the same form, but before one of these lines.
_MAVENS_ERRORS = re.compile("COMPILATION ERROR|Compilation failure")
_SYMBOL = re.compile(r"\s*symbol: +\w+ (\S+)")
_ARTIFACT = re.compile(
    r"(?:Could not find artifact|artifacts could not be resolved:|> Could not find|version' for) "
    r"([\w.-]+:[\w.-]+)"
)
_BUILD_FAILED = re.compile(r"BUILD FAIL|Failed to execute goal|The build could not read")


class BuildFailure(Record, frozen=True):
    cause: Cause
    message: str
    place: FileLine | None = None


def build_failure(lines: list[str]) -> BuildFailure | None:
    starts = (at for at, line in enumerate(lines) if _MAVENS_ERRORS.search(line))
    mavens_start = next(starts, len(lines))
    for at, line in enumerate(lines):
        if not any(ending in line for ending in (".java:", ".kt:", ".groovy:")):
            continue
        for compiler in _COMPILERS if at > mavens_start else _COMPILERS[1:]:
            if error := compiler.match(line):
                symbols = filter(None, map(_SYMBOL.match, lines[at + 1 : at + 4]))
                cause = Cause(CauseKind.COMPILE_ERROR, next((it[1] for it in symbols), None))
                return BuildFailure(cause, error["words"], (error["file"], int(error["line"])))

    for line in lines if any(map(_BUILD_FAILED.search, lines)) else ():
        if artifact := _ARTIFACT.search(line):
            return BuildFailure(Cause(CauseKind.UNRESOLVED_DEPENDENCY, artifact[1]), line.strip())
    return None
