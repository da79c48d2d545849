"""Turns the problems that rules find into findings: placed, masked and not suppressed."""

import os
from collections.abc import Sequence
from functools import partial
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from kit.cores import batched, results_of
from kit.validation.asking import Found
from kit.validation.context import Context
from kit.validation.dispatch import find_problems
from kit.validation.finding import Finding, Fix, Level
from kit.validation.inputs.filtering import Filtering
from kit.validation.reporting.redaction import Redaction
from kit.validation.reporting.suppression import Suppression
from kit.validation.rule import Problem

_BATCH = 200
_MANY_BATCHES = 4
_IDENTITY = attrgetter("file", "line", "column", "rule", "subject", "level")


class Checked(NamedTuple):
    findings: list[Finding]
    suppressed: int


def check(context: Context, base: Path) -> Checked:
    """The findings in the files that were asked for, with paths relative to `base`."""
    problems = find_problems(context)
    secrets = [each.problem.at for each in problems if each.problem.secret]
    reported = [each for each in problems if context.is_reported(each.problem.at)]
    if not reported:
        return Checked([], 0)

    redaction = Redaction(context, secrets)
    suppression = Suppression(context.application.config)
    filtering = Filtering(context.application)

    def placed(batch: Sequence[Found]) -> list[tuple[Finding, bool]]:
        findings = []
        for rule_id, level, problem in batch:
            if not problem.secret and filtering.fills_in(problem.at):
                level, problem = Level.UNVERIFIED, Problem(problem.at, "Maven fills this value in")
            finding = to_finding(rule_id, level, problem, base, redaction)
            findings.append((finding, suppression.covers(rule_id, problem.at.source, finding.line)))
        return findings

    # Masking reads a whole file, so the findings in one are kept together.
    reported.sort(key=lambda each: str(each.problem.at.source.path))
    jobs = [partial(placed, batch) for batch in batched(reported, _BATCH)]

    # Profiles can give the same problem several times.
    distinct: dict[tuple[object, ...], Finding | None] = {}
    for finding, is_suppressed in chain(*results_of(jobs, is_worth_it=len(jobs) > _MANY_BATCHES)):
        distinct.setdefault(_IDENTITY(finding), None if is_suppressed else finding)
    shown = [finding for finding in distinct.values() if finding]
    return Checked(shown, len(distinct) - len(shown))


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

    # `relpath` is slow, and most paths are below the base.
    below = str(path).removeprefix(f"{base}{os.sep}")
    return (os.path.relpath(path, base) if below == str(path) else below).replace(os.sep, "/")
