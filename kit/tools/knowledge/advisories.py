"""The security advisories that affect a version."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated

from msgspec import Meta

from kit.catalog_data.entries import PACKAGED_KINDS
from kit.errors import UnavailableError, UsageError
from kit.knowledge_index.advisories.advisory import Advisory, checked_cve, parse_fixed
from kit.knowledge_index.advisories.exposure import (
    SEVERITIES,
    Exposure,
    Verdict,
    artifact_name,
    artifacts_of,
    exposure,
    exposures,
)
from kit.knowledge_index.known_advisories import known_advisories
from kit.knowledge_index.sources.catalog import plain_catalog
from kit.near_names import near_names
from kit.project.binding import DEFAULT_CAMEL_VERSION, Binding
from kit.project.project import Project
from kit.record import Record
from kit.tools.evidence import Quoted, Status
from kit.tools.knowledge._results import (
    Found,
    VersionArgument,
    asked_binding,
    clamped,
    cut,
    unavailable_reason,
)
from kit.tools.paging import Offset, page
from kit.tools.registry import Server, tool

_BRIEF_BYTES = 400
_FULL_BYTES = 2_000


class AdvisoryHit(Record, frozen=True, rename=None):
    erratum_id: str
    cve_ids: tuple[str, ...]
    advisory_type: str
    severity: Quoted
    url: str
    product: str
    verdict: Verdict
    section_title: Quoted
    content: Quoted
    affected_versions: Quoted
    fixed_in_versions: tuple[str, ...]
    components: tuple[str, ...]
    reason: str | None = None
    first_fixed_version: str | None = None
    date: str | None = None


class Advisories(Found, frozen=True, kw_only=True, rename=None):
    results: tuple[AdvisoryHit, ...]
    total: int
    complete: bool
    advisory_date: str
    next_offset: int | None = None


@tool("camel_docs_cve_search", server=Server.KNOWLEDGE, tags=("docs", "security"))
def cve_search(
    binding: Binding,
    project: Project,
    cve_id: Annotated[str | None, Meta(description="Overrides component and severity.")] = None,
    component: Annotated[str | None, Meta(description="CVEs of Camel's core are included.")] = None,
    severity: Annotated[str | None, Meta(description="CRITICAL, HIGH, MEDIUM or LOW.")] = None,
    version: VersionArgument = None,
    max_results: int = 10,
    offset: Offset = 0,
) -> Advisories:
    """Lists the CVEs that affect the project's Camel version, with the first version that fixes
    each, or says whether one CVE does."""
    if severity and (severity := severity.strip().upper()) not in SEVERITIES:
        raise UsageError(f"'severity' must be one of {', '.join(SEVERITIES)}")
    cve = checked_cve(cve_id) if cve_id else None

    binding, version = asked_binding(binding, version)
    known = known_advisories(project.repositories, version)
    used = _artifacts(component, project) if component and not cve else None
    if cve:
        found = [exposure(each, version) for each in known.advisories if each.cve == cve]
    else:
        found = exposures(known.advisories, version, used)
        found = [each for each in found if severity in (None, each.advisory.severity)]

    hits = [_hit(each, in_full=cve is not None) for each in found]
    limit = clamped(max_results)
    shown = page(hits, limit if limit > 10 else None, offset, default_limit=limit, budget=4_400)

    status, reason = Status.VERIFIED, None
    candidates: tuple[str, ...] = ()
    if unclear := [each.advisory.cve for each in found if each.verdict is Verdict.UNVERIFIED]:
        status, reason = Status.UNVERIFIED, f"the ranges of {', '.join(unclear[:10])} are unclear"
    elif used and not used & (names := _known_artifacts(known.advisories, project)):
        # A misspelt name must not be answered with "no advisories".
        status, reason = Status.UNVERIFIED, f"no component or advisory has the name {min(used)}"
        candidates = tuple(near_names(_bare(min(used)), map(_bare, names)))
    elif not found and known.is_current:
        status, reason = Status.NOT_FOUND, "no published advisory matches"
    elif not found:
        status = Status.UNVERIFIED
        date = known.date or "an unknown date"
        reason = f"none up to {date} matches, but {unavailable_reason(known.missing)}"

    return Advisories(
        status=status,
        reason=reason,
        binding=binding,
        provenance=known.provenance,
        candidates=candidates,
        found=bool(found),
        total_hits=len(shown.items),
        results=shown.items,
        total=shown.total,
        complete=shown.complete,
        next_offset=shown.next_offset,
        advisory_date=known.date,
        missing=known.missing,
    )


def _artifacts(component: str, project: Project) -> set[str]:
    """Returns the component's artifacts, which advisories name: camel-mail for `smtp`."""
    name = artifact_name(component.partition(":")[0][:100])
    with suppress(UnavailableError):
        catalog = plain_catalog(DEFAULT_CAMEL_VERSION, project.repositories)
        for kind in PACKAGED_KINDS:
            spelt = (each for each in catalog.names(kind) if artifact_name(each) == name)
            if entry := catalog.entry(kind, next(spelt, "")):
                return artifacts_of(entry)
    return {name}


def _known_artifacts(advisories: Iterable[Advisory], project: Project) -> set[str]:
    names = {name for each in advisories for name in (*each.subjects, *each.mentioned)}
    with suppress(UnavailableError):
        catalog = plain_catalog(DEFAULT_CAMEL_VERSION, project.repositories)
        entries = (entry for kind in PACKAGED_KINDS for entry in catalog.summaries(kind))
        names |= {artifact_name(entry.artifact_id) for entry in entries}
    return names


def _bare(artifact: str) -> str:
    return artifact.removeprefix("camel-")


def _hit(found: Exposure, in_full: bool) -> AdvisoryHit:
    advisory = found.advisory
    size = _FULL_BYTES if in_full else _BRIEF_BYTES
    parts = (advisory.description * in_full, advisory.mitigation)
    return AdvisoryHit(
        erratum_id=advisory.cve,
        cve_ids=(advisory.cve,),
        advisory_type="security",
        severity=cut(advisory.severity, 20),
        url=advisory.url,
        product=advisory.product,
        verdict=found.verdict,
        reason=found.reason,
        section_title=cut(advisory.summary, _BRIEF_BYTES),
        content="\n\n".join(cut(part, size) for part in parts if part),
        affected_versions=cut(advisory.affected, _BRIEF_BYTES),
        fixed_in_versions=parse_fixed(advisory.fixed),
        first_fixed_version=found.fixed_in,
        components=advisory.subjects,
        date=advisory.date or None,
    )
