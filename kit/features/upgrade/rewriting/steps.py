"""Adds and removes the options of endpoints and steps, and renames steps, in each DSL."""

import re

from kit.features.upgrade.rewriting import yaml_entries
from kit.features.upgrade.rewriting.edits import (
    Edit,
    Edits,
    Position,
    inserted,
    replaced,
    span_of,
    together,
    without_lines,
)
from kit.project.layout import TRANSLATED_SUFFIXES
from kit.routes.model import Dsl
from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.sources.source import Source
from kit.sources.text import COMPUTED, Text

_PLAIN_VALUE = r"[\w.-]+"
_URI_VALUE = r"[\w.:;!*#/-]+|\$\{[\w.]+\}"
_QUOTED = r"""(?:"[^"]*"|'[^']*')"""


def endpoint_with(bound: BoundEndpoint, name: str, value: str) -> Edits:
    """Sets an option in the endpoint's `parameters`, or else in its URI."""
    endpoint, dsl = bound.endpoint, bound.endpoint.visit.file.dsl
    # The Endpoint DSL of Java takes an option only as a call.
    written = endpoint.uri.source.lines[endpoint.uri.line - 1][endpoint.uri.column - 1 :]
    if not re.fullmatch(_URI_VALUE, value) or (dsl is Dsl.JAVA and re.match(r"\w+\(", written)):
        return ()
    # Kotlin and Groovy would fill in a function of Simple, and YAML's braces would end at it.
    entry = yaml_entries.entry_at(endpoint.uri) if dsl is Dsl.YAML else None
    is_bare = entry and entry.map.flow_style and not written.startswith(("'", '"'))
    if "$" in value and (is_bare or endpoint.uri.source.path.suffix in TRANSLATED_SUFFIXES):
        return ()
    if endpoint.parameters:
        value = value if re.fullmatch(_PLAIN_VALUE, value) else f'"{value}"'
        entry = yaml_entries.entry_at(endpoint.parameters[0].name) if dsl is Dsl.YAML else None
        return yaml_entries.added_beside(entry, f"{name}: {value}") if entry else ()

    uri, joiner = endpoint.uri, "&amp;" if dsl is Dsl.XML else "&"
    resolved = re.sub(r"\$\{[^}]*\}", "", bound.resolved.text.value)
    has_query, pair = "?" in resolved, f"{name}={value}"
    if (end := _end_of_uri(uri, dsl)) and (has_query or COMPUTED not in resolved[-1:]):
        return inserted(uri.source, end, (joiner if has_query else "?") + pair, joiner + pair)

    # The URI ends in a part that is computed, or that is written elsewhere.
    first = re.search(r"\?[A-Za-z][\w.]*=", uri.value)
    span = span_of(uri.part(*first.span())) if first else None
    return inserted(uri.source, (span[0][0], span[0][1] + 1), pair + joiner) if span else ()


def _end_of_uri(uri: Text, dsl: Dsl) -> Position | None:
    """Returns the place after a URI's last character, if that is within a literal."""
    tail = re.search(r"[\w.:/=@{}$%*,+()#-]+$", uri.value[-200:])
    # A constant in Java may be only the end of what is written here.
    ends = (uri.part(len(uri.value) - size) for size in range(len(tail[0]) if tail else 0, 0, -1))
    for line, column in (span[1] for span in map(span_of, ends) if span):
        rest = uri.source.lines[line - 1][column - 1 :]
        closing = r"""["']\s*(?:[),;]|$)""" if dsl is Dsl.JAVA else r"""["']|\s*(?:[,}#]|$)"""
        is_continued = rest.strip() in "\"'" and "".join(uri.source.lines[line : line + 1])
        if re.match(closing, rest) and not re.match(r"\s*[+.]", is_continued or ""):
            return line, column
    return None


def without_parameter(bound: BoundEndpoint, name: Text) -> Edits:
    """Removes an option from the endpoint's `parameters` or from its URI."""
    if any(pair.name is name for pair in bound.endpoint.parameters):
        entry = yaml_entries.entry_at(name) if yaml_entries.is_yaml(name.source) else None
        return yaml_entries.removed(entry) if entry else ()

    pair = next((each for each in bound.uri.query if each.name == name), None)
    span = span_of(name)
    if pair is None or span is None:
        return ()
    (line, column), written = span[0], f"{name.value}={pair.value.value}"
    text = name.source.lines[line - 1]
    before, rest = text[: column - 1], text[column - 1 :]
    if not rest.startswith(written):
        return ()

    end = column + len(written)
    if joiner := re.match("&(amp;)?", rest[len(written) :]):
        return (Edit(name.source, (line, column), (line, end + joiner.end()), ""),)
    joiner = re.search(r"(\?|&|&amp;)$", before)
    is_last = joiner and pair is bound.uri.query[-1]
    start = joiner.start() + 1 if joiner else column
    return (Edit(name.source, (line, start), (line, end), ""),) if is_last else ()


def step_with(visit: Visit, name: str, value: str) -> Edits:
    """Sets an option of a step in YAML or XML."""
    at = visit.step.at
    if visit.file.dsl is Dsl.YAML and re.fullmatch(_PLAIN_VALUE, value):
        entry = yaml_entries.entry_at(at)
        return yaml_entries.added_below(entry, f"{name}: {value}") if entry else ()
    if visit.file.dsl is Dsl.XML and '"' not in value and (span := span_of(at)):
        escaped = value.replace("&", "&amp;").replace("<", "&lt;")
        return inserted(at.source, span[1], f' {name}="{escaped}"')
    return ()


def step_without(visit: Visit, key: Text) -> Edits:
    """Removes an option of a step in YAML or XML."""
    if visit.file.dsl is Dsl.YAML:
        entry = yaml_entries.entry_at(key)
        return yaml_entries.removed(entry) if entry else ()
    is_xml = visit.file.dsl is Dsl.XML
    return _without_match(key, r"\s*", rf"\s*=\s*{_QUOTED}") if is_xml else ()


def without_element(at: Text) -> Edits:
    """Removes an element of XML that holds no other, and that is written on one line."""
    rest = rf"(?:\s+\w+\s*=\s*{_QUOTED})*\s*(?:/>|>[^<]*</[\w:]+>)"
    return _without_match(at, r"<(?:\w+:)?", rest)


def _without_match(at: Text, before: str, after: str) -> Edits:
    """Removes a word with what matches around it, and its line if nothing else is there."""
    if (span := span_of(at)) is None:
        return ()
    (line, start), (_, end) = span
    text = at.source.lines[line - 1]
    head, tail = re.search(f"{before}$", text[: start - 1]), re.match(after, text[end - 1 :])
    if not (head and tail):
        return ()

    end += tail.end()
    if not (text[: head.start()] + text[end - 1 :]).strip():
        return without_lines(at.source, line, line)
    return (Edit(at.source, (line, head.start() + 1), (line, end), ""),)


def renamed_step(visit: Visit, name: str) -> Edits:
    """Renames a step that holds no other of its name. In XML that includes its end tag."""
    at = visit.step.at
    opening = replaced(at, name)
    if visit.file.dsl is not Dsl.XML or not opening:
        return opening

    line, column = opening[0].end
    rest = "\n".join([at.source.lines[line - 1][column - 1 :], *at.source.lines[line:]])
    if re.match(rf"(?:\s+[\w:.-]+\s*=\s*{_QUOTED})*\s*/>", rest):
        return opening
    tags = re.finditer(rf"(?s)<!--.*?-->|</(?:\w+:)?({re.escape(at.value)})\s*>", rest)
    ends = (_text_at(at.source, (line, column), rest, tag) for tag in tags if tag[1])
    return together(opening, next((replaced(end, name) for end in ends), ()))


def _text_at(source: Source, start: Position, rest: str, match: re.Match[str]) -> Text:
    offset = match.start(1)
    line, line_start = start[0] + rest.count("\n", 0, offset), rest.rfind("\n", 0, offset)
    column = offset - line_start if line_start >= 0 else start[1] + offset
    return Text(match[1], source, line, column, line)
