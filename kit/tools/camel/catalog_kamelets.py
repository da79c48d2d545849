"""The tools that list and describe the Kamelets that Apache Camel publishes."""

from typing import Literal

from kit.catalog_data.kamelets import Kamelets, open_kamelets
from kit.catalog_data.search import kamelet_candidates, search_kamelets
from kit.project.binding import Binding, BindingRequest, BindingSource
from kit.project.project import Project
from kit.project.resolver import application_at
from kit.record import Record
from kit.tools.applications import nearest_existing
from kit.tools.camel.catalog_lists import Filter
from kit.tools.camel.catalog_options import (
    Documentation,
    Include,
    OptionDoc,
    OptionsFilter,
    Selection,
    first_sentence,
)
from kit.tools.evidence import Quoted, Status
from kit.tools.paging import Limit, Listing, Offset, page, paging_of
from kit.tools.registry import Server, tool
from kit.tools.results import NoAnswerError, from_attributes


class KameletSummary(Record, frozen=True):
    name: str
    type: str
    support_level: str
    description: Quoted
    deprecated: bool = False


class KameletList(Listing, frozen=True, kw_only=True):
    kamelets_version: str
    kamelets: tuple[KameletSummary, ...]


class KameletDoc(Documentation, frozen=True, kw_only=True):
    name: str
    type: str
    support_level: str
    description: Quoted
    deprecated: bool = False
    kamelets_version: str
    options: tuple[OptionDoc, ...]
    dependencies: tuple[str, ...]


@tool("camel_catalog_kamelets", server=Server.CAMEL, tags=("catalog",))
def kamelets(
    binding: Binding,
    project: Project,
    filter_: Filter = "",
    type_: Literal["source", "sink", "action"] | None = None,
    limit: Limit | None = None,
    offset: Offset = 0,
    kamelets_version: str | None = None,
    path: str | None = None,
) -> KameletList:
    """Lists or searches Apache Camel's Kamelets, up to 50 by default."""
    published = kamelets_of(binding, project, kamelets_version, path)
    found = [
        from_attributes(KameletSummary, it, description=first_sentence(it.description))
        for it in search_kamelets(published, filter_)
        if type_ in (None, it.type)
    ]
    shown = page(found, limit, offset, default_limit=50)
    return KameletList(
        status=Status.VERIFIED if found else Status.NOT_FOUND,
        reason=None if found else f"no Kamelet of version {published.version} matches",
        candidates=() if found else kamelet_candidates(published, filter_),
        binding=_chosen(binding, kamelets_version),
        provenance=published.provenance,
        kamelets_version=published.version,
        kamelets=shown.items,
        **paging_of(shown, offset),
    )


@tool("camel_catalog_kamelet_doc", server=Server.CAMEL, tags=("catalog",))
def kamelet_doc(
    binding: Binding,
    project: Project,
    kamelet: str,
    options_filter: OptionsFilter = "",
    include_options: Include | None = None,
    kamelets_version: str | None = None,
    path: str | None = None,
) -> KameletDoc:
    """A Kamelet's parameters and dependencies."""
    published = kamelets_of(binding, project, kamelets_version, path)
    found = published.kamelet(kamelet.strip())
    if found is None:
        raise NoAnswerError(
            f"camel-kamelets {published.version} has no Kamelet of this name",
            candidates=kamelet_candidates(published, kamelet.strip()),
            binding=_chosen(binding, kamelets_version),
            provenance=published.provenance,
        )

    selection = Selection.of(options_filter, include_options)
    return selection.fitted(
        KameletDoc,
        found,
        {"options": selection.options(found.options)},
        status=Status.VERIFIED,
        binding=_chosen(binding, kamelets_version),
        provenance=published.provenance,
        kamelets_version=published.version,
    )


def kamelets_of(
    binding: Binding, project: Project, version: str | None, path: str | None
) -> Kamelets:
    """Opens the requested version of the Kamelets, or else that of the application at `path`."""
    # A caller who names another Camel version isn't asking about the project's own Kamelets.
    if version or binding.source is BindingSource.ARGUMENT:
        return open_kamelets(binding, project.repositories, version=version)

    existing = nearest_existing(project, path)
    application = application_at(
        existing, BindingRequest(), project.repositories, project.workspace
    )
    return open_kamelets(binding, project.repositories, application=application)


def _chosen(binding: Binding, kamelets_version: str | None) -> Binding:
    """If the Kamelets' version is given, an unknown Camel version doesn't affect the answer."""
    if kamelets_version and (binding.problem or binding.source is BindingSource.DEFAULT):
        return Binding(runtime=binding.runtime, source=BindingSource.ARGUMENT)
    return binding
