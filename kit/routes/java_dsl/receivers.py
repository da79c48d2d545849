"""Distinguishes Camel's objects from those of other libraries that also have `from` or `to`."""

from tree_sitter import Node

from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.syntax import field
from kit.routes.java_dsl.values import origin

CAMEL = "org.apache.camel."

BUILDER_SUFFIXES = ("RouteBuilder", "RouteConfigurationBuilder")
_TAKE_LAMBDAS = {"addRoutes", "addEndpointRoutes", "addLambdaRouteBuilder", "adviceWith"}
_TEST_FIELDS = {
    "template": "ProducerTemplate",
    "fluentTemplate": "FluentProducerTemplate",
    "consumer": "ConsumerTemplate",
    "context": "CamelContext",
}
_FACTORIES = {
    "createProducerTemplate": "ProducerTemplate",
    "createFluentProducerTemplate": "FluentProducerTemplate",
    "createConsumerTemplate": "ConsumerTemplate",
    "getCamelContext": "CamelContext",
    "getContext": "CamelContext",
}


def is_builder(receiver: Node | None, method: str, scope: Scope) -> bool:
    """Returns whether `method` is called on a route builder. A snippet counts as inside one."""
    if receiver is not None:
        variable = scope.variable(receiver)
        if variable and not variable.type and variable.scope.node.type == "lambda_expression":
            return is_builder_lambda(variable.scope)
        return camel_type(receiver, scope).endswith(BUILDER_SUFFIXES)

    for outer in scope.enclosing_classes:
        if is_builder_class(outer):
            return True
        if method in outer.methods:
            return False
    return not scope.enclosing_classes and not scope.file.imports(method, static=True)


def is_builder_class(scope: Scope) -> bool:
    superclass = scope.library_superclass
    if superclass.endswith(BUILDER_SUFFIXES) and _may_be_camels(superclass):
        return True

    # A base class from a jar can only be recognised by the `configure` method that Camel calls.
    configure = scope.methods.get("configure")
    return bool(superclass and configure and not field(configure, "parameters").named_child_count)


def _may_be_camels(qualified: str) -> bool:
    return qualified.startswith(CAMEL) or "." not in qualified


def is_builder_lambda(scope: Scope) -> bool:
    """Decides by the method that receives the lambda, or by the lambda's declared type."""
    holder = scope.node.parent
    user = holder.parent if holder else None
    if holder is None or user is None:
        return False

    if holder.type == "argument_list":
        return scope.file.word(field(user, "name")) in _TAKE_LAMBDAS
    if holder.type == "return_statement":
        methods = (s.node for s in scope.outwards() if s.node.type == "method_declaration")
        user = next(methods, user)
    typed = holder if holder.type == "cast_expression" else user
    return scope.file.word(typed.child_by_field_name("type")).endswith(BUILDER_SUFFIXES)


def camel_type(node: Node, scope: Scope) -> str:
    """Returns the simple name of an expression's class if it is a Camel class, or else ""."""
    variable = scope.variable(node)
    if variable and variable.type:
        name = variable.scope.qualified(variable.type)
        is_camels = _may_be_camels(name) and variable.scope.file.names_camel
        return name.rpartition(".")[2] if is_camels else ""

    written, home = origin(node, scope)
    if written.type == "method_invocation":
        return returned_type(home.file.word(field(written, "name")), home)
    return "" if variable else _test_field(scope.file.word(node), scope)


def returned_type(method: str, scope: Scope) -> str:
    """Returns the Camel class that a method of this name is known to return, or else ""."""
    if method in _FACTORIES and scope.file.names_camel:
        return _FACTORIES[method]
    return _test_field(method, scope)


def _test_field(name: str, scope: Scope) -> str:
    if name not in _TEST_FIELDS:
        return ""

    superclasses = [outer.library_superclass for outer in scope.enclosing_classes]
    is_test = any("Camel" in each and each.endswith("TestSupport") for each in superclasses)
    return _TEST_FIELDS[name] if is_test else ""
