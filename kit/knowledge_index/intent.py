"""What a query asks for: which kinds of page, and which versions."""

import re

from kit.knowledge_index.pages import PageKind, kind_of, line_of, version_in
from kit.project.binding import release_of
from kit.record import Record

Release = tuple[int, ...]

_CUES = {
    PageKind.UPGRADE_GUIDE: r"upgrad|migrat|no longer|any ?more|deprecat|breaking change|successor"
    r"|\b(was|were|been|got) .{0,40}(removed|renamed|replaced|dropped)|\b(is|are) gone\b"
    r"|replace(s|ment)\b|replaced by|instead of camel-|stopped working|by default now"
    r"|(after|since) (\w+ )?(updat|bump)|\bsince (camel )?[0-9]"
    r"|\b(from|to) (camel |version )?[2-9]\.[0-9x]"
    r"|\b(chang|remov|renam)ed\b.*[2-9]\.[0-9]|[2-9]\.[0-9].*\b(chang|remov|renam)ed\b",
    PageKind.RELEASE_NOTES: r"\b(which|what) (camel )?(patch )?(release|version)|release notes"
    r"|changelog|\b(was|been|got|bugs?)\b.*\bfixed\b|\bfixed in\b|\bCAMEL-[0-9]|what.s new",
    PageKind.ADVISORY: r"vulnerab|\bCVE|attack|exploit|advisor|\b(XXE|SSRF|RCE)\b|remote code"
    r"|security (issue|flaw|fix|hole|problem|bug)",
}
_MAJOR = re.compile(r"\b(camel|version) [2-9](?!\w|\.[0-9])", re.IGNORECASE)
_SETTING = re.compile(r"\bcamel ([2-9](?:\.[0-9x]+){0,2})\b", re.IGNORECASE)
_HOW_TO = re.compile(r"\bhow (to|(do|can|should) (i|we|you))\b|\bexample", re.IGNORECASE)
_VERSION = re.compile(
    r"(?<![\w.])[2-9]\.[0-9]{1,3}(?:\.[0-9]{1,3})?\b"
    r"|(?:(?<=camel )|(?<=version )|(?<=from )|(?<=to ))[2-9](?!\w|\.[0-9])",
    re.IGNORECASE,
)
_GUIDE = re.compile(r"camel-([0-9]+)-migration|guide[-/]([0-9]+)[_.]([0-9]+)")


class Era(Record, frozen=True):
    """A page's kind and release, which a query about versions is matched against."""

    kind: PageKind
    release: Release = ()
    """The line that an upgrade guide leads to, or the release that notes describe."""


def era_of(path: str) -> Era:
    # Camel Quarkus keeps its upgrade guides among its other guides.
    kind = PageKind.UPGRADE_GUIDE if "/migration-guide/" in path else kind_of(path)
    if kind is PageKind.UPGRADE_GUIDE and (guide := _GUIDE.search(path)):
        return Era(kind, (int(guide[1] or guide[2]), int(guide[3] or 0)))
    if kind is PageKind.RELEASE_NOTES and "-" not in version_in(path):
        return Era(kind, release_of(version_in(path)))
    return Era(kind)


class Intent(Record, frozen=True):
    kinds: frozenset[PageKind]
    versions: tuple[Release, ...]
    """The versions that the query names, the lowest first."""

    def names(self, era: Era) -> bool:
        """Says whether the page is for a version that the query names or upgrades through."""
        if not self.versions or not era.release:
            return False
        if era.kind is PageKind.RELEASE_NOTES:
            return any((*version, 0, 0)[:3] == era.release for version in self.versions)

        start, end = self.versions[0][:2], (*self.versions[-1], 0)[:2]
        # "From 3 to 4" starts where Camel 3 ends.
        is_passed = start < era.release[: len(start)] and era.release < end
        return is_passed or era.release == end


def intent_of(query: str) -> Intent:
    kinds = _kinds_in(query)
    # A query that says "Camel 4" is usually about the upgrade from Camel 3.
    if _MAJOR.search(query):
        kinds |= {PageKind.UPGRADE_GUIDE}
    return Intent(kinds, tuple(sorted(map(release_of, _VERSION.findall(query)))))


def asks_how(query: str) -> bool:
    return _HOW_TO.search(query) is not None


def without_setting(query: str, version: str) -> str:
    """Drops a "Camel 4.8" that only says what the user runs. It would match the upgrade guide."""

    def kept(named: re.Match[str]) -> str:
        is_setting = asks_how(query) or line_of(named[1]) == line_of(version)
        return "" if is_setting else named[0]

    return query if _kinds_in(query) else _SETTING.sub(kept, query).strip() or query


def _kinds_in(query: str) -> frozenset[PageKind]:
    return frozenset(kind for kind, cue in _CUES.items() if re.search(cue, query, re.IGNORECASE))
