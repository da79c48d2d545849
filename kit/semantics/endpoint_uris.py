"""Joins a YAML endpoint's `uri` and `parameters` into the one URI that Camel makes of them."""

import re

from msgspec.structs import replace

from kit.catalog_data import behaviours
from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.errors import KitError
from kit.routes.model import Step
from kit.routes.uri import without_raw
from kit.semantics.endpoint_path import path_options
from kit.sources.text import Text
from kit.spellings import camel_case


class UriError(KitError):
    """An endpoint's parameters cannot be written as one URI."""

    def __init__(self, cause: str, at: Text, *, is_invalid: bool = True) -> None:
        super().__init__(cause)
        self.at = at
        self.is_invalid = is_invalid


def with_whole_uris(step: Step, catalog: Catalog) -> Step:
    """Returns the step with all `parameters`, its own and its children's, moved into the URIs."""
    children = tuple(with_whole_uris(child, catalog) for child in step.children)
    if not step.parameters:
        return replace(step, children=children)

    option = "name" if step.name == "kamelet" else "uri"
    address = step.options.get(option)
    if address is None:
        raise UriError(f"{step.name} has parameters, but no '{option}'", step.at)

    component = None
    if option == "uri":
        component = catalog.entry(Kind.COMPONENT, address.value.partition(":")[0])

    # Earlier versions only spread a map over the query where `uri` is a bare scheme.
    spreads_maps = catalog.release in behaviours.YAML_MAPS_SPREAD_OVER_ANY_URI
    mapped = component if spreads_maps or ":" not in address.value else None
    values = {_name(each.name, mapped): each.value.value for each in step.parameters}
    uri = address.becomes(_whole_uri(address, values, component))
    return replace(step, options=step.options | {option: uri}, children=children, parameters=())


def _whole_uri(uri: Text, values: dict[str, str], component: Entry | None) -> str:
    address = uri.value
    if component:
        if ":" not in address:
            address = _with_path(component, values, uri)
        values = {name: _protected(name, value, component) for name, value in values.items()}

    query = "&".join(f"{name}={_escaped(uri.becomes(values[name]))}" for name in sorted(values))
    return f"{address}{'&' if '?' in address else '?'}{query}" if query else address


def _name(name: Text, component: Entry | None) -> str:
    """Returns a parameter's name. A key in a map, `option.key`, gets the option's prefix."""
    loaded = camel_case(name.value)
    outer, dot, inner = loaded.partition(".")
    line, start = "".join(name.source.lines[name.line - 1 : name.line]), name.column - 1
    written = line[start : start + len(name.value) + 1]
    if not dot or written.lstrip("\"'").startswith(name.value):
        return loaded

    option = component.options.get(outer) if component else None
    if option is None or not option.multi_value:
        cause = f"the parameter '{outer}' is a map, which Camel can't put into this URI"
        raise UriError(cause, name, is_invalid=False)
    return option.prefix + inner


def _with_path(component: Entry, values: dict[str, str], at: Text) -> str:
    """Fills in the component's syntax, and takes the path's options out of `values`."""
    uri = f"{component.name}:{component.syntax.partition(':')[2]}"
    for option in path_options(component):
        name, value = option.name, values.pop(option.name, "")
        if option.required and not value.strip():
            if not option.default_value:
                raise UriError(f"{component.name} needs the parameter '{name}'", at)
            value = option.default_value

        before, found, after = uri.partition(name)
        if not value.strip():
            uri = re.sub(r"[\W_]\Z", "", before) + after if found else uri
        elif name in after:
            # The first is taken to be in the scheme, as with `class:class`.
            uri = before + name + after.replace(name, value)
        else:
            uri = uri.replace(name, value)
    return uri


def _protected(name: str, value: str, component: Entry) -> str:
    is_secret = name in component.options and component.options[name].secret
    return f"RAW({value})" if is_secret and not value.startswith(("#", "RAW(")) else value


def _escaped(value: Text) -> str:
    """Camel escapes nothing here but the percent signs in RAW."""
    return value.value if without_raw(value) is value else value.value.replace("%", "%25")
