"""`kit graph`"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kit.cli.options import (
    CamelVersionOption,
    OfflineOption,
    PlatformBomOption,
    ReposOption,
    RuntimeOption,
)
from kit.errors import UnavailableError, UsageError
from kit.plain_text import one_line

app = typer.Typer()


class Format(StrEnum):
    TREE = "tree"
    MERMAID = "mermaid"


@app.command()
def graph(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Files or folders to draw. The default is the current folder."),
    ] = None,
    format: Annotated[Format, typer.Option(help="How to draw them.")] = Format.TREE,
    runtime: RuntimeOption = None,
    camel_version: CamelVersionOption = None,
    platform_bom: PlatformBomOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """Draw the routes and the endpoints that link them.

    Exits 0 if all are drawn, 1 if a file can't be read, 2 on bad usage, and 3 without a catalog.
    """
    from kit.features.evidence import unreadable_files
    from kit.features.graph import as_mermaid, as_tree, flows_of
    from kit.maven.repositories import Repositories
    from kit.project.binding_request import binding_request
    from kit.project.discovery import find_applications
    from kit.semantics.model import semantics_of
    from kit.validation.reporting.checking import shown_path

    paths, here = paths or [Path()], Path.cwd()
    repositories = Repositories(repos, offline)
    request = binding_request(runtime, camel_version, platform_bom)

    graphs = {}
    unreadable, unavailable = [], []
    for application in find_applications(paths, request, repositories):
        path = shown_path(application.root, here)
        try:
            semantics = semantics_of(application, repositories)
        except UnavailableError as error:
            unavailable.append(f"{path} isn't drawn: {error}")
            continue
        if semantics and (flows := flows_of(semantics, here)):
            graphs[path] = flows
        if semantics:
            files = unreadable_files(semantics, here)
            unreadable += [f"{file} can't be read: `kit validate` says why" for file in files]

    if not (graphs or unreadable or unavailable):
        raise UsageError(f"there is no Camel route in {', '.join(map(str, paths))}")
    if graphs:
        drawing = as_mermaid(graphs) if format is Format.MERMAID else as_tree(graphs)
        sys.stdout.buffer.write(drawing.encode())
    for problem in (*unreadable, *unavailable):
        print(f"kit: {one_line(problem)}", file=sys.stderr)
    raise typer.Exit(1 if unreadable else 3 if unavailable else 0)
