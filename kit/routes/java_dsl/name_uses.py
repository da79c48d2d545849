"""Says what Java code does with a string that may name a header, a property or a variable."""

import re

from tree_sitter import Node

from kit.routes.facts import NameUse
from kit.routes.java_dsl.syntax import JavaFile, field, parts
from kit.routes.java_dsl.values import string_value

_CONSTANT = re.compile(r"[A-Z][A-Z0-9_]*")
_NAME = re.compile(r"[\w.-]{1,80}")
_SETTING = {
    "setHeader": NameUse.SETS_HEADER,
    "setProperty": NameUse.SETS_PROPERTY,
    "setVariable": NameUse.SETS_VARIABLE,
}
_READING = {
    **dict.fromkeys(("getHeader", "Header"), NameUse.READS_HEADER),
    **dict.fromkeys(("getProperty", "ExchangeProperty"), NameUse.READS_PROPERTY),
    **dict.fromkeys(("getVariable", "Variable"), NameUse.READS_VARIABLE),
}
_ON_A_MAP = frozenset({"get", "getOrDefault", "containsKey"})
_NEITHER = re.compile(r"remove(?:Headers?|Property|Properties|Variable)|direct|seda|routeId")
_OF_THE_DSL = frozenset({"header", "exchangeProperty", "variable"})
_IN_A_ROUTE = re.compile(r"from|\w+From|onException|when|choice|to|toD|process|routeId")
_BEFORE_A_READ = re.compile(r"(?:\$|simple)\{[\w.:]+[.(\[]'?\"$")


def name_uses(file: JavaFile, nodes: list[Node]) -> dict[str, frozenset[str]]:
    """Returns the uses of each literal and constant among the nodes. See `FileFacts.name_uses`."""
    found: dict[str, set[str]] = {}
    for node in nodes:
        word = file.word(node)
        if node.type == "string_literal":
            key = f'"{string_value(word)}"' if _NAME.fullmatch(word[1:-1]) else None
        else:
            key = word if _CONSTANT.fullmatch(word) else None
        if key:
            found.setdefault(key, set()).update(filter(None, [_use_of(node, file)]))
    return {key: frozenset(uses) for key, uses in found.items()}


def _use_of(node: Node, file: JavaFile) -> str | None:
    """Returns None for a use that the route model has, and for one that neither reads nor sets."""
    outer = node.parent
    if outer and outer.type == "field_access" and field(outer, "field") == node:
        node, outer = outer, outer.parent
    if outer is None or outer.type == "scoped_identifier":
        return None

    if outer.type == "variable_declarator":
        name = field(outer, "name")
        is_constant = _CONSTANT.fullmatch(file.word(name))
        return None if name == node else file.word(name) if is_constant else NameUse.UNKNOWN
    if outer.type == "binary_expression" and field(outer, "operator").type == "+":
        return _use_in_text(node, outer, file)
    if outer.type == "element_value_pair":
        outer = outer.parent or outer
    if outer.type == "annotation_argument_list" and outer.parent:
        return _READING.get(file.word(field(outer.parent, "name")).rpartition(".")[2])
    if outer.type == "argument_list" and outer.parent and outer.parent.type == "method_invocation":
        return _use_in_call(outer.parent, parts(outer)[0] == node, file)
    return NameUse.UNKNOWN


def _use_in_text(node: Node, joined: Node, file: JavaFile) -> str | None:
    """The name is a part of Simple, of a sentence, or of something else such as a script."""
    left = field(joined, "left")
    left = field(left, "right") if left.type == "binary_expression" else left
    before = file.word(left) if left != node and left.type == "string_literal" else ""
    return None if _BEFORE_A_READ.search(before) or before.endswith(' "') else NameUse.UNKNOWN


def _use_in_call(call: Node, is_first: bool, file: JavaFile) -> str | None:
    name = file.word(field(call, "name"))
    if _NEITHER.fullmatch(name):
        return None
    if not is_first:
        return NameUse.UNKNOWN
    if name in _OF_THE_DSL:
        # The builder of a request has a `header(name, value)` too.
        return None if len(parts(field(call, "arguments"))) == 1 else NameUse.UNKNOWN
    if name in _SETTING:
        is_step = any(_IN_A_ROUTE.fullmatch(each.name) for each in file.chain(call)[1])
        return None if is_step else _SETTING[name]
    return NameUse.READS_KEY if name in _ON_A_MAP else _READING.get(name, NameUse.UNKNOWN)
