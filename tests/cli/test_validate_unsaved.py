"""`kit validate -` and `kit validate --watch`."""

import json
import subprocess
import sys
import threading

import pytest

BOUND = {".camel-kit/config.properties": "project.camelVersion=4.22.3\n"}
CONSUMER = '- from: {uri: "direct:audit", steps: [log: audit]}\n'
SENDER = '- from: {uri: "timer:tick?perod=5", steps: [to: "direct:audit"]}\n'


@pytest.mark.parametrize("name", ["saved.camel.yaml", "new.camel.yaml", "new/folder/a.camel.yaml"])
def test_standard_input_is_checked_in_its_application(kit, write, name):
    root = write({**BOUND, "audit.camel.yaml": CONSUMER, "saved.camel.yaml": "[]"})
    done = kit("validate", "-", "--stdin-filename", name, "--format", "json", stdin=SENDER)

    found = [(it["file"], it["rule"]) for it in json.loads(done.stdout)["findings"]]
    assert (done.returncode, found) == (1, [(name, "unknown-option")])
    assert (root / "saved.camel.yaml").read_text() == "[]"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-"], "needs --stdin-filename"),
        (["-", "--stdin-filename", "a.yaml", "--fix"], "- can't be used with --fix"),
        (["--watch", "--write-baseline"], "--watch can't be used with --write-baseline"),
    ],
)
def test_flags_that_cannot_work_together_are_refused(kit, flags, cause):
    done = kit("validate", *flags)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_watching_reports_each_change_and_survives_a_broken_config(write):
    root = write({**BOUND, "audit.camel.yaml": CONSUMER})
    command = [sys.executable, "-m", "kit", "validate", "--watch"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=root, text=True, **streams) as watcher:
        watchdog = threading.Timer(120, watcher.kill)
        watchdog.start()

        def next_report():
            lines = []
            while (line := watcher.stdout.readline()) and "watching for changes" not in line:
                lines.append(line)
            return "".join(lines)

        try:
            assert "0 errors" in next_report()
            write({"new/tick.camel.yaml": SENDER})
            assert "timer has no option 'perod'" in next_report()
            write({".camel-kit/config.properties": "project.runtime=none"})
            assert "project.runtime" in next_report()
            (root / "new/tick.camel.yaml").unlink()
            write(BOUND)
            assert "0 errors" in next_report()
        finally:
            watchdog.cancel()
            watcher.kill()
