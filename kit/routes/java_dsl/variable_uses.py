"""Finds where code changes a variable, and where it tests the variable's value."""

import re

from tree_sitter import Node

from kit.routes.java_dsl.scopes import Variable
from kit.routes.java_dsl.syntax import field, parts

_TESTS = (
    r"is(?:Not)?(?:Empty|Blank)|equals\w*|has(?:Text|Length)|length|contains|startsWith|matches"
)


def assignments_to(variable: Variable) -> list[Node]:
    """Returns the expressions in the variable's own scope that give it a new value."""
    file = variable.scope.file
    key, cache = ("assignments", variable.declaration, variable.name), variable.scope.project.cache
    if key not in cache:
        uses = file.occurrences(variable.name, variable.scope.node)
        cache[key] = [found for use in uses if (found := _assignment_at(use, variable))]
    return list(cache[key])


def _assignment_at(use: Node, variable: Variable) -> Node | None:
    holder = use.parent
    is_qualified = holder is not None and holder.type == "field_access"
    if holder and is_qualified and variable.scope.is_class and field(holder, "field") == use:
        use, holder = holder, holder.parent
    if holder is None or holder.type not in ("assignment_expression", "update_expression"):
        return None
    if parts(holder)[0] != use:
        return None

    # A parameter or a local variable may hide a field.
    meant = variable if is_qualified else variable.scope.at(use).variable(use)
    return holder if meant and meant.declaration == variable.declaration else None


def is_tested(variable: Variable, before: Node) -> bool:
    """Returns whether code before a node checks the variable's text, as `isEmpty` does."""
    name, scope = re.escape(variable.name), variable.scope
    test = rf"\b{name}\s*\.\s*(?:{_TESTS})\(|(?:{_TESTS}|switch)\s*\(\s*{name}\b"
    data, start = scope.file.data, scope.node.start_byte
    return re.compile(test.encode()).search(data, start, before.start_byte) is not None


def is_compared(variable: Variable, before: Node) -> bool:
    """Returns whether code before a node compares the variable with something other than null."""
    name, scope = re.escape(variable.name), variable.scope
    comparison = re.compile(rf"\b{name}\s*[!=]=\s*+(?!null\b)|[!=]=\s*{name}\b".encode())
    return comparison.search(scope.file.data, scope.node.start_byte, before.start_byte) is not None
