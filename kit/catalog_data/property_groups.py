"""Reads the configuration keys of Camel Main, Spring Boot and Quarkus extensions."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from msgspec import convert, json

from kit.catalog_data.camel_json import read_option
from kit.catalog_data.entries import Entry, Kind, Option
from kit.record import Record
from kit.spellings import camel_case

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
    """The groups of a spring-configuration-metadata.json, with names in Camel's own spelling."""
    metadata = json.decode(data, type=_Metadata)
    keys = [(convert(fields, _SpringKey), fields) for fields in metadata.properties]
    names = {key.name for key, _ in keys}

    groups: dict[str, dict[str, Option]] = defaultdict(dict)
    for key, fields in keys:
        group, _, dashed = key.name.rpartition(".")
        # A group that is itself a key lists the fields of a map's values, which take any name.
        if group.startswith("camel.") and not (
            group in names or key.name.startswith(_OPEN_PREFIXES)
        ):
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
