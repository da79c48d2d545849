"""A tool as the loop sees it, and kit's own tools, which run in the loop's process."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import anyio
import msgspec

from kit.errors import UsageError
from kit.project.binding import BindingRequest
from kit.project.project import Project
from kit.record import Record
from kit.tool_calling.conversation import Verdict
from kit.tools.registry import Server, call, tools
from kit.tools.results import as_json

Run = Callable[[dict[str, Any]], Awaitable[tuple[Verdict, str]]]


class AvailableTool(Record, frozen=True, kw_only=True):
    name: str
    server: str
    description: str
    input_schema: dict[str, Any]
    run: Run
    tags: tuple[str, ...] = ()
    read_only: bool = False
    idempotent: bool = False
    hidden: bool = False
    return_direct: bool = False
    named: bool = False
    """Whether the allow-list has its exact name. Only the configuration can set this."""

    @property
    def needs_confirmation(self) -> bool:
        return not (self.read_only or self.named)

    @property
    def function(self) -> dict[str, Any]:
        """Returns the definition for the model. OpenAI requires a `properties` key."""
        parameters = {"type": "object", "properties": {}} | self.input_schema
        return {"name": self.name, "description": self.description, "parameters": parameters}


def own_tools(
    name: str, server: Server, project: Project, flags: BindingRequest
) -> list[AvailableTool]:
    def answer(tool: str, arguments: dict[str, Any]) -> tuple[Verdict, str]:
        try:
            result = call(tool, arguments, project, flags)
        except UsageError as error:
            return Verdict.ERROR, str(error)
        return Verdict.OK, msgspec.json.encode(as_json(result)).decode()

    async def run(tool: str, arguments: dict[str, Any]) -> tuple[Verdict, str]:
        return await anyio.to_thread.run_sync(answer, tool, arguments, abandon_on_cancel=True)

    return [
        AvailableTool(
            name=tool.name,
            server=name,
            description=tool.description,
            input_schema=tool.input_schema,
            run=partial(run, tool.name),
            tags=tool.tags,
            read_only=tool.read_only,
            idempotent=tool.idempotent,
        )
        for tool in tools(server)
    ]
