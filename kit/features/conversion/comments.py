"""Finds a file's comments, and the step that each belongs before."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from textwrap import dedent

from yaml import ScalarNode

from kit.record import Record
from kit.routes.model import Step
from kit.sources.source import Source


class Comment(Record, frozen=True):
    line: int
    text: str
    trails: bool
    """Whether the comment follows other content on its line."""


def yaml_comments(source: Source, scalars: Iterable[ScalarNode]) -> Iterator[Comment]:
    # YAML's parsers skip comments, so a comment is found as a `#` outside all scalars.
    spans = sorted(map(_span, scalars))
    for number, line in enumerate(source.lines):
        for sign in re.finditer(r"(?<!\S)#", line):
            place = (number, sign.start())
            index = bisect_right(spans, place, key=lambda span: span[0])
            if not index or spans[index - 1][1] <= place:
                text = line[sign.end() :].removeprefix(" ").rstrip()
                yield Comment(number + 1, text, bool(line[: sign.start()].strip()))
                break


def _span(scalar: ScalarNode) -> tuple[tuple[int, int], tuple[int, int]]:
    start, end = scalar.start_mark, scalar.end_mark
    first = (start.line + 1, 0) if scalar.style in ("|", ">") else (start.line, start.column)
    return first, (end.line, end.column)


def xml_comments(source: Source) -> Iterator[Comment]:
    text = "\n".join(source.lines)
    for found in re.finditer(r"(?s)<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<!--(.*?)-->", text):
        if found[1] is None:
            continue
        line = text.count("\n", 0, found.start()) + 1
        trails = not source.lines[line - 1].lstrip().startswith("<!--")
        first, _, rest = found[1].partition("\n")
        for each in f"{first.strip()}\n{dedent(rest)}".strip().split("\n"):
            yield Comment(line, each.rstrip(), trails)


class Comments:
    """Gives each comment to one step. The remaining comments go at the end of the file."""

    def __init__(self, comments: Iterable[Comment], steps: Sequence[Step], start: int) -> None:
        """Takes all the steps of the file, and the line at which the file's content starts."""
        ordered = sorted(steps, key=lambda step: (step.at.line, step.at.column))
        lines = [step.at.line for step in ordered]
        self.heading: list[str] = []
        self._by_line: dict[int, list[str]] = defaultdict(list)

        for comment in comments:
            index = max(0, bisect_right(lines, comment.line) - comment.trails)
            if comment.line < start:
                self.heading.append(comment.text)
            else:
                self._by_line[lines[index] if index < len(lines) else 0].append(comment.text)

    def before(self, step: Step) -> list[str]:
        return self._by_line.pop(step.at.line, [])

    def rest(self) -> list[str]:
        return [text for texts in self._by_line.values() for text in texts]
