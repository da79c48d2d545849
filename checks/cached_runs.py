"""Edits copies of real projects at random, and compares three ways to check them after each edit.

    python -m checks.cached_runs PROJECT... [--edits 10] [--seed 1]

A running server and a run with the cache must report what a run without it reports. The exit code
is 1 if they don't.
"""

import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path
from random import Random

from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications, workspace_of_run
from kit.project.project import Project
from kit.validation.runner import validate

_WORD_IN_STRING = re.compile(rb'"[^"\n]*?([A-Za-z])[A-Za-z]{3}')


def edit(random: Random, files: list[Path]) -> str:
    """Prefers the files that others are likely to depend on."""
    present = [file for file in files if file.exists()]
    weights = [10 if re.search("Route|Const|Base|application", it.name) else 1 for it in present]
    [file] = random.choices(present, weights)
    data, action = file.read_bytes(), random.choice(["misspell"] * 3 + ["cut", "shift", "delete"])

    if action == "delete":
        file.unlink()
    elif action == "misspell" and (words := list(_WORD_IN_STRING.finditer(data))):
        at = random.choice(words).start(1)
        file.write_bytes(data[:at] + b"q" + data[at + 1 :])
    else:
        lines = data.splitlines(keepends=True) or [b""]
        at = random.randrange(len(lines))
        lines[at] = b"" if action == "cut" else b"\n\n" + lines[at]
        file.write_bytes(b"".join(lines))
    return f"{action} {file.name}"


def agrees(folder: Path, edits: int, random: Random) -> bool:
    repositories, request = Repositories(offline=True), BindingRequest()
    server, reports = Project(folder, repositories), set()
    files = [file.path for each in server.applications(request) for file in each.files]

    def command(uses_cache: bool) -> object:
        workspace = workspace_of_run(uses_cache=uses_cache)
        applications = find_applications([folder], request, repositories, workspace)
        return validate(applications, repositories, folder)

    for _ in range(edits):
        last = [edit(random, files) for _ in range(3)]
        server.refresh()
        served = validate(server.applications(request), repositories, folder)
        expected = command(uses_cache=False)
        for name, report in (("server", served), ("cache", command(uses_cache=True))):
            if report != expected:
                print(f"{folder.name}: the {name} differs after {last}")
                return False
        reports.add(served.findings)

    print(f"{folder.name}: {3 * edits} edits gave {len(reports)} different reports, all agreed")
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--edits", type=int, default=10, help="rounds of three edits")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()

    outcomes = []
    for project in given.projects:
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(project, Path(scratch, project.name), symlinks=True)
            outcomes.append(agrees(copy.resolve(), given.edits, Random(given.seed)))
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
