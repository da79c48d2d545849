"""The report for a person: each finding above its source line and a caret, then a summary."""

from unicodedata import combining, east_asian_width

from kit.plain_text import one_line, plain
from kit.plurals import counted
from kit.validation.report import CheckedApplication, Excerpt, Level, Report, ReportedFinding

_COLOURS = {Level.ERROR: "1;31", Level.WARNING: "1;33", Level.UNVERIFIED: "1;36"}


def render(report: Report, show_unverified: bool = False, colour: bool = False) -> str:
    shown = [each for each in report.findings if show_unverified or each.level != Level.UNVERIFIED]
    blocks = [_finding(finding, colour) for finding in shown]

    level = _painted("unverified", Level.UNVERIFIED, colour)
    blocks += [f"{it.where}: {level}: {plain(it.cause)}\n" for it in report.coverage.gaps(True)]
    blocks += [f"{it.where}: note: {plain(it.cause)}" for it in report.coverage.gaps(False)]
    blocks += [f"Coverage: {report.coverage.statement}", _summary(report, show_unverified)]
    return "\n".join(blocks) + "\n"


def _finding(finding: ReportedFinding, colour: bool) -> str:
    place = f"{one_line(finding.file)}:{finding.line}:{finding.column}"
    level = _painted(finding.level, finding.level, colour)
    lines = [f"{place}: {level}: {finding.message} [{finding.rule}]"]

    hint = finding.hint
    if excerpt := finding.excerpt:
        gutter = f"{finding.line:>4}"
        indent, carets = _underline(excerpt)
        marker = _painted(f"{carets} {hint}".rstrip(), finding.level, colour)
        lines += [f"{gutter} | {excerpt.text}", f"{' ' * len(gutter)} | {indent}{marker}"]
    elif hint:
        lines.append(f"     = {hint}")
    lines += [
        f"     = {one_line(each.file)}:{each.line}:{each.column}: {each.message}"
        for each in finding.related
    ]
    return "\n".join(lines) + "\n"


def _underline(excerpt: Excerpt) -> tuple[str, str]:
    """Tabs stay tabs and wide characters take two cells, so that the caret lines up."""
    before = excerpt.text[: excerpt.start]
    marked = excerpt.text[excerpt.start : excerpt.start + excerpt.width]
    indent = "".join("\t" if each == "\t" else " " * _cells(each) for each in before)
    return indent, "^" * max(1, sum(map(_cells, marked)))


def _cells(character: str) -> int:
    return 0 if combining(character) else 2 if east_asian_width(character) in "WF" else 1


def _summary(report: Report, show_unverified: bool) -> str:
    summary = report.summary
    counts = [counted(summary.errors, "error"), counted(summary.warnings, "warning")]
    if summary.unverified:
        hint = "" if show_unverified else " (--show-unverified lists them)"
        counts.append(f"{summary.unverified} unverified{hint}")
    if summary.suppressed:
        counts.append(f"{summary.suppressed} suppressed")

    scope = f"{counted(summary.files, 'file')}, {counted(summary.endpoints, 'endpoint')}"
    bindings = list(dict.fromkeys(map(_bound_to, report.applications)))
    if len(bindings) > 3:
        bindings = [f"{len(bindings)} bindings"]
    return "; ".join(filter(None, (", ".join(counts), scope, ", ".join(bindings))))


def _bound_to(application: CheckedApplication) -> str:
    binding = application.binding
    mapped = f", mapped from {binding.mapped_from}" if binding.mapped_from else ""
    version = binding.camel_version or "of unknown version"
    return one_line(f"Camel {version} on {binding.runtime} ({binding.source}{mapped})")


def _painted(text: str, level: Level, colour: bool) -> str:
    return f"\x1b[{_COLOURS[level]}m{text}\x1b[0m" if colour else text
