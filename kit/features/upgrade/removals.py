"""Finds what the project uses or sets, and the target version no longer has."""

from collections.abc import Iterator

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.catalog_data.lookup import NOUNS
from kit.catalog_data.upgrades import ADVICE, GROUPS_OF_OTHER_SERVERS, RENAMED
from kit.features.upgrade.change import Change, owner_of
from kit.features.upgrade.differences import (
    Options,
    keys_in_groups,
    new_name,
    successor,
    went_to_milliseconds,
)
from kit.features.upgrade.option_edits import Holder, removed_option_edits
from kit.features.upgrade.rewriting.edits import replaced
from kit.features.upgrade.rewriting.yaml_entries import entry_at, is_yaml
from kit.routes.model import Dsl
from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import bind_endpoints
from kit.semantics.bound_property import bind_property
from kit.semantics.conversions import is_listed
from kit.semantics.model import Semantics
from kit.semantics.setting import Place, Setting
from kit.semantics.usage import artifact_uses
from kit.semantics.whole_application import whole_application
from kit.sources.text import Text
from kit.spellings import folded
from kit.validation.report import ChangeKind, Level


def removals(before: Semantics, after: Semantics) -> Iterator[Change]:
    for use in before.once(artifact_uses):
        if message := absence(use.entry, after.catalog):
            kind, entry = ChangeKind.REMOVED_COMPONENT, use.entry
            name = RENAMED.get(entry.name, "")
            renamed = name if after.catalog.entry(entry.kind, name) else None
            change = Change(
                kind, use.at, message, entry.name, renamed, Level.ERROR, owner_of(entry)
            )
            # A data format's element and method have changes of their own.
            is_name = renamed and not (use.visit and use.at is use.visit.step.at)
            yield change.with_edits(replaced(use.at, name) if is_name else ())

    yield from _of_endpoints(before, after)
    yield from _of_properties(before, after)
    for visit in before.once(whole_application).visits:
        yield from _of_step(visit, before, after)


def absence(entry: Entry, target: Catalog) -> str | None:
    """Returns a message if the target lacks a component, a data format or a language."""
    if target.entry(entry.kind, entry.name):
        return None
    named = f"the {NOUNS[entry.kind]} '{entry.name}'"
    if target.in_camel(entry.kind, entry.name):
        return f"{target.binding.platform_bom} has no extension for {named}"
    return f"{named} is not in Camel {target.version}{_note(entry.deprecation_note)}"


def _of_endpoints(before: Semantics, after: Semantics) -> Iterator[Change]:
    for old in before.once(whole_application).endpoints:
        rebound = bind_endpoints([old.endpoint], after) if old.settings else ()
        new = next((each for each in rebound if each.scheme == old.scheme), None)
        if new and new.component:
            for setting in old.settings:
                yield from _of_setting(setting, old.options, new.options, before, after, old)


def _of_properties(before: Semantics, after: Semantics) -> Iterator[Change]:
    for old in before.once(whole_application).properties:
        new = bind_property(old.entry, after)
        is_springs = old.entry.key.value.startswith("camel.springboot.")  # See `spring_keys`.
        if old.setting and not is_springs and (new.owner or old.kind is Kind.PROPERTY_GROUP):
            yield from _of_setting(old.setting, old.options, new.options, before, after, old)


def _of_step(visit: Visit, before: Semantics, after: Semantics) -> Iterator[Change]:
    step, old = visit.step, visit.model
    if old is None:
        return

    is_java = visit.file.dsl is Dsl.JAVA
    new = after.catalog.entry(Kind.MODEL, old.name)
    if new is None:
        if not _is_inside_removed(visit, after) and old.java_type not in after.once(_model_types):
            message = f"'{step.name}' is not in {after.camel}{_note(old.deprecation_note)}"
            kind = ChangeKind.REMOVED_STEP
            yield Change(
                kind, step.at, message, step.name, None, Level.ERROR, step.name, not is_java
            )
        return

    for name, text in step.options.items():
        if option := old.options.get(name):
            for resolved in before.resolve(text, visit):
                key = _key_of(name, text)
                setting = Setting(old, option, key, resolved.text, Place.STEP, False, resolved)
                yield from _of_setting(setting, old.options, new.options, before, after, visit)


def _key_of(name: str, value: Text) -> Text:
    """Finds the key in the source, since the model only has the position of its value."""
    if is_yaml(value.source) and (entry := entry_at(value)):
        return entry.name if folded(entry.name.value) == folded(name) else value
    column = value.source.lines[value.line - 1].rfind(name, 0, value.column) + 1
    return Text(name, value.source, value.line, column, value.line) if column else value


def _is_inside_removed(visit: Visit, after: Semantics) -> bool:
    around = visit.parent
    return bool(around and around.model and not after.catalog.entry(Kind.MODEL, around.step.name))


def _model_types(semantics: Semantics) -> frozenset[str]:
    """Returns the models' classes, which stay when a model is renamed, as `failover` was."""
    return frozenset(model.java_type for model in semantics.catalog.summaries(Kind.MODEL))


def _of_setting(
    setting: Setting,
    old: Options,
    new: Options,
    before: Semantics,
    after: Semantics,
    holder: Holder,
) -> Iterator[Change]:
    was, owner, value = setting.option, setting.owner, setting.value.value.strip()
    named = f"{owner.name}'s option '{was.name}'"
    visit = holder if isinstance(holder, Visit) else None

    def change(kind: ChangeKind, at: Text, message: str, suggestion: str | None = None) -> Change:
        is_step = visit is not None and kind is ChangeKind.REMOVED_OPTION
        is_java = visit is not None and visit.file.dsl is Dsl.JAVA
        level = Level.ERROR if is_step else Level.WARNING
        needs_proof = is_step and not is_java
        return Change(kind, at, message, was.name, suggestion, level, owner_of(owner), needs_proof)

    now = new.get(was.name)
    if now is None:
        message = f"{named} is not in {after.camel}{_note(was.deprecation_note)}"
        moved = _moved_key(setting, after)
        meant = ADVICE.get(was.name) or moved or successor(was.name, old, new)
        is_certain = bool(moved) or meant == new_name(was.name, new)
        edits = removed_option_edits(setting, holder, meant if is_certain else None)
        yield change(ChangeKind.REMOVED_OPTION, setting.name, message, meant).with_edits(edits)
    elif setting.place is Place.PATH and now.kind != "path":
        message = f"{named} is not part of the path in {after.camel}"
        yield change(ChangeKind.REMOVED_OPTION, setting.name, message, "set it in the query")
    elif was.enum and now.enum and is_listed(value, was) and not is_listed(value, now):
        message = f"{named} has no value '{value}' in {after.camel}"
        listed = f"its values are {', '.join(now.enum)}" if len(now.enum) < 9 else None
        yield change(ChangeKind.REMOVED_VALUE, setting.at, message, listed)
    elif value.isdecimal() and went_to_milliseconds(owner, was, now, before.catalog):
        message = f"{named} is in seconds in {before.camel}, and in milliseconds in {after.camel}"
        edits = replaced(setting.value, f"{value}000")
        yield change(ChangeKind.CHANGED_UNIT, setting.at, message, f"{value}000").with_edits(edits)


def _moved_key(setting: Setting, after: Semantics) -> str | None:
    """Finds a key that moved to another group, as `camel.main.routeControllerInitialDelay` did."""
    name, group = setting.option.name, setting.owner
    keys = keys_in_groups(name, after.catalog) if group.kind is Kind.PROPERTY_GROUP else []
    # An option of the same name in another group only counts if that is a server's.
    keys = [
        it for it in keys if not it.endswith(f".{name}") or it.startswith(GROUPS_OF_OTHER_SERVERS)
    ]
    return keys[0] if len(keys) == 1 else None


def _note(deprecation_note: str) -> str:
    return f" (it was deprecated: {deprecation_note})" if deprecation_note else ""
