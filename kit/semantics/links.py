"""The links between routes: who consumes from, and who sends to, `direct:` and `seda:`."""

import re
from contextlib import suppress
from typing import NamedTuple

from kit.catalog_data.schemes import DELEGATING, IN_MEMORY
from kit.errors import UnavailableError
from kit.record import Record
from kit.routes.walk import Role
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.libraries import dependent_modules
from kit.semantics.model import Semantics, semantics_of
from kit.semantics.whole_application import BoundFile, bound_file, per_file, whole_application
from kit.sources.text import COMPUTED, Text
from kit.workspace.query_group import memoised


class Links(Record, frozen=True):
    """Each address is a scheme and a name, such as `direct:orders`, and may be partly computed."""

    consumed: frozenset[str]
    sent: frozenset[str]
    calls: frozenset[tuple[str, str]]
    """The address that a route consumes from, with each address that it sends to."""


class _Consumer(NamedTuple):
    address: str
    uri: Text
    is_configured: bool
    """Whether a property gives the scheme, and no part of the URI is computed by code."""


def name_in_memory(endpoint: BoundEndpoint) -> Text | None:
    """Returns the name of a `direct:` or `seda:` endpoint, and None for any other."""
    is_in_memory = endpoint.component is not None and endpoint.component.name in IN_MEMORY
    return endpoint.value_of("name") if is_in_memory else None


def address_of(endpoint: BoundEndpoint) -> str | None:
    """Returns an address such as `direct:orders`, or None if the endpoint is not in memory."""
    name = name_in_memory(endpoint)
    return f"{endpoint.scheme}:{name.value}" if name else None


@memoised
def links(semantics: Semantics) -> Links:
    parts = [_links_in(file, semantics) for file in semantics.once(whole_application).with_steps]
    return Links(
        frozenset().union(*(each.consumed for each in parts)),
        frozenset().union(*(each.sent for each in parts)),
        frozenset().union(*(each.calls for each in parts)),
    )


@memoised
def is_consumed(semantics: Semantics, address: str) -> bool:
    """Whether a route of the application, or of a module that it uses, consumes the address."""
    return address in links(semantics).consumed or address in _consumed_in_modules(semantics)


@memoised
def is_consumed_by_user(semantics: Semantics, address: str) -> bool:
    """Whether a module that depends on this one consumes the address."""
    for module in dependent_modules(semantics):
        with suppress(UnavailableError):
            user = semantics_of(module, semantics.repositories)
            if user and address in links(user).consumed:
                return True
    return False


@memoised
def is_likely_computed(semantics: Semantics, address: str) -> bool:
    """Whether the application has the value that turns a computed consumer into the address.

    Such a value is most often the parameter of a route template.
    """
    matches = (re.fullmatch(pattern, address) for pattern, _ in _computed_consumers(semantics))
    parts = [match[1] for match in matches if match and match[1]]
    if address in parts:
        parameters = semantics.once(whole_application).named("parameter")
        given = (each.step.options.get("value") for each in parameters)
        if any(each and each.value == address for each in given):
            return True
    return any(
        re.search(rf"(?:^|=){re.escape(part)}(?:&|$)", line)
        for part in parts
        if part != address
        for line in semantics.facts.lines_with(part)
    )


def computed_consumer(semantics: Semantics, address: str, is_near_miss: bool) -> Text | None:
    """Returns the URI of a consumer that is only partly known, and that could be the address.

    Code may compute a name that is close to another, but a deployment doesn't configure one.
    """
    for pattern, consumer in _computed_consumers(semantics):
        if re.fullmatch(pattern, address) and not (is_near_miss and consumer.is_configured):
            return consumer.uri
    return None


@memoised
def _computed_consumers(semantics: Semantics) -> list[tuple[str, _Consumer]]:
    """Returns each consumer whose address is only partly known, with a pattern for it."""
    files = semantics.once(whole_application).with_steps
    found = (each for file in files for each in _consumers_in(file, semantics))
    computed: dict[tuple[str, bool], _Consumer] = {}
    for each in (*found, *_consumers_in_modules(semantics)):
        if COMPUTED in each.address and not semantics.in_tests(each.uri):
            start, end = each.address.partition(COMPUTED)[0], each.address.rpartition(COMPUTED)[2]
            pattern = f"{re.escape(start)}(.*){re.escape(end)}"
            computed.setdefault((pattern, each.is_configured), each)
    return [(pattern, each) for (pattern, _), each in computed.items()]


@memoised
def _consumed_in_modules(semantics: Semantics) -> frozenset[str]:
    return frozenset(each.address for each in _consumers_in_modules(semantics))


@memoised
def _consumers_in_modules(semantics: Semantics) -> list[_Consumer]:
    found = []
    for module in semantics.modules():
        shipped = [file for file in module.files if not file.in_tests]
        for file in semantics.parsed(module, shipped).files:
            found += _consumers_in(bound_file(file, semantics), semantics)
    return found


@per_file
def _consumers_in(file: BoundFile, semantics: Semantics) -> list[_Consumer]:
    found = []
    for bound in file.of_component(*IN_MEMORY, ""):
        name = name_in_memory(bound)
        address = f"{bound.scheme}:{name.value}" if name else bound.scheme
        if bound.endpoint.role is not Role.PRODUCER and (name or _may_be_in_memory(bound)):
            uri = bound.endpoint.uri
            is_given = not (name or bound.endpoint.visit.template)
            is_configured = is_given and COMPUTED not in (uri.injected or uri.value)
            found.append(_Consumer(address, uri, is_configured))
    return found


def _may_be_in_memory(consumer: BoundEndpoint) -> bool:
    """`master:` wraps a consumer of an outside system, and not one that other routes send to."""
    is_wrapped = consumer.resolved.text.value.partition(":")[0] in DELEGATING
    return COMPUTED in consumer.scheme and not is_wrapped


@per_file
def _links_in(file: BoundFile, semantics: Semantics) -> Links:
    consumed = frozenset(each.address for each in _consumers_in(file, semantics))
    named = [(it.endpoint.visit, address_of(it)) for it in file.of_component(*IN_MEMORY)]
    inputs = {id(visit.route): it for visit, it in named if it and visit.step.name == "from"}
    sent = [(id(visit.route), it) for visit, it in named if it and visit.step.name != "from"]
    calls = frozenset((inputs[route], address) for route, address in sent if route in inputs)
    return Links(consumed, frozenset(address for _, address in sent), calls)
