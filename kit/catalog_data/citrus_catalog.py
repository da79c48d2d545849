"""Looks up the actions, the endpoints and the user manual of one Citrus version."""

from collections.abc import Iterator
from functools import cached_property

from kit.catalog_data.citrus.entries import Component, Family, Grammar, Section
from kit.catalog_data.citrus.version import GROUP
from kit.catalog_data.store import Published
from kit.errors import UnavailableError


class CitrusCatalog(Published):
    artifact = f"{GROUP}:citrus-catalog-schema"

    @cached_property
    def components(self) -> dict[Family, list[Component]]:
        """The components of each family, sorted by full name."""
        return self._store.decoded("components", dict[Family, list[Component]]) or {}

    @cached_property
    def grammar(self) -> Grammar:
        return self._store.decoded("grammar", Grammar) or []

    def schema(self, family: Family, component: Component) -> bytes:
        return self.document(f"{family}/{component.full_name}")

    def document(self, name: str) -> bytes:
        if (body := self._store.read(f"document/{name}")) is None:
            raise UnavailableError(f"{self.provenance[0].artifact} holds no {name}.")
        return body

    def meant(self, family: Family, name: str) -> list[Component]:
        """Finds components by a name: `camel-cli-run`, `camel.cli.run`, `sendRequest`, `jms`."""
        wanted = folded(name)
        components = self.components[family]
        for spelling in (wanted, f"{wanted}asynchronous"):
            if found := [it for it in components if folded(it.full_name) == spelling]:
                return found
        return [it for it in components if wanted in (folded(it.name), folded(it.group or "?"))]


def folded(name: str) -> str:
    """Returns the name in lower case and without separators."""
    return "".join(filter(str.isalnum, name.lower())) or name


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
        """Returns the pages with the words in their name, then those with them in a heading."""
        wanted = folded(words)
        named = [file for file in self.pages if wanted in folded(file)]
        headed = [section.file for section, _, title, _ in self._names if wanted in title]
        return list(dict.fromkeys(named + headed))

    def find(self, kind: str, topic: str) -> Section | None:
        """Returns the page or section whose name is closest to a topic."""
        ranked = self._ranked(folded(kind).removesuffix("s"), topic.removesuffix(".adoc"))
        return min(ranked, key=lambda pair: pair[0], default=((), None))[1]

    def _ranked(self, kind: str, name: str) -> Iterator[tuple[tuple[int, ...], Section]]:
        topic = folded(name)
        words = [folded(word) for word in name.replace("-", " ").split()] or [topic]
        for section, file, title, anchor in self._names:
            is_page = section.start == 0
            short_name = folded(section.file.partition("-")[2].removesuffix(".adoc"))
            if is_page and topic in (file, short_name):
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
