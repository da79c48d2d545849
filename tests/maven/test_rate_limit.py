import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from kit.errors import TemporaryError
from kit.maven import rate_limit
from kit.maven.coordinate import Coordinate
from kit.maven.remotes import MAX_DOWNLOADS
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.classpath import classpath
from kit.project.resolver import application_at
from tests.maven_machine import bom, pom

ONE, OTHER = Coordinate("x", "one", "1", "pom"), Coordinate("x", "other", "1", "pom")
POM = pom().encode()


def busy(status, retry_after):
    head = f"HTTP/1.0 {status} Busy\r\nRetry-After: {retry_after}\r\n\r\n"
    return lambda handler: handler.wfile.write(head.encode())


@pytest.mark.parametrize("status", [429, 503])
def test_a_short_pause_is_waited_out(mirror, status):
    arrivals = []

    def answer(handler):
        arrivals.append(time.time())
        if len(arrivals) == 1:
            return busy(status, 1)(handler)
        return handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + POM)

    mirror.files[f"/{ONE.path}"] = answer
    assert Repositories().fetch(ONE).read_bytes() == POM
    assert arrivals[1] - arrivals[0] >= 1


@pytest.mark.parametrize("retry_after", [3600, "inf", formatdate(time.time() + 3600, usegmt=True)],
                         ids=["seconds", "endless", "date"])  # fmt: skip
def test_a_long_pause_holds_for_other_files_and_other_processes(mirror, serve, retry_after):
    mirror.files |= {f"/{ONE.path}": busy(429, retry_after), f"/{OTHER.path}": POM}
    with pytest.raises(TemporaryError, match=r"rate-limited for another \d+ s"):
        Repositories().fetch(ONE)
    assert [path for path, _ in mirror.requests].count(f"/{ONE.path}") == 1

    mirror.requests.clear()
    script = f"from kit.maven.repositories import *; Repositories().fetch({OTHER!r})"
    other_run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "rate-limited" in other_run.stderr
    assert not mirror.requests
    assert Repositories(serve({f"/{OTHER.path}": POM}).url).fetch(OTHER).read_bytes() == POM


def test_a_server_that_names_no_time_is_left_alone_for_a_while(mirror, monkeypatch):
    mirror.files |= {f"/{ONE.path}": 429, f"/{OTHER.path}": POM}
    with pytest.raises(TemporaryError, match="HTTP 429"):
        Repositories().fetch(ONE)
    with pytest.raises(TemporaryError, match="rate-limited"):
        Repositories().fetch(OTHER)

    later = time.time() + 60
    monkeypatch.setattr(rate_limit.time, "time", lambda: later)
    assert Repositories().fetch(OTHER).read_bytes() == POM


class Crowd:
    """Answers only when MAX_DOWNLOADS requests are waiting, and records the most that were."""

    def __init__(self):
        self.barrier = threading.Barrier(MAX_DOWNLOADS, timeout=10)
        self.waiting, self.most = [], 0

    def __call__(self, handler):
        self.waiting.append(handler)
        self.barrier.wait()
        time.sleep(0.05)
        self.most = max(self.most, len(self.waiting))
        self.waiting.remove(handler)
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + POM)


@pytest.fixture
def crowded(mirror):
    """Twice as many POMs as may be downloaded at once."""
    crowd = Crowd()
    crowd.poms = [Coordinate("x", f"n{number}", "1", "pom") for number in range(2 * MAX_DOWNLOADS)]
    mirror.files |= {f"/{each.path}": crowd for each in crowd.poms}
    return crowd


def test_clients_that_share_only_a_cache_share_the_limit(crowded):
    with ThreadPoolExecutor(len(crowded.poms)) as pool:
        list(pool.map(lambda each: Repositories().fetch(each), crowded.poms))
    assert crowded.most == MAX_DOWNLOADS


@pytest.mark.parametrize("role", ["dependencies", "boms"])
def test_poms_are_fetched_side_by_side(crowded, mirror, write, role):
    names = list(map(str, crowded.poms))
    library = (
        pom(uses=names) if role == "dependencies" else pom(manages=map(bom, names), uses=names[:1])
    )
    mirror.files[f"/{ONE.path}"] = library.encode()

    top = write({"pom.xml": pom(uses=[str(ONE)])})
    assert classpath(application_at(top, BindingRequest(), Repositories()), Repositories()).complete
    assert crowded.most == MAX_DOWNLOADS
