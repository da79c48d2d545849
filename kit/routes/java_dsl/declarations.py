"""Lists what a file, a class, a method or a block declares itself."""

from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from kit.routes.java_dsl.syntax import TYPE_DECLARATIONS, JavaFile, field, parts

CLASSES = TYPE_DECLARATIONS | {"object_creation_expression"}
SCOPES = CLASSES | {
    "block",
    "catch_clause",
    "constructor_body",
    "constructor_declaration",
    "enhanced_for_statement",
    "for_statement",
    "lambda_expression",
    "method_declaration",
    "switch_block_statement_group",
    "try_with_resources_statement",
}

_DECLARATIONS = {"local_variable_declaration", "field_declaration", "constant_declaration"}
_PARAMETERS = {"formal_parameter", "resource", "catch_formal_parameter", "enhanced_for_statement"}
_LISTS = {"formal_parameters", "resource_specification", "enum_body_declarations"}
_LISTS |= {"class_body", "interface_body", "enum_body"}


class Declarations:
    """It depends on no other file, so it is kept for as long as its own file is unchanged."""

    def __init__(self, node: Node, file: JavaFile) -> None:
        self._node = node
        self._file = file
        self.members = [node, *node.named_children]
        for member in self.members:
            if member.type in _LISTS:
                self.members += member.named_children

        self.classes: dict[str, Node] = {}
        self.overloads: dict[str, list[Node]] = {}
        for member in self.members[1:]:
            if member.type in TYPE_DECLARATIONS:
                self.classes[file.word(member.child_by_field_name("name"))] = member
            elif member.type == "method_declaration":
                self.overloads.setdefault(file.word(field(member, "name")), []).append(member)
        self.methods = {name: methods[-1] for name, methods in self.overloads.items()}

    @cached_property
    def variables(self) -> dict[str, tuple[str, Node, Node | None]]:
        """Returns each variable's type as it is written, its declaration and its initializer."""
        file, found = self._file, {}
        for name, declaration, value in self._declared_variables():
            written = file.type_name(declaration.child_by_field_name("type"))
            found[file.word(name)] = ("" if written == "var" else written, declaration, value)
        return found

    def _declared_variables(self) -> Iterator[tuple[Node, Node, Node | None]]:
        if self._node.type == "lambda_expression":
            parameters = field(self._node, "parameters")
            for name in parameters.named_children or [parameters]:
                if name.type == "identifier":
                    yield name, name, None

        for member in self.members:
            if member.type in _DECLARATIONS:
                for declarator in member.children_by_field_name("declarator"):
                    yield field(declarator, "name"), member, declarator.child_by_field_name("value")
            elif member.type == "enum_constant" and member != self._node:
                yield field(member, "name"), member, member
            elif member.type == "spread_parameter":
                yield field(parts(member)[-1], "name"), member, None
            elif member.type in _PARAMETERS and (member.type in SCOPES) == (member == self._node):
                value = member.child_by_field_name("value") if member.type == "resource" else None
                yield field(member, "name"), member, value


def declarations_in(node: Node, file: JavaFile) -> Declarations:
    found: Declarations | None = file.cache.get(node)
    if found is None:
        found = file.cache[node] = Declarations(node, file)
    return found


def opens_scope(node: Node) -> bool:
    """Returns False also for a `new Some()` that has no class body."""
    is_creation = node.type == "object_creation_expression"
    return node.children[-1].type == "class_body" if is_creation else node.type in SCOPES
