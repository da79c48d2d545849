import subprocess
import sys

import pytest

ECHO = """
import anyio, sys
from kit.servers.pipes import standard_pipes

async def echo():
    with standard_pipes() as (stdin, stdout):
        print("stray", repr(sys.stdin.read()), flush=True)
        async for line in stdin:
            await stdout.write(f"[{line}]")

anyio.run(echo)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="the SDK's own files serve there")
def test_only_the_lines_pass_and_stray_output_goes_to_stderr():
    long = "é" * 200_000
    sent = f"a\n\n{long}\n".encode() + b"\xff unfinished"
    done = subprocess.run([sys.executable, "-c", ECHO], input=sent, capture_output=True, timeout=60)

    assert done.stdout.decode() == f"[a\n][\n][{long}\n][\ufffd unfinished]"
    assert done.stderr == b"stray ''\n"
