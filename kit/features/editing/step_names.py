"""Describes the names that can be written in a step, from the catalog's models."""

from functools import lru_cache

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.features.editing.candidates import (
    Candidate,
    CandidateKind,
    entry_candidate,
    option_candidate,
)


def name_in_step(catalog: Catalog, owner: str, name: str, model: str = "") -> Candidate:
    """Describes an option of the step `owner`, or the child step whose model is named."""
    parent = catalog.described(Kind.MODEL, owner) if owner else None
    option = parent.options.get(name) if parent else None
    if model and (entry := _models(catalog).get(model)) and not (option and option.description):
        return entry_candidate(entry, CandidateKind.STEP, name=name)
    if option:
        return option_candidate(option)
    return Candidate(name, CandidateKind.OPTION)


@lru_cache(maxsize=8)
def _models(catalog: Catalog) -> dict[str, Entry]:
    return {entry.name: entry for entry in catalog.summaries(Kind.MODEL)}
