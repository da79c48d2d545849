"""A user's machine with Maven settings of its own, and POMs written at test time."""

import hashlib
import io
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from kit.maven.coordinate import Coordinate

SPRING_BOOT = "org.apache.camel.springboot"


def isolated_home(tmp_path_factory, monkeypatch):
    """A home and a cache in which nothing of this machine's Maven or proxies shows."""
    home = tmp_path_factory.mktemp("home")
    (home / ".m2").mkdir()
    for name in ("HOME", "USERPROFILE", "MAVEN_HOME"):
        monkeypatch.setenv(name, str(home))
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setenv("KIT_CACHE_DIR", str(home / "cache"))
    monkeypatch.delenv("KIT_REPOS", raising=False)
    return home


def add_repository(monkeypatch, address):
    """Puts a repository before the one that holds the suite's real artifacts."""
    monkeypatch.setenv("KIT_REPOS", address, prepend=",")


class Handler(BaseHTTPRequestHandler):
    """Answers from `files`: bytes, a status, an address, a function, or a list in turn."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        answer = self.server.files.get(self.path, 404)
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        if callable(answer):
            return answer(self)

        body = answer if isinstance(answer, bytes) else b""
        self.send_response({bytes: 200, str: 302}.get(type(answer), answer))
        if isinstance(answer, str):
            self.send_header("Location", answer)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def repository(files=None, tls=None):
    """A Maven repository on loopback, with its `url`, its `files` and the `requests` it got."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.files, server.requests = files or {}, []
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def jar(content="one"):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(zipfile.ZipInfo("content"), content)
    return data.getvalue()


def sha1(data):
    return hashlib.sha1(data).hexdigest().encode()


def tags(**fields):
    return "".join(f"<{name}>{value}</{name}>" for name, value in fields.items() if value)


def named(coordinate):
    return tags(
        **dict(zip(("groupId", "artifactId", "version"), coordinate.split(":"), strict=False))
    )


def dependency(coordinate, **more):
    return f"<dependency>{named(coordinate)}{tags(**more)}</dependency>\n"


def bom(coordinate):
    return dependency(coordinate, type="pom", scope="import")


def pom(coordinate="com.acme:app:1", *, parent="", uses=(), manages=(), more="", properties=None):
    """A dependency is a coordinate, or what `dependency` or `bom` gives."""

    def listed(entries):
        return "".join(each if each.startswith("<") else dependency(each) for each in entries)

    return (
        '<project xmlns="http://maven.apache.org/POM/4.0.0">\n'
        f"{tags(parent=named(parent))}\n"
        f"{named(coordinate)}{more}{tags(properties=tags(**properties or {}))}\n"
        f"<dependencyManagement>{tags(dependencies=listed(manages))}</dependencyManagement>\n"
        f"<dependencies>\n{listed(uses)}</dependencies></project>\n"
    )


def install(home, coordinate, **content):
    """Puts a POM in the local repository."""
    file = home / ".m2" / "repository" / Coordinate.parse(coordinate).pom.path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(pom(coordinate, **content))
