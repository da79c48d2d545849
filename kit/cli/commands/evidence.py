"""`kit evidence`"""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from kit.cli.options import (
    CamelVersionOption,
    OfflineOption,
    PlatformBomOption,
    ReposOption,
    RuntimeOption,
)
from kit.errors import UsageError

app = typer.Typer()


class Format(StrEnum):
    MARKDOWN = "markdown"
    JSON = "json"


@app.command()
def evidence(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Files or folders to record. The default is the current folder."),
    ] = None,
    format: Annotated[Format, typer.Option(help="How to print the record.")] = Format.MARKDOWN,
    runtime: RuntimeOption = None,
    camel_version: CamelVersionOption = None,
    platform_bom: PlatformBomOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """Print the record of every component, EIP, data format, language and Kamelet in use.

    Exits 1 if one is not found or a file can't be read, 2 on bad usage, and 3 if the version is
    unverified.
    """
    from kit.features.evidence import as_markdown, evidence_of
    from kit.maven.repositories import Repositories
    from kit.project.binding_request import binding_request
    from kit.project.discovery import find_applications

    paths = paths or [Path()]
    repositories = Repositories(repos, offline)
    request = binding_request(runtime, camel_version, platform_bom)
    record = evidence_of(find_applications(paths, request, repositories), repositories, Path.cwd())
    if not record.applications and (folders := [str(path) for path in paths if path.is_dir()]):
        raise UsageError(f"there is no Camel file in {', '.join(folders)}")

    if format is Format.JSON:
        print(json.dumps(msgspec.to_builtins(record), indent=2))
    else:
        sys.stdout.buffer.write(as_markdown(record).encode())

    if record.summary.not_found or any(each.unreadable for each in record.applications):
        raise typer.Exit(1)
    raise typer.Exit(3 if any(each.unverified for each in record.applications) else 0)
