"""Asks the Java readers about one source file, and keeps their answers between runs."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from kit.routes.code_records import ManagedClass, Use, ValueUse
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.sources.source import Source, UnreadableError
from kit.workspace.query_group import memoised
from kit.workspace.stored_results import stored
from kit.workspace.workspace import Workspace

T = TypeVar("T")


def _read_java(
    source: Source,
    semantics: Semantics,
    kind: type[list[T]],
    reader: Callable[[Source, Workspace], list[T]],
) -> list[T]:
    """Returns nothing for a file in another language, or for one that can't be read."""
    workspace = semantics.application.workspace
    if source.path.suffix == ".java":
        with suppress(UnreadableError):  # The file's own finding says so.
            read = partial(stored, workspace, kind, partial(reader, source, workspace))
            return semantics.queries.get((reader, source.path), read, given=source)
    return []


def value_uses(file: BoundFile, semantics: Semantics, kind: Use) -> list[ValueUse]:
    if not file.file.is_compiled or not file.named("route", "onException"):
        return []
    uses = _read_java(file.file.source, semantics, list[ValueUse], _value_uses)
    return [each for each in uses if each.kind is kind]


def _value_uses(source: Source, workspace: Workspace) -> list[ValueUse]:
    from kit.routes.java_dsl.value_uses import value_uses_in

    return value_uses_in(source, workspace)


def managed_classes(source: Source, semantics: Semantics) -> list[ManagedClass]:
    return _read_java(source, semantics, list[ManagedClass], _managed_classes)


def _managed_classes(source: Source, workspace: Workspace) -> list[ManagedClass]:
    from kit.routes.java_dsl.managed_classes import managed_classes

    return managed_classes(source, workspace)


@memoised
def main_sources_with(semantics: Semantics, word: str) -> tuple[Source, ...]:
    """Returns the Java files in `src/main` that may have the word in their code."""
    return tuple(it for it in semantics.facts.sources_with(word) if is_main_java(it, semantics))


def is_main_java(source: Source, semantics: Semantics) -> bool:
    name, folder = str(source.path), f"{semantics.application.root}{os.sep}src{os.sep}main{os.sep}"
    return name.endswith(".java") and name.startswith(folder)


@memoised
def managed_class(semantics: Semantics, full_name: str) -> ManagedClass | None:
    """Returns a class of the main sources. A nested class is written as `a.Outer$Inner`."""
    simple = full_name.replace("$", ".").rpartition(".")[2]
    declaring = semantics.facts.sources_declaring(simple)
    sources = (source for source in declaring if is_main_java(source, semantics))
    classes = (it for source in sources for it in managed_classes(source, semantics))
    return next((each for each in classes if each.full_name == full_name), None)
