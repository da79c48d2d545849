"""Collects the parts of a step while a chain of calls is adding to it."""

from tree_sitter import Node

from kit.catalog_data.entries import Option
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.values import class_literal, text_of
from kit.routes.model import Parameter, ParseError, Step
from kit.sources.source import UnreadableError
from kit.sources.text import COMPUTED, Text

MAX_NESTING = 100


class StepBuilder:
    def __init__(self, name: str, at: Text, value: Text | None = None, /, **options: Text) -> None:
        self.name = name
        self.at = at
        self.value = value
        self.options = options
        self.children: list[StepBuilder] = []
        self.parameters: tuple[Parameter, ...] = ()
        self.errors: list[ParseError] = []

        self.is_open = True
        """A chain clears this for the steps whose every option and child it reads."""

    def add(self, child: "StepBuilder") -> "StepBuilder":
        self.children.append(child)
        return child

    def set(self, option: Option, at: Node, arguments: list[Node], scope: Scope) -> None:
        """Sets an option from a call such as `timeout(500)`, or `streaming()` for a flag."""
        if arguments:
            self.options[option.name] = option_value(option, arguments[0], scope)
        elif option.type == "boolean":
            self.options[option.name] = scope.file.text(at, "true")

    def build(self, depth: int = 0) -> Step:
        if depth > MAX_NESTING:
            cause = f"its steps are nested deeper than the limit of {MAX_NESTING}"
            raise UnreadableError(cause, self.at.line, self.at.column)

        children = tuple(child.build(depth + 1) for child in self.children)
        return Step(
            self.name, self.at, self.options, children, self.value, self.parameters, self.is_open
        )

    def all_errors(self) -> list[ParseError]:
        """Returns each error once, although its code may have been read for several callers."""
        nested = (error for child in self.children for error in child.all_errors())
        return list(dict.fromkeys((*self.errors, *nested)))


def option_value(option: Option | None, node: Node, scope: Scope) -> Text:
    """Returns the value as YAML would spell it, with enum constants and classes by name."""
    if name := class_literal(node, scope):
        return scope.file.text(node, name)

    text = text_of(node, scope)
    if text.value == COMPUTED and option and option.enum:
        constant = scope.file.word(node).rpartition(".")[2]
        if constant in option.enum and scope.variable(node) is None:
            return scope.file.text(node, constant)
    return text
