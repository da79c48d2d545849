import pytest

from kit.errors import UsageError
from kit.tool_calling.conversation import Stop
from kit.tool_calling.endpoints import Endpoint, basic
from tests.scripted_model import scripted_model


@pytest.mark.parametrize(
    ("url", "authorization", "echo"),
    [
        ("http://localhost/v1", "Bearer abc", "abc"),
        ("http://localhost/v1", "Bearer se/cret+1", r"se\/cret+1"),
        ("http://localhost/v1?key=se%2Fcret%2B1", None, "se%2Fcret%2B1"),
        ("http://ana:secret@localhost/v1", None, basic("ana", "secret").removeprefix("Basic ")),
    ],
)
def test_a_complaint_repeats_no_secret(url, authorization, echo):
    endpoint = Endpoint(url, "url", authorization)

    assert endpoint.quoted(f"Refused: {echo}") == "Refused: ******"
    assert str(endpoint) == "http://localhost/v1"


def test_a_result_loses_only_a_real_token():
    endpoint = Endpoint("http://localhost/mcp?tenant=northwind", "url", "Bearer none")

    assert endpoint.masked("northwind has none") == "northwind has none"


def test_a_model_on_loopback_is_not_sent_to_a_proxy(shop, monkeypatch):
    with scripted_model() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")

        assert shop.ask(servers={}).ending.stop is Stop.ANSWER
        assert proxy.headers == []


def test_a_proxy_that_cant_be_used_is_named(monkeypatch):
    monkeypatch.setenv("all_proxy", "gopher://localhost")
    with pytest.raises(UsageError, match="ALL_PROXY"):
        Endpoint("https://localhost/v1", "url").client()


@pytest.mark.parametrize(
    ("login", "header"),
    [
        ({"user": "demo", "password_env": "LOGIN"}, "Basic ZGVtbzpzZWNyZXQ="),
        ({"token_env": "LOGIN"}, "Bearer secret"),
    ],
)
def test_a_worker_logs_in_to_its_engine(kit, shop, model, login, header):
    file = shop.configure(servers={}, worker={"engine_url": model.url} | login)
    run = kit("worker", "--config", file, env={"LOGIN": "secret"})

    assert run.returncode == 3 and "answered 404" in run.stderr
    assert model.headers[0]["Authorization"] == header
