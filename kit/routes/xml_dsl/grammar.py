"""The XML DSL's structure in one Camel version, as the attributes and children of each type.

It is compiled from the catalog's XSD. Like Camel's own parser, it ignores order.
"""

from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element, fromstring

from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind
from kit.errors import UnavailableError
from kit.record import Record
from kit.routes.shape_errors import Family

GLOBAL = "global elements"
APPLICATION = "beansDefinition"
TEXT = "string"
ANY = "anyType"

DEFINITIONS = ("route", "rest", "routeTemplate", "templatedRoute", "routeConfiguration")
DEFINITION_LISTS = tuple(f"{name}s" for name in DEFINITIONS)


class Child(Record, frozen=True, array_like=True, gc=False):
    shape: str
    family: Family = Family.NONE
    repeats: bool = False


class Shape(Record, frozen=True, array_like=True, gc=False):
    attributes: frozenset[str] = frozenset()
    children: dict[str, Child] = {}
    """The children other than steps, which are the same everywhere."""

    takes_steps: bool = False
    takes_text: bool = False


class Grammar(Record, frozen=True):
    shapes: dict[str, Shape]
    steps: dict[str, Child]


_XS = "{http://www.w3.org/2001/XMLSchema}"

# The families, keyed by the type that their members extend.
_FAMILIES = {
    "expression": Family.EXPRESSION,
    "dataFormat": Family.DATA_FORMAT,
    "loadBalancer": Family.LOAD_BALANCER,
    "loadBalancerDefinition": Family.LOAD_BALANCER,
    "baseErrorHandlerDefinition": Family.ERROR_HANDLER,
    "resequencerConfig": Family.RESEQUENCER,
}


def grammar_of(catalog: Catalog, spring: bool) -> Grammar:
    name = "spring-grammar" if spring else "xml-grammar"
    return catalog.derived(name, partial(_compile, catalog, spring), Grammar)


def _compile(catalog: Catalog, spring: bool) -> Grammar:
    # Early versions have no schema for XML IO, but Spring's holds the same model.
    own = None if spring else catalog.document("schemas/camel-xml-io.xsd")
    document = own or catalog.document("schemas/camel-spring.xsd")
    if document is None:
        raise UnavailableError(f"camel-catalog {catalog.version} has no XML schema")

    grammar = _Compiler(fromstring(document)).compile()
    shapes = grammar.shapes
    if APPLICATION not in shapes:
        shapes[APPLICATION] = shapes[_shape_from_model("beans", catalog, shapes)]

    # The schema has an abstract element here, where the parser takes each data format.
    application = shapes[APPLICATION].children
    if "dataFormats" in application:
        application["dataFormats"] = Child("dataFormatsDefinition", repeats=True)
        application |= shapes["dataFormatsDefinition"].children

    if "errorHandlerDefinition" in shapes and not spring:
        for shape in shapes.values():
            if "errorHandler" in shape.children:
                shape.children["errorHandler"] = Child("errorHandlerDefinition")
    return grammar


def _shape_from_model(name: str, catalog: Catalog, shapes: dict[str, Shape]) -> str:
    """Adds the shape of an element around routes, and returns the name of that shape.

    The schemas of Camel 4.2 to 4.6 leave out `<camel>`, `<beans>` and the `<bean>` in them,
    although the parser reads these elements. The catalog's app models describe them.
    """
    model = catalog.entry(Kind.APP_MODEL, name)
    if model is None:
        if other := shapes[GLOBAL].children.get(name):
            return other.shape
        return TEXT if name == "script" else ANY

    shape_name = f"app {name}"
    if shape_name not in shapes:
        options = model.options.values()
        attributes = frozenset(it.name for it in options if it.kind == "attribute")
        shapes[shape_name] = shape = Shape(attributes, {})  # A property holds properties.
        for option in options:
            if option.kind == "element":
                inner = _shape_from_model(option.name, catalog, shapes)
                shape.children[option.name] = Child(inner, repeats=option.type == "array")
    return shape_name


def _local(name: str | None) -> str:
    return (name or "").rpartition(":")[2]


class _Compiler:
    def __init__(self, schema: Element) -> None:
        self.types = {it.attrib["name"]: it for it in schema.findall(_XS + "complexType")}
        self.elements = {it.attrib["name"]: it for it in schema.findall(_XS + "element")}
        self.shapes = {TEXT: Shape(takes_text=True), ANY: Shape()}

        pipeline = self._members(self.types["pipelineDefinition"], repeats=False)
        self.step_names = {_local(it.get("ref")) for it, _ in pipeline if it.get("ref")}

    def compile(self) -> Grammar:
        everything = {name: self._child(it, repeats=True) for name, it in self.elements.items()}
        self.shapes[GLOBAL] = Shape(children=everything)
        for name in ("errorHandlerDefinition", "dataFormatsDefinition"):
            if name in self.types:
                self._shape(name)

        steps = {it: replace(everything[it], family=Family.STEP) for it in sorted(self.step_names)}

        # The schema has it among the steps, but Camel can't build a route within a route.
        steps.pop("route", None)
        return Grammar(self.shapes, steps)

    def _child(self, element: Element, repeats: bool) -> Child:
        element = self.elements.get(_local(element.get("ref")), element)
        name = _local(element.get("type"))
        if (anonymous := element.find(_XS + "complexType")) is not None:
            name = f"{element.get('name')} {len(self.types)}"
            self.types[name] = anonymous
        if name not in self.types:
            return Child(ANY if name == ANY else TEXT, repeats=repeats)

        self._shape(name)
        family = next((_FAMILIES[it] for it in self._lineage(name) if it in _FAMILIES), Family.NONE)
        return Child(name, family, repeats)

    def _shape(self, name: str) -> None:
        if name in self.shapes:
            return
        self.shapes[name] = Shape()  # Steps hold steps.

        lineage = [self.types[it] for it in self._lineage(name)]
        members = [member for it in lineage for member in self._members(it, repeats=False)]
        takes_steps = self.step_names <= {_local(it.get("ref")) for it, _ in members}

        attributes, children = set(), {}
        for member, repeats in members:
            ref = _local(member.get("ref"))
            if member.tag == _XS + "attribute":
                attributes.add(member.get("name", ref))
            elif not (takes_steps and ref in self.step_names):
                children[member.get("name", ref)] = self._child(member, repeats)

        takes_text = any(it.find(_XS + "simpleContent") is not None for it in lineage)
        self.shapes[name] = Shape(frozenset(attributes), children, takes_steps, takes_text)

    def _lineage(self, name: str) -> Iterator[str]:
        while name in self.types:
            yield name
            extension = self.types[name].find(f"*/{_XS}extension")
            name = _local(None if extension is None else extension.get("base"))

    def _members(self, group: Element, repeats: bool) -> Iterator[tuple[Element, bool]]:
        """Yields the attributes and elements that a type declares, and whether each may repeat."""
        for part in group:
            many = repeats or part.get("maxOccurs", "1") != "1"
            if part.tag in (_XS + "element", _XS + "attribute"):
                yield part, many
            else:
                yield from self._members(part, many)
