"""Error recovery: reports a key or an item that the grammar has no place for, and reads on.

Where the mistake is clear, reading goes on as if it had not been made. So one mistake gives one
error, and the content below it is still checked.
"""

from typing import Protocol

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from kit.catalog_data import behaviours
from kit.catalog_data.catalog import Catalog
from kit.routes.model import ParseError, ParseErrorKind
from kit.routes.shape_errors import Family, ShapeErrors, correction, quoted
from kit.routes.yaml_dsl.grammar import STEPS, TOP_LEVEL, Grammar, Holds, Key, Shape
from kit.routes.yaml_dsl.nodes import Entry, Nodes, describe, name_of
from kit.routes.yaml_dsl.step_builder import StepBuilder
from kit.sources.text import Text
from kit.spellings import camel_case

_RENAMED = {"streamCaching": "streamCache", "routePolicy": "routePolicyRef"}


def holds_only_languages(shape: Shape) -> bool:
    return shape.family is Family.EXPRESSION and "expression" not in shape.keys


class Reader(Protocol):
    """The reader of correct YAML, which recovery hands the content back to."""

    catalog: Catalog
    grammar: Grammar
    errors: ShapeErrors
    nodes: Nodes

    def read(
        self, meaning: Key, key: Node, node: Node, parent: StepBuilder | None
    ) -> StepBuilder: ...
    def fill(self, builder: StepBuilder, shape: Shape, key: Node, node: Node) -> None: ...
    def put(self, builder: StepBuilder, meaning: Key, name: str, key: Node, node: Node) -> None: ...
    def put_entries(self, builder: StepBuilder, shape: Shape, items: list[Node]) -> None: ...


class Recovery:
    """What the recovery from a wrong key and from a wrong item have in common."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.grammar = reader.grammar
        self.errors = reader.errors
        self.nodes = reader.nodes
        self.steps = reader.grammar[STEPS]

    def _other_spelling(
        self, builder: StepBuilder, shape: Shape, at: Text, strict: bool = False
    ) -> str | None:
        """Returns the key's current name, if it is written with dashes or has been renamed."""
        name = camel_case(at.value)
        renamed = _RENAMED.get(name)
        if name not in shape.keys and builder.name == "route" and renamed in shape.keys:
            if name == "streamCaching":
                self.errors.deprecated(at, f"'{name}' is now called '{renamed}'", renamed)
            else:
                self.errors.unknown(at, builder.name, Family.NONE, renamed, replaceable=True)
            return renamed
        if name not in shape.keys:
            return None

        # Camel still accepts dashes in options, except in those that hand-written code reads.
        parent_name = builder.parent.name if builder.parent else None
        by_hand = builder.name == "from" and parent_name == "route"
        strict = strict or by_hand or holds_only_languages(shape) or builder.name == "errorHandler"

        release = self.reader.catalog.release
        if strict and release in behaviours.YAML_DASHED_KEYS_REMOVED:
            message = f"Camel {self.errors.version} no longer takes '{at.value}', only '{name}'"
            self.errors.report(ParseError(ParseErrorKind.UNKNOWN_KEY, at, message, name, name))
        elif release in behaviours.YAML_DASHED_KEYS_DEPRECATED:
            self.errors.deprecated(at, f"'{at.value}' is the deprecated form of '{name}'", name)
        return name

    def _unknown(self, builder: StepBuilder, shape: Shape, at: Text) -> str | None:
        """Reports an unknown key, and returns the intended key if that is certain."""
        meant, sure = self._correction(shape, at.value)
        if meant:
            family = shape.keys[meant].family
        else:
            family = Family.NONE if shape.family in builder.chosen else shape.family
        repeats = meant in builder.options or family in builder.chosen
        self.errors.unknown(at, builder.name, family, meant, replaceable=sure and not repeats)
        if sure and not repeats:
            return meant

        builder.unread = True
        return None

    def _correction(self, shape: Shape, name: str) -> tuple[str | None, bool]:
        # The wrappers that only the deserializers know are no help as suggestions.
        known = (
            key
            for key, meaning in shape.keys.items()
            if meaning.holds is not Holds.WRAPPER or key == "expression"
        )
        return correction(name, tuple(known))

    def _inside(self, shape: Shape, name: str) -> str | None:
        """Names the keys under which `name` is valid, if there are at most two."""
        homes = [
            key
            for key, meaning in shape.keys.items()
            if meaning.holds in (Holds.CHILD, Holds.CHILDREN, Holds.FROM)
            and name in self.grammar[meaning.shape].keys
        ]
        return "in " + " or ".join(homes) if 0 < len(homes) <= 2 else None

    def _indented(self, name: str, meaning: Key, node: Node, options: list[Entry]) -> Node:
        shape = self.grammar.get(meaning.shape, Shape({}))
        known = [entry for entry in options if entry[0].value in shape.keys or not meaning.shape]
        at = self.nodes.place((known or options)[0][0])
        message = f"{quoted(at.value)} is level with '{name}': indent it, so that it is under it"
        self.errors.add(ParseErrorKind.MISPLACED_KEY, at, message)

        entries = []
        if isinstance(node, MappingNode):
            entries = node.value
        elif isinstance(node, ScalarNode) and node.value and shape.inline:
            entries = [(ScalarNode("", shape.inline, node.start_mark, node.start_mark), node)]
        elif node.value:
            return node
        return MappingNode("", entries + known, node.start_mark, node.end_mark)


class ItemRecovery(Recovery):
    """Reads an item of `steps`, or of the top level, that isn't a map of one known key."""

    def put(self, builder: StepBuilder, shape: Shape, item: Node) -> None:
        entries = item.value if isinstance(item, MappingNode) else []
        if not entries or not all(isinstance(key, ScalarNode) for key, _ in entries):
            self._not_an_entry(builder, shape, item)
            return

        # Options that are level with their step are read as if they were under it.
        first = next((entry for entry in entries if entry[0].value in shape.keys), entries[0])
        others = [entry for entry in entries if entry is not first]
        key, node = first
        name = self._entry_name(builder, shape, key, node)
        if name is None:
            return

        meaning = shape.keys[name]
        inside = self.grammar[meaning.shape].keys if meaning.holds is not Holds.CHILDREN else {}
        level = shape.keys.keys() - inside.keys()
        options = [entry for entry in others if entry[0].value not in level]
        if options:
            node = self._indented(name, meaning, node, options)
        self.reader.put(builder, meaning, name, key, node)

        for key, node in (entry for entry in others if entry[0].value in level):
            belongs = "in an item of its own, with '- ' before it"
            self.errors.misplaced(self.nodes.place(key), f"the item of {name}", belongs)
            self.reader.put(builder, shape.keys[key.value], key.value, key, node)

    def _not_an_entry(self, builder: StepBuilder, shape: Shape, item: Node) -> None:
        name = name_of(item)
        at = self.nodes.place(item)
        if name in shape.keys:
            message = f"'{name}' needs a colon and its options, or `{name}: {{}}` for none"
            self.errors.add(ParseErrorKind.WRONG_TYPE, at, message)
        else:
            example = "to" if shape is self.steps else "route" if "route" in shape.keys else ""
            expected = f"a map of one key, such as '{example or next(iter(shape.keys))}'"
            found = "an empty map" if type(item) is MappingNode and not item.value else None
            self.errors.wrong_type(at, "each item", expected, found or describe(item))

        if isinstance(item, SequenceNode):
            self.reader.put_entries(builder, shape, item.value)

    def _entry_name(self, builder: StepBuilder, shape: Shape, key: Node, node: Node) -> str | None:
        name, at = key.value, self.nodes.place(key)
        if name in shape.keys:
            return str(name)
        if meant := self._other_spelling(builder, shape, at, strict=True):
            return meant

        if not builder.name and self._is_out_of_place_at_top(builder, key, node):
            return None

        if shape is self.steps and (home := self._home_of_entry(builder, name)):
            self.errors.misplaced(at, builder.name if builder.name != "from" else "route", home)
            if name in builder.shape.keys and name != "steps":
                self.reader.put(builder, builder.shape.keys[name], name, key, node)
            return None
        return self._unknown(builder, shape, at)

    def _is_out_of_place_at_top(self, file: StepBuilder, key: Node, node: Node) -> bool:
        name, at = key.value, self.nodes.place(key)
        if name == "routes" and isinstance(node, SequenceNode):
            self.errors.needless_wrapper(at, "the file")
            self.reader.put_entries(file, file.shape, node.value)
        # Camel builds any definition that it finds here, and drops those it has no use for.
        elif name in self.steps.keys:
            self.errors.misplaced(at, "", "in the steps of a route", tolerated=True)
        elif name in ("transformers", "validators", "rests"):
            message = f"Camel {self.errors.version} ignores '{name}' in a YAML file"
            self.errors.add(ParseErrorKind.IGNORED_CONTENT, at, message, tolerated=True)
        else:
            return False
        return True

    def _home_of_entry(self, builder: StepBuilder, name: str) -> str | None:
        if name in builder.shape.keys:
            return "beside 'steps', without a dash"
        if name in self.grammar[TOP_LEVEL].keys:
            return "at the top level"
        return self._inside(self.steps, name)
