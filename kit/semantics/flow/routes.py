"""Finds the places where a message starts in a file, and follows it from each of them."""

from msgspec.structs import replace

from kit.catalog_data.schemes import DELEGATING, ROUTING_EIPS
from kit.record import Record
from kit.routes.definitions import HANDLERS
from kit.routes.effects import Part
from kit.routes.model import REST_VERBS
from kit.routes.walk import Role, Visit
from kit.semantics.flow.consumers import consumed, contracted, requested
from kit.semantics.flow.follower import Follower, Summaries, intercepted
from kit.semantics.flow.interference import EIPS, Interference, interference_in
from kit.semantics.flow.layout import Layout, layout_of
from kit.semantics.flow.state import ANYTHING, State, joined
from kit.semantics.flow.values import Value
from kit.semantics.links import address_of
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, per_file
from kit.sources.text import COMPUTED
from kit.workspace.queries import Memo

_STARTS = ("route", "openApi", *HANDLERS, *REST_VERBS)


class Start(Record, frozen=True, eq=False):
    """A route, a handler or a REST verb."""

    visit: Visit
    layout: Layout
    in_tests: bool
    interference: Interference
    consumes: tuple[str, ...]
    """Its `direct:` or `seda:` address, once for each profile that gives it another."""

    sends_to: tuple[str, ...]
    memos: dict[bool, Memo] = {}
    """The last results of `follow`, by whether they are for the summary."""


class Followed(Record, frozen=True, eq=False):
    before: dict[int, State]
    after: dict[int, State]
    replies: dict[int, State]
    calls: dict[tuple[int, str], State]
    end: State | None


class Starts(Record, frozen=True, eq=False):
    starts: list[Start]
    sent_otherwise: frozenset[str]
    """The addresses that code, an error handler or a saga sends to, and the computed ones."""


@per_file
def starts_in(file: BoundFile, semantics: Semantics) -> Starts:
    layout = layout_of(file, semantics)
    consumes: dict[int, list[str]] = {each.order: [] for each in file.named(*_STARTS)}
    sends: dict[int, list[str]] = {order: [] for order in consumes}
    otherwise = set()
    for endpoint in file.endpoints:
        if COMPUTED in endpoint.scheme and endpoint.endpoint.role is not Role.CONSUMER:
            otherwise.add(COMPUTED)
        elif address := address_of(endpoint):
            visit = endpoint.endpoint.visit
            owner: Visit | None = visit
            while owner and owner.order not in consumes:
                owner = owner.parent
            if owner and visit.step.name == "from":
                consumes[owner.order].append(address)
            elif owner and visit.step.name not in _NOT_FOLLOWED and COMPUTED not in address:
                sends[owner.order].append(address)
            elif endpoint.endpoint.role is not Role.CONSUMER:
                otherwise.add(address)

    for visit in file.named("openApi"):
        sends[visit.order] += contracted(visit, semantics)

    in_tests = bool(file.visits) and semantics.in_tests(file.visits[0].step.at)
    interference = interference_in(file, semantics)
    starts = [
        Start(file.visits[order], layout, in_tests, interference, tuple(own), tuple(sends[order]))
        for order, own in consumes.items()
    ]
    routers = file.named(*ROUTING_EIPS, "enrich")
    if any(not layout.endpoints(each) for each in routers):
        otherwise.add(COMPUTED)
    return Starts(starts, frozenset(otherwise))


_NOT_FOLLOWED = frozenset(
    {"deadLetterChannel", "errorHandler", "saga", "compensation", "completion"}
    | {"interceptSendToEndpoint", "endpoint"}
)


def follow(start: Start, given: State | None, summaries: Summaries) -> Followed:
    """`given` is what the route's callers send. It is None if the route has its own consumer."""
    visit, layout = start.visit, start.layout
    if visit.step.name == "openApi":
        states = contracted(visit, layout.semantics).items()
        return Followed({}, {}, {}, {(visit.order, address): it for address, it in states}, None)

    is_route = visit.step.name == "route"
    # Code may add steps that kit can't see to an open route.
    between = ANYTHING if is_route and visit.step.is_open else start.interference.between_steps
    on_sending = start.interference.on_sending
    follower = Follower(layout, EIPS, summaries, between if is_route else None, on_sending)
    if is_route:
        consumer = layout.child(visit, "from")
        endpoints = layout.endpoints(consumer) if consumer else []
        state = intercepted(_after_from(start, given), start.interference.at_start, endpoints)
    elif visit.step.name in REST_VERBS:
        state = requested(layout, visit)
    else:
        state = replace(ANYTHING, body=Value(is_sent=True), is_conditional=True, has_sender=True)

    follower.before[visit.order] = state
    if visit.step.name in REST_VERBS and "to" in visit.step.options:
        addresses = filter(None, map(address_of, layout.endpoints(visit)))
        follower.calls = {(visit.order, each): state for each in addresses}
    end = follower.block(visit, state)
    if end and layout.child(visit, "outputType"):
        end = end.with_body(Value())
    if end:
        follower.after[visit.order] = end
    return Followed(follower.before, follower.after, follower.replies, follower.calls, end)


def _after_from(start: Start, given: State | None) -> State:
    route, layout = start.visit, start.layout
    consumer = layout.child(route, "from")
    if consumer is None:
        return ANYTHING

    endpoints = (it for it in layout.endpoints(consumer) if it.scheme not in DELEGATING)
    state = (
        given or joined(consumed(it, consumer, layout.semantics) for it in endpoints) or ANYTHING
    )
    if received := layout.option(consumer, "variableReceive"):
        state = state.with_value(Part.VARIABLE, received, state.body).with_body(Value())
    if layout.child(route, "inputType"):
        state = state.with_body(Value(is_sent=state.body.is_sent))
    has_policy = "routePolicyRef" in route.step.options or layout.child(route, "routePolicy")
    return state.blurred() if has_policy else state
