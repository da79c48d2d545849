"""Rules about a message that goes to a queue: the wait for a reply, and headers that it loses."""

from collections.abc import Iterator

from kit.catalog_data.message_effects import DROPPED_BY_JMS, FILTERING_QUEUES, QUEUES
from kit.routes.effects import Part
from kit.routes.model import REST_VERBS
from kit.routes.walk import Role, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import flow_at
from kit.semantics.flow.components import is_switched_on
from kit.semantics.flow.layout import Layout, layout_of
from kit.semantics.flow.state import State
from kit.semantics.flow.uses import uses_in
from kit.semantics.flow.values import UNKNOWN, shown_types
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, bound_file
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule
from kit.workspace.query_group import memoised

_ABOUT_REPLIES = ("exchangePattern", "replyTo", "replyToType", "requestTimeout", "replyTimeout")
_KEEPING_THE_BODY = (
    "setHeader",
    "setHeaders",
    "setProperty",
    "removeHeader",
    "removeHeaders",
    "log",
)


@rule("unwanted-reply", Level.WARNING, only=QUEUES)
def unwanted_reply(producer: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A route sends an HTTP request on to a queue, and so waits for a reply that it doesn't use.

    The exchange of an HTTP consumer is InOut. If the queue's reader sends no reply, the caller gets
    an error when the producer's timeout has passed. kit reports a topic, and a queue whose reply
    the next steps throw away. It is silent if the endpoint says anything about replies.

    ```yaml wrong
    - from:
        uri: platform-http:/repairs
        steps:
          - to: jms:queue:repairs
          - setBody: {constant: Queued}
    ```
    ```yaml right
    - from:
        uri: platform-http:/repairs
        steps:
          - to: {uri: "jms:queue:repairs", pattern: InOnly}
          - setBody: {constant: Queued}
    ```
    """
    visit = producer.endpoint.visit
    if visit.step.name not in ("to", "toD") or "pattern" in visit.step.options:
        return
    flow = flow_at(visit, semantics)
    pattern = flow.before(visit).pattern
    origin = flow.step_of(pattern.cause) if pattern.constant == "InOut" else None
    is_request = origin is not None and origin.step.name in ("from", *REST_VERBS)
    if not is_request and not _answers_a_caller(visit, flow.before(visit)):
        return
    if any(map(producer.value_of, _ABOUT_REPLIES)) or is_switched_on(
        producer, "disableReplyTo", semantics
    ):
        return

    layout = layout_of(bound_file(visit.file, semantics), semantics)
    is_topic = is_request and producer.uri.path.value.startswith("topic:")
    is_unused = is_topic or _is_thrown_away(visit, layout)
    # A route of the application replies by itself.
    if is_unused and _destination(producer) not in _consumed(semantics):
        message = f"the exchange is InOut, so {producer.scheme} fails unless it gets a reply"
        if not is_request:
            message = f"{producer.scheme} waits for a reply too, if the route's caller does"
        advice = "set the pattern of this step to InOnly"
        related = flow.related(pattern.cause)
        yield Finding(
            producer.uri.scheme, message, advice, subject=producer.scheme, related=related
        )


@also("ignored-header", only=FILTERING_QUEUES)
def header_that_jms_drops(producer: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """Mirrors JmsBinding.getValidJMSHeaderValue, which keeps only text, numbers and the like."""
    visit = producer.endpoint.visit
    if producer.endpoint.role is not Role.PRODUCER or producer.value_of("transferExchange"):
        return
    flow = flow_at(visit, semantics)
    for header in flow.before(visit).headers.present():
        types = header.value.types
        is_dropped = types and all(each.name.startswith(DROPPED_BY_JMS) for each in types)
        if is_dropped and header.name.lower() in _headers_read(semantics, _destination(producer)):
            message = f"{producer.scheme} drops the header {quoted(header.name)}, "
            message += f"because it is {shown_types(header.value)}"
            related = flow.related(header.value.cause)
            yield Finding(
                producer.uri.scheme, message, "set it as text", subject=header.name, related=related
            )


def _answers_a_caller(visit: Visit, state: State) -> bool:
    """Whether only code calls the route, and the route's last step makes an answer for it."""
    first, *_, last = visit.route.children if visit.route else (visit.step, visit.step)
    uri = first.options.get("uri")
    is_entry = uri is not None and uri.value.startswith("direct:") and state.pattern == UNKNOWN
    return is_entry and not state.is_called and last.name in ("setBody", "transform")


def _is_thrown_away(producer: Visit, layout: Layout) -> bool:
    """Whether the next steps replace the body without reading it, or answer 202 Accepted."""
    steps = layout.steps(producer.parent) if producer.parent else []
    for visit in (each for each in steps if each.order > producer.order):
        language = layout.language(visit)
        text = language.step.value.value if language and language.step.value else ""
        text += layout.option(visit, "message") or ""
        is_plain = language is not None and language.step.name in ("constant", "simple")
        if visit.step.name in ("setBody", "transform"):
            return is_plain and "body" not in text
        if layout.option(visit, "name") == "CamelHttpResponseCode" and text in ("202", "204"):
            return True
        if (
            visit.step.name not in _KEEPING_THE_BODY
            or "body" in text
            or (language and not is_plain)
        ):
            return False
    return False


def _destination(endpoint: BoundEndpoint) -> str:
    return endpoint.uri.path.value.removeprefix("queue:")


@memoised
def _consumed(semantics: Semantics) -> frozenset[str]:
    """Returns the destinations whose readers reply."""
    readers = (each for _, each in _readers(semantics) if not each.value_of("disableReplyTo"))
    return frozenset(map(_destination, readers))


@memoised
def _headers_read(semantics: Semantics, destination: str) -> frozenset[str]:
    """Returns the headers, in lower case, that the destination's routes read."""
    return frozenset(
        use.name.value.lower()
        for file, reader in _readers(semantics)
        if _destination(reader) == destination
        for use in uses_in(file, semantics)
        if use.part is Part.HEADER and use.visit.route is reader.endpoint.visit.route
    )


def _readers(semantics: Semantics) -> Iterator[tuple[BoundFile, BoundEndpoint]]:
    for file in (bound_file(each, semantics) for each in semantics.contents.files):
        for each in file.of_component(*QUEUES):
            if each.endpoint.role is Role.CONSUMER and not semantics.in_tests(each.endpoint.uri):
                yield file, each
