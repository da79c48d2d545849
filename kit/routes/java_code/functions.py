"""Finds the code that a step runs, and sums up what that code does."""

import re

from tree_sitter import Node

from kit.class_path.java_type import ANY
from kit.routes.effects import Aggregation, Effect, Part, Read, Strategy, Write
from kit.routes.java_code.conditions import refuses_null
from kit.routes.java_code.expression_types import common_type, expression_type, project_class
from kit.routes.java_code.statements import Exit, follow, parameter_names
from kit.routes.java_code.trace import Absent, Handle, Holder, Path, Trace, Value
from kit.routes.java_dsl.members import arguments_of, parameters_of
from kit.routes.java_dsl.origins import Tracer, origin
from kit.routes.java_dsl.scopes import Bound, Instance, Scope
from kit.routes.java_dsl.syntax import ancestors, annotations_of, field, has_modifier, parts
from kit.routes.java_dsl.usages import instances, is_overridden
from kit.routes.java_dsl.values import text_of
from kit.routes.java_dsl.variable_uses import assignments_to
from kit.sources.text import COMPUTED, Text

_BRANCHING = re.compile(r"\b(?:if|try|switch|for|while|null)\b|\?|&&|\|\||->")
_EXCHANGE_COUNTS = {"process": 1, "aggregate": 2}
_NEW, _OLD = Handle(Holder.EXCHANGE), Handle(Holder.EXCHANGE, is_old=True)


def function_of(argument: Bound, method: str) -> Scope | None:
    """Returns the lambda or the method that runs when Camel calls `method` on an argument."""
    project = argument.scope.project
    node, scope = origin(*argument)
    found: Scope | None
    if node.type == "lambda_expression":
        found = Scope(scope.file, node, scope)
    elif node.type == "method_reference":
        found = _referred_method(node, scope, method)
    else:
        instance = Tracer(project).instance(argument)
        found = instance and method_of(instance, method)

    # A step also takes a Supplier of a processor or of a strategy.
    if found and method in _EXCHANGE_COUNTS and not _takes_exchanges(found, method):
        body = field(found.node, "body")
        is_supplier = found.node.type == "lambda_expression" and not parameter_names(found)
        made = Tracer(project).instance(Bound(body, found)) if is_supplier else None
        found = made and method_of(made, method)

    # With several variants, the argument depends on who calls the code around it.
    return None if project.variants > 1 or (found and found.file.translation) else found


def _takes_exchanges(code: Scope, method: str) -> bool:
    declared = (each.child_by_field_name("type") for each in parameters_of(code.node))
    names = {code.file.word(each).rpartition(".")[2] for each in declared if each}
    return len(parameter_names(code)) == _EXCHANGE_COUNTS[method] and names <= {"Exchange", "var"}


def method_of(instance: Instance, name: str, count: int | None = None) -> Scope | None:
    """Returns the one method of the name, unless a subclass may replace it."""
    for owner in instance.of.supertypes:
        methods = [
            each
            for each in owner.overloads.get(name, ())
            if count in (None, len(parameters_of(each)))
        ]
        if not methods:
            continue
        if len(methods) > 1 or not methods[0].child_by_field_name("body") or owner.file.translation:
            return None
        is_fixed = instance.is_exact or has_modifier(methods[0], "static", "private", "final")
        if not is_fixed and is_overridden(name, instance.of):
            return None
        method = Scope(owner.file, methods[0], owner)
        method.instance = instance
        return method
    return None


def _referred_method(reference: Node, scope: Scope, called: str) -> Scope | None:
    holder, name = parts(reference)[0], scope.file.word(parts(reference)[-1])
    if reference.children[-1].type == "new":
        made = scope.find_class(name) if called in _EXCHANGE_COUNTS else None
        return made and method_of(Instance(made, is_exact=True), called)

    instance = Tracer(scope.project).instance(Bound(holder, scope))
    if instance is None and scope.variable(holder) is None:
        owner = scope.find_class(scope.file.word(holder))
        method = owner and method_of(Instance(owner, is_exact=True), name)
        return method if method and has_modifier(method.node, "static") else None
    if instance is None:
        owner = project_class(expression_type(holder, scope), scope)
        instance = Instance(owner) if owner else None
    return instance and method_of(instance, name)


def annotated_name(method: Scope, index: int, annotation: str) -> Text | None:
    """Returns the name in a parameter's annotation, such as `@Header("id")`."""
    for each in annotations_of(parameters_of(method.node)[index], method.file):
        if each.name == annotation and (value := each.values.get("value")):
            name = text_of(value, method).value
            return None if COMPUTED in name else method.file.text(value, name)
    return None


def is_initialised(name: str, owner: Scope) -> bool:
    """Whether a field has an initializer, or a constructor that the code calls assigns it."""
    variable = owner.member(name)
    if variable is None or variable.initializer:
        return variable is not None and variable.initializer is not None
    holders = (variable.scope.at(each) for each in assignments_to(variable))
    constructors = [it.parent for it in holders if it.node.type == "constructor_body" and it.parent]
    counts = {len(arguments_of(each.creation)) for each in instances(owner) if each.creation}
    return any(len(parameters_of(each.node)) in counts for each in constructors)


def is_only_mapped(name: str, owner: Scope) -> bool:
    """Whether a property is a record's, or a private field that only its setter assigns."""
    variable = owner.member(name)
    if owner.node.type == "record_declaration":
        members = parts(field(owner.node, "body"))
        return not any(each.type.endswith("constructor_declaration") for each in members)
    if (
        variable is None
        or variable.initializer
        or not has_modifier(variable.declaration, "private")
    ):
        return False
    methods = (ancestors(each, owner.node)[1:2] for each in assignments_to(variable))
    names = {owner.file.word(field(each[0], "name")).lower() if each else "" for each in methods}
    return names <= {f"set{name.lower()}"}


def is_needed_by(method: str, name: str, owner: Scope) -> bool:
    """Whether a method that consists of plain statements fails if a field is null."""
    code = method_of(Instance(owner, is_exact=True), method, 0)
    if code is None or _BRANCHING.search(code.file.word(code.node)):
        return False
    return any(refuses_null(each, code) for each in code.file.occurrences(name, code.node))


def effect_of_code(code: Scope, arguments: list[Holder | Read | Absent | None]) -> Effect:
    """Each argument is an object of Camel's, a part of the message, null, or unknown."""
    trace = Trace()

    def value_of(argument: Holder | Read | Absent | None) -> Value:
        if isinstance(argument, Read):
            return trace.read(_NEW, argument)
        return Handle(argument) if isinstance(argument, Holder) else argument

    exits = follow(code, list(map(value_of, arguments)), trace)
    is_method = code.node.type == "method_declaration"
    results = [expression_type(*each.returned) for each in exits if each.returned]
    return Effect(
        _writes(trace.path or (), False, trace),
        _reads(trace, False),
        tuple(trace.throws),
        common_type(results) if results else ANY,
        trace.is_open or any(isinstance(each.value, Handle) for each in exits if is_method),
        trace.null_use,
    )


def strategy_of_code(code: Scope) -> Strategy | None:
    if len(parameter_names(code)) != 2:
        return None
    first, later = Trace(), Trace()
    first_exits = follow(code, [Absent.GIVEN, _NEW], first)
    later_exits = follow(code, [_OLD, _NEW], later)

    nulls = [each.returned for each in first_exits if isinstance(each.value, Absent)]
    is_null = nulls and len(nulls) == len(first_exits) and not first.null_use
    returned = nulls[0] if is_null else None
    # These methods get the group after the last call.
    owners = code.instance.of.lineage if code.instance else []
    is_last = not any(
        name in each.methods for each in owners for name in ("onCompletion", "timeout")
    )
    return Strategy(
        _aggregation(first_exits, first) if is_last else None,
        _aggregation(later_exits, later) if is_last else None,
        _reads(later, False),
        _reads(later, True),
        _reads(first, False),
        first.null_use,
        returned and returned.scope.file.text(returned.node),
    )


def _aggregation(exits: list[Exit], trace: Trace) -> Aggregation | None:
    results = {each.value for each in exits}
    if trace.is_open or trace.has_out or results not in ({_NEW}, {_OLD}):
        return None
    keeps_old, path = results == {_OLD}, trace.path or ()
    kept, dropped = _writes(path, keeps_old, trace), _writes(path, not keeps_old, trace)
    last = exits[-1].returned
    return Aggregation(keeps_old, kept, dropped, last and last.scope.file.text(last.node))


def _writes(path: Path, is_old: bool, trace: Trace) -> tuple[Write, ...]:
    def is_undone(write: Write) -> bool:
        is_of_all = (write.part, write.name, write.is_removal) == (Part.HEADER, COMPUTED, True)
        return trace.copies_headers and is_of_all and write.at.value == "getOut"

    return tuple(write for side, write in path if side == is_old and not is_undone(write))


def _reads(trace: Trace, is_old: bool) -> tuple[Read, ...]:
    return tuple(read for side, read in trace.reads if side == is_old)
