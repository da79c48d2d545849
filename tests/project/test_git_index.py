"""Real git writes each form of the index."""

import random
import shutil
import subprocess

import pytest

from kit.project.git_index import is_tracked
from kit.project.layout import workspace_of

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

LONG = "/".join(["a-long-folder-name"] * 8)
TRACKED = ["a.yaml", f"{LONG}/b.yaml", "out/é.xml", "out/deep/c.yaml", "z"]


def git(top, *arguments):
    identity = ("-c", "user.name=a", "-c", "user.email=a@example.org")
    subprocess.run(["git", *identity, *arguments], cwd=top, check=True, capture_output=True)


def tracked_among(top, names):
    workspace = workspace_of(top)
    return [name for name in names if is_tracked(workspace, str(top / name))]


@pytest.mark.parametrize("hashing", ["sha1", "sha256"])
@pytest.mark.parametrize(
    "command",
    ["status", "add -N later", "update-index --index-version 4", "update-index --split-index"],
)
def test_every_form_of_the_index(write, hashing, command):
    top = write(dict.fromkeys([*TRACKED, "later", "other/a.yaml", "out/deep/d.yaml"], ""))
    git(top, "init", f"--object-format={hashing}")
    git(top, "add", *TRACKED)
    git(top, *command.split())

    known = [*TRACKED, "out", "out/deep"]
    assert tracked_among(top, [*known, "other", "other/a.yaml", "out/deep/d.yaml", "ou"]) == known


def test_a_linked_work_tree_has_its_own_index(write):
    top = write({"main/a.yaml": ""})
    for command in ("init", "add .", "commit -m a", "worktree add ../tree", "rm a.yaml"):
        git(top / "main", *command.split())

    assert tracked_among(top / "tree", ["a.yaml"]) == ["a.yaml"]
    assert tracked_among(top / "main", ["a.yaml"]) == []


@pytest.mark.parametrize("version", "24")
def test_a_damaged_index_invents_no_file(write, version):
    top = write(dict.fromkeys(TRACKED, ""))
    for command in ("init", "add .", f"update-index --index-version {version}"):
        git(top, *command.split())
    whole, pick = (top / ".git/index").read_bytes(), random.Random(1)

    for _ in range(200):
        at = pick.randrange(len(whole))
        rest = pick.choice([b"", whole[at + 1 :]])
        (top / ".git/index").write_bytes(whole[:at] + pick.randbytes(1) + rest)
        assert tracked_among(top, ["untracked.yaml"]) == []
