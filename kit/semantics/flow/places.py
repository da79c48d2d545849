"""Places that stay equal when other parts of their file are edited.

A state names the places that made it, and travels to the routes of other files. With lines or
sources in it, every edit would change those routes' states, and their rules would run again.
"""

from collections import Counter
from functools import lru_cache
from pathlib import Path

from kit.record import Record
from kit.routes.walk import Visit
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, bound_file, per_file, route_file_at
from kit.sources.source import Source
from kit.sources.text import Text
from kit.workspace.query_group import memoised


class StepPlace(Record, frozen=True, gc=False):
    path: str
    anchor: str
    offset: int
    """How many visits it comes after its anchor."""


class CodePlace(Record, frozen=True, gc=False):
    path: str
    line: tuple[str, int]
    """The text of the line, and how many earlier lines have the same text."""

    column: int
    later_lines: int
    value: str


def place_of(at: Visit | Text) -> StepPlace | CodePlace:
    if isinstance(at, Visit):
        return StepPlace(str(at.file.source.path), at.anchor.name, at.order - at.anchor.order)
    line, column = at.position() if at.whole else (at.line, at.column)
    text = _lines_of(at.source)[line - 1]
    return CodePlace(str(at.source.path), text, column, at.last_line - line, at.value)


@memoised
def visit_at(semantics: Semantics, place: StepPlace) -> Visit:
    file = route_file_at(semantics, place.path)
    assert file  # The place comes from a state of this very application.
    bound = bound_file(file, semantics)
    return bound.visits[_anchors(bound, semantics)[place.anchor] + place.offset]


@memoised
def text_at(semantics: Semantics, place: StepPlace | CodePlace) -> Text:
    if isinstance(place, StepPlace):
        return visit_at(semantics, place).step.at
    file = route_file_at(semantics, place.path)
    source = file.source if file else semantics.application.workspace.read(Path(place.path))
    line = _lines_of(source).index(place.line) + 1
    return Text(place.value, source, line, place.column, line + place.later_lines)


@per_file
def _anchors(file: BoundFile, semantics: Semantics) -> dict[str, int]:
    return {visit.anchor.name: visit.anchor.order for visit in file.visits}


@lru_cache(maxsize=32)
def _lines_of(source: Source) -> list[tuple[str, int]]:
    seen: Counter[str] = Counter()
    numbered = []
    for line in source.lines:
        numbered.append((line, seen[line]))
        seen[line] += 1
    return numbered
