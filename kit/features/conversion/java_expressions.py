"""Translates Java's expression builders, such as `header("a").isEqualTo(1)`, into Simple."""

import re

from tree_sitter import Node

from kit.class_path.jdk_types import jdk_name
from kit.features.conversion.refusal import RefusedError
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.syntax import Call, bare
from kit.routes.java_dsl.values import class_literal, origin, text_of
from kit.sources.text import COMPUTED

_BUILDERS = ("", "Builder", "PredicateBuilder")
_NAMED = ("header", "exchangeProperty", "variable")
_PLAIN = {"body": "${body}", "exceptionMessage": "${exception.message}"}
_OPERATORS = {
    "isEqualTo": "==",
    "isNotEqualTo": "!=",
    "isEqualToIgnoreCase": "=~",
    "isGreaterThan": ">",
    "isGreaterThanOrEqualTo": ">=",
    "isLessThan": "<",
    "isLessThanOrEqualTo": "<=",
    "contains": "contains",
    "startsWith": "startsWith",
    "endsWith": "endsWith",
}
_NULL_TESTS = {"isNull": "==", "isNotNull": "!="}
_OPPOSITES = {"==": "!=", "!=": "=="}
_JOINERS = {"and": "&&", "or": "||"}


def as_simple(node: Node, scope: Scope) -> str:
    """Returns the predicate or the value in Simple. Raises RefusedError for other code."""
    calls, scope = _calls(node, scope)
    last = calls[-1].name
    if last in (*_OPERATORS, *_NULL_TESTS, *_JOINERS, "not", "in", "isInstanceOf"):
        return _predicate(calls, scope, joiner=None)
    return _value(calls, scope)


def clause_as_simple(call: Call, scope: Scope) -> str:
    """Returns the value of a call that follows an EIP, as in `split().body(String.class)`."""
    return _value([call], scope)


def _calls(node: Node, scope: Scope) -> tuple[list[Call], Scope]:
    written, home = origin(node, scope)
    receiver, calls = home.file.chain(written)
    is_camels = home.file.word(receiver).rpartition(".")[2] in _BUILDERS
    if (
        not calls
        or not is_camels
        or any(calls[0].name in it.methods for it in home.enclosing_classes)
    ):
        raise no_equivalent(node, scope)
    return calls, home


def no_equivalent(node: Node, scope: Scope) -> RefusedError:
    is_lambda = bare(node).type in ("lambda_expression", "method_reference")
    what = "a lambda" if is_lambda else "this code"
    cause = f"{what} has no equivalent outside Java: move it into a class or a named bean"
    return RefusedError(cause, scope.file.text(node, ""))


def _predicate(calls: list[Call], scope: Scope, joiner: str | None, negated: bool = False) -> str:
    """Simple has no brackets, so a predicate can't mix `&&` with `||`."""
    *subject, test = calls
    if test.name == "not" and not subject and len(test.arguments) == 1:
        return _predicate(*_calls(test.arguments[0], scope), joiner, not negated)

    is_joined = (test.name in _JOINERS and not subject) or (test.name == "in" and subject)
    if is_joined and len(test.arguments) > 0:
        sign = "&&" if (test.name == "and") != negated else "||"
        if joiner not in (None, sign):
            raise RefusedError("Simple can't mix 'and' with 'or'", scope.file.name(test))
        parts = [
            _predicate([*subject, Call("isEqualTo", test.at, [each])], scope, sign, negated)
            if subject
            else _predicate(*_calls(each, scope), sign, negated)
            for each in test.arguments
        ]
        return f" {sign} ".join(parts)

    sign, operand = _comparison(test, scope)
    if not subject or (negated and sign not in _OPPOSITES):
        raise no_equivalent(test.at, scope)
    return f"{_function(subject, scope)} {_OPPOSITES[sign] if negated else sign} {operand}"


def _comparison(test: Call, scope: Scope) -> tuple[str, str]:
    if test.name in _NULL_TESTS and not test.arguments:
        return _NULL_TESTS[test.name], "null"
    if len(test.arguments) != 1:
        raise no_equivalent(test.at, scope)

    [argument] = test.arguments
    if test.name == "isInstanceOf" and (name := class_literal(argument, scope)):
        return "is", f"'{full_name(name, argument, scope)}'"
    if test.name not in _OPERATORS:
        raise no_equivalent(test.at, scope)

    written = origin(argument, scope)[0]
    if written.type == "method_invocation" and text_of(argument, scope).value == COMPUTED:
        calls, home = _calls(argument, scope)
        if [call.name for call in calls] != ["constant"] or len(calls[0].arguments) != 1:
            return _OPERATORS[test.name], _function(calls, home)
        return _comparison(Call(test.name, test.at, calls[0].arguments), home)
    if written.type == "null_literal":
        return _OPERATORS[test.name], "null"

    text = _literal(argument, scope, r"['\\]")
    is_bare = literal_type(argument, scope) and re.fullmatch(r"true|false|-?\d+(\.\d+)?", text)
    return _OPERATORS[test.name], text if is_bare else f"'{text}'"


def _value(calls: list[Call], scope: Scope) -> str:
    *start, last = calls
    if not start or last.name not in ("append", "prepend") or len(last.arguments) != 1:
        return _function(calls, scope)

    [argument] = last.arguments
    is_text = text_of(argument, scope).value != COMPUTED
    added = _literal(argument, scope, r"\\") if is_text else _value(*_calls(argument, scope))
    before = _value(start, scope)
    return before + added if last.name == "append" else added + before


def _function(calls: list[Call], scope: Scope) -> str:
    call, arguments = calls[0], calls[0].arguments
    if len(calls) == 1 and call.name in _PLAIN and not arguments:
        return _PLAIN[call.name]
    if len(calls) > 1 or len(arguments) != 1:
        raise no_equivalent(calls[-1].at, scope)

    if call.name in ("body", "bodyAs") and (name := class_literal(arguments[0], scope)):
        return f"${{bodyAs({full_name(name, arguments[0], scope)})}}"
    if call.name in _NAMED:
        name = _literal(arguments[0], scope, r"[^\w.-]")
        return f"${{{call.name}[{name}]}}" if "." in name else f"${{{call.name}.{name}}}"
    text = text_of(arguments[0], scope).value
    if call.name == "simple" and re.fullmatch(rf"\$\{{[^{{}}{COMPUTED}]*\}}", text):
        return text
    raise no_equivalent(call.at, scope)


def _literal(node: Node, scope: Scope, unsafe: str) -> str:
    text = text_of(node, scope)
    if re.search(rf"{unsafe}|[${{}}{COMPUTED}]", text.value):
        raise RefusedError("Simple can't hold this value as plain text", text)
    return text.value


def full_name(name: str, at: Node, scope: Scope) -> str:
    """Completes a class's name with its package, since other DSLs have no imports."""
    if name[:1].islower() or scope.find_class(name.replace("$", ".")):
        return name

    wildcards = tuple(each.removesuffix(name) for each in scope.file.imported(name))
    found = jdk_name(name, ("java.lang.", *wildcards))
    if not found and not wildcards and name.endswith(("Exception", "Error")):
        # Without a workspace, it could as well be in the builder's own package.
        found = f"java.lang.{name}" if scope.project.workspace else ""
    if not found:
        cause = f"kit can't tell the package of {name}: import the class by its name"
        raise RefusedError(cause, scope.file.text(at, ""))
    return found


def literal_type(node: Node, scope: Scope) -> str | None:
    """Returns the class of a number or a flag, which other DSLs would take as text."""
    written, home = origin(node, scope)
    word, variable = home.file.word(written).lower(), scope.variable(bare(node))
    declared = variable.type.lower() if variable else ""
    if written.type in ("true", "false") or declared == "boolean":
        return "java.lang.Boolean"
    if re.fullmatch(r"-?[\d_]+l", word) or declared == "long":
        return "java.lang.Long"
    if re.fullmatch(r"-?[\d_]*\.\d+d?", word) or declared == "double":
        return "java.lang.Double"
    is_integer = re.fullmatch(r"[\d_\s()*+-]+", word) or declared in ("int", "integer")
    return "java.lang.Integer" if is_integer else None
