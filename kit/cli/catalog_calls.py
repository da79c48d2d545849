"""Calls a catalog tool for a command, and prints its result."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from kit.cli import catalog_text
from kit.cli.catalog_text import Json
from kit.cli.options import BindingOptions, Format
from kit.cli.output import EXIT_CODES, print_json
from kit.tools import registry
from kit.tools.results import as_json

EVERYTHING = 1_000_000


FormatOption = Annotated[
    Format, typer.Option("--format", help="With json, print the MCP tool's result.")
]
PathOption = Annotated[
    Path | None,
    typer.Option("--path", exists=True, help="A file or folder that picks the application."),
]


class Tools:
    """Calls the catalog's tools, so that a person and an agent get the same answers."""

    def __init__(self, path: Path | None, options: BindingOptions) -> None:
        place = (path or Path.cwd()).resolve()
        self.project = options.project(place if place.is_dir() else place.parent)
        self.request = options.request
        self._path = None if place.is_dir() else place.name

    def call(self, name: str, **arguments: object) -> Json:
        arguments["path"] = self._path
        return as_json(registry.call(name, arguments, self.project, self.request))


def finish(result: Json, output: Format, lines: Iterable[str]) -> None:
    if output is Format.JSON:
        print_json(result)
    else:
        for line in lines:
            print(line)
        # The verdict goes to stderr, so that a list can be piped.
        sys.stdout.flush()
        print(*catalog_text.verdict(result), sep="\n", file=sys.stderr)
    raise typer.Exit(EXIT_CODES[result["status"]])
