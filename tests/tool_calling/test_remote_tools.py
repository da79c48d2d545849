"""Servers on streamable HTTP, and what can go wrong with them."""

import json
import socket
from contextlib import asynccontextmanager

import anyio
import pytest
import uvicorn
from mcp import MCPError
from mcp.server import MCPServer
from mcp_types import INTERNAL_ERROR, ToolAnnotations
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from kit.tool_calling.assembly import open_loop
from kit.tool_calling.conversation import Call, Verdict
from tests.tool_calling.shop_server import answer, tools

TOKEN = "a-secret-of-some-length"


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def sums():
    server = MCPServer("sums", log_level="CRITICAL")

    @server.tool(annotations=ToolAnnotations(read_only_hint=True), meta={"exposed": False})
    def add(a: int, b: int) -> int:
        return a + b

    @server.tool()
    def throw() -> str:
        raise MCPError(INTERNAL_ERROR, "the database is down")

    return server.streamable_http_app()


def streaming_shop(folder):
    """Sends each reply as an event, as Camel's server does."""

    async def respond(request):
        asked = await request.json()
        if "id" not in asked:
            return Response(status_code=202)
        reply = answer(folder / "calls.log", tools(0), asked["method"], asked.get("params") or {})
        event = json.dumps({"jsonrpc": "2.0", "id": asked["id"]} | reply)
        return Response(f"data: {event}\n\n", media_type="text/event-stream")

    return Starlette(routes=[Route("/mcp", respond, methods=["POST"])])


@asynccontextmanager
async def serving(app, port):
    http = uvicorn.Server(uvicorn.Config(app, log_config=None))
    with socket.create_server(("127.0.0.1", port)) as bound:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(http.serve, [bound])
            yield
            http.should_exit = True


def test_the_loop_outlives_a_restart_of_its_server(shop, port):
    setup = shop.setup(servers={"sums": {"url": f"http://127.0.0.1:{port}/mcp", "tools": ["add"]}})
    call, outcomes = Call("1", "add", {"a": 1, "b": 2}), []

    async def serve_until(stop, gone, task_status):
        async with serving(sums(), port):
            task_status.started()
            await stop.wait()
        gone.set()

    async def run():
        stop, gone = anyio.Event(), anyio.Event()
        async with anyio.create_task_group() as tasks:
            await tasks.start(serve_until, stop, gone)
            async with open_loop(setup) as loop:
                assert loop.tool_set.tools["add"].hidden
                outcomes.append(await loop.execute(call))
                stop.set()
                await gone.wait()
                outcomes.extend([await loop.execute(call), await loop.execute(call)])
                async with serving(sums(), port):
                    outcomes.append(await loop.execute(call))

    anyio.run(run)

    assert [o.verdict for o in outcomes] == [Verdict.OK, Verdict.LOST, Verdict.LOST, Verdict.OK]
    assert outcomes[-1].text == "3"


def outcome_of(call, app, shop, port, **keys):
    server = {"url": f"http://127.0.0.1:{port}/mcp", "tools": [call.name]} | keys

    async def run():
        async with serving(app, port), open_loop(shop.setup(servers={"web": server})) as loop:
            return await loop.execute(call)

    return anyio.run(run)


def test_a_tool_that_throws_has_answered(shop, port):
    outcome = outcome_of(Call("1", "throw", {}), sums(), shop, port)

    assert outcome.verdict is Verdict.ERROR
    assert outcome.text == "the server 'web' failed: the database is down"


@pytest.mark.parametrize(
    ("sent", "verdict", "text"),
    [
        ("x" * 2_000_000, Verdict.OK, "x" * 2_000_000),
        ("x" * 5_000_000, Verdict.ERROR, "it ran, but its 5000000 bytes are too many to return"),
        (f"got {TOKEN}", Verdict.OK, "got ******"),
    ],
    ids=["long", "too long", "token"],
)
def test_a_direct_result_in_an_event(shop, port, monkeypatch, sent, verdict, text):
    monkeypatch.setenv("SHOP_TOKEN", TOKEN)
    keys = {"token_env": "SHOP_TOKEN", "return_direct": ["echo"]}
    call = Call("1", "echo", {"text": sent})
    outcome = outcome_of(call, streaming_shop(shop.folder), shop, port, **keys)

    assert (outcome.verdict, outcome.text) == (verdict, text)
