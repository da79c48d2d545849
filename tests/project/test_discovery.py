import os

import pytest

from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications
from kit.project.resources import find_resource
from tests.maven_machine import pom


@pytest.fixture
def found(write):
    """`{application: its files}`, with those that are only read in brackets."""

    def listing(files, *paths):
        if not isinstance(files, dict):
            files = {name: pom() if name.endswith("pom.xml") else "" for name in files}
        top = write(files)
        starts = [top / path for path in paths or ["."]]
        return {
            each.root.relative_to(top).as_posix(): [
                ("{}" if each.reports(file.path) else "({})").format(
                    file.path.relative_to(each.root).as_posix()
                )
                for file in each.files
            ]
            for each in find_applications(starts, BindingRequest(), Repositories())
        }

    return listing


def test_files_are_in_one_order_on_every_system(found):
    files = ["application.properties", "routes/a.yaml", "routes2/a.yaml"]
    assert found(files) == {".": files}


def test_the_search_for_a_build_stops_short_of_the_home(found, tmp_path, monkeypatch):
    # An editor on Windows starts programs in `c:`, while the profile is in `C:`.
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, os.path.normcase(tmp_path))
    assert found(["pom.xml", "routes/a.yaml"], "routes") == {"routes": ["a.yaml"]}


def test_build_then_marker_then_own_folder(found):
    files = ["m/pom.xml", "m/src/application.properties", "m/n/build.gradle", "m/n/R.java"]
    files += ["j/application.properties", "j/routes/a.yaml", "l/a.yml", "l/deeper/b.xml", "l/c.md"]
    assert found(files) == {
        "j": ["application.properties", "routes/a.yaml"],
        "l": ["a.yml"],
        "l/deeper": ["b.xml"],
        "m": ["src/application.properties"],
        "m/n": ["R.java"],
    }


def test_a_path_limits_what_is_reported(found):
    files = [
        "a/pom.xml",
        "a/src/x.yaml",
        "a/y.yaml",
        "a/inner/pom.xml",
        "a/inner/z.yaml",
        "b/z.xml",
    ]
    expected = {"a": ["src/x.yaml", "(y.yaml)"]}
    assert found(files, "a/src/x.yaml") == found([], "a/src") == expected
    assert found([], "a/src", "a/src/x.yaml", "a/../a/src") == expected


def test_output_is_skipped_but_not_packages_or_modules_of_that_name(found):
    files = ["pom.xml", "target/a.yaml", "src/build/A.java", "build/pom.xml", "build/b.yaml"]
    files += ["ui/node_modules/c.yaml", ".camel-jbang/work/d.yaml"]
    assert found(files) == {".": ["src/build/A.java"], "build": ["b.yaml"]}


def test_gitignore_from_above_and_nested(found):
    files = dict.fromkeys(
        [".git/HEAD", "a/pom.xml", "a/x.gen.yaml", "a/keep.gen.yaml", "a/old/y.yaml", "a/z.yaml"],
        "",
    )
    files |= {".gitignore": b"\xef\xbb\xbf*.gen.yaml\r\n/a/old/\r\n", "a/.gitignore": "!keep.*"}
    assert found(files, "a") == {"a": ["keep.gen.yaml", "z.yaml"]}
    assert "x.gen.yaml" in found({}, "a/x.gen.yaml")["a"]
    assert "old/y.yaml" in found({}, "a/old")["a"]


@pytest.mark.skipif(os.name == "nt", reason="pipes and links")
def test_links_and_pipes(found, write):
    top = write({".git/HEAD": "", "a/pom.xml": pom(), "a/src/x.yaml": "", "shared/y.yaml": ""})
    links = {"loop": "..", "again": ".", "self.yaml": "self.yaml", "gone.yaml": "nothing"}
    for name, target in (links | {"twin.yaml": "x.yaml", "more": "../../shared"}).items():
        (top / "a/src" / name).symlink_to(target)
    os.mkfifo(top / "a/pipe.yaml")
    os.mkfifo(top / "a/.gitignore")

    assert found({}, "a") == {"a": ["src/more/y.yaml", "src/x.yaml"]}
    for path in ("a/pipe.yaml", "a/src/gone.yaml", "absent"):
        with pytest.raises(UsageError, match=path.rpartition("/")[2]):
            found({}, path)


def test_kinds_and_tests(write):
    names = [
        "src/main/application-dev.yml",
        "src/main/test/application.camel.yaml",
        "src/test/a.xml",
    ]
    top = write(dict.fromkeys(["pom.xml", *names], ""))
    [application] = find_applications([top], BindingRequest(), Repositories())
    assert [(file.kind, file.in_tests) for file in application.files] == [
        ("application-yaml", False),
        ("yaml", False),
        ("xml", True),
    ]


def test_resources(application):
    files = ["a/pom.xml", "a/src/main/resources/x.xsl", "a/src/test/resources/t.xsl", "outside.xsl"]
    built = application(dict.fromkeys(files, ""), "a")
    for name in ("x.xsl", "classpath:/x.xsl", "file:src/main/resources/x.xsl"):
        assert find_resource(built, name) == built.root / "src/main/resources/x.xsl"
    for name in ("t.xsl", "file:../outside.xsl", "ref:x.xsl", "a\0b"):
        assert find_resource(built, name) is None
    assert find_resource(built, "t.xsl", in_tests=True)
