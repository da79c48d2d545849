"""The tools that a server offers."""

from collections.abc import Sequence

from kit.tools import registry
from kit.tools.definition import Injected, Server, Tool


class Offer:
    """With no allow-list, a tool's code is imported only when the tool is listed or called.

    Use it from one thread: a tool is registered before the rest of its module has run.
    """

    def __init__(self, server: Server, allowed: Sequence[Tool] | None) -> None:
        self._server = server
        self._allowed = allowed
        self._known = {tool.name: tool for tool in allowed or ()}

        self.is_empty = allowed is not None and not allowed
        self.reads_catalog = (
            server is Server.CAMEL
            if allowed is None
            else any(Injected.CATALOG in tool.injected.values() for tool in allowed)
        )

    def tools(self) -> Sequence[Tool]:
        return registry.tools(self._server) if self._allowed is None else self._allowed

    def get(self, name: str) -> Tool | None:
        is_sought = name not in self._known and self._allowed is None
        if is_sought and (found := registry.named(name, self._server)):
            self._known[name] = found
        return self._known.get(name)

    def tool(self, name: str) -> Tool:
        """Raises UsageError for a name that isn't offered."""
        if self.get(name) is None:
            registry.refuse_unknown("tool", [name], [tool.name for tool in self.tools()])
        return self._known[name]
