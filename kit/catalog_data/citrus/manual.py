"""The user manual of one Citrus version, and how a topic is found in it."""

from collections.abc import Iterator
from functools import cached_property

from kit.catalog_data.citrus.entries import Section
from kit.catalog_data.citrus.version import GROUP
from kit.catalog_data.citrus_catalog import folded
from kit.catalog_data.store import Published


class Manual(Published):
    artifact = f"{GROUP}:citrus-mcp-server"

    @cached_property
    def pages(self) -> dict[str, list[Section]]:
        """The sections of each page, sorted by file name."""
        return self._store.decoded("pages", dict[str, list[Section]]) or {}

    def lines(self, section: Section) -> list[str]:
        text = (self._store.read(f"page/{section.file}") or b"").decode()
        return text.splitlines(keepends=True)[section.start : section.end]

    def files_about(self, words: str) -> list[str]:
        """The pages with the words in their name, then those with them in a heading."""
        wanted = folded(words)
        named = [file for file in self.pages if wanted in folded(file)]
        headed = [section.file for section, _, title, _ in self._names if wanted in title]
        return list(dict.fromkeys(named + headed))

    def find(self, kind: str, topic: str) -> Section | None:
        """The page or section that is most nearly named after a topic."""
        ranked = self._ranked(folded(kind).removesuffix("s"), topic.removesuffix(".adoc"))
        return min(ranked, key=lambda pair: pair[0], default=((), None))[1]

    def _ranked(self, kind: str, name: str) -> Iterator[tuple[tuple[int, ...], Section]]:
        topic = folded(name)
        words = [folded(word) for word in name.replace("-", " ").split()] or [topic]
        for section, file, title, anchor in self._names:
            is_page = section.start == 0
            if is_page and topic in (
                file,
                folded(section.file.partition("-")[2].removesuffix(".adoc")),
            ):
                closeness = 0
            elif topic in (title, anchor):
                closeness = 1
            elif is_page and topic in file:
                closeness = 2
            elif all(word in title or word in anchor for word in words):
                closeness = 3
            else:
                continue

            is_of_kind = kind in file or (kind == "action" and file.startswith("containers"))
            # An exact name on a page of another kind beats a partial match on a page of this kind.
            distance = closeness + (0 if is_of_kind else 2)
            yield (distance, not is_of_kind, not is_page, len(file), section.start), section

    @cached_property
    def _names(self) -> list[tuple[Section, str, str, str]]:
        return [
            (it, folded(file.removesuffix(".adoc")), folded(it.title), folded(it.anchor))
            for file, sections in self.pages.items()
            for it in sections
        ]
