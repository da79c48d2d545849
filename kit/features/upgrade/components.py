"""Describes how an upgrade changes components that the caller gives by name."""

from collections.abc import Iterator

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import PACKAGED_KINDS, Entry
from kit.catalog_data.lookup import NOUNS
from kit.features.upgrade.artifacts import fate_of, module_of, modules
from kit.features.upgrade.defaults import default_change, defaults_of
from kit.features.upgrade.differences import changed_headers
from kit.features.upgrade.removals import absence
from kit.maven.repositories import Repositories
from kit.validation.report import Level

Remark = tuple[Level, str]

_NAMES_SHOWN = 6


def component_changes(
    name: str, current: Catalog | None, target: Catalog, repositories: Repositories
) -> Iterator[Remark]:
    """Yields the changes to a scheme, a data format, a language or an artifact of any runtime."""
    name = name.rpartition(":")[2] if name.startswith("org.") else name
    entries = _entries(name, current or target, repositories)
    if not entries:
        fate = fate_of(name, None, target, repositories)
        if current and fate.level:
            yield Level.UNVERIFIED, f"the catalog of Camel {current.version} lacks {name} too"
        elif fate.level:
            yield fate.level, fate.described
        return
    if current is None:
        if all(entry.deprecated for entry in entries):
            yield Level.WARNING, f"{name} is deprecated in Camel {target.version}"
        return

    for old in entries:
        new = target.entry(old.kind, old.name)
        if new is None:
            yield Level.ERROR, absence(old, target) or ""
        else:
            for message in _differences(old, new, current, target):
                yield Level.WARNING, message


def _entries(name: str, catalog: Catalog, repositories: Repositories) -> list[Entry]:
    named = [entry for kind in PACKAGED_KINDS if (entry := catalog.entry(kind, name))]
    listed = modules(catalog.version, repositories).get(module_of(name), [])
    return named[:1] or [entry for it in listed if (entry := catalog.entry(it.kind, it.name))]


def _differences(old: Entry, new: Entry, current: Catalog, target: Catalog) -> Iterator[str]:
    camel = f"Camel {target.version}"
    if new.deprecated and not old.deprecated:
        yield f"the {NOUNS[new.kind]} '{new.name}' is deprecated in {camel}"
    if module_of(old.artifact_id) != module_of(new.artifact_id):
        yield f"{old.name} moves to {new.artifact_id} in {camel}"

    kept = new.component_options | new.options
    if gone := [name for name in old.component_options | old.options if name not in kept]:
        yield f"{old.name} loses options in {camel}: {_listed(gone)}"
    for pair in defaults_of(old, current, target):
        yield default_change(old, pair, target)
    if headers := changed_headers(old, new):
        fates = [f"{name} -> {now or 'none'}" for name, now in headers.items()]
        yield f"{old.name}'s headers change in {camel}: {_listed(fates)}"


def _listed(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
