"""Finds the application of this project that an assistant's MCP connection leads to."""

import re
from typing import NamedTuple

from kit.errors import TemporaryError, UnavailableError
from kit.loopback import is_loopback
from kit.semantics.llm_tools.model import Connection, Wiring
from kit.semantics.llm_tools.wiring import llm_wiring
from kit.semantics.model import Semantics, semantics_of


class UrlParts(NamedTuple):
    host: str
    port: str
    path: str


def url_parts(url: str) -> UrlParts | None:
    """Splits a URL leniently, because any part may be computed."""
    found = re.match(r"https?://(?:[^/@]*@)?(\[[^\]/]*\]|[^/:?#]*):?([^/?#]*)([^?#]*)", url)
    return UrlParts(*found.groups()) if found else None


def known_server(connection: Connection, semantics: Semantics) -> Wiring | None:
    """Returns the one application that publishes tools on the connection's loopback port."""
    url = connection.value("url")
    parts = url and url_parts(url.value)
    if not parts or not is_loopback(parts.host):
        return None

    for candidates in (_own, _of_other_applications):
        servers = semantics.once(candidates)
        if found := [each for each in servers if each.server and each.server.port == parts.port]:
            return found[0] if len(found) == 1 else None
    return None


def _own(semantics: Semantics) -> list[Wiring]:
    wiring = semantics.once(llm_wiring)
    return [wiring] if wiring else []


def _of_other_applications(semantics: Semantics) -> list[Wiring]:
    wirings = []
    for application in semantics.repository_applications():
        if application.root != semantics.application.root:
            try:
                other = semantics_of(application, semantics.repositories)
                wirings += _own(other) if other else []
            except TemporaryError:
                raise
            except UnavailableError:
                continue  # That application's own report says so.
    return wirings
