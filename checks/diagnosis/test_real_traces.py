"""Diagnoses the traces that real Camel prints for the broken projects."""

import json

import pytest

from checks.diagnosis.broken_projects import HELD_BACK, TUNED
from checks.diagnosis.everyday_mistakes import EVERYDAY_MISTAKES
from checks.diagnosis.logs import FORMS
from checks.diagnosis.refused_settings import REFUSED_SETTINGS
from checks.judge.driver import judge_files, write_project
from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.tools import registry
from kit.tools.results import as_json

VERSION = "4.22.3"


@pytest.mark.parametrize(
    ("projects", "misses"),
    [(TUNED + REFUSED_SETTINGS, 0), (HELD_BACK, 3), (EVERYDAY_MISTAKES, 2)],
    ids=["tuned", "held back", "first try"],
)
def test_causes_and_lines_in_every_form_of_log(tmp_path, projects, misses):
    verdicts = judge_files([each.files for each in projects], VERSION, trace=True)
    assert len(projects) >= 30
    assert [
        it.marked for it, verdict in zip(projects, verdicts, strict=True) if verdict.accepted
    ] == []

    repositories = Repositories()
    wrong = {form: [] for form in FORMS}
    for number, (project, verdict) in enumerate(zip(projects, verdicts, strict=True)):
        write_project(tmp_path / str(number), project.files)
        opened = Project(tmp_path / str(number), repositories)
        for form, dressed in FORMS.items():
            arguments = {"error": dressed(verdict.trace), "camelVersion": VERSION}
            result = as_json(registry.call("camel_error_diagnose", arguments, opened))
            assert "s3cr3t" not in json.dumps(result)
            if not is_right(result, project):
                wrong[form].append((project.cause, project.subject, result.get("rootCause")))

    for form, missed in wrong.items():
        print(f"{form}: {len(projects) - len(missed)} of {len(projects)}")
        assert len(missed) <= misses, missed


def is_right(result, project):
    cause = result.get("rootCause", {})
    places = {(each["file"], each["line"]) for each in result.get("locations", ())}
    return (
        cause.get("kind") == project.cause
        and project.subject.lower() in " ".join(cause.values()).lower()
        and bool(places)
        and places <= project.places
    )
