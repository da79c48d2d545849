"""Finds the Java objects and the headers that JMS endpoints no longer carry by default."""

from collections.abc import Iterator

from kit.catalog_data import behaviours
from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.catalog_data.upgrades import (
    CLASSIC_JMS_HEADERS,
    DESERIALIZATION_FILTER,
    OBJECT_MESSAGE_SWITCH,
)
from kit.features.upgrade.change import Change, owner_of
from kit.features.upgrade.defaults import Defaults
from kit.routes.walk import Role
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import state_before
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application
from kit.validation.report import ChangeKind, Level

_OBJECT_OPTIONS = {
    "transferExchange": "true",
    "transferException": "true",
    "jmsMessageType": "object",
}

# JmsBinding serializes these, and the project's own classes.
_SERIALIZED = {
    *(f"java.lang.{name}" for name in ("Integer", "Long", "Double", "Boolean")),
    *(f"java.util.{name}" for name in ("List", "ArrayList", "Set", "Date")),
    "java.math.BigDecimal",
}


def jms_changes(current: Catalog | None, after: Semantics) -> Iterator[Change]:
    """Both ends of a destination need an option, although only the producer shows why."""
    destinations: dict[tuple[str, str], list[BoundEndpoint]] = {}
    for each in after.once(whole_application).endpoints:
        if "destinationName" in each.options:
            name = each.value_of("destinationName") or each.uri.path
            destinations.setdefault((each.scheme, name.value), []).append(each)

    defaults = Defaults(after, after.catalog)
    for ends in destinations.values():
        component = ends[0].component
        assert component
        for kind, option, value, loss in _needs(ends, component, current, after):
            message = f"{component.name} {loss} in {after.camel}, unless '{option}' is set"
            for end in (it for it in ends if not defaults.is_set(it, component, option)):
                edits = defaults.setting(end, component, option, value)
                advice, owner = f"set {option}={value}", owner_of(component)
                at = end.uri.scheme
                yield Change(kind, at, message, option, advice, Level.WARNING, owner, edits=edits)


def _needs(
    ends: list[BoundEndpoint], component: Entry, current: Catalog | None, after: Semantics
) -> Iterator[tuple[ChangeKind, str, str, str]]:
    """Yields each option that keeps the old behaviour, its value, and what is lost without it."""
    old = current.entry(Kind.COMPONENT, component.name) if current else None
    added = component.options.keys() - (old.options.keys() if old else ())
    producers = [each for each in ends if each.endpoint.role is not Role.CONSUMER]
    states = [state_before(each.endpoint.visit, after) for each in producers]

    types = {
        java_type.name
        for producer, state in zip(producers, states, strict=True)
        if _value(producer, "jmsMessageType") in ("", "object")
        for java_type in state.body.types
    }
    own = {it for it in types if after.facts.declares_type(it.replace("$", ".").split(".")[-1])}
    is_asked = any(
        _value(it, name) == value for it in ends for name, value in _OBJECT_OPTIONS.items()
    )
    kind = ChangeKind.DISABLED_BEHAVIOUR
    if OBJECT_MESSAGE_SWITCH in added and (is_asked or own or types & _SERIALIZED):
        yield kind, OBJECT_MESSAGE_SWITCH, "true", "refuses Java objects"
    if "deserializationFilter" in added and own:
        packages = {f"{it.rpartition('.')[0]}.**" if "." in it else "*" for it in own}
        allowed = ";".join((*sorted(packages), DESERIALIZATION_FILTER))
        yield kind, "deserializationFilter", allowed, f"refuses to read {min(own)}"

    dropping = behaviours.JMS_DROPS_CAMEL_HEADERS
    is_dropped = after.release in dropping and not (current and current.release in dropping)
    headers = (
        header.name
        for state in states
        for header in state.headers.present()
        if not header.is_from_component or header.name == "CamelFileName"
    )
    lost = (it for it in headers if it.startswith("Camel") and not it.startswith("CamelJms"))
    if is_dropped and component.name in ("jms", "activemq", "amqp") and (name := next(lost, None)):
        option, loss = "headerFilterStrategy", f"drops the header '{name}'"
        yield ChangeKind.CHANGED_DEFAULT, option, CLASSIC_JMS_HEADERS, loss


def _value(endpoint: BoundEndpoint, option: str) -> str:
    given = endpoint.value_of(option)
    return given.value.lower() if given else ""
