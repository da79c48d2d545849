"""The catalog's tools on every entry of every version, and on the runtimes' real lists."""

import json

import pytest

from checks.assembled_jars import (  # noqa: F401
    QUARKUS_BOM,
    SPRING_BOOT_VERSION,
    assembled,
    assembled_folder,
)
from kit.catalog_data.catalog import open_catalog
from kit.catalog_data.entries import Kind
from kit.maven.repositories import Repositories
from kit.project.binding import Binding, BindingSource, Runtime
from kit.project.project import Project
from kit.tools import registry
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
        # Also as a client would write it that puts a space after each comma and colon.
        assert "limit" in arguments or len(json.dumps(result)) <= 16 * 1024, (name, arguments)
        return result

    return call


def named(result, field):
    shown = [item["name"] for item in result.get(field, ())]
    return sorted(shown + result.get("omitted", {}).get(field, []))


@pytest.mark.parametrize(
    ("runtime", "version"),
    [(Runtime.MAIN, version) for version in ("4.0.0", "4.8.0", "4.14.9", "4.18.1", "4.22.3")]
    + [(Runtime.SPRING_BOOT, "4.22.3")],
)
def test_every_default_answer_fits_and_names_all(tmp_path, runtime, version):
    call = caller(tmp_path, Repositories(), runtime=runtime, camelVersion=version)
    binding = Binding(runtime=runtime, camel_version=version, source=BindingSource.ARGUMENT)
    catalog = open_catalog(binding, Repositories())

    for kind, tool, arguments in DOCUMENTED:
        assert call(f"camel_catalog_{kind}s")["count"]
        for name in catalog.names(kind):
            result = call(tool, **{kind.value: name}, **arguments)
            entry = catalog.entry(kind, name)

            assert result["status"] == "VERIFIED", result
            for field in SOURCES.keys() & {*result, *result.get("omitted", ())}:
                assert named(result, field) == sorted(getattr(entry, SOURCES[field]))


def test_every_kamelet(tmp_path, assembled):  # noqa: F811
    call = caller(tmp_path, assembled, camelVersion="4.22.3")
    listed = call("camel_catalog_kamelets", limit=1000)["kamelets"]

    assert len(listed) > 200
    assert call("camel_catalog_kamelets")["count"] == 50
    assert call("camel_catalog_kamelets", limit=0)["count"] == 0
    for kamelet in listed:
        assert call("camel_catalog_kamelet_doc", kamelet=kamelet["name"])["type"] == kamelet["type"]


def test_kamelet_evidence(tmp_path, assembled):  # noqa: F811
    call = caller(tmp_path, assembled)
    s3 = call("camel_catalog_kamelet_doc", kamelet="aws-s3-source", kameletsVersion="4.18.1")
    options = {option["name"]: option for option in s3["options"]}

    assert s3["status"] == "VERIFIED"
    assert [it["artifact"] for it in s3["provenance"]] == [
        "org.apache.camel.kamelets:camel-kamelets:4.18.1"
    ]
    assert options["region"]["required"]
    assert "eu-west-1" in options["region"]["enumValues"]
    assert options["secretKey"]["secret"]
    assert call("camel_catalog_kamelet_doc", kamelet="aws-s3-source")["status"] == "UNVERIFIED"

    call = caller(tmp_path, assembled, camelVersion="4.22.3")
    missing = call("camel_catalog_kamelet_doc", kamelet="aws-s3-sorce")
    sinks = call("camel_catalog_kamelets", filter="s3", type="sink")["kamelets"]
    verified = call("camel_catalog_verify", items=[{"name": "log-sink", "options": ["levle"]}])

    assert (missing["status"], missing["candidates"][0]) == ("NOT_FOUND", "aws-s3-source")
    assert {it["type"] for it in sinks} == {"sink"}
    assert verified["records"][0]["options"][0]["candidates"] == ["level"]


def test_spring_boot_provider(tmp_path, assembled):  # noqa: F811
    call = caller(tmp_path, assembled, runtime="spring-boot", camelVersion=SPRING_BOOT_VERSION)
    smtp = call("camel_catalog_component_maven", component="smtp")

    assert (smtp["status"], smtp["artifactId"]) == ("VERIFIED", "camel-mail-starter")
    assert "camel-catalog-provider-springboot" in smtp["provenance"][1]["artifact"]
    # The provider still lists it, but this Camel no longer has it.
    assert call("camel_catalog_component_doc", component="etcd3")["status"] == "NOT_FOUND"


def test_quarkus_platform(tmp_path, assembled):  # noqa: F811
    call = caller(tmp_path, assembled, platformBom=QUARKUS_BOM)
    probe = call("camel_catalog_components", limit=0)
    kafka = call("camel_catalog_component_maven", component="kafka")
    jetty = call("camel_catalog_component_doc", component="jetty")

    assert (probe["status"], probe["camelVersion"]) == ("VERIFIED", "4.18.1")
    assert (kafka["artifactId"], kafka["version"]) == ("camel-quarkus-kafka", "3.33.1")
    assert jetty["status"] == "NOT_FOUND"
    assert "no Quarkus extension" in jetty["reason"]
    for component in call("camel_catalog_components", limit=1000)["components"]:
        result = call("camel_catalog_component_doc", component=component["name"])
        assert result["status"] == "VERIFIED"
