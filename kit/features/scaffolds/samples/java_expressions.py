"""Evaluates the expressions of the project's Java code on the sample message."""

import re
from collections.abc import Callable, Sequence
from operator import add, floordiv, mod, mul, sub

from tree_sitter import Node

from kit.class_path.java_type import ANY, JavaType
from kit.features.scaffolds.samples import java_camel, java_library
from kit.features.scaffolds.samples.classes import converted
from kit.features.scaffolds.samples.java_frames import (
    Frame,
    Function,
    Handle,
    Held,
    Table,
    value_of,
)
from kit.features.scaffolds.samples.java_statements import Statements, exception_name
from kit.features.scaffolds.samples.languages import Languages, compared_values
from kit.features.scaffolds.samples.message import (
    ANY_KEY,
    UNKNOWN,
    Message,
    Value,
    calculated,
    combined,
    constant,
    either,
    exactly,
)
from kit.features.scaffolds.samples.paths import comparison, member
from kit.features.scaffolds.samples.run import Run, Thrown
from kit.features.scaffolds.samples.sample import Sample
from kit.routes.effects import Part
from kit.routes.java_code.expression_types import expression_type, project_class, written_type
from kit.routes.java_code.functions import function_of
from kit.routes.java_dsl.members import arguments_of, find_method, parameters_of
from kit.routes.java_dsl.origins import origin
from kit.routes.java_dsl.scopes import Bound, Scope
from kit.routes.java_dsl.syntax import bare, field, parts
from kit.routes.java_dsl.values import text_of
from kit.secrets.masking import masked
from kit.secrets.names import is_secret_name
from kit.semantics.java_types.sources import class_scope
from kit.semantics.java_types.type_system import TypeSystem
from kit.sources.text import COMPUTED

_MAX_DEPTH = 60
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_ARITHMETIC = {"+": add, "-": sub, "*": mul, "/": floordiv, "%": mod}
_NUMBERS = {"ZERO": "0", "ONE": "1", "TEN": "10", "TRUE": "true", "FALSE": "false"}
_SENDING = re.compile(r"(async)?(send|request|Send|Request)(Body(AndHeaders?)?)?")
_FOR_A_VALUE = ("map", "filter", "ifPresent", "ifPresentOrElse")
_FOR_EACH_ITEM = re.compile(r"forEach|filter|(flatM|m)ap\w*|\w+Match|removeIf|peek")

Sender = Callable[[str, Message], object]


class Code:
    def __init__(self, run: Run, types: TypeSystem, languages: Languages, send: Sender) -> None:
        """`send` follows a message that a ProducerTemplate sends."""
        self._run, self._types, self._languages, self._send = run, types, languages, send
        self._statements = Statements(run, types, self.evaluate)
        self._depth = 0

        self.message: Message | None = None
        """The message for Camel's builders, such as `header("id")`."""

    def call(self, code: Scope, arguments: Sequence[Held], this: Value = UNKNOWN) -> Held:
        return self._statements.call(Frame(code, this), arguments)

    def evaluate(self, node: Node, frame: Frame) -> Held:
        if self._depth > _MAX_DEPTH:
            return UNKNOWN
        self._depth += 1
        try:
            held = self._evaluate(node, frame)
        finally:
            self._depth -= 1
        if isinstance(held, Value) and held.sample and not self.message:
            held.sample.is_inspected = True
        return held

    def _value(self, node: Node, frame: Frame) -> Value:
        return value_of(self.evaluate(node, frame))

    def _evaluate(self, node: Node, frame: Frame) -> Held:
        word = frame.code.file.word
        match node.type:
            case "parenthesized_expression":
                return self.evaluate(parts(node)[0], frame)
            case "string_literal":
                return self._text(text_of(node, frame.code).value)
            case "decimal_integer_literal" | "decimal_floating_point_literal" | "true" | "false":
                value = constant(re.sub(r"_|(?<=\d)[lLdDfF]$", "", word(node)))
                return value._replace(
                    is_retyped="floating" in node.type, is_whole="integer" in node.type
                )
            case "character_literal" if len(word(node)) == 3:
                return constant(word(node)[1])._replace(is_retyped=True)
            case "this":
                return frame.this
            case "identifier" | "field_access":
                return self._named(node, frame)
            case "lambda_expression" | "method_reference":
                code = function_of(Bound(node, frame.code.at(node)), "apply")
                return Function(code, frame) if code else UNKNOWN
            case "object_creation_expression":
                return self._created(node, frame)
            case "method_invocation":
                return self._invoked(node, frame)
        return self._operation(node, frame)

    def _operation(self, node: Node, frame: Frame) -> Held:
        word = frame.code.file.word
        match node.type:
            case "cast_expression":
                held = self.evaluate(field(node, "value"), frame)
                return self._statements.declare(held, field(node, "type"), frame)
            case "instanceof_expression":
                held = self.evaluate(field(node, "left"), frame)
                if name := node.child_by_field_name("name"):
                    frame.variables[word(name)] = value_of(held).loosened()
            case "array_access":
                array, index = (self._value(field(node, it), frame) for it in ("array", "index"))
                is_known = (index.constant or "").isdigit()
                return array.item(int(index.constant or 0)) if is_known else array.each().loosened()
            case "unary_expression" if word(node)[0] == "!":
                return self._value(field(node, "operand"), frame).negated()
            case "binary_expression":
                return self._binary(node, frame)
            case "ternary_expression":
                return self._statements.conditional(node, frame)
            case "switch_expression":
                return self._statements.switch(node, frame)
            case "assignment_expression":
                held = self.evaluate(field(node, "right"), frame)
                is_plain = word(field(node, "operator")) == "="
                self._assign(field(node, "left"), held if is_plain else UNKNOWN, frame)
            case "update_expression":
                self._assign(parts(node)[0], UNKNOWN, frame)
        return UNKNOWN

    def _text(self, text: str) -> Value:
        self._run.texts.add(text)
        is_shown = COMPUTED not in text and masked(text) == text
        return (constant(text) if is_shown else UNKNOWN)._replace(is_text=True)

    def _named(self, node: Node, frame: Frame) -> Held:
        scope, word = frame.code.at(node), frame.code.file.word
        name, holder = word(field(node, "field")), node.child_by_field_name("object")
        if holder is None and name in frame.variables:
            return frame.variables[name]
        owner = self._value(holder, frame) if holder else frame.this
        if owner.sample and (name in owner.sample.fields or name in owner.sample.changes):
            return owner.field(name)
        if owner.sample and name == "length":
            return member(owner, "size", [])

        variable = scope.variable(node)
        if is_secret_name(name):
            return UNKNOWN
        if variable and variable.declaration.type == "enum_constant":
            return constant(name)._replace(is_retyped=True)
        if variable is None:
            text = _NUMBERS.get(name) or text_of(node, scope).value
            return self._text(text) if holder and name.isupper() else UNKNOWN

        filled = rf'\b{re.escape(name)}\.put\(\s*"([^"]+)"'
        if keys := re.findall(filled, variable.scope.file.data.decode()):
            return Table(tuple(keys))
        given = origin(node, scope)
        held = self.evaluate(given.node, Frame(given.scope)) if given.node != node else UNKNOWN
        if isinstance(held, Value) and held.steering and self.message:
            return held
        if isinstance(held, Value) and not (variable.is_final and held.constant is not None):
            # A field outlives the message, and a test's properties may change it.
            return java_library.configured_value(name, self._types.semantics)
        return held

    def _assign(self, target: Node, held: Held, frame: Frame) -> None:
        word = frame.code.file.word
        name, holder = word(field(target, "field")), target.child_by_field_name("object")
        if name in frame.variables and holder is None:
            if frame.forks and held != frame.variables[name]:
                held = either(value_of(held), value_of(frame.variables[name])).loosened()
            frame.variables[name] = held
        elif target.type == "array_access":
            self._value(field(target, "array"), frame).put(ANY_KEY, value_of(held))
        else:
            owner = self._value(holder, frame) if holder else frame.this
            owner.put(name, value_of(held), self._run.is_sure)

    def _binary(self, node: Node, frame: Frame) -> Value:
        operator, word = field(node, "operator").type, frame.code.file.word
        sides = [field(node, "left"), field(node, "right")]
        ordered = bare(sides[0])
        if word(field(ordered, "name")) in ("compareTo", "signum") and word(sides[1]) == "0":
            sides = [field(ordered, "object"), *(parts(field(ordered, "arguments")) or sides[1:])]
        helds = [self.evaluate(each, frame) for each in sides[:2]]
        left, right = map(value_of, helds)

        if operator in ("&&", "||"):
            return combined([left, right], deciding=operator == "||")
        if operator == "+" and (left.is_text or right.is_text):
            return self._languages.join([left, right])
        if operator not in _MIRRORED:
            for each in (left, right):
                if each.sample and not each.is_length and operator != "+":
                    each.sample.insist_on_value()
            return (
                calculated(left, _ARITHMETIC[operator], right)
                if operator in _ARITHMETIC
                else UNKNOWN
            )

        if "null" in map(word, sides):
            held = helds[word(sides[0]) == "null"]
            if isinstance(held, Handle):
                return constant(str(operator == "!=").lower())
            if held is NO_EXCHANGE:
                return constant(str(operator == "==").lower())
            return comparison(value_of(held), operator, "null")
        if left.constant is not None and right.constant is None:
            left, operator, right = right, _MIRRORED[operator], left
        return compared_values(left, operator, right)

    def _created(self, node: Node, frame: Frame) -> Held:
        scope = frame.code.at(node)
        written = scope.file.type_name(field(node, "type"))
        given = arguments_of(Bound(node, scope))
        arguments = [self.evaluate(each.node, frame) for each in given]
        own = scope.find_class(written)
        if own is None:
            owner = written_type(field(node, "type"), scope)
            name = written.rpartition(".")[2]
            self._run.is_guess = True
            return java_library.static_call(owner, name, "new", arguments, self._types)

        made = exactly(Sample.made(scope.qualified(written)))
        constructors = [it for it in own.members if it.type == "constructor_declaration"]
        fitting = [it for it in constructors if len(parameters_of(it)) == len(arguments)]
        if len(fitting) == 1:
            self.call(Scope(own.file, fitting[0], own), arguments, made)
        elif len(parameters_of(own.node)) == len(arguments):
            for component, held in zip(parameters_of(own.node), arguments, strict=True):
                held = self._statements.declare(held, field(component, "type"), Frame(own))
                made.put(own.file.word(field(component, "name")), value_of(held))
            for each in own.members:
                if each.type == "compact_constructor_declaration":
                    self.call(Scope(own.file, each, own), [], made)
        return made

    def _invoked(self, node: Node, frame: Frame) -> Held:
        scope, word = frame.code.at(node), frame.code.file.word
        name, holder = word(field(node, "name")), node.child_by_field_name("object")
        receiver = self.evaluate(holder, frame) if holder else frame.this
        given = arguments_of(Bound(node, scope))
        arguments = [self.evaluate(each.node, frame) for each in given]
        wanted = _class_in(given[-1]) if given else None

        if receiver == UNKNOWN and name in ("get", "getOrDefault", "containsKey", "contains"):
            receiver = self._guessed_table(holder, scope) or receiver
            if arguments and (key := value_of(arguments[0]).sample):
                key.is_key = True
        if isinstance(receiver, Handle):
            if name == "setException" and word(given[0].node) != "null":
                raise Thrown(exception_name(given[0].node, scope))
            return java_camel.handle_call(receiver, name, arguments, wanted, self._run, self._types)
        if isinstance(receiver, Table):
            self._run.is_guess = True
            return java_library.table_call(receiver, name, arguments)
        if isinstance(receiver, Function):
            return self._applied(receiver, arguments)
        if method := self._method(holder, name, given, receiver, scope):
            return self.call(method, arguments, receiver)
        result = self._in_library(Bound(node, scope), receiver, arguments, wanted)
        if receiver == UNKNOWN == result and not arguments:
            result = java_library.configured_value(name, self._types.semantics)
        is_known = value_of(result).parts != (None,) or value_of(result).steering
        self._run.is_guess |= not (is_known or re.search("(?i)log|System.out", word(holder)))
        return result

    def _guessed_table(self, holder: Node | None, scope: Scope) -> Table | None:
        """A map that code doesn't fill itself comes from the properties, or from its creator."""
        semantics, variable = self._types.semantics, scope.variable(holder) if holder else None
        if table := java_library.configured_table(scope.file.word(holder), semantics):
            return table
        if variable is None or not variable.type.startswith("Map") or not variable.scope.is_class:
            return None
        creation = (
            rb"new %b\([^;]*?Map\.of\(\s*\"([\w -]+)\"" % re.escape(variable.scope.name).encode()
        )
        keys = (
            key for each in semantics.contents.sources for key in re.findall(creation, each.data)
        )
        return Table(found) if (found := tuple(each.decode() for each in keys)) else None

    def _in_library(
        self, call: Bound, receiver: Value, arguments: list[Held], wanted: JavaType | None
    ) -> Held:
        node, scope = call
        word, values = scope.file.word, list(map(value_of, arguments))
        name, holder = word(field(node, "name")), node.child_by_field_name("object")
        is_static = holder is not None and re.fullmatch(
            r"([\w.]+\.)?[A-Z]\w*[a-z]\w*", word(holder)
        )
        if self.message and (holder is None or (is_static and word(holder).endswith("Builder"))):
            context = (wanted, self.message, self._languages, scope.file.source)
            return java_camel.built_expression(name, values, *context) or UNKNOWN
        if name in ("readValue", "readTree", "fromJson") and values:
            return java_library.read_json(values[0], wanted, self._types)
        if name in ("convertTo", "convertValue") and wanted:
            return converted(receiver if len(values) == 1 else values[0], wanted, self._types)
        if _SENDING.fullmatch(name) and len(values) > 1 and ":" in (values[0].constant or ""):
            return self._sent(values, arguments[1])

        functions = [each for each in arguments if isinstance(each, Function)]
        if _FOR_EACH_ITEM.fullmatch(name) and receiver.sample and not receiver.sample.is_plain:
            return self._for_each(receiver, name, functions)
        for each in arguments:
            if isinstance(each, Handle) and not re.search("(?i)log", word(holder)):
                each.message.loosen()
        for function in functions if name != "orElseThrow" else ():
            with self._run.unsure():
                self._applied(function, [receiver.loosened()] * (name in _FOR_A_VALUE))
        if holder and is_static:
            owner = self._types.named(scope.qualified(word(holder)))
            simple = word(holder).rpartition(".")[2]
            owner = JavaType(simple) if owner == ANY else owner
            if re.fullmatch("parse(Int|Long|Double)", name) and values:
                self._run.try_malformed(
                    (scope.file.source.path, node.start_byte), values[0], "NumberFormatException"
                )
            return java_library.static_call(owner, simple, name, arguments, self._types)
        if name == "stream":
            receiver.each()
        return java_library.value_call(receiver, name, arguments, self._run.is_sure)

    def _method(
        self, holder: Node | None, name: str, given: list[Bound], receiver: Value, scope: Scope
    ) -> Scope | None:
        """Returns the project's method that a call runs."""
        if holder is None or holder.type == "this":
            owners = [*scope.enclosing_classes, *scope.static_holders(name)]
        elif receiver.sample and receiver.sample.java_class:
            own = class_scope(receiver.sample.java_class, self._types.semantics)
            owners = [own] if own else []
        else:
            own = project_class(expression_type(holder, scope), scope)
            own = own or (
                None if scope.variable(holder) else scope.find_class(scope.file.word(holder))
            )
            classes = own and self._types.classes_of(JavaType(own.qualified(own.name)))
            heirs = [class_scope(each, self._types.semantics) for each in (classes or [])[1:]]
            # With one implementation, a call on an interface has one meaning.
            owners = [] if len(heirs) > 1 else list(filter(None, [*heirs, own]))
        return find_method((it for each in owners for it in each.supertypes), name, given)

    def _applied(self, function: Function, arguments: Sequence[Held]) -> Held:
        around = function.around if function.code.node.type == "lambda_expression" else None
        return self._statements.call(Frame(function.code, around=around), arguments)

    def _for_each(self, items: Value, name: str, functions: list[Function]) -> Value:
        # A method of the JDK, such as `String::trim`, is not followed.
        result = items.each().loosened()
        with self._run.unsure():
            if functions:
                result = value_of(self._applied(functions[0], [items.each()]))
        if name in ("filter", "allMatch"):
            result.steer(True)
        if name in ("filter", "peek"):
            return items.loosened()
        mapped = exactly(Sample.made())
        mapped.put(ANY_KEY, result)
        return mapped if name.startswith("map") else UNKNOWN

    def _sent(self, values: list[Value], payload: Held) -> Value:
        message = Message(values[1], lambda name: UNKNOWN)
        if isinstance(payload, Handle):
            message = payload.message
        elif len(values) > 3 and values[2].constant:
            message.set(Part.HEADER, values[2].constant, values[3])
        self._send(values[0].constant or "", message)
        return message.body.loosened()


NO_EXCHANGE = Value()
"""The old exchange that an aggregation strategy gets with the first message."""


def _class_in(argument: Bound) -> JavaType | None:
    """Returns the type in `Order.class` or in `new TypeReference<List<Order>>() {}`."""
    node, scope = argument
    if node.type == "class_literal":
        return written_type(parts(node)[0], scope)
    named = field(node, "type")
    if node.type == "object_creation_expression" and "TypeReference<" in scope.file.word(named):
        return written_type(parts(parts(named)[-1])[0], scope) if parts(parts(named)[-1]) else None
    return None
