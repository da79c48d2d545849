"""Says what the code behind a step does: a processor, a bean, a lambda or a strategy.

Each answer is None if the code can't be found. The answers are remembered by the step's place.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from kit.class_path.java_type import ANY, JavaType
from kit.routes.effects import Effect, Strategy
from kit.routes.java_code import steps
from kit.routes.java_code.functions import effect_of_code, function_of, strategy_of_code
from kit.routes.java_code.trace import Holder
from kit.routes.java_dsl.scopes import Scope
from kit.routes.model import JAVA_CODE
from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.java_types.bean_calls import (
    BeanCall,
    call_of_endpoint,
    call_of_step,
    call_on_bean,
)
from kit.semantics.java_types.bean_effects import BoundCall, bind_call, code_of, concrete_class
from kit.semantics.java_types.file_code import read_code as read_code
from kit.semantics.java_types.sources import class_in_xml, declared_bean
from kit.semantics.java_types.type_system import TypeSystem
from kit.semantics.model import Semantics
from kit.sources.text import COMPUTED, Text

T = TypeVar("T")


def effect_of(
    visit: Visit,
    body: tuple[JavaType, ...],
    semantics: Semantics,
    endpoint: BoundEndpoint | None = None,
) -> Effect | None:
    """Reads a `process`, a `bean`, a `method`, a Java lambda or a `bean:` endpoint."""
    step = visit.step
    if endpoint or step.name in ("bean", "method"):
        bound = bound_call(visit, body, semantics, endpoint)
        return bound.effect if bound else None
    if step.name == JAVA_CODE:
        return None if step.children else read_code(steps.expression_effect, step.at, semantics)

    name = step.options.get("ref")
    if name and COMPUTED not in name.value:
        return _remembered(_named_processor, name, semantics)
    return read_code(steps.processor_effect, step.at, semantics)


def bound_call(
    visit: Visit,
    body: tuple[JavaType, ...],
    semantics: Semantics,
    endpoint: BoundEndpoint | None = None,
) -> BoundCall | None:
    call = call_of_endpoint(endpoint, semantics) if endpoint else call_of_step(visit, semantics)
    return call and remembered_call(call, body, semantics)


def remembered_call(
    call: BeanCall, body: tuple[JavaType, ...], semantics: Semantics
) -> BoundCall | None:
    compute = partial(bind_call, call, body, TypeSystem(semantics, call.at))
    return semantics.queries.get((bind_call, *_place(call.at), body), compute, call)


def strategy_of(visit: Visit, semantics: Semantics) -> Strategy | None:
    """Reads the aggregation strategy of a step, if that is the project's own code."""
    options = visit.step.options
    given = options.get("aggregationStrategy")
    if given is None or "aggregationStrategyMethodName" in options:
        return None
    if COMPUTED not in given.value:
        return _remembered(_named_strategy, given, semantics)
    return read_code(steps.strategy_at, given, semantics)


def strategy_class(visit: Visit, semantics: Semantics) -> str:
    """Returns the simple name of a strategy's class or factory method, or "" if it is unknown."""
    given = visit.step.options.get("aggregationStrategy")
    if given is None or COMPUTED in given.value:
        return (given and read_code(steps.maker_at, given, semantics)) or ""
    call = call_on_bean(given, None, semantics)
    is_camels = call is not None and call.class_name.startswith("org.apache.camel.")
    return JavaType(call.class_name).simple_name if call and is_camels else ""


def constant_type(at: Text, semantics: Semantics) -> JavaType:
    """Returns the type of the value of Java's `constant(...)`."""
    return read_code(steps.constant_type, at, semantics) or ANY


def _remembered(read: Callable[[Text, Semantics], T], at: Text, semantics: Semantics) -> T:
    return semantics.queries.get((read, *_place(at)), partial(read, at, semantics), at)


def _place(at: Text) -> tuple[object, ...]:
    return at.source.path, at.line, at.column, at.value


def _named_processor(name: Text, semantics: Semantics) -> Effect | None:
    code = named_code(name, "process", 1, semantics)
    return effect_of_code(code, [Holder.EXCHANGE]) if code else None


def _named_strategy(name: Text, semantics: Semantics) -> Strategy | None:
    code = named_code(name, "aggregate", 2, semantics)
    return strategy_of_code(code) if code else None


def named_code(name: Text, method: str, count: int, semantics: Semantics) -> Scope | None:
    bean = name.value.removeprefix("#").removeprefix("bean:")
    made = declared_bean(bean, semantics)
    if made and (code := function_of(made, method)):
        return code

    types, call = TypeSystem(semantics, name), call_on_bean(name, None, semantics)
    exact = concrete_class(call, types) if call else class_in_xml(semantics, bean)
    names = types.hierarchy(exact).names if exact else ()
    is_camels = any(it.startswith("org.apache.camel.") for it in names)
    is_camels = is_camels and not any(it.endswith("FactoryBean") for it in names)
    return code_of(exact, method, count, types) if exact and is_camels else None
