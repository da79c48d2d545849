"""Starts the chains of calls that define routes, and collects the steps at a file's top level."""

from msgspec.structs import replace
from tree_sitter import Node

from kit.routes.java_dsl.declaration_chains import RestChain, TemplateChain, TemplatedRouteChain
from kit.routes.java_dsl.extensions import is_extension, is_read_elsewhere
from kit.routes.java_dsl.inlining import (
    STEP_DEFINITION,
)
from kit.routes.java_dsl.members import find_method
from kit.routes.java_dsl.receivers import camel_type, is_builder
from kit.routes.java_dsl.route_chain import RouteChain
from kit.routes.java_dsl.scopes import Bound, Scope
from kit.routes.java_dsl.signs import OPENERS
from kit.routes.java_dsl.step_builder import StepBuilder
from kit.routes.java_dsl.syntax import (
    Call,
    JavaFile,
    field,
    parts,
)
from kit.routes.java_dsl.values import text_of
from kit.routes.java_dsl.vocabulary import ROUTE_CALLS, Vocabulary
from kit.routes.translation.declared_names import BLOCK_RESULT
from kit.sources.text import COMPUTED, Text

Chain = RouteChain | RestChain | TemplateChain | TemplatedRouteChain

# What a builder's method declares, the option that its argument gives, and what follows it.
_DECLARATIONS: dict[str, tuple[str, type[Chain]]] = {
    "rest": ("path", RestChain),
    "restConfiguration": ("component", RestChain),
    "routeConfiguration": ("id", RouteChain),
    "routeTemplate": ("id", TemplateChain),
    "templatedRoute": ("routeTemplateRef", TemplatedRouteChain),
}
_PASS_VALUE_ON = {"if_statement", "try_statement", "catch_clause", "block"}


class Chains:
    def __init__(self, file: JavaFile, words: Vocabulary) -> None:
        self._words = words
        self.top = StepBuilder("routes", file.text(file.root, ""))
        self.unread: Text | None = None
        """The first code that looks like a route, but that couldn't be read as one."""

        self.conditional_until = 0
        """The code before this offset is in a branch, so it may not run."""

        self.has_definitions = b"Definition" in file.data
        """Any call on a definition may add a step, whatever its name."""

    def is_conditional(self, node: Node) -> bool:
        return node.start_byte < self.conditional_until

    def follow(self, chain: Chain, call: Call, scope: Scope) -> Chain:
        """Returns the chain for the next call. An extension method may return any definition."""
        if not is_extension(call, scope, self._words.catalog):
            chain.follow(call, scope)
            return chain

        if not self.unread and not is_read_elsewhere(call, scope):
            self.unread = scope.file.name(call)
        chain.leave_open()
        return self.pipeline(call, scope)

    def start(
        self, receiver: Node | None, calls: list[Call], scope: Scope, is_inlined: bool
    ) -> tuple[Chain | None, list[Call]]:
        """Returns the chain that these calls start, and the calls to follow."""
        first = calls[0]
        if receiver is None and len(calls) == 1 and _is_own_overload(first, scope):
            return None, calls
        if is_inlined and receiver and receiver.type == "super":
            receiver = None
        if first.name in OPENERS and is_builder(receiver, first.name, scope):
            if first.name in _DECLARATIONS:
                return self._declare(first.name, first, scope), calls[1:]
            root = self._add("route", first, scope) if first.name in ROUTE_CALLS else self.top
            return RouteChain(root, self._words), calls

        if receiver and first.name in ROUTE_CALLS and _is_new_route(receiver, scope):
            return RouteChain(self._add("route", first, scope), self._words), calls
        if first.name == "builder" and scope.file.word(receiver) == "TemplatedRouteBuilder":
            named = replace(first, arguments=first.arguments[1:])
            return self._declare("templatedRoute", named, scope), calls[1:]

        # A method that is handed a route adds steps to it, but to which one is unknown.
        may_add = self.has_definitions and not first.name.startswith("get")
        if receiver and may_add and STEP_DEFINITION.fullmatch(camel_type(receiver, scope)):
            return self.pipeline(first, scope), calls
        if receiver and may_add and camel_type(receiver, scope) == "RestDefinition":
            return self._unknown_rest(first, scope), calls
        returned = _own_methods_type(receiver, first, scope) if len(calls) > 1 else ""
        if STEP_DEFINITION.fullmatch(returned):
            return self.pipeline(first, scope), calls[1:]
        if returned == "RestDefinition":
            return self._unknown_rest(first, scope), calls[1:]
        return None, calls

    def note_creation(self, creation: Node, scope: Scope) -> None:
        """`new RouteDefinition(uri)` starts a route in a form that is not read."""
        if parts(field(creation, "arguments")) and _creates_route(creation, scope):
            self.unread = self.unread or scope.file.text(creation)

    def pipeline(self, call: Call, scope: Scope) -> Chain:
        """Returns a chain for steps that belong to a route which is not known."""
        return RouteChain(self._add("pipeline", call, scope), self._words)

    def _unknown_rest(self, call: Call, scope: Scope) -> Chain:
        """Returns a chain that continues a REST service whose path and last verb are not known."""
        chain = RestChain(self._add("rest", call, scope), self._words)
        chain.continue_unknown(scope.file.text(call.at, COMPUTED))
        return chain

    def _declare(self, name: str, call: Call, scope: Scope) -> Chain:
        option, chain = _DECLARATIONS[name]
        root = self._add(name, call, scope)
        if is_extension(call, scope, self._words.catalog):
            self.unread = self.unread or root.at
        elif call.arguments:
            root.options[option] = text_of(call.arguments[0], scope)
        return chain(root, self._words)

    def _add(self, name: str, call: Call, scope: Scope) -> StepBuilder:
        step = self.top.add(StepBuilder(name, scope.file.name(call)))

        # A route inside an `if` may not exist, which Camel's model calls a precondition.
        if name == "route" and self.is_conditional(call.at):
            step.options["precondition"] = scope.file.text(call.at, COMPUTED)
        return step


def is_value_used(expression: Node, file: JavaFile) -> bool:
    """Returns whether other code may get the value of an expression."""
    node = expression.parent
    if node is None or node.type != "expression_statement":
        return node is not None

    # In Kotlin and Groovy, the last statement of a block gives the block its value.
    while file.translation and (outer := node.parent) and outer.type in _PASS_VALUE_ON:
        # Kotlin's `when` is translated into one `if` statement for each branch.
        later = {each.type for each in parts(outer) if each.start_byte > node.start_byte}
        if outer.type == "block" and later - ({node.type} & {"if_statement"}):
            return False
        node = outer
        if node.type == "block" and BLOCK_RESULT in file.word(node.next_named_sibling):
            return True

    holder = node.parent or node
    if holder.type == "method_declaration":
        return file.source.path.suffix == ".groovy" and field(holder, "type").type != "void_type"
    return holder.type in ("lambda_expression", "switch_rule")


def _is_new_route(receiver: Node, scope: Scope) -> bool:
    return receiver.type == "object_creation_expression" and _creates_route(receiver, scope)


def _creates_route(creation: Node, scope: Scope) -> bool:
    name = scope.file.type_name(field(creation, "type"))
    return name.rpartition(".")[2] == "RouteDefinition" and scope.file.names_camel


def _is_own_overload(call: Call, scope: Scope) -> bool:
    """Returns whether a void method of the project has the name of one that gives a definition."""
    if call.name not in OPENERS or call.name == "errorHandler":
        return False
    owners = (each for outer in scope.enclosing_classes for each in outer.lineage)
    method = find_method(owners, call.name, [Bound(each, scope) for each in call.arguments])
    return method is not None and field(method.node, "type").type == "void_type"


def _own_methods_type(receiver: Node | None, call: Call, scope: Scope) -> str:
    """Returns the result type of the builder's own method that is called, or else ""."""
    if receiver is not None and receiver.type not in ("this", "super"):
        return ""
    for owner in (each for outer in scope.enclosing_classes for each in outer.lineage):
        if method := owner.methods.get(call.name):
            return owner.file.type_name(field(method, "type"))
    return ""
