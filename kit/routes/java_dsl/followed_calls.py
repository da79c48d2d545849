"""Says which calls of a route method are read in place.

Each other file gives only a small answer, so an edit of a caller doesn't make kit read the
method's own file again.
"""

from functools import partial
from pathlib import Path

from kit.project.modules import ModuleSources
from kit.routes.java_dsl.class_sources import source_at
from kit.routes.java_dsl.origins import Tracer, is_called_by_framework
from kit.routes.java_dsl.project_classes import ProjectClasses
from kit.routes.java_dsl.scopes import Bound, Scope, file_scope
from kit.routes.java_dsl.syntax import bare, has_modifier
from kit.routes.java_dsl.usages import other_users
from kit.sources.source import Source
from kit.workspace.stored_results import checkpoint, stored
from kit.workspace.workspace import Workspace


def is_followed(call: Bound) -> bool:
    """Returns whether a call starts a chain, in a file whose every method is walked."""
    receiver = call.node.child_by_field_name("object")
    is_first = receiver is None or bare(receiver).type != "method_invocation"
    return is_first and call.scope.file.may_build_routes


def followed_calls(method: Scope) -> set[bool]:
    """Returns True if some call of the method is followed, and False if some call is not."""
    if is_called_by_framework(method):
        return {False}

    project, home = method.project, method.file.source.path
    found = _followed_in(list(method.outwards())[-1], method)
    if project.workspace and not has_modifier(method.node, "private"):
        for path in other_users(method.name, method):
            start = str(method.node.start_byte)
            found |= _followed_at(project.workspace, path, home, start, project.modules)
    return found


def _followed_in(file: Scope, method: Scope) -> set[bool]:
    names = ((each, file) for each in file.file.occurrences(method.name, file.node))
    calls = Tracer(file.project).calls_among(names, method)
    return {bool(each and each.call and is_followed(each.call)) for each in calls}


@checkpoint
def _followed_at(
    workspace: Workspace, path: Path, home: Path, start: str, modules: ModuleSources | None
) -> set[bool]:
    """The method starts at the offset `start` in the file `home`."""
    if (source := source_at(workspace, path)) is None:
        return set()
    return stored(
        workspace, set[bool], partial(_read, source, home, int(start), workspace, modules)
    )


def _read(
    source: Source, home: Path, start: int, workspace: Workspace, modules: ModuleSources | None
) -> set[bool]:
    project = ProjectClasses(workspace, modules)
    file, owner = file_scope(source, project), file_scope(project.source_at(home), project)
    node = owner and owner.node.descendant_for_byte_range(start, start + 1)
    while node and node.type != "method_declaration":
        node = node.parent
    if not (file and owner and node):
        return set()
    return _followed_in(file, Scope(owner.file, node, owner.at(node)))
