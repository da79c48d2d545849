"""Rules about `direct:` routes that exist, but that can't be used as they are."""

import re
from collections.abc import Iterator

from kit.routes.model import REST_VERBS
from kit.routes.walk import Role, Visit, is_set_to
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.builder_runs import BuilderRuns
from kit.semantics.delivery import fails_without_consumer, must_arrive
from kit.semantics.flow.layout import layout_of
from kit.semantics.links import name_in_memory
from kit.semantics.model import Semantics
from kit.semantics.step_content import inlines_routes
from kit.semantics.templates import Templates
from kit.semantics.whole_application import BoundFile, WholeApplication, part_with, per_file
from kit.sources.text import COMPUTED, Text
from kit.validation.clashes import Claim, clashes
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted
from kit.workspace.query_group import memoised

_STARTERS = ("startRoute", "startAllRoutes", "RouteController", "RoutePolicy", "routePolicy")


def _is_rest_target(visit: Visit) -> bool:
    parent = visit.parent.step.name if visit.parent and visit.step.name == "to" else ""
    return visit.step.name in REST_VERBS or parent in REST_VERBS


@per_file
def _by_name(file: BoundFile, semantics: Semantics) -> dict[str, list[BoundEndpoint]]:
    found: dict[str, list[BoundEndpoint]] = {}
    for each in file.of_component("direct"):
        name = name_in_memory(each)
        if name and COMPUTED not in name.value and not each.resolved.profile:
            found.setdefault(name.value, []).append(each)
    return found


def _named(name: str, whole: WholeApplication, semantics: Semantics) -> list[BoundEndpoint]:
    return [each for file in whole.with_steps for each in _by_name(file, semantics).get(name, ())]


def _senders(
    same: list[BoundEndpoint], semantics: Semantics
) -> Iterator[tuple[BoundEndpoint, Text]]:
    for each in same:
        if (name := name_in_memory(each)) and must_arrive(each, name, semantics):
            yield each, name


@also("no-consumer")
def inlined_consumer(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """DefaultModel moves the steps of a REST verb's `direct:` route into the verb's own route."""
    by_name: dict[str, list[BoundEndpoint]] = {name: [] for name in _rest_targets(semantics)}
    for file in whole.with_steps if by_name else ():
        named = _by_name(file, semantics)
        for name in filter(by_name.__contains__, named):
            by_name[name] += named[name]
    for same in by_name.values():
        yield from _left_without_consumer(same, semantics) if len(same) > 2 else ()


@memoised
def _rest_targets(semantics: Semantics) -> list[str]:
    """Returns the `direct:` names that REST verbs send to."""
    return [
        name
        for file in part_with(semantics, REST_VERBS).files
        for name, same in _by_name(file, semantics).items()
        if any(_is_rest_target(each.endpoint.visit) for each in same)
    ]


def _left_without_consumer(same: list[BoundEndpoint], semantics: Semantics) -> Iterator[Finding]:
    consumers = [each.endpoint for each in same if each.endpoint.role is Role.CONSUMER]
    targets = (each.endpoint for each in same if _is_rest_target(each.endpoint.visit))
    target = (
        next((it for it in targets if it.uri.value == consumers[0].uri.value), None)
        if consumers
        else None
    )
    if target is None or len(consumers) != 1 or consumers[0].visit.template:
        return
    verb, route = target.visit, consumers[0].visit
    if verb.disabled or semantics.in_tests(verb.step.at) or not inlines_routes(verb, semantics):
        return

    for sender, name in _senders(same, semantics):
        runs, visit = semantics.once(BuilderRuns), sender.endpoint.visit
        if not _is_rest_target(visit):
            is_together = runs.are_together(verb, route) and runs.are_together(verb, visit)
            is_certain = is_together and fails_without_consumer(sender, semantics)
            address = f"direct:{name.value}"
            yield Finding(
                name,
                f"Camel inlines {quoted(address)} into a REST verb, so it has no consumer",
                "give the verb a direct: route of its own, or set inlineRoutes to false",
                level=Level.ERROR if is_certain else Level.WARNING,
                subject=address,
                related=((target.uri, "the REST verb takes the route"),),
            )


@also("no-consumer")
def consumer_that_never_starts(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    for route in whole.with_option("autoStartup"):
        uris = (it.options.get("uri") for it in route.step.children if it.name == "from")
        uri = next(filter(None, uris), None)
        if uri is None or not uri.value.startswith("direct:"):
            continue
        if not is_set_to(route.step, "autoStartup", "false") or _may_be_started(whole, semantics):
            continue

        same = _named(uri.value.removeprefix("direct:").partition("?")[0], whole, semantics)
        if sum(each.endpoint.role is Role.CONSUMER for each in same) == 1:
            message = f"the route from {quoted(uri.value)} is off, and nothing starts it"
            related = ((route.step.options["autoStartup"], "the route doesn't start"),)
            for _, at in _senders(same, semantics):
                yield Finding(at, message, level=Level.WARNING, subject=uri.value, related=related)


def _may_be_started(whole: WholeApplication, semantics: Semantics) -> bool:
    return bool(whole.of_component("controlbus")) or semantics.facts.uses_name(*_STARTERS)


@also("wrong-side")
def polled_route(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for poll in file.named("poll", "pollEnrich"):
        for polled in layout_of(file, semantics).endpoints(poll):
            name = name_in_memory(polled) if polled.scheme == "direct" else None
            same = _by_name(file, semantics).get(name.value, ()) if name else ()
            if name and any(each.endpoint.visit.step.name == "from" for each in same):
                message = f"{poll.step.name} consumes, but a route already consumes from here"
                level = Level.WARNING if poll.disabled else None
                yield Finding(name, message, "use enrich", level=level, subject=name.value)


@also("duplicate-consumer")
def template_with_one_consumer(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """Each route that is made of a template consumes from its `from`."""
    uses: dict[str, list[Claim]] = {}
    for visit in whole.named("templatedRoute"):
        name = visit.step.options.get("routeTemplateRef")
        if name and COMPUTED not in name.value:
            uses.setdefault(name.value, []).append((name, visit))

    for template_id, clash in clashes(uses, semantics):
        templates = semantics.once(Templates).meant_by(clash.at)
        routes = [it for each in templates for it in each.children if it.name == "route"]
        inputs = (it for each in routes for it in each.children if it.name == "from")
        uri = next((it.options.get("uri") for it in inputs if not it.parameters), None)
        # A route replaces an earlier one of the same id.
        ids = [
            it.step.options["routeId"].value
            for _, it in uses[template_id]
            if "routeId" in it.step.options
        ]
        is_replaced = len(set(ids)) < len(ids) or any("id" in each.options for each in routes)
        if (
            uri
            and len(routes) == 1
            and not is_replaced
            and re.fullmatch(r"direct:[\w.-]+", uri.value)
        ):
            message = (
                f"the template {quoted(template_id)} always consumes from {quoted(uri.value)},"
                f" and is also used at {clash.other_place}"
            )
            related = ((uri, "this has no parameter"),)
            yield Finding(clash.at, message, level=clash.level, subject=uri.value, related=related)
