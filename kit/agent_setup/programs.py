"""Finds programs on PATH, never one that a repository ships, and asks git what it ignores."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path


def installed_program(name: str, root: Path) -> Path | None:
    """Finds a program on PATH. Returns None if it is missing or is a file of the project."""
    found = shutil.which(name)
    if found is None or not Path(found).is_absolute():
        return None

    # A virtual environment in the project is fine if it is the one that is running.
    folder = Path(os.path.realpath(Path(found).parent))
    is_running = folder == Path(os.path.realpath(sysconfig.get_path("scripts")))
    is_outside = not any(path.is_relative_to(root) for path in (folder, Path(found).resolve()))
    return Path(found) if is_running or is_outside else None


def ignored_by_git(root: Path, names: list[str]) -> list[str]:
    """Returns the files that git ignores. There are none outside a repository, or without git."""
    git = installed_program("git", root)
    if git is None or not names:
        return []

    answer = subprocess.run(
        [git, "-c", "core.fsmonitor=false", "check-ignore", "--stdin", "-z"],
        cwd=root,
        input=b"\0".join(map(os.fsencode, names)),
        capture_output=True,
        check=False,
    )
    return [os.fsdecode(name) for name in answer.stdout.split(b"\0") if name]
