"""Each mistake gives exactly one finding, and its valid twin none at all, in each DSL."""

import json
import zipfile

import pytest

from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from tests.marked_projects import report_of
from tests.maven_machine import pom
from tests.validation.llm_tools.projects import (
    DONE,
    MCP,
    MEMORY_ID,
    ON,
    ORDER,
    REASON,
    SHOP,
    TAGS,
    agent,
    as_java,
    as_xml,
    as_yaml,
    ask,
    client,
    old_tool,
    schema,
    tool,
)


def with_memory(kind="AgentWithMemory"):
    return f"camel.beans.helper=#class:org.apache.camel.component.langchain4j.agent.api.{kind}\n"


def pair(wrong, right, *both):
    """Routes, and properties as text."""
    return [wrong, *both], [right, *both]


def in_tool(wrong, right, *both):
    return pair(tool(wrong), tool(right), *(both or [ask()]))


def in_ask(wrong, right):
    return pair(ask(wrong), ask(right), tool())


def in_steps(options, wrong, right):
    return pair(tool(options, *wrong), tool(options, *right), ask())


def in_client(wrong, right=None):
    return pair(client(wrong), client(right))


def spliced(wrong, right):
    return in_steps(ORDER, [("toD", wrong)], right)


CHECKED = ("validate", "${header.id} regex '[0-9]+'")
HELPER = {"agent": "#helper", "tags": None}
SEARCH = {"toolSearch": "true"}
OLD, NEXT = {"version": "4.18.1"}, {"version": "4.24.0"}
DELETE = ("to", "sql:delete from orders")

# The finding, the wrong project and its twin, and the binding if it isn't 4.22.3 on main.
CASES = {
    "ai-tool too early": ("error unknown-component", pair(tool(), [("direct:a", {}), DONE]), OLD),
    "tags too early": (
        "error unknown-option",
        pair(
            ask({"maxToolIterations": None}, name="a"),
            ask({"maxToolIterations": None, "tags": None}),
        ),
        OLD,
    ),
    "misspelt component": ("error unknown-component", pair(tool(scheme="ai-tools"), tool(), ask())),
    "sending to a tool": (
        "error wrong-side",
        pair([("direct:a", {}), ("to", "ai-tool:x")], tool(name="x"), tool(), ask()),
    ),
    "illegal name": ("error invalid-tool-name", pair(tool(name="order.get"), tool(), ask())),
    "long name": ("error invalid-tool-name", pair(tool(name="x" * 65), tool(name="x" * 64), ask())),
    "illegal name over MCP": (
        "warning invalid-tool-name",
        pair(tool(name="order.get"), tool(), MCP),
    ),
    "name twice in a tag": (
        "error duplicate-tool",
        pair(tool({"title": "a"}), tool(name="b"), tool(), ask(), MCP),
    ),
    "name twice across tags": (
        "error duplicate-tool",
        (
            [tool(), tool({"tags": "b"}), ask({"tags": "orders,b"})],
            [tool(), tool({"tags": "b"}), ask(), ask({"tags": "b"}, name="b")],
        ),
    ),
    "name twice over MCP": (
        "error duplicate-tool",
        pair(
            tool({"tags": "b"}),
            tool({"tags": "b"}, name="b"),
            tool(),
            ON + "camel.server.mcp-tags=*",
        ),
    ),
    "no description": ("warning undescribed-tool", in_tool({"description": None}, {})),
    "no tags": (
        "warning untagged-tool",
        pair(tool({"tags": None}, name="b"), tool(name="b"), tool(), ask()),
    ),
    "tags from the component": (
        "warning untagged-tool",
        pair(
            "", "camel.component.ai-tool.tags=orders", tool({"tags": None}, name="b"), tool(), ask()
        ),
    ),
    "misspelt tags option": ("error unknown-option", in_tool({"tags": None, "tag": "orders"}, {})),
    "unselected": (
        "warning unreachable-tool",
        pair(tool({"tags": "b"}, name="b"), tool({"tags": "b, orders"}, name="b"), tool(), ask()),
    ),
    "misspelt tag": ("error unmatched-tool-tag", in_ask({"tags": "ordres"}, {})),
    "tag in another case": ("error unmatched-tool-tag", in_ask({"tags": "Orders"}, {})),
    "tag with a wildcard": (
        "error unmatched-tool-tag",
        in_ask({"tags": "*"}, {"tags": "{{env:TAGS}}"}),
    ),
    "tag from a property": (
        "error unmatched-tool-tag",
        pair("t=ordres", "t=orders", tool(), ask({"tags": "{{t}}"})),
    ),
    "tag beside unknown ones": (
        "warning unmatched-tool-tag",
        pair(ask({"tags": "orders,b"}), ask(), tool(), tool({"tags": "{{env:TAGS}}"}, name="b")),
    ),
    "old agent's tag": (
        "error unmatched-tool-tag",
        pair(agent({"tags": "ordres"}), agent(), old_tool()),
        {"version": "4.14.9"},
    ),
    "Spring AI's tag": (
        "error unmatched-tool-tag",
        pair(ask({"tags": "ordres"}, uri="spring-ai-chat:a"), ask(uri="spring-ai-chat:a"), tool()),
    ),
    "assistant without tags": (
        "warning unreachable-tool",
        pair(ask({"tags": None}), ask(), tool(), tool(name="b")),
    ),
    "nothing offers tools": ("warning unreachable-tool", pair("", MCP, tool(), tool(name="b"))),
    "schema and parameters": ("error invalid-tool-schema", in_tool(schema() | ORDER, schema())),
    "schema's file missing": (
        "error missing-resource",
        in_tool({"argSchema": "classpath:none.json"}, {"argSchema": "classpath:right.json"}),
    ),
    "schema's file no object": (
        "error invalid-tool-schema",
        in_tool({"argSchema": "classpath:list.json"}, {"argSchema": "file:right.json"}),
    ),
    "schema no JSON": (
        "error invalid-tool-schema",
        in_tool({"argSchema": "{type: object"}, schema()),
    ),
    "schema's file without a scheme": (
        "error invalid-tool-schema",
        in_tool({"argSchema": "right.json"}, {"argSchema": '{"properties": {"a": {},},}'}),
    ),
    "schema too deep": (
        "error invalid-tool-schema",
        in_tool({"argSchema": "classpath:deep.json"}, schema()),
    ),
    "root no object": (
        "error invalid-tool-schema",
        in_tool(schema(type="array"), schema(type=None)),
    ),
    "no properties": ("error invalid-tool-schema", in_tool(schema(properties={}), schema())),
    "required no array": (
        "error invalid-tool-schema",
        in_tool(schema(required="id"), schema(required=["id"])),
    ),
    "required undeclared": (
        "error invalid-tool-schema",
        in_tool(schema(required=["order"]), schema(required=[])),
    ),
    "invalid schema": (
        "warning invalid-tool-schema",
        in_tool(schema(properties={"id": {"type": "text"}}), schema()),
    ),
    "invalid schema published": (
        "error invalid-tool-schema",
        in_tool(schema(properties={"id": {"minimum": "1"}}), schema(), MCP),
    ),
    "enum trusted": (
        "warning unchecked-tool-argument",
        in_steps(REASON, [DELETE], [("validate", "${header.reason} in 'late,lost'"), DELETE]),
    ),
    "range trusted": (
        "warning unchecked-tool-argument",
        pair(
            ask(),
            MCP + "camel.server.host=localhost",
            tool(schema(properties={"id": {"maximum": 9}}) | {"destructiveHint": "true"}),
        ),
    ),
    "array type": (
        "warning misread-tool-parameter",
        in_tool({"parameter.id": "array"}, {"parameter.id": "long"}),
    ),
    "unknown detail": (
        "warning misread-tool-parameter",
        in_tool({"parameter.id.type": "integer"}, {"parameter.id.description": "It"}),
    ),
    "required=yes": (
        "warning misread-tool-parameter",
        in_tool({"parameter.id.required": "yes"}, {"parameter.id.required": "true"}),
    ),
    "enum of numbers": (
        "warning misread-tool-parameter",
        in_tool(REASON | {"parameter.reason": "integer"}, REASON),
    ),
    "enum of numbers published": (
        "error misread-tool-parameter",
        in_tool(REASON | {"parameter.reason": "integer"}, REASON, MCP),
    ),
    "camel parameter": (
        "error misread-tool-parameter",
        in_tool({"parameter.CamelId": "string"}, ORDER),
    ),
    "camel property": (
        "error misread-tool-parameter",
        in_tool(schema(properties={"camelCount": {}}), schema()),
    ),
    "undeclared header": (
        "warning undeclared-tool-argument",
        in_steps(ORDER, [("setBody", "${header.order}")], [("setBody", "${header.ID}")]),
    ),
    "header before a bean": (
        "warning undeclared-tool-argument",
        in_steps(
            schema(), [("log", "${header.a}"), DONE], [("to", "https://h"), ("log", "${header.a}")]
        ),
    ),
    "body before it is set": (
        "warning undeclared-tool-argument",
        in_steps({}, [("setBody", "${body}!")], [DONE, ("setBody", "${body}!")]),
    ),
    "argument in SQL": (
        "warning sql-injection",
        spliced(
            "sql:select a from b where id = ${header.id}",
            [("to", "sql:select a from b where id = :#id")],
        ),
    ),
    "argument in a command": (
        "warning command-injection",
        spliced("exec:ls?args=${header.id}", [CHECKED, ("toD", "exec:ls?args=${header.id}")]),
    ),
    "argument in a path": (
        "warning file-name-injection",
        spliced("file:out/${header.id}", [CHECKED, ("toD", "file:out/${header.id}")]),
    ),
    "argument as a host": (
        "warning endpoint-injection",
        spliced("https://${header.id}/a", [("toD", "https://example.org/${header.id}")]),
    ),
    "no result": ("warning no-tool-result", in_steps({}, [("log", "done")], [DONE])),
    "read-only and destructive": (
        "warning misleading-tool-hint",
        in_tool({"readOnlyHint": "true", "destructiveHint": "true"}, {"readOnlyHint": "true"}),
    ),
    "read-only but writing": (
        "warning misleading-tool-hint",
        pair(
            [("direct:b", {}), DELETE],
            [("direct:b", {}), ("to", "sql:select 1")],
            tool({"readOnlyHint": "true"}, ("to", "direct:b")),
            ask(),
        ),
    ),
    "no iterations": (
        "error tool-iterations",
        in_ask({"maxToolIterations": "0"}, {"maxToolIterations": "2"}),
    ),
    "one iteration": (
        "error tool-iterations",
        in_tool({}, {"returnDirect": "true"}, ask({"maxToolIterations": "1"})),
    ),
    "iterations unset": (
        "warning tool-iterations",
        in_ask(
            {"maxToolIterations": None}, {"maxToolIterations": None, "autoToolExecution": "false"}
        ),
    ),
    "optional list": (
        "warning tool-allow-list",
        in_client({"toolNames": "{{?tools}}"}, {"toolNames": "{{tools:get_order}}"}),
    ),
    "blank list": (
        "error tool-allow-list",
        in_client({"toolNames": ""}, {"toolNames": "{{env:TOOLS}}"}),
    ),
    "misspelt list": ("error tool-allow-list", in_client({"toolNames": None, "toolnames": "a"})),
    "list by another name": (
        "error tool-allow-list",
        in_client({"toolNames": None, "allowedTools": "a"}),
    ),
    "no list": ("warning tool-allow-list", in_client({"toolNames": None})),
    "list with a wildcard": ("warning tool-allow-list", in_client({"toolNames": "get_*"})),
    "list on the agent": (
        "error tool-allow-list",
        pair(agent(SHOP), agent(SHOP | {"mcpServer.shop.toolNames": None}), tool()),
    ),
    "list with an unknown tool": (
        "warning tool-allow-list",
        pair(client({"toolNames": "get_ordre"}), client(), tool(), MCP),
    ),
    "no transport": ("error mcp-connection", in_client({"transportType": None})),
    "misspelt transport key": (
        "error mcp-connection",
        in_client({"transportType": None, "transport": "sse"}),
    ),
    "unknown transport": (
        "error mcp-connection",
        in_client({"transportType": "http"}, {"transportType": "sse"}),
    ),
    "no url": ("error mcp-connection", in_client({"url": None})),
    "no command": (
        "error mcp-connection",
        in_client({"transportType": "stdio"}, {"transportType": "stdio", "command": "a"}),
    ),
    "ignored key": ("warning mcp-connection", in_client({"timeout": "5"})),
    "another path": (
        "warning mcp-connection",
        in_client({"url": "https://example.org/a/mcp"}, {"url": "{{env:BASE}}/mcp"}),
    ),
    "exceptions to the model": (
        "warning leaked-tool-error",
        in_ask(
            {"toolExecutionErrorStrategy": "repromptModel"},
            {"toolExecutionErrorStrategy": "failExchange"},
        ),
    ),
    "streaming": (
        "warning ineffective-tool-option",
        in_ask({"streaming": "true"}, {"streaming": "true", "autoToolExecution": "false"}),
    ),
    "memory wiped": (
        "warning conversation-memory",
        pair(
            *(
                ask(
                    {
                        "tags": None,
                        "maxToolIterations": None,
                        "conversationMemory": "true",
                        "systemMessage": text,
                    }
                )
                for text in ("Hi", None)
            )
        ),
        OLD,
    ),
    "dotted key": (
        "warning unpublished-tools",
        pair("camel.server.mcp.tags=orders", TAGS, ON, tool()),
    ),
    "misspelt key": (
        "error unpublished-tools",
        pair("camel.server.mcp-tag=orders", TAGS, ON, tool()),
    ),
    "Quarkus's key": (
        "error unpublished-tools",
        pair("quarkus.camel.mcp-server.tags=orders", TAGS, ON, tool()),
    ),
    "Main's key on Spring Boot": (
        "error unpublished-tools",
        pair(TAGS, "camel.mcp-server.tags=orders", tool()),
        {"runtime": "spring-boot"},
    ),
    "tags without the switch": ("error unpublished-tools", pair("", ON, TAGS, tool())),
    "switch without tags": (
        "error unpublished-tools",
        pair("", "camel.server.mcpTags=ORD*", ON, tool()),
    ),
    "switched off": (
        "warning unpublished-tools",
        pair("camel.server.mcp-enabled=false", ON, TAGS, tool()),
    ),
    "pattern without a match": (
        "error unmatched-tool-tag",
        pair("camel.server.mcp-tags=ordres", TAGS, ON, tool()),
    ),
    "open to all": (
        "warning unprotected-tool",
        pair(
            "", "camel.server.authentication-enabled=true", MCP, tool({"destructiveHint": "true"})
        ),
    ),
    "open on Spring Boot": (
        "warning unprotected-tool",
        pair("", "server.address=127.0.0.1", "camel.mcp-server.tags=*", tool({}, DELETE)),
        {"runtime": "spring-boot"},
    ),
    "old component": (
        "warning deprecated-component",
        pair(old_tool(), tool(), agent({"tags": "{{env:TAGS}}"})),
    ),
    "old tool without tags": (
        "error missing-option",
        pair(old_tool({"tags": None}), old_tool(), agent()),
        OLD,
    ),
    "old tool undescribed": (
        "error undescribed-tool",
        pair(old_tool({"description": None}), old_tool(), agent()),
        OLD,
    ),
    "name from the description": (
        "warning invalid-tool-name",
        pair(
            old_tool({"description": "Shows it, fast."}),
            old_tool({"description": "Shows it, fast.", "name": "show"}),
            agent(),
        ),
        OLD,
    ),
    "never callable": (
        "error unreachable-tool",
        pair(old_tool({"exposed": "false"}), old_tool({"exposed": "true"}), agent()),
        OLD,
    ),
    "no memory id": (
        "warning conversation-memory",
        pair(with_memory(), with_memory("AgentWithoutMemory"), agent(HELPER)),
    ),
    "constant memory id": (
        "warning conversation-memory",
        pair(
            *(
                agent(HELPER, ("setHeader", value, MEMORY_ID))
                for value in ("one", "${header.user}")
            ),
            with_memory(),
        ),
    ),
    "old component removed": (
        "error unknown-component",
        pair(old_tool(), tool(), tool(name="b"), agent()),
        NEXT,
    ),
    "searchable but unsearched": (
        "warning ineffective-tool-option",
        pair(agent(), agent(SEARCH), tool({"searchable": "true"})),
        NEXT,
    ),
    "the search tool's name": (
        "error invalid-tool-name",
        pair(agent(SEARCH), agent(), tool(name="tool_search_tool")),
        NEXT,
    ),
}


@pytest.fixture(scope="module")
def next_camel(tmp_path_factory):
    """A repository with a Camel 4.24.0: 4.22.3 with tool search, and without langchain4j-tools."""
    added = {"ai-tool.json": "searchable", "langchain4j-agent.json": "toolSearch"}
    folder = tmp_path_factory.mktemp("repository")
    for artifact in ("camel-catalog", "camel-yaml-dsl"):
        real = Repositories().fetch(Coordinate("org.apache.camel", artifact, "4.22.3"))
        made = folder / Coordinate("org.apache.camel", artifact, "4.24.0").path
        made.parent.mkdir(parents=True)
        with zipfile.ZipFile(real) as source, zipfile.ZipFile(made, "w") as target:
            for name in source.namelist():
                data = source.read(name).replace(b"\nlangchain4j-tools\n", b"\n")
                if option := added.get(name.rpartition("/")[2]):
                    entry = json.loads(data)
                    entry["properties"][option] = entry["properties"]["tags"]
                    data = json.dumps(entry)
                if "langchain4j-tools" not in name:
                    target.writestr(name, data)
    return folder


def findings_of(parts, dsl, write, **binding):
    routes = [part for part in parts if isinstance(part, list)]
    files = dsl(routes) | {
        "application.properties": "\n".join(part for part in parts if isinstance(part, str)),
        "right.json": schema()["argSchema"],
        "list.json": "[]",
        "deep.json": "[" * 100_000,
    }
    report = report_of(write(files), **binding)
    assert not report.applications[0].unverified
    return [each for each in report.findings if each.level != "unverified"]


@pytest.mark.parametrize("dsl", [as_yaml, as_xml, as_java])
@pytest.mark.parametrize("case", CASES)
def test_a_mistake_and_its_twin(case, dsl, write, request, monkeypatch):
    expected, (wrong, right), binding = (*CASES[case], {})[:3]
    if binding is NEXT:
        monkeypatch.setenv("KIT_REPOS", request.getfixturevalue("next_camel").as_uri())

    found = findings_of(wrong, dsl, write, **binding)
    assert [f"{each.level} {each.rule}" for each in found] == [expected], found
    assert findings_of(right, dsl, write, **binding) == []


def test_an_upgraded_agent_loses_its_old_tools(write):
    parts = [old_tool(), agent()]
    assert findings_of(parts, as_yaml, write, **OLD) == []

    found = findings_of(parts, as_yaml, write)
    assert [each.rule for each in found] == ["deprecated-component", "unmatched-tool-tag"]
    assert found[1].level == "error"
    assert "doesn't see langchain4j-tools routes" in found[1].message


@pytest.mark.parametrize(
    ("runtime", "key", "right"),
    [
        ("spring-boot", "camel.server.mcp.tags", "camel.mcp-server.tags"),
        ("spring-boot", "camel.mcp-server.tag", "camel.mcp-server.tags"),
        ("spring-boot", "camel.server.mcp-tgas", "camel.mcp-server.tags"),
        ("main", "camel.mcp-server.tags", "camel.server.mcp-tags"),
        ("main", "camel.server.mcp-tag", "camel.server.mcp-tags"),
        ("main", "camel.server.mcp-enabld", "camel.server.mcp-enabled"),
    ],
)
def test_an_ignored_key_is_one_error(runtime, key, right, write):
    found = findings_of([tool(), f"{key}=orders"], as_yaml, write, runtime=runtime)
    assert [(each.level, each.rule, each.suggestion) for each in found] == [
        ("error", "unpublished-tools", right)
    ]


def test_only_a_fix_that_narrows_is_made(write):
    parts = [
        tool(),
        ask({"tags": "ordres"}, name="a"),
        client({"toolNames": None, "toolName": "a"}),
    ]
    tag, key = findings_of(parts, as_xml, write)
    assert (tag.suggestion, tag.fix) == ("orders", None)
    assert (key.fix.old, key.fix.new) == ("toolName", "toolNames")


def test_yaml_turns_dashes_into_camel_case(write):
    dashed = tool({"parameter.order-id": "string"}, ("setBody", "${header.order-id}"))
    parts = [dashed, ask(name="a"), client({"toolNames": None, "tool-names": "a"})]
    [finding] = findings_of(parts, as_yaml, write)
    assert (finding.rule, finding.suggestion) == ("undeclared-tool-argument", "orderId")


def test_code_may_hold_tools_that_are_out_of_sight(write):
    code = 'class Tools { static final String URI = "ai-tool:get_order?tags=orders"; }'
    write({"Tools.java": code})
    [finding] = findings_of([ask()], as_yaml, write)
    assert (finding.rule, finding.level) == ("unmatched-tool-tag", "warning")


def test_a_build_needs_the_http_server(write):
    names = ("main", "ai-tool", "yaml-dsl", "platform-http-main")
    uses = [f"org.apache.camel:camel-{name}:4.22.3" for name in names]
    routes = as_yaml([tool()])["routes.camel.yaml"]
    write({"pom.xml": pom(uses=uses), "src/main/resources/camel/tools.yaml": routes})

    for more, expected in (("", ["unpublished-tools"]), ("camel.server.enabled=true", [])):
        report = report_of(write({"src/main/resources/application.properties": MCP + more}))
        assert [each.rule for each in report.findings if each.level != "unverified"] == expected


def test_other_applications_do_not_import_the_schema_library(write, kit):
    write({"a.camel.yaml": "- from: {uri: 'timer:a', steps: [to: 'log:a']}"})
    verbose = {"PYTHONVERBOSE": "1"}
    imported = kit("validate", "--camel-version", "4.22.3", env=verbose).stderr
    assert "import 'kit.validation.rules.tool_arguments'" in imported
    assert "jsonschema_rs" not in imported
