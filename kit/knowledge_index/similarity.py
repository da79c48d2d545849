"""Compares a query's vector with the vectors of an index."""

import numpy as np
from numpy.typing import NDArray

from kit.knowledge_index.embedding import Vectors
from kit.knowledge_index.index import Index, Scores

_TINY = 1e-9


class Similarity:
    """The vectors of an index. The last is zero, and stands for a chunk that has none."""

    def __init__(self, index: Index, vectors: Vectors) -> None:
        self._vectors = vectors

        prose = vectors[index.chunk_meanings[index.chunk_is_row == 0]]
        prose = prose[prose.any(axis=1)]
        self._mean = prose.sum(axis=0) / max(len(prose), 1)
        prose -= self._mean
        variances, axes = np.linalg.eigh(prose.T @ prose / max(len(prose), 1))
        # Adding the mean variance keeps the axes that hold only noise from being magnified.
        self._whitening = axes / np.sqrt(variances + variances.mean() + _TINY)

        whitened = vectors @ self._whitening
        whitened -= self._mean @ self._whitening
        lengths = np.sqrt(np.einsum("td,td->t", whitened, whitened))
        self._whitened_scales = vectors.any(axis=1) / (lengths + _TINY)

    def to_texts(self, query: Vectors) -> Scores:
        return _cosines(self._vectors, query)

    def to_whitened_texts(self, query: Vectors) -> Scores:
        """Returns the cosines after whitening, which plays down what most of Camel's texts share.

        To a general model, any two texts about routes and messages are alike.
        """
        # Whitening the query twice saves keeping a whitened copy of every vector.
        once = _unit(np.einsum("d,de->e", query - self._mean, self._whitening))
        twice = np.einsum("de,e->d", self._whitening, once)
        products = _cosines(self._vectors, twice) - self._mean @ twice
        return np.asarray(products * self._whitened_scales, float)

    def apart_from(self, query: Vectors, subject: int, texts: NDArray[np.int64]) -> Scores:
        """Returns the cosines of some texts and what the query says besides the subject's text."""
        known = self._vectors[subject]
        return _cosines(self._vectors[texts], _unit(query - (query @ known) * known))


def _cosines(vectors: Vectors, query: Vectors) -> Scores:
    # einsum keeps to one thread, where BLAS would wake and spin several for 2 ms of work.
    return np.asarray(np.einsum("td,d->t", vectors, query), float)


def _unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / (lengths + _TINY), np.float32)
