"""Reads an item of `steps`, or of the top level, that isn't a map of one known key."""

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from kit.routes.model import ParseErrorKind
from kit.routes.yaml_dsl.draft import Draft
from kit.routes.yaml_dsl.grammar import TOP_LEVEL, Holds, Shape
from kit.routes.yaml_dsl.nodes import describe, name_of
from kit.routes.yaml_dsl.repairs import Repairs


class ItemRepairs(Repairs):
    def put(self, draft: Draft, shape: Shape, item: Node) -> None:
        entries = item.value if isinstance(item, MappingNode) else []
        if not entries or not all(isinstance(key, ScalarNode) for key, _ in entries):
            self._not_an_entry(draft, shape, item)
            return

        # Options that are level with their step are read as if they were under it.
        first = next((entry for entry in entries if entry[0].value in shape.keys), entries[0])
        others = [entry for entry in entries if entry is not first]
        key, node = first
        name = self._entry_name(draft, shape, key, node)
        if name is None:
            return

        meaning = shape.keys[name]
        inside = self.grammar[meaning.shape].keys if meaning.holds is not Holds.CHILDREN else {}
        level = shape.keys.keys() - inside.keys()
        options = [entry for entry in others if entry[0].value not in level]
        if options:
            node = self._indented(name, meaning, node, options)
        self.reader.put(draft, meaning, name, key, node)

        for key, node in (entry for entry in others if entry[0].value in level):
            belongs = "in an item of its own, with '- ' before it"
            self.faults.misplaced(self.nodes.place(key), f"the item of {name}", belongs)
            self.reader.put(draft, shape.keys[key.value], key.value, key, node)

    def _not_an_entry(self, draft: Draft, shape: Shape, item: Node) -> None:
        name = name_of(item)
        at = self.nodes.place(item)
        if name in shape.keys:
            message = f"'{name}' needs a colon and its options, or `{name}: {{}}` for none"
            self.faults.add(ParseErrorKind.WRONG_TYPE, at, message)
        else:
            example = "to" if shape is self.steps else "route" if "route" in shape.keys else ""
            expected = f"a map of one key, such as '{example or next(iter(shape.keys))}'"
            found = "an empty map" if type(item) is MappingNode and not item.value else None
            self.faults.wrong_type(at, "each item", expected, found or describe(item))

        if isinstance(item, SequenceNode):
            self.reader.put_entries(draft, shape, item.value)

    def _entry_name(self, draft: Draft, shape: Shape, key: Node, node: Node) -> str | None:
        name, at = key.value, self.nodes.place(key)
        if name in shape.keys:
            return str(name)
        if meant := self._other_spelling(draft, shape, at, strict=True):
            return meant

        if not draft.name and self._is_out_of_place_at_top(draft, key, node):
            return None

        if shape is self.steps and (home := self._home_of_entry(draft, name)):
            self.faults.misplaced(at, draft.name if draft.name != "from" else "route", home)
            if name in draft.shape.keys and name != "steps":
                self.reader.put(draft, draft.shape.keys[name], name, key, node)
            return None
        return self._unknown(draft, shape, at)

    def _is_out_of_place_at_top(self, file: Draft, key: Node, node: Node) -> bool:
        name, at = key.value, self.nodes.place(key)
        if name == "routes" and isinstance(node, SequenceNode):
            self.faults.needless_wrapper(at, "the file")
            self.reader.put_entries(file, file.shape, node.value)
        # Camel builds any definition that it finds here, and drops those it has no use for.
        elif name in self.steps.keys:
            self.faults.misplaced(at, "", "in the steps of a route", tolerated=True)
        elif name in ("transformers", "validators", "rests"):
            message = f"Camel {self.faults.version} ignores '{name}' in a YAML file"
            self.faults.add(ParseErrorKind.IGNORED_CONTENT, at, message, tolerated=True)
        else:
            return False
        return True

    def _home_of_entry(self, draft: Draft, name: str) -> str | None:
        if name in draft.shape.keys:
            return "beside 'steps', without a dash"
        if name in self.grammar[TOP_LEVEL].keys:
            return "at the top level"
        return self._inside(self.steps, name)
