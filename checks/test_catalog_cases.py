"""Every endpoint and property case in the shared set gets its verdict."""

import json

import pytest

from kit.catalog_data.catalog import open_catalog
from kit.maven.repositories import Repositories
from kit.project.binding import Binding, BindingSource, Runtime
from kit.routes.walk import Role
from kit.validation.report import Level
from kit.validation.snippets import check_snippet, properties_snippet, uri_snippet


@pytest.mark.parametrize("kind", ["endpoint", "property"])
def test_each_case_gets_its_verdict(shared, kind):
    binding = Binding(runtime=Runtime.MAIN, camel_version="4.22.3", source=BindingSource.ARGUMENT)
    catalog = open_catalog(binding, Repositories())
    lines = (shared / "cases" / "catalog.jsonl").read_text().splitlines()
    cases = [case for case in map(json.loads, lines) if case["kind"] == kind]

    wrong = []
    for case in cases:
        if kind == "endpoint":
            snippet = uri_snippet(case["input"], Role(case["role"] or "either"))
        else:
            snippet = properties_snippet(case["input"], catalog)
        findings = check_snippet(snippet, catalog, Repositories(), lambda: None).findings

        errors = [each.message for each in findings if each.level is Level.ERROR]
        warnings = [each.message for each in findings if each.level is Level.WARNING]
        names_option = not case["option"] or case["option"] in " ".join(errors)
        if case["expect"] == "error":
            is_right = errors and names_option
        else:
            is_right = not errors and (warnings or "warn" not in case["why"])
        if not is_right:
            wrong.append(f"{case['input']} ({case['why']}): {errors} {warnings}")

    assert len(cases) > 30
    assert not wrong, "\n".join(wrong)
