"""Rules about the classes of beans: their constructors, properties, interfaces and methods."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from kit.catalog_data.entries import Entry
from kit.plurals import counted
from kit.project.binding import Runtime
from kit.routes.facts import JavaClass
from kit.routes.model import Dsl, Step
from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.java_classes import MADE_OTHERWISE, catalog_bean, class_name, class_of_bean
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting
from kit.sources.text import Text
from kit.spellings import folded
from kit.validation.report import Level
from kit.validation.rule import Finding, also, misspelt, nearest, quoted, rule

_DECLARATIONS = ("beanFactory", "templateBean")

# Camel adapts any class to the other interfaces that a step takes, such as AggregationStrategy.
_INTERFACES = {
    "idempotentRepository": "IdempotentRepository",
    "aggregationRepository": "AggregationRepository",
    "headerFilterStrategy": "HeaderFilterStrategy",
    "routePolicyRef": "RoutePolicy",
}

_OF_OBJECT = ("toString", "hashCode", "getClass", "equals")


@rule("missing-constructor", Level.WARNING, only=_DECLARATIONS)
def missing_constructor(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A bean's class has no constructor that takes the given number of arguments.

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

    The catalog lists only some properties of Camel's own beans, so for those beans only a likely
    typo is reported.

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
    named = filter(None, (given, builder))
    targets = [semantics.facts_for(each).find_class(class_name(each).value) for each in named]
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
            finding = misspelt(key, f"{name} has no property {quoted(key.value)}", known)
            if own or finding.replacement:
                yield replace(finding, replacement=None)


@rule("wrong-bean-type", Level.ERROR, only=[*_INTERFACES, "ref"])
def wrong_bean_type(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """A bean does not implement the interface that the step or the option requires.

    This is a warning for Camel's own beans, because the catalog names only one interface of each.
    It is also a warning if the application has a type converter, which could convert the bean.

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
    """Whether a factory method or constructor arguments follow the class name."""
    return not given.value.endswith(class_name(given).value)


def _within(bean: Step, wrapper: str) -> list[Step]:
    return [step for child in bean.children if child.name == wrapper for step in child.children]


def _property_of(method: str) -> str:
    """Camel binds to `setX`, `withX` and `x`, and walks into what `getX` returns."""
    for prefix in ("set", "with", "get"):
        if method.startswith(prefix) and (rest := method[len(prefix) :])[:1].isupper():
            return rest[0].lower() + rest[1:]
    return method


class _Call(NamedTuple):
    target: JavaClass
    at: Text
    method: Text | None
    is_declared_type: bool = False
    """In Java, the class may only be the declared type of an instance of a subclass."""


@rule("unknown-bean-method", Level.ERROR, only=["bean", "method"])
def unknown_bean_method(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A route calls a method that the application's class doesn't have.

    A class that inherits, or has members generated by Lombok, is not checked. If the class has a
    subclass in the application, this is a warning.

    ```java file=Auditor.java
    public class Auditor {
        public void audit(String body) {}
    }
    ```
    ```yaml wrong
    - from: {uri: "timer:tick", steps: [bean: {beanType: Auditor, method: audits}]}
    ```
    ```yaml right
    - from: {uri: "timer:tick", steps: [bean: {beanType: Auditor, method: audit}]}
    ```
    """
    return _unknown_method(_call_of_step(visit, semantics), semantics)


@also("unknown-bean-method", only=["bean"])
def unknown_method_of_endpoint(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    return _unknown_method(_call_of_endpoint(endpoint, semantics), semantics)


@rule("ambiguous-bean-method", Level.WARNING, only=["bean", "method"])
def ambiguous_bean_method(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A route names no method, and the class has several methods with the same single parameter.

    Camel cannot choose between them, so every message fails.

    ```java file=Auditor.java
    public class Auditor {
        public void audit(String body) {}
        public void archive(String body) {}
    }
    ```
    ```yaml wrong
    - from: {uri: "direct:audit", steps: [bean: {beanType: Auditor}]}
    ```
    ```yaml right
    - from: {uri: "direct:audit", steps: [bean: {beanType: Auditor, method: audit}]}
    ```
    """
    return _ambiguous_method(_call_of_step(visit, semantics), semantics)


@also("ambiguous-bean-method", only=["bean"])
def ambiguous_method_of_endpoint(
    endpoint: BoundEndpoint, semantics: Semantics
) -> Iterator[Finding]:
    return _ambiguous_method(_call_of_endpoint(endpoint, semantics), semantics)


def _call_of_step(visit: Visit, semantics: Semantics) -> _Call | None:
    options, facts = visit.step.options, semantics.facts_for(visit.step.at)
    if at := options.get("ref"):
        target = facts.find_class(class_of_bean(at.value, semantics) or "")
    elif at := options.get("beanType"):
        target = facts.find_class(at.value)
    else:
        return None
    if target is None or not target.is_whole:
        return None
    is_declared_type = "ref" not in options and visit.file.dsl is Dsl.JAVA
    return _Call(target, at, options.get("method"), is_declared_type)


def _call_of_endpoint(endpoint: BoundEndpoint, semantics: Semantics) -> _Call | None:
    at = endpoint.value_of("beanName")
    if at is None or endpoint.partial:
        return None
    target = semantics.facts_for(at).find_class(class_of_bean(at.value, semantics) or at.value)
    return _Call(target, at, endpoint.value_of("method")) if target and target.is_whole else None


def _unknown_method(call: _Call | None, semantics: Semantics) -> Iterator[Finding]:
    if call is None or call.method is None:
        return

    name = call.method.part(0, len(call.method.value.partition("(")[0].rstrip()))
    known = [each.name for each in call.target.methods]
    capitalised = name.value[:1].upper() + name.value[1:]
    # Camel also takes a property's name for its getter.
    spellings = {name.value, f"get{capitalised}", f"is{capitalised}"}
    if name.value.isidentifier() and spellings.isdisjoint((*known, *_OF_OBJECT)):
        message = f"{call.target.name} has no method {quoted(name.value)}"
        suggestion = nearest(name.value, known)
        # Camel first seeks a bean of the type, and a profile or a test can bind a subclass.
        is_extended = semantics.facts_for(call.at).has_subclass(call.target.name)
        level = Level.WARNING if is_extended else None
        if not (is_extended and call.is_declared_type):
            yield Finding(name, message, suggestion, level=level, subject=name.value)


def _ambiguous_method(call: _Call | None, semantics: Semantics) -> Iterator[Finding]:
    if call is None or call.method or any(each.is_annotated for each in call.target.methods):
        return

    methods = [each for each in call.target.methods if each.is_public]
    signatures = {each.parameters for each in call.target.methods if each.parameters}
    is_tie = len(signatures) == 1 and all(len(each.parameters) == 1 for each in methods)
    if len(methods) < 2 or not is_tie:
        return

    facts = semantics.facts_for(call.at)
    is_named_by_header = facts.uses_name("BEAN_METHOD_NAME") or facts.has_text("BeanMethodName")
    may_be_subclass = call.is_declared_type and facts.has_subclass(call.target.name)
    if not (is_named_by_header or may_be_subclass):
        names = ", ".join(each.name for each in methods[:5])
        message = f"Camel can't choose between the methods of {call.target.name}: {names}"
        yield Finding(call.at, message, "name one with 'method'", subject=call.target.name)
