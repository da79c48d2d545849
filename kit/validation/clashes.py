"""Finds steps that claim the same thing, such as an id or an address, in one Camel context."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from kit.routes.walk import Visit
from kit.semantics.builder_runs import BuilderRuns
from kit.semantics.model import Semantics
from kit.semantics.route_loading import RouteLoading
from kit.sources.text import Text
from kit.validation.report import Level

K = TypeVar("K")

_MAX_COMPARED = 20

Claim = tuple[Text, Visit]


class Clash(NamedTuple):
    at: Text
    visit: Visit
    other: Text
    level: Level | None
    cause: str = ""

    @property
    def other_place(self) -> str:
        line, source = self.other.position()[0], self.other.source
        place = f"line {line}" if source is self.at.source else f"{source.path.name}:{line}"
        return place + self.cause


def clashes(groups: Mapping[K, list[Claim]], semantics: Semantics) -> Iterator[tuple[K, Clash]]:
    """Yields each later claim of a group with the earlier one that it conflicts with.

    If they are in two files, it also yields the pair the other way round, as either may be new.

    A claim also conflicts with itself if two builders run it, as those with one base class do.
    """
    if not any(len(same) > 1 or same[0][1].file.builders for same in groups.values()):
        return

    runs = semantics.once(BuilderRuns)
    for key, claims in groups.items():
        if len(claims) > 1 or runs.is_shared(claims[0][1]):
            yield from ((key, clash) for clash in _clashes_among(claims, runs, semantics))


def _clashes_among(claims: list[Claim], runs: BuilderRuns, semantics: Semantics) -> Iterator[Clash]:
    reported: set[int] = set()
    for index, (text, visit) in enumerate(claims):
        if not index and not visit.file.builders:
            continue

        for earlier, other in claims[max(0, index - _MAX_COMPARED) : index]:
            if runs.are_together(visit, other):
                are_variants = semantics.once(RouteLoading).seem_variants(visit, other)
                level = Level.WARNING if are_variants else None
                yield Clash(text, visit, earlier, level)
                if earlier.source is not text.source and id(other) not in reported:
                    yield Clash(earlier, other, text, level)
                reported.update((id(visit), id(other)))
                break
        else:
            if runs.is_shared(visit) and len(builders := runs.loaded_by(visit)) > 1:
                names = " and ".join(each.name.value or "a builder" for each in builders[:2])
                yield Clash(text, visit, builders[1].name, None, f", as both {names} run this code")
