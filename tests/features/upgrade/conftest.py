import pytest

from kit.features.upgrade.plan import UpgradePlan
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications


class Upgraded(dict):
    """The text of each file that changed, by its name."""

    @property
    def left(self):
        findings = self.plan.report.findings
        return [(each.rule, each.subject) for each in findings if each.level != "unverified"]


def _sources_for(files):
    """A build with no source file is no application."""
    return (
        {"src/main/java/Empty.java": ""}
        if all("src/" not in it for it in files) and {"pom.xml", "build.gradle"} & files.keys()
        else {}
    )


@pytest.fixture
def fix(write):
    """Writes a project, and upgrades the folder `at` in it."""

    def run(files, current="4.14.9", to="4.22.3", at=".", keeps_defaults=False):
        folder, repositories = (
            write({**files, ".git/HEAD": ""} | _sources_for(files)),
            Repositories(),
        )
        before = {name: (folder / name).read_bytes() for name in files}
        applications = find_applications([folder / at], BindingRequest(None, current), repositories)
        plan = UpgradePlan(applications, to, repositories, folder, keeps_defaults)
        diff = plan.diff()
        assert before == {name: (folder / name).read_bytes() for name in files}
        plan.apply()

        after = {name: (folder / name).read_bytes() for name in files}
        changed = (name for name in files if after[name] != before[name])
        result = Upgraded(
            {name: after[name].decode("utf-8", "surrogateescape") for name in changed}
        )
        result.plan, result.diff = plan, diff
        assert sorted(result) == list(plan.report.changed_files)
        return result

    return run
