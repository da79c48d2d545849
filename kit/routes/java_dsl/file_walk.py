"""Walks a Java file once, and hands each chain of calls and each annotation to its reader."""

import re

from tree_sitter import Node

from kit.routes.java_dsl.beans import annotated_beans, called_beans
from kit.routes.java_dsl.builders import read_builder
from kit.routes.java_dsl.chains import Chain, Chains, is_value_used
from kit.routes.java_dsl.declarations import SCOPES, opens_scope
from kit.routes.java_dsl.endpoints import annotated_endpoint, called_endpoints
from kit.routes.java_dsl.inlining import (
    called_route_method,
    inherited_configure,
    is_definition,
    is_read_at_calls,
    iterations,
    may_never_run,
)
from kit.routes.java_dsl.members import parameters_of, results_of
from kit.routes.java_dsl.project_classes import ProjectClasses
from kit.routes.java_dsl.scopes import Bound, Scope
from kit.routes.java_dsl.signs import is_relevant, looks_like_route
from kit.routes.java_dsl.syntax import (
    BRANCHES,
    TYPE_DECLARATIONS,
    Call,
    JavaFile,
    annotations_of,
    bare,
    field,
)
from kit.routes.java_dsl.values import taken_branches
from kit.routes.java_dsl.vocabulary import Vocabulary
from kit.routes.model import Bean, Builder

_ANNOTATED = TYPE_DECLARATIONS | {"method_declaration", "field_declaration"}
_SKIPPED = {"import_declaration", "package_declaration", "string_literal", "modifiers"}
_SKIPPED |= {"formal_parameters", "field_access", "generic_type", "class_literal"}
_LOOPS = ("enhanced_for_statement", "method_invocation")
_ALL_ROUTES = re.compile(rb"getRouteCollection\(\)\s*\.\s*getRoutes\(")
_RETURN = re.compile(r"\breturn\b")

# The limits on code that is read again, for a call or for an item of a loop.
_MAX_INLINED_DEPTH = 8
_MAX_INLINED_BYTES = 2_000_000


class Walk:
    def __init__(self, file: JavaFile, words: Vocabulary) -> None:
        self._file = file
        self._words = words
        self.chains = Chains(file, words)
        self.beans: list[Bean] = []
        self.builders: list[Builder] = []

        self._kept: dict[Node, Chain] = {}
        """The definitions that variables hold, by the variable's declaration."""

        self._skips_methods = not (self.chains.has_definitions or file.may_build_routes)

        self._changes_routes_later = bool(_ALL_ROUTES.search(file.data))

        self._inlined: list[Node] = []
        """The methods and loop bodies that are being read for a call or an item."""

        self._budget = _MAX_INLINED_BYTES
        self._results: dict[Node, Chain | None] = {}
        """The definitions that the inlined methods return, by the returned expression."""

    def run(self, project: ProjectClasses) -> None:
        self._walk(self._file.root, Scope(self._file, self._file.root, project))

    def _walk(self, start: Node, around: Scope) -> None:
        pending = [(start, around)]
        while pending:
            node, scope = pending.pop()
            kind = node.type
            if kind in _SKIPPED or not node.named_child_count:
                continue
            if kind in _LOOPS and self._unroll(node, scope):
                continue

            # A flag that the caller passes can switch a part of the method off.
            is_switch = self._inlined and kind == "if_statement"
            if is_switch and (taken := taken_branches(node, scope)) is not None:
                pending += [(branch, scope) for branch in taken]
                continue

            if kind in SCOPES and opens_scope(node):
                scope = Scope(scope.file, node, scope)
                if not self._inlined and (builder := read_builder(scope, self.chains.top.errors)):
                    self.builders.append(builder)
            if kind in _ANNOTATED:
                self._read_annotations(node, scope)
            elif kind in BRANCHES:
                self.chains.conditional_until = max(self.chains.conditional_until, node.end_byte)
            if kind == "class_declaration" and (method := inherited_configure(scope)):
                self._inline(method, field(node, "superclass"), scope)
            pending += [(child, scope) for child in reversed(self._visit(node, scope))]

    def _unroll(self, node: Node, scope: Scope) -> bool:
        """Reads a loop once for each of its items, and returns whether it could."""
        bodies = None if self._skips_methods else iterations(node, scope)
        if not bodies or not self._has_room(bodies[0].node, len(bodies)):
            return False

        may_skip = re.search(r"\b(?:continue|break|return)\b", scope.file.word(node)) is not None
        for body, inner in bodies:
            self._read_again(body, inner, may_skip or self.chains.is_conditional(node))
        return True

    def _has_room(self, body: Node, times: int = 1) -> bool:
        is_nested = body in self._inlined or len(self._inlined) >= _MAX_INLINED_DEPTH
        return not is_nested and times * (body.end_byte - body.start_byte) <= self._budget

    def _read_again(self, body: Node, scope: Scope, is_conditional: bool) -> None:
        before = self.chains.conditional_until, self.chains.has_definitions
        self.chains.conditional_until = body.end_byte if is_conditional else 0
        self.chains.has_definitions |= scope.file is not self._file
        self._budget -= body.end_byte - body.start_byte

        self._inlined.append(body)
        self._walk(body, scope)
        self._inlined.pop()
        self.chains.conditional_until, self.chains.has_definitions = before

    def _inline(self, method: Scope, call: Node, scope: Scope) -> Chain | None:
        """Reads a method in place of its call, and returns the definition that it returns."""
        body = field(method.node, "body")
        if not self._has_room(body):
            if body not in self._inlined:
                self.chains.unread = self.chains.unread or scope.file.text(call)
            return None

        site = scope.site or scope.file.text(call, "")
        method = method.shown_at(site)
        method.site = site
        for parameter, (argument, _) in zip(
            parameters_of(method.node), (method.bound or {}).values(), strict=False
        ):
            self._kept.pop(parameter, None)
            if is_definition(parameter, method.file) and (given := self._given(argument, scope)):
                # The method may pass it on to code that is not read.
                given.leave_open()
                self._kept[parameter] = given

        results = results_of(method) if is_definition(method.node, method.file) else []
        result = bare(results[0].node) if len(results) == 1 else None
        if result:
            self._results[result] = None
        may_end_early = len(_RETURN.findall(method.file.word(body))) > len(results[:1])
        self._read_again(body, method, may_end_early or self.chains.is_conditional(call))

        if result is None:
            return None
        return self._results.pop(result, None) or self._held_by(result, results[0].scope)

    def _given(self, argument: Node, scope: Scope) -> Chain | None:
        """Returns the definition that is passed to a method, and reads it if it is a chain."""
        argument = bare(argument)
        if argument.type != "method_invocation":
            return self._held_by(argument, scope)

        self._results[argument] = None
        self._walk(argument, scope)
        return self._results.pop(argument, None)

    def _held_by(self, node: Node, scope: Scope) -> Chain | None:
        variable = scope.variable(node) if self._kept else None
        return self._kept.get(variable.declaration) if variable else None

    def _visit(self, node: Node, scope: Scope) -> list[Node]:
        """Returns the nodes inside that are still to be walked."""
        kind = node.type
        if kind == "method_invocation":
            return self._read_chain(node, scope, None)

        if kind in ("variable_declarator", "assignment_expression"):
            is_new = kind == "variable_declarator"
            value = bare(field(node, "value" if is_new else "right"))
            target = field(node, "name" if is_new else "left")
            if value.type == "method_invocation":
                return self._read_chain(value, scope, target)
            self._keep_alias(target, value, scope)
        elif kind == "object_creation_expression" and self.chains.has_definitions:
            self.chains.note_creation(node, scope)
        elif kind == "method_declaration":
            return self._body_of(scope)
        return node.named_children

    def _body_of(self, method: Scope) -> list[Node]:
        """Returns the method's body, unless that is irrelevant or is read at the method's calls."""
        body = field(method.node, "body")
        if self._skips_methods and not self._kept:
            is_wanted = is_relevant(self._file.data, body.start_byte, body.end_byte)
            return [body] if is_wanted and body != method.node else []

        at_some_calls, at_all_calls = is_read_at_calls(method)
        if at_some_calls and not at_all_calls:
            # It is read here for the calls that can't be followed.
            method.bound = {}
            self.chains.conditional_until = max(self.chains.conditional_until, body.end_byte)
            for parameter in parameters_of(method.node):
                self._kept.pop(parameter, None)
        elif not at_all_calls and may_never_run(method):
            self.chains.conditional_until = max(self.chains.conditional_until, body.end_byte)
        return [] if at_all_calls or body == method.node else [body]

    def _keep_alias(self, target: Node, value: Node, scope: Scope) -> None:
        """Lets a second variable hold the definition that another variable holds."""
        if (held := self._held_by(value, scope)) and (alias := scope.variable(target)):
            self._kept[alias.declaration] = held

    def _read_annotations(self, declaration: Node, scope: Scope) -> None:
        annotations = annotations_of(declaration, scope.file)
        self.beans += annotated_beans(declaration, annotations, scope)
        endpoints = (annotated_endpoint(each, scope) for each in annotations)
        self.chains.top.children += filter(None, endpoints)

    def _read_chain(self, node: Node, scope: Scope, target: Node | None) -> list[Node]:
        receiver, calls = scope.file.chain(node)
        first = calls[0].at.parent or node
        arguments = [argument for call in calls for argument in call.arguments]

        if method := called_route_method(Bound(first, scope)):
            chain, remaining = self._continued(method, first, calls[0], scope), calls[1:]
            pairs = zip(parameters_of(method.node), calls[0].arguments, strict=False)
            read = [argument for each, argument in pairs if is_definition(each, method.file)]
            arguments = [argument for argument in arguments if argument not in read]
        elif receiver and (held := self._held_by(receiver, scope)):
            chain, remaining = held.fork(), calls
        else:
            chain, remaining = self.chains.start(receiver, calls, scope, bool(self._inlined))

        if chain is None and not method:
            endpoints = list(called_endpoints(receiver, calls, scope, self._words))
            if not (endpoints or self.chains.unread) and looks_like_route(receiver, calls, scope):
                self.chains.unread = scope.file.name(calls[0])
            self.chains.top.children += endpoints
            self.beans += called_beans(calls, scope, self._words)
        elif chain:
            for call in remaining:
                chain = self.chains.follow(chain, call, scope)
            if node in self._results:
                self._results[node] = chain
            elif is_value_used(node, scope.file):
                chain.leave_open()
            if self._changes_routes_later:
                chain.leave_open()
            if target and (variable := scope.variable(target)):
                self._kept[variable.declaration] = chain

        return [receiver, *arguments] if receiver else arguments

    def _continued(self, method: Scope, node: Node, call: Call, scope: Scope) -> Chain | None:
        """Reads one of the project's methods, and returns the chain for the calls after it."""
        if chain := self._inline(method, node, scope):
            return chain.fork()

        is_used = node.parent is not None and node.parent.type != "expression_statement"
        if is_used and is_definition(method.node, method.file):
            return self.chains.pipeline(call, scope)
        return None
