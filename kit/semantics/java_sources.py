"""Asks the Java readers about one source file, and keeps their answers between runs."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from kit.routes.code_records import Use, ValueUse
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.sources.source import Source, UnreadableError
from kit.workspace.stored_results import stored
from kit.workspace.workspace import Workspace

T = TypeVar("T")


def read_java(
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
    uses = read_java(file.file.source, semantics, list[ValueUse], _value_uses)
    return [each for each in uses if each.kind is kind]


def _value_uses(source: Source, workspace: Workspace) -> list[ValueUse]:
    from kit.routes.java_dsl.value_uses import value_uses_in

    return value_uses_in(source, workspace)
