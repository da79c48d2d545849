"""Says what a name stands for at a place in a Java file, looking in the project's other files."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from kit.routes.java_dsl.syntax import (
    TYPE_DECLARATIONS,
    JavaFile,
    field,
    java_file,
    modifiers,
    parts,
)
from kit.sources.source import UnreadableError
from kit.workspace.workspace import Workspace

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
_ASSIGNED = re.compile(rb"\b(\w++)\s*+(?:[-+*/]?=(?!=)|\+\+|--)|(?:\+\+|--)(\w+)")
_MAX_ANCESTORS = 20
_LIBRARIES = ("java.", "org.apache.camel.builder.", "org.apache.camel.Exchange")


class Variable(NamedTuple):
    name: str
    type: str
    """The type as it is written. It is empty for `var` and for a lambda's parameter."""

    declaration: Node
    initializer: Node | None
    scope: "Scope"

    @property
    def fixed_value(self) -> Node | None:
        """Returns the initializer, unless the variable may get another value."""
        if self.initializer is None or self.declaration.type == "constant_declaration":
            return self.initializer
        if any(modifier.type == "final" for modifier in modifiers(self.declaration)):
            return self.initializer

        # A field that isn't final can be injected or set from anywhere.
        is_local = self.declaration.type != "field_declaration"
        return self.initializer if is_local and self.name not in self.scope.reassigned else None


class Scope:
    """A file, class, method or block. What it declares is only read when a name is looked up."""

    def __init__(self, file: JavaFile, node: Node, around: "Scope | ProjectClasses") -> None:
        self.file = file
        self.node = node
        self.parent = around if isinstance(around, Scope) else None
        self._project: ProjectClasses = around._project if isinstance(around, Scope) else around
        self.is_class = node.type in CLASSES

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    @property
    def enclosing_classes(self) -> list["Scope"]:
        return [scope for scope in self.outwards() if scope.is_class]

    @property
    def name(self) -> str:
        return self.file.word(self.node.child_by_field_name("name"))

    @cached_property
    def members(self) -> list[Node]:
        members = [self.node, *self.node.named_children]
        for member in members:
            if member.type in _LISTS:
                members += member.named_children
        return members

    def _own_variable(self, name: str) -> Variable | None:
        file = self.file
        if (declared := file.declarators.get(self.node)) is None:
            declared = {file.word(word): (node, value) for word, node, value in self._declared()}
            file.declarators[self.node] = declared
        if name not in declared:
            return None

        declaration, initializer = declared[name]
        written = file.type_name(declaration.child_by_field_name("type"))
        return Variable(name, "" if written == "var" else written, declaration, initializer, self)

    def _declared(self) -> Iterator[tuple[Node, Node, Node | None]]:
        if self.node.type == "lambda_expression":
            parameters = field(self.node, "parameters")
            for name in parameters.named_children or [parameters]:
                if name.type == "identifier":
                    yield name, name, None

        for member in self.members:
            if member.type in _DECLARATIONS:
                for declarator in member.children_by_field_name("declarator"):
                    yield field(declarator, "name"), member, declarator.child_by_field_name("value")
            elif member.type == "spread_parameter":
                yield field(parts(member)[-1], "name"), member, None
            elif member.type in _PARAMETERS and (member.type in SCOPES) == (member == self.node):
                value = member.child_by_field_name("value") if member.type == "resource" else None
                yield field(member, "name"), member, value

    @cached_property
    def reassigned(self) -> set[str]:
        seen, again = set(), set()
        for match in _ASSIGNED.finditer(self.file.data, self.node.start_byte, self.node.end_byte):
            name = (match[1] or match[2]).decode()
            if name in seen:
                again.add(name)
            seen.add(name)
        return again

    @cached_property
    def classes(self) -> dict[str, "Scope"]:
        declared = (member for member in self.members[1:] if member.type in TYPE_DECLARATIONS)
        return {scope.name: scope for scope in (Scope(self.file, node, self) for node in declared)}

    @cached_property
    def methods(self) -> dict[str, Node]:
        declared = (member for member in self.members[1:] if member.type == "method_declaration")
        return {self.file.word(field(method, "name")): method for method in declared}

    @cached_property
    def superclass(self) -> str:
        """Returns the superclass as it is written, or "" if there is none."""
        if self.node.type == "object_creation_expression":
            return self.file.type_name(field(self.node, "type"))
        clause = self.node.child_by_field_name("superclass")
        return self.file.type_name(parts(clause)[-1]) if clause else ""

    @cached_property
    def lineage(self) -> list["Scope"]:
        """Returns this class and those of its superclasses that are in the project."""
        found = [self]
        while len(found) < _MAX_ANCESTORS and found[-1].superclass and (outer := found[-1].parent):
            ancestor = outer.find_class(found[-1].superclass)
            if ancestor is None:
                break
            found.append(ancestor)
        return found

    @cached_property
    def library_superclass(self) -> str:
        """Returns the full name of the first superclass outside the project, or ""."""
        last = self.lineage[-1]
        return last.qualified(last.superclass) if last.superclass else ""

    @cached_property
    def _interfaces(self) -> list["Scope"]:
        clause = self.node.child_by_field_name("interfaces")
        names = map(self.file.type_name, parts(parts(clause)[-1]) if clause else [])
        return [found for name in names if (found := self.find_class(name))]

    def member(self, name: str) -> Variable | None:
        """Returns a variable of this scope itself, or a field that this class inherits."""
        if (own := self._own_variable(name)) or not self.is_class:
            return own
        holders = (each for ancestor in self.lineage for each in (ancestor, *ancestor._interfaces))
        return next(filter(None, (each._own_variable(name) for each in holders)), None)

    def variable(self, node: Node) -> Variable | None:
        """Returns the variable that `NAME`, `this.name` or `Some.Class.NAME` refers to."""
        if node.type == "field_access":
            owner, name = self.file.word(field(node, "object")), field(node, "field")
            if owner == "this":
                holder = next(iter(self.enclosing_classes), None)
            else:
                holder = self.find_class(owner)
            return holder.member(self.file.word(name)) if holder else None

        return self._named(node) if node.type == "identifier" else None

    def _named(self, node: Node) -> Variable | None:
        name = self.file.word(node)
        for scope in self.outwards():
            found = scope.member(name)
            if found and (scope.is_class or found.declaration.start_byte < node.start_byte):
                return found

        for path in self.file.imported(name, static=True):
            holder = self._project.find(path.rpartition(".")[0], self.file)
            if holder and (found := holder.member(name)):
                return found
        return None

    def find_class(self, written: str) -> "Scope | None":
        """Returns the declaration of a class, if it is in this file or elsewhere in the project."""
        first, *nested = written.split(".")
        for scope in self.outwards():
            if first in scope.classes:
                return _nested_class(scope.classes[first], nested)

        paths = self.file.imported(first)
        if not self.file.imports(first):
            paths = [f"{self.file.package}.{first}".lstrip("."), *paths]
        candidates = [".".join([path, *nested]) for path in paths] if first[:1].isupper() else []
        found = (self._project.find(path, self.file) for path in candidates or [written])
        return next(filter(None, found), None)

    def qualified(self, written: str) -> str:
        """Returns a class's full name, as far as the imports and the project's files show it."""
        first, dot, rest = written.partition(".")
        if self.file.imports(first):
            return self.file.imported(first)[0] + dot + rest

        if declared := self.find_class(written):
            names = [scope.name for scope in declared.enclosing_classes]
            return f"{declared.file.package}.{'$'.join(names[::-1])}".lstrip(".")
        return written


def _nested_class(outer: Scope, names: list[str]) -> Scope | None:
    for name in names:
        if name not in outer.classes:
            return None
        outer = outer.classes[name]
    return outer


class ProjectClasses:
    """Finds the project's other classes while one file is read.

    Its scopes remember what they found in further files, so they must not outlive that reading.
    """

    def __init__(self, workspace: Workspace | None) -> None:
        self._workspace = workspace
        self._files: dict[tuple[Path, str], Scope | None] = {}

    def find(self, full_name: str, user: JavaFile) -> Scope | None:
        """Looks in the source folders of `user`, the file that names the class."""
        names = full_name.split(".")
        top = next((index for index, name in enumerate(names) if name[:1].isupper()), None)
        if top is None or not all(map(str.isidentifier, names)) or full_name.startswith(_LIBRARIES):
            return None

        places = [(root, "/".join(names[: top + 1])) for root in user.source_roots]
        if ".".join(names[:top]) == user.package:
            # Camel JBang keeps classes side by side, whatever their package.
            places.append((user.source.path.parent, names[top]))

        for folder, name in places:
            if (folder, name) not in self._files:
                self._files[folder, name] = self._file_scope(folder / f"{name}.java")
            if outer := self._files[folder, name]:
                return _nested_class(outer, names[top:])
        return None

    def _file_scope(self, path: Path) -> Scope | None:
        try:
            source = self._workspace.find(path) if self._workspace else None
            file = java_file(source, self._workspace) if source else None
        except UnreadableError:
            return None
        return Scope(file, file.root, self) if file else None
