"""The base of all data that passes between packages, goes on the wire or is stored for users."""

from typing import Annotated

import msgspec

from kit.errors import UsageError


class Record(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    """Immutable typed data. In JSON its fields are camelCase, and left out at their default.

    A msgspec struct rather than a dataclass: defining a frozen dataclass costs about a
    millisecond, which a run of a tenth of a second can't pay fifty times.
    """


class NewerFormatError(UsageError):
    """A later release of kit stored the data, and this release could damage it."""


class _Versioned(Record, frozen=True):
    version: Annotated[int, msgspec.Meta(ge=1)] = 1


def format_version(document: str | bytes) -> int:
    """Returns the `version` of a JSON object, or 1 if it has none. Raises ValueError for bad JSON.

    Read it before the other fields, because a newer format may have changed any of them.
    """
    return msgspec.json.decode(document, type=_Versioned).version


def refuse_newer_format(name: str, version: int, *, newest: int) -> None:
    """Raises NewerFormatError if `version` is above the `newest` that this release knows."""
    if version > newest:
        raise NewerFormatError(
            f"{name} has format version {version}, but this release of kit reads only up to "
            f"version {newest}. Upgrade kit to use it. It was left unchanged."
        )
