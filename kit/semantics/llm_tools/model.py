"""Tools, the assistants that call them in process, and the MCP server that publishes them."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from kit.project.application import Property
from kit.record import Record
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.llm_tools.configured import Configured, is_known
from kit.sources.text import Text

AI_TOOL = "ai-tool"
OLD_TOOLS = "langchain4j-tools"
OPENAI = "openai"
AGENT = "langchain4j-agent"

TOOL_NAMES = "toolNames"
"""The key of an MCP connection that lists the tools which the model may call."""


class Effect(StrEnum):
    READ_ONLY = "read-only"
    WRITES = "writes"
    DESTRUCTIVE = "destructive"
    UNDECLARED = "undeclared"
    """Neither a hint nor a step shows what the tool does. MCP clients assume the worst."""


class Schema(Record, frozen=True):
    """An `argSchema`. It has neither a document nor an error if kit cannot see its content."""

    at: Text
    document: dict[str, Any] | None = None
    error: str | None = None

    @property
    def properties(self) -> dict[str, Any]:
        properties = (self.document or {}).get("properties")
        return properties if isinstance(properties, dict) else {}


class Argument(Record, frozen=True):
    name: Text
    constraint: str | None = None
    """The first of its keywords that limits its values, such as `enum`."""


class Tool(Record, frozen=True):
    name: Text
    """The name that the model sees."""

    endpoint: Configured
    tags: tuple[Text, ...]
    schema: Schema | None
    arguments: tuple[Argument, ...] | None
    """None if kit cannot determine the arguments."""

    effect: Effect
    writer: BoundEndpoint | None
    """The first endpoint in the tool's route that is certain to change data."""

    @property
    def is_old(self) -> bool:
        return self.endpoint.component == OLD_TOOLS


class Connection(Record, frozen=True):
    """An assistant's `mcpServer.NAME.*`."""

    name: Text
    keys: dict[str, Text]
    values: dict[str, list[Text]]
    optional: set[str]
    """The keys whose value is a `{{?placeholder}}` that nothing sets, which Camel drops."""

    def value(self, key: str) -> Text | None:
        return next(iter(self.values.get(key, ())), None)


class Assistant(Record, frozen=True):
    """A producer that calls a model, and may offer it tools."""

    endpoint: Configured
    tags: tuple[Text, ...]
    takes: str
    """The component whose routes are its tools."""

    connections: tuple[Connection, ...]


class McpServer(Record, frozen=True):
    at: Text
    patterns: tuple[Text, ...]
    is_on: bool
    port: str
    path: str
    is_protected: bool
    """The server requires authentication, or listens on loopback only."""

    switch: Property | None = None
    """Camel Main's `mcp-enabled`."""

    misplaced: tuple[Property, ...] = ()
    """Keys that were meant for the server, but that this runtime does not read."""


@dataclass(eq=False)
class Wiring:
    """All LLM tools of an application, and the assistants and the server that select them."""

    tools: list[Tool]
    assistants: list[Assistant]
    server: McpServer | None
    is_complete: bool
    """False if there may be tools or tags that kit cannot see."""

    stranded_tags: set[str]
    """The tags of routes whose component is unknown, such as a misspelt `ai-tool`."""

    @cached_property
    def _by_tag(self) -> dict[tuple[str, str | None], list[Tool]]:
        by_tag: dict[tuple[str, str | None], list[Tool]] = {}
        for tool in self.tools:
            tags: list[str | None] = [tag.value for tag in tool.tags if is_known(tag)]
            for tag in tags if tool.tags else [None]:
                by_tag.setdefault((tool.endpoint.component, tag), []).append(tool)
        return by_tag

    def tags(self, component: str) -> list[str]:
        return [tag for owner, tag in self._by_tag if owner == component and tag]

    def tagged(self, component: str, tag: str | None) -> list[Tool]:
        return self._by_tag.get((component, tag), [])

    def groups(self, component: str) -> list[list[Tool]]:
        """Returns the tools of each tag, and the untagged tools."""
        return [self.tagged(component, tag) for tag in (*self.tags(component), None)]

    def selected_by(self, assistant: Assistant) -> list[Tool]:
        """Untagged `ai-tool` routes go to every assistant that has any tag."""
        tags: list[str | None] = [tag.value for tag in assistant.tags]
        if tags and assistant.takes == AI_TOOL:
            tags.append(None)
        return _distinct(tool for tag in tags for tool in self.tagged(assistant.takes, tag))

    def matching(self, pattern: str) -> list[Tool]:
        """Unlike an assistant's tags, the MCP server's have wildcards and ignore case."""
        pattern = pattern.lower()
        return [
            tool
            for tag in self.tags(AI_TOOL)
            if tag.lower() == pattern
            or (pattern.endswith("*") and tag.lower().startswith(pattern[:-1]))
            for tool in self.tagged(AI_TOOL, tag)
        ]

    @cached_property
    def published(self) -> list[Tool]:
        patterns = self.server.patterns if self.server and self.server.is_on else ()
        return _distinct(tool for pattern in patterns for tool in self.matching(pattern.value))

    def is_published(self, tool: Tool) -> bool:
        return any(each is tool for each in self.published)

    def callers(self, tool: Tool) -> list[Assistant]:
        """Returns the assistants of the same application that select the tool."""
        return self._callers.get(id(tool), [])

    @cached_property
    def _callers(self) -> dict[int, list[Assistant]]:
        callers: dict[int, list[Assistant]] = {}
        for assistant in self.assistants:
            for tool in self.selected_by(assistant):
                callers.setdefault(id(tool), []).append(assistant)
        return callers


def _distinct(tools: Iterable[Tool]) -> list[Tool]:
    return list({id(tool): tool for tool in tools}.values())
