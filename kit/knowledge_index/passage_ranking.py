"""Picks the passage of a page that explains what a query asks, rather than just naming it."""

from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from kit.knowledge_index.index import Index, Scores
from kit.knowledge_index.intent import asks_how
from kit.knowledge_index.pages import Listing, Passage
from kit.knowledge_index.words import is_mentioned, query_names, written_names

_BEST_ROWS = 3
_RELATED = 2
_ROW_MARGIN = 0.12
"""An option is shown beside a passage if it matches nearly as well as anything on the page."""

_LONGEST_LOOK_UP = 5


class Match(NamedTuple):
    """How a query matches each chunk of the index."""

    meaning: Scores
    words: Scores
    coverage: Scores
    combined: Scores


class PassageSignals(NamedTuple):
    """Each holds one score for each chunk of a page."""

    meaning: Scores
    words: Scores
    coverage: Scores
    section: Scores
    """The best match in its section, of which an answer shows more than the chunk."""

    option: Scores
    """Whether its section names the options whose descriptions match best."""

    has_route: Scores
    is_row: Scores
    is_opening: Scores
    is_pattern_row: Scores
    is_pattern_opening: Scores
    """These two correct the last two for an EIP, whose page opens with the problem it solves."""


# Fitted by `benchmarks/how_to_quality.py --fit`, in the order of the signals.
HYBRID_WEIGHTS = (6.0, 0.6, 4.7, 6.0, 5.7, 2.7, -0.8, -5.6, -6.2, 4.6)
BM25_WEIGHTS = (0.0, 3.3, 6.0, 9.8, 4.0, 1.8, -1.5, -4.5, -2.2, 4.7)


def passage_signals(index: Index, page: Listing, match: Match) -> PassageSignals:
    """Returns the signals of the chunks of one page."""
    chunks = index.chunks_of(page.number)
    is_pattern = "/eips/" in page.path
    texts = index.texts(chunks)
    sections = index.chunk_sections[chunks]
    is_row = index.chunk_is_row[chunks].astype(bool)
    combined = match.combined[chunks]

    def in_section(scores: Scores) -> Scores:
        best = np.zeros(sections.max() + 1)
        np.maximum.at(best, sections[~is_row], scores[~is_row])
        return np.where(is_row, scores, best[sections])

    option = np.zeros(len(texts))
    best_prose = combined[~is_row].max(initial=0)
    for row in [at for at in np.argsort(-combined) if is_row[at]][:_BEST_ROWS]:
        mentions = np.array([is_mentioned(texts[row].split()[0], text) for text in texts]) & ~is_row
        option = np.maximum(option, mentions * min(np.exp(6 * (combined[row] - best_prose)), 1))

    has_route = index.chunk_has_route[chunks].astype(float)
    return PassageSignals(
        meaning=match.meaning[chunks],
        words=match.words[chunks],
        coverage=in_section(match.coverage[chunks]),
        section=in_section(combined),
        option=(option + in_section(option)) / 2,
        has_route=(has_route + in_section(has_route)) / 2,
        is_row=is_row.astype(float),
        is_opening=(sections == 0).astype(float),
        is_pattern_row=is_row * float(is_pattern),
        is_pattern_opening=(sections == 0) * float(is_pattern),
    )


def best_passage(index: Index, page: Listing, query: str, match: Match, score: float) -> Passage:
    """Returns the page's best passage, with the options and the other sections that match."""
    chunks = index.chunks_of(page.number)
    if (row := _named_row(index, chunks, query)) is not None:
        return index.passage(chunks.start + row, score)

    weights = HYBRID_WEIGHTS if match.meaning.any() else BM25_WEIGHTS
    scores = np.dot(weights, passage_signals(index, page, match))
    best, *others = np.argsort(-scores, kind="stable") + chunks.start
    passage = index.passage(int(best), score)

    prose = [int(each) for each in others if not index.chunk_is_row[each]][: _RELATED * 3]
    headings = (index.passage(each, 0).headings[-1:] for each in prose)
    sections = dict.fromkeys(it[0] for it in headings if it and it != passage.headings[-1:])

    least = match.combined[chunks].max() - _ROW_MARGIN
    rows = (each for each in others if index.chunk_is_row[each] and match.combined[each] > least)
    options = tuple(index.passage(int(each), 0).text for each in islice(rows, _RELATED))
    return replace(passage, options=options, other_sections=tuple(sections)[:_RELATED])


def _named_row(index: Index, chunks: slice, query: str) -> int | None:
    """Returns the row of the option that the query looks up, counted from the page's start."""
    # A longer query must spell the name as Camel does: its words may stand together by chance.
    names = query_names(query) if len(query.split()) <= _LONGEST_LOOK_UP else written_names(query)
    if not names or asks_how(query):
        return None
    rows = np.flatnonzero(index.chunk_is_row[chunks])
    texts = index.texts(chunks) if len(rows) else []
    return next((int(row) for row in rows if texts[row].split()[0].lower() in names), None)
