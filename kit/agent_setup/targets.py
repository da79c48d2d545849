"""The coding agents that kit sets up, and how each one lists its allowed tools."""

import os
from collections.abc import Collection, Iterable
from enum import StrEnum
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeGuard

from kit.agent_setup.documents.document import Document, KeyPath
from kit.plain_text import plain
from kit.record import Record
from kit.tools.registry import refuse_unknown

# Codex passes a server only the variables that its entry names, and skips those that aren't set.
_FORWARDED = (
    *("KIT_CACHE_DIR", "KIT_OFFLINE", "KIT_REPOS", "XDG_CACHE_HOME", "MAVEN_HOME", "M2_HOME"),
    *("KIT_DOCS_ARCHIVES", "KIT_DOCS_BACKGROUND", "KIT_DOCS_MODEL", "KIT_DOCS_RERANKER"),
    *("KIT_DOCS_SITE", "KIT_JIRA", "KIT_DEBUG", "KIT_NO_CACHE"),
    *("HF_ENDPOINT", "HF_HOME", "HF_HUB_OFFLINE"),
    *("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY"),
    *("https_proxy", "http_proxy", "all_proxy", "no_proxy"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR"),
)

# Gemini removes variables with CERT in their name or a password in their value. An unset variable
# arrives empty, and an empty `https_proxy` cancels `HTTPS_PROXY`, so lower case is left out.
_REDACTED = ("KIT_REPOS", "HTTPS_PROXY", "HTTP_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR")


def is_word(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and plain(value) == value


def strings(value: Any) -> list[str] | None:
    """Returns the value if it is a list of strings that a command line could hold."""
    is_list = isinstance(value, list) and all(map(is_word, value))
    return value if is_list else None


class ListKey(Record, frozen=True):
    """A list of names in the server's entry."""

    key: str

    def allowed(
        self, document: Document, entry: KeyPath, known: Collection[str]
    ) -> set[str] | None:
        """Returns the allowed tools, or None if the file sets no limit."""
        names = strings(document.get((*entry, self.key)))
        return None if names is None or "*" in names else set(names)

    def write(self, document: Document, entry: KeyPath, tools: list[str]) -> None:
        if self.allowed(document, entry, tools) != set(tools):
            document.set((*entry, self.key), tools)


class RuleTable(Record, frozen=True, kw_only=True):
    """A table with a rule for each tool, and a default that denies all other tools."""

    key: str
    allow: str
    deny: str

    default_key: str | None = None
    """Where the entry keeps the default. Without it the table is shared by all servers: it is
    at the top of the file, its rules are named `<server>_<tool>`, and `<server>_*` is the default.
    """

    def table(self, entry: KeyPath) -> KeyPath:
        return (*entry, self.key) if self.default_key else (self.key,)

    def prefix(self, entry: KeyPath) -> str:
        return "" if self.default_key else f"{entry[-1]}_"

    def rules(self, document: Document, entry: KeyPath) -> dict[str, Any]:
        """Returns the server's rules by tool name or pattern."""
        table, prefix = document.get(self.table(entry)), self.prefix(entry)
        rules = table.items() if isinstance(table, dict) else ()
        return {key.removeprefix(prefix): rule for key, rule in rules if key.startswith(prefix)}

    def denied(self, document: Document, entry: KeyPath) -> set[str]:
        return {name for name, rule in self.rules(document, entry).items() if rule == self.deny}

    def allowed(
        self, document: Document, entry: KeyPath, known: Collection[str]
    ) -> set[str] | None:
        """Returns the allowed tools, or None if the file sets no limit."""
        rules = self.rules(document, entry)
        default = document.get((*entry, self.default_key)) if self.default_key else rules.get("*")
        if default != self.deny:
            return None
        patterns = [name for name, rule in rules.items() if rule != self.deny]
        matched = {name for name in known if any(fnmatchcase(name, one) for one in patterns)}
        return matched | {name for name in patterns if "*" not in name}

    def write(
        self, document: Document, entry: KeyPath, tools: list[str], kept: Collection[str] = ()
    ) -> None:
        """Adds and removes kit's own rules, and leaves the user's rules unchanged."""
        table, prefix = self.table(entry), self.prefix(entry)
        if not self.default_key and not isinstance(document.get(table), dict | None):
            return  # One rule covers all of the client's tools, and kit must not change it.

        rules = self.rules(document, entry)
        if not self.default_key and not rules:
            # The last rule that matches wins, so this would cancel any earlier rule of the user's.
            document.set((*table, f"{prefix}*"), self.deny)
        for name, rule in rules.items():
            if rule == self.allow and name not in (*tools, *kept) and "*" not in name:
                document.delete((*table, prefix + name))
        for name in tools:
            if name not in rules:
                document.set((*table, prefix + name), self.allow)


class JsonExtension(StrEnum):
    """A way in which a file can depart from strict JSON."""

    COMMENTS = "comments"
    TRAILING_COMMAS = "trailing commas"
    BYTE_ORDER_MARK = "a byte-order mark"


class Target(Record, frozen=True, kw_only=True):
    name: str
    title: str

    files: tuple[str, ...]
    """The files that list a project's servers, by precedence. kit creates the last one."""

    signs: tuple[str, ...]
    """The paths that show that a project uses this agent."""

    instructions: str = "AGENTS.md"
    skills: str = ".agents/skills"
    """The folder in which the agent looks for a project's skills."""

    servers_key: str = "mcpServers"
    environment_key: str = "env"

    one_command_list: bool = False
    """Whether `command` holds the arguments too."""

    refuses: tuple[JsonExtension, ...] = ()
    """The JSON extensions for which the real client rejects the whole file."""

    settings: dict[str, str] = {}
    """What each entry holds besides its command."""

    arguments: tuple[str, ...] = ()
    language_servers_key: str | None = None
    """Where the file lists language servers, if the agent shows its model their diagnostics."""

    allow: ListKey | RuleTable | None = None
    deny_key: str | None = None

    forwarded_names: tuple[str, ...] = ()
    """The variables to list in `env_vars`, for a client that passes on no others."""

    forwarded_values: tuple[str, ...] = ()
    """The variables that the client removes unless the entry sets them to `${NAME}`."""


_DEFINITIONS = (
    Target(
        name="claude",
        title="Claude Code",
        files=(".mcp.json",),
        signs=(".claude", "CLAUDE.md", ".mcp.json"),
        refuses=(JsonExtension.COMMENTS, JsonExtension.TRAILING_COMMAS),
        instructions="CLAUDE.md",
        skills=".claude/skills",
    ),
    Target(
        name="codex",
        title="Codex",
        files=(".codex/config.toml",),
        signs=(".codex",),
        servers_key="mcp_servers",
        settings={"default_tools_approval_mode": "prompt"},
        allow=ListKey("enabled_tools"),
        deny_key="disabled_tools",
        forwarded_names=_FORWARDED,
    ),
    Target(
        name="copilot",
        title="GitHub Copilot CLI",
        files=(".github/mcp.json",),
        signs=(".github/mcp.json", ".github/copilot-instructions.md"),
        refuses=tuple(JsonExtension),
        settings={"type": "local"},
        allow=ListKey("tools"),
    ),
    Target(
        name="vscode",
        title="VS Code",
        files=(".vscode/mcp.json",),
        signs=(".vscode",),
        servers_key="servers",
        settings={"type": "stdio"},
    ),
    Target(
        name="cursor",
        title="Cursor",
        files=(".cursor/mcp.json",),
        signs=(".cursor", ".cursorrules"),
        settings={"type": "stdio"},
        arguments=("--project", "${workspaceFolder}"),
    ),
    Target(
        name="gemini",
        title="Gemini CLI",
        files=(".gemini/settings.json",),
        signs=(".gemini", "GEMINI.md"),
        refuses=(JsonExtension.TRAILING_COMMAS, JsonExtension.BYTE_ORDER_MARK),
        instructions="GEMINI.md",
        allow=ListKey("includeTools"),
        deny_key="excludeTools",
        forwarded_values=_REDACTED,
    ),
    Target(
        name="antigravity",
        title="Antigravity",
        files=(".agents/mcp_config.json",),
        signs=(".agents/mcp_config.json", ".agents/rules", ".agent"),
        deny_key="disabledTools",
    ),
    Target(
        name="qwen",
        title="Qwen Code",
        files=(".qwen/settings.json",),
        signs=(".qwen", "QWEN.md"),
        refuses=(JsonExtension.TRAILING_COMMAS,),
        instructions="QWEN.md",
        skills=".qwen/skills",
        allow=ListKey("includeTools"),
        deny_key="excludeTools",
    ),
    Target(
        name="opencode",
        title="OpenCode",
        files=(
            ".opencode/opencode.jsonc",
            ".opencode/opencode.json",
            "opencode.jsonc",
            "opencode.json",
        ),
        signs=(".opencode", "opencode.json", "opencode.jsonc"),
        servers_key="mcp",
        environment_key="environment",
        one_command_list=True,
        language_servers_key="lsp",
        settings={"type": "local"},
        allow=RuleTable(key="permission", allow="ask", deny="deny"),
    ),
    Target(
        name="pi",
        title="Pi",
        files=(".pi/mcp.json",),
        signs=(".pi",),
        refuses=(JsonExtension.COMMENTS, JsonExtension.TRAILING_COMMAS),
        settings={"exposure": "hidden"},
        allow=RuleTable(key="toolExposure", allow="direct", deny="hidden", default_key="exposure"),
    ),
    Target(
        name="bob2",
        title="IBM Bob",
        files=(".bob/mcp.json",),
        signs=(".bob",),
        skills=".bob/skills",
        deny_key="disabledTools",
    ),
)

TARGETS = {target.name: target for target in _DEFINITIONS}


def targets_named(lists: Iterable[str]) -> list[Target]:
    """Returns the targets in lists such as `claude,codex`, where `all` means every one."""
    names = {name for text in lists for name in text.lower().replace(",", " ").split()}
    refuse_unknown("agent", sorted(names - {"all"}), TARGETS)
    return [target for name, target in TARGETS.items() if names & {name, "all"}]


def detect_targets(root: Path) -> list[Target]:
    return [
        target
        for target in TARGETS.values()
        if any(os.path.lexists(root / sign) for sign in target.signs)
    ]
