"""The address and secrets with which the loop reaches a model, a server or an engine."""

import os
from base64 import b64encode
from typing import Any

import httpx2

from kit.errors import UsageError
from kit.loopback import is_loopback
from kit.plain_text import one_line
from kit.secrets.masking import masked, masked_message, without

_QUOTED_CHARACTERS = 400

# Anything shorter is a placeholder such as `none`, whose masking would spoil ordinary words.
_SHORTEST_SECRET = 8


class Endpoint:
    """A URL with its credentials. It prints without the parts that can hold a secret."""

    def __init__(self, url: str, setting: str, authorization: str | None = None) -> None:
        self.url = _http_url(url, setting)
        if self.url.userinfo:
            authorization = basic(self.url.username, self.url.password)
        self._headers = {"Authorization": authorization} if authorization else {}
        self._credentials = (authorization or "").partition(" ")[2]

    def __str__(self) -> str:
        return masked(f"{self.url.scheme}://{self.url.netloc.decode()}{self.url.path}")

    def below(self, path: str) -> httpx2.URL:
        return self.url.copy_with(path=f"{self.url.path.rstrip('/')}/{path}")

    def client(self, **options: Any) -> httpx2.AsyncClient:
        # A company's proxy can't reach this machine's loopback, and would be shown the key.
        is_local = self.url.scheme == "http" and is_loopback(self.url.host)
        try:
            return httpx2.AsyncClient(headers=self._headers, trust_env=not is_local, **options)
        except (ImportError, ValueError, httpx2.InvalidURL):
            raise UsageError(
                "HTTP_PROXY, HTTPS_PROXY and ALL_PROXY must each be an http:// or https:// URL"
            ) from None

    def masked(self, result: str) -> str:
        """Removes the token from a tool's result, because some tools echo the request."""
        is_real = len(self._credentials) >= _SHORTEST_SECRET
        return without(result, [self._credentials]) if is_real else result

    def quoted(self, message: str) -> str:
        """Returns a server's error message without the token or URL secrets that it echoes."""
        in_query = (value for value in self.url.params.values() if len(value) >= _SHORTEST_SECRET)
        return shortened(without(message, (self._credentials, self.url.password, *in_query)))


def shortened(message: str) -> str:
    return masked_message(one_line(message[: 10 * _QUOTED_CHARACTERS]))[:_QUOTED_CHARACTERS]


def _http_url(text: str, setting: str) -> httpx2.URL:
    try:
        url = httpx2.URL(text)
    except (httpx2.InvalidURL, UnicodeError):
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65_535:
        raise UsageError(f"{setting} must be an http:// or https:// URL")
    return url


def secret(variable: str, setting: str) -> str:
    """Returns the value of the environment variable that a setting names."""
    if value := os.environ.get(variable, "").strip():
        return value
    # Many providers' keys would pass for names, but keys have lower-case letters.
    if variable.isidentifier() and variable.isupper():
        raise UsageError(f"the environment variable {variable} is not set")
    raise UsageError(
        f"{setting} takes the name of an environment variable that is set, not a value"
    )


def bearer(variable: str, setting: str) -> str:
    token = secret(variable, setting)
    # An HTTP library would quote the whole header in its message.
    if not (token.isascii() and token.isprintable()):
        raise UsageError(f"{variable} holds characters that a bearer token can't have")
    return f"Bearer {token}"


def basic(user: str, password: str) -> str:
    return "Basic " + b64encode(f"{user}:{password}".encode()).decode()
