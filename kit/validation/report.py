"""What a run reports. The report formats know these types, and nothing of rules."""

from enum import StrEnum

from kit.catalog_data.entries import Provenance
from kit.project.binding import Binding
from kit.record import Record


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    UNVERIFIED = "unverified"


class Fix(Record, frozen=True):
    """Replaces the text `old`, which starts at the finding's line and column."""

    old: str
    new: str


class Excerpt(Record, frozen=True):
    """The finding's source line with its secrets masked, and the span to underline in it."""

    text: str
    start: int
    width: int


class ReportedFinding(Record, frozen=True):
    rule: str
    level: Level
    file: str
    line: int
    column: int
    message: str
    suggestion: str | None = None
    """The name or the text that was probably meant."""

    subject: str | None = None
    """The component, option or key that the finding is about."""

    fix: Fix | None = None
    excerpt: Excerpt | None = None

    @property
    def hint(self) -> str:
        if not self.suggestion:
            return ""
        if self.suggestion.startswith(("'", '"')):
            return f"did you mean {self.suggestion}?"
        return self.suggestion if " " in self.suggestion else f"did you mean '{self.suggestion}'?"

    @property
    def advice(self) -> str:
        """The message and the suggestion, for a format that has room for one sentence."""
        return f"{self.message} ({self.hint})" if self.suggestion else self.message


class CheckedApplication(Record, frozen=True):
    path: str
    binding: Binding
    provenance: tuple[Provenance, ...] = ()
    unverified: str | None = None
    """Why the binding or its catalog proves nothing."""


class Summary(Record, frozen=True):
    files: int
    endpoints: int
    errors: int
    warnings: int
    unverified: int
    suppressed: int = 0


class Report(Record, frozen=True):
    applications: tuple[CheckedApplication, ...]
    findings: tuple[ReportedFinding, ...]
    summary: Summary
