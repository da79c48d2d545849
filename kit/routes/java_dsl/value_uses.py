"""Finds code that mixes up building a route, which happens once, with handling a message."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from kit.routes.code_records import Use, ValueUse
from kit.routes.java_dsl.members import arguments_of, results_of
from kit.routes.java_dsl.origins import Tracer
from kit.routes.java_dsl.project_classes import ProjectClasses
from kit.routes.java_dsl.receivers import camel_type, is_builder
from kit.routes.java_dsl.scopes import Bound, Scope
from kit.routes.java_dsl.syntax import BRANCHES, ancestors, field, java_file, parts
from kit.routes.java_dsl.values import class_literal, items_of, origin, text_of
from kit.sources.source import Source
from kit.workspace.workspace import Workspace

_EXPRESSIONS = (
    "body", "bodyAs", "constant", "exchangeProperty", "exceptionMessage", "header", "jsonpath",
    "simple", "variable", "xpath",
)  # fmt: skip
_COMPARISONS = {"isEqualTo", "isNotEqualTo", "isEqualToIgnoreCase", "isGreaterThan", "isLessThan"}
_COMPARISONS |= {"isGreaterThanOrEqualTo", "isLessThanOrEqualTo"}
_TAKING_TEXT = {*_COMPARISONS, "append", "prepend", "contains", "startsWith", "endsWith"}
_ARGUMENT_USES = {"tokenize": Use.TOKEN, "regex": Use.REGEX, "regexReplaceAll": Use.REGEX}
_GIVING_EXPRESSIONS = {"append", "prepend", "convertToString", "convertTo", "regexReplaceAll"}
_FORMATTERS = {"format", "formatted", "concat", "valueOf", "toF", "simpleF"}
_SETTERS = ("setBody", "setHeader", "setProperty", "setVariable")

_CHANGING = re.compile(
    rb"\b(?:UUID\.randomUUID|System\.(?:currentTimeMillis|nanoTime)|Math\.random"
    rb"|(?:Instant|(?:Local|Zoned|Offset)(?:Date|Time|DateTime))\.now|incrementAndGet"
    rb"|getAndIncrement|nextInt)(?=\()|\bnew (?:java\.util\.)?Date(?=\(\))"
)
_NEW_COLLECTION = re.compile(r"new [\w.]*(?:List|Map|Set|StringBuilder|Atomic\w+)(?:<.*>)?\(0?\)")
_LOOPS = ("for_statement", "enhanced_for_statement")
_AROUND_LOOPS = {*_LOOPS, *BRANCHES, "lambda_expression", "class_body"}
_COUNTING = re.compile(r"for\(int(\w+)=([0-9]{1,9});\1<(=?)[\w.]+;(?:\1\+\+|\+\+\1)\)")
_DEFERRING = ("lambda_expression", "method_reference", "class_body", "block")


def value_uses_in(source: Source, workspace: Workspace) -> list[ValueUse]:
    """Raises UnreadableError."""
    file = java_file(source, workspace)
    return list(_uses(Scope(file, file.root, ProjectClasses(workspace))))


def _uses(top: Scope) -> Iterator[ValueUse]:
    for name in _EXPRESSIONS:
        for call in _calls_of(name, top):
            is_plain = field(call, "object") == call and not _is_own_method(name, top.at(call))
            if is_plain and is_builder(None, name, top.at(call)):
                yield from _uses_of_expression(call, top)

    for call in _calls_of("throwException", top):
        for created in _arguments(call)[:1]:
            if created.type == "object_creation_expression":
                yield from _plain_text(_arguments(created), "an exception's constructor", top)
                if all(each.type.endswith("literal") for each in _arguments(created)):
                    name = top.at(call).qualified(top.file.type_name(field(created, "type")))
                    yield ValueUse(Use.THROWN, top.file.text(field(call, "name")), operand=name)

    for name in _SETTERS:
        for call in _calls_of(name, top):
            if _sets_data(call, top):
                yield from _plain_text(_arguments(call)[-1:], f"a message's {name}", top)
    yield from _computed_once(top)
    yield from _objects_of_steps(top)
    yield from _repeated(top)
    yield from _same_objects(top)
    yield from _parsed_placeholders(top)


def _parsed_placeholders(top: Scope) -> Iterator[ValueUse]:
    for found in re.finditer(
        rb'\b(?:Integer|Long|Double)\.(?:parse\w+|valueOf)\("\{\{', top.file.data
    ):
        quote = top.file.root.descendant_for_byte_range(found.end() - 3, found.end() - 2)
        literal = quote.parent if quote else None
        if literal and literal.type == "string_literal" and literal.start_byte == found.end() - 3:
            yield ValueUse(Use.PARSED, text_of(literal, top.at(literal)))


def _same_objects(top: Scope) -> Iterator[ValueUse]:
    for found in re.finditer(rb'[=!]=(?=\s*")|(?<=")\s*[=!]=', top.file.data):
        sign = top.file.root.descendant_for_byte_range(found.end() - 2, found.end())
        if sign and sign.type in ("==", "!="):
            yield ValueUse(Use.SAME_OBJECT, top.file.text(sign))


def _calls_of(name: str, top: Scope) -> Iterator[Node]:
    for word in top.file.occurrences(name, top.node):
        call = word.parent
        if call and call.type == "method_invocation" and field(call, "name") == word:
            yield call


def _name(call: Node, top: Scope) -> str:
    return top.file.word(field(call, "name")) if call.type == "method_invocation" else ""


def _arguments(call: Node) -> list[Node]:
    return parts(field(call, "arguments"))


def _is_own_method(name: str, scope: Scope) -> bool:
    return any(name in each.methods for outer in scope.enclosing_classes for each in outer.lineage)


def _uses_of_expression(call: Node, top: Scope) -> Iterator[ValueUse]:
    yield from _of_first_call(call, top)
    at, end, is_expression = top.file.text(field(call, "name")), call, True
    while (outer := end.parent) and _name(outer, top) and field(outer, "object") == end:
        name, first = _name(outer, top), _arguments(outer)[:1]
        if name == "toString" and is_expression:
            yield ValueUse(Use.IN_STRING, at)
        elif name in _ARGUMENT_USES and first and is_expression:
            yield ValueUse(_ARGUMENT_USES[name], text_of(first[0], top.at(outer)), name)
        elif name in ("isNull", "isNotNull") and end == call:
            tested = (text_of(each, top.at(call)).value for each in _arguments(call))
            yield ValueUse(Use.NULL_TEST, at, name, next(tested, ""))
        elif name in _TAKING_TEXT and is_expression:
            yield from _plain_text(first, name, top)
            if first and end == call and outer.parent and outer.parent.type == "argument_list":
                operand = text_of(first[0], top.at(outer)).value
                yield ValueUse(Use.CONDITION, top.file.text(call), name, operand)
        end, is_expression = outer, is_expression and name in _GIVING_EXPRESSIONS

    if outer is None or not is_expression:
        return
    taker = outer.parent if outer.type == "argument_list" and outer.parent else outer
    is_joined = outer.type == "binary_expression" and field(outer, "operator").type == "+"
    if is_joined or _name(taker, top) in _FORMATTERS:
        yield ValueUse(Use.IN_STRING, at)
    elif _name(taker, top) == "constant" and at.value != "constant":
        yield ValueUse(Use.AS_VALUE, at, "constant")
    elif _name(taker, top) in _SETTERS and _sets_data(taker, top):
        yield ValueUse(Use.AS_VALUE, at, f"a message's {_name(taker, top)}")


def _of_first_call(call: Node, top: Scope) -> Iterator[ValueUse]:
    name, given = _name(call, top), [top.file.word(each) for each in _arguments(call)]
    if name == "constant" and _NEW_COLLECTION.fullmatch("".join(given)):
        yield ValueUse(Use.SHARED, top.file.text(_arguments(call)[0]))

    outer = call.parent
    taker = _name(outer, top) if outer and field(outer, "object") == call else ""
    if (
        outer
        and taker == "in"
        and re.fullmatch(r'\("\w+(?:, ?\w+)+"\)', top.file.word(field(outer, "arguments")))
    ):
        yield ValueUse(Use.LIST_AS_TEXT, text_of(_arguments(outer)[0], top.at(outer)))
    elif name == "xpath" and len(given) == 1 and taker in _COMPARISONS:
        yield ValueUse(Use.NODES_COMPARED, text_of(_arguments(call)[0], top.at(call)), taker)


def _sets_data(call: Node, top: Scope) -> bool:
    """Whether the call is on a message or an exchange, and no component evaluates what it sets."""
    receiver, arguments = field(call, "object"), _arguments(call)
    name = top.file.word(arguments[0]) if len(arguments) > 1 else ""
    if receiver == call or re.search("(?i)file_?name|template|script|query|expression|sql", name):
        return False
    if receiver.type == "method_invocation":
        return _name(receiver, top) in ("getIn", "getMessage", "getOut")
    return camel_type(receiver, top.at(call)) in ("Message", "Exchange")


def _plain_text(arguments: list[Node], taker: str, top: Scope) -> Iterator[ValueUse]:
    for argument in arguments:
        if "${" in top.file.word(argument) and argument.type != "method_invocation":
            yield ValueUse(Use.PLAIN_TEXT, text_of(argument, top.at(argument)), taker)


def _computed_once(top: Scope) -> Iterator[ValueUse]:
    file = top.file
    for found in _CHANGING.finditer(file.data):
        start = node = file.root.descendant_for_byte_range(*found.span())
        while start and node and node.type not in (*_DEFERRING, "string_literal"):
            name = _name(node, top) if node != start else ""
            arguments = field(node, "arguments")
            is_file = name in ("to", "toD", "toF") and "fileName=" in file.word(arguments)
            is_taker = is_file or name in ("constant", "simple", "simpleF")
            if is_taker and arguments.start_byte < found.start():
                if is_builder(None, name, top.at(node)):
                    yield ValueUse(Use.COMPUTED_ONCE, file.text(start, found[0].decode()), name)
                break
            node = node.parent

    for call in _calls_of("constant", top):
        for argument in arguments_of(Bound(call, top.at(call))):
            is_call = argument.node.type == "method_invocation"
            method = Tracer(top.project).target(argument)[0] if is_call else None
            if method and any(map(_changes, results_of(method))):
                at = file.text(field(argument.node, "name"))
                yield ValueUse(Use.COMPUTED_ONCE, at, "constant")


def _changes(result: Bound) -> bool:
    """Whether a method's result is the time, a counter or a random value, or is made of one."""
    is_deferred = result.node.type in (*_DEFERRING, "object_creation_expression")
    code = result.scope.file.word(result.node).encode()
    return not is_deferred and b"->" not in code and _CHANGING.search(code) is not None


def _objects_of_steps(top: Scope) -> Iterator[ValueUse]:
    file = top.file
    for name in ("bean", "method", "process"):
        for call in _calls_of(name, top):
            arguments, scope = _arguments(call), top.at(call)
            is_strategy = file.word(field(call, "object")) == "AggregationStrategies"
            if not arguments or is_strategy or not is_builder(None, name, scope):
                continue

            method = text_of(arguments[1], scope).value if arguments[1:] else ""
            method = "process" if name == "process" else method.partition("(")[0]
            node, home = origin(arguments[0], scope)
            if given := class_literal(arguments[0], scope):
                yield ValueUse(Use.CLASS, file.text(arguments[0], given), name, method)
            elif node.type == "object_creation_expression" and home.file is file:
                created = home.qualified(file.type_name(field(node, "type")))
                if _is_only_given_to_steps(node, top):
                    yield ValueUse(Use.CREATED, file.text(node, created), name, method)


def _is_only_given_to_steps(creation: Node, top: Scope) -> bool:
    holder = creation.parent
    if holder is None or holder.type != "variable_declarator":
        return holder is not None and holder.type == "argument_list"
    uses = top.file.occurrences(top.file.word(field(holder, "name")), top.node)
    takers = (use.parent.parent for use in uses if use.parent and use.parent != holder)
    return all(each and _name(each, top) in ("bean", "method", "process") for each in takers)


def _repeated(top: Scope) -> Iterator[ValueUse]:
    for name in ("routeId", "from"):
        for call in _calls_of(name, top):
            if [each.type for each in _arguments(call)] != ["string_literal"]:
                continue
            around = (it for it in ancestors(call, top.node)[::-1] if it.type in _AROUND_LOOPS)
            loop, scope = next(around, None), top.at(call)
            if loop is None or loop.type not in _LOOPS or not is_builder(None, name, scope):
                continue
            # The reader itself repeats the routes of a loop over known items.
            if loop.type == "for_statement" or items_of(field(loop, "value"), scope) is None:
                is_whole = not re.search(r"\b(?:break|return|continue)\b", top.file.word(loop))
                at = text_of(_arguments(call)[0], scope)
                if is_whole:
                    yield ValueUse(Use.REPEATED, at, name, _rounds(loop, scope))


def _rounds(loop: Node, scope: Scope) -> str:
    head = scope.file.data[loop.start_byte : field(loop, "body").start_byte].decode()
    found = _COUNTING.fullmatch("".join(head.split()))
    limit = text_of(parts(field(loop, "condition"))[-1], scope).value if found else ""
    if found is None or not re.fullmatch("[0-9]{1,9}", limit):
        return ""
    return str(int(limit) - int(found[2]) + len(found[3]))
