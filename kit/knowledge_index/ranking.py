"""Ranks pages by a weighted sum of signals: words, meaning, links and what the query asks for."""

import re
from functools import partial
from typing import NamedTuple

import numpy as np

from kit.knowledge_index.embedding import Embedder, Vectors
from kit.knowledge_index.index import Index, Scores
from kit.knowledge_index.intent import era_of, intent_of, without_setting
from kit.knowledge_index.pages import Listing, PageKind, Passage, is_explained
from kit.knowledge_index.passage_ranking import ApartFrom, Match, best_passage, coverage_of
from kit.knowledge_index.purpose_match import PurposeMatch
from kit.knowledge_index.similarity import Similarity
from kit.knowledge_index.words import (
    query_names,
    query_phrases,
    query_terms,
    spelled_out,
    without_trace_noise,
)
from kit.project.binding import release_of


class Nearness(NamedTuple):
    """How near a query is to the index's texts. Without vectors, all are zero."""

    texts: Scores
    whitened: Scores
    apart_from: ApartFrom | None


class Signals(NamedTuple):
    """The ranking signals. Each holds one score for each page."""

    passages: Scores
    """Its best passages, by words and meaning together. Several good ones count for more."""

    page_words: Scores
    page_phrases: Scores
    title_words: Scores
    """A correction: each passage's vector is made with the title, and so overrates it."""

    coverage: Scores
    """The largest share of the query's words that one passage has."""

    exact_words: Scores
    """Its best passage by words alone, if the query is just a name or a few keywords."""

    prose: Scores
    """Its nearest passage of prose, by meaning."""

    whitened_prose: Scores
    """The same, by what sets a text apart from Camel's other texts."""

    topic: Scores
    """How near its opening or its one-line description is."""

    whitened_topic: Scores
    purpose: Scores
    """How well the best of its purposes matches, by words and meaning together."""

    purpose_words: Scores

    links: Scores
    """How much other pages link to it, which favours main pages over similarly named ones."""

    cited: Scores
    """How much the pages that match link to it: they use the feature that it explains."""

    aside: Scores
    """Whether it only lists other pages, or is for an earlier major version not asked about."""

    niche: Scores
    """Whether it is for a component or format that has few links, and isn't named in the query."""

    unnamed_component: Scores
    """Whether it is for a component that the query doesn't name."""

    named_version: Scores
    asked_kind: Scores


# Fitted by `benchmarks/fit_ranking.py`, in the order of the signals.
HYBRID_WEIGHTS = (
    4.9,
    2.5,
    0.9,
    -1.1,
    2.8,
    3.0,
    2.8,
    3.8,
    4.7,
    3.5,
    4.5,
    2.3,
    0.3,
    1.8,
    -2.6,
    -0.8,
    -0.5,
    4.1,
    6.3,
)
BM25_WEIGHTS = (
    7.2,
    2.9,
    1.2,
    1.6,
    4.2,
    1.7,
    0.0,
    0.0,
    0.0,
    0.0,
    5.2,
    6.2,
    0.2,
    4.1,
    -3.0,
    -0.2,
    -1.0,
    3.4,
    5.4,
)

_LIST_OF_PAGES = re.compile(
    r"(?<![0-9])/index\.html|(-summary|/list|/enterprise-integration-patterns)\.html"
)
_ADD_ON = re.compile(r"-(component|dataformat)\.html|/others/")

_SHARPNESS = 15
_BEST_CHUNKS = 400
_LEAST_SIMILARITY = 0.35
"""A page that shares no word with the query needs this similarity to count as an answer."""


class Ranker:
    def __init__(self, index: Index, version: str) -> None:
        self.index = index
        self._version = version
        self._model: tuple[Embedder, Similarity] | None = None

        pages = index.pages
        self._kinds = np.array([page.kind.value for page in pages], str)
        self._eras = [era_of(page.path) for page in pages]
        self._is_list = np.array([bool(_LIST_OF_PAGES.search(page.path)) for page in pages], bool)
        major = release_of(version)[:1]
        self._is_old = np.array([() < era.release < major for era in self._eras], bool)

        # A link from a page that lists hundreds says little.
        self._link_shares = 1 / np.bincount(index.link_sources)[index.link_sources]
        self._links = np.log1p(5 * self._sum_over_links(self._link_shares)) / 3

        is_add_on = np.array([bool(_ADD_ON.search(page.path)) for page in pages], bool)
        self._obscurity = is_add_on * np.maximum(1 - self._links, 0)
        self._is_component = np.array([it.path.endswith("-component.html") for it in pages], bool)
        self._titles = [set(query_terms(page.title)) for page in pages]

    @property
    def has_vectors(self) -> bool:
        return self._model is not None

    def use(self, embedder: Embedder, vectors: Vectors) -> None:
        self._model = embedder, Similarity(self.index, vectors)

    def best_passages(self, query: str, limit: int, kind: PageKind | None = None) -> list[Passage]:
        """Returns the best passage of each of the best pages."""
        if not len(self.index.chunk_pages):
            return []

        signals, match = self.signals(query)
        scores = self._weighed(signals)

        is_similar = np.maximum(signals.prose, signals.topic) > _LEAST_SIMILARITY
        answers = is_similar | (signals.page_words + signals.page_phrases > 0)
        if kind:
            answers &= self._kinds == kind.value

        ranked = np.argsort(-scores, kind="stable")
        pages = (self.index.pages[page] for page in ranked[answers[ranked]][:limit])
        passages = (self._passage(it, query, match, scores[it.number]) for it in pages)
        return list(filter(None, passages))

    def _passage(self, page: Listing, query: str, match: Match, score: float) -> Passage | None:
        chunks, score = self.index.chunks_of(page.number), round(float(score), 2)
        if chunks.start == chunks.stop:
            return None

        # A query that only names a page gets its opening, not the shortest match.
        if set(query_terms(without_trace_noise(query))) <= set(query_terms(page.title)):
            return self.index.passage(chunks.start, score)
        if is_explained(page.path):
            return best_passage(self.index, page, query, match, score)
        return self.index.passage(chunks.start + int(match.combined[chunks].argmax()), score)

    def signals(self, query: str) -> tuple[Signals, Match]:
        """Returns the signals of each page, and how each chunk matches."""
        index = self.index
        query = without_setting(without_trace_noise(query), self._version)
        terms = query_terms(query)
        phrases = query_phrases(query) + query_names(query)

        # BM25 isn't divided by the best hit's, which would overrate a poor best hit.
        length = max(len(terms), 1) ** 0.5
        words, has_term = index.chunk_words(terms)
        words += index.chunk_bm25(phrases) / 2
        nearness = self.nearness(spelled_out(query))
        near, whitened = nearness.texts, nearness.whitened
        chunks = near[index.chunk_meanings] + words / length / 30 - 0.08 * index.chunk_is_row

        purposes = PurposeMatch(index, terms, self.has_vectors)
        unnamed = self._unnamed(terms)
        is_prose = 1 - index.chunk_is_row
        intent = intent_of(query)
        is_named = np.array(list(map(intent.names, self._eras)))
        is_asked = np.array([era.kind in intent.kinds for era in self._eras])
        is_short = len(query.split()) <= 3
        signals = Signals(
            passages=self._pooled(chunks),
            page_words=index.page_bm25(terms) / length / 5,
            page_phrases=index.page_bm25(phrases) / length / 5,
            title_words=index.title_bm25(terms) / length / 5,
            coverage=self.best_of_each_page(coverage_of(has_term)),
            exact_words=self.best_of_each_page(words) / (words.max() or 1) * is_short,
            prose=self.best_of_each_page(near[index.chunk_meanings] * is_prose),
            whitened_prose=self.best_of_each_page(whitened[index.chunk_meanings] * is_prose),
            topic=self.best_of_each_page(near[index.topic_meanings], index.topic_pages),
            whitened_topic=self.best_of_each_page(
                whitened[index.topic_meanings], index.topic_pages
            ),
            purpose=purposes.of_pages(whitened[index.purpose_meanings]),
            purpose_words=purposes.words_of_pages(),
            links=self._links,
            cited=np.zeros(len(index.pages)),
            aside=(self._is_list | self._is_old & ~is_named).astype(float),
            niche=self._obscurity * unnamed,
            unnamed_component=self._is_component * unnamed,
            named_version=is_named.astype(float),
            asked_kind=is_asked.astype(float),
        )
        match = Match(
            terms=terms,
            has_term=has_term,
            words=words / length / 30,
            combined=chunks,
            whitened=whitened,
            purposes=purposes,
            apart_from=nearness.apart_from,
        )
        return signals._replace(cited=self._cited(self._weighed(signals))), match

    def nearness(self, query: str) -> Nearness:
        if self._model is None:
            zeros = np.zeros(len(self.index.digests) + 1)
            return Nearness(zeros, zeros, None)

        embedder, similarity = self._model
        vector = embedder.embed([query])[0]
        apart_from = partial(similarity.apart_from, vector)
        whitened = similarity.to_whitened_texts(vector)
        return Nearness(similarity.to_texts(vector), whitened, apart_from)

    def best_of_each_page(self, scores: Scores, pages: np.ndarray | None = None) -> Scores:
        best = np.zeros(len(self.index.pages))
        np.maximum.at(best, self.index.chunk_pages if pages is None else pages, scores)
        return best

    def _unnamed(self, terms: list[str]) -> Scores:
        """Returns the share of each title's words that the query doesn't have."""
        named = {*terms, *(term.removesuffix("s") for term in terms)}
        return np.array([len(title - named) / (len(title) or 1) for title in self._titles])

    def _weighed(self, signals: Signals) -> Scores:
        weights = HYBRID_WEIGHTS if self.has_vectors else BM25_WEIGHTS
        return np.asarray(np.dot(weights, signals), float)

    def _cited(self, scores: Scores) -> Scores:
        chances = np.exp((scores - scores.max()) / 2)
        votes = chances[self.index.link_sources] / chances.sum() * np.sqrt(self._link_shares)
        return np.sqrt(self._sum_over_links(votes))

    def _sum_over_links(self, votes: Scores) -> Scores:
        return np.bincount(self.index.link_targets, votes, len(self.index.pages)).astype(float)

    def _pooled(self, chunks: Scores) -> Scores:
        """Returns a soft maximum over each page's chunks that are among the best of all."""
        floor = np.sort(chunks)[-_BEST_CHUNKS:][0]
        weights = np.exp(np.minimum(chunks - floor, 40) * _SHARPNESS) * (chunks > floor)
        sums = np.bincount(self.index.chunk_pages, weights, len(self.index.pages))
        return np.asarray(np.log1p(sums) / _SHARPNESS, float)
