"""What holds for every result, whichever tool made it, and its one form as JSON."""

import re
from collections.abc import Callable, Collection
from typing import Any, TypeVar, cast

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from kit.plain_text import plain
from kit.tools.evidence import Result, Status

R = TypeVar("R", bound=Result)

_ESCAPED_CONTROL = re.compile(rb"\\(?:u00|[rbf])")


def bare_result(shape: type[R], **evidence: Any) -> R:
    """Stands for a `shape` when there is only evidence: its schema requires no more."""
    return cast(R, Result(**evidence))


def unverified(result: R, reason: str) -> R:
    """The result with its data and findings, but with no verdict, in itself or in its records."""

    def withdrawn(value: object) -> object:
        return Status.UNVERIFIED if isinstance(value, Status) else value

    if result.reason and result.reason not in reason:
        reason = f"{reason}; {result.reason}"
    return replace(_mapped(result, withdrawn), reason=reason)  # type: ignore[no-any-return]


def cleaned(result: R, verbatim: Collection[str]) -> R:
    """The result without control and bidirectional characters, but for the `verbatim` fields."""
    if _is_clean(result):
        return result

    def clean(value: object) -> object:
        return plain(value) if type(value) is str else value

    kept = {name: getattr(result, name) for name in verbatim if hasattr(result, name)}
    return replace(_mapped(result, clean), **kept)  # type: ignore[no-any-return]


def _is_clean(result: Result) -> bool:
    """Most results are, and a look at their JSON is several times quicker than a copy."""
    try:
        encoded = msgspec.json.encode(result)
    except UnicodeEncodeError:
        return False
    if _ESCAPED_CONTROL.search(encoded) or b'"UNVERIFIED"' in encoded:
        return False
    # JSON escapes every control of ASCII but the last.
    return b"\x7f" not in encoded if encoded.isascii() else encoded.decode().isprintable()


def _mapped(value: Any, change: Callable[[object], object]) -> Any:
    """A copy with each leaf changed, in which nothing is both unverified and valid."""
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
    """The result as a JSON object: `status` first, and no field that is None."""
    encoded = msgspec.json.encode(result)
    fields: dict[str, Any] = msgspec.json.decode(encoded)
    if b":null" in encoded:
        fields = _without_nulls(fields)
    return {name: fields[name] for name in ("status", "reason") if name in fields} | fields


def _without_nulls(value: Any) -> Any:
    if type(value) is dict:
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    if type(value) is list:
        return [_without_nulls(item) for item in value]
    return value
