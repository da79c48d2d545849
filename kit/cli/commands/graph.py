"""`kit graph`"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kit.cli.options import (
    BindingOptions,
    PathsArgument,
    with_options,
)
from kit.errors import UnavailableError, UsageError
from kit.features.graph import as_mermaid, as_tree, flows_of
from kit.plain_text import one_line
from kit.semantics.model import semantics_of
from kit.validation.coverage import unread_files
from kit.validation.report import shown_path

app = typer.Typer()


class Format(StrEnum):
    TREE = "tree"
    MERMAID = "mermaid"


@app.command()
@with_options(BindingOptions)
def graph(
    options: BindingOptions,
    paths: PathsArgument = None,
    format: Annotated[Format, typer.Option(help="How to draw the routes.")] = Format.TREE,
) -> None:
    """Draw the routes and the endpoints that link them.

    Exits 0 if all are drawn, 1 if a file can't be read, 2 on bad usage, and 3 without a catalog.
    """
    paths, here = paths or [Path()], Path.cwd()

    graphs = {}
    unreadable, unavailable = [], []
    for application in options.applications(paths):
        path = shown_path(application.root, here)
        try:
            semantics = semantics_of(application, options.repositories)
        except UnavailableError as error:
            unavailable.append(f"{path} isn't drawn: {error}")
            continue
        if semantics and (flows := flows_of(semantics, here)):
            graphs[path] = flows
        if semantics:
            files = (each.file for each in unread_files(semantics, here) if each.blocking)
            unreadable += [f"{file} can't be read: `kit validate` says why" for file in files]

    if not (graphs or unreadable or unavailable):
        raise UsageError(f"there is no Camel route in {', '.join(map(str, paths))}")
    if graphs:
        drawing = as_mermaid(graphs) if format is Format.MERMAID else as_tree(graphs)
        sys.stdout.buffer.write(drawing.encode())
    for problem in (*unreadable, *unavailable):
        print(f"kit: {one_line(problem)}", file=sys.stderr)
    raise typer.Exit(1 if unreadable else 3 if unavailable else 0)
