"""The tools that describe one data format, language or EIP."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Function, Kind
from kit.catalog_data.lookup import look_up, look_up_eip
from kit.record import Record
from kit.tools.camel.catalog_options import (
    Documentation,
    Include,
    Item,
    OptionDoc,
    OptionsFilter,
    Selection,
    evidence_of,
)
from kit.tools.camel.catalog_yaml_shapes import YamlShape, yaml_shape
from kit.tools.evidence import Quoted
from kit.tools.registry import Server, tool
from kit.tools.results import bare_result

_SECOND_PLACE = 30


class DataFormatDoc(Documentation, frozen=True, kw_only=True):
    name: str
    title: Quoted
    description: Quoted
    label: str
    deprecated: bool
    support_level: str = ""
    group_id: str = ""
    artifact_id: str = ""
    version: str = ""
    model_name: Annotated[str, Meta(description="Its key in YAML and its element in XML.")]
    options: tuple[OptionDoc, ...]


class ParameterDoc(Record, frozen=True):
    name: str
    java_type: str
    required: bool
    description: Quoted
    default_value: str | None = None


class FunctionDoc(Record, frozen=True):
    name: str
    display_name: Quoted
    group: str
    java_type: str
    description: Quoted
    ognl: bool
    params: tuple[ParameterDoc, ...] = ()
    examples: tuple[Quoted, ...] = ()
    deprecated: bool = False


class OperatorDoc(Record, frozen=True):
    name: str
    syntax: str
    description: Quoted
    deprecated: bool = False


class LanguageDoc(DataFormatDoc, frozen=True, kw_only=True):
    functions: tuple[FunctionDoc, ...] = ()
    operators: tuple[OperatorDoc, ...] = ()


class EipDoc(Documentation, frozen=True, kw_only=True):
    name: str
    title: Quoted
    description: Quoted
    label: str
    aliases: tuple[str, ...]
    deprecated: bool = False
    options: tuple[OptionDoc, ...]
    exchange_properties: tuple[str, ...] = ()
    yaml: YamlShape | None = None


@tool("camel_catalog_dataformat_doc", server=Server.CAMEL, tags=("catalog",))
def data_format_doc(
    catalog: Catalog,
    dataformat: str,
    options_filter: OptionsFilter = "",
    include_options: Include | None = None,
) -> DataFormatDoc:
    """A data format's options and dependency."""
    lookup = look_up(catalog, Kind.DATA_FORMAT, dataformat.strip())
    if (entry := lookup.entry) is None:
        return bare_result(DataFormatDoc, **evidence_of(lookup))

    selection = Selection.of(options_filter, include_options)
    result = DataFormatDoc(**evidence_of(lookup), **_heading(catalog, entry), options=())
    return selection.fitted(result, options=selection.options(entry.options))


@tool("camel_catalog_language_doc", server=Server.CAMEL, tags=("catalog",))
def language_doc(
    catalog: Catalog,
    language: str,
    options_filter: OptionsFilter = "",
    include_options: Include | None = None,
) -> LanguageDoc:
    """A language's options and dependency, and Simple's functions and operators."""
    lookup = look_up(catalog, Kind.LANGUAGE, language.strip())
    if (entry := lookup.entry) is None:
        return bare_result(LanguageDoc, **evidence_of(lookup))

    selection = Selection.of(options_filter, include_options)
    operators = [
        Item(OperatorDoc(it.name, it.operator_syntax, it.description, it.deprecated), _SECOND_PLACE)
        for it in selection.matching(entry.operators)
    ]
    return selection.fitted(
        LanguageDoc(**evidence_of(lookup), **_heading(catalog, entry), options=()),
        options=selection.options(entry.options),
        functions=[_function(it) for it in selection.matching(entry.functions)],
        operators=operators,
    )


@tool("camel_catalog_eip_doc", server=Server.CAMEL, tags=("catalog",))
def eip_doc(
    catalog: Catalog,
    eip: str,
    options_filter: OptionsFilter = "",
    include_options: Include | None = None,
) -> EipDoc:
    """An EIP's options and its shape in YAML, by name or alias."""
    lookup = look_up_eip(catalog, eip.strip())
    if (entry := lookup.entry) is None:
        return bare_result(EipDoc, **evidence_of(lookup))

    selection = Selection.of(options_filter, include_options)
    result = EipDoc(
        **evidence_of(lookup),
        name=entry.name,
        title=entry.title,
        description=entry.description,
        label=entry.label,
        aliases=entry.aliases,
        deprecated=entry.deprecated,
        options=(),
        exchange_properties=tuple(entry.exchange_properties),
        yaml=yaml_shape(catalog, entry),
    )
    return selection.fitted(result, options=selection.options(entry.options))


def _heading(catalog: Catalog, entry: Entry) -> Mapping[str, Any]:
    fields = {
        "name": entry.name,
        "title": entry.title,
        "description": entry.description,
        "label": entry.label,
        "deprecated": entry.deprecated,
        "support_level": entry.support_level,
        "model_name": entry.model_name or entry.name,
    }
    dependency = {
        "group_id": entry.group_id,
        "artifact_id": entry.artifact_id,
        "version": entry.version,
    }
    # A guessed starter or extension has no place in an answer that is otherwise proven.
    return fields if catalog.caveat else fields | dependency


def _function(function: Function) -> Item:
    parameters = tuple(
        ParameterDoc(it.name, it.java_type, it.required, it.description, it.default_value)
        for it in function.params
    )
    record = FunctionDoc(
        function.name,
        function.display_name,
        function.group,
        function.java_type,
        function.description,
        function.ognl,
        parameters,
        function.examples,
        function.deprecated,
    )
    is_everyday = function.group == "core" and not function.deprecated
    return Item(record, len(function.name) + (0 if is_everyday else _SECOND_PLACE))
