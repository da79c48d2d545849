"""`kit audit`"""

import json
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from kit.cli.options import (
    CamelVersionOption,
    Format,
    OfflineOption,
    PlatformBomOption,
    ReposOption,
    RuntimeOption,
)
from kit.errors import UsageError
from kit.plain_text import one_line
from kit.validation.report import Level

if TYPE_CHECKING:
    from kit.features.audit import Audit, AuditFinding

app = typer.Typer()


@app.command()
def audit(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="The default is the current folder.")
    ] = None,
    format: Annotated[Format, typer.Option(help="How to print the findings.")] = Format.TEXT,
    fail_on: Annotated[
        Level,
        typer.Option(
            help="The lowest level that makes the exit code 1. With unverified, so does a source"
            " of advisories or a dependency's POM that can't be had."
        ),
    ] = Level.ERROR,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="CVE", help="An advisory to leave out. Repeatable.")
    ] = None,
    advisories_from: Annotated[
        str | None,
        typer.Option(metavar="VERSION", help="A newer Camel whose catalog has later advisories."),
    ] = None,
    runtime: RuntimeOption = None,
    camel_version: CamelVersionOption = None,
    platform_bom: PlatformBomOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """List the CVEs that affect the project's Camel version and the components that it uses.

    Exits 0 with none, 1 with some, 2 on bad usage, and 3 if a version or a range is unverified.
    """
    from kit.features import audit as auditing
    from kit.knowledge_index.advisories.advisory import checked_cve
    from kit.maven.repositories import Repositories
    from kit.project.binding_request import binding_request, checked_version

    paths = paths or [Path()]
    repositories = Repositories(repos, offline)
    request = binding_request(runtime, camel_version, platform_bom)
    ignored = {checked_cve(cve) for given in ignore or () for cve in given.split(",")}
    newer = checked_version(advisories_from) if advisories_from else None

    applications = auditing.applications_in(paths, request, repositories)
    report = auditing.audit(applications, repositories, Path.cwd(), ignored, newer)
    if report is None:
        raise UsageError(f"there is no Camel application in {', '.join(map(str, paths))}")

    if format is Format.JSON:
        print(json.dumps(msgspec.to_builtins(report), indent=2))
    else:
        _print(report)
    raise typer.Exit(_exit_code(report, fail_on))


def _exit_code(report: "Audit", fail_on: Level) -> int:
    failing = list(Level)[: list(Level).index(fail_on) + 1]
    is_unverified = report.summary.unverified or any(a.unverified for a in report.applications)
    if any(finding.level in failing for finding in report.findings):
        return 1
    has_gaps = report.missing or any(each.partial_tree for each in report.applications)
    if fail_on is Level.UNVERIFIED and (has_gaps or is_unverified):
        return 1
    return 3 if is_unverified else 0


def _print(report: "Audit") -> None:
    for application in report.applications:
        binding = application.binding
        version = binding.camel_version or "of an unknown version"
        print(one_line(f"{application.path}: Camel {version} on {binding.runtime}"))
        if application.unverified:
            print(f"  unverified: {one_line(application.unverified)}")
        if application.partial_tree:
            print(
                f"  Some transitive dependencies are unknown: {one_line(application.partial_tree)}"
            )
        for finding in report.findings:
            if finding.application == application.path:
                _print_finding(finding)
        print()

    summary = report.summary
    counts = [f"{summary.errors} affected"] + [
        f"{count} {word}"
        for count, word in (
            (summary.warnings, "possible"),
            (summary.unverified, "unverified"),
            (summary.ignored, "ignored"),
        )
        if count
    ]
    print(
        f"{', '.join(counts)}, of {summary.advisories} advisories"
        f" up to {report.advisory_date or 'an unknown date'} ({', '.join(report.advisory_sources)})"
    )
    for missing in report.missing:
        print(f"Later ones may exist. Missing: {missing.source} ({one_line(missing.reason)})")


def _print_finding(finding: "AuditFinding") -> None:
    subject = ", ".join(finding.components) or "any application"
    place = f" ({finding.file}:{finding.line})" if finding.file else ""
    fix = f"fixed in {finding.fixed_in}" if finding.fixed_in else "no fix is named"
    lines = (
        shorten(finding.summary, 160, placeholder=" ..."),
        f"{subject}{place}; {fix}",
        f"Not certain: {finding.reason}" if finding.reason else "",
        finding.url,
    )

    print(f"\n  {finding.level}: {finding.cve} {one_line(finding.severity)}")
    for line in filter(None, lines):
        print(f"    {one_line(line)}")
