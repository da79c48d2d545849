"""Rules about options, APIs and API methods that an endpoint's component doesn't have."""

from bisect import bisect_left
from collections.abc import Iterator

from msgspec.structs import replace

from kit.catalog_data.entries import Entry
from kit.catalog_data.option_quirks import may_be_unlisted
from kit.catalog_data.schemes import ALSO_LENIENT, PASSING_OPTIONS_ON
from kit.near_names import certain_name, near_names
from kit.routes.model import Parameter
from kit.routes.walk import Role
from kit.secrets.names import is_secret_name
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.conversions import ValueType, value_type
from kit.semantics.endpoint_path import names_of
from kit.semantics.model import Semantics
from kit.semantics.setting import Place, find_option
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.rule import Finding, misspelt, quoted, rule


@rule("unknown-option", Level.ERROR)
def unknown_option(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An endpoint or a `camel.*` property sets an option that doesn't exist in the bound version.

    kit first looks in the component's jar, and downloads it if need be, because some components
    take options that the catalog doesn't list.

    Components such as `http` pass unknown options on, and Spring Boot ignores unknown keys. In
    those cases, a name that resembles a real option is a warning.

    ```yaml wrong
    - from:
        uri: kafka:orders
        parameters:
          broker: localhost:9092
        steps:
          - to: log:out
    ```
    ```yaml right
    - from:
        uri: kafka:orders
        parameters:
          brokers: localhost:9092
        steps:
          - to: log:out
    ```
    """
    component = endpoint.component
    if component is None or component.name in PASSING_OPTIONS_ON:
        return

    is_lenient = component.lenient or component.name in ALSO_LENIENT
    for given in endpoint.unknown:
        for finding in _unlisted(given, is_lenient, component, endpoint, semantics):
            from kit.semantics.component_classes import Answer, endpoint_takes

            answer = endpoint_takes(component, given.name.value, semantics)
            if answer is Answer.UNAVAILABLE and may_be_unlisted(component, given.name.value):
                message = (
                    f"the catalog doesn't list {endpoint.scheme}'s {quoted(given.name.value)}, and "
                    "the component's jar, which takes it in some releases, is unavailable"
                )
                yield Finding(given.name, message, level=Level.UNVERIFIED, subject=finding.subject)
            elif answer is Answer.PASSED_ON and not is_lenient:
                yield from _passed_on(given, component, endpoint, semantics)
            elif answer is not Answer.TAKEN:
                yield finding


def _unlisted(
    given: Parameter,
    is_lenient: bool,
    component: Entry,
    endpoint: BoundEndpoint,
    semantics: Semantics,
) -> Iterator[Finding]:
    """Yields the finding that holds if the catalog lists all of the component's options."""
    if is_lenient:
        yield from _passed_on(given, component, endpoint, semantics)
    elif _continues_secret(given, endpoint):
        message = "a '&' ends the secret too early: wrap the value in RAW(...)"
        yield Finding(given.name, message, secret=True)
    elif not given.name.value.startswith("configuration."):
        finding = _unbound(given.name, component, endpoint, semantics)
        # Camel drops an option whose optional placeholder has no value.
        is_optional = COMPUTED in given.value.value and _has_optional_value(given, endpoint)
        is_tolerated = is_optional or _is_map_read_as_text(given.name, endpoint)
        yield replace(finding, level=Level.WARNING) if is_tolerated else finding


def _is_map_read_as_text(name: Text, endpoint: BoundEndpoint) -> bool:
    """YAML's `option: {key: value}` binds as the text `{key=value}`, which most types accept."""
    option = endpoint.options.get(name.value.partition(".")[0])
    if option is None or name.whole or name.is_spelt_out():
        return False
    return value_type(option, Place.PARAMETERS) in (ValueType.TEXT, ValueType.INTEGER)


def _no_such_option(name: Text, endpoint: BoundEndpoint, semantics: Semantics) -> str:
    message = f"{endpoint.scheme} has no option {quoted(name.value)}"
    is_custom = endpoint.component and endpoint.component.is_custom
    return message if is_custom else f"{message} in {semantics.camel}"


def _unbound(
    name: Text, component: Entry, endpoint: BoundEndpoint, semantics: Semantics
) -> Finding:
    message = _no_such_option(name, endpoint, semantics)
    if found := find_option(component.component_options, name.value):
        key = f"camel.component.{endpoint.scheme}.{found[0].name}"
        message += f": it is a component option, so set {key}"
        return Finding(name, message, subject=name.value)

    if (meant := name.value.removeprefix("consumer.")) in endpoint.options:
        finding = Finding(name, message, meant, meant, subject=name.value)
    else:
        finding = misspelt(name, message, endpoint.options)
    is_taken = finding.replacement and endpoint.value_of(finding.replacement)
    return replace(finding, replacement=None) if is_taken else finding


def _passed_on(
    given: Parameter, component: Entry, endpoint: BoundEndpoint, semantics: Semantics
) -> Iterator[Finding]:
    name = given.name
    if _continues_secret(given, endpoint):
        return

    message = _no_such_option(name, endpoint, semantics)
    in_query = [each for each, option in endpoint.options.items() if option.kind != "path"]
    meant = certain_name(name.value, in_query)
    is_server = endpoint.endpoint.role is Role.CONSUMER and "http" in component.label.split(",")
    if component.name == "rest" and endpoint.endpoint.role is Role.CONSUMER:
        # It hands the option to the HTTP server's endpoint, which will refuse a typo.
        if name.value.startswith("consumer."):
            meant = name.value.removeprefix("consumer.")
        if meant:
            yield Finding(name, message, meant, subject=name.value)
    elif meant or is_server:
        message += ", and ignores it" if is_server else ", and passes it on as a parameter"
        yield Finding(name, message, meant, level=Level.WARNING, subject=name.value)


def _has_optional_value(given: Parameter, endpoint: BoundEndpoint) -> bool:
    name = given.name.value
    written = (each for each in endpoint.endpoint.parameters if each.name.value == name)
    in_query = f"{name}={{{{?" in endpoint.endpoint.uri.value
    return in_query or any(each.value.value.startswith("{{?") for each in written)


def _continues_secret(given: Parameter, endpoint: BoundEndpoint) -> bool:
    """Whether it is the rest of a password that has a `&` in it."""
    query = endpoint.uri.query
    index = bisect_left(query, given.name.offset, key=lambda pair: pair.name.offset)
    if index == len(query) or query[index] is not given:
        return False

    earlier = (query[each] for each in reversed(range(index)))
    previous = next((it for it in earlier if it.value.value or it not in endpoint.unknown), None)
    if previous is None or not is_secret_name(previous.name.value):
        return False
    name = given.name.value
    is_word = name.replace(".", "").replace("-", "").isalpha()
    return not (given.value.value and is_word) and not near_names(name, endpoint.options)


@rule("unknown-api-method", Level.ERROR, when=lambda component: component.apis)
def unknown_api_method(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An API component has no such API or method, or no overload takes these arguments together.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - to: twilio:account/fetsh
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - to: twilio:account/fetch
    ```
    """
    call, component = endpoint.api_call, endpoint.component
    if call is None or component is None:
        return

    if call.api is None:
        name = call.api_name or call.method_name
        message = f"{component.name} has no API {quoted(name.value)} in {semantics.camel}"
        yield misspelt(name, message, component.apis)
        return

    if not call.methods:
        methods = call.api.methods.values()
        names = [name for method in methods for name in names_of(call.api, method)]
        message = f"{component.name} has no method {quoted(call.method_name.value)}"
        yield misspelt(call.method_name, f"{message} in {semantics.camel}", names)
        return

    # Arguments that aren't given can still come from headers or the body.
    overloads = [set(overload) for method in call.methods for overload in method.overloads]
    arguments = set().union(*overloads) - component.options.keys()
    given = {setting.option.name for setting in endpoint.settings} & arguments
    if given and not any(given <= overload for overload in overloads):
        together = ", ".join(sorted(given))
        message = f"no overload of {quoted(call.method_name.value)} takes {together} together"
        yield Finding(call.method_name, message, subject=call.method_name.value)
