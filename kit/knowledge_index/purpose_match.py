"""Scores pages and chunks by how well a query matches their purposes."""

from collections.abc import Sequence

import numpy as np

from kit.knowledge_index.index import Index, Scores

# What any purpose scores by chance. Only the rest counts.
_CHANCE_FOR_PAGE = 0.35
_CHANCE_FOR_PART = 0.3

_SHARPNESS = 12
_EVEN_ODDS = 0.55
"""With this score, a purpose is as likely to be meant as none of them is."""

_TIE_WEIGHTS = np.array([1, 1, 0.6])
"""In the order of `Tie`."""


class PurposeMatch:
    """How the words of one query match the purposes. Its methods add their meaning."""

    def __init__(self, index: Index, terms: Sequence[str], has_vectors: bool) -> None:
        self._index = index
        self._has_term = index.purposes_with(terms)

        rarities = np.log((len(index.purpose_pages) + 1) / (self._has_term.sum(axis=1) + 1))
        self._term_shares = rarities / (rarities.sum() or 1)
        of_query = np.einsum("t,tp->p", self._term_shares, self._has_term)
        # A purpose that says much more than the query is a special case of what it asks.
        of_purpose = np.minimum(self._has_term.sum(axis=0) / index.purpose_sizes, 1)
        self.words = np.sqrt(of_query * of_purpose) * (0.5 if has_vectors else 1.2)

    def of_pages(self, nearness: Scores) -> Scores:
        """Scores each page by its best purpose, given each purpose's nearness."""
        index = self._index
        scores = (nearness + self.words - _CHANCE_FOR_PAGE) * index.purpose_is_own
        best = np.zeros(len(index.pages))
        np.maximum.at(best, index.purpose_pages, scores)
        return best

    def words_of_pages(self) -> Scores:
        """Returns the share of the query's words that all of a page's purposes have together."""
        index = self._index
        shares = np.zeros(len(index.pages))
        for share, has_term in zip(self._term_shares, self._has_term, strict=True):
            shares[np.unique(index.purpose_pages[has_term & (index.purpose_is_own == 1)])] += share
        return shares

    def of_chunks(self, chunks: slice, nearness: Scores) -> Scores:
        """Scores each of a page's chunks by the best purpose that it serves."""
        return self._spread(chunks, nearness + self.words - _CHANCE_FOR_PART)

    def choice_of_chunks(self, chunks: slice, nearness: Scores) -> Scores:
        """Scores each chunk by the chance that the query means its purpose, of all on its page."""
        is_own = np.isin(self._index.purpose_pages, self._index.chunk_pages[chunks][:1])
        odds = np.exp(_SHARPNESS * (nearness + self.words - _EVEN_ODDS)) * is_own
        return self._spread(chunks, odds / (odds.sum() + 1))

    def is_for_whole_page(self, page: int, nearness: Scores) -> bool:
        """Says whether the page's best purpose is one of the whole page, and not of a part."""
        own = np.flatnonzero(self._index.purpose_pages == page)
        scores = (nearness + self.words)[own]
        is_met = scores.max(initial=0) > _CHANCE_FOR_PAGE
        return bool(is_met and own[scores.argmax()] not in self._index.tied_purposes)

    def served_by(self, chunks: slice) -> Scores:
        """Says for each of a page's chunks how closely it serves any purpose at all."""
        return self._spread(chunks, np.ones(len(self.words)))

    def _spread(self, chunks: slice, scores: Scores) -> Scores:
        index = self._index
        own = (chunks.start <= index.tied_chunks) & (index.tied_chunks < chunks.stop)
        weighed = scores[index.tied_purposes[own]] * _TIE_WEIGHTS[index.ties[own]]
        best = np.zeros(chunks.stop - chunks.start)
        np.maximum.at(best, index.tied_chunks[own] - chunks.start, weighed)
        return best
