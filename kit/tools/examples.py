"""Chooses the example of an answer: the first draft that is valid in the wanted DSL."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from msgspec import Meta

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Option
from kit.errors import UnavailableError
from kit.features.examples.draft import Draft, Origin, xml_document
from kit.features.examples.java_code import imports_of
from kit.features.examples.project_dsl import dsl_of
from kit.maven.repositories import Repositories
from kit.project.binding import Binding
from kit.project.project import Project
from kit.record import Record
from kit.routes.model import Dsl
from kit.sources.source import Source
from kit.tools.applications import applications_around
from kit.tools.evidence import Quoted

_LONGEST = 900
"""The most characters of an example in a catalog's answer."""


class Example(Record, frozen=True):
    dsl: Dsl
    code: Quoted
    source: Origin
    imports: Annotated[tuple[str, ...], Meta(description="For Java, in configure().")] = ()


def wanted_dsl(dsl: Dsl | None, binding: Binding, project: Project, path: str | None) -> Dsl:
    """Returns the DSL that the caller names, or else the project's."""
    return dsl or dsl_of(applications_around(binding, project, path), path or "")


def example_of(
    entry: Entry, dsl: Dsl | None, catalog: Catalog, project: Project, path: str | None
) -> Example | None:
    """Returns the example for a call's `dsl` and `path` arguments. It is kept in the cache."""
    wanted = wanted_dsl(dsl, catalog.binding, project, path)

    def build() -> list[Example]:
        return list(filter(None, [example_in(wanted, entry, catalog, project.repositories)]))

    try:
        found = catalog.derived(f"example {entry.kind} {entry.name} {wanted}", build, list[Example])
    except UnavailableError:  # Such as camel-yaml-dsl. The rest of the answer doesn't need it.
        return None
    return next(iter(found), None)


def example_in(
    dsl: Dsl, entry: Entry, catalog: Catalog, repositories: Repositories
) -> Example | None:
    """Returns a short route that uses the entry, and that passes validation."""
    from kit.features.examples.documented import documented
    from kit.features.examples.made import made, templated

    # Templates come first. Many pages start with a special case, or with one that needs a bean.
    for drafts in (templated(entry), documented(entry, catalog), made(entry)):
        if example := _first_exemplary(drafts, dsl, entry, catalog, repositories):
            return example
    return None


def example_with(
    entries: Sequence[Entry],
    option: Option,
    question: str,
    text: str,
    dsl: Dsl,
    catalog: Catalog,
    repositories: Repositories,
) -> Example | None:
    """Returns a route that sets the option, to a value from the question or the text if it can."""
    from kit.features.examples.with_option import with_option

    drafts = with_option(entries, option, question, text)
    return _first_exemplary(drafts, dsl, entries[0], catalog, repositories)


def _first_exemplary(
    drafts: Iterable[Draft], dsl: Dsl, entry: Entry, catalog: Catalog, repositories: Repositories
) -> Example | None:
    from kit.features.examples.checking import is_exemplary, shows, validated

    for draft in in_dsl(drafts, dsl, catalog):
        imports = imports_of(draft.code) if dsl is Dsl.JAVA else ()
        if imports is None or len(draft.code) > _LONGEST:
            continue
        checked = validated(draft.code, dsl, catalog, repositories)
        if not checked or not is_exemplary(checked, entry):
            continue
        if draft.origin is not Origin.DOCUMENTATION or shows(checked, entry):
            return Example(dsl, draft.code, draft.origin, imports)
    return None


def example_among(
    drafts: Iterable[Draft], dsl: Dsl, catalog: Catalog, repositories: Repositories
) -> Example | None:
    """Returns the first draft that has no error in the DSL. It may use classes of its own."""
    from kit.features.examples.checking import validated

    for draft in in_dsl(drafts, dsl, catalog):
        if validated(draft.code, dsl, catalog, repositories, may_be_steps=True):
            imports = imports_of(draft.code) if dsl is Dsl.JAVA else None
            return Example(dsl, draft.code, draft.origin, imports or ())
    return None


def in_dsl(drafts: Iterable[Draft], dsl: Dsl, catalog: Catalog) -> Iterator[Draft]:
    """Yields the drafts that are in the DSL, and then those that can be converted to it."""
    from kit.features.conversion.convert import convert
    from kit.features.conversion.refusal import RefusedError

    for draft in sorted(drafts, key=lambda each: each.dsl is not dsl):
        if draft.dsl is dsl:
            yield draft
            continue
        file = _java_file(draft.code) if draft.dsl is Dsl.JAVA else draft.code
        try:
            code = convert(Source.of("example", file), draft.dsl, dsl, catalog).text.strip()
        except RefusedError:
            continue
        yield Draft(xml_document(code) if dsl is Dsl.XML else code, dsl, draft.origin)


def _java_file(code: str) -> str:
    from kit.features.examples.fragments import convertible_java
    from kit.validation.snippets import as_java_file

    code, classes = convertible_java(code)
    return "".join(f"import {name};\n" for name in classes) + as_java_file(code)
