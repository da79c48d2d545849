"""A rule about a body that is a stream, where stream caching is off."""

from collections.abc import Iterator

from kit.routes.walk import Visit, is_set_to
from kit.semantics.flow.analysis import FileFlow, flow_of
from kit.semantics.flow.layout import layout_of
from kit.semantics.flow.streams import reads_body
from kit.semantics.flow.values import Value
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, bound_file
from kit.sources.text import Text
from kit.spellings import folded
from kit.validation.report import Level
from kit.validation.rule import Finding, rule
from kit.workspace.query_group import memoised


@rule("stream-read-twice", Level.WARNING)
def stream_read_twice(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """Two steps read a body that is a stream, and stream caching is off. The second gets nothing.

    ```yaml wrong
    - route:
        streamCache: false
        from:
          uri: direct:store
          steps:
            - convertBodyTo: {type: java.io.InputStream}
            - log: Storing ${body}
            - to: file:out
    ```
    ```yaml right
    - route:
        streamCache: false
        from:
          uri: direct:store
          steps:
            - convertBodyTo: {type: String}
            - log: Storing ${body}
            - to: file:out
    ```
    """
    flow, layout = flow_of(file, semantics), layout_of(file, semantics)
    reported = set()
    for visit in filter(flow.is_reached, file.visits):
        body = flow.before(visit).body
        is_last = (
            visit.parent
            and visit.parent.step is visit.route
            and visit.step is visit.route.children[-1]
        )
        after = flow.after(visit) if is_last else None
        if body.read_at and reads_body(layout, visit):
            at, message = visit.step.at, "this step reads a stream that is already empty"
        elif (
            after
            and after.body.read_at
            and after.pattern.constant == "InOut"
            and not after.is_called
        ):
            body, at, message = (
                after.body,
                visit.step.at,
                "the reply is a stream that is already empty",
            )
        else:
            continue

        switch = _switched_off(body, visit, flow, semantics)
        if switch and body.read_at not in reported:
            reported.add(body.read_at)
            related = (*flow.related(body.read_at), (switch, "stream caching is switched off here"))
            advice = "convert the body to String or byte[] first, or switch stream caching on"
            yield Finding(at, message, advice, subject=visit.step.name, related=related)


def _switched_off(body: Value, visit: Visit, flow: FileFlow, semantics: Semantics) -> Text | None:
    """Returns the setting that keeps the stream from being cached, in the routes that it passes."""
    origin = flow.step_of(body.cause)
    steps = (each for each in (origin, flow.step_of(body.read_at), visit) if each)
    routes = [each.route for each in steps if each.route]
    if any(
        "streamCache" in each.options and not is_set_to(each, "streamCache", "false")
        for each in routes
    ):
        return None
    if routes and all("streamCache" in each.options for each in routes):
        return routes[0].options["streamCache"]

    if origin:
        for endpoint in layout_of(bound_file(origin.file, semantics), semantics).endpoints(origin):
            switch = endpoint.value_of("disableStreamCache")
            if switch and switch.value == "true" and endpoint.scheme in ("http", "https"):
                return switch
    if visit.camel_context and is_set_to(visit.camel_context, "streamCache", "false"):
        return visit.camel_context.options["streamCache"]
    return _switched_off_in_properties(semantics)


@memoised
def _switched_off_in_properties(semantics: Semantics) -> Text | None:
    entries = [
        each
        for each in semantics.properties.entries()
        if folded(each.key.value).endswith(".streamcachingenabled")
        and not semantics.in_tests(each.key)
    ]
    is_off = entries and all(each.value.value.lower() == "false" for each in entries)
    return entries[0].key if is_off else None
