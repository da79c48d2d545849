"""Tells whether a parsed YAML document holds Camel's routes or one of its resources."""

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from kit.routes.recognition import RESOURCE_KINDS, is_yaml_entry
from kit.routes.yaml_dsl.nodes import name_of, value_at


def resource_kind(root: Node) -> str | None:
    version, kind = value_at(root, "apiVersion"), value_at(root, "kind")
    if version is None or kind is None or not name_of(version).startswith("camel.apache.org/"):
        return None
    return name_of(kind) if name_of(kind) in RESOURCE_KINDS else None


def holds_routes(root: Node) -> bool:
    """Returns whether a document is a list of Camel's entries, or one entry that lacks its dash."""
    if isinstance(root, SequenceNode):
        return any(_is_entry(item) for item in root.value)
    if isinstance(routes := value_at(root, "routes"), SequenceNode):
        return holds_routes(routes)
    return bool(value_at(root, "route", "from", "uri") or value_at(root, "from", "steps"))


def _is_entry(item: Node) -> bool:
    if not isinstance(item, MappingNode) or not item.value:
        return False

    key, value = item.value[0]
    if value_at(value, "from", "uri") or value_at(value, "from", "steps"):
        return True
    if name_of(key) == "route" and value_at(item, "from", "uri"):
        return True
    # Whatever the keys above them are spelt as, these two together are a consumer's.
    inner = [node for _, node in value.value] if isinstance(value, MappingNode) else []
    if any({"uri", "steps"} <= _keys(node) for node in (value, *inner)):
        return True
    if isinstance(value, ScalarNode):
        # Its keys may be level with it.
        return not value.value and is_yaml_entry(name_of(key), _keys(item))

    # `from: /old` is a redirect, and no endpoint.
    consumer = value_at(value, "from")
    if isinstance(consumer, ScalarNode) and consumer.value.startswith(("/", "http")):
        return False

    first = value.value[0] if isinstance(value, SequenceNode) and value.value else value
    return len(item.value) < 4 and is_yaml_entry(name_of(key), _keys(first))


def _keys(node: Node) -> set[str]:
    return {name_of(key) for key, _ in node.value} if isinstance(node, MappingNode) else set()
