"""Builds the results of tools, cleans them and converts them to JSON."""

import re
from collections.abc import Callable, Collection
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from kit.plain_text import plain
from kit.tools.evidence import Result, Status

R = TypeVar("R", bound=Result)
S = TypeVar("S", bound=Struct)

_ESCAPED_CONTROL = re.compile(rb"\\(?:u00|[rbf])")


class NoAnswerError(Exception):
    """Ends a tool's call with a result that has only the fields of `Result`."""

    def __init__(self, reason: str | None, status: Status = Status.NOT_FOUND, **evidence: Any):
        self.result = Result(status=status, reason=reason, **evidence)


def from_attributes(shape: type[S], source: object, /, **fields: Any) -> S:
    """Builds a record from `fields`, and takes the rest from the source's attributes by name."""
    names = (name for name in shape.__struct_fields__ if hasattr(source, name))
    return shape(**{name: getattr(source, name) for name in names} | fields)


def unverified(result: R, reason: str) -> R:
    """Returns a copy with the same data and findings, in which every status is UNVERIFIED."""

    def withdrawn(value: object) -> object:
        return Status.UNVERIFIED if isinstance(value, Status) else value

    if result.reason and result.reason not in reason:
        reason = f"{reason}; {result.reason}"
    return replace(_mapped(result, withdrawn), reason=reason)  # type: ignore[no-any-return]


def cleaned(result: R, verbatim: Collection[str]) -> R:
    """Removes control and bidirectional characters from all but the `verbatim` fields."""
    if _is_clean(result):
        return result

    def clean(value: object) -> object:
        return plain(value) if type(value) is str else value

    kept = {name: getattr(result, name) for name in verbatim if hasattr(result, name)}
    return replace(_mapped(result, clean), **kept)  # type: ignore[no-any-return]


def _is_clean(result: Result) -> bool:
    """Checks the result's JSON, which is several times quicker than making a clean copy."""
    try:
        encoded = msgspec.json.encode(result)
    except UnicodeEncodeError:
        return False
    if _ESCAPED_CONTROL.search(encoded) or b'"UNVERIFIED"' in encoded:
        return False
    # JSON escapes every control of ASCII but the last.
    return b"\x7f" not in encoded if encoded.isascii() else encoded.decode().isprintable()


def _mapped(value: Any, change: Callable[[object], object]) -> Any:
    """Returns a copy with `change` applied to each leaf. An unverified record is never valid."""
    if isinstance(value, Struct):
        fields = {name: _mapped(item, change) for name, item in asdict(value).items()}
        if fields.get("status") is Status.UNVERIFIED and fields.get("valid") is True:
            fields["valid"] = False
        return replace(value, **fields)
    if isinstance(value, dict):
        return {change(key): _mapped(item, change) for key, item in value.items()}
    if type(value) in (tuple, list, frozenset, set):
        return type(value)([_mapped(item, change) for item in value])
    return change(value)


def as_json(result: Result) -> dict[str, Any]:
    """Returns the result as a JSON object, with `status` first and without null fields."""
    fields: dict[str, Any] = _without_nulls(msgspec.json.decode(msgspec.json.encode(result)))
    return {name: fields[name] for name in ("status", "reason") if name in fields} | fields


def _without_nulls(value: Any) -> Any:
    if type(value) is dict:
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    if type(value) is list:
        return [_without_nulls(item) for item in value]
    return value
