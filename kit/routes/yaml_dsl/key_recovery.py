"""Reads a map with keys that are unknown, repeated or out of place, or what isn't a map."""

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from kit.routes.definitions import is_endpoint_option
from kit.routes.model import Parameter, ParseErrorKind
from kit.routes.shape_errors import Family
from kit.routes.yaml_dsl.grammar import LANGUAGES, STEPS, Holds, Key, Shape
from kit.routes.yaml_dsl.nodes import Entry, name_of
from kit.routes.yaml_dsl.recovery import Recovery, holds_only_languages
from kit.routes.yaml_dsl.step_builder import StepBuilder


def _first_key(node: Node) -> str:
    """Returns the first key in a list of maps, or "" for any other node."""
    first = node.value[0] if isinstance(node, SequenceNode) and node.value else None
    return name_of(first.value[0][0]) if isinstance(first, MappingNode) and first.value else ""


class KeyRecovery(Recovery):
    def fill(self, builder: StepBuilder, shape: Shape, key: Node, node: Node) -> None:
        """Reads what should be a map of known and distinct keys, and isn't."""
        if type(node) is not MappingNode and _first_key(node) not in shape.keys:
            self._not_a_map(builder, shape, key, node)
            return

        if type(node) is MappingNode:
            node = MappingNode("", self._regrouped(shape, node.value))

        # A repeated language is a second expression, which is an error and not a warning.
        kept = self.grammar[LANGUAGES].keys if shape.family is Family.EXPRESSION else ()
        entries = self.nodes.entries(key, node, kept)
        for name, value in entries:
            if meaning := shape.keys.get(name.value):
                self.reader.put(builder, meaning, name.value, name, value)
        for name, value in entries:
            if name.value not in shape.keys:
                self._stray_key(builder, shape, name, value)

    def _not_a_map(self, builder: StepBuilder, shape: Shape, key: Node, node: Node) -> None:
        if "steps" in shape.keys and _first_key(node) in self.steps.keys:
            self.nodes.wrong_type(key, "a map, with its steps under 'steps'", node)
            self.reader.put_entries(builder, self.steps, node.value)
            return

        if holds_only_languages(shape):
            expected = "a language, such as `simple:` or `constant:`"
        elif node.value == "" and shape.keys and not shape.family:
            expected = f"a map (write `{key.value}: {{}}` for one without options)"
        else:
            expected = "text or a map" if shape.inline else "a map"
        self.nodes.wrong_type(key, expected, node)
        builder.unread = True

    def _regrouped(self, shape: Shape, entries: list[Entry]) -> list[Entry]:
        """Moves keys under the empty key that they follow, if they can only belong there."""
        groups: list[tuple[Entry, list[Entry]]] = []
        seen = set()
        for entry in entries:
            name = name_of(entry[0])
            is_stray = name not in shape.keys or name in seen
            if groups and self._takes(shape, groups[-1][0], name) and (is_stray or groups[-1][1]):
                groups[-1][1].append(entry)
            else:
                groups.append((entry, []))
                seen.add(name)

        return [
            (key, self._indented(key.value, shape.keys[key.value], node, inner) if inner else node)
            for (key, node), inner in groups
        ]

    def _takes(self, shape: Shape, entry: Entry, name: str) -> bool:
        meaning = shape.keys.get(name_of(entry[0]))
        if meaning is None or entry[1].value != "":
            return False
        if meaning.holds in (Holds.PARAMETERS, Holds.PROPERTIES):
            return bool(name) and name not in shape.keys
        has_shape = meaning.holds in (Holds.CHILD, Holds.FROM)
        return has_shape and name in self.grammar[meaning.shape].keys

    def _stray_key(self, builder: StepBuilder, shape: Shape, key: Node, node: Node) -> None:
        name, at = key.value, self.nodes.place(key)
        if name == "uri" and builder.name in ("enrich", "pollEnrich"):
            self.errors.misplaced(at, builder.name, "in an expression, such as `constant:`")
            builder.unread = True
            return

        meant = self._other_spelling(builder, shape, at)
        # A list under `step` is a typo for `steps`, though there is an EIP of that name.
        is_typo = name == "step" and isinstance(node, SequenceNode)
        if not meant and (is_typo or not self._misplaced(builder, shape, key, node)):
            meant = self._unknown(builder, shape, at)
        if meant and (meant not in builder.options or "-" in name):
            self.reader.put(builder, shape.keys[meant], meant, key, node)

    def _wrapped_language(self, builder: StepBuilder, shape: Shape, key: Node, node: Node) -> None:
        """Camel takes any number of `expression:` around a language, unlike its schema."""
        if type(node) is MappingNode:
            self.reader.fill(builder, shape, key, node)
        else:
            at = self.nodes.place(key)
            self.errors.misplaced(at, "expression", "in a language, such as simple")

    def _misplaced(self, builder: StepBuilder, shape: Shape, key: Node, node: Node) -> bool:
        """Reports a key that is right for a place close by, and reads it there."""
        name, at = key.value, self.nodes.place(key)
        parent, uri = builder.parent, builder.options.get("uri")
        is_language = shape.keys.get("expression") == Key(Holds.VALUE)

        if name == "<<":
            message = "Camel doesn't merge maps: write the keys of '<<' out"
            self.errors.add(ParseErrorKind.UNKNOWN_KEY, at, message)
            if isinstance(node, MappingNode):
                self.reader.fill(builder, shape, key, node)
        elif is_language and name in self.grammar[LANGUAGES].keys and parent:
            # Camel reads the inner language, and uses it in place of the outer.
            self.errors.misplaced(at, builder.name, f"in {parent.name}", tolerated=True)
            inner = self.reader.read(self.grammar[LANGUAGES].keys[name], key, node, parent)
            builder.name, builder.options, builder.value = inner.name, inner.options, inner.value
        elif name == "steps" and builder.name == "route":
            self.errors.misplaced(at, builder.name, "in from")
            self.reader.put(builder, Key(Holds.ENTRIES, shape=STEPS), name, key, node)
        elif "parameters" in shape.keys and is_endpoint_option(name, uri, self.reader.catalog):
            self.errors.misplaced(at, builder.name, "with the endpoint's options")
            builder.parameters += (Parameter(at, self.nodes.text(key, node)),)
        elif name == "expression" and holds_only_languages(shape):
            self._wrapped_language(builder, shape, key, node)
        elif shape is not builder.shape and name in builder.shape.keys:
            self.errors.misplaced(at, "the expression", f"in {builder.name}")
            self.reader.put(builder, builder.shape.keys[name], name, key, node)
        elif name in self.steps.keys and "steps" in shape.keys:
            self.errors.misplaced(at, builder.name, "in the list under 'steps'")
            self.reader.put(builder, self.steps.keys[name], name, key, node)
        elif self._correction(shape, name)[1]:
            return False
        elif parent and parent.name and name in parent.shape.keys and name != "steps":
            self.errors.misplaced(at, builder.name, f"in {parent.name}")
            self.reader.put(parent, parent.shape.keys[name], name, key, node)
        elif home := self._home_of_key(builder, shape, name, node):
            self.errors.misplaced(at, builder.name, home)
            builder.unread = True
        else:
            return False
        return True

    def _home_of_key(self, builder: StepBuilder, shape: Shape, name: str, node: Node) -> str | None:
        for child in builder.children:
            meaning = shape.keys.get(child.name)
            if meaning and meaning.shape and name in self.grammar[meaning.shape].keys:
                return f"in {child.name}"
        if name in self.steps.keys:
            return "among the steps of a route"
        return self._inside(shape, name) if type(node) is not ScalarNode or name == "uri" else None
