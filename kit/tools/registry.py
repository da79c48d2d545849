"""The one list of tools. `tools/list`, `kit call`, allow-lists and docs/tools.md come from it."""

from collections.abc import Callable, Collection, Mapping
from importlib import import_module
from pkgutil import iter_modules
from typing import TypeVar

from kit.errors import UsageError
from kit.near_names import near_names
from kit.project.binding import BindingRequest
from kit.project.project import Project
from kit.tools.definition import Server, Tool
from kit.tools.evidence import Result
from kit.tools.invocation import invoke

__all__ = ["Server", "Tool", "call", "find", "load", "select", "tool", "tools"]

F = TypeVar("F", bound=Callable[..., Result])

_PACKAGES = {Server.CAMEL: "camel", Server.KNOWLEDGE: "knowledge", Server.CITRUS: "citrus"}
_TOOLS: dict[str, Tool] = {}

_MODULES_BY_PREFIX = {
    "camel_catalog_component_": "camel.catalog_components",
    "camel_catalog_example": "camel.catalog_examples",
    "camel_catalog_kamelet": "camel.catalog_kamelets",
    "camel_catalog_properties": "camel.catalog_properties",
    "camel_catalog_verify": "camel.catalog_verify",
    "camel_catalog_": "camel.catalog_models camel.catalog_lists",
    "camel_component_properties": "camel.catalog_components",
    "camel_configuration_validate": "camel.validate_properties",
    "camel_docs_": "knowledge.docs knowledge.releases knowledge.advisories",
    "camel_error_diagnose": "camel.diagnose",
    "camel_migration_": "camel.migration_builds camel.migration_versions",
    "camel_openapi_": "camel.openapi",
    "camel_properties_translate": "camel.translate_properties",
    "camel_validate_route": "camel.validate_routes",
    "camel_validate_yaml_dsl": "camel.validate_routes",
    "camel_version_list": "camel.catalog_releases",
    "citrus_": "citrus.catalog citrus.docs",
}
"""The modules of the tools whose module isn't named after them. The first match counts."""


def tool(
    name: str, *, server: Server, tags: tuple[str, ...], verbatim: tuple[str, ...] = ()
) -> Callable[[F], F]:
    """Registers a function as a tool, which its docstring describes.

    Its parameters are the tool's arguments, except those that the registry fills by type. A
    `Catalog` or a `Binding` binds the tool: it gains `runtime`, `camelVersion`, `platformBom`
    and `path`. A `BindingRequest` adds the first three. A `Project` is passed through.
    A tool whose result is `Abridged` gains `full`.

    `verbatim` names the result's fields that keep their control characters, for conversions.
    """

    def register(function: F) -> F:
        if name in _TOOLS:
            raise ValueError(f"two tools are named {name}")
        _TOOLS[name] = Tool(function, name, server, tags, verbatim)
        return function

    return register


def load(server: Server | None = None) -> None:
    """Imports the tools and the resources of one server, or of all."""
    for name in [_PACKAGES[server]] if server else _PACKAGES.values():
        package = import_module(f"kit.tools.{name}")
        for module in iter_modules(package.__path__):
            import_module(f"{package.__name__}.{module.name}")


def tools(server: Server | None = None) -> tuple[Tool, ...]:
    """Returns the tools of one server, or of all servers, sorted by name."""
    load(server)
    return tuple(found for _, found in sorted(_TOOLS.items()) if server in (None, found.server))


def find(name: str) -> Tool:
    """Returns the tool of that name. Raises UsageError if there is none."""
    # Importing every tool takes longer than most calls.
    for module in _likely_modules(name):
        if name not in _TOOLS:
            import_module(f"kit.tools.{module}")

    if name not in _TOOLS:
        refuse_unknown("tool", [name], [known.name for known in tools()])
    return _TOOLS[name]


def _likely_modules(name: str) -> list[str]:
    for prefix, modules in _MODULES_BY_PREFIX.items():
        if name.startswith(prefix):
            return modules.split()
    modules_here = iter_modules(import_module("kit.tools.camel").__path__)
    return [f"camel.{each.name}" for each in modules_here if name == f"camel_{each.name}"]


def select(
    server: Server, names: Collection[str] | None = None, tags: Collection[str] | None = None
) -> tuple[Tool, ...]:
    """Returns the server's tools that both lists allow. None allows all, an empty list none."""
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
    """Raises a UsageError, with suggestions, for the first of `names` that isn't known."""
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
    """Calls a tool with JSON arguments. `flags` choose the binding if the arguments don't.

    Bad arguments raise UsageError. Any other failure is a bare `Result` that is UNVERIFIED.
    `kit.tools.results.as_json` gives what a client receives.
    """
    return invoke(find(name), arguments, project, flags or BindingRequest())
