"""The starter projects. checks/templates/ runs their routes on real Camel."""

import json
import shutil

import httpx2
import pytest

from kit.agent_setup.starters import STARTERS, starter_files, starter_summaries
from tests.mcp_client import listening
from tests.scripted_model import calls, offered, results, says, scripted_model
from tests.templates.published_tools import publishing

NAMES = [
    "bpmn-agent",
    "operations-assistant",
    "order-assistant",
    "searchable-tools",
    "support-desk",
]


@pytest.fixture
def model():
    with scripted_model() as server:
        yield server


def starter(name, folder):
    return shutil.copytree(STARTERS / name, folder / name)


def echo(name, arguments):
    return f"{name} {json.dumps(arguments)}"


def test_the_list():
    assert list(starter_summaries()) == ["main", "quarkus", "spring-boot", *NAMES]


@pytest.mark.parametrize("name", NAMES)
def test_a_new_project_has_no_finding(name, kit, tmp_path):
    made = kit("init", "--template", name, "--ai", "claude")
    assert made.returncode == 0, made.stderr
    assert all((tmp_path / path).read_bytes() == data for path, data in starter_files(name).items())

    run = kit("validate", "--fail-on", "warning")
    assert run.returncode == 0, run.stdout


def test_the_support_client_may_not_refund(kit):
    report = json.loads(kit("tools", "--format", "json", cwd=STARTERS / "support-desk").stdout)
    [connection] = report["applications"][0]["assistants"][0]["connections"]
    assert [tool["name"] for tool in connection["outOfReach"]] == ["refund_order"]


def test_an_order_is_cancelled_in_two_turns(model, tmp_path):
    folder = starter("order-assistant", tmp_path)
    cancel = ("cancel_order", {"orderId": 1002, "reason": "wrong-item"})
    model.play(says("Why?"), calls(cancel), says("Cancelled."))

    with (
        publishing(folder, echo) as config,
        listening("chat", "--config", config, "--base-url", model.url, cwd=folder) as url,
    ):
        for message in ("Cancel order 1002.", "It is the wrong item."):
            reply = httpx2.post(url, json={"memoryId": "c1", "message": message}, timeout=60)

    assert reply.json()["responseText"] == "Cancelled."
    assert results(model.requests[-1]) == [echo(*cancel)]
    assert model.requests[-1]["messages"][1]["content"] == "Cancel order 1002."
    assert (folder / "chat.sqlite3").exists()


def test_a_hidden_tool_is_found_and_called(model, kit, tmp_path):
    level = ("stock_level", {"sku": "K-100"})
    model.play(calls(("tool_search_tool", {"tags": ["stock"]})), calls(level), says("42."))

    with publishing(starter("searchable-tools", tmp_path), echo) as config:
        run = kit("ask", "How many?", "--config", config, "--base-url", model.url)

    assert (run.returncode, run.stdout) == (0, "42.\n"), run.stderr
    assert sorted(offered(model.requests[0])) == ["list_products", "tool_search_tool"]
    assert results(model.requests[-1])[-1] == echo(*level)


def test_the_bpmn_agents_tools_run(model, kit, tmp_path):
    wanted = [("list_overdue_invoices", {}), ("send_reminder", {"invoice": 311})]
    model.play(*map(calls, wanted), says("Sent."))

    with publishing(starter("bpmn-agent", tmp_path), echo) as config:
        run = kit("ask", "Remind them.", "--config", config, "--base-url", model.url)

    assert run.returncode == 0, run.stderr
    assert results(model.requests[-1]) == [echo(*call) for call in wanted]


@pytest.mark.parametrize(("version", "junit"), [("4.18.1", "junit5"), ("4.22.3", "junit6")])
def test_a_maven_starter_is_made_for_the_bound_version(version, junit, kit, write):
    root = write({".camel-kit/config.properties": f"project.camelVersion={version}"})
    assert kit("init", "--template", "main", "--ai", "claude").returncode == 0

    pom = (root / "pom.xml").read_text()
    assert f"<camel.version>{version}<" in pom
    assert f"camel-test-{junit}" in pom
    assert "@@" not in "".join(path.read_text() for path in root.rglob("*") if path.is_file())
    assert kit("validate", "--fail-on", "warning").returncode == 0


def test_a_maven_starter_refuses_another_runtime(kit, tmp_path):
    done = kit("init", "--template", "main", "--runtime", "quarkus")
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
