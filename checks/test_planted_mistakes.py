import json
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).with_name("planted_mistakes.py")
ROUTE = "- from: {uri: 'timer:a?period=5', steps: [to: 'log:a', to: 'seda:lost']}\n"


def test_only_new_findings_count_and_no_file_changes(tmp_path):
    route = tmp_path / "shop" / "a.camel.yaml"
    route.parent.mkdir()
    route.write_text(ROUTE)
    changes = {"a": ("period", "perod"), "b": ("log:a", "seda:none"), "c": ("- from", "\n- from")}
    lines = (
        json.dumps({"id": name, "project": "shop", "file": route.name, "old": old, "new": new})
        for name, (old, new) in changes.items()
    )
    (tmp_path / "mistakes.jsonl").write_text("\n".join(lines))

    command = [sys.executable, SCRIPT, tmp_path / "mistakes.jsonl"]
    printed = subprocess.run(
        command, capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert [line.split()[1] for line in printed[:3]] == ["error", "warning", "nothing"]
    assert printed[-1] == "Of 3 mistakes, 2 are reported and 1 fail CI."
    assert route.read_text() == ROUTE
