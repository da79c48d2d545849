"""No command or tool quotes or writes a file outside the repository."""

import pytest

from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications
from kit.project.layout import workspace_of
from kit.project.project import Project
from tests.links import link
from tests.maven_machine import pom

CONFIG = ".camel-kit/config.properties"
GRADLE = 'dependencies { implementation "org.apache.camel:camel-main:$v" }'
CHILD = pom(parent="com.acme:parent:1", uses=["org.apache.camel:camel-main:${v}"])
PARENT = pom("com.acme:parent:1", properties={"v": "4.1.7"})

# The project's files, and the file that gives it a version.
VERSIONED = {
    "gradle.properties": ({"build.gradle": GRADLE}, "v=4.1.7"),
    "versions.gradle": (
        {"build.gradle": f"apply from: 'versions.gradle'\n{GRADLE}"},
        "ext.v = '4.1.7'",
    ),
    "pom.xml": ({}, pom(uses=["org.apache.camel:camel-main:4.1.7"])),
    ".mvn/maven.config": ({"pom.xml": CHILD}, "-Dv=4.1.7"),
    "application.properties": ({}, "camel.jbang.camelVersion=4.1.7"),
    "R.java": ({}, "//DEPS org.apache.camel:camel-bom:4.1.7@pom"),
    CONFIG: ({}, "project.camelVersion=4.1.7"),
}


@pytest.mark.parametrize("name", VERSIONED)
@pytest.mark.parametrize("place", ["repo/.store", "outside"])
def test_a_version_comes_through_a_link_only_from_the_repository(write, application, name, place):
    files, content = VERSIONED[name]
    top = write({f"repo/app/{each}": text for each, text in files.items()})
    write({"repo/.git/HEAD": "", f"{place}/file": content})
    (top / "repo/app" / name).parent.mkdir(parents=True, exist_ok=True)
    link(top / "repo/app" / name, top / place / "file")

    try:
        answer = str(application({}, "repo/app").binding)
    except UsageError as error:
        answer = str(error)
    assert ("4.1.7" in answer) == (place != "outside")


@pytest.mark.parametrize(
    "files",
    [
        {"repo/pom.xml": CHILD, "pom.xml": PARENT},
        {"repo/build.gradle": f"apply from: '../v.gradle'\n{GRADLE}", "v.gradle": "ext.v='4.1.7'"},
    ],
)
def test_a_build_names_no_file_above_the_repository(bound, files):
    above = {"settings.gradle": "include 'repo'"} if "v.gradle" in files else {}
    assert bound(files | above, "repo") == "main 4.1.7 build"
    assert bound({"repo/.git/HEAD": ""}, "repo") == "main None build"


@pytest.mark.parametrize(
    ("marks", "repository"),
    [
        ([], "a/b/c"),
        (["a/b/application.properties"], "a/b"),
        (["a/settings.gradle", "a/b/c/build.gradle"], "a"),
        (["a/.camel-kit/config.properties", "a/b/pom.xml"], "a"),
        (["a/pom.xml", "a/b/.git"], "a/b"),
        (["a/.git/HEAD", "a/b/pom.xml"], "a"),
    ],
)
def test_the_repository_is_gits_or_else_the_highest_marked_folder(write, marks, repository):
    top = write(dict.fromkeys([*marks, "a/b/c/r.yaml"], ""))
    assert workspace_of(top / "a/b/c").root == top / repository


@pytest.fixture
def linking(write):
    names = ["repo/.git/HEAD", "repo/pom.xml", "repo/src/main/a.yaml", "repo/src/test/t.yaml"]
    top = write(dict.fromkeys([*names, "out/r.yaml", "out/pom.xml"], "") | {"ignore": "*"})
    for folder in ("main", "test"):
        link(top / "repo/src" / folder / "r.yaml", top / "out/r.yaml")
        link(top / "repo/src" / folder / "more", top / "out")
    link(top / "repo/.gitignore", top / "ignore")
    return top / "repo"


def test_links_that_leave_are_unread_and_hide_nothing(linking):
    [found] = find_applications([linking], BindingRequest(), Repositories())

    assert [file.path.name for file in found.files] == ["a.yaml", "t.yaml"]
    assert {each.path for each in found.unread} == {
        linking / "src/main/more",
        linking / "src/main/r.yaml",
    }


def test_a_server_in_one_module_binds_as_the_command_does(write):
    top = write({".git/HEAD": "", "pom.xml": PARENT, "m/pom.xml": CHILD, "m/a.yaml": ""})
    link(top / "m/b.yaml", write({"other/b.yaml": ""}) / "other/b.yaml")
    [found] = Project(top / "m", Repositories()).applications(BindingRequest())

    assert found.binding.camel_version == "4.1.7"
    assert [file.path.name for file in found.files] == ["a.yaml"]
    assert [each.path.name for each in found.unread] == ["b.yaml"]


def test_mocks_are_not_written_through_a_link(write, kit):
    contract = """
        openapi: 3.0.3
        info: {title: a, version: "1"}
        paths:
          /pets:
            get:
              operationId: pets
              responses:
                "200": {description: a, content: {application/json: {example: [1]}}}
        """
    top = write({"repo/.git/HEAD": "", "repo/api.yaml": contract, "out/kept": ""})
    link(top / "repo/camel-mock", top / "out")
    run = kit("scaffold", "mocks", "api.yaml", cwd=top / "repo")

    assert (run.returncode, "out of the repository" in run.stderr) == (2, True)
    assert [file.name for file in (top / "out").iterdir()] == ["kept"]
