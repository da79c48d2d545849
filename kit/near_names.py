"""Finds the names that a misspelt one was probably meant to be."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from kit.spellings import unseparated, words_of


def near_names(name: str, known: Iterable[str], limit: int = 3) -> list[str]:
    """Returns known names that look like `name`, best first: typos, then longer forms."""
    from rapidfuzz.distance import OSA

    wanted, spellings = unseparated(name), _by_spelling(frozenset(known))
    ranks = {each: 2 for each in spellings if each in wanted and len(each) >= 4}
    if len(wanted) >= 3:
        ranks |= {each: 1 for each in spellings if wanted in each}
    ranks |= dict.fromkeys(within_edits(wanted, spellings, max(1, min(3, len(wanted) // 3))), 0)

    ranked = (
        (rank, OSA.distance(wanted, spelling), candidate)
        for spelling, rank in ranks.items()
        for candidate in spellings[spelling]
        if candidate != name
    )
    return [candidate for _, _, candidate in sorted(ranked)[:limit]]


def certain_name(name: str, known: Iterable[str]) -> str | None:
    """Returns the known name that is one edit from `name`, if there is exactly one.

    That alone doesn't make it safe to apply: `validation/fix_safety.py` decides that.
    """
    wanted, spellings = unseparated(name), _by_spelling(frozenset(known))
    for allowed in (0, 1) if len(wanted) >= 4 else (0,):
        near = within_edits(wanted, spellings, allowed) if allowed else [wanted]
        if found := [other for each in near for other in spellings.get(each, ()) if other != name]:
            return found[0] if len(found) == 1 else None
    return None


def likeliest_name(name: str, known: Iterable[str]) -> str | None:
    """Returns the name to suggest: the certain one, or else the nearest."""
    names = frozenset(known)
    return certain_name(name, names) or next(iter(near_names(name, names)), None)


def misspelt_name(name: str, known: Iterable[str]) -> str | None:
    """Returns the name that differs only by a typing error, its style or the order of its words.

    Names that differ in a number, a short word or a word's first letter belong to one family, and
    are no misspellings of each other: `step1` and `step2`, `toXml` and `toXsl`, `sync` and `async`.
    """
    return _misspelt_name(name, frozenset(known))


@lru_cache(maxsize=64)  # A server asks the same again after each edit.
def _misspelt_name(name: str, names: frozenset[str]) -> str | None:
    words = words_of(name)
    if certain := certain_name(name, names):
        changed = set(words).symmetric_difference(words_of(certain))
        is_restyled = unseparated(name) == unseparated(certain)
        is_family = any(map(str.isdigit, changed)) or all(len(word) < 4 for word in changed)
        is_family = is_family or any(word[1:] in changed for word in changed)
        if is_restyled or not is_family:
            return certain
    # `jsonToXml` and `xmlToJson` are opposites.
    own = set(words)
    alike = (each for each in names - {name} if own.issuperset(words_of(each)))
    same = (each for each in alike if sorted(words_of(each)) == sorted(words))
    return min(same, default=None) if words and not {"to", "2", "from"} & own else None


def extended_names(name: str, known: Iterable[str]) -> list[str]:
    """Returns the names that add words to this one, or drop some, and keep at least half."""
    words = set(words_of(name))
    return [
        each
        for each in reworded_names(name, known)
        if words <= set(words_of(each)) or words >= set(words_of(each))
    ]


def varied_names(name: str, known: Iterable[str]) -> list[str]:
    """Returns the names that keep three words and add or drop one, or keep two and shorten one.

    So much agreement is hardly ever chance, even if the other name is in use.
    """
    words = words_of(name)
    return [each for each in reworded_names(name, known) if _is_variation(words, words_of(each))]


def _is_variation(one: Sequence[str], other: Sequence[str]) -> bool:
    shared, changed = set(one) & set(other), sorted(set(one) ^ set(other), key=len)
    if len(changed) == 1:
        # A library's name may well be the general form of an own one, which has a prefix.
        return len(shared) >= 3 and one[0] == other[0]
    if len(changed) != 2 or len(one) != len(other) or len(shared) < 2:
        return False
    short, long = changed
    return len(short) >= 3 and long.startswith(short)


def reworded_names(name: str, known: Iterable[str]) -> list[str]:
    """Returns the names that share at least half of their words with this one, the best first."""
    words, ranked = set(words_of(name)), []
    for each in known:
        if words.isdisjoint(words_of(each)):
            continue
        others = set(words_of(each))
        shared, most = len(words & others), max(len(words), len(others), 1)
        if each != name and 2 * shared >= most and not any(map(str.isdigit, words ^ others)):
            ranked.append((-shared / most, each))
    return [each for _, each in sorted(ranked)]


def within_edits(wanted: str, spellings: Iterable[str], distance: int) -> list[str]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    found = extract(wanted, list(spellings), scorer=OSA.distance, score_cutoff=distance, limit=None)
    return [spelling for spelling, _, _ in found]


@lru_cache(maxsize=32)
def _by_spelling(names: frozenset[str]) -> dict[str, list[str]]:
    """Groups the names. It is cached, because many typos are compared with the same names."""
    spellings: dict[str, list[str]] = {}
    for name in names:
        spellings.setdefault(unseparated(name), []).append(name)
    return spellings
