"""The tools that validate an endpoint or a route given as text."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from kit.catalog_data.catalog import Catalog
from kit.errors import UsageError
from kit.project.project import Project
from kit.record import Record
from kit.routes.model import Dsl
from kit.routes.walk import Role, Visit
from kit.secrets.masking import MASK, masked
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.conversions import ValueType, value_type
from kit.sources.text import COMPUTED
from kit.tools.evidence import Quoted
from kit.tools.paging import Limit, Offset, page
from kit.tools.registry import Server, tool
from kit.tools.route_text import RouteText, checked_routes
from kit.tools.verdicts import Verdict, checked_in_project, verdict_fields
from kit.validation.checking import merged_coverage
from kit.validation.redaction import Redaction
from kit.validation.report import Level, ReportedFinding
from kit.validation.snippets import CheckedSnippet, uri_snippet

_LISTED = 10


class UriErrors(Record, frozen=True):
    """The errors by kind, in the Java server's form: `a, b` or `{key=value}`."""

    unknown_options: Quoted | None = None
    missing_required: Quoted | None = None
    invalid_enum_values: Quoted | None = None
    invalid_integers: Quoted | None = None
    invalid_booleans: Quoted | None = None
    syntax_error: Quoted | None = None


class RouteVerdict(Verdict, frozen=True, kw_only=True):
    uri: Quoted | None = None
    route_provided: bool
    errors: UriErrors | None = None
    suggestions: dict[Quoted, Quoted] = {}
    uri_validations: dict[Quoted, bool] = {}


@tool("camel_validate_route", server=Server.CAMEL, tags=("validation",))
def validate_route(
    catalog: Catalog,
    project: Project,
    uri: Annotated[str | None, Meta(description="An endpoint URI")] = None,
    route: RouteText = None,
    role: Annotated[
        Literal["consumer", "producer"] | None, Meta(description="The side that uri is on")
    ] = None,
    path: str | None = None,
    limit: Limit | None = None,
    offset: Offset = 0,
) -> RouteVerdict:
    """Validates an endpoint URI, or routes in YAML, XML or Java."""
    if not (uri or route or path):
        raise UsageError("camel_validate_route needs 'uri' or 'route', or a file's 'path'")

    checked = []
    if uri:
        snippet = uri_snippet(uri, Role(role) if role else Role.EITHER)
        checked.append(checked_in_project(snippet, catalog, project, path))
    if has_routes := bool(route or not uri):
        checked.append(checked_routes(route, None, catalog, project, path, may_be_steps=True)[0])

    findings = [finding for each in checked for finding in each.findings]
    errors = [finding for finding in findings if finding.level is Level.ERROR][:_LISTED]
    endpoints = [endpoint for each in checked for endpoint in each.endpoints]

    redaction = Redaction(checked[0].semantics, [])
    shown_uri = _masked_uri(endpoints[0], redaction) if uri else None

    coverage = merged_coverage(each.coverage for each in checked)
    return RouteVerdict(
        **verdict_fields(findings, limit, offset, budget=2_800, coverage=coverage),
        uri=shown_uri,
        route_provided=has_routes,
        errors=_by_kind(errors, endpoints) if errors else None,
        suggestions={
            each.subject: each.suggestion for each in errors if each.subject and each.suggestion
        },
        uri_validations=_uri_validations(checked[-1]) if has_routes else {},
    )


def _masked_uri(endpoint: BoundEndpoint, redaction: Redaction) -> str:
    """Masks the URI as the caller wrote it, so that no value of a project property is revealed."""
    return redaction.uri(endpoint.endpoint.uri).replace(COMPUTED, "...")[:500]


def _uri_validations(checked: CheckedSnippet) -> dict[str, bool]:
    doubted = {each.line for each in checked.findings if each.level is not Level.WARNING}
    redaction = Redaction(checked.semantics, [])
    verdicts: dict[str, bool] = {}
    for bound in checked.endpoints:
        name = _masked_uri(bound, redaction)
        is_doubted = bool(doubted) and not doubted.isdisjoint(_lines_of(bound, checked))
        verdicts[name] = verdicts.get(name, True) and not is_doubted

    failing_first = sorted(verdicts.items(), key=lambda verdict: verdict[1])
    return dict(page(failing_first, budget=900).items)


def _lines_of(bound: BoundEndpoint, checked: CheckedSnippet) -> set[int]:
    endpoint = bound.endpoint
    texts = [
        endpoint.uri,
        *(text for each in endpoint.parameters for text in (each.name, each.value)),
    ]
    return {
        line - checked.lines_added
        for text in texts
        for line in range(text.line, text.last_line + 1)
    }


def _by_kind(errors: Sequence[ReportedFinding], endpoints: Sequence[BoundEndpoint]) -> UriErrors:
    settings = {each.option.name: each for endpoint in endpoints for each in endpoint.settings}

    def names(rule: str) -> str | None:
        subjects = [each.subject for each in errors if each.rule == rule and each.subject]
        return ", ".join(subjects) or None

    def values(*types: ValueType) -> str | None:
        wrong = (
            settings.get(each.subject or "") for each in errors if each.rule == "invalid-value"
        )
        pairs = [
            f"{each.option.name}={masked(each.value.value)[:40] if each.at is each.value else MASK}"
            for each in wrong
            if each and value_type(each.option, each.place) in types and not each.option.secret
        ]
        return "{" + ", ".join(pairs) + "}" if pairs else None

    by_option = ("unknown-option", "missing-option", "invalid-value")
    return UriErrors(
        unknown_options=names("unknown-option"),
        missing_required=names("missing-option"),
        invalid_enum_values=values(ValueType.ENUM),
        invalid_integers=values(ValueType.INTEGER, ValueType.SMALL_INTEGER, ValueType.DURATION),
        invalid_booleans=values(ValueType.BOOLEAN),
        syntax_error=next((each.message for each in errors if each.rule not in by_option), None),
    )


class YamlError(Record, frozen=True):
    error: Quoted
    instance_path: Quoted
    """The steps that lead to it, such as `/route/filter/to`."""

    type: str
    """The rule's id."""

    line: int


class YamlVerdict(Verdict, frozen=True, kw_only=True):
    number_of_errors: int
    errors: tuple[YamlError, ...]


@tool("camel_validate_yaml_dsl", server=Server.CAMEL, tags=("validation",))
def validate_yaml_dsl(
    catalog: Catalog,
    project: Project,
    route: RouteText = None,
    path: str | None = None,
    limit: Limit | None = None,
    offset: Offset = 0,
) -> YamlVerdict:
    """Validates a YAML DSL file as Camel loads it: structure, endpoints and expressions."""
    checked, _ = checked_routes(route, Dsl.YAML, catalog, project, path)
    fields = verdict_fields(
        checked.findings, limit, offset, budget=2_200, coverage=checked.coverage
    )

    visits = [each for each in checked.whole.visits if checked.semantics.is_reported(each.step.at)]
    errors = [each for each in fields["findings"] if each.level is Level.ERROR]
    return YamlVerdict(
        **fields,
        number_of_errors=sum(each.level is Level.ERROR for each in checked.findings),
        errors=tuple(
            YamlError(each.message, _steps_to(each.line, visits), each.rule, each.line)
            for each in errors
        ),
    )


def _steps_to(line: int, visits: Sequence[Visit]) -> str:
    above = (visit for visit in reversed(visits) if visit.step.at.line <= line)
    visit = max(above, key=lambda each: each.step.at.line, default=None)
    names: list[str] = []
    while visit:
        names.insert(0, visit.step.name)
        visit = visit.parent
    return "/" + "/".join(names[-8:])
