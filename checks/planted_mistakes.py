"""Scores kit on mistakes that are planted in working applications, one at a time.

Each line of MISTAKES is a JSON object with an `id`, a `project` folder (relative to that file), a
`file` in the project, and the texts `old` and `new`. `old` must occur exactly once in the file.
A mistake's score is the highest level among the findings that it adds. kit runs offline and sees
each mistake as an editor's unsaved text, so no file is changed.
"""

import argparse
import json
import os
from collections import Counter
from functools import cache
from pathlib import Path

from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications
from kit.validation.report import Level, ReportedFinding
from kit.validation.runner import validate
from kit.workspace.workspace import Workspace

SCORES = (Level.ERROR, Level.WARNING, Level.UNVERIFIED)


class Project:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._repositories = Repositories(None, offline=True)
        self._workspace = Workspace(Path(os.devnull))
        self._known = Counter(map(_identity, self._findings()))

    def findings_added_by(self, file: str, old: str, new: str) -> list[ReportedFinding]:
        """Returns the findings that the change adds, the most severe first."""
        path = self._folder / file
        text = path.read_text(encoding="utf-8")
        if text.count(old) != 1:
            raise SystemExit(f"{path} has {old!r} {text.count(old)} times, and not once")

        self._workspace.set_buffer(path, text.replace(old, new))
        findings = self._findings()
        self._workspace.set_buffer(path, None)

        added = Counter(map(_identity, findings)) - self._known
        wanted = (each for each in findings if _identity(each) in added)
        return sorted(wanted, key=lambda each: SCORES.index(each.level))

    def _findings(self) -> tuple[ReportedFinding, ...]:
        folder, repositories = self._folder, self._repositories
        applications = find_applications([folder], BindingRequest(), repositories, self._workspace)
        return validate(applications, repositories, folder).findings


def _identity(finding: ReportedFinding) -> tuple[str, Level, str, str | None]:
    """A mistake can move lines, so they are left out."""
    return finding.rule, finding.level, finding.file, finding.subject


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mistakes", metavar="MISTAKES", type=Path)
    parser.add_argument("ids", metavar="ID", nargs="*", help="score only these mistakes")
    arguments = parser.parse_args()

    project_at, totals = cache(Project), Counter[str]()
    for line in arguments.mistakes.read_text(encoding="utf-8").splitlines():
        mistake = json.loads(line)
        if arguments.ids and mistake["id"] not in arguments.ids:
            continue

        project = project_at((arguments.mistakes.parent / mistake["project"]).resolve())
        added = project.findings_added_by(mistake["file"], mistake["old"], mistake["new"])
        score = added[0].level.value if added else "nothing"
        totals[score] += 1
        print(mistake["id"], score, *(f"{it.message} [{it.rule}]" for it in added[:1]))

    reported, count = totals["error"] + totals["warning"], totals.total()
    print(f"\nOf {count} mistakes, {reported} are reported and {totals['error']} fail CI.")


if __name__ == "__main__":
    main()
