"""Turns the problems that rules find into findings: placed, masked and not suppressed."""

import os
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from kit.semantics.filtering import Filtering
from kit.semantics.model import Semantics
from kit.validation.report import Fix, Level, ReportedFinding
from kit.validation.reporting.redaction import Redaction
from kit.validation.reporting.suppression import Suppression
from kit.validation.rule import Finding
from kit.validation.rule_runner import run_rules

_IDENTITY = attrgetter("file", "line", "column", "rule", "subject", "level")


class Checked(NamedTuple):
    findings: list[ReportedFinding]
    suppressed: int


def check(semantics: Semantics, base: Path) -> Checked:
    """The findings in the files that were asked for, with paths relative to `base`."""
    findings = run_rules(semantics)
    reported = [each for each in findings if semantics.is_reported(each.at)]
    if not reported:
        return Checked([], 0)

    redaction = Redaction(semantics, [each.at for each in findings if each.secret])
    suppression = Suppression(semantics.application.config)
    filtering = Filtering(semantics.application)

    # Profiles can give the same finding several times.
    distinct: dict[tuple[object, ...], ReportedFinding | None] = {}
    for each in reported:
        rule, level = each.rule, each.level or Level.ERROR
        if not each.secret and filtering.fills_in(each.at):
            level, each = Level.UNVERIFIED, Finding(each.at, "Maven fills this value in")
        finding = to_finding(rule, level, each, base, redaction)
        is_suppressed = suppression.covers(rule, each.at.source, finding.line)
        distinct.setdefault(_IDENTITY(finding), None if is_suppressed else finding)
    shown = [finding for finding in distinct.values() if finding]
    return Checked(shown, len(distinct) - len(shown))


def to_finding(
    rule_id: str, level: Level, problem: Finding, base: Path, redaction: Redaction
) -> ReportedFinding:
    at = problem.at
    line, column = at.position()
    written = at.source.lines[line - 1] if line <= len(at.source.lines) else ""
    is_spelt_out = bool(at.value) and written.startswith(at.value, column - 1)

    fix = None
    if problem.replacement is not None and is_spelt_out and not problem.secret:
        fix = Fix(at.value, problem.replacement)

    excerpt = None
    if level is not Level.UNVERIFIED and written and not written.isspace():
        excerpt = redaction.excerpt(at.source, line, column, len(at.value) if is_spelt_out else 1)

    return ReportedFinding(
        rule_id,
        level,
        shown_path(at.source.path, base),
        line,
        column,
        redaction.sentence(problem.message, at),
        problem.suggestion and redaction.sentence(problem.suggestion, at),
        problem.subject and redaction.sentence(problem.subject[:200], at),
        fix,
        excerpt,
    )


def shown_path(path: Path, base: Path) -> str:
    """Relative to `base`, with forward slashes. A snippet's name stays as it is."""
    if not path.is_absolute() or path.drive.lower() != base.drive.lower():
        return path.as_posix()

    # `relpath` is slow, and most paths are below the base.
    below = str(path).removeprefix(f"{base}{os.sep}")
    return (os.path.relpath(path, base) if below == str(path) else below).replace(os.sep, "/")
