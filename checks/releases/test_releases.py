"""Projects in every DSL, the commands and the tools, on one published release of each Camel 4 line.

The YAML and XML files of the valid projects were loaded by Camel 4.0.0, 4.2.0, 4.4.0 and 4.8.0.
"""

import shutil
from pathlib import Path

import pytest

from kit.maven.repositories import Repositories
from kit.project.binding import binding_request
from kit.project.project import Project
from kit.tools import registry
from kit.tools.results import as_json
from kit.validation.report import Level
from tests.marked_projects import assert_marked, report_of
from tests.tool_calls import ON_THE_CATALOG, PROJECT

HERE = Path(__file__).parent
DSLS = ("yaml", "xml", "spring-xml", "java")

# The catalogs of 4.19 to 4.21 are not available to CI.
RELEASES = [
    *(f"4.{line}.0" for line in range(10)),
    "4.10.2",
    *(f"4.{line}.0" for line in range(11, 18)),
    "4.18.1",
    "4.22.3",
]
RUNTIMES = [
    *(("spring-boot", version) for version in ("4.0.0", "4.4.0", "4.8.0")),
    *(("quarkus", version) for version in ("3.20.0", "3.27.0")),
]

every_release = pytest.mark.parametrize("version", RELEASES)
every_binding = pytest.mark.parametrize(
    ("runtime", "version"), [("main", version) for version in RELEASES] + RUNTIMES
)


@every_binding
@pytest.mark.parametrize("dsl", DSLS)
def test_a_valid_project_has_no_error_and_no_warning(tmp_path, dsl, runtime, version):
    shutil.copytree(HERE / "valid" / dsl, tmp_path, dirs_exist_ok=True)
    assert_marked(tmp_path, version=version, runtime=runtime)

    report = report_of(tmp_path, version, runtime)
    assert report.summary.endpoints >= 4
    if runtime == "main":
        assert [each for each in report.findings if each.level is not Level.UNVERIFIED] == []


@every_release
@pytest.mark.parametrize("dsl", DSLS)
def test_a_broken_project_has_its_marked_errors(tmp_path, dsl, version):
    shutil.copytree(HERE / "broken" / dsl, tmp_path, dirs_exist_ok=True)
    assert len(assert_marked(tmp_path, version=version)) >= 4


@every_binding
def test_every_tool_answers(write, runtime, version):
    project = Project(write(PROJECT), Repositories())
    request = binding_request(runtime, version, None)

    for call in ON_THE_CATALOG:
        if call.server == "camel":
            result = as_json(registry.call(call.tool, call.arguments, project, request))
            assert "internal error" not in str(result), call.tool
            if call.tool.startswith("camel_catalog"):
                assert result["status"] == (call.status or result["status"]), result


@every_release
def test_every_top_level_yaml_entry_is_found(tmp_path, version):
    project = Project(tmp_path, Repositories())
    names = ["beans", "errorHandler", "from", "rest", "restConfiguration", "route", "routeTemplate"]
    arguments = {"items": names, "camelVersion": version}
    assert registry.call("camel_catalog_verify", arguments, project).status == "VERIFIED"


@pytest.mark.parametrize("version", ["4.0.0", "4.4.0", "4.12.0"])
@pytest.mark.parametrize("dsl", DSLS)
@pytest.mark.parametrize("command", ["graph", "evidence", "upgrade --to 4.22.3"])
def test_the_commands_run(write, kit, command, dsl, version):
    folder = write({".camel-kit/config.properties": f"project.camelVersion={version}"})
    shutil.copytree(HERE / "valid" / dsl, folder, dirs_exist_ok=True)
    result = kit(*command.split())

    assert result.returncode in (0, 3), result.stdout + result.stderr
    assert result.stdout
    assert "internal error" not in result.stdout + result.stderr
