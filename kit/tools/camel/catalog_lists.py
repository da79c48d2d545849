"""The tools that list and search components, data formats, languages and EIPs."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.catalog_data.lookup import NOUNS, doubt_about
from kit.catalog_data.search import entry_candidates, search_entries
from kit.near_names import near_names
from kit.record import Record
from kit.tools.camel.catalog_options import JvmOnly
from kit.tools.evidence import Quoted, Status
from kit.tools.paging import Limit, Listing, Offset, Page, page, paging_of
from kit.tools.registry import Server, tool

Filter = Annotated[str, Meta(description="Substring, or words to rank by")]

# Their models are in the catalog beside those of the EIPs.
_OTHER_MODELS = frozenset(("dataformat", "language", "rest"))


class ComponentSummary(Record, frozen=True):
    name: str
    title: Quoted
    label: str
    deprecated: bool
    support_level: str
    jvm_only: JvmOnly = False


class Components(Listing, frozen=True, kw_only=True):
    camel_version: str
    components: tuple[ComponentSummary, ...]


class Summary(Record, frozen=True):
    name: str
    title: Quoted
    deprecated: bool
    jvm_only: JvmOnly = False


class DataFormats(Listing, frozen=True, kw_only=True):
    camel_version: str
    data_formats: tuple[Summary, ...]


class Languages(Listing, frozen=True, kw_only=True):
    camel_version: str
    languages: tuple[Summary, ...]


class EipSummary(Record, frozen=True):
    name: str
    title: Quoted
    label: str
    aliases: tuple[str, ...] = ()
    deprecated: bool = False


class Eips(Listing, frozen=True, kw_only=True):
    camel_version: str
    eips: tuple[EipSummary, ...]


@tool("camel_catalog_components", server=Server.CAMEL, tags=("catalog",))
def components(
    catalog: Catalog,
    filter_: Filter = "",
    label: str = "",
    limit: Limit | None = None,
    offset: Offset = 0,
) -> Components:
    """Lists or searches the components of the bound Camel version, 20 by default."""
    found = [
        ComponentSummary(it.name, it.title, it.label, it.deprecated, it.support_level, it.jvm_only)
        for it in matching(catalog, Kind.COMPONENT, filter_, label)
    ]
    shown = page(found, limit, offset, default_limit=20)
    fields = _fields(catalog, Kind.COMPONENT, filter_, label, shown, offset)
    return Components(components=shown.items, **fields)


@tool("camel_catalog_dataformats", server=Server.CAMEL, tags=("catalog",))
def data_formats(
    catalog: Catalog, filter_: Filter = "", limit: Limit | None = None, offset: Offset = 0
) -> DataFormats:
    """Lists or searches data formats, 20 by default."""
    found = _summaries(matching(catalog, Kind.DATA_FORMAT, filter_))
    shown = page(found, limit, offset, default_limit=20)
    fields = _fields(catalog, Kind.DATA_FORMAT, filter_, "", shown, offset)
    return DataFormats(data_formats=shown.items, **fields)


@tool("camel_catalog_languages", server=Server.CAMEL, tags=("catalog",))
def languages(
    catalog: Catalog, filter_: Filter = "", limit: Limit | None = None, offset: Offset = 0
) -> Languages:
    """Lists or searches expression languages."""
    shown = page(_summaries(matching(catalog, Kind.LANGUAGE, filter_)), limit, offset)
    fields = _fields(catalog, Kind.LANGUAGE, filter_, "", shown, offset)
    return Languages(languages=shown.items, **fields)


@tool("camel_catalog_eips", server=Server.CAMEL, tags=("catalog",))
def eips(
    catalog: Catalog,
    filter_: Filter = "",
    label: str = "",
    limit: Limit | None = None,
    offset: Offset = 0,
) -> Eips:
    """Lists or searches EIPs. The labels rest, language and dataformat list those models."""
    found = [
        EipSummary(it.name, it.title, it.label, it.aliases, it.deprecated)
        for it in matching(catalog, Kind.MODEL, filter_, label)
    ]
    shown = page(found, limit, offset)
    return Eips(eips=shown.items, **_fields(catalog, Kind.MODEL, filter_, label, shown, offset))


def matching(catalog: Catalog, kind: Kind, text: str, label: str = "") -> list[Entry]:
    """The entries that a list's `filter` and `label` ask for."""
    found = search_entries(catalog, kind, text)
    if label:
        return [entry for entry in found if label.strip().lower() in entry.label.lower()]
    if kind is Kind.MODEL:
        return [entry for entry in found if _is_eip(entry) or entry.name == text]
    return found


def _is_eip(model: Entry) -> bool:
    labels = model.label.split(",")
    return "eip" in labels or _OTHER_MODELS.isdisjoint(labels)


def _summaries(entries: Sequence[Entry]) -> list[Summary]:
    return [Summary(it.name, it.title, it.deprecated, it.jvm_only) for it in entries]


def _fields(
    catalog: Catalog, kind: Kind, text: str, label: str, shown: Page[Any], offset: int
) -> dict[str, Any]:
    fields = paging_of(shown, offset) | {"camel_version": catalog.version}
    fields["status"] = Status.VERIFIED

    if not shown.total:
        labels = {word for entry in catalog.summaries(kind) for word in entry.label.split(",")}
        fields["status"] = Status.NOT_FOUND
        fields["reason"] = f"no {NOUNS[kind]} of Camel {catalog.version} matches"
        fields["candidates"] = (
            entry_candidates(catalog, kind, text) if text else tuple(near_names(label, labels))
        )
    if doubt := doubt_about(catalog, kind):
        fields |= {"status": Status.UNVERIFIED, "reason": doubt}
    return fields
