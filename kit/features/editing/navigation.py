"""Definitions and references: of route names, property keys, beans and templates."""

from kit.features.editing.candidates import Candidate, CandidateKind
from kit.features.editing.completion import candidates_of, slot_at
from kit.features.editing.mentions import Mention, Scope
from kit.features.editing.property_names import PropertyName, property_mentions, property_name_at
from kit.features.editing.route_names import RouteName, route_mentions, route_name_at
from kit.features.editing.session import Document
from kit.features.editing.spans import Span, span_of
from kit.spellings import folded

Name = RouteName | PropertyName


def name_at(document: Document, line: int, column: int) -> tuple[Name, Mention] | None:
    return property_name_at(document, line, column) or route_name_at(document, line, column)


def scope_of(document: Document, name: Name) -> Scope:
    word = name.name if isinstance(name, RouteName) else name.key.rpartition(".")[2]
    return Scope.around(document.semantics, word)


def mentions_of(name: Name, scope: Scope) -> list[Mention]:
    if isinstance(name, RouteName):
        return route_mentions(name, scope)
    return property_mentions(name.key, scope)


def candidate_at(document: Document, line: int, column: int) -> tuple[Candidate, Span] | None:
    """Returns the candidate that is already written at a position, and where it is written."""
    offset = document.offset(line, column)
    slot = slot_at(document, offset)
    word = document.text[slot.start : slot.end] if slot else ""
    if slot is None or not word:
        return None

    candidates = candidates_of(document, slot, offset)
    alike = [each for each in candidates if folded(each.name) == folded(word)]
    exact = (each for each in alike if each.name == word)
    relaxed = (each for each in alike if each.kind is not CandidateKind.BEAN)
    found = next(exact, None) or next(relaxed, None)
    return (found, document.span(slot.start, slot.end)) if found else None


def definitions_at(document: Document, line: int, column: int) -> list[Span]:
    written = candidate_at(document, line, column)
    if written and written[0].declared_at:
        return [span_of(written[0].declared_at)]

    found = name_at(document, line, column)
    if found is None:
        return []

    # The other modules are read only if the application itself doesn't declare the name.
    name = found[0]
    own = _declarations(name, Scope(document.semantics))
    return own or _declarations(name, scope_of(document, name))


def _declarations(name: Name, scope: Scope) -> list[Span]:
    return [each.span for each in mentions_of(name, scope) if each.is_declaration]


def references_at(
    document: Document, line: int, column: int, with_declarations: bool = True
) -> list[Span]:
    found = name_at(document, line, column)
    mentions = mentions_of(found[0], scope_of(document, found[0])) if found else []
    wanted = (each for each in mentions if with_declarations or not each.is_declaration)
    return [each.span for each in wanted if not each.in_comment]
