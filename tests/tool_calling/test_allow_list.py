import json
import re

import pytest

from kit.errors import UnavailableError, UsageError
from kit.tool_calling.available_tools import SEARCH_TOOL
from kit.tool_calling.config import read_config
from tests.scripted_model import calls, offered, results, says


@pytest.mark.parametrize(
    ("server", "names"),
    [
        ({"tools": []}, []),
        ({"tags": []}, []),
        ({"tools": ["*_order", "echo"]}, ["get_order", "cancel_order", "echo"]),
        ({"tools": ["get_order", "refund"], "tags": ["orders"]}, ["get_order"]),
        ({"tags": ["ops"], "tool_tags": {"ops": ["run*", "wait"]}}, ["runbook", "wait"]),
        ({"tags": ["orders"], "tool_tags": {"orders": ["get_order"]}}, ["get_order"]),
    ],
)
def test_tools_are_chosen_by_list_and_tag(shop, model, server, names):
    shop.ask(server)

    assert offered(model.requests[0]) == names
    assert ("tools" in model.requests[0]) == bool(names)


@pytest.mark.parametrize(
    ("server", "complaint"),
    [
        ({"tools": ["get_ordr"]}, "'shop': unknown tool 'get_ordr' (did you mean get_order?)"),
        ({"tools": ["order_*"]}, "no tool matches 'order_*'"),
        ({"tags": ["Orders"]}, "unknown tag 'Orders'"),
        ({"hidden": ["nothing"]}, "unknown tool 'nothing'"),
        ({"return_direct": ["runbok"]}, "unknown tool 'runbok'"),
        ({"tool_tags": {"ops": ["nothing"]}}, "unknown tool 'nothing'"),
    ],
)
def test_an_unknown_name_stops_the_start(shop, model, server, complaint):
    with pytest.raises(UsageError, match=re.escape(complaint)):
        shop.ask(server)
    assert model.requests == []


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('[servers.a]\nurl = "http://127.0.0.1/mcp"', "needs a list of the tools"),
        ('[servers.a]\nkit = "camel"\ntool = ["x"]', "did you mean `tools`"),
        ('[servers.a]\nkit = "camel"\ntools = "x"', "Expected `array"),
        ("[servers.a]\ntools = []", "exactly one of kit, url and command"),
        ("max_tool_iterations = 3", "belongs in another table"),
        ("[limits]\nmax_tool_iterations = 0", "limits.max_tool_iterations"),
        ('[model]\napi_key = "sk-secret"', "did you mean `api_key_env`"),
        ('[servers.a]\nkit = "Camel"', r"servers\.a.*one of camel, "),
        ('[servers.a]\nkit = "camel"\ntoolNames = ["x"]', "did you mean `tools`"),
        ('[servers.a]\nkit = "camel"\npass_env = ["X"]', "no command to give pass_env to"),
        ('[worker]\npassword_env = "X"', "user with password_env"),
        ("[model]\ntemperature = nan", "model.temperature"),
        ("[model", "line 1|end of document"),
    ],
)
def test_a_faulty_file_is_refused(write, text, complaint):
    with pytest.raises(UsageError, match=complaint) as refusal:
        read_config(write({"agent.toml": text}) / "agent.toml")
    assert "agent.toml" in str(refusal.value) and "sk-secret" not in str(refusal.value)


def test_a_file_saved_on_windows_reads_the_same(write):
    text = 'system_prompt = """\nOlá.\nBe brief."""\n[chat]\nmemory = "m.db"\n'
    folder = write({"a.toml": text, "b.toml": text.replace("\n", "\r\n").encode("utf-8-sig")})

    assert read_config(folder / "b.toml") == read_config(folder / "a.toml")
    assert read_config(folder / "a.toml").chat.memory == str(folder / "m.db")


def test_a_server_that_cant_start_is_named(shop):
    with pytest.raises(UnavailableError, match=r"'shop'.*no-such-program"):
        shop.ask({"command": [str(shop.folder / "no-such-program")]})


def test_names_are_made_distinct_and_legal(shop, model):
    model.play(calls(("stock_level", {}), ("b_echo", {"text": "hi"})), says("Done."))
    servers = {"a": shop.server(tools=["echo", "stock.level"]), "b": shop.server(tools=["echo"])}
    shop.ask(servers=servers)

    assert offered(model.requests[0]) == ["a_echo", "stock_level", "b_echo"]
    assert sorted(name for name, _ in shop.ran) == ["echo", "stock.level"]


def search(shop, model, server, **arguments):
    model.play(calls((SEARCH_TOOL, arguments)), says("Done."))
    shop.ask(server)
    return json.loads(results(model.requests[1])[0])


def test_the_search_is_offered_only_with_hidden_tools(shop, model):
    shop.ask()
    assert SEARCH_TOOL not in offered(model.requests[0])


def test_the_first_request_does_not_grow_with_hidden_tools(shop, model):
    shop.ask({"reports": 20, "hidden": ["report_*"]})
    shop.ask({"reports": 2000, "hidden": ["report_*"]})

    assert model.requests[0] == model.requests[1]
    assert not any(name.startswith("report_") for name in offered(model.requests[1]))


def test_a_hidden_tool_is_callable_once_found(shop, model):
    report, find = ("report_1234", {}), (SEARCH_TOOL, {"query": "sales in r1234"})
    model.play(calls(report), calls(find, find), calls(report), says("Done."))
    shop.ask({"reports": 2000, "hidden": ["report_*"]})

    assert shop.ran == [report]
    assert "no tool named" in results(model.requests[1])[0]
    names = offered(model.requests[2])
    assert "report_1234" in names and len(names) == len(set(names))


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ({"query": "cancelling orders: cancel"}, ["cancel_order", "get_order"]),
        ({"query": "warehouse"}, ["stock_level"]),
        ({"tags": ["orders", "Orders", "stock"]}, ["get_order", "cancel_order", "stock_level"]),
        ({"tags": ["orders"], "query": "cancel"}, ["cancel_order", "get_order"]),
        ({"query": "refund money"}, []),
        ({"tags": ["money"]}, []),
    ],
)
def test_the_search_goes_by_words_and_tags_within_the_list(shop, model, arguments, names):
    server = {"tools": ["*_order", "stock.level"], "hidden": ["*"]}
    found = search(shop, model, server, **arguments)

    assert [tool["name"] for tool in found["tools"]] == names
    assert found.get("knownTags") == (None if names else ["orders", "stock"])
