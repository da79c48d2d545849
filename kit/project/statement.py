"""What one source, such as a build or a config, says about a binding."""

from pathlib import Path

from kit.project.application import Dependency
from kit.project.binding import Runtime
from kit.record import Record


class Statement(Record, frozen=True):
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

    def explained(self, file: Path) -> "Statement":
        """With its problem as a whole message, which names the file and the way out."""
        if not self.problem:
            return self
        cause = self.problem.replace(str(file), file.name).rstrip(".")
        return Statement(
            self.runtime,
            problem=f"The Camel version of {file} can't be worked out: {cause}."
            " Give it with --camel-version, or as project.camelVersion in"
            " .camel-kit/config.properties.",
            is_temporary=self.is_temporary,
        )


class BuildFacts(Record, frozen=True):
    """All that is kept of a build between runs."""

    statement: Statement
    dependencies: tuple[Dependency, ...] = ()
    java_version: str | None = None
    packaging: str = "jar"
