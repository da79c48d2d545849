"""Rules about the classes that Bindy and JAXB map by their annotations."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kit.catalog_data.body_types import JAXB_RUNTIME
from kit.class_path.java_type import ANY, JavaType
from kit.class_path.model import JavaClass
from kit.routes.walk import Visit
from kit.semantics.flow.analysis import flow_of
from kit.semantics.flow.state import State
from kit.semantics.flow.values import Value
from kit.semantics.java_types.bindy_mapping import bindy_obstacles
from kit.semantics.java_types.body_types import element_types
from kit.semantics.java_types.data_formats import (
    DataFormat,
    data_format_of,
    formatted_types,
    unmarshal_type,
)
from kit.semantics.java_types.jaxb_mapping import jaxb_obstacles, root_name
from kit.semantics.java_types.mapping import Obstacle, places_of
from kit.semantics.java_types.syntaxes import root_of_text
from kit.semantics.java_types.type_system import Family, TypeSystem, described
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.validation.report import Level
from kit.validation.rule import Finding, also


@also("unmappable-class")
def unmappable_annotated_class(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for visit, found in _formats(file, semantics):
        types = TypeSystem(semantics, visit.step.at)
        if found.name == "bindy":
            obstacles = _of_bindy(visit, found, types)
        else:
            obstacles = _of_jaxb(visit, found, file, types)
        if worst := max(obstacles, key=lambda each: each.is_certain, default=None):
            level, related = None if worst.is_certain else Level.WARNING, places_of(worst, types)
            at, subject = visit.step.at, worst.class_name
            yield Finding(at, worst.message, worst.advice, None, level, subject, related=related)


@also("garbled-body")
def other_class_to_bindy(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """Bindy writes an empty line for an object that is not of its class."""
    for visit, found in _formats(file, semantics):
        if found.name != "bindy" or visit.step.name != "marshal":
            continue
        flow, types = flow_of(file, semantics), TypeSystem(semantics, visit.step.at)
        body, wanted = flow.before(visit).body, unmarshal_type(found, types)
        items = _items(body, types)
        if wanted and items and not any(types.may_be(each, wanted.name) for each in items):
            message = f"Bindy writes {described((wanted,))}, and nothing for {described(items)}"
            yield Finding(visit.step.at, message, subject="bindy", related=flow.related(body.cause))


def _items(body: Value, types: TypeSystem) -> tuple[JavaType, ...]:
    """A Map may hold the records under their classes' names, unless its keys are known."""
    is_collection = all(types.family(each.name) is Family.COLLECTION for each in body.types)
    items = element_types(body.types, types) if is_collection else body.types
    is_open = (
        types.family(it.name) is Family.MAP and it.argument(1) == ANY and not it.entries
        for it in items
    )
    return () if any(is_open) or types.facts.has_annotation("Link") else items


def _formats(file: BoundFile, semantics: Semantics) -> Iterator[tuple[Visit, DataFormat]]:
    for visit in file.named("marshal", "unmarshal"):
        is_possible = all(each.name in ("bindy", "jaxb") for each in visit.step.children)
        found = data_format_of(visit, semantics) if is_possible and not visit.disabled else None
        if found and found.name in ("bindy", "jaxb"):
            yield visit, found


def _of_bindy(visit: Visit, found: DataFormat, types: TypeSystem) -> Iterator[Obstacle]:
    wanted = unmarshal_type(found, types)
    if record := wanted and types.source_class(wanted.name):
        kind = found.options.get("type", "Csv")
        yield from bindy_obstacles(record, kind, visit.step.name == "unmarshal", types)


def _of_jaxb(
    visit: Visit, found: DataFormat, file: BoundFile, types: TypeSystem
) -> Iterator[Obstacle]:
    semantics, is_reading = types.semantics, visit.step.name == "unmarshal"
    named = unmarshal_type(found, types)
    given = (
        formatted_types(visit, semantics)
        if is_reading
        else flow_of(file, semantics).before(visit).body.types
    )
    roots = [each for it in ([named] if named else given) if (each := types.source_class(it.name))]
    if len(roots) != 1 or found.is_on("partClass"):
        return

    [root] = roots
    if is_reading and not any(map(types.facts.has_name, ("XmlRootElement", "XmlElementDecl"))):
        message = f"JAXB can't read {root.name}, which is not marked as a root element"
        yield Obstacle(message, "add @XmlRootElement", root.name, is_certain=True)
    if is_reading and given:
        yield from _of_root_name(visit, root, flow_of(file, semantics).before(visit))
    for obstacle in jaxb_obstacles(root, types):
        is_usual = semantics.jars(types.in_tests).has_class(JAXB_RUNTIME)
        yield obstacle._replace(is_certain=obstacle.is_certain and is_usual)


def _of_root_name(visit: Visit, root: JavaClass, state: State) -> Iterator[Obstacle]:
    name = root_name(root)
    written = root_of_text(state.body.text or "") if state.is_certain(state.body) else None
    element = written or _matched_root(visit)
    if name and element and element != name:
        message = f"the XML's element is <{element}>, but {root.name} is the root of <{name}>"
        advice = f'write @XmlRootElement(name = "{element}")'
        yield Obstacle(message, advice, root.name, True, "@XmlRootElement")


def _matched_root(visit: Visit) -> str | None:
    """An XPath that the message has to match, in the step just before, shows the element's name."""
    parent = visit.parent
    siblings = parent.step.children if parent else ()
    before = next((a for a, b in pairwise(siblings) if b is visit.step), None)
    if parent is None or before is None:
        return None

    is_first = before.name == "xpath"
    guard = parent.step if is_first else before
    xpath = next((it.value for it in guard.children if it.name == "xpath"), None)
    if xpath is None or guard.name not in (
        ("split", "filter", "when") if is_first else ("validate",)
    ):
        return None
    pattern = (
        r"(?:/+[\w:]+)*/+(?:\w+:)?(\w+)"
        if guard.name == "split"
        else r"/(?:\w+:)?(\w+)(?:/[\w:/@]*)?"
    )
    element = re.fullmatch(pattern, xpath.value.strip())
    return element[1] if element else None
