"""Finds what Camel's upgrade guides say about a change, in the documentation index."""

import re
from functools import lru_cache

from kit.knowledge_index.collection import stamps
from kit.knowledge_index.pages import url_of
from kit.knowledge_index.upgrade_guides import UpgradeGuides, upgrade_guides
from kit.maven.repositories import Repositories
from kit.project.binding import release_of


def indexed_guides(old: str, new: str, repositories: Repositories) -> UpgradeGuides:
    """Returns the guides in the index. It downloads nothing, as the docs archive is large."""
    return _guides(old, new, repositories.repos, stamps())


@lru_cache(maxsize=8)
def _guides(old: str, new: str, repos: str, index_stamps: object) -> UpgradeGuides:
    return upgrade_guides(old, new, Repositories(repos, offline=True))


def section_url(guides: UpgradeGuides, owner: str, subject: str) -> str | None:
    """Returns the URL of a section that names the subject, and not only its component."""
    word = re.compile(rf"(?<![A-Za-z0-9]){re.escape(subject)}(?![A-Za-z0-9])")
    own = guides.about(owner) if owner else []
    # A name such as `lingerMs` or `kafka.KEY` means the same in any section.
    is_distinctive = re.search(r"[a-z][A-Z.]", subject) is not None
    is_unowned = not owner.startswith("camel-")
    for section in own or (guides.sections if is_distinctive and is_unowned else ()):
        if word.search(section.heading) or word.search(section.text):
            return section.url
    return None


def guide_urls(old: str | None, new: str) -> list[str]:
    """Returns the URLs of the guides between two versions, whether or not they are indexed."""
    start, end = (*release_of(old or "4.0"), 0)[:2], (*release_of(new), 0)[:2]
    pages = [f"camel-{major}-migration-guide" for major in range(start[0] + 1, end[0] + 1)]

    first = start[1] + 1 if start[0] == end[0] else 1
    minors = [end[1]] if start == end and end[1] else range(first, min(end[1], 99) + 1)
    if start <= end:
        pages += [f"camel-{end[0]}x-upgrade-guide-{end[0]}_{minor}" for minor in minors]
    return [url_of(f"manual/{page}.html") for page in pages]
