import json

import pytest

from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.tools import registry
from kit.tools.results import as_json
from tests.small_citrus import small_repository  # noqa: F401


@pytest.fixture
def call(tmp_path):
    def run(tool, **arguments):
        arguments = {"camelVersion": "4.22.99"} | arguments
        project = Project(tmp_path, Repositories())
        return as_json(registry.call(f"camel_catalog_{tool}", arguments, project))

    return run


def test_filters_and_limits(call):
    assert [it["name"] for it in call("examples", filter="Cloud aws")["examples"]] == ["aws/sqs"]
    assert [it["name"] for it in call("examples", level="beginner")["examples"]] == ["timer-log"]
    assert call("examples", filter="clod")["candidates"] == ["cloud"]

    none = call("examples", limit=0)
    assert (none["status"], none["count"], none["total"]) == ("VERIFIED", 0, 2)


@pytest.mark.parametrize(("version", "reason"), [("4.18.1", "4.21.0"), ("4.22.98", "KIT_REPOS")])
def test_no_other_versions_examples_are_offered(call, version, reason):
    result = call("examples", camelVersion=version)
    assert (result["status"], "examples" in result) == ("UNVERIFIED", False)
    assert reason in result["reason"]


def test_a_bundled_file_is_paged_and_linked_at_its_tag(call):
    result = call("example_file", example="timer-log", file="a b.yaml")
    assert len(json.dumps(result)) < 16_000
    assert result["content"] == "# one line of many\n" * result["nextOffset"]
    assert "/apache/camel/blob/camel-4.22.99/" in result["githubUrl"]
    assert result["githubUrl"].endswith("/timer-log/a%20b.yaml")


@pytest.mark.parametrize(
    ("example", "file", "reason"),
    [("aws/sqs", "README.md", "follows main"), ("timer-log", "x.png", "isn't text")],
)
def test_other_files_are_only_linked(call, example, file, reason):
    result = call("example_file", example=example, file=file)
    assert "content" not in result
    assert reason in result["reason"]


@pytest.mark.parametrize(
    ("example", "file"),
    [
        ("timer-log", "unlisted.txt"),
        ("timer-log", "../camel-jbang-example-catalog.json"),
        ("aws/sqs", "../../timer-log/a b.yaml"),
        (".", "camel-jbang-example-catalog.json"),
    ],
)
def test_only_listed_files_exist(call, example, file):
    result = call("example_file", example=example, file=file)
    assert (result["status"], {"content", "githubUrl"} & set(result)) == ("NOT_FOUND", set())


def test_the_command(kit):
    version = ("--camel-version", "4.22.99")
    listed = kit("examples", "list", "cloud", "--files", *version)
    assert (listed.returncode, listed.stdout) == (0, "aws/sqs  advanced\n    README.md\n")

    shown = kit("examples", "show", "timer-log", "a b.yaml", *version)
    assert shown.stdout == "# one line of many\n" * 2_000
    assert kit("examples", "show", "timer-lg", *version).returncode == 1
