import json

import pytest

MAVEN = "camel_catalog_component_maven"


@pytest.mark.parametrize(
    ("version", "status", "code"),
    [("4.22.3", "VERIFIED", 0), ("4.18.1", "NOT_FOUND", 1), ("4.99.0", "UNVERIFIED", 3)],
)
def test_the_exit_code_follows_the_status(kit, write, version, status, code):
    write({".camel-kit/config.properties": f"project.camelVersion={version}"})
    run = kit("call", MAVEN, "-", stdin='\ufeff{"component": "ai-tool"}\r\n')

    assert (run.returncode, json.loads(run.stdout)["status"], run.stderr) == (code, status, "")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["camel_catalog_eipz"], "did you mean camel_catalog_eips"),
        ([MAVEN, "[1]"], "must be one JSON object"),
        ([MAVEN, "{component: kafka}"], "If the shell changed the quotes"),
        ([MAVEN, '{"componnt": "a"}'], "did you mean 'component'"),
    ],
)
def test_bad_usage_is_exit_2(kit, arguments, complaint):
    run = kit("call", *arguments)

    assert (run.returncode, run.stdout) == (2, "")
    assert complaint in run.stderr


def test_it_lists_the_tools_and_shows_a_schema(kit):
    assert MAVEN in kit("call").stdout
    assert json.loads(kit("call", MAVEN, "--schema").stdout)["inputSchema"]["required"]


def test_it_loads_neither_mcp_nor_other_servers_tools(kit):
    run = kit("call", MAVEN, '{"component": "log"}', env={"PYTHONVERBOSE": "1"})

    assert "import 'kit.tools.registry'" in run.stderr
    for module in ("mcp", "kit.tools.knowledge", "kit.tools.citrus", "kit.validation"):
        assert f"import '{module}" not in run.stderr
