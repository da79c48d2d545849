"""Confirms the cause of a failure by validating the endpoint, property or route that failed."""

from collections.abc import Iterator

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.catalog_data.lookup import NOUNS
from kit.features.diagnosis.causes import Cause, CauseKind
from kit.features.diagnosis.clues import Clues
from kit.features.diagnosis.explanations import kind_of
from kit.maven.repositories import Repositories
from kit.near_names import certain_name, likeliest_name
from kit.routes.model import Dsl, RouteFile, Step
from kit.semantics.contents import Contents
from kit.semantics.dependencies import dependency_line
from kit.semantics.model import Semantics
from kit.sources.source import Source
from kit.sources.text import Text
from kit.validation.report import Level, ReportedFinding
from kit.validation.snippets import check_snippet, properties_snippet, uri_snippet

_UNKNOWN = "{{unknown}}"
_KINDS = {
    CauseKind.UNKNOWN_COMPONENT: Kind.COMPONENT,
    CauseKind.UNKNOWN_LANGUAGE: Kind.LANGUAGE,
    CauseKind.UNKNOWN_DATA_FORMAT: Kind.DATA_FORMAT,
}


def findings_about(
    clues: Clues,
    cause: Cause,
    places: list[Text],
    semantics: Semantics | None,
    catalog: Catalog,
    repositories: Repositories,
) -> list[ReportedFinding]:
    """Returns the findings, with those about the cause first. They have no real positions."""
    found = list(_of_cause(cause, places, semantics, catalog))
    for snippet in _snippets(clues, catalog):
        checked = check_snippet(snippet, catalog, repositories, lambda: None)
        found += (each for each in checked.findings if each.level is Level.ERROR)

    # A scheme may be a bean's name, so it only counts as unknown if the trace says so.
    is_named = cause.kind in _KINDS
    found = [each for each in found if is_named or each.rule not in _KINDS]
    distinct = {(each.rule, each.subject): each for each in found}
    return sorted(distinct.values(), key=lambda each: kind_of(each) is not cause.kind)


def refined(cause: Cause, findings: list[ReportedFinding], catalog: Catalog) -> Cause:
    """Uses the catalog to tell a misspelt name from a missing jar, which Camel reports alike."""
    if _absent_artifact(cause, catalog):
        return Cause(CauseKind.MISSING_DEPENDENCY, cause.subject)
    is_open = cause.kind is CauseKind.OTHER or cause.is_guess
    found = next((each for each in findings if kind_of(each) is not CauseKind.OTHER), None)
    return Cause(kind_of(found), found.subject) if is_open and found else cause


def _absent_artifact(cause: Cause, catalog: Catalog) -> Entry | None:
    kind = _KINDS.get(cause.kind)
    return catalog.entry(kind, cause.subject) if kind and cause.subject else None


def _of_cause(
    cause: Cause, places: list[Text], semantics: Semantics | None, catalog: Catalog
) -> Iterator[ReportedFinding]:
    subject = cause.subject or ""

    def finding(rule: str, message: str, suggestion: str | None) -> ReportedFinding:
        return ReportedFinding(rule, Level.ERROR, "", 1, 1, message, suggestion, subject)

    if entry := _absent_artifact(cause, catalog):
        build = semantics.application.build if semantics else None
        artifact = f"{entry.group_id}:{entry.artifact_id}"
        message = f"{subject} needs {artifact}, which wasn't on the class path"
        line = dependency_line(entry, build) if build else None
        yield finding(CauseKind.MISSING_DEPENDENCY, message, line)
    elif cause.kind in _KINDS:
        kind = _KINDS[cause.kind]
        names = catalog.names(kind)
        meant = likeliest_name(subject, names)
        message = f"Camel {catalog.version} has no {NOUNS[kind]} '{subject}'"
        yield finding(cause.kind, message, meant)

    if semantics is None:
        return
    if cause.kind in (CauseKind.UNDEFINED_PLACEHOLDER, CauseKind.UNDEFINED_BEAN):
        is_bean = cause.kind is CauseKind.UNDEFINED_BEAN
        known = list(semantics.beans if is_bean else semantics.properties.names)
        if subject not in known and (meant := certain_name(subject, known)):
            yield finding(cause.kind, f"the project doesn't define '{subject}'", meant)

    contents = semantics.contents
    for error in contents.all_errors():
        is_there = any(at.source is error.at.source and at.line == error.at.line for at in places)
        if is_there and not error.tolerated:
            yield finding(error.kind, error.message, error.suggestion)


def _with_placeholders(text: str) -> str:
    """Replaces the values that Camel has masked with a placeholder, so that none is checked."""
    return text.replace("xxxxxx", _UNKNOWN)


def _snippets(clues: Clues, catalog: Catalog) -> Iterator[Contents]:
    if clues.endpoint:
        yield uri_snippet(_with_placeholders(clues.endpoint), clues.role)
    if clues.key:
        value = _with_placeholders(clues.value or _UNKNOWN).replace("\\", "\\\\")
        yield properties_snippet(f"{clues.key}={value}", catalog)
    if clues.language and clues.expression:
        source = Source.of("expression", clues.expression)
        text = Text(source.text, source, 1, 1, len(source.lines))
        eip = "validate" if clues.is_predicate else "setBody"
        step = Step(eip, text, children=(Step(clues.language, text, value=text),))
        yield Contents((source,), (RouteFile(source, Dsl.JAVA, (step,)),))
