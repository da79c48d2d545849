"""Flattens application.yaml into dotted keys, as Spring Boot and Quarkus do."""

import re
from collections.abc import Iterator

import yaml

from kit.project.application import Property
from kit.sources.source import Source, UnreadableError
from kit.sources.text import COMPUTED, Text
from kit.sources.yaml_tree import compose, text_of

# Where a value starts: Maven's filtering and templates fill these in before YAML sees them.
_TEMPLATED = r"(?m)(:[ \t]+|^[ \t]*-[ \t]+)(@[\w.-]+@.*|\{\{.*)"
_FILTERED_ITEM = r"([\[,] *)(@[\w.-]+@)"
_TEMPLATE_LINE = r"(?m)^[ \t]*(\{\{|\{%)"
_MAX_KEY_LENGTH = 2000
_NULLS = ("~", "null", "Null", "NULL")


def flatten_yaml(source: Source) -> list[list[Property]]:
    """Returns the entries of each document, or none for a template with a computed structure."""
    parsed = _without_templated_values(source)
    try:
        documents = compose(parsed)
    except UnreadableError:
        if re.search(_TEMPLATE_LINE, parsed.text):
            return []
        raise

    return [
        list(_entries(document, "", text_of(document, source)))
        for document in documents
        if isinstance(document, yaml.MappingNode)
    ]


def _without_templated_values(source: Source) -> Source:
    """Replaces templated values with COMPUTED, without moving any other text."""
    if b"\0" in source.data:
        return source

    def computed(found: re.Match[str]) -> str:
        before = found.string[found.string.rfind("\n", 0, found.start()) + 1 : found.start()]
        is_in_value = ": " in before
        return found[0] if is_in_value else found[1] + COMPUTED + "\r" * found[2].endswith("\r")

    text = re.sub(_TEMPLATED, computed, source.text)
    text = re.sub(_FILTERED_ITEM, lambda item: item[1] + COMPUTED * len(item[2]), text)
    if text == source.text:
        return source
    return Source(source.path, text.encode(errors="surrogateescape"))


def _entries(node: yaml.Node, name: str, place: Text) -> Iterator[Property]:
    """Yields the properties below a node. `place` is the position of the innermost key."""
    source = place.source
    if len(name) > _MAX_KEY_LENGTH:
        cause = f"a key is longer than the limit of {_MAX_KEY_LENGTH:,} characters"
        raise UnreadableError(cause, place.line, place.column)

    if isinstance(node, yaml.MappingNode):
        for key, value in _pairs(node):
            # Quarkus writes `~` for the value of a key that also has keys below it.
            word = "" if _is_null(key) else key.value
            dot = "." if name and word and not word.startswith("[") else ""
            yield from _entries(value, name + dot + word, text_of(key, source))
    elif isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            yield from _entries(item, f"{name}[{index}]", place)
    else:
        text = text_of(node, source)
        yield Property(place.becomes(name), text.becomes("") if _is_null(node) else text)


def _pairs(node: yaml.MappingNode) -> list[tuple[yaml.ScalarNode, yaml.Node]]:
    """Returns a map's entries, and those that `<<` merges in unless the map has their keys."""
    pairs = [(key, value) for key, value in node.value if isinstance(key, yaml.ScalarNode)]
    own = [(key, value) for key, value in pairs if key.value != "<<"]
    names = {key.value for key, _ in own}

    for key, value in pairs:
        if key.value == "<<":
            for merged in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                if isinstance(merged, yaml.MappingNode):
                    new = [pair for pair in _pairs(merged) if pair[0].value not in names]
                    names.update(pair[0].value for pair in new)
                    own += new
    return own


def _is_null(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value in _NULLS
