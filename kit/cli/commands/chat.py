"""`kit chat`: the bounded tool-calling loop as an HTTP endpoint with a memory."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import anyio
import typer

from kit.cli.loop_options import with_loop_options
from kit.cli.options import AllowedHostOption, HostOption, PortOption, listed
from kit.servers.chat import serve_chat
from kit.servers.http import listener
from kit.tool_calling.assembly import Setup
from kit.tool_calling.memory import Memory, default_memory_file


@with_loop_options
def chat(
    setup: Setup,
    host: HostOption = "127.0.0.1",
    port: PortOption = 8766,
    allowed_host: AllowedHostOption = None,
    memory: Annotated[
        Path | None, typer.Option(dir_okay=False, help="The SQLite file of the conversations.")
    ] = None,
) -> None:
    """Serve POST /api/ai/agent/chat, with a memory for each conversation."""
    address = listener(host, port, listed(allowed_host) or ())
    file = Path(memory or setup.config.chat.memory or default_memory_file())
    with closing(Memory(file, setup.config.chat.turns)) as opened:
        anyio.run(serve_chat, setup, opened, address)
