"""The flags that `kit ask`, `kit chat` and `kit worker` share. They override the TOML file."""

import math
import os
import re
import shlex
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from msgspec import Struct
from msgspec.structs import replace

from kit.cli.options import (
    BindingOptions,
    ProjectOption,
    TagsOption,
    ToolsOption,
    listed,
    with_options,
)
from kit.errors import UsageError
from kit.plain_text import plain
from kit.tool_calling.assembly import Setup
from kit.tool_calling.config import Config, Selection, ServerConfig, check_server, read_config

S = TypeVar("S", bound=Struct)


@with_options(BindingOptions)
def _setup(
    options: BindingOptions,
    config: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="The loop's TOML file.")
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(help="An OpenAI-compatible API, such as http://HOST:11434/v1.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="The name of the model.")] = None,
    api_key_env: Annotated[
        str | None,
        typer.Option(help="The variable that holds the API key (default OPENAI_API_KEY)."),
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
        str | None, typer.Option(help="The variable that holds the bearer token for --mcp.")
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
) -> Setup:
    if timeout and math.isnan(timeout):
        raise UsageError("--timeout must be a number of seconds")
    if token_env and not mcp:
        raise UsageError("--token-env goes with --mcp; in the file it is a server's token_env")

    # The file must be named, since it can start commands and decides where an API key is sent.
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
        options.project(project),
        options.request,
        Selection(listed(tools), listed(tags), listed(hidden) or (), listed(return_direct) or ()),
    )


def _server(mcp: str, tools: tuple[str, ...] | None, token_env: str | None) -> ServerConfig:
    server = ServerConfig(tools=tools, token_env=token_env)
    # An address without a scheme counts as a URL, since a command's error would quote its token.
    if re.match(r"\S*(://|:\d)", mcp):
        server = replace(server, url=mcp)
    else:
        try:
            words = shlex.split(mcp.replace("\\", "\\\\") if os.name == "nt" else mcp)
        except ValueError as error:
            raise UsageError(f"--mcp is not a valid command: {error}") from None
        server = replace(server, command=tuple(words) or None)
    check_server("mcp", server)
    return server


def overridden(section: S, **flags: object) -> S:
    """Returns a copy of the section in which the flags that were given replace its values."""
    return replace(section, **{name: value for name, value in flags.items() if value is not None})


with_loop_options = with_options(_setup)
