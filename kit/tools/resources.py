"""The documents that a server offers by address, beside its tools."""

import re
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import unquote

from kit.errors import UsageError
from kit.plain_text import plain
from kit.project.project import Project
from kit.record import Record
from kit.tools.registry import Server, load

F = TypeVar("F", bound=Callable[..., str])


class Resource(Record, frozen=True):
    uri: str
    """A template has `{name}` for each part that varies."""

    server: Server
    name: str
    description: str
    mime_type: str
    function: Callable[..., str]

    @property
    def is_template(self) -> bool:
        return "{" in self.uri


_RESOURCES: dict[str, Resource] = {}


def resource(uri: str, *, server: Server, mime_type: str = "application/json") -> Callable[[F], F]:
    """Registers `function(project, **parts) -> str`, which its docstring describes.

    It raises UsageError for a name that doesn't exist, and UnavailableError if it can't tell.
    """

    def register(function: F) -> F:
        description = " ".join((function.__doc__ or "").split())
        _RESOURCES[uri] = Resource(uri, server, function.__name__, description, mime_type, function)
        return function

    return register


def resources(server: Server) -> tuple[Resource, ...]:
    load(server)
    return tuple(found for found in _RESOURCES.values() if found.server is server)


def read_resource(server: Server, uri: str, project: Project) -> tuple[Resource, str]:
    """Returns the resource at a URI, and its text."""
    project.refresh()
    for found in resources(server):
        pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>[^/]+)", re.escape(found.uri))
        if match := re.fullmatch(pattern, uri):
            parts = {name: unquote(value) for name, value in match.groupdict().items()}
            return found, plain(found.function(project, **parts))
    raise UsageError(f"unknown resource '{uri[:200]}'")
