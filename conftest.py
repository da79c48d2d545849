"""Fixtures for both tests/ and checks/."""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import settings

from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories

ROOT = Path(__file__).parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# One cache for the whole suite, apart from the user's own, so each catalog is compiled once.
CACHE = ROOT / "build" / "test-cache"
os.environ["KIT_CACHE_DIR"] = str(CACHE)
os.environ["KIT_OFFLINE"] = "1"
os.environ["KIT_DOCS_BACKGROUND"] = "0"

# A test that has a cache of its own finds the suite's downloads here.
os.environ["KIT_REPOS"] = (CACHE / "artifacts").as_uri()


def pytest_sessionstart(session):
    """Downloads into build/ the artifacts that the user's Maven repository lacks. Needs no JVM."""
    if hasattr(session.config, "workerinput"):
        return

    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("KIT_OFFLINE")
        repositories = Repositories()
        lists = (ROOT / ".ci" / "artifacts" / "catalogs.txt", ROOT / "tests" / "artifacts.txt")
        for line in (line for each in lists for line in each.read_text().split()):
            repositories.fetch(Coordinate(*line.split(":")))


@pytest.fixture
def write(tmp_path):
    """Writes `{relative path: text or bytes}` into a fresh project folder, and returns it."""

    def write_files(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            is_text = isinstance(content, str)
            path.write_bytes(dedent(content).lstrip("\n").encode() if is_text else content)
        return tmp_path

    return write_files


@pytest.fixture
def kit(tmp_path):
    """Runs the real command in its own process, by default in the project folder."""

    def run(*arguments, cwd=tmp_path, env=None, stdin=""):
        return subprocess.run(
            [sys.executable, "-m", "kit", *map(str, arguments)],
            cwd=cwd,
            env=os.environ | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    return run
