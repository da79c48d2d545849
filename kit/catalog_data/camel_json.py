"""Reads the JSON that describes Camel's components and models, and the keys of each runtime."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec import convert, field, json

from kit.catalog_data.entries import Api, ApiMethod, Entry, Function, Kind, Option
from kit.project.binding import CAMEL_QUARKUS
from kit.record import Record
from kit.spellings import camel_case

_Object = dict[str, Any]
T = TypeVar("T")

# The fields of Entry that are not named as in Camel's JSON.
_RENAMED = {"async": "asynchronous", "lenientProperties": "lenient", "output": "takesSteps"}


class _Method(Record, frozen=True):
    signatures: tuple[str, ...] = ()
    properties: dict[str, _Object] = {}


class _Api(Record, frozen=True):
    aliases: tuple[str, ...] = ()
    methods: dict[str, _Method] = {}
    consumer_only: bool = False
    producer_only: bool = False


class _Sections(Record, frozen=True):
    options: dict[str, _Object] = field(default_factory=dict, name="properties")
    component_properties: dict[str, _Object] = {}
    headers: dict[str, _Object] = {}
    exchange_properties: dict[str, _Object] = {}
    functions: dict[str, _Object] = {}
    operators: dict[str, _Object] = {}
    apis: dict[str, _Api] = {}
    api_properties: dict[str, _Api] = {}


def read_entry(kind: Kind, name: str, data: bytes) -> Entry:
    """Returns the entry that the catalog lists as `name`, which is the name that routes use."""
    document = json.decode(data, type=dict[str, _Object])
    heading = document["model" if kind in (Kind.MODEL, Kind.APP_MODEL) else kind.value]
    sections = convert(heading if kind is Kind.BEAN else document, _Sections)
    _correct_enums(name, sections)

    fields = {_RENAMED.get(key, key): value for key, value in heading.items()} | {
        "kind": kind,
        "name": name,
        "jvmOnly": heading.get("groupId") == CAMEL_QUARKUS and not heading.get("nativeSupported"),
        "alternativeSchemes": _split(heading.get("alternativeSchemes")),
        "options": _options(sections.options),
        "componentOptions": _options(sections.component_properties),
        "headers": _options(sections.headers),
        "exchangeProperties": _options(sections.exchange_properties),
        "functions": _functions(sections.functions),
        "operators": _functions(sections.operators),
        "apis": {
            api_name: _api(api_name, api, sections.api_properties.get(api_name, _Api()))
            for api_name, api in sections.apis.items()
        },
    }
    return _converted(fields, Entry)


def read_option(name: str, fields: Mapping[str, Any]) -> Option:
    changed = {
        "name": name,
        "labels": _split(fields.get("label")),
        "defaultValue": as_text(fields.get("defaultValue")),
    }
    return _converted({**fields, **changed}, Option)


def as_text(value: object) -> str | None:
    """Returns a JSON value as it would be written in a URI."""
    return value if value is None or isinstance(value, str) else json.encode(value).decode()


def _correct_enums(name: str, sections: _Sections) -> None:
    """Corrects the lists of values that would make kit refuse a value that Camel accepts."""
    if name == "xpath" and (result_type := sections.options.get("resultType")):
        # It takes any class name, but the catalogs before 4.4 list the values of `resultQName`.
        result_type.pop("enum", None)
        result_type["type"] = "string"

    # An option's list is often written by hand and incomplete. A header of the same Java enum,
    # such as the one for the operation, lists all of its constants.
    constants = {it["javaType"]: it["enum"] for it in sections.headers.values() if "enum" in it}
    for option in (*sections.options.values(), *sections.component_properties.values()):
        java_type = option.get("javaType", "")
        if "enum" in option and java_type.startswith("org.") and java_type in constants:
            option["enum"] = list(dict.fromkeys(option["enum"] + constants[java_type]))


def _converted(fields: Mapping[str, Any], record: type[T]) -> T:
    """Treats null as a missing field. Camel 4.12 and 4.13 have it for some descriptions."""
    return convert({key: value for key, value in fields.items() if value is not None}, record)


def _split(text: object) -> list[str]:
    return [word.strip() for word in str(text).split(",") if word.strip()] if text else []


def _options(section: Mapping[str, _Object]) -> dict[str, Option]:
    return {name: read_option(name, fields) for name, fields in section.items()}


def _functions(section: Mapping[str, _Object]) -> dict[str, Function]:
    functions = {}
    for name, fields in section.items():
        params = convert(fields.get("params", []), list[_Object])
        options = [read_option(param["name"], param) for param in params]
        functions[name] = _converted(fields | {"name": name, "params": options}, Function)
    return functions


def _api(name: str, api: _Api, arguments: _Api) -> Api:
    methods = {
        method_name: ApiMethod(
            method_name,
            tuple(map(_argument_names, method.signatures)),
            _options(arguments.methods.get(method_name, _Method()).properties),
        )
        for method_name, method in api.methods.items()
    }
    aliases = tuple(alias.partition("=")[::2] for alias in api.aliases)
    return Api(name, aliases, methods, api.consumer_only, api.producer_only)


def _argument_names(signature: str) -> tuple[str, ...]:
    arguments = signature.partition("(")[2]
    # The commas of `Map<String, List<String>>` separate no arguments.
    while (simpler := re.sub(r"<[^<>]*>", "", arguments)) != arguments:
        arguments = simpler
    return tuple(re.findall(r"(\w+)\s*[,)]", arguments))


# Keys under these are named after catalog entries, so they form no fixed group.
_OPEN_PREFIXES = ("camel.component.", "camel.dataformat.", "camel.language.")

# Older catalogs call these objects and list no constants, as if the value had to be a bean.
_ENUMS = (
    "java.util.concurrent.TimeUnit",
    "org.apache.camel.ManagementMBeansLevel",
    "org.apache.camel.StartupSummaryLevel",
)

_SPRING_TYPES = {
    "java.lang.Boolean": "boolean",
    "java.lang.Double": "number",
    "java.lang.Float": "number",
    "java.lang.Integer": "integer",
    "java.lang.Long": "integer",
    "java.lang.String": "string",
    "java.time.Duration": "duration",
}


class _Group(Record, frozen=True):
    name: str
    description: str | None = None


class _Metadata(Record, frozen=True):
    properties: list[dict[str, Any]]
    groups: list[_Group] = []


class _Deprecation(Record, frozen=True):
    replacement: str = ""
    reason: str = ""


class _SpringKey(Record, frozen=True):
    name: str
    type: str = "java.lang.String"
    deprecation: _Deprecation | None = None


class _QuarkusItem(Record, frozen=True):
    """A key, or a section that holds keys, in a quarkus-config-model.json."""

    path: dict[str, Any] = {}
    items: "list[_QuarkusItem]" = []
    config_roots: "list[_QuarkusItem]" = []
    deprecation: dict[str, Any] | None = None


def read_main_groups(data: bytes) -> list[Entry]:
    metadata = json.decode(data, type=_Metadata)
    groups: dict[str, dict[str, Option]] = defaultdict(dict)
    for fields in metadata.properties:
        group, _, name = str(fields["name"]).rpartition(".")
        if fields.get("javaType") in _ENUMS and "enum" not in fields:
            fields["type"] = "enum"
        groups[group][name] = read_option(name, fields | {"kind": "property"})
    return _entries(groups, metadata)


def read_spring_groups(data: bytes) -> list[Entry]:
    """Returns the groups of a spring-configuration-metadata.json, with camelCase names."""
    metadata = json.decode(data, type=_Metadata)
    keys = [(convert(fields, _SpringKey), fields) for fields in metadata.properties]
    names = {key.name for key, _ in keys}

    groups: dict[str, dict[str, Option]] = defaultdict(dict)
    for key, fields in keys:
        group, _, dashed = key.name.rpartition(".")
        # A group that is itself a key lists the fields of a map's values, which take any name.
        is_open = group in names or key.name.startswith(_OPEN_PREFIXES)
        if group.startswith("camel.") and not is_open:
            name = camel_case(dashed)
            groups[group][name] = read_option(name, fields | _in_camel_terms(key))
    return _entries(groups, metadata)


def read_quarkus_keys(data: bytes) -> dict[str, bool]:
    """Returns each key of a quarkus-config-model.json, and whether it is deprecated."""
    keys = {}
    pending = [json.decode(data, type=_QuarkusItem)]
    for item in pending:
        pending += item.config_roots + item.items
        if "property" in item.path and not item.items:
            keys[str(item.path["property"])] = item.deprecation is not None
    return keys


def _in_camel_terms(key: _SpringKey) -> dict[str, object]:
    deprecation = key.deprecation or _Deprecation()
    replacement = deprecation.replacement and f"Use {deprecation.replacement}"
    return {
        "kind": "property",
        "label": "spring-boot",
        "type": _SPRING_TYPES.get(key.type, "object"),
        "javaType": key.type,
        "deprecated": key.deprecation is not None,
        "deprecationNote": replacement or deprecation.reason,
    }


def _entries(groups: Mapping[str, dict[str, Option]], metadata: _Metadata) -> list[Entry]:
    descriptions = {group.name: group.description or "" for group in metadata.groups}
    return [
        Entry(Kind.PROPERTY_GROUP, name, description=descriptions.get(name, ""), options=options)
        for name, options in groups.items()
    ]
