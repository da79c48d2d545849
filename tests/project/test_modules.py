import pytest

from kit.maven.repositories import Repositories
from kit.project.modules import all_applications, modules_used_by
from tests.maven_machine import dependency, pom

GIT = {".git/HEAD": ""}


def module(name, *uses, version="1"):
    return {
        f"{name}/pom.xml": pom(f"com.acme:{name.rpartition('/')[2]}:{version}", uses=uses),
        f"{name}/src/main/resources/r.yaml": "",
    }


@pytest.fixture
def used(application, tmp_path):
    def folders(files, folder, **options):
        found = modules_used_by(application(files, folder), Repositories(), **options)
        return [each.root.relative_to(tmp_path).as_posix() for each in found]

    return folders


def test_maven_modules_follow_the_scopes(used):
    def scoped(name, scope):
        return dependency(f"com.acme:{name}:1", scope=scope)

    files = GIT | module("app", "com.acme:a:1", scoped("p", "provided"), scoped("t", "test"))
    files |= module("libs/a", scoped("b", "runtime"), scoped("x", "test"), scoped("y", "provided"))
    files |= module("b", "com.acme:app:1") | module("p") | module("t") | module("x") | module("y")

    assert used(files, "app") == ["b", "libs/a", "p"]
    assert used({}, "app", in_tests=True) == ["b", "libs/a", "p", "t"]
    assert used(module("libs/a"), "app") == ["libs/a", "p"]


def test_a_maven_module_must_have_the_coordinates(used):
    files = GIT | module("two/app", "com.acme:a:1", "com.acme:old:1", "org.other:b:1")
    files |= module("one/a") | module("two/a") | module("old", version="2") | module("b")

    assert used(files, "two/app") == ["two/a"]


def test_gradle_projects(used):
    files = {
        "settings.gradle": "include 'app', 'libs:a', 'b', 't', 'unused'",
        "app/build.gradle": """
            dependencies {
                implementation project(':libs:a')
                testImplementation project(':t')
            }""",
        "libs/a/build.gradle": "dependencies { api project(':b') }",
    } | {f"{name}/build.gradle": "" for name in ("b", "t", "unused")}

    assert used(files, "app") == ["b", "libs/a"]
    assert used({}, "app", in_tests=True) == ["b", "libs/a", "t"]


def test_all_applications_are_those_of_one_repository(application):
    files = GIT | module("a") | module("b") | module("nested") | {"nested/.git": "", "c/r.xml": ""}
    found = all_applications(application(files, "b", camel_version="4.8.0"), Repositories())

    assert [(it.root.name, len(it.files), it.binding.camel_version) for it in found] == [
        (name, 1, "4.8.0") for name in "abc"
    ]
