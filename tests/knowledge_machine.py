"""A machine with an empty knowledge cache, and the site, GitHub and Jira on loopback."""

import io
import json
import shutil
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from kit.cache import cache_folder
from kit.knowledge_index.embedding import onnx_files
from kit.knowledge_index.sources import folder
from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.tools import registry
from kit.tools.results import as_json

VERSION = "4.8.0"
JIRA_PAGE_CAP = 2


def advisory(cve, affected, fixed, summary):
    fields = {"Severity": "HIGH", "Summary": summary, "Versions affected": affected}
    sections = (
        f"### {name}\n\n{text}" for name, text in (fields | {"Versions fixed": fixed}).items()
    )
    return "\n\n".join((f"## Apache Camel security advisory: {cve}", *sections))


def release(version, *issues):
    listed = (
        f"[{key}](https://issues.apache.org/jira/browse/{key})\n\n{text}" for key, text in issues
    )
    return "\n\n".join((f"# Camel {version}", "## Resolved issues", "### Bug (1)", *listed))


PAGES = {
    "components/4.8.x/kafka-component.md": """# Kafka

Sends messages to a Kafka broker, and receives them.

## Endpoint Options

### Query Parameters

| Name | Description | Default | Type |
| --- | --- | --- | --- |
| **maxPollRecords** (consumer) | The most that one call returns. | 500 | Integer |

## Security

Kafka supports SASL.

### Kerberos

Name a keytab.
""",
    "components/4.8.x/eips/throttle-eip.md": "# Throttle\n\nKeeps an endpoint from being overloaded"
    " by limiting the number of requests in a period.",
    "components/4.4.x/kafka-component.md": "# Kafka\n\nThe older page speaks of a zookeeper.",
    "manual/stream-caching.md": "# Stream caching\n\nLets a body be read more than once.",
    "manual/camel-4x-upgrade-guide-4_7.md": """# Upgrade Guide

## Upgrading from 4.7.0 to 4.7.1

The default timeout is longer in `camel-http`.

## Upgrading Camel 4.6 to 4.7

### camel-kafka

The option `oldName` was renamed.

#### Batches

They are smaller.

### camel-http-common / camel-jetty

Stack traces are muted.
""",
    "releases/release-4.8.0/index.md": release("4.8.0", ("CAMEL-100", "camel-jms leaks threads")),
    **{
        f"components/4.8.x/part{n}-component.md": f"# Part {n}\n\nDoes task {n}."
        for n in range(100)
    },
}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


class Services(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = {}
        self.issues = []
        self.refusals = []
        """The status and Retry-After of the next answers."""

        self.requests = []

    def publish_advisories(self, pages):
        links = "".join(f'<a href="/security/{cve}.html">{cve}</a>' for cve in pages)
        self.files["/site/security/"] = f"<main><h1>Security</h1>{links}</main>"
        self.files |= {f"/site/security/{cve}.md": text for cve, text in pages.items()}

    def answer(self, path, query):
        if path == "/jira/rest/api/2/search":
            start = int(query.get("startAt", ["0"])[0])
            issues = self.issues[start : start + JIRA_PAGE_CAP]
            return json.dumps({"startAt": start, "total": len(self.issues), "issues": issues})

        issues = {f"/jira/rest/api/2/issue/{each['key']}": json.dumps(each) for each in self.issues}
        return issues.get(path, self.files.get(path))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        self.server.requests.append(self.path)
        body = self.server.answer(address.path, parse_qs(address.query))
        status, wait = 404 if body is None else 200, None
        if self.server.refusals:
            (status, wait), body = self.server.refusals.pop(0), None

        data = body.encode() if isinstance(body, str) else body or b""
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        if wait is not None:
            self.send_header("Retry-After", wait)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class Machine:
    def __init__(self, root, monkeypatch):
        self.root = root
        self.services = None
        self._monkeypatch = monkeypatch
        self._project = Project(root, Repositories())

    @property
    def repositories(self):
        return self._project.repositories

    def add_folder(self, pages=PAGES, version=VERSION, name="site"):
        site = self.write_folder(pages, name)
        folder.collect(site, version, pytest.fail)
        return site

    def write_folder(self, pages=PAGES, name="site"):
        for path, text in pages.items():
            (self.root / name / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name / path).write_bytes(text.encode())
        return self.root / name

    def go_online(self):
        """Ask only about versions whose catalog is on this machine, or Maven Central is tried."""
        self.services = Services()
        threading.Thread(target=self.services.serve_forever, args=[0.01], daemon=True).start()

        address = f"http://127.0.0.1:{self.services.server_port}"
        self._monkeypatch.setenv("KIT_DOCS_SITE", f"{address}/site")
        self._monkeypatch.setenv("KIT_DOCS_ARCHIVES", f"{address}/archives")
        self._monkeypatch.setenv("KIT_JIRA", f"{address}/jira")
        self._monkeypatch.setenv("KIT_OFFLINE", "0")
        self.restart()
        return self.services

    def restart(self):
        self._project = Project(self.root, Repositories())

    def call(self, tool, **arguments):
        return as_json(registry.call(f"camel_docs_{tool}", arguments, self._project))

    def search(self, query, version=VERSION, **arguments):
        return self.call("search", query=query, version=version, **arguments)


@pytest.fixture
def machine(tmp_path, tmp_path_factory, monkeypatch):
    # The tests of one process share their compiled catalogs, and nothing else.
    cache = tmp_path_factory.getbasetemp() / "knowledge-cache"
    shutil.rmtree(cache / "knowledge", ignore_errors=True)
    fetched = cache_folder() / "artifacts"
    if fetched.is_dir() and not (cache / "artifacts").exists():
        shutil.copytree(fetched, cache / "artifacts")

    monkeypatch.setenv("KIT_CACHE_DIR", str(cache))
    monkeypatch.setenv("KIT_DOCS_BACKGROUND", "0")
    for name in ("KIT_DOCS_MODEL", "KIT_DOCS_RERANKER"):
        monkeypatch.delenv(name, raising=False)

    created = Machine(tmp_path, monkeypatch)
    yield created
    if created.services:
        created.services.shutdown()
        created.services.server_close()


@pytest.fixture(scope="session")
def model():
    """The default model's files, from the model hub if they aren't on this machine."""
    return onnx_files(may_download=True)
