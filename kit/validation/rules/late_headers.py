"""Finds a header that is meant for a component, but that never gets to it."""

from collections.abc import Iterator

from kit.catalog_data.constants import as_camel_reads
from kit.catalog_data.message_effects import HTTP_CLIENTS, STEERING_HEADERS
from kit.catalog_data.schemes import is_file_component
from kit.routes.effects import Part
from kit.routes.walk import Visit
from kit.semantics.flow.analysis import flow_at
from kit.semantics.flow.code import code_effect
from kit.semantics.flow.layout import Layout, layout_of
from kit.semantics.flow.mentions import is_read_by_a_step, may_be_read_by_code
from kit.semantics.flow.names import Presence
from kit.semantics.model import Semantics
from kit.semantics.whole_application import bound_file
from kit.spellings import unseparated
from kit.validation.rule import Finding, also, quoted

_STATUS = "CamelHttpResponseCode"
_TAKEN_FOR_THE_STATUS = frozenset(
    {"httpresponsecode", "camelresponsecode", "camelhttpstatus", "camelhttpstatuscode"}
    | {"camelhttpresponsestatus", "exchange.httpstatus", "exchange.httpstatuscode"}
)
_FOR_A_PRODUCER = (*STEERING_HEADERS, "Authorization", "Content-Type", "Accept")
_SENDING_NOTHING = ("setHeader", "setProperty", "setVariable", "setBody", "transform", "log")


@also("unknown-header", only=["setHeader"])
def status_under_another_name(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    name = visit.step.options.get("name")
    if name is None or unseparated(name.value) not in _TAKEN_FOR_THE_STATUS:
        return
    is_read = is_read_by_a_step(semantics, Part.HEADER, name.value)
    if not is_read and not may_be_read_by_code(name.value, name, semantics):
        message = f"the header {quoted(name.value)} doesn't set the status of an HTTP reply"
        yield Finding(name, message, _STATUS, subject=name.value)


@also("ignored-header", only=["setHeader"])
def header_set_in_vain(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """The next steps remove the header again, or the producer has already been called."""
    written = visit.step.options.get("name")
    name = as_camel_reads(written.value, semantics.catalog) if written else ""
    if not written or name not in _FOR_A_PRODUCER or not visit.parent:
        return
    if is_read_by_a_step(semantics, Part.HEADER, name):
        return

    flow = flow_at(visit, semantics)
    layout = layout_of(bound_file(visit.file, semantics), semantics)
    steps = layout.steps(visit.parent)
    later = (each for each in steps if each.order > visit.order)
    following = next((each for each in later if each.step.name not in _SENDING_NOTHING), None)
    if following is not None:
        after = flow.after(following) if _only_removes(following, name, semantics) else None
        if after and after.headers.get(name).presence is Presence.REMOVED:
            message = f"the header {quoted(name)} is removed again before anything can use it"
            related = ((following.step.at, "it is removed here"),)
            advice = "set it after the removal"
            yield Finding(written, message, advice, subject=name, related=related)
        return

    earlier = [each for each in steps if each.order < visit.order]
    is_last = visit.parent.step is visit.route and not flow.before(visit).is_called
    if is_last and earlier and _obeys(earlier[-1], name, layout):
        message = f"the header {quoted(name)} is set after the step that would use it"
        related = ((earlier[-1].step.at, "this is the producer"),)
        yield Finding(written, message, "set it before that step", subject=name, related=related)


def _only_removes(visit: Visit, header: str, semantics: Semantics) -> bool:
    """Whether the step may remove the header, and doesn't read it."""
    if visit.step.name not in ("process", "bean"):
        return visit.step.name == "removeHeaders"
    effect = code_effect(visit, flow_at(visit, semantics).before(visit), semantics)
    if effect is None or effect.is_open or not all(each.is_removal for each in effect.writes):
        return False
    return all(each.name.lower() != header.lower() for each in effect.reads)


def _obeys(step: Visit, header: str, layout: Layout) -> bool:
    if header == "CamelFileName":
        return any(is_file_component(each.component) for each in layout.endpoints(step))
    is_for_request = header.startswith("CamelHttp") and header != _STATUS
    return is_for_request and any(each.scheme in HTTP_CLIENTS for each in layout.endpoints(step))
