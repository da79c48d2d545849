"""All the advisories that are available, each from its newest source."""

from msgspec.structs import replace

from kit.catalog_data.entries import Provenance
from kit.errors import UnavailableError
from kit.knowledge_index.advisories.advisory import Advisory
from kit.knowledge_index.collection import Origin, stored_collections
from kit.knowledge_index.refreshing import Missing, advisory_sources, missing_of, refresh
from kit.maven.repositories import Repositories
from kit.record import Record


class KnownAdvisories(Record, frozen=True):
    advisories: tuple[Advisory, ...]
    date: str
    """Later advisories are unknown. Empty if the only source is a folder that gives no dates."""

    sources: tuple[str, ...]
    missing: tuple[Missing, ...]
    provenance: tuple[Provenance, ...]

    is_current: bool
    """Whether the site was read within the last day, so that the list is complete."""


def known_advisories(repositories: Repositories, version: str | None = None) -> KnownAdvisories:
    """Refreshes what is over a day old. Raises UnavailableError if no source is available.

    A `version` that is newer than kit's default adds the advisories of its own catalog.
    """
    sources = advisory_sources(version)
    refresh(sources, repositories)
    missing = missing_of(sources, repositories)

    holders = [each for each in stored_collections() if each.advisories]
    holders.sort(key=lambda each: (each.date, each.origin is Origin.SITE_ADVISORIES))
    if not holders:
        causes = "; ".join(f"{each.source}: {each.reason}" for each in missing)
        raise UnavailableError(f"no security advisories are available ({causes})")

    merged: dict[str, Advisory] = {}
    for holder in holders:
        for advisory in holder.advisories:
            older = merged.get(advisory.cve, advisory)
            # A page in a layout that kit doesn't know must not hide what is known already.
            newer = advisory if advisory.affected else older
            merged[advisory.cve] = replace(newer, date=newer.date or older.date)

    # A folder with a few recent advisories doesn't make the rest recent.
    whole = [
        e for e in holders if e.origin is not Origin.FOLDER or len(e.advisories) == len(merged)
    ]
    return KnownAdvisories(
        tuple(merged.values()),
        max((each.date for each in whole), default=""),
        tuple(dict.fromkeys(each.label for each in reversed(holders))),
        missing,
        tuple(each.provenance for each in holders if each.provenance),
        is_current=all(each.source != sources[-1].label for each in missing),
    )
