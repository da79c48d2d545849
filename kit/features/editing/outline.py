"""Routes, handlers, REST operations and beans as the symbols of a file or of an application."""

from collections.abc import Iterator

from kit.features.editing.session import Document
from kit.features.editing.spans import Span, span_in_line, span_of
from kit.plain_text import one_line
from kit.record import Record
from kit.routes.definitions import HANDLERS
from kit.routes.model import REST_VERBS, RouteFile, Step
from kit.semantics.model import Semantics
from kit.sources.text import COMPUTED, Text
from kit.validation.redaction import Redaction

_CONTAINERS = ("camelContext", "routeContext", "restContext", "routeConfiguration", "routeTemplate")
_LISTED = ("route", "rest", "beanFactory", *_CONTAINERS, *HANDLERS, *REST_VERBS)
_MAX_NAME_LENGTH = 120


class Symbol(Record, frozen=True):
    name: str
    step: str
    """The name of the step that it stands for, such as `route` or `onException`."""

    detail: str
    span: Span
    """From its first word to the end of the line of its last value."""

    name_span: Span
    children: "tuple[Symbol, ...]" = ()


def symbols_of(document: Document) -> list[Symbol]:
    file = document.bound()
    return list(_symbols_in(file.file, document.semantics)) if file else []


def routes_matching(query: str, semantics: Semantics) -> Iterator[Symbol]:
    """Yields the symbols of every file whose name or detail has the query's letters in order."""
    for file in semantics.contents.files:
        pending = list(_symbols_in(file, semantics))
        for symbol in pending:
            pending += symbol.children
            letters = iter(f"{symbol.name} {symbol.detail}".lower())
            if all(letter in letters for letter in query.lower()):
                yield symbol


def _symbols_in(file: RouteFile, semantics: Semantics) -> tuple[Symbol, ...]:
    def compute() -> tuple[Symbol, ...]:
        return _symbols(file.steps, Redaction(semantics, []))

    return semantics.queries.get((Symbol, file.source.path), compute, given=file)


def _symbols(steps: tuple[Step, ...], redaction: Redaction) -> tuple[Symbol, ...]:
    return tuple(_symbol(step, redaction) for step in steps if step.name in _LISTED)


def _symbol(step: Step, redaction: Redaction) -> Symbol:
    subject = _subject_of(step)
    detail = _shown(redaction.uri(subject).partition("?")[0]) if subject else ""
    if step.name in REST_VERBS:
        detail = f"{step.name.upper()} {detail}"
    own = step.options.get("id") or step.options.get("name")
    name = _shown(own.value) if own and own.value.strip(COMPUTED) else ""
    if not name and step.name != "route" and step.name not in REST_VERBS:
        name = step.name

    start = span_of(step.at)
    if step.at.value != step.name and not start.touches(step.at.line, step.at.column):
        start = span_in_line(start.path, step.at.line, step.at.column)
    last = max(_last_line(step), start.end_line)
    end = max((last, len(step.at.source.lines[last - 1]) + 1), (start.end_line, start.end_column))
    span = Span(start.path, start.line, start.column, *end)

    children = _symbols(step.children, redaction)
    children = tuple(it for it in children if span.touches(it.span.line, it.span.column))
    return Symbol(
        name or detail or step.name, step.name, detail if name else "", span, start, children
    )


def _subject_of(step: Step) -> Text | None:
    """Returns what tells a step from the others of its kind: a URI, a path or an exception."""
    for child in step.children:
        if child.name == "from":
            return child.options.get("uri")
        if child.name == "exception":
            return child.value
    return step.options.get("path") or step.options.get("uri") or step.options.get("type")


def _shown(text: str) -> str:
    return one_line(text.replace(COMPUTED, "..."))[:_MAX_NAME_LENGTH]


def _last_line(step: Step) -> int:
    """A constant's value may be written anywhere in a Java file, so only nearby texts count."""
    last, pending = step.at.line, [step]
    for each in pending:
        pending += each.children
        texts = (each.value, *each.options.values(), *(it.value for it in each.parameters))
        is_code = each.at.source.path.suffix not in (".yaml", ".yml", ".xml")
        near = (it for it in texts if it and (not is_code or it.line == each.at.line))
        last = max(last, each.at.line, *(_end_of(text) for text in near))
    return min(last, len(step.at.source.lines))


def _end_of(text: Text) -> int:
    """YAML's parser ends a block of text at the start of the next line."""
    return text.last_line - (text.last_line > text.line and text.value.endswith("\n"))
