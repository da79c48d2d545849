import shutil
import time

import pytest
from msgspec.structs import replace

from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.project import Project
from kit.workspace import workspace
from tests.links import link
from tests.maven_machine import pom


def on(version):
    return pom(uses=[f"org.apache.camel:camel-main:{version}"])


def test_notices_changes_at_once(write, tmp_path):
    project = Project(tmp_path, Repositories())

    def versions(files, path=None):
        write(files)
        project.refresh()
        return [each.camel_version for each in project.bindings(BindingRequest(), path)]

    assert versions({}) == ["4.22.3"]
    assert versions({".camel-kit/other": ""}) == ["4.22.3"]
    assert versions({".camel-kit/config.properties": "project.camelVersion=4.0.0"}) == ["4.0.0"]
    assert versions({"apps/a/pom.xml": on("4.18.1"), "docs/pom.xml": pom()}) == ["4.18.1"]
    assert versions({"apps/a/pom.xml": on("4.18.2")}) == ["4.18.2"]
    assert versions({"apps/b/pom.xml": on("4.18.2")}) == ["4.18.2"]
    assert versions({"apps/c/pom.xml": on("4.14.9")}) == ["4.18.2", "4.14.9"]
    assert versions({}, "apps") == ["4.18.2", "4.14.9"]
    assert versions({}, "apps/c") == versions({}, "apps/c/src/not-yet.yaml") == ["4.14.9"]

    (tmp_path / "apps/c/pom.xml").unlink()
    assert versions({}) == ["4.18.2"]


def test_stays_inside_the_project(write):
    top = write({"project/a.yaml": "", "secret.yaml": ""})
    link(top / "project/link.yaml", top / "secret.yaml")
    project = Project(top / "project", Repositories())

    for path in ("..", "link.yaml", str(top / "secret.yaml"), "a\0b"):
        with pytest.raises(UsageError):
            project.resolve(path)
    [application] = project.applications(BindingRequest())
    assert [file.path.name for file in application.files] == ["a.yaml"]


def comparable(applications):
    return [replace(each, workspace=None) for each in applications]


def relink(path, target):
    path.unlink()
    link(path, target)


CHANGES = {
    "a new file": lambda top: (top / "project/app/src/deep/new.yaml").touch(),
    "a new folder": lambda top: shutil.copytree(top / "project/app/out", top / "project/app/more"),
    "a removed file": lambda top: (top / "project/app/src/deep/a.yaml").unlink(),
    "a new application": lambda top: (top / "project/app/src/deep/pom.xml").write_text(pom()),
    "a module in an output folder": lambda top: (top / "project/app/out/pom.xml").write_text(pom()),
    "an edited build": lambda top: (top / "project/app/pom.xml").write_text(on("4.14.9")),
    "an edited ignore file": lambda top: (top / "project/app/.gitignore").write_text("a.yaml"),
    "an ignore file above": lambda top: (top / ".gitignore").write_text("a.yaml"),
    "a link's new target": lambda top: (top / "project/.later.yaml").touch(),
    "a file made a link": lambda top: relink(top / "project/app/src/deep/a.yaml", top / "s.yaml"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_remembered_listing_follows_the_files(write, monkeypatch, change):
    monkeypatch.setattr(workspace, "_CLOCK_TICK_NANOSECONDS", 0)
    names = ("src/deep/a.yaml", "src/b.yaml", "out/c.yaml", ".gitignore")
    files = {f"project/app/{name}": "" for name in names}
    top = write(files | {"project/app/pom.xml": on("4.18.1"), "s.yaml": "", ".git/HEAD": ""})
    if "link" in change:
        link(top / "project/app/src/link.yaml", top / "project/.later.yaml")

    def listed(project):
        project.refresh()
        return project.applications(BindingRequest(), "app")

    project = Project(top / "project", Repositories())
    first = listed(project)
    assert first[0] is listed(project)[0]

    time.sleep(0.02)  # A tick of the file system's clock.
    CHANGES[change](top)
    fresh = listed(Project(top / "project", Repositories()))
    assert comparable(first) != comparable(listed(project)) == comparable(fresh)
