"""What the steps of each route read and write, in the order in which they are written."""

import re
from bisect import bisect_left, insort
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property

from kit.record import Record
from kit.routes.model import Step
from kit.routes.simple.model import Function
from kit.routes.walk import Expression, Visit, is_language
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, simple_of
from kit.semantics.whole_application import BoundFile, Subjects, per_file, whole_application
from kit.sources.text import COMPUTED, Text
from kit.workspace.query_group import memoised


class Scope(StrEnum):
    """Where an exchange keeps a value. The values are Simple's functions."""

    BODY = "body"
    HEADER = "header"
    PROPERTY = "exchangeProperty"
    VARIABLE = "variable"


class Read(Record, frozen=True):
    scope: Scope
    name: Text
    visit: Visit

    @property
    def is_custom(self) -> bool:
        """Whether the name is the user's own, and not one of Camel's."""
        name = self.name.value
        return name.replace("-", "_").isidentifier() and not name.lower().startswith("camel")


_WRITERS = {
    "setHeader": Scope.HEADER,
    "convertHeaderTo": Scope.HEADER,
    "setProperty": Scope.PROPERTY,
    "setVariable": Scope.VARIABLE,
    "convertVariableTo": Scope.VARIABLE,
    **dict.fromkeys(("setBody", "transform", "convertBodyTo", "split"), Scope.BODY),
}
_NAMED_SCOPES: dict[str, Scope] = {scope.value: scope for scope in Scope if scope is not Scope.BODY}

# Steps that change nothing but what they name, and run their children once, in order.
_TRANSPARENT = frozenset(
    {"route", "from", "log", "delay", "choice", "when", "otherwise", "filter", "step", "stop"}
    | {"setHeader", "setHeaders", "setProperty", "setVariable", "setVariables", "description"}
    | {"removeHeader", "removeHeaders", "removeProperty", "removeProperties", "removeVariable"}
    | {"constant", "simple", "header", "variable", "exchangeProperty", "jsonpath", "jq", "xpath"}
)
_ACTING_FUNCTION = re.compile(r"bean[:(]|\$\{(?:set|exchange\.|function)|\$init\{|resource:")


class RouteFlow:
    """The flow in one file or in the whole application: see `file_flow` and `whole_flow`."""

    def __init__(self, subjects: Subjects, semantics: Semantics) -> None:
        self._subjects = subjects
        self._semantics = semantics
        self._endpoints = subjects.endpoint_of_step
        self._expressions = subjects.expression_of_step

    @cached_property
    def _writes(self) -> dict[tuple[Scope, str], list[Visit]]:
        writes: dict[tuple[Scope, str], list[Visit]] = {}
        receiving = self._subjects.with_option("variableReceive")
        for visit in self._subjects.named(*_WRITERS):
            options = visit.step.options
            name = options.get("toName") or options.get("name")
            key = _key(_WRITERS[visit.step.name], name.value if name else "")
            writes.setdefault(key, []).append(visit)

        for visit in (each for each in receiving if each.step.name not in _WRITERS):
            key = _key(Scope.VARIABLE, visit.step.options["variableReceive"].value)
            insort(writes.setdefault(key, []), visit, key=self._subjects.place_of)
        return writes

    @cached_property
    def _routes(self) -> dict[int, Visit]:
        return {id(visit.step): visit for visit in self._subjects.named("route")}

    def visits_of(self, route: Step | None) -> Iterator[Visit]:
        """Yields the route itself, and all steps in it."""
        if (start := self._routes.get(id(route))) is None:
            return
        visits = self._subjects.visits_beside(start)
        for order in range(start.order, len(visits)):
            if visits[order].route is not route:
                return
            yield visits[order]

    def endpoint(self, step: Step) -> BoundEndpoint | None:
        return self._endpoints.get(id(step))

    def expression(self, step: Step) -> Expression | None:
        """Returns the step's own expression, as for `log`, or else that of its first child."""
        own = self._expressions.get(id(step))
        return own or (self._expressions.get(id(step.children[0])) if step.children else None)

    def consumer(self, visit: Visit) -> BoundEndpoint | None:
        steps = visit.route.children if visit.route else ()
        return next((self.endpoint(step) for step in steps if step.name == "from"), None)

    def writes(self, scope: Scope, name: str = "") -> list[Visit]:
        """Returns the steps, in any route, that set the name."""
        return self._writes.get(_key(scope, name), [])

    @cached_property
    def names_set(self) -> set[tuple[Scope, str]]:
        """The names that steps set, each up to its first dot."""
        return {
            (scope, COMPUTED if COMPUTED in name or "{" in name else name.partition(".")[0])
            for scope, name in self._writes
        }

    def last_write(self, scope: Scope, name: str, before: Visit) -> Visit | None:
        """Looks in the same route. A step's own expression is evaluated before the step writes."""
        if before.parent and is_language(before.model):
            before = before.parent
        writes = self.writes(scope, name)
        index = bisect_left(writes, self._subjects.place_of(before), key=self._subjects.place_of)
        is_found = index and before.route and writes[index - 1].route is before.route
        return writes[index - 1] if is_found else None

    def earlier(self, visit: Visit, limit: int) -> list[Visit]:
        """Returns the steps of the route just before this one, the nearest first."""
        start = self._routes.get(id(visit.route), visit).order
        visits = self._subjects.visits_beside(visit)
        return visits[max(start, visit.order - limit) : visit.order][::-1]

    def reads(self, expression: Expression) -> Iterator[Read]:
        """Yields the headers, exchange properties and variables that the expression reads."""
        if scope := _NAMED_SCOPES.get(expression.language):
            yield Read(scope, expression.text, expression.visit)
        elif expression.language in SIMPLE_LANGUAGES:
            for function in simple_of(expression, self._semantics).functions:
                if (scope := scope_of(function)) and function.key:
                    name = expression.text.part(function.key_start).part(0, len(function.key))
                    yield Read(scope, name, expression.visit)

    def is_transparent(self, step: Step) -> bool:
        """Whether all that the step does to the exchange can be seen in it."""
        if step.name in ("to", "toD"):
            endpoint = self.endpoint(step)
            return endpoint is not None and endpoint.scheme == "log"
        if step.name not in _TRANSPARENT:
            return False
        text = step.value or step.options.get("message")
        return text is None or not _ACTING_FUNCTION.search(text.value)


@per_file
def file_flow(file: BoundFile, semantics: Semantics) -> RouteFlow:
    return RouteFlow(file, semantics)


def whole_flow(semantics: Semantics) -> RouteFlow:
    """Returns the flow of the whole application. Call it through `semantics.once`."""
    return RouteFlow(semantics.once(whole_application), semantics)


@memoised
def writes_anywhere(semantics: Semantics, scope: Scope, name: str) -> list[Visit]:
    return [visit for flow in semantics.once(_file_flows) for visit in flow.writes(scope, name)]


def _file_flows(semantics: Semantics) -> list[RouteFlow]:
    return [file_flow(file, semantics) for file in semantics.once(whole_application).files]


@memoised
def is_set_anywhere(semantics: Semantics, scope: Scope, name: str) -> bool:
    """Whether any route sets the name, a name below it such as `name.a`, or a computed name."""
    return not _names_set(semantics).isdisjoint((_key(scope, name), (scope, COMPUTED)))


@memoised
def _names_set(semantics: Semantics) -> frozenset[tuple[Scope, str]]:
    return frozenset().union(*(flow.names_set for flow in semantics.once(_file_flows)))


def may_be_intercepted(semantics: Semantics, visit: Visit) -> bool:
    """Whether code outside the routes may change an exchange between any two steps."""
    facts = semantics.facts_for(visit.step.at)
    hooks = ("interceptFrom", "InterceptStrategy", "onExchangeBegin", "EventNotifier")
    return facts.has_name("intercept") or facts.uses_name(*hooks)


def scope_of(function: Function) -> Scope | None:
    return _NAMED_SCOPES.get(function.name.removesuffix("As"))


def _key(scope: Scope, name: str) -> tuple[Scope, str]:
    """Camel finds a header whatever its case."""
    return scope, name.lower() if scope is Scope.HEADER else name
