"""Decides whether a finding is plausibly about an application's fault, without kit's code."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from checks.judge.applications.project import LOG

_JAVA = Parser(Language(tree_sitter_java.language()))
_STATEMENTS = ("local_variable_declaration", "field_declaration", "return_statement", "annotation")
_FRAME = re.compile(
    r"^\s+at (?!org\.apache\.|java\.|io\.|org\.springframework\.).*\((\w+\.java:\d+)\)", re.M
)
_QUOTED = re.compile(r"(?<!\w)'([^']{3,})'(?!\w)")
# Camel's messages repeat the route, which would name every step.
_WHOLE_ROUTE = re.compile(r"in route: .*? because", re.S)
_REFUSED_STEP = re.compile(r" at: >>> (.*?) <<<", re.S)
_LITERAL = re.compile(r'"([^"\\]{8,})"')

Place = tuple[str, int]


class Fault:
    """The lines of the marked mistake and of the step that failed, and Camel's words on it."""

    def __init__(self, folder: Path, case: dict[str, Any]) -> None:
        judged = case.get("judged", {})
        self._causes = _WHOLE_ROUTE.sub("", "\n".join(judged.get("causes", ())))
        self._whole_file = case.get("file") if not case.get("line") else None

        places = [(case["file"], case["line"])] if case.get("file") and case.get("line") else []
        locations = list(judged.get("failed_steps", ()))
        if self._causes and (folder / LOG).exists():
            locations += _FRAME.findall((folder / LOG).read_text())
        places += [place for it in set(locations) for place in _places(folder, it)]
        places += _refused_places(folder, self._causes)
        self._lines = {
            (file, each) for file, line in places for each in statement_at(folder / file, line)
        }

    def is_subject_of(self, finding: dict[str, Any]) -> bool:
        places = (finding, *finding.get("related", ()))
        if any(
            it["file"] == self._whole_file or (it["file"], it["line"]) in self._lines
            for it in places
        ):
            return True

        # A failed start has no step, but its exception names what Camel refused.
        names = _QUOTED.findall(finding["message"])[:1]
        causes = self._causes.replace("://", ":")  # Camel writes `direct:a` as `direct://a`.
        patterns = (re.escape(each.replace("://", ":")) for each in names)
        return any(re.search(rf"(?<![\w.]){each}(?!\w)", causes) for each in patterns)


def statement_at(file: Path, line: int) -> set[int]:
    """The lines of the step or statement at this line, without the route's other steps."""
    if not file.is_file():
        return {line}
    if file.suffix == ".java":
        spans = _java_spans(_JAVA.parse(file.read_bytes()).root_node, line - 1)
        return {line, *(row + 1 for span in spans for row in span)}
    if file.suffix in (".yaml", ".yml"):
        return _yaml_step(file.read_text().splitlines(), line)
    return {line}


def _java_spans(node: Node, row: int) -> Iterator[range]:
    if not node.start_point.row <= row <= node.end_point.row:
        return
    # A call in a chain begins at its name. A class body, as of a route builder, is no statement.
    first = node.child_by_field_name("name") if node.type == "method_invocation" else None
    first = node if node.type in _STATEMENTS else first
    if first and first.start_point.row <= row:
        own_text = node.text[first.start_byte - node.start_byte :]
        if not re.search(rb"\b(from|rest)\(", own_text[1:]):
            yield range(first.start_point.row, node.end_point.row + 1)
    for child in node.children:
        yield from _java_spans(child, row)


def _yaml_step(lines: list[str], line: int) -> set[int]:
    """The lines from the nearest list item's start to the next one's."""
    starts = [number for number, text in enumerate(lines, 1) if text.lstrip().startswith("- ")]
    first = max((it for it in starts if it <= line), default=None)
    end = min((it for it in starts if it > line), default=len(lines) + 1)
    return set(range(first, end)) if first else {line}


def _refused_places(folder: Path, causes: str) -> Iterator[Place]:
    """Yields the line of Java with a text of the step that Camel refused, if only one has any."""
    step = "\n".join(_REFUSED_STEP.findall(causes))
    found = [
        (file.relative_to(folder).as_posix(), number)
        for file in (folder.glob("**/src/main/**/*.java") if step else ())
        for number, line in enumerate(file.read_text().splitlines(), 1)
        if any(text in step for text in _LITERAL.findall(line))
    ]
    return iter(found if len(found) == 1 else ())


def _places(folder: Path, location: str) -> Iterator[Place]:
    """A location is like `shop.Orders:12`, `Orders.java:12` or `orders.camel.yaml:12`."""
    name, _, line = location.rpartition(":")
    name = re.split("[:/]", name)[-1].partition("$")[0]
    for file in folder.glob("**/src/main/**/*.*"):
        if line.isdigit() and f".{name}".endswith((f".{file.name}", f".{file.stem}")):
            yield file.relative_to(folder).as_posix(), int(line)
