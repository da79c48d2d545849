"""Everything that rules are given, found in one walk of the application.

| Subject | `only` matches |
|---|---|
| `ParseError`: a reader's complaint | its kind |
| `Visit`: any step | the step's name |
| `BoundEndpoint` | the component's name |
| `Expression`, with its placeholders resolved | the language |
| `BoundProperty` | |
| `Setting`: a known option of an endpoint, a property or a step | the option's name |
| `Resolved`: a text that has placeholders | |
| `WholeApplication`: all of the above | |
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import TypeVar

from msgspec.structs import replace

from kit.catalog_data.entries import Option
from kit.routes.model import RouteFile
from kit.routes.walk import Expression, Visit, endpoints_in, expressions_in, walk
from kit.semantics.bound_endpoint import BoundEndpoint, bind_endpoints
from kit.semantics.bound_property import BoundProperty, bind_property
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting
from kit.sources.text import COMPUTED

T = TypeVar("T")


class WholeApplication:
    """All lists are in the order written.

    The indexes spare each rule a pass over everything. They are filled a file at a time, while
    that file is still in the processor's cache.
    """

    def __init__(self, semantics: Semantics) -> None:
        # A cycle, which spares a command the freeing of millions of objects just before it exits.
        self._semantics = semantics

        self.visits: list[Visit] = []
        self.by_name: dict[str, list[Visit]] = defaultdict(list)
        self.by_option: dict[str, list[Visit]] = defaultdict(list)

        self.endpoints: list[BoundEndpoint] = []
        self.by_component: dict[str, list[BoundEndpoint]] = defaultdict(list)
        """Those that have none are under the empty name."""

        self.expressions: list[Expression] = []

        self.endpoint_of_step: dict[int, BoundEndpoint] = {}
        self.expression_of_step: dict[int, Expression] = {}
        """By the step's id. Of several, as in several profiles, it is the first."""

    def add(self, files: Iterable[RouteFile]) -> None:
        semantics = self._semantics
        for visits in walk(files, semantics.catalog, len(self.visits)):
            self._add_steps(visits)
            self._add_endpoints(bind_endpoints(endpoints_in(visits), semantics))
            self._add_expressions(_resolved(expressions_in(visits), semantics))

    @cached_property
    def properties(self) -> list[BoundProperty]:
        return [
            bind_property(entry, self._semantics)
            for entry in self._semantics.contents.properties
            if entry.key.value.startswith("camel.")
        ]

    def named(self, *steps: str) -> list[Visit]:
        return _merged([self.by_name.get(step, []) for step in steps], "order")

    def with_option(self, *options: str) -> list[Visit]:
        """The steps that have any of them."""
        visits = _merged([self.by_option.get(option, []) for option in options], "order")
        return list({visit.order: visit for visit in visits}.values())

    def of_component(self, *components: str) -> list[BoundEndpoint]:
        groups = [self.by_component.get(component, []) for component in sorted(components)]
        return _merged(groups, "endpoint.visit.order")

    def settings(self, is_wanted: Callable[[Option], object]) -> list[Setting]:
        """Returns the endpoints' settings of the wanted options."""
        return [
            each for bound in self.endpoints for each in bound.settings if is_wanted(each.option)
        ]

    def _add_steps(self, visits: list[Visit]) -> None:
        self.visits += visits
        by_name, by_option = self.by_name, self.by_option
        for visit in visits:
            step = visit.step
            by_name[step.name].append(visit)
            for option in step.options:
                by_option[option].append(visit)

    def _add_endpoints(self, endpoints: list[BoundEndpoint]) -> None:
        self.endpoints += endpoints
        for bound in endpoints:
            self.by_component[bound.component.name if bound.component else ""].append(bound)
            self.endpoint_of_step.setdefault(id(bound.endpoint.visit.step), bound)

    def _add_expressions(self, expressions: list[Expression]) -> None:
        self.expressions += expressions
        for each in expressions:
            self.expression_of_step.setdefault(id(each.visit.step), each)


def whole_application(semantics: Semantics) -> WholeApplication:
    """Use it through `context.once`."""
    whole = WholeApplication(semantics)
    whole.add(semantics.contents.files)
    return whole


def _resolved(expressions: Iterable[Expression], semantics: Semantics) -> list[Expression]:
    found = []
    for expression in expressions:
        if expression.visit.step.name == "log" and _has_log_language(expression, semantics):
            expression = replace(expression, language=COMPUTED)
        if "{{" in expression.text.value:
            variants = semantics.resolve(expression.text, expression.visit)
            found += [replace(expression, text=each.text) for each in variants]
        else:
            found.append(expression)
    return found


def _has_log_language(expression: Expression, semantics: Semantics) -> bool:
    facts = semantics.facts_for(expression.text)
    return facts.uses_name("CamelLogEipLanguage") or facts.has_text("CamelLogEipLanguage")


def _merged(groups: list[list[T]], order: str) -> list[T]:
    groups = [group for group in groups if group]
    return groups[0] if len(groups) == 1 else sorted(chain(*groups), key=attrgetter(order))
