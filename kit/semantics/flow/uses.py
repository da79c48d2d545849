"""Finds every place in a file where a step needs a header, an exchange property or a variable."""

import re
from collections.abc import Iterator

from kit.catalog_data.constants import as_camel_reads
from kit.catalog_data.message_effects import CALLING_CODE
from kit.catalog_data.schemes import BODY_IS_SQL, is_file_component
from kit.record import Record
from kit.routes.effects import Part
from kit.routes.model import JAVA_CODE
from kit.routes.simple.parser import parse_simple
from kit.routes.walk import Expression, Role, Visit, is_set_to
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow import code
from kit.semantics.flow.analysis import FileFlow, flow_of
from kit.semantics.flow.names import Presence
from kit.semantics.flow.reads import PARTS, Read, reads, reads_in_simple
from kit.semantics.flow.state import State
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import file_settings
from kit.semantics.whole_application import BoundFile, per_file
from kit.sources.text import Text

_SQL_PARAMETER = re.compile(r":#(?:in:)?(?!in:)(\w+)")
_JDBC_PARAMETER = re.compile(r":\?(\w+)")
_PATH_PARAMETER = re.compile(r"(?<![{$])\{([\w-]+)\}")
_DATE_OF = re.compile(r"(header|exchangeProperty|variable)\.(\w+)(?::|$)")
_NULL_TEST = re.compile(r"\s+(?:[=!]=\s+(?:null|''|\$\{null\})|\?:)")

_NEEDING_A_VALUE = {
    "correlationExpression": "aggregate fails on a correlation key that is null",
    "idempotentConsumer": "idempotentConsumer fails on a message id that is null",
    "loop": "loop fails on a count that is null",
    "throttle": "throttle fails on a limit that is null",
}


class Use(Record, frozen=True):
    part: Part
    name: Text
    visit: Visit
    also_in: tuple[Part, ...] = ()
    """The other parts in which Camel looks for the name. The body counts if it is a Map."""

    path: str = ""
    """The name and what follows it in Simple, where a dot may belong to the name."""

    is_optional: bool = False
    """The expression provides for a missing value."""

    failure: str = ""
    """How the step fails without the value, if it is certain to."""

    is_in_code: bool = False
    is_in_open_code: bool = False
    """A part of the code can't be followed, and may set the name first."""

    is_implied: bool = False
    """The producer looks for the name by itself, and has a default."""

    @property
    def named_parts(self) -> list[Part]:
        return [part for part in (self.part, *self.also_in) if part is not Part.BODY]


@per_file
def written_uses(file: BoundFile, semantics: Semantics) -> list[Use]:
    """Returns the uses that can be found without following the message."""
    found = [use for each in file.expressions for use in _in_expression(each, semantics)]
    for endpoint in file.endpoints:
        if endpoint.component and endpoint.endpoint.role is Role.PRODUCER:
            found += _in_producer(endpoint, semantics)

    for visit in file.with_option("variableSend"):
        found.append(Use(Part.VARIABLE, visit.step.options["variableSend"], visit))
    for visit in file.named("convertVariableTo"):
        failure = "" if "mandatory" in visit.step.options else "convertVariableTo fails without it"
        if name := visit.step.options.get("name"):
            found.append(Use(Part.VARIABLE, name, visit, failure=failure))
    for visit in file.named("bean", "method"):
        found += _in_template(visit.step.options.get("method"), visit, semantics)
    for visit in file.with_option("source"):
        source = visit.step.options["source"]
        prefix, colon, _ = source.value.partition(":")
        if colon and (part := PARTS.get(prefix.replace("property", "exchangeProperty"))):
            found.append(Use(part, source.part(len(prefix) + 1), visit))
    return found


@per_file
def uses_in(file: BoundFile, semantics: Semantics) -> list[Use]:
    """Returns all uses, those in the code that the steps call too, in the order of their steps."""
    flow = flow_of(file, semantics)
    found = [each for each in written_uses(file, semantics) if not _is_replaced(each, flow)]
    for visit in file.named("process", "bean", "method", JAVA_CODE):
        found += _in_code(visit, flow.before(visit), None, semantics)
    for endpoint in file.of_component(*CALLING_CODE):
        visit = endpoint.endpoint.visit
        found += _in_code(visit, flow.before(visit), endpoint, semantics)

    for endpoint in file.of_component(*BODY_IS_SQL):
        visit, switch = endpoint.endpoint.visit, endpoint.value_of("useHeadersAsParameters")
        setter = flow.step_of(flow.before(visit).body.cause) if switch else None
        statement = setter.step.children[0].value if setter and setter.step.children else None
        if switch and switch.value == "true" and statement:
            failure = f"{endpoint.scheme} fails on a parameter that has no value"
            names = (
                statement.part(*it.span(1)) for it in _JDBC_PARAMETER.finditer(statement.value)
            )
            found += (Use(Part.HEADER, name, visit, failure=failure) for name in names)
    return sorted(found, key=lambda use: use.visit.order)


def _is_replaced(use: Use, flow: FileFlow) -> bool:
    """Whether this is a parameter of an SQL statement that a header may replace."""
    if Part.BODY not in use.also_in:
        return False
    return flow.before(use.visit).headers.get("CamelSqlQuery").presence in (
        Presence.SET,
        Presence.PERHAPS,
    )


def _in_expression(expression: Expression, semantics: Semantics) -> Iterator[Use]:
    visit, text = expression.visit, expression.text
    eip = visit.parent if expression.visit.step.value else None
    for read in reads(expression, semantics):
        function = read.function
        is_whole = function is None or (
            function.end - function.start == len(text.value.strip())
            and function.argument == read.name.value
        )
        is_optional = (
            function is not None and _NULL_TEST.match(text.value, function.end) is not None
        )
        # Java's `header("a").isNull()` and a bare name as a predicate are such tests too.
        is_optional |= (eip is not None and eip.step.name == JAVA_CODE) or (
            is_whole and expression.predicate
        )
        failure = _failure_of(eip) if is_whole and eip and not expression.predicate else ""
        yield _of_read(read, visit, semantics, is_optional, failure)

    if expression.language == "simple" and "${date" in text.value:
        for function in parse_simple(text.value, semantics.catalog).functions:
            if function.name == "date" and (match := _DATE_OF.match(function.argument)):
                start = function.argument_start + match.start(2)
                name = text.part(start, start + len(match[2]))
                failure = "" if expression.predicate or "?" in text.value else "date fails on null"
                yield Use(PARTS[match[1]], name, visit, failure=failure)


def _failure_of(eip: Visit) -> str:
    if eip.step.name != "correlationExpression":
        return _NEEDING_A_VALUE.get(eip.step.name, "")
    owner = eip.parent.step if eip.parent else eip.step
    is_strict = owner.name == "aggregate" and "ignoreInvalidCorrelationKeys" not in owner.options
    return _NEEDING_A_VALUE[eip.step.name] if is_strict else ""


def _of_read(
    read: Read, visit: Visit, semantics: Semantics, is_optional: bool = False, failure: str = ""
) -> Use:
    """Mirrors ExpressionBuilder.headerExpression, which falls back on an exchange property."""
    name = read.name.becomes(as_camel_reads(read.name.value, semantics.catalog))
    path = read.function.argument.strip("[]'\"") if read.function else ""
    path = path if path.startswith(f"{name.value}.") else ""
    also_in = (Part.PROPERTY,) if read.part is Part.HEADER and "(" not in path else ()
    return Use(read.part, name, visit, also_in, path, is_optional, failure)


def _in_producer(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Use]:
    visit, name = endpoint.endpoint.visit, endpoint.component and endpoint.component.name
    templates = [each.value for each in file_settings(endpoint, ("fileName",))]
    if name in CALLING_CODE and (method := endpoint.value_of("method")):
        templates.append(method)
    if is_file_component(endpoint.component) and not templates:
        at = endpoint.uri.scheme.becomes("CamelFileName")
        yield Use(Part.HEADER, at, visit, is_optional=True, is_implied=True)
    if name == "sql" and (query := endpoint.value_of("query")):
        templates.append(query)
        if not any(map(endpoint.value_of, _OTHER_BINDING)):
            also_in, failure = (
                (Part.BODY, Part.VARIABLE),
                "sql fails on a parameter that has no value",
            )
            for match in _SQL_PARAMETER.finditer(query.value):
                yield Use(Part.HEADER, query.part(*match.span(1)), visit, also_in, failure=failure)
    elif name == "rest":
        for match in _PATH_PARAMETER.finditer(endpoint.uri.path.value):
            yield Use(Part.HEADER, endpoint.uri.path.part(*match.span(1)), visit, (Part.VARIABLE,))

    # A dynamic URI is an expression already.
    is_static = not endpoint.endpoint.dynamic or is_set_to(visit.step, "dynamicUri", "false")
    for text in templates if is_static else ():
        yield from _in_template(text, visit, semantics)


def _in_template(text: Text | None, visit: Visit, semantics: Semantics) -> Iterator[Use]:
    """Yields the uses in an option that Camel evaluates as Simple."""
    if text and "{" in text.value:
        functions = parse_simple(text.value, semantics.catalog).functions
        yield from (_of_read(each, visit, semantics) for each in reads_in_simple(text, functions))


_OTHER_BINDING = (
    *("batch", "placeholder", "usePlaceholder", "allowNamedParameters"),
    *("prepareStatementStrategy", "useMessageBodyForSql"),
)


def _in_code(
    visit: Visit, state: State, endpoint: BoundEndpoint | None, semantics: Semantics
) -> Iterator[Use]:
    effect = code.code_effect(visit, state, semantics, endpoint)
    if effect is None:
        return
    for read in effect.reads:
        if read.part is Part.BODY:
            continue
        # A bean's `@Header` falls back on an exchange property, but `getHeader` doesn't.
        is_bound = read.part is Part.HEADER and visit.step.name not in ("process", JAVA_CODE)
        is_needed = read.dereferenced_at is not None
        yield Use(
            read.part,
            read.at.becomes(read.name),
            visit,
            (Part.PROPERTY,) if is_bound else (),
            is_optional=not is_needed,
            is_in_code=True,
            is_in_open_code=effect.is_open,
            failure="the code throws a NullPointerException"
            if is_needed and read.is_certain
            else "",
        )
