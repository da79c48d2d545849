"""Rules about a header, an exchange property or a variable that the message doesn't have."""

import re
from collections.abc import Iterator
from pathlib import Path

from kit.catalog_data.constants import as_camel_reads
from kit.catalog_data.message_effects import STEERING_HEADERS
from kit.routes.effects import Part
from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow import notes
from kit.semantics.flow.analysis import flow_of, state_before
from kit.semantics.flow.code import code_effect
from kit.semantics.flow.mentions import count_setters, is_read_by_a_step
from kit.semantics.flow.missing import Missing, Reason, missing_in
from kit.semantics.flow.names import ABSENT, Others
from kit.semantics.flow.state import NOUNS
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.sources.source import UnreadableError
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule


@rule("mixed-up-scope", Level.WARNING)
def mixed_up_scope(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A route sets a header, a property or a variable, and then reads it as one of the other two.

    Reading a property with `${header.name}` is not reported, because Camel falls back on the
    property. `getHeader` in code and `:#name` in SQL don't.

    ```yaml wrong
    - from:
        uri: direct:price
        steps:
          - setVariable: {name: currency, constant: EUR}
          - log: In ${header.currency}
    ```
    ```yaml right
    - from:
        uri: direct:price
        steps:
          - setVariable: {name: currency, constant: EUR}
          - log: In ${variable.currency}
    ```
    """
    for each in _missing(file, semantics, Reason.OTHER_PART):
        name, wanted = each.use.name.value, each.use.part
        message = f"{quoted(name)} is read as {_a(wanted)}, but set as {_a(each.part)}"
        is_in_simple = each.use.name.whole is not None and Part.BODY not in each.use.also_in
        advice = f"use {each.part}.{name}" if is_in_simple else f"set it as {_a(wanted)}"
        if each.use.is_in_code and name.startswith("Camel"):
            advice = f"read it as {_a(each.part)}"
        yield _finding(each, message, advice, file, semantics)


@also("mixed-up-scope", only=["setProperty", "setVariable"])
def header_set_as_something_else(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A component takes its instructions, such as `CamelHttpMethod`, only from the headers."""
    written = visit.step.options.get("name")
    name = as_camel_reads(written.value, semantics.catalog) if written else ""
    if not written or name not in STEERING_HEADERS:
        return
    part = Part.PROPERTY if visit.step.name == "setProperty" else Part.VARIABLE
    # A route may keep a header's value aside, and set it again later.
    is_kept = count_setters(semantics, Part.HEADER, name) > 0
    language = visit.step.children[0] if visit.step.children else None
    is_new = language and language.value and name not in language.value.value
    if is_new and not is_kept and not is_read_by_a_step(semantics, part, name):
        message = f"Camel reads {quoted(name)} only as a header, but it is set as {_a(part)}"
        yield Finding(written, message, "use setHeader", subject=name)


@rule("never-set", Level.WARNING)
def never_set(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A step needs a header, a property or a variable that nothing sets on the way to it.

    A sender may give a message any header. So after a consumer such as `kafka`, a header is only
    reported if nothing in the application sets it and the message has a very similar one. It is
    an error if the step fails without the value, as `aggregate` does without its correlation key,
    and `sql` without a parameter.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: orderId, constant: "7"}
          - log: Order ${header.order_id}
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: orderId, constant: "7"}
          - log: Order ${header.orderId}
    ```
    """
    for each in _missing(
        file, semantics, Reason.NEVER_SET, Reason.OTHER_NAME, Reason.FIELD, Reason.ROWS
    ):
        message = f"nothing sets the {_named(each)} before this step"
        advice = None
        if each.reason is Reason.OTHER_NAME:
            is_same_part = each.part in (each.use.part, *each.use.also_in)
            advice = each.entry.name if is_same_part else f"{each.part}.{each.entry.name}"
        elif each.reason is Reason.FIELD:
            message += ": the body has such a field, but it is not a Map"
            advice = f":#${{body.{each.use.name.value}}}"
        elif each.reason is Reason.ROWS:
            message += ": the body is a List of rows"
            advice = "split it first, or add batch=true"
        elif each.entry.value.cause:
            message += f": {each.entry.value.cause.note}"
        yield _finding(each, message, advice, file, semantics)


@rule("read-after-removal", Level.WARNING)
def read_after_removal(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A step needs a header, a property or a variable that an earlier step has removed.

    `getOut()` in a processor drops all headers too: use `getMessage()` instead.

    ```yaml wrong
    - from:
        uri: platform-http:/orders/{id}
        steps:
          - removeHeaders: {pattern: "*"}
          - toD: https://shop.example.org/orders/${header.id}
    ```
    ```yaml right
    - from:
        uri: platform-http:/orders/{id}
        steps:
          - removeHeaders: {pattern: "*", excludePattern: id}
          - toD: https://shop.example.org/orders/${header.id}
    ```
    """
    for each in _missing(file, semantics, Reason.REMOVED):
        advice = "exclude it from the removal, or remove it later"
        message, cause = f"the {_named(each)} has been removed", each.entry.value.cause
        if cause and cause.note.endswith(notes.NEW_MESSAGE):
            message, advice = (
                f"the {_named(each)} is gone: {cause.note}",
                "use an exchange property",
            )
        yield _finding(each, message, advice, file, semantics)


@rule("lost-value", Level.WARNING)
def lost_value(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A step needs a header, a property or a variable that was set only on a copy of the message.

    `split`, `multicast`, `recipientList`, `wireTap`, `aggregate` and a one-way `seda` work on
    copies. What their steps set doesn't reach the steps after them, or a sibling branch.

    ```yaml wrong
    - from:
        uri: direct:lines
        steps:
          - split:
              tokenize: ","
              steps: [setProperty: {name: last, simple: "${body}"}]
          - log: Ended with ${exchangeProperty.last}
    ```
    ```yaml right
    - from:
        uri: direct:lines
        steps:
          - split:
              tokenize: ","
              steps:
                - setProperty: {name: last, simple: "${body}"}
                - log: Got to ${exchangeProperty.last}
    ```
    """
    for each in _missing(file, semantics, Reason.LOST):
        cause = each.entry.value.cause
        message = f"the {_named(each)} doesn't get here: {cause.note if cause else ''}"
        advice = "set it before the copy is made, or pass it on with an aggregation strategy"
        yield _finding(each, message, advice, file, semantics)


@also("lost-value")
def lost_change(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for each in _missing(file, semantics, Reason.LOST_CHANGE):
        use, related = each.use, flow_of(file, semantics).related(each.entry.lost_change)
        message = f"the {_named(each)} has its old value: the steps in split change a copy"
        advice = "collect the result with an aggregation strategy"
        yield Finding(use.name, message, advice, subject=use.name.value, related=related)


@also("lost-value", only=["process"])
def set_before_get_out(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    effect = code_effect(visit, state_before(visit, semantics), semantics)
    writes = [it for it in effect.writes if it.part is Part.HEADER] if effect else []
    if effect is None or effect.is_open or visit.disabled:
        return
    for index, write in enumerate(writes):
        later = {each.name for each in writes[index + 1 :] if not each.is_removal}
        out = next((each for each in writes[index + 1 :] if each.at.value == "getOut"), None)
        is_set = not write.is_removal and (write.name != COMPUTED or write.at.value == "setHeaders")
        if out and is_set and later.isdisjoint((write.name, COMPUTED)):
            message = f"getOut() {notes.NEW_MESSAGE}, so those that this code has set are lost"
            related = (
                (write.at, "a header is set here"),
                (visit.step.at, "this step runs the code"),
            )
            yield Finding(out.at, message, "use getMessage()", related=related)
            return


@also("misnamed-header")
def misnamed_header_is_read(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for each in _missing(file, semantics, Reason.FORMER_NAME):
        written, name = each.use.path or each.use.name.value, each.entry.name
        message = f"nothing sets the header {quoted(written)}; in {semantics.camel} it is '{name}'"
        yield _finding(each, message, name, file, semantics)


def _missing(file: BoundFile, semantics: Semantics, *reasons: Reason) -> Iterator[Missing]:
    return (each for each in missing_in(file, semantics) if each.reason in reasons)


def _finding(
    missing: Missing, message: str, advice: str | None, file: BoundFile, semantics: Semantics
) -> Finding:
    use = missing.use
    related = flow_of(file, semantics).related(missing.entry.value.cause)
    if missing.reason in (Reason.OTHER_NAME, Reason.OTHER_PART):
        related = related[:1]
    if use.is_in_code:
        related = ((use.visit.step.at, "this step needs it"), *related)
    message += f", and {use.failure}" if use.failure else ""
    level = Level.ERROR if missing.fails and not use.visit.disabled else None
    return Finding(use.name, message, advice, level=level, subject=use.name.value, related=related)


def _named(missing: Missing) -> str:
    return f"{NOUNS[missing.use.part]} {quoted(missing.use.name.value)}"


def _a(part: Part) -> str:
    return f"{'an' if part is Part.PROPERTY else 'a'} {NOUNS[part]}"


@rule("unset-path-parameter", Level.WARNING, only=["rest-openapi"])
def unset_path_parameter(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A route calls an OpenAPI operation, but nothing sets one of its path parameters.

    Camel takes the value from a header, a variable or an option of the endpoint. A route is not
    checked if its messages may already have the header, as those of an HTTP consumer may.

    ```yaml file=shop.yaml
    openapi: 3.0.3
    paths:
      /orders/{id}:
        get: {operationId: getOrder}
    ```
    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - to: rest-openapi:shop.yaml#getOrder
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: id, constant: "7"}
          - to: rest-openapi:shop.yaml#getOrder
    ```
    """
    visit = endpoint.endpoint.visit
    state = state_before(visit, semantics)
    if state.headers.others is not Others.NOBODY or endpoint.partial:
        return

    named, _, operation = endpoint.uri.path.value.rpartition("#")
    if not named and (given := endpoint.value_of("specificationUri")):
        named = given.value if endpoint.uri.path.value != given.value else ""
    if given := endpoint.value_of("operationId") if not operation else None:
        operation = given.value

    document = semantics.resources.find(named or "openapi.json")
    if document is None:
        return

    options = {each.name.value for each in (*endpoint.uri.query, *endpoint.endpoint.parameters)}
    for name in re.findall(r"\{([\w-]+)\}", _path_of(operation, document, semantics)):
        entries = (state.headers.get(name), state.variables.get(name))
        if all(each.presence in ABSENT for each in entries) and name not in options:
            message = f"nothing sets the path parameter {quoted(name)} of {quoted(operation)}"
            yield Finding(endpoint.uri.scheme, message, "set a header of that name", subject=name)


def _path_of(operation: str, document: Path, semantics: Semantics) -> str:
    """Returns the operation's path, or "" if the document lacks it or cannot be read."""
    try:
        operations = semantics.resources.operations(document)
    except UnreadableError:
        return ""
    return next((each.path for each in operations if each.id == operation), "")
