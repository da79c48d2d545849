"""An HTTP client that goes through the proxies of settings.xml."""

import re
from fnmatch import fnmatchcase
from itertools import product

import httpx2

from kit import __version__
from kit.maven.passwords import password_of
from kit.maven.settings import Proxy

TIMEOUT = httpx2.Timeout(15, connect=4)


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
