"""Serves MCP on standard input and output, or over streamable HTTP."""

import os
import signal
import sys
from typing import Any, NoReturn

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.server.transport_security import DEFAULT_MAX_REQUEST_BODY_SIZE, TransportSecuritySettings

from kit.servers.http import Listener, serve_http

_PATH = "/mcp"
_GRACE_SECONDS = 3


def serve_stdio(server: Server[Any]) -> NoReturn:
    # The thread that reads stdin can't be interrupted, so a KeyboardInterrupt would hang.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    anyio.run(_serve, server)

    # Python would wait for a thread that is still downloading. The cache is written atomically.
    sys.stderr.flush()
    os._exit(0)


async def _serve(server: Server[Any]) -> None:
    try:
        async with stdio_server() as (read, write):
            await server.run(read, write, server.create_initialization_options())
    except* (BrokenPipeError, anyio.BrokenResourceError):
        pass  # The client went away before its answer did.


def serve_streamable_http(server: Server[Any], listener: Listener) -> None:
    app = server.streamable_http_app(
        streamable_http_path=_PATH,
        # The tools keep nothing between calls, so a client needn't notice a restart.
        stateless_http=True,
        json_response=True,
        # `serve_http` checks Host and Origin, for addresses that the SDK's list can't name.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    anyio.run(serve_http, app, listener, _PATH, DEFAULT_MAX_REQUEST_BODY_SIZE, _GRACE_SECONDS)
