"""Walks YAML nodes into steps, guided by the grammar, as Camel's deserializers do."""

from msgspec.structs import replace
from yaml import MappingNode, Node, ScalarNode

from kit.catalog_data import behaviours
from kit.catalog_data.catalog import Catalog
from kit.routes.definitions import CHECKED_ON_LOAD, check_clauses, check_on_load
from kit.routes.model import ParseErrorKind, Step
from kit.routes.shape_errors import Family, ShapeErrors
from kit.routes.yaml_dsl.grammar import NAMED_EXPRESSION, STEPS, Holds, Key, Shape, grammar_of
from kit.routes.yaml_dsl.key_recovery import KeyRecovery
from kit.routes.yaml_dsl.nodes import Entry, Nodes, is_placeholder
from kit.routes.yaml_dsl.recovery import ItemRecovery
from kit.routes.yaml_dsl.step_builder import StepBuilder
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text
from kit.sources.yaml_syntax import MAX_DEPTH
from kit.sources.yaml_tree import text_of

MAX_WORDS = 20_000

# Camel nests what follows these too, but XML writes them flat, and they mean the same either way.
FLAT = frozenset({"kamelet", "transacted"})


class StepReader:
    def __init__(self, source: Source, catalog: Catalog) -> None:
        self.source = source
        self.catalog = catalog
        self.grammar = grammar_of(catalog)
        self.errors = ShapeErrors(catalog.version)
        self.nodes = Nodes(source, self.errors)
        self._words = 0

    def read(self, meaning: Key, key: Node, node: Node, parent: StepBuilder | None) -> StepBuilder:
        shape = self.grammar[meaning.shape]
        builder = StepBuilder(meaning.step, text_of(key, self.source), shape, parent)

        if shape.inline and (type(node) is ScalarNode or is_placeholder(node)):
            self.put(builder, shape.keys[shape.inline], shape.inline, key, node)
        elif meaning.shape == NAMED_EXPRESSION and builder.name != "correlationExpression":
            self._fill_optional_expression(builder, key, node)
        else:
            self.fill(builder, shape, key, node)

        if builder.name in CHECKED_ON_LOAD:
            check_on_load(builder.build(), self.errors, builder.unread)
        if builder.parameters:
            self._check_parameters(builder)
        if builder.name == "circuitBreaker":
            self._check_fallback(builder)
        return builder

    def fill(self, builder: StepBuilder, shape: Shape, key: Node, node: Node) -> None:
        """Reads the entries of a map into the builder."""
        if type(node) is not MappingNode or not _is_regular(node.value, shape.keys):
            KeyRecovery(self).fill(builder, shape, key, node)
            return

        for name, value in node.value:
            self.put(builder, shape.keys[name.value], name.value, name, value)

    def _fill_optional_expression(self, builder: StepBuilder, key: Node, node: Node) -> None:
        """Reads an optional expression. Camel ignores one with several keys, so it still loads."""
        found = self.errors.found
        count = len(found)
        self.fill(builder, builder.shape, key, node)
        if type(node) is MappingNode and len(node.value) > 1:
            found[count:] = [replace(error, tolerated=True) for error in found[count:]]

    def put(self, builder: StepBuilder, meaning: Key, name: str, key: Node, node: Node) -> None:
        """Reads one entry into the builder. `name` is its key, as it should be spelt."""
        holds = meaning.holds
        if holds is Holds.CHILD:
            self._put_child(builder, meaning, key, node)
        elif holds is Holds.TEXT:
            builder.options[name] = self.nodes.text(key, node)
        elif holds is Holds.VALUE:
            builder.value = self.nodes.text(key, node)
        elif holds is Holds.ENTRIES:
            self.put_entries(builder, self.grammar[meaning.shape], self.nodes.items(key, node))
        elif holds is Holds.PARAMETERS:
            nested = self.catalog.release in behaviours.YAML_NESTED_PARAMETERS
            builder.parameters = tuple(self.nodes.parameters(key, node, nested))
        elif holds is Holds.FROM:
            self._put_from(builder, meaning, key, node)
        elif holds is Holds.WRAPPER:
            self._put_wrapper(builder, self.grammar[meaning.shape], key, node)
        elif holds is Holds.PROPERTIES:
            builder.children.append(self.nodes.properties(key, node, name))
        else:
            builder.children += self._list(builder, meaning, key, node)

    def put_entries(self, builder: StepBuilder, shape: Shape, items: list[Node]) -> None:
        """Reads a list such as `steps`, where the one key of each item says what it is."""
        empty_blocks: list[int] = []
        for item in items:
            is_single = type(item) is MappingNode and len(item.value) == 1
            if not (is_single and _is_regular(item.value, shape.keys)):
                ItemRecovery(self).put(builder, shape, item)
                continue

            key, value = item.value[0]
            meaning, errors_before = shape.keys[key.value], len(self.errors.found)
            self.put(builder, meaning, key.value, key, value)
            if len(self.errors.found) == errors_before and self._is_empty_block(builder, meaning):
                empty_blocks.append(len(builder.steps) - 1)

        if len(empty_blocks) > MAX_DEPTH:
            at = builder.steps[empty_blocks[MAX_DEPTH]].at
            cause = f"its blocks without steps nest deeper than the limit of {MAX_DEPTH} levels"
            raise UnreadableError(cause, at.line, at.column)

        # A block without steps takes all that follow it.
        for index in reversed(empty_blocks):
            block, *following = builder.steps[index:]
            builder.steps[index:] = [replace(block, children=(*block.children, *following))]
        check_clauses(builder.name, builder.steps, self.errors)

    def _is_empty_block(self, builder: StepBuilder, meaning: Key) -> bool:
        """Returns whether the step that was just read can hold steps, but has none."""
        is_block = meaning.family is Family.STEP and "steps" in self.grammar[meaning.shape].keys
        if not is_block or meaning.step in FLAT:
            return False
        return not any(it.name in self.grammar[STEPS].keys for it in builder.steps[-1].children)

    def _put_child(self, builder: StepBuilder, meaning: Key, key: Node, node: Node) -> None:
        step = self.read(meaning, key, node, builder).build()
        family = meaning.family
        if family is Family.STEP:
            builder.steps.append(step)
            return

        if family and builder.name != "dataFormats":
            if first := builder.chosen.get(family):
                tolerated = family is not Family.EXPRESSION
                self.errors.second(step.at, builder.name, family, first, tolerated)
                builder.children = [child for child in builder.children if child.name != first]
            builder.chosen[family] = step.name
        builder.children.append(step)

    def _put_from(self, builder: StepBuilder, meaning: Key, key: Node, node: Node) -> None:
        """Gives the steps under `from` to its route, and adds a route if there is none."""
        consumer = self.read(meaning, key, node, builder)
        steps, consumer.steps = consumer.steps, []
        if builder.name == "route":
            builder.children.append(consumer.build())
            builder.steps += steps
        else:
            builder.children.append(Step("route", consumer.at, {}, (consumer.build(), *steps)))

    def _put_wrapper(self, builder: StepBuilder, shape: Shape, key: Node, node: Node) -> None:
        # Camel refuses a second expression, except that a wrapped one replaces a bare one.
        first = builder.chosen.pop(shape.family, None)
        builder.children = [child for child in builder.children if child.name != first]

        self.fill(builder, shape, key, node)
        if first and shape.family in builder.chosen:
            at = builder.children[-1].at
            self.errors.second(at, builder.name, shape.family, first, tolerated=True)

    def _list(self, builder: StepBuilder, meaning: Key, key: Node, node: Node) -> list[Step]:
        at = text_of(key, self.source)
        if meaning.holds is Holds.TEXTS:
            return [Step(meaning.step, at, value=text) for text in self.texts(key, node)]

        items = self.nodes.items(key, node)
        if meaning.holds is Holds.WRAPPERS:
            whole = StepBuilder(meaning.step, at, self.grammar[meaning.shape], builder)
            for item in items:
                self.fill(whole, whole.shape, key, item)
            return [whole.build()]

        # An item has no word of its own, so its first key stands for it.
        children = []
        for item in items:
            is_map = type(item) is MappingNode
            start = item.start_mark
            opening = ScalarNode("", meaning.step, start, start) if is_map else key
            children.append(self.read(meaning, opening, item, builder).build())
        return [Step(meaning.within, at, {}, tuple(children))] if meaning.within else children

    def texts(self, key: Node, node: Node) -> list[Text]:
        if type(node) is ScalarNode:
            text = text_of(node, self.source)
            words = text.value.split()
            self._words += len(words)
            if self._words > MAX_WORDS:
                cause = f"its lists that are written as text pass the limit of {MAX_WORDS:,} words"
                raise UnreadableError(cause, text.line, text.column)
            return [text.becomes(word) for word in words]
        if type(node) is MappingNode:
            return [self.nodes.text(key, node)]
        return [self.nodes.text(key, item) for item in node.value]

    def _check_fallback(self, builder: StepBuilder) -> None:
        fallback = next((it.at for it in builder.children if it.name == "onFallback"), None)
        last = builder.steps[-1].at if builder.steps else None
        if fallback and last and (fallback.line, fallback.column) < (last.line, last.column):
            message = (
                "'onFallback' comes before 'steps', so Camel adds those steps to the fallback,"
                " and the circuit breaker has none"
            )
            self.errors.add(ParseErrorKind.MISPLACED_KEY, fallback, message, tolerated=True)

    def _check_parameters(self, builder: StepBuilder) -> None:
        uri = builder.options.get("uri")
        if uri and "?" in uri.value:
            message = (
                f"{builder.name} has options both after the '?' in its uri and under 'parameters':"
                " Camel takes them in only one of the two"
            )
            self.errors.add(ParseErrorKind.MISPLACED_KEY, uri, message)


def _is_regular(entries: list[Entry], known: dict[str, Key]) -> bool:
    """Returns whether all the keys are known, and none is repeated."""
    names = {key.value for key, _ in entries if type(key) is ScalarNode and key.value in known}
    return len(names) == len(entries)
