"""Goes from a step of the route model back to its Java code, and reads that code."""

import re

from tree_sitter import Node

from kit.class_path.java_type import ANY, STRING, JavaType
from kit.routes.effects import Effect, Part, Read, Strategy
from kit.routes.java_code.expression_types import expression_type, written_type
from kit.routes.java_code.functions import effect_of_code, function_of, strategy_of_code
from kit.routes.java_code.trace import Holder
from kit.routes.java_dsl.declarations import opens_scope
from kit.routes.java_dsl.members import arguments_of, results_of
from kit.routes.java_dsl.origins import origin
from kit.routes.java_dsl.scopes import Bound, Scope
from kit.routes.java_dsl.syntax import ancestors, field, parts
from kit.sources.text import Text

_CLAUSE_HOLDERS = {"exchange": Holder.EXCHANGE, "message": Holder.MESSAGE}
_CLAUSE_HOLDERS |= {"inMessage": Holder.MESSAGE, "expression": Holder.EXCHANGE}
_PLAIN_VALUES = frozenset({"int", "Integer", "long", "Long", "boolean", "Boolean", "Duration"})
_ONLY_READING = frozenset(
    {"exceptionMessage", "tokenizeXML", "tokenizePair", "xtokenize", "systemProperty"}
)
_SOURCE_SETTERS = ("source", "headerName", "documentType")
_PLAIN_ARGUMENT = re.compile(
    r'[\w.]*(?:JsonLibrary|BindyType)\.\w+|[\w.\[\]]+\.class|true|false|".*"'
)


def call_at(at: Text, file: Scope) -> Bound | None:
    """Returns the call whose name is at a place. Code from another file has no such call."""
    name = file.file.node_at(at)
    call = name and name.parent
    if call is None or call.type != "method_invocation" or field(call, "name") != name:
        return None
    return Bound(call, file.at(call))


def called_name(call: Bound) -> str:
    return call.scope.file.word(field(call.node, "name"))


def next_call(call: Bound) -> Bound | None:
    outer = call.node.parent
    is_chained = outer is not None and outer.type == "method_invocation"
    return Bound(outer, call.scope) if outer and is_chained else None


def argument_at(at: Text, file: Scope) -> Bound | None:
    """Returns the argument of a call that starts at a place."""
    start = node = file.file.node_at(at)
    while start and node and (outer := node.parent) and node.start_byte == start.start_byte:
        if outer.type == "argument_list":
            return Bound(node, file.at(node))
        node = outer
    return None


def bean_expression(name: Text, file: Scope) -> Bound | None:
    """Returns the expression that makes the bean whose name is declared at a place."""
    node = file.file.node_at(name)
    for outer in reversed(ancestors(node, file.node) if node else []):
        scope = file.at(outer)
        if outer.type == "method_invocation":
            return arguments_of(Bound(outer, scope))[-1]
        if outer.type == "method_declaration":
            results = results_of(Scope(file.file, outer, scope))
            return results[0] if len(results) == 1 else None
        if outer.type == "field_declaration":
            value = field(outer, "declarator").child_by_field_name("value")
            return value and Bound(value, scope)
        if outer.type.endswith(("_declaration", "block")):
            break
    return None


def processor_effect(at: Text, file: Scope) -> Effect | None:
    """Reads `process(code)`, or a clause such as `process().message(code)`."""
    call = call_at(at, file)
    if call is None or called_name(call) != "process":
        return None
    if arguments := arguments_of(call):
        code = function_of(arguments[0], "process")
        return effect_of_code(code, [Holder.EXCHANGE]) if code else None
    clause = next_call(call)
    return clause and _clause_effect(clause)


def expression_effect(at: Text, file: Scope) -> Effect | None:
    """Reads an expression or a predicate that is code, such as `setBody(exchange -> ...)`."""
    argument = None if at.value else argument_at(at, file)
    if argument is None:
        call = call_at(at, file) if at.value else None
        return call and _clause_effect(call)

    written, value = origin(*argument), expression_type(*argument)
    if value.simple_name in _PLAIN_VALUES:
        return Effect(result=value)
    if written.node.type == "method_invocation" and field(written.node, "object") == written.node:
        return _clause_effect(written)
    functions = (function_of(argument, name) for name in ("matches", "evaluate", "apply", "get"))
    code = next(filter(None, functions), None)
    return effect_of_code(code, [Holder.EXCHANGE]) if code else None


def _clause_effect(call: Bound) -> Effect | None:
    name, arguments = called_name(call), arguments_of(call)
    at = call.scope.file.text(field(call.node, "name"))
    wanted = None
    if arguments and arguments[0].node.type == "class_literal":
        wanted = written_type(parts(arguments.pop(0).node)[0], call.scope)
    body = Read(Part.BODY, "", at, wanted)

    if name in _ONLY_READING:
        return Effect()
    if name in ("body", "bodyAs") and wanted and not arguments:
        return Effect(reads=(body,), result=wanted)
    code = function_of(arguments[0], "apply") if len(arguments) == 1 else None
    if code is None and name == "body" and wanted and _takes_one_value(arguments):
        return Effect(reads=(body,))
    if code is None or (name != "body" and name not in _CLAUSE_HOLDERS):
        return None
    if name == "body":
        # A second parameter gets the headers.
        return effect_of_code(code, [body, Holder.HEADERS])
    return effect_of_code(code, [_CLAUSE_HOLDERS[name]])


def _takes_one_value(arguments: list[Bound]) -> bool:
    """Whether the function is a method of a collection, such as `orders::add`."""
    if len(arguments) != 1 or arguments[0].node.type != "method_reference":
        return False
    node, scope = arguments[0]
    return expression_type(parts(node)[0], scope).name.startswith("java.util.")


def constant_type(at: Text, file: Scope) -> JavaType:
    """Returns the type of the value in `constant(value)`, or of a value that is given directly."""
    call = call_at(at, file)
    if call and called_name(call) == "constant":
        arguments = arguments_of(call)
    else:
        arguments = list(filter(None, [argument_at(at, file)]))
    return expression_type(*arguments[0]) if len(arguments) == 1 else ANY


def calls_at(at: Text, file: Scope) -> tuple[str, ...]:
    """Returns the names in an argument that is a chain of calls, such as `body().isNull()`."""
    argument = argument_at(at, file)
    return tuple(each.name for each in file.file.chain(argument.node)[1]) if argument else ()


def has_one_text(at: Text, file: Scope) -> bool:
    """Whether a call such as `xpath(...)` has no text or flag after its expression."""
    call = call_at(at, file)
    if call is None:
        return False
    following = next_call(call)
    is_changed = following is not None and called_name(following) in _SOURCE_SETTERS
    return not is_changed and all(
        it.node.type == "class_literal" or _is_object(it) for it in arguments_of(call)[1:]
    )


def _is_object(argument: Bound) -> bool:
    """A text names a source, and a flag suppresses exceptions."""
    return expression_type(*argument).name not in (STRING.name, "java.lang.Boolean")


def strategy_at(at: Text, file: Scope) -> Strategy | None:
    argument = argument_at(at, file)
    code = argument and function_of(argument, "aggregate")
    return strategy_of_code(code) if code else None


def maker_at(at: Text, file: Scope) -> str:
    """Returns the name of the class or the factory method of Camel's that makes an argument."""
    argument = argument_at(at, file)
    node, scope = origin(*argument) if argument else (file.node, file)
    if node.type == "object_creation_expression" and not opens_scope(node):
        name = scope.file.type_name(field(node, "type"))
        return "" if scope.find_class(name) else JavaType(name).simple_name
    start, calls = scope.file.chain(node)
    return calls[0].name if scope.file.word(start) == "AggregationStrategies" and calls else ""


def format_at(at: Text, file: Scope) -> tuple[JavaType, dict[str, str]] | bool:
    """Reads the data format of a `marshal` or an `unmarshal`.

    For one that code creates, this returns its class and its options. Otherwise it returns
    whether the route model has all of its options.
    """
    call = call_at(at, file)
    arguments = arguments_of(call) if call else []
    if arguments:
        written = origin(*arguments[0])
        variable = arguments[0].scope.variable(arguments[0].node)
        if variable and variable.initializer and variable.initializer.type == "method_invocation":
            return False  # The variable may get further settings.
        is_built = written.scope.file.word(written.node).startswith("dataFormat()")
        return is_built or _created_options(arguments[0]) or False

    clause = call and next_call(call)
    if clause is None or called_name(clause) == "csvLazyLoad":
        return False
    words = (clause.scope.file.word(each.node) for each in arguments_of(clause))
    return all(_PLAIN_ARGUMENT.fullmatch(each) for each in words)


def _created_options(argument: Bound) -> tuple[JavaType, dict[str, str]] | None:
    """Returns the class of a data format that code creates, and what it sets.

    A class in the constructor is `unmarshalType`. The result is None if other code may set more.
    """
    node, scope = origin(*argument)
    if node.type != "object_creation_expression" or opens_scope(node):
        return None
    options: dict[str, str] = {}
    for each in arguments_of(Bound(node, scope)):
        given = origin(*each)
        if given.node.type == "method_invocation" and called_name(given) == "newInstance":
            classes = arguments_of(given)  # A JAXBContext.
            given = classes[0] if len(classes) == 1 else given
        is_class = given.node.type == "class_literal"
        options.setdefault("unmarshalType" if is_class else "argument", _option_value(given))

    holder = node.parent
    if holder is not None and holder.type == "variable_declarator":
        for use in scope.file.occurrences(scope.file.word(field(holder, "name")), scope.node):
            outer = use.parent
            if use.type != "identifier":
                continue
            if outer and outer.type == "field_access" and field(outer, "field") == use:
                if scope.at(outer).variable(outer) is None:
                    continue  # It is a part of another name, such as a package's.
                use = outer
            if use.parent != holder and not _read_use(use, scope, options):
                return None
    elif node != argument.node and (holder is None or holder.type != "return_statement"):
        return None
    return JavaType(scope.qualified(scope.file.type_name(field(node, "type")))), options


def _read_use(use: Node, scope: Scope, options: dict[str, str]) -> bool:
    """Returns False unless the use of a variable sets an option, or gives it to a step."""
    outer = use.parent
    if outer is not None and outer.type == "return_statement":
        return True
    if outer is None or field(outer, "object") != use:
        taker = outer and outer.parent
        return taker is not None and called_name(Bound(taker, scope)).endswith("marshal")

    call = Bound(outer, scope.at(outer))
    while True:
        name, arguments = called_name(call).removeprefix("set"), arguments_of(call)
        value = _option_value(origin(*arguments[0])) if arguments else "true"
        options[name[:1].lower() + name[1:]] = value
        if (following := next_call(call)) is None:
            return True
        call = following


def _option_value(argument: Bound) -> str:
    node, scope = argument
    if node.type == "class_literal":
        return written_type(parts(node)[0], scope).name
    return scope.file.word(node).strip('"')
