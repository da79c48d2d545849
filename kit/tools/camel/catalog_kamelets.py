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
from kit.tools.results import bare_result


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
    """Lists or searches Apache Camel's Kamelets, 50 by default."""
    published = kamelets_of(binding, project, kamelets_version, path)
    found = [
        KameletSummary(
            it.name, it.type, it.support_level, first_sentence(it.description), it.deprecated
        )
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
        return bare_result(
            KameletDoc,
            status=Status.NOT_FOUND,
            reason=f"camel-kamelets {published.version} has no Kamelet of this name",
            candidates=kamelet_candidates(published, kamelet.strip()),
            binding=_chosen(binding, kamelets_version),
            provenance=published.provenance,
        )

    selection = Selection.of(options_filter, include_options)
    result = KameletDoc(
        status=Status.VERIFIED,
        binding=_chosen(binding, kamelets_version),
        provenance=published.provenance,
        name=found.name,
        type=found.type,
        support_level=found.support_level,
        description=found.description,
        deprecated=found.deprecated,
        kamelets_version=published.version,
        options=(),
        dependencies=found.dependencies,
    )
    return selection.fitted(result, options=selection.options(found.options))


def kamelets_of(
    binding: Binding, project: Project, version: str | None, path: str | None
) -> Kamelets:
    """The Kamelets that were asked for, else those of the application that `path` picks."""
    # A caller who names another Camel version isn't asking about the project's own Kamelets.
    if version or binding.source is BindingSource.ARGUMENT:
        return open_kamelets(binding, project.repositories, version=version)

    existing = nearest_existing(project, path)
    application = application_at(
        existing, BindingRequest(), project.repositories, project.workspace
    )
    return open_kamelets(binding, project.repositories, application=application)


def _chosen(binding: Binding, kamelets_version: str | None) -> Binding:
    """With the Kamelets' version given, the answer rests on no guess about Camel's."""
    if kamelets_version and (binding.problem or binding.source is BindingSource.DEFAULT):
        return Binding(runtime=binding.runtime, source=BindingSource.ARGUMENT)
    return binding
