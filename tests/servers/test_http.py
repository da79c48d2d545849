import httpx2
import pytest
from mcp.client.oauth import BearerAuth
from starlette.responses import Response
from starlette.testclient import TestClient

from kit.errors import UsageError
from kit.servers.http import guarded, listener
from kit.tools.registry import Server, select
from tests.mcp_client import MODES, connected, listening

TOKEN = "a-secret-of-some-length"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    flags = ("camel", "--http", "--tags", "catalog", "--camel-version", "4.18.1")
    folder = tmp_path_factory.mktemp("project")
    with listening("serve", *flags, cwd=folder, env={"KIT_HTTP_TOKEN": TOKEN}) as address:
        yield address


@pytest.mark.parametrize("mode", MODES)
def test_tools_are_published_by_tag(url, mode, tmp_path):
    with connected(url, mode, roots=[tmp_path], auth=BearerAuth(TOKEN)) as client:
        listed = client.tools()
        assert list(listed) == [tool.name for tool in select(Server.CAMEL, tags=["catalog"])]
        assert all("catalog" in tool.meta["tags"] for tool in listed.values())

        assert client.call("camel_catalog_components", limit=0)["camelVersion"] == "4.18.1"
        assert "unknown tool" in client.refusal("camel_validate_route", uri="log:a")
        assert "outside" in client.refusal("camel_catalog_eips", path=str(tmp_path))


@pytest.mark.parametrize(
    ("headers", "size", "status"),
    [
        ({}, 2, 401),
        ({"Authorization": "Bearer wrong"}, 2, 401),
        (BEARER | {"Origin": "null"}, 2, 403),
        (BEARER | {"Origin": "http://localhost.elsewhere.example"}, 2, 403),
        (BEARER | {"Host": "elsewhere.example"}, 2, 421),
        (BEARER, 5_000_000, 413),
    ],
)
def test_the_guards(url, headers, size, status):
    assert httpx2.post(url, headers=headers, content=b" " * size).status_code == status


def test_a_port_in_use_is_said_so(url, kit):
    run = kit("serve", "camel", "--http", "--port", httpx2.URL(url).port)
    assert run.returncode == 2 and "can't listen on 127.0.0.1" in run.stderr


# The rest opens no socket: `listener` only decides, and the test client calls the app directly.


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example"])
@pytest.mark.parametrize("token", ["", "short"])
def test_any_other_address_needs_a_token(monkeypatch, host, token):
    monkeypatch.setenv("KIT_HTTP_TOKEN", token)

    assert listener("::1", 0).host == "::1"
    with pytest.raises(UsageError, match="KIT_HTTP_TOKEN"):
        listener(host, 0)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "192.0.2.1:8765"}, 401),
        (BEARER | {"Host": "192.0.2.1:8765"}, 200),
        (BEARER | {"Host": "Kit.example", "Origin": "https://kit.example"}, 200),
        (BEARER | {"Host": "kit.example", "Origin": "http://192.0.2.9"}, 403),
        (BEARER | {"Host": "other.example"}, 421),
    ],
)
def test_on_another_address(monkeypatch, headers, status):
    monkeypatch.setenv("KIT_HTTP_TOKEN", TOKEN)
    app = guarded(Response(), listener("0.0.0.0", 0, ["kit.example"]), 100)

    assert TestClient(app).post("/", headers=headers).status_code == status
