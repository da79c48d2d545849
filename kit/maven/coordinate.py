"""The name of an artifact, and its place in a Maven repository."""

import re

from kit.errors import UsageError
from kit.record import Record

# The parts come from POMs and arguments. A separator or `..` would let a path leave its folder.
_PART = r"[A-Za-z0-9_][A-Za-z0-9_+-]*(\.[A-Za-z0-9_+-]+)*"
_MAX_PART_LENGTH = 120


def is_well_formed(part: str) -> bool:
    """Whether the text can be a group, an artifact or one exact version."""
    return len(part) <= _MAX_PART_LENGTH and re.fullmatch(_PART, part) is not None


class Coordinate(Record, frozen=True):
    """Names one file of an artifact. A part that is not well-formed raises UsageError."""

    group: str
    artifact: str
    version: str
    extension: str = "jar"

    def __post_init__(self) -> None:
        if not all(map(is_well_formed, (self.group, self.artifact, self.version, self.extension))):
            raise UsageError(f"{str(self)[:200]!r} is not a well-formed Maven coordinate")

    @classmethod
    def parse(cls, text: str) -> "Coordinate":
        """Parses `group:artifact:version`, or `group:artifact:version:extension`."""
        parts = text.strip().split(":")
        if len(parts) not in (3, 4):
            raise UsageError(f"{text[:200]!r} is not of the form group:artifact:version")
        return cls(*parts)

    def __str__(self) -> str:
        return f"{self.group}:{self.artifact}:{self.version}"

    @property
    def is_snapshot(self) -> bool:
        return self.version.endswith("-SNAPSHOT")

    @property
    def folder(self) -> str:
        return f"{self.group.replace('.', '/')}/{self.artifact}/{self.version}"

    @property
    def path(self) -> str:
        """The file's path, relative to the root of a repository."""
        return f"{self.folder}/{self.artifact}-{self.version}.{self.extension}"

    @property
    def pom(self) -> "Coordinate":
        return Coordinate(self.group, self.artifact, self.version, "pom")
