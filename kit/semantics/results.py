"""Finds the step that gives a block its result: a body that nothing in the block uses."""

from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.layout import Layout
from kit.semantics.links import address_of
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, per_file
from kit.sources.text import COMPUTED

_COMPUTING = ("setBody", "transform", "marshal")
_CODE = ("bean", "process")
_WITHOUT_EFFECT = ("setHeader", "setProperty", "removeHeader", "removeHeaders", "delay", "stop")
_MAX_DEPTH = 4


def result_of(steps: list[Visit], layout: Layout, depth: int = 0) -> Visit | None:
    """Returns the last step that sets the body, if no later one sends it anywhere or reads it.

    It looks into the branches of a `choice`, and into the `direct:` routes of the same file.
    """
    for visit in reversed(steps):
        step = visit.step
        if visit.disabled or "variableReceive" in step.options or depth > _MAX_DEPTH:
            return None
        if step.name in _COMPUTING:
            return visit
        if step.name in _CODE:
            return visit if _sets_the_body(visit, layout) else None
        if step.name == "choice":
            results = [
                result_of(layout.steps(it), layout, depth + 1) for it in layout.children(visit)
            ]
            return results[0] if results and all(results) else None
        if step.name == "pipeline":
            return result_of(layout.steps(visit), layout, depth + 1)
        if route := called_route(visit, layout):
            return result_of(layout.steps(route), layout, depth + 1)
        if step.name not in ("log", *_WITHOUT_EFFECT) or reads_the_body(visit, layout):
            return None
    return None


def only_computes(result: Visit, layout: Layout) -> bool:
    """Code may be run for what else it does, and set the body only in passing."""
    if result.step.name not in _CODE:
        return True
    from kit.routes.java_code.processor_facts import only_sets_the_body
    from kit.semantics.classes import source_class
    from kit.semantics.java_types.bean_calls import call_of_step
    from kit.semantics.java_types.code_effects import effect_of, read_code

    semantics, at = layout.semantics, result.step.at
    effect = effect_of(result, (), semantics)
    if effect is None or effect.throws:
        return False
    if result.step.name == "process":
        return bool(read_code(only_sets_the_body, at, semantics))
    # A bean that holds nothing has nowhere else to leave its work.
    call = call_of_step(result, semantics)
    declared = call and source_class(semantics, call.class_name, semantics.in_tests(at))
    is_plain = declared and declared.superclass == "java.lang.Object" and not declared.is_abstract
    return bool(declared and is_plain and not declared.fields)


def _sets_the_body(visit: Visit, layout: Layout) -> bool:
    from kit.semantics.flow.analysis import flow_of

    flow = flow_of(layout.file, layout.semantics)
    after = flow.after(visit)
    return after is not None and after.body.cause not in (None, flow.before(visit).body.cause)


def reads_the_body(visit: Visit, layout: Layout) -> bool:
    """Whether the message of a `log`, or the expression of a step, may read the body."""
    language = layout.language(visit)
    if language and language.step.name not in ("simple", "constant", "header", "exchangeProperty"):
        return True
    text = language.step.value if language else visit.step.options.get("message")
    return text is not None and "body" in text.value


def called_route(visit: Visit, layout: Layout) -> Visit | None:
    """Returns the route of the same file that a `to` calls with `direct:`."""
    endpoints = layout.endpoints(visit) if visit.step.name == "to" else []
    return route_from(endpoints[0], layout) if len(endpoints) == 1 else None


def route_from(endpoint: BoundEndpoint, layout: Layout) -> Visit | None:
    return _direct_routes(layout.file, layout.semantics).get(address_of(endpoint))


@per_file
def _direct_routes(file: BoundFile, semantics: Semantics) -> dict[str | None, Visit | None]:
    consumers = (it for it in file.of_component("direct") if it.endpoint.visit.step.name == "from")
    known = (it for it in consumers if COMPUTED not in (address_of(it) or COMPUTED))
    return {address_of(each): each.endpoint.visit.parent for each in known}
