"""Puts kit's hooks into an agent's settings, and takes them out again."""

import re
import shlex
from collections.abc import Iterator

from kit.agent_setup.agent_file import existing_files
from kit.agent_setup.changes import Edit
from kit.agent_setup.documents.document import KeyPath
from kit.agent_setup.documents.json_document import JsonDocument
from kit.agent_setup.hooks.protocols import PROTOCOLS, Moment, Protocol
from kit.agent_setup.language_server import add_language_server, remove_language_server
from kit.agent_setup.targets import Target
from kit.errors import UsageError


class HookSettings:
    """One agent's file of hooks."""

    def __init__(self, edit: Edit, target: Target) -> None:
        self.protocol = PROTOCOLS[target.name]
        self.name = self.protocol.file
        self.document = edit.changes.document(self.name, JsonDocument)
        self._runs_kit = _runs_kit(target)

    def own_hooks(self, moment: Moment) -> Iterator[tuple[KeyPath, str]]:
        """Yields the place and the command of each hook that runs kit at the moment."""
        event: KeyPath = ("hooks", self.protocol.event(moment))
        places = self._items(event)
        if not self.protocol.is_flat:
            places = [place for group in places for place in self._items((*group, "hooks"))]

        for place in places:
            command = self.document.get((*place, self.protocol.command_keys[0]))
            if isinstance(command, str) and self._runs_kit.search(command):
                yield place, command

    def _items(self, path: KeyPath) -> list[KeyPath]:
        items = self.document.get(path)
        return [(*path, index) for index in range(len(items))] if isinstance(items, list) else []


def add_hooks(edit: Edit, target: Target) -> bool:
    """Adds the hooks that are missing. Returns False if nothing checks the agent's edits."""
    if target.name not in PROTOCOLS:
        return add_language_server(edit, target)
    settings = HookSettings(edit, target)
    protocol, document = settings.protocol, settings.document

    for path, kind in _containers(protocol):
        if _is_absent(document, path):
            edit.record.created.add(_place(edit, protocol, path))
        elif not isinstance(document.get(path), kind):
            expected = {dict: "an object", list: "a list", int: "a number"}[kind]
            raise UsageError(f"{protocol.file}: '{'.'.join(path)}' must be {expected}")
    if protocol.is_flat and _is_absent(document, ("version",)):
        document.set(("version",), 1)

    entries = [entry for file in existing_files(edit, target) for entry in file.entries]
    launcher = next((entry.launcher for entry in entries if entry.launcher), ["kit"])
    for moment in Moment:
        if not any(settings.own_hooks(moment)):
            # Copilot's events don't say which they are.
            flags = ["--event", protocol.event(moment)] if target.name == "copilot" else []
            command = shlex.join([*launcher, "hook", target.name, *flags]) + protocol.ending
            document.append(("hooks", protocol.event(moment)), _entry(protocol, moment, command))

    edit.write(protocol.file, document.text)
    return True


def remove_hooks(edit: Edit, target: Target) -> None:
    remove_language_server(edit, target)
    protocol = PROTOCOLS.get(target.name)
    if protocol is None or not _runs_kit(target).search(edit.changes.text(protocol.file)):
        return
    settings = HookSettings(edit, target)
    document = settings.document

    for moment in reversed(Moment):
        for place, _ in reversed(list(settings.own_hooks(moment))):
            is_alone = not protocol.is_flat and len(document.get(place[:-1])) == 1
            document.delete(place[:-2] if is_alone else place)

    # A file that also lists the servers is released when they are removed.
    lists_servers = protocol.file in target.files
    had_hooks = _place(edit, protocol, ("hooks",)) not in edit.record.created
    for path, kind in reversed(_containers(protocol)[lists_servers:]):
        if edit.release(_place(edit, protocol, path)) and not _is_absent(document, path):
            # Hooks that the user has added since then need the format's version.
            needs_version = "hooks" in document.tree and not (had_hooks and edit.has_record)
            if not needs_version if kind is int else document.is_blank(path):
                document.delete(path)
    (edit.write if lists_servers else edit.write_remainder)(protocol.file, document.text)


def _runs_kit(target: Target) -> re.Pattern[str]:
    return re.compile(rf"(?i)\bkit(?:-for-camel)?(?:[.@=]\S*)?['\"]?\s+hook\s+{target.name}\b")


def _entry(protocol: Protocol, moment: Moment, command: str) -> dict[str, object]:
    matcher = {"matcher": protocol.edit_tools} if moment is Moment.AFTER_EDIT else {}
    hook = {"type": "command", **dict.fromkeys(protocol.command_keys, command)} | dict(
        [protocol.time_limit]
    )
    return {**matcher, **hook} if protocol.is_flat else {**matcher, "hooks": [hook]}


def _containers(protocol: Protocol) -> list[tuple[tuple[str, ...], type]]:
    """Returns what kit may have to create around its hooks, in the order of creation."""
    version = [(("version",), int)] if protocol.is_flat else []
    events = [(("hooks", event), list) for event in protocol.events]
    return [((), dict), *version, (("hooks",), dict), *events]


def _is_absent(document: JsonDocument, path: tuple[str, ...]) -> bool:
    return path[-1] not in (document.get(path[:-1]) or {}) if path else document.tree is None


def _place(edit: Edit, protocol: Protocol, path: tuple[str, ...]) -> str:
    return edit.place(protocol.file, ".".join(path))
