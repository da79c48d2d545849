"""Follows a Java expression through the project's code, to the place where its value is written."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from tree_sitter import Node

from kit.routes.java_dsl.declarations import opens_scope
from kit.routes.java_dsl.injected import Injected, annotated_property, member_property, prefix_of
from kit.routes.java_dsl.members import (
    arguments_of,
    constructed_value,
    find_method,
    generated_getter,
    has_lombok,
    parameters_of,
    results_of,
)
from kit.routes.java_dsl.project_classes import ProjectClasses
from kit.routes.java_dsl.scopes import Bound, Instance, Scope, Variable
from kit.routes.java_dsl.syntax import annotations_of, bare, field, has_modifier, parts
from kit.routes.java_dsl.usages import instances, is_overridden, usages
from kit.routes.java_dsl.variable_uses import assignments_to, is_compared, is_tested

T = TypeVar("T")
Traced = tuple[Bound, Injected | None]

MAX_VARIANTS = 64
_MAX_DEPTH = 40
_MAX_STEPS = 20_000
_MIN_STEPS = 200
_NAMES = ("identifier", "field_access")
_TRACED = (*_NAMES, "method_invocation")


class Tracer:
    """Traces one value, within limits on depth and work, since code can refer to itself."""

    def __init__(self, project: ProjectClasses) -> None:
        self._project = project
        self._steps = max(_MIN_STEPS, _MAX_STEPS >> project.exhausted_traces)
        self._depth = 0
        self._choice: Hashable = None

    def enter(self) -> bool:
        """Counts a step inwards, and returns whether it is allowed. `leave` must follow it."""
        self._depth += 1
        return self.spend() and self._depth <= _MAX_DEPTH

    def spend(self) -> bool:
        """Counts a step of work, and returns whether it is allowed."""
        self._steps -= 1
        self._project.exhausted_traces += self._steps == 0
        return self._steps > 0

    def leave(self) -> None:
        self._depth -= 1

    def trace(self, start: Bound) -> Traced:
        """Returns the last expression that `start` leads to, and the property that gives it."""
        here = Bound(bare(start.node), start.scope)
        for _ in range(_MAX_DEPTH):
            if here.node.type not in _TRACED:
                break
            found = self._step(here) if self.enter() else None
            self.leave()
            if not isinstance(found, Bound):
                return here, found
            here = Bound(bare(found.node), found.scope)
        return here, None

    def _step(self, here: Bound) -> Bound | Injected | None:
        node, scope = here
        if node.type == "method_invocation":
            return self._result(here)
        if variable := scope.variable(node):
            if variable.is_string_builder:
                return None
            if not variable.scope.is_class:
                found = self._local(variable)
                return None if self._may_be_ruled_out(variable, node, found) else found
            return self._field(variable, this_in(scope, variable.scope))
        instance = self.instance(Bound(field(node, "object"), scope)) if parts(node) else None
        variable = instance.of.member(scope.file.word(field(node, "field"))) if instance else None
        return self._field(variable, instance) if variable else None

    def _local(self, variable: Variable) -> Bound | Injected | None:
        scope = variable.scope
        if not variable.is_final and assignments_to(variable):
            return None
        if variable.initializer:
            return Bound(variable.initializer, scope)
        if scope.bound and variable.name in scope.bound:
            return scope.bound[variable.name]
        if injected := annotated_property(variable.declaration, scope):
            return injected

        if scope.bound is None and scope.node.type == "method_declaration":
            called = self._choose(scope, self.callers(scope))
            return called.bound.get(variable.name) if called and called.bound else None
        return None

    def _may_be_ruled_out(self, variable: Variable, use: Node, given: object) -> bool:
        """Returns whether an argument such as "" or "none" is tested before it is used."""
        if variable.initializer or not isinstance(given, Bound):
            return False
        if is_compared(variable, use) and self.trace(given)[0].node.type == "enum_constant":
            return True
        if not is_tested(variable, use):
            return False
        node, scope = self.trace(given)[0]
        return node.type == "string_literal" and ":" not in scope.file.word(node)

    def _field(self, variable: Variable, instance: Instance | None) -> Bound | Injected | None:
        declaration, owner = variable.declaration, variable.scope
        home = owner.of_instance(instance) if instance else owner
        initial = Bound(variable.initializer, home) if variable.initializer else None
        if variable.is_final and initial:
            return initial
        if injected := annotated_property(declaration, owner):
            return None if assignments_to(variable) else injected
        holder = None if has_modifier(declaration, "static") else instance
        if injected := holder and member_property(
            holder, variable.name, declaration, owner, initial
        ):
            return injected

        # Any other field that isn't final can be injected or set from anywhere.
        is_closed = has_modifier(declaration, "private") and not (
            annotations_of(declaration, owner.file) or has_lombok(variable, {"Setter", "Data"})
        )
        if initial:
            return initial if is_closed and not assignments_to(variable) else None
        if holder is None:
            return None
        if injected := _set_by_framework(variable):
            return injected
        if not (is_closed or variable.is_final or owner.node.type == "record_declaration"):
            return None

        instance = self._exact(holder) or holder
        assignments = assignments_to(variable)
        if instance.creation:
            assignments = [each for each in assignments if not self._is_unused(owner.at(each))]
        return constructed_value(variable, instance, assignments)

    def _is_unused(self, body: Scope) -> bool:
        """Returns whether a block is the body of a method that nothing calls, such as a setter."""
        method = body.parent
        return bool(
            method and method.node.type == "method_declaration" and not self.callers(method)
        )

    def _result(self, call: Bound) -> Bound | Injected | None:
        method, instance = self.target(call)
        name = call.scope.file.word(field(call.node, "name"))
        if method and method.node.child_by_field_name("body"):
            results = results_of(method)
            return results[0] if len(results) == 1 else None

        if instance is None or arguments_of(call):
            return None
        if method:
            return member_property(instance, name, method.node, method)
        variable = generated_getter(instance.of, name)
        return self._field(variable, instance) if variable else None

    def target(self, call: Bound) -> tuple[Scope | None, Instance | None]:
        """Returns the project's method that a call runs, and the object that it is called on."""
        method, instance = self.declared_target(call)
        if method is None or instance is None:
            return method, instance

        name = method.name
        is_super = field(call.node, "object").type == "super"
        is_fixed = is_super or has_modifier(method.node, "static", "private", "final")
        is_open = not (is_fixed or instance.is_exact)
        if is_open and is_overridden(name, instance.of):
            instance = self._exact(instance)
            method = instance and find_method(instance.of.supertypes, name, arguments_of(call))
        if method:
            method.instance = instance
        return method, instance

    def declared_target(self, call: Bound) -> tuple[Scope | None, Instance | None]:
        """Works like `target`, but leaves out the methods that subclasses override."""
        node, scope = call
        name, arguments = scope.file.word(field(node, "name")), arguments_of(call)
        receiver = node.child_by_field_name("object")

        if receiver is None or receiver.type == "super":
            for outer in scope.enclosing_classes:
                instance = this_in(scope, outer)
                actual = instance.of if instance else outer
                owners = outer.supertypes[1:] if receiver else actual.supertypes
                if method := find_method(owners, name, arguments):
                    return method, instance
                if generated_getter(outer, name):
                    return None, instance
            return find_method(scope.static_holders(name), name, arguments), None

        if instance := self.instance(Bound(receiver, scope)):
            return find_method(instance.of.supertypes, name, arguments), instance
        is_class = receiver.type in _NAMES and scope.variable(receiver) is None
        holder = scope.find_class(scope.file.word(receiver)) if is_class else None
        return find_method(holder.lineage if holder else (), name, arguments), None

    def instance(self, expression: Bound) -> Instance | None:
        """Returns the object that an expression gives, if its class is the project's own."""
        found = self._instance(expression) if self.enter() else None
        self.leave()
        return found

    def _instance(self, expression: Bound) -> Instance | None:
        (node, scope), injected = self.trace(expression)
        if injected:
            group = injected.group
            return Instance(group, is_exact=True, prefix=injected.key) if group else None
        if node.type == "this":
            return next((this_in(scope, outer) for outer in scope.enclosing_classes), None)
        if node.type == "enum_constant":
            has_body = node.child_by_field_name("body")
            return None if has_body else Instance(scope, Bound(node, scope), is_exact=True)
        if node.type == "object_creation_expression":
            named = scope.find_class(scope.file.type_name(field(node, "type")))
            made = Scope(scope.file, node, scope) if opens_scope(node) else named
            return Instance(made, Bound(node, scope), is_exact=True) if made else None

        variable = scope.variable(node)
        declared = variable.scope.find_class(variable.type) if variable and variable.type else None
        return Instance(declared, is_exact=bool(prefix_of(declared))) if declared else None

    def _exact(self, instance: Instance) -> Instance | None:
        if instance.is_exact:
            return instance
        candidates = instances(instance.of)
        if instance.is_this:
            return self._choose(instance.of, candidates)

        # An object from elsewhere may come from a framework, so only its class can be known.
        is_one_class = len({each.of.node for each in candidates}) == 1
        return Instance(candidates[0].of, is_exact=True) if is_one_class else None

    def _choose(self, owner: Scope, options: Sequence[T]) -> T | None:
        """Returns the option for the variant that the file is being read for."""
        if len(options) <= 1:
            return options[0] if options else None
        # Reading once for each option gives every value only if nothing else varies.
        if len(options) > MAX_VARIANTS or self._choice not in (None, owner.node):
            return None

        self._choice, project = owner.node, owner.project
        project.variants = max(project.variants, len(options))
        return options[min(project.variant, len(options) - 1)]

    def callers(self, method: Scope) -> list[Scope | None]:
        """Returns the method as each call binds it, and None for a call that can't be followed."""
        key, cache = ("callers", method.node), method.project.cache
        if key not in cache:
            cache[key] = [None]  # This is the answer for a search that needs its own result.
            cache[key] = (
                [None]
                if is_called_by_framework(method)
                else Tracer(method.project)._callers(method)
            )
        return list(cache[key])

    def _callers(self, method: Scope) -> list[Scope | None]:
        is_private = has_modifier(method.node, "private")
        return self.calls_among(usages(method.name, method, is_private=is_private), method)

    def calls_among(self, names: Iterable[tuple[Node, Scope]], method: Scope) -> list[Scope | None]:
        """Works like `callers`, for some occurrences of the name, each with its file's scope."""
        found: list[Scope | None] = []
        count = len(parameters_of(method.node))
        for name, file in names:
            use = name.parent
            if use and use.type == "method_reference":
                found.append(None)
            elif use and use.type == "method_invocation" and field(use, "name") == name:
                call = Bound(use, file.at(use))
                called = self.declared_target(call)[0]
                if called and called.node == method.node:
                    called.call = call
                    found.append(called)
                elif called is None and len(arguments_of(call)) == count:
                    found.append(None)
        return found


def is_called_by_framework(method: Scope) -> bool:
    """Returns whether an annotation, such as `@Override` or `@Bean`, shows other callers."""
    names = {each.name for each in annotations_of(method.node, method.file)}
    return bool(names - {"SuppressWarnings", "Deprecated", "SafeVarargs", "SneakyThrows"})


def this_in(scope: Scope, owner: Scope) -> Instance | None:
    """Returns the object that holds the members of `owner` for the code in `scope`."""
    for outer in scope.outwards():
        if outer.instance and outer.instance.of.is_a(owner):
            return outer.instance
        if outer.is_class and outer.is_a(owner):
            return Instance(outer, is_this=True)
    return None


def _set_by_framework(variable: Variable) -> Injected | None:
    """Returns the property that a field gets through an annotated setter."""
    if len(assignments := assignments_to(variable)) != 1:
        return None
    value = field(assignments[0], "right")
    given = variable.scope.at(value).variable(value)
    is_parameter = given and given.scope.node.type == "method_declaration"
    return annotated_property(given.scope.node, given.scope) if given and is_parameter else None


def origin(node: Node, scope: Scope) -> Bound:
    """Returns the expression that gives `node` its one value, or else `node` itself."""
    return Tracer(scope.project).trace(Bound(node, scope))[0]
