"""What an earlier release stored opens whole, and what a later one stored is left alone.

Commit 98807cd wrote the files in the folder of that name. Never edit or regenerate them.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import msgspec
import pytest

from kit.record import NewerFormatError
from kit.tool_calling.memory import Memory

STORED = Path(__file__).with_name("98807cd")
REFUSAL = "has format version 99"


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def setup_file(tmp_path):
    shutil.unpack_archive(STORED / "project.zip", tmp_path)
    return tmp_path / ".camel-kit/setup.json"


def test_an_old_setup_keeps_every_field_and_gains_a_version(kit, setup_file):
    old = json.loads(setup_file.read_text())
    assert kit("init", "--no-fetch").returncode == 0

    new = json.loads(setup_file.read_text())
    assert new | {"tools": old["tools"], "created": old["created"]} == {"version": 1} | old
    assert set(new["created"]) >= set(old["created"])
    assert new["tools"]["camel"] == old["tools"]["camel"]


def test_removal_by_an_old_setup_restores_the_users_files(kit, setup_file, tmp_path):
    assert kit("init", "--remove").returncode == 0
    assert files_in(tmp_path) == {
        ".mcp.json": b'{"mcpServers": {"mine": {"command": "mine"}}}\n',
        "CLAUDE.md": b"# Mine\n",
    }


@pytest.mark.parametrize(
    ("command", "exit_code"),
    [
        ("init --no-fetch", 2),
        ("init --no-fetch --ai cursor --force", 2),
        ("init --no-fetch --template bpmn-agent", 2),
        ("init --remove", 2),
        ("init --remove --ai claude --dry-run", 2),
        ("doctor --offline", 1),
    ],
)
def test_a_newer_setup_is_refused(kit, setup_file, tmp_path, command, exit_code):
    setup_file.write_text('{"agents": {"claude": {"since": 3}}, "version": 99}')
    before = files_in(tmp_path)
    result = kit(*command.split())

    assert result.returncode == exit_code and REFUSAL in result.stdout + result.stderr
    assert files_in(tmp_path) == before


@pytest.fixture
def memory_file(tmp_path):
    return Path(shutil.copy(STORED / "chat.sqlite3", tmp_path))


def execute(file, statement):
    with closing(sqlite3.connect(file)) as database:
        return database.execute(statement).fetchall()


def test_an_old_memory_keeps_every_field_and_gains_a_version(memory_file):
    stored = [json.loads(turn) for (turn,) in execute(memory_file, "SELECT turn FROM turns")]
    with closing(Memory(memory_file, 10)) as memory:
        recalled = msgspec.json.encode(memory.recall("a") + memory.recall("é"))

    assert json.loads(recalled) == stored and len(stored) == 3
    assert execute(memory_file, "PRAGMA user_version") == [(1,)]


@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
def test_a_newer_memory_is_refused(kit, memory_file, tmp_path, journal):
    execute(memory_file, f"PRAGMA journal_mode = {journal}")
    execute(memory_file, "PRAGMA user_version = 99")
    before = files_in(tmp_path), memory_file.stat().st_mtime_ns
    result = kit("chat", "--memory", memory_file, "--base-url", "http://127.0.0.1", "--model", "m")

    assert result.returncode == 2 and REFUSAL in result.stderr
    assert (files_in(tmp_path), memory_file.stat().st_mtime_ns) == before


def test_a_memory_that_is_upgraded_while_it_is_open_is_refused(memory_file):
    with closing(Memory(memory_file, 1)) as memory:
        [turn] = memory.recall("a")
        execute(memory_file, "PRAGMA user_version = 99")
        with pytest.raises(NewerFormatError):
            memory.remember("a", turn)
        with pytest.raises(NewerFormatError):
            memory.recall("a")

    assert execute(memory_file, "SELECT count(*) FROM turns") == [(3,)]


@pytest.fixture
def docs(kit, tmp_path):
    folders = {"KIT_CACHE_DIR": str(tmp_path / "cache"), "HF_HUB_CACHE": str(tmp_path / "none")}
    return lambda *arguments: kit("docs", *arguments, env=folders | {"KIT_OFFLINE": "1"})


def test_an_old_export_is_imported_whole(docs, tmp_path):
    assert docs("import", STORED / "docs.zip").returncode == 0
    assert docs("search", "quokka", "--camel-version", "4.8.0").stdout.startswith("1. Quokka")
    assert docs("export", "again.zip").returncode == 0

    with ZipFile(STORED / "docs.zip") as old, ZipFile(tmp_path / "again.zip") as new:
        assert all(new.read(name) == old.read(name) for name in old.namelist())
        assert json.loads(new.read("export.json")) == {"version": 1}


@pytest.mark.parametrize("command", ["import", "export"])
def test_a_newer_export_is_refused(docs, tmp_path, command):
    docs("import", STORED / "docs.zip")
    with ZipFile(tmp_path / "newer.zip", "w") as archive:
        archive.writestr("export.json", '{"version": 99}')
    before = files_in(tmp_path)
    result = docs(command, "newer.zip")

    assert result.returncode == 2 and REFUSAL in result.stderr
    assert files_in(tmp_path) == before
