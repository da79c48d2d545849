"""Finds the `camel.springboot.*` keys, which Camel Spring Boot replaced with `camel.main.*`."""

from collections.abc import Iterator

from kit.catalog_data import behaviours
from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind
from kit.features.upgrade.change import Change
from kit.features.upgrade.differences import keys_in_groups
from kit.features.upgrade.rewriting.edits import Edits, matches_in, replaced
from kit.features.upgrade.rewriting.properties import in_style_of, renamed_key
from kit.features.upgrade.rewriting.yaml_entries import is_yaml
from kit.project.binding import Runtime
from kit.semantics.model import Semantics
from kit.semantics.setting import find_option
from kit.sources.text import Text
from kit.spellings import folded
from kit.validation.report import ChangeKind

_OLD, _NEW = "camel.springboot.", "camel.main."


def spring_key_changes(before: Semantics | None, after: Semantics) -> Iterator[Change]:
    dropping = behaviours.SPRING_BOOT_DROPS_OWN_KEYS
    is_dropped = after.release in dropping and not (before and before.release in dropping)
    if after.runtime is not Runtime.SPRING_BOOT or not is_dropped:
        return

    def change(at: Text, key: str, edits: Edits) -> Change:
        message = f"{after.camel} ignores '{at.value}'"
        return Change(ChangeKind.REMOVED_OPTION, at, message, at.value, key, edits=edits)

    entries = list(after.properties.entries())
    taken = {(it.key.source, it.profiles, folded(it.key.value)) for it in entries}
    keys = set()
    for entry in (each for each in entries if each.key.value.startswith(_OLD)):
        key, source = _new_key(entry.key.value, after.catalog), entry.key.source
        keys.add((source, *entry.key.position()))
        # In YAML the group is renamed as a whole, and validation then names the key that moved.
        written = entry.key.value.replace(_OLD, _NEW) if is_yaml(source) else key
        is_free = (source, entry.profiles, folded(key)) not in taken
        yield change(entry.key, key, renamed_key(entry, written, "springboot") if is_free else ())

    main = after.catalog.entry(Kind.PROPERTY_GROUP, _NEW[:-1])
    for entry in entries if main and "runController" in main.options else ():
        # The commonest of the keys has also lost a word.
        if folded(entry.key.value) == f"{_NEW}mainruncontroller":
            key = in_style_of(entry.key.value, f"{_NEW}runController")
            message = f"'{entry.key.value}' is named '{key}' in {after.camel}"
            is_free = (entry.key.source, entry.profiles, folded(key)) not in taken
            renamed = Change(ChangeKind.REMOVED_OPTION, entry.key, message, entry.key.value, key)
            yield renamed.with_edits(renamed_key(entry, key) if is_free else ())

    # Placeholders and the properties of tests name the keys too.
    for source in after.facts_with_tests.sources_with(_OLD):
        for at in matches_in(source, r"""(?<=[{"'])(camel\.springboot\.[\w.-]+)"""):
            if (source, at.line, at.column) not in keys:
                key = _new_key(at.value, after.catalog)
                yield change(at, key, replaced(at, key))


def _new_key(key: str, target: Catalog) -> str:
    name, main = key.removeprefix(_OLD), target.entry(Kind.PROPERTY_GROUP, _NEW[:-1])
    moved = [] if main and find_option(main.options, name) else keys_in_groups(name, target)
    return in_style_of(name, moved[0]) if len(moved) == 1 else _NEW + name
