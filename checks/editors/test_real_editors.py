"""Neovim and Helix, each with the set-up that docs/editors.md gives."""

import json
import os
import re
import select
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.features.editing.editor import java

ROOT = Path(__file__).parents[2]
PROGRAMS = ROOT / "build" / "editors" / "bin"

# Each file is saved with CRLF, and one has a byte-order mark.
FILES = {
    "orders.camel.yaml": "\ufeff"
    '- from: {uri: "direct:orders", steps: [log: "😀é", to: "log:a?levle=INFO"]}\n',
    "more.camel.xml": '<route>\n<from uri="timer:😀"/><to uri="direct:orders"/>\n</route>\n',
    "Sender.java": java('from("timer:a?period={{period}}").log("😀").to("direct:orders");'),
    "application.properties": "period=5\n",
    ".camel-kit/config.properties": "project.camelVersion=4.22.3\n",
}


def saved(text):
    return text.replace("\n", "\r\n").encode()


@pytest.fixture
def project(write):
    subprocess.run(["bash", Path(__file__).with_name("install")], check=True, timeout=300)
    return write({name: saved(text) for name, text in FILES.items()})


@pytest.fixture
def environment(tmp_path_factory):
    """Keeps the editors from the user's own settings, and lets them find this `kit`."""
    home = str(tmp_path_factory.mktemp("editor"))
    folders = {f"XDG_{name}_HOME": home for name in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))
    return os.environ | folders | {"PATH": path, "TERM": "xterm-256color"}


def documented(language):
    page = (ROOT / "docs" / "editors.md").read_text(encoding="utf-8")
    return re.search(rf"(?s)```{language}\n(.*?)```", page)[1]


FIXED_AND_RENAMED = {
    name: saved(text.replace("levle", "level").replace("direct:orders", "direct:invoice"))
    for name, text in FILES.items()
}


def contents(project):
    """Leaves out a file that is missing, as it is while Helix replaces it."""
    found = {}
    for name in FILES:
        with suppress(FileNotFoundError):
            found[name] = (project / name).read_bytes()
    return found


def test_neovim(project, environment):
    (project / "init.lua").write_text(documented("lua"))
    script = Path(__file__).with_name("session.lua")
    command = [PROGRAMS / "nvim", "--headless", "-u", "init.lua", "-c", f"luafile {script}"]
    subprocess.run(command, cwd=project, env=environment, stdin=subprocess.DEVNULL, timeout=240)

    seen = json.loads((project / "seen.json").read_text())
    assert "failure" not in seen
    assert (seen["underlined"], seen["definition"]) == (["levle"], "orders")
    assert "Camel 4.22.3" in seen["hover"]
    assert "shutdownTimeout" in seen["keys"]
    assert "brokers" in seen["options"]
    assert seen["names"] == ["orders"]
    assert contents(project) == FIXED_AND_RENAMED


class Terminal:
    def __init__(self, descriptor):
        self.descriptor = descriptor

    def press(self, keys, until):
        """Types the keys, and waits until a text is drawn."""
        os.write(self.descriptor, keys.encode())
        text = until.replace(" ", "").encode()
        self.wait(lambda drawn: text in re.sub(rb"\x1b\[[\d;:?]*\w|\s", b"", drawn), until)

    def wait(self, is_done, what):
        """Keeps reading what is drawn, because the editor stops when nobody does."""
        drawn, deadline = b"", time.monotonic() + 60
        while not is_done(drawn):
            assert time.monotonic() < deadline, f"waited for {what!r}, and saw {drawn[-2000:]!r}"
            if select.select([self.descriptor], [], [], 0.2)[0]:
                drawn += os.read(self.descriptor, 2**16)


def test_helix(project, environment):
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    (project / ".helix").mkdir()
    (project / ".helix" / "languages.toml").write_text(documented("toml"))
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(ours, (40, 160))

    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    command = [PROGRAMS / "hx", "orders.camel.yaml"]
    helix = subprocess.Popen(
        command, cwd=project, env=environment, start_new_session=True, **streams
    )
    try:
        screen = Terminal(ours)
        screen.press("", until="●")
        screen.press("]d", until="has no option 'levle'")
        screen.press(" a", until="Replace with 'level'")
        screen.press("\r/evel\r k", until="Camel 4.22.3")
        screen.press("gg/orders\r r", until="rename-to:")
        screen.press("\x15invoice\r", until="invoice")
        screen.press(":write-all\r", until="written")
        # Helix says so after the first file, and saves the others in the background.
        screen.wait(lambda _: contents(project) == FIXED_AND_RENAMED, "the saved files")

        screen.press("gg/level\rc", until="INS")
        screen.press("showA", until="showAllProperties")
    finally:
        helix.kill()
        helix.wait()
        os.close(ours)
        os.close(theirs)
