"""Reads what Spring and CDI look at in a class: what it needs injected, and what it produces."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from kit.routes.code_records import Annotations, InjectionPoint, ManagedClass, Producer, UnsetField
from kit.routes.java_dsl.members import parameters_of
from kit.routes.java_dsl.project_classes import ProjectClasses
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.syntax import (
    TYPE_DECLARATIONS,
    annotations_of,
    field,
    java_file,
    modifiers,
    parts,
)
from kit.routes.java_dsl.unset_fields import uses_if_unset
from kit.routes.java_dsl.values import text_of
from kit.sources.source import Source
from kit.workspace.workspace import Workspace

_INJECTING = {"Autowired", "Inject", "BeanInject"}
_PRODUCING = {"Bean", "Produces"}
_PRIMITIVES = ("integral_type", "floating_point_type", "boolean_type")
_SUPERTYPE_CLAUSES = ("superclass", "super_interfaces", "extends_interfaces")
_MAX_SUPERTYPES = 50

_LISTED = re.compile(r"(\w+)\s*\.\s*class\b")
_CREATED = re.compile(r"\bnew\s+(?:\w+\.)*(\w+)|\b([A-Z]\w*)\s*(?:::|\.(?!class\b)[\w]+\s*[(,)])")


def managed_classes(source: Source, workspace: Workspace) -> list[ManagedClass]:
    """Returns the file's classes, with the nested ones. Raises UnreadableError."""
    file = java_file(source, workspace)
    if file.root.has_error:
        return []

    scopes = list(Scope(file, file.root, ProjectClasses(workspace)).classes.values())
    for scope in scopes:
        scopes += scope.classes.values()
    return list(map(_class, scopes))


def _class(scope: Scope) -> ManagedClass:
    file, node = scope.file, scope.node
    members = [each for each in parts(field(node, "body")) if each.type not in TYPE_DECLARATIONS]
    constructors = [each for each in members if each.type == "constructor_declaration"]
    if node.type == "record_declaration":
        constructors.append(node)

    supertypes = _supertypes(scope.name, scope)
    holders = [(it, scope) for each in members for it in (each, *parameters_of(each))]
    holders += ((it.node, it) for it in filter(None, supertypes.values()) if it.node != node)
    flags = {
        "interface": node.type == "interface_declaration",
        "nested": len(scope.enclosing_classes) > 1,
        "generic": node.child_by_field_name("type_parameters") is not None,
    }
    return ManagedClass(
        file.text(field(node, "name")),
        f"{file.package}.{'$'.join(it.name for it in scope.enclosing_classes[::-1])}".lstrip("."),
        _keywords(node).union(key for key, is_so in flags.items() if is_so),
        frozenset(supertypes),
        _annotations(node, scope),
        frozenset(it.name for each, home in holders for it in annotations_of(each, home.file)),
        tuple(("public" in _keywords(each), len(parameters_of(each))) for each in constructors),
        tuple(_points(members, constructors, scope)),
        tuple(_producers(members, scope)),
        tuple(_unset_fields(members, scope)),
        frozenset(name for it in modifiers(node) for name in _LISTED.findall(file.word(it))),
        frozenset(filter(None, map("".join, _CREATED.findall(file.word(node))))),
    )


def _keywords(declaration: Node) -> frozenset[str]:
    return frozenset(it.type for it in modifiers(declaration) if not it.is_named)


def _supertypes(written: str, scope: Scope) -> dict[str, Scope | None]:
    """Returns a type and its supertypes by simple name, each with its class in the project."""
    found: dict[str, Scope | None] = {}
    pending = [(written, scope)]
    while pending and len(found) < _MAX_SUPERTYPES:
        written, home = pending.pop()
        if (name := written.rpartition(".")[2]) in found:
            continue
        found[name] = declared = home.find_class(written)
        for clause in parts(declared.node) if declared else ():
            if declared and clause.type in _SUPERTYPE_CLAUSES:
                last = parts(clause)[-1]
                types = parts(last) if last.type == "type_list" else [last]
                pending += ((declared.file.type_name(each), declared) for each in types)
    return found


def _annotations(declaration: Node, scope: Scope) -> Annotations:
    found = {}
    for name, _, values in annotations_of(declaration, scope.file):
        is_old = scope.file.imports(name) and scope.file.imported(name)[0].startswith("javax.")
        given = (
            values.get("value")
            or values.get("name")
            or values.get("prefix")
            or values.get("required")
        )
        found[f"javax.{name}" if is_old else name] = text_of(given, scope).value if given else ""
    return found


def _points(
    members: list[Node], constructors: list[Node], scope: Scope
) -> Iterator[InjectionPoint]:
    has_lombok_constructor = "RequiredArgsConstructor" in _annotations(scope.node, scope)
    # A record's own declaration is its constructor.
    for member in (*members, *(each for each in constructors if each == scope.node)):
        annotations = {} if member == scope.node else _annotations(member, scope)
        is_injected = not _INJECTING.isdisjoint(annotations)
        if "static" in _keywords(member):
            continue
        if member.type == "field_declaration":
            declarator = field(member, "declarator")
            is_final = "final" in _keywords(member) and declarator.child_count == 1
            if is_injected or (is_final and has_lombok_constructor and not constructors):
                yield _point(field(declarator, "name"), member, {}, scope)
        elif is_injected or [member] == constructors:
            for each in parameters_of(member):
                yield _point(field(each, "name"), each, annotations, scope)


def _point(name: Node, declaration: Node, outer: Annotations, scope: Scope) -> InjectionPoint:
    written = scope.file.word(declaration.child_by_field_name("type"))
    is_plain = written.replace(".", "").isidentifier()
    annotations = outer | _annotations(declaration, scope)
    return InjectionPoint(
        scope.file.text(name), scope.qualified(written) if is_plain else "", annotations
    )


def _producers(members: list[Node], scope: Scope) -> Iterator[Producer]:
    file = scope.file
    for member in members:
        annotations = _annotations(member, scope)
        # JAX-RS has a `@Produces` too, which names a media type.
        if _PRODUCING.isdisjoint(annotations) or annotations.get("Produces"):
            continue
        yield Producer(
            file.text(field(field(member, "declarator"), "name")),
            frozenset(_supertypes(file.type_name(member.child_by_field_name("type")), scope)),
            annotations,
            tuple(_point(field(each, "name"), each, {}, scope) for each in parameters_of(member)),
            frozenset(re.findall(r"\b(?:new|return(?!\s+new\b))\s+(\w+)", file.word(member))),
        )


def _unset_fields(members: list[Node], scope: Scope) -> Iterator[UnsetField]:
    for member in members:
        if member.type != "field_declaration":
            continue
        name, keywords = field(field(member, "declarator"), "name"), _keywords(member)
        if field(member, "type").type in _PRIMITIVES:
            # Zero is a usual value, unless a property is meant to replace it.
            if _annotations(member, scope).keys().isdisjoint(("Value", "ConfigProperty")):
                continue
            keywords |= {"primitive"}
        if "final" not in keywords and (uses := uses_if_unset(name, scope)):
            yield UnsetField(scope.file.text(name), _annotations(member, scope), keywords, uses)
