"""Where Camel's message names no cause, asks the validator about the route that didn't start."""

from pathlib import Path

from kit.features.diagnosis.causes import Cause, CauseKind
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.validation.report import Level, ReportedFinding
from kit.validation.reporting.checking import check, shown_path

_KINDS = {kind.value: kind for kind in CauseKind} | {
    "invalid-simple": CauseKind.INVALID_EXPRESSION,
    "unknown-simple-function": CauseKind.INVALID_EXPRESSION,
    "invalid-xpath": CauseKind.INVALID_EXPRESSION,
    "invalid-jsonpath": CauseKind.INVALID_EXPRESSION,
    "invalid-regex": CauseKind.INVALID_EXPRESSION,
    "invalid-cron": CauseKind.INVALID_VALUE,
    "wrong-bean-type": CauseKind.INVALID_BEAN,
    "unknown-bean-method": CauseKind.UNKNOWN_METHOD,
    "unknown-api-method": CauseKind.UNKNOWN_METHOD,
    "duplicate-rest-verb": CauseKind.DUPLICATE_CONSUMER,
    "missing-key": CauseKind.MISSING_OPTION,
    "kamelet-parameter": CauseKind.MISSING_OPTION,
    "misplaced-key": CauseKind.INVALID_ROUTE,
    "duplicate-key": CauseKind.INVALID_ROUTE,
    "wrong-type": CauseKind.INVALID_ROUTE,
}


def kind_of(finding: ReportedFinding) -> CauseKind:
    return _KINDS.get(finding.rule, CauseKind.OTHER)


def suspect(cause: Cause, place: Text, project: Semantics, base: Path) -> ReportedFinding | None:
    """An error that says more than the trace does, and that the trace doesn't contradict."""
    if cause.is_guess or cause.kind is CauseKind.OTHER:
        return _error_near(place, project, base)

    found = _error_near(place, project, base) if cause.subject is None else None
    return found if found and kind_of(found) is cause.kind else None


def _error_near(place: Text, project: Semantics, base: Path) -> ReportedFinding | None:
    """The first error on the place's line, or else the only one in the route around it."""
    files = [file for file in project.contents.files if file.source is place.source]
    starts = [step.at.line for file in files for step in file.steps]
    first = max((line for line in starts if line <= place.line), default=1)
    end = min((line for line in starts if line > place.line), default=len(place.source.lines) + 1)
    errors = [
        each
        for each in check(project, base).findings
        if each.level is Level.ERROR
        and kind_of(each) is not CauseKind.OTHER
        and each.file == shown_path(place.source.path, base)
        and first <= each.line < end
    ]
    on_line = (each for each in errors if each.line == place.position()[0])
    return next(on_line, errors[0] if len(errors) == 1 else None)
