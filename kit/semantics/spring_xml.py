"""What the beans of a Spring or Blueprint file say, which the route model leaves out."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kit.record import Record
from kit.routes.model import Dsl, RouteFile
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text
from kit.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kit.sources.xml_tree import Element

_SPRING = "http://www.springframework.org/schema/beans"
_REFERRING = {"property": "ref", "constructor-arg": "ref", "ref": "bean", "entry": "value-ref"}
_REFERRING_IN_CONTEXT = ("routeBuilder", "routeContextRef", "restContextRef")
_DEFERRING = ("abstract", "lazy-init", "default-lazy-init", "profile", "scope")


class SpringBeans(Record, frozen=True):
    properties: tuple[tuple[str, Text], ...] = ()
    classes: tuple[Text, ...] = ()
    """The classes of the beans that Spring creates at the start."""

    references: tuple[Text, ...] = ()
    """The names of the beans that those, or a Camel context, need."""


def spring_beans(file: RouteFile, workspace: Workspace) -> SpringBeans:
    if file.dsl is not Dsl.XML or not file.beans:
        return SpringBeans()
    source = file.source
    return workspace.get((SpringBeans, source.path), lambda: _read(source), source)


def _read(source: Source) -> SpringBeans:
    from kit.sources.xml_tree import parse

    try:
        root = parse(source)
    except UnreadableError:
        return SpringBeans()

    classes, references = list[Text | None](), list[Text | None]()
    for element in _created_at_start(root):
        name = element.at.value
        if name == "camelContext":
            inside = (it for it in element.children if it.at.value in _REFERRING_IN_CONTEXT)
            references += (each.attributes.get("ref") for each in inside)
        elif name == "bean":
            classes.append(element.attributes.get("class"))
        elif name in _REFERRING:
            references.append(element.attributes.get(_REFERRING[name]))
    found = (tuple(filter(None, each)) for each in (classes, references))
    return SpringBeans(tuple(_properties(root)), *found)


def _created_at_start(root: "Element") -> Iterator["Element"]:
    waiting = [root]
    for element in waiting:
        if element.at.value == "camelContext":
            yield element
        elif element.namespace == _SPRING and element.attributes.keys().isdisjoint(_DEFERRING):
            yield element
            waiting += element.children


def _properties(root: "Element") -> Iterator[tuple[str, Text]]:
    waiting = [root]
    while waiting:
        element = waiting.pop()
        if "camel.apache.org" in element.namespace:
            continue
        waiting += element.children
        name = element.attributes.get("name") or element.attributes.get("key")
        nested = (child.text for child in element.children if child.at.value == "value")
        value = element.attributes.get("value") or element.text or next(nested, None)
        if name and value:
            yield name.value, value
