"""Real Camel fails what the tests call an error, and treats each mistake unlike its mended twin."""

import json
import os

import pytest

from checks.judge.applications.run import judge
from checks.judge.applications.steps import experiment
from tests.marked_projects import report_of
from tests.validation.pitfalls.applications import APPLICATIONS, spring
from tests.validation.pitfalls.case import IMPORTS, version
from tests.validation.pitfalls.cases import ARTIFACTS, CASES

FAILED = ("start", "message")


@pytest.fixture(scope="module")
def verdicts():
    shared, blocks, files = [], [], {}
    for number, (name, case) in enumerate(CASES.items()):
        for is_right in (False, True):
            # Each version gets its own copy of the case's classes.
            holder = f"Holder{number}{is_right}"
            classes, code = (version(it, is_right) for it in (case.classes, case.code))
            shared.append(
                f"public static class {holder} extends RouteBuilder {{ {classes}"
                f" public void configure() throws Exception {{ {code} }} }}"
            )
            blocks.append(f"#### {name} {is_right} {json.dumps(case.trial)}")
            blocks.append(f"var routes = new {holder}(); getContext().addRoutes(routes);")
            blocks.append("getContext().addTemplatedRoutes(routes);")
            for path, text in case.files.items():
                files[version(path, is_right)] = version(text, is_right)
    return experiment("\n".join((IMPORTS, *shared, *blocks)), ARTIFACTS, resources=files)


@pytest.mark.parametrize("name", CASES)
def test_camel_agrees(name, verdicts):
    wrong, right = verdicts[f"{name} False"], verdicts[f"{name} True"]
    assert right.outcome not in (*FAILED, "environment"), right.causes
    if CASES[name].level == "error":
        assert wrong.outcome in FAILED, wrong.observed
    else:
        assert wrong.outcome in FAILED or wrong.observed != right.observed, wrong.observed


def written(folder, files):
    trial = {"entry": "direct:in", "observe": "reply", "messages": [{"body": "x"}]}
    for path, text in (files | {"expect.json": json.dumps({"trial": trial})}).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder


def test_spring_boot_needs_a_jdbc_driver(tmp_path):
    application = spring("", "", '.to("sql:select 1")')
    libraries = (
        "org.apache.camel.springboot:camel-sql-starter",
        "org.springframework.boot:spring-boot-starter-jdbc:4.1.1",
    )
    lacking = written(tmp_path / "lacking", application.files(True, *libraries))
    whole = written(tmp_path / "whole", application.files(True, *libraries, ARTIFACTS[-1]))

    assert [each.outcome in FAILED for each in judge([lacking, whole])] == [True, False]
    reports = (report_of(each, version=None) for each in (lacking, whole))
    errors = [[it.rule for it in each.findings if it.level == "error"] for each in reports]
    assert errors == [["missing-dependency"], []]


def test_the_frameworks_agree(tmp_path):
    """Each start takes seconds, so only `ALL_WIRINGS=1` tries every application and its twin."""
    is_whole = "ALL_WIRINGS" in os.environ
    names = APPLICATIONS if is_whole else ("no component", "made with new", "unused class")
    runs = [(name, is_right) for name in names for is_right in (False, True)[: 1 + is_whole]]

    folders = [
        written(tmp_path / f"application{number}", APPLICATIONS[name].files(is_right))
        for number, (name, is_right) in enumerate(runs)
    ]

    outcomes = {run: each.outcome for run, each in zip(runs, judge(folders), strict=True)}
    expected = {False: FAILED, True: ("started", "works")}
    assert {run: it for run, it in outcomes.items() if it not in expected[run[1]]} == {}
