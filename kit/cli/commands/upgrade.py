"""`kit upgrade`"""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from kit.cli.options import (
    Format,
    OfflineOption,
    PathsArgument,
    PlatformBomOption,
    ReposOption,
    RuntimeOption,
    refuse_folders_without_camel,
)
from kit.cli.output import failing_levels, print_json
from kit.errors import UsageError
from kit.features.upgrade.plan import UpgradePlan
from kit.features.upgrade.report import UpgradedApplication, UpgradeReport
from kit.features.upgrade.report import upgrade as compare
from kit.maven.repositories import Repositories
from kit.plain_text import one_line, plain
from kit.plurals import counted
from kit.project.binding import Binding, BindingSource, Runtime, binding_request
from kit.project.discovery import find_applications
from kit.validation.formats.text import render
from kit.validation.report import ChangeKind, CheckedApplication, Level, Report


def upgrade(
    to: Annotated[
        str,
        typer.Option(
            help="The target: a Camel version, `latest` or `lts`. On Quarkus, a platform version."
        ),
    ],
    paths: PathsArgument = None,
    current: Annotated[
        str | None,
        typer.Option("--from", "--camel-version", help="Override the project's current version."),
    ] = None,
    fix: Annotated[
        bool, typer.Option("--fix", help="Make the upgrade, and list what is left to do.")
    ] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="Print what --fix would change, and change no file.")
    ] = False,
    keep_defaults: Annotated[
        bool,
        typer.Option(
            "--keep-defaults",
            help="With --fix or --diff, also set the options whose defaults change.",
        ),
    ] = False,
    format: Annotated[Format, typer.Option(help="How to print the findings.")] = Format.TEXT,
    fail_on: Annotated[
        Level, typer.Option(help="The lowest level that makes the exit code 1.")
    ] = Level.ERROR,
    show_unverified: Annotated[
        bool, typer.Option("--show-unverified", help="List what could not be compared.")
    ] = False,
    runtime: RuntimeOption = None,
    platform_bom: PlatformBomOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """Show what in this project breaks or changes in another Camel version, or upgrade it.

    Exits 0 with no errors, 1 with errors, 2 on bad usage, and 3 if a version is unverified.
    """
    paths = paths or [Path()]
    repositories = Repositories(repos, offline)
    request = binding_request(runtime, current, platform_bom)

    if fix and diff:
        raise UsageError("--fix changes the files and --diff doesn't, so give only one of them")
    if keep_defaults and not (fix or diff):
        raise UsageError("--keep-defaults needs --fix or --diff")
    if diff and format is Format.JSON:
        raise UsageError("--diff prints a diff, so it can't be given with --format json")

    applications = find_applications(paths, request, repositories)
    plan = None
    if fix or diff:
        plan = UpgradePlan(applications, to, repositories, Path.cwd(), keep_defaults)
    report = plan.report if plan else compare(applications, to, repositories, Path.cwd())
    if not report.applications:
        refuse_folders_without_camel(paths)

    if plan and fix:
        plan.apply()
    for note in plan.notes if plan else ():
        print(f"kit: {one_line(note)}", file=sys.stderr)

    show_unverified |= fail_on is Level.UNVERIFIED
    if format is Format.JSON:
        print_json(_for_json(report))
    elif plan and diff:
        sys.stdout.write(plan.diff())
        sys.stderr.write(_as_text(report, show_unverified, _changes(report, "Would change")))
    else:
        text = _as_text(report, show_unverified, _changes(report, "Changed") if plan else "")
        sys.stdout.write(text + _what_fix_does(report, has_run=fix))

    if any(finding.level in failing_levels(fail_on) for finding in report.findings):
        raise typer.Exit(1)
    raise typer.Exit(3 if any(each.unverified for each in report.applications) else 0)


def _for_json(report: UpgradeReport) -> UpgradeReport:
    # A file's name can hold bytes that are not valid text, which JSON cannot represent.
    findings, fixed = (
        tuple(replace(each, file=plain(each.file), excerpt=None) for each in group)
        for group in (report.findings, report.fixed)
    )
    return replace(
        report,
        applications=tuple(replace(each, path=plain(each.path)) for each in report.applications),
        findings=findings,
        fixed=fixed,
        changed_files=tuple(map(plain, report.changed_files)),
    )


def _changes(report: UpgradeReport, verb: str) -> str:
    """Lists the changed files, each with the findings that were mended in it."""
    lines = [f"{verb} {counted(len(report.changed_files), 'file')}"]
    for file in dict.fromkeys((*report.changed_files, *(each.file for each in report.fixed))):
        lines.append(f"  {file}")
        lines += [
            f"    {it.line}: {it.message} [{it.rule}]" for it in report.fixed if it.file == file
        ]
    if any(each.level is not Level.UNVERIFIED for each in report.findings):
        lines += ["", "Left for you"]
    return plain("\n".join(lines)) + "\n\n"


def _what_fix_does(report: UpgradeReport, has_run: bool) -> str:
    rules = [finding.rule for finding in report.findings if finding.is_fixable]
    defaults = rules.count(ChangeKind.CHANGED_DEFAULT)
    if has_run or not rules:
        return ""
    others = len(rules) - defaults
    fixed = f" and fixes {counted(others, 'finding')}" if others else ""
    pinned = f" With --keep-defaults, it pins {counted(defaults, 'default')}." if defaults else ""
    return f"--fix sets the version{fixed}.{pinned} --diff shows how.\n"


def _as_text(report: UpgradeReport, show_unverified: bool, changes: str) -> str:
    findings = tuple(
        replace(each, message=f"{each.message} ({each.guide})") if each.guide else each
        for each in report.findings
    )
    checked = tuple(
        CheckedApplication(each.path, each.target or each.binding, unverified=each.unverified)
        for each in report.applications
    )
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    body = render(
        Report(checked, findings, report.summary, report.coverage), show_unverified, colour
    )
    # The recipes would repeat what kit has done.
    applications = (replace(it, recipes=None) if changes else it for it in report.applications)
    return "".join([*dict.fromkeys(map(_heading, applications)), changes, body])


def _heading(application: UpgradedApplication) -> str:
    """Applications with the same upgrade get the same heading, so that it is printed once."""
    target, recipes, guides = application.target, application.recipes, application.guides
    if target is None:
        return ""

    lines = [f"{_named(application.binding)} -> {_named(target)} on {target.runtime}"]
    if application.java_versions:
        lines.append(f"  Java:    {', '.join(map(str, application.java_versions))}")
    if guides:
        more = f" and the next {len(guides) - 1}" if len(guides) > 1 else ""
        lines.append(f"  Guides:  {guides[0]}{more}")
    if recipes:
        caveat = recipes.unverified and f"unverified: {recipes.unverified}"
        lines.append(f"  Recipes: {recipes.command}")
        lines += [f"           {line}" for line in filter(None, (*recipes.steps, caveat))]
    return plain("\n".join(lines)) + "\n\n"


def _named(binding: Binding) -> str:
    if binding.source is BindingSource.DEFAULT or not binding.camel_version:
        return "An unknown Camel"
    is_platform = binding.runtime is Runtime.QUARKUS and binding.platform_bom
    platform = f" ({binding.platform_bom})" if is_platform else ""
    return one_line(f"Camel {binding.camel_version}{platform}")
