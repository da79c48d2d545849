import json
import os
from pathlib import Path

import pytest

from tests.marked_projects import steps

BOUND = {".camel-kit/config.properties": "project.camelVersion=4.22.3\n"}
FIRST, SECOND = "- to: kafka:orders?broker=localhost", "- to: kafka:refunds?broker=localhost"


@pytest.fixture
def sarif(kit):
    def run(**options):
        [run] = json.loads(kit("validate", "--format", "sarif", **options).stdout)["runs"]
        return run

    return run


def test_an_incomplete_check_is_a_notification_in_a_successful_run(write, kit, sarif):
    write({"a.camel.yaml": steps("- to: log:a")})
    assert kit("validate", "--format", "sarif").returncode == 3

    [invocation] = sarif()["invocations"]
    assert invocation["executionSuccessful"] is True
    assert "unverified" in invocation["toolExecutionNotifications"][0]["message"]["text"]


def test_a_message_formats_to_the_text_of_the_finding(write, kit, sarif):
    write({**BOUND, "a.camel.yaml": steps('- log: "${body"')})
    [finding] = json.loads(kit("validate", "--format", "json").stdout)["findings"]
    [result] = sarif()["results"]

    assert {"{", "}"} & set(finding["message"])
    # Python's format strings escape braces as SARIF's do.
    assert result["message"]["text"].format().startswith(finding["message"])


def test_a_fingerprint_follows_its_line_and_tells_copies_apart(write, sarif):
    def fingerprints(*lines):
        write({**BOUND, "a.camel.yaml": steps("\n".join(lines))})
        return [each["partialFingerprints"]["kitFinding/v1"] for each in sarif()["results"]]

    first, second = fingerprints(FIRST, SECOND)
    moved = fingerprints("# A comment", "- to: log:a", SECOND, FIRST, FIRST)
    assert moved[:2] == [second, first]
    assert len(set(moved)) == 3


@pytest.mark.parametrize(
    ("url", "repository"),
    [
        ("https://github.com/acme/kit.git", "https://github.com/acme/kit"),
        ("ssh://git@gitlab.com/acme/tools/kit", "https://gitlab.com/acme/tools/kit"),
        ("https://git.example.org/kit.git", None),
        ("file:///home/user/kit", None),
    ],
)
def test_help_links_to_the_commit_that_pip_installed(write, sarif, url, repository):
    origin = {"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc123"}}
    folder = write(
        {
            **BOUND,
            "a.camel.yaml": steps(FIRST),
            "site/kit_for_camel-1.dist-info/METADATA": "Name: kit-for-camel\nVersion: 1\n",
            "site/kit_for_camel-1.dist-info/direct_url.json": json.dumps(origin),
        }
    )
    path = os.pathsep.join([str(folder / "site"), os.environ.get("PYTHONPATH", "")])
    [rule] = sarif(env={"PYTHONPATH": path})["tool"]["driver"]["rules"]

    link = repository and f"{repository}/blob/abc123/docs/rules.md#unknown-option"
    assert rule.get("helpUri") == link
    page = (Path(__file__).parents[2] / "docs/rules.md").read_text("utf-8")
    assert f"## unknown-option\n\n{rule['help']['markdown']}" in page
