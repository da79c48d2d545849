"""GitHub Actions' workflow commands, which annotate a pull request."""

from kit.plain_text import plain
from kit.validation.report import Level, Report

_COMMANDS = {Level.ERROR: "error", Level.WARNING: "warning", Level.UNVERIFIED: "notice"}


def render(report: Report) -> str:
    lines = [
        f"::{_COMMANDS[finding.level]} file={_property(finding.file)},line={finding.line},"
        f"col={finding.column},title={finding.rule}::{_data(finding.advice)}"
        for finding in report.findings
    ]
    coverage = report.coverage
    lines += [f"::warning title=unverified::{_data(str(gap))}" for gap in coverage.gaps(True)]
    lines += [f"::notice title=not checked::{_data(str(gap))}" for gap in coverage.gaps(False)]
    return "".join(f"{line}\n" for line in lines)


def _data(text: str) -> str:
    return plain(text).replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
