"""Counts the requests and the seconds of a first `kit validate`, from empty caches.

Run it as `python benchmarks/first_run.py`. It exits with 1 if a run is over its budget.

A loopback server with 100 ms of latency serves the local Maven repository. To fill that, run
`mvn dependency:tree` in each folder of first_run_projects/, and then `kit catalog fetch` there.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from kit.cache import cache_folder
from kit.maven.settings import read_settings

PROJECTS = Path(__file__).with_name("first_run_projects")
FOLDERS = read_settings().local_repository, cache_folder() / "artifacts"
LATENCY_SECONDS = 0.1

ROUTE_WITHOUT_DEPENDENCY = "- from: {uri: 'timer:mail', steps: [to: 'smtp:mail.example.org']}"


class Repository(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests: list[str] = []
        self.waiting: list[str] = []
        self.most_at_once = 0


class Handler(BaseHTTPRequestHandler):
    """Sends no checksum in a header, so every file costs two requests."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Repository

    def do_GET(self) -> None:
        server = self.server
        server.requests.append(self.path)
        server.waiting.append(self.path)
        server.most_at_once = max(server.most_at_once, len(server.waiting))
        time.sleep(LATENCY_SECONDS)
        server.waiting.remove(self.path)

        files = (folder / self.path.lstrip("/").removesuffix(".sha1") for folder in FOLDERS)
        body = next((file.read_bytes() for file in files if file.is_file()), b"")
        if body and self.path.endswith(".sha1"):
            body = hashlib.sha1(body).hexdigest().encode()
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: object) -> None:
        pass


def first_run(project: Path, home: Path) -> tuple[Repository, float, list[str]]:
    """Returns the server, the seconds, and the rules of the errors."""
    with Repository() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        mirror = f"<url>http://127.0.0.1:{server.server_port}</url><mirrorOf>*</mirrorOf>"
        (home / ".m2").mkdir(parents=True)
        (home / ".m2" / "settings.xml").write_text(
            f"<settings><mirrors><mirror><id>slow</id>{mirror}</mirror></mirrors></settings>"
        )
        homes = ("HOME", "USERPROFILE", "MAVEN_HOME", "GRADLE_USER_HOME", "KIT_CACHE_DIR")
        environment = os.environ | dict.fromkeys(homes, str(home))
        environment |= {"KIT_OFFLINE": "0", "KIT_REPOS": "", "no_proxy": "127.0.0.1"}

        start = time.perf_counter()
        command = [sys.executable, "-m", "kit", "validate", "--format", "json"]
        run = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        server.shutdown()

    if run.returncode not in (0, 1):
        raise RuntimeError(f"kit exited with {run.returncode}: {run.stdout}{run.stderr}")
    findings = json.loads(run.stdout)["findings"]
    return server, seconds, [each["rule"] for each in findings if each["level"] == "error"]


def cpu_seconds_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def is_within_budget(source: Path, is_working: bool) -> bool:
    with tempfile.TemporaryDirectory() as temporary:
        project = Path(shutil.copytree(source, Path(temporary, "project")))
        if not is_working:
            (project / "src/main/resources/camel/mail.yaml").write_text(ROUTE_WITHOUT_DEPENDENCY)
        start = cpu_seconds_of_children()
        server, seconds, errors = first_run(project, Path(temporary, "home"))
        cpu = cpu_seconds_of_children() - start

    print(
        f"{source.name}, {'working' if is_working else 'missing a dependency'}:"
        f" {len(server.requests)} requests, at most {server.most_at_once} at once,"
        f" {seconds:.1f} s ({cpu:.1f} s of CPU), errors: {', '.join(errors) or 'none'}"
    )
    if is_working:
        return not errors and len(server.requests) <= 100 and seconds <= 10
    return errors == ["missing-dependency"] and seconds <= 30


if __name__ == "__main__":
    projects = sorted(PROJECTS.iterdir())
    results = [is_within_budget(each, working) for each in projects for working in (True, False)]
    sys.exit(not all(results))
