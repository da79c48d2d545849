"""`kit graph`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from kit.cli.options import BindingOptions, PathsArgument, with_options
from kit.cli.output import note
from kit.errors import UnavailableError, UsageError
from kit.features.graph.flows import flows_of
from kit.features.graph.links import Graph
from kit.features.graph.mermaid import as_mermaid
from kit.features.graph.tree import as_tree
from kit.near_names import near_names
from kit.secrets.masking import masked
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
    focus: Annotated[
        list[str] | None,
        typer.Option(help="Draw only this route id or endpoint, and its neighbours. Repeatable."),
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(min=0, help="How many links to follow from --focus. The default is 1."),
    ] = None,
    overview: Annotated[
        bool, typer.Option("--overview", help="Draw each route as one line or one node.")
    ] = False,
) -> None:
    """Draw the routes and the endpoints that link them.

    Exits 0 if all are drawn, 1 if a file can't be read, 2 on bad usage, and 3 without a catalog.
    """
    paths, here = paths or [Path()], Path.cwd()
    if depth is not None and not focus:
        raise UsageError("--depth needs --focus")

    graphs = {}
    unreadable, unavailable = [], []
    for application in options.applications(paths):
        path = shown_path(application.root, here)
        try:
            semantics = semantics_of(application, options.repositories)
        except UnavailableError as error:
            unavailable.append(f"{path} isn't drawn: {error}")
            continue
        if semantics and (found := Graph(flows_of(semantics, here))).drawn:
            graphs[path] = found
        if semantics:
            files = (each.file for each in unread_files(semantics, here) if each.blocking)
            unreadable += [f"{file} can't be read: `kit validate` says why" for file in files]

    if not (graphs or unreadable or unavailable):
        raise UsageError(f"there is no Camel route in {', '.join(map(str, paths))}")
    if graphs:
        _draw(_focused(graphs, focus, depth) if focus else graphs, format, overview)
    for problem in (*unreadable, *unavailable):
        note(f"kit: {problem}")
    raise typer.Exit(1 if unreadable else 3 if unavailable else 0)


def _focused(graphs: dict[str, Graph], names: list[str], depth: int | None) -> dict[str, Graph]:
    for name in names:
        if not any(each.named(name) for each in graphs.values()):
            near = near_names(name, {it for each in graphs.values() for it in each.names()})
            hint = f"; did you mean {near[0]}?" if near else ""
            raise UsageError(f"no route or endpoint is named '{masked(name)}'{hint}")

    for each in graphs.values():
        each.focus(names, 1 if depth is None else depth)
    return {path: each for path, each in graphs.items() if each.drawn}


def _draw(graphs: dict[str, Graph], format: str, is_overview: bool) -> None:
    drawing, remark = (
        as_mermaid(graphs, is_overview)
        if format == "mermaid"
        else (as_tree(graphs, is_overview), None)
    )
    sys.stdout.buffer.write(drawing.encode())
    if remark:
        note(f"kit: {remark}")
