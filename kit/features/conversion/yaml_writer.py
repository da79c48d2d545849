"""Writes steps as YAML, under the keys that the bound version's grammar has for them."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from kit.catalog_data.catalog import Catalog
from kit.features.conversion.comparison import name_among
from kit.features.conversion.original import Comments
from kit.features.conversion.refusal import RefusedError
from kit.plain_text import plain
from kit.routes.definitions import HANDLERS
from kit.routes.model import Step
from kit.routes.yaml_dsl.grammar import STEPS, TOP_LEVEL, Holds, Key, Shape, grammar_of
from kit.routes.yaml_dsl.steps import FLAT
from kit.sources.yaml_scalars import entry, scalar

Lines = list[str]

_AFTER_STEPS = ("doCatch", "doFinally", "onFallback")
_NOT_CHILDREN = (Holds.TEXT, Holds.VALUE, Holds.PARAMETERS, Holds.ENTRIES, Holds.WRAPPER)


def write_yaml(steps: Sequence[Step], comments: Comments, catalog: Catalog) -> str:
    writer = _Writer(comments, catalog)
    top_level = writer.grammar[TOP_LEVEL]
    blocks = [_comment(comments.heading)]

    # Camel wants a file's handlers before its routes.
    ordered = sorted(steps, key=lambda step: step.name not in (*HANDLERS, "errorHandler"))
    formats = writer.grammar.get("DataFormatsDefinition", Shape({})).keys
    for name, same in groupby(ordered, lambda it: "dataFormats" if it.name in formats else it.name):
        group = list(same)
        if name == "dataFormats":
            group = [Step(name, group[0].at, {}, tuple(group))]
        for part in [group] if name == "beanFactory" else [[step] for step in group]:
            key = writer.key_for(part[0], top_level, "the top level")
            remarks = writer.remarks(part[0])
            blocks.append(remarks + _item(writer.under(key, top_level.keys[key], part)))

    blocks.append(_comment(comments.rest()))
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


class _Writer:
    def __init__(self, comments: Comments, catalog: Catalog) -> None:
        self.comments = comments
        self.grammar = grammar_of(catalog)
        self.lacks = f"the YAML DSL of Camel {catalog.version} has no"

    def remarks(self, step: Step) -> Lines:
        return _comment(self.comments.before(step))

    def key_for(self, step: Step, shape: Shape, owner: str) -> str:
        name, keys = step.name, shape.keys
        # Camel warns of a language that is not in its `expression` wrapper.
        wrapper = keys.get("expression")
        if wrapper and wrapper.holds is Holds.WRAPPER and name in self.grammar[wrapper.shape].keys:
            return "expression"

        for key in (name, *keys) if name in keys else keys:
            meaning = keys[key]
            if meaning.holds not in _NOT_CHILDREN and name == (meaning.within or meaning.step):
                return key

        # A list of steps is the last resort: `doCatch` has a key of its own too.
        for key, meaning in keys.items():
            is_open = meaning.holds in (Holds.ENTRIES, Holds.WRAPPER)
            if is_open and name in self.grammar[meaning.shape].keys:
                return key
        raise RefusedError(f"{self.lacks} '{name}' in {owner}", step.at)

    def under(self, key: str, meaning: Key, steps: Sequence[Step]) -> Lines:
        """Returns the lines of a key and of the steps that go under it."""
        holds, first = meaning.holds, steps[0]
        if holds is Holds.TEXTS:
            values = (step.value.value if step.value else "" for step in steps)
            return _nested(key, [f"- {scalar(value)}" for value in values], "[]")
        if holds is Holds.PROPERTIES:
            return self._properties(key, first)

        shape = self.grammar[meaning.shape]
        if holds is Holds.WRAPPER:
            return _nested(key, self._children(steps, shape, key))
        if holds in (Holds.CHILD, Holds.FROM):
            return _nested(key, self._map(first, shape))

        if meaning.shape == STEPS:
            self._check_blocks(steps[:-1])

        items = []
        for step in first.children if meaning.within or holds is Holds.WRAPPERS else steps:
            items += self.remarks(step)
            if holds is Holds.CHILDREN:
                items += _item(self._map(step, shape))
            else:
                items += _item(self._children([step], shape, key))
        return _nested(key, items, "[]")

    def _check_blocks(self, followed: Iterable[Step]) -> None:
        known = self.grammar[STEPS].keys
        for step in followed:
            is_block = "steps" in self.grammar[known[step.name].shape].keys
            is_empty = not any(child.name in known for child in step.children)
            if is_block and is_empty and step.name not in (*FLAT, "saga"):
                cause = f"this {step.name} has no steps, so in YAML it would take those after it"
                raise RefusedError(cause, step.at)

    def _map(self, step: Step, shape: Shape) -> Lines:
        lines = []
        for option, text in sorted(step.options.items(), key=lambda each: each[0] != "id"):
            name = name_among(shape.keys, option)
            if name is None or shape.keys[name].holds is not Holds.TEXT:
                raise RefusedError(f"{self.lacks} '{option}' on {step.name}", text)
            is_typed = re.fullmatch("true|false|0|[1-9][0-9]{0,14}", text.value)
            lines += [f"{name}: {text.value}"] if is_typed else entry(name, text.value)

        if step.value:
            key = next((key for key, it in shape.keys.items() if it.holds is Holds.VALUE), None)
            if key is None:
                raise RefusedError(f"{self.lacks} text in {step.name}", step.value)
            lines += entry(key, step.value.value)

        children = self._with_steps_in_from(step) if step.name == "route" else step.children
        return lines + self._children(children, shape, step.name)

    def _with_steps_in_from(self, route: Step) -> list[Step]:
        known = self.grammar[STEPS].keys
        steps = tuple(child for child in route.children if child.name in known)
        parts = [it for it in route.children if it.name not in known and it.name != "from"]
        consumers = (child for child in route.children if child.name == "from")
        return parts + [Step(it.name, it.at, it.options, steps) for it in consumers]

    def _children(self, steps: Iterable[Step], shape: Shape, owner: str) -> Lines:
        groups: dict[str, list[Step]] = {}
        for step in steps:
            groups.setdefault(self.key_for(step, shape, owner), []).append(step)
        if owner == "from" and not groups:
            return ["steps: []"]

        # Camel adds the clauses of a block in the order of their keys.
        lines = []
        for key in sorted(groups, key=lambda key: (key in _AFTER_STEPS, key == "steps")):
            meaning = shape.keys[key]
            if meaning.holds not in (Holds.CHILDREN, Holds.ENTRIES):
                lines += [line for step in groups[key] for line in self.remarks(step)]
            lines += self.under(key, meaning, groups[key])
        return lines

    def _properties(self, key: str, step: Step) -> Lines:
        """Returns the lines of a bean's `properties` or `constructors`."""
        lines = []
        for index, child in enumerate(step.children):
            name = child.options.get("key") or child.options.get("index")
            word = name.value if name else str(index)
            lines += self.remarks(child)
            if child.children:
                lines += self._properties(word, child.children[0])
            elif value := child.options.get("value"):
                lines += entry(word, value.value)
        return _nested(key, lines)


def _nested(key: str, lines: Lines, empty: str = "{}") -> Lines:
    if not lines:
        return [f"{scalar(key)}: {empty}"]
    return [f"{scalar(key)}:", *(line and f"  {line}" for line in lines)]


def _item(lines: Lines) -> Lines:
    first, *rest = lines or ["{}"]
    return [f"- {first}", *(line and f"  {line}" for line in rest)]


def _comment(lines: Iterable[str]) -> Lines:
    return [f"# {plain(line)}".rstrip() for line in lines]
