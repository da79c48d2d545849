"""The project's `.camel-kit/config.properties`, and what it says about the binding."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from kit.errors import UsageError
from kit.project.application import Application, Config, FileKind, Property
from kit.project.binding import (
    Binding,
    BindingSource,
    DeclaredVersion,
    Runtime,
    checked_release,
    checked_runtime,
    platform_bom_of,
    runtime_named,
    version_of_bom,
)
from kit.project.properties import read_properties
from kit.record import Record
from kit.sources.source import UnreadableError
from kit.workspace.workspace import EntryKind, Workspace, query

T = TypeVar("T")

CONFIG_FILE = Path(".camel-kit", "config.properties")
DEFAULT_BASELINE = CONFIG_FILE.with_name("baseline.json")
RUNTIME_KEY = "project.runtime"
CAMEL_VERSION_KEY = "project.camelVersion"
PLATFORM_VERSION_KEY = "project.platformBomVersion"
VERSION_MAP_PREFIX = "camel.version.map."


class StaleEntry(Record, frozen=True):
    """An entry of the config that the build contradicts."""

    entry: Property
    build_value: str


@query
def nearest_config(workspace: Workspace, folder: Path) -> Config | None:
    """Returns the config in this folder, or else the nearest one above it in the repository."""
    file = folder / CONFIG_FILE
    if workspace.status(file).kind is not EntryKind.FILE:
        return nearest_config(workspace, folder.parent) if folder != workspace.root else None

    try:
        entries = read_properties(workspace.read(file), FileKind.PROPERTIES)
    except UnreadableError as error:
        raise UsageError(f"{file}:{error.line}: can't be read: {error.cause}") from error
    return Config(file, {entry.key.value: entry for entry in entries})


def configured_version(config: Config | None) -> DeclaredVersion:
    runtime = _checked(config, RUNTIME_KEY, checked_runtime)
    version = _checked(config, CAMEL_VERSION_KEY, checked_release)
    platform = _checked(config, PLATFORM_VERSION_KEY, checked_release)

    # Off Quarkus, the platform's version is Camel's own.
    if runtime is Runtime.QUARKUS or (platform and not runtime and platform.startswith("3.")):
        bom = platform_bom_of(Runtime.QUARKUS, platform) if platform else None
        return DeclaredVersion(Runtime.QUARKUS, version, bom)
    return DeclaredVersion(runtime, version or platform)


def mapped_version(config: Config | None, version: str) -> str | None:
    return _checked(config, VERSION_MAP_PREFIX + version, checked_release)


def _checked(config: Config | None, key: str, check: Callable[[str], T]) -> T | None:
    entry = config.entries.get(key) if config else None
    if not entry or not entry.value.value.strip():
        return None
    try:
        return check(entry.value.value)
    except UsageError as error:
        raise UsageError(f"{entry.key.source.path}:{entry.key.line}: {key}: {error}") from error


def binding_keys(binding: Binding) -> dict[str, str | None]:
    """Returns the config entries that record a binding. A key that doesn't apply has None."""
    platform = binding.platform_bom and version_of_bom(binding.platform_bom)
    is_quarkus = binding.runtime is Runtime.QUARKUS
    return {
        RUNTIME_KEY: binding.runtime.value,
        CAMEL_VERSION_KEY: (None if is_quarkus else binding.mapped_from) or binding.camel_version,
        PLATFORM_VERSION_KEY: binding.mapped_from or platform,
    }


def stale_entries(applications: list[Application]) -> list[StaleEntry]:
    """Returns the entries that a version bump left behind, with the build's current values.

    A config is shared by the applications below it. It is stale only where all of them agree
    on another value, since otherwise no value would be right.
    """
    built: dict[tuple[Path, str], tuple[Property, set[str], set[str]]] = {}
    for application in applications:
        binding, config = application.binding, application.config
        if config is None or binding.source is not BindingSource.BUILD:
            continue

        # Either key for a version may hold the platform's.
        platform = version_of_bom(binding.platform_bom or "")
        for key, value in binding_keys(binding).items():
            if value and (entry := config.entries.get(key)):
                _, values, accepted = built.setdefault((config.file, key), (entry, set(), {""}))
                values.add(value)
                accepted.update((value, platform))

    return [
        StaleEntry(entry, values.pop())
        for entry, values, accepted in built.values()
        if len(values) == 1
        and (runtime_named(entry.value.value) or entry.value.value.strip()) not in accepted
    ]
