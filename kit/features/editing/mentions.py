"""Where a name is written, in an application and in the modules that share a class path with it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from kit.errors import UnavailableError
from kit.features.editing.spans import Span, span_in_line
from kit.project.application import Application
from kit.project.modules import all_applications, modules_used_by
from kit.record import Record
from kit.semantics.model import Semantics, semantics_of
from kit.sources.source import Source, UnreadableError

_COMMENT_LINE = r"\s*(?:#|//|/?\*|<!--)"


class Mention(Record, frozen=True):
    span: Span
    is_declaration: bool = False
    is_spelt_out: bool = True
    """False if the span holds a constant or a placeholder that stands for the name."""

    in_comment: bool = False
    implied: str = ""
    """The start of the name, if the span has only its end, as under other keys in YAML."""


class Scope:
    """Applications that see one another's names."""

    def __init__(self, semantics: Semantics, applications: Iterable[Application] = ()) -> None:
        self.own = semantics
        self.applications = list(applications) or [semantics.application]

    @classmethod
    def around(cls, semantics: Semantics, word: str) -> "Scope":
        """Returns the application and its modules, and the users of each that has the word."""
        own, repositories = semantics.application, semantics.repositories
        others = all_applications(own, repositories) if own.build else []
        used = {it.root: modules_used_by(it, repositories, in_tests=True) for it in (own, *others)}

        found = {own.root: own}
        pending, wanted = [own], word.encode(errors="replace")
        for each in pending:
            near = list(used.get(each.root, ()))
            if each is own or any(wanted in source.data for source in _sources_of(each)):
                near += [it for it in others if each.root in (its.root for its in used[it.root])]
            pending += [found.setdefault(it.root, it) for it in near if it.root not in found]
        return cls(semantics, found.values())

    def models(self) -> Iterator[Semantics]:
        """Yields the model of each application that has Camel files. Raises UnavailableError."""
        yield self.own
        for application in self.applications[1:]:
            if semantics := semantics_of(application, self.own.repositories):
                yield semantics

    def known_models(self) -> Iterator[Semantics]:
        with suppress(UnavailableError):
            yield from self.models()

    def sources(self, word: str = "") -> Iterator[Source]:
        """Yields the source files that contain the word."""
        wanted = word.encode() if word.isascii() else b""
        for application in self.applications:
            yield from (each for each in _sources_of(application) if wanted in each.data)


def _sources_of(application: Application) -> Iterator[Source]:
    for file in application.files:
        with suppress(UnreadableError):
            yield application.workspace.read(file.path)


def matches(
    source: Source, pattern: str, word: str = ""
) -> Iterator[tuple[Mention, re.Match[str]]]:
    """Searches the lines that have the word. A mention is the last group that matched."""
    compiled = re.compile(pattern)
    for number, line in enumerate(source.lines, 1):
        for match in compiled.finditer(line) if word in line else ():
            start, end = match.span(match.lastindex or 0)
            span = span_in_line(source.path, number, start + 1, end - start)
            yield Mention(span, in_comment=re.match(_COMMENT_LINE, line) is not None), match


def distinct(mentions: Iterable[Mention]) -> list[Mention]:
    """Keeps the first mention at each place, and sorts them."""
    by_span: dict[Span, Mention] = {}
    for mention in mentions:
        by_span.setdefault(mention.span, mention)
    return [by_span[span] for span in sorted(by_span)]
