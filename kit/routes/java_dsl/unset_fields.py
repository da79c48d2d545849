"""Finds where code reads a field that it never assigns, and whether null would throw there."""

from collections.abc import Iterator

from tree_sitter import Node

from kit.routes.code_records import FieldUse
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.syntax import ancestors, field, parts
from kit.routes.java_dsl.variable_uses import assignments_to

# Camel refuses null as the first argument of these while it builds or starts the route.
_REFUSING_NULL = {"bean", "from", "marshal", "process", "to", "toD", "unmarshal"}

# Code within any other kind of node may be skipped, or run later.
_ALWAYS_RUN = {
    *("argument_list", "assignment_expression", "cast_expression", "constructor_body"),
    *("expression_statement", "field_access", "local_variable_declaration", "method_invocation"),
    *("method_reference", "object_creation_expression", "parenthesized_expression"),
    *("return_statement", "variable_declarator"),
}
_DEFERRED = ("lambda_expression", "class_body")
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
    is_run = all(each == body or _is_always_run(each) for each in within)
    before = file.data[body.start_byte : use.start_byte]
    is_reached = is_run and (b"return" not in before.rpartition(b";")[0])
    method = file.word(field(member, "name")) if is_method else ""
    yield FieldUse(file.text(use), method, is_reached and _refuses_null(use, method, owner))


def _is_always_run(node: Node) -> bool:
    if node.type == "binary_expression":
        return field(node, "operator").type not in ("&&", "||")
    return node.type in _ALWAYS_RUN


def _refuses_null(use: Node, method: str, owner: Scope) -> bool:
    holder = use.parent
    if holder is None or parts(holder)[0] != use:
        return False
    if holder.type == "argument_list" and holder.parent and method == "configure":
        name = owner.file.word(field(holder.parent, "name"))
        return name in _REFUSING_NULL and name not in owner.methods
    return holder.type in ("method_invocation", "method_reference")
