"""Release notes, and the issues in them."""

import re
from typing import Annotated

from msgspec import Meta

from kit.errors import UnavailableError, UsageError
from kit.knowledge_index.pages import PageKind, line_of
from kit.knowledge_index.refreshing import Missing
from kit.knowledge_index.releases import (
    Release,
    ResolvedIssue,
    listed_releases,
    release_notes,
    stored_notes,
)
from kit.knowledge_index.sources import jira
from kit.project.binding import checked_version
from kit.project.project import Project
from kit.record import Record
from kit.tools.evidence import Quoted, Status
from kit.tools.knowledge._results import Found, clamped, cut, unavailable_reason
from kit.tools.paging import Offset, page
from kit.tools.registry import Server, tool

_TITLE_BYTES = 300
_DESCRIPTION_BYTES = 4_200


class IssueHit(Record, frozen=True, rename=None):
    id: Quoted
    url: Quoted
    source: str
    doc_type: str
    section_title: Quoted
    """The type of the issue, such as Bug."""

    content: Quoted
    source_version: str | None = None
    title: Quoted | None = None
    state: Quoted | None = None
    resolution: Quoted | None = None
    components: tuple[Quoted, ...] = ()
    affected_versions: tuple[Quoted, ...] = ()
    fixed_in_versions: tuple[Quoted, ...] = ()


class ReleaseInfo(Found, frozen=True, kw_only=True, rename=None):
    results: tuple[IssueHit, ...]
    total: int
    complete: bool
    next_offset: int | None = None
    url: Quoted | None = None
    releases: tuple[Release, ...] = ()


class JiraIssue(Found, frozen=True, kw_only=True, rename=None):
    jira_id: str
    results: tuple[IssueHit, ...]


@tool("camel_docs_release_info", server=Server.KNOWLEDGE, tags=("docs",))
def release_info(
    version: Annotated[str, Meta(description="A release such as 4.14.1, or a line such as 4.14.")],
    project: Project,
    max_results: int | None = None,
    offset: Offset = 0,
) -> ReleaseInfo:
    """Lists the issues that a Camel release resolved, with its date, Java versions and end of
    life."""
    version = checked_version(version.strip().removesuffix(".x"))
    if not re.fullmatch(r"[0-9]+\.[0-9]+(\.[0-9]+(-(M|RC)[0-9]+)?)?", version):
        raise UsageError(f"{version!r} is not an Apache Camel release, such as 4.14.1 or 4.14")

    notes, missing = release_notes(version, project.repositories)
    hits = [_resolved(issue, each.source) for each in notes for issue in each.issues]
    shown = page(hits, max_results and clamped(max_results), offset, default_limit=20, budget=4_400)
    absence = f"no notes of {version} are indexed, and {unavailable_reason(missing)}"

    return ReleaseInfo(
        status=Status.VERIFIED if notes else Status.UNVERIFIED,
        reason=None if notes else absence,
        found=bool(notes),
        total_hits=len(shown.items),
        results=shown.items,
        total=shown.total,
        complete=shown.complete and bool(notes) and not (missing and version == line_of(version)),
        next_offset=shown.next_offset,
        url=notes[0].url if notes else None,
        releases=tuple(listed_releases(version, project.repositories)),
        missing=missing,
    )


@tool("camel_docs_jira_lookup", server=Server.KNOWLEDGE, tags=("docs",))
def jira_lookup(
    jira_id: Annotated[str, Meta(description="Such as CAMEL-21828.")], project: Project
) -> JiraIssue:
    """Gives a Camel issue from Jira, or else from the release notes that list it."""
    number = re.fullmatch(r"(?:.*/)?(?:CAMEL[- ])?([0-9]{1,9})", jira_id.strip().upper()[-200:])
    if not number:
        raise UsageError(f"{jira_id[:40]!r} is not a Camel issue, such as CAMEL-21828")
    key = f"CAMEL-{number[1]}"

    missing: tuple[Missing, ...] = ()
    try:
        issue = jira.fetch_issue(key, project.repositories)
        hits = [_from_jira(issue)] if issue else []
    except UnavailableError as error:
        missing = (Missing("Jira", str(error)),)
        listed = ((issue, each.source) for each in stored_notes() for issue in each.issues)
        hits = [_resolved(issue, source) for issue, source in listed if issue.key == key]

    status, reason = Status.VERIFIED, None
    if not hits and missing:
        status, reason = Status.UNVERIFIED, "no indexed release lists it, and Jira is unavailable"
    elif not hits:
        status, reason = Status.NOT_FOUND, "Jira has no such issue"

    return JiraIssue(
        status=status,
        reason=reason,
        found=bool(hits),
        total_hits=len(hits),
        jira_id=key,
        results=tuple(hits),
        missing=missing,
    )


def _resolved(issue: ResolvedIssue, source: str) -> IssueHit:
    return IssueHit(
        id=issue.key,
        url=jira.issue_url(issue.key),
        source=source,
        doc_type=PageKind.RELEASE_NOTES.value,
        source_version=issue.release,
        section_title=cut(issue.type, _TITLE_BYTES),
        content=cut(issue.title, _TITLE_BYTES),
    )


def _from_jira(issue: jira.Issue) -> IssueHit:
    fields = issue.fields
    return IssueHit(
        id=issue.key,
        url=jira.issue_url(issue.key),
        source="jira",
        doc_type="issue",
        title=cut(fields.summary, _TITLE_BYTES),
        section_title=fields.type_name,
        content=cut(fields.description or fields.summary, _DESCRIPTION_BYTES),
        state=fields.status.name if fields.status else None,
        resolution=fields.resolution.name if fields.resolution else None,
        components=tuple(each.name for each in fields.components),
        affected_versions=tuple(each.name for each in fields.versions),
        fixed_in_versions=tuple(each.name for each in fields.fix_versions),
    )
