"""Fetches and compiles all that a project can need, so that later runs work offline."""

from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path

from kit.catalog_data.catalog import open_catalog
from kit.catalog_data.citrus.version import named_version
from kit.catalog_data.citrus_catalog import CitrusCatalog, Manual
from kit.catalog_data.kamelets import declared_version, open_kamelets
from kit.errors import KitError, UnavailableError
from kit.maven.repositories import Repositories
from kit.project.binding import CAMEL, Binding, BindingRequest
from kit.project.project import Project
from kit.record import Record


class Fetched(Record, frozen=True):
    binding: Binding
    artifacts: tuple[str, ...]
    problems: tuple[str, ...] = ()
    """The unavailable artifacts that routes or properties need."""

    notes: tuple[str, ...] = ()
    """The unavailable artifacts that only Kamelets or Citrus tests need."""


def prefetch(
    paths: Sequence[Path], request: BindingRequest, repositories: Repositories
) -> list[Fetched]:
    """Returns one record for each distinct binding under the paths."""
    kamelets_versions: dict[Binding, set[str | None]] = {}
    citrus_versions: dict[Binding, set[str]] = {}
    for path in paths:
        project = Project(path if path.is_dir() else path.parent, repositories)
        applications = project.applications(request)
        for binding in project.bindings(request):
            bound = [it for it in applications if it.binding == binding]
            declared = {declared_version(it) for it in bound}
            kamelets_versions.setdefault(binding, set()).update(declared or {None})
            named = (named_version(it, repositories) for it in bound)
            citrus_versions.setdefault(binding, set()).update(filter(None, named))

    return [
        _fetch(binding, sorted(versions, key=str), sorted(citrus_versions[binding]), repositories)
        for binding, versions in kamelets_versions.items()
    ]


def _fetch(
    binding: Binding,
    kamelets_versions: Iterable[str | None],
    citrus_versions: Iterable[str],
    repositories: Repositories,
) -> Fetched:
    try:
        catalog = open_catalog(binding, repositories)
    except UnavailableError as error:
        return Fetched(binding, (), (str(error),))

    artifacts = [provenance.artifact for provenance in catalog.provenance]
    problems = [binding.problem, catalog.caveat, catalog.keys_caveat]
    try:
        catalog.document("schema/camelYamlDsl.json")
        artifacts.append(f"{CAMEL}:camel-yaml-dsl:{catalog.version}")
    except UnavailableError as error:
        problems.append(str(error))

    notes = []
    for version in kamelets_versions:
        try:
            kamelets = open_kamelets(binding, repositories, version=version)
            artifacts += [provenance.artifact for provenance in kamelets.provenance]
        except UnavailableError as error:
            notes.append(str(error))

    for citrus_version, published in product(citrus_versions, (CitrusCatalog, Manual)):
        try:
            artifacts.append(published.open(citrus_version, repositories).provenance[0].artifact)
        except KitError as error:
            notes.append(str(error))

    return Fetched(binding, tuple(artifacts), tuple(filter(None, problems)), tuple(notes))
