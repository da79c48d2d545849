"""A rule about a route that goes on as if a lookup had left its body alone."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kit.routes.walk import Expression, Visit
from kit.semantics.flow import notes
from kit.semantics.flow.analysis import flow_at
from kit.semantics.flow.layout import Layout, layout_of
from kit.semantics.flow.places import CodePlace
from kit.semantics.flow.reads import reads
from kit.semantics.flow.values import Cause, Value
from kit.semantics.model import Semantics
from kit.semantics.results import called_route, result_of
from kit.semantics.step_order import SIDE_BY_SIDE, leaves_the_body
from kit.semantics.whole_application import BoundFile
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

_BODY = "${body}"
_ACTION = re.compile(
    r"(?:add|audit|enqueue|insert|log|mark|note|notify|publish|put|record|register|remember|save"
    r"|send|store|track|write)(?![a-z])"
)
_EXPLICIT = (*SIDE_BY_SIDE, "pipeline")
_NOT_RECEIVERS = ("log", "direct", "bean")
_CALLS = ("enrich", "pollEnrich", "to", "toD")


@rule("replaced-body", Level.WARNING, only=["simple"])
def replaced_body(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """A text uses the body beside the result of a lookup, but that result has replaced the body.

    `enrich` keeps the original body only with an aggregation strategy, and `to` never does. A
    bean's result replaces it too, even the boolean of a method such as `save`. In Java,
    `to(a, b)` gives `b` the body that `a` has made for its own receiver.

    ```yaml wrong
    - from:
        uri: direct:confirm
        steps:
          - enrich: {constant: "https://shop.example.org/tier"}
          - setHeader: {name: tier, simple: "${body}"}
          - setBody: {simple: "${body} is confirmed for a ${header.tier} customer"}
    ```
    ```yaml right
    - from:
        uri: direct:confirm
        steps:
          - enrich: {constant: "https://shop.example.org/tier", variableReceive: tier}
          - setBody: {simple: "${body} is confirmed for a ${variable.tier} customer"}
    ```
    """
    text, visit = expression.text, expression.visit
    start = text.value.find(_BODY)
    if start < 0 or expression.predicate or visit.step.name == "log":
        return

    flow = flow_at(visit, semantics)
    state = flow.before(visit)
    cause = state.body.cause
    method = cause.place.value if cause and isinstance(cause.place, CodePlace) else ""
    if state.body.type.simple_name == "Boolean" and _ACTION.match(method):
        message = f"the body has been replaced by the boolean that {quoted(method)} returns"
        at, related = text.part(start, start + len(_BODY)), flow.related(cause)
        yield Finding(at, message, "make the method void", subject=method, related=related)

    for read in reads(expression, semantics):
        is_plain = read.function is not None and read.function.argument == read.name.value
        if is_plain and _is_copy(state.value(read.part, read.name.value), state.body):
            origin = flow.step_of(state.body.cause)
            if (
                origin
                and (origin.step.name in _CALLS or origin.route is not visit.route)
                and not state.body.is_inherited
            ):
                message = (
                    f"the body has been replaced, and is the same as {quoted(read.name.value)}"
                )
                advice = "keep the original with an aggregation strategy, or in a variable"
                at, related = text.part(start, start + len(_BODY)), flow.related(state.body.cause)
                yield Finding(at, message, advice, subject=read.name.value, related=related)
                return


@also("replaced-body")
def pipeline_taken_for_multicast(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """Java's `to(a, b)` is a pipeline, but the route of `a` makes a body for its own receiver."""
    for first, second in pairwise(file.named("to")):
        parent = first.parent if first.step.at == second.step.at else None
        if parent is None or parent is not second.parent or parent.step.name in _EXPLICIT:
            continue
        layout = layout_of(file, semantics)
        result, last = _sent_result(first, layout)
        # A receiver's reply may be meant for the next endpoint, unless that has a receiver too.
        if result and (leaves_the_body(last, layout) or _sent_result(second, layout)[0]):
            message = "to() with several endpoints is a pipeline, so this one gets a changed body"
            advice = "put multicast() before it, to give each endpoint the same message"
            at, related = second.step.options["uri"], ((result.step.at, "the body is set here"),)
            yield Finding(at, message, advice, subject=at.value, related=related)


def _sent_result(call: Visit, layout: Layout) -> tuple[Visit | None, Visit]:
    """Returns the step that makes the body which the called route sends away, and its last step."""
    route = called_route(call, layout)
    steps = [it for it in layout.steps(route) if it.step.name != "log"] if route else []
    *earlier, last = steps or [call]
    is_sent = any(each.scheme not in _NOT_RECEIVERS for each in layout.endpoints(last))
    return result_of(earlier, layout) if is_sent else None, last


def _is_copy(value: Value, body: Value) -> bool:
    """Whether a value was taken from the body as it is now."""
    if value.constant is not None:
        return value.constant == body.constant
    source = value.cause and value.cause.earlier
    is_enriched = body.cause is not None and body.cause.note == notes.ENRICHED
    origins: tuple[Cause | None, ...] = (
        body.cause,
        body.cause.earlier if body.cause and is_enriched else None,
    )
    return source is not None and source in origins and value.types == body.types
