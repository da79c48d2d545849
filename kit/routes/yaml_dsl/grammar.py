"""The YAML DSL's structure in one Camel version, small enough to load in a millisecond.

It is compiled from camelYamlDsl.json, and amended where Camel's deserializers differ from it.
"""

from enum import IntEnum
from functools import partial
from typing import Any

import msgspec

from kit.catalog_data import behaviours
from kit.catalog_data.catalog import Catalog
from kit.errors import UnavailableError
from kit.record import Record
from kit.routes.definitions import HANDLERS, STEP_NAMES
from kit.routes.shape_errors import Family

TOP_LEVEL = "top level"
STEPS = "ProcessorDefinition"
LANGUAGES = "ExpressionDefinition"
NAMED_EXPRESSION = "ExpressionSubElementDefinition"
TEMPLATE = "RouteTemplateDefinition"


class Holds(IntEnum):
    """What stands under a key, and what becomes of it."""

    TEXT = 0
    """A scalar, which is an option."""

    VALUE = 1
    """A scalar, which is the step's own text."""

    CHILD = 2
    CHILDREN = 3
    """A list, with a child for each item."""

    TEXTS = 4
    """A list of scalars, or words, with a child for each."""

    ENTRIES = 5
    """A list of maps of one key, which names the child: `steps`, and the top level."""

    WRAPPER = 6
    """A map whose keys count as the step's own: `expression`."""

    WRAPPERS = 7
    FROM = 8
    PARAMETERS = 9
    PROPERTIES = 10
    """A map of any keys, for a bean."""


class Key(Record, frozen=True, array_like=True, gc=False):
    holds: Holds
    step: str = ""
    """The name of the step that it gives."""

    shape: str = ""
    family: Family = Family.NONE
    within: str = ""
    """The element that XML has around the children."""


class Shape(Record, frozen=True, array_like=True, gc=False):
    keys: dict[str, Key]
    inline: str = ""
    """The key that a scalar stands for: `uri` in `to: log:a`."""

    family: Family = Family.NONE
    """The kind of element that its keys choose between."""


Grammar = dict[str, Shape]


Schema = dict[str, Any]

_FAMILIES = {
    "language": Family.EXPRESSION,
    "dataformat": Family.DATA_FORMAT,
    "loadbalancer": Family.LOAD_BALANCER,
    "errorhandler": Family.ERROR_HANDLER,
    "config": Family.RESEQUENCER,
}

# The deserializers take these around the chosen element, though the schema doesn't say so.
_WRAPPERS = {
    Family.EXPRESSION: "expressionType",
    Family.DATA_FORMAT: "dataFormatType",
    Family.LOAD_BALANCER: "loadBalancerType",
    Family.RESEQUENCER: "resequencerConfig",
}

# The XML names of list items that differ from their YAML key, keyed by shape and key.
_ITEM_NAMES = {
    ("RouteTemplateDefinition", "parameters"): "templateParameter",
    ("RouteTemplateDefinition", "beans"): "templateBean",
    ("TemplatedRouteDefinition", "parameters"): STEP_NAMES["templatedRoute", "parameter"],
    ("TemplatedRouteDefinition", "beans"): STEP_NAMES["templatedRoute", "bean"],
    (TOP_LEVEL, "beans"): STEP_NAMES["", "bean"],
    ("ResponseMessageDefinition", "header"): STEP_NAMES["responseMessage", "header"],
    ("CsvDataFormat", "header"): STEP_NAMES["csv", "header"],
    ("SetHeadersDefinition", "headers"): "setHeader",
    ("SetVariablesDefinition", "variables"): "setVariable",
}

# What the models' constructors do with a scalar, where it isn't their one required option.
_INLINE = {
    "ASN1DataFormat": "unmarshalType",
    "AvroDataFormat": "instanceClass",
    "BeanDefinition": "ref",
    "CsvDataFormat": "delimiter",
    "DfdlDataFormat": "schemaUri",
    "FromDefinition": "uri",
    "InterceptFromDefinition": "uri",
    "MethodCallExpression": "ref",
    "ParquetAvroDataFormat": "unmarshalType",
    "ProtobufDataFormat": "instanceClass",
    "RollbackDefinition": "message",
    "RouteFromDefinitionDeserializer": "uri",
    "RoutingSlipDefinition": "header",
    "SamplingDefinition": "samplePeriod",
    "SetExchangePatternDefinition": "pattern",
    "SwiftMtDataFormat": "writeInJson",
    "ThriftDataFormat": "instanceClass",
    "ValueDefinition": "value",
}

# The schemas before Camel 4.3 write these acronyms as words. The loader accepts both spellings.
_ACRONYMS = {
    "enableCors": "enableCORS",
    "ignoreJaxbElement": "ignoreJAXBElement",
    "mustBeJaxbElement": "mustBeJAXBElement",
    "mutualTls": "mutualTLS",
    "shouldAppendHmac": "shouldAppendHMAC",
}

_UNLISTED_OPTIONS = {
    "KameletDefinition": "id",
    "CircuitBreakerDefinition": "inheritErrorHandler",
    "FailoverLoadBalancerDefinition": "inheritErrorHandler",
}

# Beside the languages' expressions, the keys that XML has as an element's text.
_CONTENT = frozenset({("ValueDefinition", "value"), ("UniVocityHeader", "name")})

_TEXT = Key(Holds.TEXT)


def grammar_of(catalog: Catalog) -> Grammar:
    return catalog.derived("yaml-grammar", partial(_compile, catalog), Grammar)


def _compile(catalog: Catalog) -> Grammar:
    document = catalog.document("schema/camelYamlDsl.json")
    if document is None:
        raise UnavailableError(f"camel-yaml-dsl {catalog.version} has no schema")

    top_level = msgspec.json.decode(document)["items"]
    compiler = _Compiler(top_level["definitions"])
    grammar = compiler.grammar
    compiler.compile(TOP_LEVEL, top_level)

    # Both lists take any definition that Camel knows by name, not only those in the schema.
    for name in HANDLERS:
        shape = compiler.shape_of(f"org.apache.camel.model.{name[0].upper()}{name[1:]}Definition")
        grammar[TOP_LEVEL].keys[name] = Key(Holds.CHILD, name, shape)
        grammar[STEPS].keys[name] = Key(Holds.CHILD, name, shape, Family.STEP)

    if catalog.release in behaviours.YAML_STEPS_TAKE_INHERIT_ERROR_HANDLER:
        for each in grammar.values():
            if "disabled" in each.keys:
                each.keys["inheritErrorHandler"] = _TEXT
    return grammar


def _target(schema: Schema) -> str:
    return str(schema.get("$ref", "")).rpartition("/")[2]


class _Compiler:
    def __init__(self, definitions: dict[str, Schema]) -> None:
        self.definitions = definitions
        self.grammar: Grammar = {}

    def shape_of(self, java_type: str) -> str:
        name = java_type.rpartition(".")[2]
        if name not in self.grammar:
            self.compile(name, self.definitions[java_type])
        return name

    def compile(self, name: str, schema: Schema) -> None:
        self.grammar[name] = Shape({})  # Steps hold steps.
        properties = self._properties(schema)
        if name == "PropertyExpressionDefinition":
            # The language may stand in a saga's option itself, which early schemas leave out.
            languages = self.definitions[f"org.apache.camel.model.language.{LANGUAGES}"]
            properties = self._properties(languages) | properties
        properties |= {_ACRONYMS[key]: it for key, it in properties.items() if key in _ACRONYMS}

        keys = {key: self._key(name, key, it) for key, it in properties.items()}
        if name in _UNLISTED_OPTIONS:
            keys[_UNLISTED_OPTIONS[name]] = _TEXT

        families = [key.family for key in keys.values() if key.family]
        for family in dict.fromkeys(families):
            if family in _WRAPPERS:
                keys[_WRAPPERS[family]] = Key(Holds.WRAPPER, shape=name)

        inline = _INLINE.get(name, "")
        if not inline and any(it.get("type") == "string" for it in schema.get("oneOf", ())):
            inline = next(iter(schema.get("required", ())), "expression")

        family = max(families, key=families.count, default=Family.NONE)
        self.grammar[name] = Shape(keys, inline if inline in keys else "", family)

    def _properties(self, schema: Schema) -> dict[str, Schema]:
        """Returns the properties of the schema and of all its alternatives."""
        found = self._properties(self.definitions[_target(schema)]) if "$ref" in schema else {}
        for alternative in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
            found |= self._properties(alternative)
        return found | {key: it for key, it in schema.get("properties", {}).items() if it}

    def _key(self, owner: str, key: str, schema: Schema) -> Key:
        target = _target(schema)
        if target and self.definitions[target].get("type") == "array":
            return self._list(owner, key, self.definitions[target]["items"])
        if target:
            return self._child(owner, key, target)
        if schema.get("type") == "array":
            return self._list(owner, key, schema["items"])
        if schema.get("type") == "object":
            return Key(Holds.PARAMETERS if key == "parameters" else Holds.PROPERTIES, key)

        is_content = key == "expression" and owner.endswith("Expression")
        return Key(Holds.VALUE) if is_content or (owner, key) in _CONTENT else _TEXT

    def _child(self, owner: str, key: str, target: str) -> Key:
        shape = self.shape_of(target)
        if key == "from":
            return Key(Holds.FROM, key, shape)
        if shape == LANGUAGES:
            return Key(Holds.WRAPPER, shape=shape)
        if owner == STEPS:
            return Key(Holds.CHILD, key, shape, Family.STEP)
        return Key(Holds.CHILD, key, shape, _FAMILIES.get(target.split(".")[-2], Family.NONE))

    def _list(self, owner: str, key: str, items: Schema) -> Key:
        step = _ITEM_NAMES.get((owner, key), key)
        if owner == "RouteConfigurationDefinition":
            # Each item repeats the key, which early schemas leave out.
            shape = self.shape_of(_target(items.get("properties", {}).get(key, items)))
            self.grammar[key] = Shape({key: Key(Holds.CHILD, key, shape)})
            return Key(Holds.ENTRIES, shape=key)
        if "$ref" not in items:
            return Key(Holds.TEXTS, step)

        shape = self.shape_of(_target(items))
        if shape == STEPS:
            return Key(Holds.ENTRIES, shape=shape)
        if shape == "DataFormatsDefinition":
            return Key(Holds.WRAPPERS, step, shape)
        if shape == "ValueDefinition":
            return Key(Holds.CHILDREN, "value", shape, within=key)
        return Key(Holds.CHILDREN, step, shape)
