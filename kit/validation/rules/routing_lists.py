"""The rule about the lists of endpoints that `recipientList` and `routingSlip` take."""

import re
from collections.abc import Iterator

from kit.catalog_data.entries import Kind
from kit.routes.walk import Visit
from kit.semantics.flow.analysis import flow_at
from kit.semantics.flow.expressions import evaluated
from kit.semantics.flow.layout import layout_of
from kit.semantics.model import Semantics
from kit.semantics.whole_application import bound_file
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule

_TWO_IN_ONE = re.compile(r"\s*([\w-]+):[^?;,|\s]+\s*([;,|]|\s)\s*([\w-]+):\S")


@rule("wrong-delimiter", Level.ERROR, only=["recipientList", "routingSlip"])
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
