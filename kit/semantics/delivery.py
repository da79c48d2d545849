"""Whether a message that is sent to `direct:` or `seda:` needs a consumer."""

from fnmatch import fnmatchcase

from kit.catalog_data.schemes import NAMES_WITHOUT_BRACES
from kit.routes.walk import Role, Visit, is_set_to
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.route_loading import is_never_loaded
from kit.semantics.whole_application import bound_file, whole_application
from kit.sources.text import COMPUTED, Text
from kit.workspace.query_group import memoised

# Each of these can keep a message from the endpoint, or let it pass with no consumer.
_SPARING_OPTIONS = ("direct.failIfNoConsumers", "camel.component.stub")
_SPARING_NAMES = ("kipSendToOriginal", "setFailIfNoConsumers", "AdviceWith", "EndpointStrategy")


def must_arrive(endpoint: BoundEndpoint, name: Text, semantics: Semantics) -> bool:
    visit = endpoint.endpoint.visit
    if endpoint.endpoint.role is not Role.PRODUCER or COMPUTED in name.value:
        return False
    # Tests add consumers as they go, and a template's user brings its own.
    is_open = visit.template or visit.disabled or semantics.in_tests(name)
    return not (
        is_open or endpoint.value_of("failIfNoConsumers") or _is_skipped(endpoint, semantics)
    )


def may_be_readdressed(endpoint: BoundEndpoint, semantics: Semantics) -> bool:
    """Whether a header, an interceptor, a test or a template's user may replace the address."""
    visit, facts = endpoint.endpoint.visit, semantics.facts
    name = endpoint.component.name if endpoint.component else ""
    overrides = (*NAMES_WITHOUT_BRACES.get(name, ()), "kipSendToOriginal")
    is_open = visit.disabled or visit.template or semantics.in_tests(visit.step.at)
    return bool(is_open) or facts.uses_name(*overrides) or facts.has_text(*overrides)


def _is_skipped(endpoint: BoundEndpoint, semantics: Semantics) -> bool:
    """Whether an interceptor of the same file may take the endpoint's place."""
    file = bound_file(endpoint.endpoint.visit.file, semantics)
    steps = (each.step for each in file.named("interceptSendToEndpoint"))
    skipping = (it for it in steps if is_set_to(it, "skipSendToOriginalEndpoint", "true"))
    patterns = (
        it.options["uri"].value.replace("://", ":") for it in skipping if "uri" in it.options
    )
    address = f"{endpoint.scheme}:{endpoint.uri.path.value}"
    return any(fnmatchcase(address, each) for each in patterns)


def fails_without_consumer(endpoint: BoundEndpoint, semantics: Semantics) -> bool:
    """Whether each message that reaches this step fails if the endpoint has no consumer."""
    visit = endpoint.endpoint.visit
    # Code outside the routes may send to another Camel context, or never run.
    is_step = endpoint.scheme == "direct" and visit.parent is not None
    return is_step and needs_direct_consumers(visit, semantics)


def needs_direct_consumers(visit: Visit, semantics: Semantics) -> bool:
    """Whether the step runs, and nothing spares it from a `direct:` endpoint with no consumer."""
    facts = semantics.facts
    return not (
        facts.sets_option(*_SPARING_OPTIONS)
        or facts.uses_name(*_SPARING_NAMES)
        or _has_consumer_by_reference(semantics)
        or _is_switched_by_property(visit)
        or is_never_loaded(semantics, visit.file)
    )


def _is_switched_by_property(visit: Visit) -> bool:
    """Whether the step is in a branch that the settings alone can switch off for every message."""
    enclosing = visit.parent
    while enclosing:
        if enclosing.step.name in ("when", "filter"):
            predicates = (each.value.value for each in enclosing.step.children if each.value)
            if any("{{" in each and "${" not in each for each in predicates):
                return True
        enclosing = enclosing.parent
    return False


@memoised
def _has_consumer_by_reference(semantics: Semantics) -> bool:
    endpoints = semantics.once(whole_application).of_component("ref")
    return any(each.endpoint.role is Role.CONSUMER for each in endpoints)
