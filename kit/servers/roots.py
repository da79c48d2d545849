"""Asks the client for its roots, once, in the way of whichever protocol family it speaks."""

import re
from contextlib import suppress
from typing import Any

import anyio
import mcp_types as types
from mcp import MCPError
from mcp.server import ServerRequestContext
from pydantic import ValidationError

from kit.servers.projects import Projects

Context = ServerRequestContext[Any]

_ANSWER_SECONDS = 5
_KEY = "roots"


class Roots:
    def __init__(self, projects: Projects) -> None:
        self._projects = projects
        self._asked = not projects.follows_roots
        self._lock = anyio.Lock()

    def are_awaited(self, context: Context) -> bool:
        capabilities = context.session.client_capabilities
        return not self._asked and capabilities is not None and capabilities.roots is not None

    def forget(self) -> None:
        self._asked = not self._projects.follows_roots

    async def settle(
        self, context: Context, responses: types.InputResponses | None = None
    ) -> types.InputRequiredResult | None:
        """Gets the roots, or returns the result that asks a stateless client for them."""
        if not self.are_awaited(context):
            return None

        if context.session.can_send_request:
            await self._request(context)
        elif responses is None:
            return types.InputRequiredResult(input_requests={_KEY: types.ListRootsRequest()})
        else:
            self._use(responses.get(_KEY))
        return None

    async def _request(self, context: Context) -> None:
        async with self._lock:
            if self._asked:
                return
            # A client that claims roots but gives none leaves the server where it started.
            answer = None
            with anyio.move_on_after(_ANSWER_SECONDS), suppress(MCPError, ValidationError):
                request = types.ListRootsRequest()
                answer = await context.session.send_request(request, types.ListRootsResult)
            self._use(answer)

    def _use(self, answer: object) -> None:
        if isinstance(answer, types.ListRootsResult):
            self._projects.use_roots([_with_plain_drive(str(root.uri)) for root in answer.roots])
        self._asked = True


def _with_plain_drive(uri: str) -> str:
    """Decodes VS Code's `file:///c%3A/`, in which Python's `url2pathname` sees no drive."""
    return re.sub(r"(?i)^(file:///[a-z])%3A", r"\1:", uri)
