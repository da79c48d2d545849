"""Follows a route builder's `configure()` in running order, through base classes and helpers."""

import re
from typing import NamedTuple

from tree_sitter import Node

from kit.routes.java_dsl.receivers import CAMEL, is_builder_class, is_builder_lambda
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.syntax import (
    BRANCHES,
    LOOPS,
    Call,
    annotations_of,
    field,
    modifiers,
    parts,
)
from kit.routes.java_dsl.values import type_of
from kit.routes.java_dsl.vocabulary import HANDLER_CALLS, ROUTE_CALLS
from kit.routes.model import Builder, ParseError, ParseErrorKind, Place, place_of
from kit.sources.text import Text

_CONDITIONAL = BRANCHES | LOOPS | {"switch_block", "binary_expression"}
_RUN_LATER = {"lambda_expression", "class_body"}
_MAX_DEPTH = 100
_MAX_METHODS = 500

# Code that defines a route, or that hands the builder to other code.
_MAY_ADD_ROUTES = re.compile(
    r"\b(?:from[FV]?|rest|routeTemplate|get\w+Collection)\s*\(|\bthis\s*[,);]|::\s*from"
)


def read_builder(scope: Scope, errors: list[ParseError]) -> Builder | None:
    """Returns the builder that a class or lambda is, and adds its late handlers to `errors`."""
    node = scope.node
    if node.type != "lambda_expression" and not scope.is_class:
        return None

    run = _Run(scope, errors)
    if node.type == "lambda_expression":
        names = field(node, "parameters").named_children or [field(node, "parameters")]
        if len(names) != 1 or not is_builder_lambda(scope):
            return None
        run.visit(field(node, "body"), _Frame(scope, scope.file.word(field(names[0], "name"))))
        is_complete = False
    elif is_builder_class(scope):
        if method := _method_of(scope.lineage, "configure", 0):
            run.enter(method, "this", None, is_certain=True, depth=0)
        is_complete = scope.library_superclass.startswith(CAMEL)

        # A base class from another module may belong to a framework that shares the handlers.
        roots = (each.file.source_roots[0] for each in scope.lineage)
        is_complete &= all(root in scope.file.source_roots for root in roots)
        codes = (each.file.word(each.node) for each in scope.lineage)
        is_complete = is_complete and not any(map(_MAY_ADD_ROUTES.search, codes))
    else:
        return None

    # An anonymous builder is a bean if the method that returns it is a bean's.
    named = (each.node for each in scope.outwards() if each.name)
    declaration = next(named, node)
    is_abstract = any(each.type == "abstract" for each in modifiers(declaration))
    annotations = (each.name for each in annotations_of(declaration, scope.file))
    return Builder(
        scope.file.text(field(declaration, "name"), scope.name),
        frozenset(run.places),
        frozenset(annotations),
        is_abstract,
        idle_handlers=tuple(run.handlers) if is_complete and not is_abstract else (),
    )


class _Frame(NamedTuple):
    """A method that is being followed."""

    scope: Scope
    builder: str
    """The name that the builder has here: `this`, or a parameter."""

    site: Text | None = None
    """The innermost call in the builder's own file that led here."""

    is_certain: bool = True
    depth: int = 0


class _Run:
    def __init__(self, builder: Scope, errors: list[ParseError]) -> None:
        self._builder = builder
        self._source = builder.file.source
        self.places: set[Place] = set()
        self.handlers: list[Text] = []
        self._errors = errors

        self._route: Text | None = None
        """A route that is certain to be defined if the current place is reached."""

        self._returns: list[Text | None] = []
        """For each `return` so far in the current method, the route that was defined by then."""

        self._methods_left = _MAX_METHODS

    def enter(
        self, method: Scope, builder: str, site: Text | None, *, is_certain: bool, depth: int
    ) -> None:
        body = method.node.child_by_field_name("body")
        self._methods_left -= 1
        if body is None or self._methods_left < 0:
            return

        outer, self._returns = self._returns, []
        self.visit(body, _Frame(method, builder, site, is_certain and not outer, depth))
        if None in self._returns:
            self._route = None
        self._returns = outer

    def visit(self, node: Node, frame: _Frame) -> None:
        is_leaf = not node.named_child_count and node.type != "return_statement"
        if is_leaf or node.type in _RUN_LATER or frame.depth > _MAX_DEPTH:
            return
        frame = frame._replace(depth=frame.depth + 1)

        if node.type == "method_invocation":
            self._call(node, frame)
        elif node.type in _CONDITIONAL:
            route = self._route
            for child in node.named_children:
                self.visit(child, frame._replace(is_certain=False))
                self._route = route
        else:
            for child in node.named_children:
                self.visit(child, frame)
            if node.type == "return_statement":
                self._returns.append(self._route)

    def _call(self, node: Node, frame: _Frame) -> None:
        file = frame.scope.file
        receiver, (call, *_) = file.chain(node)
        for argument in call.arguments:
            self.visit(argument, frame)

        at = file.name(call)
        if frame.is_certain and not self._returns:
            self.places |= {place_of(at), place_of(file.text(node, ""))}

        site = at if at.source is self._source else frame.site
        is_super = receiver is not None and receiver.type == "super"
        is_own = (file.word(receiver) if receiver and not is_super else "this") == frame.builder
        if target := self._target(call, receiver, frame, is_own=is_own, is_super=is_super):
            self.enter(*target, site, is_certain=frame.is_certain, depth=frame.depth)
        elif is_own and call.name in ROUTE_CALLS:
            self._route = self._route or at
        elif is_own and call.name in HANDLER_CALLS:
            self._add_handler(at, site)

    def _target(
        self, call: Call, receiver: Node | None, frame: _Frame, *, is_own: bool, is_super: bool
    ) -> tuple[Scope, str] | None:
        """Returns the project's method that a call runs with the builder, and its name there."""
        scope, count = frame.scope, len(call.arguments)
        owner = next(iter(scope.enclosing_classes), None)
        if is_own and owner:
            lineage = owner.lineage[1:] if is_super else self._builder.lineage

            # A private or static method is never overridden.
            own = _method_of([owner], call.name, count) if receiver is None else None
            is_final = own and any(it.type in ("private", "static") for it in modifiers(own.node))
            method = own if is_final else _method_of(lineage, call.name, count)
            if method and not any(each.type == "static" for each in modifiers(method.node)):
                return method, "this"

        words = [scope.file.word(argument) for argument in call.arguments]
        if frame.builder not in words:
            return None
        if receiver:
            owner = scope.find_class(type_of(receiver, scope) or scope.file.word(receiver))
        if method := owner and _method_of(owner.lineage, call.name, count):
            parameter = parts(field(method.node, "parameters"))[words.index(frame.builder)]
            return method, method.file.word(field(parameter, "name"))
        return None

    def _add_handler(self, handler: Text, site: Text | None) -> None:
        if site:
            self.handlers.append(site.becomes(handler.value))
        if self._route is None:
            return

        # If both are in one other file, the finding belongs to that file's builder.
        at = site if site and self._route.source is not handler.source else self._route
        at = handler if handler.source is self._source else at
        if at.source is self._source:
            name = f"{handler.value}()"
            if handler.source is not self._source:
                name += f" at {self._named(handler)}"
            message = f"{name} runs after the route at {self._named(self._route)}"
            message += ", but a builder's handlers must come before its routes"
            advice = "define the handler before the first from()"
            self._errors.append(ParseError(ParseErrorKind.LATE_HANDLER, at, message, advice))

    def _named(self, at: Text) -> str:
        is_here = at.source is self._source
        return f"line {at.line}" if is_here else f"{at.source.path.name}:{at.line}"


def _method_of(lineage: list[Scope], name: str, count: int) -> Scope | None:
    """Returns the nearest method with so many parameters, unless its class has several."""
    for owner in lineage:
        overloads = owner.overloads.get(name, [])
        fitting = [each for each in overloads if len(parts(field(each, "parameters"))) == count]
        if fitting:
            return Scope(owner.file, fitting[0], owner) if len(fitting) == 1 else None
    return None
