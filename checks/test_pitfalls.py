"""Real Camel fails what the tests call an error, and treats each mistake unlike its mended twin."""

import json

import pytest

from checks.judge.applications.steps import experiment
from tests.validation.pitfalls.case import IMPORTS
from tests.validation.pitfalls.cases import ARTIFACTS, CASES

FAILED = ("start", "message")


@pytest.fixture(scope="module")
def verdicts():
    shared, blocks, files = [], [], {}
    for number, (name, case) in enumerate(CASES.items()):
        for is_right in (False, True):
            # Each version gets its own copy of the case's classes.
            holder = f"Holder{number}{is_right}"
            classes, code = (case.version(it, is_right) for it in (case.classes, case.code))
            shared.append(
                f"public static class {holder} extends RouteBuilder {{ {classes}"
                f" public void configure() throws Exception {{ {code} }} }}"
            )
            blocks.append(f"#### {name} {is_right} {json.dumps(case.trial)}")
            blocks.append(f"getContext().addRoutes(new {holder}());")
            for path, text in case.files.items():
                files[case.version(path, is_right)] = case.version(text, is_right)
    return experiment("\n".join((IMPORTS, *shared, *blocks)), ARTIFACTS, resources=files)


@pytest.mark.parametrize("name", CASES)
def test_camel_agrees(name, verdicts):
    wrong, right = verdicts[f"{name} False"], verdicts[f"{name} True"]
    assert right.outcome not in (*FAILED, "environment"), right.causes
    if CASES[name].level == "error":
        assert wrong.outcome in FAILED, wrong.observed
    else:
        assert wrong.outcome in FAILED or wrong.observed != right.observed, wrong.observed
