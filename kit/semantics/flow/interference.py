"""What interceptors, continuing exception handlers and hooks in code may do to any message."""

import re

from msgspec.structs import replace

from kit.record import Record
from kit.routes.definitions import INTERCEPTORS
from kit.routes.walk import Visit
from kit.semantics.flow.branches import BRANCHING
from kit.semantics.flow.copies import COPYING
from kit.semantics.flow.follower import Follower, Interceptor
from kit.semantics.flow.layout import layout_of
from kit.semantics.flow.names import Others
from kit.semantics.flow.sending import SENDING
from kit.semantics.flow.state import INCOMING, State, joined
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, files_with_steps, per_file
from kit.workspace.query_group import memoised

EIPS = BRANCHING | COPYING | SENDING

_HOOKS = ("InterceptStrategy", "RoutePolicyFactory", "ExchangeCreatedEvent")
_ONLY_MEASURING = re.compile(r"(?i:micrometer|metrics)RoutePolicyFactory")
_REPLACING = ("skipSendToOriginalEndpoint", "afterUri")
_ONE_SCHEME = re.compile(r"(?:\.\*)?([a-z][a-z0-9-]*)(?::[^|]*|\.?\*)")


class Interference(Record, frozen=True):
    at_start: tuple[Interceptor, ...] = ()
    between_steps: State | None = None
    on_sending: tuple[Interceptor, ...] = ()

    def joined(self, other: "Interference") -> "Interference":
        return Interference(
            _by_scheme(*self.at_start, *other.at_start),
            joined((self.between_steps, other.between_steps)),
            _by_scheme(*self.on_sending, *other.on_sending),
        )


def _by_scheme(*interceptors: Interceptor) -> tuple[Interceptor, ...]:
    summaries: dict[str, State] = {}
    for each in interceptors:
        summaries[each.scheme] = summaries.get(each.scheme, each.summary).joined(each.summary)
    return tuple(Interceptor(*each) for each in summaries.items())


@per_file
def interference_in(file: BoundFile, semantics: Semantics) -> Interference:
    """Returns what may happen to the messages of the file's routes."""
    return _defined_in(file, semantics)[0].joined(_shared(semantics))


@memoised
def _shared(semantics: Semantics) -> Interference:
    found = Interference()
    hooks = {name for each in _HOOKS for name in semantics.facts.names_with(each)}
    if any(map(_ONLY_MEASURING.fullmatch, hooks)):
        hooks = {it for it in hooks - {"addRoutePolicyFactory"} if not _ONLY_MEASURING.match(it)}
    if hooks:
        opened = INCOMING.each_names(lambda names: names.opened(Others.CODE))
        found = Interference((Interceptor("", opened),))
    for file in files_with_steps(semantics):
        shared = _defined_in(file, semantics)[1]
        if shared != Interference() and file.file.source.path not in semantics.properties.tests:
            found = found.joined(shared)
    return found


@per_file
def _defined_in(file: BoundFile, semantics: Semantics) -> tuple[Interference, Interference]:
    """Returns what holds for the file's own routes, and what may hold for all routes."""
    own = shared = Interference()
    for visit in file.named(*INTERCEPTORS, "onException"):
        if (found := _of_handler(visit, file, semantics)) is None:
            continue
        own = own.joined(found)
        # A file with no route is a base class, or a configuration for other files.
        is_configuration = visit.parent and visit.parent.step.name == "routeConfiguration"
        if is_configuration or visit.camel_context or not file.named("route"):
            shared = shared.joined(found)
    return own, shared


def _of_handler(visit: Visit, file: BoundFile, semantics: Semantics) -> Interference | None:
    layout, name = layout_of(file, semantics), visit.step.name
    if name == "onException" and not layout.child(visit, "continued"):
        return None

    summary = Follower(layout, EIPS, {}, None).block(visit, INCOMING)
    if summary and name == "onException":
        # The messages that don't fail go on with the body that the analysis expects.
        summary = summary.with_body(INCOMING.body)
    if summary and not visit.step.options.keys().isdisjoint(_REPLACING):
        summary = summary.blurred()
    if summary is None or replace(summary, is_conditional=False) == INCOMING:
        return None

    pattern = _ONE_SCHEME.fullmatch(layout.option(visit, "uri") or "")
    interceptors = (Interceptor(pattern[1] if pattern else "", summary),)
    if name == "interceptSendToEndpoint":
        return Interference(on_sending=interceptors)
    return Interference(interceptors) if name == "interceptFrom" else Interference((), summary)
