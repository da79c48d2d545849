"""An endpoint's component, its syntax, and the side of a route that it is on."""

from collections.abc import Iterator

from msgspec.structs import replace

from kit.catalog_data.entries import Kind, Support
from kit.project.binding import Runtime
from kit.routes.walk import Role
from kit.sources.text import COMPUTED, Text
from kit.validation.analysis.conversions import ValueType, value_type
from kit.validation.analysis.quirks import can_be_polled
from kit.validation.analysis.unknown_names import unknown_name
from kit.validation.context import Context
from kit.validation.finding import Level
from kit.validation.rule import Problem, also, quoted, rule
from kit.validation.subjects.bound_endpoint import BoundEndpoint
from kit.validation.subjects.setting import Setting


@rule("unknown-component", Level.ERROR, by_form=True)
def unknown_component(endpoint: BoundEndpoint, context: Context) -> Iterator[Problem]:
    """The bound Camel version has no component of this name.

    A component that the project declares, as a bean or in a service file, is not unknown. If a
    third party's dependency could supply it, this is a warning.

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
    if (
        endpoint.component
        or COMPUTED in scheme.value
        or context.declares(Kind.COMPONENT, scheme.value)
    ):
        return
    if scheme.value.startswith(("${", "#{")) and endpoint.endpoint.visit.camel_context:
        return  # Spring and Blueprint resolve their own placeholders in some places.

    if not scheme.value:
        yield Problem(endpoint.endpoint.uri, "the endpoint's URI has no scheme, such as 'log:'")
    else:
        yield unknown_name(Kind.COMPONENT, scheme, context)


@rule("unverified-endpoint", Level.UNVERIFIED, by_form=True)
def unverified_endpoint(endpoint: BoundEndpoint, context: Context) -> Iterator[Problem]:
    """All or part of an endpoint can't be checked. Its fixed parts still are.

    Its URI is computed at run time or comes from the environment, or its component is the
    project's own, or the runtime's list of components can't be had.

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
        yield Problem(uri, "the endpoint's component is only known at run time")
    elif endpoint.component is None:
        if context.declares(Kind.COMPONENT, scheme):
            message = f"{quoted(scheme)} is the project's own, so no catalog has its options"
            yield Problem(uri, message, subject=scheme)
    elif endpoint.partial:
        yield Problem(uri, f"some of {scheme}'s options are only known at run time", subject=scheme)
    elif names := [each.option.name for each in endpoint.settings if _is_unproven(each)]:
        message = f"the value of {scheme}'s {', '.join(names)} is only known at run time"
        yield Problem(uri, message, subject=scheme)
    elif _may_lack_extension(endpoint.component.name, context):
        message = f"{scheme} may have no extension: {context.catalog.caveat}"
        yield Problem(uri, message, subject=scheme)


def _is_unproven(setting: Setting) -> bool:
    """Any text is right for a text option, so that one needn't be known."""
    if COMPUTED not in setting.value.value or setting.nested:
        return False
    return value_type(setting.option, setting.place) is not ValueType.TEXT


def _may_lack_extension(name: str, context: Context) -> bool:
    if context.runtime is not Runtime.QUARKUS:
        return False
    return context.catalog.support(Kind.COMPONENT, name) is Support.UNKNOWN


@also("unknown-data-format", only=["dataformat"])
def unknown_data_format(endpoint: BoundEndpoint, context: Context) -> Iterator[Problem]:
    return _named_in_path(Kind.DATA_FORMAT, endpoint.value_of("name"), context)


@also("unknown-language", only=["language"])
def unknown_language(endpoint: BoundEndpoint, context: Context) -> Iterator[Problem]:
    return _named_in_path(Kind.LANGUAGE, endpoint.value_of("languageName"), context)


def _named_in_path(kind: Kind, name: Text | None, context: Context) -> Iterator[Problem]:
    if name is None or not name.value.replace("-", "").isalnum():
        return
    if not context.catalog.entry(kind, name.value) and not context.declares(kind, name.value):
        problem = unknown_name(kind, name, context)
        # The name can also be that of any bean, and a framework declares beans unseen.
        is_doubtful = context.application.build and not problem.replacement
        yield replace(problem, level=Level.WARNING) if is_doubtful else problem


@rule("invalid-uri", Level.ERROR, by_form=True)
def invalid_uri(endpoint: BoundEndpoint, context: Context) -> Iterator[Problem]:
    """Camel can't take an endpoint's URI apart.

    A query may not end in `&` or hold `&&`, and `to` takes one endpoint.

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
        fault = "has '&&' outside RAW()" if is_doubled else "has a '&' with no option after it"
        is_sure = is_doubled and "RAW{" not in endpoint.resolved.text.value
        yield Problem(stray, f"the URI {fault}", replacement="&" if is_sure else None)

    before, _, after = endpoint.uri.path.value.partition(",")
    scheme, colon, _ = after.strip().partition(":")
    is_local = endpoint.component and not endpoint.component.remote and ":" not in before
    if colon and is_local and context.catalog.entry(Kind.COMPONENT, scheme):
        message = "this is one endpoint with a comma in its name: use multicast for several"
        yield Problem(endpoint.uri.path.part(len(before)), message, level=Level.WARNING)


@rule("wrong-side", Level.ERROR, by_form=True)
def wrong_side(endpoint: BoundEndpoint, context: Context) -> Iterator[Problem]:
    """A route consumes from a component that only sends, or sends to one that only consumes.

    `from`, `poll` and `pollEnrich` consume. All other steps send. Camel does start a route from
    `log:`, which then makes empty messages: that is reported all the same.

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
        message = f"{endpoint.scheme} can only be sent to, so a route can't consume from it"
    elif role is Role.PRODUCER and component.consumer_only:
        message = f"{endpoint.scheme} can only be consumed from, so a route can't send to it"
    else:
        return
    yield Problem(endpoint.uri.scheme, message, level=level, subject=endpoint.scheme)


@rule("static-uri-expression", Level.WARNING, by_form=True)
def static_uri_expression(endpoint: BoundEndpoint, context: Context) -> Iterator[Problem]:
    """A URI that Camel takes literally holds `${...}`.

    Only `toD`, `wireTap` and their like evaluate a URI for each message, and a property is
    written `{{key}}`. In the directory of `file` and `ftp`, this is an error.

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
    if component is None or component.name in _EVALUATE_THEIR_PATH or visit.camel_context:
        return

    names = [each.name for each in endpoint.uri.query]
    for text in (text for text in (path, *names) if "${" in text.value):
        start = text.value.index("${")
        at = text.part(start, text.value.find("}", start) + 1 or None)
        advice = "use toD" if visit.step.name == "to" else "write a property as {{key}}"
        if text is path and "directoryName" in component.options:
            message = (
                f"{component.name}'s directory can't hold an expression: {advice}, or fileName"
            )
            yield Problem(at, message, level=Level.ERROR, subject=component.name)
        else:
            message = f"{quoted(at.value)} is not evaluated in this URI: {advice}"
            yield Problem(at, message, subject=component.name)


_EVALUATE_THEIR_PATH = frozenset({"sql", "sql-stored", "language", "controlbus", "bean", "class"})


@rule("deprecated-component", Level.WARNING, by_form=True)
def deprecated_component(endpoint: BoundEndpoint, context: Context) -> Iterator[Problem]:
    """The component is deprecated, so a later Camel will drop it.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - to: langchain4j-tools:ask?tags=orders
    ```
    """
    component = endpoint.component
    if component and component.deprecated:
        note = f": {component.deprecation_note}" if component.deprecation_note else ""
        message = f"{component.name} is deprecated in {context.camel}{note}"
        yield Problem(endpoint.uri.scheme, message, subject=component.name)
