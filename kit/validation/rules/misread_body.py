"""Rules about steps that accept a body, but do something else with it than the route means."""

import re
from collections.abc import Callable, Iterator

from kit.catalog_data.body_types import GENERIC_FILE
from kit.class_path.java_type import STRING, JavaType
from kit.routes.model import REST_VERBS
from kit.routes.walk import Role, Visit
from kit.semantics.flow.analysis import FileFlow, flow_of, rest_reply
from kit.semantics.flow.values import Value
from kit.semantics.java_types.converters import may_convert_objects
from kit.semantics.java_types.data_formats import data_format_of
from kit.semantics.java_types.ognl import member_names
from kit.semantics.java_types.rest_binding import binding_mode
from kit.semantics.java_types.syntaxes import Syntax
from kit.semantics.java_types.type_system import Family, TypeSystem, described, not_null
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.validation.report import Level
from kit.validation.rule import Finding, rule

_OPERATOR = re.compile(r" \?:? |~>|\(\$\{body\}|, ?\$\{body\} ?[,)]")
_TEXT_OF_OBJECT = frozenset({"Data", "Value", "ToString"})

_Verdict = tuple[str, str] | None
"""A message and its advice."""

_Check = Callable[[Value, TypeSystem], _Verdict]


@rule("garbled-body", Level.WARNING)
def garbled_body(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A step runs without failing, but what it makes of the body is of no use.

    JSON that is marshalled again, by a step or by REST binding, becomes one quoted string.
    An object with no `toString()` becomes text such as `Order@1b6d3586`, in `convertBodyTo`,
    in Kafka's default serializer and in a REST reply with no binding. JMS sends an
    empty message for an object that is not `Serializable`. `bean-validator` passes any Map or text.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - setBody: {constant: '{"id": 7}'}
          - marshal: {json: {}}
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setBody: {constant: '{"id": 7}'}
          - to: log:out
    ```
    """
    flow = flow_of(file, semantics)
    for visit, body, describe in _uses(file, flow, semantics):
        found = (
            body.types
            and not visit.disabled
            and describe(body, TypeSystem(semantics, visit.step.at))
        )
        if found:
            related = flow.related(body.cause)
            yield Finding(visit.step.at, *found, subject=visit.step.name, related=related)


def _uses(
    file: BoundFile, flow: FileFlow, semantics: Semantics
) -> Iterator[tuple[Visit, Value, _Check]]:
    for visit in file.named("marshal"):
        found = data_format_of(visit, semantics) if flow.before(visit).body.types else None
        if found and found.is_jackson:
            yield visit, flow.before(visit).body, _marshalled_again
    for visit in file.named("convertBodyTo"):
        if visit.step.options.get("type", visit.step.at).value in ("String", STRING.name):
            yield visit, flow.before(visit).body, _as_text

    for expression in file.expressions:
        visit, text = expression.visit, expression.text.value.strip()
        is_set = visit.parent is not None and visit.parent.step.name in ("setBody", "transform")
        is_in_text = "${body}" in text and text != "${body}" and not _OPERATOR.search(text)
        if is_set and is_in_text and expression.language == "simple":
            yield visit, flow.before(visit).body, _as_text

    for endpoint in file.of_component("kafka"):
        if endpoint.endpoint.role is Role.PRODUCER:
            yield endpoint.endpoint.visit, flow.before(endpoint.endpoint.visit).body, _to_kafka

    for endpoint in file.of_component("bean-validator"):
        yield endpoint.endpoint.visit, flow.before(endpoint.endpoint.visit).body, _validated

    for verb in file.named(*REST_VERBS):
        reply = rest_reply(verb, file, semantics)
        produces = (each.step.options.get("produces") for each in (verb, verb.parent) if each)
        is_json = all("json" in each.value for each in produces if each)
        if reply and is_json and binding_mode(verb, semantics) == "json":
            yield verb, reply.body, _marshalled_again


def _marshalled_again(body: Value, types: TypeSystem) -> _Verdict:
    families = {types.family(each.name) for each in body.types}
    if body.syntax in (Syntax.JSON, Syntax.XML) and body.types == (STRING,):
        message = f"the body is already {body.syntax}, which Jackson writes as one quoted string"
        return message, "unmarshal it first, or don't marshal it again"
    is_raw = families == {Family.BINARY} and not body.syntax and body.type.name != GENERIC_FILE
    message = f"the body is {described(body.types)}, which Jackson writes without parsing it"
    return (message, "unmarshal it first, or don't marshal it") if is_raw else None


def _as_text(body: Value, types: TypeSystem) -> _Verdict:
    is_object = {types.family(each.name) for each in body.types} == {Family.OBJECT}
    if (
        not is_object
        or may_convert_objects(types)
        or any(_has_text(it, types) for it in body.types)
    ):
        return None
    result = "with no toString(), so it becomes its class name and hash"
    return f"the body is {described(body.types)} {result}", "marshal it first"


def _validated(body: Value, types: TypeSystem) -> _Verdict:
    plain = (Family.TEXT, Family.BINARY, Family.MAP, Family.COLLECTION)
    given = not_null(body.types)
    if not given or any(
        types.source_class(it.name) or types.family(it.name) not in plain for it in given
    ):
        return None
    message = f"the body is {described(given)}, which has no constraints, so it is always valid"
    return message, "unmarshal it to the annotated class first"


def _to_kafka(body: Value, types: TypeSystem) -> _Verdict:
    has_own = types.facts.sets_option("erializer") or types.facts.uses_name("Serializer")
    return None if has_own else _as_text(body, types)


def _has_text(java_type: JavaType, types: TypeSystem) -> bool:
    classes = types.classes_of(java_type)
    owners = [it for name in classes or () for it in types.hierarchy(name).classes]
    marks = {mark.type.rpartition(".")[2] for each in owners for mark in each.annotations}
    is_generated = marks & _TEXT_OF_OBJECT or any(it.name == "java.lang.Record" for it in owners)
    return bool(not classes or is_generated or "toString" in member_names((java_type,), types))
