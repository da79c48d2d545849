"""Reads what a Kamelet's document says about its use: its name, type and parameters."""

import yaml

from kit.catalog_data.entries import Kamelet, Option
from kit.sources.source import Source
from kit.sources.yaml_tree import compose

_ANNOTATION = "camel.apache.org/kamelet."
_JAVA_TYPES = {"boolean": "boolean", "integer": "long", "number": "double"}


def read_kamelets(source: Source) -> list[Kamelet]:
    """Returns the Kamelets among a file's documents. Raises UnreadableError for invalid YAML."""
    return [kamelet for node in compose(source) if (kamelet := kamelet_of(node))]


def kamelet_of(document: yaml.Node) -> Kamelet | None:
    """Returns None unless the document is a named Kamelet. Malformed parts are left out."""
    root = _mapping(document)
    metadata = _mapping(root.get("metadata"))
    name = _text(metadata.get("name"))
    if _text(root.get("kind")) != "Kamelet" or not name:
        return None

    annotations = _mapping(metadata.get("annotations"))
    spec = _mapping(root.get("spec"))
    definition = _mapping(spec.get("definition"))
    required = set(_texts(definition.get("required")))
    return Kamelet(
        name=name,
        type=_text(_mapping(metadata.get("labels")).get(f"{_ANNOTATION}type")) or "",
        title=_text(definition.get("title")) or "",
        description=_text(definition.get("description")) or "",
        support_level=_text(annotations.get(f"{_ANNOTATION}support.level")) or "",
        deprecated=_text(annotations.get(f"{_ANNOTATION}deprecated")) == "true",
        options={
            key: _option(key, _mapping(schema), key in required)
            for key, schema in _mapping(definition.get("properties")).items()
        },
        dependencies=_texts(spec.get("dependencies")),
    )


def _option(name: str, schema: dict[str, yaml.Node], required: bool) -> Option:
    json_type = _text(schema.get("type")) or "string"
    return Option(
        name=name,
        kind="parameter",
        type=json_type,
        java_type=_JAVA_TYPES.get(json_type, "java.lang.String"),
        required=required,
        default_value=_text(schema.get("default")),
        enum=_texts(schema.get("enum")),
        deprecated=_text(schema.get("deprecated")) == "true",
        secret=_text(schema.get("format")) == "password",
        description=_text(schema.get("description")) or "",
        example=_text(schema.get("example")),
    )


def _mapping(node: yaml.Node | None) -> dict[str, yaml.Node]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {key.value: value for key, value in pairs if isinstance(key, yaml.ScalarNode)}


def _texts(node: yaml.Node | None) -> tuple[str, ...]:
    items = node.value if isinstance(node, yaml.SequenceNode) else ()
    return tuple(item.value for item in items if isinstance(item, yaml.ScalarNode))


def _text(node: yaml.Node | None) -> str | None:
    return node.value if isinstance(node, yaml.ScalarNode) else None
