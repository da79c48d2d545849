"""One difference between two Camel versions, at the place in the project that it touches."""

from enum import StrEnum

from kit.catalog_data.entries import Entry
from kit.record import Record
from kit.sources.text import Text
from kit.validation.report import Level


class ChangeKind(StrEnum):
    """The values are rule ids."""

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
    JAVA_VERSION = "java-version"
    UNSUPPORTED_CONTAINER = "unsupported-container"


class Change(Record, frozen=True):
    kind: ChangeKind
    at: Text
    message: str
    subject: str
    suggestion: str | None = None
    level: Level = Level.WARNING
    owner: str = ""
    """The artifact or the step that an upgrade guide would file it under."""

    needs_proof: bool = False
    """The catalog's models change more often than the DSLs, so a reader has to agree."""


def owner_of(entry: Entry) -> str:
    return entry.artifact_id or entry.name
