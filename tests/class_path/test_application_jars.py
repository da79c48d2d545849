"""An application's class path, on a machine with a Maven repository of its own."""

import pytest

from kit.class_path.application_jars import class_path
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications
from tests.class_path.jars import compiled, write_jar
from tests.maven_machine import dependency, install, isolated_home, pom, repository

SOURCE = {"src/main/resources/application.properties": "a=b"}


@pytest.fixture
def home(tmp_path_factory, monkeypatch):
    monkeypatch.delenv("GRADLE_USER_HOME", raising=False)
    return isolated_home(tmp_path_factory, monkeypatch)


def library(home, name, suffix="", **content):
    """Installs `org.lib:NAME:1`, whose jar has the class `NAME.Main`."""
    install(home, f"org.lib:{name}:1", **content)
    folder = home / ".m2" / "repository" / Coordinate("org.lib", name, "1").folder
    files = {f"{name}/Main.class": compiled(f"{name}.Main")}
    return write_jar(folder / f"{name}-1{suffix}.jar", files)


def application_in(folder):
    repositories = Repositories()
    [application] = find_applications([folder], BindingRequest(), repositories)
    return application, repositories


def test_it_has_transitive_libraries_in_their_scope(home, write):
    library(home, "a", uses=["org.lib:b:1"])
    library(home, "b")
    library(home, "c", "-tests")
    uses = ["org.lib:a:1", dependency("org.lib:c:1", scope="test", type="test-jar")]
    arguments = application_in(write(SOURCE | {"pom.xml": pom(uses=uses)}))
    main, tests = class_path(*arguments), class_path(*arguments, in_tests=True)

    assert (main.reason, tests.reason) == (None, None)
    assert main.find_class("b.Main").name == "b.Main"
    assert not main.has_class("c.Main")
    assert tests.has_class("c.Main")


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda jar: jar.unlink(), "not yet downloaded org.lib:a:1"),
        (lambda jar: jar.write_text("<html>"), "a-1.jar can't be read"),
        (lambda jar: jar.with_suffix(".pom").unlink(), "the POM of org.lib:a:1"),
    ],
)
def test_a_gap_proves_no_absence_until_the_build_fills_it(home, write, spoil, reason):
    spoil(library(home, "a"))
    application, repositories = application_in(
        write(SOURCE | {"pom.xml": pom(uses=["org.lib:a:1"])})
    )
    assert reason in class_path(application, repositories).reason
    assert not class_path(application, repositories).is_complete

    library(home, "a")
    application.workspace.refresh()
    assert class_path(application, repositories).is_complete


def test_a_missing_parent_of_a_library_is_a_gap(home, write):
    library(home, "a", parent="org.lib:parent:1")
    found = class_path(*application_in(write(SOURCE | {"pom.xml": pom(uses=["org.lib:a:1"])})))

    assert found.reason == "org.lib:parent:1 is unavailable"
    assert found.has_class("a.Main")


def test_a_missing_test_library_leaves_the_main_class_path_complete(home, write):
    build = pom(uses=[dependency("org.lib:a:1", scope="test")])
    arguments = application_in(write(SOURCE | {"pom.xml": build}))

    assert class_path(*arguments).is_complete
    assert not class_path(*arguments, in_tests=True).is_complete


def test_nothing_is_downloaded(home, write, monkeypatch):
    with repository() as server:
        monkeypatch.delenv("KIT_OFFLINE")
        mirror = f"<mirror><id>m</id><mirrorOf>*</mirrorOf><url>{server.url}</url></mirror>"
        (home / ".m2/settings.xml").write_text(f"<settings><mirrors>{mirror}</mirrors></settings>")
        arguments = application_in(write(SOURCE | {"pom.xml": pom(uses=["org.lib:a:1"])}))
        server.requests.clear()

        assert not class_path(*arguments).is_complete
        assert server.requests == []


def test_a_sibling_module_needs_no_jar_and_brings_its_libraries(home, write):
    library(home, "a")
    modules = (
        "<packaging>pom</packaging><modules><module>app</module><module>lib</module></modules>"
    )
    files = {
        "pom.xml": pom("com.acme:top:1", more=modules),
        "lib/pom.xml": pom("com.acme:lib:1", uses=["org.lib:a:1"]),
        "app/pom.xml": pom(uses=["com.acme:lib:1"]),
        "app/application.properties": "a=b",
        ".git/HEAD": "",
    }
    found = class_path(*application_in(write(files) / "app"))

    assert found.reason is None
    assert found.has_class("a.Main")


def test_gradles_cache_is_read(home, write):
    folder = home / ".gradle/caches/modules-2/files-2.1/org.lib/a/1"
    write_jar(folder / "aa" / "a-1.jar", {"a/Main.class": compiled("a.Main")})
    (folder / "bb").mkdir()
    (folder / "bb" / "a-1.pom").write_text(pom("org.lib:a:1"))
    script = "plugins { id 'java' }\ndependencies {\n  implementation 'org.lib:a:1'\n}\n"
    found = class_path(*application_in(write(SOURCE | {"build.gradle": script})))

    assert found.reason is None
    assert found.has_class("a.Main")


@pytest.mark.parametrize("notation", ["files('x.jar')", "fileTree('libs')", "libs.unknown"])
def test_a_gradle_dependency_that_kit_cannot_place_is_a_gap(home, write, notation):
    script = f"plugins {{ id 'java' }}\ndependencies {{\n  implementation {notation}\n}}\n"

    assert not class_path(*application_in(write(SOURCE | {"build.gradle": script}))).is_complete
