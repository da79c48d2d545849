"""Rules about what a tool's route does with its arguments, and what it returns."""

import re
from collections.abc import Iterator

from kit.routes.walk import Expression
from kit.semantics.llm_tools.effects import visits_from
from kit.semantics.llm_tools.model import Effect, Tool, Wiring
from kit.semantics.model import Semantics
from kit.semantics.route_flow import Scope, may_be_intercepted, whole_flow
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, simple_of
from kit.validation.report import Level
from kit.validation.rule import Finding, nearest, quoted, rule

_LEAVING_HEADERS = frozenset({"setBody", "transform", "validate", "convertBodyTo", "doTry"})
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
    flow = semantics.once(whole_flow)
    for tool in wiring.tools:
        constrained = [each for each in tool.arguments or () if each.constraint]
        changes = tool.effect in (Effect.WRITES, Effect.DESTRUCTIVE)
        if tool.is_old or not (constrained and changes and wiring.callers(tool)):
            continue

        steps = [visit.step for visit in visits_from(tool.endpoint.visit, semantics)]
        if any(each.scheme.endswith("validator") for each in map(flow.endpoint, steps) if each):
            continue
        predicates = (each for each in map(flow.expression, steps) if each and each.predicate)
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
    flow = semantics.once(whole_flow)
    for tool in _plain_tools(wiring, semantics):
        for visit in flow.visits_of(tool.endpoint.visit.route):
            expression = flow.expression(visit.step)
            if expression and expression.visit is visit:
                yield from _undeclared_headers(tool, expression, semantics)
                yield from _unset_body(expression, semantics)
            if not flow.is_transparent(visit.step) and visit.step.name not in _LEAVING_HEADERS:
                break


def _plain_tools(wiring: Wiring, semantics: Semantics) -> list[Tool]:
    """Returns the tools whose exchange starts with nothing but their arguments, as headers."""
    return [
        tool
        for tool in wiring.tools
        if tool.endpoint.visit.route
        and not tool.is_old
        and not may_be_intercepted(semantics, tool.endpoint.visit)
        if not tool.endpoint.value("argumentsAsBody")
    ]


def _undeclared_headers(
    tool: Tool, expression: Expression, semantics: Semantics
) -> Iterator[Finding]:
    if tool.arguments is None:
        return
    flow = semantics.once(whole_flow)
    names = [argument.name.value for argument in tool.arguments]
    for read in flow.reads(expression):
        name = read.name.value
        is_declared = name.lower() in map(str.lower, names)
        if read.scope is not Scope.HEADER or not read.is_custom or is_declared:
            continue
        # An agent hands its tools a copy of its exchange, with what any route has put in it.
        if not any(flow.writes(scope, name) for scope in Scope):
            message = f"the tool declares no argument {quoted(name)}, so the header is null"
            yield Finding(read.name, message, nearest(name, names), subject=name)


def _unset_body(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    if semantics.once(whole_flow).last_write(Scope.BODY, "", expression.visit):
        return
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
    flow = semantics.once(whole_flow)
    for tool in _plain_tools(wiring, semantics):
        steps = [visit.step for visit in flow.visits_of(tool.endpoint.visit.route)]
        if all(flow.is_transparent(step) or step.name == "validate" for step in steps):
            message = "the tool's route never sets a body, so the model is told 'No result'"
            yield Finding(tool.endpoint.at, message, subject=tool.name.value)
