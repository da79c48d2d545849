"""Rules about the classes of beans: their constructors, properties and interfaces."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from kit.catalog_data.entries import Entry
from kit.plurals import counted
from kit.project.binding import Runtime
from kit.routes.model import Step
from kit.routes.walk import Visit
from kit.semantics.bound_property import BoundProperty
from kit.semantics.java_classes import MADE_OTHERWISE, catalog_bean, class_name, class_of_bean
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting
from kit.sources.text import Text
from kit.spellings import folded
from kit.validation.report import Level
from kit.validation.rule import Finding, also, misspelt, quoted, rule

if TYPE_CHECKING:
    from kit.class_path.hierarchy import Hierarchy

_DECLARATIONS = ("beanFactory", "templateBean")

# Camel adapts any class to the other interfaces that a step takes, such as AggregationStrategy.
_INTERFACES = {
    "idempotentRepository": "IdempotentRepository",
    "aggregationRepository": "AggregationRepository",
    "headerFilterStrategy": "HeaderFilterStrategy",
    "routePolicyRef": "RoutePolicy",
}

# Camel binds to these in other ways than through their own setters.
_SELF_BINDING = {"java.util.Map", "org.apache.camel.spi.PropertyConfigurerAware"}
_WITH_CONFIGURER = {"org.apache.camel.Component", "org.apache.camel.Endpoint"}


@rule("missing-constructor", Level.ERROR, only=_DECLARATIONS)
def missing_constructor(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A bean's class has no constructor that takes the given number of arguments, or is abstract.

    ```java file=Auditor.java
    public class Auditor {
        public Auditor(String prefix) {}
    }
    ```
    ```yaml wrong
    - beans:
        - {name: auditor, type: Auditor}
    ```
    ```yaml right
    - beans:
        - {name: auditor, type: Auditor, constructors: {0: audit}}
    ```
    """
    step, given = visit.step, visit.step.options.get("type")
    if given is None or MADE_OTHERWISE & set(step.options) or _has_suffix(given):
        return
    count = len(_within(step, "constructors"))
    # Spring and Quarkus can fill a constructor's arguments themselves.
    if count == 0 and semantics.runtime is not Runtime.MAIN:
        return

    from kit.semantics.classes import find_class

    own = find_class(semantics, class_name(given).value, semantics.in_tests(given))
    if own is None:
        return
    signatures = [each.parameter_types for each in own.methods if each.name == "<init>"]
    if own.is_abstract:
        message = f"{own.name} is abstract, so Camel can't create it"
        yield Finding(given, message, subject=own.name)
    elif not any(len(each) == count or "[]" in "".join(each[-1:]) for each in signatures):
        arguments = counted(count, "argument") if count else "no arguments"
        yield Finding(given, f"{own.name} has no constructor with {arguments}", subject=own.name)


@rule("unknown-bean-property", Level.ERROR, only=_DECLARATIONS)
def unknown_bean_property(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A bean is given a property that neither its class nor its builder has a setter for.

    The class may be in the sources, in another module or in a library that the build has
    downloaded. If the jar of one of Camel's own beans is not on the machine, only a likely typo is
    reported, as a warning, because the catalog lists only some properties.

    ```yaml wrong
    - beans:
        - name: seen
          type: org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository
          properties: {cacheSze: 500}
    ```
    ```yaml right
    - beans:
        - name: seen
          type: org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository
          properties: {cacheSize: 500}
    ```
    """
    options = visit.step.options
    given, builder = options.get("type"), options.get("builderClass")
    if given is None or (MADE_OTHERWISE - {"builderClass"}) & set(options):
        return
    if "#" not in given.value[1:]:
        # What a builder doesn't take is bound to the bean that it builds.
        names = [class_name(each).value for each in (given, builder) if each]
        yield from _unknown_properties(names, _keys(visit.step), semantics)


@also("unknown-bean-property")
def unknown_property_key(bound: BoundProperty, semantics: Semantics) -> Iterator[Finding]:
    key = bound.entry.key
    found = re.fullmatch(r"camel\.beans\.([\w-]+)\.(.+)", key.value)
    is_optional = bound.entry.value.value.startswith("{{?")
    if not found or is_optional or semantics.runtime is Runtime.SPRING_BOOT:
        return

    if name := class_of_bean(found[1], semantics):
        may_go_on = semantics.facts_for(key).sets_option("autoConfigurationFailFast")
        is_certain = semantics.properties.is_loaded(key.source.path) and not may_go_on
        for finding in _unknown_properties([name], [(key.part(found.start(2)), False)], semantics):
            yield finding if is_certain else replace(finding, level=Level.WARNING)


def _keys(bean: Step) -> Iterator[tuple[Text, bool]]:
    """Yields each key, and whether it has properties of its own in place of a value."""
    for step in _within(bean, "properties"):
        key, value = step.options.get("key"), step.options.get("value")
        # Camel drops a property whose optional placeholder has no value.
        if key and not (value and value.value.startswith("{{?")):
            yield key, value is None


def _unknown_properties(
    classes: list[str], keys: Iterable[tuple[Text, bool]], semantics: Semantics
) -> Iterator[Finding]:
    for key, is_nested in keys:
        head = key.part(0, len(re.split(r"[.\[]", key.value)[0]))
        if not head.value.replace("-", "").isalnum():
            continue

        is_nested = is_nested or head.value != key.value
        known = _properties(classes, is_nested, semantics.in_tests(key), semantics)
        listed = catalog_bean(classes[0], semantics) if len(classes) == 1 else None
        names = known if known is not None else list(listed.options if listed else ())
        if folded(head.value) not in map(folded, names):
            finding = misspelt(head, f"{classes[0]} has no property {quoted(head.value)}", names)
            if known is not None or finding.replacement:
                level = Level.WARNING if known is None else None
                yield replace(finding, replacement=None, level=level)


def _properties(
    classes: list[str], is_nested: bool, in_tests: bool, semantics: Semantics
) -> list[str] | None:
    """Returns None unless all the properties of the classes are known."""
    from kit.semantics.classes import hierarchy

    known: list[str] = []
    for target in (hierarchy(semantics, name, in_tests) for name in classes):
        if not target.lacks_only_jdk_interfaces or not _SELF_BINDING.isdisjoint(target.names):
            return None
        known += _accessors(target, is_nested)

        if not _WITH_CONFIGURER.isdisjoint(target.names):
            # A component's generated configurer also sets the properties of its configuration.
            generated = (hierarchy(semantics, f"{it}Configurer", in_tests) for it in target.names)
            methods = (it for each in generated for it in each.methods if it.name == "configure")
            cases = [case for method in methods for case in method.code.strings]
            if not cases:
                return None
            known += cases
    return known


def _accessors(target: "Hierarchy", is_nested: bool) -> Iterator[str]:
    """Camel binds to `setX`, `withX` and `x`, and walks into what `getX` returns."""
    for method in target.methods:
        named = re.fullmatch(r"(set|with|get|is)([A-Z])(.*)", method.name)
        is_setter = len(method.parameters) == 1 and method.name != "equals"
        if named and (is_setter or is_nested):
            yield named[2].lower() + named[3]
        if is_setter and method.return_type != "void":
            yield method.name


@rule("wrong-bean-type", Level.ERROR, only=[*_INTERFACES, "ref"])
def wrong_bean_type(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """A bean does not implement the interface that the step or the option requires.

    This is a warning for one of Camel's own beans whose jar is not on the machine, because the
    catalog names only one interface of each. It is also a warning if the application has a type
    converter, which could convert the bean.

    ```java file=Auditor.java
    public class Auditor {
        public void audit(String body) {}
    }
    ```
    ```yaml wrong
    - beans:
        - {name: auditor, type: Auditor}
    - from: {uri: "timer:tick", steps: [process: {ref: auditor}]}
    ```
    ```yaml right
    - beans:
        - {name: auditor, type: Auditor}
    - from: {uri: "timer:tick", steps: [bean: {ref: auditor}]}
    ```
    """
    is_process = setting.owner.name == "process"
    needed = "Processor" if is_process else _INTERFACES.get(setting.option.name)
    name = class_of_bean(setting.value.value, semantics) if needed and not setting.nested else None
    if needed is None or name is None:
        return

    from kit.semantics.classes import hierarchy, source_hierarchy

    def implements(target: "Hierarchy") -> bool:
        # Spring registers what a FactoryBean makes.
        return any(each.endswith((f".{needed}", ".FactoryBean")) for each in target.names)

    in_tests = semantics.in_tests(setting.at)
    if implements(source_hierarchy(semantics, name, in_tests)):
        return
    target = hierarchy(semantics, name, in_tests)
    is_known = target.lacks_only_jdk_interfaces and not target.classes[0].is_abstract
    listed = None if is_known else catalog_bean(name, semantics)
    if not implements(target) and (is_known or (listed and not _implements(listed, needed))):
        advice = "call it with a bean step" if is_process and is_known else None
        has_converter = semantics.facts_for(setting.at).has_annotation("Converter")
        level = Level.WARNING if listed or has_converter else None
        message = f"{name} doesn't implement {needed}"
        yield Finding(setting.at, message, advice, level=level, subject=name)


def _implements(bean: Entry, interface: str) -> bool:
    return not bean.interface_type or bean.interface_type.endswith(f".{interface}")


def _has_suffix(given: Text) -> bool:
    """Whether a factory method or constructor arguments follow the class name."""
    return not given.value.endswith(class_name(given).value)


def _within(bean: Step, wrapper: str) -> list[Step]:
    return [step for child in bean.children if child.name == wrapper for step in child.children]
