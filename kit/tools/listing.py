"""The result of a tool that returns one page of one list."""

from typing import Annotated, Any

from msgspec import Meta

from kit.tools.evidence import Result
from kit.tools.paging import Page


class Listing(Result, frozen=True, kw_only=True):
    count: Annotated[int, Meta(description="How many are returned here.")]
    total: Annotated[int, Meta(description="How many match.")]
    complete: Annotated[bool, Meta(description="Whether all that match are returned here.")]
    offset: int = 0
    next_offset: int | None = None


def paging_of(shown: Page[Any], offset: int) -> dict[str, Any]:
    """The fields of `Listing`."""
    return {
        "count": len(shown.items),
        "total": shown.total,
        "complete": shown.complete,
        "offset": offset,
        "next_offset": shown.next_offset,
    }
