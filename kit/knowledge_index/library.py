"""The documentation of one Camel version, open for searching and reading."""

import math
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from kit.catalog_data.entries import Provenance
from kit.errors import UnavailableError
from kit.knowledge_index import building
from kit.knowledge_index.collection import knowledge_folder, stamps
from kit.knowledge_index.embedding import (
    Embedder,
    Reranker,
    VectorStore,
    load_embedder,
    load_reranker,
)
from kit.knowledge_index.index import Index, built_index, collections_of, index_path, used_for
from kit.knowledge_index.pages import Listing, Page, PageKind, Passage
from kit.knowledge_index.ranking import Ranker
from kit.knowledge_index.refreshing import (
    Missing,
    catalog_source,
    is_due,
    missing_of,
    refresh,
    sources_of,
)
from kit.maven.repositories import Repositories

_SECONDS_BETWEEN_CHECKS = 2
_SECONDS_BETWEEN_STARTS = 30

_ENOUGH_VECTORS = 0.97
"""The share that hybrid search needs, so that a few new pages don't switch it off."""

_RERANKED = 12
_RERANKER_WEIGHT = 0.2


class Mode(StrEnum):
    BM25 = "bm25"
    HYBRID = "hybrid"
    RERANKED = "reranked"


class Library:
    """One version's index, with its search models. Use `opened` to get one."""

    def __init__(self, version: str, repositories: Repositories) -> None:
        self.version = version
        self.missing: tuple[Missing, ...] = ()
        """The sources and models that it would use, if they were available."""

        self.provenance: tuple[Provenance, ...] = ()

        self._repositories = repositories
        self._fingerprint: object = None
        self._checked_at = self._started_at = -math.inf
        self._embedder: Embedder | None = None
        self._reranker: Reranker | None = None
        self._is_embedded = False

        self._fetch_jars()
        self.ranker = Ranker(Index(built_index(version)), version)

    @property
    def pages(self) -> list[Listing]:
        return self.ranker.index.pages

    @property
    def mode(self) -> Mode:
        if self._reranker:
            return Mode.RERANKED
        return Mode.HYBRID if self.ranker.has_vectors else Mode.BM25

    def content(self, page: Listing) -> Page:
        return self.ranker.index.content(page)

    def search(self, query: str, limit: int, kind: PageKind | None = None) -> list[Passage]:
        """Returns one passage for each page, the best first."""
        if self._reranker is None:
            return self.ranker.best_passages(query, limit, kind)

        passages = self.ranker.best_passages(query, max(limit, _RERANKED), kind)
        texts = [f"{', '.join((p.page.title, *p.headings))}: {p.text}" for p in passages]
        scores = self._reranker.scores(query, texts) * _RERANKER_WEIGHT if texts else ()
        rescored = (
            replace(each, score=round(each.score + more, 2))
            for each, more in zip(passages, map(float, scores), strict=True)
        )
        return sorted(rescored, key=lambda passage: -passage.score)[:limit]

    def catch_up(self, needs_vectors: bool) -> None:
        """Loads what other processes have built, and starts the builder if work is left."""
        is_recent = time.monotonic() - self._checked_at < _SECONDS_BETWEEN_CHECKS
        if is_recent and self._fingerprint == (stamps(), needs_vectors):
            return

        self._fetch_jars()
        self._fingerprint = stamps(), needs_vectors
        wanted = index_path(self.version)
        # While the builder is at work on a newer index, the old one goes on answering.
        if wanted != self.ranker.index.path and (wanted.is_file() or not building.is_running()):
            self.ranker = Ranker(Index(built_index(self.version)), self.version)
            self._is_embedded = False

        sources = sources_of(self.version)
        self.missing = missing_of(sources, self._repositories)
        used = used_for(self.version)
        self.provenance = tuple(dict.fromkeys(each.provenance for each in used if each.provenance))

        is_online = not self._repositories.offline
        has_work = is_online and any(is_due(source, self._repositories) for source in sources)
        if needs_vectors and self.pages:
            has_work |= self._load_models()
        if has_work and time.monotonic() - self._started_at > _SECONDS_BETWEEN_STARTS:
            self._started_at = time.monotonic()
            building.start_in_background(self.version, self._repositories)
        self._checked_at = time.monotonic()

    def _fetch_jars(self) -> None:
        """Fetches the version's catalog if nothing else covers it. Offline, reads local jars."""
        if not any(each.covers(self.version) for each in collections_of(self.version)):
            refresh([catalog_source(self.version)], self._repositories)
        if self._repositories.offline:
            jars = [source for source in sources_of(self.version) if source.lifetime is None]
            refresh(jars[1:], self._repositories)

    def _load_models(self) -> bool:
        """Loads the models and vectors, and says whether the builder has work left."""
        try:
            self._embedder = self._embedder or load_embedder(may_download=False, threads=1)
            self._is_embedded = self._is_embedded or self._load_vectors(self._embedder)
            self._reranker = self._reranker or load_reranker(may_download=False)
        except UnavailableError as error:
            failure = building.last_failure()
            is_coming = building.is_enabled() and not self._repositories.offline and not failure
            reason = "it is being fetched" if is_coming else failure or str(error)
            self.missing += (Missing("the search model", reason),)
            return is_coming or (self._embedder is not None and not self._is_embedded)
        return not self._is_embedded

    def _load_vectors(self, embedder: Embedder) -> bool:
        """Loads the vectors if enough of them exist, and says whether all do."""
        store = VectorStore(embedder.name)
        digests = self.ranker.index.digests
        done = len(store.digests().intersection(digests))

        is_complete = done == len(digests)
        if is_complete or (done >= len(digests) * _ENOUGH_VECTORS and not self.ranker.has_vectors):
            self.ranker.use(embedder, store.matrix(digests, embedder.embed(["width"]).shape[1]))
        if not self.ranker.has_vectors:
            rest = "are being built" if building.is_enabled() else "need 'kit docs index'"
            reason = f"{done:,} of {len(digests):,} are there, and the rest {rest}"
            self.missing += (Missing("the vectors", building.last_failure() or reason),)
        return is_complete


_in_use = threading.Lock()


@lru_cache(maxsize=2)
def _library(version: str, repositories: Repositories, folder: Path) -> Library:
    return Library(version, repositories)


@contextmanager
def opened(
    version: str, repositories: Repositories, needs_vectors: bool = True
) -> Iterator[Library]:
    """Yields the version's library to one thread at a time, and keeps it for the next call."""
    used: list[Library] = []

    def ready() -> Library:
        library = _library(version, repositories, knowledge_folder())
        used.append(library)
        library.catch_up(needs_vectors)
        return library

    def discard() -> None:
        _library.cache_clear()
        while used:
            used.pop().ranker.index.close()
        try:
            index_path(version).unlink(missing_ok=True)
        except OSError as error:  # On Windows, another server may have it open.
            raise UnavailableError(f"the damaged index can't be deleted: {error}") from error

    with _in_use:
        try:
            library = ready()
        except sqlite3.DatabaseError:
            discard()
            library = ready()

        try:
            yield library
        except sqlite3.DatabaseError as error:
            discard()
            raise UnavailableError("the index was damaged; the next call rebuilds it") from error
