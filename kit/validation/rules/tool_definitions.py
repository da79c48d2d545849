"""How a route is declared as an LLM's tool."""

from collections.abc import Iterator

from kit.semantics.llm_tools.presence import llm_wiring
from kit.semantics.model import Semantics
from kit.semantics.whole_application import WholeApplication
from kit.validation.report import Level
from kit.validation.rule import Finding, rule


@rule("invalid-tool-name", Level.ERROR)
def invalid_tool_name(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A tool's name is not 1 to 64 letters, digits, `_` or `-`, so OpenAI rejects every request.

    It is a warning if only MCP offers the tool, or if `langchain4j-tools` makes the name from the
    description. With `toolSearch`, the name `tool_search_tool` is taken.

    ```yaml wrong
    - from:
        uri: ai-tool:orders.get?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.definitions import invalid_names

        yield from invalid_names(wiring)


@rule("duplicate-tool", Level.ERROR)
def duplicate_tool(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """Two tools have one name.

    Within a tag, or among untagged tools, Camel fails to start. Across the tags of one assistant
    or of the MCP server, one of the two is lost.

    ```yaml wrong
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    - from:
        uri: ai-tool:get_order?tags=orders&description=Lists orders
        steps: [setBody: {constant: done}]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    - from:
        uri: ai-tool:list_orders?tags=orders&description=Lists orders
        steps: [setBody: {constant: done}]
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.definitions import duplicates

        yield from duplicates(wiring, semantics)


@rule("undescribed-tool", Level.WARNING)
def undescribed_tool(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A tool has no description, so the model has only its name to go by.

    For `langchain4j-tools` this is an error, since the route fails to start.

    ```yaml wrong
    - from:
        uri: ai-tool:get_order?tags=orders
        steps: [setBody: {constant: done}]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.definitions import undescribed

        yield from undescribed(wiring)


@rule("misleading-tool-hint", Level.WARNING)
def misleading_tool_hint(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A tool is marked read-only, but is also marked destructive or has a step that writes.

    Clients may run it without asking. Routes that it calls through `direct` or `seda` count.

    ```yaml wrong
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order&readOnlyHint=true
        steps: [to: "sql:delete from orders"]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order&readOnlyHint=true
        steps: [to: "sql:select * from orders"]
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.definitions import misleading_hints

        yield from misleading_hints(wiring)


@rule("invalid-tool-schema", Level.ERROR)
def invalid_tool_schema(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """Camel refuses a tool's `argSchema`, or it is not valid JSON Schema 2020-12.

    Camel needs a JSON object with `properties`, whose `required` names only those, and no
    `parameter.*` beside it. Other faults are warnings unless MCP publishes the tool.

    ```yaml wrong
    - from:
        uri: ai-tool:get_order
        parameters:
          tags: orders
          description: Shows an order
          argSchema: '{"properties": {"id": {"type": "string"} }, "required": ["order"]}'
        steps: [setBody: {constant: done}]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order
        parameters:
          tags: orders
          description: Shows an order
          argSchema: '{"properties": {"id": {"type": "string"} }, "required": ["id"]}'
        steps: [setBody: {constant: done}]
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.schemas import invalid_schemas

        yield from invalid_schemas(wiring)


@rule("misread-tool-parameter", Level.WARNING)
def misread_tool_parameter(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """Camel takes a tool's `parameter.*` for something other than what was meant.

    An unknown type becomes a string, an unknown key is ignored, and only `true` makes a parameter
    required. These are errors: a name that starts with `camel`, which never arrives, and an `enum`
    on a number or a boolean of a published tool, which no value fits.

    ```yaml wrong
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order&parameter.id=intger
        steps: [setBody: {constant: done}]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order&parameter.id=integer
        steps: [setBody: {constant: done}]
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.schemas import misread_parameters

        yield from misread_parameters(wiring)
