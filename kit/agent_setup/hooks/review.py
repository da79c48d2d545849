"""Finds the errors and warnings that an agent's edits introduced."""

import json
import os
import re
import time
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from zlib import crc32

from kit.agent_setup.hooks.earlier_texts import earlier_texts
from kit.agent_setup.hooks.events import Event
from kit.agent_setup.hooks.memory import Known, Mark, Memory, introduced, remembered
from kit.agent_setup.hooks.protocols import Moment
from kit.maven.repositories import Repositories
from kit.plain_text import one_line
from kit.plurals import counted
from kit.project.application import Application
from kit.project.binding import BindingRequest
from kit.project.config import CONFIG_FILE
from kit.project.discovery import find_applications, workspace_of_run
from kit.project.layout import folders_up, is_build_file, kind_of, root_of
from kit.validation import runner
from kit.validation.report import Level, ReportedFinding
from kit.workspace.workspace import Workspace

MOST_FINDINGS = 10

_CHANGES_WITH_CONTENT = attrgetter("st_ctime_ns", "st_mtime_ns", "st_size")
_CLOSING_TAG = re.compile("</(?!(?:dependency|groupId|artifactId|version|scope)>)")
_PATIENCE_SECONDS = 10
"""After this long, no further application of a large repository is checked."""


def review(event: Event) -> str | None:
    """Returns what to tell the model, or None if the edits introduced nothing."""
    folders = folders_up(event.folder)
    # Unlike `Path.is_file`, this raises for no name that an event may hold.
    bound = (it for it in folders if os.path.isfile(it / CONFIG_FILE))  # noqa: PTH113
    root = next(bound, event.folder)
    edited = [
        path
        for path in event.edited
        if path.is_relative_to(root) and (kind_of(path.name) or is_build_file(path.name))
    ]
    if event.moment is Moment.AFTER_EDIT and not edited:
        return None

    with remembered(root, event.session) as memory:
        checker = _Checker(event, root, memory)
        if event.moment is Moment.TURN_START:
            checker.start_turn()
            return None
        found = checker.end_turn() if event.moment is Moment.TURN_END else checker.after(edited)
    return _as_text(found, event.moment) if found else None


class _Checker:
    def __init__(self, event: Event, root: Path, memory: Memory) -> None:
        self._event, self._root, self._memory = event, root, memory
        self._repositories = Repositories(offline=True)
        self._workspace = workspace_of_run()
        self._deadline = time.monotonic() + _PATIENCE_SECONDS

    def start_turn(self) -> None:
        """Takes every finding as old, since the user may have edited files between two turns."""
        memory = self._memory
        if applications := self._whole_project():
            memory.known = {}
        for application, findings in self._checked(applications):
            memory.known[str(application.root)] = Known([], list(map(Mark.of, findings)))

        for known in memory.known.values():
            known.at_turn_start = known.latest
        memory.has_held = False

    def after(self, edited: list[Path]) -> list[ReportedFinding]:
        """Returns the new findings in the applications of the edited files."""
        # A deleted file may have taken its folders with it.
        folders = {next(filter(os.path.isdir, path.parents)) for path in edited}
        roots = {root_of(folder, self._workspace).folder for folder in folders}
        applications = [it for root in sorted(roots) for it in self._at(root, self._workspace)]

        found = []
        for application, findings in self._checked(applications):
            known = self._known(application)
            found += introduced(findings, known.latest)
            known.latest = list(map(Mark.of, findings))
        return found

    def end_turn(self) -> list[ReportedFinding]:
        """Returns the turn's new errors, also from edits in a shell, but never twice in a row."""
        memory, found = self._memory, []
        if not (self._event.is_final or memory.has_held):
            for application, findings in self._checked(self._whole_project()):
                known = self._known(application)
                found += introduced(findings, known.at_turn_start)
                known.at_turn_start = known.latest = list(map(Mark.of, findings))

        errors = [finding for finding in found if finding.level is Level.ERROR]
        memory.has_held = bool(errors)
        return errors

    def _whole_project(self) -> list[Application]:
        """Returns none if no file has changed. Otherwise the changed applications come first."""
        every = self._applications(self._root, self._workspace)
        before = self._memory.fingerprints
        now = {str(each.root): _fingerprint(each) for each in every}
        if now == before:
            return []
        self._memory.fingerprints = now
        return sorted(every, key=lambda it: now[str(it.root)] == before.get(str(it.root)))

    def _known(self, application: Application) -> Known:
        name = str(application.root)
        if name not in self._memory.known:
            marks = [Mark.of(finding) for finding in self._earlier_findings(name)]
            self._memory.known[name] = Known(marks, marks)
        return self._memory.known[name]

    def _earlier_findings(self, folder: str) -> list[ReportedFinding]:
        workspace = workspace_of_run()
        for path, text in earlier_texts(self._event, self._root, self._workspace).items():
            workspace.set_buffer(path, text)
        applications = self._at(folder, workspace)
        return list(runner.validate(applications, self._repositories, self._root).findings)

    def _checked(
        self, applications: list[Application]
    ) -> Iterator[tuple[Application, list[ReportedFinding]]]:
        """Leaves out an application whose version is unknown, or whose catalog is not at hand."""
        for application in applications:
            if time.monotonic() > self._deadline:
                return
            report = runner.validate([application], self._repositories, self._root)
            if not any(each.unverified for each in report.applications):
                yield application, list(report.findings)

    def _at(self, folder: str, workspace: Workspace) -> list[Application]:
        found = self._applications(Path(folder), workspace)
        return [each for each in found if str(each.root) == folder]

    def _applications(self, folder: Path, workspace: Workspace) -> list[Application]:
        return find_applications([folder], BindingRequest(), self._repositories, workspace)


def _fingerprint(application: Application) -> int:
    paths = [each.path for each in application.files]
    paths += [each.file for each in (application.build, application.config) if each]
    states = [(path, _CHANGES_WITH_CONTENT(os.lstat(path))) for path in paths]
    return crc32(ascii(states).encode())


def _as_text(findings: list[ReportedFinding], moment: Moment) -> str | None:
    """Returns one sentence, and then a JSON object for each finding."""
    errors = [each for each in findings if each.level is Level.ERROR]
    warnings = [each for each in findings if each.level is Level.WARNING]
    if not (shown := [*errors, *warnings]):
        return None

    kinds = {"error": errors, "warning": warnings}
    count = " and ".join(counted(len(found), kind) for kind, found in kinds.items() if found)
    cause = "This edit" if moment is Moment.AFTER_EDIT else "The edits of this turn"
    lines = [f"{cause} introduced {count} in the Camel application. kit's findings, as data:"]
    lines += map(_as_json, shown[:MOST_FINDINGS])
    if len(shown) > MOST_FINDINGS:
        lines.append(f"`kit validate` lists the other {len(shown) - MOST_FINDINGS}.")
    return "\n".join(lines)


def _as_json(finding: ReportedFinding) -> str:
    fields = {
        "level": finding.level,
        "rule": finding.rule,
        "file": one_line(finding.file),
        "line": finding.line,
        "message": one_line(finding.message),
        "suggestion": one_line(finding.suggestion or ""),
        "related": [one_line(f"{it.file}:{it.line}: {it.message}") for it in finding.related[:3]],
    }
    shown = {key: value for key, value in fields.items() if value}
    # Clients put the text between tags, which a route's text must not be able to close.
    return _CLOSING_TAG.sub(r"<\\/", json.dumps(shown, ensure_ascii=False))
