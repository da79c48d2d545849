"""How the routes of an application fit together: their ids, and `direct:` and `seda:`."""

import re
from collections.abc import Iterator

from kit.catalog_data.schemes import IN_MEMORY, takes_one_consumer
from kit.near_names import OwnNames
from kit.routes.model import Dsl
from kit.routes.walk import Role, Visit, is_set_to
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.whole_application import WholeApplication
from kit.sources.text import COMPUTED, Text
from kit.validation.clashes import Claim, clashes
from kit.validation.report import Level
from kit.validation.rule import Finding, misspelt, quoted, rule


@rule("duplicate-id", Level.ERROR)
def duplicate_id(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """Two routes, steps or route configurations that are loaded together have the same id.

    The same goes for two routes' `startupOrder`. Files that may never be loaded together, such as
    two launches or two profiles, are not compared.

    ```yaml wrong
    - route:
        id: orders
        from: {uri: "timer:a", steps: [to: "log:a"]}
    - route:
        id: orders
        from: {uri: "timer:b", steps: [to: "log:b"]}
    ```
    """
    claims: dict[tuple[str, str], list[Claim]] = {}
    for visit in whole.with_option("id", "startupOrder"):
        for noun, name in _identifiers(visit):
            value = semantics.resolve(name, visit)[0].text.value
            if value and COMPUTED not in value:
                claims.setdefault((noun, value), []).append((name, visit))

    for (noun, value), same in claims.items():
        for clash in clashes(same, semantics):
            message = f"the {noun} {quoted(value)} is also used at {clash.other_place}"
            yield Finding(
                clash.at,
                message,
                level=clash.level,
                subject=value,
                related=((clash.other, f"the other {noun}"),),
            )


def _identifiers(visit: Visit) -> Iterator[tuple[str, Text]]:
    step = visit.step
    if name := step.options.get("id"):
        if step.name == "route":
            yield "route id", name
        elif step.name == "routeConfiguration":
            yield "route configuration id", name
        elif visit.route and _is_processor(visit):
            yield "step id", name
    if step.name == "route" and (order := step.options.get("startupOrder")):
        yield "startup order", order


def _is_processor(visit: Visit) -> bool:
    is_eip = visit.model is not None and "eip" in visit.model.label.split(",")
    return is_eip and visit.step.name != "from" and visit.file.dsl is not Dsl.JAVA


@rule("duplicate-consumer", Level.ERROR)
def duplicate_consumer(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """Two routes consume from one `direct:`, or from one `seda:` without `multipleConsumers`.

    `file`, the FTP components and `platform-http` also refuse two consumers of the same URI.

    ```yaml wrong
    - from: {uri: "direct:orders", steps: [to: "log:a"]}
    - from: {uri: "direct:orders", steps: [to: "log:b"]}
    ```
    ```yaml right
    - from: {uri: "seda:orders?multipleConsumers=true", steps: [to: "log:a"]}
    - from: {uri: "seda:orders?multipleConsumers=true", steps: [to: "log:b"]}
    ```
    """
    consumers = (each for each in whole.endpoints if each.endpoint.visit.step.name == "from")
    claims: dict[tuple[str, object], list[Claim]] = {}
    for endpoint in filter(_may_be_exclusive, consumers):
        visit, name = endpoint.endpoint.visit, _name(endpoint) or _exclusive_path(endpoint)
        if name is None or COMPUTED in name.value or endpoint.resolved.profile:
            continue
        starts = visit.route and (
            "autoStartup" not in visit.route.options
            or is_set_to(visit.route, "autoStartup", "true")
        )
        if starts and not endpoint.value_of("multipleConsumers"):
            # Camel compares whole URIs, but for `direct` the name alone is taken.
            options = () if endpoint.scheme == "direct" else endpoint.settings
            query = frozenset((each.option.name, each.value.value) for each in options)
            claims.setdefault((f"{endpoint.scheme}:{name.value}", query), []).append((name, visit))

    for (address, _), same in claims.items():
        for clash in clashes(same, semantics):
            message = f"{quoted(address)} already has a consumer, at {clash.other_place}"
            yield Finding(
                clash.at,
                message,
                level=clash.level,
                subject=address,
                related=((clash.other, "the other consumer"),),
            )


def _may_be_exclusive(endpoint: BoundEndpoint) -> bool:
    is_exclusive = takes_one_consumer(endpoint.component) or _name(endpoint) is not None
    return is_exclusive and endpoint.endpoint.visit.step.name == "from"


def _exclusive_path(endpoint: BoundEndpoint) -> Text | None:
    if not takes_one_consumer(endpoint.component) or endpoint.endpoint.role is not Role.CONSUMER:
        return None
    is_whole = not endpoint.partial and not endpoint.unknown and endpoint.uri.path.value
    is_known = not any(COMPUTED in each.value.value for each in endpoint.settings)
    return endpoint.uri.path if is_whole and is_known else None


@rule("no-consumer", Level.WARNING)
def no_consumer(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """Nothing in the application consumes from a `direct:` or `seda:` endpoint that is sent to.

    Camel starts, but each message fails (`direct`) or waits for ever (`seda`), unless a library
    brings the consumer.

    ```yaml wrong
    - from: {uri: "timer:tick", steps: [to: "direct:order"]}
    - from: {uri: "direct:orders", steps: [to: "log:out"]}
    ```
    ```yaml right
    - from: {uri: "timer:tick", steps: [to: "direct:orders"]}
    - from: {uri: "direct:orders", steps: [to: "log:out"]}
    ```
    """
    if semantics.is_snippet:
        return

    consumed: dict[str, set[str]] = {}
    patterns = set()
    for endpoint in whole.of_component(*IN_MEMORY, ""):
        if endpoint.endpoint.role is Role.PRODUCER:
            continue
        name = _name(endpoint)
        if name and COMPUTED not in name.value:
            consumed.setdefault(endpoint.scheme, set()).add(name.value)
        elif name or COMPUTED in endpoint.scheme:
            address = f"{endpoint.scheme}:{name.value}" if name else endpoint.scheme
            patterns.add(".*".join(map(re.escape, filter(None, address.split(COMPUTED, 3)))))

    known = {scheme: OwnNames(names) for scheme, names in consumed.items()}
    for endpoint in whole.of_component(*IN_MEMORY):
        name, scheme = _name(endpoint), endpoint.scheme
        if (
            name is None
            or name.value in consumed.get(scheme, ())
            or not _must_arrive(endpoint, name, semantics)
        ):
            continue
        address = f"{scheme}:{name.value}"
        if any(re.search(pattern, address) for pattern in patterns):
            continue
        if semantics.has_unread_routes():
            message = f"the consumer of {quoted(address)} may be in a file that was not read"
            yield Finding(name, message, level=Level.UNVERIFIED, subject=address)
        else:
            message = f"nothing in this application consumes from {quoted(address)}"
            problem = misspelt(name, message, known[scheme].to_compare() if scheme in known else ())
            yield Finding(name, message, problem.suggestion, subject=address)


def _must_arrive(endpoint: BoundEndpoint, name: Text, semantics: Semantics) -> bool:
    visit = endpoint.endpoint.visit
    if endpoint.endpoint.role is not Role.PRODUCER or COMPUTED in name.value or "${" in name.value:
        return False
    # Tests add consumers as they go, and a template's user brings its own.
    is_open = visit.template or visit.disabled or semantics.in_tests(name)
    return not is_open and not endpoint.value_of("failIfNoConsumers")


def _name(endpoint: BoundEndpoint) -> Text | None:
    if endpoint.component is None or endpoint.component.name not in IN_MEMORY:
        return None
    return endpoint.value_of("name")
