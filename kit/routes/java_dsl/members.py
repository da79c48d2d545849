"""Finds the method, the constructor or the field that a call means, and binds its arguments."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from kit.routes.java_dsl.scopes import Bound, Instance, Scope, Variable
from kit.routes.java_dsl.syntax import annotations_of, bare, field, has_modifier, parts

_GETTERS = {"Getter", "Data", "Value"}
_MAX_CONSTRUCTORS = 20
_NOT_STRINGS = {"int", "long", "boolean", "double", "Integer", "Long", "Boolean"}
_BODIES = ("lambda_expression", "class_body")


def parameters_of(method: Node) -> list[Node]:
    parameters = method.child_by_field_name("parameters")
    return parts(parameters) if parameters else []


def arguments_of(call: Bound) -> list[Bound]:
    arguments = call.node.child_by_field_name("arguments")
    return [Bound(each, call.scope) for each in parts(arguments)] if arguments else []


def find_method(owners: Iterable[Scope], name: str, arguments: list[Bound]) -> Scope | None:
    """Returns the scope of the method, with its parameters bound to the arguments."""
    for owner in owners:
        methods = owner.overloads.get(name)
        if methods and (fitting := _fitting(methods, owner, arguments)):
            return _called(fitting[0], owner, arguments) if len(fitting) == 1 else None
    return None


def _fitting(methods: list[Node], owner: Scope, arguments: list[Bound]) -> list[Node]:
    """Tells overloads apart by the number of their parameters, and by the types of literals."""
    fitting = [each for each in methods if len(parameters_of(each)) == len(arguments)]
    for index, argument in enumerate(arguments if len(fitting) > 1 else ()):
        kind = bare(argument.node).type
        declared = (parameters_of(each)[index].child_by_field_name("type") for each in fitting)
        types = zip(fitting, map(owner.file.type_name, declared), strict=True)
        variable = argument.scope.variable(argument.node)
        if kind == "string_literal" or (variable and variable.type == "String"):
            fitting = [each for each, name in types if name in ("String", "Object")]
        elif kind in ("decimal_integer_literal", "true", "false"):
            fitting = [each for each, name in types if name in _NOT_STRINGS]

    return fitting or [
        each
        for each in methods
        if (declared_here := parameters_of(each))
        and declared_here[-1].type == "spread_parameter"
        and len(arguments) >= len(declared_here) - 1
    ]


def _called(method: Node, owner: Scope, arguments: list[Bound]) -> Scope:
    scope = Scope(owner.file, method, owner)
    scope.bound = {
        owner.file.word(field(parameter, "name")): argument
        for parameter, argument in zip(parameters_of(method), arguments, strict=False)
        if parameter.type == "formal_parameter"
    }
    return scope


def results_of(method: Scope) -> list[Bound]:
    """Returns the expression of each of a method's `return` statements."""
    key, cache = ("results", method.node), method.project.cache
    if key not in cache:
        nodes = [field(method.node, "body")]
        for node in nodes:
            if node.type not in _BODIES and node.type != "expression_statement":
                nodes += node.named_children
        cache[key] = [it for node in nodes if node.type == "return_statement" for it in parts(node)]
    return [Bound(each, method.at(each)) for each in cache[key]]


def generated_getter(owner: Scope, name: str) -> Variable | None:
    """Returns the field behind a record's accessor, or behind a getter that Lombok writes."""
    if owner.node.type == "record_declaration":
        return owner.member(name)

    rest = name.removeprefix("get") if name.startswith("get") else name.removeprefix("is")
    variable = owner.member(rest[:1].lower() + rest[1:]) if rest != name else None
    return variable if variable and has_lombok(variable, _GETTERS) else None


def has_lombok(variable: Variable, names: set[str]) -> bool:
    """Returns whether a field or its class has one of these annotations of Lombok."""
    file = variable.scope.file
    holders = (variable.declaration, variable.scope.node)
    found = (each for holder in holders for each in annotations_of(holder, file))
    return b"lombok" in file.data and any(each.name in names for each in found)


def constructed_value(
    variable: Variable, instance: Instance, assignments: list[Node]
) -> Bound | None:
    """Returns what the constructors that run for an object assign to a field."""
    if not assignments:
        return _positional_value(variable, instance)

    # An assignment in a method may run at any time.
    holders = [variable.scope.at(each) for each in assignments]
    if any(each.node.type != "constructor_body" for each in holders):
        return None

    for constructor in _constructors(instance, variable.scope):
        body = field(constructor.node, "body")
        own = [it for it, holder in zip(assignments, holders, strict=True) if holder.node == body]
        if own:
            statement = own[0].parent
            is_plain = len(own) == 1 and field(own[0], "operator").type == "="
            is_certain = is_plain and statement is not None and statement.parent == body
            return Bound(field(own[0], "right"), constructor.at(own[0])) if is_certain else None
    return None


def _positional_value(variable: Variable, instance: Instance) -> Bound | None:
    """Returns the argument of the constructor that a record has, or that Lombok writes."""
    owner = variable.scope
    if instance.creation is None or instance.of.node != owner.node or _declared_constructors(owner):
        return None

    if owner.node.type == "record_declaration":
        filled = parameters_of(owner.node)
    else:
        takes_all = has_lombok(variable, {"AllArgsConstructor", "Value"})
        filled = [
            each
            for each in owner.members
            if each.type == "field_declaration" and not has_modifier(each, "static")
            if (takes_all or has_modifier(each, "final"))
            and not (has_modifier(each, "final") and field(each, "declarator").child_count > 1)
        ]
    arguments = arguments_of(instance.creation)
    if len(filled) != len(arguments) or variable.declaration not in filled:
        return None
    return arguments[filled.index(variable.declaration)]


def _declared_constructors(owner: Scope) -> list[Node]:
    return [each for each in owner.members if each.type.endswith("constructor_declaration")]


def _constructors(instance: Instance, declaring: Scope) -> Iterator[Scope]:
    """Yields the constructors that run, following `this(...)` and `super(...)`."""
    lineage = instance.of.lineage.copy()
    arguments = arguments_of(instance.creation) if instance.creation else None
    for _ in range(_MAX_CONSTRUCTORS):
        if not lineage or not lineage[0].is_a(declaring):
            return

        owner = lineage[0]
        declared = _declared_constructors(owner)
        if not declared:
            # An anonymous class passes its arguments on.
            arguments = arguments if owner.node.type == "object_creation_expression" else []
            del lineage[0]
            continue

        fitting = declared if arguments is None else _fitting(declared, owner, arguments)
        if len(fitting) != 1:
            return
        constructor = _called(fitting[0], owner, arguments or [])
        constructor.instance = instance
        yield constructor

        first = next(iter(parts(field(constructor.node, "body"))), None)
        is_explicit = first is not None and first.type == "explicit_constructor_invocation"
        arguments = arguments_of(Bound(first, constructor)) if first and is_explicit else []
        if not (first and is_explicit and field(first, "constructor").type == "this"):
            del lineage[0]
