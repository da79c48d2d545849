"""The producers that call a model: their loop, their memory and their MCP connections."""

from collections.abc import Iterator

from kit.semantics.llm_tools.presence import llm_wiring
from kit.semantics.model import Semantics
from kit.semantics.whole_application import WholeApplication
from kit.validation.report import Level
from kit.validation.rule import Finding, rule


@rule("tool-iterations", Level.ERROR)
def tool_iterations(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """`maxToolIterations` leaves no room for an answer. If it is unset, this is a warning.

    It counts model calls, so N allows N-1 rounds of tools, and 1 only suits `returnDirect` tools.

    ```yaml file=tools.camel.yaml
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    ```yaml wrong
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=orders&maxToolIterations=1
    ```
    ```yaml right
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=orders&maxToolIterations=5
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.assistants import iterations

        yield from iterations(wiring, semantics)


@rule("tool-allow-list", Level.ERROR)
def tool_allow_list(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """An MCP connection's `toolNames` is blank, misspelt or unsupported, so every tool is allowed.

    These are warnings: no list at all, an optional placeholder, a wildcard, and a name that the
    project's own server doesn't publish.

    ```yaml wrong
    - from:
        uri: direct:ask
        steps:
          - to:
              uri: openai:chat-completion
              parameters:
                mcpServer.shop.transportType: streamableHttp
                mcpServer.shop.url: https://shop.example.org/mcp
                mcpServer.shop.toolName: get_order
    ```
    ```yaml right
    - from:
        uri: direct:ask
        steps:
          - to:
              uri: openai:chat-completion
              parameters:
                mcpServer.shop.transportType: streamableHttp
                mcpServer.shop.url: https://shop.example.org/mcp
                mcpServer.shop.toolNames: get_order
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.connections import allow_lists

        yield from allow_lists(wiring, semantics)


@rule("mcp-connection", Level.ERROR)
def mcp_connection(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """An `openai` endpoint's MCP connection lacks a known transport, or its URL or command.

    These are warnings: a key that Camel ignores, and a `streamableHttp` URL with another path than
    `/mcp`, which Camel replaces.

    ```yaml wrong
    - from:
        uri: direct:ask
        steps:
          - to:
              uri: openai:chat-completion
              parameters:
                mcpServer.shop.url: https://shop.example.org/mcp
    ```
    ```yaml right
    - from:
        uri: direct:ask
        steps:
          - to:
              uri: openai:chat-completion
              parameters:
                mcpServer.shop.transportType: streamableHttp
                mcpServer.shop.url: https://shop.example.org/mcp
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.connections import faulty_connections

        yield from faulty_connections(wiring)


@rule("leaked-tool-error", Level.WARNING)
def leaked_tool_error(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """`toolExecutionErrorStrategy=repromptModel` sends exceptions' text to the model's provider.

    That text can hold SQL, addresses and customers' data.

    ```yaml file=tools.camel.yaml
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    ```yaml wrong
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=orders&toolExecutionErrorStrategy=repromptModel
    ```
    ```yaml right
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=orders
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.assistants import leaked_errors

        yield from leaked_errors(wiring)


@rule("ineffective-tool-option", Level.WARNING)
def ineffective_tool_option(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """`streaming` is set while tools run automatically, or `searchable` with no `toolSearch`.

    Camel goes on without the option.

    ```yaml file=tools.camel.yaml
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    ```yaml wrong
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=orders&streaming=true
    ```
    ```yaml right
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=orders
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.assistants import ineffective_options

        yield from ineffective_options(wiring)


@rule("conversation-memory", Level.WARNING)
def conversation_memory(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """An assistant's memory is wiped on each call, has no id, or is shared by all users.

    `openai` starts afresh whenever `systemMessage` is set. A `langchain4j-agent` with memory needs
    the header `CamelLangChain4jAgentMemoryId`, with a value for each conversation.

    ```yaml wrong
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?conversationMemory=true&systemMessage=Be brief
    ```
    ```yaml right
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?conversationMemory=true
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.assistants import memory

        yield from memory(wiring, semantics)
