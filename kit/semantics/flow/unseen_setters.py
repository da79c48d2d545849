"""Decides whether something that the analysis doesn't follow may set a name that a step uses."""

from kit.semantics.flow import notes
from kit.semantics.flow.analysis import flow_at
from kit.semantics.flow.mentions import (
    count_setters,
    may_be_set_by_code,
    names_spelt,
)
from kit.semantics.flow.names import Named, Others, Presence
from kit.semantics.flow.state import State
from kit.semantics.flow.uses import Use
from kit.semantics.model import Semantics
from kit.sources.text import COMPUTED
from kit.spellings import unseparated
from kit.workspace.query_group import memoised

_REDELIVERY_HOOKS = ("onRedelivery", "onExceptionOccurred")
_EXCHANGE_HOOKS = (
    *("EventNotifier", "RoutePolicy", "InterceptStrategy", "UnitOfWorkFactory"),
    *("DefaultConsumer", "createProducer"),
)
_LONGEST_WORD = 8
_HTTP_HEADERS = frozenset({"location", "etag", "date", "server", "authorization", "host", "link"})


def may_be_set_on_failure(use: Use, semantics: Semantics) -> bool:
    """A handler can set a name before a step is tried again, or on a copy that is merged later."""
    flow, name = flow_at(use.visit, semantics), use.name.value
    setters = (flow.step_of(it.value.cause) for _, it in names_spelt(semantics, unseparated(name)))
    if any(each and each.parent and each.parent.step.name == "onException" for each in setters):
        return True
    has_hooks = semantics.facts_for(use.name).uses_name(*_REDELIVERY_HOOKS)
    return has_hooks and is_set_by_code(use, semantics)


def may_be_set_outside_steps(use: Use, semantics: Semantics) -> bool:
    """Code that gets the exchange before or between the steps may set a name that it computes."""
    return semantics.facts_for(use.name).uses_name(*_EXCHANGE_HOOKS)


def may_be_set_again(use: Use, entry: Named, semantics: Semantics) -> bool:
    """Camel sets names of its own in many steps, and a reply brings the usual headers of HTTP."""
    name, cause = use.name.value, entry.value.cause
    if use.is_optional and cause and cause.earlier is None and use.name.whole:
        return True  # The route makes sure that a sender's header is gone.
    is_by_name = cause is not None and cause.note == notes.REMOVED_BY_NAME
    if use.is_implied and (is_by_name or entry.is_from_component):
        return True  # The route may want the default.
    if is_camels(name, semantics) and not entry.is_from_component:
        return cause is None or cause.earlier is None
    return not entry.is_certain and ("-" in name or name.lower() in _HTTP_HEADERS)


def is_likely_gone(
    use: Use, entry: Named, state: State, semantics: Semantics, is_given: bool
) -> bool:
    """Judges a removed or lost name that a sender, a reply or code may also have set."""
    # No code has run since such a removal, so only a property could stand in for a header.
    is_removed = entry.presence is Presence.REMOVED and entry.is_certain
    if is_removed and not any(count_setters(semantics, it, use.name.value) for it in use.also_in):
        return True
    has_code = any(state.names(it).others is Others.CODE for it in use.named_parts)
    if has_code and is_set_by_code(use, semantics):
        return False
    if entry.presence is not Presence.LOST:
        return True
    if _is_read_on_the_copy(use, entry, semantics):
        return False
    is_set_once = count_setters(semantics, use.part, use.name.value) <= 1
    return not is_given and (is_set_once or not (has_code or state.is_called))


def _is_read_on_the_copy(use: Use, entry: Named, semantics: Semantics) -> bool:
    """Whether the step that sets a lost name reads it too, so that it came with the message."""
    cause = entry.value.cause and entry.value.cause.earlier
    setter = flow_at(use.visit, semantics).step_of(cause)
    values = (each.value for each in setter.step.children) if setter else ()
    return any(each and use.name.value in each.value and "header" in each.value for each in values)


def is_set_anywhere(use: Use, semantics: Semantics) -> bool:
    return is_set_by_a_step(use, semantics) or is_set_by_code(use, semantics)


def is_set_by_a_step(use: Use, semantics: Semantics) -> bool:
    names = (use.name.value, use.path, COMPUTED)
    counts = (count_setters(semantics, it, name) for it in use.named_parts for name in names)
    return any(counts)


def is_set_by_code(use: Use, semantics: Semantics) -> bool:
    name = use.name.value.removeprefix("global:")
    is_configured = name != use.name.value and semantics.facts.sets_option("camel.variable")
    return is_configured or may_be_set_by_code(use.part, name, use.name, semantics)


def is_camels(name: str, semantics: Semantics) -> bool:
    """A component's `ID` or `Name` doesn't make a header of Camel's out of a route's `id`."""
    is_word = name.isalpha() and name.islower() and len(name) <= _LONGEST_WORD
    return name.lower().startswith("camel") or (
        not is_word and name.lower() in listed_headers(semantics)
    )


@memoised
def listed_headers(semantics: Semantics) -> frozenset[str]:
    """Returns the catalog's headers in lower case, without plain words such as `type` or `key`."""
    names = semantics.catalog.header_names()
    return frozenset(name.lower() for name in names if not (name.isalpha() and name.islower()))
