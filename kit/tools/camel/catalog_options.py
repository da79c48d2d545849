"""Selects and shortens options for the catalog's tools, so that they fit into one result."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Annotated, Any, NamedTuple, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from kit.catalog_data.entries import Entry, Option
from kit.catalog_data.lookup import Lookup
from kit.record import Record
from kit.spellings import bare
from kit.tools.abridging import Partial
from kit.tools.evidence import Quoted, Status
from kit.tools.paging import LIST_BYTES, page, size_of
from kit.tools.results import NoAnswerError, from_attributes

_SHORT_CHARACTERS = 160
_SHARE_OF_NAMES = 0.6
"""The most of the space that goes to the names of items that have no record."""

_OF_EVERY_STEP = ("id", "description", "note", "disabled")

# The full stop comes first, so that the search can skip to each one.
_SENTENCE_END = re.compile(r"\.(?<!e\.g\.)(?<!i\.e\.)\s")

OptionsFilter = Annotated[str, Meta(description="Parts of names, comma-separated")]
JvmOnly = Annotated[bool, Meta(description="Its Quarkus extension has no native mode.")]


class Include(StrEnum):
    REQUIRED = "required"
    COMMON = "common"
    ALL = "all"


class OptionDoc(Record, frozen=True, kw_only=True):
    name: str
    description: Quoted
    type: str
    required: bool
    default_value: str | None = None
    group: str = ""
    kind: str = ""
    enum_values: tuple[str, ...] = ()
    secret: bool = False
    deprecated: bool = False
    prefix: str = ""
    example: Quoted | None = None
    java_type: str = ""
    """It is only set if `type` is object."""


class Documentation(Partial, frozen=True, kw_only=True):
    omitted: Annotated[
        dict[str, tuple[str, ...]],
        Meta(description="For each list, the names left out, as far as they fit."),
    ] = {}
    shortened: Annotated[
        bool, Meta(description="Descriptions are cut to their first sentence, for size.")
    ] = False


class Item(NamedTuple):
    """A record with a `name` and a `description`, for one of a result's lists."""

    record: Any
    rank: int
    """If not all items fit, those with the lowest ranks are kept."""

    wanted: bool = True
    """An item that is not wanted is only listed by name."""


D = TypeVar("D", bound=Documentation)
T = TypeVar("T")


class Selection(Record, frozen=True):
    """What the caller asked for, with `optionsFilter` and `includeOptions`."""

    parts: tuple[str, ...]
    include: Include | None

    @classmethod
    def of(cls, options_filter: str, include: Include | None) -> "Selection":
        parts = (bare(part.strip()) for part in options_filter.split(","))
        return cls(tuple(filter(None, parts)), include)

    def matching(self, items: Mapping[str, T]) -> list[T]:
        return [
            item
            for name, item in items.items()
            if not self.parts or any(part in bare(name) for part in self.parts)
        ]

    def wants(self, option: Option) -> bool:
        if self.include is Include.REQUIRED:
            return option.required
        return self.include is not Include.COMMON or option.required or _is_common(option)

    def options(self, options: Mapping[str, Option], rank: int = 0) -> list[Item]:
        return [
            Item(option_doc(option), rank + rank_of(option), self.wants(option))
            for option in self.matching(options)
        ]

    def fitted(
        self, shape: type[D], source: object, lists: Mapping[str, Sequence[Item]], **fields: Any
    ) -> D:
        """Describes the source, with as much of the lists as fits unless all was asked for."""
        result = from_attributes(shape, source, **fields | dict.fromkeys(lists, ()))
        if self.parts and not any(items for field, items in lists.items() if field != "headers"):
            # The status is about the entry, and must not suggest that the options exist.
            note = "it exists, but no option's name matches the filter"
            result = replace(result, reason=f"{result.reason}; {note}" if result.reason else note)

        whole = _filled(result, lists)
        if self.include is Include.ALL or size_of(whole) <= LIST_BYTES:
            return whole
        return _cut(replace(result, shortened=True), lists)


def evidence_of(lookup: Lookup) -> dict[str, Any]:
    """Returns the fields of `Result` that a look-up decides."""
    verdict = Status.VERIFIED if lookup.entry else Status.NOT_FOUND
    status = verdict if lookup.proven else Status.UNVERIFIED
    return {"status": status, "reason": lookup.reason, "candidates": lookup.candidates}


def found_entry(lookup: Lookup) -> Entry:
    """Returns the entry, or ends the call with the evidence that there is none."""
    if lookup.entry is None:
        raise NoAnswerError(**evidence_of(lookup))
    return lookup.entry


def option_doc(option: Option) -> OptionDoc:
    java_type = option.java_type if option.type == "object" else ""
    values = option.enum or option.one_of
    return from_attributes(OptionDoc, option, enum_values=values, java_type=java_type)


def rank_of(option: Option) -> int:
    """Ranks required options first, and rarely used options last."""
    if option.required or option.kind == "path":
        return -100
    if option.kind == "attribute" and option.name in _OF_EVERY_STEP:
        return 100

    # Everyday options have short names (`groupId`), and tuning knobs long ones with a default.
    is_knob = option.default_value is not None and not option.enum
    is_one_sided = option.group not in ("", "common")
    return (
        len(option.name)
        + 8 * (is_knob or option.type == "object")
        + 5 * is_one_sided
        + 100 * (not _is_common(option))
    )


def _is_common(option: Option) -> bool:
    return not (option.deprecated or "advanced" in option.labels or "advanced" in option.group)


def _cut(result: D, lists: Mapping[str, Sequence[Item]]) -> D:
    """Gives the best ranked items a short record, and lists the next ones by name."""
    places = [(field, at) for field, items in lists.items() for at in range(len(items))]
    ranked = {place: lists[place[0]][place[1]] for place in places}
    places.sort(key=lambda place: ranked[place].rank)

    room = LIST_BYTES - size_of(_filled(result, dict.fromkeys(lists, ()), lists))
    room -= sum(len(field) + 6 for field in lists)  # The keys of `omitted`.
    names = [ranked[place].record.name for place in places]
    for_names = min(size_of(names), int(room * _SHARE_OF_NAMES))

    chosen = {}
    for place in places:
        record = _shortened(ranked[place].record)
        if ranked[place].wanted and size_of(record) < room - for_names:
            room -= size_of(record) + 1
            chosen[place] = Item(record, 0)

    rest = [place for place in places if place not in chosen]
    named = page([ranked[place].record.name for place in rest], budget=room).items
    chosen |= {place: Item(ranked[place].record, 0, False) for place in rest[: len(named)]}

    kept: dict[str, list[Item]] = {field: [] for field in lists}
    for (field, _), item in sorted(chosen.items(), key=lambda each: each[0]):
        kept[field].append(item)
    return _filled(result, kept, lists)


def _filled(
    result: D,
    lists: Mapping[str, Sequence[Item]],
    whole: Mapping[str, Sequence[Item]] | None = None,
) -> D:
    """Puts the lists into the result, and says what they lack of the `whole` lists."""
    wire_names = dict(zip(result.__struct_fields__, result.__struct_encode_fields__, strict=True))
    kept = {field: tuple(it.record for it in items if it.wanted) for field, items in lists.items()}
    omitted = result.omitted | {
        wire_names[field]: names
        for field, items in lists.items()
        if (names := tuple(it.record.name for it in items if not it.wanted))
    }
    counts = {
        wire_names[field]: count
        for field, items in (whole or lists).items()
        if (count := len(items) - len(kept[field]))
    }
    more = {"includeOptions": Include.ALL.value} if omitted or counts or result.shortened else {}
    return replace(result, **kept, omitted=omitted, omitted_counts=counts, more=more)


def _shortened(record: Any) -> Any:
    if isinstance(record, OptionDoc) and record.name == "outputs":
        record = replace(record, enum_values=())  # They are the names of all EIPs.
    return replace(record, description=first_sentence(record.description))


def first_sentence(text: str) -> str:
    end = _SENTENCE_END.search(text)
    sentence = text[: end.start() + 1] if end else text
    if len(sentence) <= _SHORT_CHARACTERS:
        return sentence
    return sentence[:_SHORT_CHARACTERS].rsplit(" ", 1)[0] + "…"
