"""Finds the application of this project that an assistant's MCP connection leads to."""

import re
from typing import NamedTuple

from kit.errors import UnavailableError
from kit.loopback import is_loopback
from kit.project.application import PROPERTY_KINDS, Application
from kit.semantics.contents import load
from kit.semantics.llm_tools.model import Connection, Wiring
from kit.semantics.llm_tools.wiring import llm_wiring
from kit.semantics.model import Semantics
from kit.validation.runner import open_context


class UrlParts(NamedTuple):
    host: str
    port: str
    path: str


def url_parts(url: str) -> UrlParts | None:
    """Lenient, since any part may be computed."""
    found = re.match(r"https?://(?:[^/@]*@)?(\[[^\]/]*\]|[^/:?#]*):?([^/?#]*)([^?#]*)", url)
    return UrlParts(*found.groups()) if found else None


def known_server(connection: Connection, semantics: Semantics) -> Wiring | None:
    """The only one that publishes tools on the loopback port of the connection's URL."""
    url = connection.value("url")
    parts = url and url_parts(url.value)
    if not parts or not is_loopback(parts.host):
        return None

    for candidates in (_own, _neighbours):
        servers = semantics.once(candidates)
        if found := [each for each in servers if each.server and each.server.port == parts.port]:
            return found[0] if len(found) == 1 else None
    return None


def _own(semantics: Semantics) -> list[Wiring]:
    wiring = semantics.once(llm_wiring)
    return [wiring] if wiring else []


def _neighbours(semantics: Semantics) -> list[Wiring]:
    wirings = []
    for application in semantics.neighbours:
        if application is not semantics.application and _may_publish(application):
            try:
                opened = open_context(application, semantics.repositories)
            except UnavailableError:
                continue  # Its own run says so.
            wirings += _own(opened) if opened else []
    return wirings


def _may_publish(application: Application) -> bool:
    inputs = load(file for file in application.files if file.kind in PROPERTY_KINDS)
    return any(b"mcp" in each.source.data for each in inputs)
