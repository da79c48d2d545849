"""Says what a name stands for at a place in a Java file, looking in the project's other files."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from kit.routes.java_dsl.declarations import CLASSES, Declarations, declarations_in, opens_scope
from kit.routes.java_dsl.project_classes import ProjectClasses
from kit.routes.java_dsl.syntax import (
    InlinedFile,
    JavaFile,
    ancestors,
    field,
    has_modifier,
    java_file,
    parts,
)
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text

STRING_BUILDERS = ("StringBuilder", "StringBuffer")

_MAX_ANCESTORS = 20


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

        self._variables: dict[Node, Variable | None] = {}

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
        scope = self._copy()
        scope.instance = instance
        return scope

    def shown_at(self, site: Text) -> "Scope":
        """Returns this scope for use in the file of `site`, which stands in for another file."""
        if self.file.shown_in is site.source:
            return self
        scope = self._copy()
        scope.file, scope.site = InlinedFile(self.file, site), site
        return scope

    def _copy(self) -> "Scope":
        scope = Scope.__new__(Scope)
        scope.__dict__.update(vars(self), _variables={})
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

    @property
    def members(self) -> list[Node]:
        return self._declared.members

    @property
    def methods(self) -> dict[str, Node]:
        return self._declared.methods

    @property
    def overloads(self) -> dict[str, list[Node]]:
        return self._declared.overloads

    @cached_property
    def classes(self) -> dict[str, "Scope"]:
        return {name: Scope(self.file, it, self) for name, it in self._declared.classes.items()}

    @cached_property
    def _declared(self) -> Declarations:
        return declarations_in(self.node, self.file)

    def _own_variable(self, name: str) -> Variable | None:
        declared = self._declared.variables.get(name)
        return Variable(name, *declared, self) if declared else None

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
        return self.node == other.node or any(it.node == other.node for it in self.supertypes)

    def member(self, name: str) -> Variable | None:
        """Returns a variable of this scope itself, or a field that this class inherits."""
        if (own := self._own_variable(name)) or not self.is_class:
            return own
        for each in self.supertypes:
            if name in each._declared.variables:
                return each._own_variable(name)
        return None

    def variable(self, node: Node) -> Variable | None:
        """Returns the variable that `NAME`, `this.name` or `Some.Class.NAME` refers to."""
        if node not in self._variables:
            self._variables[node] = self._variable(node)
        return self._variables[node]

    def _variable(self, node: Node) -> Variable | None:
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
        for path in paths:
            if holder := class_named(path.rpartition(".")[0], file, project):
                yield holder

        # The last class of a translated Kotlin file holds its top-level functions and properties.
        if file.translation and file.source.path.suffix == ".kt":
            if not file.imports(name):
                yield list(list(self.outwards())[-1].classes.values())[-1]
                paths = [f"{file.package}.{name}".lstrip("."), *paths]
            found = (each for path in paths for each in project.translated_files(path, file))
            sources = map(project.source_at, found)
            for scope in filter(None, (file_scope(each, project) for each in sources)):
                yield from list(scope.classes.values())[-1:]

    def find_class(self, written: str) -> "Scope | None":
        """Returns the declaration of a class, if it is in this file or elsewhere in the project."""
        first, *nested = written.split(".")
        for scope in self.outwards():
            if first in scope.classes:
                return _nested_class(scope.classes[first], nested)

        key, cache = ("written class", written, self.file.root), self.project.cache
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
        found = (class_named(path, self.file, self.project) for path in candidates or [written])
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


def file_scope(source: Source | None, project: ProjectClasses) -> Scope | None:
    """Returns the outermost scope of one of the project's files, if it can be parsed."""
    if source and source not in project.cache:
        project.cache[source] = None
        with suppress(UnreadableError):
            file = java_file(source, project.workspace)
            project.cache[source] = Scope(file, file.root, project)
    found: Scope | None = project.cache.get(source)
    return found


def class_named(full_name: str, user: JavaFile, project: ProjectClasses) -> Scope | None:
    """Looks for a class in the source folders of `user`, the file that names it."""
    key = ("class", full_name, user.root)
    if key not in project.cache:
        source, names = project.locate(full_name, user)
        outer = file_scope(source, project)
        project.cache[key] = outer and _nested_class(outer, names)
    found: Scope | None = project.cache[key]
    return found


def _nested_class(outer: Scope, names: list[str]) -> Scope | None:
    for name in names:
        if name not in outer.classes:
            return None
        outer = outer.classes[name]
    return outer
