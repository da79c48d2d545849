"""Rules about steps that accept a body, but do something else with it than the route means."""

from collections.abc import Iterator

from kit.catalog_data.body_types import GENERIC_FILE, STREAM
from kit.catalog_data.message_effects import QUEUES
from kit.class_path.java_type import STRING, JavaType
from kit.routes.walk import Role, Visit
from kit.semantics.flow.analysis import flow_of
from kit.semantics.flow.layout import layout_of
from kit.semantics.flow.values import Value
from kit.semantics.java_types.data_formats import data_format_of
from kit.semantics.java_types.ognl import member_names
from kit.semantics.java_types.syntaxes import Syntax
from kit.semantics.java_types.type_system import Family, TypeSystem, described
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.validation.report import Level
from kit.validation.rule import Finding, rule

_TEXT_OF_OBJECT = frozenset({"Data", "Value", "ToString"})


@rule("ineffective-split", Level.WARNING)
def ineffective_split(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """`split` is given a body that it doesn't split into its records.

    An object, a file or a stream stays one part, and JSON as text is cut at each comma.

    ```yaml wrong
    - from:
        uri: file:orders
        steps:
          - split: {simple: "${body}", steps: [to: "log:line"]}
    ```
    ```yaml right
    - from:
        uri: file:orders
        steps:
          - split: {tokenize: {token: "\\n"}, steps: [to: "log:line"]}
    ```
    """
    for visit in file.named("split"):
        language = layout_of(file, semantics).language(visit)
        text = language.step.value if language and language.step.name == "simple" else None
        if visit.disabled or text is None or text.value.strip() != "${body}":
            continue

        flow = flow_of(file, semantics)
        body = flow.before(visit).body
        if "delimiter" not in visit.step.options and (found := _unsplit(body, visit, semantics)):
            yield Finding(visit.step.at, *found, subject="split", related=flow.related(body.cause))


def _unsplit(body: Value, visit: Visit, semantics: Semantics) -> tuple[str, str] | None:
    types = TypeSystem(semantics, visit.step.at)
    families = {types.family(each.name) for each in body.types}
    whole = f"the body is {described(body.types)}, which split leaves as one part"
    if body.syntax is Syntax.JSON:
        return "the body is JSON as text, which split doesn't parse", "unmarshal it first"
    if families == {Family.OBJECT}:
        return whole, "split one of its properties, as in ${body.items}"
    if families == {Family.BINARY} and any(it.name in (STREAM, GENERIC_FILE) for it in body.types):
        return whole, "use tokenize, or unmarshal it first"
    return None


@rule("garbled-body", Level.WARNING)
def garbled_body(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A step runs without failing, but what it makes of the body is of no use.

    JSON that is marshalled again becomes one quoted string. An object with no `toString()` becomes
    text such as `Order@1b6d3586`, in `convertBodyTo` and in Kafka's default serializer. JMS sends
    an empty message for an object that is not `Serializable`.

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
    sent = (it for it in file.of_component("kafka", *QUEUES) if it.endpoint.role is Role.PRODUCER)
    steps = [(each, "") for each in file.named("marshal", "convertBodyTo")]
    for visit, component in (*steps, *((it.endpoint.visit, it.scheme) for it in sent)):
        body = flow.before(visit).body
        if (
            body.types
            and not visit.disabled
            and (found := _garbled(visit, component, body, semantics))
        ):
            subject = component or visit.step.name
            yield Finding(visit.step.at, *found, subject=subject, related=flow.related(body.cause))


def _garbled(
    visit: Visit, component: str, body: Value, semantics: Semantics
) -> tuple[str, str] | None:
    types, step = TypeSystem(semantics, visit.step.at), visit.step
    families = {types.family(each.name) for each in body.types}
    opening = f"the body is {described(body.types)}"
    if step.name == "marshal":
        found = data_format_of(visit, semantics)
        if not (found and found.is_jackson):
            return None
        if body.syntax and families <= {Family.TEXT, Family.BINARY}:
            message = f"the body is already {body.syntax}, and this writes it as a single value"
            return message, "remove this step, or unmarshal it first"
        is_raw = families == {Family.BINARY}
        return (f"{opening}, and this doesn't parse it", "unmarshal it first") if is_raw else None

    if families != {Family.OBJECT} or types.facts.uses_name("Converter", "XmlRootElement"):
        return None
    if component and component != "kafka":
        is_lost = all(
            types.is_subtype(it.name, "java.io.Serializable") is False for it in body.types
        )
        is_plain = (
            is_lost
            and "rabbit" not in component
            and not types.facts.sets_option("essageConverter", "jmsMessageType", "transferExchange")
        )
        return (
            (f"{opening} that is not Serializable, so JMS sends no body", "marshal it first")
            if is_plain
            else None
        )

    wanted = step.options.get("type")
    if component:
        is_text = not (types.facts.sets_option("erializer") or types.facts.uses_name("Serializer"))
    else:
        is_text = wanted is not None and types.named(wanted.value) == STRING
    if (
        is_text
        and not types.facts.sets_option("EnableTypeConverter")
        and not any(_has_text(it, types) for it in body.types)
    ):
        return (
            f"{opening} with no toString(), so it becomes its class name and hash",
            "marshal it first",
        )
    return None


def _has_text(java_type: JavaType, types: TypeSystem) -> bool:
    classes = types.classes_of(java_type)
    owners = [it for name in classes or () for it in types.hierarchy(name).classes]
    marks = {mark.type.rpartition(".")[2] for each in owners for mark in each.annotations}
    is_generated = marks & _TEXT_OF_OBJECT or any(it.name == "java.lang.Record" for it in owners)
    return bool(not classes or is_generated or "toString" in member_names((java_type,), types))
