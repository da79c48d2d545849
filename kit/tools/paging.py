"""Cuts a list or a generated file to what fits one result."""

from collections.abc import Sequence
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

import msgspec
from msgspec import Meta

from kit.tools.evidence import Result

RESULT_BYTES = 5_900
"""The size of a default result, which is about 1,500 tokens."""

LIST_BYTES = RESULT_BYTES - 800
"""The space for a result's lists. The rest is reserved for its other fields."""

FILE_BYTES = 14_000
"""The space for a generated file. It is larger, since a part of a file is of no use."""

Limit = Annotated[int, Meta(ge=0)]
Offset = Annotated[int, Meta(ge=0)]
Lines = Annotated[int, Meta(ge=0, description="Number of lines to return of a large file")]

T = TypeVar("T")


class Page(NamedTuple, Generic[T]):
    items: tuple[T, ...]
    total: int
    complete: bool
    """Whether `items` is the whole list, so that a name missing from it doesn't exist."""

    next_offset: int | None
    """Where the next page starts. It is None on the last page."""

    @property
    def extent(self) -> dict[str, Any]:
        """The fields of a `PagedResult`."""
        return {"total": self.total, "complete": self.complete, "next_offset": self.next_offset}


def page(
    items: Sequence[T],
    limit: int | None = None,
    offset: int = 0,
    *,
    default_limit: int | None = None,
    budget: int = LIST_BYTES,
) -> Page[T]:
    """Returns the items from `offset` on, for a tool with `limit` and `offset` arguments.

    A caller's `limit` is kept whatever the size, since agents take `count < limit` for the end of
    the list. Without one, the page ends at `default_limit` items or at `budget` bytes of JSON.
    """
    if limit is None:
        limit = _fitting(items[offset:][:default_limit], budget)

    chosen = tuple(items[offset : offset + limit])
    end = offset + len(chosen)
    return Page(chosen, len(items), len(chosen) == len(items), end if end < len(items) else None)


def _fitting(items: Sequence[object], budget: int) -> int:
    """Counts the items that fit. The count is at least one, so that paging always advances."""
    for count, item in enumerate(items):
        budget -= size_of(item) + 1
        if budget < 0:
            return max(count, 1)
    return len(items)


def size_of(value: object) -> int:
    """Returns the number of bytes of the value's JSON."""
    try:
        return len(msgspec.json.encode(value))
    except UnicodeEncodeError:
        # A file's name can hold lone surrogates, which are only removed from the result.
        return len(ascii(value))


class PagedResult(Result, frozen=True, kw_only=True):
    total: int
    complete: bool
    next_offset: int | None = None


class Listing(Result, frozen=True, kw_only=True):
    count: Annotated[int, Meta(description="How many are returned here.")]
    total: Annotated[int, Meta(description="How many match.")]
    complete: Annotated[bool, Meta(description="Whether all that match are returned here.")]
    offset: int = 0
    next_offset: int | None = None


def paging_of(shown: Page[Any], offset: int) -> dict[str, Any]:
    """Returns the fields of a `Listing`."""
    return shown.extent | {"count": len(shown.items), "offset": offset}


class GeneratedFile(Result, frozen=True, kw_only=True):
    total: int | None = None
    """The number of lines in the file."""

    complete: bool | None = None
    next_offset: int | None = None


def file_fields(
    name: str, text: str, limit: int | None, offset: int, budget: int = FILE_BYTES
) -> dict[str, Any]:
    """Returns the fields of a `GeneratedFile`, with the text in the field `name`.

    Only a caller who asks for a part gets one. Other callers would save the part as the whole
    file, and Camel loads the first half of a route file without an error.
    """
    lines = text.splitlines(keepends=True)
    # `page` counts two quotes and a comma for each line, which the joined text doesn't have.
    spare = 3 * len(lines) if size_of(text) <= budget else 0
    shown = page(lines, limit, offset, budget=budget + spare)
    fields = {"total": shown.total, "complete": shown.complete}
    if shown.complete or limit is not None or offset:
        return fields | {name: "".join(shown.items), "next_offset": shown.next_offset}

    reason = f"the file is too large for one result: 'limit' and 'offset' count its {shown.total}"
    return fields | {"reason": f"{reason} lines", "next_offset": 0}
