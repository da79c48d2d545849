"""Checks an application: places, masks and suppresses its findings, and states the coverage."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from kit.project.application import Application
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, per_file, whole_application
from kit.sources.text import COMPUTED, Text
from kit.validation.fix_safety import is_safe
from kit.validation.redaction import Redaction
from kit.validation.report import (
    CATALOG_CHECK,
    Coverage,
    EndpointCoverage,
    Fix,
    Insertion,
    Level,
    RelatedPlace,
    ReportedFinding,
    SkippedCheck,
    UnreadFile,
    shown_path,
)
from kit.validation.rule import Finding
from kit.validation.rule_runner import run_rules
from kit.validation.suppression import Suppression

Rules = Callable[[Semantics], list[Finding]]

_IDENTITY = attrgetter("file", "line", "column", "rule", "subject", "level")


class Checked(NamedTuple):
    findings: list[ReportedFinding]
    suppressed: int
    coverage: Coverage


class _CheckedFile(NamedTuple):
    findings: list[ReportedFinding]
    suppressed: int
    skipped: list[SkippedCheck]


def check(semantics: Semantics, base: Path, rules: Rules = run_rules) -> Checked:
    """Reports on the files that were asked for, with paths relative to `base`."""
    by_file: dict[Path, list[Finding]] = {}
    for finding in rules(semantics):
        by_file.setdefault(finding.at.source.path, []).append(finding)

    application = shown_path(semantics.application.root, base)
    skipped = [SkippedCheck(application, CATALOG_CHECK, it, True) for it in semantics.catalog.gaps]
    shown: list[ReportedFinding] = []
    suppressed = 0
    for path, findings in by_file.items():
        is_reported = semantics.reports(path)
        if is_reported or any(each.skip for each in findings):
            compute = partial(_checked_file, findings, semantics, base)
            file = semantics.queries.get((_checked_file, path), compute, given=(findings, base))
            # A rule that failed may have missed something in any file.
            skipped += [each for each in file.skipped if is_reported or each.blocking]
            shown += file.findings if is_reported else ()
            suppressed += file.suppressed if is_reported else 0

    unread = tuple(unread_files(semantics, base))
    coverage = Coverage(endpoint_coverage(semantics), unread, tuple(dict.fromkeys(skipped)))
    return Checked(shown, suppressed, coverage)


def _checked_file(findings: list[Finding], semantics: Semantics, base: Path) -> _CheckedFile:
    redaction = Redaction(semantics, [each.at for each in findings if each.secret])
    suppression = Suppression(semantics.application.config)
    application = shown_path(semantics.application.root, base)
    skipped = []

    # Profiles can give the same finding several times.
    distinct: dict[tuple[object, ...], ReportedFinding | None] = {}
    for each in findings:
        if not (each.secret or each.skip) and semantics.resources.is_filled_in(each.at):
            message = "Maven fills this value in"
            each = Finding(each.at, message, level=Level.UNVERIFIED, rule=each.rule)
        if each.replacement is not None and not is_safe(each, semantics):
            each = replace(each, replacement=None)

        finding = to_finding(each.rule, each.level or Level.ERROR, each, base, redaction)
        if each.skip and not suppression.is_switched_off(each.rule):
            reason = redaction.sentence(each.skip.reason, each.at)
            skipped.append(SkippedCheck(application, each.rule, reason, each.skip.is_failure))
        is_suppressed = suppression.covers(each.rule, each.at.source, finding.line)
        distinct.setdefault(_IDENTITY(finding), None if is_suppressed else finding)

    shown = [finding for finding in distinct.values() if finding]
    return _CheckedFile(shown, len(distinct) - len(shown), skipped)


def to_finding(
    rule_id: str, level: Level, finding: Finding, base: Path, redaction: Redaction
) -> ReportedFinding:
    at = finding.at
    line, column = at.position()
    written = at.source.lines[line - 1] if line <= len(at.source.lines) else ""
    is_spelt_out = bool(at.value) and written.startswith(at.value, column - 1)

    fix = None if finding.replacement is None else Fix(at.value, finding.replacement)
    if fix and (not is_spelt_out or finding.secret or redaction.hides(at)):
        fix = None

    insertion = None
    if lines := finding.insertion:
        insertion = Insertion(shown_path(lines.source.path, base), lines.line, lines.value)

    excerpt = None
    if level is not Level.UNVERIFIED and written and not written.isspace():
        excerpt = redaction.excerpt(at.source, line, column, len(at.value) if is_spelt_out else 1)

    return ReportedFinding(
        rule_id,
        level,
        shown_path(at.source.path, base),
        line,
        column,
        redaction.sentence(finding.message, at),
        finding.suggestion and redaction.sentence(finding.suggestion, at),
        finding.subject and redaction.sentence(finding.subject[:200], at),
        fix,
        excerpt,
        *((line, column + len(at.value)) if is_spelt_out else _end_of_lines(at, line, column)),
        tuple(
            RelatedPlace(shown_path(place.source.path, base), *place.position(), words)
            for place, words in finding.related
        ),
        insertion,
    )


def _end_of_lines(at: Text, line: int, column: int) -> tuple[int, int]:
    """Returns the end of a value that the file spells differently, as with escapes or folding."""
    last = line if at.whole else max(line, at.last_line)
    if not at.value or last > len(at.source.lines):
        return line, column
    return max((line, column), (last, len(at.source.lines[last - 1].rstrip()) + 1))


def endpoint_coverage(semantics: Semantics) -> EndpointCoverage:
    return _total(
        _counted(each, semantics)
        for each in semantics.once(whole_application).files
        if each.endpoints and semantics.reports(each.file.source.path)
    )


def unread_files(semantics: Semantics, base: Path) -> Iterator[UnreadFile]:
    application = semantics.application
    suppression = Suppression(application.config)
    for each in (*semantics.contents.unread, *application.unread):
        if semantics.reports(each.path):
            is_main = _is_main_source(each.path, application)
            is_blocking = is_main and not suppression.excludes(each.path)
            yield UnreadFile(shown_path(each.path, base), each.reason, is_blocking)


def merged_coverage(parts: Iterable[Coverage]) -> Coverage:
    parts = list(parts)
    files = sorted({each for part in parts for each in part.unread_files})
    checks = dict.fromkeys(each for part in parts for each in part.skipped_checks)
    return Coverage(_total(part.endpoints for part in parts), tuple(files), tuple(checks))


@per_file
def _counted(file: BoundFile, semantics: Semantics) -> EndpointCoverage:
    """An endpoint with different values in several profiles counts once, as its least known."""
    written = {id(bound.endpoint) for bound in file.endpoints}
    unchecked = {id(bound.endpoint) for bound in file.endpoints if bound.component is None}
    partly = {id(bound.endpoint) for bound in file.endpoints if _is_partly_known(bound)} - unchecked
    return EndpointCoverage(len(written - unchecked - partly), len(partly), len(unchecked))


def _is_partly_known(bound: BoundEndpoint) -> bool:
    values = (bound.uri.path, *(setting.value for setting in bound.settings))
    return bound.partial or any(COMPUTED in text.value for text in values)


def _total(parts: Iterable[EndpointCoverage]) -> EndpointCoverage:
    counts = [(part.wholly, part.partly, part.not_at_all) for part in parts]
    return EndpointCoverage(*map(sum, zip((0, 0, 0), *counts, strict=True)))


def _is_main_source(path: Path, application: Application) -> bool:
    """Whether the application may load the file when it runs, and not only in its tests."""
    if any(file.in_tests and file.path == path for file in application.files):
        return False
    if application.build is None or not path.is_relative_to(application.root):
        return True

    # Outside `src`, a build's YAML and XML can still be loaded with `file:`. Its scripts and the
    # templates of its Helm charts can't.
    parts = path.relative_to(application.root).parts
    is_route_file = path.suffix in (".yaml", ".yml", ".xml") and "templates" not in parts
    return parts[0] == "src" or is_route_file
