"""kit's own tools, run in the loop's process."""

from functools import partial
from typing import Any

import anyio
import msgspec

from kit.errors import UsageError
from kit.project.binding import BindingRequest
from kit.project.project import Project
from kit.tool_calling.conversation import Verdict
from kit.tool_calling.offer import Offer
from kit.tools.registry import Server, call, tools
from kit.tools.results import as_json


def own_offers(name: str, server: Server, project: Project, flags: BindingRequest) -> list[Offer]:
    def answer(tool: str, arguments: dict[str, Any]) -> tuple[Verdict, str]:
        try:
            result = call(tool, arguments, project, flags)
        except UsageError as error:
            return Verdict.ERROR, str(error)
        return Verdict.OK, msgspec.json.encode(as_json(result)).decode()

    async def run(tool: str, arguments: dict[str, Any]) -> tuple[Verdict, str]:
        return await anyio.to_thread.run_sync(answer, tool, arguments, abandon_on_cancel=True)

    return [
        Offer(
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
