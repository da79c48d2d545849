"""Rules about XML that a route writes itself, and that a later step can't take."""

from collections.abc import Iterator

from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import FileFlow, flow_at, flow_of
from kit.semantics.flow.assumed import may_fail_on_purpose
from kit.semantics.flow.body_needs import needs_in
from kit.semantics.flow.state import State
from kit.semantics.java_types.syntaxes import Syntax
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.semantics.xml_resources import resource_of
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule


@rule("invalid-xml-body", Level.ERROR)
def invalid_xml_body(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A route writes XML that is not well-formed, or that doesn't fit the schema of a `validator`.

    kit checks the elements and attributes that the route spells out, and not their values.

    ```yaml wrong
    - from:
        uri: direct:orders
        steps:
          - setBody: {simple: "<order><id>${body}</order>"}
          - setHeader: {name: id, xpath: /order/id}
    ```
    ```yaml right
    - from:
        uri: direct:orders
        steps:
          - setBody: {simple: "<order><id>${body}</id></order>"}
          - setHeader: {name: id, xpath: /order/id}
    ```
    """
    flow = flow_of(file, semantics)
    for need in needs_in(file, semantics):
        state = flow.before(need.visit)
        if need.syntax is not Syntax.XML or not (text := _xml_of(state, need.visit, semantics)):
            continue
        from kit.semantics.xml_templates import syntax_error

        if cause := syntax_error(text):
            message = f"{need.subject} can't read the body, which is not well-formed XML: {cause}"
            yield _finding(need.at, message, state, flow)


@also("invalid-xml-body", only=["validator"])
def refused_by_the_schema(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    visit = endpoint.endpoint.visit
    if visit.disabled or endpoint.partial or len(endpoint.settings) > 1:
        return
    flow = flow_at(visit, semantics)
    state = flow.before(visit)
    if (text := _xml_of(state, visit, semantics)) and (path := resource_of(endpoint, semantics)):
        from kit.semantics.xml_templates import schema_violation

        if cause := schema_violation(text, semantics.application.workspace, path):
            message = f"the body doesn't fit {quoted(path.name)}: {cause}"
            yield _finding(visit.step.at, message, state, flow)


def _xml_of(state: State, visit: Visit, semantics: Semantics) -> str | None:
    body = state.body
    is_meant = body.syntax is Syntax.XML and not may_fail_on_purpose(body, visit, semantics)
    return body.text if is_meant else None


def _finding(at: Text, message: str, state: State, flow: FileFlow) -> Finding:
    level = None if state.is_certain(state.body) else Level.WARNING
    return Finding(at, message, level=level, related=flow.related(state.body.cause))
