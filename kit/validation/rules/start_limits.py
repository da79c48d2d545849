"""Values that have the right type, but that a component or a step refuses when it starts."""

import re
from collections.abc import Iterator

from kit.catalog_data import behaviours
from kit.catalog_data import option_limits as limits
from kit.catalog_data.schemes import is_file_component
from kit.routes.model import REST_VERBS
from kit.routes.simple.parser import parse_simple
from kit.routes.walk import Role, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.setting import Place, Setting
from kit.semantics.whole_application import BoundFile, WholeApplication, per_file
from kit.sources.text import COMPUTED, Text
from kit.validation.clashes import Claim, clashes
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted


def _known(text: Text | None) -> str:
    """Returns "" for a value that is missing or only known at run time."""
    is_known = text and COMPUTED not in text.value and "{{" not in text.value
    return text.value if text and is_known else ""


@also("invalid-value", only={option for _, option in limits.FORMS})
def value_in_wrong_form(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    name, value = setting.option.name, _known(setting.value)
    form = limits.FORMS.get((setting.owner.name, name))
    is_own = setting.place not in (Place.PROPERTY, Place.SPRING_PROPERTY)
    if form and is_own and value and "${" not in value and not re.fullmatch(form.pattern, value):
        message = f"{name} must be {form.description}, not {quoted(value)}"
        yield Finding(setting.at, message, subject=name)


@also("invalid-value", only=limits.ROUTE_SWITCHES)
def route_switch(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    name, value = setting.option.name, _known(setting.value)
    is_text = setting.owner.name == "route" and setting.option.java_type == "java.lang.String"
    if is_text and re.fullmatch(r"\w+\}?", value) and value.lower() not in ("true", "false"):
        message = f"route's option '{name}' must be true or false, not {quoted(value)}"
        yield Finding(setting.at, message, subject=name)


@also("invalid-value", only=["timer"])
def time_without_date(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    time = endpoint.value_of("time")
    is_plain = not endpoint.partial and not endpoint.value_of("pattern")
    if time and is_plain and _known(time) and not re.fullmatch(limits.TIMER_TIME, time.value):
        message = f"time must be written as yyyy-MM-dd HH:mm:ss, not {quoted(time.value)}"
        yield Finding(time, message, "for a time of day, use cron or quartz", subject="time")


@also("conflicting-options", only=["seda"])
def seda_options(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    consumers = endpoint.value_of("concurrentConsumers")
    count, most = _known(consumers), limits.MOST_SEDA_CONSUMERS
    is_limited = not endpoint.partial and not endpoint.value_of("limitConcurrentConsumers")
    if consumers and is_limited and re.fullmatch("[0-9]{1,9}", count) and int(count) > most:
        message = f"seda takes more than {most} consumers only with limitConcurrentConsumers=false"
        yield Finding(consumers, message, subject="concurrentConsumers")

    block, discard = map(endpoint.value_of, ("blockWhenFull", "discardWhenFull"))
    if discard and _known(block) == _known(discard) == "true":
        message = "seda takes 'blockWhenFull' or 'discardWhenFull', not both"
        yield Finding(discard, message, subject="discardWhenFull")


@also("conflicting-options", when=lambda component: "scheduler" in component.options)
def polling_options(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    if endpoint.endpoint.visit.step.name != "from" or endpoint.partial or endpoint.unknown:
        return

    for name, others in limits.NEEDING_A_COMPANION.items():
        given = endpoint.value_of(name)
        is_on = re.fullmatch("true|[1-9][0-9]*", _known(given))
        if given and is_on and not any(map(endpoint.value_of, others)):
            message = f"{endpoint.scheme} takes '{name}' only with {' or '.join(others)}"
            yield Finding(given, message, subject=name)

    lock = endpoint.value_of("readLock")
    is_local = endpoint.scheme == "file" and not endpoint.value_of("idempotentRepository")
    if lock and is_local and _known(lock) == "idempotent":
        message = "file takes 'readLock=idempotent' only with an 'idempotentRepository'"
        yield Finding(lock, message, subject="readLock")

    scheduler = endpoint.value_of("scheduler")
    nested = [it.name for it in endpoint.settings if it.option.name == "schedulerProperties"]
    if scheduler is None and (cron := [it for it in nested if it.value == "scheduler.cron"]):
        message = "the default scheduler has no option 'cron'"
        yield Finding(cron[0], message, "add scheduler=quartz", subject="scheduler")
    elif scheduler and _known(scheduler) == "quartz" and not nested:
        yield Finding(scheduler, "scheduler=quartz needs 'scheduler.cron'", subject="scheduler")


@also("invalid-simple", when=is_file_component)
def invalid_file_expression(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    if endpoint.endpoint.role is not Role.CONSUMER or endpoint.endpoint.dynamic:
        return

    for name in ("filterFile", "filterDirectory"):
        given = endpoint.value_of(name)
        if given and _known(given) and not re.search("^#|[%+]", given.value):
            for error in parse_simple(given.value, semantics.catalog, predicate=True).errors[:1]:
                message = f"{name} is a Simple predicate, in which {error.message}"
                yield Finding(error.place_in(given), message, error.suggestion, subject=name)

    order = endpoint.value_of("sortBy")
    for key in _known(order).split(";") if order and not re.search("^#|[%+]", order.value) else ():
        function = re.sub("^(?:reverse:)?(?:ignoreCase:)?", "", key.strip())
        written = function if "${" in function else f"${{{function}}}"
        if order and function and parse_simple(written, semantics.catalog).errors:
            message = f"sortBy takes a function such as file:name, not {quoted(function)}"
            yield Finding(order, message, subject="sortBy")


@also("unknown-option", only=["http", "https"])
def dropped_client_option(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    for setting in endpoint.settings:
        if meant := limits.DROPPED_HTTP_CLIENT_OPTIONS.get(name := setting.name.value):
            message = f"Camel 4 uses HttpClient 5, which has no option {quoted(name)}"
            yield Finding(setting.name, message, meant, subject=name)


@also("missing-key", only=["method"])
def script_without_text(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    is_script = visit.parent is not None and visit.parent.step.name == "script"
    if (
        is_script
        and not visit.file.is_compiled
        and semantics.release in behaviours.SCRIPT_NEEDS_TEXT
    ):
        message = f"script needs a language with a text in {semantics.camel}"
        yield Finding(visit.step.at, message, "use a bean step", subject="script")


@also("invalid-uri", only=["rest", *REST_VERBS])
def unclosed_path_parameter(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    path = visit.step.options.get("path")
    if path and (found := re.search(r"(?<!\{)\{\w+(?=/|$)", _known(path))):
        message = f"the path parameter {quoted(found[0])} has no closing brace"
        yield Finding(path.part(*found.span()), message, f"{found[0]}}}", level=Level.WARNING)


@also("conflicting-options")
def shared_names(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """Endpoints with different options may still stand for one queue or one trigger."""
    claims: dict[str, dict[str, Claim]] = {}
    for file in whole.with_steps:
        for address, variant, claim in _named_resources(file, semantics):
            claims.setdefault(address, {}).setdefault(variant, claim)

    groups = {address: list(each.values()) for address, each in claims.items() if len(each) > 1}
    for address, clash in clashes(groups, semantics):
        if address.startswith("seda:"):
            message = f"the queue {quoted(address)} has another size at {clash.other_place}"
        else:
            message = f"the trigger {quoted(address)} is also used at {clash.other_place}"
        related = ((clash.other, "the other endpoint"),)
        yield Finding(clash.at, message, level=clash.level, subject=address, related=related)


@per_file
def _named_resources(file: BoundFile, semantics: Semantics) -> list[tuple[str, str, Claim]]:
    found = []
    for endpoint in file.of_component("seda", "quartz"):
        path, visit, size = endpoint.uri.path, endpoint.endpoint.visit, endpoint.value_of("size")
        address = f"{endpoint.scheme}:{path.value}"
        if not _known(path) or endpoint.resolved.profile or endpoint.endpoint.dynamic:
            continue
        if endpoint.scheme == "quartz" and visit.step.name == "from":
            found.append((address, f"{file.name}:{visit.order}", (path, visit)))
        elif size and _known(size).isdigit() and not endpoint.value_of("lazyStartProducer"):
            found.append((address, size.value, (size, visit)))
    return found
