"""What the user asks of `kit init`, from kit's flags and from Camel Kit's."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from kit.agent_setup.documents.properties_document import PropertiesDocument
from kit.agent_setup.project_config import (
    CITRUS_ENABLED_KEY,
    CITRUS_VERSION_KEY,
    NO_LIMIT,
    tools_key,
)
from kit.agent_setup.server_entry import split_names
from kit.agent_setup.targets import Target
from kit.errors import UsageError
from kit.project.binding import BindingRequest, Runtime, binding_request, checked_version
from kit.project.config import CAMEL_VERSION_KEY, PLATFORM_VERSION_KEY, RUNTIME_KEY
from kit.record import Record
from kit.sources.source import Source, UnreadableError
from kit.tools import registry
from kit.tools.registry import Server

# Camel Kit's `-p` names a version for each runtime.
_VERSION_KEYS = {
    Runtime.MAIN: ("camel.main.version",),
    Runtime.SPRING_BOOT: ("camel.springboot.version", "springboot.bom.version"),
    Runtime.QUARKUS: ("quarkus.platform.version", "camel.quarkus.version"),
}
_RECORDED_KEYS = ("project.name", "project.sourcePlatform", CITRUS_VERSION_KEY, CITRUS_ENABLED_KEY)
_BINDING_KEYS = (RUNTIME_KEY, CAMEL_VERSION_KEY, PLATFORM_VERSION_KEY)


class Choices(Record, frozen=True, kw_only=True):
    targets: tuple[Target, ...] = ()
    request: BindingRequest = BindingRequest()

    properties: dict[str, str] = {}
    """The settings for config.properties. Unknown keys are ignored."""

    template: str | None = None
    force: bool = False


def read_properties_flags(file: Path | None, assignments: Iterable[str]) -> dict[str, str]:
    """Returns the properties of `-c FILE`, overridden by those of `-p key=value`."""
    try:
        properties = dict(PropertiesDocument(Source.read(file).text).tree) if file else {}
    except UnreadableError as error:
        raise UsageError(f"{file}:{error.line}: {error.cause}") from error

    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise UsageError(f"-p takes key=value, not '{key}'")
        properties[key.strip()] = value.strip()
    return properties


def tools_properties(flags: Iterable[str]) -> dict[str, str]:
    """Turns `--tools a,b` and `--tools camel=a,b` into an allow-list for each server."""
    lists: dict[Server, set[str]] = {}
    for flag in flags:
        server, equals, names = flag.rpartition("=")
        if equals:
            registry.refuse_unknown("server", [server], list(Server))
            lists.setdefault(Server(server), set()).update(split_names(names))
        elif names.strip() in ("", *NO_LIMIT):
            lists = {server: split_names(names) for server in Server}
        else:
            for name in split_names(names):
                lists.setdefault(registry.find(name).server, set()).add(name)
    return {tools_key(server): ",".join(sorted(names)) for server, names in lists.items()}


def recorded_properties(properties: Mapping[str, str]) -> dict[str, str | None]:
    """Returns the properties to store in config.properties. None removes a key."""
    recorded: dict[str, str | None] = {
        key: properties[key] for key in _RECORDED_KEYS if key in properties
    }
    if CITRUS_VERSION_KEY in properties:
        checked_version(properties[CITRUS_VERSION_KEY])

    for server in Server:
        if (names := properties.get(tools_key(server))) in NO_LIMIT:
            recorded[tools_key(server)] = None
        elif names is not None:
            registry.select(server, sorted(split_names(names)))
            recorded[tools_key(server)] = names
    return recorded


def meaningless_keys(properties: Mapping[str, str]) -> list[str]:
    known = {*_RECORDED_KEYS, *_BINDING_KEYS, *map(tools_key, Server)}
    return sorted(set(properties).difference(known, *_VERSION_KEYS.values()))


def full_request(choices: Choices, project_runtime: Runtime) -> BindingRequest:
    """Returns the binding that the flags ask for, completed from the properties."""
    request, properties = choices.request, choices.properties
    runtime = request.runtime or binding_request(properties.get(RUNTIME_KEY)).runtime
    keys = (PLATFORM_VERSION_KEY, CAMEL_VERSION_KEY, *_VERSION_KEYS[runtime or project_runtime])
    version = next((properties[key] for key in keys if properties.get(key)), None)
    return binding_request(runtime, request.camel_version or version, request.platform_bom)
