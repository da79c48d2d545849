"""Fits a generated file into a result."""

from typing import Annotated, Any

from msgspec import Meta

from kit.tools.evidence import Result
from kit.tools.paging import page

Lines = Annotated[int, Meta(ge=0, description="Number of lines to return of a large file")]


class GeneratedFile(Result, frozen=True, kw_only=True):
    total: int | None = None
    """The number of lines in the file."""

    complete: bool | None = None
    next_offset: int | None = None


def file_fields(
    name: str, text: str, limit: int | None, offset: int, budget: int
) -> dict[str, Any]:
    """The fields of a `GeneratedFile` that has the text under `name`.

    A part is only given to a caller who asks for one. Any other would save it as the whole file,
    and the first half of a route file loads without an error.
    """
    shown = page(text.splitlines(keepends=True), limit, offset, budget=budget)
    fields = {"total": shown.total, "complete": shown.complete}
    if shown.complete or limit is not None or offset:
        return fields | {name: "".join(shown.items), "next_offset": shown.next_offset}

    reason = f"the file is too large for one result: 'limit' and 'offset' count its {shown.total}"
    return fields | {"reason": f"{reason} lines", "next_offset": 0}
