"""Rules about how routes fit together: their ids, and their `direct:` and `seda:` links."""

from collections.abc import Iterator
from itertools import chain

from kit.catalog_data import behaviours
from kit.catalog_data.schemes import IN_MEMORY, takes_one_consumer
from kit.near_names import likeliest_name, misspelt_name, reworded_names, varied_names
from kit.routes.model import REST_VERBS
from kit.routes.walk import Role, Visit, is_set_to
from kit.semantics.absence import doubt, is_ruled_out, other_supplier
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.delivery import fails_without_consumer, must_arrive
from kit.semantics.libraries import Wanted
from kit.semantics.links import (
    computed_consumer,
    is_consumed,
    is_consumed_by_user,
    is_likely_computed,
    links,
    name_in_memory,
)
from kit.semantics.model import Semantics
from kit.semantics.own_names import names_to_compare
from kit.semantics.whole_application import BoundFile, WholeApplication, per_file
from kit.sources.text import COMPUTED, Text
from kit.validation.clashes import Claim, clashes
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule
from kit.workspace.query_group import memoised


@rule("duplicate-id", Level.ERROR)
def duplicate_id(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """Two routes, steps or route configurations that are loaded together have the same id.

    Two routes with the same `startupOrder`, and two REST verbs with the same `routeId` or `id`, are
    reported too. kit does not compare files that may never be loaded together, such as those of
    two launches or two profiles.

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
    for file in whole.with_steps:
        for key, claim in _claimed_ids(file, semantics):
            claims.setdefault(key, []).append(claim)

    for (noun, _), same in claims.items():
        if noun == "step id" and semantics.release not in behaviours.STEP_IDS_UNIQUE_WITHIN_A_ROUTE:
            same[:] = {id(claim[1].route): claim for claim in same}.values()

    for (noun, value), clash in clashes(claims, semantics):
        message = f"the {noun} {quoted(value)} is also used at {clash.other_place}"
        related = ((clash.other, f"the other {noun}"),)
        # A verb's id only names its operation in the OpenAPI document.
        level = Level.WARNING if noun == "REST verb's id" else clash.level
        yield Finding(clash.at, message, level=level, subject=value, related=related)


@per_file
def _claimed_ids(file: BoundFile, semantics: Semantics) -> list[tuple[tuple[str, str], Claim]]:
    return [
        ((noun, value), (name, visit))
        for visit in file.with_option("id", "routeId", "startupOrder")
        for noun, name in _identifiers(visit)
        if (value := semantics.resolve(name, visit)[0].text.value) and COMPUTED not in value
    ]


def _identifiers(visit: Visit) -> Iterator[tuple[str, Text]]:
    step = visit.step
    if name := step.options.get("id"):
        if step.name == "route":
            yield "route id", name
        elif step.name == "routeConfiguration":
            yield "route configuration id", name
        elif step.name in REST_VERBS:
            yield "REST verb's id", name
        elif visit.route and "nodePrefixId" not in visit.route.options and _is_processor(visit):
            yield "step id", name
    if step.name in REST_VERBS and (name := step.options.get("routeId")):
        yield "REST verb's route id", name
    if step.name == "route" and (order := step.options.get("startupOrder")):
        yield "startup order", order


def _is_processor(visit: Visit) -> bool:
    is_eip = visit.model is not None and "eip" in visit.model.label.split(",")
    return is_eip and visit.step.name != "from"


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
    claims: dict[tuple[str, object], list[Claim]] = {}
    for file in whole.with_steps:
        for key, claim in _exclusive_consumers(file, semantics):
            claims.setdefault(key, []).append(claim)

    for (address, _), clash in clashes(claims, semantics):
        message = f"{quoted(address)} already has a consumer, at {clash.other_place}"
        related = ((clash.other, "the other consumer"),)
        yield Finding(clash.at, message, level=clash.level, subject=address, related=related)


@per_file
def _exclusive_consumers(
    file: BoundFile, semantics: Semantics
) -> list[tuple[tuple[str, object], Claim]]:
    """Returns the consumers that tolerate no second one, each under its address and options."""
    found: list[tuple[tuple[str, object], Claim]] = []
    for endpoint in file.endpoints:
        visit, route = endpoint.endpoint.visit, endpoint.endpoint.visit.route
        if visit.step.name != "from" or not route or endpoint.resolved.profile:
            continue
        name = name_in_memory(endpoint) or _exclusive_path(endpoint)
        if name is None or COMPUTED in name.value or endpoint.value_of("multipleConsumers"):
            continue
        if "autoStartup" not in route.options or is_set_to(route, "autoStartup", "true"):
            # Camel compares whole URIs, but for `direct` the name alone is taken.
            options = () if endpoint.scheme == "direct" else endpoint.settings
            query = frozenset((each.option.name, each.value.value) for each in options)
            found.append(((f"{endpoint.scheme}:{name.value}", query), (name, visit)))
    return found


def _exclusive_path(endpoint: BoundEndpoint) -> Text | None:
    if not takes_one_consumer(endpoint.component) or endpoint.endpoint.role is not Role.CONSUMER:
        return None
    is_whole = not endpoint.partial and not endpoint.unknown and endpoint.uri.path.value
    is_known = not any(COMPUTED in each.value.value for each in endpoint.settings)
    return endpoint.uri.path if is_whole and is_known else None


@rule("no-consumer", Level.ERROR, only=IN_MEMORY)
def no_consumer(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A route sends to a `direct:` or `seda:` endpoint that no route consumes from.

    Camel starts, but each message fails (`direct`) or waits for ever (`seda`). For `direct` it is
    an error if [nothing else can supply the consumer](validating.md#what-is-missing). If a
    consumer with a computed URI could be the one, the warning names it.

    ```yaml wrong
    - from: {uri: "timer:tick", steps: [to: "direct:order"]}
    - from: {uri: "direct:orders", steps: [to: "log:out"]}
    ```
    ```yaml right
    - from: {uri: "timer:tick", steps: [to: "direct:orders"]}
    - from: {uri: "direct:orders", steps: [to: "log:out"]}
    ```
    """
    name = name_in_memory(endpoint)
    if name is None or semantics.is_snippet or not must_arrive(endpoint, name, semantics):
        return
    address = f"{endpoint.scheme}:{name.value}"
    if "${" in address:
        return  # `static-uri-expression` reports it.
    if is_consumed(semantics, address) or is_likely_computed(semantics, address):
        return
    supplier = other_supplier(semantics, Wanted.CONSUMER, name.value, name)
    if supplier and (supplier.is_found or is_consumed_by_user(semantics, address)):
        return

    slip, similar, closest = _nearest_consumed(semantics, endpoint.scheme, name.value)
    if semantics.has_unread_routes():
        message = f"the consumer of {quoted(address)} may be in a file that was not read"
        yield Finding(name, message, level=Level.UNVERIFIED, subject=address)
    elif consumer := computed_consumer(semantics, address, bool(slip or similar)):
        place = f"{consumer.source.path.name}:{consumer.line}"
        message = (
            f"nothing consumes from {quoted(address)}, unless the computed URI at {place} does"
        )
        related = ((consumer, "the consumer with a computed URI"),)
        yield Finding(name, message, level=Level.WARNING, subject=address, related=related)
    else:
        message = f"nothing in this application consumes from {quoted(address)}"
        is_missing = is_ruled_out(
            supplier,
            is_own=True,
            is_near_miss=bool(similar),
            is_slip=bool(slip),
            needs_camel=True,
        )
        message += "" if is_missing else doubt(supplier, semantics)
        is_fatal = is_missing and fails_without_consumer(endpoint, semantics)
        level = Level.ERROR if is_fatal else Level.WARNING
        yield Finding(name, message, slip or similar or closest, None, level, address)


@memoised
def _nearest_consumed(semantics: Semantics, scheme: str, name: str) -> tuple[str | None, ...]:
    """Returns a consumer whose name hardly differs, another near miss, and the nearest one."""
    known = names_to_compare(semantics, scheme, _consumed_names(semantics, scheme))
    found, address = links(semantics), f"{scheme}:{name}"
    unused = (it for it in reworded_names(name, known) if f"{scheme}:{it}" not in found.sent)

    # A route that sends to a name like its own may wrap a library's route.
    wrappers = {caller for caller, called in found.calls if called == address}
    varied = [it for it in varied_names(name, known) if f"{scheme}:{it}" not in wrappers]
    twins = sorted({f"{it}:{name}" for it in IN_MEMORY} - {address} - wrappers)
    slips = [it for it in twins if it in found.consumed or is_consumed_by_user(semantics, it)]

    # A library may leave a whole family of names to its users, but hardly a single variation.
    if varied and len(_unconsumed(semantics)) == 1:
        slips += varied
    slip = misspelt_name(name, known) or next(iter(slips), None)
    return slip, next(chain(unused, varied), None), likeliest_name(name, known)


def _unconsumed(semantics: Semantics) -> set[str]:
    sent = links(semantics).sent - links(semantics).consumed
    return {each for each in sent if COMPUTED not in each and "${" not in each}


@memoised
def _consumed_names(semantics: Semantics, scheme: str) -> frozenset[str]:
    known = (each.partition(":") for each in links(semantics).consumed if COMPUTED not in each)
    return frozenset(name for own, _, name in known if own == scheme)
