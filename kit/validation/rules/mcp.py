"""Rules about MCP: an assistant's connections and allow-lists, and the application's server."""

import re
from collections.abc import Iterator

from kit.near_names import certain_name, near_names
from kit.project.binding import Runtime
from kit.semantics.llm_tools.configured import is_known, listed
from kit.semantics.llm_tools.mcp_server import (
    HTTP_SWITCH,
    KEYS,
    SWITCH,
    entries_of,
    may_be_true,
    meant_word,
)
from kit.semantics.llm_tools.model import (
    AGENT,
    OPENAI,
    TOOL_NAMES,
    Assistant,
    Connection,
    Effect,
    Wiring,
)
from kit.semantics.llm_tools.wiring import known_server, takes_a_list, url_parts
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, misspelt, nearest, quoted, rule

# The catalog has these in prose only. openai silently ignores any other key.
_KNOWN_KEYS = ("transportType", "url", "command", "args", "oauthProfile", TOOL_NAMES)
_NEEDS = {"stdio": "command", "sse": "url", "streamableHttp": "url"}

_NOTHING = "so the MCP server publishes no tool"


def _connections(wiring: Wiring, *components: str) -> Iterator[tuple[Assistant, Connection]]:
    for assistant in wiring.assistants:
        if assistant.endpoint.component in components and not assistant.endpoint.is_partial:
            yield from ((assistant, connection) for connection in assistant.connections)


def _is_meant_as_list(key: str) -> bool:
    is_like = re.search("(?i)tool|allow|include", key) or near_names(key, [TOOL_NAMES])
    return bool(is_like) and not key.startswith("environment.")


def _is_nameless(connection: Connection) -> bool:
    """Whether the server's name is missing, as in `mcpServer.toolNames`."""
    return list(connection.keys) == [""]


@rule("tool-allow-list", Level.ERROR)
def tool_allow_list(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """An MCP connection's `toolNames` is blank, misspelt or unsupported, so every tool is allowed.

    These cases are warnings: there is no list, the list is an optional placeholder, or it has a
    wildcard or a name that the project's own server does not publish.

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
    for assistant, connection in _connections(wiring, OPENAI, AGENT):
        component, server = assistant.endpoint.component, quoted(connection.name.value)
        meant = [key for key in connection.keys.values() if _is_meant_as_list(key.value)]
        outcome = f"so the model gets every tool of {server}"

        if not takes_a_list(component, semantics):
            for key in meant:
                yield Finding(key, f"{component} has no list of allowed tools, {outcome}")
        elif TOOL_NAMES in connection.optional:
            message = f"Camel drops {TOOL_NAMES} if its placeholder has no value, {outcome}"
            advice = "remove the '?'"
            yield Finding(connection.keys[TOOL_NAMES], message, advice, level=Level.WARNING)
        elif TOOL_NAMES in connection.keys:
            for names in connection.values[TOOL_NAMES]:
                if not listed([names]):
                    yield Finding(connection.keys[TOOL_NAMES], f"{TOOL_NAMES} is blank, {outcome}")
                else:
                    yield from _unknown_tools(listed([names]), connection, semantics)
        elif meant:
            message = f"Camel ignores {quoted(meant[0].value)}, {outcome}"
            fix = misspelt(meant[0], message, [TOOL_NAMES]).replacement
            yield Finding(meant[0], message, TOOL_NAMES, fix, subject=meant[0].value)
        elif not _is_nameless(connection):
            message = f"there is no {TOOL_NAMES}, {outcome}, including any that it adds later"
            yield Finding(
                connection.name, message, level=Level.WARNING, subject=connection.name.value
            )


def _unknown_tools(
    names: tuple[Text, ...], connection: Connection, semantics: Semantics
) -> Iterator[Finding]:
    server = known_server(connection, semantics)
    published = {tool.name.value for tool in server.published} if server else set()
    for name in filter(is_known, names):
        if "*" in name.value:
            message = f"{TOOL_NAMES} has no wildcards, so {quoted(name.value)} allows nothing"
            yield Finding(name, message, level=Level.WARNING, subject=name.value)
        elif server and server.is_complete and published and name.value not in published:
            message = f"{quoted(connection.name.value)} publishes no tool {quoted(name.value)}"
            meant = nearest(name.value, published)
            yield Finding(name, message, meant, level=Level.WARNING, subject=name.value)


@rule("mcp-connection", Level.ERROR)
def mcp_connection(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """An `openai` endpoint's MCP connection lacks a known transport, or its URL or command.

    These cases are warnings: a key that Camel ignores, and a `streamableHttp` URL whose path is
    not `/mcp`, because Camel replaces the path.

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
    for _, connection in _connections(wiring, OPENAI):
        if _is_nameless(connection):
            message = "the key lacks the server's name, as in mcpServer.NAME.KEY"
            yield Finding(connection.name, message)
            continue

        unknown_keys = [key for key in connection.keys.values() if key.value not in _KNOWN_KEYS]
        findings = list(_transport_findings(connection, unknown_keys))
        yield from findings
        for key in unknown_keys:
            is_reported = _is_meant_as_list(key.value) and TOOL_NAMES not in connection.keys
            if not is_reported and all(finding.at is not key for finding in findings):
                message = f"Camel ignores an MCP server's key {quoted(key.value)}"
                yield misspelt(key, message, set(_KNOWN_KEYS) - set(connection.keys), Level.WARNING)


def _transport_findings(connection: Connection, unknown_keys: list[Text]) -> Iterator[Finding]:
    if "transportType" not in connection.keys:
        yield _missing_key("transportType", connection, unknown_keys)

    for transport in filter(is_known, connection.values.get("transportType", ())):
        needed = _NEEDS.get(transport.value)
        if needed is None:
            message = f"the transport {quoted(transport.value)} is not one of {', '.join(_NEEDS)}"
            yield misspelt(transport, message, _NEEDS)
        elif not any(value.value for value in connection.values.get(needed, ())):
            yield _missing_key(needed, connection, unknown_keys)
        elif transport.value == "streamableHttp":
            yield from _replaced_paths(connection)


def _missing_key(key: str, connection: Connection, unknown_keys: list[Text]) -> Finding:
    message = f"the MCP server {quoted(connection.name.value)} needs a {key}"
    typo = next((each for each in unknown_keys if near_names(each.value, [key])), None)
    return misspelt(typo, message, [key]) if typo else Finding(connection.name, message)


def _replaced_paths(connection: Connection) -> Iterator[Finding]:
    for url in connection.values["url"]:
        parts = url_parts(url.value)
        if parts and parts.path not in ("", "/", "/mcp") and is_known(url.becomes(parts.path)):
            message = "Camel sends its requests to /mcp, whatever the path of this URL"
            yield Finding(connection.keys["url"], message, level=Level.WARNING)


@rule("unpublished-tools", Level.ERROR)
def unpublished_tools(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """The MCP server publishes nothing, because a setting is missing or has the wrong key.

    Camel Main needs `camel.server.enabled` (except under Camel JBang), `camel.server.mcp-enabled`
    and `camel.server.mcp-tags`. Spring Boot needs `camel.mcp-server.tags`, and Quarkus needs
    `quarkus.camel.mcp-server.tags`. The common spelling `camel.server.mcp.tags` is a warning on
    Camel Main, where it works by accident.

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
                    message = f"{quoted(key.value)} works, but is not a documented option"
                    yield Finding(key, message, right, right, Level.WARNING, key.value)


def _misplaced(key: Text, semantics: Semantics) -> Finding:
    right = KEYS[semantics.runtime].tags if meant_word(key.value) == "tags" else SWITCH
    message = f"Camel on {semantics.runtime} doesn't read {quoted(key.value)}, {_NOTHING}"
    return Finding(key, message, right, certain_name(key.value, [right]), subject=key.value)


@rule("unprotected-tool", Level.WARNING)
def unprotected_tool(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """The MCP server publishes a destructive tool to the network, with no authentication.

    By default the server listens on every address.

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
            message = f"anyone who reaches the server can call the destructive tool {quoted(name)}"
            advice = f"turn authentication on, or set {KEYS[semantics.runtime].host}=127.0.0.1"
            yield Finding(tool.endpoint.at, message, advice, subject=name)
