"""Builds the model of an application's LLM tools, and finds the MCP servers that it calls."""

import re
from itertools import starmap
from os.path import commonpath
from typing import NamedTuple

from kit.catalog_data.entries import Kind
from kit.errors import TemporaryError, UnavailableError
from kit.loopback import is_loopback
from kit.project.application import Property
from kit.routes.walk import Role
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.llm_tools.arguments import arguments_of, schema_of
from kit.semantics.llm_tools.configured import Configured, is_known, listed
from kit.semantics.llm_tools.effects import effect_of, writer_of
from kit.semantics.llm_tools.mcp_server import mcp_server
from kit.semantics.llm_tools.model import (
    AGENT,
    AI_TOOL,
    OLD_TOOLS,
    OPENAI,
    TOOL_NAMES,
    Assistant,
    Connection,
    Tool,
    Wiring,
)
from kit.semantics.model import Semantics, semantics_of
from kit.semantics.setting import Setting
from kit.semantics.whole_application import whole_application
from kit.sources.text import COMPUTED, Text

_COMPONENTS = (AI_TOOL, OLD_TOOLS, OPENAI, AGENT, "spring-ai-chat")
_OPERATIONS_WITH_TOOLS = ("chat-completion", "tool-execution")
_ENDPOINT_DSL_METHODS = {AI_TOOL: "aiTool", OLD_TOOLS: "langchain4jTools"}


def llm_wiring(semantics: Semantics) -> Wiring | None:
    """Returns None for an application with no LLM component. Call it through `Semantics.once`."""
    endpoints = semantics.once(whole_application).of_component(*_COMPONENTS)
    keys = semantics.properties.names
    if not endpoints and not any("mcp" in key and "camel." in key for key in keys):
        return None

    variants: dict[int, list[BoundEndpoint]] = {}
    for bound in endpoints:
        if not semantics.in_tests(bound.endpoint.uri):
            variants.setdefault(id(bound.endpoint), []).append(bound)

    has_ai_tool = semantics.catalog.entry(Kind.COMPONENT, AI_TOOL) is not None
    tools, assistants, is_complete = [], [], True
    for same in variants.values():
        endpoint = Configured(same, semantics)
        is_tool = endpoint.visit.step.name == "from" and endpoint.component in (AI_TOOL, OLD_TOOLS)
        if endpoint.visit.disabled:
            is_complete = is_complete and not is_tool
        elif is_tool:
            tools.append(_tool(endpoint, semantics))
        elif same[0].endpoint.role is Role.PRODUCER and _is_assistant(endpoint, has_ai_tool):
            assistants.append(_assistant(endpoint, has_ai_tool))

    is_complete = is_complete and all(is_known(tag) for tool in tools for tag in tool.tags)
    is_complete = is_complete and not _may_have_unseen_routes(endpoints, semantics)
    server = mcp_server(semantics) if has_ai_tool else None
    return Wiring(tools, assistants, server, is_complete, _stranded_tags(semantics))


def is_misplaced_mcp_key(entry: Property, semantics: Semantics) -> bool:
    """Whether the key is a wrong name for an MCP server setting: see `unpublished-tools`."""
    wiring = semantics.once(llm_wiring) if "mcp" in entry.key.value else None
    return bool(wiring and wiring.server and entry in wiring.server.misplaced)


def is_own_schema(setting: Setting, semantics: Semantics) -> bool:
    """Whether this is an `argSchema` on the class path that no other module could supply."""
    if setting.option.name != "argSchema" or not setting.value.value.startswith("classpath:"):
        return False
    wiring = semantics.once(llm_wiring)
    return bool(wiring and wiring.is_complete)


def takes_a_list(component: str, semantics: Semantics) -> bool:
    """Whether the component can limit the tools of an MCP connection with `toolNames`."""
    entry = semantics.catalog.described(Kind.COMPONENT, component)
    return entry is not None and TOOL_NAMES in entry.options["mcpServer"].description


def _tool(endpoint: Configured, semantics: Semantics) -> Tool:
    schema = schema_of(endpoint, semantics)
    writer = writer_of(endpoint.visit, semantics)
    tags, arguments = listed(endpoint.values("tags")), arguments_of(endpoint, schema)
    effect = effect_of(endpoint, writer)
    return Tool(_name(endpoint), endpoint, tags, schema, arguments, effect, writer)


def _name(endpoint: Configured) -> Text:
    if name := endpoint.value("toolName" if endpoint.component == AI_TOOL else "name"):
        return name
    description = endpoint.value("description")
    if description is None or endpoint.component == AI_TOOL:
        return endpoint.at.becomes(COMPUTED)

    # langchain4j-tools never shows the model the URI's path.
    first, *rest = description.value.split() or [""]
    return description.becomes(first.lower() + "".join(word.capitalize() for word in rest))


def _is_assistant(endpoint: Configured, has_ai_tool: bool) -> bool:
    if endpoint.component == OPENAI:
        operations = endpoint.values("operation")
        return any(it.value in _OPERATIONS_WITH_TOOLS or not is_known(it) for it in operations)
    # Before ai-tool, spring-ai-chat had a tool component of its own.
    return endpoint.component != AI_TOOL and (has_ai_tool or "langchain4j" in endpoint.component)


def _assistant(endpoint: Configured, has_ai_tool: bool) -> Assistant:
    is_old = endpoint.component == OLD_TOOLS or (endpoint.component == AGENT and not has_ai_tool)
    connections: dict[str, Connection] = {}
    for key, setting in endpoint.under("mcpServer."):
        name = key.part(0, len(key.value.partition(".")[0]))
        connection = connections.setdefault(name.value, Connection(name, {}, {}, set()))
        rest = key.part(len(name.value) + 1)
        connection.keys.setdefault(rest.value, rest)
        connection.values.setdefault(rest.value, []).append(setting.value)
        if _is_left_optional(setting):
            connection.optional.add(rest.value)

    tags = listed(endpoint.values("tags"))
    return Assistant(endpoint, tags, OLD_TOOLS if is_old else AI_TOOL, tuple(connections.values()))


def _is_left_optional(setting: Setting) -> bool:
    written = setting.resolved.written.value if setting.resolved else ""
    pattern = rf"(^|{re.escape(setting.name.value)}=)" + re.escape("{{?")
    return not is_known(setting.value) and re.search(pattern, written) is not None


def _stranded_tags(semantics: Semantics) -> set[str]:
    lists = (
        pair.value
        for bound in semantics.once(whole_application).of_component("")
        if bound.endpoint.role is Role.CONSUMER
        for pair in (*bound.uri.query, *bound.endpoint.parameters)
        if pair.name.value == "tags"
    )
    return {tag.value for tag in listed(lists)}


def _may_have_unseen_routes(endpoints: list[BoundEndpoint], semantics: Semantics) -> bool:
    """Whether a tool may hide in an unreadable file, in unread code or in another module."""
    # The tests matter only if they have assistants or tools themselves.
    with_tests = any(semantics.in_tests(bound.endpoint.uri) for bound in endpoints)
    ignored = frozenset() if with_tests else semantics.properties.tests
    unseen = {file.source.path for file in semantics.contents.files if not file.steps}
    unseen |= {each.path for each in semantics.contents.unread}
    if semantics.is_snippet or unseen - ignored:
        return True

    for bound in semantics.once(whole_application).endpoints:
        if bound.endpoint.visit.step.name == "from" and COMPUTED in bound.scheme:
            return True

    uris = (bound.endpoint.uri for bound in endpoints if bound.scheme in (AI_TOOL, OLD_TOOLS))
    seen = [uri.source.path.suffix for uri in uris]
    facts = semantics.facts_with_tests if with_tests else semantics.facts
    written = starmap(facts.count_endpoints_in_code, _ENDPOINT_DSL_METHODS.items())
    if sum(written) > seen.count(".java"):
        return True

    return bool(semantics.modules())


class UrlParts(NamedTuple):
    host: str
    port: str
    path: str


def url_parts(url: str) -> UrlParts | None:
    """Splits a URL leniently, because any part may be computed."""
    found = re.match(r"https?://(?:[^/@]*@)?(\[[^\]/]*\]|[^/:?#]*):?([^/?#]*)([^?#]*)", url)
    return UrlParts(*found.groups()) if found else None


def known_server(connection: Connection, semantics: Semantics) -> Wiring | None:
    """Returns the nearest application that publishes tools on the connection's loopback port."""
    url = connection.value("url")
    parts = url and url_parts(url.value)
    if not parts or not is_loopback(parts.host):
        return None

    for candidates in (_own_wiring, _of_other_applications):
        for servers in semantics.once(candidates):
            if found := [it for it in servers if it.server and it.server.port == parts.port]:
                return found[0] if len(found) == 1 else None
    return None


def _own_wiring(semantics: Semantics) -> list[list[Wiring]]:
    return [[wiring]] if (wiring := semantics.once(llm_wiring)) else []


def _of_other_applications(semantics: Semantics) -> list[list[Wiring]]:
    """Returns their wirings in groups, from the nearest folders to the farthest."""
    own = semantics.application.root
    by_nearness: dict[int, list[Wiring]] = {}
    for application in semantics.repository_applications():
        try:
            other = application.root != own and semantics_of(application, semantics.repositories)
            if other and (wiring := other.once(llm_wiring)):
                nearness = len(commonpath([own, application.root]))
                by_nearness.setdefault(nearness, []).append(wiring)
        except TemporaryError:
            raise
        except UnavailableError:
            continue  # That application's own report says so.
    return [by_nearness[nearness] for nearness in sorted(by_nearness, reverse=True)]
