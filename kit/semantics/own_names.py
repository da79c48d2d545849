"""Limits the comparisons of unknown names with the application's own, which grow as a square."""

from collections.abc import Hashable
from itertools import count

from kit.semantics.model import Semantics

MAX_COMPARISONS = 500_000

_FEW_NAMES = 500


def names_to_compare(semantics: Semantics, kind: Hashable, names: frozenset[str]) -> frozenset[str]:
    """Returns the names, or none of them once this run has passed the limit for their kind.

    A few names have no limit, so an answer that comes from them lasts beyond the run.
    """
    if len(names) <= _FEW_NAMES:
        return names
    earlier = next(semantics.queries.once((names_to_compare, kind), count))
    return names if earlier * len(names) <= MAX_COMPARISONS else frozenset()
