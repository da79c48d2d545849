"""The routes that Camel's documentation shows."""

import re
from collections.abc import Callable, Iterable, Iterator
from textwrap import dedent

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry
from kit.features.examples.draft import Draft, Origin
from kit.features.examples.fragments import completed_java, completed_xml, without_elisions
from kit.features.examples.java_code import with_semicolon
from kit.knowledge_index.pages import Block, BlockKind, Section
from kit.knowledge_index.sources.catalog import pages_about
from kit.routes.model import Dsl

_EXAMPLES = re.compile(r"example|sample", re.IGNORECASE)


def documented(entry: Entry, catalog: Catalog) -> Iterator[Draft]:
    """Yields the code on the entry's page in the catalog's jar, that of its examples first."""

    def is_later(section: Section) -> bool:
        return not _EXAMPLES.search(" ".join(section.headings[:1]) or "example")

    for page in pages_about(entry, catalog):
        for section in sorted(page.sections, key=is_later):
            # These examples must compile, and the pages' incomplete Java often doesn't.
            yield from drafts_in(section.blocks, tidy_java=with_semicolon)


def drafts_in(
    blocks: Iterable[Block], tidy_java: Callable[[str], str] = completed_java
) -> Iterator[Draft]:
    tidiers = {Dsl.JAVA: tidy_java, Dsl.XML: completed_xml, Dsl.YAML: without_elisions}
    for block in blocks:
        fence, _, rest = block.text.partition("\n")
        language = fence.removeprefix("```")
        if block.kind is BlockKind.CODE and language in list(Dsl):
            code = dedent(rest.removesuffix("```")).strip()
            yield Draft(tidiers[Dsl(language)](code), Dsl(language), Origin.DOCUMENTATION)
