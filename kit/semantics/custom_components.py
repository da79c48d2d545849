"""Describes a component that is not in the bound catalog, so that its endpoints can be checked."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import MsgspecError
from msgspec.structs import replace

from kit.catalog_data.camel_json import read_entry
from kit.catalog_data.entries import Entry, Kind, Option
from kit.class_path.hierarchy import Hierarchy
from kit.class_path.model import Field
from kit.errors import UnavailableError
from kit.semantics.classes import all_facts, hierarchy, source_class
from kit.semantics.model import Semantics
from kit.workspace.query_group import memoised

_BASE = "org.apache.camel.support.DefaultEndpoint"

# Only these types are checked in a source file, since the others may have converters.
_TYPES = {"int": "integer", "long": "integer", "boolean": "boolean"}
_BOXES = {"Integer": "int", "Long": "long", "Boolean": "boolean"}


@memoised
def custom_component(semantics: Semantics, scheme: str) -> Entry | None:
    """Returns an entry from the `@UriEndpoint` in the sources, or from the JSON in a jar."""
    if scheme in semantics.bean_types:
        # The component's class may have the scheme as its bean name too.
        beans = (bean for file in semantics.contents.files for bean in file.beans)
        classes = [semantics.bean_types[scheme]]
        classes += (each.type for each in beans if each.name.value == scheme)
        entries = (_from_annotations(semantics, scheme, each) for each in classes if each)
        return next(filter(None, entries), None)

    # A damaged description is as good as none.
    with suppress(UnavailableError, MsgspecError, AttributeError, KeyError, TypeError, ValueError):
        if data := semantics.jars(in_tests=True).component_json(scheme):
            return replace(read_entry(Kind.COMPONENT, scheme, data), is_custom=True)
    return None


def _from_annotations(semantics: Semantics, scheme: str, endpoint_class: str) -> Entry | None:
    own = source_class(semantics, endpoint_class, False)
    if own is None or not any(each.type.endswith("UriEndpoint") for each in own.annotations):
        return None

    # An endpoint that extends another component's has that component's habits, too.
    endpoint = hierarchy(semantics, endpoint_class)
    bases = (each.superclass or "" for each in endpoint.classes)
    is_derived = any(name.startswith("org.apache.camel.component.") for name in bases)
    is_plain = endpoint.missing == (_BASE,)
    if is_derived or not (endpoint.has_all_superclasses or is_plain):
        return None

    options = {each.name: each for each in _options(endpoint, semantics)}
    # The base class has this option besides those that every endpoint takes.
    options.setdefault("exceptionHandler", Option("exceptionHandler", "parameter"))
    entry = Entry(Kind.COMPONENT, scheme, java_type=endpoint_class, syntax=f"{scheme}:path")
    return replace(entry, options=options, is_custom=True)


def _options(endpoint: Hierarchy, semantics: Semantics) -> Iterator[Option]:
    for field, values in _parameters(endpoint):
        yield _option(field, values, semantics)
        # A configuration object has further options.
        names = (f"{endpoint.names[0].rpartition('.')[0]}.{field.type}", field.type)
        for name in filter(lambda name: source_class(semantics, name, False), names):
            nested = _parameters(hierarchy(semantics, name))
            yield from (_option(*each, semantics) for each in nested)


def _parameters(owner: Hierarchy) -> Iterator[tuple[Field, dict[str, str]]]:
    for field in (field for each in owner.classes for field in each.fields):
        for annotation in field.annotations:
            if annotation.type.endswith("UriParam"):
                yield field, {key: str(value).lower() for key, value in annotation.values.items()}


def _option(field: Field, values: dict[str, str], semantics: Semantics) -> Option:
    option = Option(field.name, "parameter", secret=values.get("secret") == "true")
    java_type = _BOXES.get(field.type, field.type)
    if java_type in _TYPES and not _is_handled_by_hand(field.name, semantics):
        return replace(option, type=_TYPES[java_type], java_type=java_type)
    return option


def _is_handled_by_hand(name: str, semantics: Semantics) -> bool:
    """Whether code may read the option itself, or has a second setter that takes text."""
    setter = f"set{name[:1].upper()}{name[1:]}"
    return any(
        facts.has_string(name) or facts.count_methods(setter) > 1
        for facts in all_facts(semantics, False)
    )
