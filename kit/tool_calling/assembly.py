"""Makes a loop from a configuration, with its connections open."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import anyio
from anyio.abc import TaskGroup

from kit.errors import first_error
from kit.project.binding import BindingRequest
from kit.project.project import Project
from kit.record import Record
from kit.tool_calling.available_tools import AvailableTool, own_tools
from kit.tool_calling.config import Config, Selection
from kit.tool_calling.loop import Loop
from kit.tool_calling.model import Model
from kit.tool_calling.tool_set import ToolSet, allowed, selected


class Setup(Record, frozen=True):
    config: Config
    folder: Path
    """Where the servers' commands run: the folder of the configuration file."""

    project: Project
    flags: BindingRequest = BindingRequest()
    selection: Selection = Selection()
    """The command line's selection, which can only narrow what the servers' sections allow."""


@asynccontextmanager
async def open_loop(setup: Setup) -> AsyncIterator[Loop]:
    config = setup.config
    model = Model(config.model)
    try:
        async with model.http, anyio.create_task_group() as connections:
            tools = [
                tool
                for name, server in config.servers.items()
                for tool in allowed(name, await _tools_of(name, setup, connections), server)
            ]
            tool_set = ToolSet(selected(tools, setup.selection))
            yield Loop(model, tool_set, config.limits, config.system_prompt)
            connections.cancel_scope.cancel()
    except BaseExceptionGroup as group:
        raise first_error(group) from None


async def _tools_of(name: str, setup: Setup, connections: TaskGroup) -> list[AvailableTool]:
    server = setup.config.servers[name]
    if server.kit:
        return own_tools(name, server.kit, setup.project, setup.flags)

    from kit.tool_calling.remote_tools import RemoteServer

    return await RemoteServer(name, server, setup.folder, connections).tools()
