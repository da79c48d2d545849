"""Splits an endpoint URI as Camel does, which is far more leniently than a URL parser."""

import re

from kit.record import Record
from kit.routes.model import Parameter
from kit.sources.text import COMPUTED, Text

_RAW_CLOSERS = {"RAW(": ")", "RAW{": "}"}


class Uri(Record, frozen=True, gc=False):
    scheme: Text
    path: Text
    """The path, without the optional `//`."""

    query: tuple[Parameter, ...] = ()
    has_colon: bool = True
    stray_ampersand: Text | None = None
    """A trailing `&` or an `&&`, which Camel refuses."""


def parse_uri(uri: Text) -> Uri:
    """Splits a URI. Its placeholders must be resolved, since they may hold any part of it."""
    text = uri.value
    address, question, query = text.partition("?")
    end = len(address)

    colon = address.find(":")
    if colon < 0:
        scheme, path = uri.part(0, end), uri.part(end, end)
    else:
        start = colon + 3 if address.startswith("//", colon + 1) else colon + 1
        scheme, path = uri.part(0, colon), uri.part(start, end)

    if not question:
        return Uri(scheme, path, (), colon >= 0)
    pairs, stray = parse_query(uri, len(text) - len(query.lstrip("?")))
    return Uri(scheme, path, pairs, colon >= 0, stray)


def parse_query(uri: Text, start: int) -> tuple[tuple[Parameter, ...], Text | None]:
    text = uri.value
    pairs = []
    stray = None
    unclosed: set[str] = set()

    while start < len(text):
        end = text.find("&", start)
        if end < 0:
            end = len(text)
        equals = text.find("=", start, end)

        if equals >= 0:
            end = _end_of_raw(text, equals, unclosed) or end
            # Camel escapes the braces before it looks for `&&`, so only RAW() protects one.
            if text.startswith("RAW{", equals + 1) and (at := text.find("&&", equals, end)) >= 0:
                stray = stray or uri.part(at, at + 2)
            pairs.append(Parameter(uri.part(start, equals), uri.part(equals + 1, end)))
        elif end > start:
            pairs.append(Parameter(uri.part(start, end), uri.part(end, end)))
        else:
            stray = stray or uri.part(start - (text[start - 1] == "&"), start + 1)

        start = end + 1
        if start == len(text):
            stray = stray or uri.part(end)

    return tuple(pairs), stray


def _end_of_raw(text: str, equals: int, unclosed: set[str]) -> int | None:
    """Returns where a RAW value ends: at a closing bracket before `&` or the end of the URI."""
    closer = _RAW_CLOSERS.get(text[equals + 1 : equals + 5])
    if closer is None or closer in unclosed:
        return None
    if (closed := text.find(closer + "&", equals)) >= 0:
        return closed + 1
    if text.endswith(closer):
        return len(text)
    unclosed.add(closer)
    return None


def without_raw(value: Text) -> Text:
    """Returns the content of `RAW(...)`, or else the value itself."""
    closer = _RAW_CLOSERS.get(value.value[:4])
    return value.part(4, -1) if closer and value.value.endswith(closer) else value


def mask_functions(template: Text) -> Text:
    """Blanks out each `${...}` of a Simple template, so that no `?` or `&` in it counts."""
    masked = list(template.value)
    depth = opened = 0
    for token in re.finditer(r"\$(?:simple)?\{|\}", template.value):
        if token[0] != "}":
            opened = opened if depth else token.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                masked[opened : token.end()] = COMPUTED * (token.end() - opened)
    if depth:
        masked[opened:] = COMPUTED * (len(masked) - opened)
    return template.becomes("".join(masked))
