"""Rules about the lists of endpoints that `recipientList` and `routingSlip` take."""

import re
from collections.abc import Iterator

from kit.catalog_data.entries import Kind
from kit.routes.walk import Visit
from kit.semantics.absence import doubt, is_ruled_out, other_supplier
from kit.semantics.delivery import needs_direct_consumers
from kit.semantics.flow.analysis import flow_at
from kit.semantics.flow.assumed import is_closed
from kit.semantics.flow.expressions import evaluated
from kit.semantics.flow.layout import layout_of
from kit.semantics.libraries import Wanted
from kit.semantics.links import computed_consumer, is_consumed, links
from kit.semantics.model import Semantics
from kit.semantics.whole_application import bound_file
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, nearest, quoted, rule

_LISTS = ("recipientList", "routingSlip")
_TWO_IN_ONE = re.compile(r"\s*([\w-]+):[^?;,|\s]+\s*([;,|]|\s)\s*([\w-]+):\S")


@rule("wrong-delimiter", Level.ERROR, only=_LISTS)
def wrong_delimiter(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A list of endpoints has another delimiter than its step, so Camel takes it for one endpoint.

    It is an error if that is a `direct:` endpoint, which then has no consumer.

    ```yaml wrong
    - from:
        uri: direct:orders
        steps:
          - setHeader: {name: stages, constant: "direct:pack;direct:ship"}
          - routingSlip: {header: stages}
    ```
    ```yaml right
    - from:
        uri: direct:orders
        steps:
          - setHeader: {name: stages, constant: "direct:pack;direct:ship"}
          - routingSlip: {header: stages, uriDelimiter: ";"}
    ```
    """
    step, layout = visit.step, layout_of(bound_file(visit.file, semantics), semantics)
    option = "delimiter" if step.name == "recipientList" else "uriDelimiter"
    delimiter = layout.option(visit, option) if option in step.options else ","
    if delimiter not in (",", ";", "|") or step.is_open or layout.endpoints(visit):
        return

    flow = flow_at(visit, semantics)
    state = flow.before(visit)
    value = evaluated(layout, layout.language(visit), state)[0]
    for found in filter(None, map(_TWO_IN_ONE.match, (value.constant or "").split(delimiter))):
        if all(semantics.catalog.entry(Kind.COMPONENT, each) for each in found.group(1, 3)):
            is_ignored = "ignoreInvalidEndpoints" in step.options
            is_certain = found[1] == "direct" and state.is_certain(value) and not is_ignored
            yield Finding(
                step.at,
                f"{step.name} splits at {quoted(delimiter)}, but the list has {quoted(found[2])}",
                f"set {option} to {quoted(found[2])}",
                level=None if is_certain else Level.WARNING,
                related=flow.related(value.cause),
            )
            return


@also("unknown-component", only=_LISTS)
def name_without_scheme(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A list that an earlier step has set names routes, and not their endpoints."""
    for name, is_certain, related in _entries_set_earlier(visit, semantics):
        # Camel takes a bare name for a bean, or for a component with no path.
        is_other = name in semantics.bean_types or semantics.catalog.entry(Kind.COMPONENT, name)
        if ":" not in name and not is_other and is_consumed(semantics, f"direct:{name}"):
            level = (
                None if is_certain and not semantics.facts.has_name("Endpoint") else Level.WARNING
            )
            message = f"{quoted(name)} has no scheme, so it is not an endpoint"
            yield Finding(
                visit.step.at, message, f"direct:{name}", None, level, name, related=related
            )
            return


@also("no-consumer", only=_LISTS)
def entry_without_consumer(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    for uri, is_certain, related in _entries_set_earlier(visit, semantics):
        if not re.fullmatch(r"direct:[\w.-]+", uri) or is_consumed(semantics, uri):
            continue
        if not is_closed(semantics) or computed_consumer(semantics, uri, is_near_miss=False):
            continue

        supplier = other_supplier(semantics, Wanted.CONSUMER, uri.partition(":")[2], visit.step.at)
        is_missing = is_ruled_out(supplier, is_own=True, is_near_miss=False, needs_camel=True)
        fails = is_certain and is_missing and needs_direct_consumers(visit, semantics)
        message = f"nothing in this application consumes from {quoted(uri)}"
        message += "" if is_missing else doubt(supplier, semantics)
        level, meant = None if fails else Level.WARNING, nearest(uri, links(semantics).consumed)
        yield Finding(visit.step.at, message, meant, None, level, uri, related=related)


def _entries_set_earlier(
    visit: Visit, semantics: Semantics
) -> Iterator[tuple[str, bool, tuple[tuple[Text, str], ...]]]:
    """Yields each entry of a constant list, whether every message has it, and where it is set."""
    step, layout = visit.step, layout_of(bound_file(visit.file, semantics), semantics)
    if step.options.keys() - {"id", "parallelProcessing", "aggregationStrategy"} or step.is_open:
        return
    if layout.endpoints(visit) or visit.disabled or semantics.in_tests(step.at):
        return

    flow = flow_at(visit, semantics)
    state = flow.before(visit)
    value = evaluated(layout, layout.language(visit), state)[0]
    is_certain = state.is_certain(value) and state.are_names_certain
    is_intercepted = value.constant and semantics.facts.has_name("interceptSendToEndpoint")
    for each in value.constant.split(",") if value.constant and not is_intercepted else ():
        yield each.strip(), is_certain, flow.related(value.cause)
