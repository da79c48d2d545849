"""Picks the validator's findings that explain a failure. It knows rules only by their ids."""

import re
from itertools import islice
from pathlib import Path

from kit.features.diagnosis.causes import Cause, CauseKind
from kit.features.diagnosis.classification import is_in_startup
from kit.features.diagnosis.places import own_frames
from kit.features.diagnosis.steps import lines_of
from kit.features.diagnosis.traces import Chain
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application
from kit.sources.text import Text
from kit.validation.checking import check
from kit.validation.report import Level, ReportedFinding, shown_path

FileLines = set[tuple[str, int]]

_K = CauseKind
_MAX_PLACES = 8

_CAUSES_BY_RULE = {kind.value: kind for kind in CauseKind} | {
    "invalid-simple": _K.INVALID_EXPRESSION,
    "unknown-simple-function": _K.INVALID_EXPRESSION,
    "invalid-xpath": _K.INVALID_EXPRESSION,
    "invalid-jsonpath": _K.INVALID_EXPRESSION,
    "invalid-regex": _K.INVALID_EXPRESSION,
    "invalid-cron": _K.INVALID_VALUE,
    "wrong-bean-type": _K.INVALID_BEAN,
    "missing-constructor": _K.INVALID_BEAN,
    "unknown-bean-method": _K.UNKNOWN_METHOD,
    "unknown-api-method": _K.UNKNOWN_METHOD,
    "ambiguous-bean-method": _K.AMBIGUOUS_METHOD,
    "duplicate-rest-verb": _K.DUPLICATE_CONSUMER,
    "missing-key": _K.MISSING_OPTION,
    "kamelet-parameter": _K.MISSING_OPTION,
    "misplaced-key": _K.INVALID_ROUTE,
    "duplicate-key": _K.INVALID_ROUTE,
    "wrong-type": _K.INVALID_ROUTE,
    "late-handler": _K.INVALID_ROUTE,
    "null-field": _K.UNRESOLVED_INJECTION,
}

_LOST = (
    *("never-set", "mixed-up-scope", "misnamed-header", "lost-value", "read-after-removal"),
    *("unknown-map-key", "empty-body", "stream-read-twice", "unset-path-parameter"),
)
_BODY = ("wrong-body-type", "replaced-body", "garbled-body", "empty-body", "stream-read-twice")
_UNLOADED = ("never-loaded", "unregistered-class", "ignored-annotation")

# The rules whose findings can lead to a cause, besides the rule that has the cause's own name.
_LEADS_TO = {
    _K.NULL_VALUE: (*_LOST, *_BODY, "null-field", "null-old-exchange", "wrong-value-type"),
    _K.MISSING_VALUE: (*_LOST, *_BODY, "misread-jsonpath", "misread-xpath"),
    _K.SQL_PARAMETER: (*_LOST, "parameter-read-as-simple"),
    _K.SQL_ERROR: (*_LOST, "foreign-sql-dialect", "unbound-sql-parameter"),
    _K.UNKNOWN_MEMBER: (*_BODY, "unknown-map-key"),
    _K.TYPE_CONVERSION: (*_BODY, "wrong-value-type", "misread-date-pattern", "unhandled-reply"),
    _K.INVALID_MESSAGE: _BODY,
    _K.JSON_MAPPING: (*_BODY, "unmappable-class"),
    _K.XML_MAPPING: (*_BODY, "unmappable-class"),
    _K.CSV_MAPPING: (*_BODY, "unmappable-class", "misread-pattern"),
    _K.UNKNOWN_METHOD: (*_BODY, "wrong-bean-arguments"),
    _K.MISSING_REST_SERVER: ("missing-dependency", "missing-service"),
    _K.MISSING_CONNECTION_FACTORY: ("missing-service", "missing-option"),
    _K.MISSING_TRANSACTION_MANAGER: ("missing-service",),
    _K.MISSING_OPTION: ("missing-service",),
    _K.MISSING_DEPENDENCY: ("missing-service",),
    _K.UNKNOWN_KEY: ("unknown-language", "unknown-data-format", "misplaced-key"),
    _K.UNDEFINED_BEAN: (*_UNLOADED, "wrong-bean-type", "missing-reference-sign"),
    _K.UNRESOLVED_INJECTION: _UNLOADED,
    _K.NO_CONSUMER: _UNLOADED,
    _K.NO_ROUTES: _UNLOADED,
    _K.REMOTE_ERROR: ("leftover-http-header", "missing-bridge-endpoint", "thrown-http-status"),
    _K.TIMEOUT: ("unwanted-reply",),
}

# A handler that misses an exception is anywhere but at the step that threw it.
_HANDLERS = ("unused-handler", "missed-exception", "unhandled-reply")
_TO_HANDLE = (_K.UNCAUGHT_EXCEPTION, _K.INVALID_MESSAGE, _K.TYPE_CONVERSION, _K.OTHER)

# The project's code doesn't cause these, so an error that is merely near explains nothing.
_EXTERNAL = (_K.CONNECTION, _K.TLS, _K.TIMEOUT, _K.PORT_IN_USE, _K.REMOTE_ERROR, _K.COMPILE_ERROR)


def kind_of(finding: ReportedFinding) -> CauseKind:
    return _CAUSES_BY_RULE.get(finding.rule, CauseKind.OTHER)


def explained(
    cause: Cause, chain: Chain, places: list[Text], semantics: Semantics, base: Path
) -> list[ReportedFinding]:
    """Returns the findings that have the best evidence of being about the failure."""
    step, route = _lines_around(places, chain, semantics, base)
    findings, is_starting = check(semantics, base).findings, is_in_startup(chain)

    certain = [it for it in findings if it.level is not Level.UNVERIFIED]
    agreeing = [it for it in certain if _agrees(it, cause)]
    errors = [it for it in certain if it.level is Level.ERROR and cause.kind not in _EXTERNAL]
    is_vague = cause.is_guess or cause.kind is _K.OTHER
    refusals = [it for it in errors if is_starting and kind_of(it) is not _K.OTHER]
    named = [it for it in agreeing if _names(it, cause.subject)]
    handlers = [it for it in certain if it.rule in _HANDLERS and not is_starting]

    choices = (
        _at(named, step),
        _at(agreeing, step),
        _at(errors, step) if is_vague or not is_starting else [],
        _only(_at(refusals, route)) if is_vague else [],
        _at(named, route),
        named if is_starting or not step else [],
        _only(_at(agreeing, route)) if cause.subject is None or not is_starting else [],
        [it for it in agreeing if it.rule in _UNLOADED],
        # A file that does not parse has no steps, and parsers stop at different lines.
        _only(agreeing) if not step or cause.kind is _K.UNREADABLE_FILE else [],
        _only(handlers) if cause.kind in _TO_HANDLE else [],
    )
    return sorted(next(filter(None, choices), []), key=lambda it: it.level is not Level.ERROR)


def _lines_around(
    places: list[Text], chain: Chain, semantics: Semantics, base: Path
) -> tuple[FileLines, FileLines]:
    """Returns the lines of the steps and the code that failed, and all lines of their routes."""
    step: FileLines = set()
    route: FileLines = set()
    visits = semantics.once(whole_application).visits
    failed = (
        *places[:_MAX_PLACES],
        *islice(own_frames(chain, semantics.contents.sources), _MAX_PLACES),
    )
    for at in failed:
        file, line = shown_path(at.source.path, base), at.position()[0]
        spans = [(it, lines_of(it, semantics)) for it in visits if it.step.at.source is at.source]
        there = [(visit, lines) for visit, lines in spans if line in lines]
        routes = {id(visit.route) for visit, _ in there}
        step |= {(file, line), *((file, it) for _, lines in there for it in lines)}
        route |= {(file, it) for each, lines in spans if id(each.route) in routes for it in lines}
    return step, route | step


def _agrees(finding: ReportedFinding, cause: Cause) -> bool:
    is_same = kind_of(finding) is cause.kind and cause.kind is not _K.OTHER
    return is_same or finding.rule in _LEADS_TO.get(cause.kind, ())


def _names(finding: ReportedFinding, subject: str | None) -> bool:
    word = re.escape((subject or "").removeprefix("this.").replace("://", ":"))
    return bool(word and re.search(rf"(?<![\w.-]){word}(?![\w-])", finding.message))


def _at(findings: list[ReportedFinding], lines: FileLines) -> list[ReportedFinding]:
    """Returns the findings on these lines, and then those that are related to them."""
    there = [it for it in findings if (it.file, it.line) in lines]
    related = [it for it in findings if any((at.file, at.line) in lines for at in it.related)]
    return list(dict.fromkeys((*there, *related)))


def _only(findings: list[ReportedFinding]) -> list[ReportedFinding]:
    return findings if len({(it.file, it.line) for it in findings}) == 1 else []
