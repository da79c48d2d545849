"""The tables of a documentation index, and how pages are written into them."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import blake2b

import msgspec

from kit.knowledge_index.chunks import Chunk, chunks_of
from kit.knowledge_index.collection import (
    Collection,
)
from kit.knowledge_index.pages import (
    BlockKind,
    Loan,
    Page,
    PageKind,
    is_explained,
    kind_of,
    name_of,
    version_in,
)
from kit.knowledge_index.purposes import Purposes, borrowed_parts, purposes_of, ties_of
from kit.knowledge_index.words import indexed_words, query_terms, spelled_out

_SCHEMA = """
    create table pages (
        id integer primary key, path text, title text, version text, source text, aliases text,
        loan blob, content blob, title_meaning integer);
    create table links (source integer, target integer);
    create table chunks (
        id integer primary key, page integer, is_row integer, meaning integer, has_route integer,
        heading_meaning integer, section integer, start integer, stop integer,
        headings text, anchor text, text text);
    -- The texts to embed, each once, and those of them that say what a page is about.
    create table meanings (id integer primary key, digest blob, text text);
    create table topics (page integer, meaning integer);
    -- The sentences of purposes/, and the chunks that serve each.
    create table purposes (
        id integer primary key, page integer, meaning integer, is_own integer, words integer);
    create table ties (purpose integer, chunk integer, tie integer);
    create virtual table purpose_words using fts5(text, content='', tokenize='porter unicode61');
    create virtual table chunk_words using fts5(
        title, headings, text, content='', tokenize='porter unicode61');
    create virtual table page_words using fts5(
        title, headings, prose, rows, content='', tokenize='porter unicode61');
"""
_CHUNK_WORDS = "chunk_words (rowid, title, headings, text)"
_PAGE_WORDS = "page_words (rowid, title, headings, prose, rows)"
_PURPOSE_WORDS = "purpose_words (rowid, text)"
NO_MEANING = -1

IndexedPage = tuple[Page, Collection, Loan | None]


def write_tables(connection: sqlite3.Connection, pages: list[IndexedPage]) -> None:
    connection.executescript(f"pragma journal_mode = off; pragma synchronous = off;{_SCHEMA}")
    sentences: dict[str, dict[str, None]] = defaultdict(dict)
    for page, *_ in pages:
        for name, sentence in page.describes:
            sentences[name][sentence] = None

    meanings: dict[str, int] = {}
    rows: dict[str, list[tuple[object, ...]]] = defaultdict(list)

    def meaning_id(text: str) -> int:
        return meanings.setdefault(text, len(meanings)) if text else NO_MEANING

    for number, (page, collection, loan) in enumerate(pages):
        name = name_of(page.path)
        is_exact = collection.is_catalog and kind_of(page.path) is PageKind.COMPONENT
        version = collection.version if is_exact else version_in(page.path)
        about = (page.path, page.title, version, collection.origin.value, " ".join(page.aliases))
        stored = map(msgspec.msgpack.encode, (loan, page))
        explains = is_explained(page.path)
        rows["pages"].append((number, *about, *stored, meaning_id(page.title * explains)))

        title = indexed_words(f"{page.title} {name}")
        chunks = list(chunks_of(page))
        purposes = purposes_of(name)
        for sentence, term, is_own, ties in _tied(purposes, chunks):
            row, first = len(rows["purposes"]), len(rows["chunks"])
            size = len(query_terms(sentence))
            rows["purposes"].append((row, number, meaning_id(sentence), is_own, size))
            rows[_PURPOSE_WORDS].append((row, indexed_words(f"{sentence} {term}")))
            rows["ties"] += [(row, first + at, tie) for at, tie in ties]

        words: dict[bool, list[str]] = {False: [], True: []}
        for chunk in chunks:
            row, text = len(rows["chunks"]), indexed_words(chunk.text)
            own_heading = "".join(chunk.headings[-1:]) if explains and not chunk.is_row else ""
            heading_meaning = meaning_id(spelled_out(own_heading).replace("`", ""))
            traits = (chunk.is_row, meaning_id(chunk.meaning), chunk.has_route, heading_meaning)
            place = (chunk.span.section, chunk.span.start, chunk.span.stop)
            shown = ("\n".join(chunk.headings), chunk.anchor, chunk.text)
            rows["chunks"].append((row, number, *traits, *place, *shown))
            heading = chunk.text.split()[:1] if chunk.kind is BlockKind.OPTION else chunk.headings
            if chunk is chunks[0]:
                heading = (*heading, *purposes.page)
            rows[_CHUNK_WORDS].append((row, title, indexed_words(" ".join(heading)), text))
            words[chunk.is_row].append(text)

        headings = " ".join(dict.fromkeys(each for chunk in chunks for each in chunk.headings))
        headings = " ".join((headings, *purposes.page))
        prose, listed = " ".join(words[False]), " ".join(words[True])
        rows[_PAGE_WORDS].append((number, title, indexed_words(headings), prose, listed))

        opening = [each.meaning for each in chunks if each.meaning and not each.is_row][:1]
        described = [f"{page.title}: {sentence}" for sentence in sentences[name]]
        for topic in (*opening, *described, *purposes.page):
            rows["topics"].append((number, meaning_id(topic)))

    rows["links"] = list(_links([page for page, *_ in pages]))
    rows["meanings"] = [
        (number, blake2b(text.encode(), digest_size=16).digest(), text)
        for text, number in meanings.items()
    ]
    for table, values in rows.items():
        if values:
            marks = ", ".join("?" * len(values[0]))
            connection.executemany(f"insert into {table} values ({marks})", values)

    for table in ("chunk_words", "page_words", "purpose_words"):
        connection.execute(f"insert into {table} ({table}) values ('optimize')")


def _tied(
    purposes: Purposes, chunks: Sequence[Chunk]
) -> Iterator[tuple[str, str, bool, list[tuple[int, int]]]]:
    """Yields each sentence, its term, whether it is the page's own, and its chunks."""
    yield from ((sentence, "", True, []) for sentence in purposes.page)
    for parts, is_own in ((purposes.parts, True), (borrowed_parts(purposes), False)):
        for term, sentences in parts.items():
            if ties := [(at, tie.value) for at, tie in ties_of(term, chunks)]:
                yield from ((sentence, term, is_own, ties) for sentence in sentences)


def _links(pages: list[Page]) -> Iterator[tuple[int, int]]:
    numbers = defaultdict(list)
    for number, page in enumerate(pages):
        numbers[name_of(page.path)].append(number)
    numbers.pop("index", None)

    for source, page in enumerate(pages):
        targets = (target for name in page.links for target in numbers[name])
        yield from ((source, target) for target in targets if target != source)
