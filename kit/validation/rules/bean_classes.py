"""The classes that beans are made of: the application's own, and those in the catalog."""

from collections.abc import Iterator

from kit.catalog_data.entries import Entry
from kit.near_names import certain_name, near_names
from kit.plurals import counted
from kit.project.binding import Runtime
from kit.routes.model import Step
from kit.routes.walk import Visit
from kit.semantics.java_classes import (
    MADE_OTHERWISE,
    catalog_bean,
    class_name,
    class_of_bean,
)
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting
from kit.sources.text import Text
from kit.spellings import folded
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule

_DECLARATIONS = ("beanFactory", "templateBean")

# Camel adapts any class to the other interfaces that a step takes, such as AggregationStrategy.
_INTERFACES = {
    "idempotentRepository": "IdempotentRepository",
    "aggregationRepository": "AggregationRepository",
    "headerFilterStrategy": "HeaderFilterStrategy",
    "routePolicyRef": "RoutePolicy",
}


@rule("missing-constructor", Level.WARNING, only=_DECLARATIONS)
def missing_constructor(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """The application's class has no constructor for as many arguments as its bean is given.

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
    own = semantics.facts_for(given).find_class(class_name(given).value)
    if own is None or not own.is_whole:
        return

    count = len(_within(step, "constructors"))
    # Spring and Quarkus can fill a constructor's arguments themselves.
    if count == 0 and semantics.runtime is not Runtime.MAIN:
        return
    signatures = [each.parameters for each in own.constructors] or [()]
    if not any(len(each) == count or "..." in each for each in signatures):
        arguments = counted(count, "argument") if count else "no arguments"
        yield Finding(given, f"{own.name} has no constructor with {arguments}", subject=own.name)


@rule("unknown-bean-property", Level.WARNING, only=_DECLARATIONS)
def unknown_bean_property(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A bean is given a property that neither its class nor its builder has a setter for.

    The catalog lists only some properties of Camel's own beans, so for those only a slip counts.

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
    if given is None or (MADE_OTHERWISE - {"builderClass"}) & set(options) or _has_suffix(given):
        return

    # What a builder doesn't take is bound to the bean that it builds.
    name = class_name(given).value
    targets = [
        semantics.facts_for(each).find_class(class_name(each).value)
        for each in (given, builder)
        if each
    ]
    own = [each for each in targets if each and each.is_whole]
    listed = None if builder else catalog_bean(name, semantics)
    if len(own) == len(targets):
        known = [_property_of(method.name) for each in own for method in each.methods]
        known += [field for each in own for field in sorted(each.fields)]
    elif listed:
        known = list(listed.options)
    else:
        return

    spellings = set(map(folded, known))
    for step in _within(visit.step, "properties"):
        key = step.options.get("key")
        if key and key.value.replace("-", "").isalnum() and folded(key.value) not in spellings:
            slip = certain_name(key.value, known)
            if own or slip:
                message = f"{name} has no property {quoted(key.value)}"
                suggestion = slip or next(iter(near_names(key.value, known)), None)
                yield Finding(key, message, suggestion, subject=key.value)


@rule("wrong-bean-type", Level.ERROR, only=[*_INTERFACES, "ref"])
def wrong_bean_type(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """A bean doesn't implement the interface that its place needs.

    It is a warning for Camel's own beans, of which the catalog names only one interface, and where
    a type converter of the application's could make up for it.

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

    facts = semantics.facts_for(setting.at)
    own, listed = facts.find_class(name), catalog_bean(name, semantics)
    if (own and own.is_whole) or (listed and not _implements(listed, needed)):
        advice = "call it with a bean step" if is_process and own else None
        level = Level.WARNING if listed or facts.has_annotation("Converter") else None
        message = f"{name} doesn't implement {needed}"
        yield Finding(setting.at, message, advice, level=level, subject=name)


def _implements(bean: Entry, interface: str) -> bool:
    return not bean.interface_type or bean.interface_type.endswith(f".{interface}")


def _has_suffix(given: Text) -> bool:
    """A factory method or a constructor's arguments, after the class."""
    return not given.value.endswith(class_name(given).value)


def _within(bean: Step, wrapper: str) -> list[Step]:
    return [step for child in bean.children if child.name == wrapper for step in child.children]


def _property_of(method: str) -> str:
    """Camel binds to `setX`, `withX` and `x`, and walks into what `getX` returns."""
    for prefix in ("set", "with", "get"):
        if method.startswith(prefix) and (rest := method[len(prefix) :])[:1].isupper():
            return rest[0].lower() + rest[1:]
    return method
