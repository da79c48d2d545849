"""The tool that finds the cause in a stack trace."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict, replace

from kit.catalog_data.catalog import Catalog, open_catalog
from kit.catalog_data.entries import Entry, Kind
from kit.errors import UnavailableError
from kit.features.diagnosis.causes import CauseKind
from kit.features.diagnosis.diagnosis import Diagnosis, Location, diagnose
from kit.knowledge_index.pages import line_of, url_of
from kit.project.binding import Binding
from kit.project.project import Project
from kit.record import Record
from kit.tools.applications import applications_at
from kit.tools.evidence import Quoted, Result, Status
from kit.tools.paging import page
from kit.tools.registry import Server, tool
from kit.tools.results import from_attributes
from kit.tools.verdicts import ShownFinding, verdict_fields
from kit.validation.report import Level


class IdentifiedException(Record, frozen=True):
    exception: Quoted
    description: Quoted
    common_causes: Annotated[tuple[Quoted, ...], Meta(description="What validation found.")]
    suggested_fixes: tuple[Quoted, ...]
    documentation_links: tuple[str, ...]


class Identified(Record, frozen=True):
    name: str
    title: Quoted
    description: Quoted
    documentation_url: str


class RootCause(Record, frozen=True):
    kind: CauseKind
    exception: Quoted | None
    message: Quoted
    subject: Quoted | None
    endpoint: Quoted | None
    property: Quoted | None
    expression: Quoted | None


class ShownRemedy(Record, frozen=True):
    action: Quoted
    file: Quoted | None
    line: int | None
    column: int | None
    rule: str | None
    choices: tuple[Quoted, ...] = ()
    old: Quoted | None = None
    new: Quoted | None = None


class DiagnosisSummary(Record, frozen=True):
    exception_count: int
    component_count: int
    eip_count: int
    diagnosed: bool


class Diagnosed(Result, frozen=True, kw_only=True):
    root_cause: RootCause | None = None
    route_id: Quoted | None = None
    locations: tuple[Location, ...] = ()
    remedy: ShownRemedy | None = None
    findings: tuple[ShownFinding, ...] = ()
    identified_exceptions: tuple[IdentifiedException, ...]
    identified_components: tuple[Identified, ...]
    identified_eips: tuple[Identified, ...]
    summary: DiagnosisSummary


@tool("camel_error_diagnose", server=Server.CAMEL, tags=("diagnosis",))
def error_diagnose(
    binding: Binding, project: Project, error: str, path: str | None = None
) -> Diagnosed:
    """Finds the root cause in a stack trace or log, its line and a remedy."""
    catalog, reason = None, "the trace names the cause, and the catalog can't confirm it"
    try:
        catalog = open_catalog(binding, project.repositories)
    except UnavailableError as unavailable:
        reason = str(unavailable)

    applications = applications_at(binding, project, path) if catalog else []
    found = diagnose(error, catalog, applications, project.repositories, project.root)
    if found is None:
        return Diagnosed(
            status=Status.UNVERIFIED,
            reason="the text holds no exception and no Camel message that kit knows",
            identified_exceptions=(),
            identified_components=(),
            identified_eips=(),
            summary=DiagnosisSummary(0, 0, 0, diagnosed=False),
        )
    return _result(found, catalog, reason)


def _result(found: Diagnosis, catalog: Catalog | None, reason: str) -> Diagnosed:
    parts = (found.key or "").split(".")
    scheme = parts[2] if parts[1:2] == ["component"] and len(parts) > 2 else found.endpoint or ""
    components = _identified(Kind.COMPONENT, scheme.partition(":")[0], catalog)
    eips = _identified(Kind.MODEL, found.step or "", catalog)

    raised = [IdentifiedException(it.exception, it.message, (), (), ()) for it in found.exceptions]
    if raised:
        raised[-1] = replace(
            raised[-1],
            common_causes=tuple(each.message for each in found.findings[:2]),
            suggested_fixes=(found.remedy.action,) if found.remedy else (),
            documentation_links=tuple(each.documentation_url for each in (*components, *eips)),
        )

    verdict = verdict_fields(found.findings, budget=1_500)
    is_confirmed = any(each.level is Level.ERROR for each in found.findings)
    edit = asdict(found.remedy.fix) if found.remedy and found.remedy.fix else {}
    return Diagnosed(
        status=verdict["status"] if is_confirmed else Status.UNVERIFIED,
        reason=None if is_confirmed else reason,
        candidates=verdict["candidates"],
        provenance=catalog.provenance if catalog else (),
        root_cause=from_attributes(
            RootCause, found, kind=found.cause, exception=found.root, property=found.key
        ),
        route_id=found.route_id,
        locations=found.locations,
        remedy=from_attributes(ShownRemedy, found.remedy, **edit) if found.remedy else None,
        findings=verdict["findings"],
        identified_exceptions=page(raised[::-1], budget=2_000).items[::-1],
        identified_components=components,
        identified_eips=eips,
        summary=DiagnosisSummary(
            len(raised),
            len(components),
            len(eips),
            diagnosed=found.cause is not CauseKind.OTHER or bool(found.locations),
        ),
    )


def _identified(kind: Kind, name: str, catalog: Catalog | None) -> tuple[Identified, ...]:
    entry = catalog and catalog.entry(kind, name)
    if not (catalog and entry):
        return ()
    address = url_of(f"components/{line_of(catalog.version)}.x/{_page_of(entry, catalog)}.html")
    described = catalog.described(kind, name) or entry
    return (Identified(name, described.title, described.description, address),)


def _page_of(entry: Entry, catalog: Catalog) -> str:
    if entry.kind is Kind.MODEL:
        return f"eips/{entry.name}-eip"
    # Several schemes of one class, such as smtp and imap, share their module's page.
    plain = catalog.in_camel(entry.kind, entry.name) or entry
    name = plain.artifact_id.removeprefix("camel-") if entry.alternative_schemes else entry.name
    return f"{name}-component"
