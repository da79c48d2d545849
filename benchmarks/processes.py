"""Runs a command or an MCP server on stdio, and measures it from outside."""

import json
import subprocess
import sys
import time
from itertools import count
from typing import NamedTuple

import psutil

KIT = [sys.executable, "-P", "-m", "kit"]

HANDSHAKE = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "benchmark", "version": "1"},
}


def seconds_of(command: list[str], cwd: object, input: bytes = b"") -> float:
    start = time.perf_counter()
    finished = subprocess.run(command, cwd=cwd, input=input, capture_output=True)
    seconds = time.perf_counter() - start
    # A real project has findings or gaps, which are exit 1 or 3. A crash prints no report.
    has_failed = finished.returncode and not finished.stdout
    if has_failed or finished.returncode not in (0, 1, 3) or b"not checked" in finished.stderr:
        raise RuntimeError(f"{command} exited with {finished.returncode}: {finished.stderr[-500:]}")
    return seconds


def megabytes_of(command: list[str], cwd: object) -> float:
    """The peak of the process and its children together, with shared pages counted once.

    Sampling slows the process down, so time is measured in runs of its own.
    """
    peak = 0
    with psutil.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                children = sum(each.memory_full_info().uss for each in process.children())
                peak = max(peak, process.memory_info().rss + children)
            except psutil.Error:
                continue
            time.sleep(0.002)
    return peak / 1e6


class Answer(NamedTuple):
    seconds: float
    result: dict


class Server:
    """Speaks the protocol line by line, so that the figures aren't those of an SDK's client."""

    def __init__(self, command: list[str], cwd: object) -> None:
        self.started = time.perf_counter()
        pipe = subprocess.PIPE
        self.process = psutil.Popen(
            command, cwd=cwd, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        self.numbers = count(1)
        self.request("initialize", **HANDSHAKE)
        self.send("notifications/initialized")

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.stdin.close()
        try:
            self.process.wait(5)
        except psutil.TimeoutExpired:
            self.process.kill()

    def write(self, line: str) -> None:
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()

    def send(self, method: str, number: int | None = None, **params: object) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        self.write(json.dumps(message | ({"id": number} if number else {})))

    def request(self, method: str, **params: object) -> dict:
        self.send(method, number := next(self.numbers), **params)
        while (reply := json.loads(self.process.stdout.readline())).get("id") != number:
            pass
        return reply["result"]

    def call(self, name: str, arguments: dict) -> Answer:
        start = time.perf_counter()
        result = self.request("tools/call", name=name, arguments=arguments)
        return Answer(time.perf_counter() - start, result)

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6
