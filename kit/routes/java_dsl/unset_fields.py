"""Finds where code reads a field that it never assigns, and whether null would throw there."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from kit.routes.code_records import FieldUse
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.syntax import JavaFile, ancestors, field, parts
from kit.routes.java_dsl.variable_uses import assignments_to

# Camel refuses null as the first argument of these while it builds or starts the route.
_REFUSING_NULL = {"bean", "from", "marshal", "process", "to", "toD", "unmarshal"}

# Code within any other kind of node may be skipped, or run later.
_ALWAYS_RUN = {
    *("argument_list", "assignment_expression", "cast_expression", "constructor_body"),
    *("expression_statement", "field_access", "local_variable_declaration", "method_invocation"),
    *("method_reference", "object_creation_expression", "parenthesized_expression"),
    *("return_statement", "variable_declarator", "block", "unary_expression"),
}
_DEFERRED = ("lambda_expression", "class_body")
_FOR_EACH_ITEM = ("forEach", "map", "mapToDouble", "mapToInt", "mapToLong")
_JUMP = re.compile(rb"return|\b(?:continue|break)\b")
_MAX_USES = 20


def uses_if_unset(name: Node, owner: Scope) -> tuple[FieldUse, ...]:
    """Returns the reads of the field that is declared at `name`, or none if code assigns it."""
    variable = owner.member(owner.file.word(name))
    if variable is None or variable.initializer or assignments_to(variable):
        return ()

    found: list[FieldUse] = []
    for word in owner.file.occurrences(variable.name, list(owner.outwards())[-1].node):
        use = word.parent if word.parent and field(word.parent, "field") == word else word
        holder = use.parent
        if holder is None or word == name or field(holder, "name") == word:
            continue
        if holder.type == "assignment_expression" and field(holder, "left") == use:
            return ()
        if owner.node.start_byte < word.start_byte < owner.node.end_byte and len(found) < _MAX_USES:
            meant = owner.at(use).variable(use)
            found += _use(use, owner) if meant and meant.declaration == variable.declaration else ()
    return tuple(found)


def _use(use: Node, owner: Scope) -> Iterator[FieldUse]:
    file = owner.file
    _, member, *within = ancestors(use, owner.node)
    is_method = member.type == "method_declaration"
    is_early = member.type in ("constructor_declaration", "field_declaration")
    if not is_method and (not is_early or any(each.type in _DEFERRED for each in within)):
        return

    body = field(member, "body")
    nested = pairwise((*within, use))
    is_run = all(it == body or _is_always_run(it, inner, file) for it, inner in nested)
    before = file.data[body.start_byte : use.start_byte]
    is_reached = is_run and not _JUMP.search(before.rpartition(b";")[0])
    method = file.word(field(member, "name")) if is_method else ""
    yield FieldUse(file.text(use), method, is_reached and _refuses_null(use, method, owner))


def _is_always_run(node: Node, inner: Node, file: JavaFile) -> bool:
    """Whether `inner` runs if its parent does. Code for each part of a message counts as run."""
    match node.type:
        case "binary_expression":
            return field(node, "operator").type not in ("&&", "||") or field(node, "left") == inner
        case "if_statement" | "ternary_expression" | "switch_expression" | "while_statement":
            return field(node, "condition") == inner
        case "enhanced_for_statement" | "lambda_expression":
            return _goes_through_a_message(node, file)
    return node.type in _ALWAYS_RUN


def _goes_through_a_message(loop: Node, file: JavaFile) -> bool:
    """Whether a loop or a stream's lambda gets every item, in the method of a processor."""
    if loop.type == "lambda_expression":
        call = loop.parent and loop.parent.parent
        if call is None or file.word(field(call, "name")) not in _FOR_EACH_ITEM:
            return False
        if not re.search(r"\bstream\((?!.*\.filter\()", file.word(field(call, "object")), re.S):
            return False
    method: Node | None = loop
    while method and method.type != "method_declaration":
        method = method.parent
    return method is not None and file.word(field(method, "name")) == "process"


def _refuses_null(use: Node, method: str, owner: Scope) -> bool:
    holder = use.parent
    if holder is None or parts(holder)[0] != use:
        return False
    if holder.type == "argument_list" and holder.parent and method == "configure":
        name = owner.file.word(field(holder.parent, "name"))
        return name in _REFUSING_NULL and name not in owner.methods
    return holder.type in ("method_invocation", "method_reference")
