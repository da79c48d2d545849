import json
import os

import pytest

from tests.marked_projects import steps

BOUND = {".camel-kit/config.properties": "project.camelVersion=4.22.3\n"}
MISSPELT = steps("- to: kafka:orders?broker=localhost")


def rules_of(result):
    return [finding["rule"] for finding in json.loads(result.stdout)["findings"]]


def test_text_shows_the_line_a_caret_and_the_name(write, kit):
    write({**BOUND, "orders.camel.yaml": MISSPELT})
    result = kit("validate")
    assert result.returncode == 1
    assert result.stdout == (
        "orders.camel.yaml:4:26: error: kafka has no option 'broker' in Camel 4.22.3"
        " [unknown-option]\n"
        "   4 |       - to: kafka:orders?broker=localhost\n"
        "     |                          ^^^^^^ did you mean 'brokers'?\n"
        "\n"
        "Coverage: 2 endpoints checked wholly, 0 partly, 0 not at all\n"
        "1 error, 0 warnings; 1 file, 2 endpoints; Camel 4.22.3 on main (config)\n"
    )


def test_json_follows_the_contract(write, kit):
    write({**BOUND, "routes/orders.camel.yaml": MISSPELT})
    report = json.loads(kit("validate", "--format", "json").stdout)

    [finding] = report["findings"]
    assert (finding["file"], finding["line"], finding["column"]) == (
        "routes/orders.camel.yaml",
        4,
        26,
    )
    assert (finding["level"], finding["suggestion"]) == ("error", "brokers")
    assert report["applications"][0]["binding"]["source"] == "config"
    assert report["summary"] == {
        "files": 1,
        "endpoints": 2,
        "errors": 1,
        "warnings": 0,
        "unverified": 0,
    }


@pytest.mark.parametrize(
    ("step", "arguments", "code"),
    [
        ("log:a", ["--camel-version", "4.22.3"], 0),
        ("log:a", [], 3),
        ("log:a?levl=1", [], 1),
        ("log:a", ["--camel-version", "4.99.0"], 3),
        ("log:a", ["--runtime", "wildfly"], 2),
        ("log:a", ["missing.yaml"], 2),
        ("file:a?delete=true&allowNullBody=true", ["--camel-version", "4.22.3"], 0),
        (
            "file:a?delete=true&allowNullBody=true",
            ["--camel-version", "4.22.3", "--fail-on", "warning"],
            1,
        ),
        ("'{{env:URI}}'", ["--camel-version", "4.22.3", "--fail-on", "warning"], 0),
        ("'{{env:URI}}'", ["--camel-version", "4.22.3", "--fail-on", "unverified"], 1),
    ],
)
def test_exit_codes(write, kit, step, arguments, code):
    write({"a.camel.yaml": steps(f"- to: {step}")})
    result = kit("validate", *arguments)
    assert (result.returncode, "Traceback" in result.stderr) == (code, False)


def test_a_wrong_folder_fails_but_a_hook_can_pass_any_file(write, kit):
    write({"compose.yaml": "services: {}\n", "README.md": "# Orders\n"})
    assert kit("validate").returncode == 2
    assert kit("validate", "compose.yaml", "README.md").returncode == 0


def test_a_path_limits_what_is_reported_not_what_is_read(write, kit):
    uses_property = steps("- to: log:a?showAll={{show}}")
    write(
        {**BOUND, "a.yaml": uses_property, "b.yaml": MISSPELT, "application.properties": "show=y"}
    )
    assert rules_of(kit("validate", "a.yaml", "--format", "json")) == ["invalid-value"]


def test_one_unreadable_file_hides_nothing(write, kit):
    write({**BOUND, "a.camel.yaml": "- from: [\n", "b.camel.yaml": MISSPELT})
    assert rules_of(kit("validate", "--format", "json")) == ["unreadable-file", "unknown-option"]


def test_fix_changes_the_word_and_no_other_byte(write, kit):
    route = steps("- to: kafak:orders?brokrs=é  # café", "- to: log:a?nonsense=1")
    saved = b"\xef\xbb\xbf" + route.replace("\n", "\r\n").encode()
    folder = write(
        {**BOUND, "a.camel.yaml": saved, "application.properties": b"#\xe9\ncamel.main.nam=\xe9"}
    )
    (folder / "a.camel.yaml").chmod(0o755)

    diff = kit("validate", "--diff")
    assert "\n+      - to: kafka:orders?brokrs=" in diff.stdout
    assert (folder / "a.camel.yaml").read_bytes() == saved

    assert rules_of(kit("validate", "--fix", "--format", "json")) == ["unknown-option"] * 2
    fixed = saved.replace(b"kafak", b"kafka").replace(b"brokrs", b"brokers")
    assert (folder / "a.camel.yaml").read_bytes() == fixed
    assert os.access(folder / "a.camel.yaml", os.X_OK)


def test_nothing_is_fixed_on_a_guessed_version(write, kit):
    folder = write({"a.camel.yaml": MISSPELT})
    assert kit("validate", "--fix").returncode == 1
    assert (folder / "a.camel.yaml").read_text() == MISSPELT


def test_suppression_by_comment_and_config(write, kit):
    routes = steps(
        "- to: log:a?x=1  # kit: ignore[unknown-option]",
        "# kit: ignore",
        "- to: log:b?x=1",
        "- to: log:c?x=1  # kit: ignore[wrong-side]",
        "- to: file:d?delete=true&allowNullBody=true",
    )
    config = "validate.ignore = wrong-side-option\nvalidate.ignore.unknown-option = old/\n"
    write(
        {
            ".camel-kit/config.properties": "project.camelVersion=4.22.3\n" + config,
            "a.yaml": routes,
            "b.yaml": "# kit: ignore-file[unknown-option]\n" + MISSPELT,
            "old/c.yaml": MISSPELT,
        }
    )
    report = json.loads(kit("validate", "--format", "json").stdout)
    assert [(each["file"], each["line"]) for each in report["findings"]] == [("a.yaml", 7)]
    assert report["summary"]["suppressed"] == 5


def test_a_baseline_excuses_old_findings_only(write, kit):
    folder = write({**BOUND, "a.yaml": MISSPELT, "sub/b.yaml": MISSPELT})
    assert kit("validate", "--write-baseline").returncode == 0
    assert kit("validate", "a.yaml", "--write-baseline").returncode == 0

    write({"a.yaml": "# Moved down.\n" + MISSPELT})
    assert kit("validate").returncode == kit("validate", cwd=folder / "sub").returncode == 0

    write({"a.yaml": MISSPELT + MISSPELT})
    assert rules_of(kit("validate", "--format", "json")) == ["unknown-option"]

    write({".camel-kit/baseline.json": "<<<<<<< HEAD"})
    damaged = kit("validate")
    assert (damaged.returncode, "baseline.json" in damaged.stderr) == (2, True)


def test_ci_formats_keep_a_files_name_as_text(write, kit):
    write({**BOUND, "a, b: 100%.camel.yaml": MISSPELT})

    github = kit("validate", "--format", "github").stdout
    assert github.startswith("::error file=a%2C b%3A 100%25.camel.yaml,line=4,col=26,")

    [issue] = json.loads(kit("validate", "--format", "gitlab").stdout)
    assert issue["location"] == {"path": "a, b: 100%.camel.yaml", "lines": {"begin": 4}}

    [result] = json.loads(kit("validate", "--format", "sarif").stdout)["runs"][0]["results"]
    location = result["locations"][0]["physicalLocation"]
    assert location["artifactLocation"]["uri"] == "a%2C%20b%3A%20100%25.camel.yaml"
