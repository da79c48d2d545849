"""Serves MCP on standard input and output, for as long as the client is there."""

import os
import signal
import sys
from typing import Any, NoReturn

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server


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
