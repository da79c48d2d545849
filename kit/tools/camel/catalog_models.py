"""The tools that describe one data format, language or EIP."""

from typing import Annotated, Any

from msgspec import Meta, json

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Function, Kind
from kit.catalog_data.lookup import Lookup, look_up, look_up_eip
from kit.errors import UnavailableError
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
)
from kit.tools.evidence import Quoted
from kit.tools.examples import Example, example_of
from kit.tools.registry import Server, tool
from kit.tools.results import from_attributes

_SECOND_PLACE = 30
_STEPS = "org.apache.camel.model.ProcessorDefinition"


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
    jvm_only: JvmOnly = False
    model_name: Annotated[str, Meta(description="Its key in YAML and its element in XML.")]
    options: tuple[OptionDoc, ...]
    example: Example | None = None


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


class YamlShape(Record, frozen=True):
    step: Annotated[bool, Meta(description="It can be an item of `steps`.")]
    top_level: Annotated[bool, Meta(description="It can be an item of the file's own list.")]
    scalar: Annotated[bool, Meta(description="One string can stand for its map.")]
    keys: tuple[str, ...]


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
    example: Example | None = None


@tool("camel_catalog_dataformat_doc", server=Server.CAMEL, tags=("catalog",))
def data_format_doc(
    catalog: Catalog,
    project: Project,
    dataformat: str,
    options_filter: OptionsFilter = "",
    include_options: Include | None = None,
    dsl: Dsl | None = None,
    path: str | None = None,
) -> DataFormatDoc:
    """A data format's options and dependency, with an example."""
    lookup = look_up(catalog, Kind.DATA_FORMAT, dataformat.strip())
    entry = found_entry(lookup)

    selection = Selection.of(options_filter, include_options)
    lists = {"options": selection.options(entry.options)}
    example = example_of(entry, dsl, catalog, project, path)
    return selection.fitted(
        DataFormatDoc, entry, lists, **_heading(catalog, lookup), example=example
    )


@tool("camel_catalog_language_doc", server=Server.CAMEL, tags=("catalog",))
def language_doc(
    catalog: Catalog,
    project: Project,
    language: str,
    options_filter: OptionsFilter = "",
    include_options: Include | None = None,
    dsl: Dsl | None = None,
    path: str | None = None,
) -> LanguageDoc:
    """A language's options, dependency and example, and Simple's functions and operators."""
    lookup = look_up(catalog, Kind.LANGUAGE, language.strip())
    entry = found_entry(lookup)

    selection = Selection.of(options_filter, include_options)
    operators = [
        Item(OperatorDoc(it.name, it.operator_syntax, it.description, it.deprecated), _SECOND_PLACE)
        for it in selection.matching(entry.operators)
    ]
    functions = [_function(it) for it in selection.matching(entry.functions)]
    lists = {
        "options": selection.options(entry.options),
        "functions": functions,
        "operators": operators,
    }
    example = example_of(entry, dsl, catalog, project, path)
    return selection.fitted(LanguageDoc, entry, lists, **_heading(catalog, lookup), example=example)


@tool("camel_catalog_eip_doc", server=Server.CAMEL, tags=("catalog",))
def eip_doc(
    catalog: Catalog,
    project: Project,
    eip: str,
    options_filter: OptionsFilter = "",
    include_options: Include | None = None,
    dsl: Dsl | None = None,
    path: str | None = None,
) -> EipDoc:
    """An EIP's options, its shape in YAML and an example, by name or alias."""
    lookup = look_up_eip(catalog, eip.strip())
    entry = found_entry(lookup)

    selection = Selection.of(options_filter, include_options)
    return selection.fitted(
        EipDoc,
        entry,
        {"options": selection.options(entry.options)},
        **evidence_of(lookup),
        exchange_properties=tuple(entry.exchange_properties),
        yaml=yaml_shape(catalog, entry),
        example=example_of(entry, dsl, catalog, project, path),
    )


def _heading(catalog: Catalog, lookup: Lookup) -> dict[str, Any]:
    entry = found_entry(lookup)
    fields = evidence_of(lookup) | {"model_name": entry.model_name or entry.name}
    if catalog.caveat:
        # The starter or extension is only a guess, so a verified answer leaves it out.
        fields |= {"group_id": "", "artifact_id": "", "version": ""}
    return fields


def _function(function: Function) -> Item:
    parameters = tuple(from_attributes(ParameterDoc, each) for each in function.params)
    record = from_attributes(FunctionDoc, function, params=parameters)
    is_everyday = function.group == "core" and not function.deprecated
    return Item(record, len(function.name) + (0 if is_everyday else _SECOND_PLACE))


def yaml_shape(catalog: Catalog, model: Entry) -> YamlShape | None:
    """Returns None if the model has no YAML form, or if camel-yaml-dsl is unavailable."""
    try:
        shapes = catalog.derived("yaml-shapes", lambda: _shapes(catalog), dict[str, YamlShape])
    except UnavailableError:
        return None
    return shapes.get(model.name)


def _shapes(catalog: Catalog) -> dict[str, YamlShape]:
    root = json.decode(catalog.document("schema/camelYamlDsl.json") or b"")["items"]
    definitions = root["definitions"]
    steps = definitions[_STEPS]["properties"]
    models = catalog.summaries(Kind.MODEL)
    languages = {model.name for model in models if "language" in model.label.split(",")}

    shapes = {}
    for model in models:
        reference = steps.get(model.name) or root["properties"].get(model.name) or {}
        definition = definitions.get(reference.get("$ref", model.java_type).rpartition("/")[2])
        if definition is None:
            continue

        if item := definition.get("items", {}).get("$ref"):  # `beans` holds a list of beans.
            definition = definitions[item.rpartition("/")[2]]

        forms: list[dict[str, Any]] = [definition, *definition.get("oneOf", ())]
        keys = dict.fromkeys(key for form in forms for key in form.get("properties", ()))
        # Each language can stand for `expression`. Listing them would bury the real keys.
        implied = languages - {"expression"} if {"expression", "simple"} <= keys.keys() else set()
        shapes[model.name] = YamlShape(
            step=model.name in steps,
            top_level=model.name in root["properties"],
            scalar=any(form.get("type") == "string" for form in forms),
            keys=tuple(key for key in keys if key not in implied),
        )
    return shapes
