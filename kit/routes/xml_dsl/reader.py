"""Reads an XML file: Camel's own XML, or a Spring or Blueprint file with Camel in it."""

import re

from kit.catalog_data.catalog import Catalog
from kit.routes.definitions import HANDLERS, beans_of
from kit.routes.model import Bean, Dsl, ParseErrorKind, RouteFile, Step
from kit.routes.recognition import has_camel_xml
from kit.routes.shape_errors import Family, ShapeErrors, correction, quoted, unreadable
from kit.routes.xml_dsl.grammar import APPLICATION, DEFINITION_LISTS, DEFINITIONS, GLOBAL, Child
from kit.routes.xml_dsl.steps import CAMEL_NAMESPACE, StepReader, unchecked
from kit.sources.source import Source, StrayBytesError, UnreadableError, without_xml_comments
from kit.sources.xml_tree import Element, TrailingContentError, parse, root_name

_APPLICATIONS = ("camel", "beans", "blueprint")
_CONTEXTS = (
    "camelContext",
    "routeContext",
    "restContext",
    "routeTemplateContext",
    "routeConfigurationContext",
)
_ROOTS = (*DEFINITIONS, *DEFINITION_LISTS, *_APPLICATIONS, *_CONTEXTS)

_CONTAINERS = ("http://www.springframework.org/schema/beans", "http://www.osgi.org/xmlns/blueprint")
_MODEL_NAMESPACES = tuple(CAMEL_NAMESPACE + name for name in ("spring", "xml-io", "blueprint"))


def read_xml(source: Source, catalog: Catalog) -> RouteFile | None:
    errors = ShapeErrors(catalog.version)
    is_camel = source.path.name.endswith(".camel.xml")
    try:
        is_camel = is_camel or _is_camel(source)
        if not is_camel:
            return None
        root = parse(source)
    except TrailingContentError as error:
        # Camel's parser stops at the end of the root element. Spring's goes on.
        root = error.root
        ignored = not root.namespace.startswith(_CONTAINERS)
        errors.found.append(unreadable(error, source, tolerated=ignored))
    except UnreadableError as error:
        if not is_camel and CAMEL_NAMESPACE not in without_xml_comments(source.text):
            return None
        # Spring's parser refuses such bytes, and Camel's own doesn't.
        if isinstance(error, StrayBytesError) and not any(it in source.text for it in _CONTAINERS):
            raise
        return RouteFile(source, Dsl.XML, errors=(unreadable(error, source),))

    document = _Document(catalog, errors)
    document.read_root(root)
    beans = (*document.beans, *beans_of(document.steps))
    return RouteFile(source, Dsl.XML, tuple(document.steps), beans, errors.in_order())


def _is_camel(source: Source) -> bool:
    name = root_name(source)
    text = without_xml_comments(source.text)
    if name in _ROOTS:
        return has_camel_xml(text)
    default_namespace = rf"""xmlns=["'](?:{"|".join(_MODEL_NAMESPACES)})["']"""
    opening = rf"<{re.escape(name or '')}\s[^<>]*{default_namespace}"
    return CAMEL_NAMESPACE in text and re.search(opening, text) is not None


class _Document:
    def __init__(self, catalog: Catalog, errors: ShapeErrors) -> None:
        self.catalog = catalog
        self.errors = errors
        self.steps: list[Step] = []
        self.beans: list[Bean] = []

    def read_root(self, root: Element) -> None:
        name = root.at.value
        if name not in _ROOTS:
            meant, sure = correction(name, _ROOTS)
            message = f"Camel loads nothing from a file whose root element is {quoted(name)}"
            hint = f": did you mean '{meant}'?" if meant else ""
            self.errors.add(ParseErrorKind.IGNORED_CONTENT, root.at, message + hint, tolerated=True)
            if not (meant and sure):
                return
            name = meant

        if name in _CONTEXTS or root.namespace.startswith(_CONTAINERS):
            self._read_container(root)
        elif name in _APPLICATIONS:
            self._read_application(root)
        else:
            reader = StepReader(self.catalog, self.errors, spring=False)
            step = reader.read(root, name, reader.shapes[GLOBAL].children[name].shape)
            self.steps += step.children if name in DEFINITION_LISTS else (step,)

    def _read_application(self, root: Element) -> None:
        reader = StepReader(self.catalog, self.errors, spring=False)
        shape = reader.shapes[APPLICATION]
        for name in [name for name in root.attributes if " " not in name]:
            self.errors.unknown(root.attribute_name(name), root.at.value, Family.NONE, None, False)
        if root.text:
            self.errors.wrong_type(root.text, quoted(root.at.value), "elements", "text")

        for element in root.children:
            name = element.at.value
            if element.namespace.startswith(_CONTAINERS) or name in _CONTEXTS:
                self._read_container(element)
            elif name in (*DEFINITION_LISTS, "beans"):
                self.errors.needless_wrapper(element.at, root.at.value)
                self._read_application(element)
            elif step := reader.child(element, "", shape):
                self.steps.append(step)

    def _read_container(self, element: Element) -> None:
        """Reads an element of a Spring or Blueprint file that is outside any Camel context."""
        name = element.at.value
        if element.namespace in _MODEL_NAMESPACES or name in _CONTEXTS:
            self._read_camel_element(element)
        elif name in ("beans", "blueprint"):
            for child in element.children:
                self._read_container(child)
        else:
            self.beans += _declared_beans(element)

    def _read_camel_element(self, element: Element) -> None:
        name = element.at.value
        reader = StepReader(self.catalog, self.errors, spring=True)
        around = reader.shapes[APPLICATION if name == "bean" else GLOBAL]
        if element.namespace.endswith("blueprint"):
            self.steps.append(_blueprint_step(reader, element, reader.shapes[GLOBAL].children))
        elif step := reader.child(element, "", around):
            self.steps.append(step)


def _blueprint_step(reader: StepReader, element: Element, known: dict[str, Child]) -> Step:
    """Blueprint's contexts have a schema of their own, so only Camel's model in them is checked."""
    name = element.at.value
    if name in _CONTEXTS and name in known:
        inside = reader.shapes[known[name].shape].children
        children = tuple(_blueprint_step(reader, child, inside) for child in element.children)
        options = {key: text for key, text in element.attributes.items() if " " not in key}
        return Step(name, element.at, options, children)
    if name in (*DEFINITIONS, *HANDLERS, "endpoint", "dataFormats") and name in known:
        return reader.read(element, name, known[name].shape)
    return unchecked(element)


def _declared_beans(element: Element) -> list[Bean]:
    attributes = element.attributes
    written = attributes.get("class") or attributes.get("interface")
    java_type = written.value if written and "factory-method" not in attributes else None

    names = [attributes[key] for key in ("id", "alias") if key in attributes]
    if element.at.value == "bean" and (aliases := attributes.get("name")):
        names += [aliases.becomes(name) for name in re.findall(r"[^\s,;]+", aliases.value)]
    if written and not names:
        names = [written]
    return [Bean(name, java_type) for name in names]
