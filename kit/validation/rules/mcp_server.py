"""Rules about the MCP server with which an application publishes its tools."""

from collections.abc import Iterator

from kit.near_names import certain_name
from kit.project.binding import Runtime
from kit.semantics.llm_tools.mcp_server import (
    HTTP_SWITCH,
    KEYS,
    SWITCH,
    entries_of,
    may_be_true,
    meant_word,
)
from kit.semantics.llm_tools.model import Effect, Wiring
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule

_NOTHING = "so the MCP server publishes no tool"


@rule("unpublished-tools", Level.ERROR)
def unpublished_tools(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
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
    server = wiring.server
    if server is None:
        return
    if server.misplaced:
        yield from (_misplaced(entry.key, semantics) for entry in server.misplaced)
        return

    yield from _dotted_keys(semantics)

    # Code can configure the server too, and a snippet is only part of the properties.
    signs = ("McpServerConfiguration", "withMcp", "setMcp")
    is_sure = not (semantics.is_snippet or semantics.facts.uses_name(*signs))
    level = None if is_sure else Level.WARNING
    is_wanted = server.switch is None or may_be_true(SWITCH, semantics)

    if not server.patterns:
        if is_wanted:
            message = f"{KEYS[semantics.runtime].tags} names no tag, {_NOTHING}"
            yield Finding(server.at, message, level=level)
    elif not server.is_on:
        key = HTTP_SWITCH if may_be_true(SWITCH, semantics) else SWITCH
        message = f"{key} is not true, {_NOTHING}"
        yield Finding(server.at, message, level=level if is_wanted else Level.WARNING)


def _dotted_keys(semantics: Semantics) -> Iterator[Finding]:
    """Finds keys such as `mcp.tags`, which only work because Camel Main ignores the dot."""
    if semantics.runtime is Runtime.MAIN:
        for right in (KEYS[Runtime.MAIN].tags, SWITCH):
            for key in (entry.key for entry in entries_of(right, semantics)):
                if ".mcp." in key.value:
                    message = f"{quoted(key.value)} works, but is no documented option"
                    yield Finding(key, message, right, right, Level.WARNING, key.value)


def _misplaced(key: Text, semantics: Semantics) -> Finding:
    right = KEYS[semantics.runtime].tags if meant_word(key.value) == "tags" else SWITCH
    message = f"Camel on {semantics.runtime} doesn't read {quoted(key.value)}, {_NOTHING}"
    return Finding(key, message, right, certain_name(key.value, [right]), subject=key.value)


@rule("unprotected-tool", Level.WARNING)
def unprotected_tool(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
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
    if wiring.server is None or wiring.server.is_protected:
        return
    for tool in wiring.published:
        has_policy = any(map(tool.endpoint.value, ("authorizationPolicy", "allowedRoles")))
        if tool.effect is Effect.DESTRUCTIVE and not has_policy:
            name = tool.name.value
            message = f"anyone who reaches the MCP server can call the destructive {quoted(name)}"
            advice = f"turn authentication on, or set {KEYS[semantics.runtime].host}=127.0.0.1"
            yield Finding(tool.endpoint.at, message, advice, subject=name)
