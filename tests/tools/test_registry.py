"""What the registry enforces, shown on small tools that do nothing about it themselves."""

import json
import re
from typing import Literal

import jsonschema_rs
import pytest

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind
from kit.errors import UnavailableError, UsageError
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest, binding_request
from kit.project.project import Project
from kit.record import Record
from kit.tools.camel.catalog_verify import verify
from kit.tools.evidence import Quoted, Result, Status
from kit.tools.invocation import invoke
from kit.tools.paging import RESULT_BYTES, Limit, page
from kit.tools.registry import Server, Tool, _likely_modules, select, tools
from kit.tools.results import as_json
from tests.maven_machine import pom

CONFIG = ".camel-kit/config.properties"


class Item(Record, frozen=True):
    status: Status
    text: Quoted | None
    children: "tuple[Item, ...]" = ()


class Answer(Result, frozen=True):
    valid: bool
    items: tuple[Item, ...] = ()
    converted: str = ""


def echo(some_text: str, limit: Limit | None = None, mode: Literal["a", "b"] = "a") -> Answer:
    item = Item(Status.VERIFIED, f"{some_text} {limit} {mode}")
    return Answer(status=Status.VERIFIED, valid=True, items=(item,), converted=some_text)


def has_ai_tool(catalog: Catalog) -> Answer:
    status = Status.VERIFIED if catalog.entry(Kind.COMPONENT, "ai-tool") else Status.NOT_FOUND
    return Answer(status=status, valid=status is Status.VERIFIED, items=(Item(status, None),))


@pytest.fixture
def run(tmp_path):
    def run_tool(function, arguments=None, flags=None, server=Server.CAMEL):
        tool = Tool(function, "sample", server, (), verbatim=("converted",))
        project = Project(tmp_path, Repositories())
        answer = as_json(invoke(tool, arguments or {}, project, flags or BindingRequest()))
        jsonschema_rs.validate(tool.output_schema, answer)
        return answer

    return run_tool


def test_blank_and_null_arguments_are_absent(run):
    answer = run(echo, {"someText": "x", "limit": "", "mode": None, "runtime": " "})
    assert answer["items"][0]["text"] == "x None a"


def test_one_error_names_every_bad_argument(run):
    with pytest.raises(UsageError) as refusal:
        run(echo, {"some_text": "x", "limit": "many", "mode": "c"})

    assert str(refusal.value) == (
        "sample: 'someText' is required; unknown argument 'some_text' (did you mean 'someText'?); "
        "'limit': Expected `int`, got `str`; 'mode' must be one of a, b"
    )


@pytest.mark.parametrize("bad", [{"limit": -1}, {"limit": True}, {"someText": "\ud800"}])
def test_a_value_out_of_range_is_named(run, bad):
    with pytest.raises(UsageError, match=f"'{next(iter(bad))}'"):
        run(echo, {"someText": "x"} | bad)


@pytest.mark.parametrize(
    "items",
    [
        ["kafka"],
        "kafka",
        {"name": "kafka"},
        '[{"name": "kafka"}]',
        [{"name": "kafka", "kind": "", "options": None}],
        [{"name": "kafka", "kind": "Component", "options": "brokers"}],
    ],
)
def test_a_list_is_read_as_it_was_meant(run, items):
    [record] = run(verify, {"items": items, "camelVersion": "4.22.3"})["records"]
    assert (record["name"], record["status"]) == ("kafka", "VERIFIED")


def test_quoted_numbers_and_capitals_are_read_as_they_were_meant(run):
    assert run(echo, {"someText": "7", "limit": "3", "mode": "B"})["items"][0]["text"] == "7 3 b"


def test_a_wrong_choice_inside_a_list_is_told_the_right_ones(run):
    with pytest.raises(UsageError, match=r"'items\.kind' must be one of component, dataformat"):
        run(verify, {"items": [{"name": "kafka", "kind": "scheme"}]})


@pytest.mark.parametrize("version", ["4.18", "4.x", "4.18.x", "4"])
def test_a_line_of_releases_is_no_version(run, version):
    with pytest.raises(UsageError, match="not an exact version"):
        run(has_ai_tool, {"camelVersion": version})


def test_each_listed_path_picks_its_binding_though_no_route_is_written_yet(run, write):
    versions = {"pom.xml": "4.22.3", "old/pom.xml": "4.18.1", "next/pom.xml": "4.99.0"}
    write({name: pom(uses=[f"org.apache.camel:camel-main:{it}"]) for name, it in versions.items()})
    listed = run(has_ai_tool)["bindings"]

    assert [each["path"] for each in listed] == ["pom.xml", "next", "old"]
    for each in listed:
        assert run(has_ai_tool, {"path": each["path"]})["binding"] == each["binding"]


def test_only_the_knowledge_tools_reach_an_open_world():
    assert {found.server for found in tools() if found.open_world} == {Server.KNOWLEDGE}


def test_the_knowledge_server_keeps_snake_case(run):
    assert run(echo, {"some_text": "x", "limit": 2.0}, server=Server.KNOWLEDGE)["valid"]


def test_control_characters_are_removed_but_for_conversions(run):
    answer = run(echo, {"someText": "a\x1b\u202e\r\nb"})

    assert answer["items"][0]["text"].startswith("a\nb")
    assert answer["converted"] == "a\x1b\u202e\r\nb"


@pytest.mark.parametrize(
    ("error", "reason"),
    [(UnavailableError("no jar"), "no jar"), (KeyError("password"), "KeyError at test_registry")],
)
def test_a_failure_is_unverified(run, error, reason):
    def failing(catalog: Catalog) -> Answer:
        raise error

    answer = run(failing, {"camelVersion": "4.22.3"})

    assert (answer["status"], answer["binding"]["camelVersion"]) == ("UNVERIFIED", "4.22.3")
    assert reason in answer["reason"] and "password" not in answer["reason"]


@pytest.mark.parametrize(
    ("version", "status"),
    [("4.22.3", "VERIFIED"), ("4.18.1", "NOT_FOUND"), ("4.99.0", "UNVERIFIED")],
)
def test_a_bound_tool_answers_for_the_projects_version(run, write, version, status):
    write({CONFIG: f"project.camelVersion={version}"})
    answer = run(has_ai_tool)

    assert answer["status"] == status
    assert (answer["binding"]["camelVersion"], answer["binding"]["source"]) == (version, "config")
    assert all(source["artifact"].endswith(version) for source in answer.get("provenance", ()))


def test_a_default_binding_gives_the_data_but_no_verdict(run):
    answer = run(has_ai_tool)

    assert (answer["status"], answer["valid"]) == ("UNVERIFIED", False)
    assert answer["items"] == [{"status": "UNVERIFIED"}]
    assert "default" in answer["reason"] and answer["provenance"]


def test_an_arguments_version_outranks_the_servers_bom(run):
    flags = binding_request(None, None, "org.apache.camel:camel-catalog:4.22.3")

    assert run(has_ai_tool, {"runtime": "main"}, flags)["status"] == "VERIFIED"
    assert run(has_ai_tool, {"camelVersion": "4.18.1"}, flags)["status"] == "NOT_FOUND"


@pytest.mark.parametrize("first", ["", "new/"])
def test_differing_bindings_are_listed_with_paths_that_pick_them(run, write, first):
    for folder, version in ((first, "4.22.3"), ("old/", "4.18.1")):
        write({folder + "application.properties": f"camel.jbang.camelVersion={version}"})
    answer = run(has_ai_tool)

    assert answer["status"] == "UNVERIFIED" and "items" not in answer
    picked = {
        choice["binding"]["camelVersion"]: run(has_ai_tool, {"path": choice["path"]})["status"]
        for choice in answer["bindings"]
    }
    assert picked == {"4.22.3": "VERIFIED", "4.18.1": "NOT_FOUND"}


@pytest.mark.parametrize("bad", [{"path": ".."}, {"platformBom": "org.other:bom:1"}])
def test_a_binding_argument_that_leads_elsewhere_is_refused(run, bad):
    with pytest.raises(UsageError):
        run(has_ai_tool, bad)


def test_pages_fit_a_result_and_cover_the_list():
    items, seen, offset = [f"{number}" + "é" * 400 for number in range(100)], [], 0
    while offset is not None:
        current = page(items, None, offset)
        assert len(json.dumps(current.items, ensure_ascii=False).encode()) < RESULT_BYTES
        assert (current.total, current.complete) == (100, False)
        seen, offset = [*seen, *current.items], current.next_offset

    assert seen == items
    assert page(items, 1000).complete, "a caller's limit is never capped"
    assert page(items, 0).items == ()
    assert len(page(["x" * 50_000, "y"]).items) == 1


def test_an_allow_list_narrows_and_an_empty_one_allows_nothing():
    names = ["camel_catalog_eips", "camel_validate_route"]

    assert [tool.name for tool in select(Server.CAMEL, names, ["catalog"])] == names[:1]
    assert select(Server.CAMEL, [], None) == select(Server.CAMEL, None, []) == ()


def nested(schema):
    yield schema
    children = [schema.get("items"), schema.get("additionalProperties")]
    for child in (*children, *schema.get("properties", {}).values()):
        if isinstance(child, dict):
            yield from nested(child)


def compact(value):
    return len(json.dumps(value, separators=(",", ":")).encode())


@pytest.mark.parametrize("tool", tools(), ids=lambda tool: tool.name)
def test_every_client_can_take_the_tool(tool):
    assert re.fullmatch("[a-z_]+", tool.name) and len(f"mcp_{tool.server}_{tool.name}") <= 60
    assert tool.tags and 0 < len(tool.description) < 2000
    assert compact(tool.input_schema) < 4000
    assert all("type" in schema for schema in nested(tool.input_schema))

    for schema in (tool.input_schema, tool.output_schema):
        jsonschema_rs.meta.validate(schema)
        for part in nested(schema):
            assert not part.keys() & {"$ref", "anyOf", "oneOf", "allOf"}
            assert part.get("type") != "array" or "items" in part


def test_the_camel_tools_fit_25_kb_of_an_agents_context():
    listing = [
        {"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema}
        for tool in tools(Server.CAMEL)
    ]
    assert compact(listing) <= 25_000


def test_an_output_schema_marks_quoted_content():
    schema = Tool(echo, "sample", Server.CAMEL, (), ()).output_schema
    assert "Quoted" in schema["properties"]["items"]["items"]["properties"]["text"]["description"]


@pytest.mark.parametrize("tool", tools(), ids=lambda tool: tool.name)
def test_a_tool_is_found_without_importing_all_tools(tool):
    assert tool.function.__module__.removeprefix("kit.tools.") in _likely_modules(tool.name)
