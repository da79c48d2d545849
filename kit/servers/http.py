"""Runs an HTTP application behind the checks that both of kit's HTTP servers share."""

import hmac
import math
import os
import socket
import sys
from collections.abc import Iterable
from urllib.parse import urlsplit

import uvicorn
from mcp.server.transport_security import RequestBodyLimitMiddleware
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from kit.errors import UsageError
from kit.loopback import address_of, is_loopback
from kit.record import Record

TOKEN_VARIABLE = "KIT_HTTP_TOKEN"
_SHORTEST_TOKEN = 16


class Listener(Record, frozen=True):
    host: str
    port: int
    token: str | None
    names: frozenset[str]
    """The host names by which clients may address this server."""


def listener(host: str, port: int, allowed_hosts: Iterable[str] = ()) -> Listener:
    """Describes where to listen. An address that other machines can reach needs a token."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip() or None
    names = {"localhost", host, *allowed_hosts}
    if not is_loopback(host):
        if token is None or len(token) < _SHORTEST_TOKEN:
            raise UsageError(
                f"listening on '{host}' needs a bearer token: "
                f"set {TOKEN_VARIABLE} to a secret of at least {_SHORTEST_TOKEN} characters"
            )
        names.add(socket.gethostname())
    return Listener(host, port, token, frozenset(name.lower() for name in names))


def guarded(app: ASGIApp, listener: Listener, max_body_bytes: int) -> ASGIApp:
    """Wraps the application in checks of the Host, the Origin, the token and the body size."""
    limited = RequestBodyLimitMiddleware(app, max_body_bytes)

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        refusal = _refusal(Headers(scope=scope), listener) if scope["type"] == "http" else None
        await (refusal or limited)(scope, receive, send)

    return guard


def failure(status: int, message: str) -> JSONResponse:
    challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"success": False, "error": message}, status, challenge)


def _refusal(headers: Headers, listener: Listener) -> JSONResponse | None:
    # DNS rebinding needs a name, so behind a token any of the machine's addresses will do.
    host = _host_of("//" + headers.get("host", ""))
    if not (_is_known(host, listener) or (listener.token and address_of(host))):
        return failure(421, "this Host is not allowed: see --allowed-host")

    if not all(_is_known(_host_of(origin), listener) for origin in headers.getlist("origin")):
        return failure(403, "this Origin is not allowed: see --allowed-host")

    if listener.token:
        scheme, _, offered = headers.get("authorization", "").partition(" ")
        matches = hmac.compare_digest(offered.strip().encode("latin-1"), listener.token.encode())
        if scheme.lower() != "bearer" or not matches:
            return failure(401, "the bearer token is missing or wrong")
    return None


def _is_known(host: str, listener: Listener) -> bool:
    return bool(host) and (host in listener.names or is_loopback(host))


def _host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _bound_socket(listener: Listener) -> socket.socket:
    family = socket.AF_INET6 if ":" in listener.host else socket.AF_INET
    try:
        bound = socket.create_server((listener.host, listener.port), family=family, backlog=1024)
    except OSError as error:
        raise UsageError(
            f"can't listen on {listener.host} port {listener.port}: {error.strerror}"
        ) from None
    # asyncio sets this only on sockets that it made, and without it each reply waits 40 ms.
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return bound


async def serve_http(
    app: ASGIApp, listener: Listener, path: str, max_body_bytes: int, grace_seconds: float
) -> None:
    """Serves until a signal arrives. Running requests then have `grace_seconds` to finish."""
    config = uvicorn.Config(
        guarded(app, listener, max_body_bytes),
        log_level="warning",
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=math.ceil(grace_seconds),
    )
    with _bound_socket(listener) as bound:
        host = f"[{listener.host}]" if ":" in listener.host else listener.host
        print(f"Listening on http://{host}:{bound.getsockname()[1]}{path}", file=sys.stderr)
        await uvicorn.Server(config).serve([bound])
