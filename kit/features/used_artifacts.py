"""The Camel artifacts that an application uses, by the names that advisories give them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind
from kit.knowledge_index.advisories.exposure import artifact_name, artifacts_of
from kit.project.application import Application, Dependency
from kit.semantics.model import Semantics
from kit.semantics.usage import Use, artifact_uses
from kit.semantics.whole_application import whole_application
from kit.sources.text import Text

Places = dict[str, tuple[Path, int]]
"""Where each artifact is first used."""

# Steps that have no URI, and need the component of their own name.
_RUN_BY_COMPONENTS = ("rest", "bean")


def camel_artifacts(application: Application, dependencies: Sequence[Dependency]) -> Places:
    """Each at the line of the build that brings it in."""
    return {
        artifact_name(dependency.artifact): (application.build.file, dependency.line)
        for dependency in reversed(dependencies)
        if application.build
        and dependency.group.startswith("org.apache.camel")
        and dependency.scope not in ("test", "import")
    }


def core_artifacts(catalog: Catalog) -> set[str]:
    entries = (*catalog.summaries(Kind.COMPONENT), *catalog.summaries(Kind.LANGUAGE))
    return {artifact_name(each.artifact_id) for each in entries if "core" in each.label.split(",")}


def with_bases(dependencies: Places, catalog: Catalog) -> Places:
    places: Places = {}
    for summary in catalog.summaries(Kind.COMPONENT):
        place = dependencies.get(artifact_name(summary.artifact_id))
        if place and (entry := catalog.entry(Kind.COMPONENT, summary.name)):
            places |= dict.fromkeys(artifacts_of(entry), place)
    return places | dependencies


def used_by_routes(semantics: Semantics) -> Places:
    places: Places = {}
    for artifacts, at in _first_uses(semantics):
        for artifact in artifacts:
            places.setdefault(artifact, (at.source.path, at.line))
    return places


def _first_uses(semantics: Semantics) -> Iterator[tuple[set[str], Text]]:
    whole = semantics.once(whole_application)

    # The catalog may be another version's, and lack a component that the application has.
    for bound in whole.of_component(""):
        if bound.scheme.replace("-", "").isalnum():
            yield {artifact_name(bound.scheme)}, bound.endpoint.uri

    first: dict[tuple[Kind, str], Use] = {}
    for use in artifact_uses(semantics):
        if use.visit:
            first.setdefault((use.entry.kind, use.entry.name), use)
    yield from ((artifacts_of(use.entry), use.at) for use in first.values())

    for name in _RUN_BY_COMPONENTS:
        if (visits := whole.named(name)) and (component := semantics.component(name)):
            yield artifacts_of(component), visits[0].step.at
