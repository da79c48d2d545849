"""The spellings and links by which Windows and macOS reach one file."""

import json
import sys
from unicodedata import normalize

import pytest

from kit.errors import UsageError
from kit.validation.baseline import rewritten
from kit.validation.formats import sarif
from kit.validation.report import NOTHING_CHECKED, Level, Report, ReportedFinding, Summary
from kit.workspace.workspace import Workspace
from tests.links import link
from tests.marked_projects import steps

BOUND = {".camel-kit/config.properties": "project.camelVersion=4.22.3\n"}
MISSPELT = steps("- to: kafka:orders?broker=localhost")

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs drives")


def files_in(text):
    return [finding["file"] for finding in json.loads(text)["findings"]]


@pytest.mark.parametrize("paths", [["ROUTES/orders.yaml"], ["ROUTES"], ["ROUTES", "."]])
def test_a_path_in_another_case_is_the_same_path(write, kit, paths):
    if not (write({**BOUND, "routes/Orders.yaml": MISSPELT}) / "ROUTES").exists():
        pytest.skip("this file system tells cases apart")
    assert files_in(kit("validate", *paths, "--format", "json").stdout) == ["routes/Orders.yaml"]


def test_a_baseline_names_files_from_the_project_by_whichever_link(write, kit):
    top = write({f"real/{name}": text for name, text in {**BOUND, "a.yaml": MISSPELT}.items()})
    link(top / "link", top / "real")

    for path in (".", top / "link", top / "link" / "a.yaml"):
        assert kit("validate", path, "--write-baseline", cwd=top / "real").returncode == 0
        assert files_in((top / "real/.camel-kit/baseline.json").read_bytes()) == ["a.yaml"]
        assert kit("validate", path, cwd=top / "real").returncode == 0


@pytest.mark.parametrize(("written", "read"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_baseline_holds_whether_accents_are_composed_or_not(write, kit, written, read):
    before, after = normalize(written, "café.yaml"), normalize(read, "café.yaml")
    top = write({**BOUND, before: MISSPELT})
    kit("validate", "--write-baseline")
    (top / before).rename(top / after)
    assert kit("validate").returncode == 0

    kit("validate", after, "--write-baseline")
    assert files_in((top / ".camel-kit/baseline.json").read_bytes()) == ["café.yaml"]


@windows_only
def test_a_baseline_on_another_drive_is_refused(tmp_path):
    drive = "Y:" if tmp_path.drive == "X:" else "X:"
    finding = ReportedFinding("unknown-option", Level.ERROR, f"{drive}/a.yaml", 1, 1, "wrong")
    with pytest.raises(UsageError, match="same drive"):
        rewritten(tmp_path / "baseline.json", Workspace(tmp_path), [finding], tmp_path, [])


def test_sarif_gives_a_file_with_no_relative_path_an_absolute_uri(tmp_path):
    file = tmp_path / "a b.yaml"
    finding = ReportedFinding("unknown-option", Level.ERROR, file.as_posix(), 1, 1, "wrong")
    summary = Summary(files=1, endpoints=1, errors=1, warnings=0, unverified=0)

    [result] = json.loads(sarif.render(Report((), (finding,), summary, NOTHING_CHECKED)))["runs"][
        0
    ]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": file.as_uri()}


@pytest.mark.parametrize("command", [["validate"], ["graph"], ["convert", "--to", "xml"]])
@pytest.mark.parametrize("name", ["a.camel.yaml", "linked/b.camel.yaml"])
def test_naming_a_link_quotes_nothing_from_outside(write, kit, command, name):
    route = "- from: {uri: 'timer:outsider?perod=1', steps: [to: 'log:a']}"
    top = write({"repo/.git/HEAD": "", "elsewhere/b.camel.yaml": route})
    link(top / "repo/a.camel.yaml", top / "elsewhere/b.camel.yaml")
    link(top / "repo/linked", top / "elsewhere")

    run = kit(*command, name, "--camel-version", "4.22.3", cwd=top / "repo")

    assert run.returncode != 0
    assert "outsider" not in run.stdout + run.stderr
