"""What a tool's route does with a model's arguments."""

from collections.abc import Iterator

from kit.semantics.llm_tools.presence import llm_wiring
from kit.semantics.model import Semantics
from kit.semantics.whole_application import WholeApplication
from kit.validation.report import Level
from kit.validation.rule import Finding, rule


@rule("unchecked-tool-argument", Level.WARNING)
def unchecked_tool_argument(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A tool that changes things trusts an enum, a pattern or a range that Camel doesn't enforce.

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
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.tool_routes import unchecked_arguments

        yield from unchecked_arguments(wiring, semantics)


@rule("undeclared-tool-argument", Level.WARNING)
def undeclared_tool_argument(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A tool's route reads a header that is none of its arguments, or a body that it hasn't set.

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
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.tool_routes import undeclared_reads

        yield from undeclared_reads(wiring, semantics)


@rule("no-tool-result", Level.WARNING)
def no_tool_result(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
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
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.tool_routes import without_result

        yield from without_result(wiring, semantics)
