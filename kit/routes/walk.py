"""One walk over a file's steps, and the endpoints and expressions that they hold."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache, partial

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.record import Record
from kit.routes.model import JAVA_PREDICATE, REST_VERBS, Parameter, RouteFile, Step
from kit.sources.text import Text


class Anchor(Record, frozen=True, gc=False):
    """A route, or a step at the top of a file."""

    name: str
    """It is unique in the file, and stays the same when other routes are added or removed."""

    order: int


class Visit(Record, frozen=True, gc=False):
    """A step, with what surrounds it."""

    step: Step
    file: RouteFile
    model: Entry | None
    """The catalog's model of the step, if it has one."""

    order: int
    """Its index among the visits of its file."""

    anchor: Anchor
    """The nearest one that the step is in, or the step itself."""

    parent: "Visit | None" = None
    route: Step | None = None
    template: Step | None = None
    """The route template or Kamelet that the step is in."""

    camel_context: Step | None = None
    disabled: bool = False
    """This step or an enclosing one may be disabled, in which case Camel never builds it."""


class Role(StrEnum):
    CONSUMER = "consumer"
    PRODUCER = "producer"
    EITHER = "either"


class Endpoint(Record, frozen=True, gc=False):
    uri: Text
    role: Role
    visit: Visit
    parameters: tuple[Parameter, ...] = ()
    dynamic: bool = False
    """The URI is a Simple template, worked out for each message."""


class Expression(Record, frozen=True, gc=False):
    language: str
    text: Text
    predicate: bool
    visit: Visit
    """The visit of the language's step, or of the `log` or `toD` that has the Simple template."""


# The options that hold an endpoint. The models type them as plain strings.
_URI_OPTIONS: dict[str, dict[str, Role]] = {
    "from": {"uri": Role.CONSUMER},
    "poll": {"uri": Role.CONSUMER},
    "to": {"uri": Role.PRODUCER},
    "toD": {"uri": Role.PRODUCER},
    "wireTap": {"uri": Role.PRODUCER},
    "endpoint": {"uri": Role.EITHER},
    "endpointTransformer": {"uri": Role.PRODUCER},
    "endpointValidator": {"uri": Role.PRODUCER},
    "deadLetterChannel": {"deadLetterUri": Role.PRODUCER},
    "errorHandler": {"deadLetterUri": Role.PRODUCER},
    "interceptSendToEndpoint": {"afterUri": Role.PRODUCER},
    "saga": {"compensation": Role.PRODUCER, "completion": Role.PRODUCER},
    "compensation": {"uri": Role.PRODUCER},
    "completion": {"uri": Role.PRODUCER},
    **{verb: {"to": Role.PRODUCER} for verb in REST_VERBS},
}
_DYNAMIC = frozenset({"toD", "wireTap", "poll"})
_URI_EXPRESSIONS = {
    "enrich": Role.PRODUCER,
    "pollEnrich": Role.CONSUMER,
    "recipientList": Role.PRODUCER,
    "routingSlip": Role.PRODUCER,
}

# Predicates that older catalogs don't mark as such.
_PREDICATES = frozenset(
    {"filter", "when", "onWhen", "validate", "handled", "continued", "retryWhile"}
    | {"completionPredicate", "predicateValidator", JAVA_PREDICATE}
)


def walk(file: RouteFile, catalog: Catalog) -> list[Visit]:
    """Returns every step of a file, in the order written."""
    model_of = cache(partial(catalog.entry, Kind.MODEL))  # The catalog doesn't cache misses.
    visits: list[Visit] = []
    counts: dict[str, int] = {}

    # Steps can nest deeper than Python recurses.
    pending: list[tuple[Step, Visit | None]] = [(step, None) for step in reversed(file.steps)]
    while pending:
        step, parent = pending.pop()
        is_route = step.name == "route"
        anchor = parent.anchor if parent and not is_route else _anchor(step, len(visits), counts)
        visit = _visit(step, file, model_of(step.name), len(visits), anchor, parent)
        visits.append(visit)
        pending += [(child, visit) for child in reversed(step.children)]
    return visits


def _anchor(step: Step, order: int, counts: dict[str, int]) -> Anchor:
    uri = next((each.options["uri"] for each in step.children if "uri" in each.options), None)
    name = f"{step.name} {uri.value if uri else ''}"
    counts[name] = counts.get(name, 0) + 1
    return Anchor(f"{name} {counts[name]}", order)


def _visit(
    step: Step,
    file: RouteFile,
    model: Entry | None,
    order: int,
    anchor: Anchor,
    parent: Visit | None,
) -> Visit:
    switch = step.options.get("disabled")
    disabled = switch is not None and (switch.value.lower() == "true" or "{{" in switch.value)
    if parent and parent.step.name == "choice" and "precondition" in parent.step.options:
        # Camel builds only the branch that it selects when it starts.
        disabled = disabled or not is_set_to(parent.step, "precondition", "false")
    return Visit(
        step,
        file,
        model,
        order,
        anchor,
        parent,
        step if step.name == "route" else parent.route if parent else None,
        step if step.name == "routeTemplate" else parent.template if parent else None,
        step if step.name == "camelContext" else parent.camel_context if parent else None,
        disabled or (parent is not None and parent.disabled),
    )


def is_set_to(step: Step, option: str, value: str) -> bool:
    return option in step.options and step.options[option].value.lower() == value


def uri_role(step: str, option: str, parent: str = "") -> Role | None:
    """Returns the role of the endpoint that a step's option holds, or None if it holds none."""
    if step in ("constant", "simple") and option == "expression":
        return _URI_EXPRESSIONS.get(parent)
    return _URI_OPTIONS.get(step, {}).get(option)


def endpoints_in(visits: Iterable[Visit]) -> Iterator[Endpoint]:
    for visit in visits:
        step = visit.step
        name = step.name
        if name in _URI_OPTIONS:
            dynamic = name in _DYNAMIC and not is_set_to(step, "dynamicUri", "false")
            for option, role in _URI_OPTIONS[name].items():
                if uri := step.options.get(option):
                    yield Endpoint(uri, role, visit, step.parameters, dynamic)

        elif name == "kamelet" and (kamelet := step.options.get("name")):
            uri = kamelet.becomes("kamelet:" + kamelet.value.removeprefix("kamelet:"))
            yield Endpoint(uri, Role.PRODUCER, visit, step.parameters)

        elif step.value and visit.parent and visit.parent.step.name in _URI_EXPRESSIONS:
            yield from _endpoints_of_expression(step.value, visit, visit.parent.step)


def _endpoints_of_expression(text: Text, visit: Visit, eip: Step) -> Iterator[Endpoint]:
    role = _URI_EXPRESSIONS[eip.name]
    is_lenient = any(option.startswith("ignoreInvalid") for option in eip.options)
    if is_lenient or visit.step.name not in ("constant", "simple"):
        return

    if eip.name in ("enrich", "pollEnrich"):
        # They resolve the endpoint for each message, but evaluate nothing in a constant.
        is_literal = visit.step.name == "constant" and "${" in text.value
        yield Endpoint(text, role, visit, eip.parameters, dynamic=not is_literal)
    elif "$" not in text.value and "{{" not in text.value:
        delimiter = eip.options.get("delimiter") or eip.options.get("uriDelimiter")
        separator = delimiter.value if delimiter and delimiter.value else ","
        start = 0
        for uri in text.value.split(separator):
            if uri.strip():
                yield Endpoint(text.part(start, start + len(uri)), role, visit)
            start += len(uri) + len(separator)


def expressions_in(visits: Iterable[Visit]) -> Iterator[Expression]:
    for visit in visits:
        step, name = visit.step, visit.step.name
        if step.value is not None:
            if is_language(visit.model):
                named = step.options.get("language") if name == "language" else None
                language = named.value if named else name
                yield Expression(language, step.value, _is_predicate(visit), visit)

        elif name == "log":
            if message := step.options.get("message"):
                yield Expression("simple", message, False, visit)

        elif name in _DYNAMIC and not is_set_to(step, "dynamicUri", "false"):
            # A dynamic URI can name another language to be computed in.
            uri = step.options.get("uri")
            if uri and not uri.value.startswith("language:"):
                yield Expression("simple", uri, False, visit)


def is_language(model: Entry | None) -> bool:
    return model is not None and model.java_type.startswith("org.apache.camel.model.language.")


def is_data_format(model: Entry | None) -> bool:
    return model is not None and ".model.dataformat." in model.java_type


def _is_predicate(visit: Visit) -> bool:
    if visit.parent is None:
        return False
    eip = visit.parent.step
    if eip.name in _PREDICATES or (eip.name == "loop" and is_set_to(eip, "doWhile", "true")):
        return True
    expression = visit.parent.model and visit.parent.model.options.get("expression")
    return bool(expression and expression.as_predicate)
