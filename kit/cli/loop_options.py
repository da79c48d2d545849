"""The flags that `kit ask`, `kit chat` and `kit worker` share. They outrank the TOML file."""

import inspect
import math
import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from msgspec import Struct
from msgspec.structs import replace

from kit.cli.options import (
    CamelVersionOption,
    OfflineOption,
    PlatformBomOption,
    ReposOption,
    RuntimeOption,
)
from kit.cli.server_options import ProjectOption, TagsOption, ToolsOption, listed
from kit.errors import UsageError
from kit.plain_text import plain

if TYPE_CHECKING:
    from kit.tool_calling.assembly import Setup
    from kit.tool_calling.config import ServerConfig

S = TypeVar("S", bound=Struct)


def _setup(
    config: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="The loop's TOML file.")
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(help="An OpenAI-compatible API, such as http://HOST:11434/v1.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="The model's name there.")] = None,
    api_key_env: Annotated[
        str | None, typer.Option(help="The variable with the API key, if not OPENAI_API_KEY.")
    ] = None,
    system_prompt: Annotated[str | None, typer.Option(help="The system message.")] = None,
    max_tool_iterations: Annotated[
        int | None, typer.Option(min=1, help="The most model calls for a question (default 5).")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(min=0.001, help="Seconds to wait for the model (default 120).")
    ] = None,
    mcp: Annotated[
        str | None, typer.Option(help="The one MCP server to use: a URL or a command. See --tools.")
    ] = None,
    token_env: Annotated[
        str | None, typer.Option(help="The variable with the bearer token of --mcp.")
    ] = None,
    tools: ToolsOption = None,
    tags: TagsOption = None,
    hidden: Annotated[
        list[str] | None, typer.Option(help="Tools that the model has to search for.")
    ] = None,
    return_direct: Annotated[
        list[str] | None, typer.Option(help="Tools whose result is the answer.")
    ] = None,
    project: ProjectOption = None,
    runtime: RuntimeOption = None,
    camel_version: CamelVersionOption = None,
    platform_bom: PlatformBomOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> "Setup":
    from kit.maven.repositories import Repositories
    from kit.project.binding_request import binding_request
    from kit.project.project import Project
    from kit.tool_calling.assembly import Setup
    from kit.tool_calling.config import Config, Selection, read_config

    if timeout and math.isnan(timeout):
        raise UsageError("--timeout must be a number of seconds")
    if token_env and not mcp:
        raise UsageError("--token-env goes with --mcp; in the file it is a server's token_env")

    # No file is looked for: it can start commands and say where a key is sent.
    read = read_config(config) if config else Config()
    merged = overridden(
        read,
        system_prompt=system_prompt and plain(system_prompt),
        model=overridden(
            read.model,
            base_url=base_url,
            name=model and plain(model),
            api_key_env=api_key_env,
            timeout_seconds=timeout,
        ),
        limits=overridden(read.limits, max_tool_iterations=max_tool_iterations),
        servers=None if mcp is None else {"mcp": _server(mcp, listed(tools), token_env)},
    )
    return Setup(
        merged,
        config.absolute().parent if config and not mcp else Path.cwd(),
        Project(project or Path.cwd(), Repositories(repos, offline)),
        binding_request(runtime, camel_version, platform_bom),
        Selection(listed(tools), listed(tags), listed(hidden) or (), listed(return_direct) or ()),
    )


def _server(mcp: str, tools: tuple[str, ...] | None, token_env: str | None) -> "ServerConfig":
    from kit.tool_calling.config import ServerConfig, check_server

    server = ServerConfig(tools=tools, token_env=token_env)
    # An address with no scheme is refused as a URL: as a command it would be quoted, token and all.
    if re.match(r"\S*(://|:\d)", mcp):
        server = replace(server, url=mcp)
    else:
        try:
            words = shlex.split(mcp.replace("\\", "\\\\") if os.name == "nt" else mcp)
        except ValueError as error:
            raise UsageError(f"--mcp is no command: {error}") from None
        server = replace(server, command=tuple(words) or None)
    check_server("mcp", server)
    return server


def overridden(section: S, **flags: object) -> S:
    """The section with those of the flags that were given."""
    return replace(section, **{name: value for name, value in flags.items() if value is not None})


def with_loop_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the shared flags, in place of its first parameter, the `Setup`."""
    own = list(inspect.signature(command).parameters.values())[1:]
    shared = inspect.signature(_setup).parameters

    def run(**flags: Any) -> None:
        command(_setup(**{name: flags.pop(name) for name in shared}), **flags)

    run.__name__, run.__doc__ = command.__name__, command.__doc__
    run.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    return run
