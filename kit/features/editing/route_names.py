"""The names of `direct:`, `seda:` and `disruptor:` endpoints, and where each is written."""

import re
from collections.abc import Iterator

from kit.catalog_data.schemes import IN_MEMORY
from kit.features.editing.mentions import Mention, Scope, distinct, matches
from kit.features.editing.session import Document
from kit.features.editing.spans import Span, span_in_line, span_of, spelt_out
from kit.record import Record
from kit.routes.walk import Endpoint
from kit.semantics.links import name_in_memory
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, bound_file, per_file, whole_application
from kit.sources.text import COMPUTED, Text

NAME = r"[\w.:/-]*[\w-]"
"""The names that kit finds in plain text, and accepts as a new name."""

_NAME_ENDS = r"(?![\w{$%*-]|[.:/][\w{$%*])"
_VARIABLE_ARGUMENT = r"\w+\(\s*([A-Za-z_][\w.]*)\s*\)"


class RouteName(Record, frozen=True):
    scheme: str
    name: str

    def __str__(self) -> str:
        return f"{self.scheme}:{self.name}"

    @property
    def pattern(self) -> str:
        return address_pattern(re.escape(self.scheme), f"({re.escape(self.name)}){_NAME_ENDS}")


class Link(Record, frozen=True, gc=False):
    """An endpoint that passes messages between routes."""

    scheme: str
    name: Text
    endpoint: Endpoint

    @property
    def is_consumer(self) -> bool:
        return self.endpoint.visit.step.name == "from"


def address_pattern(scheme: str, name: str) -> str:
    """A properties file may escape the colon."""
    return rf"(?<![\w+.-]){scheme}\\?:(?://)?{name}"


def linked_names(semantics: Semantics, with_modules: bool = True) -> Iterator[Link]:
    for file in semantics.once(whole_application).files:
        yield from _links_in(file, semantics)

    for module in semantics.modules() if with_modules else ():
        shipped = [file for file in module.files if not file.in_tests]
        for routes in semantics.parsed(module, shipped).files:
            yield from _links_in(bound_file(routes, semantics), semantics)


@per_file
def _links_in(file: BoundFile, semantics: Semantics) -> list[Link]:
    endpoints = ((each, name_in_memory(each)) for each in file.of_component(*IN_MEMORY))
    return [Link(each.scheme, name, each.endpoint) for each, name in endpoints if name]


def route_name_at(document: Document, line: int, column: int) -> tuple[RouteName, Mention] | None:
    file = document.bound()
    for link in _links_in(file, document.semantics) if file else ():
        is_near = link.endpoint.visit.step.at.line == line or link.name.line == line
        if is_near and COMPUTED not in link.name.value:
            mention = _mention_of(link)
            if mention.span.touches(line, column):
                return RouteName(link.scheme, link.name.value), mention

    pattern = address_pattern(f"({'|'.join(IN_MEMORY)})", f"({NAME}){_NAME_ENDS}")
    for match in re.finditer(pattern, "".join(document.source.lines[line - 1 : line])):
        if match.start() <= column - 1 <= match.end():
            span = span_in_line(document.path, line, match.start(2) + 1, len(match[2]))
            return RouteName(match[1], match[2]), Mention(span)
    return None


def links_to(route: RouteName, scope: Scope) -> list[Link]:
    links = (it for each in scope.known_models() for it in linked_names(each, with_modules=False))
    return [it for it in links if (it.scheme, it.name.value) == (route.scheme, route.name)]


def route_mentions(route: RouteName, scope: Scope) -> list[Mention]:
    """Returns the endpoints of that name, and every other text that holds its address."""
    links = sorted(links_to(route, scope), key=lambda link: not link.is_consumer)
    written = (
        it
        for each in scope.sources(route.name)
        for it, _ in matches(each, route.pattern, route.name)
    )
    return distinct([*map(_mention_of, links), *written])


def _mention_of(link: Link) -> Mention:
    if span := _variable_argument(link.endpoint):
        return Mention(span, link.is_consumer, is_spelt_out=False)

    # The name may also be found by chance, as `orders` is in `{{orders.in}}`.
    if span := spelt_out(link.name):
        written = link.name.source.lines[span.line - 1]
        before, after = written[: span.column - 1], written[span.end_column - 1 :]
        is_key = re.search(r"\{\{[^{}]*\Z", before)
        if not (is_key or re.search(r"[\w.-]\Z", before)) and re.match(_NAME_ENDS, after):
            return Mention(span, link.is_consumer)
    return Mention(span_of(link.endpoint.uri), link.is_consumer, is_spelt_out=False)


def _variable_argument(endpoint: Endpoint) -> Span | None:
    """Returns the constant in `to(ORDERS)`. The endpoint's own position is that of the literal."""
    at = endpoint.visit.step.at
    if not endpoint.visit.file.is_compiled or endpoint.visit.step.name not in at.value:
        return None
    call = re.compile(_VARIABLE_ARGUMENT).match(at.source.lines[at.line - 1], at.column - 1)
    if call is None:
        return None
    return span_in_line(at.source.path, at.line, call.start(1) + 1, len(call[1]))
