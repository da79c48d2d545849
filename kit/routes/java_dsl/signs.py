"""Recognises the Java code that may declare a route or a bean, or use an endpoint."""

import re

from tree_sitter import Node

from kit.routes.java_dsl.extensions import has_guessed_receiver
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.syntax import (
    Call,
)
from kit.routes.java_dsl.values import text_of
from kit.routes.java_dsl.vocabulary import HANDLER_CALLS, ROUTE_CALLS

OPENERS = {"rest", "restConfiguration", "routeConfiguration", "routeTemplate", "templatedRoute"}
OPENERS |= ROUTE_CALLS | HANDLER_CALLS

_SENDING_STEPS = {"to", "toD", "toF", "wireTap"}
_OTHER_STEPS = {"bean", "choice", "log", "marshal", "process", "setBody", "setHeader", "unmarshal"}
_SENDS_NOW = re.compile("send|request|async")
_URI = re.compile(r"(?!mailto:|tel:|urn:|sip:|whatsapp:)[a-z][\w+-]*:\S|\{\{")

# Without one of these, code declares no route and no bean, and uses no endpoint.
_RELEVANT_CALL = re.compile(
    rb"(?:from[FV]?|routeId|rest(?:Configuration)?|route(?:Template|Configuration)|templatedRoute"
    rb"|onException|onCompletion|errorHandler|(?:intercept|send|request|async|receive)\w*+|to[DF]?"
    rb"|bind(?:ToRegistry)?|register\w*+|replaceFromWith|Endpoint(?:Uri)?|Component)\s*+[(/]"
    rb"|Definition|RouteBuilder"
)
_RELEVANT_ANNOTATION = re.compile(rb"@\s*+(?!Override|Test\b|param\b|return\b|throws\b)[\w.]")


def is_relevant(data: bytes, start: int, end: int) -> bool:
    signs = (_RELEVANT_ANNOTATION, _RELEVANT_CALL)
    return any(sign.search(data, start, end) for sign in signs)


def looks_like_route(receiver: Node | None, calls: list[Call], scope: Scope) -> bool:
    """Looks for a URI or a Camel-only method, as other libraries also have `from` and `to`."""
    names = {call.name for call in calls}
    if any(name.startswith("weave") for name in names):
        return False  # A test's advice changes a route that is defined elsewhere.
    if len(calls) > 1 and calls[0].name in OPENERS and has_guessed_receiver(calls[0], scope):
        return True
    if "routeId" in names and not names.isdisjoint(ROUTE_CALLS | _SENDING_STEPS | _OTHER_STEPS):
        return True

    is_chain = len(calls) > 1 and not names.isdisjoint(_SENDING_STEPS | _OTHER_STEPS)
    for call in calls:
        is_sending = call.name in _SENDING_STEPS and not any(map(_SENDS_NOW.match, names))
        may_hold_uri = call.name in ROUTE_CALLS or (is_chain and is_sending)
        if may_hold_uri and call.arguments and _URI.match(text_of(call.arguments[0], scope).value):
            return is_chain or (call is calls[-1] and receiver is None)

    # A class's static `from`, as in Reactor's `Flux.from(source).log()`, starts no route.
    is_static = receiver is not None and re.fullmatch(r"[A-Z][a-z]\w*", scope.file.word(receiver))
    return calls[0].name in ROUTE_CALLS and not is_static and not names.isdisjoint(_OTHER_STEPS)
