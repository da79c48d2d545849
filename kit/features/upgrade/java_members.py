"""Finds the methods and constants of Camel that code uses, and that the target's jars lack.

A member is reported only if the current version's jars have it, so a receiver whose type is worked
out wrongly, or not at all, gives no finding.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from kit.catalog_data.upgrades import ADVICE, RENAMED_MEMBERS, RENAMED_OPTIONS, VALUE_PREFIXES
from kit.features.upgrade.change import Change
from kit.features.upgrade.java_classes import Library, parsed
from kit.features.upgrade.java_lookup import (
    LIST,
    OBJECT,
    STRING,
    Arguments,
    fields_of,
    is_whole,
    methods_of,
    overloads,
)
from kit.features.upgrade.rewriting.edits import replaced
from kit.project.binding import CAMEL
from kit.routes.java_dsl.syntax import JavaFile, annotations_of, field, parts
from kit.semantics.model import Semantics
from kit.validation.report import ChangeKind, Level

_DECLARATIONS = ("local_variable_declaration", "field_declaration")
_PARAMETERS = ("formal_parameter", "enhanced_for_statement", "resource")
_CREATION = "object_creation_expression"


def member_changes(library: Library, after: Semantics) -> Iterator[Change]:
    for source in after.facts_with_tests.sources_with(CAMEL):
        if (file := parsed(source, after)) and file.names_camel:
            yield from _Uses(file, library).changes()


class _Uses:
    def __init__(self, file: JavaFile, library: Library) -> None:
        self._file = file
        self._library = library
        self._types: dict[int, str | None] = {}

        nodes = [file.root]
        for node in nodes:
            nodes += node.named_children
        # In this order, a receiver and the arguments come before their call.
        self._nodes = sorted(nodes, key=lambda node: (node.end_byte, -node.start_byte))
        methods = (node for node in nodes if node.type == "method_declaration")
        self._own_methods = {file.word(field(node, "name")) for node in methods}
        self._variables: dict[str, list[tuple[Node, Node | str | None]]] = {}
        for node in nodes:
            self._declare(node)

    def changes(self) -> Iterator[Change]:
        for node in self._nodes:
            if node.type == "method_invocation":
                yield from self._of_call(node)
            elif node.type == "field_access":
                yield from self._of_field(self._type_of(field(node, "object")), node, "field")
            elif node.type == "import_declaration" and "static" in self._file.word(node).split():
                path = parts(node)[0]
                yield from self._of_field(self._file.word(field(path, "scope")), path, "name")
            elif node.type == _CREATION and (owner := self._type_of(node)):
                yield from self._of_method(owner, "<init>", field(node, "type"), self._given(node))
            elif node.type == "method_declaration":
                yield from self._of_override(node)

    def _of_call(self, node: Node) -> Iterator[Change]:
        receiver, at = node.child_by_field_name("object"), field(node, "name")
        name, arguments = self._file.word(at), self._given(node)
        if f"{self._file.word(receiver)}.{name}" in ("List.of", "Arrays.asList"):
            self._types[node.id] = LIST
        if receiver and receiver.type not in ("this", "super"):
            owners = [self._type_of(receiver)]
        else:
            owners = [] if name in self._own_methods else self._supertypes(node)

        for owner in filter(None, owners):
            yield from self._of_method(owner, name, at, arguments)
            methods = overloads(self._library.new, owner, name, arguments)
            methods = methods or overloads(self._library.old, owner, name, arguments)
            if len(results := {method.return_type for method in methods}) == 1:
                # A clause returns a type variable, which is the definition that it was made for.
                is_clause = owner.endswith("Clause") and OBJECT in results
                definition = f"{CAMEL}.model.ProcessorDefinition"
                self._types[node.id] = definition if is_clause else results.pop()

    def _of_override(self, node: Node) -> Iterator[Change]:
        if any(each.name == "Override" for each in annotations_of(node, self._file)):
            at, given = field(node, "name"), parts(field(node, "parameters"))
            arguments = [self._class(each.child_by_field_name("type")) for each in given]
            for owner in filter(None, self._supertypes(node)):
                yield from self._of_method(owner, self._file.word(at), at, arguments)

    def _of_method(self, owner: str, name: str, at: Node, arguments: Arguments) -> Iterator[Change]:
        old, new = self._library.old, self._library.new
        if not is_whole(new, owner) or overloads(new, owner, name, arguments):
            return
        if overloads(old, owner, name, arguments):
            successors = (it for it in _new_names(name) if overloads(new, owner, it, arguments))
            what = "constructor" if name == "<init>" else f"method {name}()"
            is_overloaded = any(each.name == name for each in methods_of(new, owner))
            what += " for these arguments" if is_overloaded else ""
            yield self._change(owner, what, at, next(successors, None))

    def _of_field(self, owner: str | None, node: Node, part: str) -> Iterator[Change]:
        old, new, at = self._library.old, self._library.new, field(node, part)
        name = self._file.word(at)
        if owner and is_whole(new, owner) and name not in (kept := fields_of(new, owner)):
            successor = RENAMED_MEMBERS.get(name, "")
            if name in fields_of(old, owner):
                what = f"constant {name}"
                yield self._change(owner, what, at, successor if successor in kept else None)

    def _change(self, owner: str, what: str, node: Node, successor: str | None) -> Change:
        at = self._file.text(node)
        message = f"{owner.rpartition('.')[2]} has no {what} in {self._library.name}"
        _, artifact = self._library.old.artifact_of(owner) or ("", "")
        kind, edits = ChangeKind.REMOVED_MEMBER, replaced(at, successor) if successor else ()
        advice = successor or ADVICE.get(at.value)
        return Change(kind, at, message, at.value, advice, Level.ERROR, artifact, edits=edits)

    def _given(self, call: Node) -> Arguments:
        return [self._type_of(each) for each in parts(field(call, "arguments"))]

    def _type_of(self, node: Node) -> str | None:
        while node.type == "parenthesized_expression" and parts(node):
            node = parts(node)[0]
        if node.type in (_CREATION, "cast_expression"):
            return self._class(field(node, "type"))
        if node.type == "string_literal":
            return STRING
        if node.type == "field_access" and field(node, "object").type == "this":
            node = field(node, "field")
        if node.type not in ("identifier", "field_access"):
            return self._types.get(node.id)

        # The innermost declaration that the name is in the scope of
        declarations = self._variables.get(self._file.word(node), ())
        around = [it for it in declarations if it[0].start_byte <= node.start_byte < it[0].end_byte]
        if not around:
            return self._class(node)
        _, known = max(around, key=lambda each: each[0].start_byte)
        if not isinstance(known, Node):
            return known
        return self._class(known) if known.type == _CREATION else self._types.get(known.id)

    def _declare(self, node: Node) -> None:
        def add(name: Node, scope: Node | None, known: Node | str | None) -> None:
            self._variables.setdefault(self._file.word(name), []).append((scope or node, known))

        if node.type in _DECLARATIONS:
            is_inferred = self._file.word(field(node, "type")) == "var"
            for each in node.children_by_field_name("declarator"):
                known = field(each, "value") if is_inferred else self._class(field(node, "type"))
                add(field(each, "name"), node.parent, known)
        elif node.type in _PARAMETERS:
            scope = node if node.type.endswith("statement") else node.parent and node.parent.parent
            add(field(node, "name"), scope, self._class(field(node, "type")))
        elif node.type == "lambda_expression":
            given = field(node, "parameters")
            names = [it for it in (given, *parts(given)) if it.type == "identifier"]
            call = node.parent.parent if node.parent else None
            is_processor = call and self._file.word(call.child_by_field_name("name")) == "process"
            for name in names:
                add(name, node, f"{CAMEL}.Exchange" if is_processor and len(names) == 1 else None)

    def _class(self, node: Node | None) -> str | None:
        """Returns the full name of a class of Camel, as it is written in this file."""
        name = self._file.type_name(
            field(node, "type") if node and node.type == _CREATION else node
        )
        if name == "String":
            return STRING
        if re.fullmatch(rf"{re.escape(CAMEL)}[a-z0-9.]*\.[A-Z]\w*", name):
            return name
        names = self._file.imported(name) if re.fullmatch(r"[A-Z]\w*", name) else []
        if self._file.imports(name):
            return names[0] if names[0].startswith(CAMEL) else None
        return next((each for each in names if self._library.new.has_class(each)), None)

    def _supertypes(self, node: Node) -> list[str | None]:
        """Returns the types that the class around a node extends or implements."""
        around = node.parent
        while around and around.type != "class_body":
            around = around.parent
        if around is None or (declaration := around.parent) is None:
            return []
        if declaration.type == _CREATION:
            return [self._class(declaration)]
        clauses = (it for it in parts(declaration) if it.type in ("superclass", "super_interfaces"))
        lists = (each for clause in clauses for each in parts(clause))
        types = (
            it for each in lists for it in (parts(each) if each.type == "type_list" else [each])
        )
        return [self._class(each) for each in types]


def _new_names(name: str) -> Iterator[str]:
    """Yields what a method may be called now. An accessor follows the name of its option."""
    if name in RENAMED_MEMBERS:
        yield RENAMED_MEMBERS[name]
    if (stem := re.sub("(Ref|Name)$", "", name)) != name and name not in ADVICE:
        yield stem
    for old, new in RENAMED_OPTIONS.items():
        if old not in VALUE_PREFIXES and name.lower().endswith(old.lower()):
            start = name[: -len(old)]
            yield start + (new[0].upper() + new[1:] if start else new)
