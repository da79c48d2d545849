"""`kit diagnose`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kit.catalog_data.catalog import open_catalog
from kit.cli.options import BindingOptions, Format, with_options
from kit.cli.output import print_json
from kit.errors import UnavailableError, UsageError
from kit.features.diagnosis.diagnosis import MAX_LOG_CHARACTERS, Diagnosis, Location
from kit.features.diagnosis.diagnosis import diagnose as diagnosis_of
from kit.features.diagnosis.remedies import Remedy
from kit.plain_text import one_line
from kit.project.binding import BindingSource


@with_options(BindingOptions)
def diagnose(
    options: BindingOptions,
    log: Annotated[
        Path | None, typer.Argument(help="A log or a stack trace. The default is standard input.")
    ] = None,
    project: Annotated[Path, typer.Option(help="The application that wrote the log.")] = Path(),
    format: Annotated[Format, typer.Option(help="How to print the diagnosis.")] = Format.TEXT,
) -> None:
    """Find the root cause in a stack trace, its line in the project and a remedy.

    Exits 1 if the log holds a failure, 0 if it holds none, and 2 on bad usage.
    """
    text = _read(log)
    request, repositories = options.request, options.repositories
    opened = options.project(project if project.is_dir() else project.parent)
    path = None if project.is_dir() else project.name
    applications = opened.applications(request, path)
    binding, *others = opened.bindings(request, path)

    catalog, unverified = None, None
    if others:
        unverified = "the applications here have different bindings: pick one with --project"
    elif binding.source is BindingSource.DEFAULT:
        unverified = (
            f"nothing names a Camel version, so it was checked against {binding.camel_version}"
        )
    try:
        catalog = open_catalog(binding, repositories)
    except UnavailableError as error:
        unverified = str(error)

    found = diagnosis_of(text, catalog, applications, repositories, Path.cwd())
    if format is Format.JSON:
        caveat = {"unverified": unverified} if unverified else {}
        print_json({"diagnosis": found, "binding": binding, **caveat})
    else:
        print(_as_text(found, unverified) if found else "There is no failure in this log.")
    raise typer.Exit(1 if found else 0)


def _read(log: Path | None) -> str:
    if log and str(log) != "-":
        with log.open("rb") as file:
            data = file.read(MAX_LOG_CHARACTERS + 1)
    elif sys.stdin.isatty():
        raise UsageError("name a log file, or pipe a stack trace in")
    else:
        data = sys.stdin.buffer.read(MAX_LOG_CHARACTERS + 1)

    if len(data) > MAX_LOG_CHARACTERS:
        raise UsageError(
            f"the log is over {MAX_LOG_CHARACTERS:,} bytes: pipe in the part that fails"
        )
    # PowerShell's `>` writes UTF-16.
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8", "replace")


def _as_text(found: Diagnosis, unverified: str | None) -> str:
    rows = [
        ("Cause", ": ".join(filter(None, (found.cause, found.subject)))),
        ("Root", ": ".join(filter(None, (found.root, found.message)))),
        ("Route", found.route_id),
        ("Endpoint", found.endpoint),
        ("Property", found.key),
        ("Expression", found.expression),
        *(("At", f"{at.file}:{at.line}:{at.column}") for at in found.locations),
        *(("Finding", f"{each.message} [{each.rule}]") for each in found.findings),
        *(_remedy_rows(found.remedy, found.locations) if found.remedy else ()),
        ("Unverified", unverified),
    ]
    return "\n".join(f"{name + ':':<12}{one_line(text)}" for name, text in rows if text)


def _remedy_rows(remedy: Remedy, locations: tuple[Location, ...]) -> list[tuple[str, str]]:
    is_there = [(at.file, at.line) for at in locations[:1]] == [(remedy.file, remedy.line)]
    place = "" if is_there or not remedy.file else f"{remedy.file}:{remedy.line}: "
    return [
        *(("Related", f"{at.file}:{at.line}: {at.message}") for at in remedy.related),
        ("Remedy", place + remedy.action),
        ("Choices", ", ".join(remedy.choices)),
    ]
