"""Works out the type of a Java expression, where declarations and the JDK's classes show it."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from kit.class_path.java_type import ANY, BYTES, NULL, STRING, JavaType, parse_type
from kit.class_path.jdk_types import jdk_class, jdk_name, jdk_result
from kit.routes.java_dsl.declarations import opens_scope
from kit.routes.java_dsl.members import arguments_of, find_method, generated_getter
from kit.routes.java_dsl.scopes import Bound, Scope, Variable, class_named
from kit.routes.java_dsl.syntax import field, parts
from kit.routes.java_dsl.values import text_of
from kit.routes.java_dsl.variable_uses import assignments_to
from kit.sources.text import COMPUTED

_MAX_DEPTH = 12
_LIST, _MAP = JavaType("java.util.List"), JavaType("java.util.Map")
_STREAM = JavaType("java.io.InputStream")
_BOOLEAN = parse_type("boolean")
_LITERALS = {"string_literal": STRING, "null_literal": NULL, "true": _BOOLEAN, "false": _BOOLEAN}
_LITERALS |= {"instanceof_expression": _BOOLEAN, "character_literal": parse_type("char")}
_NUMBER_SUFFIXES = {"l": "long", "f": "float", "d": "double"}
_COMPARISONS = {"==", "!=", "<", ">", "<=", ">=", "&&", "||"}

# Whichever class has these methods, they give an object of the class in their last argument.
_TYPED_BY_CLASS = re.compile(
    r"get(Mandatory)?Body|getHeader|getProperty|getVariable|(mandatoryC|c)onvertTo|requestBody\w*"
    r"|readValue|convertValue|treeToValue|fromJson"
)
_RESULTS = {
    "getBytes": BYTES,
    "toString": STRING,
    "writeValueAsString": STRING,
    "writeValueAsBytes": BYTES,
}
_FACTORIES = {"Arrays.asList": _LIST, "List.of": _LIST, "Collections.singletonList": _LIST}
_FACTORIES |= {"Collections.singletonMap": _MAP, "Map.of": _MAP}
_COLLECTORS = {"toList": _LIST, "joining": STRING, "toMap": _MAP, "groupingBy": _MAP}


def written_type(node: Node | None, scope: Scope) -> JavaType:
    """Returns the type that a declaration, a cast or a class literal names."""
    return parse_type(scope.file.word(node), lambda name: _qualified(name, scope))


def _qualified(written: str, scope: Scope) -> str:
    name = scope.qualified(written)
    if name != written or scope.find_class(written):
        return jdk_name(name, ()) or name
    packages = ("java.lang.", *(each[:-1] for each in scope.file.imported("?")))
    return jdk_name(written, packages) or (written if re.match(r"[a-z]\w*\.", written) else "")


def common_type(types: list[JavaType]) -> JavaType:
    """Returns what is known of a value that has any of the types. A null among them is left out."""
    first, *others = [each for each in types if each != NULL] or types or [ANY]
    if all(each == first for each in others):
        return first
    if any(each.name != first.name for each in others):
        return ANY
    arguments = first.arguments if all(it.arguments == first.arguments for it in others) else ()
    return JavaType(first.name, arguments, all(each.is_exact for each in (first, *others)))


def narrowed(declared: JavaType, actual: JavaType) -> JavaType:
    """Returns what is known of a value from both its declaration and its expression."""
    if declared == ANY:
        return actual
    if actual == NULL or declared.is_exact or not (actual.is_exact or actual.name == declared.name):
        return declared
    is_informative = any(each != ANY for each in declared.arguments)
    return replace(actual, arguments=declared.arguments) if is_informative else actual


def expression_type(node: Node, scope: Scope, depth: int = 0) -> JavaType:
    def inner(child: Node) -> JavaType:
        return expression_type(child, scope, depth + 1)

    kind = node.type
    if kind in _LITERALS or depth > _MAX_DEPTH:
        return _LITERALS.get(kind, ANY)

    match kind:
        case "decimal_integer_literal" | "decimal_floating_point_literal":
            plain = "int" if "integer" in kind else "double"
            return parse_type(_NUMBER_SUFFIXES.get(scope.file.word(node)[-1].lower(), plain))
        case "parenthesized_expression" if parts(node):
            return inner(parts(node)[0])
        case "cast_expression":
            return written_type(field(node, "type"), scope)
        case "ternary_expression":
            return common_type([inner(field(node, it)) for it in ("consequence", "alternative")])
        case "binary_expression":
            operator = field(node, "operator").type
            operands = (inner(field(node, side)) for side in ("right", "left"))
            is_text = operator == "+" and STRING in operands
            return _BOOLEAN if operator in _COMPARISONS else STRING if is_text else ANY
        case "object_creation_expression" if not opens_scope(node):
            return _created_type(written_type(field(node, "type"), scope))
        case "array_creation_expression":
            brackets = "[]" * sum(it.type.startswith("dimension") for it in parts(node))
            name = scope.file.word(field(node, "type")) + brackets
            return parse_type(name, lambda it: _qualified(it, scope)) if brackets == "[]" else ANY
        case "identifier" | "field_access":
            variable = scope.variable(node)
            return _variable_type(variable, node, depth + 1) if variable else ANY
        case "method_invocation":
            return _result_type(Bound(node, scope), depth + 1)
    return ANY


def _created_type(created: JavaType) -> JavaType:
    if created.name.endswith("InputStream"):
        return _STREAM  # Stream caching replaces it with another.
    return created if created == ANY else replace(created, is_exact=True)


def _variable_type(variable: Variable, use: Node, depth: int) -> JavaType:
    home, declaration = variable.scope, variable.declaration
    if re.search(rf"\b{re.escape(variable.name)}\s*\[\s*\]", home.file.word(declaration)):
        return ANY
    declared = written_type(declaration.child_by_field_name("type"), home)
    if home.is_class or variable.initializer is None or assignments_to(variable):
        return declared

    actual = narrowed(declared, expression_type(variable.initializer, home, depth))
    if actual.is_exact and actual.name.startswith("java.") and actual.name.endswith("Map"):
        return _with_entries(actual, variable, use, depth)
    return actual


def _with_entries(empty: JavaType, variable: Variable, use: Node, depth: int) -> JavaType:
    """Adds the keys that the statements between a Map's creation and its use put into it."""
    home, entries = variable.scope, dict(empty.entries)
    created = variable.initializer
    is_whole = bool(created and created.type == "object_creation_expression")
    is_whole = is_whole and not arguments_of(Bound(created or use, home))

    for name in home.file.occurrences(variable.name, home.node):
        call = name.parent
        if call is None or name == use or name.start_byte < variable.declaration.end_byte:
            continue
        arguments = arguments_of(Bound(call, home))
        is_put = home.file.word(field(call, "name")) == "put" and field(call, "object") == name
        if not is_put or len(arguments) != 2:
            if home.file.word(field(call, "name")) in ("remove", "clear"):
                return replace(empty, entries=(), has_all_entries=False)
            is_whole = False
            continue

        key = text_of(*arguments[0]).value
        is_certain = call.parent is not None and call.parent.parent == home.node
        if is_certain and COMPUTED not in key and call.end_byte < use.start_byte:
            entries[key] = expression_type(*arguments[1], depth)
        else:
            entries.pop(key, None)
            is_whole = False
    return replace(
        empty, entries=tuple(entries.items()), has_all_entries=is_whole and bool(entries)
    )


def _result_type(call: Bound, depth: int) -> JavaType:
    node, scope = call
    word, arguments = scope.file.word, arguments_of(call)
    name, receiver = word(field(node, "name")), node.child_by_field_name("object")

    last = arguments[-1].node if arguments else node
    if last.type == "class_literal" and _TYPED_BY_CLASS.fullmatch(name):
        return written_type(parts(last)[0], scope)
    if name == "collect" and last.type == "method_invocation":
        return _COLLECTORS.get(word(field(last, "name")), ANY)
    if name == "toList" and b".stream()" in scope.file.data[node.start_byte : node.end_byte]:
        return _LIST
    if name in _RESULTS:
        return _RESULTS[name]
    if receiver is None or receiver.type == "this":
        owners = [each for outer in scope.enclosing_classes for each in outer.supertypes]
        return _member_type(owners, name, arguments)

    start, calls = scope.file.chain(node)
    if start and name == "build" and calls[0].name == "builder" and scope.find_class(word(start)):
        return written_type(start, scope)

    is_class = word(receiver)[:1].isupper() and receiver.type == "identifier"
    if is_class and scope.variable(receiver) is None:
        made = _FACTORIES.get(f"{word(receiver)}.{name}")
        if made and scope.qualified(word(receiver)).startswith(("java.util.", word(receiver))):
            return _made_of(made, arguments, depth)
        owner = written_type(receiver, scope)
    else:
        owner = expression_type(receiver, scope, depth)

    if jdk_class(owner.name):
        return jdk_result(owner, name)
    declared = project_class(owner, scope)
    return _member_type(declared.supertypes, name, arguments) if declared else ANY


def project_class(java_type: JavaType, scope: Scope) -> Scope | None:
    """Returns the declaration of a type, if the project has it."""
    name = java_type.name.replace("$", ".")
    nearby = None if name.startswith("java.") else scope.find_class(java_type.simple_name)
    if nearby and scope.qualified(java_type.simple_name) == java_type.name:
        return nearby
    return class_named(name, scope.file, scope.project)


def _made_of(container: JavaType, arguments: list[Bound], depth: int) -> JavaType:
    types = [expression_type(*each, depth) for each in arguments]
    if container == _LIST:
        # A single array gives its items.
        is_array = len(types) == 1 and types[0].name.endswith("[]")
        return container if is_array else replace(container, arguments=(common_type(types),))

    keys = [text_of(*each).value for each in arguments[::2]]
    entries = tuple(zip(keys, types[1::2], strict=False))
    if any(COMPUTED in key for key in keys) or any(each != STRING for each in types[::2]):
        return container
    return JavaType(container.name, (STRING, ANY), entries=entries, has_all_entries=bool(entries))


def _member_type(owners: list[Scope], name: str, arguments: list[Bound]) -> JavaType:
    if method := find_method(owners, name, arguments):
        return written_type(method.node.child_by_field_name("type"), method)
    variable = generated_getter(owners[0], name) if owners and not arguments else None
    if variable is None:
        return ANY
    return written_type(variable.declaration.child_by_field_name("type"), variable.scope)
