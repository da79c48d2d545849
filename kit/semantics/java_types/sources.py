"""Opens the project's Java code for the reader of message code."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from kit.catalog_data.catalog import Catalog
from kit.project.modules import ModuleSources
from kit.routes.java_code.steps import bean_expression
from kit.routes.java_dsl.project_classes import ProjectClasses
from kit.routes.java_dsl.scopes import Bound, Scope, file_scope
from kit.routes.java_dsl.syntax import annotations_of, field
from kit.semantics.model import Semantics
from kit.sources.source import Source
from kit.sources.text import Text
from kit.workspace.query_group import memoised
from kit.workspace.stored_results import stored
from kit.workspace.workspace import Workspace

T = TypeVar("T")


def open_file(path: Path, semantics: Semantics) -> Scope | None:
    """Returns None unless the file is Java. Each call starts a reading of its own."""
    return None if semantics.is_snippet else _opened(path, *_surroundings(semantics))


def _surroundings(semantics: Semantics) -> tuple[Workspace, ModuleSources | None, Catalog]:
    application = semantics.application
    modules = ModuleSources.of(application, semantics.repositories)
    return application.workspace, modules, semantics.catalog


def _opened(
    path: Path, workspace: Workspace, modules: ModuleSources | None, catalog: Catalog
) -> Scope | None:
    if path.suffix != ".java":
        return None
    project = ProjectClasses(workspace, modules, catalog=catalog)
    return file_scope(project.source_at(path), project)


def class_scope(name: str, semantics: Semantics) -> Scope | None:
    """Returns the declaration of a class of the application, such as `a.Outer$Inner`."""
    return _class_among(_paths_of(name, semantics), name, *_surroundings(semantics))


def read_class(
    name: str, read: Callable[[Scope], T], kind: Any, user: Source, semantics: Semantics
) -> T | None:
    """Applies a reader to a class, and keeps the result, which is a `kind`, for later runs.

    The reader must be a record of plain data, with no source but `user`.
    """
    paths, surroundings = _paths_of(name, semantics), _surroundings(semantics)
    if not paths:
        return None
    compute = partial(_read_class, user, read, paths, name, *surroundings)
    return stored(semantics.application.workspace, kind, compute)


def _read_class(
    user: Source,
    read: Callable[[Scope], T],
    paths: list[Path],
    name: str,
    workspace: Workspace,
    modules: ModuleSources | None,
    catalog: Catalog,
) -> T | None:
    scope = _class_among(paths, name, workspace, modules, catalog)
    return read(scope) if scope else None


def _paths_of(class_name: str, semantics: Semantics) -> list[Path]:
    outermost = class_name.rpartition(".")[2].partition("$")[0]
    return [] if semantics.is_snippet else _paths_named(semantics, outermost)


def _class_among(
    paths: list[Path],
    name: str,
    workspace: Workspace,
    modules: ModuleSources | None,
    catalog: Catalog,
) -> Scope | None:
    package, _, last = name.rpartition(".")
    for path in paths:
        scope = _opened(path, workspace, modules, catalog)
        if scope and scope.file.package == package:
            for each in last.split("$"):
                scope = scope and scope.classes.get(each)
            return scope
    return None


def declared_bean(name: str, semantics: Semantics) -> Bound | None:
    """Returns the expression with which Java code makes a bean."""
    at = _bean_name(semantics, name)
    file = at and open_file(at.source.path, semantics)
    return bean_expression(at, file) if at and file else None


@memoised
def class_in_xml(semantics: Semantics, name: str) -> str | None:
    """Returns the `class` of the one Spring `<bean>` of this name, which may be a factory's."""
    beans = [it for file in semantics.contents.files for it in file.beans if it.name.value == name]
    is_in_xml = len(beans) == 1 and beans[0].name.source.path.suffix == ".xml"
    return beans[0].type if is_in_xml else None


@memoised
def _bean_name(semantics: Semantics, name: str) -> Text | None:
    """Returns None also for a name that is declared twice."""
    beans = (bean for file in semantics.contents.files for bean in file.beans)
    names = [each.name for each in beans if each.name.value == name]
    return names[0] if len(names) == 1 else None


@memoised
def _paths_named(semantics: Semantics, stem: str) -> list[Path]:
    return _paths_by_stem(semantics).get(stem, [])


@memoised
def _paths_by_stem(semantics: Semantics) -> dict[str, list[Path]]:
    paths: dict[str, list[Path]] = {}
    for file in semantics.application.files:
        paths.setdefault(file.path.stem, []).append(file.path)
    return paths


def declared_at(class_name: str, member: str, semantics: Semantics) -> Text | None:
    """Returns the place of a field, of `<init>`, of an annotation like `@Id`, or of the class."""
    scope = class_scope(class_name, semantics)
    if scope is None:
        return None
    for each in field(scope.node, "body").named_children if member == "<init>" else ():
        if each.type == "constructor_declaration":
            return scope.file.text(field(each, "name"), "")

    marks = (it.at for it in annotations_of(scope.node, scope.file) if f"@{it.name}" == member)
    variable = scope.member(member)
    node = next(marks, None) or (variable.declaration if variable else field(scope.node, "name"))
    return scope.file.text(node, "")
