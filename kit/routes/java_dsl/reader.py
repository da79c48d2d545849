"""Walks a Java file once, and hands each chain of calls and each annotation to its reader."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from kit.catalog_data.catalog import Catalog
from kit.project.modules import ModuleSources
from kit.routes.java_dsl.beans import annotated_beans, called_beans
from kit.routes.java_dsl.builders import read_builder
from kit.routes.java_dsl.declaration_chains import RestChain, TemplateChain, TemplatedRouteChain
from kit.routes.java_dsl.endpoints import annotated_endpoint, called_endpoints
from kit.routes.java_dsl.extensions import has_guessed_receiver, is_extension, is_read_elsewhere
from kit.routes.java_dsl.inlining import (
    STEP_DEFINITION,
    called_route_method,
    inherited_configure,
    is_definition,
    is_read_at_calls,
    iterations,
    may_never_run,
)
from kit.routes.java_dsl.members import find_method, parameters_of, results_of
from kit.routes.java_dsl.parsing import check_syntax
from kit.routes.java_dsl.receivers import camel_type, is_builder
from kit.routes.java_dsl.route_chain import RouteChain
from kit.routes.java_dsl.scopes import SCOPES, Bound, ProjectClasses, Scope, opens_scope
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
    parts,
)
from kit.routes.java_dsl.values import taken_branches, text_of
from kit.routes.java_dsl.vocabulary import Vocabulary, vocabulary_of
from kit.routes.model import Bean, Builder, Dsl, RouteFile, Step
from kit.routes.recognition import may_build_routes
from kit.routes.shape_errors import unreadable
from kit.routes.translation.declared_names import BLOCK_RESULT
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
_ALL_ROUTES = re.compile(rb"getRouteCollection\(\)\s*\.\s*getRoutes\(")
_RETURN = re.compile(r"\breturn\b")
_PASS_VALUE_ON = {"if_statement", "try_statement", "catch_clause", "block"}
_WITH_VARIANTS = {"route", "pipeline", "to", "from", "poll", "endpoint"}

# The limits on code that is read again, for a call or for an item of a loop.
_MAX_INLINED_DEPTH = 8
_MAX_INLINED_BYTES = 2_000_000

# Without one of these, code declares no route and no bean, and uses no endpoint.
_RELEVANT_CALL = re.compile(
    rb"(?:from[FV]?|routeId|rest(?:Configuration)?|route(?:Template|Configuration)|templatedRoute"
    rb"|onException|onCompletion|errorHandler|(?:intercept|send|request|async|receive)\w*+|to[DF]?"
    rb"|bind(?:ToRegistry)?|register\w*+|replaceFromWith|Endpoint(?:Uri)?|Component)\s*+[(/]"
    rb"|Definition|RouteBuilder"
)
_RELEVANT_ANNOTATION = re.compile(rb"@\s*+(?!Override|Test\b|param\b|return\b|throws\b)[\w.]")


def walk_file(
    source: Source, catalog: Catalog, workspace: Workspace | None, modules: ModuleSources | None
) -> RouteFile | None:
    if not (_is_relevant(source.data, 0, len(source.data)) or may_build_routes(source.data)):
        return None

    file = java_file(source, workspace)
    walk = _Walk(file, vocabulary_of(catalog))
    project = ProjectClasses(workspace, modules, file)
    walk.run(project)
    if not (walk.top.children or walk.beans or walk.unread or b"RouteBuilder" in file.data):
        return None

    beans = tuple(walk.beans)
    is_camels = walk.top.children or walk.unread or file.names_camel
    try:
        if is_camels:
            check_syntax(file.root, file.data)
        steps = tuple(step.build() for step in walk.top.children)
        steps += _other_variants(steps, file, vocabulary_of(catalog), project)
    except UnreadableError as error:
        return RouteFile(source, Dsl.JAVA, beans=beans, errors=(unreadable(error, source),))
    routes = RouteFile(
        source,
        Dsl.JAVA,
        steps,
        beans,
        unread=walk.unread,
        call_errors=tuple(walk.top.all_errors()),
        builders=tuple(walk.builders),
    )
    return routes if is_camels or beans else None


def _other_variants(
    first: tuple[Step, ...], file: JavaFile, words: Vocabulary, project: ProjectClasses
) -> tuple[Step, ...]:
    """Reads the file for each further caller or subclass, and returns the steps that differ."""
    known: dict[Text, list[Step]] = {}
    for step in first if project.variants > 1 else ():
        known.setdefault(step.at, []).append(step)

    found = []
    while project.variant + 1 < project.variants:
        project.variant += 1
        walk = _Walk(file, words)
        walk.run(project)
        for step in (each.build() for each in walk.top.children if each.name in _WITH_VARIANTS):
            if step not in known.setdefault(step.at, []):
                known[step.at].append(step)
                # The variants may never run together, so they must not count as duplicates.
                condition = {"precondition": step.at.becomes(COMPUTED)}
                is_route = step.name == "route"
                found.append(replace(step, options=step.options | condition) if is_route else step)
    return tuple(found)


def _is_relevant(data: bytes, start: int, end: int) -> bool:
    signs = (_RELEVANT_ANNOTATION, _RELEVANT_CALL)
    return any(sign.search(data, start, end) for sign in signs)


class _Walk:
    def __init__(self, file: JavaFile, words: Vocabulary) -> None:
        self._file = file
        self._words = words
        self.top = StepBuilder("routes", file.text(file.root, ""))
        self.beans: list[Bean] = []
        self.builders: list[Builder] = []
        self.unread: Text | None = None

        self._kept: dict[Node, Chain] = {}
        """The definitions that variables hold, by the variable's declaration."""

        self._conditional_until = 0

        # Any call on a definition may add a step, whatever its name.
        self._has_definitions = b"Definition" in file.data
        self._skips_methods = not (self._has_definitions or may_build_routes(file.data))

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
            if kind in _SKIPPED or not node.named_child_count or self._unroll(node, scope):
                continue

            # A flag that the caller passes can switch a part of the method off.
            is_switch = self._inlined and kind == "if_statement"
            if is_switch and (taken := taken_branches(node, scope)) is not None:
                pending += [(branch, scope) for branch in taken]
                continue

            if kind in SCOPES and opens_scope(node):
                scope = Scope(scope.file, node, scope)
                if not self._inlined and (builder := read_builder(scope, self.top.errors)):
                    self.builders.append(builder)
            if kind in _ANNOTATED:
                self._read_annotations(node, scope)
            elif kind in BRANCHES:
                self._conditional_until = max(self._conditional_until, node.end_byte)
            if kind == "class_declaration" and (method := inherited_configure(scope)):
                self._inline(method, field(node, "superclass"), scope)
            pending += [(child, scope) for child in reversed(self._visit(node, scope))]

    def _unroll(self, node: Node, scope: Scope) -> bool:
        """Reads a loop once for each of its items, and returns whether it could."""
        if node.type not in ("enhanced_for_statement", "method_invocation") or self._skips_methods:
            return False
        bodies = iterations(node, scope)
        if not bodies or not self._has_room(bodies[0].node, len(bodies)):
            return False

        may_skip = re.search(r"\b(?:continue|break|return)\b", scope.file.word(node)) is not None
        for body, inner in bodies:
            self._read_again(body, inner, may_skip or node.start_byte < self._conditional_until)
        return True

    def _has_room(self, body: Node, times: int = 1) -> bool:
        is_nested = body in self._inlined or len(self._inlined) >= _MAX_INLINED_DEPTH
        return not is_nested and times * (body.end_byte - body.start_byte) <= self._budget

    def _read_again(self, body: Node, scope: Scope, is_conditional: bool) -> None:
        before = self._conditional_until, self._has_definitions
        self._conditional_until = body.end_byte if is_conditional else 0
        self._has_definitions |= scope.file is not self._file
        self._budget -= body.end_byte - body.start_byte

        self._inlined.append(body)
        self._walk(body, scope)
        self._inlined.pop()
        self._conditional_until, self._has_definitions = before

    def _inline(self, method: Scope, call: Node, scope: Scope) -> Chain | None:
        """Reads a method in place of its call, and returns the definition that it returns."""
        body = field(method.node, "body")
        if not self._has_room(body):
            if body not in self._inlined:
                self.unread = self.unread or scope.file.text(call)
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
        self._read_again(body, method, may_end_early or call.start_byte < self._conditional_until)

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
        elif kind == "method_declaration":
            return self._body_of(scope)
        return node.named_children

    def _body_of(self, method: Scope) -> list[Node]:
        """Returns the method's body, unless that is irrelevant or is read at the method's calls."""
        body = field(method.node, "body")
        if self._skips_methods and not self._kept:
            is_relevant = _is_relevant(self._file.data, body.start_byte, body.end_byte)
            return [body] if is_relevant and body != method.node else []

        at_some_calls, at_all_calls = is_read_at_calls(method)
        if at_some_calls and not at_all_calls:
            # It is read here for the calls that can't be followed.
            method.bound = {}
            self._conditional_until = max(self._conditional_until, body.end_byte)
            for parameter in parameters_of(method.node):
                self._kept.pop(parameter, None)
        elif not at_all_calls and may_never_run(method):
            self._conditional_until = max(self._conditional_until, body.end_byte)
        return [] if at_all_calls or body == method.node else [body]

    def _keep_alias(self, target: Node, value: Node, scope: Scope) -> None:
        """Lets a second variable hold the definition that another variable holds."""
        if (held := self._held_by(value, scope)) and (alias := scope.variable(target)):
            self._kept[alias.declaration] = held

    def _read_annotations(self, declaration: Node, scope: Scope) -> None:
        annotations = annotations_of(declaration, scope.file)
        self.beans += annotated_beans(declaration, annotations, scope)
        self.top.children += filter(None, (annotated_endpoint(a, scope) for a in annotations))

    def _read_chain(self, node: Node, scope: Scope, target: Node | None) -> list[Node]:
        receiver, calls = scope.file.chain(node)
        first = calls[0].at.parent or node
        arguments = [argument for call in calls for argument in call.arguments]

        if method := called_route_method(Bound(first, scope)):
            chain, remaining = self._continued(method, first, calls[0], scope), calls[1:]
            pairs = zip(parameters_of(method.node), calls[0].arguments, strict=False)
            read = [argument for each, argument in pairs if is_definition(each, method.file)]
            arguments = [argument for argument in arguments if argument not in read]
        else:
            chain, remaining = self._open(receiver, calls, scope)

        if chain is None and not method:
            endpoints = list(called_endpoints(receiver, calls, scope, self._words))
            if not endpoints and not self.unread and _looks_like_route(receiver, calls, scope):
                self.unread = scope.file.name(calls[0])
            self.top.children += endpoints
            self.beans += called_beans(calls, scope, self._words)
        elif chain:
            for call in remaining:
                chain = self._follow(chain, call, scope)
            if node in self._results:
                self._results[node] = chain
            elif _is_value_used(node, scope.file):
                chain.leave_open()
            if self._changes_routes_later:
                chain.leave_open()
            if target and (variable := scope.variable(target)):
                self._kept[variable.declaration] = chain

        return [receiver, *arguments] if receiver else arguments

    def _follow(self, chain: Chain, call: Call, scope: Scope) -> Chain:
        """Returns the chain for the next call. An extension method may return any definition."""
        if not is_extension(call, scope, self._words.catalog):
            chain.follow(call, scope)
            return chain

        if not self.unread and not is_read_elsewhere(call, scope):
            self.unread = scope.file.name(call)
        chain.leave_open()
        return RouteChain(self._add("pipeline", call, scope), self._words)

    def _continued(self, method: Scope, node: Node, call: Call, scope: Scope) -> Chain | None:
        """Reads one of the project's methods, and returns the chain for the calls after it."""
        if chain := self._inline(method, node, scope):
            return chain.fork()

        is_used = node.parent is not None and node.parent.type != "expression_statement"
        if is_used and is_definition(method.node, method.file):
            return RouteChain(self._add("pipeline", call, scope), self._words)
        return None

    def _open(
        self, receiver: Node | None, calls: list[Call], scope: Scope
    ) -> tuple[Chain | None, list[Call]]:
        """Returns the chain that these calls start or continue, and the calls to follow."""
        first = calls[0]
        if receiver and (held := self._held_by(receiver, scope)):
            return held.fork(), calls

        if receiver is None and len(calls) == 1 and _is_own_overload(first, scope):
            return None, calls
        if self._inlined and receiver and receiver.type == "super":
            receiver = None
        if first.name in _OPENERS and is_builder(receiver, first.name, scope):
            if first.name in _DECLARATIONS:
                return self._declare(first.name, first, scope), calls[1:]
            root = self._add("route", first, scope) if first.name in _ROUTES else self.top
            return RouteChain(root, self._words), calls

        if first.name == "builder" and scope.file.word(receiver) == "TemplatedRouteBuilder":
            named = replace(first, arguments=first.arguments[1:])
            return self._declare("templatedRoute", named, scope), calls[1:]

        # A method that is handed a route adds steps to it, but to which one is unknown.
        may_add = self._has_definitions and not first.name.startswith("get")
        if receiver and may_add and STEP_DEFINITION.fullmatch(camel_type(receiver, scope)):
            return RouteChain(self._add("pipeline", first, scope), self._words), calls
        if len(calls) > 1 and _starts_own_route(receiver, first, scope):
            return RouteChain(self._add("pipeline", first, scope), self._words), calls[1:]
        return None, calls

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
        if name == "route" and call.at.start_byte < self._conditional_until:
            step.options["precondition"] = scope.file.text(call.at, COMPUTED)
        return step


def _is_value_used(expression: Node, file: JavaFile) -> bool:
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


def _is_own_overload(call: Call, scope: Scope) -> bool:
    """Returns whether a void method of the project has the name of one that gives a definition."""
    if call.name not in _OPENERS or call.name == "errorHandler":
        return False
    owners = (each for outer in scope.enclosing_classes for each in outer.lineage)
    method = find_method(owners, call.name, [Bound(each, scope) for each in call.arguments])
    return method is not None and field(method.node, "type").type == "void_type"


def _starts_own_route(receiver: Node | None, call: Call, scope: Scope) -> bool:
    """Returns whether the call is to one of the project's methods that returns a route."""
    if receiver is not None and receiver.type not in ("this", "super"):
        return False
    for owner in (each for outer in scope.enclosing_classes for each in outer.lineage):
        if method := owner.methods.get(call.name):
            return bool(STEP_DEFINITION.fullmatch(owner.file.type_name(field(method, "type"))))
    return False


def _looks_like_route(receiver: Node | None, calls: list[Call], scope: Scope) -> bool:
    """Looks for a URI or a Camel-only method, as other libraries also have `from` and `to`."""
    names = {call.name for call in calls}
    if any(name.startswith("weave") for name in names):
        return False  # A test's advice changes a route that is defined elsewhere.
    if len(calls) > 1 and calls[0].name in _OPENERS and has_guessed_receiver(calls[0], scope):
        return True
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
