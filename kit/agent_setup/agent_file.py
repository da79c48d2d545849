"""Puts kit's servers into one agent's file, and takes them out again."""

import re
from collections.abc import Collection, Mapping

from kit.agent_setup.changes import Edit, OwnList
from kit.agent_setup.documents.json_document import JsonDocument
from kit.agent_setup.server_entry import Owner, ServerEntry, open_document, tools_argument
from kit.agent_setup.targets import JsonExtension, ListKey, RuleTable, Target
from kit.errors import UsageError
from kit.record import Record
from kit.tools.registry import Server

_EMPTY_CAMEL_KIT_BLOCK = re.compile(
    r"(?m)^# BEGIN CAMEL-KIT MANAGED MCP SERVERS\s*^# END CAMEL-KIT MANAGED MCP SERVERS(\r?\n)?"
)


class ProjectList(Record, frozen=True):
    """One server's allow-list for the whole project."""

    tools: frozenset[str]
    """The registry's tools that config.properties allows."""

    previous: frozenset[str]
    """What the last run wrote. An entry whose list differs was edited by the user."""

    restated: bool = False
    """Whether a flag of this run gave the list, which then overrides each entry's own."""


def entry_list(entry: ServerEntry, project: ProjectList, earlier: OwnList | None) -> OwnList:
    """Allows all of the project's tools, unless the user has narrowed the entry's list."""
    denied = entry.denied()
    chosen = _chosen(entry, project, earlier, denied)
    allowed = project.tools if chosen is None else project.tools & chosen
    return OwnList(sorted(allowed - denied), None if chosen is None else sorted(chosen))


def _chosen(
    entry: ServerEntry, project: ProjectList, earlier: OwnList | None, denied: set[str]
) -> set[str] | None:
    if project.restated or entry.owner is not Owner.KIT:
        return None

    written = set(earlier.written if earlier else project.previous)
    found = (entry.listed("--tools"), entry.client_list(written | project.tools))
    lists = [names for names in found if names is not None]
    if not lists:
        return None

    edited = [names for names in lists if names - denied != written - denied]
    if not edited:
        return set(earlier.chosen) if earlier and earlier.chosen is not None else None

    chosen = set.intersection(*edited)
    return None if chosen >= project.previous - denied else chosen


def existing_files(edit: Edit, target: Target) -> list["AgentFile"]:
    """Returns the target's files that exist, in order of precedence."""
    names = [name for name in target.files if edit.changes.data(name) is not None]
    return [AgentFile(edit, target, name) for name in names]


class AgentFile:
    def __init__(self, edit: Edit, target: Target, name: str) -> None:
        self.edit = edit
        self.target = target
        self.name = name
        self.document = open_document(edit.changes, name)
        self.entries = [ServerEntry(target, self.document, server) for server in Server]

    def servers_of(self, *owners: Owner) -> list[Server]:
        return [entry.server for entry in self.entries if entry.owner in owners]

    def refusal(self) -> str | None:
        """Returns why the client rejects the file although kit can read it, or None."""
        if not isinstance(self.document, JsonDocument):
            return None
        has = {
            JsonExtension.COMMENTS: self.document.has_comments,
            JsonExtension.TRAILING_COMMAS: self.document.has_trailing_commas,
            JsonExtension.BYTE_ORDER_MARK: self.edit.changes.has_mark(self.name),
        }
        found = " and ".join(extension for extension in self.target.refuses if has[extension])
        return f"{self.target.title} won't read {self.name} while it has {found}" if found else None

    def install(self, lists: Mapping[Server, ProjectList], force: bool) -> None:
        servers_key = self.target.servers_key
        if not isinstance((self.document.tree or {}).get(servers_key, {}), dict):
            raise UsageError(f"{self.name}: '{servers_key}' must hold servers by name")

        absent = [key for key in self._tables() if self.document.get(key) is None]
        for entry in self.entries:
            if entry.server in lists:
                self._install(entry, lists[entry.server], force)

        created = [key for key in absent if self.document.get(key) is not None]
        self.edit.record.created |= {self._place("".join(key)) for key in created}
        self.edit.write(self.name, _EMPTY_CAMEL_KIT_BLOCK.sub("", self.document.text))

        if refusal := self.refusal():
            self.edit.notes.append(refusal)
        if isinstance(rules := self.target.allow, RuleTable):
            blanket = self.document.get((rules.key,))
            if isinstance(blanket, str):
                self.edit.notes.append(
                    f"{self.name}: your '{rules.key}' is '{blanket}' for every tool, kit's included"
                )

    def remove_conflicts(self, servers: Collection[Server], force: bool) -> None:
        """Removes same-named servers from a file that the client merges with kit's file."""
        for entry in self.entries:
            if entry.server in servers and entry.owner in (Owner.CAMEL_KIT, Owner.USER):
                self._announce(entry, force)
                self._delete_shared_rules(entry)
                self.document.delete(entry.path)
                self.edit.write(self.name, self.document.text)

    def uninstall(self, servers: list[Server]) -> None:
        if not servers:
            return
        for entry in reversed(self.entries):
            if entry.server in servers:
                self._delete_shared_rules(entry)
                self.document.delete(entry.path)
                self.edit.record.own_lists.pop(self._place(entry.server), None)

        if self.servers_of(Owner.KIT):
            self.edit.write(self.name, self.document.text)
            return
        for key in reversed(self._tables()):
            if self.edit.release(self._place("".join(key))) and self.document.is_blank(key):
                self.document.delete(key)
        self.edit.write_remainder(self.name, self.document.text)

    def _install(self, entry: ServerEntry, project: ProjectList, force: bool) -> None:
        self._announce(entry, force)
        if entry.owner is Owner.CAMEL_KIT:
            self._delete_shared_rules(entry)
        elif entry.owner is not Owner.KIT:
            self.edit.record.kept |= {self._place(key) for key in self._shared_rules(entry)}

        own_lists, place = self.edit.record.own_lists, self._place(entry.server)
        own = entry_list(entry, project, own_lists.pop(place, None))
        if own.chosen is not None or set(own.written) != project.tools:
            own_lists[place] = own
        if dropped := sorted(set(own.chosen or ()) - project.tools):
            self.edit.notes.append(
                f"{self.name}: left out {', '.join(dropped)}, which the project's list for "
                f"{entry.server} doesn't have"
            )

        if entry.owner is not Owner.KIT:
            self.document.set(entry.path, self._new_entry(entry, own.written))
        elif entry.listed("--tools") != set(own.written):
            entry.set_tools(own.written)
        self._complete(entry, own.written)

    def _announce(self, entry: ServerEntry, force: bool) -> None:
        where = f"{self.name}: '{entry.server}'"
        if entry.owner is Owner.USER and not force:
            raise UsageError(
                f"{where} is a server of your own. Rename it, or pass --force to replace it"
            )
        if entry.owner is Owner.USER:
            self.edit.notes.append(f"{where} was a server of your own; replacing it (--force)")
        elif entry.owner is Owner.CAMEL_KIT:
            self.edit.notes.append(f"{where} was Camel Kit's JBang server; replacing it")
        elif entry.owner is Owner.KIT and self.target.name not in self.edit.record.agents:
            self.edit.notes.append(f"{where} already runs kit; taking it over")

    def _new_entry(self, entry: ServerEntry, tools: list[str]) -> dict[str, object]:
        launcher = next((other.launcher for other in self.entries if other.launcher), ["kit"])
        words = [*launcher, "serve", entry.server.value, *self.target.arguments]
        words += tools_argument(tools)

        fields: dict[str, object] = {"command": words[0], "args": words[1:]}
        if self.target.one_command_list:
            fields = {"command": words}
        if entry.owner is Owner.CAMEL_KIT:
            # What the user turned off stays off.
            switches = ("enabled", "disabled") if entry.is_disabled else ()
            for key in (*switches, self.target.deny_key):
                if key and entry.get(key) is not None:
                    fields[key] = entry.get(key)
        return fields

    def _complete(self, entry: ServerEntry, tools: list[str]) -> None:
        """Adds what the entry lacks. A value that the user has changed stays."""
        target, document = self.target, self.document
        for key, value in target.settings.items():
            if entry.get(key) is None:
                document.set((*entry.path, key), value)

        match target.allow:
            case ListKey() as names:
                names.write(document, entry.path, tools)
            case RuleTable() as rules:
                prefix = self._place(rules.prefix(entry.path))
                kept = [place.removeprefix(prefix) for place in self.edit.record.kept]
                rules.write(document, entry.path, tools, kept)

        named = entry.get("env_vars") or []
        if target.forwarded_names and isinstance(named, list):
            missing = [name for name in target.forwarded_names if name not in named]
            document.set((*entry.path, "env_vars"), [*named, *missing])

        for name in target.forwarded_values:
            environment = entry.get(target.environment_key)
            if not isinstance(environment, dict):
                document.set((*entry.path, target.environment_key), {name: f"${{{name}}}"})
            elif name not in environment:
                document.set((*entry.path, target.environment_key, name), f"${{{name}}}")

    def _shared_table(self) -> RuleTable | None:
        rules = self.target.allow
        return rules if isinstance(rules, RuleTable) and not rules.default_key else None

    def _shared_rules(self, entry: ServerEntry) -> list[str]:
        """Returns the keys outside the entry that hold rules for its tools."""
        rules = self._shared_table()
        if rules is None:
            return []
        return [rules.prefix(entry.path) + name for name in rules.rules(self.document, entry.path)]

    def _delete_shared_rules(self, entry: ServerEntry) -> None:
        rules = self._shared_table()
        for key in reversed(self._shared_rules(entry)):
            if self._place(key) in self.edit.record.kept:
                self.edit.record.kept.remove(self._place(key))
            elif rules:
                is_denied = self.document.get((rules.key, key)) == rules.deny and "*" not in key
                if not (is_denied and entry.owner is Owner.CAMEL_KIT):
                    self.document.delete((rules.key, key))

    def _tables(self) -> list[tuple[str, ...]]:
        """Returns the tables that kit may have to create, outermost first."""
        rules = self._shared_table()
        return [(), (self.target.servers_key,), *([(rules.key,)] if rules else [])]

    def _place(self, key: str) -> str:
        return self.edit.place(self.name, key)
