"""Compiles a Camel version's pages into one SQLite file, which never changes afterwards."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from hashlib import blake2b, sha256
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from kit.cache import locked
from kit.catalog_data.derived import code_version
from kit.files import replacing
from kit.knowledge_index.chunks import Chunk, chunks_of
from kit.knowledge_index.collection import (
    Collection,
    Origin,
    knowledge_folder,
    stamps,
    stored_collections,
)
from kit.knowledge_index.pages import BlockKind, Page, PageKind, kind_of, name_of, version_in
from kit.knowledge_index.words import indexed_words

if TYPE_CHECKING:
    from sqlite_utils import Database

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
NO_MEANING = -1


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

    from sqlite_utils import Database

    with locked(path.parent):
        if (path := index_path(version)).is_file():
            return path

        with replacing(path) as temporary, closing(Database(temporary)) as database:
            database.executescript(f"pragma journal_mode = off; pragma synchronous = off;{_SCHEMA}")
            _fill(database, list(_visible_pages(version)))
            database.conn.commit()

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


def _fill(database: "Database", pages: list[tuple[Page, Collection]]) -> None:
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

        chunks = list(chunks_of(page))
        for chunk in chunks:
            place = ("\n".join(chunk.headings), chunk.anchor, chunk.text)
            ids = (len(rows["chunks"]), number, chunk.is_row, meaning_id(chunk.meaning))
            rows["chunks"].append((*ids, *place))

        opening = [each.meaning for each in chunks if each.meaning and not each.is_row][:1]
        for topic in opening + [f"{page.title}: {sentence}" for sentence in sentences[name]]:
            rows["topics"].append((number, meaning_id(topic)))

        _index_words(database, page, number, chunks, len(rows["chunks"]) - len(chunks))

    rows["links"] = list(_links([page for page, _ in pages]))
    rows["meanings"] = [
        (number, blake2b(text.encode(), digest_size=16).digest(), text)
        for text, number in meanings.items()
    ]
    for table, values in rows.items():
        marks = ", ".join("?" * len(database.table(table).columns))
        database.conn.executemany(f"insert into {table} values ({marks})", values)

    for table in ("chunk_words", "page_words"):
        database.conn.execute(f"insert into {table} ({table}) values ('optimize')")


def _links(pages: list[Page]) -> Iterator[tuple[int, int]]:
    numbers = defaultdict(list)
    for number, page in enumerate(pages):
        numbers[name_of(page.path)].append(number)
    numbers.pop("index", None)

    for source, page in enumerate(pages):
        targets = (target for name in page.links for target in numbers[name])
        yield from ((source, target) for target in targets if target != source)


def _index_words(
    database: "Database", page: Page, number: int, chunks: list[Chunk], first: int
) -> None:
    title = indexed_words(" ".join((page.title, name_of(page.path))))
    texts = [indexed_words(chunk.text) for chunk in chunks]

    def heading_of(chunk: Chunk) -> str:
        is_option = chunk.kind is BlockKind.OPTION
        return indexed_words(" ".join(chunk.text.split()[:1] if is_option else chunk.headings))

    database.conn.executemany(
        "insert into chunk_words (rowid, title, headings, text) values (?, ?, ?, ?)",
        ((first + at, title, heading_of(chunk), texts[at]) for at, chunk in enumerate(chunks)),
    )

    headings = dict.fromkeys(heading for chunk in chunks for heading in chunk.headings)
    prose = " ".join(text for text, chunk in zip(texts, chunks, strict=True) if not chunk.is_row)
    listed = " ".join(text for text, chunk in zip(texts, chunks, strict=True) if chunk.is_row)
    database.conn.execute(
        "insert into page_words (rowid, title, headings, prose, rows) values (?, ?, ?, ?, ?)",
        (number, title, indexed_words(" ".join(headings)), prose, listed),
    )
