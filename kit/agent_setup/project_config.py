"""The project's settings: those that `kit init` is given, and those in config.properties."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from kit.agent_setup.changes import Edit
from kit.agent_setup.documents.properties_document import PropertiesDocument
from kit.agent_setup.server_entry import split_names
from kit.agent_setup.targets import Target
from kit.errors import UsageError
from kit.project.binding import BindingRequest, Runtime, binding_request, checked_version
from kit.project.config import CAMEL_VERSION_KEY, CONFIG_FILE, PLATFORM_VERSION_KEY, RUNTIME_KEY
from kit.record import Record
from kit.sources.source import Source, UnreadableError
from kit.tools import registry
from kit.tools.registry import Server

CITRUS_ENABLED_KEY = "citrus.mcp.enabled"
CITRUS_VERSION_KEY = "citrus.version"
HOOKS_KEY = "hooks.enabled"
NO_LIMIT = ("all", "*")

_NAME = CONFIG_FILE.as_posix()

# Camel Kit's `-p` names a version for each runtime.
_VERSION_KEYS = {
    Runtime.MAIN: ("camel.main.version",),
    Runtime.SPRING_BOOT: ("camel.springboot.version", "springboot.bom.version"),
    Runtime.QUARKUS: ("quarkus.platform.version", "camel.quarkus.version"),
}
_RECORDED_KEYS = (
    "project.name",
    "project.sourcePlatform",
    CITRUS_VERSION_KEY,
    CITRUS_ENABLED_KEY,
    HOOKS_KEY,
)
_BINDING_KEYS = (RUNTIME_KEY, CAMEL_VERSION_KEY, PLATFORM_VERSION_KEY)


def tools_key(server: Server) -> str:
    return f"mcp.{server}.tools"


class ProjectConfig:
    """Edits kit's keys in `.camel-kit/config.properties`, and leaves the other keys unchanged."""

    def __init__(self, edit: Edit) -> None:
        self._edit = edit
        self._document = edit.changes.document(_NAME, PropertiesDocument)
        self.is_new = edit.changes.data(_NAME) is None

    def get(self, key: str) -> str | None:
        value: str | None = self._document.get((key,))
        return None if value is None else value.strip()

    def allowed_tools(self, server: Server) -> set[str] | None:
        """Returns the server's allow-list, or None if there is no limit."""
        names = self.get(tools_key(server))
        return None if names is None or names in NO_LIMIT else split_names(names)

    def wants_citrus(self) -> bool | None:
        """Returns None if the config doesn't say. As in Camel Kit, a version means yes."""
        if enabled := self.get(CITRUS_ENABLED_KEY):
            return enabled.lower() == "true"
        return True if self.get("citrus.mcp.version") else None

    def wants_hooks(self) -> bool:
        return (self.get(HOOKS_KEY) or "true").lower() != "false"

    def update(self, values: Mapping[str, str | None]) -> None:
        """Sets the keys, and removes those whose value is None."""
        for key, value in values.items():
            old, place = self.get(key), self._edit.place(_NAME, key)
            if old == value:
                continue
            if old is None:
                self._edit.record.created.add(place)
            else:
                now = "removing it" if value is None else f"replacing it with '{value}'"
                self._edit.notes.append(f"{_NAME}: {key} was '{old}'; {now}")

            if value is None:
                self._document.delete((key,))
                self._edit.record.created.discard(place)
            else:
                self._document.set((key,), value)
            self._edit.write(_NAME, self._document.text)

    def remove_own_keys(self) -> None:
        if self._edit.changes.data(_NAME) is None:
            return
        for key in reversed(self._document.tree):
            if self._edit.place(_NAME, key) in self._edit.record.created:
                self._document.delete((key,))
        self._edit.write_remainder(_NAME, self._document.text)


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


def unknown_keys(properties: Mapping[str, str]) -> list[str]:
    known = {*_RECORDED_KEYS, *_BINDING_KEYS, *map(tools_key, Server)}
    return sorted(set(properties).difference(known, *_VERSION_KEYS.values()))


def full_request(choices: Choices, project_runtime: Runtime) -> BindingRequest:
    """Returns the binding that the flags ask for, completed from the properties."""
    request, properties = choices.request, choices.properties
    runtime = request.runtime or binding_request(properties.get(RUNTIME_KEY)).runtime
    keys = (PLATFORM_VERSION_KEY, CAMEL_VERSION_KEY, *_VERSION_KEYS[runtime or project_runtime])
    version = next((properties[key] for key in keys if properties.get(key)), None)
    return binding_request(runtime, request.camel_version or version, request.platform_bom)
