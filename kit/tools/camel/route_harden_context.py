"""The tool that reviews the security of a route."""

from collections.abc import Iterable

from msgspec import field
from msgspec.structs import astuple

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.errors import UnavailableError
from kit.features import hardening
from kit.features.hardening import SEVERITIES, Positive, Severity, practices
from kit.knowledge_index.advisories.exposure import Verdict, artifacts_of, exposures
from kit.knowledge_index.known_advisories import known_advisories
from kit.project.project import Project
from kit.record import Record
from kit.semantics.credentials import is_credential_option
from kit.tools.camel.route_context import (
    Format,
    RouteResult,
    Used,
    brief,
    described,
    read_route,
    used_entries,
)
from kit.tools.evidence import Quoted
from kit.tools.registry import Server, tool
from kit.tools.route_text import RouteText


class SensitiveComponent(Used, frozen=True):
    risk_level: Severity
    """The highest severity of its concerns in this route and of its advisories."""

    security_considerations: str | None = None


class ShownConcern(Record, frozen=True):
    severity: Severity
    category: str
    rule: str
    line: int
    issue: Quoted
    recommendation: str | None = None
    component: str | None = None


class SecurityAnalysis(Record, frozen=True):
    concerns: tuple[ShownConcern, ...]
    positives: tuple[Positive, ...]
    concern_count: int
    positive_count: int


class KnownAdvisory(Record, frozen=True):
    cve: str
    severity: Quoted
    summary: Quoted
    affected: Quoted
    fixed: Quoted
    mitigation: Quoted
    url: str
    components: tuple[str, ...]
    """Empty if it concerns every application."""

    affects_given_version: bool | None = None
    """Left out if the advisory's version ranges do not decide it."""


class SecuritySummary(Record, frozen=True):
    security_component_count: int
    critical_risk_components: int
    high_risk_components: int
    concern_count: int
    positive_count: int
    has_external_connections: bool
    has_secrets_management: bool
    uses_tls: bool = field(name="usesTLS")
    has_authentication: bool


class HardenContext(RouteResult, frozen=True, kw_only=True):
    security_sensitive_components: tuple[SensitiveComponent, ...]
    security_analysis: SecurityAnalysis
    security_best_practices: tuple[str, ...]
    """The practices that apply to the components and EIPs in use."""

    known_security_advisories: tuple[KnownAdvisory, ...]
    advisories_note: str
    summary: SecuritySummary


@tool("camel_route_harden_context", server=Server.CAMEL, tags=("route", "security"))
def route_harden_context(
    catalog: Catalog,
    project: Project,
    route: RouteText = None,
    format: Format = None,
    path: str | None = None,
) -> HardenContext:
    """Finds secrets, injection and unsafe options in routes, and the CVEs of what they use."""
    checked, fields = read_route(route, format, catalog, project, path)
    used = used_entries(checked)
    concerns = hardening.concerns(checked)
    positives = hardening.positives(checked)
    packaged = (*used[Kind.COMPONENT], *used[Kind.DATA_FORMAT], *used[Kind.LANGUAGE])
    advisories, note = _advisories(packaged, catalog, project)

    sensitive = []
    for entry in used[Kind.COMPONENT]:
        risks: list[str] = [each.severity for each in concerns if each.component == entry.name]
        risks += [
            each.severity.lower()
            for each in advisories
            if each.affects_given_version and not artifacts_of(entry).isdisjoint(each.components)
        ]
        considerations = _considerations(entry)
        if risks or considerations or entry.remote or entry.name in ("exec", "file"):
            risk = next((each for each in SEVERITIES if each in risks), SEVERITIES[-1])
            risk_fields = {"risk_level": risk, "security_considerations": considerations}
            sensitive.append(described(SensitiveComponent, entry, catalog, **risk_fields))
    sensitive.sort(key=lambda each: SEVERITIES.index(each.risk_level))

    shown = tuple(ShownConcern(*astuple(each)) for each in concerns)
    levels = [each.risk_level for each in sensitive]
    categories = {each.category for each in positives}
    return HardenContext(
        **fields,
        complete=True,
        security_sensitive_components=tuple(sensitive),
        security_analysis=SecurityAnalysis(shown, tuple(positives), len(concerns), len(positives)),
        security_best_practices=tuple(practices([*used[Kind.COMPONENT], *used[Kind.MODEL]])),
        known_security_advisories=tuple(advisories),
        advisories_note=note,
        summary=SecuritySummary(
            security_component_count=len(sensitive),
            critical_risk_components=levels.count("critical"),
            high_risk_components=levels.count("high"),
            concern_count=len(concerns),
            positive_count=len(positives),
            has_external_connections=any(each.remote for each in used[Kind.COMPONENT]),
            has_secrets_management="Secrets" in categories,
            uses_tls="Encryption" in categories,
            has_authentication="Authentication" in categories,
        ),
    )


def _considerations(entry: Entry) -> str | None:
    secrets = [name for name, option in entry.options.items() if is_credential_option(option)]
    unsafe = [name for name, each in entry.options.items() if each.security.startswith("insecure")]
    lists = {"Options that hold credentials": secrets, "Options that affect a protection": unsafe}
    sentences = (f"{title}: {', '.join(names)}." for title, names in lists.items() if names)
    return " ".join(sentences) or None


def _advisories(
    entries: Iterable[Entry], catalog: Catalog, project: Project
) -> tuple[list[KnownAdvisory], str]:
    try:
        known = known_advisories(project.repositories, catalog.version)
    except UnavailableError as error:
        return [], f"Advisories were not checked: {error}"

    artifacts = {name for entry in entries for name in artifacts_of(entry)}
    found = [
        KnownAdvisory(
            each.advisory.cve,
            each.advisory.severity[:20],
            brief(each.advisory.summary),
            brief(each.advisory.affected),
            brief(each.advisory.fixed),
            brief(each.advisory.mitigation),
            each.advisory.url,
            each.components,
            True if each.verdict is Verdict.AFFECTED else None,
        )
        for each in exposures(known.advisories, catalog.version, artifacts)
    ]
    date = known.date or "an unknown date"
    note = (
        f"{len(found)} of {len(known.advisories)} advisories up to {date}"
        f" affect, or may affect, Camel {catalog.version} with these components."
    )
    return found, note if known.is_current else f"{note} Later ones may exist."
