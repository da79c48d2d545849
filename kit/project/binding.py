"""Which Camel an application runs on, and how that is known."""

import re
from enum import StrEnum

from kit.errors import UnavailableError
from kit.record import Record

DEFAULT_CAMEL_VERSION = "4.22.3"
DEFAULT_QUARKUS_PLATFORM = "3.33.3.2"


class Runtime(StrEnum):
    MAIN = "main"
    SPRING_BOOT = "spring-boot"
    QUARKUS = "quarkus"


class BindingSource(StrEnum):
    ARGUMENT = "argument"
    BUILD = "build"
    CONFIG = "config"
    DEFAULT = "default"


class Binding(Record, frozen=True, kw_only=True):
    runtime: Runtime
    camel_version: str | None = None
    """None if it can't be worked out, and then `problem` says why."""

    platform_bom: str | None = None
    source: BindingSource

    mapped_from: str | None = None
    """The build's own version, where the config maps it to `camel_version`."""

    problem: str | None = None

    def required_version(self) -> str:
        """Raises UnavailableError if there is none."""
        if self.camel_version is None:
            raise UnavailableError(self.problem or "The Camel version can't be worked out.")
        return self.camel_version


class BindingRequest(Record, frozen=True):
    """What the caller's flags or tool arguments say. They outrank the project."""

    runtime: Runtime | None = None
    camel_version: str | None = None
    platform_bom: str | None = None


def release_of(version: str) -> tuple[int, ...]:
    """The leading numbers, to compare with: (4, 18, 3) for `4.18.3.redhat-00005`."""
    numbers = re.match(r"[0-9]+(\.[0-9]+)*", version)
    return tuple(map(int, numbers[0].split("."))) if numbers else ()
