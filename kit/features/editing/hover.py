"""What the word at the cursor means in the bound version, and in this application."""

import re

from kit.features.editing.candidates import CandidateKind
from kit.features.editing.declarations import place_name
from kit.features.editing.message import message_at_step
from kit.features.editing.navigation import candidate_at, name_at
from kit.features.editing.property_names import PropertyName
from kit.features.editing.route_names import RouteName, linked_names
from kit.features.editing.session import Document
from kit.features.editing.spans import Span
from kit.plain_text import one_line
from kit.plurals import counted
from kit.project.application import Property
from kit.record import Record
from kit.secrets.masking import MASK, masked
from kit.secrets.names import is_secret_name
from kit.semantics.model import Semantics
from kit.sources.text import COMPUTED
from kit.validation.redaction import Redaction

_STAND_IN = "stand1n"
_MAX_VALUES = 10
_MAX_VALUE_LENGTH = 200
_FROM_CATALOG = (
    CandidateKind.COMPONENT,
    CandidateKind.STEP,
    CandidateKind.OPTION,
    CandidateKind.GROUP,
    CandidateKind.FUNCTION,
)


class Hover(Record, frozen=True):
    """All of its texts are plain, and have no secrets."""

    span: Span
    title: str
    paragraphs: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()
    """Lines to show as code."""


def hover_at(document: Document, line: int, column: int) -> Hover | None:
    written = candidate_at(document, line, column)
    is_own_name = written and written[0].kind in (CandidateKind.ROUTE, CandidateKind.PROPERTY)
    if written and not (is_own_name and written[0].declared_at is None):
        candidate, span = written
        paragraphs = candidate.description
        if candidate.kind in _FROM_CATALOG:
            paragraphs += (f"This is the documentation of {document.semantics.camel}.",)
        is_step = candidate.kind in (CandidateKind.STEP, CandidateKind.COMPONENT)
        lines = message_at_step(document, span) if is_step else ()

        if candidate.description or candidate.detail:
            title = f"{candidate.name}: {candidate.detail}" if candidate.detail else candidate.name
            return Hover(span, title, paragraphs, lines)

    found = name_at(document, line, column)
    if found is None:
        return None
    name, mention = found
    if isinstance(name, PropertyName):
        return _property(name, mention.span, document.semantics)
    return _route(name, mention.span, document)


def _route(route: RouteName, span: Span, document: Document) -> Hover:
    everywhere = linked_names(document.semantics)
    links = [it for it in everywhere if (it.scheme, it.name.value) == (route.scheme, route.name)]
    places = dict.fromkeys(place_name(it.endpoint.visit.step.at) for it in links if it.is_consumer)
    senders = {id(it.endpoint) for it in links if not it.is_consumer}

    consumed = f"It is consumed at {', '.join(places)}." if places else "No route consumes from it."
    sent = f"It is used by {counted(len(senders), 'other endpoint')}."
    return Hover(span, masked(str(route)), (f"{consumed} {sent}",), message_at_step(document, span))


def _property(name: PropertyName, span: Span, semantics: Semantics) -> Hover:
    entries = semantics.properties.definitions(name.key)
    if not entries:
        return Hover(span, name.key, ("None of the application's properties files defines it.",))

    redaction, lines = Redaction(semantics, []), []
    is_secret = _is_secret(name.key, semantics, set())
    for entry in entries[:_MAX_VALUES]:
        profiles = f", profile {', '.join(entry.profiles)}" if entry.profiles else ""
        value = MASK if is_secret else _shown_value(entry, redaction)
        lines.append(f"{value}    ({place_name(entry.key)}{profiles})")
    return Hover(span, name.key, lines=tuple(lines))


def _shown_value(entry: Property, redaction: Redaction) -> str:
    value = entry.value
    shown = masked(value.value)
    if value.value and redaction.hides(value) and MASK not in shown:
        return MASK
    return one_line(redaction.sentence(shown, value).replace(COMPUTED, "..."))[:_MAX_VALUE_LENGTH]


def _is_secret(key: str, semantics: Semantics, seen: set[str]) -> bool:
    """A key also holds a secret if another key puts its value where a secret stands."""
    if is_secret_name(key):
        return True

    seen.add(key)
    reference = (
        rf"\{{\{{[?!]*{re.escape(key)}(:[^{{}}]*)?\}}\}}|\$\{{{re.escape(key)}(:[^{{}}]*)?\}}"
    )
    for user in semantics.properties.entries():
        filled, count = re.subn(reference, _STAND_IN, user.value.value)
        is_new = count and user.key.value not in seen
        if is_new and (
            _STAND_IN not in masked(filled) or _is_secret(user.key.value, semantics, seen)
        ):
            return True
    return False
