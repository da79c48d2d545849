"""A rule about a test for an HTTP status that the producer turns into an exception."""

from collections.abc import Iterator

from kit.routes.model import JAVA_CODE
from kit.routes.walk import Visit
from kit.semantics.conditions import condition_of
from kit.semantics.flow.analysis import flow_of
from kit.semantics.flow.components import may_be_configured
from kit.semantics.flow.layout import Layout, layout_of
from kit.semantics.flow.names import Presence
from kit.semantics.flow.uses import written_uses
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, bound_file
from kit.validation.report import Level
from kit.validation.rule import Finding, rule

_STATUS = "CamelHttpResponseCode"
_OPTIONS = ("throwExceptionOnFailure", "okStatusCodeRange")


@rule("thrown-http-status", Level.WARNING)
def thrown_http_status(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A branch tests for a status such as 404, but the HTTP producer throws on that status.

    ```yaml wrong
    - from:
        uri: direct:find
        steps:
          - to: https://shop.example.org/orders/7
          - filter:
              simple: ${header.CamelHttpResponseCode} == 404
              steps: [setBody: {constant: None}]
    ```
    ```yaml right
    - from:
        uri: direct:find
        steps:
          - to: https://shop.example.org/orders/7?throwExceptionOnFailure=false
          - filter:
              simple: ${header.CamelHttpResponseCode} == 404
              steps: [setBody: {constant: None}]
    ```
    """
    for use in (each for each in written_uses(file, semantics) if each.name.value == _STATUS):
        tested = _failure_tested(use.visit, layout_of(file, semantics))
        flow = flow_of(file, semantics)
        status = flow.before(use.visit).headers.get(_STATUS)
        is_of_call = status.presence is Presence.SET and status.is_from_component
        call = flow.step_of(status.value.cause) if tested and is_of_call else None
        if call and _always_throws(call, semantics):
            message = f"no message gets here with the status {tested}, because the call throws"
            advice = "add throwExceptionOnFailure=false to the endpoint"
            related = flow.related(status.value.cause)
            yield Finding(use.name, message, advice, subject=tested, related=related)


def _failure_tested(language: Visit, layout: Layout) -> str | None:
    """Returns the status of a failure that the branch around the expression is for."""
    branch = language.parent
    if branch and branch.step.name == JAVA_CODE:
        branch = branch.parent
    is_test = branch and branch.step.name in ("when", "filter")
    condition = condition_of(branch, layout) if branch and is_test else None
    if condition is None or condition.operator not in ("==", ">", ">="):
        return None
    status = condition.right
    return status if status.isdecimal() and len(status) == 3 and status >= "300" else None


def _always_throws(call: Visit, semantics: Semantics) -> bool:
    """Whether the call throws on a failure, and nothing lets the message go on after that."""
    endpoints = layout_of(bound_file(call.file, semantics), semantics).endpoints(call)
    is_set = any(
        each.partial or each.value_of(option) or may_be_configured(semantics, each.scheme, option)
        for each in endpoints
        for option in _OPTIONS
    )
    around: Visit | None = call
    while around and around.step.name not in ("doTry", "circuitBreaker"):
        around = around.parent
    is_aggregated = "aggregateOnException" in call.step.options
    return not (is_set or around or is_aggregated or semantics.facts.has_name("continued"))
