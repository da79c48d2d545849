"""What `kit validate --fix` does to files."""

import os
import signal
import subprocess
import sys

import pytest

from kit.workspace.rewriting import NotWrittenError, rewrite
from kit.workspace.workspace import Workspace
from tests.marked_projects import steps

BOUND = {".camel-kit/config.properties": "project.camelVersion=4.22.3\n", ".git/HEAD": ""}
WRONG, RIGHT = steps("- to: kafak:orders"), steps("- to: kafka:orders")

on_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files and signals")


def test_a_fix_that_leads_to_a_finding_is_left_out(write, kit):
    lines = ["- to: kafak:a?nonsense=1", "- to: log:a?shwAll=maybe", "- to: kafak:b?brokrs=h"]
    below = "- to:\n    uri: kafak:c\n    parameters:\n      nonsense: 1"
    folder = write({**BOUND, "a.camel.yaml": steps(*lines, below)})

    assert kit("validate", "--diff").stdout.count("\n+ ") == 1
    result = kit("validate", "--fix")
    lines[2] = "- to: kafka:b?brokers=h"
    assert (folder / "a.camel.yaml").read_text() == steps(*lines, below)
    assert result.stderr.count("would lead to another finding") == 3
    assert "applied 2 fixes" in result.stderr


def test_a_new_finding_in_a_file_that_was_not_named_counts_too(write, kit):
    properties = "camel.component.kafka.brokrs=h\n"
    route = steps("- to: kafka:a?brokers={{camel.component.kafka.brokrs}}")
    folder = write({**BOUND, "a.camel.yaml": route, "application.properties": properties})
    assert "would lead to" in kit("validate", "--fix", "application.properties").stderr
    assert (folder / "application.properties").read_text() == properties


@on_posix
def test_the_mode_the_owner_and_a_link_are_kept(write, kit):
    folder = write({**BOUND, "shared/route.txt": WRONG})
    target = folder / "shared/route.txt"
    (folder / "a.camel.yaml").symlink_to(target)
    target.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(target, 1234, 5678)
    before = target.stat()

    assert kit("validate", "--fix").returncode == 0
    after = target.stat()
    assert (folder / "a.camel.yaml").is_symlink()
    assert target.read_text() == RIGHT
    assert (after.st_mode, after.st_uid, after.st_gid) == (0o100640, before.st_uid, before.st_gid)


@on_posix
@pytest.mark.parametrize(
    ("protect", "reason"),
    [
        (lambda file: file.chmod(0o444), "it is read-only"),
        (lambda file: file.parent.chmod(0o555), "its folder is read-only"),
        (lambda file: os.link(file, file.with_name("copy.txt")), "it has other hard links"),
    ],
)
def test_a_protected_file_is_left_alone_and_others_are_fixed(write, kit, protect, reason):
    folder = write({**BOUND, "kept/a.camel.yaml": WRONG, "b.camel.yaml": WRONG})
    protect(folder / "kept/a.camel.yaml")
    result = kit("validate", "--fix")
    (folder / "kept").chmod(0o755)

    assert f"did not fix kept/a.camel.yaml, because {reason}" in result.stderr
    assert result.returncode == 1
    assert (folder / "kept/a.camel.yaml").read_text() == WRONG
    assert (folder / "b.camel.yaml").read_text() == RIGHT


def opened(folder):
    folder.mkdir()
    (folder / "a.yaml").write_text("old")
    workspace = Workspace(folder)
    return workspace, workspace.read(folder / "a.yaml")


def test_a_file_that_changed_since_it_was_read_is_not_overwritten(tmp_path):
    workspace, source = opened(tmp_path / "repository")
    source.path.write_text("edited")
    with pytest.raises(NotWrittenError, match="has changed"):
        rewrite(workspace, source, b"new")
    assert [file.read_text() for file in workspace.root.iterdir()] == ["edited"]


@on_posix
def test_nothing_is_written_outside_the_repository(tmp_path):
    workspace, source = opened(tmp_path / "repository")
    outside = source.path.rename(tmp_path / "outside.yaml")
    source.path.symlink_to(outside)
    with pytest.raises(NotWrittenError, match="outside the repository"):
        rewrite(workspace, source, b"new")
    assert outside.read_text() == "old"


@on_posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGHUP"])
def test_a_signal_leaves_the_old_file_and_no_other(tmp_path, name):
    folder = tmp_path / "repository"
    opened(folder)
    program = f"""
import pathlib, signal, sys
from kit.files import replacing
signal.signal(signal.{name}, signal.SIG_DFL)
with replacing(pathlib.Path(sys.argv[1])) as temporary:
    temporary.write_text("new")
    signal.raise_signal(signal.{name})
"""
    ended = subprocess.run([sys.executable, "-c", program, folder / "a.yaml"], check=False)
    assert ended.returncode == -getattr(signal, name)
    assert [file.read_text() for file in folder.iterdir()] == ["old"]
