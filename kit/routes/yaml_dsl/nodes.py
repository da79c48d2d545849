"""Takes text, lists and maps from YAML nodes, and reports a node of the wrong type."""

import re
from collections.abc import Container, Iterator

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from kit.routes.definitions import STEP_NAMES
from kit.routes.model import Parameter, ParseError, ParseErrorKind, Step
from kit.routes.shape_errors import ShapeErrors, quoted
from kit.sources.source import Source
from kit.sources.text import COMPUTED, Text
from kit.sources.yaml_tree import text_of

Entry = tuple[Node, Node]

# Camel appends to these, where any other repeated key replaces the earlier one.
_LISTS = frozenset({"steps", "get", "post", "put", "delete", "patch", "head"})
_COLLECTIONS = frozenset({"securityDefinitions", "transformers", "validators", "dataFormats"})


def describe(node: Node) -> str:
    if isinstance(node, ScalarNode):
        return "text" if node.value else "an empty value"
    return "a list" if isinstance(node, SequenceNode) else "a map"


def name_of(key: Node) -> str:
    return key.value if isinstance(key, ScalarNode) else ""


def is_placeholder(node: Node) -> bool:
    """Returns whether a node is an unquoted `{{name}}`, which YAML reads as nested maps."""
    return (
        type(node) is MappingNode
        and len(node.value) == 1
        and type(node.value[0][0]) is MappingNode
        and node.start_mark.line == node.end_mark.line
    )


def value_at(node: Node | None, *path: str) -> Node | None:
    for name in path:
        entries = node.value if isinstance(node, MappingNode) else ()
        node = next((value for key, value in entries if key.value == name), None)
    return node


class Nodes:
    def __init__(self, source: Source, errors: ShapeErrors) -> None:
        self.source = source
        self.errors = errors

    def place(self, node: Node) -> Text:
        return text_of(node, self.source)

    def wrong_type(self, key: Node, expected: str, node: Node) -> None:
        self.errors.wrong_type(self.place(key), quoted(name_of(key)), expected, describe(node))

    def text(self, key: Node, node: Node) -> Text:
        if isinstance(node, ScalarNode):
            return text_of(node, self.source)
        if placeholder := self._unquoted_placeholder(node):
            return placeholder
        self.wrong_type(key, "text", node)
        return self.place(node).becomes(COMPUTED)

    def _unquoted_placeholder(self, node: Node) -> Text | None:
        if not is_placeholder(node):
            return None
        start = node.start_mark
        line = "".join(self.source.lines[start.line : start.line + 1])
        at = self.place(node).becomes(line[start.column : node.end_mark.column])
        message = "a value that starts with '{{' needs quotes, or YAML reads it as a map"
        replacement = None if re.search(r'["\\]', at.value) else f'"{at.value}"'
        self.errors.report(ParseError(ParseErrorKind.WRONG_TYPE, at, message, None, replacement))
        return at

    def items(self, key: Node, node: Node) -> list[Node]:
        """Returns a list's items. A map counts as one item whose dash is missing."""
        if isinstance(node, SequenceNode):
            return list(node.value)
        self.wrong_type(key, "a list, with '- ' before each item", node)
        return [node] if isinstance(node, MappingNode) else []

    def entries(self, key: Node, node: Node, kept: Container[str] = ()) -> list[Entry]:
        """Returns a map's entries. A repeated key replaces the earlier one, unless it is `kept`."""
        if type(node) is MappingNode:
            return self._distinct(name_of(key), node.value, kept)

        self.wrong_type(key, "a map", node)
        items = node.value if isinstance(node, SequenceNode) else ()
        merged = [entry for item in items if isinstance(item, MappingNode) for entry in item.value]
        return [entry for entry in merged if isinstance(entry[0], ScalarNode)]

    def _distinct(self, owner: str, entries: list[Entry], kept: Container[str]) -> list[Entry]:
        distinct: dict[object, Entry] = {}
        for key, value in entries:
            if not isinstance(key, ScalarNode):
                self.errors.wrong_type(self.place(key), owner, "text as keys", describe(key))
            elif key.value not in distinct:
                distinct[key.value] = key, value
            elif key.value in kept:
                distinct[key] = key, value
            elif distinct[key.value][1].value == "" and not isinstance(value, ScalarNode):
                # Camel stops at the empty one, before it meets this.
                self.errors.repeated(self.place(key), owner, refused=True)
                distinct[key.value] = key, value
            else:
                adds_up = key.value in _LISTS or owner in _COLLECTIONS
                self.errors.repeated(self.place(key), owner, adds_up)
                distinct[key if adds_up else key.value] = key, value
        return list(distinct.values())

    def parameters(self, key: Node, node: Node, nested: bool) -> Iterator[Parameter]:
        """Yields endpoint options. The keys of a nested map are named `option.key`."""
        for name, value in self.entries(key, node):
            at = self.place(name)
            if nested and type(value) is MappingNode and not is_placeholder(value):
                for inner in self.parameters(name, value, nested):
                    whole_name = inner.name.becomes(f"{at.value}.{inner.name.value}")
                    yield Parameter(whole_name, inner.value)
            else:
                yield Parameter(at, self.text(name, value))

    def properties(self, key: Node, node: Node, name: str = "properties") -> Step:
        """Reads a bean's `properties` or `constructors` into the elements that XML has for them."""
        is_constructors = name == "constructors"
        child = "constructor" if is_constructors else STEP_NAMES["properties", "property"]

        children = []
        for inner, value in self.entries(key, node):
            at = self.place(inner)
            options = {"index" if is_constructors else "key": at}
            if type(value) is MappingNode and not is_placeholder(value):
                children.append(Step(child, at, options, (self.properties(inner, value),)))
            else:
                children.append(Step(child, at, options | {"value": self.text(inner, value)}))
        return Step(name, self.place(key), {}, tuple(children))
