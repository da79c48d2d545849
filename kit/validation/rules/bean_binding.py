"""Rules about how Camel chooses a bean's method, and what it gives to the method's parameters."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kit.class_path.java_type import NULL, is_primitive
from kit.plurals import counted
from kit.routes.walk import Role, Visit
from kit.semantics.flow.analysis import flow_of
from kit.semantics.flow.state import State
from kit.semantics.java_types.bean_calls import (
    BeanCall,
    call_of_endpoint,
    call_of_step,
    name_and_arguments,
)
from kit.semantics.java_types.converters import has_own_converters
from kit.semantics.java_types.type_system import TypeSystem
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.spellings import unseparated
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

if TYPE_CHECKING:
    from kit.semantics.java_types.bean_effects import BoundCall


@rule("ambiguous-bean-method", Level.ERROR)
def ambiguous_bean_method(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """Camel can't choose one of a bean's methods, so every message fails.

    Without a method's name, Camel takes the one with `@Handler`, the only one with an annotated
    or an `Exchange` parameter, or the only one that can take the body. This is a warning if the
    choice depends on the body or on the exchange pattern.

    ```java file=Auditor.java
    public class Auditor {
        public String audit(String body) { return body; }
        public String archive(String body) { return body; }
    }
    ```
    ```yaml wrong
    - from: {uri: "direct:audit", steps: [bean: {beanType: Auditor}]}
    ```
    ```yaml right
    - from: {uri: "direct:audit", steps: [bean: {beanType: Auditor, method: audit}]}
    ```
    """
    for call, bound, state in _calls(file, semantics):
        from kit.semantics.java_types.method_choice import Refusal

        refusal, operations = bound.choice.refusal, bound.choice.operations
        names = ", ".join(list(dict.fromkeys(each.method.name for each in operations))[:5])
        if refusal is Refusal.NO_METHOD:
            message = f"Camel finds no method of {bound.class_name} that takes the message"
        elif refusal in (Refusal.AMBIGUOUS, Refusal.MAY_BE_AMBIGUOUS):
            message = f"Camel can't choose between the methods of {bound.class_name}: {names}"
        else:
            continue

        # Some servers give a GET an empty body in place of null.
        is_sure = state.is_certain(state.body) and not (
            state.body.is_sent and NULL in state.body.types
        )
        is_certain = is_sure and refusal is not Refusal.MAY_BE_AMBIGUOUS
        advice = "write its arguments in brackets" if call.method else "name one with 'method'"
        level = None if is_certain else Level.WARNING
        yield Finding(call.at, message, advice, None, level, bound.class_name)


@rule("wrong-bean-arguments", Level.WARNING)
def wrong_bean_arguments(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A parameter of a bean's method gets no value, or one that it can't take.

    Camel gives the body to the first parameter that has no annotation, and null to each further
    one. It is an error if the method then always fails, or if an argument in the brackets can't
    be converted to its parameter's enum, number or boolean.

    ```java file=Pricer.java
    public class Pricer {
        public String price(String item, String currency) { return item + currency; }
    }
    ```
    ```yaml wrong
    - from: {uri: "direct:price", steps: [bean: {beanType: Pricer, method: price}]}
    ```
    ```yaml right
    - from:
        uri: direct:price
        steps:
          - bean: {beanType: Pricer, method: "price(${body}, 'EUR')"}
    ```
    """
    for call, bound, _ in _calls(file, semantics):
        from kit.semantics.java_types.method_choice import Refusal

        if not bound.choice.operations:
            continue
        at, method = call.method or call.at, bound.choice.operations[0].method
        name, count = (
            f"{bound.class_name}.{method.name}",
            counted(len(method.parameters), "parameter"),
        )
        if bound.choice.refusal is Refusal.NEEDS_ARGUMENTS:
            message = f"{name} has {count}, but the empty brackets ask for a method with none"
            yield Finding(at, message, method.name, None, Level.ERROR, method.name)

        unbound = [method.parameters[index] for index in bound.unbound]
        if unbound:
            used_at = bound.effect.null_use if bound.effect else None
            fails = used_at or any(is_primitive(each.type) for each in unbound)
            first = quoted(unbound[0].name) if unbound[0].name else bound.unbound[0] + 1
            yield Finding(
                at,
                f"the parameter {first} of {name} is always null",
                "annotate it with @Header, or write the arguments in brackets",
                level=Level.ERROR if fails else None,
                subject=method.name,
                related=((used_at, "the method uses it here"),) if used_at else (),
            )


@also("wrong-bean-arguments")
def wrong_literal(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for call, bound, _ in _calls(file, semantics):
        written = name_and_arguments(call.method.value) if call.method else None
        if not (call.method and written and written[1]) or len(bound.choice.operations) != 1:
            continue

        method, types = bound.choice.operations[0].method, TypeSystem(semantics, call.at)
        for parameter, argument in zip(method.parameters, written[1], strict=False):
            wanted = types.type_of(parameter, bound.choice.operations[0].owner).name
            if expected := _refusal(argument, wanted, types):
                message = f"the argument of {method.name} must be {expected}, not {argument}"
                level = Level.WARNING if has_own_converters(types.facts) else Level.ERROR
                yield Finding(call.method, message, level=level, subject=argument)


def _refusal(argument: str, wanted: str, types: TypeSystem) -> str | None:
    """Returns what the parameter takes, if Camel can't convert the argument to that."""
    # Any other bare word may be a type, which only chooses between methods.
    found = re.fullmatch(r"""'([\w .-]+)'|"([\w .-]+)"|((?:\w+\.)?[A-Z][A-Z0-9_]+)""", argument)
    if found is None or (value := found[found.lastindex or 0].strip()) == "null":
        return None

    simple = wanted.removeprefix("java.lang.").lower()
    if simple == "boolean":
        return None if value.lower() in ("true", "false") else "true or false"
    if simple in ("int", "integer", "long"):
        return "a whole number" if value.isalpha() else None
    own = types.source_class(wanted)
    constants = own.enum_constants if own else ()
    is_constant = unseparated(value) in map(unseparated, constants)
    return f"one of {', '.join(constants[:12])}" if constants and not is_constant else None


def _calls(file: BoundFile, semantics: Semantics) -> Iterator[tuple[BeanCall, "BoundCall", State]]:
    calls: list[tuple[Visit, BeanCall | None]] = [
        (visit, call_of_step(visit, semantics)) for visit in file.named("bean", "method")
    ]
    for endpoint in file.of_component("bean", "class"):
        if endpoint.endpoint.role is Role.PRODUCER:
            calls.append((endpoint.endpoint.visit, call_of_endpoint(endpoint, semantics)))

    for visit, call in calls:
        if call and not visit.disabled:
            from kit.semantics.java_types.code_effects import remembered_call

            state = flow_of(file, semantics).before(visit)
            if bound := remembered_call(call, state.body.types, semantics):
                yield call, bound, state
