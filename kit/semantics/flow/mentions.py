"""Answers whether anything in the application sets or reads a name, on whichever path."""

from collections import Counter
from functools import partial

from kit.record import Record
from kit.routes.effects import Part
from kit.routes.facts import NameUse
from kit.semantics.flow.effects import set_note
from kit.semantics.flow.names import Named, Presence
from kit.semantics.flow.setters import PART_CONVERTED_BY, PART_SET_BY
from kit.semantics.flow.uses import written_uses
from kit.semantics.flow.values import Value, caused
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, files_with_steps, per_file
from kit.sources.text import COMPUTED, Text
from kit.spellings import unseparated
from kit.workspace.query_group import memoised

Key = tuple[Part, str]

_SET_IN_CODE = {
    Part.HEADER: NameUse.SETS_HEADER,
    Part.PROPERTY: NameUse.SETS_PROPERTY,
    Part.VARIABLE: NameUse.SETS_VARIABLE,
}
_READ_IN_CODE = {
    Part.HEADER: NameUse.READS_HEADER,
    Part.PROPERTY: NameUse.READS_PROPERTY,
    Part.VARIABLE: NameUse.READS_VARIABLE,
}
_IN_SCRIPTS = {
    Part.HEADER: ("setHeader", "headers"),
    Part.PROPERTY: ("setProperty", "exchangeProperties"),
    Part.VARIABLE: ("setVariable", "variables"),
}


class _Mentions(Record, frozen=True):
    setters: Counter[Key]
    readers: Counter[Key]
    spelt: dict[str, list[tuple[Part, Named]]]
    """The names that steps set, by their spelling without case and separators."""


def key_of(part: Part, name: str) -> Key:
    """Camel finds a header whatever its case."""
    if COMPUTED in name or "{" in name:
        return part, COMPUTED
    return part, name.lower() if part is Part.HEADER else name


@memoised
def count_setters(semantics: Semantics, part: Part, name: str) -> int:
    """Counts the steps that set the name. `COMPUTED` counts those that compute their name."""
    return _mentions(semantics).setters[key_of(part, name)]


@memoised
def is_read_by_a_step(semantics: Semantics, part: Part, name: str) -> bool:
    return key_of(part, name) in _mentions(semantics).readers


@memoised
def names_spelt(semantics: Semantics, spelling: str) -> list[tuple[Part, Named]]:
    """Returns the names that the steps of one file set, and that `unseparated` spells so."""
    return _mentions(semantics).spelt.get(spelling, [])


def may_be_read_by_code(name: str, at: Text, semantics: Semantics) -> bool:
    """Whether Java code may read the name, in whichever part of the message."""
    return not semantics.facts_for(at).uses_of(name) <= {*_SET_IN_CODE.values()}


def is_only_set(part: Part, name: str, at: Text, semantics: Semantics) -> bool:
    """Whether a step or code sets the name in this part, and nothing reads it from there."""
    uses = semantics.facts_for(at).uses_of(name)
    is_set = _SET_IN_CODE[part] in uses or count_setters(semantics, part, name) > 0
    is_read = not uses.isdisjoint((_READ_IN_CODE[part], NameUse.READS_KEY))
    return is_set and not is_read and not is_read_by_a_step(semantics, part, name)


def may_be_set_by_code(part: Part, name: str, at: Text, semantics: Semantics) -> bool:
    """Whether code or a script may set the name."""
    facts = semantics.facts_for(at)
    setter, entries = _IN_SCRIPTS[part]
    in_scripts = (
        *(f"{entries}[{quote}{name}{quote}]" for quote in "'\""),
        *(f"{setter}({quote}{name}" for quote in ("'", '"', "")),
        *(f"{entries}.{name} =", f"{entries}.put("),
    )
    in_java = not facts.uses_of(name).isdisjoint((_SET_IN_CODE[part], NameUse.UNKNOWN))
    return in_java or facts.has_text(*in_scripts)


@memoised
def _mentions(semantics: Semantics) -> _Mentions:
    # Most edits leave their file's mentions as they are.
    parts = [
        (_mentions_in(file, semantics), file.file.source.path in semantics.properties.tests)
        for file in files_with_steps(semantics)
    ]
    return semantics.queries.get(_joined, partial(_joined, parts), given=parts)


def _joined(parts: list[tuple[_Mentions, bool]]) -> _Mentions:
    whole = _Mentions(Counter(), Counter(), {})
    for found, in_tests in parts:
        whole.setters.update(found.setters)
        whole.readers.update(found.readers)
        if not in_tests:
            whole.spelt.update(found.spelt)
    return whole


@per_file
def _mentions_in(file: BoundFile, semantics: Semantics) -> _Mentions:
    written: list[tuple[Part, Text]] = []
    spelt: dict[str, list[tuple[Part, Named]]] = {}
    for visit in file.named(*PART_SET_BY, *PART_CONVERTED_BY):
        step = visit.step
        part = PART_SET_BY.get(step.name) or PART_CONVERTED_BY[step.name]
        if name := step.options.get("name" if step.name in PART_SET_BY else "toName"):
            written.append((part, name))
            value = Value(cause=caused(visit, set_note(part, name.value)))
            entry = Named(name.value, Presence.PERHAPS, value)
            spelt.setdefault(unseparated(name.value), []).append((part, entry))
    for visit in file.with_option("variableReceive"):
        written.append((Part.VARIABLE, visit.step.options["variableReceive"]))

    uses = [each for each in written_uses(file, semantics) if not each.is_implied]
    return _Mentions(
        Counter(key_of(part, name.value) for part, name in written),
        Counter(key_of(use.part, use.name.value) for use in uses),
        spelt,
    )
