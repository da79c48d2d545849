"""`kit call`: any tool from the shell, with no server."""

import sys
from typing import Annotated, Any

import msgspec
import typer

from kit.cli.options import BindingOptions, ProjectOption, with_options
from kit.cli.output import EXIT_CODES
from kit.errors import UsageError
from kit.tools import registry
from kit.tools.results import as_json


@with_options(BindingOptions)
def call(
    options: BindingOptions,
    tool: Annotated[
        str | None,
        typer.Argument(
            help="Omit it to list all tools.",
            autocompletion=lambda: [each.name for each in registry.tools()],
        ),
    ] = None,
    arguments: Annotated[
        str, typer.Argument(metavar="[JSON]", help="A JSON object, or - to read one from stdin.")
    ] = "{}",
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the tool's schemas, and don't call it.")
    ] = False,
    project: ProjectOption = None,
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

    result = registry.call(tool, _parsed(arguments), options.project(project), options.request)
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
    """Indents the JSON on a terminal. A pipe gets one line, which costs an agent fewer tokens."""
    encoded = msgspec.json.encode(value)
    sys.stdout.buffer.write(msgspec.json.format(encoded) if sys.stdout.isatty() else encoded)
    sys.stdout.buffer.write(b"\n")
