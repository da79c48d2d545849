"""Answers small questions about the code of a processor, such as whether it rethrows."""

import re

from tree_sitter import Node

from kit.record import Record
from kit.routes.java_code.functions import function_of
from kit.routes.java_code.steps import call_at
from kit.routes.java_dsl.members import arguments_of, find_method
from kit.routes.java_dsl.scopes import Bound, Scope
from kit.routes.java_dsl.syntax import BRANCHES, ancestors, field, parts
from kit.sources.text import Text

_TEXT_METHODS = {"toUpperCase", "toLowerCase", "trim", "strip", "replace", "replaceAll", "concat"}
_TEXT_BODY = "getBody(String.class)"


class ExceptionRead(Record, frozen=True):
    at: Text
    fails_on_null: bool


def _code_of_step(at: Text, file: Scope) -> Scope | None:
    call = call_at(at, file)
    arguments = arguments_of(call) if call else []
    return function_of(arguments[0], "process") if arguments else None


def exception_read(at: Text, file: Scope) -> ExceptionRead | None:
    """Returns the call of `getException` in a processor that looks nowhere else for it."""
    code = _code_of_step(at, file)
    text = code.file.word(code.node) if code else ""
    if code is None or re.search("EXCEPTION_CAUGHT|ExceptionCaught|setException", text):
        return None

    for name in code.file.occurrences("getException", code.node):
        call = name.parent
        receiver = code.at(name).variable(field(call, "object")) if call else None
        if call and receiver and receiver.scope.node == code.node:
            is_guarded = re.search(r"\bnull\b|\binstanceof\b|\bcatch\b", text) or any(
                each.type in (*BRANCHES, "lambda_expression") for each in ancestors(call, code.node)
            )
            return ExceptionRead(code.file.text(name), not is_guarded and _is_used(call, code))
    return None


def _is_used(value: Node, code: Scope) -> bool:
    """Whether a method is called on the value, or on the variable that it is assigned to."""
    holder = value.parent
    if holder is not None and holder.type == "variable_declarator":
        uses = code.file.occurrences(code.file.word(field(holder, "name")), code.node)
        return any(_is_used(each, code) for each in uses if each.parent != holder)
    is_call = holder is not None and holder.type == "method_invocation"
    return holder is not None and is_call and field(holder, "object") == value


def is_rethrown(at: Text, file: Scope) -> bool:
    """Whether a `throw` is in a `catch`, where it most often wraps another exception."""
    node = file.file.node_at(at)
    around = ancestors(node, file.node) if node else []
    return any(each.type == "catch_clause" for each in around)


def only_sets_the_body(at: Text, file: Scope) -> bool:
    """Whether a processor only declares variables, and then sets the body."""
    code = _code_of_step(at, file)
    if code is None:
        return False
    body = field(code.node, "body")
    statements = parts(body) if body.type == "block" else [body]
    others = [each for each in statements if each.type != "local_variable_declaration"]
    return (
        len(others) == 1 and re.match(r"[\w.()]+\.setBody\(", code.file.word(others[0])) is not None
    )


def dropped_text(at: Text, file: Scope) -> Text | None:
    """Returns the call in a processor that makes a new text of the body, and is not assigned."""
    code = _code_of_step(at, file)
    if code is None or "setBody" in code.file.word(code.node):
        return None

    body = field(code.node, "body")
    statements = [parts(it)[0] for it in parts(body) if it.type == "expression_statement"]
    for call in statements if body.type == "block" else [body]:
        if call.type == "method_invocation" and _only_makes_text(Bound(call, code.at(call))):
            return code.file.text(field(call, "name"))
    return None


def _only_makes_text(call: Bound) -> bool:
    file, receiver = call.scope.file, field(call.node, "object")
    name, variable = file.word(field(call.node, "name")), call.scope.variable(receiver)
    if name in _TEXT_METHODS:
        return _TEXT_BODY in file.word(receiver) or bool(variable and variable.type == "String")

    owner = variable and variable.type and variable.scope.find_class(variable.type)
    method = find_method(owner.lineage, name, arguments_of(call)) if owner else None
    if method is None or _TEXT_BODY not in file.word(field(call.node, "arguments")):
        return False
    kinds = {each.type for each in parts(field(method.node, "body"))}
    is_text = method.file.word(field(method.node, "type")) == "String"
    return is_text and kinds - {"local_variable_declaration"} == {"return_statement"}
