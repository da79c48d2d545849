"""`kit validate`"""

import gc
import os
import sys
from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from kit.cli.options import (
    BindingOptions,
    PathsArgument,
    refuse_folders_without_camel,
    with_options,
)
from kit.cores import allow_forking
from kit.errors import UnavailableError, UsageError
from kit.files import folder_lock, write_atomically
from kit.plain_text import one_line, plain
from kit.plurals import counted
from kit.project.application import Application
from kit.project.config import DEFAULT_BASELINE
from kit.project.discovery import workspace_of_run
from kit.project.disk_names import as_listed
from kit.project.layout import folders_up
from kit.sources.source import MAX_FILE_BYTES
from kit.validation import runner
from kit.validation.baseline import (
    nearest_baseline,
    rewritten,
    workspace_for,
)
from kit.validation.fixes import FixPlan, fixes_as_diff
from kit.validation.report import Level, Report, shown_path
from kit.workspace.workspace import Workspace


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"
    GITLAB = "gitlab"


@with_options(BindingOptions)
def validate(
    options: BindingOptions,
    paths: PathsArgument = None,
    format: Annotated[Format, typer.Option(help="How to print the findings.")] = Format.TEXT,
    fail_on: Annotated[
        Level, typer.Option(help="The lowest level that makes the exit code 1.")
    ] = Level.ERROR,
    show_unverified: Annotated[
        bool, typer.Option("--show-unverified", help="List what could not be verified.")
    ] = False,
    fix: Annotated[bool, typer.Option("--fix", help="Apply the fixes that are safe.")] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="Print the safe fixes as a diff, and change nothing.")
    ] = False,
    baseline: Annotated[
        Path | None,
        typer.Option(help=f"Known findings to leave out. The default is {DEFAULT_BASELINE}."),
    ] = None,
    record: Annotated[
        bool, typer.Option("--write-baseline", help="Record the current findings in the baseline.")
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", "-w", help="Check again whenever a file changes.")
    ] = False,
    stdin_filename: Annotated[
        Path | None,
        typer.Option(help="With the path -, the file that the text on standard input stands for."),
    ] = None,
    no_cache: Annotated[
        bool,
        typer.Option("--no-cache", help="Parse every file, and store no result (KIT_NO_CACHE=1)."),
    ] = False,
) -> None:
    """Check routes and properties against the project's exact Camel version.

    Exits 0 with no errors, 1 with errors, 2 on bad usage, and 3 if the check is incomplete.
    """
    reads_stdin = Path("-") in (paths or ()) or stdin_filename is not None
    chosen = {"--watch": watch, "-": reads_stdin, "--fix": fix, "--diff": diff}
    _refuse_conflicts(
        [flag for flag, is_on in (chosen | {"--write-baseline": record}).items() if is_on]
    )
    if not watch:
        # A run builds many small objects and keeps them all, so collecting only costs time.
        gc.disable()
        allow_forking()

    workspace = workspace_of_run(uses_cache=not no_cache)
    paths = _with_stdin(paths or [], stdin_filename, workspace) if reads_stdin else paths
    paths, repositories = paths or [Path()], options.repositories
    here = Path.cwd()
    show = partial(
        _print, format=format, show_unverified=show_unverified or fail_on is Level.UNVERIFIED
    )

    def find() -> list[Application]:
        workspace.refresh()
        return options.applications(paths, workspace)

    def run(applications: Sequence[Application]) -> Report:
        named = None if record else baseline
        find_baseline = (lambda *_: named) if record or baseline else nearest_baseline
        return runner.validate(applications, repositories, here, find_baseline)

    if baseline and not record and not baseline.is_file():
        raise UsageError(f"there is no baseline {baseline}: --write-baseline makes one")

    applications = find()
    if watch:
        from kit.cli.watching import keep_checking

        folders = {each.workspace.root for each in applications} or set(paths)
        keep_checking(folders, lambda: run(find()), show)
        return

    report = run(applications)
    if not report.applications:
        refuse_folders_without_camel(paths)

    if fix or diff:
        plan = FixPlan(report.findings, applications, repositories, here)
        if _apply_fixes(plan, is_preview=diff):
            report = run(find())

    if record:
        for file, group in _by_baseline(find(), baseline).items():
            _write_baseline(run(group), file, group[0].workspace, paths)
        return
    if diff:
        sys.stdout.write(fixes_as_diff(plan.accepted))
        _print_gaps(report)
    else:
        show(report)
    raise typer.Exit(_exit_code(report, fail_on))


def _refuse_conflicts(flags: list[str]) -> None:
    if len(flags) > 1 and flags[0] in ("--watch", "-"):
        raise UsageError(f"{flags[0]} can't be used with {flags[1]}")


def _with_stdin(paths: list[Path], name: Path | None, workspace: Workspace) -> list[Path]:
    """Overlays the named file with standard input, and returns the paths with it in place of -."""
    if name is None:
        raise UsageError("the path - needs --stdin-filename, which gives the DSL and the project")
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise UsageError(f"standard input is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")

    workspace.set_buffer(Path(os.path.abspath(name)), data)  # noqa: PTH100 (keeps links)
    return [name, *(path for path in paths if path != Path("-"))]


def _apply_fixes(plan: FixPlan, is_preview: bool) -> int:
    applied = 0 if is_preview else plan.apply()
    for note in plan.notes:
        print(f"kit: {one_line(note)}", file=sys.stderr)
    if not is_preview:
        print(f"kit: applied {applied} {'fix' if applied == 1 else 'fixes'}", file=sys.stderr)
    return applied


def _by_baseline(
    applications: Sequence[Application], chosen: Path | None
) -> dict[Path, list[Application]]:
    """Groups applications by the baseline that later runs will read. It need not exist yet."""
    here = Path.cwd()
    groups: dict[Path, list[Application]] = {}
    for each in applications:
        default = (here if here in folders_up(each.root) else each.root) / DEFAULT_BASELINE
        baseline = chosen or nearest_baseline(each.workspace, each.root) or default
        groups.setdefault(baseline, []).append(each)
    return groups


def _write_baseline(
    report: Report, baseline: Path, workspace: Workspace, paths: list[Path]
) -> None:
    # The baseline would lose the entries of a check that didn't finish.
    for skipped in report.coverage.skipped_checks:
        if skipped.blocking:
            raise UnavailableError(f"no baseline was written: {skipped.reason}")

    here = Path.cwd()
    target = workspace_for(baseline, workspace).real_path(baseline)
    checked = as_listed(Path(os.path.normpath(here / path)) for path in paths)
    with folder_lock(target.parent):
        workspace.refresh()  # Another run may have written the baseline in the meantime.
        write_atomically(target, rewritten(baseline, workspace, report.findings, here, checked))
    recorded = counted(len(report.findings), "finding")
    print(f"kit: recorded {recorded} in {shown_path(here / baseline, here)}", file=sys.stderr)


def _print(report: Report, format: Format, show_unverified: bool) -> None:
    render = import_module(f"kit.validation.formats.{format}").render
    if format is Format.TEXT:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        sys.stdout.write(render(report, show_unverified, colour))
        return

    if format is not Format.JSON and not show_unverified:
        shown = (finding for finding in report.findings if finding.level is not Level.UNVERIFIED)
        report = replace(report, findings=tuple(shown))
    sys.stdout.buffer.write(render(report).encode())
    if format is Format.GITLAB:
        _print_gaps(report)


def _print_gaps(report: Report) -> None:
    """Prints the gaps in the coverage on stderr, for output that can only hold findings."""
    for gap in (*report.coverage.gaps(blocking=True), *report.coverage.gaps(blocking=False)):
        print(f"kit: {plain(str(gap))}", file=sys.stderr)


def _exit_code(report: Report, fail_on: Level) -> int:
    summary = report.summary
    failing = {
        Level.ERROR: summary.errors,
        Level.WARNING: summary.errors + summary.warnings,
        Level.UNVERIFIED: summary.errors + summary.warnings + summary.unverified,
    }
    return 1 if failing[fail_on] else 0 if report.coverage.is_complete else 3
