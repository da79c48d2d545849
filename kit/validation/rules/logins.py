"""Endpoints of one server that log in differently."""

from collections.abc import Iterator

from kit.catalog_data.schemes import NEEDING_LOGIN
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, rule
from kit.workspace.query_group import memoised


@rule("missing-login", Level.WARNING, only=NEEDING_LOGIN)
def missing_login(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An FTP endpoint has no user name, though another endpoint of the same server has one.

    Endpoints share no login, so this one connects anonymously.

    ```yaml wrong
    - from:
        uri: ftp://files.example.org/in?username=orders&password={{env:FTP_PASSWORD}}
        steps:
          - to: ftp://files.example.org/done
    ```
    ```yaml right
    - from:
        uri: ftp://files.example.org/in?username=orders&password={{env:FTP_PASSWORD}}
        steps:
          - to: ftp://files.example.org/done?username=orders&password={{env:FTP_PASSWORD}}
    ```
    """
    if endpoint.partial or _logs_in(endpoint) or semantics.in_tests(endpoint.uri.scheme):
        return

    if (server := _server(endpoint)) and server in _servers_with_login(semantics):
        message = f"this {endpoint.scheme} endpoint has no login, but another of its server has"
        advice = "give it the username and the password too"
        yield Finding(endpoint.uri.scheme, message, advice, subject=endpoint.scheme)


@memoised
def _servers_with_login(semantics: Semantics) -> set[tuple[str, ...] | None]:
    endpoints = semantics.once(whole_application).of_component(*NEEDING_LOGIN)
    return {_server(each) for each in endpoints if each.scheme in NEEDING_LOGIN and _logs_in(each)}


def _logs_in(endpoint: BoundEndpoint) -> bool:
    return "@" in endpoint.uri.path.value or endpoint.value_of("username") is not None


def _server(endpoint: BoundEndpoint) -> tuple[str, ...] | None:
    """None if it is computed, and so may hold a login."""
    host, port = endpoint.value_of("host"), endpoint.value_of("port")
    if host is None or COMPUTED in host.value:
        return None
    return endpoint.scheme, host.value.rpartition("@")[2], port.value if port else ""
