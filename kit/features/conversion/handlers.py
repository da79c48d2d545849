"""Moves a file's top-level error handlers into its routes, because XML has no place for them."""

from collections.abc import Sequence

from msgspec.structs import replace

from kit.features.conversion.original import descendants
from kit.features.conversion.refusal import RefusedError
from kit.routes.model import Step

NOTE = "XML has no top-level handlers, so each route has its own copy of them."

_MOVABLE = ("errorHandler", "onException", "onCompletion")


def with_handlers_in_routes(steps: Sequence[Step]) -> list[Step]:
    """Raises RefusedError where a route's own copy would behave otherwise than the original."""
    handlers = [step for step in steps if step.name in _MOVABLE]
    others = [step for step in steps if step.name not in _MOVABLE]
    routes = [step for step in others if step.name == "route"]
    if not handlers or not routes:
        return list(steps)

    if other := next((it for it in others if it.name in ("rest", "routeTemplate")), None):
        cause = f"the file's {handlers[0].name} also covers this {other.name}, which can't hold it"
        raise RefusedError(cause, other.at)
    named = next((step for step in descendants(handlers) if "id" in step.options), None)
    if named and len(routes) > 1:
        cause = "each route needs its own copy of this handler, so the copies can't share this id"
        raise RefusedError(cause, named.options["id"])
    return [_with(handlers, step) if step.name == "route" else step for step in others]


def _with(handlers: list[Step], route: Step) -> Step:
    """A route's own error handler or onCompletion replaces the file's."""
    own = {step.name: step for step in descendants(route.children)}
    if "errorHandlerRef" in route.options:
        own["errorHandler"] = route
    if "onException" in own and any(each.name == "onException" for each in handlers):
        cause = "this onException outranks the file's, which it wouldn't beside a copy of that"
        raise RefusedError(cause, own["onException"].at)

    start = [step for step in route.children if step.name == "from"]
    rest = [step for step in route.children if step.name != "from"]
    copies = [each for each in handlers if each.name not in own]
    return replace(route, children=(*start, *copies, *rest))
