"""Reads the steps and the comments of the file to convert, and checks that no value is lost."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from textwrap import dedent

from yaml import MappingNode, Node, ScalarNode

from kit.catalog_data.catalog import Catalog
from kit.features.conversion.refusal import FaultyError, RefusedError
from kit.record import Record
from kit.routes.model import Dsl, ParseErrorKind, RouteFile, Step
from kit.routes.reading import read_routes
from kit.routes.xml_dsl.steps import CAMEL_NAMESPACE
from kit.sources import xml_tree, yaml_tree
from kit.sources.source import Source
from kit.sources.text import Text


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


# YAML takes three levels for each step.
MAX_DEPTH = 60

_AROUND_ROUTES = frozenset(
    {"camel", "beans", "blueprint", "routes", "rests"}
    | {"routeTemplates", "templatedRoutes", "routeConfigurations"}
)
_SCHEMA_HINT = "http://www.w3.org/2001/XMLSchema-instance "

Places = set[tuple[int, int]]


class Original(Record, frozen=True):
    steps: tuple[Step, ...]
    comments: Comments
    notes: tuple[str, ...]


def read_valid(source: Source, dsl: Dsl, catalog: Catalog) -> RouteFile:
    # The readers treat a file with this name as a Camel file, whatever it contains.
    is_kamelet = source.path.name.endswith(".kamelet.yaml")
    named = source if is_kamelet else Source(source.path.with_name(f"a.camel.{dsl}"), source.data)
    file = read_routes(named, dsl, catalog)

    for error in file.errors if file else ():
        if not (error.tolerated and error.kind is ParseErrorKind.DEPRECATED_SYNTAX):
            raise FaultyError(error.message, error.at)
    if file is None or not (file.steps or file.beans or file.resource_kind):
        raise FaultyError(f"read as {dsl.upper()}, it holds no Camel definitions")
    return file


def read_original(source: Source, dsl: Dsl, catalog: Catalog) -> Original:
    file = read_valid(source, dsl, catalog)
    if file.resource_kind:
        raise RefusedError(f"it is a Kubernetes {file.resource_kind}, which has no XML form")

    source = file.source
    steps, notes = _without_contexts(file.steps)
    every_step = list(descendants(file.steps))
    places = {(text.line, text.column) for step in every_step for text in texts_of(step)}

    if dsl is Dsl.XML:
        root = xml_tree.parse(source)
        if root.at.value in _AROUND_ROUTES and "id" in root.attributes:
            del root.attributes["id"]
            notes += (f"The id of <{root.at.value}>, which Camel doesn't use, is left out.",)
        _check_xml(root, places)
        comments = Comments(xml_comments(source), every_step, root.at.line)
    else:
        document, *others = yaml_tree.compose(source)
        if others:
            raise RefusedError("it is also a shell script, which an XML file can't be")
        scalars = list(_scalars(document))
        _check_yaml(scalars, places, source)
        found = yaml_comments(source, (scalar for scalar, _ in scalars))
        comments = Comments(found, every_step, document.start_mark.line + 1)

    return Original(steps, comments, notes)


def descendants(steps: Iterable[Step], depth: int = 1) -> Iterator[Step]:
    for step in steps:
        if depth > MAX_DEPTH:
            raise RefusedError(f"its steps nest deeper than the limit of {MAX_DEPTH}", step.at)
        yield step
        yield from descendants(step.children, depth + 1)


def texts_of(step: Step) -> Iterator[Text]:
    yield step.at
    yield from step.options.values()
    yield from (parameter.value for parameter in step.parameters)
    if step.value:
        yield step.value


def _scalars(node: Node, is_value: bool = True) -> Iterator[tuple[ScalarNode, bool]]:
    if isinstance(node, ScalarNode):
        yield node, is_value
    elif isinstance(node, MappingNode):
        for key, value in node.value:
            yield from _scalars(key, is_value=False)
            yield from _scalars(value)
    else:
        for item in node.value:
            yield from _scalars(item)


def _check_yaml(scalars: list[tuple[ScalarNode, bool]], places: Places, source: Source) -> None:
    for scalar, is_value in scalars:
        start = scalar.start_mark
        if is_value and scalar.value and (start.line + 1, start.column + 1) not in places:
            cause = "this value is not part of the routes that Camel loads, and would be lost"
            raise RefusedError(cause, yaml_tree.text_of(scalar, source))


def _check_xml(element: xml_tree.Element, places: Places) -> None:
    name = element.at.value
    texts = {
        f"'{key.rpartition(' ')[2]}' of <{name}>": text
        for key, text in element.attributes.items()
        if not key.startswith(_SCHEMA_HINT)
    }
    if element.text:
        texts[f"the text of <{name}>"] = element.text
    elif name not in _AROUND_ROUTES:
        is_camels = not element.namespace or element.namespace.startswith(CAMEL_NAMESPACE)
        what = f"<{name}>" if is_camels else f"<{name}>, which is not a Camel element,"
        texts = {what: element.at} | texts

    for what, text in texts.items():
        if (text.line, text.column) not in places:
            raise RefusedError(f"{what} has no YAML form", text)
    for child in element.children:
        _check_xml(child, places)


def _without_contexts(steps: tuple[Step, ...]) -> tuple[tuple[Step, ...], tuple[str, ...]]:
    """Unwraps a Spring or Blueprint context that holds nothing but definitions."""
    contexts = [step for step in steps if step.name.endswith("Context")]
    if not contexts:
        return steps, ()
    if len(steps) > 1:
        raise RefusedError(f"YAML can't keep <{contexts[0].name}> apart from the rest", steps[1].at)

    [context] = contexts
    for name, text in context.options.items():
        if name != "id":
            raise RefusedError(f"'{name}' of <{context.name}> has no YAML form", text)
    note = f"The file replaces <{context.name}>. YAML cannot hold the id of that element."
    return context.children, (note,)
