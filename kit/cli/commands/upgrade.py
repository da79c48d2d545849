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
from kit.features.upgrade.report import UpgradedApplication, UpgradeReport
from kit.features.upgrade.report import upgrade as compare
from kit.maven.repositories import Repositories
from kit.plain_text import one_line, plain
from kit.project.binding import Binding, BindingSource, Runtime, binding_request
from kit.project.discovery import find_applications
from kit.validation.formats.text import render
from kit.validation.report import CheckedApplication, Level, Report


def upgrade(
    to: Annotated[
        str, typer.Option(help="The target Camel version. On Quarkus, the platform version.")
    ],
    paths: PathsArgument = None,
    current: Annotated[
        str | None,
        typer.Option("--from", "--camel-version", help="Override the project's current version."),
    ] = None,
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
    """Show what in this project breaks or changes in another Camel version.

    Exits 0 with no errors, 1 with errors, 2 on bad usage, and 3 if a version is unverified.
    """
    paths = paths or [Path()]
    repositories = Repositories(repos, offline)
    request = binding_request(runtime, current, platform_bom)

    report = compare(find_applications(paths, request, repositories), to, repositories, Path.cwd())
    if not report.applications:
        refuse_folders_without_camel(paths)

    if format is Format.JSON:
        print_json(_for_json(report))
    else:
        sys.stdout.write(_as_text(report, show_unverified or fail_on is Level.UNVERIFIED))

    if any(finding.level in failing_levels(fail_on) for finding in report.findings):
        raise typer.Exit(1)
    raise typer.Exit(3 if any(each.unverified for each in report.applications) else 0)


def _for_json(report: UpgradeReport) -> UpgradeReport:
    # A file's name can hold bytes that are not valid text, which JSON cannot represent.
    return replace(
        report,
        applications=tuple(replace(each, path=plain(each.path)) for each in report.applications),
        findings=tuple(replace(it, file=plain(it.file), excerpt=None) for it in report.findings),
    )


def _as_text(report: UpgradeReport, show_unverified: bool) -> str:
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
    return "".join([*dict.fromkeys(map(_heading, report.applications)), body])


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
