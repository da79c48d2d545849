"""Rules about plain text that has to name something: a charset, a zone, a route or a query."""

import re
from collections.abc import Iterator
from functools import cache

from kit.catalog_data.requirements import HTTP_SERVERS
from kit.catalog_data.text_formats import (
    CHARSET_OPTIONS,
    KAFKA_PACKAGE,
    KAFKA_TYPES,
    PARTS_OF_PATH,
    meant_charset,
)
from kit.near_names import certain_name
from kit.routes.walk import Visit
from kit.semantics.absence import other_supplier
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.delivery import may_be_readdressed
from kit.semantics.libraries import Chance, Wanted, module_facts
from kit.semantics.model import Semantics
from kit.semantics.setting import Place, Setting
from kit.semantics.whole_application import whole_application
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, nearest, quoted, rule
from kit.workspace.query_group import memoised

_LIBRARY_SERIALIZER = r"((?:org|io)\.[\w.]+?)(Serializer|Deserializer)"


@also("invalid-value", only=CHARSET_OPTIONS)
def invalid_charset(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    # Only `charset` is known to be looked up whatever the message is.
    level = None if setting.option.name == "charset" else Level.WARNING
    return _unknown_charset(setting.value, setting.at, level)


@also("invalid-value", only=["setHeader", "setProperty"])
def invalid_charset_in_exchange(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    name = visit.step.options.get("name")
    for child in visit.step.children if name and name.value == "CamelCharsetName" else ():
        if child.value and child.name in ("constant", "simple"):
            yield from _unknown_charset(child.value, child.value, Level.WARNING)


def _unknown_charset(value: Text, at: Text, level: Level | None) -> Iterator[Finding]:
    if meant := meant_charset(value.value):
        fix = meant if at is value and level is None else None
        message = f"Java has no charset {quoted(value.value)}"
        yield Finding(at, message, meant, fix, level, value.value)


@also("misread-value", only=["timezone", "triggerParameters", "schedulerProperties"])
def misspelt_time_zone(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    zone = setting.value.value
    name = setting.name.value if setting.nested else setting.option.name
    if not name.lower().endswith("timezone") or "/" not in zone or COMPUTED in zone:
        return
    # This machine's list may be older than the JVM's, so only a typing error counts.
    if zone not in _time_zones() and (meant := certain_name(zone, _time_zones())):
        message = f"Java has no time zone {quoted(zone)}, and uses GMT in its place"
        yield Finding(setting.at, message, meant, subject=zone)


@cache
def _time_zones() -> frozenset[str]:
    from zoneinfo import available_timezones

    return frozenset(available_timezones())


@also("invalid-value", when=lambda option: re.fullmatch("(key|value)(S|Des)erializer", option.name))
def wrong_kafka_serializer(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    value = setting.value.value
    kind = setting.option.name.removeprefix("key").removeprefix("value")
    known = [f"{KAFKA_PACKAGE}{each}{kind}" for each in KAFKA_TYPES.split()]
    if value.startswith(KAFKA_PACKAGE) and COMPUTED not in value and value not in known:
        simple = value.removeprefix(KAFKA_PACKAGE)
        meant = next((it for it in known if it.removesuffix(kind) in value), None)
        # A component's setting is unused if no endpoint is on that side.
        level = None if setting.place in (Place.QUERY, Place.PARAMETERS) else Level.WARNING
        message = f"Kafka has no {kind.lower()} {quoted(simple)}"
        yield Finding(setting.at, message, meant, level=level, subject=simple)
    elif (other := re.fullmatch(_LIBRARY_SERIALIZER, value)) and other[2] != kind:
        # Kafka's client refuses a class that doesn't implement the option's interface.
        message = f"{setting.option.name} needs a {kind}, but is given a {other[2]}"
        yield Finding(setting.at, message, other[1] + kind, level=Level.WARNING, subject=kind)


@also("missing-option", only=PARTS_OF_PATH)
def short_path(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    path, component = endpoint.uri.path, endpoint.component
    if component and path.value and not endpoint.endpoint.parameters:
        is_short = path.value.count(":") + 1 < PARTS_OF_PATH[component.name]
        if is_short and COMPUTED not in path.value and "${" not in path.value:
            message = f"{endpoint.scheme}'s path lacks a part: it is {component.syntax}"
            yield Finding(path, message, subject=component.name)


@also("invalid-uri", only=["http", "https"])
def invalid_port(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    path = endpoint.uri.path
    if found := re.match(r"[\w.-]+:([A-Za-z]\w*)(?:/|$)", path.value):
        message = f"the port must be a number, not {quoted(found[1])}"
        yield Finding(path.part(*found.span(1)), message, level=Level.WARNING, subject="port")


@also("invalid-uri", only=["http", "https"])
def single_slash(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    if re.match(r"https?:/\w", endpoint.resolved.text.value):
        message = f"{endpoint.scheme}: needs two slashes before the host"
        level = Level.WARNING if may_be_readdressed(endpoint, semantics) else None
        yield Finding(endpoint.uri.scheme, message, level=level, subject="host")


@also("invalid-placeholder")
def single_braces(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    uri = endpoint.endpoint.uri
    for found in re.finditer(r"(?<![{$#])\{(\w+(?:[.-]\w+)+)\}(?!\})", uri.value):
        if "." in found[1] and semantics.properties.definitions(found[1]):
            message = f"{quoted(found[0])} is plain text, because a placeholder has two braces"
            at = uri.part(*found.span())
            yield Finding(at, message, f"{{{found[0]}}}", level=Level.WARNING, subject=found[1])


@also("invalid-value", only=["component"])
def rest_component_is_no_server(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    name = setting.value.value
    if setting.owner.name not in ("restConfiguration", "camel.rest") or name in HTTP_SERVERS:
        return
    component = semantics.component(name)
    is_client = component and (component.producer_only or name == "netty")
    is_wrong = is_client or (not component and certain_name(name, HTTP_SERVERS))
    if is_wrong and name not in semantics.bean_types and _has_rest_service(semantics):
        message = f"{quoted(name)} is no HTTP server, so it can't serve a REST service"
        yield Finding(setting.at, message, nearest(name, HTTP_SERVERS), subject=name)


@memoised
def _has_rest_service(semantics: Semantics) -> bool:
    is_custom = semantics.facts.uses_name("RestConsumerFactory")
    return bool(semantics.once(whole_application).named("rest")) and not is_custom


@rule("undefined-route", Level.WARNING, only=["controlbus"])
def undefined_route(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """`controlbus` names a route that the application doesn't have, so it does nothing.

    ```yaml wrong
    - route:
        id: orders
        from: {uri: "timer:tick", steps: [to: "controlbus:route?routeId=order&action=stop"]}
    ```
    ```yaml right
    - route:
        id: orders
        from: {uri: "timer:tick", steps: [to: "controlbus:route?routeId=orders&action=stop"]}
    ```
    """
    name = endpoint.value_of("routeId")
    if name is None or semantics.is_snippet or not re.fullmatch(r"[\w .-]+", name.value):
        return
    ids = _route_ids(semantics)
    is_built_in = re.fullmatch(r"current|route\d+", name.value)
    if ids is None or is_built_in or name.value in ids:
        return
    supplier = other_supplier(semantics, Wanted.CONSUMER, name.value, name)
    if not semantics.application.build or not supplier or supplier.chance <= Chance.UNSEEN:
        message = f"the application has no route {quoted(name.value)}"
        yield Finding(name, message, nearest(name.value, ids), subject=name.value)


@memoised
def _route_ids(semantics: Semantics) -> frozenset[str] | None:
    """Returns None if some are computed, or come from templates."""
    whole = semantics.once(whole_application)
    options = (each.step.options for each in whole.with_option("id", "routeId"))
    ids = frozenset(each[key].value for each in options for key in ("id", "routeId") if key in each)
    is_open = whole.named("routeTemplate") or semantics.modules() or semantics.facts.calls("setId")
    return None if is_open or any(COMPUTED in each or "{{" in each for each in ids) else ids


@rule("undefined-named-query", Level.WARNING, only=["namedQuery"])
def undefined_named_query(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """`jpa` names a query that no `@NamedQuery` declares, so each message or poll fails.

    It is only reported if the application declares other named queries.

    ```java file=Order.java
    @NamedQuery(name = "open", query = "select o from Order o")
    public class Order {}
    ```
    ```yaml wrong
    - from: {uri: "jpa:Order?namedQuery=Order.open", steps: [to: "log:out"]}
    ```
    ```yaml right
    - from: {uri: "jpa:Order?namedQuery=open", steps: [to: "log:out"]}
    ```
    """
    name, facts = setting.value.value, semantics.facts_for(setting.value)
    if COMPUTED in name or semantics.is_snippet or not facts.has_annotation("NamedQuery"):
        return
    # A name can be joined from constants, and XML or code can declare more queries.
    is_named = any(map(facts.has_constant, (name, "." + name.rpartition(".")[2])))
    has_others = semantics.resources.has_files("src/main/resources/META-INF/*orm.xml")
    if not (is_named or has_others or facts.calls("addNamedQuery")):
        if any(each.has_constant(name) for _, each in module_facts(semantics, False)):
            return
        message = f"no @NamedQuery has the name {quoted(name)}"
        yield Finding(setting.at, message, subject=name)
