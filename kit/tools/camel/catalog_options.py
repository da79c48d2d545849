"""How the catalog's tools show options, and fit hundreds of them into one result."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Annotated, Any, NamedTuple, TypeVar

from msgspec import Meta, json
from msgspec.structs import replace

from kit.catalog_data.entries import Option
from kit.catalog_data.lookup import Lookup
from kit.record import Record
from kit.spellings import bare
from kit.tools.evidence import Quoted, Result, Status
from kit.tools.paging import LIST_BYTES

_SHORT_CHARACTERS = 160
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
    """Only for an object, whose `type` says too little."""


class Documentation(Result, frozen=True, kw_only=True):
    omitted: Annotated[
        dict[str, tuple[str, ...]],
        Meta(description="For each list, the names left out by includeOptions or for size."),
    ] = {}
    shortened: Annotated[
        bool, Meta(description="Descriptions are cut to their first sentence, for size.")
    ] = False


class Item(NamedTuple):
    """A record with a `name` and a `description`, for one of a result's lists."""

    record: Any
    rank: int
    """Lower ranks are kept longest."""

    wanted: bool = True
    """If not, it is only named."""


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

    def fitted(self, result: D, **lists: Sequence[Item]) -> D:
        """The result with these fields filled, as far as fits unless all was asked for."""
        if self.parts and not any(items for field, items in lists.items() if field != "headers"):
            # The status is the entry's, and must not be taken for that of the options asked for.
            note = "it exists, but no option's name matches the filter"
            result = replace(result, reason=f"{result.reason}; {note}" if result.reason else note)

        whole = _filled(result, lists, shortened=False)
        if self.include is Include.ALL or _size(whole) <= LIST_BYTES:
            return whole

        # Every item costs its name. The best ranked then get a record for as long as room lasts.
        chosen = {field: [Item(it.record, 0, False) for it in lists[field]] for field in lists}
        room = LIST_BYTES - _size(_filled(result, chosen, shortened=True))
        places = [(field, at) for field in lists for at, it in enumerate(lists[field]) if it.wanted]
        for field, at in sorted(places, key=lambda place: lists[place[0]][place[1]].rank):
            record = _shortened(lists[field][at].record)
            cost = _size(record) - _size(record.name)
            if cost <= room:
                room -= cost
                chosen[field][at] = Item(record, 0)
        return _filled(result, chosen, shortened=True)


def evidence_of(lookup: Lookup) -> dict[str, Any]:
    """The fields of `Result` that a look-up decides."""
    verdict = Status.VERIFIED if lookup.entry else Status.NOT_FOUND
    status = verdict if lookup.proven else Status.UNVERIFIED
    return {"status": status, "reason": lookup.reason, "candidates": lookup.candidates}


def option_doc(option: Option) -> OptionDoc:
    return OptionDoc(
        name=option.name,
        description=option.description,
        type=option.type,
        required=option.required,
        default_value=option.default_value,
        group=option.group,
        kind=option.kind,
        enum_values=option.enum or option.one_of,
        secret=option.secret,
        deprecated=option.deprecated,
        prefix=option.prefix,
        example=option.example,
        java_type=option.java_type if option.type == "object" else "",
    )


def rank_of(option: Option) -> int:
    """What a route can't do without comes first, and what it seldom needs comes last."""
    if option.required or option.kind == "path":
        return -100

    # Everyday options have short names (`groupId`), and tuning knobs long ones with a default.
    is_knob = option.default_value is not None and not option.enum
    is_one_sided = option.group not in ("", "common")
    return len(option.name) + 8 * is_knob + 5 * is_one_sided + 100 * (not _is_common(option))


def _is_common(option: Option) -> bool:
    return not (option.deprecated or "advanced" in option.labels or "advanced" in option.group)


def _filled(result: D, lists: Mapping[str, Sequence[Item]], shortened: bool) -> D:
    wire_names = dict(zip(result.__struct_fields__, result.__struct_encode_fields__, strict=True))
    kept = {field: tuple(it.record for it in items if it.wanted) for field, items in lists.items()}
    omitted = {
        wire_names[field]: names
        for field, items in lists.items()
        if (names := tuple(it.record.name for it in items if not it.wanted))
    }
    return replace(result, **kept, omitted=omitted, shortened=shortened)


def _shortened(record: Any) -> Any:
    return replace(record, description=first_sentence(record.description))


def first_sentence(text: str) -> str:
    end = _SENTENCE_END.search(text)
    sentence = text[: end.start() + 1] if end else text
    if len(sentence) <= _SHORT_CHARACTERS:
        return sentence
    return sentence[:_SHORT_CHARACTERS].rsplit(" ", 1)[0] + "…"


def _size(value: object) -> int:
    return len(json.encode(value))
