"""Walks XML elements into steps, guided by the grammar, as Camel's parser does."""

import re

from msgspec.structs import replace

from kit.catalog_data import behaviours
from kit.catalog_data.catalog import Catalog
from kit.routes import definitions
from kit.routes.definitions import CHECKED_ON_LOAD, HANDLERS, STEP_NAMES
from kit.routes.model import Parameter, ParseErrorKind, Step
from kit.routes.shape_errors import Family, ShapeErrors, correction, quoted
from kit.routes.xml_dsl.grammar import ANY, APPLICATION, Child, Shape, grammar_of
from kit.sources.text import Text
from kit.sources.xml_tree import Element

CAMEL_NAMESPACE = "http://camel.apache.org/schema/"

_SCHEMA_INSTANCE = "http://www.w3.org/2001/XMLSchema-instance"
_NAMESPACE_AWARE = frozenset({"xpath", "xquery", "xtokenize"})
_ADJUSTED = _NAMESPACE_AWARE | {"endpoint", "beanFactory", "templateBean", "constant"}


class StepReader:
    """Reads Camel's elements. For Spring and Blueprint, `spring` is set."""

    def __init__(self, catalog: Catalog, errors: ShapeErrors, spring: bool) -> None:
        self.catalog = catalog
        self.errors = errors
        self.spring = spring
        grammar = grammar_of(catalog, spring)
        self.shapes = grammar.shapes
        self.steps = grammar.steps

    def read(self, element: Element, name: str, shape_name: str) -> Step:
        if shape_name == ANY:
            return unchecked(element)

        shape = self.shapes[shape_name]
        options = element.attributes
        if not shape.attributes.issuperset(options):
            options = self._recovered_options(element, name, shape)
        if (uri := options.get("uri")) and " " in uri.value:
            options["uri"] = _without_noise(uri)

        children: tuple[Step, ...] = ()
        if name in _NAMESPACE_AWARE and all(it.at.value == "namespace" for it in element.children):
            # Camel's parser reads these, though its schema leaves them out.
            children = tuple(map(unchecked, element.children))
        elif element.children:
            children = self._children(element, name, shape)
        value = self._value(element, element.text, name, shape) if element.text else None
        step = Step(name, element.at, options, children, value)
        if name in _ADJUSTED:
            step = self._adjusted(step, element)
        if name in CHECKED_ON_LOAD:
            unread = len(options) < len(element.attributes) or len(children) < len(element.children)
            definitions.check_letter_case(name, options, self.catalog, self.errors)
            definitions.check_on_load(step, self.errors, unread)
        return step

    def child(self, element: Element, owner: str, shape: Shape) -> Step | None:
        """Reads an element whose parent is read by other means."""
        name = element.at.value
        meaning = shape.children.get(name)
        if meaning is None:
            name, meaning = self._stray(element, owner, shape, chosen={})
        if meaning is None:
            return None
        return self.read(element, STEP_NAMES.get((owner, name), name), meaning.shape)

    def _children(self, parent: Element, owner: str, shape: Shape) -> tuple[Step, ...]:
        children: list[Step] = []
        chosen: dict[str, Step] = {}
        known, steps = shape.children, self.steps if shape.takes_steps else shape.children

        for element in parent.children:
            name = element.at.value
            meaning = known.get(name) or steps.get(name)
            if element.namespace != parent.namespace and not self._is_camels(element, parent):
                continue
            if meaning is None:
                name, meaning = self._stray(element, owner, shape, chosen)
            if meaning is None:
                continue

            name = STEP_NAMES.get((owner, name), name)
            step = self.read(element, name, meaning.shape)
            if not meaning.repeats:
                if earlier := chosen.get(meaning.family or name):
                    is_late = owner == "when" and children[-1] is not earlier
                    self._report_second(step, earlier, owner, meaning.family, is_late)
                    children.remove(earlier)
                chosen[meaning.family or name] = step
            children.append(step)

        if shape.takes_steps:
            definitions.check_clauses(owner, children, self.errors)
        drops_kamelets = self.catalog.release in behaviours.XML_DROPS_KAMELET_IN_ROUTE
        if owner == "route" and not self.spring and drops_kamelets:
            self._report_kamelets(children)
        return tuple(children)

    def _report_kamelets(self, steps: list[Step]) -> None:
        """Reports `<kamelet>` steps, which some parsers mistake for the route's `kamelet` flag."""
        for step in steps:
            if step.name == "kamelet":
                message = (
                    f"Camel {self.catalog.version} drops a <kamelet> that is directly in a route:"
                    ' <to uri="kamelet:..."/> works'
                )
                self.errors.add(ParseErrorKind.IGNORED_CONTENT, step.at, message, tolerated=True)

    def _report_second(
        self, step: Step, earlier: Step, owner: str, family: Family, is_late: bool
    ) -> None:
        # Spring validates against the schema. Camel's own parser keeps the last, except that a
        # `when` refuses another predicate once it has steps.
        is_strict = self.catalog.release in behaviours.XML_REFUSES_LATE_PREDICATE
        refused = self.spring or (is_late and is_strict)
        if family:
            self.errors.second(step.at, owner, family, earlier.name, tolerated=not refused)
        else:
            self.errors.repeated(step.at, owner, refused=refused)

    def _is_camels(self, element: Element, parent: Element) -> bool:
        if element.namespace.startswith(CAMEL_NAMESPACE) or not (element.namespace or self.spring):
            return True
        message = f"{quoted(element.at.value)} is not in the namespace of {parent.at.value}"
        self.errors.add(ParseErrorKind.UNKNOWN_KEY, element.at, message)
        return False

    def _value(self, element: Element, text: Text, name: str, shape: Shape) -> Text | None:
        trim = element.attributes.get("trim")
        keeps_space = trim is not None and trim.value == "false"
        text = text if keeps_space else text.becomes(text.value.strip())
        if shape.takes_text or name == "allowableValues":
            return text

        expected = "only attributes" if not (shape.children or shape.takes_steps) else "elements"
        self.errors.wrong_type(text, quoted(name), expected, "text")
        return None

    def _adjusted(self, step: Step, element: Element) -> Step:
        """Returns the step in the form that the YAML reader also produces."""
        name, at, options, children = step.name, step.at, step.options, step.children
        if name == "constant":
            return replace(step, value=step.value or at.becomes(""))

        if name in _NAMESPACE_AWARE:
            namespaces = tuple(
                Step("namespace", at, {"key": at.becomes(prefix), "value": at.becomes(namespace)})
                for prefix, namespace in element.prefixes.items()
                if prefix
                if namespace != _SCHEMA_INSTANCE
            )
            return replace(step, children=namespaces + children)

        if name == "endpoint":
            pairs = (it.options for it in children if it.options.keys() >= {"key", "value"})
            parameters = tuple(Parameter(it["key"], it["value"]) for it in pairs)
            return Step(name, at, options, parameters=parameters)

        # What remains is a bean. Without a name, it goes by its type.
        for child in element.children:
            if child.at.value in ("constructors", "properties") and not child.children:
                self.errors.missing(child.at, child.at.value, "at least one element in it")
        options |= {it.name: it.value for it in children if it.name == "script" and it.value}
        if "type" in options:
            options.setdefault("name", options["type"])
        return replace(step, children=tuple(it for it in children if it.name != "script"))

    def _recovered_options(self, element: Element, owner: str, shape: Shape) -> dict[str, Text]:
        written = element.attributes
        options = {name: text for name, text in written.items() if name in shape.attributes}
        for whole_name in [name for name in written if name not in options]:
            namespace, _, name = whole_name.rpartition(" ")
            if namespace.startswith(CAMEL_NAMESPACE) and name in shape.attributes:
                options[name] = written[whole_name]
            if namespace == _SCHEMA_INSTANCE or (namespace and self.spring) or name in options:
                continue

            at = element.attribute_name(whole_name)
            meant, sure = correction(name, tuple(shape.attributes))
            sure = sure and meant not in options
            if name in shape.children:
                self.errors.misplaced(at, f"the tag of {owner}", "in an element of its own")
            elif definitions.is_endpoint_option(name, options.get("uri"), self.catalog):
                self.errors.misplaced(at, owner, "with the endpoint's options")
            else:
                self.errors.unknown(at, owner, Family.NONE, meant, replaceable=sure)

            if meant and sure:
                options[meant] = written[whole_name]

        return options

    def _stray(
        self, element: Element, owner: str, shape: Shape, chosen: dict[str, Step]
    ) -> tuple[str, Child | None]:
        """Reports an element that has no place here, and says what to read it as, if anything."""
        name, at = element.at.value, element.at
        known = shape.children | self.steps if shape.takes_steps else shape.children
        meant, sure = correction(name, tuple(known))

        if not sure and (home := self._home(name, owner, shape, known)):
            self.errors.misplaced(at, owner, home)
            return name, None

        if meant:
            family = known[meant].family
        else:
            family = Family.STEP if shape.takes_steps else _open_family(shape, chosen)

        # An end tag would keep the old name.
        self.errors.unknown(at, owner, family, meant, replaceable=sure and element.tags == 1)
        return (meant, known[meant]) if meant and sure else (name, None)

    def _home(self, name: str, owner: str, shape: Shape, known: dict[str, Child]) -> str | None:
        if name in shape.attributes:
            return "in the tag, as an attribute"

        homes = [key for key, it in known.items() if name in self.shapes[it.shape].children]
        if name == "from":
            return "in route"
        if 0 < len(homes) <= 2 and name not in self.steps:
            return "in " + " or ".join(homes)
        if name in HANDLERS and not shape.takes_steps:
            return "in routeConfiguration, camelContext or route"
        if name in self.steps and (name, owner) != ("bean", "camelContext"):
            return "among the steps of a route"
        if owner and name in self.shapes[APPLICATION].children:
            return "at the top level, in camel or beans"
        return "in the step that it is the expression of" if len(homes) > 2 else None


def _open_family(shape: Shape, chosen: dict[str, Step]) -> Family:
    """Returns the family of which the parent has no element yet."""
    families = (it.family for it in shape.children.values() if it.family and not it.repeats)
    return next((family for family in families if family not in chosen), Family.NONE)


def unchecked(element: Element) -> Step:
    """Converts an element that no schema in the catalog describes."""
    options = {name: text for name, text in element.attributes.items() if " " not in name}
    children = tuple(unchecked(child) for child in element.children)
    return Step(element.at.value, element.at, options, children, element.text)


def _without_noise(uri: Text) -> Text:
    """Camel lets a URI be spread over lines, by dropping the space after each `&`."""
    before, mark, query = uri.value.partition("?")
    tidy = re.sub(r"&\s+", "&", query).strip()
    return uri if tidy == query else uri.becomes(before.strip() + mark + tidy)
