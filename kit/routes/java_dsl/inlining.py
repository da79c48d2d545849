"""Finds the code that is read once for each call of its method, or for each item of its loop."""

import re

from tree_sitter import Node

from kit.routes.java_dsl.members import arguments_of, find_method, parameters_of
from kit.routes.java_dsl.origins import Tracer, is_called_by_framework, origin, this_in
from kit.routes.java_dsl.scopes import Bound, Scope
from kit.routes.java_dsl.syntax import JavaFile, ancestors, bare, field, has_modifier, parts
from kit.routes.java_dsl.usages import is_overridden
from kit.routes.java_dsl.values import items_of, type_of
from kit.routes.recognition import may_build_routes

STEP_DEFINITION = re.compile("(?:Route|Processor|Choice|Try|Split|Filter|OnException)Definition")

_MAX_ITEMS = 100
_STARTS_ROUTE = re.compile(rb"\bfrom[FV]?\s*\(")


def called_route_method(call: Bound) -> Scope | None:
    """Returns the method that is to be read in place of a call, with its arguments bound."""
    if not _is_followed(call) or _is_on_library_object(call):
        return None
    method, instance = Tracer(call.scope.project).declared_target(call)
    if method is None:
        return None

    if method.name == "from" and _means_camels_from(call, method):
        return None

    method.instance = instance
    if _is_route_method(method):
        return method

    # No file of this application holds the routes of a base class in another module.
    is_inherited = instance is not None and instance.is_this and _is_in_other_module(method, call)
    if not is_inherited or not (method.name == "configure" or _starts_route(method)):
        return None
    actual = Tracer(method.project).target(call)[0]
    return method if actual and actual.node == method.node else None


def _is_on_library_object(call: Bound) -> bool:
    """Returns whether the receiver is declared with a class from outside the project."""
    receiver = call.node.child_by_field_name("object")
    variable = call.scope.variable(receiver) if receiver else None
    return bool(variable and variable.type and not variable.scope.find_class(variable.type))


def _means_camels_from(call: Bound, overload: Scope) -> bool:
    """Returns whether a call goes past the project's `from`, which takes something else."""
    if any(each.node == overload.node for each in call.scope.outwards()):
        return True
    types = [overload.file.type_name(field(each, "type")) for each in parameters_of(overload.node)]
    texts = [type_of(*each).endswith("String") or _is_text(each) for each in arguments_of(call)]
    return texts == [True] and not any("String" in each for each in types)


def _is_text(argument: Bound) -> bool:
    return origin(*argument).node.type in ("string_literal", "binary_expression")


def inherited_configure(owner: Scope) -> Scope | None:
    """Returns the `configure` method that a class inherits from another module."""
    if "configure" in owner.methods or has_modifier(owner.node, "abstract"):
        return None
    is_walked = may_build_routes(owner.file.data)
    method = find_method(owner.lineage, "configure", []) if is_walked else None
    if method is None or method.file.source_roots[0] in owner.file.source_roots:
        return None
    method.instance = this_in(owner, owner)
    return method


def iterations(node: Node, scope: Scope) -> list[Bound] | None:
    """Returns the body of a `for` loop or of `forEach` once for each constant item."""
    file, loop = scope.file, node
    if node.type == "enhanced_for_statement":
        collection, name = field(node, "value"), field(node, "name")
    else:
        arguments = parts(field(node, "arguments"))
        is_for_each = file.word(field(node, "name")) == "forEach" and len(arguments) == 1
        if not is_for_each or arguments[0].type != "lambda_expression":
            return None
        loop, collection = arguments[0], field(node, "object")
        name = next(iter(parts(field(loop, "parameters"))), field(loop, "parameters"))
        if file.word(field(collection, "name")) == "stream":
            collection = field(collection, "object")

    items = items_of(collection, scope)
    if not items or len(items) > _MAX_ITEMS:
        return None

    # A condition on the item may keep some items away from the code that uses them.
    uses = file.occurrences(file.word(field(name, "name")), loop)
    is_plain = all(item.node.type.endswith("literal") for item in items)
    if not is_plain and any(_is_in_condition(use, loop) for use in uses):
        return None

    found = []
    for item in items:
        inner = Scope(file, loop, scope)
        inner.bound = {file.word(field(name, "name")): item}
        found.append(Bound(field(loop, "body"), inner))
    return found


def _is_in_condition(use: Node, loop: Node) -> bool:
    conditions = (each.child_by_field_name("condition") for each in ancestors(use, loop))
    return any(each and each.start_byte <= use.start_byte < each.end_byte for each in conditions)


def may_never_run(method: Scope) -> bool:
    """Returns whether a method starts a route, but no direct call of the method is known."""
    if method.name == "configure" or is_called_by_framework(method) or not _starts_route(method):
        return False
    return not any(Tracer(method.project).callers(method))


def is_read_at_calls(method: Scope) -> tuple[bool, bool]:
    """Returns whether a method is read at some of its calls, and whether that is all of them."""
    if not _is_route_method(method):
        return False, False
    callers = Tracer(method.project).callers(method)
    followed = [each for each in callers if each and each.call and _is_followed(each.call)]
    return bool(followed), bool(followed) and len(followed) == len(callers)


def is_definition(declaration: Node, file: JavaFile) -> bool:
    """Returns whether a parameter holds a part of a route, or a method returns one."""
    written = file.type_name(declaration.child_by_field_name("type"))
    return bool(STEP_DEFINITION.fullmatch(written.rpartition(".")[2]))


def _is_route_method(method: Scope) -> bool:
    parameters = parameters_of(method.node)
    has_definition = any(is_definition(each, method.file) for each in (method.node, *parameters))
    if not (has_definition or (parameters and _starts_route(method))):
        return False
    # A builder may override `from`, to complete each URI or to add the first steps.
    is_external = is_called_by_framework(method) and method.name != "from"
    if not method.node.child_by_field_name("body") or is_external:
        return False

    # Which of several overrides runs is not known at the call.
    if has_modifier(method.node, "private", "static", "final") or method.parent is None:
        return True
    return not is_overridden(method.name, method.parent)


def _starts_route(method: Scope) -> bool:
    body, file = field(method.node, "body"), method.file
    has_from = _STARTS_ROUTE.search(file.data, body.start_byte, body.end_byte)
    is_void = field(method.node, "type").type == "void_type"
    return bool(has_from) and is_void and may_build_routes(file.data)


def _is_in_other_module(method: Scope, call: Bound) -> bool:
    reader = call.scope.project.reader
    return reader is not None and method.file.source_roots[0] not in reader.source_roots


def _is_followed(call: Bound) -> bool:
    """Returns whether a call starts a chain, in a file whose every method is walked."""
    receiver = call.node.child_by_field_name("object")
    is_first = receiver is None or bare(receiver).type != "method_invocation"
    key, cache = ("builds routes", call.scope.file.source), call.scope.project.cache
    if key not in cache:
        cache[key] = may_build_routes(call.scope.file.data)
    return is_first and bool(cache[key])
