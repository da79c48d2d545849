"""Says what a name stands for at a place in a Java file, looking in the project's other files."""

import re
from collections.abc import Hashable, Iterator
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from tree_sitter import Node

from kit.project.modules import ModuleSources
from kit.routes.java_dsl.syntax import (
    TYPE_DECLARATIONS,
    InlinedFile,
    JavaFile,
    ancestors,
    field,
    has_modifier,
    java_file,
    parts,
)
from kit.routes.translation.declared_names import declaring_files
from kit.sources.source import UnreadableError
from kit.sources.text import Text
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

STRING_BUILDERS = ("StringBuilder", "StringBuffer")

_DECLARATIONS = {"local_variable_declaration", "field_declaration", "constant_declaration"}
_PARAMETERS = {"formal_parameter", "resource", "catch_formal_parameter", "enhanced_for_statement"}
_LISTS = {"formal_parameters", "resource_specification", "enum_body_declarations"}
_LISTS |= {"class_body", "interface_body", "enum_body"}
_TESTS = (
    r"is(?:Not)?(?:Empty|Blank)|equals\w*|has(?:Text|Length)|length|contains|startsWith|matches"
)
_MAX_ANCESTORS = 20
_LIBRARIES = (
    "java.",
    "javax.",
    "jakarta.",
    "org.apache.camel.builder.",
    "org.apache.camel.Exchange",
)


class Bound(NamedTuple):
    """An expression, with the scope that gives its names their meaning."""

    node: Node
    scope: "Scope"


class Instance(NamedTuple):
    """An object of one of the project's classes."""

    of: "Scope"
    creation: Bound | None = None
    """The `new` expression or the enum constant that has the constructor's arguments."""

    is_exact: bool = False
    """Otherwise the object may belong to a subclass."""

    is_this: bool = False
    """It stands for every object that runs the code that is being read."""

    prefix: tuple[Bound | str, ...] = ()
    """The parts of the key under which properties fill the object."""


class Variable(NamedTuple):
    name: str
    type: str
    """The type as it is written. It is empty for `var` and for a lambda's parameter."""

    declaration: Node
    initializer: Node | None
    scope: "Scope"

    @property
    def is_final(self) -> bool:
        is_constant = self.declaration.type in ("constant_declaration", "enum_constant")
        return is_constant or has_modifier(self.declaration, "final")

    @property
    def is_string_builder(self) -> bool:
        file = self.scope.file
        made = file.chain(self.initializer)[0] if self.initializer and not self.type else None
        created = file.type_name(made.child_by_field_name("type")) if made else ""
        return (self.type or created) in STRING_BUILDERS

    @property
    def assignments(self) -> list[Node]:
        """Returns the expressions in its own scope that give the variable a new value."""
        file, cache = self.scope.file, self.scope.project.cache
        key = ("assignments", self.declaration, self.name)
        if key not in cache:
            uses = file.occurrences(self.name, self.scope.node)
            cache[key] = [found for use in uses if (found := self._assignment_at(use))]
        return list(cache[key])

    def is_tested(self, before: Node) -> bool:
        """Returns whether code before a node checks the variable's text, as `isEmpty` does."""
        name = re.escape(self.name)
        test = rf"\b{name}\s*\.\s*(?:{_TESTS})\(|(?:{_TESTS}|switch)\s*\(\s*{name}\b"
        data, start = self.scope.file.data, self.scope.node.start_byte
        return re.compile(test.encode()).search(data, start, before.start_byte) is not None

    def _assignment_at(self, use: Node) -> Node | None:
        holder = use.parent
        is_qualified = holder is not None and holder.type == "field_access"
        if holder and is_qualified and self.scope.is_class and field(holder, "field") == use:
            use, holder = holder, holder.parent
        if holder is None or holder.type not in ("assignment_expression", "update_expression"):
            return None
        if parts(holder)[0] != use:
            return None

        # A parameter or a local variable may hide a field.
        meant = self if is_qualified else self.scope.at(use).variable(use)
        return holder if meant and meant.declaration == self.declaration else None


class Scope:
    """A file, class, method or block. What it declares is only read when a name is looked up."""

    def __init__(self, file: JavaFile, node: Node, around: "Scope | ProjectClasses") -> None:
        self.file = file
        self.node = node
        self.parent = around if isinstance(around, Scope) else None
        self.project: ProjectClasses = around.project if isinstance(around, Scope) else around
        self.is_class = node.type in CLASSES

        self.bound: dict[str, Bound] | None = None
        """The arguments of the call, or the item of the loop, that this scope is read for."""

        self.call: Bound | None = None
        """The call that gave the arguments, if this method was found as one of its callers'."""

        self.instance: Instance | None = None
        """The object that `this` is here, if that is known."""

        self.site: Text | None = self.parent.site if self.parent else None
        """The call in the file being read, if this code is read as part of that call."""

    def at(self, node: Node) -> "Scope":
        """Returns the innermost scope around a node that is inside this scope."""
        scope = self
        for outer in ancestors(node, self.node):
            if opens_scope(outer):
                inner = Scope(self.file, outer, scope)
                # A class that is known already has listed its members.
                known = scope.classes.get(inner.name) if inner.is_class else None
                is_same = known and known.node == outer and known.parent is scope
                scope = known if known and is_same else inner
        return scope

    def of_instance(self, instance: Instance) -> "Scope":
        scope = copy(self)
        scope.instance = instance
        return scope

    def shown_at(self, site: Text) -> "Scope":
        """Returns this scope for use in the file of `site`, which stands in for another file."""
        if self.file.shown_in is site.source:
            return self
        scope = copy(self)
        scope.file, scope.site = InlinedFile(self.file, site), site
        return scope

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
            elif member.type == "enum_constant" and member != self.node:
                yield field(member, "name"), member, member
            elif member.type == "spread_parameter":
                yield field(parts(member)[-1], "name"), member, None
            elif member.type in _PARAMETERS and (member.type in SCOPES) == (member == self.node):
                value = member.child_by_field_name("value") if member.type == "resource" else None
                yield field(member, "name"), member, value

    @cached_property
    def classes(self) -> dict[str, "Scope"]:
        declared = (member for member in self.members[1:] if member.type in TYPE_DECLARATIONS)
        return {scope.name: scope for scope in (Scope(self.file, node, self) for node in declared)}

    @cached_property
    def methods(self) -> dict[str, Node]:
        return {name: methods[-1] for name, methods in self.overloads.items()}

    @cached_property
    def overloads(self) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = {}
        for member in self.members[1:]:
            if member.type == "method_declaration":
                found.setdefault(self.file.word(field(member, "name")), []).append(member)
        return found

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

    @cached_property
    def supertypes(self) -> list["Scope"]:
        """Returns the lineage, followed by the project's interfaces that those implement."""
        return [*self.lineage, *(each for owner in self.lineage for each in owner._interfaces)]

    def is_a(self, other: "Scope") -> bool:
        return any(each.node == other.node for each in self.supertypes)

    def member(self, name: str) -> Variable | None:
        """Returns a variable of this scope itself, or a field that this class inherits."""
        if (own := self._own_variable(name)) or not self.is_class:
            return own
        return next(filter(None, (each._own_variable(name) for each in self.supertypes)), None)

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

        return next(filter(None, (each.member(name) for each in self.static_holders(name))), None)

    def static_holders(self, name: str) -> Iterator["Scope"]:
        """Yields the classes whose static member of this name can be used without the class."""
        file, project = self.file, self.project
        paths = file.imported(name, static=True)
        yield from filter(None, (project.find(path.rpartition(".")[0], file) for path in paths))

        # The last class of a translated Kotlin file holds its top-level functions and properties.
        if file.source.path.suffix == ".kt":
            if not file.imports(name):
                yield list(list(self.outwards())[-1].classes.values())[-1]
                paths = [f"{file.package}.{name}".lstrip("."), *paths]
            found = (each for path in paths for each in project.translated_files(path, file))
            for scope in filter(None, map(project.file_at, found)):
                yield from list(scope.classes.values())[-1:]

    def find_class(self, written: str) -> "Scope | None":
        """Returns the declaration of a class, if it is in this file or elsewhere in the project."""
        first, *nested = written.split(".")
        for scope in self.outwards():
            if first in scope.classes:
                return _nested_class(scope.classes[first], nested)

        key, cache = ("written class", written, self.file.source), self.project.cache
        if key not in cache:
            cache[key] = self._class_elsewhere(written)
        found: Scope | None = cache[key]
        return found

    def _class_elsewhere(self, written: str) -> "Scope | None":
        first, *nested = written.split(".")
        paths = self.file.imported(first)
        if not self.file.imports(first):
            paths = [f"{self.file.package}.{first}".lstrip("."), *paths]
        candidates = [".".join([path, *nested]) for path in paths] if first[:1].isupper() else []
        found = (self.project.find(path, self.file) for path in candidates or [written])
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


def opens_scope(node: Node) -> bool:
    """Returns False also for a `new Some()` that has no class body."""
    is_creation = node.type == "object_creation_expression"
    return node.children[-1].type == "class_body" if is_creation else node.type in SCOPES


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

    def __init__(
        self,
        workspace: Workspace | None,
        modules: ModuleSources | None = None,
        reader: JavaFile | None = None,
    ) -> None:
        self.workspace = workspace
        self._modules = modules
        self.reader = reader
        """The file that is being read."""

        self._files: dict[Path, Scope | None] = {}
        self.cache: dict[Hashable, Any] = {}
        """The results of searches, which are the same for the whole reading."""

        self.exhausted_traces = 0
        """Each trace that runs into its limit halves the limit of the next, to bound the cost."""

        self.variant = 0
        """Which of the callers or subclasses the file is being read for."""

        self.variants = 1
        """The greatest number of callers or subclasses that any value has depended on."""

    def find(self, full_name: str, user: JavaFile) -> Scope | None:
        """Looks in the source folders of `user`, the file that names the class."""
        names = full_name.split(".")
        top = next((index for index, name in enumerate(names) if name[:1].isupper()), None)
        if top is None or not all(map(str.isidentifier, names)) or full_name.startswith(_LIBRARIES):
            return None

        key = ("class", full_name, user.source)
        if key not in self.cache:
            outer = next(filter(None, map(self.file_at, self._paths(names[: top + 1], user))), None)
            self.cache[key] = outer and _nested_class(outer, names[top:])
        found: Scope | None = self.cache[key]
        return found

    def _paths(self, names: list[str], user: JavaFile) -> Iterator[Path]:
        relative = "/".join(names) + ".java"
        yield from (root / relative for root in user.source_roots)
        if ".".join(names[:-1]) == user.package:
            # Camel JBang keeps classes side by side, whatever their package.
            yield user.source.path.parent / f"{names[-1]}.java"
        if self._modules and self.workspace:
            yield from (root / relative for root in self._modules.folders(self.workspace))
        yield from self.translated_files(".".join(names), user)

    def translated_files(self, full_name: str, user: JavaFile) -> Iterator[Path]:
        """Yields the Kotlin and Groovy files that may declare a top-level name."""
        if self.workspace:
            yield from declaring_files(self.workspace, user.source_roots, full_name)
            folders = self._modules.folders(self.workspace) if self._modules else []
            others = [it.with_name(name) for it in folders for name in ("kotlin", "groovy")]
            yield from declaring_files(self.workspace, others, full_name)

    def file_at(self, path: Path) -> Scope | None:
        if path not in self._files:
            try:
                source = self.workspace.find(path) if self.workspace else None
                file = java_file(source, self.workspace) if source else None
            except UnreadableError:
                file = None
            self._files[path] = Scope(file, file.root, self) if file else None
        return self._files[path]
