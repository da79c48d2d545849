"""Works out the value of a Java expression, as far as it is fixed before the program runs."""

import operator
import re
from collections.abc import Sequence

from tree_sitter import Node

from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.syntax import Call, bare, field, parts
from kit.sources.text import COMPUTED, Text

_MAX_DEPTH = 40
_MAX_LENGTH = 2**20
_MAX_NODES = 20_000
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_COMPUTED_RUN = re.compile(f"{COMPUTED}{{2,}}")

_ESCAPE = re.compile(r"\\(?:u+([0-9a-fA-F]{4})|([0-3][0-7]{2}|[0-7]{1,2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "s": " ", "\n": ""}
_SPECIFIER = re.compile(r"%(?:(\d{1,4})\$)?([-#+ 0,(<]*+\d*+(?:\.\d+)?[tT]?)([a-zA-Z%])")


def origin(node: Node, scope: Scope) -> tuple[Node, Scope]:
    """Returns the fixed initializer of the variable that `node` names, or else `node` itself."""
    node = bare(node)
    for _ in range(_MAX_DEPTH):
        variable = scope.variable(node)
        if variable is None or (value := variable.fixed_value) is None:
            break
        node, scope = bare(value), variable.scope
    return node, scope


def text_of(node: Node, scope: Scope) -> Text:
    """Returns the value, positioned at its literal if that is in this file, where a fix belongs."""
    file = scope.file
    if node.type == "string_literal" and not node.has_error:
        return file.text(node, string_value(file.word(node)))

    written, home = origin(node, scope)
    value = _COMPUTED_RUN.sub(COMPUTED, str(_Evaluation().value(written, home, 0)))
    return file.text(written if home.file is file and value != COMPUTED else node, value)


def formatted_text(arguments: list[Node], scope: Scope) -> Text:
    """Returns the value that `fromF`, `toF` and `simpleF` build from their arguments."""
    template, *values = (text_of(argument, scope) for argument in arguments)
    return template.becomes(formatted(template.value, [text.value for text in values]))


def elements(arguments: list[Node], scope: Scope) -> list[Node]:
    """Returns the arguments of a varargs call, with any array initializer expanded."""
    found = []
    for argument in arguments:
        written, home = origin(argument, scope)
        array = field(written, "value") if written.type == "array_creation_expression" else written
        is_array = array.type.endswith("array_initializer") and home.file is scope.file
        found += parts(array) if is_array else [argument]
    return found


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


class _Evaluation:
    """Evaluates with limits on depth and work, since constants can refer to each other."""

    def __init__(self) -> None:
        self._budget = _MAX_NODES

    def value(self, node: Node, scope: Scope, depth: int) -> str | int:
        self._budget -= 1
        if depth > _MAX_DEPTH or self._budget < 0 or node.has_error:
            return COMPUTED

        node, scope = origin(node, scope)
        kind = node.type
        if kind == "binary_expression":
            return self._operation(node, scope, depth + 1)
        if kind == "method_invocation":
            return self._call(node, scope, depth + 1)

        word = scope.file.word(node)
        if kind in ("string_literal", "character_literal"):
            return string_value(word)
        if re.fullmatch(r"-?(0|[1-9][0-9_]{0,24})[lL]?", word):
            return int(word.rstrip("lL").replace("_", ""))
        return word if kind in ("true", "false") else COMPUTED

    def _operation(self, node: Node, scope: Scope, depth: int) -> str | int:
        # A long concatenation leans left, and is walked without recursion.
        operations = []
        while node.type == "binary_expression":
            operations.append((field(node, "operator").type, field(node, "right")))
            node = bare(field(node, "left"))

        result = self.value(node, scope, depth)
        is_text = isinstance(result, str) and result != COMPUTED
        for symbol, operand in reversed(operations):
            right = self.value(operand, scope, depth)
            is_text = is_text or (isinstance(right, str) and right != COMPUTED)
            if isinstance(result, int) and isinstance(right, int) and symbol in _ARITHMETIC:
                number = _ARITHMETIC[symbol](result, right)
                result = number if abs(number) < 2**63 else COMPUTED
            elif symbol == "+" and is_text and len(f"{result}") < _MAX_LENGTH:
                result = f"{result}{right}"
            else:
                result = COMPUTED
        return result

    def _call(self, node: Node, scope: Scope, depth: int) -> str:
        receiver, calls = scope.file.chain(node)
        if receiver is None:
            imported = scope.file.imported("format", static=True)
            if calls[0].name != "format" or "java.lang.String.format" not in imported:
                return COMPUTED
        elif scope.file.word(receiver) != "String":
            return self._applied(str(self.value(receiver, scope, depth)), calls, scope, depth)

        values = [str(self.value(argument, scope, depth)) for argument in calls[0].arguments]
        return self._applied(_static_method(calls[0].name, values), calls[1:], scope, depth)

    def _applied(self, value: str, calls: list[Call], scope: Scope, depth: int) -> str:
        """Applies the String methods that are commonly called on a literal."""
        for call in calls:
            if value == COMPUTED or len(value) > _MAX_LENGTH:
                return COMPUTED

            values = [str(self.value(argument, scope, depth)) for argument in call.arguments]
            if call.name == "formatted":
                value = formatted(value, values)
            elif call.name == "concat":
                value += "".join(values)
            elif call.name in ("trim", "strip"):
                value = value.strip()
            elif call.name != "toString":
                return COMPUTED
        return value


def _static_method(name: str, values: list[str]) -> str:
    if name == "format" and values:
        return formatted(values[0], values[1:])
    if name == "valueOf" and len(values) == 1:
        return values[0]
    if name == "join" and len(values) > 2:
        return values[0].join(values[1:])
    return COMPUTED


def string_value(literal: str) -> str:
    """Returns the value of a string, character or text block literal, given with its quotes."""
    content = _text_block(literal[3:-3]) if literal.startswith('"""') else literal[1:-1]
    if "\\" not in content:
        return content

    # Java writes a character beyond U+FFFF as two escapes.
    units = _ESCAPE.sub(_unescaped, content)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _text_block(content: str) -> str:
    lines = content.split("\n")[1:]

    # The closing quotes' line counts for the indentation even when it is blank.
    counted = [line for line in lines[:-1] if line.strip()] + lines[-1:]
    indent = min((len(line) - len(line.lstrip()) for line in counted), default=0)
    return "\n".join(line[indent:].rstrip() for line in lines)


def _unescaped(escape: re.Match[str]) -> str:
    hexadecimal, octal, letter = escape.groups()
    if letter:
        return _ESCAPED.get(letter, letter)
    return chr(int(hexadecimal, 16) if hexadecimal else int(octal, 8))


def formatted(template: str, arguments: Sequence[str]) -> str:
    """Imitates `String.format`. An argument that is padded or rounded counts as computed."""
    remaining = iter(arguments)

    def filled(specifier: re.Match[str]) -> str:
        index, style, conversion = specifier.groups()
        if conversion in "%n" and not style:
            return "%" if conversion == "%" else "\n"

        if index:
            value = arguments[int(index) - 1] if 0 < int(index) <= len(arguments) else COMPUTED
        else:
            value = COMPUTED if "<" in style else next(remaining, COMPUTED)
        return value if conversion in "sd" and not style else COMPUTED

    # A computed part may hold specifiers of its own, after which the order is unknown.
    known, computed, rest = template.partition(COMPUTED)
    start = _SPECIFIER.sub(filled, known)
    remaining = iter(())
    return start + computed + _SPECIFIER.sub(filled, rest)
