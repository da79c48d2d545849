"""The citrus server and the check of Citrus tests, on Citrus's real catalogs and real tests."""

import json
import sys
from os import environ

import anyio
import pytest
import yaml
from mcp import Client, StdioServerParameters

from checks.assembled_jars import CITRUS_VERSIONS, assembled, assembled_folder  # noqa: F401
from kit.catalog_data.citrus.entries import Family
from kit.catalog_data.citrus_catalog import CitrusCatalog
from kit.project.application import FileKind
from kit.project.project import Project
from kit.routes.recognition import is_citrus_test
from kit.sources.source import Source
from kit.tools import registry
from kit.tools.results import as_json
from kit.validation.citrus_tests import CitrusTest
from kit.validation.explanation import explain
from tests.marked_projects import report_of

pytestmark = pytest.mark.usefixtures("assembled")
each_version = pytest.mark.parametrize("version", CITRUS_VERSIONS)


@pytest.fixture(scope="module")
def real_tests(shared):
    sources = map(Source.read, sorted((shared / "projects").rglob("*.y*ml")))
    tests = [source for source in sources if is_citrus_test(source, FileKind.YAML)]
    assert len(tests) > 60
    assert all(".citrus" in test.path.name for test in tests)
    return tests


def problems(source, catalog):
    return list(CitrusTest(source, catalog.grammar, catalog.version, ()).findings())


def keys_in(node):
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield key
            yield from keys_in(value)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from keys_in(item)


@each_version
def test_real_tests_are_silent(real_tests, assembled, version):  # noqa: F811
    catalog = CitrusCatalog.open(version, assembled)
    assert [it.message for test in real_tests for it in problems(test, catalog)] == []


def test_a_slip_in_any_key_is_one_problem_at_that_key(real_tests, assembled):  # noqa: F811
    catalog = CitrusCatalog.open("5.0.0", assembled)
    planted = found = 0
    for test in real_tests:
        for key in keys_in(yaml.compose(test.text, yaml.CSafeLoader)):
            end = key.end_mark.index
            slipped = Source.of("a.yaml", test.text[:end] + "x" + test.text[end:])
            reported = [(it.at.line, it.suggestion) for it in problems(slipped, catalog)]
            # Some maps take keys of the user's choice.
            assert reported in ([], [(key.start_mark.line + 1, key.value)]), (test.path, key)
            planted, found = planted + 1, found + len(reported)

    print(f"{found} of {planted} slips")
    assert found > 0.95 * planted


def test_the_rules_example_is_an_error(write):
    folder = write({file.name: file.text for file in explain("citrus-test").example("wrong")})
    assert [(it.level, it.suggestion) for it in report_of(folder).findings] == [
        ("error", "message")
    ]


@each_version
def test_every_answer_fits(tmp_path, assembled, version):  # noqa: F811
    project = Project(tmp_path, assembled)
    for family in Family:
        calls = [(f"{family}s", {})] + [
            (f"{family}{suffix}", {"name": component.full_name})
            for component in CitrusCatalog.open(version, assembled).components[family]
            for suffix in ("", "_schema")
        ]
        for tool, arguments in calls:
            arguments["version"] = version
            result = as_json(registry.call(f"citrus_catalog_{tool}", arguments, project))
            assert (result["status"], result.get("fullName")) == ("VERIFIED", arguments.get("name"))
            assert len(json.dumps(result, separators=(",", ":"))) < 16_000


def through_a_client(server, folder, calls, resources=()):
    async def run():
        arguments = ["-m", "kit", "serve", server, "--project", str(folder)]
        command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(environ))
        async with Client(command) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            results = [(await client.call_tool(*call)).structured_content for call in calls.items()]
            texts = [(await client.read_resource(uri)).contents[0].text for uri in resources]
        return names, results, texts

    return anyio.run(run)


def test_the_citrus_server(write):
    calls = {
        "citrus_catalog_actions": {"filter": "http", "group": "", "version": ""},
        "citrus_catalog_action": {"name": "send"},
        "citrus_catalog_action_schema": {"name": "receive"},
        "citrus_catalog_endpoints": {},
        "citrus_catalog_endpoint": {"name": "kafka"},
        "citrus_catalog_endpoint_schema": {"name": "http-server"},
        "citrus_docs_index": {},
        "citrus_docs_page": {"kind": "endpoint", "searchKey": "kafka"},
    }
    resources = ["schema/dsl/yaml", "schema/dsl/xml", "schema/action/echo", "docs/best-practices"]
    folder = write({".camel-kit/config.properties": "citrus.version=4.10.3"})
    names, results, (schema, xsd, echo, conventions) = through_a_client(
        "citrus", folder, calls, [f"citrus://{name}" for name in resources]
    )

    assert names == set(calls)
    # Kaoto has no copy of the manual.
    assert [it["status"] for it in results] == ["VERIFIED"] * 6 + ["UNVERIFIED"] * 2
    assert "TestActions" in json.loads(schema)["definitions"]
    assert "xs:schema" in xsd
    assert "message" in json.loads(echo)["properties"]
    assert ".citrus.it.yaml" in json.loads(conventions)[0]


def test_the_examples_on_the_camel_server(write, shared):
    calls = {
        "camel_catalog_examples": {"filter": "timer", "level": ""},
        "camel_catalog_example_file": {"example": "timer-log", "file": "timer-log.camel.yaml"},
    }
    folder = write({".camel-kit/config.properties": "project.camelVersion=4.22.3"})
    _, (listed, file), _ = through_a_client("camel", folder, calls)

    real = shared / "projects/jbang-examples/timer-log/timer-log.camel.yaml"
    assert [it["name"] for it in listed["examples"]] == ["timer-log"]
    assert (file["status"], file["content"]) == ("VERIFIED", real.read_text())
