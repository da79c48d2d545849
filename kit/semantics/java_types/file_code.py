"""Reads the Java code at a place in a route file.

The usual kinds of code are read for a whole file at once. They then share one search for classes,
and one result in the cache on disk.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

from msgspec.structs import astuple

from kit.catalog_data.catalog import Catalog
from kit.class_path.java_type import JavaType
from kit.project.modules import ModuleSources
from kit.record import Record
from kit.routes.effects import Effect
from kit.routes.java_code import processor_facts, steps
from kit.routes.java_dsl.project_classes import ProjectClasses
from kit.routes.java_dsl.scopes import Scope, file_scope
from kit.routes.model import JAVA_CODE, RouteFile
from kit.semantics.java_types.sources import open_file
from kit.semantics.model import Semantics
from kit.semantics.whole_application import route_file_at
from kit.sources.source import Source
from kit.sources.text import Text
from kit.workspace.query_group import memoised
from kit.workspace.stored_results import stored
from kit.workspace.workspace import Workspace

T = TypeVar("T")

_Place = tuple[int, int, int, str]
"""A line, a column, a last line and the text that is there."""


class _FileCode(Record, frozen=True):
    processors: dict[_Place, Effect | None] = {}
    expressions: dict[_Place, Effect | None] = {}
    dropped_texts: dict[_Place, Text | None] = {}
    constants: dict[_Place, JavaType | None] = {}


# For each field of `_FileCode`: the reader, and the steps that it is for.
_READERS: dict[Callable[[Text, Scope], object], str] = {
    steps.processor_effect: "process",
    steps.expression_effect: JAVA_CODE,
    processor_facts.dropped_text: "process",
    steps.constant_type: "constant",
}


def read_code(read: Callable[[Text, Scope], T], at: Text, semantics: Semantics) -> T | None:
    """Applies a reader to the Java code at a place."""
    path, place = at.source.path, _place_of(at)
    if path.suffix != ".java" or semantics.is_snippet:
        return None

    if read in _READERS:
        source, answers = _code_in(semantics, str(path))
        if source == at.source and place in answers[read]:
            return cast("T | None", answers[read][place])

    def compute() -> T | None:
        file = open_file(path, semantics)
        return _read_once(read, at, file) if file and file.file.source == at.source else None

    return semantics.queries.get((read, path, place), compute, at)


def _place_of(at: Text) -> _Place:
    return at.line, at.column, at.last_line, at.value


def _read_once(read: Callable[[Text, Scope], T], at: Text, file: Scope) -> T | None:
    file.project.variants, file.project.exhausted_traces = 1, 0
    found = read(at, file)
    # With several variants, the code depends on who calls the method around it.
    return found if file.project.variants == 1 else None


@memoised
def _code_in(
    semantics: Semantics, path: str
) -> tuple[Source | None, dict[object, dict[_Place, object]]]:
    code, file = _FileCode(), route_file_at(semantics, path)
    if file:
        application, catalog = semantics.application, semantics.catalog
        modules = ModuleSources.of(application, semantics.repositories)
        arguments = (_places_in(file), application.workspace, modules, catalog)
        code = stored(application.workspace, _FileCode, partial(_read_all, file.source, *arguments))
    return file.source if file else None, dict(zip(_READERS, astuple(code), strict=True))


def _places_in(file: RouteFile) -> list[list[_Place]]:
    """Returns the places of each reader's steps."""
    places: dict[str, list[_Place]] = {name: [] for name in _READERS.values()}
    waiting = list(file.steps)
    for step in waiting:
        waiting += step.children
        if step.name in places and not step.children and step.at.whole is None:
            places[step.name].append(_place_of(step.at))
    return [places[name] for name in _READERS.values()]


def _read_all(
    source: Source,
    places: list[list[_Place]],
    workspace: Workspace,
    modules: ModuleSources | None,
    catalog: Catalog,
) -> _FileCode:
    file = file_scope(source, ProjectClasses(workspace, modules, catalog=catalog))

    def answers(read: Callable[[Text, Scope], Any], wanted: list[_Place]) -> dict[_Place, Any]:
        texts = {place: Text(place[3], source, *place[:3]) for place in wanted}
        return {place: file and _read_once(read, at, file) for place, at in texts.items()}

    return _FileCode(*map(answers, _READERS, places))
