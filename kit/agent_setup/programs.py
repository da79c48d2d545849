"""Finds and runs the programs of this machine, and never a file of the project."""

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


def git(root: Path, *arguments: str, given: bytes = b"") -> bytes | None:
    """Returns what a git command prints. Returns None if it fails, or if git is not installed."""
    program = installed_program("git", root)
    if program is None:
        return None

    answer = subprocess.run(
        [program, "-c", "core.fsmonitor=false", "--no-optional-locks", *arguments],
        cwd=root,
        input=given,
        capture_output=True,
        check=False,
    )
    return None if answer.returncode else answer.stdout


def listed_names(output: bytes | None) -> list[str]:
    """Returns the file names that git printed with `-z`."""
    return [os.fsdecode(name) for name in (output or b"").split(b"\0") if name]


def ignored_by_git(root: Path, names: list[str]) -> list[str]:
    """Returns the files that git ignores. There are none outside a repository, or without git."""
    given = b"\0".join(map(os.fsencode, names))
    return listed_names(git(root, "check-ignore", "--stdin", "-z", given=given)) if names else []
