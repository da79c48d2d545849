"""Rules about the methods that routes call on beans."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kit.near_names import certain_name
from kit.routes.model import STRATEGY_TYPE
from kit.routes.walk import Expression, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.java_classes import MADE_OTHERWISE, class_name
from kit.semantics.java_types.bean_calls import (
    BeanCall,
    call_of_endpoint,
    call_of_step,
    call_on_bean,
)
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, simple_of
from kit.sources.text import COMPUTED, Text
from kit.spellings import words_of
from kit.validation.report import Level
from kit.validation.rule import Finding, also, nearest, quoted, rule

if TYPE_CHECKING:
    from kit.class_path.hierarchy import Hierarchy

_SIMPLE_CALL = re.compile(r"([\w-]+)(?:\.|::|\?method=)(\w+)(?:$|[(.&])")
_BUILDER = re.compile(r"(?:org\.apache\.camel\.[\w.]*)?Route(?:Configuration)?Builder")
_FRAMEWORKS = ("org.apache.camel.", "org.springframework.", "jakarta.", "io.quarkus.")
_SPRING_FACTORY = "org.springframework.beans.factory.FactoryBean"


@rule("unknown-bean-method", Level.ERROR, only=["bean", "method"])
def unknown_bean_method(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A route or a bean's declaration names a method that the bean's class doesn't have.

    The class may be in the sources, in another module or in a library that the build has
    downloaded. Inherited methods count, and so do those of records and of Lombok. If a subclass
    could add the method, this is at most a warning. If a supertype is unknown, and is not a route
    builder or a framework's interface, only a likely typo or another class's method is reported.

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
    return _unknown_method(call_of_step(visit, semantics), semantics)


@also("unknown-bean-method", only=["bean", "class"])
def unknown_method_of_endpoint(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    return _unknown_method(call_of_endpoint(endpoint, semantics), semantics)


@also("unknown-bean-method", when=lambda model: "aggregationStrategyMethodName" in model.options)
def unknown_method_of_strategy(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    options = visit.step.options
    method, bean = options.get("aggregationStrategyMethodName"), options.get("aggregationStrategy")
    if method and (at := options.get(STRATEGY_TYPE)):
        yield from _unknown_method(BeanCall(at.value, at, method, True), semantics)
    elif method and bean and (call := call_on_bean(bean, method, semantics)):
        from kit.semantics.classes import source_hierarchy

        # Camel ignores the method's name if the bean is a strategy itself.
        types = source_hierarchy(semantics, call.class_name, semantics.in_tests(bean))
        if types.is_complete and not any("AggregationStrategy" in each for each in types.names):
            yield from _unknown_method(call, semantics)


@also("unknown-bean-method", only=SIMPLE_LANGUAGES)
def unknown_method_in_simple(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    if "bean:" not in expression.text.value:
        return
    for function in simple_of(expression, semantics).functions:
        call = _SIMPLE_CALL.match(function.argument) if function.name == "bean" else None
        # A bean's own name may have a dot.
        if call and not any(it.startswith(f"{call[1]}.") for it in semantics.bean_types):
            argument = expression.text.part(function.argument_start)
            bean, method = argument.part(*call.span(1)), argument.part(*call.span(2))
            yield from _unknown_method(call_on_bean(bean, method, semantics), semantics)


@also("unknown-bean-method", only=["beanFactory", "templateBean"])
def unknown_method_of_declaration(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    options = visit.step.options
    given, ways = options.get("type"), MADE_OTHERWISE & set(options)
    keys = ("factoryMethod",) if ways else ("initMethod", "destroyMethod")
    named = [options[key] for key in keys if key in options and options[key].value.isidentifier()]
    if not (given and named) or ways - {"factoryMethod"} or "#" in given.value[1:]:
        return

    from kit.semantics.classes import hierarchy

    target = hierarchy(semantics, class_name(given).value, semantics.in_tests(given))
    known = [each.name for each in target.methods]
    for name in named:
        if target.lacks_only_jdk_interfaces and name.value not in known:
            message = f"{target.names[0]} has no method {quoted(name.value)}"
            # Camel only logs that it could not destroy a bean.
            is_fatal = target.is_complete and name is not options.get("destroyMethod")
            level = None if is_fatal else Level.WARNING
            yield Finding(name, message, nearest(name.value, known), None, level, name.value)


def _unknown_method(call: BeanCall | None, semantics: Semantics) -> Iterator[Finding]:
    if call is None or call.method is None:
        return
    written = call.method.value.strip()
    if re.fullmatch(r"\w+\([^()]*", written) and COMPUTED not in written and "{{" not in written:
        yield Finding(call.method, "no ')' closes the method's arguments")
        return
    name = call.method.part(0, len(re.split(r"\s*[(.]", call.method.value)[0]))
    if not name.value.isidentifier() or call.class_name.startswith("java."):
        return

    from kit.class_path.model import Access
    from kit.semantics.classes import hierarchy, source_class, source_hierarchy, subclasses

    in_tests = semantics.in_tests(call.at)
    if _has_method(source_hierarchy(semantics, call.class_name, in_tests), name.value):
        return
    target = hierarchy(semantics, call.class_name, in_tests)
    # Spring registers what a FactoryBean makes.
    if _SPRING_FACTORY in target.names or _has_method(target, name.value):
        return
    is_known = _is_known_enough(target, name.value)
    if not (is_known or target.lacks_only_jdk_interfaces or _is_astray(target, name, semantics)):
        return

    # Camel first seeks a bean of the type, and a profile or a test can bind a subclass.
    own = target.classes[0]
    heirs = [hierarchy(semantics, it, in_tests) for it in subclasses(semantics, own.name, in_tests)]
    may_be_added = any(
        _has_method(it, name.value) or not {*it.missing} <= {*target.missing} for it in heirs
    )
    is_open = own.is_abstract or (call.is_declared_type and Access.FINAL not in own.access)
    if source_class(semantics, own.name, in_tests):
        has_unseen_subclass = own.is_abstract and not heirs
    elif own.is_abstract:
        return
    else:
        has_unseen_subclass = is_open
    if is_open and may_be_added:
        return

    is_certain = is_known and not (may_be_added or has_unseen_subclass)
    level = None if is_certain else Level.WARNING
    if any(each.name == name.value for each in target.methods):
        message = f"Camel can't call the private method {quoted(name.value)} of {own.name}"
        yield Finding(name, message, level=level, subject=name.value)
    else:
        message = f"{own.name} has no method {quoted(name.value)}"
        suggestion = nearest(name.value, _callable(target))
        yield Finding(name, message, suggestion, level=level, subject=name.value)


def _is_known_enough(target: "Hierarchy", name: str) -> bool:
    """Whether none of the supertypes that were not found can have the method that a route calls.

    A class must implement all methods of a framework's interface, except a few defaults.
    """
    if target.is_complete or not target.classes or target.classes[0].is_abstract:
        return target.is_complete
    superclasses = {each.superclass for each in target.classes}
    return all(
        _BUILDER.fullmatch(each) and not name.startswith("get")
        if each in superclasses
        else each.startswith(_FRAMEWORKS)
        for each in target.missing
    )


def _is_astray(target: "Hierarchy", name: Text, semantics: Semantics) -> bool:
    """Whether the name is a typo, or evidently belongs to another of the application's classes."""
    if target.classes and certain_name(name.value, _callable(target)):
        return target.has_all_superclasses or not target.classes[0].is_abstract
    is_concrete = target.classes and not target.classes[0].is_abstract
    is_specific = len(words_of(name.value)) > 2 and not name.value.startswith("get")
    return bool(is_concrete and is_specific and semantics.facts_for(name).count_methods(name.value))


def _has_method(target: "Hierarchy", name: str) -> bool:
    """Camel also takes a property's name for its getter."""
    capitalised = name[:1].upper() + name[1:]
    return not {name, f"get{capitalised}", f"is{capitalised}"}.isdisjoint(_callable(target))


def _callable(target: "Hierarchy") -> list[str]:
    return [each.name for each in target.methods if not each.is_private]
