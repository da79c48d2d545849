"""Finds the behaviour that the project relies on, and that an option must now ask for."""

from collections.abc import Iterator

from kit.catalog_data import behaviours
from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry
from kit.catalog_data.upgrades import HEADER_SWITCHES
from kit.features.upgrade.change import Change, owner_of
from kit.features.upgrade.defaults import Defaults
from kit.features.upgrade.rewriting.steps import step_with
from kit.routes.walk import Role, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import state_before
from kit.semantics.flow.names import Others, Presence, matches
from kit.semantics.model import Semantics
from kit.semantics.usage import artifact_uses
from kit.semantics.whole_application import whole_application
from kit.sources.text import Text
from kit.validation.report import ChangeKind, Level

_ADDRESSES = ("to", "cc", "bcc")
_RECIPIENTS = "useHeaderRecipients"


class Switches:
    def __init__(self, current: Catalog | None, after: Semantics) -> None:
        self._current = current
        self._after = after
        self._defaults = Defaults(after, after.catalog)
        self._endpoints = after.once(whole_application).endpoints

    def changes(self) -> Iterator[Change]:
        for endpoint in self._endpoints:
            if (component := endpoint.component) and not component.is_custom:
                yield from self._of_endpoint(endpoint, component)
                yield from self._of_sorted_poll(endpoint, component)

        for use in self._after.once(artifact_uses):
            visit = use.visit
            for switch in self._new_switches(use.entry) if visit and visit.model else ():
                assert visit and visit.model
                is_unset = switch in visit.model.options and switch not in visit.step.options
                is_unset &= not self._after.facts.calls(f"set{switch[0].upper()}{switch[1:]}")
                if is_unset and (header := self._header_at(visit, use.entry, switch)):
                    what = f"ignores the header '{header}'"
                    edits = step_with(visit, switch, "true")
                    yield self._change(use.entry, switch, use.at, what).with_edits(edits)

    def _of_endpoint(self, endpoint: BoundEndpoint, component: Entry) -> Iterator[Change]:
        for switch in self._new_switches(component):
            if self._defaults.is_set(endpoint, component, switch):
                continue
            if what := self._loss(endpoint, component, switch):
                change = self._change(component, switch, endpoint.uri.scheme, what)
                yield change.with_edits(self._defaults.setting(endpoint, component, switch, "true"))

    def _of_sorted_poll(self, endpoint: BoundEndpoint, component: Entry) -> Iterator[Change]:
        releases, option = behaviours.POLLED_FILES_ARE_LIMITED_FIRST, "eagerMaxMessagesPerPoll"
        was_limited = self._current is not None and self._current.release in releases
        visit = endpoint.endpoint.visit
        steps = {each.step.name for each in (visit, visit.parent) if each}
        if (
            self._after.release in releases
            and not was_limited
            and not steps.isdisjoint(("poll", "pollEnrich"))
            and option in component.options
            and any(map(endpoint.value_of, ("sortBy", "sorter")))
            and not self._defaults.is_set(endpoint, component, option)
        ):
            what = "polls one file before it sorts"
            change = self._change(component, option, endpoint.uri.scheme, what, "false")
            yield change.with_edits(self._defaults.setting(endpoint, component, option, "false"))

    def _new_switches(self, entry: Entry) -> list[str]:
        names = [it for it in HEADER_SWITCHES if it in entry.options]
        if not names or self._current is None:
            return names
        old = self._current.entry(entry.kind, entry.name)
        return [name for name in names if old and name not in old.options]

    def _loss(self, endpoint: BoundEndpoint, component: Entry, switch: str) -> str | None:
        """Says what the endpoint no longer does, if the project needs it."""
        if endpoint.endpoint.role is Role.CONSUMER:
            return None
        if header := self._header_at(endpoint.endpoint.visit, component, switch):
            return f"ignores the header '{header}'"
        if switch == _RECIPIENTS and not endpoint.partial:
            is_addressed = (self._defaults.is_set(endpoint, component, it) for it in _ADDRESSES)
            return None if any(is_addressed) else "takes no recipients from headers"
        return None

    def _header_at(self, visit: Visit, owner: Entry, switch: str) -> str | None:
        """Returns a header of the switch that the project sets on the way to a step."""
        patterns, headers = HEADER_SWITCHES[switch], state_before(visit, self._after).headers
        for header in headers.present():
            is_own = not header.is_from_component or header.presence is Presence.SET
            if is_own and any(matches(header.name, pattern) for pattern in patterns):
                return header.name
        if headers.others is Others.NOBODY:
            return None

        # Code that kit can't follow, or a caller, may set a header that the project names.
        facts = self._after.facts_for(visit.step.at)
        listed = (it for it in owner.headers if any(matches(it, each) for each in patterns))
        for name in dict.fromkeys((*listed, *patterns)):
            constant = owner.headers[name].constant_name if name in owner.headers else ""
            is_named = facts.has_string(name) or (name.isalpha() and self._is_set_as(name.lower()))
            is_named |= bool(constant) and facts.names_in_code(constant.rpartition("#")[2])
            if is_named and headers.get(name).presence is not Presence.REMOVED:
                return name
        return None

    def _is_set_as(self, name: str) -> bool:
        return any(self._after.facts.calls(method, name) for method in ("etHeader", "put"))

    def _change(
        self, owner: Entry, switch: str, at: Text, what: str, value: str = "true"
    ) -> Change:
        message = f"{owner.name} {what} in {self._after.camel}, unless '{switch}' is {value}"
        kind, advice = ChangeKind.DISABLED_BEHAVIOUR, f"set {switch}={value}"
        return Change(kind, at, message, switch, advice, Level.WARNING, owner_of(owner))
