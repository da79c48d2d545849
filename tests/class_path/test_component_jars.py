"""What published components take beyond their catalog entries."""

import json

import pytest

from kit.class_path.component_jars import ComponentJar
from kit.class_path.jar import Jar
from kit.class_path.jar_set import JarSet
from kit.errors import TemporaryError
from kit.maven.repositories import Repositories
from kit.workspace.workspace import Workspace
from tests.class_path.jars import camel, published
from tests.maven_machine import isolated_home, repository, sha1


@pytest.fixture(scope="module")
def components(tmp_path_factory):
    """Each scheme of the listed jars, with its ComponentJar and its catalog entry."""
    workspace, repositories = Workspace(tmp_path_factory.mktemp("project")), Repositories()
    found = {}
    for coordinate, path in published().items():
        jars = JarSet([Jar(path)])
        for scheme in jars.services("component"):
            java_type = jars.service_class("component", scheme)
            jar = ComponentJar(workspace, repositories, coordinate, scheme, java_type)
            found[scheme] = jar, json.loads(jars.component_json(scheme))
    return found


@pytest.mark.parametrize(
    ("scheme", "option", "answer"),
    [
        ("sql", "consumer.onConsume", True),
        ("sql", "consumer.onconsume", False),
        ("sql", "consumer.delay", False),
        ("sql", "template.maxRows", True),
        ("sql", "service-location-enabled", True),
        ("sql", "batch.size", False),
        ("jt400", "connectionPool", True),
        ("cql", "consistencyLevel", True),
        ("aws2-sns", "configuration", True),
        ("activemq", "usePooledConnection", True),
        ("jms", "usePooledConnection", False),
        ("netty", "bootstrapConfiguration", True),
        ("salesforce", "approval", True),
        ("salesforce", "approval.comments", None),
        ("kafka", "broker", False),
        ("kafka", "kafkaClientFactory", True),
        ("netty", "tcp", False),
    ],
)
def test_options_outside_the_catalog(components, scheme, option, answer):
    assert components[scheme][0].takes(option) is answer


def test_every_component_takes_its_catalogs_options_and_no_invented_one(components):
    assert len(components) > 45
    for scheme, (jar, entry) in components.items():
        listed = [name for name, it in entry["properties"].items() if it["kind"] != "path"]
        assert [name for name in listed if not jar.takes(name)] == [], scheme
        assert jar.takes("inventedOption") is False, (scheme, jar.options.reason)
        assert jar.options.is_lenient in (None, entry["component"]["lenientProperties"]), scheme


def test_leniency(components):
    answers = [components[it][0].options.is_lenient for it in ("http", "kafka", "salesforce")]

    assert answers == [True, False, None]


def test_an_enum_has_constants_that_the_catalog_lacks(components):
    jar, entry = components["activemq"]
    option = entry["properties"]["jmsMessageType"]

    assert set(jar.enum_constants(option["javaType"])) - set(option["enum"]) == {"Blob"}
    assert "WARN" in jar.enum_constants("org.apache.camel.LoggingLevel")
    assert jar.enum_constants("java.util.concurrent.TimeUnit") is None
    assert jar.enum_constants(jar.java_type) is None


@pytest.fixture
def served(tmp_path_factory, monkeypatch):
    """The sql component on a machine with no jars, and the mirror that has them."""
    files = {
        f"/{it.path}": published()[it].read_bytes() for it in map(camel, ("sql", "support", "api"))
    }
    files |= {f"{path}.sha1": sha1(data) for path, data in files.items()}
    home = isolated_home(tmp_path_factory, monkeypatch)
    monkeypatch.delenv("KIT_OFFLINE")
    with repository(files) as server:
        mirror = f"<mirror><id>m</id><mirrorOf>*</mirrorOf><url>{server.url}</url></mirror>"
        (home / ".m2/settings.xml").write_text(f"<settings><mirrors>{mirror}</mirrors></settings>")
        java_type = "org.apache.camel.component.sql.SqlComponent"
        yield ComponentJar(Workspace(home), Repositories(), camel("sql"), "sql", java_type), server


def downloads(server):
    return [path.split("/")[4] for path, _ in server.requests if path.endswith(".jar")]


def test_the_jars_of_superclasses_are_fetched_only_to_prove_absence(served):
    jar, server = served

    assert jar.takes("consumer.onConsume")
    assert downloads(server) == ["camel-sql"]
    assert jar.takes("invented") is False
    assert downloads(server) == ["camel-sql", "camel-support", "camel-api"]


def test_a_missing_jar_proves_nothing(served):
    jar, server = served
    del server.files[f"/{camel('support').path}"]

    assert jar.takes("invented") is None
    assert "camel-support:4.22.3 is unavailable" in jar.options.reason


def test_a_damaged_download_is_no_answer(served):
    jar, server = served
    server.files[f"/{camel('sql').path}.sha1"] = sha1(b"other")

    with pytest.raises(TemporaryError):
        jar.takes("invented")
