"""Finds the steps that the target version writes or nests in another way."""

from collections.abc import Iterator
from itertools import takewhile

from kit.catalog_data import behaviours
from kit.catalog_data.entries import Kind
from kit.catalog_data.upgrades import RENAMED_ELEMENTS
from kit.features.upgrade.change import Change
from kit.features.upgrade.rewriting import yaml_entries
from kit.features.upgrade.rewriting.edits import Edits, replaced, together
from kit.features.upgrade.rewriting.steps import renamed_step, step_with, without_element
from kit.routes.definitions import INTERCEPTORS
from kit.routes.java_dsl.syntax import java_file
from kit.routes.model import Dsl, Place, place_of
from kit.routes.walk import Visit, is_language
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, whole_application
from kit.sources.text import Text
from kit.spellings import folded
from kit.validation.report import ChangeKind, Level

_SAGA_ACTIONS = ("compensation", "completion")
_BRANCHES = ("when", "otherwise", "doCatch", "doFinally", "onFallback")


def syntax_changes(before: Semantics, after: Semantics) -> Iterator[Change]:
    later = after.once(whole_application).by_path
    for file in before.once(whole_application).files:
        if file.file.dsl is not Dsl.JAVA:
            yield from (it for visit in file.visits for it in _of_step(visit, after))
        elif file.name in later:
            yield from _of_nesting(file, later[file.name], before, after)


def _of_step(visit: Visit, after: Semantics) -> Iterator[Change]:
    step, parent = visit.step, visit.parent.step.name if visit.parent else ""

    def change(at: Text, new_form: str, edits: Edits) -> Change:
        message = f"'{at.value}' {new_form} in {after.camel}"
        kind = ChangeKind.CHANGED_SYNTAX
        return Change(kind, at, message, at.value, None, Level.ERROR, step.name, True, edits)

    for each in RENAMED_ELEMENTS:
        if step.at.value == each.old and (not each.parents or parent in each.parents):
            yield change(step.at, f"is named '{each.new}'", renamed_step(visit, each.new))

    old, new = visit.model, after.catalog.entry(Kind.MODEL, step.name)
    for name in {child.at.value for child in step.children} if old and new else ():
        assert old and new
        was, now = old.options.get(name), new.options.get(name)
        if was and now and (was.type, now.type) == ("array", "string"):
            at, edits = _joined(visit, name)
            yield change(at, f"of {step.name} is one text with commas", edits)

    if step.name == "when" and parent in INTERCEPTORS and visit.file.dsl is Dsl.XML:
        edits = renamed_step(visit, "onWhen") if len(step.children) == 1 else ()
        yield change(step.at, f"in {parent} is named 'onWhen'", edits)
    elif step.name in _SAGA_ACTIONS and visit.parent and (uri := step.options.get("uri")):
        yield change(step.at, "is an option of saga, with the URI as its value", _flat(visit, uri))


def _joined(visit: Visit, name: str) -> tuple[Text, Edits]:
    """Returns the place of an option that was a list, and the edits that make a text of it."""
    items = [child for child in visit.step.children if child.at.value == name]
    if visit.file.dsl is Dsl.YAML:
        owner = yaml_entries.entry_at(visit.step.at)
        entries = owner.children() if owner else []
        entry = next((it for it in entries if folded(it.name.value) == folded(name)), None)
        return (entry.name, yaml_entries.joined(entry)) if entry else (items[0].at, ())

    words = [item.value.value for item in items if item.value and "," not in item.value.value]
    attribute = step_with(visit, name, ",".join(words)) if len(words) == len(items) else ()
    return items[0].at, together(attribute, *(without_element(item.at) for item in items))


def _flat(action: Visit, uri: Text) -> Edits:
    if action.file.dsl is Dsl.YAML:
        entry = yaml_entries.entry_at(action.step.at)
        return yaml_entries.unwrapped(entry, "uri") if entry else ()
    assert action.parent
    attribute = step_with(action.parent, action.step.name, uri.value)
    return together(attribute, without_element(action.step.at))


def _of_nesting(
    old: BoundFile, new: BoundFile, before: Semantics, after: Semantics
) -> Iterator[Change]:
    """Yields the first step of each route that the same calls put into another block."""
    # A helper method's steps can be in several blocks, and all have the same place.
    parents: dict[tuple[str, Place], set[Place | None]] = {}
    for visit in new.visits:
        parents.setdefault((visit.step.name, place_of(visit.step.at)), set()).add(_parent(visit))

    routes: set[int] = set()
    for visit in old.visits:
        now = parents.get((visit.step.name, place_of(visit.step.at)))
        is_moved = _parent(visit) not in now if now else visit.step.name in _BRANCHES
        is_step = visit.model is not None and not is_language(visit.model)
        if is_moved and is_step and visit.route and id(visit.route) not in routes:
            routes.add(id(visit.route))
            ends = _leaving_calls(old.route_around(visit), before, after)
            edits = together(*(replaced(each, "end().endChoice") for each in ends))
            cause = "endChoice() no longer leaves a nested choice, so " if ends else ""
            message = f"{cause}'{visit.step.at.value}' belongs to another block in {after.camel}"
            advice = "call end() before that endChoice()" if ends else "check the calls of end()"
            at, kind = visit.step.at, ChangeKind.CHANGED_SYNTAX
            level = Level.ERROR if ends else Level.WARNING
            yield Change(kind, at, message, "endChoice", advice, level, edits=edits)


def _parent(visit: Visit) -> Place | None:
    return place_of(visit.parent.step.at) if visit.parent else None


def _leaving_calls(route: list[Visit], before: Semantics, after: Semantics) -> list[Text]:
    """Returns the calls of `endChoice()` that leave a nested choice only in the current version."""
    was, now = (
        any(each.release in releases for releases in behaviours.JAVA_END_CHOICE_LEAVES)
        for each in (before, after)
    )
    if now or not was:
        return []

    file = java_file(route[0].file.source, before.application.workspace)
    steps = {place_of(visit.step.at): visit for visit in route}
    found = []
    for node in file.occurrences("endChoice", file.root):
        calls = file.chain(node.parent or node)[1][-2::-1]
        since = list(takewhile(lambda call: place_of(file.name(call)) not in steps, calls))
        if len(since) == len(calls):
            continue

        # Each end() since the latest step, and each endChoice() that left, has closed one block.
        blocks = _blocks_around(steps[place_of(file.name(calls[len(since)]))])
        blocks = blocks[sum(it.name == "end" or file.name(it) in found for it in since) :]
        if blocks[:2] == ["choice", "choice"]:
            found.append(file.text(node))
    return found


def _blocks_around(visit: Visit | None) -> list[str]:
    names = []
    while visit:
        has_steps = visit.step.name == "choice" or (visit.model and visit.model.takes_steps)
        if has_steps and visit.step.name not in _BRANCHES:
            names.append(visit.step.name)
        visit = visit.parent
    return names
