"""Finds the defaults that change and that the project relies on."""

from collections.abc import Iterator
from functools import cached_property

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind, Option
from kit.catalog_data.upgrades import TEST_DOUBLES
from kit.features.upgrade.change import Change, owner_of
from kit.features.upgrade.differences import changed_defaults
from kit.features.upgrade.rewriting.edits import Edits
from kit.features.upgrade.rewriting.properties import added_key, in_style_of
from kit.features.upgrade.rewriting.steps import endpoint_with, step_with
from kit.project.binding import Runtime
from kit.routes.model import Dsl
from kit.routes.walk import Role, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.facts import Facts
from kit.semantics.model import Semantics
from kit.semantics.usage import uses
from kit.semantics.whole_application import whole_application
from kit.sources.text import Text
from kit.spellings import folded
from kit.validation.report import ChangeKind, Level

Pair = tuple[Option, Option]

# For a group of properties: the step that relies on it, and the one that sets the same options.
_STEPS_OF_GROUP = {
    "camel.rest": ("rest", "restConfiguration"),
    "camel.resilience4j": ("circuitBreaker", "resilience4jConfiguration"),
    "camel.faulttolerance": ("faultToleranceConfiguration", "faultToleranceConfiguration"),
}
_GROUP_OF_STEP = {setter: group for group, (_, setter) in _STEPS_OF_GROUP.items()}


def defaults_of(old: Entry, current: Catalog, target: Catalog) -> list[Pair]:
    """Returns the changed defaults of an entry's options and of those its endpoints inherit."""
    new = target.entry(old.kind, old.name)
    if new is None:
        return []
    pairs = (
        *changed_defaults(old, old.component_options, new.component_options, current),
        *changed_defaults(old, old.options, new.options, current),
    )
    return list({was.name: (was, now) for was, now in pairs}.values())


def default_change(owner: Entry, pair: Pair, target: Catalog) -> str:
    was, now = pair
    values = "" if was.secret else f" from {was.default_value} to {now.default_value}"
    return f"the default of {owner.name}'s '{was.name}' changes{values} in Camel {target.version}"


class Defaults:
    def __init__(self, before: Semantics, target: Catalog) -> None:
        self._before = before
        self._target = target
        self._whole = before.once(whole_application)
        self._pairs: dict[tuple[Kind, str], list[Pair]] = {}

    def changes(self) -> Iterator[Change]:
        for endpoint in self._whole.endpoints:
            if endpoint.component and not endpoint.component.is_custom:
                yield from self._of_endpoint(endpoint, endpoint.component)

        for visit in self._whole.visits:
            if visit.model and self._changed(visit.model):
                yield from self._of_step(visit, visit.model)

        for name in self._before.catalog.names(Kind.PROPERTY_GROUP):
            yield from self._of_group(name)

    def is_set(self, endpoint: BoundEndpoint, component: Entry, name: str) -> bool:
        """Whether the endpoint, a property or the component's bean sets an option."""
        return (
            any(setting.option.name == name for setting in endpoint.settings)
            or self._has_property(component, endpoint.scheme, name, endpoint.uri.scheme)
            or self._is_set_on_bean(endpoint, name)
        )

    def setting(self, endpoint: BoundEndpoint, component: Entry, name: str, value: str) -> Edits:
        """Sets an option on the endpoint, or else for its whole component."""
        if name in component.options and (edits := endpoint_with(endpoint, name, value)):
            return edits

        prefix = endpoint.scheme
        if self._before.runtime is Runtime.SPRING_BOOT:
            # Only a starter binds the key, and it names the prefix for the component's class.
            build = self._before.application.build
            starters = [it.artifact for it in build.dependencies] if build else []
            if component.artifact_id not in starters or prefix in self._before.beans:
                return ()
            class_name = component.java_type.rpartition(".")[2].removesuffix("Component")
            prefix = prefix if folded(prefix) == folded(class_name) else class_name.lower()
            name = in_style_of("-", name)
        if folded(name) not in map(folded, component.component_options):
            return ()
        return added_key(self._before, f"camel.component.{prefix}.{name}", value)

    def _of_endpoint(self, endpoint: BoundEndpoint, component: Entry) -> Iterator[Change]:
        for pair in () if component.name in TEST_DOUBLES else self._changed(component):
            name, value = pair[0].name, pair[0].default_value or ""
            if _applies(pair[1], endpoint.endpoint.role) and not self.is_set(
                endpoint, component, name
            ):
                # The part of the URI that is computed may set it.
                level = Level.UNVERIFIED if endpoint.partial else Level.WARNING
                edits = () if endpoint.partial else self.setting(endpoint, component, name, value)
                yield self._change(component, pair, endpoint.uri.scheme, edits, level)

    def _of_step(self, visit: Visit, model: Entry) -> Iterator[Change]:
        step, facts = visit.step, self._before.facts_in(visit.file.source)
        for pair in self._changed(model):
            name = pair[0].name
            is_set = (
                name in step.options
                or (visit.file.dsl is Dsl.JAVA and _calls(name, facts))
                or any(
                    self._has_property(owner, owner.name, name, step.at)
                    for owner in self._configured_by(visit)
                )
            )
            if not is_set:
                edits = step_with(visit, name, pair[0].default_value or "")
                yield self._change(model, pair, step.at, edits)

    def _configured_by(self, visit: Visit) -> list[Entry]:
        """Returns the data format, language or group whose properties give a step's defaults."""
        group = _GROUP_OF_STEP.get(visit.step.name, "")
        found = self._entries_of_steps.get(id(visit))
        return list(filter(None, (found, self._before.catalog.entry(Kind.PROPERTY_GROUP, group))))

    def _of_group(self, name: str) -> Iterator[Change]:
        group = self._before.catalog.entry(Kind.PROPERTY_GROUP, name)
        if group is None or not self._changed(group):
            return

        user, setter = _STEPS_OF_GROUP.get(name, ("", ""))
        if self._whole.named(setter):
            return  # That step has the same options, and is the better place.

        places = [entry.entry.key for entry in self._whole.properties if entry.owner == group]
        users = self._whole.visits if name == "camel.main" else self._whole.named(user)
        places += [visit.step.at for visit in users[:1]]
        for pair in self._changed(group) if places else ():
            if not self._has_property(group, name, pair[0].name, places[0]):
                edits = added_key(
                    self._before, f"{name}.{pair[0].name}", pair[0].default_value or ""
                )
                yield self._change(group, pair, places[0], edits)

    def _changed(self, entry: Entry) -> list[Pair]:
        key = entry.kind, entry.name
        if key not in self._pairs:
            self._pairs[key] = defaults_of(entry, self._before.catalog, self._target)
        return self._pairs[key]

    def _has_property(self, owner: Entry, scheme: str, option: str, at: Text) -> bool:
        """Whether a property sets the option. Properties of profiles and tests don't count."""
        # Spring Boot configures all the schemes of one class together, and a bean is on its own.
        name = owner.java_type if scheme == owner.name and owner.java_type else scheme
        keys = self._keys.get((owner.kind, name, folded(option)), ())
        return any(self._before.in_tests(at) or not self._before.in_tests(key) for key in keys)

    def _is_set_on_bean(self, endpoint: BoundEndpoint, option: str) -> bool:
        """Whether the component's bean mentions the option. The model lacks a bean's properties."""
        before = self._before
        if before.facts_for(endpoint.endpoint.uri).calls(_setter(option)):
            return True
        bean = before.beans.get(endpoint.scheme)
        facts = before.facts_in(bean.name.source) if bean else None
        return facts is not None and (facts.uses_name(option) or facts.has_text(option))

    @cached_property
    def _keys(self) -> dict[tuple[Kind, str, str], list[Text]]:
        keys: dict[tuple[Kind, str, str], list[Text]] = {}
        for each in self._whole.properties:
            key, owner = each.entry.key, each.owner
            if not (owner and each.owner_name and each.option_name) or each.entry.profiles:
                continue
            if self._before.properties.is_loaded(key.source.path):
                option = folded(each.option_name.value.removeprefix("configuration."))
                scheme = each.owner_name.value
                is_bean = scheme != owner.name and scheme in self._before.beans
                name = scheme if is_bean else owner.java_type or owner.name
                keys.setdefault((owner.kind, name, option.replace("_", "")), []).append(key)
        return keys

    @cached_property
    def _entries_of_steps(self) -> dict[int, Entry]:
        return {id(use.visit): use.entry for use in self._before.once(uses)}

    def _change(
        self, owner: Entry, pair: Pair, at: Text, edits: Edits, level: Level = Level.WARNING
    ) -> Change:
        was = pair[0]
        keep = None if was.secret else f"set {was.name}={was.default_value} to keep it as it is"
        message = default_change(owner, pair, self._target)
        kind = ChangeKind.CHANGED_DEFAULT
        change = Change(kind, at, message, was.name, keep, level, owner_of(owner))
        return change if was.secret else change.with_edits(edits)


def _applies(option: Option, role: Role) -> bool:
    sides = {Role.CONSUMER.value, Role.PRODUCER.value}.intersection(option.labels)
    return role is Role.EITHER or not sides or role in sides


def _calls(option: str, facts: Facts) -> bool:
    """Whether Java code may set the option, on an object that the reader doesn't follow."""
    return facts.has_name(option) or facts.calls(_setter(option))


def _setter(option: str) -> str:
    return f"set{option[0].upper()}{option[1:]}"
