import os
import random
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import pytest

from kit.sources.source import UnreadableError
from kit.workspace import workspace as module
from kit.workspace.workspace import Workspace, query
from tests.links import link

NAMES = ["a", "b", "d", "e", "d/a", "d/b", "e/a", "d/e", "d/e/a"]


@pytest.fixture
def root(write):
    return write({"repo/a": "one", "repo/d/b": "two", "repo-2/a": "secret"}) / "repo"


def test_a_read_is_one_object_until_the_content_changes(root):
    workspace = Workspace(root)
    first = workspace.read(root / "a")

    (root / "a").write_text("one")
    workspace.refresh()
    assert workspace.read(root / "a") is first

    (root / "a").write_text("two")
    assert workspace.read(root / "a") is first
    workspace.refresh()
    assert workspace.read(root / "a").text == "two"


def test_an_unchanged_file_costs_one_system_call(root, monkeypatch):
    monkeypatch.setattr(module, "_CLOCK_TICK_NANOSECONDS", 0)
    workspace = Workspace(root)
    workspace.read(root / "d/b")

    asked, lstat = [], os.lstat
    monkeypatch.setattr(os, "lstat", lambda name: asked.append(name) or lstat(name))
    monkeypatch.delattr(module.Source, "read")
    workspace.refresh()
    workspace.read(root / "d/b"), workspace.find(root / "d/b"), workspace.names_in(root / "d")

    assert asked.count(str(root / "d/b")) == 1
    assert len(asked) == len(set(asked))


@pytest.mark.parametrize("name", ["file", "folder/a", "../repo-2/a", "d/up/../repo-2/a", "chain"])
def test_nothing_outside_the_root_exists(root, name):
    links = {"file": "../repo-2/a", "folder": "../repo-2", "d/up": "..", "chain": "file"}
    for each, target in links.items():
        link(root / each, target)
    workspace, path = Workspace(root), root / name

    assert path.read_text() == "secret"
    assert not workspace.contains(path) and not workspace.is_file(path)
    assert workspace.find(path) is None
    assert workspace.names_in(root / "folder") == ()
    with pytest.raises(UnreadableError):
        workspace.read(path)


def test_a_missing_file_is_outside_if_a_write_would_land_outside(root):
    link(root / "dangling", "../new/file")
    workspace = Workspace(root)

    assert workspace.contains(root / "new/folder/file")
    assert not workspace.contains(root / "dangling")
    assert not workspace.contains(root / "dangling/below")


@pytest.mark.parametrize("name", ["a\0b", "a/b", "x" * 5000, "x/" * 5000, "loop", "loop/a"])
def test_a_path_that_cannot_exist_is_simply_missing(root, name):
    link(root / "loop", "loop")
    workspace = Workspace(root)

    assert (workspace.find(root / name), workspace.names_in(root / name)) == (None, ())
    with pytest.raises(UnreadableError):
        workspace.read(root / name)


def test_the_root_may_itself_be_reached_through_a_link(root):
    link(root.parent / "alias", root)
    assert Workspace(root.parent / "alias").read(root.parent / "alias/d/b").text == "two"


def test_a_buffer_overlays_a_file_or_adds_one(root):
    workspace = Workspace(root)
    assert workspace.names_in(root) == ("a", "d")

    workspace.set_buffer(root / "a", "edited")
    workspace.set_buffer(root / "new", "unsaved")
    assert [workspace.read(root / name).text for name in ("a", "new")] == ["edited", "unsaved"]
    assert workspace.names_in(root) == ("a", "d", "new")

    workspace.set_buffer(root / "a", None)
    workspace.set_buffer(root / "new", None)
    assert (workspace.read(root / "a").text, workspace.names_in(root)) == ("one", ("a", "d"))


@query
def expanded(workspace, name, depth):
    """A file names other files, so what this query reads depends on what it has read."""
    path = workspace.root / name
    try:
        words = workspace.read(path).text.split()
    except UnreadableError:
        return workspace.names_in(path), workspace.contains(path)
    return tuple(expanded(workspace, word, depth - 1) if depth else word for word in words)


def everything(workspace):
    return [expanded(workspace, name, 2) for name in NAMES]


def change(pick, root, workspace, buffers):
    path, other = (root / name for name in pick.sample(NAMES, 2))
    text = " ".join(pick.choices(NAMES, k=2))

    def set_buffer(text):
        buffers[path] = text
        workspace.set_buffer(path, text)

    changes = [
        *[lambda: path.write_text(text)] * 3,
        path.mkdir,
        path.unlink,
        lambda: shutil.rmtree(path),
        lambda: path.rename(other),
        lambda: path.symlink_to(pick.choice([other, root.parent / "repo-2"])),
        lambda: set_buffer(pick.choice([text, None, None, None])),
    ]
    with suppress(OSError):
        pick.choice(changes)()


def from_nothing(root, buffers):
    workspace = Workspace(root)
    for path, text in buffers.items():
        workspace.set_buffer(path, text)
    return everything(workspace)


@pytest.mark.parametrize("trusts_times", [False, True])
def test_any_changes_give_what_a_new_workspace_gives(root, monkeypatch, trusts_times):
    if trusts_times:
        monkeypatch.setattr(module, "_CLOCK_TICK_NANOSECONDS", 0)
    pick, workspace, buffers = random.Random(trusts_times), Workspace(root), {}

    for _ in range(100 if trusts_times else 400):
        time.sleep(0.02 * trusts_times)  # A tick of the file system's clock.
        change(pick, root, workspace, buffers)
        workspace.refresh()
        if pick.random() < 0.7:
            assert everything(workspace) == from_nothing(root, buffers)


def test_threads_that_read_during_changes_leave_nothing_stale(root):
    pick, workspace, buffers = random.Random(2), Workspace(root), {}

    def request():
        workspace.refresh()
        everything(workspace)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as threads:
            for _ in range(60):
                requests = [threads.submit(request) for _ in range(6)]
                for _ in range(3):
                    change(pick, root, workspace, buffers)

                workspace.refresh()
                assert everything(workspace) == from_nothing(root, buffers)
                for each in requests:
                    each.result()
    finally:
        sys.setswitchinterval(interval)


def test_typing_is_seen_in_whichever_file_it_goes_on(tmp_path):
    workspace, random = Workspace(tmp_path), Random(1)
    workspace.queries.lasting_revisions = 10
    texts = {tmp_path / name: "" for name in "abc"}
    for path in texts:
        workspace.set_buffer(path, "")

    path = tmp_path / "a"
    for _ in range(200):
        path = random.choice([path, path, *texts])
        texts[path] = random.choice("xy")
        workspace.set_buffer(path, texts[path])
        if random.random() < 0.7:
            read = workspace.get("all", lambda: [workspace.read(it).text for it in texts])
            assert read == list(texts.values())
