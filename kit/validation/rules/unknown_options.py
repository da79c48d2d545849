"""Options that an endpoint doesn't have."""

from bisect import bisect_left
from collections.abc import Iterator

from msgspec.structs import replace

from kit.catalog_data.entries import Entry
from kit.catalog_data.option_quirks import has_unlisted_setter
from kit.catalog_data.schemes import ALSO_LENIENT, PASSING_OPTIONS_ON
from kit.near_names import certain_name, near_names
from kit.routes.model import Parameter
from kit.routes.walk import Role
from kit.secrets.names import is_secret_name
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.conversions import ValueType, value_type
from kit.semantics.model import Semantics
from kit.semantics.setting import Place, find_option
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.rule import Finding, misspelt, quoted, rule


@rule("unknown-option", Level.ERROR)
def unknown_option(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An endpoint or a `camel.*` property sets an option that doesn't exist in the bound version.

    Components such as `http` pass unknown options on, and Spring Boot ignores unknown keys, so
    there a near miss is a warning.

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
        if has_unlisted_setter(component, given.name.value):
            continue
        if is_lenient:
            yield from _passed_on(given, component, endpoint, semantics)
        elif _continues_secret(given, endpoint):
            message = "a '&' ends the secret before this: wrap the value in RAW(...)"
            yield Finding(given.name, message, secret=True)
        elif not given.name.value.startswith("configuration."):
            problem = _unbound(given.name, component, endpoint, semantics)
            # Camel drops an option whose optional placeholder has no value.
            is_optional = COMPUTED in given.value.value and _has_optional_value(given, endpoint)
            is_tolerated = is_optional or _is_map_read_as_text(given.name, endpoint)
            yield replace(problem, level=Level.WARNING) if is_tolerated else problem


def _is_map_read_as_text(name: Text, endpoint: BoundEndpoint) -> bool:
    """YAML's `option: {key: value}` binds as the text `{key=value}`, which most types accept."""
    option = endpoint.options.get(name.value.partition(".")[0])
    if option is None or name.whole or name.is_spelt_out():
        return False
    return value_type(option, Place.PARAMETERS) in (ValueType.TEXT, ValueType.INTEGER)


def _no_such_option(name: Text, endpoint: BoundEndpoint, semantics: Semantics) -> str:
    return f"{endpoint.scheme} has no option {quoted(name.value)} in {semantics.camel}"


def _unbound(
    name: Text, component: Entry, endpoint: BoundEndpoint, semantics: Semantics
) -> Finding:
    message = _no_such_option(name, endpoint, semantics)
    if found := find_option(component.component_options, name.value):
        key = f"camel.component.{endpoint.scheme}.{found[0].name}"
        return Finding(name, f"{message}: it is the component's, so set {key}", subject=name.value)

    if (meant := name.value.removeprefix("consumer.")) in endpoint.options:
        problem = Finding(name, message, meant, meant, subject=name.value)
    else:
        problem = misspelt(name, message, endpoint.options)
    is_taken = problem.replacement and endpoint.value_of(problem.replacement)
    return replace(problem, replacement=None) if is_taken else problem


def _passed_on(
    given: Parameter, component: Entry, endpoint: BoundEndpoint, semantics: Semantics
) -> Iterator[Finding]:
    name = given.name
    if _continues_secret(given, endpoint):
        return

    meant = certain_name(name.value, _query_options(endpoint))
    is_server = endpoint.endpoint.role is Role.CONSUMER and "http" in component.label.split(",")
    if component.name == "rest" and endpoint.endpoint.role is Role.CONSUMER:
        # It hands the option to the HTTP server's endpoint, which will refuse a slip.
        if name.value.startswith("consumer."):
            meant = name.value.removeprefix("consumer.")
        if meant:
            yield Finding(
                name, _no_such_option(name, endpoint, semantics), meant, subject=name.value
            )
    elif meant or is_server:
        fate = "ignores it" if is_server else "passes it on as a parameter"
        message = f"{_no_such_option(name, endpoint, semantics)}, and {fate}"
        yield Finding(name, message, meant, level=Level.WARNING, subject=name.value)


def _has_optional_value(given: Parameter, endpoint: BoundEndpoint) -> bool:
    name = given.name.value
    written = (each for each in endpoint.endpoint.parameters if each.name.value == name)
    in_query = f"{name}={{{{?" in endpoint.endpoint.uri.value
    return in_query or any(each.value.value.startswith("{{?") for each in written)


def _query_options(endpoint: BoundEndpoint) -> list[str]:
    return [name for name, option in endpoint.options.items() if option.kind != "path"]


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
    is_word = given.name.value.replace(".", "").replace("-", "").isalpha()
    return not (given.value.value and is_word) and not near_names(
        given.name.value, endpoint.options
    )
