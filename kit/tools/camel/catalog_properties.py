"""The tool that lists the groups of properties, such as camel.main, and their keys."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.catalog_data.lookup import look_up
from kit.record import Record
from kit.spellings import bare
from kit.tools.camel.catalog_options import (
    Documentation,
    Include,
    Item,
    OptionDoc,
    OptionsFilter,
    Selection,
    found_entry,
)
from kit.tools.evidence import Quoted, Status
from kit.tools.registry import Server, tool


class PropertyGroup(Record, frozen=True):
    name: str
    description: Quoted
    count: Annotated[int, Meta(description="The number of its keys.")]


class Properties(Documentation, frozen=True, kw_only=True):
    name: str | None = None
    description: Quoted | None = None
    groups: tuple[PropertyGroup, ...] = ()
    options: Annotated[
        tuple[OptionDoc, ...], Meta(description="In a group, keys lack its name.")
    ] = ()


@tool("camel_catalog_properties", server=Server.CAMEL, tags=("catalog", "configuration"))
def properties(
    catalog: Catalog,
    group: str = "",
    options_filter: OptionsFilter = "",
    include_options: Include | None = None,
) -> Properties:
    """Lists the property groups, or the keys of a group such as camel.main, or matching keys."""
    selection = Selection.of(options_filter, include_options)
    evidence = {"status": Status.VERIFIED, "reason": catalog.keys_caveat}
    names = catalog.names(Kind.PROPERTY_GROUP)

    def described(name: str) -> Entry:
        return found_entry(look_up(catalog, Kind.PROPERTY_GROUP, name))

    if group:
        entry = described(_group_meant(group, names))
        return selection.fitted(
            Properties, entry, {"options": selection.options(entry.options)}, **evidence
        )

    entries = list(map(described, names))
    if not options_filter:
        groups = [
            Item(PropertyGroup(it.name, it.description, len(it.options)), 0) for it in entries
        ]
        return selection.fitted(Properties, None, {"groups": groups}, **evidence)

    if not (keys := [key for entry in entries for key in _keys(entry, selection)]):
        status = Status.UNVERIFIED if catalog.keys_caveat else Status.NOT_FOUND
        return Properties(status=status, reason=catalog.keys_caveat or "no key matches the filter")
    return selection.fitted(Properties, None, {"options": keys}, **evidence)


def _group_meant(group: str, names: tuple[str, ...]) -> str:
    """Accepts `main` and `camel.main.*` for `camel.main`."""
    name = f"camel.{group.strip().removeprefix('camel.').rstrip('.*')}"
    return next((each for each in names if bare(each) == bare(name)), name)


def _keys(group: Entry, selection: Selection) -> list[Item]:
    keys = {f"{group.name}.{name}": option for name, option in group.options.items()}
    return selection.options({key: replace(it, name=key) for key, it in keys.items()})
