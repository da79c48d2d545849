"""Finds a route that computes a reply for a caller that doesn't wait for one."""

from collections.abc import Iterator

from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import flow_of
from kit.semantics.flow.layout import layout_of
from kit.semantics.links import address_of
from kit.semantics.model import Semantics
from kit.semantics.results import only_computes, result_of
from kit.semantics.whole_application import BoundFile
from kit.validation.rule import Finding, also


@also("discarded-result")
def result_of_a_one_way_call(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """Looks at the routes of one file, where the caller and the called route mostly are."""
    endpoints = file.of_component("direct", "seda")
    routes = {address_of(it): it.endpoint.visit.parent for it in endpoints if _is_from(it)}
    senders: dict[str | None, list[BoundEndpoint]] = {}
    for endpoint in endpoints:
        if not _is_from(endpoint):
            senders.setdefault(address_of(endpoint), []).append(endpoint)

    for address, (sender, *others) in senders.items():
        route, visit = routes.get(address), sender.endpoint.visit
        if route is None or others or sender.value_of("waitForTaskToComplete"):
            continue
        flow, layout = flow_of(file, semantics), layout_of(file, semantics)
        is_one_way = flow.before(route).pattern.constant == "InOnly"
        is_copy = visit.step.name == "wireTap" or sender.scheme == "seda"
        result = result_of(layout.steps(route), layout) if is_one_way and is_copy else None
        if result and only_computes(result, layout):
            message = "this route works on a copy of the message, so its result goes nowhere"
            advice = "call it with direct: or enrich, or send the result on from here"
            related = ((visit.step.at, "this step doesn't wait for the result"),)
            yield Finding(result.step.at, message, advice, subject=address, related=related)


def _is_from(endpoint: BoundEndpoint) -> bool:
    return endpoint.endpoint.visit.step.name == "from"
