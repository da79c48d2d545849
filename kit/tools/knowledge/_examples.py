"""Chooses the example of a search result."""

from collections.abc import Iterable, Iterator, Sequence

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Option
from kit.features.examples.documented import drafts_in
from kit.features.examples.draft import Draft
from kit.features.examples.made import has_operations, templated_for
from kit.knowledge_index.excerpts import Tabs, examples_at, likely_spans, option_at, text_at
from kit.knowledge_index.pages import Page, Span, name_of
from kit.knowledge_index.sources.catalog import entries_of
from kit.knowledge_index.words import is_mentioned, name_share, query_terms
from kit.maven.repositories import Repositories
from kit.record import Record
from kit.routes.model import Dsl
from kit.tools.examples import Example, example_among, example_in, example_with
from kit.tools.paging import size_of

_GENERAL_HEADINGS = ("", "uri format", "endpoint options", "usage")

# The evidence that an answer is about an option: its row's chance, or the words of its name.
_LEAST_CHANCE = 0.02
_LEAST_OTHER_CHANCE = 0.2
_LEAST_NAME_SHARE = 0.6


class Examples(Record, frozen=True):
    """Finds the example for the spans of a page that answer a query. The first is the best."""

    page: Page
    spans: Sequence[Span]
    query: str
    dsl: Dsl
    catalog: Catalog
    repositories: Repositories

    def best(self, size: int) -> tuple[Example | None, Tabs]:
        """Returns the most apt example that fits, and the page's code that it stands for."""
        for example, tabs in self._candidates():
            if example and size_of(example) <= size:
                return example, tabs
        return None, ()

    def _candidates(self) -> Iterator[tuple[Example | None, Tabs]]:
        """Yields for each likely span the page's own routes, and then those that kit has."""
        entries = entries_of(self.page, self.catalog)
        tried: set[Tabs] = set()
        for span in likely_spans(self.spans):
            for tabs in examples_at(self.page, span):
                if tabs not in tried:
                    tried.add(tabs)
                    yield self._valid(drafts_in(tabs)), tabs

            templates = templated_for(name_of(self.page.path), self._heading(span), self.query)
            yield self._valid(templates), ()
            if entries:
                yield self._made(entries, span), ()

    def _valid(self, drafts: Iterable[Draft]) -> Example | None:
        return example_among(drafts, self.dsl, self.catalog, self.repositories)

    def _made(self, entries: Sequence[Entry], span: Span) -> Example | None:
        """Shows the option that the span is about, or plain use if it is about the whole entry."""
        entry, sections = entries[0], self.page.sections
        option = self._option(entry, span)
        if option and not option.required:
            text = "\n".join(each.text for each in (sections[span.section], *sections))
            return example_with(
                entries, option, self.query, text, self.dsl, self.catalog, self.repositories
            )

        is_general = option or self._heading(span).lower() in _GENERAL_HEADINGS
        if is_general and not has_operations(entry):
            return example_in(self.dsl, entry, self.catalog, self.repositories)
        return None

    def _option(self, entry: Entry, span: Span) -> Option | None:
        """Returns the option that is the span's row, or the likeliest one that its text names."""
        is_best = span is self.spans[0]
        if name := option_at(self.page, span):
            is_likely = is_best or span.chance >= _LEAST_OTHER_CHANCE
            return entry.options.get(name) if is_likely else None

        text = text_at(self.page, span)
        chances = {option_at(self.page, each): each.chance for each in self.spans}
        words = set(query_terms(f"{self.query} {self._heading(span)}")) - {entry.name}

        def evidence(name: str) -> float:
            share = name_share(name, words) / _LEAST_NAME_SHARE
            return max(share, chances.get(name, 0) / _LEAST_CHANCE)

        named = [name for name in entry.options if is_mentioned(name, text) and evidence(name) >= 1]
        return entry.options[max(named, key=evidence)] if named else None

    def _heading(self, span: Span) -> str:
        return "".join(self.page.sections[span.section].headings[-1:])
