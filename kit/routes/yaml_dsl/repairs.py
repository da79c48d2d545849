"""Says what is wrong with a key or an item that the grammar has no place for, and reads on.

Where the mistake is clear, reading goes on as if it had not been made. So it gives one fault, and
what is inside is still checked.
"""

from typing import TYPE_CHECKING

from yaml import MappingNode, Node, ScalarNode

from kit.routes.model import ParseError, ParseErrorKind
from kit.routes.shape_faults import Family, correction, quoted
from kit.routes.yaml_dsl.draft import Draft
from kit.routes.yaml_dsl.grammar import STEPS, Holds, Key, Shape
from kit.routes.yaml_dsl.nodes import Entry
from kit.sources.text import Text
from kit.spellings import camel_case

if TYPE_CHECKING:
    from kit.routes.yaml_dsl.steps import StepReader

_DASHES_DEPRECATED = (4, 3)
_DASHES_REMOVED = (4, 13)

_RENAMED = {"streamCaching": "streamCache", "routePolicy": "routePolicyRef"}


def holds_only_languages(shape: Shape) -> bool:
    return shape.family is Family.EXPRESSION and "expression" not in shape.keys


class Repairs:
    """What the repairs of keys and of items share."""

    def __init__(self, reader: "StepReader") -> None:
        self.reader = reader
        self.grammar = reader.grammar
        self.faults = reader.faults
        self.nodes = reader.nodes
        self.steps = reader.grammar[STEPS]

    def _other_spelling(
        self, draft: Draft, shape: Shape, at: Text, strict: bool = False
    ) -> str | None:
        """The key's name today, if it is written with dashes or as an older Camel had it."""
        name = camel_case(at.value)
        renamed = _RENAMED.get(name)
        if name not in shape.keys and draft.name == "route" and renamed in shape.keys:
            if name == "streamCaching":
                self.faults.deprecated(at, f"'{name}' is now called '{renamed}'", renamed)
            else:
                self.faults.unknown(at, draft.name, Family.NONE, renamed, replaceable=True)
            return renamed
        if name not in shape.keys:
            return None

        # Options still lose their dashes, but for those that hand-written deserializers read.
        by_hand = draft.name == "from" and draft.parent is not None and draft.parent.name == "route"
        strict = strict or by_hand or holds_only_languages(shape) or draft.name == "errorHandler"

        release = self.reader.catalog.release
        if strict and release >= _DASHES_REMOVED:
            message = f"Camel {self.faults.version} no longer takes '{at.value}', only '{name}'"
            self.faults.report(ParseError(ParseErrorKind.UNKNOWN_KEY, at, message, name, name))
        elif release >= _DASHES_DEPRECATED:
            self.faults.deprecated(at, f"'{at.value}' is the deprecated form of '{name}'", name)
        return name

    def _unknown(self, draft: Draft, shape: Shape, at: Text) -> str | None:
        """Reports the key, and gives the one that was meant if that is sure."""
        meant, sure = self._correction(shape, at.value)
        if meant:
            family = shape.keys[meant].family
        else:
            family = Family.NONE if shape.family in draft.chosen else shape.family
        repeats = meant in draft.options or family in draft.chosen
        self.faults.unknown(at, draft.name, family, meant, replaceable=sure and not repeats)
        if sure and not repeats:
            return meant

        draft.unread = True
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
        """The keys of the shape that could hold the name, if they are few."""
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
        self.faults.add(ParseErrorKind.MISPLACED_KEY, at, message)

        entries = []
        if isinstance(node, MappingNode):
            entries = node.value
        elif isinstance(node, ScalarNode) and node.value and shape.inline:
            entries = [(ScalarNode("", shape.inline, node.start_mark, node.start_mark), node)]
        elif node.value:
            return node
        return MappingNode("", entries + known, node.start_mark, node.end_mark)
