"""Renames, removes and adds keys in .properties files and in application.yaml."""

import re

from kit.features.upgrade.rewriting import yaml_entries
from kit.features.upgrade.rewriting.edits import Edits, inserted, replaced, span_of, without_lines
from kit.project.application import Property
from kit.semantics.model import Semantics


def in_style_of(written: str, key: str) -> str:
    """Returns the key with dashes, if the written one has them."""
    if "-" not in written:
        return key
    return re.sub("[A-Z]", lambda capital: f"-{capital[0].lower()}", key)


def renamed_key(entry: Property, key: str, group: str | None = None) -> Edits:
    """`group` is the part of the key that is renamed for all keys, which YAML writes only once."""
    if not yaml_entries.is_yaml(entry.key.source):
        return replaced(entry.key, key)

    # Finds the innermost key of YAML that holds all of the difference.
    place, head, tail = yaml_entries.entry_at(entry.key), entry.key.value, ""
    while place and head.endswith(place.name.value):
        head = head.removesuffix(place.name.value)
        if key.startswith(head) and key.endswith(tail):
            name = key[len(head) : len(key) - len(tail)]
            if tail and not (group and group in place.name.value.split(".")):
                return ()  # The other keys of the group stay where they are.
            other = place.sibling(name)
            return yaml_entries.merged_into(place, other) if other else replaced(place.name, name)
        head, tail = head.removesuffix("."), f".{place.name.value}{tail}"
        place = place.parent
    return ()


def without_key(entry: Property) -> Edits:
    key = entry.key
    if not yaml_entries.is_yaml(key.source):
        last = max(key.line, entry.value.last_line)
        return without_lines(key.source, key.line, last) if span_of(key) else ()

    # An emptied group would be a key of its own, with no value.
    place = yaml_entries.entry_at(key)
    while place and place.parent and len(place.map.value) == 1:
        place = place.parent
    return yaml_entries.removed(place) if place else ()


def added_key(semantics: Semantics, key: str, value: str) -> Edits:
    """Appends a key to the application.properties of the main sources, if there is one."""
    files = [
        source
        for source in semantics.contents.sources
        if source.path.name == "application.properties"
        and source.path not in semantics.properties.tests
        and semantics.properties.is_loaded(source.path)
    ]
    # After `#---` a profile may start, and after a backslash the last value goes on.
    if len(files) != 1 or re.search(r"(?m)^[#!]---|\\\s*\Z", files[0].text) or "\\" in value:
        return ()

    lines, entry = files[0].lines, f"{key}={value}"
    end = len(lines), len(lines[-1]) + 1
    return inserted(files[0], end, f"\n{entry}" if lines[-1] else f"{entry}\n")
