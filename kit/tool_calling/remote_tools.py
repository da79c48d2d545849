"""The tools of any MCP server, over a connection that is made again when it breaks."""

import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import anyio
import httpx2
import mcp_types as types
import msgspec
from anyio.abc import TaskGroup, TaskStatus
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError
from pydantic import TypeAdapter

from kit import __version__
from kit.errors import UnavailableError, first_error
from kit.plain_text import plain
from kit.tool_calling.available_tools import AvailableTool
from kit.tool_calling.config import ServerConfig
from kit.tool_calling.conversation import Verdict
from kit.tool_calling.endpoints import Endpoint, bearer, shortened

_CONNECT_SECONDS = 60
_MAX_TOOLS = 50_000
_DESCRIPTION_CHARACTERS = 4_000

# A whole list of tools or a whole result is one event, and the SDK's own limit is 1 MiB.
_MAX_EVENT_BYTES = 32 * 1024 * 1024

# The SDK's message for any failed HTTP request. Its error code is that of a failed tool.
_HTTP_FAILURE = "Server returned an error response"

# The SDK's types drop the annotations that aren't standard, such as Camel's `returnDirect`.
_RAW: TypeAdapter[Any] = TypeAdapter(dict[str, Any])

# Each failure is reported in a sentence here. The SDK would add a traceback with the whole URL.
logging.getLogger("mcp.client").setLevel(logging.CRITICAL)


class RemoteServer:
    """An MCP server. Its connection runs in `tasks`, and ends when that group is cancelled."""

    def __init__(self, name: str, config: ServerConfig, folder: Path, tasks: TaskGroup) -> None:
        self._name = name
        self._tasks = tasks
        self._lock = anyio.Lock()
        self._client: Client | None = None
        self._hang_up = anyio.Event()
        self._http_status = 200

        self._target: Endpoint | StdioServerParameters
        if config.command:
            self._place = config.command[0]
            self._target = StdioServerParameters(
                command=config.command[0],
                args=list(config.command[1:]),
                cwd=folder,
                env={name: os.environ[name] for name in config.pass_env if name in os.environ},
            )
        else:
            token = bearer(config.token_env, "token_env") if config.token_env else None
            self._target = Endpoint(config.url or "", f"the url of the server '{name}'", token)
            self._place = str(self._target)

    async def tools(self) -> list[AvailableTool]:
        """Lists the tools, or raises UnavailableError: without them a model invents answers."""
        try:
            with anyio.fail_after(_CONNECT_SECONDS):
                listed = await self._list(await self._connected())
        except Exception as error:
            failure = self._failure(f"({self._place}) gave no list of tools", error)
            raise UnavailableError(failure) from None
        return list({tool["name"]: self._available_tool(tool) for tool in listed}.values())

    async def _list(self, client: Client) -> list[dict[str, Any]]:
        listed: list[dict[str, Any]] = []
        cursor = None
        while len(listed) <= _MAX_TOOLS:
            request = types.ListToolsRequest(params=types.PaginatedRequestParams(cursor=cursor))
            page = await client.session.send_request(request, _RAW)
            listed += page["tools"]
            if not (cursor := page.get("nextCursor")):
                return listed
        raise ValueError(f"it has more than {_MAX_TOOLS} tools")

    def _available_tool(self, tool: dict[str, Any]) -> AvailableTool:
        hints = tool.get("annotations") or {}
        extras = (tool.get("_meta") or {}) | hints
        tags = extras.get("tags")
        return AvailableTool(
            name=tool["name"],
            server=self._name,
            description=plain(tool.get("description") or "")[:_DESCRIPTION_CHARACTERS],
            input_schema=tool["inputSchema"],
            run=partial(self._run, tool["name"]),
            tags=tuple(plain(str(tag)) for tag in tags) if isinstance(tags, list) else (),
            read_only=hints.get("readOnlyHint") is True and not hints.get("destructiveHint"),
            idempotent=hints.get("idempotentHint") is True,
            hidden=extras.get("exposed") is False,
            return_direct=extras.get("returnDirect") is True,
        )

    async def _run(self, tool: str, arguments: dict[str, Any]) -> tuple[Verdict, str]:
        try:
            try:
                result = await self._call(tool, arguments)
            except SessionNotFoundError:
                # A server that has restarted turns the call away unrun, so it is safe to repeat.
                result = await self._call(tool, arguments)
        except Exception as error:
            # The message omits the address, because the model and a chat's users see it.
            failure = self._failure("failed", error)
            return Verdict.ERROR if _is_answer(error) else Verdict.LOST, failure

        text = _text(result)
        if isinstance(self._target, Endpoint):
            text = self._target.masked(text)
        return Verdict.ERROR if result.is_error else Verdict.OK, text

    async def _call(self, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        client = await self._connected()
        try:
            return await client.call_tool(tool, arguments)
        except (ConnectionClosedError, SessionNotFoundError):
            if self._client is client:
                self._client = None
                self._hang_up.set()
            raise

    async def _connected(self) -> Client:
        async with self._lock:
            if self._client is None:
                self._hang_up = anyio.Event()
                self._client = await self._tasks.start(self._hold, self._hang_up)
            assert self._client
            return self._client

    async def _hold(self, hang_up: anyio.Event, task_status: TaskStatus[Client]) -> None:
        client = Client(
            self._over_http(self._target) if isinstance(self._target, Endpoint) else self._target,
            client_info=types.Implementation(name="kit", version=__version__),
            validate_tool_results=False,
        )
        is_started = False
        try:
            async with client:
                is_started = True
                task_status.started(client)
                await hang_up.wait()
        except Exception:
            # Once started, the calls under way get the failure, and the next one connects again.
            if not is_started:
                raise
        finally:
            if self._client is client:
                self._client = None

    @asynccontextmanager
    async def _over_http(self, endpoint: Endpoint) -> AsyncIterator[Any]:
        async def note(response: httpx2.Response) -> None:
            if response.request.method == "POST":
                self._http_status = response.status_code

        async with (
            endpoint.client(timeout=None, event_hooks={"response": [note]}) as http,
            streamable_http_client(
                str(endpoint.url), http_client=http, max_sse_event_size=_MAX_EVENT_BYTES
            ) as streams,
        ):
            yield streams

    def _failure(self, what: str, error: BaseException) -> str:
        error = first_error(error)
        quoted = self._target.quoted if isinstance(self._target, Endpoint) else shortened
        said = quoted(str(error) or type(error).__name__)
        if self._http_status in (401, 403):
            said = "it refuses access; token_env or --token-env names its bearer token"
        elif self._http_status in (404, 405):
            said += "; the URL must be for streamable HTTP, usually /mcp, and not for SSE"
        elif said == _HTTP_FAILURE:
            said = f"it answered {self._http_status}"
        return f"the server '{self._name}' {what}: {said}"


def _is_answer(error: Exception) -> bool:
    """Says whether the server itself refused the arguments, or reported that the tool failed."""
    codes = (types.INVALID_PARAMS, types.INTERNAL_ERROR)
    return isinstance(error, MCPError) and error.code in codes and str(error) != _HTTP_FAILURE


def _text(result: types.CallToolResult) -> str:
    if not result.content and result.structured_content is not None:
        return msgspec.json.encode(result.structured_content).decode()

    texts = (getattr(getattr(block, "resource", block), "text", None) for block in result.content)
    return "\n".join(
        f"[{block.type} left out]" if text is None else text
        for block, text in zip(result.content, texts, strict=True)
    )
