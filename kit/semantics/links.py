"""The links between routes: who consumes from, and who sends to, `direct:` and `seda:`."""

import re

from kit.catalog_data.schemes import IN_MEMORY
from kit.record import Record
from kit.routes.walk import Role
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, per_file, whole_application
from kit.sources.text import COMPUTED, Text
from kit.workspace.query_group import memoised


class Links(Record, frozen=True):
    """Each address is a scheme and a name, such as `direct:orders`, and may be partly computed."""

    consumed: frozenset[str]
    sent_by_gets: frozenset[str]
    """The addresses that a REST service's GET without a body leads to."""

    sent_otherwise: frozenset[str]


def name_in_memory(endpoint: BoundEndpoint) -> Text | None:
    """Returns the name of a `direct:` or `seda:` endpoint, and None for any other."""
    is_in_memory = endpoint.component is not None and endpoint.component.name in IN_MEMORY
    return endpoint.value_of("name") if is_in_memory else None


@memoised
def links(semantics: Semantics) -> Links:
    parts = [_links_in(file, semantics) for file in semantics.once(whole_application).files]
    return Links(
        frozenset().union(*(each.consumed for each in parts)),
        frozenset().union(*(each.sent_by_gets for each in parts)),
        frozenset().union(*(each.sent_otherwise for each in parts)),
    )


@memoised
def may_be_consumed(semantics: Semantics, address: str) -> bool:
    """Whether a route consumes from the address, or from a computed one that could be it."""
    if address in links(semantics).consumed:
        return True
    return any(re.search(pattern, address) for pattern in _computed_consumers(semantics))


@memoised
def is_called_only_by_gets(semantics: Semantics, address: str) -> bool:
    found = links(semantics)
    if address not in found.sent_by_gets or address in found.sent_otherwise:
        return False
    return not any(COMPUTED in each and each.startswith("direct:") for each in found.sent_otherwise)


@memoised
def _computed_consumers(semantics: Semantics) -> frozenset[str]:
    """Returns a pattern for each consumer whose address is only partly known."""
    computed = (each.split(COMPUTED, 3) for each in links(semantics).consumed if COMPUTED in each)
    return frozenset(".*".join(map(re.escape, filter(None, parts))) for parts in computed)


@per_file
def _links_in(file: BoundFile, semantics: Semantics) -> Links:
    consumed, by_gets, otherwise = set(), set[str](), set[str]()
    for bound in file.of_component(*IN_MEMORY, ""):
        visit, name = bound.endpoint.visit, name_in_memory(bound)
        address = f"{bound.scheme}:{name.value}" if name else bound.scheme
        if bound.endpoint.role is not Role.PRODUCER and (name or COMPUTED in address):
            consumed.add(address)
        if name and visit.step.name != "from":
            verb = visit.parent.step if visit.parent and visit.step.name == "to" else visit.step
            # A GET that declares a type expects a body all the same.
            is_get = verb.name == "get" and "type" not in verb.options
            (by_gets if is_get else otherwise).add(address)
    return Links(frozenset(consumed), frozenset(by_gets), frozenset(otherwise))
