"""Cuts the lists of a result that has several, and so can't be paged by one offset."""

from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from kit.tools.evidence import Result
from kit.tools.paging import RESULT_BYTES, page, size_of

_NOTE_BYTES = 250
"""The space for `omittedCounts` and `more`."""

Place = tuple[str, ...]
"""The names of the fields that lead to a list."""


class Partial(Result, frozen=True, kw_only=True):
    omitted_counts: Annotated[
        dict[str, int], Meta(description="For each list that was cut, how many items it lacks.")
    ] = {}
    more: Annotated[
        dict[str, str | bool], Meta(description="The added arguments that give the whole result.")
    ] = {}


class Abridged(Partial, frozen=True, kw_only=True):
    """A tool returns this whole. The registry cuts it, unless the call has `full`."""


A = TypeVar("A", bound=Abridged)
S = TypeVar("S", bound=Struct)


def abridged(result: A) -> A:
    """Shares the space evenly among the lists. What a short list leaves goes to the others."""
    if (size := size_of(result)) <= RESULT_BYTES:
        return result

    lists = sorted(_lists(result), key=lambda each: size_of(each[2]))
    room = RESULT_BYTES - _NOTE_BYTES - size + sum(size_of(items) for *_, items in lists)
    counts = {}
    for done, (place, name, items) in enumerate(lists):
        kept = page(items, budget=room // (len(lists) - done)).items
        room -= size_of(kept)
        if len(kept) < len(items):
            counts[name] = len(items) - len(kept)
            result = _with(result, place, kept)

    if counts and hasattr(result, "complete"):
        result = replace(result, complete=False)
    return replace(result, omitted_counts=counts, more={"full": True}) if counts else result


def _lists(record: Struct) -> Iterator[tuple[Place, str, tuple[Any, ...]]]:
    """Yields each list, with its place and its name in the JSON."""
    for field, name in zip(record.__struct_fields__, record.__struct_encode_fields__, strict=True):
        value = getattr(record, field)
        if isinstance(value, Struct):
            for place, inner, items in _lists(value):
                yield (field, *place), f"{name}.{inner}", items
        elif isinstance(value, tuple) and len(value) > 1 and field not in Result.__struct_fields__:
            yield (field,), name, value


def _with(record: S, place: Place, items: tuple[Any, ...]) -> S:
    field, rest = place[0], place[1:]
    return replace(record, **{field: _with(getattr(record, field), rest, items) if rest else items})
