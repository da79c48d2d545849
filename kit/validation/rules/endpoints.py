"""Rules about an endpoint's component, its URI syntax, and its use as consumer or producer."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kit.catalog_data.entries import Kind, Support
from kit.catalog_data.schemes import EVALUATING_THEIR_PATH, NAMES_WITHOUT_BRACES, can_be_polled
from kit.project.binding import Runtime
from kit.routes.walk import Role
from kit.semantics.absence import other_supplier
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.conversions import ValueType, value_type
from kit.semantics.delivery import fails_without_consumer, may_be_readdressed, must_arrive
from kit.semantics.libraries import Wanted
from kit.semantics.links import is_consumed, name_in_memory
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, deprecated, quoted, rule
from kit.validation.unknown_names import unknown_name

WAYS_TO_EVALUATE = {"to": "use toD", "constant": "use simple"}
_MESSAGE_DATA = re.compile(r"\$\{(?:headers?|exchangeProperty|variable|body)\b")


@rule("unknown-component", Level.ERROR)
def unknown_component(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """The bound Camel version has no component of this name.

    A component that the project, one of its modules or a library declares, as a bean or in a
    service file, is not reported. If a library for Camel that is not on the machine could supply
    it, this is unverified, or a warning if the name resembles one of Camel's.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - to: kafak:orders?brokers=localhost:9092
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - to: kafka:orders?brokers=localhost:9092
    ```
    """
    scheme = endpoint.uri.scheme
    if endpoint.component or COMPUTED in scheme.value:
        return
    if semantics.declares(Kind.COMPONENT, scheme.value):
        name, in_main = scheme.value, not semantics.in_tests(endpoint.endpoint.visit.step.at)
        is_for_tests = in_main and semantics.is_test_bean(name)
        if is_for_tests and other_supplier(semantics, Wanted.BEAN, name, scheme) is None:
            message = f"only the tests declare a component {quoted(name)}"
            yield Finding(scheme, message, level=Level.WARNING, subject=name)
        return
    if scheme.value.startswith(("${", "#{")) and endpoint.endpoint.visit.camel_context:
        return  # Spring and Blueprint resolve their own placeholders in some places.

    if not scheme.value:
        yield Finding(endpoint.endpoint.uri, "the endpoint's URI has no scheme, such as 'log:'")
    elif _is_host_and_port(endpoint, semantics):
        message = f"{quoted(scheme.value)} is read as the URI's scheme, but it is a host"
        yield Finding(scheme, message, "start with a scheme such as http://", subject=scheme.value)
    else:
        yield unknown_name(Kind.COMPONENT, scheme, semantics)


def _is_host_and_port(endpoint: BoundEndpoint, semantics: Semantics) -> bool:
    is_host = endpoint.scheme == "localhost" or "." in endpoint.scheme
    has_port = re.match(r"\d+(?:/|$)", endpoint.uri.path.value)
    return bool(is_host and has_port) and not any(COMPUTED in it for it in semantics.bean_types)


@rule("unverified-endpoint", Level.UNVERIFIED)
def unverified_endpoint(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """All or part of an endpoint cannot be checked. kit still checks the parts that it knows.

    The URI is computed at run time or comes from the environment, the component is a custom
    one with no description, or the runtime's list of components is unavailable.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - toD: ${header.target}
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - to: log:out
    ```
    """
    scheme, uri = endpoint.scheme, endpoint.endpoint.uri
    if COMPUTED in scheme:
        yield Finding(uri, "the endpoint's component is only known at run time")
    elif endpoint.component is None:
        if semantics.declares(Kind.COMPONENT, scheme):
            message = f"{quoted(scheme)} is a custom component whose options kit can't read"
            yield Finding(uri, message, subject=scheme)
    elif endpoint.partial:
        yield Finding(uri, f"some of {scheme}'s options are only known at run time", subject=scheme)
    elif names := [each.option.name for each in endpoint.settings if _is_unproven(each)]:
        message = f"the value of {scheme}'s {', '.join(names)} is only known at run time"
        yield Finding(uri, message, subject=scheme)
    elif _may_lack_extension(endpoint.component.name, semantics):
        message = f"{scheme} may have no Quarkus extension: {semantics.catalog.caveat}"
        yield Finding(uri, message, subject=scheme)


def _is_unproven(setting: Setting) -> bool:
    """Whether the value is computed and could be wrong. A text option accepts any value."""
    if COMPUTED not in setting.value.value or setting.nested:
        return False
    return value_type(setting.option, setting.place) is not ValueType.TEXT


def _may_lack_extension(name: str, semantics: Semantics) -> bool:
    if semantics.runtime is not Runtime.QUARKUS:
        return False
    return semantics.catalog.support(Kind.COMPONENT, name) is Support.UNKNOWN


@also("unknown-data-format", only=["dataformat"])
def unknown_data_format(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    return _named_in_path(Kind.DATA_FORMAT, endpoint.value_of("name"), semantics)


@also("unknown-language", only=["language"])
def unknown_language(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    return _named_in_path(Kind.LANGUAGE, endpoint.value_of("languageName"), semantics)


def _named_in_path(kind: Kind, name: Text | None, semantics: Semantics) -> Iterator[Finding]:
    if name is None or not name.value.replace("-", "").isalnum():
        return
    if not semantics.catalog.entry(kind, name.value) and not semantics.declares(kind, name.value):
        finding = unknown_name(kind, name, semantics)
        # The name can also be that of any bean, and a framework declares beans unseen.
        is_doubtful = semantics.application.build and not finding.replacement
        yield replace(finding, level=finding.level or Level.WARNING) if is_doubtful else finding


@rule("invalid-uri", Level.ERROR)
def invalid_uri(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """Camel cannot parse an endpoint's URI.

    A query must not end in `&` or contain `&&`, and `to` takes only one endpoint. An option
    after a second `?` becomes a part of the value before it.

    ```yaml wrong
    - from:
        uri: timer:tick?period=1000&
        steps:
          - to: log:out
    ```
    ```yaml right
    - from:
        uri: timer:tick?period=1000
        steps:
          - to: log:out
    ```
    """
    if stray := endpoint.uri.stray_ampersand:
        is_doubled = stray.value == "&&"
        cause = "has '&&' outside RAW()" if is_doubled else "has a '&' with no option after it"
        # Unless an option follows, the `&&` may be part of a value, such as a Simple predicate.
        has_only_options = endpoint.component and not (endpoint.unknown or endpoint.partial)
        is_sure = is_doubled and has_only_options and "RAW{" not in endpoint.resolved.text.value
        yield Finding(stray, f"the URI {cause}", replacement="&" if is_sure else None)

    before, _, after = endpoint.uri.path.value.partition(",")
    scheme, colon, _ = after.strip().partition(":")
    is_local = endpoint.component and not endpoint.component.remote and ":" not in before
    if colon and is_local and semantics.catalog.entry(Kind.COMPONENT, scheme):
        message = "this is one endpoint with a comma in its name: use multicast for several"
        yield Finding(endpoint.uri.path.part(len(before)), message, level=Level.WARNING)


@rule("wrong-side", Level.ERROR)
def wrong_side(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A route consumes from a component that only sends, or sends to one that only consumes.

    `from`, `poll` and `pollEnrich` consume, and all other steps send. A route from `log:` is
    reported too, although Camel starts it, because it only produces empty messages.

    ```yaml wrong
    - from:
        uri: https://example.org/orders
        steps:
          - to: log:out
    ```
    ```yaml right
    - from:
        uri: timer:poll
        steps:
          - to: https://example.org/orders
    ```
    """
    component, role, step = endpoint.component, endpoint.endpoint.role, endpoint.endpoint.visit.step
    if component is None:
        return

    level = None
    if role is Role.CONSUMER and component.producer_only:
        if can_be_polled(component) and step.name != "from":
            return
        # An endpoint that only processes a message starts, and is polled with empty ones.
        level = Level.WARNING if component.name.startswith("xslt") else None
        message = f"{endpoint.scheme} is producer-only, so a route can't consume from it"
    elif role is Role.PRODUCER and component.consumer_only:
        message = f"{endpoint.scheme} is consumer-only, so a route can't send to it"
    else:
        return
    yield Finding(endpoint.uri.scheme, message, level=level, subject=endpoint.scheme)


@rule("static-uri-expression", Level.WARNING)
def static_uri_expression(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A URI contains `${...}`, but Camel does not evaluate it there.

    Only dynamic steps such as `toD` and `wireTap` evaluate a URI for each message. A property is
    written `{{key}}`, and `enrich` and `pollEnrich` need `simple`. It is an error where the text
    can't be a name: in a directory, a `direct` endpoint, an HTTP host or a Kafka topic, for one.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - to: log:${header.tenant}
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - toD: log:${header.tenant}
    ```
    """
    component, path, visit = endpoint.component, endpoint.uri.path, endpoint.endpoint.visit
    if component is None or component.name in EVALUATING_THEIR_PATH or visit.camel_context:
        return

    names = [each.name for each in endpoint.uri.query]
    for text in (text for text in (path, *names) if "${" in text.value):
        start = text.value.index("${")
        at = text.part(start, text.value.find("}", start) + 1 or None)
        advice = WAYS_TO_EVALUATE.get(visit.step.name, "write a property as {{key}}")
        if text is path and "directoryName" in component.options:
            message = (
                f"{component.name}'s directory can't hold an expression: {advice}, or fileName"
            )
            yield Finding(at, message, level=Level.ERROR, subject=component.name)
        else:
            message = f"{quoted(at.value)} is not evaluated in this URI: {advice}"
            is_lost = text is path and (
                _finds_no_consumer(endpoint, semantics) or _is_refused_name(endpoint, semantics)
            )
            level = Level.ERROR if is_lost else None
            yield Finding(at, message, level=level, subject=component.name)


def _is_refused_name(endpoint: BoundEndpoint, semantics: Semantics) -> bool:
    """Whether data of the message stands where the component, or its server, takes no braces."""
    name = endpoint.component.name if endpoint.component else ""
    path = endpoint.uri.path.value
    path = path.partition("/")[0].rpartition("@")[2] if name in ("http", "https") else path
    is_refused = name in NAMES_WITHOUT_BRACES and _MESSAGE_DATA.search(path) is not None
    return is_refused and not may_be_readdressed(endpoint, semantics)


def _finds_no_consumer(endpoint: BoundEndpoint, semantics: Semantics) -> bool:
    """Only a consumer with the very same text in its name would get the message."""
    name = name_in_memory(endpoint)
    if name is None or is_consumed(semantics, f"{endpoint.scheme}:{name.value}"):
        return False
    return must_arrive(endpoint, name, semantics) and fails_without_consumer(endpoint, semantics)


@rule("deprecated-component", Level.WARNING)
def deprecated_component(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """The component is deprecated, so a later Camel version will remove it.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - to: langchain4j-tools:ask?tags=orders
    ```
    """
    component = endpoint.component
    if component and component.deprecated:
        yield deprecated(endpoint.uri.scheme, component.name, component, semantics.camel)
