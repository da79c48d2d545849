"""Finds steps that claim the same thing, such as an id or an address, in one Camel context."""

from collections.abc import Iterator
from typing import NamedTuple

from kit.routes.walk import Visit
from kit.semantics.model import Semantics
from kit.semantics.route_loading import RouteLoading
from kit.sources.text import Text
from kit.validation.report import Level

_MAX_COMPARED = 20

Claim = tuple[Text, Visit]


class Clash(NamedTuple):
    at: Text
    visit: Visit
    other: Text
    level: Level | None

    @property
    def other_place(self) -> str:
        line, source = self.other.position()[0], self.other.source
        return f"line {line}" if source is self.at.source else f"{source.path.name}:{line}"


def clashes(claims: list[Claim], semantics: Semantics) -> Iterator[Clash]:
    """Yields each later claim with the earlier one that it conflicts with."""
    for index, (text, visit) in enumerate(claims[1:], 1):
        loading = semantics.once(RouteLoading)
        for earlier, other in claims[max(0, index - _MAX_COMPARED) : index]:
            if loading.are_together(visit, other):
                level = Level.WARNING if loading.seem_variants(visit, other) else None
                yield Clash(text, visit, earlier, level)
                break
