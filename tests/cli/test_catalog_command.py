import json

import pytest


@pytest.fixture(autouse=True)
def project(write):
    write({".camel-kit/config.properties": "project.camelVersion=4.22.3"})


@pytest.mark.parametrize(
    ("arguments", "exit_code", "text"),
    [
        ("show timer", 0, "period (duration, default 1000"),
        ("show csv", 0, "org.apache.camel:camel-csv:4.22.3"),
        ("show wire-tap", 0, "wireTap:"),
        ("show rabbitmq", 1, "Did you mean: spring-rabbitmq"),
        ("show ai-tool --camel-version 4.18.1", 1, "NOT_FOUND for Camel 4.18.1"),
        ("show ai-tool --camel-version 4.99.0", 3, "camel-catalog:4.99.0"),
        ("list data-formats", 0, "zipFile"),
        ("list things", 2, "not one of component"),
        ("search message queue", 0, "kafka"),
        ("versions --lts", 0, "End of life"),
        ("versions --limit 2", 0, "These are 2 of"),
        ("fetch", 0, "camel-yaml-dsl:4.22.3"),
        ("fetch --camel-version 4.99.0", 3, "missing"),
    ],
)
def test_text(kit, arguments, exit_code, text):
    run = kit("catalog", *arguments.split())

    assert run.returncode == exit_code
    assert text in run.stdout + run.stderr


def test_json_is_the_tools_result(kit):
    shown = kit("catalog", "show", "timer", "--format", "json")
    called = kit("call", "camel_catalog_component_doc", '{"component": "timer"}')

    assert json.loads(shown.stdout) == json.loads(called.stdout)


def test_path_picks_one_of_several_bindings(kit, write):
    write(
        {
            "old/.camel-kit/config.properties": "project.camelVersion=4.18.1",
            "old/a.camel.yaml": "[]",
            "new/.camel-kit/config.properties": "project.camelVersion=4.22.3",
            "new/a.camel.yaml": "[]",
        }
    )
    undecided = kit("catalog", "show", "ai-tool")

    assert undecided.returncode == 3
    assert "--path old" in undecided.stderr
    assert kit("catalog", "show", "ai-tool", "--path", "old").returncode == 1
    assert kit("catalog", "show", "ai-tool", "--path", "new/a.camel.yaml").returncode == 0


def test_an_absent_name_says_that_the_version_is_a_default(kit, write):
    (write({}) / ".camel-kit/config.properties").unlink()

    assert "from the default" in kit("catalog", "show", "kafak").stderr
