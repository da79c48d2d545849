"""The floor under any server on the MCP SDK: its tools do nothing but return ready-made results.

    python benchmarks/sdk_alone.py RESULTS.json

The file maps each tool's name to a list of results, which are given out in turn. The server takes
every short cut that kit does (its pipes, no tracing, results as plain JSON), and uses no thread.
"""

import gc

gc.disable()

import json  # noqa: E402
import sys  # noqa: E402
from itertools import cycle  # noqa: E402
from pathlib import Path  # noqa: E402

from mcp.server import Server  # noqa: E402
from mcp_types import CallToolRequestParams  # noqa: E402

from kit.servers.transports import serve_stdio  # noqa: E402


def main() -> None:
    results = {
        name: cycle(each) for name, each in json.loads(Path(sys.argv[1]).read_text()).items()
    }

    async def call_tool(_: object, params: CallToolRequestParams) -> dict:
        return next(results[params.name])

    server = Server("floor")
    server.middleware.clear()
    server.add_request_handler("tools/call", CallToolRequestParams, call_tool)
    gc.freeze()
    gc.enable()
    serve_stdio(server)


if __name__ == "__main__":
    main()
