"""Says which steps a message passes just before or after a step of the same route."""

from collections.abc import Iterator

from kit.catalog_data.message_effects import KEEPING_THE_BODY
from kit.routes.walk import Visit
from kit.semantics.flow.layout import Layout

# The steps in these get the message itself, which then goes on to the next step outside.
_PASSED_THROUGH = ("choice", "when", "otherwise", "filter", "doTry", "step", "pipeline")
SIDE_BY_SIDE = ("multicast", "loadBalance")
_LEAVING_THE_BODY = frozenset(
    {"log", "delay", "throttle", "validate", "wireTap", "setExchangePattern", "threads"}
    | {"setHeader", "setHeaders", "setProperty", "setVariable", "setVariables"}
    | {"removeHeader", "removeHeaders", "removeProperty", "removeProperties", "removeVariable"}
)


def earlier_steps(visit: Visit, layout: Layout) -> Iterator[Visit]:
    """Yields the earlier steps, the nearest first, up to an enclosing step such as `split`."""
    while parent := visit.parent:
        if parent.step.name not in SIDE_BY_SIDE:
            steps = reversed(_steps(parent, visit, layout))
            yield from (each for each in steps if each.order < visit.order)
        if parent.step.name not in _PASSED_THROUGH and visit.step.value is None:
            yield parent
            return
        visit = parent


def later_steps(visit: Visit, layout: Layout) -> Iterator[Visit]:
    """Yields the steps after this one, and last the route or the step at which they end."""
    while parent := visit.parent:
        if parent.step.name not in SIDE_BY_SIDE:
            yield from (each for each in _steps(parent, visit, layout) if each.order > visit.order)
        if parent.step.name not in _PASSED_THROUGH:
            yield parent
            return
        visit = parent


def _steps(parent: Visit, visit: Visit, layout: Layout) -> list[Visit]:
    steps = layout.steps(parent)
    return steps if any(each is visit for each in steps) else []


def leaves_the_body(visit: Visit, layout: Layout) -> bool:
    if visit.step.name in ("to", "toD"):
        endpoints = layout.endpoints(visit)
        return bool(endpoints) and all(each.scheme in KEEPING_THE_BODY for each in endpoints)
    return visit.step.name in _LEAVING_THE_BODY


def steps_within(visit: Visit, layout: Layout) -> Iterator[Visit]:
    """Yields all that is nested in a step, in the order written."""
    pending = layout.children(visit)[::-1]
    while pending:
        yield (inner := pending.pop())
        pending += reversed(layout.children(inner))
