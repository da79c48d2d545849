"""Rules about what a tool's route does with its arguments, and what it returns."""

import re
from collections.abc import Iterator

from kit.routes.effects import Part
from kit.routes.walk import Expression
from kit.semantics.flow.analysis import flow_at, state_before
from kit.semantics.flow.mentions import count_setters
from kit.semantics.flow.names import Others
from kit.semantics.flow.reads import reads
from kit.semantics.flow.state import NAMED_PARTS, State
from kit.semantics.llm_tools.effects import visits_from
from kit.semantics.llm_tools.model import Effect, Tool, Wiring
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, simple_of
from kit.semantics.whole_application import whole_application
from kit.validation.report import Level
from kit.validation.rule import Finding, nearest, quoted, rule

_BODY_FUNCTIONS = frozenset({"body", "bodyAs", "mandatoryBodyAs", "bodyOneLine", "prettyBody"})
_BODY_LANGUAGES = frozenset({"jsonpath", "jq", "xpath"})


@rule("unchecked-tool-argument", Level.WARNING)
def unchecked_tool_argument(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """A tool that changes data relies on an enum, a pattern or a range that is not enforced.

    Only the MCP server checks arguments against the schema. An assistant in the same application
    passes on whatever the model sends.

    ```yaml file=assistant.camel.yaml
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=orders&maxToolIterations=5
    ```
    ```yaml wrong
    - from:
        uri: ai-tool:cancel_order
        parameters:
          tags: orders
          description: Cancels an order
          destructiveHint: true
          parameter.reason: string
          parameter.reason.enum: late,damaged
        steps:
          - setBody: {constant: Cancelled}
    ```
    ```yaml right
    - from:
        uri: ai-tool:cancel_order
        parameters:
          tags: orders
          description: Cancels an order
          destructiveHint: true
          parameter.reason: string
          parameter.reason.enum: late,damaged
        steps:
          - validate: {simple: "${header.reason} in 'late,damaged'"}
          - setBody: {constant: Cancelled}
    ```
    """
    whole = semantics.once(whole_application)
    for tool in wiring.tools:
        constrained = [each for each in tool.arguments or () if each.constraint]
        changes = tool.effect in (Effect.WRITES, Effect.DESTRUCTIVE)
        if tool.is_old or not (constrained and changes and wiring.callers(tool)):
            continue

        steps = [visit.step for visit in visits_from(tool.endpoint.visit, semantics)]
        endpoints = (whole.endpoint_of_step.get(id(step)) for step in steps)
        if any(each.scheme.endswith("validator") for each in endpoints if each):
            continue
        predicates = (each for each in map(whole.expression_of, steps) if each and each.predicate)
        checked = re.findall(r"[\w-]+", " ".join(each.text.value for each in predicates).lower())
        for argument in constrained:
            name = argument.name.value
            if name.lower() not in checked:
                message = (
                    f"Camel doesn't enforce the {argument.constraint} of {quoted(name)} for an "
                    "assistant in the same application, and this tool changes data"
                )
                yield Finding(argument.name, message, "check it with validate", subject=name)


@rule("undeclared-tool-argument", Level.WARNING)
def undeclared_tool_argument(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """A tool's route reads a header that is not one of its arguments, or a body that is not set.

    Camel drops the arguments that a tool doesn't declare, and passes the others as headers.

    ```yaml wrong
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order&parameter.orderId=string
        steps: [setBody: {simple: "Order ${header.order}"}]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order&parameter.orderId=string
        steps: [setBody: {simple: "Order ${header.orderId}"}]
    ```
    """
    whole = semantics.once(whole_application)
    for tool in _plain_tools(wiring):
        for visit in whole.route_around(tool.endpoint.visit):
            if expression := whole.expression_of_step.get(id(visit.step)):
                yield from _undeclared_headers(tool, expression, semantics)
                if _has_first_body(tool, state_before(visit, semantics), semantics):
                    yield from _unset_body(expression, semantics)


def _has_first_body(tool: Tool, state: State | None, semantics: Semantics) -> bool:
    """Whether the body is still the one that the tool's consumer gives."""
    start = tool.endpoint.visit
    return state is not None and state.body is state_before(start, semantics).body


def _plain_tools(wiring: Wiring) -> list[Tool]:
    """Returns the tools whose exchange starts with nothing but their arguments, as headers."""
    return [
        tool
        for tool in wiring.tools
        if tool.endpoint.visit.route and not tool.is_old
        if not tool.endpoint.value("argumentsAsBody")
    ]


def _undeclared_headers(
    tool: Tool, expression: Expression, semantics: Semantics
) -> Iterator[Finding]:
    if tool.arguments is None:
        return
    state = state_before(expression.visit, semantics)
    names = [argument.name.value for argument in tool.arguments]
    for read in reads(expression, semantics):
        name = read.name.value
        is_declared = name.lower() in map(str.lower, names)
        is_own = name.replace("-", "_").isidentifier() and not name.lower().startswith("camel")
        if (
            read.part is not Part.HEADER
            or not is_own
            or is_declared
            or state.has_reply
            or state.headers.others is Others.CODE
        ):
            continue
        # An agent hands its tools a copy of its exchange, with what any route has put in it.
        if not any(count_setters(semantics, part, name) for part in NAMED_PARTS):
            message = f"the tool declares no argument {quoted(name)}, so the header is null"
            yield Finding(read.name, message, nearest(name, names), subject=name)


def _unset_body(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    text = expression.text
    names_a_source = "source" in expression.visit.step.options or "header" in text.value
    message = "a tool gets its arguments as headers, so the body is null here"
    if expression.language in SIMPLE_LANGUAGES:
        for function in simple_of(expression, semantics).functions:
            if function.name in _BODY_FUNCTIONS:
                yield Finding(text.part(function.start, function.end), message, subject="body")
    elif expression.language in _BODY_LANGUAGES and not names_a_source:
        yield Finding(text, message, subject="body")


@rule("no-tool-result", Level.WARNING)
def no_tool_result(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """A tool's route never sets a body, so the model is told `No result`.

    ```yaml wrong
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [log: Shipped]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: Shipped}]
    ```
    """
    for tool in _plain_tools(wiring):
        consumer = tool.endpoint.visit
        end = flow_at(consumer, semantics).after(consumer.parent or consumer)
        # A route that sends the message on has an effect, and may need no result.
        steps = semantics.once(whole_application).route_around(consumer)
        uris = (it.step.options.get("uri") for it in steps if it.step is not consumer.step)
        if _has_first_body(tool, end, semantics) and all(
            it.value.startswith("log") for it in uris if it
        ):
            message = "the tool's route never sets a body, so the model is told 'No result'"
            yield Finding(tool.endpoint.at, message, subject=tool.name.value)
