"""Downloads artifacts from a repository over HTTP, through the proxies of settings.xml."""

import re
import time
from base64 import b64encode
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path

import httpx2

from kit import __version__
from kit.errors import TemporaryError, UnavailableError
from kit.files import replacing, write_atomically
from kit.maven import integrity
from kit.maven.coordinate import Coordinate
from kit.maven.passwords import password_of
from kit.maven.progress import announce, with_progress
from kit.maven.rate_limit import RateLimit
from kit.maven.remotes import METADATA, snapshot_path
from kit.maven.settings import Proxy, Remote, Server
from kit.retry_after import asked_seconds
from kit.sources.source import MAX_FILE_BYTES

MAX_JAR_BYTES = 256 * 2**20
MAX_SECONDS = 900
TIMEOUT = httpx2.Timeout(15, connect=4)
PAUSES = (0.3, 1.2)
"""The seconds to wait before each further attempt."""

SINGLE_ATTEMPT_SECONDS = 600
"""How long a file gets only one attempt in each run, after all of its attempts failed."""

BACK_OFF_SECONDS = 30
"""How long kit leaves a server alone that gives no answer, or that keeps answering with 429."""

_MAX_REDIRECTS = 8


class _NotFoundError(UnavailableError):
    """The server doesn't have the file."""


class _ForbiddenError(TemporaryError):
    """The server answered with HTTP 403, which doesn't say that it lacks the file."""


class _UnreachableError(TemporaryError):
    """The server gave no answer, so kit doesn't try again at once."""


class _RetryableError(TemporaryError):
    """Another attempt may succeed at once."""


class _TooManyRequestsError(_RetryableError):
    def __init__(self, seconds: float | None) -> None:
        super().__init__("HTTP 429: too many requests")
        self.seconds = seconds


class Downloader:
    """Downloads from one repository. Its errors never quote an address or a header."""

    def __init__(self, client: httpx2.Client, remote: Remote, server: Server | None) -> None:
        self._client = client
        self._remote = remote
        self._server = server
        self._limit = RateLimit(re.sub(r"^\w+://|/.*", "", remote.address))
        self._back_off_until = 0.0
        self._back_off_cause = ""

        self._expects_checksum_file = True
        """Whether the last download needed a checksum file. The next one then requests it early."""

    def download(self, coordinate: Coordinate, target: Path) -> None:
        """Raises TemporaryError if a later run may succeed, and else UnavailableError."""
        with self._limit.slot():
            if time.monotonic() < self._back_off_until:
                raise TemporaryError(self._back_off_cause)
            try:
                self._download_with_retries(coordinate, target)
            except (_UnreachableError, _TooManyRequestsError) as error:
                self._back_off_cause = str(error)
                self._back_off_until = time.monotonic() + BACK_OFF_SECONDS
                if isinstance(error, _TooManyRequestsError) and error.seconds is None:
                    self._limit.pause(BACK_OFF_SECONDS)
                raise

    def metadata(self, folder: str) -> bytes | None:
        """Returns a folder's list of versions, or None if it has none. Raises UnavailableError."""
        with self._limit.slot():
            return self._read(f"{folder}/{METADATA}")

    def _download_with_retries(self, coordinate: Coordinate, target: Path) -> None:
        """If the retries have just failed in another run, this one doesn't wait for them again."""
        failure = self._limit.note_on(coordinate.path)
        has_just_failed = False
        with suppress(OSError):
            has_just_failed = time.time() - failure.stat().st_mtime < SINGLE_ATTEMPT_SECONDS

        for pause in () if has_just_failed else PAUSES:
            try:
                return self._attempt(coordinate, target)
            except _TooManyRequestsError:
                self._limit.pause(pause)
            except _RetryableError:
                time.sleep(pause)

        try:
            return self._attempt(coordinate, target)
        except _RetryableError:
            if not has_just_failed:
                failure.touch()
            raise

    def _attempt(self, coordinate: Coordinate, target: Path) -> None:
        self._limit.wait()
        announce(f"downloading {target.name} from {self._remote.address}")

        path = coordinate.path
        if coordinate.is_snapshot:
            path = snapshot_path(coordinate, self._read(f"{coordinate.folder}/{METADATA}") or b"")

        limit = MAX_FILE_BYTES if coordinate.extension == "pom" else MAX_JAR_BYTES
        with ThreadPoolExecutor(1) as pool, replacing(target) as temporary:
            sha1 = pool.submit(self._read, f"{path}.sha1") if self._expects_checksum_file else None
            try:
                with temporary.open("wb") as file, self._response(path) as response:
                    size = _size_of(response)
                    file.writelines(with_progress(_body(response, limit), target.name, size))
            except _NotFoundError:
                self._expects_checksum_file = False
                raise

            if not integrity.has_shape(temporary, coordinate.extension):
                raise _RetryableError(f"what it sent is not a {coordinate.extension} file")
            self._verify(temporary, path, response.headers, sha1)

            # The checksum goes first, so that no file is ever in the cache without one.
            digest = integrity.digest_of(temporary, "sha256")
            write_atomically(integrity.checksum_file(target, "sha256"), digest.encode())

    def _verify(
        self, file: Path, path: str, headers: httpx2.Headers, sha1: Future[bytes | None] | None
    ) -> None:
        """As in Maven, a checksum in a header saves a request, and a file with none is accepted."""
        in_header = headers.get("X-Checksum-Sha1", "").encode()
        self._expects_checksum_file = not in_header

        # POMs are so many that asking for the rarer kinds of checksum would flood the server.
        for algorithm in ("sha1",) if path.endswith(".pom") else integrity.ALGORITHMS:
            published = in_header or (sha1.result() if sha1 else self._read(f"{path}.{algorithm}"))
            sha1 = None
            if published is not None:
                if not integrity.has_checksum(file, algorithm, published):
                    raise _RetryableError(f"its {algorithm} checksum doesn't match")
                return

    def _read(self, path: str) -> bytes | None:
        """Returns a small file, or None if it is missing. Amazon S3 answers 403 in that case."""
        try:
            with self._response(path) as response:
                return b"".join(_body(response, 2**20))
        except (_NotFoundError, _ForbiddenError):
            return None

    @contextmanager
    def _response(self, path: str) -> Iterator[httpx2.Response]:
        self._limit.wait()
        try:
            with closing(self._open(path)) as response:
                self._check_status(response)
                yield response
        except httpx2.TimeoutException:
            raise _UnreachableError("timed out") from None
        except httpx2.ProxyError:
            raise _UnreachableError("the proxy refused the connection") from None
        except httpx2.ConnectError as error:
            if "certificate" in str(error).lower():
                raise UnavailableError("the system doesn't trust its certificate") from None
            raise _UnreachableError("can't connect") from None
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, UnicodeError):
            raise UnavailableError("its address or its proxy's is not valid") from None
        except httpx2.LocalProtocolError:
            raise UnavailableError("one of its httpHeaders is not valid") from None
        except httpx2.HTTPError:
            raise _RetryableError("the connection broke") from None

    def _open(self, path: str) -> httpx2.Response:
        """Follows redirects itself, because the client would send custom headers to other hosts."""
        home = httpx2.URL(f"{self._remote.url}/{path}")
        url = home.copy_with(userinfo=b"")
        for _ in range(_MAX_REDIRECTS):
            is_home = (url.scheme, url.netloc) == (home.scheme, home.netloc)
            headers = self._credentials(home) if is_home else {}
            request = self._client.build_request("GET", url, headers=headers)
            if not is_home:
                request.headers.pop("Cookie", None)

            response = self._client.send(request, stream=True, follow_redirects=False)
            if response.next_request is None:
                return response

            response.close()
            url = response.next_request.url
            if home.scheme == "https" and url.scheme != "https":
                raise UnavailableError("it redirects from https to an insecure address")
        raise TemporaryError("it redirects without end")

    def _credentials(self, home: httpx2.URL) -> dict[str, str]:
        server = self._server or Server("")
        headers = dict(server.headers)
        if home.username or server.username:
            login = (
                f"{home.username}:{home.password}"
                if home.username
                else f"{server.username}:{password_of(server)}"
            )
            headers.setdefault("Authorization", f"Basic {b64encode(login.encode()).decode()}")
        return headers

    def _check_status(self, response: httpx2.Response) -> None:
        status = response.status_code
        if status in (404, 410):
            raise _NotFoundError(integrity.NOT_FOUND)
        if status in (401, 403):
            kind = _ForbiddenError if status == 403 else TemporaryError
            raise kind(f"HTTP {status}: {self._about_login()}")
        if status == 407:
            raise TemporaryError("HTTP 407: check the <proxy> in settings.xml")
        if status in (408, 429) or status >= 500:
            seconds = asked_seconds(response.headers)
            self._limit.pause(seconds or 0)
            if status == 429:
                raise _TooManyRequestsError(seconds)
            raise _RetryableError(f"HTTP {status}")
        if status != 200:
            # A proxy that answers 202 or 204 has not said that the file is missing.
            raise (TemporaryError if status < 400 else UnavailableError)(f"HTTP {status}")

    def _about_login(self) -> str:
        server, name = self._server, self._remote.id
        if httpx2.URL(self._remote.url).username:
            return "it refuses the login in its address"
        if server is None and name:
            return f"settings.xml has no <server> '{name}' to log in with"
        if server is None:
            return "to log in as a <server> of settings.xml, write its id= before the address"

        # An agent may start kit without the variables of the user's shell.
        values = " ".join((server.username, server.password, *dict(server.headers).values()))
        if unset := re.search(r"\$\{env\.(\w+)\}", values):
            return f"the <server> '{server.id}' in settings.xml needs {unset[1]}, which isn't set"
        return f"it refuses the <server> '{server.id}' in settings.xml"


def _size_of(response: httpx2.Response) -> int | None:
    length = response.headers.get("Content-Length", "")
    return int(length) if length.isdecimal() else None


def _body(response: httpx2.Response, limit: int) -> Iterator[bytes]:
    deadline = time.monotonic() + MAX_SECONDS
    announced, received = _size_of(response), 0
    for chunk in response.iter_bytes():
        received += len(chunk)
        if max(received, announced or 0) > limit:
            raise UnavailableError(f"it is larger than the limit of {limit >> 20} MiB")
        if time.monotonic() > deadline:
            raise _UnreachableError("timed out")
        yield chunk


def new_client(proxies: tuple[Proxy, ...]) -> httpx2.Client:
    """Returns a client that trusts the system's certificates and, by default, `HTTPS_PROXY`."""
    return httpx2.Client(
        transport=_ProxySelector(proxies) if proxies else None,
        timeout=TIMEOUT,
        follow_redirects=True,
        headers={"User-Agent": f"kit-for-camel/{__version__}"},
    )


def proxy_for(url: httpx2.URL, proxies: tuple[Proxy, ...]) -> Proxy | None:
    """Mirrors DefaultProxySelector, in which an http proxy also serves https."""
    for protocol, proxy in product((url.scheme, "http"), proxies):
        exempt = map(str.strip, re.split("[|,]", proxy.non_proxy_hosts.lower()))
        if proxy.protocol == protocol and not any(fnmatchcase(url.host, it) for it in exempt):
            return proxy
    return None


class _ProxySelector(httpx2.BaseTransport):
    """Chooses a proxy for each request, since a redirect may lead to one of `nonProxyHosts`."""

    def __init__(self, proxies: tuple[Proxy, ...]) -> None:
        self._proxies = proxies
        self._transports: dict[Proxy | None, httpx2.HTTPTransport] = {}

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        proxy = proxy_for(request.url, self._proxies)
        if proxy not in self._transports:
            self._transports[proxy] = httpx2.HTTPTransport(proxy=_address(proxy) if proxy else None)
        return self._transports[proxy].handle_request(request)

    def close(self) -> None:
        for transport in self._transports.values():
            transport.close()


def _address(proxy: Proxy) -> httpx2.Proxy:
    # `protocol` says which traffic a proxy is for. Maven speaks plain HTTP to the proxy itself.
    login = proxy.login
    return httpx2.Proxy(
        f"http://{proxy.host}:{proxy.port}",
        auth=(login.username, password_of(login)) if login.username else None,
    )
