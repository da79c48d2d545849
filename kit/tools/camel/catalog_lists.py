"""The tools that list and search components, data formats, languages and EIPs."""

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
from kit.tools.paging import Limit, Listing, Offset, page, paging_of
from kit.tools.registry import Server, tool
from kit.tools.results import from_attributes

Filter = Annotated[str, Meta(description="Substring, or words to rank by")]

# The catalog lists the models with these labels together with the EIPs.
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


_SUMMARIES: dict[Kind, type[Record]] = {Kind.COMPONENT: ComponentSummary, Kind.MODEL: EipSummary}


@tool("camel_catalog_components", server=Server.CAMEL, tags=("catalog",))
def components(
    catalog: Catalog,
    filter_: Filter = "",
    label: str = "",
    limit: Limit | None = None,
    offset: Offset = 0,
) -> Components:
    """Lists or searches the components of the bound Camel version, 20 by default."""
    shown, fields = _search(catalog, Kind.COMPONENT, filter_, label, limit, offset)
    return Components(components=shown, **fields)


@tool("camel_catalog_dataformats", server=Server.CAMEL, tags=("catalog",))
def data_formats(
    catalog: Catalog, filter_: Filter = "", limit: Limit | None = None, offset: Offset = 0
) -> DataFormats:
    """Lists or searches data formats, 20 by default."""
    shown, fields = _search(catalog, Kind.DATA_FORMAT, filter_, "", limit, offset)
    return DataFormats(data_formats=shown, **fields)


@tool("camel_catalog_languages", server=Server.CAMEL, tags=("catalog",))
def languages(
    catalog: Catalog, filter_: Filter = "", limit: Limit | None = None, offset: Offset = 0
) -> Languages:
    """Lists or searches expression languages."""
    shown, fields = _search(catalog, Kind.LANGUAGE, filter_, "", limit, offset)
    return Languages(languages=shown, **fields)


@tool("camel_catalog_eips", server=Server.CAMEL, tags=("catalog",))
def eips(
    catalog: Catalog,
    filter_: Filter = "",
    label: str = "",
    limit: Limit | None = None,
    offset: Offset = 0,
) -> Eips:
    """Lists or searches EIPs. The labels rest, language and dataformat list those models."""
    shown, fields = _search(catalog, Kind.MODEL, filter_, label, limit, offset)
    return Eips(eips=shown, **fields)


def matching(catalog: Catalog, kind: Kind, text: str, label: str = "") -> list[Entry]:
    """Returns the entries that match the `filter` and `label` arguments."""
    found = search_entries(catalog, kind, text)
    if label:
        return [entry for entry in found if label.strip().lower() in entry.label.lower()]
    if kind is Kind.MODEL:
        return [entry for entry in found if _is_eip(entry) or entry.name == text]
    return found


def _is_eip(model: Entry) -> bool:
    labels = model.label.split(",")
    return "eip" in labels or _OTHER_MODELS.isdisjoint(labels)


def _search(
    catalog: Catalog, kind: Kind, text: str, label: str, limit: int | None, offset: int
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Returns a page of summaries, and the other fields of the result."""
    shape = _SUMMARIES.get(kind, Summary)
    found = [from_attributes(shape, entry) for entry in matching(catalog, kind, text, label)]
    default_limit = 20 if kind in (Kind.COMPONENT, Kind.DATA_FORMAT) else None
    shown = page(found, limit, offset, default_limit=default_limit)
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
    return shown.items, fields
