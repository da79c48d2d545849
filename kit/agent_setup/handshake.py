"""Starts servers as an MCP client does: shakes hands, lists the tools and makes one call."""

from collections.abc import Collection
from tempfile import TemporaryFile
from typing import Any, TextIO, cast

import anyio
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import TextContent, Tool

from kit.agent_setup.launch import Launch
from kit.record import Record

_SECONDS = 60
_AT_ONCE = 4


class Handshake(Record, frozen=True):
    tools: frozenset[str] = frozenset()
    called: str | None = None
    answer: dict[str, Any] = {}
    failure: str | None = None


def run_handshakes(launches: Collection[Launch]) -> dict[Launch, Handshake]:
    """Starts each distinct launch once."""
    found: dict[Launch, Handshake] = {}

    async def start_all() -> None:
        limit = anyio.CapacityLimiter(_AT_ONCE)

        async def start(launch: Launch) -> None:
            async with limit:
                found[launch] = await _try(launch)

        async with anyio.create_task_group() as group:
            for launch in set(launches):
                group.start_soon(start, launch)

    anyio.run(start_all)
    return found


async def _try(launch: Launch) -> Handshake:
    parameters = StdioServerParameters(
        command=launch.command_line[0],
        args=list(launch.command_line[1:]),
        env=dict(launch.environment),
        cwd=launch.folder,
    )
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as file:
        errors = cast("TextIO", file)  # On Windows it is a wrapper around one.
        try:
            with anyio.move_on_after(_SECONDS):
                # Most agents still open with `initialize`, which is the SDK's legacy mode.
                async with Client(stdio_client(parameters, errors), mode="legacy") as client:
                    return await _talk(client)
            return Handshake(failure=f"no answer in {_SECONDS} s")
        except Exception as error:
            cause: BaseException = error
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            errors.seek(0)
            said = [line.strip("│╭╮╰╯─ \n") for line in errors]
            return Handshake(failure=next(filter(None, reversed(said)), str(cause))[:500])


async def _talk(client: Client) -> Handshake:
    tools = (await client.list_tools()).tools
    names = frozenset(tool.name for tool in tools)
    if not tools:
        return Handshake(names)

    tool = min(tools, key=_cost)
    arguments = _sample_arguments(tool)
    result = await client.call_tool(tool.name, arguments)
    if differing := (result.structured_content or {}).get("bindings"):
        # That answer opened no catalog. An agent would pick an application, and so does this.
        result = await client.call_tool(tool.name, arguments | {"path": differing[0]["path"]})

    if result.is_error and not tool.input_schema.get("required"):
        said = " ".join(part.text for part in result.content if isinstance(part, TextContent))
        return Handshake(names, failure=f"{tool.name} failed: {said[:500]}")
    return Handshake(names, tool.name, result.structured_content or {})


def _cost(tool: Tool) -> tuple[bool, int, str]:
    """Ranks a tool as a probe. A catalog list is best: it is quick and opens the bound data."""
    is_list = "catalog" in tool.name or "search" in tool.name
    return not is_list, len(tool.input_schema.get("required", ())), tool.name


def _sample_arguments(tool: Tool) -> dict[str, object]:
    samples: dict[str, object] = {"string": "timer", "array": ["timer"], "object": {}}
    properties = tool.input_schema.get("properties", {})
    return {
        name: properties[name].get("enum", [samples.get(properties[name].get("type"), 1)])[0]
        for name in tool.input_schema.get("required", ())
    }
