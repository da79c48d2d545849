"""`kit serve`: an MCP server."""

import sys
from typing import Annotated

import typer

from kit.cli.options import (
    AllowedHostOption,
    BindingOptions,
    HostOption,
    PortOption,
    ProjectOption,
    TagsOption,
    ToolsOption,
    listed,
    with_options,
)
from kit.cli.output import note
from kit.errors import UsageError
from kit.maven.remotes import parse_repos
from kit.servers.http import listener
from kit.servers.mcp_server import mcp_server
from kit.servers.projects import Projects, starting_folder
from kit.servers.transports import serve_stdio, serve_streamable_http
from kit.tools.definition import Server
from kit.tools.registry import select

_HOST, _PORT = "127.0.0.1", 8765


@with_options(BindingOptions)
def serve(
    options: BindingOptions,
    server: Annotated[Server, typer.Argument(help="The server to run.")] = Server.CAMEL,
    project: ProjectOption = None,
    tools: ToolsOption = None,
    tags: TagsOption = None,
    http: Annotated[bool, typer.Option("--http", help="Use streamable HTTP, not stdio.")] = False,
    host: HostOption = _HOST,
    port: PortOption = _PORT,
    allowed_host: AllowedHostOption = None,
) -> None:
    """Run an MCP server for a coding agent, on stdio or over HTTP."""
    if not http and (allowed_host or (host, port) != (_HOST, _PORT)):
        raise UsageError("--host, --port and --allowed-host need --http")

    # A mistyped repository must stop the server now, and not fail an agent's call later.
    parse_repos(options.repos or "")
    is_limited = tools is not None or tags is not None
    allowed = select(server, listed(tools), listed(tags)) if is_limited else None

    address = listener(host, port, listed(allowed_host) or ()) if http else None
    projects = Projects(
        # Over HTTP, a remote client must not choose folders of this machine with its roots.
        project or (starting_folder() if http else None),
        options.repositories,
        options.request,
    )

    built = mcp_server(server, allowed, projects)
    if address:
        serve_streamable_http(built, address)
    else:
        if sys.stdin.isatty():
            note("Waiting for an MCP client on stdin. kit call runs tools by hand.")
        serve_stdio(built)
