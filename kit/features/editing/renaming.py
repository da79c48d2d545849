"""Renames a route's name or a property's key everywhere, or refuses.

The edits are first tried in memory. They are returned only if every endpoint, expression and
property then has the value that it had, and if nothing else seems to use the old name.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from kit.errors import KitError, UnavailableError
from kit.features.editing.mentions import Mention, Scope
from kit.features.editing.navigation import Name, mentions_of, name_at, scope_of
from kit.features.editing.property_names import KEY
from kit.features.editing.rename_obstacles import key_obstacles, route_obstacles
from kit.features.editing.route_names import NAME, RouteName, linked_names
from kit.features.editing.session import Document
from kit.features.editing.spans import Edit, Span
from kit.plain_text import one_line
from kit.semantics.whole_application import whole_application
from kit.sources.text import Text
from kit.workspace.rewriting import NotWrittenError, check_writable

_LATER = "properties:|propertiesExist:!?|#property:|-D"

_Meanings = list[tuple[str, Path, int]]
"""Values that a rename must keep, each with its file and its line."""


class RenameRefusedError(KitError):
    """The rename would be incomplete, or would change what the application does."""


def renamable_at(document: Document, line: int, column: int) -> tuple[Span, str] | None:
    """Returns the span and the present name. A Java constant is left to Java's language server."""
    found = name_at(document, line, column)
    if found is None or not found[1].is_spelt_out:
        return None
    return found[1].span, _word_of(found[0])


def renamed(document: Document, line: int, column: int, new: str) -> list[Edit]:
    """Returns the edits. Raises RenameRefusedError."""
    found = name_at(document, line, column)
    if found is None:
        raise RenameRefusedError("kit renames only the keys of properties and names like direct:a")

    name = found[0]
    if isinstance(name, RouteName):
        new = new.removeprefix(f"{name.scheme}:")
    if new == _word_of(name):
        return []

    try:
        scope = scope_of(document, name)
        mentions = mentions_of(name, scope)
        edits = [
            Edit(each.span, new.removeprefix(each.implied))
            for each in mentions
            if each.is_spelt_out
        ]
        obstacle = next(_obstacles(name, new, mentions, scope), None)
        obstacle = obstacle or _first_change(document, name, new, edits, scope)
    except UnavailableError as error:
        obstacle = str(error)
    if obstacle:
        raise RenameRefusedError(one_line(f"kit did not rename '{name}': {obstacle}"))
    return edits


def _word_of(name: Name) -> str:
    return name.name if isinstance(name, RouteName) else name.key


def _obstacles(name: Name, new: str, mentions: list[Mention], scope: Scope) -> Iterator[str]:
    if not re.fullmatch(NAME if isinstance(name, RouteName) else KEY, new):
        yield "the new name may only have letters, digits, dots, dashes and underscores"

    for semantics in scope.models():
        for each in (*semantics.contents.unread, *semantics.application.unread):
            yield f"{each.path.name} was not read, because {each.reason}"

    if isinstance(name, RouteName):
        yield from route_obstacles(name, new, mentions, scope)
    else:
        yield from key_obstacles(name.key, new, mentions, scope)

    workspace = scope.own.application.workspace
    for path in dict.fromkeys(each.span.path for each in mentions if each.is_spelt_out):
        try:
            if path.exists():
                check_writable(workspace, path)
        except NotWrittenError as error:
            yield f"{path.name} has the name, but {error}"


def _first_change(
    document: Document, name: Name, new: str, edits: list[Edit], scope: Scope
) -> str | None:
    """Tries the edits, and describes the first value that they don't carry over."""
    expected = _meanings(name, new, scope)
    with document.session.trying(document.session.after(edits)):
        actual = _meanings(name, None, scope)

    for index, (value, path, line) in enumerate(expected):
        if index >= len(actual) or actual[index][0] != value:
            return f"the value at {path.name}:{line} is built from parts, and would not follow"
    return None if len(actual) == len(expected) else "the edits would add endpoints or properties"


def _meanings(name: Name, new: str | None, scope: Scope) -> _Meanings:
    """Returns the values as they are, or as they should be under a new name."""
    found: list[tuple[str, Text]] = []
    for semantics in scope.models():
        if isinstance(name, RouteName):
            for link in linked_names(semantics, with_modules=False):
                is_renamed = (link.scheme, link.name.value) == (name.scheme, name.name)
                found.append((new if new and is_renamed else link.name.value, link.name))
            continue

        whole, properties = semantics.once(whole_application), semantics.properties
        texts = [each.resolved.text for each in whole.endpoints]
        texts += [setting.value for each in whole.endpoints for setting in each.settings]
        texts += [each.text for each in whole.expressions]
        values = [properties.value_of(each).text for each in properties.entries()]

        # Simple and the framework look some keys up later, so those stay in the value.
        for starts, group in ((_LATER, texts), (rf"{_LATER}|\$\{{", values)):
            later = rf"({starts}){re.escape(name.key)}(?![\w.-])"
            found += [(re.sub(later, rf"\g<1>{new or name.key}", it.value), it) for it in group]
    return [(value, at.source.path, at.line) for value, at in found]
