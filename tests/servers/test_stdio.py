"""`kit serve` through the SDK's client, and line by line for what a client wouldn't send."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from kit import __version__
from kit.tools.registry import Server, tools
from tests.mcp_client import KIT, MODES, serving

CONFIG = ".camel-kit/config.properties"
DOC = "camel_catalog_component_doc"
MAVEN = "camel_catalog_component_maven"


def bind(folder, version):
    (folder / CONFIG).parent.mkdir(parents=True, exist_ok=True)
    (folder / CONFIG).write_text(f"project.camelVersion={version}\n")
    return folder


def version_of(client, **arguments):
    return client.call(MAVEN, component="kafka", **arguments)["binding"]["camelVersion"]


@pytest.mark.parametrize("mode", MODES)
def test_it_answers_for_the_clients_roots_and_follows_the_project(tmp_path, mode):
    project, other = bind(tmp_path / "é app", "4.22.3"), bind(tmp_path / "other", "4.18.1")
    with serving("camel", cwd=tmp_path, mode=mode, roots=[project, other]) as client:
        listed = client.tools()
        assert list(listed) == [tool.name for tool in tools(Server.CAMEL)]
        assert all(t.annotations.read_only_hint and t.output_schema for t in listed.values())

        assert client.call(MAVEN, component="ai-tool")["status"] == "VERIFIED"
        assert version_of(client, path=str(other)) == "4.18.1"
        for version, status in (("4.18.1", "NOT_FOUND"), ("4.99.0", "UNVERIFIED")):
            bind(project, version)
            assert client.call(MAVEN, component="ai-tool")["status"] == status

        assert "'component' is required" in client.refusal(MAVEN, component="")
        assert "outside the project" in client.refusal(MAVEN, component="a", path=str(tmp_path))


def test_flags_outrank_roots_and_the_allow_list_is_enforced(tmp_path):
    project, other = bind(tmp_path / "app", "4.18.1"), bind(tmp_path / "other", "4.22.3")
    with serving(
        "camel", "--project", project, "--tools", MAVEN, cwd=other, roots=[other]
    ) as client:
        assert list(client.tools()) == [MAVEN]
        assert version_of(client) == "4.18.1"
        assert "unknown tool" in client.refusal("camel_catalog_eips")


def test_claude_codes_variable_outranks_the_working_directory(tmp_path):
    env = {"CLAUDE_PROJECT_DIR": str(bind(tmp_path / "app", "4.18.1"))}
    with serving("camel", cwd=bind(tmp_path, "4.22.3"), env=env, roots=[]) as client:
        assert version_of(client) == "4.18.1"


def test_an_empty_list_allows_nothing(tmp_path):
    with serving("camel", "--tags", "", cwd=tmp_path) as client:
        assert client.tools() == {}
        assert "unknown tool" in client.refusal(MAVEN, component="kafka")


@pytest.mark.parametrize("flags", [("--tools", "camel_catalog_eipz"), ("--tags", "katalog")])
def test_an_unknown_name_stops_the_start(kit, flags):
    run = kit("serve", "camel", *flags)

    assert (run.returncode, run.stdout) == (2, "")
    assert f"'{flags[1]}' (did you mean" in run.stderr


def test_a_cache_deleted_under_it_changes_no_answer(tmp_path):
    cache = tmp_path / "cache"
    project = bind(tmp_path / "app", "4.22.3")
    with serving("camel", cwd=project, env={"KIT_CACHE_DIR": str(cache)}) as client:
        before = client.call(MAVEN, component="kafka")
        shutil.rmtree(cache, ignore_errors=True)

        assert client.call(MAVEN, component="kafka") == before
        assert client.call(MAVEN, component="smtp")["artifactId"] == "camel-mail"


def test_eight_siblings_share_a_cold_cache(tmp_path):
    project = bind(tmp_path / "app", "4.22.3")

    def ask(_):
        with serving(
            "camel", cwd=project, env={"KIT_CACHE_DIR": str(tmp_path / "cache")}
        ) as client:
            return client.call(MAVEN, component="kafka")

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(ask, range(8)))

    assert answers[0]["status"] == "VERIFIED" and answers == answers[:1] * 8


class Wire:
    def __init__(self, process):
        self.process = process

    def send(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def request(self, method, number=None, **params):
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        self.send(json.dumps(message | ({"id": number} if number else {})).encode())

    def reply(self, number):
        """Every line on the way must be the protocol's too."""
        while (message := json.loads(self.process.stdout.readline())).get("id") != number:
            assert message["jsonrpc"] == "2.0"
        return message


@contextmanager
def initialized(cwd, env):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [*KIT, "serve", "camel"], cwd=cwd, env=os.environ | env, **pipes
    ) as server:
        try:
            wire = Wire(server)
            client = {"capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
            wire.request("initialize", 1, protocolVersion="2025-06-18", **client)
            assert wire.reply(1)["result"]["serverInfo"]["version"] == __version__
            wire.request("notifications/initialized")
            yield wire
        finally:
            server.kill()


def test_it_survives_malformed_requests(tmp_path):
    with initialized(bind(tmp_path, "4.22.3"), {"LC_ALL": "C"}) as wire:
        for line in (b"", b"not json", b"\xff\xfe", b"[]", b'{"id": 2}', b"[" * 100_000):
            wire.send(line)
        wire.request("tools/call", 3, name=MAVEN, arguments={"component": "\ud800"})
        wire.request("no/such", 4)
        assert "error" in wire.reply(4)
        wire.request("tools/call", 5, name=MAVEN, arguments=[1])
        assert "error" in wire.reply(5)
        wire.request("tools/call", 6, name=MAVEN)
        assert wire.reply(6)["result"]["isError"]

        wire.request("tools/call", 7, name=MAVEN, arguments={"component": "kafká"})
        assert wire.reply(7)["result"]["structuredContent"]["candidates"][0] == "kafka"


def test_it_reads_on_while_the_client_does_not(tmp_path):
    with initialized(bind(tmp_path, "4.22.3"), {}) as wire:
        # Both the requests and their answers are several times what a pipe holds.
        numbers = range(2, 22)
        arguments = {"component": "kafka" + " " * 100_000}
        for number in numbers:
            wire.request("tools/call", number, name=DOC, arguments=arguments)

        replies = [json.loads(wire.process.stdout.readline()) for _ in numbers]
        assert sorted(reply["id"] for reply in replies) == list(numbers)
        assert {reply["result"]["structuredContent"]["name"] for reply in replies} == {"kafka"}


@pytest.mark.skipif(sys.platform == "win32", reason="a socket can't be stdin there")
def test_it_serves_on_a_socket_and_into_a_file(tmp_path):
    ping = b'{"jsonrpc": "2.0", "id": "\xc3\xa9", "method": "ping"}\r\n'
    pong = {"jsonrpc": "2.0", "id": "é", "result": {}}
    log = tmp_path / "log"

    ours, theirs = socket.socketpair()
    with subprocess.Popen([*KIT, "serve"], cwd=tmp_path, stdin=theirs, stdout=theirs) as server:
        with theirs, ours, ours.makefile("rb") as replies:
            ours.settimeout(60)
            ours.sendall(ping)
            assert json.loads(replies.readline()) == pong
        assert server.wait(timeout=20) == 0

    with (
        log.open("wb") as file,
        subprocess.Popen(
            [*KIT, "serve"], cwd=tmp_path, stdin=subprocess.PIPE, stdout=file
        ) as server,
    ):
        Wire(server).send(ping.rstrip())
        while not log.read_bytes() and server.poll() is None:
            time.sleep(0.05)
    assert json.loads(log.read_bytes()) == pong


def test_it_refuses_another_servers_tool_and_a_misspelt_one(tmp_path):
    with initialized(bind(tmp_path, "4.22.3"), {}) as wire:
        wire.request("tools/call", 2, name="camel_docs_search", arguments={"query": "kafka"})
        assert "unknown tool" in wire.reply(2)["result"]["content"][0]["text"]
        wire.request("tools/call", 3, name=MAVEN[:-1], arguments={})
        assert f"did you mean {MAVEN}" in wire.reply(3)["result"]["content"][0]["text"]


def test_a_download_blocks_neither_requests_nor_the_exit(write, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent_repository:
        silent_repository.settimeout(60)
        url = f"http://127.0.0.1:{silent_repository.getsockname()[1]}"
        mirror = f"<mirror><id>m</id><mirrorOf>*</mirrorOf><url>{url}</url></mirror>"
        home = str(write({".m2/settings.xml": f"<settings><mirrors>{mirror}</mirrors></settings>"}))
        env = {"KIT_OFFLINE": "0", "KIT_REPOS": url, "HOME": home, "USERPROFILE": home}

        with (
            initialized(bind(tmp_path / "app", "4.99.0"), env) as wire,
            # Nothing was called yet, so this is the catalog being warmed.
            silent_repository.accept()[0] as download,
        ):
            assert b"camel-catalog-4.99.0" in download.recv(4096)

            wire.request("tools/call", 2, name=MAVEN, arguments={"component": "kafka"})
            wire.request("tools/call", 3, name=MAVEN, arguments={"component": "kafka"})
            wire.request("notifications/cancelled", requestId=2)
            wire.request("ping", 4)
            assert wire.reply(4)["result"] == {}

            wire.process.stdin.close()
            assert wire.process.wait(timeout=20) == 0


@pytest.mark.parametrize(
    ("flags", "cause"), [(("--port", "9000"), "need --http"), (("--repos", "nope"), "'nope'")]
)
def test_a_flag_that_cannot_work_stops_the_start(kit, flags, cause):
    done = kit("serve", "camel", *flags)
    assert done.returncode == 2
    assert cause in done.stderr
