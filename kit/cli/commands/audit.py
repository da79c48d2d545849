"""`kit audit`"""

import sys
from pathlib import Path
from textwrap import shorten
from typing import Annotated, Literal

import typer

from kit.cli.audit_sarif import as_sarif
from kit.cli.options import BindingOptions, PathsArgument, with_options
from kit.cli.output import failing_levels, print_json
from kit.errors import UsageError
from kit.features import audit as auditing
from kit.features.audit import Audit, AuditFinding
from kit.knowledge_index.advisories.advisory import checked_cve
from kit.plain_text import one_line
from kit.project.binding import checked_version
from kit.validation.report import Level


@with_options(BindingOptions)
def audit(
    options: BindingOptions,
    paths: PathsArgument = None,
    format: Annotated[
        Literal["text", "json", "sarif"], typer.Option(help="How to print the findings.")
    ] = "text",
    fail_on: Annotated[
        Level,
        typer.Option(
            help="The lowest level that makes the exit code 1. With unverified, an unavailable"
            " source of advisories or dependency POM also makes it 1."
        ),
    ] = Level.ERROR,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="CVE", help="An advisory to ignore. Repeatable.")
    ] = None,
    advisories_from: Annotated[
        str | None,
        typer.Option(metavar="VERSION", help="Also read the advisories of this newer version."),
    ] = None,
) -> None:
    """List the CVEs that affect the project's Camel version and the components that it uses.

    Exits 0 if no CVE applies, 1 if one does, 2 on bad usage, and 3 if the result is unverified.
    """
    paths, repositories = paths or [Path()], options.repositories
    ignored = {checked_cve(cve) for given in ignore or () for cve in given.split(",")}
    newer = checked_version(advisories_from) if advisories_from else None

    applications = auditing.applications_in(paths, options.request, repositories)
    report = auditing.audit(applications, repositories, Path.cwd(), ignored, newer)
    if report is None:
        raise UsageError(f"there is no Camel application in {', '.join(map(str, paths))}")

    if format == "json":
        print_json(report)
    elif format == "sarif":
        sys.stdout.buffer.write(as_sarif(report).encode())
    else:
        _print(report)
    raise typer.Exit(_exit_code(report, fail_on))


def _exit_code(report: Audit, fail_on: Level) -> int:
    is_unverified = report.summary.unverified or any(a.unverified for a in report.applications)
    if any(finding.level in failing_levels(fail_on) for finding in report.findings):
        return 1
    has_gaps = report.missing or any(each.partial_tree for each in report.applications)
    if fail_on is Level.UNVERIFIED and (has_gaps or is_unverified):
        return 1
    return 3 if is_unverified else 0


def _print(report: Audit) -> None:
    for application in report.applications:
        binding = application.binding
        version = binding.camel_version or "of an unknown version"
        print(one_line(f"{application.path}: Camel {version} on {binding.runtime}"))
        if application.unverified:
            print(f"  unverified: {one_line(application.unverified)}")
        if application.partial_tree:
            reason = one_line(application.partial_tree)
            print(f"  Some transitive dependencies are unknown: {reason}")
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


def _print_finding(finding: AuditFinding) -> None:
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
