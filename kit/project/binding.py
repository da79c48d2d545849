"""Which Camel an application runs on, and the versions and BOMs that can name it.

Every command imports this module, so working a binding out is left to `resolver`.
"""

import re
from enum import StrEnum
from pathlib import Path

from kit.errors import UnavailableError, UsageError
from kit.maven.coordinate import Coordinate, is_well_formed
from kit.record import Record

DEFAULT_CAMEL_VERSION = "4.22.3"
DEFAULT_QUARKUS_PLATFORM = "3.33.3.2"


class Runtime(StrEnum):
    MAIN = "main"
    SPRING_BOOT = "spring-boot"
    QUARKUS = "quarkus"


CAMEL = "org.apache.camel"
CAMEL_SPRING_BOOT = "org.apache.camel.springboot"
CAMEL_QUARKUS = "org.apache.camel.quarkus"
CAMEL_GROUPS = (CAMEL, CAMEL_SPRING_BOOT, CAMEL_QUARKUS)

_USUAL_BOMS = {
    Runtime.MAIN: f"{CAMEL}:camel-catalog",
    Runtime.SPRING_BOOT: f"{CAMEL_SPRING_BOOT}:camel-catalog-provider-springboot",
    Runtime.QUARKUS: "io.quarkus.platform:quarkus-camel-bom",
}

KNOWN_BOMS = {name: runtime for runtime, name in _USUAL_BOMS.items()} | {
    f"{CAMEL}:camel-bom": Runtime.MAIN,
    f"{CAMEL_SPRING_BOOT}:camel-spring-boot-bom": Runtime.SPRING_BOOT,
    f"{CAMEL_SPRING_BOOT}:camel-spring-boot-dependencies": Runtime.SPRING_BOOT,
    "com.redhat.quarkus.platform:quarkus-camel-bom": Runtime.QUARKUS,
    f"{CAMEL_QUARKUS}:camel-quarkus-bom": Runtime.QUARKUS,
}

_RUNTIME_SPELLINGS = {runtime.replace("-", ""): runtime for runtime in Runtime}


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
        """Returns the Camel version, or raises UnavailableError if it is unknown."""
        if self.camel_version is None:
            raise UnavailableError(self.problem or "The Camel version can't be worked out.")
        return self.camel_version


class BindingRequest(Record, frozen=True):
    """What the caller's flags or tool arguments say. They outrank the project."""

    runtime: Runtime | None = None
    camel_version: str | None = None
    platform_bom: str | None = None


class DeclaredVersion(Record, frozen=True):
    """What one source, such as a build or a config, says about a binding."""

    runtime: Runtime | None = None
    camel_version: str | None = None

    quarkus_bom: str | None = None
    """The coordinate of a Quarkus platform, which decides the Camel version."""

    problem: str | None = None
    """Why the source has a version that can't be worked out."""

    is_temporary: bool = False
    """Whether the problem is a download that may succeed later."""

    @property
    def gives_version(self) -> bool:
        return bool(self.camel_version or self.quarkus_bom)

    def explained(self, file: Path) -> "DeclaredVersion":
        """Returns a copy whose problem is a full message that names the file and the remedy."""
        if not self.problem:
            return self
        cause = self.problem.replace(str(file), file.name).rstrip(".")
        return DeclaredVersion(
            self.runtime,
            problem=f"The Camel version of {file} can't be worked out: {cause}."
            " Give it with --camel-version, or as project.camelVersion in"
            " .camel-kit/config.properties.",
            is_temporary=self.is_temporary,
        )


def release_of(version: str) -> tuple[int, ...]:
    """Returns the leading numbers for comparisons: (4, 18, 3) for `4.18.3.redhat-00005`."""
    numbers = re.match(r"[0-9]+(\.[0-9]+)*", version)
    return tuple(map(int, numbers[0].split("."))) if numbers else ()


def platform_bom_of(runtime: Runtime, version: str) -> str:
    """Returns a runtime's BOM. `version` is the platform's on Quarkus, and otherwise Camel's."""
    is_red_hat = runtime is Runtime.QUARKUS and "redhat-" in version
    name = "com.redhat.quarkus.platform:quarkus-camel-bom" if is_red_hat else _USUAL_BOMS[runtime]
    return f"{name}:{version}"


def platform_bom_of_extension(version: str) -> str:
    """Returns the BOM of Camel Quarkus itself, which has the version of its extensions."""
    return f"{CAMEL_QUARKUS}:camel-quarkus-bom:{version}"


def runtime_of_bom(bom: str) -> Runtime | None:
    return KNOWN_BOMS.get(bom.rpartition(":")[0])


def version_of_bom(bom: str) -> str:
    return bom.rpartition(":")[2]


def runtime_named(name: str) -> Runtime | None:
    """Returns the runtime for a name, including JBang's `camel-main` and `springboot`."""
    return _RUNTIME_SPELLINGS.get(name.strip().lower().removeprefix("camel-").replace("-", ""))


def binding_request(
    runtime: str | None = None, camel_version: str | None = None, platform_bom: str | None = None
) -> BindingRequest:
    """Checks the arguments, or raises UsageError. Blank values, which agents send, are ignored."""
    chosen = checked_runtime(runtime) if runtime and runtime.strip() else None
    version = checked_release(camel_version) if camel_version and camel_version.strip() else None
    if not platform_bom or not platform_bom.strip():
        return BindingRequest(chosen, version)

    coordinate = Coordinate.parse(platform_bom)
    bom = str(coordinate)
    implied = runtime_of_bom(bom)
    if implied is None:
        raise UsageError(f"'{bom}' is not a known platform BOM. Those are: {', '.join(KNOWN_BOMS)}")
    if chosen not in (None, implied):
        raise UsageError(f"'{bom}' is a BOM of the runtime {implied}, not of {chosen}")

    checked_release(coordinate.version)
    return BindingRequest(implied, version, bom)


def checked_runtime(name: str) -> Runtime:
    if runtime := runtime_named(name):
        return runtime
    raise UsageError(f"{name[:80]!r} is not a runtime. Choose one of: {', '.join(Runtime)}")


def is_exact_version(version: str) -> bool:
    """Returns False for a range, `LATEST`, Gradle's `4.+` or an unresolved variable."""
    return is_well_formed(version) and bool(release_of(version)) and not version.endswith("+")


def checked_version(version: str) -> str:
    if not is_exact_version(version.strip()):
        raise UsageError(f"{version[:80]!r} is not an exact version, such as 4.18.1")
    return version.strip()


def checked_release(version: str) -> str:
    """Refuses a partial version such as `4.18`, unless it is older than Camel 4."""
    version = checked_version(version)
    release = release_of(version)
    if release >= (4,) and len(release) < 3 and not version.endswith("-SNAPSHOT"):
        raise UsageError(f"{version!r} is not an exact version: give all its numbers, as in 4.18.1")
    return version
