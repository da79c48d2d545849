"""Makes examples from the catalog's entries, and from the templates in templates/examples/."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from kit.catalog_data.entries import Entry, Kind, Option
from kit.features.examples.draft import START, Draft, Origin, java_route, whole, xml_route
from kit.routes.model import Dsl
from kit.secrets.names import is_secret_name

_FOLDER = Path(__file__).parents[2] / "templates" / "examples"
_FILES = {
    Kind.MODEL: ("eip", "load-balancer", "definition", "language", "dataformat"),
    Kind.DATA_FORMAT: ("dataformat",),
    Kind.LANGUAGE: ("language",),
}

# A value for each kind of option, by the end of its name. The first match counts.
_VALUES = (
    ("^port|Port", "{{SCHEME.port}}"),
    ("[Hh]ost|[Hh]ostname|hosts|server", "localhost"),
    ("resourceUri|schemaUri|mapping|Config", "SCHEME/resource"),
    ("[Uu]rls?|[Uu]ri", "https://example.com"),
    ("contextPath", "com.example.orders"),
    ("region", "{{SCHEME.region}}"),
)


def templated(entry: Entry) -> Iterator[Draft]:
    """Yields kit's own examples of the entry in XML and Java, the best first."""
    for file in _FILES.get(entry.kind, ()):
        for template in _templates(file)["templates"]:
            if entry.name in template["names"]:
                yield from _drafts_of(template)

    for side, uris in _templates("component").items():
        if entry.kind is Kind.COMPONENT and entry.name in uris:
            yield from routes_with(side, uris[entry.name], Origin.TEMPLATE)


def templated_for(page: str, heading: str, question: str) -> Iterator[Draft]:
    """Yields kit's own example of a section of the documentation, if it has one."""
    for template in _templates("sections")["templates"]:
        is_asked = re.search(template.get("asked", ""), question, re.IGNORECASE)
        if page in template["pages"] and re.search(template["heading"], heading) and is_asked:
            yield from _drafts_of(template)
            return


def _drafts_of(template: dict[str, Any]) -> Iterator[Draft]:
    codes = ((dsl, template[dsl].strip()) for dsl in Dsl if dsl in template)
    return (Draft(whole(code, dsl), dsl, Origin.TEMPLATE) for dsl, code in codes)


def made(entry: Entry) -> Iterator[Draft]:
    """Yields routes in XML and Java that give a component or data format what it requires."""
    if entry.kind is Kind.DATA_FORMAT:
        yield from _unmarshalling(entry)
    elif entry.kind is Kind.COMPONENT:
        for side, uri in _made_endpoints(entry):
            yield from routes_with(side, uri, Origin.CATALOG)


def endpoints_of(components: Sequence[Entry]) -> Iterator[tuple[Entry, str, str]]:
    """Yields a component, `from` or `to`, and a URI that suits any use. Templates come first."""
    for component, (side, uris) in product(components, _templates("component").items()):
        if component.name in uris:
            yield component, side, uris[component.name]
    for component in components:
        for side, uri in _made_endpoints(component):
            if not has_operations(component) or (
                side == "from" and "operation" in component.options
            ):
                yield component, side, uri


def has_operations(entry: Entry) -> bool:
    """Says whether a made endpoint would have to pick one of several operations."""
    return any(
        option.enum and (option.name == "operation" or (option.kind == "path" and option.required))
        for option in entry.options.values()
    )


def _made_endpoints(component: Entry) -> Iterator[tuple[str, str]]:
    sides = ["to"] * (not component.consumer_only) + ["from"] * (not component.producer_only)
    for side, has_optional_parts in product(sides, (False, True)):
        yield side, _path(component, side, has_optional_parts) + _query(component, side)


@cache
def _templates(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8"))


def _path(component: Entry, side: str, has_optional_parts: bool) -> str:
    """Fills in the component's syntax, such as `ftp:host:port/directoryName`."""
    values = _api_call(component, side)
    syntax = component.syntax.partition(":")[2]
    parts = re.findall(r"(\W*)(\w+)", syntax)
    options = [component.options.get(name) for _, name in parts]
    has_required = any(option and option.required for option in options)

    path = ""
    for (separator, name), option in zip(parts, options, strict=True):
        if option is None:
            path += separator + name
        elif option.required or has_optional_parts or not has_required:
            value = values.get(name) or _value(option, component.name)
            path += (separator if path else "") + value
    return f"{component.name}:{path}"


def _api_call(component: Entry, side: str) -> dict[str, str]:
    """Picks the method with the fewest arguments, for a component that wraps a Java API."""
    listed = component.options["methodName"].enum if "methodName" in component.options else ()
    calls = [
        (min(map(len, method.overloads), default=0), api.name, method.name)
        for api in component.apis.values()
        if not (api.consumer_only if side == "to" else api.producer_only)
        for method in api.methods.values()
        if method.name in listed or not listed
    ]
    return dict(zip(("apiName", "methodName"), min(calls)[1:], strict=True)) if calls else {}


def _query(component: Entry, side: str) -> str:
    other_side = "consumer" if side == "to" else "producer"
    pairs = [
        f"{option.name}={_value(option, component.name)}"
        for option in component.options.values()
        if option.kind != "path" and other_side not in option.labels
        # Many producers fail every message that names no operation.
        if option.required or (option.name == "operation" and option.enum and side == "to")
    ]
    return f"?{'&'.join(pairs)}" if pairs else ""


def _value(option: Option, owner: str) -> str:
    if option.secret or is_secret_name(option.name):
        return f"{{{{{owner}.{option.name}}}}}"
    if option.default_value or option.enum:
        return option.default_value or option.enum[0]
    for ending, value in _VALUES:
        if re.search(f"(?:{ending})$", option.name):
            return value.replace("SCHEME", owner)

    if option.type in ("integer", "number", "duration", "boolean"):
        return "true" if option.type == "boolean" else "1"
    name = f"my{option.name[0].upper()}{option.name[1:]}"
    return f"#{name}" if option.type == "object" and option.kind != "path" else name


def routes_with(side: str, uri: str, origin: Origin) -> Iterator[Draft]:
    consumer, producer = (uri, "log:out") if side == "from" else (START, uri)
    xml = xml_route(f'<to uri="{escape(producer)}"/>', escape(consumer))
    yield Draft(xml, Dsl.XML, origin)
    yield Draft(java_route(f'.to("{producer}")', consumer), Dsl.JAVA, origin)


def _unmarshalling(data_format: Entry) -> Iterator[Draft]:
    name = data_format.model_name or data_format.name
    values = {it.name: _value(it, name) for it in data_format.options.values() if it.required}

    attributes = "".join(f' {option}="{value}"' for option, value in values.items())
    xml = f"<unmarshal>\n    <{name}{attributes}/>\n</unmarshal>"
    yield Draft(xml_route(xml), Dsl.XML, Origin.CATALOG)

    # Unlike `unmarshal().csv()`, the builder has a method for every model and option.
    calls = "".join(f'.{option}("{value}")' for option, value in values.items())
    java = f".unmarshal(dataFormat().{name}(){calls}.end())"
    yield Draft(java_route(java), Dsl.JAVA, Origin.CATALOG)
