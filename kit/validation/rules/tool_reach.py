"""Which tools an assistant or the MCP server gets."""

from collections.abc import Iterator

from kit.semantics.llm_tools.presence import llm_wiring
from kit.semantics.model import Semantics
from kit.semantics.whole_application import WholeApplication
from kit.validation.report import Level
from kit.validation.rule import Finding, rule


@rule("untagged-tool", Level.WARNING)
def untagged_tool(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A tool has no tags, so every assistant with any tag gets it, and MCP never publishes it.

    ```yaml wrong
    - from:
        uri: ai-tool:get_order?description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.reach import untagged

        yield from untagged(wiring)


@rule("unmatched-tool-tag", Level.ERROR)
def unmatched_tool_tag(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A tag of an assistant or of the MCP server selects no tool, and nothing says so at run time.

    An assistant's tags are exact. The server's ignore case, and may end in `*`. From Camel 4.22,
    `langchain4j-agent` sees only `ai-tool` routes. It is a warning if some tools may be out of
    sight, as in Java that computes their URIs.

    ```yaml file=tools.camel.yaml
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    ```yaml wrong
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=order&maxToolIterations=5
    ```
    ```yaml right
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=orders&maxToolIterations=5
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.reach import unmatched_tags

        yield from unmatched_tags(wiring, semantics)


@rule("unreachable-tool", Level.WARNING)
def unreachable_tool(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """No assistant and no MCP server selects a tool, so no model is ever offered it.

    `exposed=false` on `langchain4j-tools` is an error: the search finds the tool, but the model
    can never call it.

    ```yaml file=tools.camel.yaml
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    ```yaml wrong
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?model=small
    ```
    ```yaml right
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?model=small&tags=orders&maxToolIterations=5
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.reach import unreachable

        yield from unreachable(wiring, semantics)


@rule("unpublished-tools", Level.ERROR)
def unpublished_tools(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """The MCP server publishes nothing: it is half set up, or under keys that the runtime ignores.

    Camel Main needs `camel.server.enabled` (but for Camel JBang), `camel.server.mcp-enabled` and
    `camel.server.mcp-tags`. Spring Boot needs `camel.mcp-server.tags`, and Quarkus
    `quarkus.camel.mcp-server.tags`. The widely quoted `camel.server.mcp.tags` is a warning on
    Camel Main, which happens to bind it.

    ```yaml file=tools.camel.yaml
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    ```properties wrong
    camel.server.mcp-tags = orders
    ```
    ```properties right
    camel.server.mcp-enabled = true
    camel.server.mcp-tags = orders
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.publishing import unpublished

        yield from unpublished(wiring, semantics)


@rule("unprotected-tool", Level.WARNING)
def unprotected_tool(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """The MCP server publishes a destructive tool to the network, with no authentication.

    By default it listens on every address.

    ```yaml
    - from:
        uri: ai-tool:refund?tags=orders&description=Refunds an order&destructiveHint=true
        steps: [setBody: {constant: done}]
    ```
    ```properties wrong
    camel.server.mcp-enabled = true
    camel.server.mcp-tags = orders
    ```
    ```properties right
    camel.server.mcp-enabled = true
    camel.server.mcp-tags = orders
    camel.server.host = 127.0.0.1
    ```
    """
    if wiring := semantics.once(llm_wiring):
        from kit.validation.llm_tools.publishing import unprotected

        yield from unprotected(wiring, semantics)
