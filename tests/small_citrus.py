"""A repository with a small Citrus and a few examples, laid out as the real artifacts are.

No real release has these versions, since the local Maven repository would outrank this one.
A test imports the fixture: `from tests.small_citrus import small_repository`.
"""

import json
from zipfile import ZipFile

import pytest

from kit.maven.coordinate import Coordinate
from tests.maven_machine import add_repository

TEXT = {"type": "string"}


def bean(**properties):
    return {"type": "object", "properties": properties, "additionalProperties": False}


def list_of(definition):
    return {"type": "array", "items": {"allOf": [{"$ref": f"#/definitions/{definition}"}, {}]}}


def entry(kind, schema, group=None):
    return {"kind": kind, "group": group, "title": "Title", "propertiesSchema": schema}


BODY = bean(data=TEXT, resource={}) | {"anyOf": [{"oneOf": [bean(resource=bean(file=TEXT))]}]}
SEND = bean(
    endpoint=TEXT,
    timeout={"type": "integer", "default": 5000},
    message=bean(body=BODY, headers={"type": "array", "items": bean(name=TEXT, value=TEXT)}),
) | {"required": ["endpoint"]}
ACTIONS = {
    "echo": bean(message=TEXT, description=TEXT),
    "send": SEND,
    "sleep": bean(milliseconds=TEXT),
    "createVariables": bean(quiet={"type": "boolean"}),
    "iterate": bean(actions=list_of("TestActionBuilder_Object_")),
}
CLIENT = bean(requestUrl=TEXT, password=TEXT, interceptors={"type": "array", "items": TEXT})
TEST = bean(
    name=TEXT,
    status=TEXT | {"enum": ["DRAFT", "FINAL"]},
    endpoints={"type": "array", "items": bean(uri=TEXT, http=bean(client=CLIENT))},
    actions=list_of("TestActions"),
) | {"definitions": {"TestActions": bean(**ACTIONS), "TestActionBuilder_Object_": {}}}

LARGE = bean(**{f"part{n}": bean(text=TEXT | {"description": "long " * 200}) for n in range(30)})

MANUAL = {
    "endpoint-http.adoc": "[[http]]\n= Http\n\n== Client\n" + "A line of the page.\n" * 2_000,
    "functions.adoc": "= Functions\n\n[[f-concat]]\n== concat()\nJoins.\n----\n== no heading\n"
    "----\n\n== sum()\nAdds.\n",
}
EXAMPLES = [
    {"name": "timer-log", "level": "beginner", "bundled": True, "files": ["a b.yaml", "x.png"]},
    {"name": "aws/sqs", "level": "advanced", "tags": ["cloud"], "files": ["README.md"]},
]


def _catalog(version, actions):
    documents = {
        "citrus-testcase.json": TEST,
        "citrus-catalog-aggregate-test-actions.json": actions,
        "citrus-catalog-aggregate-test-containers.json": {"iterate": entry("testContainer", {})},
        "citrus-catalog-aggregate-endpoints.json": {
            name: entry("testEndpoint", CLIENT, name.partition("-")[0])
            for name in ("http-client", "http-server", "jms-asynchronous", "jms-synchronous")
        },
    }
    root = f"org/citrusframework/schema/citrus/{version}"
    return {f"{root}/{name}": json.dumps(document) for name, document in documents.items()}


def _jars():
    actions = {"send": entry("testAction", SEND), "large": entry("testAction", LARGE)}
    newer = {
        "http": entry("testActionGroup", bean(client=TEXT)),
        "http-sendRequest": entry("testAction", bean(), "http"),
    }
    return {
        "org.citrusframework:citrus-catalog-schema:4.10.99": _catalog("4.10.99", actions),
        "org.citrusframework:citrus-catalog-schema:5.0.99": _catalog("5.0.99", actions | newer),
        # It holds another version than its name says.
        "org.citrusframework:citrus-catalog-schema:4.10.98": _catalog("5.0.99", actions),
        "org.citrusframework:citrus-mcp-server:5.0.99": {
            "manual/index.txt": "\r\n".join(MANUAL),
            **{f"manual/{name}": text for name, text in MANUAL.items()},
        },
        "org.apache.camel:camel-jbang-core:4.22.99": {
            "examples/camel-jbang-example-catalog.json": json.dumps(EXAMPLES),
            "examples/timer-log/a b.yaml": "# one line of many\n" * 2_000,
            "examples/timer-log/x.png": b"\x89PNG\0",
            "examples/timer-log/unlisted.txt": "unlisted",
        },
    }


def write_repository(repository):
    """Returns its address."""
    for name, files in _jars().items():
        path = repository / Coordinate.parse(name).path
        path.parent.mkdir(parents=True)
        with ZipFile(path, "w") as jar:
            for member, content in files.items():
                jar.writestr(member, content)
    return repository.as_uri()


@pytest.fixture(autouse=True)
def small_repository(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.getbasetemp() / "small-citrus"
    if not folder.exists():
        write_repository(folder / "repository")

    add_repository(monkeypatch, (folder / "repository").as_uri())
    monkeypatch.setenv("KIT_CACHE_DIR", str(folder / "cache"))
