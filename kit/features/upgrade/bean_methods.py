"""The edits that keep a route choosing a bean's method by a header, which Camel no longer reads."""

from kit.features.upgrade.rewriting.edits import Edits, matches_in, replaced, together
from kit.features.upgrade.rewriting.steps import endpoint_with, renamed_step
from kit.routes.walk import Visit
from kit.semantics.flow.analysis import state_before
from kit.semantics.flow.names import ABSENT, Presence
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application

METHOD_HEADER, METHOD_CONSTANT = "CamelBeanMethodName", "BEAN_METHOD_NAME"

# Camel's header filters keep a name with this start from senders, as they did the old one.
_OWN_HEADER = "CamelBeanMethod"
_CONSTANT = rf"\b((?:[\w.]+\.)?(?:Exchange|BeanConstants)\.{METHOD_CONSTANT})\b"


def method_header_edits(before: Semantics) -> Edits:
    """Turns each `to` that obeyed the header into a `toD`, or changes nothing if one can't be."""
    whole = before.once(whole_application)
    endpoints = {id(each.endpoint.visit): each for each in whole.of_component("bean", "class")}
    steps = [*whole.named("bean"), *(each.endpoint.visit for each in endpoints.values())]
    calls = [
        visit for visit in steps if _presence(visit, before) not in (*ABSENT, Presence.UNKNOWN)
    ]

    # The first call removed the header, so a second one on the same path chose its own method.
    setters = [state_before(it, before).headers.get(METHOD_HEADER).value.cause for it in calls]
    if not calls or len(set(setters)) < len(setters):
        return ()

    parts = []
    for visit in calls:
        endpoint = endpoints.get(id(visit))
        is_plain = endpoint and visit.step.at.value == "to" and not endpoint.value_of("method")
        if not (endpoint and is_plain and _presence(visit, before) is Presence.SET):
            return ()
        option = endpoint_with(endpoint, "method", f"${{header.{_OWN_HEADER}}}")
        parts += [renamed_step(visit, "toD"), option]

    facts = before.facts_with_tests
    for source in {*facts.sources_with(METHOD_HEADER), *facts.sources_with(METHOD_CONSTANT)}:
        parts += [replaced(at, f'"{_OWN_HEADER}"') for at in matches_in(source, _CONSTANT)]
        parts += [replaced(at, _OWN_HEADER) for at in matches_in(source, rf"({METHOD_HEADER})\b")]
    return together(*parts)


def _presence(visit: Visit, before: Semantics) -> Presence:
    return state_before(visit, before).headers.get(METHOD_HEADER).presence
