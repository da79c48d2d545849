"""Rules about the objects that JMS producers are given."""

from collections.abc import Iterator
from typing import NamedTuple

from kit.catalog_data.body_types import JMS_COMPONENTS
from kit.routes.walk import Role, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import FileFlow, flow_at
from kit.semantics.java_types.converters import may_convert_objects
from kit.semantics.java_types.type_system import Family, TypeSystem, described
from kit.semantics.model import Semantics
from kit.validation.report import Level
from kit.validation.rule import Finding, also


@also("garbled-body", only=JMS_COMPONENTS)
def dropped_object(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    sent = _sent_object(endpoint, semantics)
    if sent and sent.kinds == {False} and _is_plain_jms(endpoint, semantics):
        yield sent.finding("which is not Serializable, so JMS drops it", is_error=False)


@also("wrong-body-type", only=JMS_COMPONENTS)
def object_message(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """JmsBinding makes an ObjectMessage of a Serializable body, which new releases refuse."""
    sent, kind = _sent_object(endpoint, semantics), endpoint.value_of("jmsMessageType")
    is_refused = sent and sent.kinds == {True} and "objectMessageEnabled" in endpoint.options
    if sent and is_refused and _is_plain_jms(endpoint, semantics):
        yield sent.finding(f"and {semantics.camel} sends no ObjectMessage", is_error=True)

    is_forced = sent and sent.kinds == {False} and kind and kind.value == "Object"
    if (
        sent
        and is_forced
        and not _is_set(endpoint, semantics, "essageConverter", "amelJmsMessageType")
    ):
        yield sent.finding("but an ObjectMessage must be Serializable", is_error=True)


class _Sent(NamedTuple):
    visit: Visit
    flow: FileFlow
    kinds: set[bool]
    """For each class that the body can have, whether it is Serializable."""

    def finding(self, result: str, *, is_error: bool) -> Finding:
        state = self.flow.before(self.visit)
        level = Level.ERROR if is_error and state.is_certain(state.body) else Level.WARNING
        message, related = (
            f"the body is {described(state.body.types)}, {result}",
            self.flow.related(state.body.cause),
        )
        return Finding(
            self.visit.step.at, message, "marshal it first", None, level, "jms", related=related
        )


def _sent_object(endpoint: BoundEndpoint, semantics: Semantics) -> _Sent | None:
    visit = endpoint.endpoint.visit
    if endpoint.endpoint.role is not Role.PRODUCER or visit.disabled or endpoint.partial:
        return None
    flow, types = flow_at(visit, semantics), TypeSystem(semantics, visit.step.at)
    body = flow.before(visit).body.types
    if not body or not {types.family(each.name) for each in body} <= {
        Family.OBJECT,
        Family.COLLECTION,
    }:
        return None

    classes = (name for each in body for name in types.classes_of(each) or ())
    kinds = {types.is_subtype(name, "java.io.Serializable") is not False for name in classes}
    return None if False in kinds and may_convert_objects(types) else _Sent(visit, flow, kinds)


def _is_plain_jms(endpoint: BoundEndpoint, semantics: Semantics) -> bool:
    words = ("essageConverter", "msMessageType", "ransferExchange", "bjectMessageEnabled")
    return not _is_set(endpoint, semantics, *words)


def _is_set(endpoint: BoundEndpoint, semantics: Semantics, *words: str) -> bool:
    """Each word lacks its first letter, so that it matches an option and its setter."""
    facts = semantics.facts_for(endpoint.uri.path)
    return facts.sets_option(*words) or facts.uses_name(*words, "JMS_MESSAGE_TYPE")
