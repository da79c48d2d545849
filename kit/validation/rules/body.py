"""Rules about steps that expect a different body from the one that the route has there."""

from collections.abc import Iterator

from kit.class_path.java_type import NULL
from kit.routes.effects import Part
from kit.semantics.flow.analysis import flow_of
from kit.semantics.flow.assumed import noun_of, value_read
from kit.semantics.flow.body_needs import Need, OnNull, needs_in
from kit.semantics.flow.numbers import is_no_number
from kit.semantics.flow.values import Value
from kit.semantics.java_types.converters import Convertibility, convertibility
from kit.semantics.java_types.type_system import Family, TypeSystem, described, not_null
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.validation.report import Level
from kit.validation.rule import Finding, rule


@rule("empty-body", Level.WARNING)
def empty_body(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A step reads the body, but the body is null, as it is after a timer or a GET.

    It is an error if the step then fails, as `unmarshal`, a `file` producer or a call on the
    result of `getBody()` does.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - log: Order ${body[id]}
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - to: https://shop.example.org/orders/latest
          - unmarshal: {json: {}}
          - log: Order ${body[id]}
    ```
    """
    flow = flow_of(file, semantics)
    for need in needs_in(file, semantics):
        state = flow.before(need.visit)
        if need.on_null is not OnNull.PASSES and state.body.types == (NULL,):
            # A client can send a body even with a GET.
            fails = need.on_null is OnNull.FAILS and not state.body.is_sent
            message = f"the body is null here, but {need.subject} needs one"
            level = Level.ERROR if fails and state.is_certain(state.body) else None
            related = flow.related(state.body.cause)
            yield Finding(need.at, message, level=level, subject=need.subject, related=related)


@rule("wrong-body-type", Level.ERROR)
def wrong_body_type(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A step or the project's code needs a type of body that Camel can't convert the body to.

    This covers producers such as `file` and `http`, XPath and XSLT, `unmarshal`, `marshal`,
    `convertBodyTo`, a bean's parameters, `getBody(Order.class)` and casts. kit looks for a type
    converter in the project and in its jars. Without the jars, this is a warning.

    ```yaml wrong
    - from:
        uri: direct:orders
        steps:
          - unmarshal: {json: {}}
          - to: file:out
    ```
    ```yaml right
    - from:
        uri: direct:orders
        steps:
          - unmarshal: {json: {}}
          - marshal: {json: {}}
          - to: file:out
    ```
    """
    flow = flow_of(file, semantics)
    for need in needs_in(file, semantics):
        state = flow.before(need.visit)
        body = value_read(state, Part.BODY, "", need.visit, semantics)
        if body.types and (mismatch := _mismatch(need, body, semantics)):
            message, advice, fails = mismatch
            level = (
                None if fails and state.is_certain(body) and not body.is_unseen else Level.WARNING
            )
            related = flow.related(state.body.cause)
            yield Finding(need.at, message, advice, None, level, need.subject, related=related)


def _mismatch(need: Need, body: Value, semantics: Semantics) -> tuple[str, str | None, bool] | None:
    types = TypeSystem(semantics, need.at)
    if need.syntax and body.syntax not in (None, need.syntax):
        message = f"the body is {body.syntax}, but {need.subject} needs {need.syntax}"
        return message, "do this before the body is replaced, or convert it", need.is_certain

    # The text may be a secret, so the message doesn't quote it.
    if need.targets and is_no_number(body, need.targets[0], need.visit, semantics):
        return f"the body is text that is not a number, so {need.subject} fails", None, True

    if NULL in body.types and need.on_null is OnNull.PASSES:
        return None
    given = need.items(not_null(body.types), types)
    verdicts = {convertibility(given, each, types) for each in need.targets}
    if not verdicts or Convertibility.POSSIBLE in verdicts:
        return None

    is_parsed = not {types.family(each.name) for each in given} & {Family.TEXT, Family.BINARY}
    noun = (
        noun_of(body, Part.BODY, "") if given == not_null(body.types) else "each item of the body"
    )
    is_certain = need.is_certain and verdicts == {Convertibility.IMPOSSIBLE}
    if need.visit.step.name == "unmarshal" and is_parsed:
        return (
            f"the body is already {described(given)}",
            "remove this step, or marshal it first",
            is_certain,
        )
    advice = need.advice or ("marshal it first" if is_parsed else "unmarshal it first")
    return f"{noun} is {described(given)}, which {need.subject} can't take", advice, is_certain
