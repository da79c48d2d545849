"""One thing that a Gradle script says about an artifact."""

from enum import Enum, IntEnum, auto

from kit.maven.pom import Declaration
from kit.project.binding import release_of
from kit.project.binding_request import is_exact_version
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
