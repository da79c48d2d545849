"""`kit evidence`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from kit.cli.options import (
    BindingOptions,
    PathsArgument,
    refuse_folders_without_camel,
    with_options,
)
from kit.cli.output import print_json
from kit.features.evidence import as_markdown, evidence_of


@with_options(BindingOptions)
def evidence(
    options: BindingOptions,
    paths: PathsArgument = None,
    format: Annotated[
        Literal["markdown", "json"], typer.Option(help="How to print the record.")
    ] = "markdown",
) -> None:
    """Print the record of every component, EIP, data format, language and Kamelet in use.

    Exits 1 if one is not found or a file can't be read, 2 on bad usage, and 3 if the version is
    unverified.
    """
    paths, repositories = paths or [Path()], options.repositories
    record = evidence_of(options.applications(paths), repositories, Path.cwd())
    if not record.applications:
        refuse_folders_without_camel(paths)

    if format == "json":
        print_json(record)
    else:
        sys.stdout.buffer.write(as_markdown(record).encode())

    if record.summary.not_found or any(each.unreadable for each in record.applications):
        raise typer.Exit(1)
    raise typer.Exit(3 if any(each.unverified for each in record.applications) else 0)
