"""Looks at the conditions in code that handles a message."""

import re

from tree_sitter import Node

from kit.routes.java_code.trace import Absent, Handle, Value
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.syntax import bare, field, parts

_COMPARING_TIMES = ("isAfter", "isBefore", "until")
_TIME_UNIT = re.compile(r"(?:\w+\.)*(?:Duration|Period|[A-Z_]{4,})")


def known_truth(node: Node, scope: Scope, variables: dict[str, Value]) -> bool | None:
    """Returns the result of a condition, if a test of an exchange for null decides it."""
    node = bare(node)
    operator = field(node, "operator").type
    if node.type == "unary_expression" and operator == "!":
        known = known_truth(field(node, "operand"), scope, variables)
        return None if known is None else not known

    words = [scope.file.word(bare(each)) for each in parts(node)]
    test = re.fullmatch(r"(?:Objects\.)?(isNull|nonNull)\((\w+)\)", scope.file.word(node))
    if test:
        operator, words = "==" if test[1] == "isNull" else "!=", [test[2], "null"]
    if operator in ("==", "!=") and "null" in words:
        value = variables.get(words[words[0] == "null"])
        is_known = value is Absent.GIVEN or isinstance(value, Handle)
        return isinstance(value, Handle) == (operator == "!=") if is_known else None
    if operator in ("&&", "||") and node.end_byte - node.start_byte < 500:
        left = known_truth(field(node, "left"), scope, variables)
        if left is not None and left != (operator == "||"):
            return known_truth(field(node, "right"), scope, variables)
        return left
    return None


def is_in_condition(node: Node) -> bool:
    while (outer := node.parent) and not outer.type.endswith(("statement", "declaration", "block")):
        if outer.child_by_field_name("condition") == node or outer.type == "binary_expression":
            return True
        node = outer
    return outer is not None and outer.child_by_field_name("condition") == node


def refuses_null(value: Node, scope: Scope) -> bool:
    """Whether a method is called on the value, or the value is given to one of `java.time`."""
    holder = value.parent
    if holder is not None and holder.type == "argument_list" and holder.parent:
        call, word = holder.parent, scope.file.word
        receiver = call.child_by_field_name("object")
        if receiver is None:
            return False
        if word(field(call, "name")) == "between":
            return _TIME_UNIT.fullmatch(word(receiver)) is not None
        return word(field(call, "name")) in _COMPARING_TIMES and len(parts(holder)) == 1
    is_call = holder is not None and holder.type == "method_invocation"
    return holder is not None and is_call and field(holder, "object") == value
