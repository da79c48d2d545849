"""The slot at the cursor in a properties file, or in application.yaml."""

import re
from collections.abc import Iterator

from kit.catalog_data.entries import Entry, Kind, Option
from kit.features.editing.candidates import (
    Candidate,
    CandidateKind,
    Slot,
    entry_candidate,
    option_candidate,
)
from kit.features.editing.declarations import property_keys, undefined_keys
from kit.features.editing.endpoints import uri_slot
from kit.features.editing.session import Document
from kit.features.editing.typed_value import TypedValue, option_value_slot
from kit.features.editing.values import placeholder_slot
from kit.features.editing.yaml_scanner import CURSOR, ITEM, node_at
from kit.features.editing.yaml_slots import typed_value
from kit.project.binding import Runtime
from kit.semantics.setting import find_option
from kit.spellings import folded

_OWNERS = {f"camel.{it.value}": it for it in (Kind.COMPONENT, Kind.DATA_FORMAT, Kind.LANGUAGE)}
_LINE = r"\s*(?:%[\w,-]+\.)?((?:[^\s=:\\]|\\.)*)(\s*[=:]\s*|\s+)?(.*)"
_WORD = r"[\w-]*"


def properties_slot(document: Document, offset: int) -> Slot | None:
    text = document.text
    start = text.rfind("\n", 0, offset) + 1
    while text.endswith("\\\n", 0, start):
        start = text.rfind("\n", 0, start - 1) + 1
    before, after = text[start:offset].replace("\\\n", ""), text[offset:].partition("\n")[0]

    line = re.fullmatch(_LINE, before)
    if line is None or before.lstrip().startswith(("#", "!")):
        return None
    if line[2]:
        return _value_slot(document, TypedValue(offset, line[3], after), line[1])

    group, dot, typed = line[1].rpartition(".")
    value = TypedValue(offset, typed, after)
    suffixes = ("", "") if re.match(rf"{_WORD}\s*[.=:]", after) else (".", "=")
    return value.slot(typed, _WORD, lambda: _keys(document, group + dot, *suffixes))


def application_yaml_slot(document: Document, offset: int) -> Slot | None:
    node = node_at(document.text, offset)
    if node is None or node.parent is None:
        return None

    value = typed_value(node, offset)
    outer = [each.key for each in node.parent.lineage() if not each.key.startswith("%")]
    if (node.key and CURSOR not in node.key) or not re.fullmatch(r"[\w.-]*", value.before):
        return _value_slot(document, value, ".".join(filter(None, (*outer, node.key))))
    if ITEM in outer:
        return None

    inner, dot, typed = value.before.rpartition(".")
    group = "".join(f"{key}." for key in outer) + inner + dot
    suffixes = ("", "") if node.key else (":", ": ")
    return value.slot(typed, _WORD, lambda: _keys(document, group, *suffixes))


def _value_slot(document: Document, value: TypedValue, key: str) -> Slot | None:
    if slot := placeholder_slot(document, value):
        return slot
    if reference := re.search(r"\$\{([\w.-]*)\Z", value.before):
        suffix = "" if re.match(r"[\w.-]*[}:]", value.after) else "}"
        return value.slot(reference[1], r"[\w.-]*", lambda: property_keys(document, suffix))

    group, _, name = key.rpartition(".")
    if found := find_option(_options(document, group), name):
        return option_value_slot(document, value, value.before, found[0])
    scheme = re.match(r"[\w+-]+(?=:)", value.before)
    if scheme and scheme[0] not in ("http", "https"):
        return uri_slot(document, value, None)
    return None


def _keys(document: Document, start: str, dot: str, equals: str) -> Iterator[Candidate]:
    """Yields what can follow the start of a key, which is empty or ends in a dot."""
    catalog, group = document.catalog, start.removesuffix(".")
    spelt = str if document.semantics.runtime is Runtime.MAIN else _dashed
    for option in _options(document, group).values():
        yield option_candidate(option, equals, name=spelt(option.name))
    if group in _OWNERS:
        for entry in catalog.summaries(_OWNERS[group]):
            yield entry_candidate(entry, CandidateKind.COMPONENT, dot, name=spelt(entry.name))

    groups = {entry.name: entry for entry in catalog.summaries(Kind.PROPERTY_GROUP)}
    below = (name[len(start) :] for name in (*groups, *_OWNERS) if name.startswith(start))
    for word in dict.fromkeys(name.partition(".")[0] for name in below):
        if described := groups.get(start + word):
            yield entry_candidate(described, CandidateKind.GROUP, dot, name=word)
        else:
            yield Candidate(word, CandidateKind.GROUP, suffix=dot)

    if not group.startswith("camel"):
        for key, at in undefined_keys(document.semantics).items():
            if key.startswith(start):
                detail = f"used in {at.source.path.name}"
                name = key[len(start) :]
                yield Candidate(name, CandidateKind.PROPERTY, detail, suffix=equals, rank=0)


def _options(document: Document, group: str) -> dict[str, Option]:
    """Returns the options that the keys of a group such as `camel.component.kafka` set."""
    outer, _, name = group.rpartition(".")
    kind = _OWNERS.get(outer, Kind.PROPERTY_GROUP)
    owner = _entry(document, kind, name if outer in _OWNERS else group)
    if owner is None:
        return {}
    return owner.component_options if kind is Kind.COMPONENT else owner.options


def _entry(document: Document, kind: Kind, name: str) -> Entry | None:
    names = (each for each in document.catalog.names(kind) if folded(each) == folded(name))
    return document.catalog.described(kind, next(names, name))


def _dashed(name: str) -> str:
    """Spring Boot and Quarkus write `group-id` for `groupId`."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", name).lower()
