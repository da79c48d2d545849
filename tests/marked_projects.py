"""Checks a small project against the findings that are marked in it.

A comment `error: RULE`, `warning: RULE` or `unverified: RULE` marks its own line, or the next one
if it stands alone. Every error must be marked, and so must every other finding of the rules that
the test is about. The exception is `empty-body`, since most tests start from a timer for brevity.
"""

import re

from kit.maven.repositories import Repositories
from kit.project.binding import binding_request
from kit.project.discovery import find_applications
from kit.validation.report import Level
from kit.validation.runner import validate

MARK = re.compile(r"(?:#|//|<!--) (error|warning|unverified): ([\w-]+)")


def report_of(folder, version="4.22.3", runtime=None, paths=(".",)):
    repositories = Repositories()
    request = binding_request(runtime, version, None)
    applications = find_applications([folder / path for path in paths], request, repositories)
    return validate(applications, repositories, folder)


def assert_marked(folder, rules=(), version="4.22.3", runtime=None):
    """Returns the findings that were compared."""
    marked = []
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        for number, line in enumerate(path.read_text(errors="replace").splitlines(), 1):
            for mark in MARK.finditer(line):
                is_alone = not line[: mark.start()].strip()
                name = path.relative_to(folder).as_posix()
                marked.append((name, number + is_alone, mark[1], mark[2]))

    report = report_of(folder, version, runtime)
    assert report.summary.files > 0
    assert [each.unverified for each in report.applications if each.unverified] == []

    assert [each for each in report.findings if "internal error" in each.message] == []

    watched = {*rules, *(rule for *_, rule in marked)}
    findings = [
        each
        for each in report.findings
        if each.rule in watched or (each.level is Level.ERROR and each.rule != "empty-body")
    ]
    found = [(each.file, each.line, each.level.value, each.rule) for each in findings]
    assert sorted(found) == sorted(marked), "\n".join(map(str, findings))
    return findings


def steps(*lines, consumer="timer:tick"):
    """A YAML route with the given steps."""
    indented = "".join(f"      {line}\n" for text in lines for line in text.split("\n"))
    return f"- from:\n    uri: {consumer}\n    steps:\n{indented}"
