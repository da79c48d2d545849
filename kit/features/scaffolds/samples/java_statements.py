"""Follows the statements of the project's Java code with the sample message."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from tree_sitter import Node

from kit.features.scaffolds.samples.classes import converted, shape
from kit.features.scaffolds.samples.java_frames import Frame, Handle, Held, value_of
from kit.features.scaffolds.samples.message import UNKNOWN, Value, combined, either
from kit.features.scaffolds.samples.run import Run, Thrown
from kit.routes.java_code.expression_types import written_type
from kit.routes.java_code.statements import parameter_names
from kit.routes.java_dsl.members import parameters_of
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.syntax import bare, field, parts
from kit.semantics.java_types.type_system import TypeSystem

_MAX_DEPTH = 12
_LOOPS = ("for_statement", "while_statement", "do_statement", "enhanced_for_statement")
_SUPERCLASSES = {"NumberFormatException": "IllegalArgumentException"}
_GENERAL_EXCEPTIONS = ("Exception", "RuntimeException", "Throwable")


class _Left(Exception):
    """A `return`, `break`, `continue` or `yield` ends the statements around it."""

    def __init__(self, keyword: str) -> None:
        self.keyword = keyword


class Statements:
    def __init__(self, run: Run, types: TypeSystem, evaluate: Callable[[Node, Frame], Held]):
        self._run = run
        self._types = types
        self._evaluate = evaluate
        self._depth = 0

    def call(self, frame: Frame, arguments: Sequence[Held]) -> Held:
        """Follows a method or a lambda, and returns its result."""
        body = frame.code.node.child_by_field_name("body")
        if body is None or self._depth > _MAX_DEPTH or not self._run.has_time():
            for each in arguments:
                if isinstance(each, Handle):
                    each.message.loosen()
            return UNKNOWN

        self._run.sources[frame.code.file.source] = None
        names = parameter_names(frame.code)
        frame.variables |= dict(zip(names, [*arguments, *[UNKNOWN] * len(names)], strict=False))
        for name, parameter in zip(names, parameters_of(frame.code.node), strict=False):
            if parameter.type == "formal_parameter":
                held = frame.variables[name]
                frame.variables[name] = self.declare(held, field(parameter, "type"), frame)

        was_sure = self._run.is_sure
        self._depth += 1
        try:
            if body.type not in ("block", "constructor_body"):
                return self._evaluate(body, frame)
            self._follow(body, frame)
        except _Left:
            pass
        except Thrown:
            # An earlier branch may have returned.
            if not frame.results:
                raise
        finally:
            self._depth -= 1
            self._run.is_sure = was_sure
        return reduce(_any_of, frame.results) if frame.results else UNKNOWN

    def declare(self, held: Held, declared: Node, frame: Frame) -> Held:
        """Gives a value the type that a variable or a cast declares."""
        java_type = written_type(declared, frame.code)
        if not isinstance(held, Value):
            return held
        if java_type.simple_name == "String":
            is_unconverted = not held.is_text and held.is_exact
            if held.sample and is_unconverted and not held.is_length:
                shape(held.sample, java_type, self._types)
            return held._replace(is_text=True, is_whole=False)
        if (
            held.sample
            and held.is_exact
            and not (held.is_length or held.is_retyped or held.is_whole)
        ):
            is_named = bool(held.sample.name) or not held.sample.is_plain or held.is_parsed
            if is_named and held.constant is None:
                shape(held.sample, java_type, self._types)
        return (
            held if java_type.simple_name == "Object" else converted(held, java_type, self._types)
        )

    def switch(self, node: Node, frame: Frame) -> Held:
        """Follows a switch, whether it is a statement or an expression."""
        subject = value_of(self._evaluate(field(node, "condition"), frame))
        if subject.sample:
            subject.sample.insist_on_value()
        rules = parts(field(node, "body"))
        labels = [[it for each in parts(rule) if each.type == "switch_label" for it in parts(each)]
                  for rule in rules]  # fmt: skip

        def test(at: int) -> Value:
            words = (frame.code.file.word(each) for each in labels[at])
            texts = (it.strip("\"'") if it[:1] in "\"'" else it.rpartition(".")[2] for it in words)
            return combined([subject.compared("==", each) for each in texts], deciding=True)

        results: list[Held] = []

        def follow(at: int | None) -> None:
            try:
                for rule in rules[at:] if at is not None else ():
                    for each in parts(rule):
                        if rule.type == "switch_rule" and each.type == "expression_statement":
                            results.append(self._evaluate(parts(each)[0], frame))
                        elif each.type != "switch_label":
                            self._follow(each, frame)
                    if rule.type == "switch_rule":
                        break
            except _Left as left:
                if left.keyword not in ("break", "yield"):
                    raise
                results.append(UNKNOWN)

        cases = [at for at, each in enumerate(labels) if each]
        order = [*cases, next((at for at, each in enumerate(labels) if not each), None)]
        throwing = [at is not None and _throws(rules[at]) for at in order]
        chosen = self._run.choose(
            _place(node, frame), [partial(test, at) for at in cases], throwing
        )
        self._branch([partial(follow, order[at]) for at in chosen], frame)
        return reduce(_any_of, results) if results else UNKNOWN

    def conditional(self, node: Node, frame: Frame) -> Held:
        """Follows an `if` statement or a ternary expression."""
        branches = [node.child_by_field_name(each) for each in ("consequence", "alternative")]
        condition = value_of(self._evaluate(field(node, "condition"), frame))
        results: list[Held] = []

        def follow(branch: Node | None) -> None:
            if branch and node.type == "if_statement":
                self._follow(branch, frame)
            elif branch:
                results.append(self._evaluate(branch, frame))

        throwing = [each is not None and _throws(each) for each in branches]
        chosen = self._run.choose(_place(node, frame), [lambda: condition], throwing)
        self._branch([partial(follow, branches[at]) for at in chosen], frame)
        return reduce(_any_of, results) if results else UNKNOWN

    def _branch(self, branches: Sequence[Callable[[], object]], frame: Frame) -> None:
        if len(branches) == 1:
            branches[0]()
            return

        exits = []
        frame.forks += 1
        for branch in branches:
            with self._run.unsure():
                try:
                    branch()
                except _Left as left:
                    exits.append(left)
        frame.forks -= 1
        if len(exits) == len(branches):
            raise exits[0]
        if any(each.keyword == "return" for each in exits):
            self._run.is_sure = False

    def _follow(self, node: Node, frame: Frame) -> None:
        kind, evaluate = node.type, self._evaluate
        if not self._run.has_time():
            self._run.is_sure = False
        elif kind in ("block", "constructor_body", "synchronized_statement", "finally_clause"):
            for each in parts(node):
                self._follow(each, frame)
        elif kind in ("local_variable_declaration", "resource"):
            self._declaration(node, frame)
        elif kind == "expression_statement":
            evaluate(parts(node)[0], frame)
        elif kind == "if_statement":
            self.conditional(node, frame)
        elif kind == "switch_expression":
            self.switch(node, frame)
        elif kind in _LOOPS:
            self._loop(node, frame)
        elif kind.startswith("try_"):
            self._try(node, frame)
        elif kind == "throw_statement":
            raise Thrown(exception_name(parts(node)[0], frame.code))
        elif kind in (
            "return_statement",
            "yield_statement",
            "break_statement",
            "continue_statement",
        ):
            result = evaluate(parts(node)[0], frame) if parts(node) else UNKNOWN
            frame.results += [result] * (kind == "return_statement")
            raise _Left(kind.partition("_")[0])

    def _declaration(self, node: Node, frame: Frame) -> None:
        for each in node.children_by_field_name("declarator") or [node]:
            given = each.child_by_field_name("value")
            held = self._evaluate(given, frame) if given else UNKNOWN
            name = frame.code.file.word(field(each, "name"))
            frame.variables[name] = self.declare(held, field(node, "type"), frame)

    def _loop(self, node: Node, frame: Frame) -> None:
        """Follows the body once, as something that may run any number of times."""
        for each in node.children_by_field_name("init"):
            self._follow(each, frame)
            for counter in each.children_by_field_name("declarator"):
                frame.variables[frame.code.file.word(field(counter, "name"))] = UNKNOWN
        if node.type == "enhanced_for_statement":
            item = value_of(self._evaluate(field(node, "value"), frame)).each()
            name = frame.code.file.word(field(node, "name"))
            frame.variables[name] = self.declare(item, field(node, "type"), frame)
        elif condition := node.child_by_field_name("condition"):
            self._evaluate(condition, frame)
        self._branch([partial(self._follow, field(node, "body"), frame), lambda: None], frame)

    def _try(self, node: Node, frame: Frame) -> None:
        try:
            for each in parts(field(node, "resources")) if "resources" in node.type else ():
                self._follow(each, frame)
            self._follow(field(node, "body"), frame)
        except Thrown as thrown:
            for clause in (each for each in parts(node) if each.type == "catch_clause"):
                words = frame.code.file.word(parts(clause)[0]).replace(".", " ").split()
                names = (thrown.name, _SUPERCLASSES.get(thrown.name), *_GENERAL_EXCEPTIONS)
                if any(each in words for each in names):
                    self._follow(field(clause, "body"), frame)
                    break
            else:
                raise
        finally:
            if parts(node)[-1].type == "finally_clause":
                self._follow(parts(node)[-1], frame)


def exception_name(expression: Node, scope: Scope) -> str:
    """Returns the simple name of an exception's class, or `Exception` if that is unknown."""
    created = bare(expression)
    if created.type != "object_creation_expression":
        return "Exception"
    return scope.file.type_name(field(created, "type")).rpartition(".")[2]


def _throws(statement: Node) -> bool:
    last = parts(statement)[-1:] if statement.type.startswith(("block", "switch_")) else []
    return statement.type == "throw_statement" or any(map(_throws, last))


def _place(node: Node, frame: Frame) -> tuple[object, int]:
    return frame.code.file.source.path, node.start_byte


def _any_of(one: Held, other: Held) -> Held:
    if isinstance(one, Value) and isinstance(other, Value):
        return either(one, other)
    return one if one == other else UNKNOWN
