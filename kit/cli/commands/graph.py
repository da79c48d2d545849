"""`kit graph`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from kit.cli.options import BindingOptions, PathsArgument, with_options
from kit.cli.output import note
from kit.errors import UnavailableError, UsageError
from kit.features.graph import as_mermaid, as_tree, flows_of
from kit.semantics.model import semantics_of
from kit.validation.checking import unread_files
from kit.validation.report import shown_path


@with_options(BindingOptions)
def graph(
    options: BindingOptions,
    paths: PathsArgument = None,
    format: Annotated[
        Literal["tree", "mermaid"], typer.Option(help="How to draw the routes.")
    ] = "tree",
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
        drawing = as_mermaid(graphs) if format == "mermaid" else as_tree(graphs)
        sys.stdout.buffer.write(drawing.encode())
    for problem in (*unreadable, *unavailable):
        note(f"kit: {problem}")
    raise typer.Exit(1 if unreadable else 3 if unavailable else 0)
