"""The one list of tools. `tools/list`, `kit call`, allow-lists and docs/tools.md come from it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from kit.errors import UsageError
from kit.near_names import near_names
from kit.project.binding import BindingRequest
from kit.tools.definition import Server, Tool
from kit.tools.evidence import Result
from kit.tools.invocation import invoke

if TYPE_CHECKING:
    from kit.project.project import Project

__all__ = ["Server", "Tool", "call", "find", "load", "named", "select", "tool", "tools"]

F = TypeVar("F", bound=Callable[..., Result])

_PACKAGES = {Server.CAMEL: "camel", Server.KNOWLEDGE: "knowledge", Server.CITRUS: "citrus"}
_TOOLS: dict[str, Tool] = {}


def tool(
    name: str, *, server: Server, tags: tuple[str, ...], verbatim: tuple[str, ...] = ()
) -> Callable[[F], F]:
    """Registers a function as a tool, which its docstring describes.

    Its parameters are the tool's arguments, except those that the registry fills by type. A
    `Catalog` or a `Binding` binds the tool: it gains `runtime`, `camelVersion`, `platformBom`
    and `path`. A `BindingRequest` adds the first three. A `Workspace` is passed through.

    `verbatim` names the result's fields that keep their control characters, for conversions.
    """

    def register(function: F) -> F:
        if name in _TOOLS:
            raise ValueError(f"two tools are named {name}")
        _TOOLS[name] = Tool(function, name, server, tags, verbatim)
        return function

    return register


def _modules(server: Server | None) -> Iterator[tuple[str, Path]]:
    for package in [_PACKAGES[server]] if server else _PACKAGES.values():
        for file in sorted(Path(__file__).with_name(package).glob("[a-z]*.py")):
            yield f"kit.tools.{package}.{file.stem}", file


def load(server: Server | None = None, spelling: str = "") -> None:
    """Imports the definitions of one server, or of all: with a `spelling`, those that hold it."""
    for module, file in _modules(server):
        if not spelling or spelling.encode() in file.read_bytes():
            import_module(module)


def tools(server: Server | None = None) -> tuple[Tool, ...]:
    """The tools of one server, or of all, by name."""
    load(server)
    return tuple(found for _, found in sorted(_TOOLS.items()) if server in (None, found.server))


def named(name: str, server: Server | None = None) -> Tool | None:
    """The tool of that name, if there is one. It imports only the module that spells it out."""
    if name not in _TOOLS and name.isascii():
        load(server, f'"{name}"')
    found = _TOOLS.get(name)
    return found if found and server in (None, found.server) else None


def find(name: str) -> Tool:
    """As `named`, but raises UsageError if there is none."""
    if named(name) is None:
        refuse_unknown("tool", [name], [known.name for known in tools()])
    return _TOOLS[name]


def select(
    server: Server, names: Collection[str] | None = None, tags: Collection[str] | None = None
) -> tuple[Tool, ...]:
    """The server's tools that pass both lists. None is no limit; an empty list allows nothing."""
    offered = tools(server)
    refuse_unknown("tool", names or (), [found.name for found in offered])
    refuse_unknown("tag", tags or (), {tag for found in offered for tag in found.tags})
    return tuple(
        found
        for found in offered
        if (names is None or found.name in names)
        and (tags is None or not set(tags).isdisjoint(found.tags))
    )


def refuse_unknown(what: str, names: Collection[str], known: Collection[str]) -> None:
    """Raises a UsageError for the first of `names` that isn't known, with what was meant."""
    for name in names:
        if name not in known:
            shown = name[:100]
            if near := near_names(shown, known):
                raise UsageError(f"unknown {what} '{shown}' (did you mean {', '.join(near)}?)")
            listed = f" (known: {', '.join(sorted(known))})" if 0 < len(known) <= 20 else ""
            raise UsageError(f"unknown {what} '{shown}'{listed}")


def call(
    name: str,
    arguments: Mapping[str, object],
    project: Project,
    flags: BindingRequest | None = None,
) -> Result:
    """Calls a tool with arguments as on the wire. `flags` bind where the arguments don't.

    Bad arguments raise UsageError. Any other failure is a bare `Result` that is UNVERIFIED.
    `kit.tools.results.as_json` gives what a client receives.
    """
    project.refresh()
    return invoke(find(name), arguments, project, flags or BindingRequest())
