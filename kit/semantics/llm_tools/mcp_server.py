"""Reads the MCP server's settings, which each runtime keeps under keys of its own."""

import re

from kit.loopback import is_loopback
from kit.near_names import certain_name
from kit.project.application import Property
from kit.project.binding import Runtime
from kit.record import Record
from kit.semantics.llm_tools.configured import is_in_force, listed
from kit.semantics.llm_tools.model import McpServer
from kit.semantics.model import Semantics
from kit.sources.text import COMPUTED
from kit.spellings import folded


class Keys(Record, frozen=True):
    tags: str
    host: str
    port: str
    path: str


KEYS = {
    Runtime.MAIN: Keys(
        "camel.server.mcp-tags", "camel.server.host", "camel.server.port", "camel.server.mcp-path"
    ),
    Runtime.SPRING_BOOT: Keys(
        "camel.mcp-server.tags",
        "server.address",
        "server.port",
        "spring.ai.mcp.server.streamable-http.mcp-endpoint",
    ),
    Runtime.QUARKUS: Keys(
        "quarkus.camel.mcp-server.tags",
        "quarkus.http.host",
        "quarkus.http.port",
        "quarkus.mcp.server.http.root-path",
    ),
}
SWITCH = "camel.server.mcp-enabled"
HTTP_SWITCH = "camel.server.enabled"

_GROUP = "camel.server."
_ABOUT_IT = r"(?:quarkus)?camel(?:server)?mcp(?:server)?(.+)"
_WORDS = {"tag": "tags", "tags": "tags", "enabled": "enabled"}


def mcp_server(semantics: Semantics) -> McpServer | None:
    keys, is_main = KEYS[semantics.runtime], semantics.runtime is Runtime.MAIN
    tags = entries_of(keys.tags, semantics)
    switches = entries_of(SWITCH, semantics) if is_main else []
    misplaced = _misplaced(semantics, bool(tags), bool(switches) or not is_main)
    first = next(iter(tags or switches or misplaced), None)
    if first is None:
        return None

    # Camel JBang, which has no build, starts the HTTP server by itself.
    needed = [SWITCH, HTTP_SWITCH] if semantics.application.build else [SWITCH]
    return McpServer(
        first.key,
        listed(semantics.properties.value_of(entry).text for entry in tags),
        not is_main or all(may_be_true(key, semantics) for key in needed),
        next(iter(_values(keys.port, semantics)), "8080"),
        next(iter(_values(keys.path, semantics)), "/mcp"),
        _is_protected(keys, semantics),
        next(iter(switches), None),
        tuple(misplaced),
    )


def entries_of(key: str, semantics: Semantics) -> list[Property]:
    """Returns the properties with this key in any profile, however the key is spelt."""
    return semantics.once(_by_folded_key).get(folded(key), [])


def may_be_true(key: str, semantics: Semantics) -> bool:
    return any(value.lower() == "true" or COMPUTED in value for value in _values(key, semantics))


def meant_word(key: str) -> str | None:
    """Returns `tags` or `enabled` if the key is meant as that setting, on any runtime."""
    about = re.fullmatch(_ABOUT_IT, re.sub("[._]", "", folded(key).partition("[")[0]))
    return about and (_WORDS.get(about[1]) or certain_name(about[1], set(_WORDS.values())))


def _by_folded_key(semantics: Semantics) -> dict[str, list[Property]]:
    entries: dict[str, list[Property]] = {}
    for entry in semantics.contents.properties:
        if is_in_force(entry.key, semantics):
            key = folded(entry.key.value).partition("[")[0]
            if semantics.runtime is Runtime.SPRING_BOOT:
                key = key.replace("_", "")
            elif semantics.runtime is Runtime.MAIN and key.startswith(_GROUP):
                # Camel Main takes `mcp.tags` for `mcpTags`.
                key = _GROUP + key.removeprefix(_GROUP).replace(".", "")
            entries.setdefault(key, []).append(entry)
    return entries


def _values(key: str, semantics: Semantics) -> list[str]:
    entries = entries_of(key, semantics)
    return [semantics.properties.value_of(entry).text.value.strip() for entry in entries]


def _misplaced(semantics: Semantics, has_tags: bool, has_switch: bool) -> list[Property]:
    """Returns the keys meant for another runtime, unless the right key is set as well."""
    found = []
    for key, entries in semantics.once(_by_folded_key).items():
        meant = meant_word(key)
        if meant and not (has_tags if meant == "tags" else has_switch):
            found += entries
    return found


def _is_protected(keys: Keys, semantics: Semantics) -> bool:
    hosts = _values(keys.host, semantics)
    if hosts and all(is_loopback(host) or COMPUTED in host for host in hosts):
        return True
    if semantics.runtime is Runtime.MAIN:
        return may_be_true("camel.server.authentication-enabled", semantics)

    build = semantics.application.build
    artifacts = " ".join(each.artifact for each in build.dependencies) if build else ""
    has_policy = any(key.startswith("quarkus.http.auth.") for key in semantics.properties.names)
    return has_policy or re.search("security|oauth2|oidc|jwt", artifacts) is not None
