"""Finds the code that is read once for each call of its method, or for each item of its loop."""

import re

from tree_sitter import Node

from kit.routes.java_dsl.followed_calls import followed_calls, is_followed
from kit.routes.java_dsl.members import arguments_of, find_method, parameters_of
from kit.routes.java_dsl.origins import Tracer, is_called_by_framework, origin, this_in
from kit.routes.java_dsl.scopes import Bound, Scope
from kit.routes.java_dsl.syntax import JavaFile, ancestors, field, has_modifier, parts
from kit.routes.java_dsl.usages import is_overridden
from kit.routes.java_dsl.values import items_of, type_of

STEP_DEFINITION = re.compile("(?:Route|Processor|Choice|Try|Split|Filter|OnException)Definition")

_MAX_ITEMS = 100
_STARTS_ROUTE = re.compile(rb"from(?<!\wfrom)[FV]?\s*\(")


def called_route_method(call: Bound) -> Scope | None:
    """Returns the method that is to be read in place of a call, with its arguments bound."""
    if not is_followed(call) or _is_ruled_out_by_type(call):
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


def _is_ruled_out_by_type(call: Bound) -> bool:
    """Returns whether the receiver's declared class shows that the call defines no route.

    That spares the search for the object, which may read the file again for each of its callers.
    """
    receiver = call.node.child_by_field_name("object")
    variable = call.scope.variable(receiver) if receiver else None
    if not (variable and variable.type):
        return False
    if (declared := variable.scope.find_class(variable.type)) is None:
        return True

    name = call.scope.file.word(field(call.node, "name"))
    methods = [
        Scope(owner.file, each, owner)
        for owner in declared.supertypes
        for each in owner.overloads.get(name, ())
    ]
    if name == "configure" or any(_has_definition(it) or _starts_route(it) for it in methods):
        return False
    # An override can't return a definition if the method doesn't, but it can start a route.
    may_differ = not methods or any(field(it.node, "type").type == "void_type" for it in methods)
    return not (may_differ and is_overridden(name, declared))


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
    is_walked = owner.file.may_build_routes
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
        is_for_each = file.word(field(node, "name")) == "forEach"
        arguments = parts(field(node, "arguments")) if is_for_each else []
        if len(arguments) != 1 or arguments[0].type != "lambda_expression":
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
    calls = followed_calls(method)
    return any(calls), bool(calls) and all(calls)


def is_definition(declaration: Node, file: JavaFile) -> bool:
    """Returns whether a parameter holds a part of a route, or a method returns one."""
    written = file.type_name(declaration.child_by_field_name("type"))
    return bool(STEP_DEFINITION.fullmatch(written.rpartition(".")[2]))


def _is_route_method(method: Scope) -> bool:
    if not (_has_definition(method) or (_starts_route(method) and parameters_of(method.node))):
        return False
    # A builder may override `from`, to complete each URI or to add the first steps.
    is_external = is_called_by_framework(method) and method.name != "from"
    if not method.node.child_by_field_name("body") or is_external:
        return False

    # Which of several overrides runs is not known at the call.
    if has_modifier(method.node, "private", "static", "final") or method.parent is None:
        return True
    return not is_overridden(method.name, method.parent)


def _has_definition(method: Scope) -> bool:
    node, file = method.node, method.file
    is_named = file.data.find(b"Definition", node.start_byte, node.end_byte) >= 0
    return is_named and any(is_definition(each, file) for each in (node, *parameters_of(node)))


def _starts_route(method: Scope) -> bool:
    body, file = field(method.node, "body"), method.file
    is_void = field(method.node, "type").type == "void_type"
    has_from = is_void and _STARTS_ROUTE.search(file.data, body.start_byte, body.end_byte)
    return bool(has_from) and file.may_build_routes


def _is_in_other_module(method: Scope, call: Bound) -> bool:
    reader = call.scope.project.reader
    return reader is not None and method.file.source_roots[0] not in reader.source_roots
