"""Applications that work on older releases give the same output on 4.22.3 after `--fix`.

`pytest checks/upgrade/test_applications.py` runs the upgraded applications. With KIT_CHECK_ALL=1 it
also shows that each works on its own release, and no longer does if only its build is upgraded.
"""

import os
import shutil
from pathlib import Path

import pytest

from checks.judge.applications.run import judge, projects_in
from kit.features.upgrade.plan import UpgradePlan
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications

APPLICATIONS = projects_in([Path(__file__).with_name("applications")])


def upgraded(folder, copies):
    copy, repositories = Path(shutil.copytree(folder, copies / folder.name)), Repositories()
    applications = find_applications([copy], BindingRequest(), repositories)
    plan = UpgradePlan(applications, "4.22.3", repositories, copy)
    plan.apply()
    assert plan.report.fixed
    assert [each.message for each in plan.report.findings if each.level == "error"] == []
    return copy


def failures(folders):
    verdicts = zip(folders, judge(folders), strict=True)
    return {
        folder.name: (it.outcome, it.causes) for folder, it in verdicts if it.outcome != "works"
    }


def test_the_upgraded_applications_work(tmp_path):
    assert len(APPLICATIONS) == 5
    assert failures([upgraded(each, tmp_path) for each in APPLICATIONS]) == {}


@pytest.mark.skipif(not os.environ.get("KIT_CHECK_ALL"), reason="it needs the older releases' jars")
def test_they_worked_before_and_need_more_than_a_new_build(tmp_path):
    assert failures(APPLICATIONS) == {}

    copies = [upgraded(each, tmp_path) for each in APPLICATIONS]
    for original, copy in zip(APPLICATIONS, copies, strict=True):
        shutil.copytree(original / "src", copy / "src", dirs_exist_ok=True)
    assert len(failures(copies)) == len(APPLICATIONS)
