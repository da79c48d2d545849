"""GET requests to the site, GitHub and Jira, or to the mirrors that the environment names."""

import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import Enum
from typing import TYPE_CHECKING

from kit.errors import UnavailableError
from kit.knowledge_index.pages import PUBLIC_SITE
from kit.maven.repositories import Repositories
from kit.retry_after import asked_seconds

if TYPE_CHECKING:
    import httpx2

_TRIES = 4
_LONGEST_WAIT = 20
_LONGEST_DOWNLOAD = 300
_BUSY = (429, 502, 503, 504)


class Service(Enum):
    SITE = "KIT_DOCS_SITE", PUBLIC_SITE
    ARCHIVES = "KIT_DOCS_ARCHIVES", "https://github.com/apache/camel-website/releases/download"
    JIRA = "KIT_JIRA", "https://issues.apache.org/jira"

    def __init__(self, variable: str, public: str) -> None:
        self.variable = variable
        self.public = public

    @property
    def address(self) -> str:
        return (os.environ.get(self.variable) or self.public).rstrip("/")


class Connection:
    def __init__(self, service: Service, client: "httpx2.Client") -> None:
        self._address = service.address
        self._client = client
        self.shown = re.sub("//.*@", "//", self._address)
        """The address without a mirror's login."""

    def get(
        self, path: str, query: Mapping[str, str] | None = None, limit: int = 16 * 2**20
    ) -> bytes | None:
        """Returns the body, or None for HTTP 404. Raises UnavailableError."""
        import httpx2

        try:
            for tried in range(1, _TRIES + 1):
                with self._client.stream("GET", f"{self._address}/{path}", params=query) as answer:
                    if answer.is_success:
                        return self._body(answer, limit)
                if answer.status_code == 404:
                    return None

                asked = asked_seconds(answer.headers)
                wait = 2.0 ** (tried - 1) if asked is None else asked
                if answer.status_code not in _BUSY or wait > _LONGEST_WAIT or tried == _TRIES:
                    break
                time.sleep(wait)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            cause = type(error).__name__
            raise UnavailableError(f"{self.shown} can't be reached ({cause})") from error

        limited = ": its rate limit is reached" if answer.status_code == 429 else ""
        raise UnavailableError(f"{self.shown} answered HTTP {answer.status_code}{limited}")

    def _body(self, answer: "httpx2.Response", limit: int) -> bytes:
        body = bytearray()
        deadline = time.monotonic() + _LONGEST_DOWNLOAD
        for piece in answer.iter_bytes():
            body += piece
            if len(body) > limit:
                raise UnavailableError(f"{self.shown} sent more than {limit >> 20} MB")
            if time.monotonic() > deadline:
                raise UnavailableError(f"{self.shown} took more than {_LONGEST_DOWNLOAD} s")
        return bytes(body)


@contextmanager
def connected(service: Service, repositories: Repositories) -> Iterator[Connection]:
    """Opens a connection to the service. Raises UnavailableError when kit is offline."""
    with repositories.client() as client:
        yield Connection(service, client)
