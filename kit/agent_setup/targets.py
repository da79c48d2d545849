"""The coding agents that kit sets up. Adding one is adding a definition to `TARGETS`."""

import os
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path

from kit.agent_setup.allow_keys import ListKey, RuleTable
from kit.record import Record
from kit.tools.registry import refuse_unknown

# Codex passes a server only the variables that its entry names, and skips those that aren't set.
_FORWARDED = (
    *("KIT_CACHE_DIR", "KIT_OFFLINE", "KIT_REPOS", "XDG_CACHE_HOME", "MAVEN_HOME", "M2_HOME"),
    *("KIT_DOCS_ARCHIVES", "KIT_DOCS_BACKGROUND", "KIT_DOCS_MODEL", "KIT_DOCS_RERANKER"),
    *("KIT_DOCS_SITE", "KIT_JIRA", "KIT_DEBUG"),
    *("HF_ENDPOINT", "HF_HOME", "HF_HUB_OFFLINE"),
    *("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY"),
    *("https_proxy", "http_proxy", "all_proxy", "no_proxy"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR"),
)

# Gemini strips names with CERT in them and addresses with a password. One that isn't set arrives
# empty, and to Python an empty `https_proxy` cancels `HTTPS_PROXY`, so lower case is left out.
_REDACTED = ("KIT_REPOS", "HTTPS_PROXY", "HTTP_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR")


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
    servers_key: str = "mcpServers"
    environment_key: str = "env"

    one_command_list: bool = False
    """Whether `command` holds the arguments too."""

    refuses: tuple[JsonExtension, ...] = ()
    """The JSON extensions for which the real client rejects the whole file."""

    settings: dict[str, str] = {}
    """What each entry holds besides its command."""

    arguments: tuple[str, ...] = ()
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
