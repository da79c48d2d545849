"""`kit call`: any tool from the shell, with no server."""

import sys
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from kit.cli.exit_codes import EXIT_CODES
from kit.cli.options import (
    CamelVersionOption,
    OfflineOption,
    PlatformBomOption,
    ReposOption,
    RuntimeOption,
)
from kit.cli.server_options import ProjectOption
from kit.errors import UsageError
from kit.tools import registry
from kit.tools.results import as_json

app = typer.Typer()


@app.command()
def call(
    tool: Annotated[str | None, typer.Argument(help="Without one, the tools are listed.")] = None,
    arguments: Annotated[
        str, typer.Argument(metavar="[JSON]", help="A JSON object, or - to read one from stdin.")
    ] = "{}",
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the tool's schemas, and don't call it.")
    ] = False,
    project: ProjectOption = None,
    runtime: RuntimeOption = None,
    camel_version: CamelVersionOption = None,
    platform_bom: PlatformBomOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """Call a tool and print its result as JSON.

    Exits 0 for VERIFIED, 1 for INVALID or NOT_FOUND, 3 for UNVERIFIED and 2 for bad arguments.
    """
    if tool is None:
        for known in registry.tools():
            print(f"{known.name:34}{known.description.partition('. ')[0].rstrip('.')}")
        return

    found = registry.find(tool)
    if schema:
        schemas = {"inputSchema": found.input_schema, "outputSchema": found.output_schema}
        _print({"name": found.name, "description": found.description} | schemas)
        return

    from kit.maven.repositories import Repositories
    from kit.project.binding_request import binding_request
    from kit.project.project import Project

    opened = Project((project or Path.cwd()).resolve(), Repositories(repos, offline))
    flags = binding_request(runtime, camel_version, platform_bom)
    result = registry.call(tool, _parsed(arguments), opened, flags)
    _print(as_json(result))
    raise typer.Exit(EXIT_CODES[result.status])


def _parsed(arguments: str) -> dict[str, Any]:
    try:
        text = sys.stdin.buffer.read().decode("utf-8-sig") if arguments == "-" else arguments
        return msgspec.json.decode(text.strip() or "{}", type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        # cmd keeps single quotes, and Windows PowerShell drops the double ones inside them.
        has_lost_quotes = arguments.startswith("'") or (":" in arguments and '"' not in arguments)
        hint = ". If the shell changed the quotes, pipe it in and pass -" if has_lost_quotes else ""
        raise UsageError(f"the arguments must be one JSON object: {error}{hint}") from None


def _print(value: object) -> None:
    """Indented for a person, and on one line for a program, which may pay by the byte."""
    encoded = msgspec.json.encode(value)
    sys.stdout.buffer.write(msgspec.json.format(encoded) if sys.stdout.isatty() else encoded)
    sys.stdout.buffer.write(b"\n")
