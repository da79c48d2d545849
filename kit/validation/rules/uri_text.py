"""Rules about values in a URI that reach the component, or the server, otherwise than meant."""

import re
from collections.abc import Iterator

from kit.catalog_data.message_effects import HTTP_CLIENTS
from kit.catalog_data.schemes import EVALUATING_THEIR_PATH, UNEVALUATED_OPTIONS
from kit.routes.uri import without_raw
from kit.routes.walk import Role, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.setting import find_option
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule
from kit.validation.rules.endpoints import WAYS_TO_EVALUATE

_CLIENT_TIMEOUT = re.compile(r"(?:socket|so|connect|connection|read|request|response)Timeout")
_ADDRESSES = ("to", "cc", "bcc", "from", "replyTo", "username")
_MESSAGE_DATA_IN_QUERY = re.compile(
    r"[?&]([\w.-]+)=(\$\{(?:headers?|exchangeProperty|variable|body)\b[^{}]*\})"
)
_CONNECTION_OPTION = re.compile(
    r"address|brokers|host(?:name)?|region|user(?:[nN]ame)?|password|accessKey|secretKey"
)
# Components do evaluate Simple in options with such names.
_EVALUATED_OPTION = re.compile(
    r"(?i)file|move|method|expression|predicate|query|template|script|prefix|sortBy|idempotent|key$"
)


@rule("decoded-value", Level.WARNING)
def decoded_value(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A password, an address or a file filter has a `+`, which Camel turns into a space.

    Camel decodes the values in a URI, even those that a placeholder gives. `RAW(...)` keeps a
    value as it is written.

    ```yaml wrong
    - from: {uri: "file:orders?include=[0-9]+.csv", steps: [to: "log:out"]}
    ```
    ```yaml right
    - from: {uri: "file:orders?include=RAW([0-9]+.csv)", steps: [to: "log:out"]}
    ```
    """
    # Whatever the Endpoint DSL and YAML's `parameters` are given is encoded first.
    for pair in endpoint.uri.query if "+" in endpoint.resolved.text.value else ():
        name, value = pair.name.value, pair.value.value
        option = endpoint.options.get(name)
        if option is None or "+" not in value or without_raw(pair.value) is not pair.value:
            continue

        is_filter = name in ("include", "exclude") and re.search(r"(?:[\]).]|\\\w)\+", value)
        is_address = name in _ADDRESSES and re.fullmatch(r"[\w.-]+\+[\w.-]+@[\w.-]+", value)
        if option.secret or is_filter or is_address:
            message = f"Camel turns the '+' in the value of {name} into a space"
            yield Finding(pair.name, message, f"{name}=RAW(...)", subject=name)


@also("unknown-option", only=HTTP_CLIENTS)
def option_sent_to_server(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    component = endpoint.component
    if component is None or not component.lenient or endpoint.endpoint.role is not Role.PRODUCER:
        return

    for given in endpoint.unknown:
        name = given.name.value
        option = find_option(component.component_options, name)
        if not option and not _CLIENT_TIMEOUT.fullmatch(name):
            continue
        from kit.semantics.component_classes import Answer, endpoint_takes

        # `toD` moves every option that the catalog doesn't list into the request's query.
        is_dynamic = endpoint.endpoint.visit.step.name == "toD"
        if is_dynamic or endpoint_takes(component, name, semantics) is Answer.PASSED_ON:
            message = (
                f"{quoted(name)} is not an option of this endpoint, "
                "so it goes to the server as a query parameter"
            )
            timeouts = [it for it in component.component_options if _CLIENT_TIMEOUT.fullmatch(it)]
            keys = " or ".join([option[0].name] if option else timeouts)
            advice = f"set {keys} under camel.component.{endpoint.scheme}" if keys else None
            yield Finding(given.name, message, advice, level=Level.WARNING, subject=name)


@also("static-uri-expression", only=[*HTTP_CLIENTS, *UNEVALUATED_OPTIONS])
def expression_in_static_query(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    visit = endpoint.endpoint.visit
    if endpoint.component is None or visit.step.name not in WAYS_TO_EVALUATE or visit.camel_context:
        return

    names = UNEVALUATED_OPTIONS.get(endpoint.component.name, ())
    values = [each.value for each in endpoint.settings if each.option.name in names]
    values += (each.value for each in endpoint.unknown if endpoint.component.lenient)
    for value in values:
        if found := re.search(r"\$\{[^}]*\}", value.value):
            advice = WAYS_TO_EVALUATE[visit.step.name]
            message = f"{quoted(found[0])} is not evaluated in this URI: {advice}"
            yield Finding(value.part(*found.span()), message, subject=endpoint.component.name)


@also("static-uri-expression")
def expression_for_unknown_component(
    endpoint: BoundEndpoint, semantics: Semantics
) -> Iterator[Finding]:
    """A base address from a property, or a library's component, hides which options there are."""
    visit, uri = endpoint.endpoint.visit, endpoint.resolved.text
    if endpoint.component or visit.step.name != "to" or visit.camel_context:
        return
    for found in _MESSAGE_DATA_IN_QUERY.finditer(uri.value):
        if not _EVALUATED_OPTION.search(found[1]):
            message = f"to doesn't evaluate {quoted(found[2])}: use toD, unless the component does"
            yield Finding(uri.part(*found.span(2)), message, subject=found[1])
            return


@also("static-uri-expression")
def message_data_in_connection(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A component connects before it has a message, so it evaluates nothing in such options."""
    component, visit = endpoint.component, endpoint.endpoint.visit
    if component is None or visit.step.name != "to" or visit.camel_context:
        return
    if component.name in (*HTTP_CLIENTS, *EVALUATING_THEIR_PATH):
        return
    for found in _MESSAGE_DATA_IN_QUERY.finditer(endpoint.resolved.text.value):
        option = endpoint.options.get(found[1])
        is_text = option is not None and option.java_type == "java.lang.String"
        if is_text and _CONNECTION_OPTION.fullmatch(found[1]):
            message = f"{quoted(found[2])} is not evaluated in this URI: use toD"
            at = endpoint.resolved.text.part(*found.span(2))
            yield Finding(at, message, subject=component.name)
            return


@also("static-uri-expression")
def property_in_query(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """Spring's `${key}` stands where Camel's `{{key}}` was meant."""
    component, uri = endpoint.component, endpoint.endpoint.uri
    if component is None or endpoint.endpoint.dynamic or endpoint.endpoint.visit.camel_context:
        return
    # Any other type refuses the text, and a route of `to` reports the listed options already.
    reported = UNEVALUATED_OPTIONS.get(component.name, ())
    for setting in endpoint.settings if "${" in uri.value else ():
        option, found = setting.option, re.fullmatch(r"\$\{([\w.-]+)\}", setting.value.value)
        is_text = option.java_type == "java.lang.String" and option.kind != "path"
        if (
            not found
            or not is_text
            or option.name in reported
            or _EVALUATED_OPTION.search(option.name)
        ):
            continue
        is_key = found[0] in uri.value and semantics.properties.definitions(found[1])
        if is_key and not semantics.resources.is_filled_in(uri):
            message = (
                f"{quoted(found[0])} is not evaluated in this URI: write a property as {{{{key}}}}"
            )
            yield Finding(setting.value, message, f"{{{{{found[1]}}}}}", subject=found[1])


@also("invalid-uri")
def option_in_path(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    path = endpoint.uri.path
    found = re.search(r"&([\w.]+)=", path.value)
    if not found or not endpoint.component or endpoint.component.name in EVALUATING_THEIR_PATH:
        return
    # A computed part may end in a query of its own, unless it is only the end of a name.
    is_open = re.search(rf"(?:^|[^\w.-]){COMPUTED}$", path.value[: found.start()])
    option = find_option(endpoint.options, found[1])
    if option and option[0].kind != "path" and not is_open:
        message = (
            f"the option {quoted(found[1])} is a part of the path, because no '?' is before it"
        )
        at = path.part(found.start(), found.start() + 1)
        yield Finding(at, message, "?", level=Level.WARNING, subject=found[1])


@also("invalid-uri")
def option_in_value(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    for pair in endpoint.uri.query if endpoint.resolved.text.value.count("?") > 1 else ():
        name, value = pair.name.value, pair.value.value
        # A value that is itself a URI, or a call, may have a query of its own.
        found = re.match(r"(?:[^:/({]|(?<=[\d*])/)*?(\?)([\w.]+)=", value)
        option = endpoint.options.get(name)
        is_text = option is not None and option.java_type == "java.lang.String"
        if found and is_text and find_option(endpoint.options, found[2]):
            message = (
                f"the option {quoted(found[2])} is a part of {name}'s value, after a second '?'"
            )
            # Quartz refuses any text after the '?' of a day, and ignores it elsewhere.
            is_refused = endpoint.scheme == "quartz" and name == "cron" and "??" in value
            level = None if is_refused else Level.WARNING
            yield Finding(pair.value.part(*found.span(1)), message, "&", None, level, found[2])


@also("unknown-header", only=["setHeader"])
def name_of_a_constant(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    name = visit.step.options.get("name")
    if name and re.fullmatch(r"(?:Exchange|[A-Z]\w+Constants)\.[A-Z_]+", name.value):
        message = f"{quoted(name.value)} is the name of a Java constant, and not of a header"
        yield Finding(name, message, "use the constant's value", subject=name.value)
