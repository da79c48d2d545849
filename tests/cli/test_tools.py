import json

from tests.validation.llm_tools.projects import MCP, agent, as_yaml, ask, client, old_tool, tool

VERSION = "camel.jbang.camelVersion=4.22.3\n"
REFUND = tool({"tags": "money", "destructiveHint": "true"}, name="refund")


def project(*routes, properties="", folder="."):
    files = as_yaml(routes) | {"application.properties": VERSION + properties}
    return {f"{folder}/{name}": text for name, text in files.items()}


def effects(tools):
    return {each["name"]: each["effect"] for each in tools}


def test_what_an_assistant_and_the_server_reach(write, kit):
    reading = tool({"readOnlyHint": "true", "returnDirect": "true"})
    purge = tool({}, ("to", "sql:delete from orders"), name="purge")
    write(project(reading, purge, REFUND, ask(), properties=MCP.replace("orders", "MON*")))

    run = kit("tools", "--format", "json")
    [application] = json.loads(run.stdout)["applications"]
    [assistant], [server] = application["assistants"], application["mcpServers"]
    assert run.returncode == 0
    assert effects(assistant["tools"]) == {"get_order": "read-only", "purge": "destructive"}
    assert effects(assistant["outOfReach"]) == effects(server["tools"]) == {"refund": "destructive"}

    text = kit("tools").stdout
    assert "    get_order  read-only, returnDirect\n" in text
    assert "MCP server :8080/mcp, open to all" in text
    assert "[unprotected-tool]" in text


def test_a_connection_leads_to_another_application(write, kit):
    published = MCP.replace("orders", "*") + "camel.server.host=127.0.0.1"
    write({".git/HEAD": ""})  # Only an application of the same repository can be known.
    write(project(tool(), REFUND, properties=published, folder="server"))
    write(project(client({"toolNames": "get_order,refnud"}), folder="client"))

    report = json.loads(kit("tools", "--format", "json").stdout)
    [connection] = report["applications"][0]["assistants"][0]["connections"]
    assert (connection["known"], connection["allowsAll"]) == (True, False)
    assert effects(connection["tools"]) == {"get_order": "undeclared"}
    assert effects(connection["outOfReach"]) == {"refund": "destructive"}
    assert [each["suggestion"] for each in report["findings"]] == ["refund"]


def test_a_misspelt_list_allows_everything(write, kit):
    write(project(client({"toolNames": None, "toolName": "get_order"})))
    run = kit("tools")
    assert run.returncode == 1
    assert "shop, outside this project, every tool allowed" in run.stdout


def test_hidden_tools_and_control_characters(write, kit):
    write(project(old_tool({"exposed": "false", "name": "a\x1b[2Jb"}), agent()))
    assert "    a[2Jb  undeclared, hidden\n" in kit("tools", "--camel-version", "4.18.1").stdout


def test_exit_codes(write, kit):
    assert kit("tools").returncode == 2

    write({"a.camel.yaml": "- from: {uri: 'timer:a', steps: [to: 'log:a']}"})
    run = kit("tools", "--camel-version", "4.22.3")
    assert (run.returncode, "no LLM tool" in run.stdout) == (0, True)

    write(as_yaml([tool(), ask()]))
    guessed, missing = kit("tools"), kit("tools", "--camel-version", "4.99.0")
    assert (guessed.returncode, "get_order" in guessed.stdout) == (3, True)
    assert (missing.returncode, "unverified" in missing.stdout) == (3, True)
