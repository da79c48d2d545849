"""Rules about an endpoint's options that are missing, repeated, deprecated or without effect."""

import re
from collections.abc import Iterator

from kit.catalog_data.entries import Entry, Option
from kit.catalog_data.option_quirks import ENFORCED_OPTIONS
from kit.catalog_data.schemes import NEEDING_LOGIN
from kit.near_names import near_names
from kit.routes.walk import Role
from kit.semantics.bound_endpoint import BoundEndpoint, is_for_other_side
from kit.semantics.conversions import ValueType, value_type
from kit.semantics.endpoint_path import path_options
from kit.semantics.model import Semantics
from kit.semantics.setting import Place, Setting, required_options
from kit.semantics.whole_application import whole_application
from kit.sources.text import COMPUTED
from kit.spellings import folded
from kit.validation.report import Level
from kit.validation.rule import Finding, also, deprecated, quoted, rule
from kit.workspace.query_group import memoised


@also("duplicate-key")
def repeated_option(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    seen: set[str] = set()
    for setting in endpoint.settings:
        name, kind = setting.name.value, value_type(setting.option, setting.place)
        takes_list = setting.nested or setting.option.type in ("object", "array")
        if name in seen and setting.place is Place.QUERY and not takes_list:
            message = f"{quoted(name)} is given twice, which makes its value a list"
            level = Level.WARNING if kind is ValueType.TEXT else None
            yield Finding(setting.name, message, level=level, subject=name)
        if setting.place is Place.QUERY:
            seen.add(name)


@rule("wrong-side-option", Level.WARNING)
def wrong_side_option(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A producer sets a consumer option, or a consumer sets a producer option. It has no effect.

    ```yaml wrong
    - from:
        uri: file:inbox
        steps:
          - to: file:outbox?delete=true
    ```
    ```yaml right
    - from:
        uri: file:inbox?delete=true
        steps:
          - to: file:outbox
    ```
    """
    component, role = endpoint.component, endpoint.endpoint.role
    if component is None or component.consumer_only or component.producer_only:
        return
    if re.fullmatch(r"\{\{[^{}]*\}\}", endpoint.endpoint.uri.value):
        return  # A property that holds a whole URI often serves both sides.

    for setting in endpoint.settings:
        if setting.option.kind != "path" and is_for_other_side(setting.option, role):
            side, name = "producers" if role is Role.CONSUMER else "consumers", setting.option.name
            message = f"{endpoint.scheme}'s option '{name}' only affects {side}"
            yield Finding(setting.name, f"{message}, and this is a {role}", subject=name)


@rule("option-spelling", Level.WARNING)
def option_spelling(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An endpoint's option is written with dashes, or with the wrong upper or lower case.

    Camel accepts any spelling of most options, but not of those that a component reads directly.

    ```yaml wrong
    - from:
        uri: timer:tick?repeatcount=1
        steps:
          - to: log:out
    ```
    ```yaml right
    - from:
        uri: timer:tick?repeatCount=1
        steps:
          - to: log:out
    ```
    """
    for setting in endpoint.settings:
        option, written, name = setting.option, setting.name.value, setting.option.name
        is_named = setting.place is not Place.PATH and option.kind in ("path", "parameter")
        # The YAML loader turns dashes into camel case itself.
        is_converted = setting.place is not Place.QUERY and "-" in written
        if is_named and written != name and not setting.nested and not is_converted:
            message = f"{setting.owner.name} spells the option {quoted(written)} as '{name}'"
            # The YAML loader looks for the parts of the path by their exact names.
            is_path = setting.place is Place.PARAMETERS and option.kind == "path"
            level = Level.ERROR if is_path and option.required else None
            yield Finding(setting.name, message, name, name, level, name)


@rule("deprecated-option", Level.WARNING, when=lambda option: option.deprecated)
def deprecated_option(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """An option is deprecated, so a later Camel version will remove it.

    ```properties wrong
    camel.component.kafka.queueBufferingMaxMessages = 100
    ```
    """
    option = setting.option
    if not setting.owner.deprecated and setting.place is not Place.PATH:
        named = f"{setting.owner.name}'s option '{option.name}'"
        yield deprecated(setting.name, named, option, semantics.camel)


@rule("missing-option", Level.ERROR)
def missing_option(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An endpoint or a step lacks a required option.

    A missing query option is only a warning, because code, a header or autowiring can often
    supply it. It is not reported if the component's properties set it.

    ```yaml wrong
    - from:
        uri: timer
        parameters:
          period: 1000
        steps:
          - to: log:out
    ```
    ```yaml right
    - from:
        uri: timer
        parameters:
          timerName: tick
          period: 1000
        steps:
          - to: log:out
    ```
    """
    component = endpoint.component
    # A computed path can bring a query with it.
    has_computed_end = COMPUTED in endpoint.uri.path.value and not endpoint.uri.query
    if component is None or endpoint.partial or has_computed_end:
        return

    given = {each.option.name for each in endpoint.settings if each.value.value or each.nested}
    for option in required_options(component):
        if option.name in given or (option.kind == "path" and endpoint.uri.path.value):
            continue
        is_sending_file = component.name == "file" and endpoint.endpoint.role is Role.PRODUCER
        if is_sending_file and "fileName" in given and not endpoint.endpoint.parameters:
            continue  # The name of the file can be a whole path.
        misspelt_names = (each.name.value for each in endpoint.unknown)
        if any(option.name in near_names(name, endpoint.options) for name in misspelt_names):
            continue  # `unknown-option` reports the misspelt name.

        message = f"{endpoint.scheme} needs the option '{option.name}'"
        if option.kind == "path":
            message += f", as in {component.syntax}"
            level = _path_level(option, component, endpoint)
            yield Finding(endpoint.uri.scheme, message, level=level, subject=option.name)
            if not endpoint.endpoint.parameters:
                given.update(each.name for each in path_options(component))
        elif not _may_come_from_elsewhere(option, component, endpoint, semantics):
            level = None if (component.name, option.name) in ENFORCED_OPTIONS else Level.WARNING
            yield Finding(endpoint.uri.scheme, message, level=level, subject=option.name)


def _path_level(option: Option, component: Entry, endpoint: BoundEndpoint) -> Level | None:
    """The YAML loader requires the path, and `log:` is not a URI. Otherwise it may be optional."""
    uri, has_parameters = endpoint.uri, bool(endpoint.endpoint.parameters)
    if uri.has_colon:
        return Level.WARNING if has_parameters or uri.query else None
    # A bare `direct` or `mock` starts, but nothing remote can do without its address.
    needs_path = component.remote or component.name == "log"
    is_refused = needs_path and option.name not in component.component_options
    return None if has_parameters or is_refused else Level.WARNING


def _may_come_from_elsewhere(
    option: Option, component: Entry, endpoint: BoundEndpoint, semantics: Semantics
) -> bool:
    # Of several ways to log in, the catalog often marks each as required.
    if option.autowired or "security" in option.labels:
        return True
    if is_for_other_side(option, endpoint.endpoint.role):
        return True
    if any(setting.option.name == "configuration" for setting in endpoint.settings):
        return True
    if any(header.lower().endswith(option.name.lower()) for header in component.headers):
        return True
    if option.name not in component.component_options:
        return False

    prefix, name = folded(f"camel.component.{endpoint.scheme}."), option.name.lower()
    keys = (prefix + name, f"{prefix}configuration", f"{prefix}configuration.{name}")
    facts = semantics.facts_for(endpoint.endpoint.uri)
    return (
        not semantics.properties.folded_names().isdisjoint(keys)
        or endpoint.scheme in semantics.bean_types
        or facts.uses_name(component.java_type.rpartition(".")[2])
    )


@rule("missing-login", Level.WARNING, only=NEEDING_LOGIN)
def missing_login(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An FTP endpoint has no user name, although another endpoint for the same server has one.

    Endpoints do not share a login, so this endpoint connects anonymously.

    ```yaml wrong
    - from:
        uri: ftp://files.example.org/in?username=orders&password={{env:FTP_PASSWORD}}
        steps:
          - to: ftp://files.example.org/done
    ```
    ```yaml right
    - from:
        uri: ftp://files.example.org/in?username=orders&password={{env:FTP_PASSWORD}}
        steps:
          - to: ftp://files.example.org/done?username=orders&password={{env:FTP_PASSWORD}}
    ```
    """
    if endpoint.partial or _logs_in(endpoint) or semantics.in_tests(endpoint.uri.scheme):
        return

    if (server := _server(endpoint)) and server in _servers_with_login(semantics):
        message = f"this {endpoint.scheme} endpoint has no login, unlike another for its server"
        advice = "give it the username and the password too"
        yield Finding(endpoint.uri.scheme, message, advice, subject=endpoint.scheme)


@memoised
def _servers_with_login(semantics: Semantics) -> set[tuple[str, ...] | None]:
    endpoints = semantics.once(whole_application).of_component(*NEEDING_LOGIN)
    return {_server(each) for each in endpoints if each.scheme in NEEDING_LOGIN and _logs_in(each)}


def _logs_in(endpoint: BoundEndpoint) -> bool:
    return "@" in endpoint.uri.path.value or endpoint.value_of("username") is not None


def _server(endpoint: BoundEndpoint) -> tuple[str, ...] | None:
    """Returns None if the host is computed, because it may then include a login."""
    host, port = endpoint.value_of("host"), endpoint.value_of("port")
    if host is None or COMPUTED in host.value:
        return None
    return endpoint.scheme, host.value.rpartition("@")[2], port.value if port else ""
