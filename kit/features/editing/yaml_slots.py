"""The slot at the cursor in a YAML route, by the grammar of the bound version."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kit.features.editing.candidates import Candidate, Slot
from kit.features.editing.endpoints import option_names, parameter_value_slot
from kit.features.editing.message import simple_slot
from kit.features.editing.session import Document
from kit.features.editing.step_names import name_in_step
from kit.features.editing.typed_value import TypedValue
from kit.features.editing.values import placeholder_slot, step_value_slot
from kit.features.editing.yaml_scanner import CURSOR, ITEM, Node, node_at
from kit.routes.shape_errors import Family
from kit.routes.walk import Role, uri_role
from kit.routes.yaml_dsl.grammar import STEPS, TEMPLATE, TOP_LEVEL, Holds, Key, grammar_of
from kit.spellings import camel_case

_LISTS = (Holds.ENTRIES, Holds.CHILDREN, Holds.WRAPPERS)
_SCALARS = (Holds.TEXT, Holds.VALUE, Holds.TEXTS)
_WORD = r"[\w.-]*"


def yaml_slot(document: Document, offset: int) -> Slot | None:
    node = node_at(document.text, offset)
    if node is None or node.parent is None:
        return None

    value = typed_value(node, offset)
    is_value = bool(node.key) and CURSOR not in node.key
    place = _Place(document)
    if not place.follow(node.lineage() if is_value else node.parent.lineage()):
        return placeholder_slot(document, value)

    value = replace(value, in_template="routeTemplate" in place.steps)
    is_word = re.fullmatch(_WORD, value.before) is not None
    if is_value or (not node.key and (place.holds_scalar() or not is_word)):
        return place.value_slot(value, node if is_value else node.parent)
    return place.key_slot(value, node) if is_word else None


def typed_value(node: Node, offset: int) -> TypedValue:
    """Returns the key or the value that has the cursor, without its quotes."""
    written = node.key if CURSOR in node.key else node.value
    before, _, after = written.partition(CURSOR)
    quote = before[:1] if before[:1] in ("'", '"') else ""
    before, after = before.removeprefix(quote), after.removesuffix(quote)
    return TypedValue(offset, before, after, (quote + node.closers,), is_unquoted=not quote)


class _Place:
    """Where some keys lead in the grammar."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.grammar = grammar_of(document.catalog)
        self.meaning = Key(Holds.ENTRIES, shape=TOP_LEVEL)
        self.steps = ["", ""]
        self.parameters: Node | None = None

    def follow(self, nodes: list[Node]) -> bool:
        """Returns False if the keys are not those of a route."""
        nodes = [node for node in nodes if node.key != ITEM]
        if nodes and nodes[0].key == "spec":
            resource = self._in_resource(nodes[1].key if nodes[1:] else "")
            if resource is None:
                return False
            self._enter(resource)
            nodes = nodes[2:]

        for node in nodes:
            shape = self.grammar.get(self.meaning.shape)
            meaning = shape.keys.get(camel_case(node.key)) if shape else None
            if meaning is None:
                return self.parameters is not None and node.parent is self.parameters
            self._enter(meaning)
            self.parameters = node if meaning.holds is Holds.PARAMETERS else None
        return True

    def _in_resource(self, key: str) -> Key | None:
        """Returns what a key means in the `spec` of a Kamelet, an Integration or a Pipe."""
        to = self.grammar[STEPS].keys["to"]
        return {
            "template": Key(Holds.CHILD, "routeTemplate", TEMPLATE),
            "flows": self.meaning,
            "source": replace(to, step="from"),
            "steps": to,
            "sink": to,
        }.get(key)

    def _enter(self, meaning: Key) -> None:
        self.meaning = meaning
        if meaning.step and meaning.holds not in (Holds.PARAMETERS, Holds.PROPERTIES):
            self.steps.append(meaning.step)

    def holds_scalar(self) -> bool:
        return self.meaning.holds in _SCALARS

    def key_slot(self, value: TypedValue, node: Node) -> Slot | None:
        assert node.parent is not None
        given = [camel_case(each.key) for each in node.parent.children if each is not node]
        suffix = "" if node.key else ": "
        if self.parameters:
            address, role = self._endpoint()
            return value.slot(
                value.before,
                _WORD,
                lambda: option_names(
                    self.document, address, role, given, suffix, ":" not in address
                ),
                reads_routes=address.startswith("kamelet:"),
            )

        is_in_list = self.meaning.holds in _LISTS
        if self.meaning.holds is Holds.ENTRIES and node.parent.key == ITEM and given:
            return None  # An item has only one key.
        prefix = "- " if is_in_list and node.parent.key != ITEM and not node.key else ""
        return value.slot(value.before, _WORD, lambda: self._keys(given, prefix, suffix))

    def _keys(self, given: list[str], prefix: str, suffix: str) -> Iterator[Candidate]:
        shape = self.grammar.get(self.meaning.shape)
        keys = shape.keys if shape else {}
        owner = "" if self.meaning.holds is Holds.ENTRIES else self.steps[-1]
        chosen = {keys[name].family for name in given if name in keys} - {Family.NONE, Family.STEP}

        for name, key in keys.items():
            if "-" in name:
                continue  # Early schemas also list each key with dashes.
            is_scalar = key.holds in (Holds.TEXT, Holds.VALUE) or (
                key.holds is Holds.CHILD and self.grammar[key.shape].inline
            )
            # Camel takes a wrapper such as `expressionType`, but no one needs to write it.
            is_needless = key.holds is Holds.WRAPPER and key.shape == self.meaning.shape
            candidate = name_in_step(self.document.catalog, owner, name, key.step)
            yield replace(
                candidate,
                prefix=prefix,
                suffix=suffix if is_scalar else suffix.strip(),
                is_offered=not (name in given or key.family in chosen or is_needless),
            )

    def value_slot(self, value: TypedValue, node: Node) -> Slot | None:
        document, (parent, step) = self.document, self.steps[-2:]
        if self.parameters:
            address, role = self._endpoint()
            return (
                placeholder_slot(document, value)
                or simple_slot(document, value)
                or parameter_value_slot(document, value, address, node.key, value.before, role)
            )

        option = camel_case(node.key)
        if self.meaning.holds not in _SCALARS:
            shape = self.grammar.get(self.meaning.shape)
            option = shape.inline if shape else ""
        slot = step_value_slot(document, value, step, option, parent)
        if slot and option == "uri" and node.parent and node.parent.child("parameters"):
            # A bare scheme is whole here, and YAML would take its colon for that of a key.
            found = slot.candidates
            return replace(slot, candidates=lambda: map(_without_colon, found()))
        return slot

    def _endpoint(self) -> tuple[str, Role]:
        """Returns the URI that the parameters belong to."""
        owner, step = self.parameters and self.parameters.parent, self.steps[-1]
        uri = owner and owner.child("name" if step == "kamelet" else "uri")
        address = uri.value.strip("\"' \n").partition("?")[0] if uri else ""
        if step == "kamelet":
            address = f"kamelet:{address}"
        return address, uri_role(step, "uri") or Role.EITHER


def _without_colon(candidate: Candidate) -> Candidate:
    return replace(candidate, suffix=candidate.suffix.removesuffix(":"))
