"""Finds where the project's code calls a method, and where it extends or creates a class."""

from collections.abc import Callable, Iterator
from pathlib import Path

from tree_sitter import Node

from kit.routes.java_dsl.name_index import count_declarations, files_declaring, files_using
from kit.routes.java_dsl.scopes import Bound, Instance, Scope, file_scope
from kit.routes.java_dsl.syntax import ancestors, annotations_of, field, has_modifier
from kit.workspace.workspace import Workspace

_BEANS = {"Component", "Service", "Configuration", "ApplicationScoped", "Singleton", "Dependent"}
_MAX_SUBCLASSES = 200


def usages(name: str, owner: Scope, *, is_private: bool = False) -> Iterator[tuple[Node, Scope]]:
    """Yields each occurrence of a name in the source folder of `owner`, and its file's scope."""
    files = [list(owner.outwards())[-1]]
    if not is_private:
        sources = map(owner.project.source_at, other_users(name, owner))
        files += filter(None, (file_scope(each, owner.project) for each in sources))

    for scope in files:
        for node in scope.file.occurrences(name, scope.node):
            yield node, scope


def other_users(name: str, owner: Scope) -> list[Path]:
    """Returns the other files in the source folder of `owner` that may use the name."""
    return _other_files(files_using, name, owner)


def is_overridden(name: str, base: Scope) -> bool:
    """Returns whether a subclass declares a method of the name.

    The subclasses are only read if the text allows it, since an edit of any file that is read
    makes kit read the asking file again.
    """
    key, cache = ("overridden", base.node, name), base.project.cache
    if key not in cache:
        is_declared_again = count_declarations(name, base.file.data) > 1
        may_be = is_declared_again or _other_files(files_declaring, name, base)
        cache[key] = may_be and any(name in each.overloads for each in subclasses(base))
    return bool(cache[key])


def subclasses(base: Scope) -> list[Scope]:
    """Returns the classes that extend or implement a class, directly or not."""
    key, cache = ("subclasses", base.node), base.project.cache
    if key not in cache:
        found = [base]
        for owner in found:
            if len(found) < _MAX_SUBCLASSES and not has_modifier(owner.node, "final"):
                known = {each.node for each in found}
                found += [each for each in _direct_subclasses(owner) if each.node not in known]
        cache[key] = found[1:]
    return list(cache[key])


def _direct_subclasses(base: Scope) -> Iterator[Scope]:
    for node, file in usages(base.name, base) if base.name else ():
        if node.type != "type_identifier":
            continue
        kinds = {each.type for each in ancestors(node, file.node)[-3:]}
        if kinds & {"superclass", "super_interfaces", "object_creation_expression"}:
            scope = file.at(node)
            is_in_head = scope.is_class and node.end_byte <= scope.node.children[-1].start_byte
            if is_in_head and scope.node != base.node and scope.is_a(base):
                yield scope


def instances(base: Scope) -> list[Instance]:
    """Returns the objects that the project makes of a class and of its subclasses."""
    key, cache = ("instances", base.node), base.project.cache
    if key not in cache:
        cache[key] = [each for owner in (base, *subclasses(base)) for each in _instances(owner)]
    return list(cache[key])


def _instances(owner: Scope) -> Iterator[Instance]:
    if owner.node.type == "object_creation_expression" and owner.parent:
        yield Instance(owner, Bound(owner.node, owner.parent), is_exact=True)
    elif owner.node.type == "enum_declaration":
        constants = (each for each in owner.members if each.type == "enum_constant")
        yield from (Instance(owner, Bound(each, owner), is_exact=True) for each in constants)
    elif owner.node.type != "interface_declaration" and not has_modifier(owner.node, "abstract"):
        creations = list(_creations(owner))
        yield from (Instance(owner, each, is_exact=True) for each in creations)

        # A framework creates the others.
        if not creations or any(it.name in _BEANS for it in annotations_of(owner.node, owner.file)):
            yield Instance(owner, is_exact=True)


def _creations(owner: Scope) -> Iterator[Bound]:
    for node, file in usages(owner.name, owner):
        for holder in ancestors(node, file.node)[-2:]:
            is_plain = holder.children[-1].type != "class_body"
            if holder.type == "object_creation_expression" and is_plain:
                scope = file.at(holder)
                made = scope.find_class(scope.file.type_name(field(holder, "type")))
                is_named = node.end_byte <= field(holder, "type").end_byte
                if is_named and made and made.node == owner.node:
                    yield Bound(holder, scope)


def _other_files(
    search: Callable[[Workspace, Path, str], list[Path]], name: str, owner: Scope
) -> list[Path]:
    workspace, file = owner.project.workspace, owner.file
    found = search(workspace, file.source_roots[0], name) if workspace else []
    own = file.source.path.absolute()
    return [path for path in found if path != own]
