"""Compiles a Camel version's pages into one SQLite file that never changes, and reads it."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path
from weakref import finalize

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from kit.cache import immutable_address, locked
from kit.catalog_data.derived import code_version
from kit.files import replacing
from kit.knowledge_index import purposes
from kit.knowledge_index.collection import (
    Collection,
    Origin,
    knowledge_folder,
    stamps,
    stored_collections,
)
from kit.knowledge_index.index_tables import IndexedPage, write_tables
from kit.knowledge_index.newer_pages import lender_of, with_newer
from kit.knowledge_index.pages import (
    Listing,
    Loan,
    Page,
    PageKind,
    Passage,
    Span,
    is_explained,
    kind_of,
    version_in,
)
from kit.knowledge_index.words import any_of

Scores = NDArray[np.float64]

_MOST_MATCHES = 4000
"""BM25's time grows with the rows that match, so the commonest words of a query are left out."""


def collections_of(version: str) -> list[Collection]:
    """Returns the collections that may have pages for the version, the best first."""
    found = [
        each for each in stored_collections() if not each.is_catalog or each.version == version
    ]
    # Where the site's pages are there, the options alone add nothing but guessed addresses.
    if any(each.covers(version) and not each.is_catalog for each in found):
        found = [each for each in found if each.origin is not Origin.CATALOG_OPTIONS]

    ranks = list(Origin)
    return sorted(
        found, key=lambda each: (ranks.index(each.origin), each.reference_for(version) is None)
    )


def used_for(version: str) -> list[Collection]:
    """Returns the version's own collections, and the one whose newer pages it borrows."""
    return [*collections_of(version), *filter(None, [lender_of(version)])]


def index_path(version: str) -> Path:
    """Returns a path that is named after all its inputs, so the file is never out of date."""
    files = {collection.file for collection in used_for(version)}
    inputs = [(file.name, *stamp) for file, *stamp in stamps() if file in files]
    code = list(map(code_version, (Path(__file__).parent, *purposes.FILES)))
    digest = sha256(repr((inputs, code)).encode()).hexdigest()
    return knowledge_folder() / "indexes" / version / f"{digest[:16]}.sqlite"


def built_index(version: str) -> Path:
    if (path := index_path(version)).is_file():
        return path

    with locked(path.parent):
        if (path := index_path(version)).is_file():
            return path

        with replacing(path) as temporary, closing(sqlite3.connect(temporary)) as database:
            write_tables(database, list(_visible_pages(version)))
            database.commit()

        for outdated in set(path.parent.iterdir()) - {path}:
            with suppress(OSError):  # Windows keeps a file that a server has open.
                outdated.unlink()
    return path


def _visible_pages(version: str) -> Iterator[IndexedPage]:
    seen = set()
    for collection in collections_of(version):
        reference = collection.reference_for(version)
        pages = []
        for page in collection.pages():
            is_component = kind_of(page.path) is PageKind.COMPONENT
            if page.path not in seen and (not is_component or version_in(page.path) == reference):
                seen.add(page.path)
                pages.append(page)

        if collection.origin is Origin.CATALOG_OPTIONS and (lender := lender_of(version)):
            yield from ((page, collection, loan) for page, loan in with_newer(pages, lender))
        else:
            yield from ((page, collection, None) for page in pages)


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

        columns = "id, path, title, version, source, aliases, loan"
        loans = msgspec.msgpack.Decoder(Loan | None)
        listed = self._rows(f"select {columns} from pages")
        self.pages = [replace(Listing(*row), loan=loans.decode(loan)) for *row, loan in listed]
        self.digests: list[bytes] = [row[0] for row in self._rows("select digest from meanings")]

        columns = "page, is_row, meaning, has_route, heading_meaning, section, start, stop"
        chunks = self._columns(f"select {columns} from chunks", 8)
        self.chunk_pages, self.chunk_is_row, self.chunk_meanings = chunks[:3]
        self.chunk_has_route, self.heading_meanings, self.chunk_sections = chunks[3:6]
        self._spans = chunks[5:].T
        (self.title_meanings,) = self._columns("select title_meaning from pages", 1)
        self.topic_pages, self.topic_meanings = self._columns("select * from topics", 2)
        stated = self._columns("select page, meaning, is_own, words from purposes", 4)
        self.purpose_pages, self.purpose_meanings, self.purpose_is_own, self.purpose_sizes = stated
        self.tied_purposes, self.tied_chunks, self.ties = self._columns("select * from ties", 3)
        self.link_sources, self.link_targets = self._columns("select * from links", 2)

    def chunk_words(self, terms: Sequence[str]) -> tuple[Scores, NDArray[np.bool_]]:
        """Returns each chunk's BM25 score, and for each term that occurs, which chunks have it."""
        matches = {
            term: rows for term in terms if len(rows := self._rows_with("chunk_words", term))
        }
        has_term = np.zeros((len(matches), len(self.chunk_pages)), bool)
        for marks, rows in zip(has_term, matches.values(), strict=True):
            marks[rows] = True

        rarest = sorted(matches, key=lambda term: len(matches[term]))
        totals = np.cumsum([len(matches[term]) for term in rarest])
        kept = rarest[: max(int((totals <= _MOST_MATCHES).sum()), 1)]
        return self.chunk_bm25(kept), has_term

    def purposes_with(self, terms: Sequence[str]) -> NDArray[np.bool_]:
        """Returns for each term which purposes have it."""
        has_term = np.zeros((len(terms), len(self.purpose_pages)), bool)
        for marks, term in zip(has_term, terms, strict=True):
            marks[self._rows_with("purpose_words", term)] = True
        return has_term

    def chunk_bm25(self, terms: Sequence[str]) -> Scores:
        """Scores each chunk by its title, headings and text."""
        return self._bm25("chunk_words", "2, 2, 1", any_of(terms), len(self.chunk_pages))

    def page_bm25(self, terms: Sequence[str]) -> Scores:
        """Scores each page by its title, headings, prose, and rows of options and issues."""
        return self._bm25("page_words", "2, 3, 1, 0.5", any_of(terms), len(self.pages))

    def title_bm25(self, terms: Sequence[str]) -> Scores:
        match = f"title: ({any_of(terms)})" if terms else ""
        return self._bm25("page_words", "1", match, len(self.pages))

    def chunks_of(self, page: int) -> slice:
        return slice(*map(int, np.searchsorted(self.chunk_pages, (page, page + 1))))

    def texts(self, chunks: slice) -> list[str]:
        query = "select text from chunks where id >= ? and id < ?"
        return [text for (text,) in self._rows(query, chunks.start, chunks.stop)]

    def passage(self, chunk: int, score: float) -> Passage:
        query = "select page, headings, anchor, text from chunks where id = ?"
        number, headings, anchor, text = self._rows(query, chunk).fetchone()
        page = self.pages[number]
        spans = (self.span(chunk, 1.0),) if is_explained(page.path) else ()
        return Passage(page, tuple(headings.splitlines()), anchor, text, score, spans)

    def span(self, chunk: int, chance: float) -> Span:
        section, start, stop = self._spans[chunk].tolist()
        return Span(section, start, stop, chance)

    def content(self, page: Listing) -> Page:
        (data,) = self._rows("select content from pages where id = ?", page.number).fetchone()
        return msgspec.msgpack.decode(data, type=Page)

    def _rows_with(self, table: str, term: str) -> NDArray[np.int64]:
        # Fetch all rows as one string, because a tuple for each row takes several times as long.
        query = f"select group_concat(rowid) from {table} where {table} match ?"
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
