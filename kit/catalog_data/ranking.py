"""Ranks a few hundred catalog entries by how well they answer a phrase."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from math import log
from threading import Lock

from kit.record import Record

_FILLERS = frozenset(
    ("a", "an", "and", "by", "for", "from", "in", "into", "of", "on", "or", "the", "to", "with")
)
_MAX_WORDS = 12

_DETAILS_WEIGHT = 0.25
_LABELS_WEIGHT = 1.0
_SIBLING_WEIGHT = 0.7
_DEPRECATED_WEIGHT = 0.6
_PROMINENCE_POWER = 1.25
_LEADERS = 10
_SIBLING_LIKENESS = 0.5
_FAMILY_LETTERS = 4


class Searchable(Record, frozen=True):
    name: str
    summary: str
    labels: tuple[str, ...] = ()
    details: str = ""
    """The descriptions of its options."""

    option_count: int = 0
    deprecated: bool = False


def words_of(text: str) -> list[str]:
    """Returns the lower-case words of a text or a camelCase name."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).lower())


class Ranking:
    """Ranks by BM25 over stemmed words, with SQLite's FTS5, and then adjusts the scores.

    Camel's one-line descriptions rarely share words: Kafka's has no "queue". So entries rise if
    they have the same labels as the best hits. Entries with many options rise too, because the most
    used components have the most. Similar entries, such as the six Debezium components, are moved
    down so that they don't crowd the others out.
    """

    def __init__(self, items: Sequence[Searchable]) -> None:
        self._items = items
        self._lock = Lock()
        self._index = sqlite3.connect(":memory:", check_same_thread=False)

        summaries = [" ".join((*words_of(it.name), it.summary, *it.labels)) for it in items]
        self._words = [frozenset(words_of(summary)) for summary in summaries]
        for table, texts in ("summaries", summaries), ("details", [it.details for it in items]):
            self._index.execute(
                f"create virtual table {table} using fts5(text, content='', tokenize='porter')"
            )
            self._index.executemany(
                f"insert into {table} (rowid, text) values (?, ?)", enumerate(texts)
            )
        self._index.commit()

    def ranked(self, phrase: str) -> list[str]:
        """Returns the names with one of the words in their summary, or all in their details."""
        words = [word for word in dict.fromkeys(words_of(phrase)) if word not in _FILLERS]
        relevance = self._relevance([f'"{word}"' for word in words[:_MAX_WORDS]]) if words else {}
        if not relevance:
            return []

        best = max(relevance.values())
        subject = self._subject(relevance)

        def score(row: int) -> float:
            item = self._items[row]
            on_subject = sum(subject[label] for label in item.labels) / max(len(item.labels), 1)
            prominence: float = log(10 + item.option_count) ** _PROMINENCE_POWER
            standing = _DEPRECATED_WEIGHT if item.deprecated else 1
            return (relevance[row] / best + _LABELS_WEIGHT * on_subject) * prominence * standing

        rows = self._diversified({row: score(row) for row in relevance})
        return [self._items[row].name for row in rows]

    def _diversified(self, scores: dict[int, float]) -> list[int]:
        """Sorts the rows, and moves down each whose name and summary resemble a better row's."""
        top = sorted(scores, key=scores.__getitem__, reverse=True)[: 3 * _LEADERS]
        for place, row in enumerate(top):
            if any(self._are_siblings(row, better) for better in top[:place]):
                scores[row] *= _SIBLING_WEIGHT
        return sorted(scores, key=scores.__getitem__, reverse=True)

    def _are_siblings(self, row: int, other: int) -> bool:
        if self._items[row].name[:_FAMILY_LETTERS] != self._items[other].name[:_FAMILY_LETTERS]:
            return False
        mine, theirs = self._words[row], self._words[other]
        return len(mine & theirs) >= _SIBLING_LIKENESS * max(len(mine), len(theirs))

    def _relevance(self, terms: list[str]) -> dict[int, float]:
        summaries = self._matches("summaries", " OR ".join(terms))
        details = self._matches("details", " OR ".join(terms))
        rows = summaries.keys() | self._matches("details", " AND ".join(terms)).keys()
        return {
            row: summaries.get(row, 0) + _DETAILS_WEIGHT * details.get(row, 0)
            for row in sorted(rows)
        }

    def _matches(self, table: str, query: str) -> dict[int, float]:
        select = f"select rowid, -bm25({table}) from {table} where {table} match ?"
        with self._lock:
            return dict(self._index.execute(select, [query]))

    def _subject(self, relevance: dict[int, float]) -> defaultdict[str, float]:
        """Returns each label's share among the best hits."""
        leaders = sorted(relevance, key=relevance.__getitem__, reverse=True)[:_LEADERS]
        total = sum(relevance[row] for row in leaders)
        shares: defaultdict[str, float] = defaultdict(float)
        for row in leaders:
            for label in self._items[row].labels:
                shares[label] += relevance[row] / total
        return shares
