"""One server's entry in an agent's file: whose it is, and what it runs."""

import re
from enum import Enum, auto
from pathlib import PureWindowsPath
from typing import Any

from kit.agent_setup.changes import Changes
from kit.agent_setup.documents.document import Document, KeyPath
from kit.agent_setup.documents.json_document import JsonDocument
from kit.agent_setup.targets import RuleTable, Target, strings
from kit.tools.registry import Server

_KIT = re.compile(r"kit(-for-camel)?(\.exe|\.cmd|\.bat)?([@=].*)?", re.IGNORECASE)
_CAMEL_KIT_RUNNER = re.compile(r":(camel-jbang-mcp|camel-kit-knowledge-mcp|citrus-mcp-server):")


class Owner(Enum):
    NOBODY = auto()
    KIT = auto()
    CAMEL_KIT = auto()
    USER = auto()


def open_document(changes: Changes, name: str) -> Document:
    if name.endswith(".toml"):
        from kit.agent_setup.documents.toml_document import TomlDocument

        return changes.document(name, TomlDocument)
    return changes.document(name, JsonDocument)


def split_names(text: str) -> set[str]:
    return set(text.replace(",", " ").split())


class ServerEntry:
    """A view of one entry, which reflects later edits to its document."""

    def __init__(self, target: Target, document: Document, server: Server) -> None:
        self.target = target
        self.document = document
        self.server = server
        self.path: KeyPath = (target.servers_key, server.value)

    def get(self, key: str) -> Any:
        return self.document.get((*self.path, key))

    @property
    def command_line(self) -> list[str]:
        """Returns the command with its arguments, or [] if it is missing or malformed."""
        if self.target.one_command_list:
            return strings(self.get("command")) or []
        return strings([self.get("command"), *(strings(self.get("args")) or [])]) or []

    @property
    def launcher(self) -> list[str]:
        """Returns the words before `serve`, such as `uvx kit`, or [] if it isn't kit."""
        words = self.command_line
        for index in range(1, len(words)):
            is_kit = _KIT.fullmatch(PureWindowsPath(words[index - 1]).name)
            if is_kit and words[index] == "serve" and self.server in words[index:]:
                return words[:index]
        return []

    @property
    def owner(self) -> Owner:
        if self.document.get(self.path) is None:
            return Owner.NOBODY
        if self.launcher:
            return Owner.KIT
        words = self.command_line
        runs_jbang = any(PureWindowsPath(word).stem.lower() == "jbang" for word in words)
        if runs_jbang and any(map(_CAMEL_KIT_RUNNER.search, words)):
            return Owner.CAMEL_KIT
        return Owner.USER

    @property
    def is_disabled(self) -> bool:
        return self.get("enabled") is False or self.get("disabled") is True

    @property
    def options(self) -> list[tuple[str, str | None]]:
        """Returns the flags after `serve`, each with its value if it has one."""
        options: list[tuple[str, str | None]] = []
        for word in self.command_line[len(self.launcher) + 1 :]:
            flag, equals, value = word.partition("=")
            if word.startswith("-"):
                options.append((flag, value if equals else None))
            elif options and options[-1][1] is None and word != self.server:
                options[-1] = options[-1][0], word
        return options

    def listed(self, flag: str) -> set[str] | None:
        """Returns the names in `--tools` or `--tags`, or None if the flag is absent."""
        values = [value or "" for name, value in self.options if name == flag]
        return split_names(",".join(values)) if values else None

    def set_tools(self, tools: list[str]) -> None:
        """Rewrites the `--tools` argument, and as little around it as it can."""
        key, skipped = ("command", 0) if self.target.one_command_list else ("args", 1)
        old = self.command_line[skipped:]
        new = [
            word
            for before, word in zip(["", *old], old, strict=False)
            if word.partition("=")[0] != "--tools" and (before != "--tools" or word[:1] == "-")
        ]
        at = next((index for index, word in enumerate(old) if word.startswith("--tools")), len(old))
        new[at:at] = tools_argument(tools)

        if len(new) != len(old):
            self.document.set((*self.path, key), new)
        for index, word in enumerate(new):
            self.document.set((*self.path, key, index), word)

    def client_list(self, known: set[str]) -> set[str] | None:
        """Returns the tools that the client's own key allows, or None for no limit."""
        allow = self.target.allow
        return allow.allowed(self.document, self.path, known) if allow else None

    def denied(self) -> set[str]:
        """Returns the tools that the user turned off one by one."""
        if isinstance(rules := self.target.allow, RuleTable):
            return rules.denied(self.document, self.path)
        key = self.target.deny_key
        return set(strings(self.get(key)) or ()) if key else set()


def tools_argument(tools: list[str]) -> list[str]:
    """Returns the `--tools` argument. Some Windows launchers drop a separate empty value."""
    return ["--tools", ",".join(tools)] if tools else ["--tools="]
