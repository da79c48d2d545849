"""Follows a method or a lambda along every path through its statements."""

from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from kit.class_path.java_type import ANY
from kit.routes.effects import Throw
from kit.routes.java_code.expression_types import expression_type
from kit.routes.java_code.expressions import ExpressionReader
from kit.routes.java_code.trace import Incoming, Path, Trace, Value, merged, weakened
from kit.routes.java_dsl.declarations import opens_scope
from kit.routes.java_dsl.members import parameters_of
from kit.routes.java_dsl.scopes import Bound, Scope
from kit.routes.java_dsl.syntax import field, parts

_MAX_CALL_DEPTH = 5
_MAX_NESTING = 60
_MAX_NODES = 5000
_LOOPS = ("for_statement", "while_statement", "do_statement")


class Exit(NamedTuple):
    """A place where the code ends normally."""

    path: Path
    value: Value
    returned: Bound | None


class _Budget:
    nodes = _MAX_NODES
    nesting = _MAX_NESTING
    calls = _MAX_CALL_DEPTH


def parameter_names(code: Scope) -> list[str]:
    """Returns the names of a method's or a lambda's parameters."""
    declared = field(code.node, "parameters")
    nodes = [declared] if declared.type == "identifier" else parameters_of(code.node)
    return [code.file.word(field(each, "name")) for each in nodes]


def follow(code: Scope, values: list[Value], trace: Trace) -> list[Exit]:
    """Reads a method or a lambda that gets these arguments."""
    variables = dict(zip(parameter_names(code), values, strict=False))
    return _StatementReader(trace, variables, _Budget()).read(code)


class _StatementReader(ExpressionReader):
    def __init__(self, trace: Trace, variables: dict[str, Value], budget: _Budget) -> None:
        super().__init__(trace, variables)
        self._budget = budget
        self._exits: list[Exit] = []
        self._has_jumped = False

    def read(self, code: Scope) -> list[Exit]:
        body = field(code.node, "body")
        value = self.run(body, code)
        if self.trace.path is not None:
            returned = None if body.type == "block" else Bound(body, code)
            self._exits.append(Exit(self.trace.path, value, returned))
        self.trace.path = merged([each.path for each in self._exits])
        return self._exits

    def follow_call(self, method: Scope, values: list[Value]) -> Value:
        trace, names = self.trace, parameter_names(method)
        is_plain = all(each.type == "formal_parameter" for each in parameters_of(method.node))
        if not (self._budget.calls and is_plain):
            trace.is_open |= any(not isinstance(each, Incoming | None) for each in values)
            return None

        self._budget.calls -= 1
        was_sure, thrown = trace.is_sure, len(trace.throws)
        variables = dict(zip(names, values, strict=False))
        exits = _StatementReader(trace, variables, self._budget).read(method)
        self._budget.calls += 1
        trace.is_sure = was_sure and len(trace.throws) == thrown

        results = {each.value for each in exits}
        if len(results) == 1:
            return results.pop()
        for each in results:
            self.let_go(each, method.node, method)
        return None

    def read_inner(self, code: Node, scope: Scope) -> None:
        inner, trace = Scope(scope.file, code, scope), self.trace
        thrown, is_lambda = len(trace.throws), code.type == "lambda_expression"
        bodies = [inner] if is_lambda else [inner.at(field(it, "body")) for it in inner.members[1:]]

        def read(body: Scope) -> None:
            hidden = dict.fromkeys(parameter_names(body))
            reader = _StatementReader(trace, self.variables | hidden, self._budget)
            for each in reader.read(body):
                self.let_go(each.value, code, scope)

        was_sure = trace.is_sure
        for body in bodies:
            if body.node.type in ("lambda_expression", "method_declaration"):
                self.branch(partial(read, body), lambda: None)
        trace.is_sure = was_sure
        trace.throws[thrown:] = [Throw(each.type, each.at) for each in trace.throws[thrown:]]
        # An initializer block isn't followed.
        trace.is_open |= not is_lambda and any(each.type == "block" for each in inner.members)

    def may_have_left(self, ends: list[Path | None]) -> bool:
        return bool(None in ends or self._exits or self.trace.throws or self._has_jumped)

    def run(self, node: Node, scope: Scope) -> Value:
        budget = self._budget
        if self.trace.path is None:
            return None
        if budget.nodes <= 0 or budget.nesting <= 0 or node.has_error:
            self.trace.is_open, self.trace.is_sure = True, False
            return None

        budget.nodes -= 1
        budget.nesting -= 1
        is_block = node.type.endswith(("block", "statement", "clause", "group"))
        inner = Scope(scope.file, node, scope) if is_block and opens_scope(node) else scope
        value = self._statement(node, inner)
        budget.nesting += 1
        return value

    def _statement(self, node: Node, scope: Scope) -> Value:
        match node.type:
            case "expression_statement":
                self._run_all(parts(node), scope)
            case "local_variable_declaration":
                self._declare(node, scope)
            case "if_statement":
                self._if(node, scope)
            case "return_statement":
                self._return(node, scope)
            case "throw_statement" if parts(node):
                self._throw(parts(node)[0], scope)
            case "enhanced_for_statement":
                self._for_each(node, scope)
            case kind if kind in _LOOPS:
                self._perhaps(parts(node), scope)
            case "switch_expression":
                self.dereferenced(field(node, "condition"), scope)
                self._switch(parts(field(node, "body")), scope)
            case "try_statement" | "try_with_resources_statement":
                self._try(node, scope)
            case "break_statement" | "continue_statement" | "yield_statement":
                self._has_jumped = True
                self.value(node, scope)
            case "class_declaration" | "record_declaration":
                self.trace.is_open = True
            case _:
                return self.value(node, scope)
        return None

    def _run_all(self, nodes: list[Node], scope: Scope) -> None:
        for node in nodes:
            self.run(node, scope)

    def _perhaps(self, nodes: list[Node], scope: Scope) -> None:
        """Reads code that may run in part, so that none of its writes hides an earlier one."""

        def read() -> None:
            start = len(self.trace.path or ())
            self._run_all(nodes, scope)
            if path := self.trace.path:
                self.trace.path = (*path[:start], *map(weakened, path[start:]))

        self.branch(read, lambda: None)

    def _declare(self, node: Node, scope: Scope) -> None:
        for declarator in node.children_by_field_name("declarator"):
            given = declarator.child_by_field_name("value")
            value = given and self.held(self.run(given, scope), field(node, "type"), given, scope)
            self.variables[scope.file.word(field(declarator, "name"))] = value

    def _if(self, node: Node, scope: Scope) -> None:
        known = self.condition(field(node, "condition"), scope)
        ways = [node.children_by_field_name(each) for each in ("alternative", "consequence")]
        if known is None:
            self.branch(*(partial(self._run_all, way, scope) for way in reversed(ways)))
        else:
            self._run_all(ways[known], scope)

    def _return(self, node: Node, scope: Scope) -> None:
        returned = next((Bound(each, scope) for each in parts(node)), None)
        value = self.run(*returned) if returned else None
        if self.trace.path is not None:
            self._exits.append(Exit(self.trace.path, value, returned))
        self.trace.path = None

    def _throw(self, thrown: Node, scope: Scope) -> None:
        self.run(thrown, scope)
        java_type = expression_type(thrown, scope)
        name = "java.lang.Exception" if java_type == ANY else java_type.name
        at = scope.file.text(field(thrown, "type"))
        self.trace.throws.append(Throw(name, at, self.trace.is_sure and java_type.is_exact))
        self.trace.path = None

    def _for_each(self, node: Node, scope: Scope) -> None:
        items = self.dereferenced(field(node, "value"), scope)
        declared = field(node, "type")
        is_cast = scope.file.word(declared) not in ("Object", "var") and self.trace.is_sure
        if isinstance(items, Incoming) and is_cast:
            self.trace.update(items, items_used_at=scope.file.text(declared))
        self.variables[scope.file.word(field(node, "name"))] = None
        self._perhaps([field(node, "body")], scope)

    def _switch(self, cases: list[Node], scope: Scope) -> None:
        has_default = any(scope.file.word(each).startswith("default") for each in cases)
        if has_default and all(each.type == "switch_rule" for each in cases):
            self.branch(*(partial(self.run, each, scope) for each in cases))
        else:
            for case in cases:
                self._perhaps([case], scope)

    def _try(self, node: Node, scope: Scope) -> None:
        trace, thrown = self.trace, len(self.trace.throws)
        handlers = [each for each in parts(node) if each.type == "catch_clause"]
        last = [each for each in parts(node) if each.type == "finally_clause"]
        tried = [each for each in parts(node) if each not in (*handlers, *last)]
        exits = len(self._exits)

        def attempt() -> None:
            self._run_all(tried, scope)
            del trace.throws[thrown:]

        def handle(handler: Node) -> None:
            self.run(handler, scope)

        if handlers:
            self.branch(attempt, *(partial(handle, each) for each in handlers))
        else:
            self._run_all(tried, scope)

        # A `finally` also runs after a `return`, where it isn't followed.
        before = trace.path
        if last and before is None:
            trace.path = ()
        start = trace.path
        self._run_all(last, scope)
        trace.is_open |= trace.path != start and len(self._exits) > exits
        trace.path = None if before is None else trace.path
