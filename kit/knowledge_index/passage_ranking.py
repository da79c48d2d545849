"""Ranks the chunks of a page by how likely they are to explain what a query asks."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from kit.knowledge_index.index import Index, Scores
from kit.knowledge_index.index_tables import NO_MEANING
from kit.knowledge_index.intent import asks_how
from kit.knowledge_index.pages import Listing, Passage
from kit.knowledge_index.purpose_match import PurposeMatch
from kit.knowledge_index.words import (
    is_mentioned,
    name_share,
    query_names,
    query_terms,
    written_names,
)

_BEST_ROWS = 3
_MOST_PASSAGES = 16
_LEAST_CHANCE = 0.004
_LEAST_ROW_CHANCE = 0.0002
"""A row is short, so it is worth showing even if it is unlikely to answer."""

_LEAST_SIMILARITY = 0.1
"""A chunk that shares no word with the query needs this similarity to be shown."""

_LONGEST_LOOK_UP = 5

ApartFrom = Callable[[int, NDArray[np.int64]], Scores]
"""`Similarity.apart_from` for one query."""


class Match(NamedTuple):
    """How a query matches each chunk of the index."""

    terms: Sequence[str]
    has_term: NDArray[np.bool_]
    """A row for each of the query's words."""

    words: Scores
    combined: Scores
    whitened: Scores
    """Its whitened cosine with each of the index's texts."""

    purposes: PurposeMatch
    apart_from: ApartFrom | None


class PassageSignals(NamedTuple):
    """Each holds one score for each chunk of a page."""

    meaning: Scores
    """How near it is to the query without the page's title, which all of its chunks share."""

    heading: Scores
    """The same for its heading alone."""

    whitened: Scores
    purpose: Scores
    """How well the best purpose that it serves matches."""

    chosen_purpose: Scores
    has_purpose: Scores
    """A correction: a chunk whose purposes don't match is less likely than one that has none."""

    name: Scores
    """For an option's row, the share of its name's words that the query has."""

    words: Scores
    coverage: Scores
    """Its share of the query's words. Those that are rare on this page count most."""

    option: Scores
    """Whether its section names the options whose descriptions match best."""

    length: Scores
    has_code: Scores
    has_route: Scores
    is_row: Scores
    is_opening: Scores
    is_pattern_opening: Scores
    """A correction: the page of an EIP opens with the problem that it solves."""


# Fitted by `benchmarks/fit_ranking.py`, in the order of the signals.
HYBRID_WEIGHTS = (5.3, 0.5, 2.3, 4.3, 2.5, -0.8, 1.0, 2.7, 3.1, 2.7, 0.8, 0.6, 0.5, -1.0, -2.4, 0.8)
BM25_WEIGHTS = (0.0, 0.0, 0.0, 5.0, 2.0, 0.2, 2.0, 6.6, 4.2, 2.2, 0.6, 0.6, 0.5, -1.1, -3.9, 0.1)


def coverage_of(has_term: NDArray[np.bool_]) -> Scores:
    """Returns each chunk's share of the terms, weighted by their rarity among these chunks."""
    has_term = has_term[has_term.any(axis=1)]
    rarities = np.log1p(has_term.shape[1] / has_term.sum(axis=1))
    return np.asarray(np.einsum("t,tc->c", rarities, has_term) / (rarities.sum() or 1), float)


def passage_signals(index: Index, page: Listing, match: Match) -> PassageSignals:
    """Returns the signals of the chunks of one page."""
    chunks = index.chunks_of(page.number)
    texts = index.texts(chunks)
    sections = index.chunk_sections[chunks]
    is_row = index.chunk_is_row[chunks].astype(bool)
    combined = match.combined[chunks]

    def with_section(scores: Scores) -> Scores:
        best = np.zeros(sections.max() + 1)
        np.maximum.at(best, sections[~is_row], scores[~is_row])
        return np.where(is_row, scores, (scores + best[sections]) / 2)

    def nearness(meanings: NDArray[np.int64]) -> Scores:
        title = int(index.title_meanings[page.number])
        return match.apart_from(title, meanings) if match.apart_from else np.zeros(len(meanings))

    option = np.zeros(len(texts))
    best_prose = combined[~is_row].max(initial=0)
    for row in [at for at in np.argsort(-combined) if is_row[at]][:_BEST_ROWS]:
        name = texts[row].split()[0]
        mentions = np.array([is_mentioned(name, text) for text in texts]) & ~is_row
        option = np.maximum(option, mentions * min(np.exp(6 * (combined[row] - best_prose)), 1))

    # A chunk that is only code has no vector, so its heading stands for it.
    meanings, headings = index.chunk_meanings[chunks], index.heading_meanings[chunks]
    meanings = np.where(meanings == NO_MEANING, headings, meanings)

    is_own = index.purpose_pages == page.number
    purposes = np.zeros(len(is_own))
    purposes[is_own] = nearness(index.purpose_meanings[is_own])
    whitened_purposes = match.whitened[index.purpose_meanings]

    asked = set(match.terms) - set(query_terms(page.title))
    names = (text.split()[0] if row else "" for text, row in zip(texts, is_row, strict=True))
    return PassageSignals(
        meaning=nearness(meanings),
        heading=nearness(headings),
        whitened=match.whitened[meanings],
        purpose=match.purposes.of_chunks(chunks, purposes),
        chosen_purpose=match.purposes.choice_of_chunks(chunks, (purposes + whitened_purposes) / 2),
        has_purpose=match.purposes.served_by(chunks),
        name=np.array([name_share(name, asked) for name in names]),
        words=match.words[chunks],
        coverage=coverage_of(match.has_term[:, chunks]),
        option=with_section(option),
        length=np.log1p(list(map(len, texts))),
        has_code=np.array(["```" in text for text in texts], float),
        has_route=with_section(index.chunk_has_route[chunks].astype(float)),
        is_row=is_row.astype(float),
        is_opening=(sections == 0).astype(float),
        is_pattern_opening=(sections == 0) * float("/eips/" in page.path),
    )


def best_passage(index: Index, page: Listing, query: str, match: Match, score: float) -> Passage:
    """Returns the page's best chunk, with the places of the others that may answer."""
    chunks = index.chunks_of(page.number)
    if (row := _named_row(index, chunks, query)) is not None:
        return index.passage(chunks.start + row, score)

    weights = HYBRID_WEIGHTS if match.apart_from else BM25_WEIGHTS
    signals = passage_signals(index, page, match)
    scores = np.dot(weights, signals)
    chances = np.exp(scores - scores.max())
    chances /= chances.sum()

    is_row = index.chunk_is_row[chunks]
    others = np.argsort(-scores, kind="stable").tolist()
    best = others[0]
    # A question about what the whole page is for needs an explanation before any option.
    if match.purposes.is_for_whole_page(page.number, match.whitened[index.purpose_meanings]):
        best = next((at for at in others if not is_row[at]), best)
    others.remove(best)

    matches = (signals.coverage > 0) | (signals.meaning > _LEAST_SIMILARITY)
    others = [at for at in others if matches[at]]
    rows = [at for at in others if is_row[at] and chances[at] >= _LEAST_ROW_CHANCE]
    passages = [at for at in others if not is_row[at] and chances[at] >= _LEAST_CHANCE]
    likely = (best, *passages[:_MOST_PASSAGES], *rows[:_BEST_ROWS])
    spans = tuple(index.span(chunks.start + at, float(chances[at])) for at in likely)
    return replace(index.passage(chunks.start + best, score), spans=spans)


def _named_row(index: Index, chunks: slice, query: str) -> int | None:
    """Returns the row of the option that the query looks up, counted from the page's start."""
    # A longer query must spell the name as Camel does: its words may stand together by chance.
    names = query_names(query) if len(query.split()) <= _LONGEST_LOOK_UP else written_names(query)
    if not names or asks_how(query):
        return None
    rows = np.flatnonzero(index.chunk_is_row[chunks])
    texts = index.texts(chunks) if len(rows) else []
    return next((int(row) for row in rows if texts[row].split()[0].lower() in names), None)
