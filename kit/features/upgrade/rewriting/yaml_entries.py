"""Adds, removes and moves the entries of YAML maps, in the layout that the file has."""

from functools import lru_cache

import yaml

from kit.features.upgrade.rewriting.edits import Edit, Edits, Position, inserted, without_lines
from kit.record import Record
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text
from kit.sources.yaml_tree import compose, text_of


class YamlEntry(Record, frozen=True, eq=False):
    source: Source
    map: yaml.MappingNode
    pair: tuple[yaml.Node, yaml.Node]
    parent: "YamlEntry | None"

    @property
    def key(self) -> yaml.Node:
        return self.pair[0]

    @property
    def value(self) -> yaml.Node:
        return self.pair[1]

    @property
    def name(self) -> Text:
        return text_of(self.key, self.source)

    def children(self) -> "list[YamlEntry]":
        """Returns the entries of the value, or none if that is not a map."""
        if not isinstance(self.value, yaml.MappingNode):
            return []
        return [YamlEntry(self.source, self.value, pair, self) for pair in self.value.value]

    def sibling(self, name: str) -> "YamlEntry | None":
        pairs = (pair for pair in self.map.value if pair[0].value == name)
        return next((YamlEntry(self.source, self.map, it, self.parent) for it in pairs), None)

    @property
    def last_line(self) -> int:
        """The line on which the value ends. The node of a block ends only at the next key."""
        node = self.value
        while isinstance(node, yaml.CollectionNode) and not node.flow_style:
            node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
        line, column = _end(node)
        return max(line - (column == 1), _start(self.key)[0])


def is_yaml(source: Source) -> bool:
    return source.path.suffix in (".yaml", ".yml")


def entry_at(at: Text) -> YamlEntry | None:
    """Returns the entry whose key, or whose scalar value, has the text."""
    literal = at.whole or at
    return _entries(at.source).get((literal.line, literal.column))


@lru_cache(maxsize=4)
def _entries(source: Source) -> dict[Position, YamlEntry]:
    try:
        waiting: list[tuple[yaml.Node, YamlEntry | None]] = [(it, None) for it in compose(source)]
    except UnreadableError:
        return {}

    found: dict[Position, YamlEntry] = {}
    for node, parent in waiting:
        if isinstance(node, yaml.SequenceNode):
            waiting += ((item, parent) for item in node.value)
        for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
            assert isinstance(node, yaml.MappingNode)
            if _start(value) < _start(key):
                continue  # It is an alias, and an edit at its anchor would change other places.
            found[_start(key)] = entry = YamlEntry(source, node, (key, value), parent)
            if isinstance(value, yaml.ScalarNode):
                found.setdefault(_start(value), entry)
            waiting.append((value, entry))
    return found


def added_beside(entry: YamlEntry, text: str) -> Edits:
    """Adds an entry such as `name: value` at the end of the entry's map."""
    source = entry.source
    last = YamlEntry(source, entry.map, entry.map.value[-1], entry.parent)
    if _start(last.value) < _start(last.key):
        return ()
    if entry.map.flow_style:
        return inserted(source, _end(last.value), f", {text}")

    return inserted(source, _end_of_block(last), f"\n{' ' * entry.key.start_mark.column}{text}")


def added_below(entry: YamlEntry, text: str) -> Edits:
    """Adds an entry to the map that is the entry's value."""
    if children := entry.children():
        return added_beside(children[0], text)
    if isinstance(entry.value, yaml.MappingNode):
        return (Edit(entry.source, _start(entry.value), _end(entry.value), f"{{{text}}}"),)
    return ()


def removed(entry: YamlEntry) -> Edits:
    source, pairs, (line, column) = entry.source, entry.map.value, _start(entry.key)
    index = next(at for at, pair in enumerate(pairs) if pair[0] is entry.key)
    if len(pairs) == 1:
        if entry.map.flow_style:
            return (Edit(source, (line, column), _end(entry.value), ""),)
        return (Edit(source, (line, column), _end_of_block(entry), "{}"),)

    if not entry.map.flow_style and not source.lines[line - 1][: column - 1].strip():
        return without_lines(source, line, entry.last_line)
    if index + 1 < len(pairs):
        return (Edit(source, (line, column), _start(pairs[index + 1][0]), ""),)
    return (Edit(source, _end(pairs[index - 1][1]), _end(entry.value), ""),)


def unwrapped(entry: YamlEntry, inner: str) -> Edits:
    """Turns `name: {inner: value}` into `name: value`, if the map has no other entry."""
    children = entry.children()
    if len(children) != 1 or children[0].key.value != inner:
        return ()
    value = children[0].value
    if not isinstance(value, yaml.ScalarNode) or _start(value)[0] != _end(value)[0]:
        return ()

    opening = Edit(entry.source, _end(entry.key), _start(value), ": ")
    closing = Edit(entry.source, _end(value), _end(entry.value), "")
    return (opening, closing) if children[0].map.flow_style else (opening,)


def joined(entry: YamlEntry) -> Edits:
    """Turns a list of words into one text with commas."""
    if not isinstance(entry.value, yaml.SequenceNode):
        return ()
    items = entry.value.value
    words = [item.value for item in items if isinstance(item, yaml.ScalarNode)]
    if not words or len(words) < len(items) or any(set(it) & set(',"\\\n') for it in words):
        return ()
    end = _end(entry.value if entry.value.flow_style else items[-1])
    return (Edit(entry.source, _end(entry.key), end, f': "{",".join(words)}"'),)


def merged_into(entry: YamlEntry, other: YamlEntry) -> Edits:
    """Moves the lines below one key of a block to the end of those below another key."""
    own, theirs = entry.children(), other.children()
    if not (own and theirs) or any(it.map.flow_style for it in (entry, own[0], theirs[0])):
        return ()
    if {it.key.value for it in own} & {it.key.value for it in theirs}:
        return ()

    source, first = entry.source, _start(entry.key)[0]
    indent, wanted = (" " * it[0].key.start_mark.column for it in (own, theirs))
    lines = source.lines[first : entry.last_line]
    moved = "".join(f"\n{it and wanted + it.removeprefix(indent)}" for it in lines)
    return without_lines(source, first, entry.last_line) + inserted(
        source, _end_of_block(other), moved
    )


def _end_of_block(entry: YamlEntry) -> Position:
    return entry.last_line, len(entry.source.lines[entry.last_line - 1]) + 1


def _start(node: yaml.Node) -> Position:
    return node.start_mark.line + 1, node.start_mark.column + 1


def _end(node: yaml.Node) -> Position:
    return node.end_mark.line + 1, node.end_mark.column + 1
