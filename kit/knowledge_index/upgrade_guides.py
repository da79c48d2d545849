"""The sections of Camel's upgrade guides that lie between two versions."""

import re
from collections.abc import Iterator
from itertools import groupby

from kit.knowledge_index.advisories.exposure import artifact_name
from kit.knowledge_index.collection import Origin, pages_of_kind
from kit.knowledge_index.pages import Page, PageKind, as_markdown, url_of
from kit.knowledge_index.refreshing import archive_source, missing_of, refresh
from kit.knowledge_index.words import indexed_words, query_terms
from kit.maven.repositories import Repositories
from kit.project.binding import DEFAULT_CAMEL_VERSION, release_of
from kit.record import Record

_GUIDE = re.compile(r"manual/camel-(?:[0-9]+x-upgrade-guide-([0-9]+)_([0-9]+)|([0-9]+)-migration)")
_STEP = re.compile(r"Upgrading .* to (?:Camel )?([0-9]+(?:\.[0-9]+)+)")

Release = tuple[int, ...]


class GuideSection(Record, frozen=True):
    version: str
    """The release that brought the change, such as 4.7.0."""

    heading: str
    text: str
    """Markdown, with its subsections. Third-party prose."""

    url: str


class UpgradeGuides(Record, frozen=True):
    sections: tuple[GuideSection, ...]
    """The oldest change first."""

    missing: tuple[str, ...] = ()
    """The lines, such as `4.9`, whose guide is unavailable. Their changes are unknown."""

    reason: str | None = None
    """Why those guides are unavailable."""

    def about(self, component: str) -> list[GuideSection]:
        """Returns the sections that name a scheme or an artifact, heading matches first."""
        artifact = artifact_name(component)
        whole = rf"{re.escape(artifact)}(-starter)?"
        words = re.escape(artifact.removeprefix("camel-")).replace(r"\-", "[- ]")
        in_heading = re.compile(rf"(?<![\w-])({whole}|{words})(?![\w-])", re.IGNORECASE)
        in_text = re.compile(rf"(?<![\w-]){whole}(?![\w-])", re.IGNORECASE)

        headed = [each for each in self.sections if in_heading.search(each.heading)]
        return headed + [e for e in self.sections if e not in headed and in_text.search(e.text)]

    def search(self, query: str, limit: int = 5) -> list[GuideSection]:
        """Returns the sections that match the query, ranked by BM25."""
        from rank_bm25 import BM25Plus

        terms = query_terms(query)
        texts = (f"{each.heading} {each.heading} {each.text}" for each in self.sections)
        corpus = [re.findall(r"[^\W_]+", indexed_words(text).lower()) for text in texts]
        matching = [at for at, words in enumerate(corpus) if not set(terms).isdisjoint(words)]
        if not matching:
            return []

        scores = BM25Plus(corpus).get_scores(terms)
        return [self.sections[at] for at in sorted(matching, key=lambda at: -scores[at])[:limit]]


def upgrade_guides(old: str, new: str, repositories: Repositories) -> UpgradeGuides:
    """Returns the changes after `old`, up to and including `new`. A guide may be missing.

    It reads the guides that are indexed, and fetches a docs archive if some are absent.
    """
    found = _stored_guides(_padded(old), _padded(new))
    if not found.missing:
        return found

    # The manual has no version, so any later archive has the earlier guides.
    newest = {max(new, DEFAULT_CAMEL_VERSION, key=release_of), DEFAULT_CAMEL_VERSION}
    sources = [archive_source(version) for version in sorted(newest)]
    refresh(sources, repositories)

    found = _stored_guides(_padded(old), _padded(new))
    causes = [f"{each.source}: {each.reason}" for each in missing_of(sources, repositories)]
    reason = "; ".join(causes) or "the docs archive has no such guide"
    return UpgradeGuides(found.sections, found.missing, reason if found.missing else None)


def _stored_guides(old: Release, new: Release) -> UpgradeGuides:
    sections: list[tuple[Release, GuideSection]] = []
    lines = set()
    for page, _ in pages_of_kind(PageKind.UPGRADE_GUIDE, (Origin.FOLDER, Origin.ARCHIVE)):
        if named := _GUIDE.match(page.path):
            line = _padded(".".join(filter(None, named.groups())))
            lines.add(line[:2])
            sections += (each for each in _sections(page, line) if old < each[0] <= new)

    first = old[1] + 1 if old[0] == new[0] else 0
    wanted = [(new[0], minor) for minor in range(first, new[1] + 1)]
    if old < new and not wanted:
        wanted = [(new[0], new[1])]  # A patch release's notes are in its line's guide.

    sections.sort(key=lambda each: each[0])
    missing = tuple("{}.{}".format(*line) for line in wanted if line not in lines)
    return UpgradeGuides(tuple(section for _, section in sections), missing)


def _sections(page: Page, line: Release) -> Iterator[tuple[Release, GuideSection]]:
    """Yields a guide's subjects, which are below headings such as "Upgrading 4.4.3 to 4.4.4"."""
    release = line
    for headings, group in groupby(page.sections, lambda section: section.headings[:2]):
        first, *below = group
        if headings and (step := _STEP.match(headings[0])):
            release = _padded(step[1])

        text = "\n\n".join(filter(None, (first.text, as_markdown(below))))
        if headings and text:
            version, url = ".".join(map(str, release)), url_of(page.path, first.anchor)
            yield release, GuideSection(version, headings[-1], text, url)


def _padded(version: str) -> Release:
    return (*release_of(version), 0, 0, 0)[:3]
