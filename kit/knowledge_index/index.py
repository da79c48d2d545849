"""Reads a compiled index."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from weakref import finalize

import msgspec
import numpy as np
from numpy.typing import NDArray

from kit.cache import immutable_address
from kit.knowledge_index.pages import Page, PageKind, kind_of
from kit.knowledge_index.words import any_of
from kit.record import Record

Scores = NDArray[np.float64]

_MOST_MATCHES = 4000
"""BM25's time grows with the rows that match, so the commonest words of a query are left out."""


class Listing(Record, frozen=True):
    """A page of the index, without its content."""

    number: int
    path: str
    title: str
    version: str
    source: str
    aliases: str

    @property
    def kind(self) -> PageKind:
        return kind_of(self.path)


class Passage(Record, frozen=True):
    page: Listing
    headings: tuple[str, ...]
    anchor: str
    text: str
    score: float = 0.0


class Index:
    """An open index, for one thread at a time. Raises sqlite3.DatabaseError if damaged."""

    def __init__(self, path: Path) -> None:
        self.path = path
        address = immutable_address(path)
        self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        self.close = finalize(self, self._database.close)
        try:
            self._read_listings()
        except sqlite3.DatabaseError:
            self.close()  # Windows deletes no file that is open.
            raise

    def _read_listings(self) -> None:
        self._database.execute("pragma cache_size = -32000")

        columns = "id, path, title, version, source, aliases"
        self.pages = [Listing(*row) for row in self._rows(f"select {columns} from pages")]
        self.digests: list[bytes] = [row[0] for row in self._rows("select digest from meanings")]

        self.chunk_pages, self.chunk_is_row, self.chunk_meanings = self._columns(
            "select page, is_row, meaning from chunks", 3
        )
        self.topic_pages, self.topic_meanings = self._columns("select * from topics", 2)
        self.link_sources, self.link_targets = self._columns("select * from links", 2)

    def chunk_words(self, terms: Sequence[str]) -> tuple[Scores, Scores]:
        """Returns each chunk's BM25 score, and its share of the terms weighted by rarity."""
        size = len(self.chunk_pages)
        matches = {term: rows for term in terms if len(rows := self._chunks_with(term))}

        share, whole = np.zeros(size), 0.0
        for rows in matches.values():
            rarity = np.log1p(size / len(rows))
            share[rows] += rarity
            whole += rarity

        rarest = sorted(matches, key=lambda term: len(matches[term]))
        totals = np.cumsum([len(matches[term]) for term in rarest])
        kept = rarest[: max(int((totals <= _MOST_MATCHES).sum()), 1)]
        return self.chunk_bm25(kept), share / (whole or 1)

    def chunk_bm25(self, terms: Sequence[str]) -> Scores:
        """Scores each chunk by its title, headings and text."""
        return self._bm25("chunk_words", "2, 2, 1", any_of(terms), len(self.chunk_pages))

    def page_bm25(self, terms: Sequence[str]) -> Scores:
        """Scores each page by its title, headings, prose, and rows of options and issues."""
        return self._bm25("page_words", "2, 3, 1, 0.5", any_of(terms), len(self.pages))

    def title_bm25(self, terms: Sequence[str]) -> Scores:
        match = f"title: ({any_of(terms)})" if terms else ""
        return self._bm25("page_words", "1", match, len(self.pages))

    def passage(self, chunk: int, score: float) -> Passage:
        query = "select page, headings, anchor, text from chunks where id = ?"
        page, headings, anchor, text = self._rows(query, chunk).fetchone()
        return Passage(self.pages[page], tuple(headings.splitlines()), anchor, text, score)

    def content(self, page: Listing) -> Page:
        (data,) = self._rows("select content from pages where id = ?", page.number).fetchone()
        return msgspec.msgpack.decode(data, type=Page)

    def _chunks_with(self, term: str) -> NDArray[np.int64]:
        # One text for all, as a Python tuple for each row would take several times as long.
        query = "select group_concat(rowid) from chunk_words where chunk_words match ?"
        (listed,) = self._rows(query, any_of([term])).fetchone()
        return np.fromstring(listed or "", np.int64, sep=",")

    def _bm25(self, table: str, weights: str, match: str, size: int) -> Scores:
        scores = np.zeros(size)
        query = f"select rowid, -bm25({table}, {weights}) from {table} where {table} match ?"
        if match and (found := self._rows(query, match).fetchall()):
            rows, values = zip(*found, strict=True)
            scores[list(rows)] = values
        return scores

    def _rows(self, query: str, *values: object) -> sqlite3.Cursor:
        return self._database.execute(query, values)

    def _columns(self, query: str, count: int) -> NDArray[np.int64]:
        return np.array(self._rows(query).fetchall(), np.int64).reshape(-1, count).T.copy()
