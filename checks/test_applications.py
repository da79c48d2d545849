"""Each small application gives what its expect.json says, with the class path of its own build."""

import json
from pathlib import Path

import pytest

from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications
from kit.validation.report import Level
from kit.validation.runner import validate

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "cases" / "applications"
CASES = {it.parent.name: json.loads(it.read_text()) for it in sorted(FOLDER.glob("*/expect.json"))}

ERRORS, PASSES = ("error", "unread"), ("clean", "no-error")


def cases(names):
    return pytest.mark.parametrize("name", list(names))


@pytest.fixture(scope="module")
def findings_of():
    repositories = Repositories()

    def run(name):
        applications = find_applications([FOLDER / name], BindingRequest(), repositories)
        report = validate(applications, repositories, FOLDER / name)
        assert report.summary.files and report.coverage.is_complete, report.coverage
        return [each for each in report.findings if each.level is not Level.UNVERIFIED]

    return run


def levels_at_the_mistake(findings, case):
    return {
        finding.level
        for finding in findings
        for place in (finding, *finding.related)
        if place.file == case["file"] and case.get("line") in (place.line, None)
    }


def described(findings):
    return "\n".join(
        f"{it.file}:{it.line}: {it.level}: {it.message} [{it.rule}]" for it in findings
    )


def test_the_cases_are_there(shared):
    assert len(CASES) >= 80
    assert {case["expect"] for case in CASES.values()} <= {*ERRORS, "warning", *PASSES}


@cases(name for name, case in CASES.items() if case["expect"] == "error")
def test_a_mistake_that_fails_is_an_error(name, findings_of):
    findings = findings_of(name)
    assert Level.ERROR in levels_at_the_mistake(findings, CASES[name]), described(findings)


def test_the_mistake_in_a_groovy_builder_is_an_error(findings_of):
    findings = findings_of("groovy-routes-not-mentioned")
    assert [it.file for it in findings if it.level is Level.ERROR and it.file.endswith(".groovy")]


@cases(name for name, case in CASES.items() if case["expect"] == "warning")
def test_any_other_mistake_is_at_least_a_warning(name, findings_of):
    findings = findings_of(name)
    assert levels_at_the_mistake(findings, CASES[name]), described(findings)


@cases(name for name, case in CASES.items() if case["expect"] in PASSES)
def test_an_application_that_works_passes(name, findings_of):
    findings = findings_of(name)
    assert Level.ERROR not in {each.level for each in findings}, described(findings)
    if CASES[name]["expect"] == "clean":
        assert not findings, described(findings)
