"""Rules about an assistant's `mcpServer.*` options: how it connects, and which tools it allows."""

import re
from collections.abc import Iterator

from kit.near_names import near_names
from kit.semantics.llm_tools.configured import is_known, listed
from kit.semantics.llm_tools.known_servers import known_server, url_parts
from kit.semantics.llm_tools.model import AGENT, OPENAI, TOOL_NAMES, Assistant, Connection, Wiring
from kit.semantics.llm_tools.wiring import takes_a_list
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, misspelt, quoted, rule

# The catalog has these in prose only. openai silently ignores any other key.
_KEYS = ("transportType", "url", "command", "args", "oauthProfile", TOOL_NAMES)
_NEEDS = {"stdio": "command", "sse": "url", "streamableHttp": "url"}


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
    for assistant, connection in _connections(wiring, OPENAI, AGENT):
        component, server = assistant.endpoint.component, quoted(connection.name.value)
        meant = [key for key in connection.keys.values() if _is_meant_as_list(key.value)]
        outcome = f"so the model gets every tool of {server}"

        if not takes_a_list(component, semantics):
            for key in meant:
                yield Finding(key, f"{component} has no list of allowed tools, {outcome}")
        elif TOOL_NAMES in connection.optional:
            message = f"Camel drops {TOOL_NAMES} if its placeholder has no value, {outcome}"
            advice = "take the '?' out"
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
            message = f"there is no {TOOL_NAMES}, {outcome}, now and in future"
            yield Finding(
                connection.name, message, None, None, Level.WARNING, connection.name.value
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
            meant = next(iter(near_names(name.value, published)), None)
            yield Finding(name, message, meant, level=Level.WARNING, subject=name.value)


@rule("mcp-connection", Level.ERROR)
def mcp_connection(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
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
    for _, connection in _connections(wiring, OPENAI):
        if _is_nameless(connection):
            message = "the key lacks the server's name, as in mcpServer.NAME.KEY"
            yield Finding(connection.name, message)
            continue

        unknown_keys = [key for key in connection.keys.values() if key.value not in _KEYS]
        findings = list(_transport_findings(connection, unknown_keys))
        yield from findings
        for key in unknown_keys:
            is_reported = _is_meant_as_list(key.value) and TOOL_NAMES not in connection.keys
            if not is_reported and all(finding.at is not key for finding in findings):
                message = f"Camel ignores an MCP server's key {quoted(key.value)}"
                yield misspelt(key, message, set(_KEYS) - set(connection.keys), Level.WARNING)


def _transport_findings(connection: Connection, unknown_keys: list[Text]) -> Iterator[Finding]:
    if "transportType" not in connection.keys:
        yield _missing_key("transportType", connection, unknown_keys)

    for transport in filter(is_known, connection.values.get("transportType", ())):
        needed = _NEEDS.get(transport.value)
        if needed is None:
            message = f"the transport {quoted(transport.value)} is none of {', '.join(_NEEDS)}"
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
