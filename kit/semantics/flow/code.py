"""The questions that the analysis asks about Java's types and about the project's code.

An empty tuple of types, or an effect of None, means that nothing is known. The reader of Java code
is imported only for a step that has such code.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from kit.catalog_data.body_types import GROUPING_STRATEGIES
from kit.catalog_data.message_effects import KEEPING_THE_LATEST, KEEPING_THE_ORIGINAL
from kit.class_path.java_type import ANY, JSON_VALUE, JavaType
from kit.routes.effects import Aggregation, Effect, Part, Read, Write
from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow import notes
from kit.semantics.flow.effects import after_effect
from kit.semantics.flow.names import Removal
from kit.semantics.flow.state import NAMED_PARTS, State
from kit.semantics.flow.values import caused
from kit.semantics.java_types import body_types, data_formats, ognl, rest_binding
from kit.semantics.java_types.type_system import TypeSystem
from kit.semantics.model import Semantics

Types = tuple[JavaType, ...]


def code_effect(
    visit: Visit, state: State, semantics: Semantics, endpoint: BoundEndpoint | None = None
) -> Effect | None:
    """Returns what a `process`, `bean`, `method`, Java lambda or `bean:` endpoint does."""
    from kit.semantics.java_types.code_effects import effect_of

    effect = effect_of(visit, state.body.types, semantics, endpoint)
    if effect is None or effect.is_open:
        return effect
    return replace(effect, writes=(*_changes(effect.reads, state), *effect.writes))


def _changes(reads: Iterable[Read], state: State) -> list[Write]:
    """Code that gets a Map or a List may add to it, or to a part of it.

    That outdates what is known of its content, under each name that the message has for it.
    """
    taken = [each for each in reads if _may_be_container(each.converted_to or each.cast_to)]
    if state.body.is_incoming and any(it.is_changed and it.part is Part.BODY for it in taken):
        return [Write(Part.BODY, "", taken[0].at)]
    read = next((it for it in taken if _is_filled(state.value(it.part, it.name).types)), None)
    if read is None:
        return []

    body = state.body.types if _is_filled(state.body.types) else ()
    writes = [
        Write(Part.BODY, "", read.at, JavaType(it.name, (), it.is_exact), is_certain=it is body[0])
        for it in body
    ]
    for part in NAMED_PARTS:
        filled = (each for each in state.names(part).present() if _is_filled(each.value.types))
        writes += (Write(part, each.name, read.at, is_certain=False) for each in filled)
    return writes


def _may_be_container(held_as: JavaType | None) -> bool:
    return held_as is None or held_as == ANY or held_as.name.startswith("java.util.")


def _is_filled(types: Types) -> bool:
    return any(it.entries or it == JSON_VALUE or _is_filled(it.arguments) for it in types)


def after_strategy(
    visit: Visit, original: State, reply: State, semantics: Semantics
) -> State | None:
    """Returns what the step's aggregation strategy makes of the two messages.

    For `enrich` and `pollEnrich` these are the step's input and the reply. For `split`,
    `multicast`, `recipientList` and `aggregate`, `reply` is one of the messages that it merges.
    """
    from kit.semantics.java_types.code_effects import strategy_class, strategy_of

    is_enriching = visit.step.name in ("enrich", "pollEnrich")
    strategy = strategy_of(visit, semantics)
    if strategy is None:
        name = strategy_class(visit, semantics)
        if name in KEEPING_THE_LATEST:
            return reply
        if name in KEEPING_THE_ORIGINAL and visit.step.name != "aggregate":
            return original
        grouped = GROUPING_STRATEGIES.get(name)
        if grouped is None or is_enriching:
            return None
        item = reply.body.type if grouped == "body" else JavaType(grouped)
        body = Write(Part.BODY, "", visit.step.at, JavaType("java.util.List", (item,)))
        if grouped != "body":
            cause = caused(visit, f"{name} {notes.NEW_MESSAGE}")
            headers = reply.headers.after(Removal("*", (), cause))
            reply = replace(reply.blurred(), headers=headers)
        return after_effect(reply, Effect((body,)))

    def after(call: Aggregation | None, old: State) -> State | None:
        if call is None:
            return None
        kept, reads = (old, strategy.old_reads) if call.keeps_old else (reply, strategy.new_reads)
        return after_effect(kept, Effect((*_changes(reads, kept), *call.writes)))

    if is_enriching:
        return after(strategy.later, original)
    first = after(strategy.first, reply)
    later = first and after(strategy.later, first)
    return first and later and first.joined(later)


def ognl_types(types: Types, path: str, visit: Visit, semantics: Semantics) -> Types:
    """Returns the types that a path such as `.items[0]` gives on a value of one of the types."""
    found = ognl.follow_path(types, path, TypeSystem(semantics, visit.step.at))
    return found if isinstance(found, tuple) else ()


def element_types(types: Types, visit: Visit, semantics: Semantics) -> Types:
    """Returns the types of the parts that `split` makes of a value."""
    is_plain = visit.step.options.keys().isdisjoint(("group", "delimiter"))
    return body_types.element_types(types, TypeSystem(semantics, visit.step.at)) if is_plain else ()


def named_type(name: str, visit: Visit, semantics: Semantics) -> Types:
    """Returns the type that an option such as `resultType` or `convertBodyTo`'s `type` names."""
    named = TypeSystem(semantics, visit.step.at).named(name)
    return () if named == ANY else (named,)


def constant_types(language: Visit, semantics: Semantics) -> Types:
    """Returns the type of the value in Java's `constant(...)`."""
    from kit.semantics.java_types.code_effects import constant_type

    found = constant_type(language.step.at, semantics)
    return () if found == ANY else (found,)


def language_types(language: Visit, state: State, semantics: Semantics) -> Types:
    """Returns the result of a language such as `jsonpath` or `tokenize` with no `resultType`."""
    return body_types.language_types(language, state.body.types, semantics)


def produced_types(producer: BoundEndpoint, state: State, semantics: Semantics) -> Types:
    """Returns a producer's result. It is not asked for one that leaves the body alone."""
    return body_types.produced_types(producer, state.body.constant, semantics)


def formatted_types(step: Visit, state: State, semantics: Semantics) -> Types:
    """Returns the result of a `marshal` or an `unmarshal` step."""
    return data_formats.formatted_types(step, semantics)


consumed_types = body_types.consumed_types
rest_types = rest_binding.rest_types
