import pytest

from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.tools import registry
from kit.tools.results import as_json


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("project"), Repositories())

    def call_tool(name, **arguments):
        if name != "camel_version_list":
            arguments.setdefault("camelVersion", "4.22.3")
        name = name if name.startswith("camel_") else f"camel_catalog_{name}"
        return as_json(registry.call(name, arguments, project))

    return call_tool


def by_name(items):
    return {item["name"]: item for item in items}


@pytest.mark.parametrize(
    ("version", "status"),
    [("4.22.3", "VERIFIED"), ("4.18.1", "NOT_FOUND"), ("4.99.0", "UNVERIFIED"), ("", "UNVERIFIED")],
)
def test_the_answer_is_the_bound_versions(call, version, status):
    assert call("component_doc", component="ai-tool", camelVersion=version)["status"] == status
    assert call("verify", items=[{"name": "ai-tool"}], camelVersion=version)["status"] == status


def test_the_probe(call):
    result = call("components", limit=0, camelVersion="4.18.1")

    assert (result["count"], result["components"], result["camelVersion"]) == (0, [], "4.18.1")
    assert (result["status"], result["complete"]) == ("VERIFIED", False)


def test_pages_add_up_to_an_uncapped_list(call):
    whole = call("components", limit=5000)
    paged, offset = [], 0
    while offset is not None:
        result = call("components", offset=offset)
        assert result["count"] <= 20
        paged += result["components"]
        offset = result.get("nextOffset")

    assert whole["complete"]
    assert whole["count"] == whole["total"] > 400
    assert paged == whole["components"]


def test_filter_and_label(call):
    assert list(by_name(call("components", filter="kafka", label="cloud")["components"])) == [
        "aws2-msk"
    ]
    assert call("components", filter="kafak")["candidates"] == ["kafka"]
    assert call("components", label="mesaging")["candidates"] == ["messaging"]


def test_eips_are_listed_without_other_models(call):
    eips = call("eips", limit=500)

    assert eips["complete"]
    assert {"split", "marshal", "onException"} <= by_name(eips["eips"]).keys()
    assert not {"csv", "simple", "get"} & by_name(eips["eips"]).keys()
    assert "get" in by_name(call("eips", label="rest")["eips"])
    assert call("eips", filter="set_body")["eips"][0]["name"] == "setBody"


def test_a_large_component_names_what_it_leaves_out(call):
    default = call("component_doc", component="kafka")
    everything = call("component_doc", component="kafka", includeOptions="all")

    assert {"topic", "brokers"} <= by_name(default["endpointOptions"]).keys()
    assert "omitted" not in everything
    for field in ("endpointOptions", "componentOptions"):
        named = [*by_name(default[field]), *default["omitted"][field]]
        assert set(named) <= by_name(everything[field]).keys()
        assert len(default[field]) + default["omittedCounts"][field] == len(everything[field])
    assert len(default["omitted"]["endpointOptions"]) > 100
    assert call("component_doc", component="kafka", **default["more"]) == everything


def test_property_groups_and_their_keys(call):
    assert {"camel.main", "camel.rest"} <= by_name(call("properties")["groups"]).keys()

    for spelling in ("camel.main", "main", "camel.main.*"):
        main = call("properties", group=spelling)
        assert main["name"] == "camel.main"
        assert "shutdownTimeout" in [*by_name(main["options"]), *main["omitted"]["options"]]

    keys = by_name(call("properties", optionsFilter="shutdown-timeout")["options"])
    assert keys["camel.main.shutdownTimeout"]["defaultValue"] == "45"
    assert call("properties", optionsFilter="noSuchKey")["status"] == "NOT_FOUND"
    assert call("properties", group="camel.mian")["candidates"][0] == "camel.main"


def test_options_by_name(call):
    result = call(
        "component_doc", component="kafka", optionsFilter="compression-codec, sslKeyPassword"
    )
    options = by_name(result["endpointOptions"])

    assert options.keys() == {"compressionCodec", "sslKeyPassword"}
    assert "gzip" in options["compressionCodec"]["enumValues"]
    assert options["sslKeyPassword"]["secret"]


def test_required_options_and_headers(call):
    result = call("component_doc", component="file", includeOptions="required", includeHeaders=True)

    assert [(it["name"], it["kind"]) for it in result["endpointOptions"]] == [
        ("directoryName", "path")
    ]
    assert by_name(result["headers"])["CamelFileName"]["constantName"].endswith("FILE_NAME")


def test_only_component_options_have_a_key(call):
    result = call("camel_component_properties", component="timer")

    assert "key" not in by_name(result["endpointProperties"])["period"]
    assert all(it["key"] == result["prefix"] + it["name"] for it in result["componentProperties"])


@pytest.mark.parametrize(
    ("runtime", "version", "status", "artifact"),
    [
        ("main", "4.22.3", "VERIFIED", "camel-mail"),
        ("spring-boot", "4.22.3", "VERIFIED", "camel-mail-starter"),
        ("quarkus", "4.0.0", "UNVERIFIED", "camel-quarkus-mail"),
    ],
)
def test_dependency(call, runtime, version, status, artifact):
    result = call("component_maven", component="smtp", runtime=runtime, camelVersion=version)

    assert (result["status"], result["artifactId"]) == (status, artifact)


def test_data_formats_and_languages_by_the_name_in_routes(call):
    several = call("dataformat_doc", dataformat="json")

    assert call("dataformat_doc", dataformat="yaml")["artifactId"] == "camel-snakeyaml"
    assert call("language_doc", language="method")["name"] == "bean"
    assert several["status"] == "VERIFIED"
    assert {"jackson", "gson"} <= set(several["candidates"])


def test_simple_functions(call):
    result = call("language_doc", language="simple", optionsFilter="uuid")

    assert [function["name"][:4] for function in result["functions"]] == ["uuid"]


def test_an_eip_by_another_spelling_with_its_yaml_shape(call):
    assert call("eip_doc", eip="circuit-breaker")["name"] == "circuitBreaker"
    assert call("eip_doc", eip="to")["yaml"]["scalar"]
    assert call("eip_doc", eip="onException")["yaml"]["topLevel"]
    assert "steps" in call("eip_doc", eip="split")["yaml"]["keys"]


def test_kamelets_that_cannot_be_had_are_unverified(call):
    result = call("kamelet_doc", kamelet="log-sink", kameletsVersion="4.99.0")

    assert result["status"] == "UNVERIFIED"
    assert "camel-kamelets:4.99.0" in result["reason"]
    with pytest.raises(UsageError, match="well-formed"):
        call("kamelets", kameletsVersion="../4")


def test_versions(call):
    versions = call("camel_version_list", lts=True, fromVersion="4.8", limit=100)["versions"]
    names = [version["camelVersion"] for version in versions]

    assert names.index("4.14.0") < names.index("4.10.0") < names.index("4.8.9")
    assert names[-1] == "4.8.0"
    assert call("camel_version_list", runtime="quarkus")["versions"][0]["runtimeVersion"] > "3."


@pytest.mark.parametrize(
    ("item", "statuses"),
    [
        ({"name": "kafka", "options": ["brokers", "group-id", "additionalProperties.a"]}, "VVVV"),
        ({"name": "kafka", "options": ["broker", "group_id"]}, "VNN"),
        ({"name": "http", "options": ["anything"]}, "VU"),
        ({"name": "twilio", "options": ["pathSid"]}, "VV"),
        ({"name": "log", "options": ["message"]}, "VV"),
        ({"name": "split", "options": ["steps", "simple", "step"]}, "VVVN"),
        ({"name": "set-body", "kind": "eip"}, "N"),
        ({"name": "json", "options": ["library"]}, "VV"),
        ({"name": "kafka", "kind": "language"}, "N"),
        ({"name": "camel.main.shutdown-timeout"}, "V"),
        ({"name": "camel.main.shutdownTimout"}, "N"),
        ({"name": "camel.component.kafka.brokers"}, "V"),
        ({"name": "camel.component.timer.period"}, "N"),
        ({"name": "camel.beans.mine"}, "U"),
        ({"name": "CamelFileName"}, "V"),
        ({"name": "CamelFileNam"}, "U"),
    ],
    ids=str,
)
def test_verify(call, item, statuses):
    (record,) = call("verify", items=[item])["records"]

    assert "".join(it["status"][0] for it in (record, *record.get("options", ()))) == statuses


def test_verify_does_not_echo_values(call):
    items = [{"name": "ftp://me:hunter2@host"}, {"name": "ftp", "options": ["password=hunter2"]}]
    result = call("verify", items=items)

    assert result["status"] == "VERIFIED"
    assert "hunter2" not in str(result)


def test_the_list_of_versions_holds_the_catalogs_own(call):
    result = call("camel_version_list", lts=True, limit=1)
    [newest] = result["versions"]
    assert (newest["camelVersion"], newest["kind"]) == (result["asOf"], "lts")
    assert "releaseDate" not in newest


def test_a_filter_that_matches_no_option_is_said(call):
    missed = call("component_doc", component="kafka", optionsFilter="nope", includeHeaders=True)
    assert "no option's name" in missed["reason"]
    assert "reason" not in call("component_doc", component="kafka", optionsFilter="brokers")


def test_a_name_of_another_kind_is_pointed_out(call):
    result = call("component_doc", component="jackson")
    assert result["status"] == "NOT_FOUND"
    assert result["reason"].endswith("but its data formats have one")
