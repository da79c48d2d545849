"""The comparison of findings, on a repository that holds a copy of kit."""

import shutil
import subprocess
import sys
from pathlib import Path

from checks.findings_diff import differences

ROOT = Path(__file__).parents[1]
FINDING = {"file": "a.yaml", "line": 1, "column": 2, "rule": "r", "level": "error", "message": "m"}


def kinds(old, new, ignore_wording=False):
    return [kind for kind, _ in differences(old, new, ignore_wording)]


def test_findings_are_added_removed_and_changed():
    old = [FINDING, FINDING, FINDING | {"line": 2}]
    new = [FINDING | {"line": 2, "level": "warning"}, FINDING, FINDING | {"line": 3}]
    assert kinds({"findings": old}, {"findings": new}) == [
        "removed r (error)",
        "changed r (level)",
        "added r (error)",
    ]


def test_wording_can_be_ignored():
    old = {"findings": [FINDING], "coverage": {"skipped": [{"check": "c", "reason": "a"}]}}
    new = {
        "findings": [FINDING | {"message": "other"}],
        "coverage": {"skipped": [{"check": "c", "reason": "b"}]},
    }
    assert kinds(old, new) == ["coverage", "changed r (message)"]
    assert kinds(old, new, ignore_wording=True) == []
    assert set(kinds({"findings": [FINDING]}, new, ignore_wording=True)) == {"coverage"}


def test_two_crashes_are_not_the_same():
    crash = {"exit code": 1, "no report": "ImportError"}
    assert kinds(crash, crash) == ["no report"]


def test_a_commit_is_compared_with_the_working_tree(tmp_path):
    repository, project = tmp_path / "repository", tmp_path / "projects" / "shop"
    shutil.copytree(ROOT / "kit", repository / "kit", ignore=shutil.ignore_patterns("__pycache__"))
    for arguments in ("init", "add .", "-c user.name=a -c user.email=a@example.org commit -m a"):
        subprocess.run(["git", *arguments.split()], cwd=repository, check=True, capture_output=True)

    (project / ".camel-kit").mkdir(parents=True)
    (project / ".camel-kit/config.properties").write_text("project.camelVersion=4.22.3\n")
    (project / "a.camel.yaml").write_text("- from: {uri: 'timer:a?perod=1', steps: [to: 'log:a']}")

    def compare(commit="HEAD"):
        command = [sys.executable, ROOT / "checks/findings_diff.py", project.parent, commit]
        command += ["--cache", tmp_path / "cache"]
        return subprocess.run(command, cwd=repository, capture_output=True, text=True)

    same = compare()
    assert (same.returncode, same.stdout) == (0, "shop: same\n\nNo differences.\n")
    assert len(list((tmp_path / "cache").glob("*.json"))) == 1

    rules = repository / "kit/validation/rules/unknown_options.py"
    rules.write_text(rules.read_text().replace("Level.ERROR", "Level.WARNING"))
    changed = compare()
    assert changed.returncode == 1
    assert "exit code: 1 -> 0" in changed.stdout
    assert "1  changed unknown-option (level)" in changed.stdout

    assert compare("no-such-commit").returncode == 2
