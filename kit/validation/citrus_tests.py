"""Walks a Citrus YAML test as Citrus's loader does, and finds what the loader would refuse."""

import re
from collections.abc import Iterable, Iterator, Sequence

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from kit.catalog_data.citrus.entries import TEST, Form, Grammar, Shape
from kit.routes.shape_errors import correction, quoted
from kit.routes.yaml_dsl.nodes import Entry, describe, name_of
from kit.secrets.names import is_secret_name
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text
from kit.sources.yaml_syntax import UncheckableError
from kit.sources.yaml_tree import compose, text_of
from kit.spellings import camel_case
from kit.validation.report import Level
from kit.validation.rule import Finding

_INTEGER = r"[-+]?(0b[01_]+|0x[0-9a-fA-F_]+|[0-9][0-9_:]*)"
_BOOLEANS = ("true", "false", "yes", "no", "on", "off")

# Their setters take a null, which is what SnakeYAML makes of any other word.
_NULLABLE_BOOLEANS = ("fork", "headerIgnoreCase", "mtomEnabled", "schemaValidation")

_EXPECTED = {
    Form.TEXT: "text",
    Form.INTEGER: "a whole number",
    Form.BOOLEAN: "true or false",
    Form.LIST: "a list",
    Form.MAP: "a map",
    Form.BEAN: "a map",
    Form.ACTION: "an action",
}
_NODE_TYPES = {
    Form.LIST: SequenceNode,
    Form.MAP: MappingNode,
    Form.BEAN: MappingNode,
    Form.ACTION: MappingNode,
}
_MAX_LISTED = 8


class CitrusTest:
    def __init__(
        self, source: Source, grammar: Grammar, version: str, own_actions: Iterable[str]
    ) -> None:
        self._source = source
        self._grammar = grammar
        self._citrus = f"Citrus {version}"
        self._own_actions = {camel_case(name.replace(".", "-")) for name in own_actions}

    def findings(self) -> Iterator[Finding]:
        try:
            documents = compose(self._source)
            if not documents:
                raise UnreadableError("it is empty")
        except UnreadableError as error:
            at = Text("", self._source, error.line, error.column, error.line)
            level = Level.UNVERIFIED if isinstance(error, UncheckableError) else None
            yield Finding(at, f"the file can't be read: {error.cause}", level=level)
            return

        yield from self._value(documents[0], self._grammar[TEST], "a test", documents[0])
        if len(documents) > 1:
            message = "this is a second YAML document, and Citrus reads files of only one"
            yield Finding(self._at(documents[1]), message)

    def _at(self, node: Node) -> Text:
        return text_of(node, self._source)

    def _value(self, node: Node, shape: Shape, owner: str, place: Node) -> Iterator[Finding]:
        """`owner` names the value in messages. `place` is its key, or the value if it has none."""
        if not _suits(node, shape):
            verb = "must be" if place is node else "takes"
            message = f"{owner} {verb} {_EXPECTED[shape.form]}, not {describe(node)}"
            if shape.form is Form.ACTION and place is node:
                message = f"an action is a name with a colon and a map below, not {describe(node)}"
            yield Finding(self._at(place), message, self._advice(node, shape), subject=owner)
        elif shape.form is Form.ANYTHING or _is_null(node):
            return
        elif isinstance(node, ScalarNode):
            yield from self._scalar(self._at(node), shape, owner)
        elif shape.form is Form.LIST:
            for item in node.value:
                each = f"an item of {owner}"
                yield from self._value(item, self._grammar[shape.item], each, item)
        elif shape.form is Form.MAP:
            for key, value in _entries(node):
                yield from self._value(value, self._grammar[shape.item], quoted(name_of(key)), key)
        else:
            yield from self._bean(node, shape, owner)
            yield from self._overridden(node, shape)

    def _advice(self, node: Node, shape: Shape) -> str | None:
        if shape.form is Form.LIST:
            return "put '- ' before each item"
        if shape.form in _NODE_TYPES and isinstance(node, SequenceNode):
            return "leave out the '- ' before its keys"
        if shape.form is Form.TEXT and getattr(node, "flow_style", False):
            return "put it in quotes"
        return _listed_keys(shape) if shape.form is Form.BEAN else None

    def _scalar(self, at: Text, shape: Shape, owner: str) -> Iterator[Finding]:
        if shape.choices and at.value not in shape.choices:
            near, is_sure = correction(at.value, shape.choices)
            message = f"{owner} takes one of {_few(shape.choices)} in {self._citrus}"
            yield Finding(at, message, near, near if is_sure else None, subject=owner)
            return

        is_wrong = {
            Form.INTEGER: re.fullmatch(_INTEGER, at.value) is None,
            Form.BOOLEAN: at.value.lower() not in _BOOLEANS,
        }
        if is_wrong.get(shape.form):
            why = ": Citrus resolves no variable here" if "${" in at.value else ""
            level = Level.WARNING if owner.strip("'") in _NULLABLE_BOOLEANS else None
            message = f"{owner} takes {_EXPECTED[shape.form]}{why}"
            yield Finding(at, message, level=level, subject=owner)

    def _bean(self, node: Node, shape: Shape, owner: str) -> Iterator[Finding]:
        entries = [(camel_case(name_of(key)), key, value) for key, value in _entries(node)]
        written = {name: value for name, _, value in entries if name in shape.keys}
        blamed: set[str] = set()

        for name, key, value in entries:
            index = shape.keys.get(name, shape.unlisted.get(name))
            if index is not None:
                yield from self._value(value, self._grammar[index], quoted(name), key)
            elif shape.form is Form.ACTION and name in self._own_actions:
                continue
            elif holders := self._holders(name, value, shape, written):
                # One wrong indentation, or one missing line, displaces several keys.
                if blamed.isdisjoint(holders):
                    yield self._displaced(key, holders, written)
                blamed.update(holders)
            else:
                yield from self._unknown(key, value, shape, owner, written)

    def _holders(self, name: str, value: Node, shape: Shape, written: dict[str, Node]) -> list[str]:
        """Returns the keys of the shape under which an unknown key probably belongs."""
        holders = [key for key, index in shape.keys.items() if name in self._keys_below(index)]
        beside = [key for key in holders if key in written]
        if emptied := [key for key in beside if _is_null(written[key])]:
            return emptied[:1]
        if self._correction(name, value, shape)[1]:
            return []
        return beside if beside or shape.form is Form.ACTION else holders

    def _keys_below(self, index: int) -> dict[str, int]:
        shape = self._grammar[index]
        return self._grammar[shape.item].keys if shape.form is Form.LIST else shape.keys

    def _displaced(self, key: Node, holders: list[str], written: dict[str, Node]) -> Finding:
        named = " or ".join(map(quoted, holders)) if len(holders) < 3 else f"one of {_few(holders)}"
        advice = "indent it further" if holders[0] in written else None
        name = name_of(key)
        return Finding(self._at(key), f"{quoted(name)} belongs under {named}", advice, subject=name)

    def _correction(self, name: str, value: Node, shape: Shape) -> tuple[str | None, bool]:
        """A correction is only sure if the value suits it: `path: /` is not a typo of `PATCH`."""
        near, is_sure = correction(name, tuple(shape.keys))
        return near, bool(near and is_sure and _suits(value, self._grammar[shape.keys[near]]))

    def _unknown(
        self, key: Node, value: Node, shape: Shape, owner: str, written: dict[str, Node]
    ) -> Iterator[Finding]:
        name = name_of(key)
        near, is_sure = self._correction(name, value, shape)
        if shape.form is not Form.ACTION:
            message = f"{owner} has no key {quoted(name)} in {self._citrus}"
        elif written and not is_sure:
            action = next(iter(written))
            message = (
                f"{quoted(name)} is neither an action nor a key of '{action}' in {self._citrus}"
            )
        else:
            message = f"{self._citrus} has no action {quoted(name)}"

        if near and is_secret_name(near) and isinstance(value, ScalarNode) and value.value:
            # Under a misspelt key, nothing else would be sure to mask the value.
            yield Finding(self._at(value), message, near, subject=near, secret=True)
            return

        advice = near or _listed_keys(shape)
        yield Finding(self._at(key), message, advice, near if is_sure else None, subject=name)
        if near and is_sure:
            yield from self._value(value, self._grammar[shape.keys[near]], quoted(near), key)

    def _overridden(self, node: Node, shape: Shape) -> Iterator[Finding]:
        """The loader silently keeps only the last of two equal keys, or of two actions."""
        seen: dict[str, str] = {}
        for key, _ in node.value:
            name = camel_case(name_of(key))
            slot = "" if shape.form is Form.ACTION else name
            if name not in shape.keys:
                continue
            if slot in seen:
                message = f"'{name}' replaces the '{seen[slot]}' above it, which Citrus ignores"
                advice = "put '- ' before it" if shape.form is Form.ACTION else None
                yield Finding(self._at(key), message, advice, level=Level.WARNING, subject=name)
                return
            seen[slot] = name


def _suits(node: Node, shape: Shape) -> bool:
    """Whether the node is the kind of value that the shape expects: text, a list or a map."""
    if shape.form is Form.ANYTHING or _is_null(node):
        return True
    is_shorthand = shape.takes_text and isinstance(node, ScalarNode)
    return is_shorthand or isinstance(node, _NODE_TYPES.get(shape.form, ScalarNode))


def _few(names: Sequence[str]) -> str:
    return ", ".join(names[:_MAX_LISTED]) + (", ..." if len(names) > _MAX_LISTED else "")


def _listed_keys(shape: Shape) -> str | None:
    return f"its keys are {', '.join(shape.keys)}" if 0 < len(shape.keys) <= _MAX_LISTED else None


def _is_null(node: Node) -> bool:
    is_plain = isinstance(node, ScalarNode) and not node.style
    return is_plain and node.value in ("", "~", "null", "Null", "NULL")


def _entries(node: Node) -> Iterator[Entry]:
    """Yields the entries of a map, including those that `<<` merges in."""
    for key, value in node.value:
        merged = value.value if isinstance(value, SequenceNode) else [value]
        if name_of(key) == "<<" and all(isinstance(each, MappingNode) for each in merged):
            yield from (entry for each in merged for entry in _entries(each))
        else:
            yield key, value
