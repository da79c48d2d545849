"""What a run reports. The report formats know these types, and nothing of rules."""

import os
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import astuple

from kit.catalog_data.entries import Provenance
from kit.plain_text import one_line
from kit.plurals import counted
from kit.project.binding import Binding
from kit.record import Record

CATALOG_CHECK = "catalog"


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    UNVERIFIED = "unverified"


class ChangeKind(StrEnum):
    """The rule ids of `kit upgrade`, which suppressions may name as well as those of the rules."""

    REMOVED_COMPONENT = "removed-component"
    REMOVED_STEP = "removed-step"
    REMOVED_OPTION = "removed-option"
    REMOVED_VALUE = "removed-value"
    CHANGED_DEFAULT = "changed-default"
    CHANGED_UNIT = "changed-unit"
    RENAMED_HEADER = "renamed-header"
    REMOVED_HEADER = "removed-header"
    REMOVED_ARTIFACT = "removed-artifact"
    MOVED_ARTIFACT = "moved-artifact"
    DEPRECATED_ARTIFACT = "deprecated-artifact"
    CHANGED_SYNTAX = "changed-syntax"
    DISABLED_BEHAVIOUR = "disabled-behaviour"
    REMOVED_CLASS = "removed-class"
    REMOVED_MEMBER = "removed-member"
    PLATFORM_VERSION = "platform-version"
    JAKARTA_PACKAGE = "jakarta-package"
    LOCKED_VERSION = "locked-version"
    JAVA_VERSION = "java-version"
    UNSUPPORTED_CONTAINER = "unsupported-container"


class Fix(Record, frozen=True):
    """Replaces the text `old`, which starts at the finding's line and column."""

    old: str
    new: str


class Insertion(Record, frozen=True):
    """A fix that puts whole lines before a line of the build file."""

    file: str
    line: int
    text: str


class Excerpt(Record, frozen=True):
    """The finding's source line with its secrets masked, and the span to underline in it."""

    text: str
    start: int
    width: int


class RelatedPlace(Record, frozen=True):
    """Another place that explains a finding, such as the first use of a duplicate id."""

    file: str
    line: int
    column: int
    message: str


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

    end_line: int | None = None
    end_column: int | None = None
    """The position just after the last character that the finding is about."""

    related: tuple[RelatedPlace, ...] = ()
    insertion: Insertion | None = None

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


class EndpointCoverage(Record, frozen=True):
    """How many endpoints were checked, by how much of their URIs is known before run time."""

    wholly: int
    partly: int
    not_at_all: int


class UnreadFile(Record, frozen=True, order=True):
    file: str
    reason: str
    blocking: bool
    """Whether the run is incomplete because of it. A test or an excluded file doesn't block."""


class SkippedCheck(Record, frozen=True):
    application: str
    check: str
    """A rule's id, or `catalog` if the version or its catalog is in doubt."""

    reason: str
    blocking: bool
    """Whether the run is incomplete because of it. What no run could know doesn't block."""


class Gap(NamedTuple):
    where: str
    cause: str

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}"


class Coverage(Record, frozen=True):
    """What was checked and what was not."""

    endpoints: EndpointCoverage
    unread_files: tuple[UnreadFile, ...]
    skipped_checks: tuple[SkippedCheck, ...]

    @property
    def is_complete(self) -> bool:
        return not any(self.gaps(blocking=True))

    def doubted(self, application: str, reason: str) -> "Coverage":
        """Adds a reason why the application's version or catalog is in doubt."""
        skipped = SkippedCheck(application, CATALOG_CHECK, reason, blocking=True)
        return Coverage(self.endpoints, self.unread_files, (skipped, *self.skipped_checks))

    @property
    def statement(self) -> str:
        """One line that counts what was and what was not checked."""
        endpoints = self.endpoints
        parts = [
            f"{counted(endpoints.wholly, 'endpoint')} checked wholly, {endpoints.partly} partly,"
            f" {endpoints.not_at_all} not at all"
        ]
        if self.unread_files:
            parts.append(f"{counted(len(self.unread_files), 'file')} not read")
        if self.skipped_checks:
            parts.append(f"{counted(len(self.skipped_checks), 'check')} skipped")
        return "; ".join(parts)

    def gaps(self, blocking: bool) -> Iterator[Gap]:
        """Yields each cause once, because many files or applications can share one."""
        places: dict[str, list[str]] = {}
        for file in self.unread_files:
            if file.blocking is blocking:
                places.setdefault(f"not read, because {file.reason}", []).append(file.file)
        for each in self.skipped_checks:
            if each.blocking is blocking:
                start = "" if each.check == CATALOG_CHECK else f"{each.check} was skipped: "
                places.setdefault(start + each.reason, []).append(each.application)

        for cause, affected in places.items():
            more = f" and {len(affected) - 3} more" if len(affected) > 3 else ""
            yield Gap(one_line(", ".join(affected[:3])) + more, cause)


NOTHING_CHECKED = Coverage(EndpointCoverage(0, 0, 0), (), ())


class Report(Record, frozen=True):
    applications: tuple[CheckedApplication, ...]
    findings: tuple[ReportedFinding, ...]
    summary: Summary
    coverage: Coverage


def shown_path(path: Path, base: Path) -> str:
    """Returns the path relative to `base`, with forward slashes. A snippet's name is unchanged."""
    if not path.is_absolute() or path.drive.lower() != base.drive.lower():
        return path.as_posix()
    return os.path.relpath(path, base).replace(os.sep, "/")


def summary_of(
    findings: Iterable[ReportedFinding], coverage: Coverage, files: int, suppressed: int = 0
) -> Summary:
    levels = [finding.level for finding in findings]
    return Summary(
        files=files,
        endpoints=sum(astuple(coverage.endpoints)),
        errors=levels.count(Level.ERROR),
        warnings=levels.count(Level.WARNING),
        unverified=levels.count(Level.UNVERIFIED),
        suppressed=suppressed,
    )
