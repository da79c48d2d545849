"""Finds entries and Kamelets by a part of their text, by a phrase, or by a name that is near."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeVar

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kamelet, Kind
from kit.catalog_data.kamelets import Kamelets
from kit.catalog_data.ranking import Ranking, Searchable, words_of
from kit.near_names import near_names
from kit.spellings import bare

T = TypeVar("T", Entry, Kamelet)

MAX_CANDIDATES = 5
_MAX_CHARACTERS = 300


def search_entries(catalog: Catalog, kind: Kind, text: str) -> list[Entry]:
    return _search(catalog.summaries(kind), text, lambda: _entry_ranking(catalog, kind))


def search_kamelets(kamelets: Kamelets, text: str) -> list[Kamelet]:
    return _search(kamelets.summaries, text, lambda: _kamelet_ranking(kamelets))


def entry_candidates(catalog: Catalog, kind: Kind, name: str) -> tuple[str, ...]:
    """Returns near names, for a typo, for an entry's former name or for a product's name."""
    return _candidates(catalog.summaries(kind), name)


def kamelet_candidates(kamelets: Kamelets, name: str) -> tuple[str, ...]:
    return _candidates(kamelets.summaries, name)


def _search(items: Sequence[T], text: str, ranking: Callable[[], Ranking]) -> list[T]:
    """Returns the items that contain the text. For a phrase, it adds those with its words."""
    text = text.strip()
    if not text:
        return list(items)

    holding = _holding(items, text)
    if holding and len(text.split()) == 1:
        return holding

    by_name = {item.name: item for item in items}
    named = [item.name for item in holding if _closeness(item, text) == 0]
    ranked = ranking().ranked(text[:_MAX_CHARACTERS])
    return [by_name[name] for name in dict.fromkeys(named + ranked + [it.name for it in holding])]


def _holding(items: Sequence[T], text: str) -> list[T]:
    found = [(rank, item) for item in items if (rank := _closeness(item, text)) is not None]
    return [item for _, item in sorted(found, key=lambda pair: pair[0])]


def _closeness(item: Entry | Kamelet, text: str) -> int | None:
    """Returns 0 for the exact name or title, 1 for part of a name or alias, 2 for other text."""
    text, name, title = text.lower(), item.name.lower(), item.title.lower()
    if text in (name, title):
        return 0
    if text in name:
        return 1

    # EIPs are written set-body and set_body too, and have aliases such as fan-out.
    if isinstance(item, Entry) and item.kind is Kind.MODEL and (wanted := bare(text)):
        if wanted == name:
            return 0
        if any(wanted in bare(spelling) for spelling in (name, *item.aliases)):
            return 1
    return 2 if text in title or text in item.description.lower() else None


def _candidates(items: Sequence[T], name: str) -> tuple[str, ...]:
    name = name[:_MAX_CHARACTERS]
    names = near_names(name, [item.name for item in items], MAX_CANDIDATES)
    # `sqs` is one letter from `sql`, but `aws2-sqs`, which has the whole word, comes first.
    names.sort(key=lambda other: bare(name) not in (bare(other), *words_of(other)))
    holding = [item.name for item in _holding(items, name)] if name else []

    # The name may have the right words in another order, as `s3-aws` and `json-jackson` do.
    words = set(words_of(name)) - {"camel"}
    shared = {item.name: len(words.intersection(words_of(item.name))) for item in items}
    most = max(shared.values(), default=0)
    sharing = [
        other for other, count in shared.items() if count == most and 2 * count >= len(words)
    ]

    found = names + holding or (sharing if most else [])
    return tuple(dict.fromkeys(found))[:MAX_CANDIDATES]


@lru_cache(maxsize=8)
def _entry_ranking(catalog: Catalog, kind: Kind) -> Ranking:
    def searchables() -> list[Searchable]:
        entries = (catalog.described(kind, name) for name in catalog.names(kind))
        return [_searchable(entry) for entry in entries if entry]

    return Ranking(catalog.derived(f"searchable-{kind}", searchables, list[Searchable]))


def _searchable(entry: Entry) -> Searchable:
    options = entry.component_options | entry.options | entry.headers
    return Searchable(
        name=entry.name,
        summary=" ".join((entry.title, entry.description, *entry.aliases)),
        labels=tuple(entry.label.split(",")),
        details=" ".join(option.description for option in options.values()),
        option_count=len(options),
        deprecated=entry.deprecated,
    )


@lru_cache(maxsize=2)
def _kamelet_ranking(kamelets: Kamelets) -> Ranking:
    items = [
        Searchable(it.name, f"{it.title} {it.description}", deprecated=it.deprecated)
        for it in kamelets.summaries
    ]
    return Ranking(items)
