"""Applies the fixes that findings carry, or shows them as a diff.

Fixes are first tried in memory. One that leads to a new finding is not applied.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from msgspec.structs import replace

from kit.maven.repositories import Repositories
from kit.plain_text import one_line
from kit.project.application import Application
from kit.project.layout import BUILD_FILES
from kit.sources.source import Source, UnreadableError
from kit.validation.report import Fix, Level, ReportedFinding, shown_path
from kit.validation.runner import validate
from kit.workspace.rewriting import NotWrittenError, check_writable, rewrite
from kit.workspace.workspace import Workspace

_MAX_ROUNDS = 5

_LINE = attrgetter("file", "line")
_FIX = attrgetter("file", "line", "fix")

Findings = list[ReportedFinding]


class FixPlan:
    """The fixes that can be applied without causing a finding. Planning changes no file."""

    def __init__(
        self,
        findings: Iterable[ReportedFinding],
        applications: Sequence[Application],
        repositories: Repositories,
        base: Path,
    ) -> None:
        self.notes: list[str] = []
        """One sentence for each file and each fix that is left unchanged."""

        self.accepted: Findings = []
        self._repositories = repositories
        self._base = base
        # A fix can cause a finding in a file that wasn't asked for.
        self._applications = [replace(it, selected=(*it.selected, it.root)) for it in applications]
        self._files: dict[str, tuple[Workspace, Source]] = {}
        self._texts: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

        fixable = [finding for finding in map(_at_its_fix, findings) if finding.fix]
        self._open({finding.file for finding in fixable})
        if fixable := [finding for finding in fixable if finding.file in self._files]:
            self._before = self._findings_with({})
            self._accept(fixable)

        accepted = set(self.accepted)
        for finding in (it for it in fixable if it not in accepted):
            place = f"{finding.file}:{finding.line}:{finding.column}"
            self.notes.append(f"did not fix {place}, because that would lead to another finding")

    def apply(self) -> int:
        """Writes the files, and returns the number of fixes in those that were written."""
        applied = 0
        for file, text in self._texts.items():
            try:
                rewrite(*self._files[file], text.encode("utf-8", "surrogateescape"))
                applied += self._counts[file]
            except NotWrittenError as error:
                self.notes.append(f"did not fix {file}, because {error}")
        return applied

    def _open(self, files: set[str]) -> None:
        workspaces = {}
        for application in self._applications:
            paths = [file.path for file in application.files]
            paths += [each.file for each in (application.config, application.build) if each]
            for path in paths:
                workspaces[shown_path(path, self._base)] = application.workspace, path

        for file in sorted(files):
            try:
                if file not in workspaces:
                    raise NotWrittenError("it is not a source file of the application")
                workspace, path = workspaces[file]
                check_writable(workspace, path)
                self._files[file] = workspace, workspace.read(path)
            except (NotWrittenError, UnreadableError) as error:
                self.notes.append(f"did not fix {file}, because {error}")

    def _accept(self, candidates: Findings) -> None:
        """Adds to the accepted fixes those of the candidates that lead to no new finding."""
        if not candidates:
            return

        texts, counts, new = self._attempt([*self.accepted, *candidates])
        if not new:
            self.accepted += candidates
            self._texts, self._counts = texts, counts
            return

        # Most new findings are on the line of their cause. Halving finds the other causes.
        lines = {(file, line) for *_, file, line in new}
        others = [finding for finding in candidates if _LINE(finding) not in lines]
        if len(others) < len(candidates):
            self._accept(others)
        elif half := len(candidates) // 2:
            self._accept(candidates[:half])
            self._accept(candidates[half:])

    def _attempt(
        self, fixable: Findings
    ) -> tuple[dict[str, str], Counter[str], Counter[tuple[str, Level, str, int]]]:
        """Returns the fixed texts, the number of fixes in each, and the new findings.

        It takes several rounds, since a corrected scheme can reveal a misspelt option.
        """
        texts: dict[str, str] = {}
        counts: Counter[str] = Counter()
        seen = set(map(_FIX, self._before))
        for _ in range(_MAX_ROUNDS):
            for file, findings in _by_file(fixable):
                # Decoded so that every byte comes back as it was, whatever the file's encoding.
                original = self._files[file][1].data.decode("utf-8", "surrogateescape")
                text, count = _fixed(texts.get(file, original), findings)
                if count:
                    texts[file] = text
                    counts[file] += count

            after = self._findings_with(texts)
            fixable = [it for it in after if it.fix and it.file in texts and _FIX(it) not in seen]
            seen.update(map(_FIX, fixable))
            if not fixable:
                break

        return texts, counts, _new_findings(self._before, after)

    def _findings_with(self, texts: dict[str, str]) -> Findings:
        buffers = [(*self._files[file], text) for file, text in texts.items()]
        try:
            for workspace, source, text in buffers:
                workspace.set_buffer(source.path, text)
            report = validate(self._applications, self._repositories, self._base, lambda *_: None)
        finally:
            for workspace, source, _ in buffers:
                workspace.set_buffer(source.path, None)
        return [finding for finding in report.findings if finding.level is not Level.UNVERIFIED]


def _at_its_fix(finding: ReportedFinding) -> ReportedFinding:
    """Moves a finding whose fix inserts lines to the place of those lines."""
    if (lines := finding.insertion) is None:
        return finding
    return replace(finding, file=lines.file, line=lines.line, column=1, fix=Fix("", lines.text))


def _new_findings(before: Findings, after: Findings) -> Counter[tuple[str, Level, str, int]]:
    """Counts the findings that are new, or that have become errors."""

    def identity(finding: ReportedFinding) -> tuple[str, Level, str, int]:
        # A fix moves the columns of other findings, and their lines only in a build file.
        line = 0 if Path(finding.file).name in BUILD_FILES else finding.line
        return finding.rule, finding.level, finding.file, line

    old, new = Counter(map(identity, before)), Counter(map(identity, after))
    gone = (old - new).elements()
    lowered = Counter((rule, Level.WARNING, file, line) for rule, _, file, line in gone)
    return new - old - lowered


def _fixed(text: str, findings: Findings) -> tuple[str, int]:
    """Returns the text with only the fixed words changed, and the number of changes."""
    starts = [int(text.startswith("\ufeff"))]
    starts += [line_end.end() for line_end in re.finditer("\r\n|\r|\n", text)]

    pieces: list[str] = []
    done = 0
    for finding in findings:
        if finding.fix is None or finding.line > len(starts):
            continue
        start = starts[finding.line - 1] + finding.column - 1
        if start >= done and text.startswith(finding.fix.old, start):
            pieces.append(text[done:start] + finding.fix.new)
            done = start + len(finding.fix.old)
    return "".join([*pieces, text[done:]]), len(pieces)


def fixes_as_diff(findings: Iterable[ReportedFinding]) -> str:
    """Builds the diff from the masked lines, without context lines, so that it shows no secret."""
    lines = []
    for file, fixable in _by_file(findings):
        lines += [f"--- a/{one_line(file)}", f"+++ b/{one_line(file)}"]
        lines += _inserting_hunks([finding for finding in fixable if finding.insertion])
        replacing = (finding for finding in fixable if not finding.insertion)
        for (number, old), on_line in groupby(replacing, _line_of):
            new = old
            for finding in reversed(list(on_line)):
                if finding.fix and finding.excerpt:
                    head, tail = new[: finding.excerpt.start], new[finding.excerpt.start :]
                    if tail.startswith(finding.fix.old):
                        new = head + finding.fix.new + tail[len(finding.fix.old) :]
            lines += [f"@@ -{number} +{number} @@", f"-{old}", f"+{new}"]
    return "".join(f"{line}\n" for line in lines)


def _inserting_hunks(findings: Findings) -> Iterator[str]:
    added = 0
    for number, group in groupby(findings, attrgetter("line")):
        new = "".join(each.insertion.text for each in group if each.insertion).splitlines()
        yield f"@@ -{number - 1},0 +{number + added},{len(new)} @@"
        yield from (f"+{line}" for line in new)
        added += len(new)


def _line_of(finding: ReportedFinding) -> tuple[int, str]:
    return finding.line, finding.excerpt.text if finding.excerpt else ""


def _by_file(findings: Iterable[ReportedFinding]) -> list[tuple[str, list[ReportedFinding]]]:
    fixable = [finding for finding in findings if finding.fix]
    fixable.sort(key=lambda finding: (finding.file, finding.line, finding.column))
    return [(file, list(group)) for file, group in groupby(fixable, lambda finding: finding.file)]
