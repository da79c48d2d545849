"""Rules about the body with which an HTTP service replies."""

from collections.abc import Iterator

from kit.catalog_data.body_types import HTTP_SERVERS, STREAM
from kit.routes.model import REST_VERBS
from kit.routes.walk import Role, Visit
from kit.semantics.flow.analysis import flow_of, rest_reply
from kit.semantics.flow.layout import layout_of
from kit.semantics.flow.state import State
from kit.semantics.java_types.body_types import element_types
from kit.semantics.java_types.converters import Convertibility, convertibility
from kit.semantics.java_types.ognl import member_names
from kit.semantics.java_types.rest_binding import binding_mode
from kit.semantics.java_types.type_system import Family, TypeSystem, described
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, per_file
from kit.validation.report import Level
from kit.validation.rule import Finding, also

_PLATFORM = "platform-http"
_STRUCTURED = {Family.OBJECT, Family.MAP, Family.COLLECTION}
_NUMBERS = {f"java.lang.{each}" for each in ("Integer", "Long", "Double", "Float")}
_COMPONENTS = "META-INF/services/org/apache/camel/component"


@also("wrong-body-type")
def unwritable_reply(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    return (each for each in _findings(file, semantics) if each.level is Level.ERROR)


@also("garbled-body")
def unbound_reply(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    return (each for each in _findings(file, semantics) if each.level is not Level.ERROR)


@per_file
def _findings(file: BoundFile, semantics: Semantics) -> list[Finding]:
    """`platform-http` fails on an object that it can't convert. Others send its `toString()`."""
    found = []
    for visit, server, reply in _replies(file, semantics):
        body, types = reply.body, TypeSystem(semantics, visit.step.at)
        is_number = bool(body.types) and {each.name for each in body.types} <= _NUMBERS
        if is_number and (server or _rest_server(types)) == _PLATFORM:
            message = f"the reply is {described(body.types)}, which is sent in its binary form"
            found.append(Finding(visit.step.at, message, "convert it to String", subject="reply"))

        families = {types.family(each.name) for each in body.types}
        if not families or not families <= _STRUCTURED:
            continue
        verdict = convertibility(body.types, STREAM, types)
        if verdict is Convertibility.POSSIBLE:
            continue

        # Spring may convert the first item of a collection.
        items = {types.family(each.name) for each in element_types(body.types, types)}
        is_plain = Family.COLLECTION not in families or (items and items <= _STRUCTURED)
        is_certain = verdict is Convertibility.IMPOSSIBLE and is_plain
        fails = is_certain and (server or _rest_server(types)) == _PLATFORM
        has_text = families == {Family.OBJECT} and "toString" in member_names(body.types, types)
        if fails or not has_text:
            message = f"the reply is {described(body.types)}, and nothing turns it into JSON"
            advice = "marshal it" if server else "set bindingMode to json, or marshal it"
            level, related = (
                Level.ERROR if fails else None,
                flow_of(file, semantics).related(body.cause),
            )
            found.append(
                Finding(visit.step.at, message, advice, None, level, "reply", related=related)
            )
    return found


def _replies(file: BoundFile, semantics: Semantics) -> Iterator[tuple[Visit, str | None, State]]:
    """Yields each verb and each consumer that has no binding, with its component and its reply."""
    for verb in file.named(*REST_VERBS):
        reply = None if verb.disabled else rest_reply(verb, file, semantics)
        produces = (each.step.options.get("produces") for each in (verb, verb.parent) if each)
        is_json = all("json" in each.value for each in produces if each)
        if reply and is_json and binding_mode(verb, semantics) == "off":
            yield verb, None, reply

    for consumer in file.of_component(*HTTP_SERVERS):
        visit = consumer.endpoint.visit
        if consumer.endpoint.role is Role.CONSUMER and visit.parent and not visit.disabled:
            layout = layout_of(file, semantics)
            steps = [] if layout.child(visit.parent, "outputType") else layout.steps(visit.parent)
            end = flow_of(file, semantics).after(steps[-1]) if steps else None
            is_changed = semantics.facts_for(visit.step.at).uses_name("onCompletion", "RoutePolicy")
            if end and not (is_changed or visit.parent.step.is_open):
                yield visit, consumer.scheme, end


def _rest_server(types: TypeSystem) -> str | None:
    """Returns the one component on the class path that can serve the REST DSL."""
    jars = types.semantics.jars(types.in_tests)
    found = [it for it in (*HTTP_SERVERS, "undertow") if jars.jars_with(f"{_COMPONENTS}/{it}")]
    return found[0] if len(found) == 1 else None
