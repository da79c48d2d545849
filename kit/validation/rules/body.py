"""Rules about steps that expect a different body from the one that the route has there."""

from collections.abc import Iterator
from enum import Enum, auto

from kit.catalog_data.schemes import TIMERS, is_file_component
from kit.routes.model import Step
from kit.routes.walk import Expression
from kit.semantics.links import is_called_only_by_gets
from kit.semantics.model import Semantics
from kit.semantics.route_flow import RouteFlow, file_flow, may_be_intercepted
from kit.semantics.simple_texts import simple_of
from kit.semantics.whole_application import BoundFile, per_file
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule


class _Body(Enum):
    EMPTY = auto()
    TEXT = auto()
    PARSED = auto()
    """The Map or List that JSON is unmarshalled to."""


_Found = tuple[_Body, Finding]

_BLOCKS = frozenset({"choice", "when", "otherwise", "filter", "step"})
# After any other step, an unknown body is still unknown.
_TELLING = _BLOCKS | {"from", "convertBodyTo", "unmarshal", "setBody", "transform"}

_STRING_MEMBERS = frozenset(
    {"length", "bytes", "class", "empty", "blank", "trim", "strip", "lines", "chars", "intern"}
    | {"toString", "toLowerCase", "toUpperCase", "toCharArray", "hashCode", "isEmpty", "isBlank"}
    | {"getBytes", "getClass", "stripLeading", "stripTrailing", "stripIndent", "codePoints"}
)


@rule("empty-body", Level.WARNING)
def empty_body(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A step reads a field of the body, but the body is empty, as it is after a timer or a GET.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - log: Order ${body[id]}
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - to: https://shop.example.org/orders/latest
          - unmarshal: {json: {}}
          - log: Order ${body[id]}
    ```
    """
    return (finding for body, finding in _findings(file, semantics) if body is _Body.EMPTY)


@rule("wrong-body-type", Level.WARNING)
def wrong_body_type(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A field is read from text, or parsed JSON is unmarshalled again or written to a file.

    kit follows the body only through steps whose effect is certain, so it stops at a bean.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - setBody: {constant: '{"id": 7}'}
          - log: Order ${body[id]}
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setBody: {constant: '{"id": 7}'}
          - unmarshal: {json: {}}
          - log: Order ${body[id]}
    ```
    """
    return (finding for body, finding in _findings(file, semantics) if body is not _Body.EMPTY)


@per_file
def _findings(file: BoundFile, semantics: Semantics) -> list[_Found]:
    found = []
    for visit in file.named("route"):
        follower = _Follower(file_flow(file, semantics), semantics)
        follower.follow(visit.step, None)
        if follower.found and not visit.disabled and not may_be_intercepted(semantics, visit):
            found += follower.found
    return found


class _Follower:
    """Follows the body through a route. None stands for a body that could be anything."""

    def __init__(self, flow: RouteFlow, semantics: Semantics) -> None:
        self.semantics = semantics
        self.flow = flow
        self.found: list[_Found] = []

    def follow(self, block: Step, body: _Body | None) -> _Body | None:
        for step in block.children:
            if body is None and step.name not in _TELLING:
                continue
            if body and (finding := self._finding(step, body)):
                self.found.append((body, finding))
                body = None
            body = self._after(step, body)
        return body

    def _after(self, step: Step, body: _Body | None) -> _Body | None:
        name, options = step.name, step.options
        if "disabled" in options or "variableReceive" in options or "variableSend" in options:
            return None
        if name == "from":
            return _Body.EMPTY if self._brings_nothing(step) else None
        if name in _BLOCKS:
            branches = step.children if name == "choice" else (step,)
            ends = {self.follow(each, body) for each in branches}
            return body if ends == {body} else None

        first = step.children[0] if step.children else None
        if name == "convertBodyTo" and "type" in options:
            is_text = options["type"].value in ("String", "java.lang.String")
            return _Body.TEXT if is_text and body is not _Body.EMPTY else None
        if name == "unmarshal" and first and first.name == "json":
            return _Body.PARSED if set(first.options) <= {"library", "id"} else None
        if name in ("setBody", "transform") and first and first.name == "constant":
            is_json = first.value and first.value.value.lstrip().startswith(("{", "["))
            return _Body.TEXT if is_json and "resultType" not in first.options else None

        is_kept = body and all(map(self.flow.is_transparent, (step, *step.children)))
        return body if is_kept else None

    def _brings_nothing(self, step: Step) -> bool:
        consumer = self.flow.endpoint(step)
        if consumer is None or consumer.scheme in TIMERS:
            return consumer is not None
        if consumer.scheme == "direct":
            name = consumer.value_of("name")
            return name is not None and is_called_only_by_gets(
                self.semantics, f"direct:{name.value}"
            )
        methods = consumer.value_of("httpMethodRestrict")
        is_get = methods is not None and methods.value.upper() == "GET"
        return is_get or (consumer.scheme == "rest" and consumer.uri.path.value.startswith("get:"))

    def _finding(self, step: Step, body: _Body) -> Finding | None:
        if "disabled" in step.options or "variableSend" in step.options:
            return None
        if body is _Body.PARSED:
            return self._with_parsed(step)

        # A block's predicate is met as its first child.
        expression = None if step.name in _BLOCKS else self.flow.expression(step)
        field = self._field_read(expression, body) if expression else None
        if body is _Body.EMPTY and step.name == "unmarshal" and "allowNullBody" not in step.options:
            field = step.at
        if field is None:
            return None

        if body is _Body.TEXT:
            message = f"{quoted(field.value)} reads a field, but the body is text"
            return Finding(field, message, "unmarshal it first", subject=field.value)
        message = "there is no body here: the consumer provides none, and no step has set one"
        return Finding(field, message, subject=step.name)

    def _field_read(self, expression: Expression, body: _Body) -> Text | None:
        if expression.language in ("jsonpath", "jq", "xpath") and body is _Body.EMPTY:
            options = expression.visit.step.options
            # jq can make a value out of nothing.
            reads = expression.language != "jq" or expression.text.value.startswith(".")
            has_source = {"source", "headerName", "propertyName", "variableName"} & set(options)
            return expression.text if reads and not has_source else None
        if expression.language != "simple" or "body" not in expression.text.value:
            return None

        for function in simple_of(expression, self.semantics).functions:
            if function.name == "body" and function.argument.startswith((".", "[")):
                member = function.argument[1:].replace("[", ".").replace("]", ".").partition(".")[0]
                is_field = member.strip("'").isidentifier() and member not in _STRING_MEMBERS
                if is_field or body is _Body.EMPTY:
                    return expression.text.part(function.start, function.end)
        return None

    def _with_parsed(self, step: Step) -> Finding | None:
        endpoint = self.flow.endpoint(step) if step.name in ("to", "toD") else None
        if step.name == "unmarshal" and any(each.name == "json" for each in step.children):
            finding = Finding(step.at, "the body is already unmarshalled", "remove this step")
        elif endpoint and is_file_component(endpoint.component):
            message = f"the body is a Map or a List, which {endpoint.scheme} can't write"
            finding = Finding(step.at, message, "marshal it first", subject=endpoint.scheme)
        else:
            return None
        facts = self.semantics.facts_for(step.at)
        has_converters = facts.uses_name("TypeConverter", "type-converter")
        return None if has_converters or facts.has_annotation("Converter") else finding
