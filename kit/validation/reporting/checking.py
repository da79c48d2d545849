"""Turns the problems that rules find into findings: placed, masked and not suppressed."""

import os
from pathlib import Path
from typing import NamedTuple

from kit.validation.context import Context
from kit.validation.dispatch import find_problems
from kit.validation.finding import Finding, Fix, Level
from kit.validation.inputs.filtering import Filtering
from kit.validation.reporting.redaction import Redaction
from kit.validation.reporting.suppression import Suppression
from kit.validation.rule import Problem


class Checked(NamedTuple):
    findings: list[Finding]
    suppressed: int


def check(context: Context, base: Path) -> Checked:
    """The findings in the files that were asked for, with paths relative to `base`."""
    problems = find_problems(context)
    secrets = [each.problem.at for each in problems if each.problem.secret]

    # Profiles can give the same problem several times.
    redaction = Redaction(context, secrets)
    suppression = Suppression(context.application.config)
    filtering = Filtering(context.application)
    findings: dict[tuple[object, ...], Finding | None] = {}
    for rule_id, level, problem in problems:
        if not context.is_reported(problem.at):
            continue
        if not problem.secret and filtering.fills_in(problem.at):
            level, problem = Level.UNVERIFIED, Problem(problem.at, "Maven fills this value in")
        finding = to_finding(rule_id, level, problem, base, redaction)
        identity = (finding.file, finding.line, finding.column, rule_id, finding.subject, level)
        is_suppressed = suppression.covers(rule_id, problem.at.source, finding.line)
        findings.setdefault(identity, None if is_suppressed else finding)

    shown = [finding for finding in findings.values() if finding]
    return Checked(shown, len(findings) - len(shown))


def to_finding(
    rule_id: str, level: Level, problem: Problem, base: Path, redaction: Redaction
) -> Finding:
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

    return Finding(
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
    return os.path.relpath(path, base).replace(os.sep, "/")
