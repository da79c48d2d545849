import json

import pytest

from kit.errors import UnavailableError, UsageError
from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.tools import registry
from kit.tools.registry import Server
from kit.tools.resources import read_resource
from kit.tools.results import as_json
from tests.small_citrus import LARGE, MANUAL, SEND, small_repository  # noqa: F401

CONFIG = {".camel-kit/config.properties": "citrus.version=5.0.99"}


def pom(artifact, version):
    return f"""<project><groupId>a</groupId><artifactId>b</artifactId><version>1</version>
    <dependencies><dependency><groupId>org.citrusframework</groupId>
    <artifactId>{artifact}</artifactId><version>{version}</version></dependency></dependencies>
    </project>"""


@pytest.fixture
def call(write):
    def run(tool, files=CONFIG, **arguments):
        project = Project(write(files), Repositories())
        return as_json(registry.call(f"citrus_{tool}", arguments, project))

    return run


@pytest.mark.parametrize(
    ("files", "asked", "version"),
    [
        (CONFIG, "", "5.0.99"),
        (CONFIG, "4.10.99", "4.10.99"),
        (CONFIG | {"pom.xml": pom("citrus-yaml", "4.10.99")}, "", "4.10.99"),
        (CONFIG | {"pom.xml": pom("citrus-yaml", "4.10.99")}, "5.0.99", "5.0.99"),
        (CONFIG | {"tests/pom.xml": pom("citrus-yaml", "4.10.99")}, "", "4.10.99"),
        (CONFIG | {"pom.xml": pom("citrus-simulator-starter", "3.0.0")}, "", "5.0.99"),
    ],
)
def test_the_version_is_the_arguments_the_builds_or_the_configs(call, files, asked, version):
    result = call("catalog_action", files, name="send", version=asked)
    assert (result["status"], result["version"]) == ("VERIFIED", version)
    assert result["provenance"][0]["artifact"].endswith(version)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({}, "set citrus.version"),
        ({".camel-kit/config.properties": "citrus.version=5.0.98"}, "KIT_REPOS"),
        ({".camel-kit/config.properties": "citrus.version=../5"}, "one exact version"),
        ({".camel-kit/config.properties": "citrus.version=4.10.98"}, "not what its name says"),
        ({"a/pom.xml": pom("citrus-api", "5.0.99"), "b/pom.xml": pom("citrus-api", "4")}, "picks"),
    ],
)
def test_another_versions_data_is_never_offered(call, files, reason):
    result = call("catalog_actions", files)
    assert (set(result), result["status"]) == ({"status", "reason"}, "UNVERIFIED")
    assert reason in result["reason"]
    assert "camel.version.map" not in result["reason"]


def test_the_manual_is_of_the_version_too(call):
    assert call("docs_index")["files"] == list(MANUAL)
    assert call("docs_index", filter="CONCAT")["files"] == ["functions.adoc"]
    assert call("docs_index", version="4.10.99")["status"] == "UNVERIFIED"


def test_a_malformed_version_is_a_bad_argument(call):
    with pytest.raises(UsageError):
        call("catalog_actions", version="../5.0.99")


def test_lists_are_sorted_and_leave_groups_out(call):
    def names(**arguments):
        return [it["fullName"] for it in call("catalog_actions", **arguments)["components"]]

    assert names() == ["http-sendRequest", "iterate", "large", "send"]
    assert names(filter="SEND", group="ht") == ["http-sendRequest"]
    assert names(limit=1, offset=1) == ["iterate"]
    assert call("catalog_action", name="http")["members"] == ["http-sendRequest"]


def test_properties_have_defaults_and_nested_keys(call):
    endpoint, timeout, message = call("catalog_action", name="send")["properties"]
    assert (endpoint["required"], timeout["required"]) == (True, False)
    assert (timeout["defaultValue"], message["keys"]) == ("5000", ["body", "headers"])


def test_short_names_and_near_ones(call):
    assert call("catalog_action", name="sendRequest")["fullName"] == "http-sendRequest"
    assert call("catalog_endpoint", name="jms")["fullName"] == "jms-asynchronous"
    assert call("catalog_endpoint", name="http")["candidates"] == ["http-client", "http-server"]

    absent = call("catalog_action", name="sned")
    assert (absent["status"], absent["candidates"]) == ("NOT_FOUND", ["send"])


def test_a_large_schema_fits_unless_more_is_asked_for(call):
    fitted = call("catalog_action_schema", name="large")
    assert not fitted["complete"]
    assert fitted["propertiesSchema"]["properties"]["part7"] == {"type": "object"}

    assert call("catalog_action_schema", name="large", full=True)["propertiesSchema"] == LARGE
    part = call("catalog_action_schema", name="send", property="message.body.resource")
    assert list(part["propertiesSchema"]["properties"]) == ["file"]
    assert call("catalog_action_schema", name="send", property="mesage")["status"] == "NOT_FOUND"


def test_a_function_is_a_section_of_its_page(call):
    section = call("docs_page", kind="function", searchKey="citrus:concat()")
    assert section["adoc"] == "[[f-concat]]\n== concat()\nJoins.\n----\n== no heading\n----\n\n"
    assert call("docs_page", kind="function", searchKey="cocnat")["candidates"] == ["concat"]


def test_a_long_page_is_paged_without_loss(call):
    text, offset = "", 0
    while offset is not None:
        result = call("docs_page", kind="Endpoint", searchKey="HTTP", offset=offset)
        assert len(json.dumps(result)) < 16_000
        text, offset = text + result["adoc"], result.get("nextOffset")
    assert (text, result["sections"]) == (MANUAL["endpoint-http.adoc"], ["Client"])

    of_group = call("docs_page", kind="action", searchKey="http-sendRequest")
    assert (of_group["status"], of_group["fileName"]) == ("UNVERIFIED", "endpoint-http.adoc")


def test_resources(write):
    def read(uri):
        project = Project(write(CONFIG), Repositories())
        return json.loads(read_resource(Server.CITRUS, f"citrus://{uri}", project)[1])

    assert read("schema/action/send") == SEND
    assert "TestActions" in read("schema/dsl/yaml")["definitions"]
    with pytest.raises(UsageError, match="http-client"):
        read("schema/endpoint/http-clint")
    with pytest.raises(UnavailableError, match="holds no"):
        read("schema/dsl/xml")
