import os
import random
import shutil
import subprocess

import pytest

from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications
from kit.project.ignore_rules import excludes
from kit.semantics.resources import Resources
from tests.links import link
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
        assert Resources(built).find(name) == built.root / "src/main/resources/x.xsl"
    for name in ("t.xsl", "file:../outside.xsl", "ref:x.xsl", "a\0b"):
        assert Resources(built).find(name) is None
    assert Resources(built).find("t.xsl", in_tests=True)


def test_main_sources_with_no_build_are_one_application(found):
    files = ["src/main/java/a/R.java", "src/main/resources/application.properties"]
    files += ["src/test/resources/t.yaml"]
    assert found([*files, "demo/application.properties"]) == {
        ".": files,
        "demo": ["application.properties"],
    }


def test_main_sources_are_listed_even_if_ignored(found):
    files = dict.fromkeys(
        ["pom.xml", "src/main/java/adapter/out/R.java", "src/test/out/T.java"], ""
    )
    for pattern in ("out/", "*.java", "*"):
        assert found(files | {".gitignore": pattern}) == {".": ["src/main/java/adapter/out/R.java"]}


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_tracked_files_are_listed_even_if_ignored(found, write):
    tracked = ["a.xml", "gen/deep/b.yaml", "gen/m/pom.xml", "gen/m/c.yaml"]
    untracked = ["application.properties", "x.xml", "gen/deep/y.yaml", "gen/m/z.yaml"]
    top = write(dict.fromkeys(tracked + untracked, "") | {".gitignore": "*.xml\ngen/"})
    for command in (["init"], ["add", "--force", *tracked]):
        subprocess.run(["git", *command], cwd=top, check=True, capture_output=True)

    assert found({}) == {
        ".": ["a.xml", "application.properties", "gen/deep/b.yaml"],
        "gen/m": ["c.yaml"],
    }


def test_an_unreadable_folder_of_the_main_sources_is_unread(write, monkeypatch):
    top = write(dict.fromkeys(["pom.xml", "src/main/x/a.xml", "src/test/x/b.xml", "x/c.xml"], ""))
    scandir = os.scandir

    def refusing(folder):  # Permissions don't stop a test that runs as root.
        if folder.endswith(f"{os.sep}x"):
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        [application] = find_applications([top], BindingRequest(), Repositories())
        with pytest.raises(UsageError, match="Permission denied"):
            find_applications([top / "x"], BindingRequest(), Repositories())

    assert [each.path for each in application.unread] == [top / "src/main/x"]


def test_naming_a_build_or_a_config_gives_its_applications(found):
    config = ".camel-kit/config.properties"
    files = [config, "a/pom.xml", "a/r.yaml", "b/build.gradle", "b/r.yaml"]
    files += [f"c/{config}", "c/r.yaml"]

    assert list(found(files, "a/pom.xml", "b/build.gradle")) == ["a", "b"]
    assert list(found({}, config)) == ["a", "b"]
    # The folder can also hold a baseline, which an application with its own config may use.
    assert list(found({}, ".camel-kit")) == ["a", "b", "c"]


def test_naming_a_second_name_selects_the_file(found, write):
    link(write({"application.properties": "", "a.yaml": ""}) / "twin.yaml", "a.yaml")
    assert found({}, "twin.yaml") == {".": ["a.yaml", "(application.properties)"]}


@pytest.mark.parametrize("seed", range(25))
def test_naming_a_path_changes_no_application(write, seed):
    pick = random.Random(seed)
    folders = ["a", "b", "src", "src/main", "src/test", "out"]
    contents = {
        "pom.xml": pom(uses=[f"org.apache.camel:camel-main:4.{seed}.0"]),
        ".camel-kit/config.properties": "project.camelVersion=4.1.0",
        "R.java": "//DEPS org.apache.camel:camel-bom:4.2.0@pom",
        ".gitignore": pick.choice(["b/", "*.xml", "/a"]),
        **dict.fromkeys([".git/HEAD", "application.properties", "r.yaml", "r.xml"], ""),
    }
    names = pick.choices(list(contents), weights=[2, 1, 3, 1, 1, 2, 6, 3], k=25)
    places = ("/".join([*pick.choices(folders, k=pick.randrange(4)), name]) for name in names)
    top = write({place: contents[name] for place, name in zip(places, names, strict=True)})

    def summaries(path):
        return {
            it.root: (it.binding, it.workspace.root, [(f.path, f.in_tests) for f in it.files])
            for it in find_applications([path], BindingRequest(), Repositories())
        }

    whole = summaries(top)
    assert whole
    for root, summary in whole.items():
        for file, _ in summary[-1]:
            for path in (file, file.parent, root):
                assert summaries(path)[root] == summary


@pytest.mark.parametrize(
    ("patterns", "excluded"),
    [
        (["samples/"], ["samples/a.yaml", "samples/keep.yaml", "x/samples/b.xml"]),
        (["/samples", "!keep.yaml"], ["samples/a.yaml"]),
        (["*.xml", "!x/"], ["x/samples/b.xml"]),
        (["x/**"], ["x/samples/b.xml"]),
    ],
)
def test_the_configs_patterns(tmp_path, patterns, excluded):
    names = ["samples/a.yaml", "samples/keep.yaml", "x/samples/b.xml", "samples.yaml"]
    assert [name for name in names if excludes(patterns, tmp_path, tmp_path / name)] == excluded
    assert not excludes(["*"], tmp_path / "project", tmp_path / "other.yaml")
