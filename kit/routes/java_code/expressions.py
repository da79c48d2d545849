"""Follows the exchange, and the values that are read from it, through Java expressions."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from kit.class_path.java_type import is_primitive
from kit.routes.java_code.conditions import is_in_condition, known_truth, refuses_null
from kit.routes.java_code.expression_types import written_type
from kit.routes.java_code.message_calls import call_on_handle, pass_on
from kit.routes.java_code.trace import Absent, Handle, Incoming, Path, Trace, Value, merged
from kit.routes.java_dsl.declarations import opens_scope
from kit.routes.java_dsl.members import arguments_of
from kit.routes.java_dsl.origins import Tracer
from kit.routes.java_dsl.scopes import Bound, Scope
from kit.routes.java_dsl.syntax import field, parts

_UNBOXING = {"-", "*", "/", "%", "<", ">", "<=", ">="}
_PARSERS = re.compile(r"(?:Integer|Long|Double|Float|Local\w+|Instant)\.parse\w*|BigDecimal")
_LOGGING = re.compile(r"(?i)(?:\w*log\w*\.(?:trace|debug|info|warn|error)f?|System\.\w+\.print\w*)")
_KEEPING_ITEMS = {"distinct", "findAny", "findFirst", "limit", "max", "min", "skip", "sorted"}
_CHANGES = re.compile(r"put\w*|add\w*|set|compute\w*|merge|replace\w*|remove\w*|retainAll|clear")


class ExpressionReader(ABC):
    """Reads one run of one method or lambda."""

    def __init__(self, trace: Trace, variables: dict[str, Value]) -> None:
        self.trace = trace
        self.variables = variables
        self.branch_depth = 0

    @abstractmethod
    def run(self, node: Node, scope: Scope) -> Value:
        """Reads a statement or an expression."""

    @abstractmethod
    def follow_call(self, method: Scope, values: list[Value]) -> Value:
        """Reads one of the project's methods as part of this code."""

    @abstractmethod
    def read_inner(self, code: Node, scope: Scope) -> None:
        """Reads a lambda or an anonymous class, which may run any number of times."""

    def branch(self, *ways: Callable[[], object]) -> None:
        """Reads alternatives, one of which runs."""
        trace = self.trace
        start, was_sure = trace.path, trace.is_sure
        ends: list[Path | None] = []
        self.branch_depth += 1
        for way in ways:
            trace.path, trace.is_sure = start, False
            way()
            ends.append(trace.path)
        self.branch_depth -= 1
        trace.path = merged(ends)
        trace.is_sure = was_sure and not self.may_have_left(ends)

    def may_have_left(self, ends: list[Path | None]) -> bool:
        return None in ends

    def value(self, node: Node, scope: Scope) -> Value:
        if node.type == "identifier":
            return self.variables.get(scope.file.word(node))
        return Absent.NULL if node.type == "null_literal" else self._compound(node, scope)

    def _compound(self, node: Node, scope: Scope) -> Value:
        match node.type:
            case "parenthesized_expression" if parts(node):
                return self.run(parts(node)[0], scope)
            case "cast_expression":
                value = self.run(field(node, "value"), scope)
                self._cast(value, field(node, "type"), scope)
                return self.held(value, field(node, "type"), node, scope)
            case "method_invocation":
                return self._call(node, scope)
            case "object_creation_expression":
                self._create(node, scope)
            case "lambda_expression":
                self.read_inner(node, scope)
            case "field_access" | "array_access":
                self.dereferenced(parts(node)[0], scope)
            case "assignment_expression":
                return self._assign(node, scope)
            case "ternary_expression":
                return self._choose(node, scope)
            case "binary_expression":
                self._operate(node, scope)
            case "instanceof_expression":
                self.trace.test(self.run(field(node, "left"), scope))
            case _:
                for child in parts(node):
                    self.let_go(self.run(child, scope), child, scope)
        return None

    def let_go(self, value: Value, node: Node, scope: Scope) -> None:
        """Notes that a value goes where it isn't followed."""
        if isinstance(value, Handle):
            pass_on(value, scope.file.text(node, ""), self.trace)

    def dereferenced(self, node: Node, scope: Scope) -> Value:
        value = self.run(node, scope)
        if value is not None:
            self.trace.dereference(value, scope.file.text(node))
        return value

    def held(self, value: Value, declared: Node, at: Node, scope: Scope) -> Value:
        """Returns a value as a variable or a cast of this type has it."""
        if isinstance(value, Incoming):
            if is_primitive(scope.file.word(declared)):
                self.trace.dereference(value, scope.file.text(at))
                return None
            self.trace.declare(value, written_type(declared, scope))
        return value

    def condition(self, node: Node, scope: Scope) -> bool | None:
        """Reads a condition, and returns its result if a test of an exchange for null decides."""
        known = known_truth(node, scope, self.variables)
        if known is None:
            self.dereferenced(node, scope)
        return known

    def _cast(self, value: Value, target: Node, scope: Scope) -> None:
        # An item of a typed collection is unboxed first, so a cast such as `(long)` only widens it.
        is_item = isinstance(value, Incoming) and self.trace.reads[value.number][1].path
        if not (is_item and is_primitive(scope.file.word(target))):
            self.trace.cast(value, written_type(target, scope))

    def _create(self, node: Node, scope: Scope) -> None:
        self._pass(Bound(node, scope), scope.file.type_name(field(node, "type")))
        if opens_scope(node):
            self.read_inner(node, scope)

    def _choose(self, node: Node, scope: Scope) -> Value:
        known = self.condition(field(node, "condition"), scope)
        ways = [field(node, "alternative"), field(node, "consequence")]
        if known is not None:
            return self.run(ways[known], scope)

        def read(way: Node) -> None:
            self.let_go(self.run(way, scope), way, scope)

        self.branch(*(partial(read, way) for way in ways))
        return None

    def _operate(self, node: Node, scope: Scope) -> None:
        operator, left, right = (field(node, each) for each in ("operator", "left", "right"))
        if operator.type in ("&&", "||"):
            known = self.condition(left, scope)
            if known is None:
                self.branch(partial(self.condition, right, scope), lambda: None)
            elif known == (operator.type == "&&"):
                self.condition(right, scope)
            return

        for side in (left, right):
            if operator.type in _UNBOXING:
                self.dereferenced(side, scope)
            elif (value := self.run(side, scope)) and operator.type in ("==", "!="):
                self.trace.test(value)
            elif value and operator.type == "+":
                self.trace.print(value, scope.file.text(side))

    def _assign(self, node: Node, scope: Scope) -> Value:
        target, value = field(node, "left"), self.run(field(node, "right"), scope)
        name = scope.file.word(target)
        if name not in self.variables or field(node, "operator").type != "=":
            self.let_go(value, node, scope)
            value = None
        elif self.branch_depth and value != self.variables[name]:
            self.let_go(value, node, scope)
            self.let_go(self.variables[name], node, scope)
            value = None
        if name in self.variables:
            self.variables[name] = value
        return value

    def _call(self, node: Node, scope: Scope) -> Value:
        call, receiver = Bound(node, scope), node.child_by_field_name("object")
        name = scope.file.word(field(node, "name"))
        target = self.dereferenced(receiver, scope) if receiver else None
        if isinstance(target, Handle):
            values = [self.run(*each) for each in arguments_of(call)]
            return call_on_handle(target, call, values, self.trace)

        if isinstance(target, Incoming):
            if name == "toString":
                self.trace.print(target, scope.file.text(field(node, "name")))
            elif _CHANGES.fullmatch(name):
                self.trace.update(target, is_changed=True)
            elif name in ("get", "getFirst", "forEach", "stream") and self.trace.is_sure:
                self._note_items(target, node, scope)
            elif self.trace.is_sure:
                mark = "." if refuses_null(node, scope) else ""
                calls = self.trace.reads[target.number][1].calls
                self.trace.update(target, calls=(*calls, name + mark))
            keys = arguments_of(call) if name in ("get", "containsKey") else []
            if len(keys) == 1 and keys[0].node.type.endswith("literal"):
                at = scope.file.text(keys[0].node)
                item = self.trace.item(target, at.value.strip('"'), at)
                self.trace.test(item if name == "containsKey" else None)
                return item if name == "get" else None
        is_short = receiver is not None and receiver.end_byte - receiver.start_byte < 40
        return self._pass(call, f"{scope.file.word(receiver)}.{name}" if is_short else name)

    def _note_items(self, collection: Incoming, call: Node, scope: Scope) -> None:
        """The compiler casts an item where code calls one of its methods or assigns it."""
        name, user = scope.file.word(field(call, "name")), call.parent
        if user is None:
            return
        if name in ("stream", "forEach"):
            taker = user if name == "stream" else call
            while scope.file.word(field(taker, "name")) in _KEEPING_ITEMS and taker.parent:
                taker = taker.parent
            code = arguments_of(Bound(taker, scope))
            is_cast = len(code) == 1 and self._takes_item(code[0], collection)
        else:
            held_as = scope.file.type_name(field(user.parent or user, "type"))
            is_assigned = user.type == "variable_declarator" and held_as != "Object"
            is_cast = is_assigned or field(user, "object") == call
        if is_cast:
            self.trace.update(collection, items_used_at=scope.file.text(field(call, "name")))

    def _takes_item(self, code: Bound, collection: Incoming) -> bool:
        """Whether code is a lambda, or a reference to a method of the items' declared class."""
        if code.node.type != "method_reference":
            return code.node.type == "lambda_expression"
        read = self.trace.reads[collection.number][1]
        held = read.converted_to or read.cast_to
        owner, _, method = code.scope.file.word(code.node).partition("::")
        # `String::valueOf` takes any object.
        return held is not None and held.argument(0).simple_name == owner and method != "valueOf"

    def _pass(self, call: Bound, name: str) -> Value:
        """Reads the arguments of a method or a constructor, and the method if that is of use."""
        node, scope = call
        arguments = arguments_of(call)
        is_report = _LOGGING.fullmatch(name) or (name.endswith("Exception") and name[:1].isupper())
        was_logging = self.trace.is_logging
        self.trace.is_logging |= bool(is_report)
        values = [self.run(*each) for each in arguments]
        self.trace.is_logging = was_logging
        if is_report:
            return None
        if _PARSERS.fullmatch(name) and arguments:
            self.trace.dereference(values[0], scope.file.text(arguments[0].node))
            return None

        has_handle = any(isinstance(each, Handle) or each is Absent.GIVEN for each in values)
        if node.type == "method_invocation" and (has_handle or field(node, "object") == node):
            method = Tracer(scope.project).target(call)[0]
            if method and method.node.child_by_field_name("body") and not method.file.translation:
                return self.follow_call(method, values)

        for value, argument in zip(values, arguments, strict=True):
            self.let_go(value, *argument)
            if isinstance(value, Incoming):
                # It may be a test such as `isBlank`, or a method that fills a collection.
                self.trace.test(value if is_in_condition(node) else None)
                self.trace.update(value, is_changed=True)
        return None
