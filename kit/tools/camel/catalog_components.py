"""The tools that describe one component: its options, its properties and its dependency."""

from typing import Annotated
from weakref import WeakKeyDictionary

from msgspec import Meta, field

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind, Option
from kit.catalog_data.lookup import Lookup, look_up
from kit.record import Record
from kit.tools.camel.catalog_options import (
    Documentation,
    Include,
    Item,
    JvmOnly,
    OptionDoc,
    OptionsFilter,
    Selection,
    evidence_of,
    rank_of,
)
from kit.tools.evidence import Quoted, Result
from kit.tools.registry import Server, tool
from kit.tools.results import bare_result, unverified

# Most options are both the component's and the endpoint's, so the other side can yield first.
_SECOND_PLACE = 12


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


# Choosing what fits of a large component is most of a call. At most one is kept for each name.
_USUAL_DOCS: WeakKeyDictionary[Catalog, dict[str, ComponentDoc]] = WeakKeyDictionary()


@tool("camel_catalog_component_doc", server=Server.CAMEL, tags=("catalog",))
def component_doc(
    catalog: Catalog,
    component: str,
    options_filter: OptionsFilter = "",
    include_options: Include | None = None,
    include_headers: bool = False,
) -> ComponentDoc:
    """A component's URI syntax and options: by default the common ones, the rest by name."""
    name = component.strip()
    lookup = look_up(catalog, Kind.COMPONENT, name)
    if (entry := lookup.entry) is None:
        return bare_result(ComponentDoc, **evidence_of(lookup))

    # Someone who names an option wants it, even if it is an advanced one.
    selection = Selection.of(
        options_filter, include_options or (None if options_filter else Include.COMMON)
    )
    if selection != Selection((), Include.COMMON) or include_headers:
        return _component_doc(entry, lookup, selection, include_headers)

    usual = _USUAL_DOCS.setdefault(catalog, {})
    if name not in usual:
        usual[name] = _component_doc(entry, lookup, selection, include_headers)
    return usual[name]


def _component_doc(
    entry: Entry, lookup: Lookup, selection: Selection, include_headers: bool
) -> ComponentDoc:
    lists = {
        "endpoint_options": selection.options(entry.options),
        "component_options": selection.options(entry.component_options, _SECOND_PLACE),
    }
    if include_headers:
        lists["headers"] = [Item(_header_doc(it), -1) for it in entry.headers.values()]

    result = ComponentDoc(
        **evidence_of(lookup),
        name=entry.name,
        title=entry.title,
        description=entry.description,
        label=entry.label,
        deprecated=entry.deprecated,
        support_level=entry.support_level,
        syntax=entry.syntax,
        asynchronous=entry.asynchronous,
        consumer_only=entry.consumer_only,
        producer_only=entry.producer_only,
        jvm_only=entry.jvm_only,
        lenient=entry.lenient,
        endpoint_options=(),
        component_options=(),
        apis={name: tuple(api.methods) for name, api in entry.apis.items()},
    )
    return selection.fitted(result, **lists)


@tool("camel_catalog_component_maven", server=Server.CAMEL, tags=("catalog",))
def component_maven(catalog: Catalog, component: str) -> MavenDependency:
    """The Maven dependency that provides a component on the bound runtime."""
    lookup = look_up(catalog, Kind.COMPONENT, component.strip())
    if (entry := lookup.entry) is None:
        return bare_result(MavenDependency, **evidence_of(lookup))

    result = MavenDependency(
        **evidence_of(lookup),
        name=entry.name,
        group_id=entry.group_id,
        artifact_id=entry.artifact_id,
        version=entry.version,
        jvm_only=entry.jvm_only,
    )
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
    if (entry := lookup.entry) is None:
        return bare_result(ComponentProperties, **evidence_of(lookup))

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

    result = ComponentProperties(
        **evidence_of(lookup),
        scheme=entry.name,
        title=entry.title,
        syntax=entry.syntax,
        camel_version=catalog.version,
        prefix=prefix,
        summary=OptionCounts(len(entry.component_options), len(entry.options)),
        component_properties=(),
        endpoint_properties=(),
    )
    return selection.fitted(result, component_properties=keys, endpoint_properties=in_uris)


def _header_doc(header: Option) -> HeaderDoc:
    return HeaderDoc(
        header.name,
        header.description,
        header.java_type,
        header.group,
        header.constant_name,
        header.required,
        header.enum,
        header.deprecated,
    )


def _property_doc(option: Option, key: str | None) -> PropertyDoc:
    return PropertyDoc(
        key=key,
        name=option.name,
        kind=option.kind,
        group=option.group,
        type=option.type,
        java_type=option.java_type,
        required=option.required,
        deprecated=option.deprecated,
        secret=option.secret,
        default_value=option.default_value,
        description=option.description,
        enum_choices=option.enum,
    )
