"""SARIF output passes the format's own schema."""

import json
from pathlib import Path

import jsonschema_rs

SCHEMA = Path(__file__).parents[1] / "build/sarif/lib/schemas/sarif-2.1.0-rtm.5.json"


def test_the_report_of_real_projects_passes_the_schema(shared, kit):
    arguments = ["--format", "sarif", "--camel-version", "4.22.3", "--show-unverified"]
    log = json.loads(kit("validate", *arguments, cwd=shared / "projects").stdout)
    results = log["runs"][0]["results"]
    assert {each["level"] for each in results} == {"error", "warning", "note"}
    assert any("fixes" in each for each in results)

    # One pattern of the published schema has a stray bracket, which makes it no regular expression.
    schema = json.loads(SCHEMA.read_text().replace("{2}]?$", "{2}$"))
    validator = jsonschema_rs.Draft7Validator(schema, validate_formats=True)
    assert [error.message for error in validator.iter_errors(log)] == []

    arguments = ["--format", "sarif", "--camel-version", "4.18.1"]
    audit = json.loads(kit("audit", *arguments, cwd=shared / "projects/jbang-examples").stdout)
    assert audit["runs"][0]["results"]
    assert [error.message for error in validator.iter_errors(audit)] == []

    results[0]["level"] = "fatal"
    assert not validator.is_valid(log)
