"""The tools that describe one component: its options, its properties and its dependency."""

from typing import Annotated

from msgspec import Meta, field

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind, Option
from kit.catalog_data.lookup import look_up
from kit.project.project import Project
from kit.record import Record
from kit.routes.model import Dsl
from kit.tools.camel.catalog_options import (
    Documentation,
    Include,
    Item,
    JvmOnly,
    OptionDoc,
    OptionsFilter,
    Selection,
    evidence_of,
    found_entry,
    rank_of,
)
from kit.tools.evidence import Quoted, Result
from kit.tools.examples import Example, example_of
from kit.tools.paging import size_of
from kit.tools.registry import Server, tool
from kit.tools.results import from_attributes, unverified

# Most options exist on both the component and the endpoint, so the second list is cut first.
_SECOND_PLACE = 12
_LAST_PLACE = 200
_API_BYTES = 1_200


class HeaderDoc(Record, frozen=True):
    name: str
    description: Quoted
    java_type: str
    group: str
    constant_name: str
    required: bool
    enum_values: tuple[str, ...] = ()
    deprecated: bool = False


class ComponentDoc(Documentation, frozen=True, kw_only=True):
    name: str
    title: Quoted
    description: Quoted
    label: str
    deprecated: bool
    support_level: str
    syntax: str
    asynchronous: bool = field(name="async")
    consumer_only: bool
    producer_only: bool
    jvm_only: JvmOnly = False
    lenient: Annotated[bool, Meta(description="It takes options that it doesn't list.")] = False
    endpoint_options: tuple[OptionDoc, ...]
    component_options: tuple[OptionDoc, ...]
    headers: tuple[HeaderDoc, ...] | None = None
    apis: Annotated[dict[str, tuple[str, ...]], Meta(description="Each API's methods.")] = {}
    example: Example | None = None


class MavenDependency(Result, frozen=True, kw_only=True):
    name: str
    group_id: str
    artifact_id: str
    version: str = ""
    jvm_only: JvmOnly = False


class PropertyDoc(Record, frozen=True, kw_only=True):
    key: Annotated[
        str | None, Meta(description="Endpoint options have none: they are set in the URI.")
    ] = None
    name: str
    kind: str
    group: str
    type: str
    java_type: str
    required: bool
    deprecated: bool
    secret: bool
    default_value: str | None = None
    description: Quoted
    enum_choices: tuple[str, ...] = ()


class OptionCounts(Record, frozen=True):
    component_options_count: int
    endpoint_options_count: int


class ComponentProperties(Documentation, frozen=True, kw_only=True):
    scheme: str
    title: Quoted
    syntax: str
    camel_version: str
    prefix: str
    summary: OptionCounts
    component_properties: tuple[PropertyDoc, ...]
    endpoint_properties: tuple[PropertyDoc, ...]


@tool("camel_catalog_component_doc", server=Server.CAMEL, tags=("catalog",))
def component_doc(
    catalog: Catalog,
    project: Project,
    component: str,
    options_filter: OptionsFilter = "",
    include_options: Include | None = None,
    include_headers: bool = False,
    dsl: Dsl | None = None,
    path: str | None = None,
) -> ComponentDoc:
    """A component's URI syntax, an example, and its options: the common ones, the rest by name."""
    lookup = look_up(catalog, Kind.COMPONENT, component.strip())
    entry = found_entry(lookup)

    # Someone who names an option wants it, even if it is an advanced one.
    selection = Selection.of(
        options_filter, include_options or (None if options_filter else Include.COMMON)
    )
    lists = {
        "endpoint_options": selection.options(entry.options),
        "component_options": [
            item._replace(rank=_LAST_PLACE) if item.record.name in entry.options else item
            for item in selection.options(entry.component_options, _SECOND_PLACE)
        ],
    }
    if include_headers:
        docs = (
            from_attributes(HeaderDoc, it, enum_values=it.enum) for it in entry.headers.values()
        )
        lists["headers"] = [Item(each, -1) for each in docs]

    # The methods of many APIs don't fit. The filter picks APIs as it picks options.
    apis = {name: tuple(api.methods) for name, api in entry.apis.items()}
    if include_options is not Include.ALL and size_of(apis) > _API_BYTES:
        asked = selection.matching(entry.apis) if options_filter else ()
        apis = {api.name: apis[api.name] for api in asked}
    left_out = tuple(name for name in entry.apis if name not in apis)
    return selection.fitted(
        ComponentDoc,
        entry,
        lists,
        **evidence_of(lookup),
        headers=None,
        apis=apis,
        omitted={"apis": left_out} if left_out else {},
        example=example_of(entry, dsl, catalog, project, path),
    )


@tool("camel_catalog_component_maven", server=Server.CAMEL, tags=("catalog",))
def component_maven(catalog: Catalog, component: str) -> MavenDependency:
    """The Maven dependency that provides a component on the bound runtime."""
    lookup = look_up(catalog, Kind.COMPONENT, component.strip())
    entry = found_entry(lookup)

    result = from_attributes(MavenDependency, entry, **evidence_of(lookup))
    if catalog.caveat:
        return unverified(
            result, f"the coordinates only follow the naming convention. {catalog.caveat}"
        )
    return result


@tool("camel_component_properties", server=Server.CAMEL, tags=("catalog", "configuration"))
def component_properties(
    catalog: Catalog,
    component: str,
    options_filter: OptionsFilter = "",
    include_options: Include | None = None,
) -> ComponentProperties:
    """A component's camel.component.* keys, and the options that only its URIs take."""
    lookup = look_up(catalog, Kind.COMPONENT, component.strip())
    entry = found_entry(lookup)

    prefix = f"camel.component.{entry.name}."
    selection = Selection.of(options_filter, include_options)
    keys = [
        Item(_property_doc(it, prefix + it.name), rank_of(it), selection.wants(it))
        for it in selection.matching(entry.component_options)
    ]
    in_uris = [
        Item(_property_doc(it, None), rank_of(it) + _SECOND_PLACE, selection.wants(it))
        for it in selection.matching(entry.options)
    ]

    return selection.fitted(
        ComponentProperties,
        entry,
        {"component_properties": keys, "endpoint_properties": in_uris},
        **evidence_of(lookup),
        scheme=entry.name,
        camel_version=catalog.version,
        prefix=prefix,
        summary=OptionCounts(len(entry.component_options), len(entry.options)),
    )


def _property_doc(option: Option, key: str | None) -> PropertyDoc:
    return from_attributes(PropertyDoc, option, key=key, enum_choices=option.enum)
