"""The catalog's tools on every entry of every version, and on the runtimes' real lists."""

import pytest

from checks.releases.test_releases import RELEASES
from kit.catalog_data.catalog import open_catalog
from kit.catalog_data.entries import Kind
from kit.maven.repositories import Repositories
from kit.project.binding import Binding, BindingSource, Runtime
from kit.project.project import Project
from kit.tools import registry
from kit.tools.paging import RESULT_BYTES, size_of
from kit.tools.results import as_json

DOCUMENTED = [
    (Kind.COMPONENT, "camel_catalog_component_doc", {}),
    (Kind.COMPONENT, "camel_catalog_component_doc", {"includeHeaders": True}),
    (Kind.COMPONENT, "camel_component_properties", {}),
    (Kind.DATA_FORMAT, "camel_catalog_dataformat_doc", {}),
    (Kind.LANGUAGE, "camel_catalog_language_doc", {}),
    (Kind.MODEL, "camel_catalog_eip_doc", {}),
]
SOURCES = {
    "endpointOptions": "options",
    "endpointProperties": "options",
    "options": "options",
    "componentOptions": "component_options",
    "componentProperties": "component_options",
    "headers": "headers",
    "functions": "functions",
    "operators": "operators",
}


def caller(folder, repositories, **binding):
    project = Project(folder, repositories)

    def call(name, **arguments):
        result = as_json(registry.call(name, arguments | binding, project))
        assert "limit" in arguments or size_of(result) <= RESULT_BYTES, (name, arguments)
        return result

    return call


def assert_accounts_for(result, field, names):
    shown = [item["name"] for item in result.get(field, ())]
    assert {*shown, *result.get("omitted", {}).get(field, ())} <= set(names)
    assert len(shown) + result.get("omittedCounts", {}).get(field, 0) == len(names)


@pytest.mark.parametrize(
    ("runtime", "version"),
    [(Runtime.MAIN, version) for version in RELEASES] + [(Runtime.SPRING_BOOT, "4.22.3")],
)
def test_every_default_answer_fits_and_counts_all(tmp_path, runtime, version):
    call = caller(tmp_path, Repositories(), runtime=runtime, camelVersion=version)
    binding = Binding(runtime=runtime, camel_version=version, source=BindingSource.ARGUMENT)
    catalog = open_catalog(binding, Repositories())

    for kind, tool, arguments in DOCUMENTED:
        assert call(f"camel_catalog_{kind}s")["count"]
        for name in catalog.names(kind):
            result = call(tool, **{kind.value: name}, **arguments)
            entry = catalog.entry(kind, name)

            assert result["status"] == "VERIFIED", result
            for field in SOURCES.keys() & {*result, *result.get("omittedCounts", ())}:
                assert_accounts_for(result, field, getattr(entry, SOURCES[field]))


@pytest.mark.parametrize("version", ["4.0.0", "4.4.0", "4.8.0", "4.10.0", "4.14.0", "4.18.0"])
def test_every_kamelet(tmp_path, version):
    call = caller(tmp_path, Repositories(), kameletsVersion=version)
    listed = call("camel_catalog_kamelets", limit=1000)["kamelets"]

    assert len(listed) > 150
    first = call("camel_catalog_kamelets")
    assert 30 <= first["count"] == first["nextOffset"] <= 50
    assert call("camel_catalog_kamelets", limit=0)["count"] == 0
    for kamelet in listed:
        assert call("camel_catalog_kamelet_doc", kamelet=kamelet["name"])["type"] == kamelet["type"]


def test_kamelet_evidence(tmp_path):
    call = caller(tmp_path, Repositories())
    s3 = call("camel_catalog_kamelet_doc", kamelet="aws-s3-source", kameletsVersion="4.18.0")
    options = {option["name"]: option for option in s3["options"]}

    assert s3["status"] == "VERIFIED"
    assert [it["artifact"] for it in s3["provenance"]] == [
        "org.apache.camel.kamelets:camel-kamelets:4.18.0"
    ]
    assert options["region"]["required"]
    assert "eu-west-1" in options["region"]["enumValues"]
    assert options["secretKey"]["secret"]
    assert call("camel_catalog_kamelet_doc", kamelet="aws-s3-source")["status"] == "UNVERIFIED"

    call = caller(tmp_path, Repositories(), camelVersion="4.14.0")
    missing = call("camel_catalog_kamelet_doc", kamelet="aws-s3-sorce")
    sinks = call("camel_catalog_kamelets", filter="s3", type="sink")["kamelets"]
    verified = call("camel_catalog_verify", items=[{"name": "log-sink", "options": ["levle"]}])

    assert (missing["status"], missing["candidates"][0]) == ("NOT_FOUND", "aws-s3-source")
    assert {it["type"] for it in sinks} == {"sink"}
    assert verified["records"][0]["options"][0]["candidates"] == ["level"]


@pytest.mark.parametrize("version", ["4.0.0", "4.4.0", "4.8.0"])
def test_spring_boot_provider(tmp_path, version):
    call = caller(tmp_path, Repositories(), runtime="spring-boot", camelVersion=version)
    smtp = call("camel_catalog_component_maven", component="smtp")

    assert (smtp["status"], smtp["artifactId"]) == ("VERIFIED", "camel-mail-starter")
    assert "camel-catalog-provider-springboot" in smtp["provenance"][1]["artifact"]
    # Early providers still list it, but Camel 4 never had it.
    assert call("camel_catalog_component_doc", component="atlasmap")["status"] == "NOT_FOUND"


@pytest.mark.parametrize(
    ("bom", "camel_version"),
    [
        ("org.apache.camel.quarkus:camel-quarkus-bom:3.2.0", "4.0.0"),
        ("org.apache.camel.quarkus:camel-quarkus-bom:3.8.0", "4.4.0"),
        ("org.apache.camel.quarkus:camel-quarkus-bom:3.15.0", "4.8.0"),
        ("org.apache.camel.quarkus:camel-quarkus-bom:3.27.0", "4.14.0"),
        ("io.quarkus.platform:quarkus-camel-bom:3.20.0", "4.10.2"),
        ("io.quarkus.platform:quarkus-camel-bom:3.27.0", "4.14.0"),
    ],
)
def test_quarkus_platform(tmp_path, bom, camel_version):
    call = caller(tmp_path, Repositories(), platformBom=bom)
    listed = call("camel_catalog_components", limit=1000)
    kafka = call("camel_catalog_component_maven", component="kafka")
    jetty = call("camel_catalog_component_doc", component="jetty")

    assert (listed["status"], listed["camelVersion"]) == ("VERIFIED", camel_version)
    assert (kafka["artifactId"], kafka["version"]) == ("camel-quarkus-kafka", bom.split(":")[2])
    assert "jvmOnly" not in kafka
    assert jetty["status"] == "NOT_FOUND"
    assert "no Quarkus extension" in jetty["reason"]
    for component in listed["components"]:
        result = call("camel_catalog_component_doc", component=component["name"])
        assert (result["status"], result.get("jvmOnly")) == ("VERIFIED", component.get("jvmOnly"))
