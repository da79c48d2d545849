"""Compiles a Camel version's pages into one SQLite file that never changes, and reads it."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from hashlib import blake2b, sha256
from pathlib import Path
from weakref import finalize

import msgspec
import numpy as np
from numpy.typing import NDArray

from kit.cache import immutable_address, locked
from kit.catalog_data.derived import code_version
from kit.files import replacing
from kit.knowledge_index.chunks import chunks_of
from kit.knowledge_index.collection import (
    Collection,
    Origin,
    knowledge_folder,
    stamps,
    stored_collections,
)
from kit.knowledge_index.pages import (
    BlockKind,
    Listing,
    Page,
    PageKind,
    Passage,
    kind_of,
    name_of,
    version_in,
)
from kit.knowledge_index.words import any_of, indexed_words

_SCHEMA = """
    create table pages (
        id integer primary key, path text, title text, version text, source text, aliases text,
        content blob);
    create table links (source integer, target integer);
    create table chunks (
        id integer primary key, page integer, is_row integer, meaning integer, headings text,
        anchor text, text text);
    -- The texts to embed, each once, and those of them that say what a page is about.
    create table meanings (id integer primary key, digest blob, text text);
    create table topics (page integer, meaning integer);
    create virtual table chunk_words using fts5(
        title, headings, text, content='', tokenize='porter unicode61');
    create virtual table page_words using fts5(
        title, headings, prose, rows, content='', tokenize='porter unicode61');
"""
_CHUNK_WORDS = "chunk_words (rowid, title, headings, text)"
_PAGE_WORDS = "page_words (rowid, title, headings, prose, rows)"
NO_MEANING = -1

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


def index_path(version: str) -> Path:
    """Returns a path that is named after all its inputs, so the file is never out of date."""
    files = {collection.file for collection in collections_of(version)}
    inputs = [(file.name, *stamp) for file, *stamp in stamps() if file in files]
    digest = sha256(repr((inputs, code_version(Path(__file__).parent))).encode()).hexdigest()
    return knowledge_folder() / "indexes" / version / f"{digest[:16]}.sqlite"


def built_index(version: str) -> Path:
    if (path := index_path(version)).is_file():
        return path

    with locked(path.parent):
        if (path := index_path(version)).is_file():
            return path

        with replacing(path) as temporary, closing(sqlite3.connect(temporary)) as database:
            database.executescript(f"pragma journal_mode = off; pragma synchronous = off;{_SCHEMA}")
            _fill(database, list(_visible_pages(version)))
            database.commit()

        for outdated in set(path.parent.iterdir()) - {path}:
            with suppress(OSError):  # Windows keeps a file that a server has open.
                outdated.unlink()
    return path


def _visible_pages(version: str) -> Iterator[tuple[Page, Collection]]:
    seen = set()
    for collection in collections_of(version):
        reference = collection.reference_for(version)
        for page in collection.pages():
            is_component = kind_of(page.path) is PageKind.COMPONENT
            if page.path not in seen and (not is_component or version_in(page.path) == reference):
                seen.add(page.path)
                yield page, collection


def _fill(connection: sqlite3.Connection, pages: list[tuple[Page, Collection]]) -> None:
    sentences: dict[str, dict[str, None]] = defaultdict(dict)
    for page, _ in pages:
        for name, sentence in page.describes:
            sentences[name][sentence] = None

    meanings: dict[str, int] = {}
    rows: dict[str, list[tuple[object, ...]]] = defaultdict(list)

    def meaning_id(text: str) -> int:
        return meanings.setdefault(text, len(meanings)) if text else NO_MEANING

    for number, (page, collection) in enumerate(pages):
        name = name_of(page.path)
        is_exact = collection.is_catalog and kind_of(page.path) is PageKind.COMPONENT
        version = collection.version if is_exact else version_in(page.path)
        about = (page.path, page.title, version, collection.origin.value, " ".join(page.aliases))
        rows["pages"].append((number, *about, msgspec.msgpack.encode(page)))

        title = indexed_words(f"{page.title} {name}")
        chunks = list(chunks_of(page))
        words: dict[bool, list[str]] = {False: [], True: []}
        for chunk in chunks:
            row, text = len(rows["chunks"]), indexed_words(chunk.text)
            place = ("\n".join(chunk.headings), chunk.anchor, chunk.text)
            rows["chunks"].append((row, number, chunk.is_row, meaning_id(chunk.meaning), *place))
            heading = chunk.text.split()[:1] if chunk.kind is BlockKind.OPTION else chunk.headings
            rows[_CHUNK_WORDS].append((row, title, indexed_words(" ".join(heading)), text))
            words[chunk.is_row].append(text)

        headings = " ".join(dict.fromkeys(each for chunk in chunks for each in chunk.headings))
        prose, listed = " ".join(words[False]), " ".join(words[True])
        rows[_PAGE_WORDS].append((number, title, indexed_words(headings), prose, listed))

        opening = [each.meaning for each in chunks if each.meaning and not each.is_row][:1]
        for topic in opening + [f"{page.title}: {sentence}" for sentence in sentences[name]]:
            rows["topics"].append((number, meaning_id(topic)))

    rows["links"] = list(_links([page for page, _ in pages]))
    rows["meanings"] = [
        (number, blake2b(text.encode(), digest_size=16).digest(), text)
        for text, number in meanings.items()
    ]
    for table, values in rows.items():
        if values:
            marks = ", ".join("?" * len(values[0]))
            connection.executemany(f"insert into {table} values ({marks})", values)

    for table in ("chunk_words", "page_words"):
        connection.execute(f"insert into {table} ({table}) values ('optimize')")


def _links(pages: list[Page]) -> Iterator[tuple[int, int]]:
    numbers = defaultdict(list)
    for number, page in enumerate(pages):
        numbers[name_of(page.path)].append(number)
    numbers.pop("index", None)

    for source, page in enumerate(pages):
        targets = (target for name in page.links for target in numbers[name])
        yield from ((source, target) for target in targets if target != source)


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

        chunks = self._columns("select page, is_row, meaning from chunks", 3)
        self.chunk_pages, self.chunk_is_row, self.chunk_meanings = chunks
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
        # Fetch all rows as one string, because a tuple for each row takes several times as long.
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
