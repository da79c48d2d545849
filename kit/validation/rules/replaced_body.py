"""A rule about a route that goes on as if a lookup had left its body alone."""

import re
from collections.abc import Iterator

from kit.routes.walk import Expression
from kit.semantics.flow import notes
from kit.semantics.flow.analysis import flow_at
from kit.semantics.flow.places import CodePlace
from kit.semantics.flow.reads import reads
from kit.semantics.flow.values import Cause, Value
from kit.semantics.model import Semantics
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule

_BODY = "${body}"
_ACTION = re.compile(r"(?:add|audit|log|notify|publish|record|save|send|store|track)(?![a-z])")
_CALLS = ("enrich", "pollEnrich", "to", "toD")


@rule("replaced-body", Level.WARNING, only=["simple"])
def replaced_body(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """A text uses the body beside the result of a lookup, but that result has replaced the body.

    `enrich` keeps the original body only with an aggregation strategy, and `to` never does. A
    bean's result replaces it too, even the boolean of a method such as `save`.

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
