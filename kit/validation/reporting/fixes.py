"""Applies the fixes that findings carry, or shows them as a diff."""

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from kit.files import write_atomically
from kit.plain_text import one_line
from kit.validation.report import ReportedFinding


def apply_fixes(findings: Iterable[ReportedFinding], base: Path) -> int:
    """Changes only the fixed words, and returns how many it changed."""
    applied = 0
    for file, fixable in _by_file(findings):
        path = (base / file).resolve()
        # Decoded so that every byte comes back as it was, whatever the file's encoding.
        text = path.read_bytes().decode("utf-8", "surrogateescape")
        starts = [int(text.startswith("\ufeff"))]
        starts += [line_end.end() for line_end in re.finditer("\r\n|\r|\n", text)]

        pieces: list[str] = []
        done = 0
        for finding in fixable:
            if finding.fix is None or finding.line > len(starts):
                continue
            start = starts[finding.line - 1] + finding.column - 1
            if start >= done and text.startswith(finding.fix.old, start):
                pieces += [text[done:start], finding.fix.new]
                done = start + len(finding.fix.old)
                applied += 1

        if pieces:
            write_atomically(
                path, "".join([*pieces, text[done:]]).encode("utf-8", "surrogateescape")
            )
    return applied


def fixes_as_diff(findings: Iterable[ReportedFinding]) -> str:
    """Made from the findings' masked lines and with no context, so that it shows no secret."""
    lines = []
    for file, fixable in _by_file(findings):
        lines += [f"--- a/{one_line(file)}", f"+++ b/{one_line(file)}"]
        for (number, old), on_line in groupby(fixable, _line_of):
            new = old
            for finding in reversed(list(on_line)):
                if finding.fix and finding.excerpt:
                    head, tail = new[: finding.excerpt.start], new[finding.excerpt.start :]
                    if tail.startswith(finding.fix.old):
                        new = head + finding.fix.new + tail[len(finding.fix.old) :]
            lines += [f"@@ -{number} +{number} @@", f"-{old}", f"+{new}"]
    return "".join(f"{line}\n" for line in lines)


def _line_of(finding: ReportedFinding) -> tuple[int, str]:
    return finding.line, finding.excerpt.text if finding.excerpt else ""


def _by_file(findings: Iterable[ReportedFinding]) -> list[tuple[str, list[ReportedFinding]]]:
    fixable = [finding for finding in findings if finding.fix]
    fixable.sort(key=lambda finding: (finding.file, finding.line, finding.column))
    return [(file, list(group)) for file, group in groupby(fixable, lambda finding: finding.file)]
