"""The rule about a test for null on the rows of a query."""

import re
from collections.abc import Iterator

from kit.routes.model import JAVA_CODE
from kit.routes.walk import Visit
from kit.semantics.flow.analysis import flow_at
from kit.semantics.model import Semantics
from kit.validation.report import Level
from kit.validation.rule import Finding, rule

_NULL_TEST = re.compile(r"\s*\$\{body\} [!=]= (null|\$\{null\})\s*")


@rule("never-null", Level.WARNING, only=["when", "filter", "validate"])
def never_null(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """The rows of a query are tested for null, but a query that finds nothing gives an empty List.

    ```yaml wrong
    - from:
        uri: direct:check
        steps:
          - to: sql:select code from voucher
          - filter: {simple: "${body} == null", steps: [log: None found]}
    ```
    ```yaml right
    - from:
        uri: direct:check
        steps:
          - to: sql:select code from voucher
          - filter: {simple: "${body.size()} == 0", steps: [log: None found]}
    ```
    """
    predicate = visit.step.children[0] if visit.step.children else None
    if predicate is None or visit.disabled:
        return
    is_code = predicate.name == JAVA_CODE and len(predicate.children) == 1
    text = (predicate.children[0] if is_code else predicate).value
    if text is None or not (
        text.value == "${body}" if is_code else _NULL_TEST.fullmatch(text.value)
    ):
        return

    flow = flow_at(visit, semantics)
    body = flow.before(visit).body
    source = flow.step_of(body.cause) if body.type.name == "java.util.ArrayList" else None
    if (
        source
        and source.step.name in ("to", "toD")
        and (not is_code or _tests_null(visit, semantics))
    ):
        message = "the body is a List of rows, which is empty and not null if the query finds none"
        advice = "test ${body.size()} == 0, or use outputType=SelectOne"
        yield Finding(
            predicate.at, message, advice, subject="body", related=flow.related(body.cause)
        )


def _tests_null(visit: Visit, semantics: Semantics) -> bool:
    from kit.routes.java_code.steps import calls_at
    from kit.semantics.java_types.file_code import read_code

    calls = read_code(calls_at, visit.step.children[0].at, semantics)
    return calls in (("body", "isNull"), ("body", "isNotNull"))
