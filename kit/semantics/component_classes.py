"""Asks a component's classes about an option or a value that its catalog entry doesn't list.

Import this module only when kit would otherwise report a mistake. For one of Camel's components it
downloads the jar if need be, and a failure that may pass raises TemporaryError.
"""

import re
from contextlib import suppress
from enum import Enum, auto

from kit.catalog_data.entries import Entry, Kind
from kit.class_path.component_jars import ComponentJar
from kit.class_path.endpoint_options import EndpointOptions, endpoint_options
from kit.errors import UnavailableError
from kit.maven.coordinate import Coordinate
from kit.project.binding import CAMEL
from kit.semantics.classes import all_facts, find_class, hierarchy, source_class
from kit.semantics.model import Semantics
from kit.spellings import camel_case, folded
from kit.workspace.query_group import memoised

_SPRING_METADATA = "META-INF/spring-configuration-metadata.json"

# With these, a component's own code can accept any option.
_LENIENT_CODE = ("isLenientProperties", "validateParameters", "useIntrospectionOnEndpoint")


class Answer(Enum):
    TAKEN = auto()
    REFUSED = auto()
    PASSED_ON = auto()
    """The endpoint is lenient, or it can't be told that it is not."""

    UNAVAILABLE = auto()
    """The classes could not be read, so the catalog has the last word."""


def endpoint_takes(component: Entry, option: str, semantics: Semantics) -> Answer:
    """Returns what an endpoint does with an option that the component's entry lacks."""
    if not component.is_custom:
        jar = _jar_of(component, semantics)
        if jar and jar.takes(option):
            return Answer.TAKEN
        return _answer(jar.options, option) if jar else Answer.UNAVAILABLE

    if source_class(semantics, component.java_type, False):
        return _answer_of_sources(component.java_type, option, semantics)
    options = _custom_options(semantics, component.name, component.java_type)
    if options and options.takes(option):
        return Answer.TAKEN
    return _answer(options, option) if options and options.is_lenient is False else Answer.PASSED_ON


def component_takes(component: Entry, option: str, semantics: Semantics) -> bool:
    """Whether the component itself has a setter that a property can use."""
    jar = _jar_of(component, semantics)
    return jar is not None and folded(option) in jar.component_properties


@memoised
def is_starters_key(semantics: Semantics, key: str) -> bool:
    """Whether the metadata of a Spring Boot starter on the class path lists the key."""
    names: list[str] = []
    for jar in semantics.jars().jars_with(_SPRING_METADATA):
        with suppress(UnavailableError):
            text = jar.read(_SPRING_METADATA).decode(errors="replace")
            names += re.findall(r'"name"\s*:\s*"(camel\.[^"]+)"', text)
    return folded(key) in map(folded, names)


def enum_constants(owner: Entry, java_type: str, semantics: Semantics) -> tuple[str, ...]:
    """Returns the constants of an option's enum, or none if its class is unavailable."""
    jar = _jar_of(owner, semantics) if java_type.startswith(CAMEL) else None
    if jar:
        return jar.enum_constants(java_type) or ()
    found = find_class(semantics, java_type)
    return found.enum_constants if found else ()


def _jar_of(component: Entry, semantics: Semantics) -> ComponentJar | None:
    is_camels = component.kind is Kind.COMPONENT and not component.is_custom
    plain = semantics.catalog.in_camel(Kind.COMPONENT, component.name) if is_camels else None
    if plain is None:
        return None
    coordinate = Coordinate(plain.group_id, plain.artifact_id, semantics.catalog.version)
    workspace, repositories = semantics.application.workspace, semantics.repositories
    return ComponentJar(workspace, repositories, coordinate, plain.name, plain.java_type)


def _answer(options: EndpointOptions, option: str) -> Answer:
    """Takes an option that the endpoint isn't known to take."""
    if options.is_lenient:
        return Answer.PASSED_ON
    if options.takes(option) is False:
        return Answer.REFUSED
    # The rest of `approval.comments` is a property of an object whose class may be any.
    is_nested = re.split(r"[.\[]", folded(option))[0] in options.properties
    return Answer.TAKEN if is_nested else Answer.UNAVAILABLE


@memoised
def _custom_options(semantics: Semantics, scheme: str, java_type: str) -> EndpointOptions | None:
    with suppress(UnavailableError):
        return endpoint_options(scheme, java_type, semantics.jars(in_tests=True))
    return None


def _answer_of_sources(endpoint_class: str, option: str, semantics: Semantics) -> Answer:
    """Any setter or string of the option's name counts, wherever in the sources it is."""
    head = camel_case(re.split(r"[.\[]", option)[0])
    if folded(head) in map(folded, hierarchy(semantics, endpoint_class).setters):
        return Answer.TAKEN

    every = list(all_facts(semantics, False))
    for facts in every:
        is_named = any(map(facts.count_literals, (option, head, f"{head}.")))
        if is_named or facts.count_methods(f"set{head[:1].upper()}{head[1:]}"):
            return Answer.TAKEN
    is_lenient = any(it.uses_name(*_LENIENT_CODE) or it.calls("clear") for it in every)
    return Answer.PASSED_ON if is_lenient else Answer.REFUSED
