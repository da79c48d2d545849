"""Works out the value of a Java expression, as far as it is fixed before the program runs."""

import operator
import re

from tree_sitter import Node

from kit.catalog_data.constants import constant_value
from kit.routes.java_dsl.injected import Injected
from kit.routes.java_dsl.members import arguments_of, results_of
from kit.routes.java_dsl.origins import Traced, Tracer, this_in
from kit.routes.java_dsl.origins import origin as origin
from kit.routes.java_dsl.scopes import STRING_BUILDERS, Bound, Scope, Variable
from kit.routes.java_dsl.strings import MAX_LENGTH, common_start, formatted, is_known, string_method
from kit.routes.java_dsl.strings import string_value as string_value
from kit.routes.java_dsl.syntax import LOOPS, ancestors, bare, field, parts
from kit.routes.java_dsl.variable_uses import assignments_to
from kit.sources.text import COMPUTED, INJECTION, Text, injection

_PLAIN_LOCALE = re.compile(r"(java\.util\.)?Locale\.(ROOT|ENGLISH|US|UK)")

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_MAY_REPEAT = LOOPS | {"lambda_expression", "class_body"}
_BRANCHES = ("alternative", "consequence")
_BLOCKS = ("block", "constructor_body")
_LISTS = re.compile(r"(?:java\.util\.)?(?:(?:List|Set|Stream|EnumSet)\.of|Arrays\.asList)")
_SPRING_PLACEHOLDER = re.compile(r"\$\{([\w.-]+)(?::([^{}]*))?\}")


def text_of(node: Node, scope: Scope) -> Text:
    """Returns the value, positioned at its literal if that is in this file, where a fix belongs."""
    file = scope.file
    if node.type == "string_literal" and not node.has_error:
        return file.text(node, string_value(file.word(node)))

    evaluation = _Evaluation(scope.project)
    traced = (written, home), injected = evaluation.trace(Bound(node, scope))
    value = str(evaluation.value(Bound(node, scope), traced))
    if written.type == "enum_constant":
        value = COMPUTED  # It is an object, and only becomes its name inside a string.
    is_near = home.file.shown_in is file.shown_in and value != COMPUTED and not injected

    # What a method builds from its arguments belongs to the call.
    is_built = written.type != "string_literal" and any(
        each.bound and each.node.type == "method_declaration" for each in home.outwards()
    )
    if is_near and not is_built:
        return home.file.text(written, "").with_injections(value)
    return ((is_built and scope.site) or file.text(node, "")).with_injections(value)


def marked_value(text: Text) -> str:
    """Returns a value for use inside another, with the marks of its injected properties."""
    return text.injected or text.value


def formatted_text(arguments: list[Node], scope: Scope) -> Text:
    """Returns the value that `fromF`, `toF` and `simpleF` build from their arguments."""
    template, *values = (text_of(argument, scope) for argument in arguments)
    value = formatted(marked_value(template), list(map(marked_value, values)))
    return template.with_injections(value)


def elements(arguments: list[Node], scope: Scope) -> list[Node]:
    """Returns the arguments of a varargs call, with any array initializer expanded."""
    found = []
    for argument in arguments:
        written, home = origin(argument, scope)
        array = field(written, "value") if written.type == "array_creation_expression" else written
        is_array = array.type.endswith("array_initializer") and home.file is scope.file
        is_in_call = home.node not in (each.node for each in scope.outwards())
        if is_array and is_in_call:
            is_array = all(each.type.endswith("literal") for each in parts(array))
        found += parts(array) if is_array else [argument]
    return found


def items_of(node: Node, scope: Scope) -> list[Bound] | None:
    """Returns the items of an array, a list or an enum's `values()`, if they are constant."""
    return _Evaluation(scope.project).items(Bound(node, scope))


def taken_branches(statement: Node, scope: Scope) -> list[Node] | None:
    """Returns what an `if` runs, or None unless its condition is a flag with a known value."""
    is_true = _Evaluation(scope.project).truth(Bound(field(statement, "condition"), scope))
    return None if is_true is None else statement.children_by_field_name(_BRANCHES[is_true])


def class_literal(node: Node, scope: Scope) -> str | None:
    """Returns the full name of the class in `Some.class`."""
    if node.type != "class_literal":
        return None
    return scope.qualified(scope.file.type_name(parts(node)[0]))


def type_of(node: Node, scope: Scope) -> str:
    """Returns the full name of an expression's class, or "" if only a compiler could tell."""
    written, home = origin(node, scope)
    if written.type == "object_creation_expression":
        return home.qualified(home.file.type_name(field(written, "type")))

    variable = scope.variable(bare(node))
    return variable.scope.qualified(variable.type) if variable and variable.type else ""


def _camels_constant(written: str, scope: Scope) -> str | None:
    """Returns the value of a constant such as `Exchange.FILE_NAME`, which no source declares."""
    holder, _, name = written.rpartition(".")
    if not name.isupper() or (catalog := scope.project.catalog) is None:
        return None
    if not holder:
        holders = [each.rpartition(".")[0] for each in scope.file.imported(name, static=True)]
    else:
        holders = [holder] if "." in holder else scope.file.imported(holder)
    return next(filter(None, (constant_value(catalog, each, name) for each in holders)), None)


class _Evaluation(Tracer):
    """In its values, `injection` marks each property that a framework supplies."""

    def text(self, expression: Bound) -> str:
        return str(self.value(expression))

    def value(self, expression: Bound, traced: Traced | None = None) -> str | int:
        """`traced` is the expression's trace, if the caller has it already."""
        is_allowed = self.enter() and not expression.node.has_error
        value = self._value(*(traced or self.trace(expression))) if is_allowed else None
        self.leave()
        return COMPUTED if value is None or len(str(value)) > MAX_LENGTH else value

    def _value(self, here: Bound, injected: Injected | None) -> str | int:
        if injected:
            return self._property(injected) if here.scope.project.workspace else COMPUTED

        node, scope = here
        kind = node.type
        if kind == "binary_expression":
            return self._operation(node, scope)
        if kind == "ternary_expression":
            if (is_true := self.truth(Bound(field(node, "condition"), scope))) is not None:
                return self.value(Bound(field(node, _BRANCHES[is_true]), scope))
            branches = (Bound(field(node, each), scope) for each in _BRANCHES)
            return common_start(list(map(self.text, branches)))
        if kind == "method_invocation":
            return self._call(here)
        if kind == "object_creation_expression":
            return self._created(here)
        if kind in ("string_literal", "character_literal"):
            return string_value(scope.file.word(node))
        if (variable := scope.variable(node)) and not variable.scope.is_class:
            return self._changed(variable, node)

        word = scope.file.word(node)
        if re.fullmatch(r"-?(0|[1-9][0-9_]{0,24})[lL]?", word):
            return int(word.rstrip("lL").replace("_", ""))
        if kind == "enum_constant":
            is_plain = "toString" not in scope.methods and not node.child_by_field_name("body")
            return scope.file.word(field(node, "name")) if is_plain else COMPUTED
        if kind in ("field_access", "identifier"):
            return _camels_constant(word, scope) or COMPUTED
        return word if kind in ("true", "false") else COMPUTED

    def truth(self, condition: Bound) -> bool | None:
        node = bare(condition.node)
        is_negated = node.type == "unary_expression" and field(node, "operator").type == "!"
        flag = self.trace(Bound(field(node, "operand") if is_negated else node, condition.scope))[0]
        kind = flag.node.type
        return (kind == "true") != is_negated if kind in ("true", "false") else None

    def _operation(self, node: Node, scope: Scope) -> str | int:
        # A long concatenation leans left, and is walked without recursion.
        operations = []
        while node.type == "binary_expression":
            operations.append((field(node, "operator").type, field(node, "right")))
            node = bare(field(node, "left"))

        result = self.value(Bound(node, scope))
        is_text = self._is_text(result, Bound(node, scope))
        for symbol, operand in reversed(operations):
            right = self.value(Bound(operand, scope))
            is_text = is_text or self._is_text(right, Bound(operand, scope))
            if isinstance(result, int) and isinstance(right, int) and symbol in _ARITHMETIC:
                number = _ARITHMETIC[symbol](result, right)
                result = number if abs(number) < 2**63 else COMPUTED
            elif symbol == "+" and is_text and len(f"{result}") < MAX_LENGTH:
                result = f"{result}{right}"
            else:
                result = COMPUTED
        return result

    def _is_text(self, value: str | int, expression: Bound) -> bool:
        """A property alone may be a number, which `+` adds."""
        if isinstance(value, int) or value == COMPUTED:
            return False
        if not INJECTION.fullmatch(value):
            return True
        node, scope = self.trace(expression)[0]
        variable = scope.variable(node)
        return variable is not None and variable.type == "String"

    def _call(self, call: Bound) -> str:
        node, scope = call
        name, receiver = scope.file.word(field(node, "name")), node.child_by_field_name("object")
        if (method := self.target(call)[0]) and (results := results_of(method)):
            return common_start(list(map(self.text, results)))

        imported = scope.file.imported(name, static=True) if receiver is None else ()
        if scope.file.word(receiver) == "String" or f"java.lang.String.{name}" in imported:
            return self._static_method(name, arguments_of(call))
        if name == "name":
            return self._constant_name(receiver, scope)
        if receiver is None:
            return COMPUTED

        value = self.text(Bound(receiver, scope))
        if value == COMPUTED:
            return COMPUTED
        given = (
            it
            for it in arguments_of(call)
            if not _PLAIN_LOCALE.fullmatch(it.scope.file.word(it.node))
        )
        return string_method(name, value, list(map(self.text, given)))

    def _constant_name(self, receiver: Node | None, scope: Scope) -> str:
        """Returns what `name()` gives on an enum's constant, also inside the enum's own methods."""
        if receiver is None or receiver.type == "this":
            owner = next(iter(scope.enclosing_classes), None)
            instance = this_in(scope, owner) if owner else None
            made = instance.creation if instance else None
        else:
            made = self.trace(Bound(receiver, scope))[0]
        is_constant = made is not None and made.node.type == "enum_constant"
        return made.scope.file.word(field(made.node, "name")) if made and is_constant else COMPUTED

    def _static_method(self, name: str, arguments: list[Bound]) -> str:
        if name == "join" and len(arguments) == 2:
            arguments = [arguments[0], *(self.items(arguments[1]) or ())]
        values = list(map(self.text, arguments))

        if name == "format" and values:
            return formatted(values[0], values[1:])
        if name == "valueOf" and len(values) == 1:
            return values[0]
        if name == "join" and len(values) > 1:
            return values[0].join(values[1:])
        return COMPUTED

    def _created(self, creation: Bound) -> str:
        if creation.scope.file.type_name(field(creation.node, "type")) not in STRING_BUILDERS:
            return COMPUTED
        # A number is the builder's capacity.
        values = map(self.value, arguments_of(creation))
        return "".join(each for each in values if isinstance(each, str))

    def _changed(self, variable: Variable, use: Node) -> str:
        """Returns a local variable's value at `use`, after the statements that change it."""
        scope, initial = variable.scope, variable.initializer
        is_builder = variable.is_string_builder
        changes = _builder_uses(variable) if is_builder else assignments_to(variable)
        if not (is_builder or (changes and variable.type in ("String", ""))):
            return COMPUTED

        start = Bound(initial, scope) if initial else (scope.bound or {}).get(variable.name)
        earlier: list[tuple[Bound, bool]] = []
        around_use = {scope.node, *ancestors(use, scope.node)}
        for change in changes:
            if not self.spend():
                return COMPUTED
            *blocks, statement = [scope.node, *ancestors(change, scope.node)]
            if any(each.type in _MAY_REPEAT and each in around_use for each in blocks[1:]):
                return COMPUTED
            if change.end_byte > use.start_byte:
                continue

            is_certain = around_use.issuperset(blocks) and statement.type == "expression_statement"
            is_certain = is_certain and blocks[-1].type in _BLOCKS
            if is_certain and field(change, "operator").type == "=":
                start, earlier = Bound(field(change, "right"), scope.at(change)), []
            else:
                earlier.append((Bound(change, scope.at(change)), is_certain))

        value = self.value(start) if start else COMPUTED
        if isinstance(value, int):
            return COMPUTED
        for each, is_certain in earlier:
            changed = self._after(value, each)
            value = changed if is_certain else common_start([value, changed])
            value = value if len(value) < MAX_LENGTH else COMPUTED
        return value

    def _after(self, value: str, change: Bound) -> str:
        node, scope = change
        if node.type == "assignment_expression":
            right = self.text(Bound(field(node, "right"), scope))
            return value + right if field(node, "operator").type == "+=" else right

        calls = scope.file.chain(node)[1]
        for call in calls:
            if call.name in ("toString", "length", "isEmpty"):
                break
            values = [self.text(Bound(each, scope)) for each in call.arguments]
            value = string_method(call.name, value, values) if call.name == "append" else COMPUTED

        # A method that is handed the builder may do anything with it.
        return value if calls else COMPUTED

    def _property(self, injected: Injected) -> str:
        key = ".".join(each if isinstance(each, str) else self.text(each) for each in injected.key)
        if not is_known(key):
            return COMPUTED
        if injected.is_template:
            value = _SPRING_PLACEHOLDER.sub(lambda it: injection(it[1], it[2] or ""), key)
            return COMPUTED if re.search(r"[$#]\{", value) else value

        default = self.text(injected.default) if injected.default else ""
        name = key.removeprefix("{{").removesuffix("}}")
        return injection(name, default if is_known(default) else "")

    def items(self, expression: Bound) -> list[Bound] | None:
        variable = expression.scope.variable(bare(expression.node))
        if variable and _has_replaced_items(variable):
            return None

        written = self.trace(expression)[0]
        node, scope = written
        array = field(node, "value") if node.type == "array_creation_expression" else node
        if array.type == "array_initializer":
            return [Bound(each, scope) for each in parts(array)]
        if node.type != "method_invocation":
            return None

        owner, name = (scope.file.word(field(node, each)) for each in ("object", "name"))
        if name == "values" and (enum := scope.find_class(owner)):
            constants = [Bound(each, enum) for each in enum.members if each.type == "enum_constant"]
            return constants or None
        if not _LISTS.fullmatch(f"{owner}.{name}"):
            return None

        # A single argument may be an array that holds the items.
        arguments = arguments_of(written)
        if len(arguments) != 1 or is_known(self.text(arguments[0])):
            return arguments
        items = self.items(arguments[0]) if self.enter() else None
        self.leave()
        return items


def _has_replaced_items(variable: Variable) -> bool:
    """Returns whether code assigns to an item of the array or the list that a variable holds."""
    change = rf"\b{re.escape(variable.name)}\s*(?:\[[^;=]*\]\s*\+?=(?!=)|\.(?:set|replaceAll)\()"
    return re.search(change, variable.scope.file.word(variable.scope.node)) is not None


def _builder_uses(variable: Variable) -> list[Node]:
    """Returns each use of a builder after its declaration, with the calls that are made on it."""
    found = []
    for use in variable.scope.file.occurrences(variable.name, variable.scope.node):
        if use.start_byte >= variable.declaration.end_byte:
            while (holder := use.parent) and holder.child_by_field_name("object") == use:
                use = holder
            found.append(use)
    return found
