"""Walks a Java file once, and hands each chain of calls and each annotation to its reader."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from kit.catalog_data.catalog import Catalog
from kit.routes.java_dsl.beans import annotated_beans, called_beans
from kit.routes.java_dsl.declaration_chains import RestChain, TemplateChain, TemplatedRouteChain
from kit.routes.java_dsl.endpoints import annotated_endpoint, called_endpoints
from kit.routes.java_dsl.parsing import check_syntax
from kit.routes.java_dsl.receivers import camel_type, is_builder
from kit.routes.java_dsl.route_chain import RouteChain
from kit.routes.java_dsl.scopes import SCOPES, ProjectClasses, Scope
from kit.routes.java_dsl.step_builder import StepBuilder
from kit.routes.java_dsl.syntax import (
    BRANCHES,
    TYPE_DECLARATIONS,
    Call,
    JavaFile,
    annotations_of,
    bare,
    field,
    java_file,
)
from kit.routes.java_dsl.values import text_of
from kit.routes.java_dsl.vocabulary import Vocabulary, vocabulary_of
from kit.routes.model import Bean, Dsl, RouteFile
from kit.routes.shape_errors import unreadable
from kit.sources.source import Source, UnreadableError
from kit.sources.text import COMPUTED, Text
from kit.workspace.workspace import Workspace

Chain = RouteChain | RestChain | TemplateChain | TemplatedRouteChain

# What a builder's method declares, the option that its argument gives, and what follows it.
_DECLARATIONS: dict[str, tuple[str, type[Chain]]] = {
    "rest": ("path", RestChain),
    "restConfiguration": ("component", RestChain),
    "routeConfiguration": ("id", RouteChain),
    "routeTemplate": ("id", TemplateChain),
    "templatedRoute": ("routeTemplateRef", TemplatedRouteChain),
}
_ROUTES = {"from", "fromF", "fromV"}
_HANDLERS = {"errorHandler", "onCompletion", "onException"}
_HANDLERS |= {"intercept", "interceptFrom", "interceptSendToEndpoint"}
_OPENERS = _DECLARATIONS.keys() | _ROUTES | _HANDLERS

_SENDING_STEPS = {"to", "toD", "toF", "wireTap"}
_OTHER_STEPS = {"bean", "choice", "log", "marshal", "process", "setBody", "setHeader", "unmarshal"}
_SENDS_NOW = re.compile("send|request|async")
_URI = re.compile(r"(?!mailto:|tel:|urn:|sip:|whatsapp:)[a-z][\w+-]*:\S|\{\{")

_ANNOTATED = TYPE_DECLARATIONS | {"method_declaration", "field_declaration"}
_SKIPPED = {"import_declaration", "package_declaration", "string_literal", "modifiers"}
_SKIPPED |= {"formal_parameters", "field_access", "generic_type", "class_literal"}
_STEP_DEFINITION = re.compile("(?:Route|Processor|Choice|Try|Split|Filter|OnException)Definition")

# Without one of these, code declares no route and no bean, and uses no endpoint.
_RELEVANT_CALL = re.compile(
    rb"(?:from[FV]?|routeId|rest(?:Configuration)?|route(?:Template|Configuration)|templatedRoute"
    rb"|onException|onCompletion|errorHandler|(?:intercept|send|request|async|receive)\w*+|to[DF]?"
    rb"|bind(?:ToRegistry)?|register\w*+|replaceFromWith|Endpoint(?:Uri)?|Component)\s*+[(/]"
    rb"|Definition|RouteBuilder"
)
_RELEVANT_ANNOTATION = re.compile(rb"@\s*+(?!Override|Test\b|param\b|return\b|throws\b)[\w.]")


def walk_file(source: Source, catalog: Catalog, workspace: Workspace | None) -> RouteFile | None:
    if not _is_relevant(source.data, 0, len(source.data)):
        return None

    file = java_file(source, workspace)
    walk = _Walk(file, vocabulary_of(catalog))
    walk.run(ProjectClasses(workspace))
    if not (walk.top.children or walk.beans or walk.unread or b"RouteBuilder" in file.data):
        return None

    beans = tuple(walk.beans)
    is_camels = walk.top.children or walk.unread or file.names_camel
    try:
        if is_camels:
            check_syntax(file.root, file.data)
        steps = tuple(step.build() for step in walk.top.children)
    except UnreadableError as error:
        return RouteFile(source, Dsl.JAVA, beans=beans, errors=(unreadable(error, source),))
    refused = tuple(walk.top.all_errors())
    routes = RouteFile(source, Dsl.JAVA, steps, beans, unread=walk.unread, call_errors=refused)
    return routes if is_camels or beans else None


def _is_relevant(data: bytes, start: int, end: int) -> bool:
    signs = (_RELEVANT_ANNOTATION, _RELEVANT_CALL)
    return any(sign.search(data, start, end) for sign in signs)


class _Walk:
    def __init__(self, file: JavaFile, words: Vocabulary) -> None:
        self._file = file
        self._words = words
        self.top = StepBuilder("routes", file.text(file.root, ""))
        self.beans: list[Bean] = []
        self.unread: Text | None = None

        self._kept: dict[Node, Chain] = {}
        """The definitions that variables hold, by the variable's declaration."""

        self._conditional_until = 0

        # Any call on a definition may add a step, whatever its name.
        self._has_definitions = b"Definition" in file.data

    def run(self, project: ProjectClasses) -> None:
        pending = [(self._file.root, Scope(self._file, self._file.root, project))]
        while pending:
            node, scope = pending.pop()
            kind = node.type
            if kind in _SKIPPED or not node.named_child_count:
                continue

            if kind in SCOPES and _opens_scope(node):
                scope = Scope(self._file, node, scope)
            if kind in _ANNOTATED:
                self._read_annotations(node, scope)
            elif kind in BRANCHES:
                self._conditional_until = max(self._conditional_until, node.end_byte)
            pending += [(child, scope) for child in reversed(self._visit(node, scope))]

    def _visit(self, node: Node, scope: Scope) -> list[Node]:
        """Returns the nodes inside that are still to be walked."""
        kind = node.type
        if kind == "method_invocation":
            return self._read_chain(node, scope, None)

        if kind in ("variable_declarator", "assignment_expression"):
            is_new = kind == "variable_declarator"
            value = bare(field(node, "value" if is_new else "right"))
            if value.type == "method_invocation":
                return self._read_chain(value, scope, field(node, "name" if is_new else "left"))
        elif kind == "method_declaration" and not (self._kept or self._has_definitions):
            body = field(node, "body")
            if not _is_relevant(self._file.data, body.start_byte, body.end_byte):
                return []
        return node.named_children

    def _read_annotations(self, declaration: Node, scope: Scope) -> None:
        annotations = annotations_of(declaration, self._file)
        self.beans += annotated_beans(declaration, annotations, scope)
        self.top.children += filter(None, (annotated_endpoint(a, scope) for a in annotations))

    def _read_chain(self, node: Node, scope: Scope, target: Node | None) -> list[Node]:
        receiver, calls = self._file.chain(node)
        chain, remaining = self._open(receiver, calls, scope)
        if chain is None:
            endpoints = list(called_endpoints(receiver, calls, scope, self._words))
            if not endpoints and not self.unread and _looks_like_route(receiver, calls, scope):
                self.unread = self._file.name(calls[0])
            self.top.children += endpoints
            self.beans += called_beans(calls, scope, self._words)
        else:
            for call in remaining:
                chain.follow(call, scope)
            if (parent := node.parent) and parent.type != "expression_statement":
                chain.leave_open()
            if target and (variable := scope.variable(target)):
                self._kept[variable.declaration] = chain

        arguments = [argument for call in calls for argument in call.arguments]
        return [receiver, *arguments] if receiver else arguments

    def _open(
        self, receiver: Node | None, calls: list[Call], scope: Scope
    ) -> tuple[Chain | None, list[Call]]:
        """Returns the chain that these calls start or continue, and the calls to follow."""
        first = calls[0]
        variable = scope.variable(receiver) if receiver and self._kept else None
        if variable and variable.declaration in self._kept:
            return self._kept[variable.declaration].fork(), calls

        if first.name in _OPENERS and is_builder(receiver, first.name, scope):
            if first.name in _DECLARATIONS:
                return self._declare(first.name, first, scope), calls[1:]
            root = self._add("route", first) if first.name in _ROUTES else self.top
            return RouteChain(root, self._words), calls

        if first.name == "builder" and self._file.word(receiver) == "TemplatedRouteBuilder":
            named = replace(first, arguments=first.arguments[1:])
            return self._declare("templatedRoute", named, scope), calls[1:]

        # A method that is handed a route adds steps to it, but to which one is unknown.
        may_add = self._has_definitions and not first.name.startswith("get")
        if receiver and may_add and _STEP_DEFINITION.fullmatch(camel_type(receiver, scope)):
            return RouteChain(self._add("pipeline", first), self._words), calls
        if len(calls) > 1 and _starts_own_route(receiver, first, scope):
            return RouteChain(self._add("pipeline", first), self._words), calls[1:]
        return None, calls

    def _declare(self, name: str, call: Call, scope: Scope) -> Chain:
        option, chain = _DECLARATIONS[name]
        root = self._add(name, call)
        if call.arguments:
            root.options[option] = text_of(call.arguments[0], scope)
        return chain(root, self._words)

    def _add(self, name: str, call: Call) -> StepBuilder:
        step = self.top.add(StepBuilder(name, self._file.name(call)))

        # A route inside an `if` may not exist, which Camel's model calls a precondition.
        if name == "route" and call.at.start_byte < self._conditional_until:
            step.options["precondition"] = self._file.text(call.at, COMPUTED)
        return step


def _starts_own_route(receiver: Node | None, call: Call, scope: Scope) -> bool:
    """Returns whether the call is to one of the project's methods that returns a route."""
    if receiver is not None and receiver.type not in ("this", "super"):
        return False
    for owner in (each for outer in scope.enclosing_classes for each in outer.lineage):
        if method := owner.methods.get(call.name):
            return bool(_STEP_DEFINITION.fullmatch(owner.file.type_name(field(method, "type"))))
    return False


def _looks_like_route(receiver: Node | None, calls: list[Call], scope: Scope) -> bool:
    """Looks for a URI or a Camel-only method, as other libraries also have `from` and `to`."""
    names = {call.name for call in calls}
    if any(name.startswith("weave") for name in names):
        return False  # A test's advice changes a route that is defined elsewhere.
    if "routeId" in names and not names.isdisjoint(_ROUTES | _SENDING_STEPS | _OTHER_STEPS):
        return True

    is_chain = len(calls) > 1 and not names.isdisjoint(_SENDING_STEPS | _OTHER_STEPS)
    for call in calls:
        is_sending = call.name in _SENDING_STEPS and not any(map(_SENDS_NOW.match, names))
        may_hold_uri = call.name in _ROUTES or (is_chain and is_sending)
        if may_hold_uri and call.arguments and _URI.match(text_of(call.arguments[0], scope).value):
            return is_chain or (call is calls[-1] and receiver is None)

    # A class's static `from`, as in Reactor's `Flux.from(source).log()`, starts no route.
    is_static = receiver is not None and re.fullmatch(r"[A-Z][a-z]\w*", scope.file.word(receiver))
    return calls[0].name in _ROUTES and not is_static and not names.isdisjoint(_OTHER_STEPS)


def _opens_scope(node: Node) -> bool:
    """Returns False for a `new Some()` that has no class body."""
    return node.type != "object_creation_expression" or node.children[-1].type == "class_body"
