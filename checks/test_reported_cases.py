"""Each reported mistake gives what its expect.json says, and each false alarm stays silent."""

import json
from pathlib import Path

import pytest

from checks.assembled_jars import assembled, assembled_folder  # noqa: F401 (fixtures)

REPORTS = Path(__file__).resolve().parents[2] / "shared" / "cases" / "reports"


@pytest.mark.parametrize("folder", sorted(REPORTS.glob("*/")), ids=lambda folder: folder.name)
def test_the_case_gives_what_is_expected(folder, kit, request):
    if "kamelet" in folder.name:
        request.getfixturevalue("assembled")
    case = json.loads((folder / "expect.json").read_text())
    binding = ["--runtime", case["runtime"], "--camel-version", case["camelVersion"]]
    report = json.loads(kit("validate", "--format", "json", *binding, cwd=folder).stdout)

    assert report["summary"]["files"] > 0
    errors = [each for each in report["findings"] if each["level"] == "error"]
    # A clash between two files is one mistake, which is reported in both.
    mistakes = {(each["rule"], each.get("subject")) for each in errors}
    assert len(mistakes) == (case["expect"] == "error"), report["findings"]
    if case["expect"] != "clean":
        expected = (case["expect"], case["file"], case["line"])
        found = [
            each
            for each in report["findings"]
            if (each["level"], each["file"], each["line"]) == expected
        ]
        words = " ".join(f"{each['message']} {each.get('suggestion')}" for each in found)
        assert found and all(word in words for word in case["mentions"]), report["findings"]
