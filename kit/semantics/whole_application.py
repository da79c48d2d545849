"""The subjects that rules are given: steps, endpoints, expressions and properties.

| Subject | `only` matches |
|---|---|
| `ParseError`: what a reader found wrong | its kind |
| `Visit`: any step | the step's name |
| `BoundEndpoint` | the component's name |
| `Expression`, with its placeholders resolved | the language |
| `BoundProperty` | |
| `Setting`: a known option of an endpoint, a property or a step | the option's name |
| `Resolved`: a text that has placeholders | |
| `BoundFile`: all of the above in one route file | |
| `WholeApplication`: all of the above | |

After an edit, the rules on the whole application run again. The others run again only for the
files that the edit affects.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial, wraps
from itertools import chain, islice, takewhile
from typing import TypeVar

from msgspec.structs import replace

from kit.catalog_data.entries import Option
from kit.routes.model import RouteFile, Step
from kit.routes.walk import Expression, Visit, endpoints_in, expressions_in, walk
from kit.semantics.bound_endpoint import BoundEndpoint, bind_endpoints
from kit.semantics.bound_property import BoundProperty, bind_property
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting
from kit.sources.text import COMPUTED, Text
from kit.workspace.queries import Memo
from kit.workspace.query_group import memoised

T = TypeVar("T")


class Subjects:
    """Steps, endpoints and expressions in the order written, with indexes to find them by."""

    visits: list[Visit]
    endpoints: list[BoundEndpoint]
    expressions: list[Expression]
    by_name: Mapping[str, list[Visit]]
    by_option: Mapping[str, list[Visit]]
    by_component: Mapping[str, list[BoundEndpoint]]
    """The endpoints that have no component are under the empty name."""

    endpoint_of_step: dict[int, BoundEndpoint]
    expression_of_step: dict[int, Expression]
    """By the step's id. If profiles give a step several values, this is the one with no profile."""

    def place_of(self, visit: Visit) -> tuple[int, int]:
        """Returns a key that sorts steps in the order written."""
        return 0, visit.order

    def visits_beside(self, visit: Visit) -> list[Visit]:
        """Returns the visits of the step's file, which its `order` is an index into."""
        return self.visits

    def route_around(self, step: Visit) -> list[Visit]:
        """Returns the route that holds the step, and all steps in that route."""
        start = step
        while start.parent and start.step is not step.route:
            start = start.parent
        later = islice(self.visits_beside(step), start.order, None)
        return list(takewhile(lambda visit: step.route and visit.route is step.route, later))

    def expression_of(self, step: Step) -> Expression | None:
        """Returns the step's own expression, as for `log`, or else that of its first child."""
        own = self.expression_of_step.get(id(step))
        return own or (self.expression_of_step.get(id(step.children[0])) if step.children else None)

    def named(self, *steps: str) -> list[Visit]:
        return self._in_order([self.by_name[name] for name in steps if name in self.by_name])

    def with_option(self, *options: str) -> list[Visit]:
        """Returns the steps that have any of the options."""
        groups = [self.by_option[name] for name in options if name in self.by_option]
        return list({id(visit): visit for visit in self._in_order(groups)}.values())

    def of_component(self, *components: str) -> list[BoundEndpoint]:
        groups = [self.by_component[it] for it in sorted(components) if it in self.by_component]
        if len(groups) == 1:
            return groups[0]
        return sorted(chain(*groups), key=lambda bound: self.place_of(bound.endpoint.visit))

    def settings(self, is_wanted: Callable[[Option], object]) -> list[Setting]:
        """Returns the endpoints' settings of the wanted options."""
        return [it for bound in self.endpoints for it in bound.settings if is_wanted(it.option)]

    def _in_order(self, groups: list[list[Visit]]) -> list[Visit]:
        return groups[0] if len(groups) == 1 else sorted(chain(*groups), key=self.place_of)


class BoundFile(Subjects):
    """One route file, with its placeholders resolved and its endpoints matched to the catalog."""

    def __init__(self, file: RouteFile, semantics: Semantics) -> None:
        self.file = file
        self.name = str(file.source.path)
        self.memos: dict[Hashable, Memo] = {}
        """The results of `per_file`."""

        self.visits = walk(file, semantics.catalog)
        self.endpoints = bind_endpoints(endpoints_in(self.visits), semantics)
        self.expressions = list(_resolved(expressions_in(self.visits), semantics))

        by_name: dict[str, list[Visit]] = {}
        by_option: dict[str, list[Visit]] = {}
        by_component: dict[str, list[BoundEndpoint]] = {}
        self.by_name, self.by_option, self.by_component = by_name, by_option, by_component
        for visit in self.visits:
            by_name.setdefault(visit.step.name, []).append(visit)
            for option in visit.step.options:
                by_option.setdefault(option, []).append(visit)
        for bound in self.endpoints:
            name = bound.component.name if bound.component else ""
            by_component.setdefault(name, []).append(bound)

        self.endpoint_of_step = {id(it.endpoint.visit.step): it for it in reversed(self.endpoints)}
        self.expression_of_step = {id(it.visit.step): it for it in reversed(self.expressions)}


class WholeApplication(Subjects):
    """It is made again after every edit, so it joins the files' contents only on demand."""

    def __init__(self, files: Sequence[BoundFile], properties: list[BoundProperty]) -> None:
        self.files = files
        self.with_steps = [file for file in files if file.visits]
        self.properties = properties
        self.by_name = _Merged([file.by_name for file in self.with_steps])
        self.by_option = _Merged([file.by_option for file in self.with_steps])
        self.by_component = _Merged([file.by_component for file in files if file.endpoints])
        self.by_path = {file.name: file for file in files}
        self._numbers = {id(each.file): number for number, each in enumerate(files)}

    @cached_property
    def visits(self) -> list[Visit]:  # type: ignore[override]
        return list(chain.from_iterable(file.visits for file in self.files))

    @cached_property
    def endpoints(self) -> list[BoundEndpoint]:  # type: ignore[override]
        return list(chain.from_iterable(file.endpoints for file in self.files))

    @cached_property
    def expressions(self) -> list[Expression]:  # type: ignore[override]
        return list(chain.from_iterable(file.expressions for file in self.files))

    @cached_property
    def endpoint_of_step(self) -> dict[int, BoundEndpoint]:  # type: ignore[override]
        return {key: it for file in self.files for key, it in file.endpoint_of_step.items()}

    @cached_property
    def expression_of_step(self) -> dict[int, Expression]:  # type: ignore[override]
        return {key: it for file in self.files for key, it in file.expression_of_step.items()}

    def place_of(self, visit: Visit) -> tuple[int, int]:
        return self._numbers[id(visit.file)], visit.order

    def visits_beside(self, visit: Visit) -> list[Visit]:
        return self.files[self._numbers[id(visit.file)]].visits


def whole_application(semantics: Semantics) -> WholeApplication:
    """Binds all files of the application. Call it through `semantics.once`."""
    return WholeApplication(_bound_files(semantics), bound_properties(semantics))


@memoised
def _bound_files(semantics: Semantics) -> list[BoundFile]:
    return [bound_file(file, semantics) for file in semantics.contents.files]


def bound_file(file: RouteFile, semantics: Semantics) -> BoundFile:
    compute = partial(BoundFile, file, semantics)
    return semantics.queries.get((BoundFile, str(file.source.path)), compute, given=id(file))


@memoised
def files_with_steps(semantics: Semantics) -> list[BoundFile]:
    """Leaves out the many files that only declare beans."""
    return [each for each in _bound_files(semantics) if each.file.steps]


@memoised
def part_with(semantics: Semantics, steps: tuple[str, ...]) -> WholeApplication:
    """Returns the files that have any of the steps. An edit of another file doesn't change it."""
    files = [it for it in files_with_steps(semantics) if not it.by_name.keys().isdisjoint(steps)]
    given = (files, bound_properties(semantics))
    return semantics.queries.get(
        (WholeApplication, steps), partial(WholeApplication, *given), given
    )


@memoised
def route_file_at(semantics: Semantics, path: str) -> RouteFile | None:
    """A query that uses this doesn't depend on the other files."""
    return _route_files(semantics).get(path)


@memoised
def _route_files(semantics: Semantics) -> dict[str, RouteFile]:
    return {str(file.source.path): file for file in semantics.contents.files}


def per_file(derive: Callable[[BoundFile, Semantics], T]) -> Callable[[BoundFile, Semantics], T]:
    """Memoises a function of one file, so that an edit elsewhere doesn't make it run again."""

    @wraps(derive)
    def ask(file: BoundFile, semantics: Semantics) -> T:
        key = (derive, semantics.queries.version)
        if (memo := file.memos.get(key)) is None:
            memo = file.memos[key] = Memo(partial(derive, file, semantics))
        value: T = semantics.queries.value_of(memo)
        return value

    return ask


@memoised
def bound_properties(semantics: Semantics) -> list[BoundProperty]:
    entries = semantics.properties.entries()
    return [bind_property(it, semantics) for it in entries if it.key.value.startswith("camel.")]


def _resolved(expressions: Iterable[Expression], semantics: Semantics) -> Iterator[Expression]:
    for expression in expressions:
        if expression.visit.step.name == "log" and _has_log_language(semantics, expression.text):
            expression = replace(expression, language=COMPUTED)
        if "{{" in expression.text.value:
            variants = semantics.resolve(expression.text, expression.visit)
            yield from (replace(expression, text=each.text) for each in variants)
        else:
            yield expression


def _has_log_language(semantics: Semantics, at: Text) -> bool:
    facts = semantics.facts_for(at)
    return facts.uses_name("CamelLogEipLanguage") or facts.has_text("CamelLogEipLanguage")


class _Merged(Mapping[str, list[T]]):
    """Joins the files' lists for a name when it is asked for, as that recurs after every edit."""

    def __init__(self, indexes: list[Mapping[str, list[T]]]) -> None:
        self._indexes = indexes
        self._lists: dict[str, list[T]] = {}

    def __getitem__(self, name: str) -> list[T]:
        if name not in self._lists:
            self._lists[name] = [it for each in self._indexes if name in each for it in each[name]]
        if not self._lists[name]:
            raise KeyError(name)
        return self._lists[name]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(chain.from_iterable(self._indexes)))

    def __len__(self) -> int:
        return len(set(chain.from_iterable(self._indexes)))
