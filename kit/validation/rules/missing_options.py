"""Required options that an endpoint lacks."""

from collections.abc import Iterator

from kit.catalog_data.entries import Entry, Option
from kit.catalog_data.option_quirks import ENFORCED_OPTIONS
from kit.near_names import near_names
from kit.semantics.bound_endpoint import BoundEndpoint, is_for_other_side
from kit.semantics.endpoint_path import path_options
from kit.semantics.model import Semantics
from kit.semantics.required import required_options
from kit.sources.text import COMPUTED
from kit.spellings import folded
from kit.validation.report import Level
from kit.validation.rule import Finding, rule
from kit.workspace.query_group import memoised


@rule("missing-option", Level.ERROR)
def missing_option(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An endpoint or a step lacks a required option.

    A required query option is only a warning, since code, a header or autowiring can often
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
    for option in required_options(component.kind, component.name, semantics.catalog):
        if option.name in given or (option.kind == "path" and endpoint.uri.path.value):
            continue
        if any(
            option.name in near_names(each.name.value, endpoint.options)
            for each in endpoint.unknown
        ):
            continue  # The misspelt name is the one mistake.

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
    """The YAML loader insists on the path, and `log:` is no URI. Else it is up to the component."""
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
    if (
        option.autowired
        or "security" in option.labels
        or is_for_other_side(option, endpoint.endpoint.role)
    ):
        return True
    if any(setting.option.name == "configuration" for setting in endpoint.settings):
        return True
    if any(header.lower().endswith(option.name.lower()) for header in component.headers):
        return True
    if option.name not in component.component_options:
        return False

    prefix = folded(f"camel.component.{endpoint.scheme}.")
    keys, facts = _folded_keys(semantics), semantics.facts_for(endpoint.endpoint.uri)
    return (
        prefix + option.name.lower() in keys
        or f"{prefix}configuration" in keys
        or f"{prefix}configuration.{option.name.lower()}" in keys
        or endpoint.scheme in semantics.bean_types
        or facts.uses_name(component.java_type.rpartition(".")[2])
    )


@memoised
def _folded_keys(semantics: Semantics) -> frozenset[str]:
    return frozenset(map(folded, semantics.properties.names))
