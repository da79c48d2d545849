"""Camel's issues, from Jira's REST API."""

from collections.abc import Mapping
from typing import TypeVar

import msgspec

from kit.errors import UnavailableError
from kit.knowledge_index.sources.web import Connection, Service, connected
from kit.maven.repositories import Repositories
from kit.record import Record

T = TypeVar("T")

_ALL_FIELDS = "summary,description,issuetype,status,resolution,components,versions,fixVersions"
_PAGE_SIZE = 100
_MOST_ISSUES = 5000


class Named(Record, frozen=True):
    name: str = ""


class Fields(Record, frozen=True):
    summary: str = ""
    description: str | None = None
    issuetype: Named | None = None
    status: Named | None = None
    resolution: Named | None = None
    components: tuple[Named, ...] = ()
    versions: tuple[Named, ...] = ()
    fix_versions: tuple[Named, ...] = ()

    @property
    def type_name(self) -> str:
        return self.issuetype.name if self.issuetype else ""


class Issue(Record, frozen=True):
    key: str
    fields: Fields


class _Found(Record, frozen=True):
    total: int
    issues: tuple[Issue, ...]


def issue_url(key: str) -> str:
    return f"{Service.JIRA.public}/browse/{key}"


def fetch_issue(key: str, repositories: Repositories) -> Issue | None:
    """Returns the issue, or None if Jira has no such issue. Raises UnavailableError."""
    with connected(Service.JIRA, repositories) as jira:
        issue = _get(jira, f"issue/{key}", {"fields": _ALL_FIELDS}, Issue)
        # A wrong address answers 404 too, and that proves nothing about the issue.
        if issue is None:
            _search(jira, {"jql": "project=CAMEL", "maxResults": "0"})
        return issue


def issues_fixed_in(version: str, repositories: Repositories) -> list[Issue]:
    """Returns the issues that a release fixed. Raises UnavailableError."""
    query = {
        "jql": f'project=CAMEL AND fixVersion="{version}" ORDER BY key',
        "fields": "summary,issuetype",
        "maxResults": str(_PAGE_SIZE),
    }
    issues: list[Issue] = []
    with connected(Service.JIRA, repositories) as jira:
        # Jira silently lowers the size of a page, so only what it sent tells where the next starts.
        while len(issues) < _MOST_ISSUES:
            found = _search(jira, query | {"startAt": str(len(issues))})
            issues += found.issues
            if not found.issues or len(issues) >= found.total:
                break
    return issues


def _search(jira: Connection, query: Mapping[str, str]) -> _Found:
    if (found := _get(jira, "search", query, _Found)) is None:
        raise UnavailableError(f"{jira.shown} has no Jira API")
    return found


def _get(jira: Connection, path: str, query: Mapping[str, str], shape: type[T]) -> T | None:
    data = jira.get(f"rest/api/2/{path}", query)
    try:
        return None if data is None else msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UnavailableError(f"{jira.shown} didn't answer as Jira does: {error}") from error
